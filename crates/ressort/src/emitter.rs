//! Emitters: steady streams of particles that live for a while.
//!
//! Each birth has its own moment within the tick, and the emitter's place at that moment, so a
//! stream is even however fast the emitter moves and whatever the tick rate.

use crate::error::{Check, Result};
use crate::handle::{EmitterId, Handles, Maker, ParticleId};
use crate::scalar::unit;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const CHECK: Check = Check("emitter");
/// The most particles that one emitter may have alive, or make in a tick.
const MAX_ALIVE: f32 = 4e6;

/// How an emitter moves, and how it lets its particles go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct EmitterDef {
    /// Where it is.
    pub position: Vec2,
    /// Its own velocity, which its particles do not share.
    pub velocity: Vec2,
    /// Particles a second. 60 by default; 0 turns it off.
    pub rate: f32,
    /// The seconds after which each is removed. 5 by default.
    pub lifetime: f32,
    /// The width, in degrees, of the fan over which their velocity is turned at random.
    pub spread: f32,
    /// The share of their speed that may be taken off at random, from 0 to 1.
    pub speed_spread: f32,
    /// Its particles meet each other and other bodies. Off by default, as they are born in a heap.
    pub solid: bool,
    /// Chooses the random numbers.
    pub seed: u64,
}

impl Default for EmitterDef {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl EmitterDef {
    /// An emitter here, with all else at its default.
    pub fn at(position: impl Into<Vec2>) -> Self {
        let (position, velocity) = (position.into(), Vec2::ZERO);
        Self {
            position,
            velocity,
            rate: 60.0,
            lifetime: 5.0,
            spread: 0.0,
            speed_spread: 0.0,
            solid: false,
            seed: 0,
        }
    }

    fn validate(&self, dt: f64) -> Result<()> {
        CHECK.vector("position", self.position)?;
        CHECK.vector("velocity", self.velocity)?;
        CHECK.not_negative("rate", self.rate)?;
        CHECK.positive("lifetime", self.lifetime)?;
        let alive = self.rate * (self.lifetime + dt as f32);
        CHECK.that("rate", alive <= MAX_ALIVE, "times lifetime must be at most 4,000,000")?;
        CHECK.within("spread", self.spread, 0.0, 360.0)?;
        CHECK.within("speed_spread", self.speed_spread, 0.0, 1.0)
    }
}

/// One particle that is due.
pub(crate) struct Birth {
    pub at: DVec2,
    /// The launch velocity is multiplied by this, as a complex number.
    pub turn: DVec2,
    /// The seconds of the tick that were left when it was born.
    pub age: f64,
}

/// `Template` is what its particles are made from.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Emitter<Template> {
    def: EmitterDef,
    pub template: Template,
    position: DVec2,
    /// Where it has been told to be by the end of the next tick.
    heading_for: Option<DVec2>,
    /// The share of a particle that earlier ticks have left over.
    owed: f64,
    births: u64,
    /// Its particles, oldest first, with the ticks at which they go.
    alive: VecDeque<(u64, ParticleId)>,
}

impl<Template> Emitter<Template> {
    pub fn def(&self) -> EmitterDef {
        EmitterDef { position: self.position.as_vec2(), ..self.def }
    }

    /// A new position is a jump, along which nothing is born.
    pub fn redefine(&mut self, def: EmitterDef, dt: f64) -> Result<()> {
        def.validate(dt)?;
        if def.position != self.position.as_vec2() {
            (self.position, self.heading_for) = (def.position.as_dvec2(), None);
        }
        self.def = def;
        Ok(())
    }

    pub fn head_for(&mut self, position: Vec2) -> Result<()> {
        CHECK.vector("position", position)?;
        self.heading_for = Some(position.as_dvec2());
        Ok(())
    }

    /// Moves through the tick that ends at `tick`, and has `bear` make each particle that is due.
    pub fn advance(
        &mut self,
        tick: u64,
        dt: f64,
        mut bear: impl FnMut(&Template, &EmitterDef, Birth) -> Option<ParticleId>,
    ) {
        let (from, def) = (self.position, self.def);
        self.position = self.heading_for.take().unwrap_or(from + def.velocity.as_dvec2() * dt);
        let due = f64::from(def.rate) * dt;
        let count = (self.owed + due + 1e-9).floor();
        let last = tick + (f64::from(def.lifetime) / dt).round() as u64;
        for number in 1..=count as u32 {
            let share = ((f64::from(number) - self.owed) / due).clamp(0.0, 1.0);
            let dice = xxhash_rust::xxh3::xxh3_64_with_seed(&self.births.to_le_bytes(), def.seed);
            let [a, b] = [dice as u32, (dice >> 32) as u32]
                .map(|bits| f64::from(bits) / f64::from(u32::MAX));
            let angle = (a - 0.5) * f64::from(def.spread).to_radians();
            let turn = unit(angle) * (1.0 - b * f64::from(def.speed_spread));
            let birth =
                Birth { at: from.lerp(self.position, share), turn, age: (1.0 - share) * dt };
            if let Some(id) = bear(&self.template, &def, birth) {
                // At the back, unless the lifetime has just been shortened.
                self.alive
                    .insert(self.alive.partition_point(|&(other, _)| other <= last), (last, id));
            }
            self.births += 1;
        }
        self.owed += due - count;
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Emitters<Template> {
    handles: Handles<EmitterId>,
    pub all: Vec<Emitter<Template>>,
    /// The particles of emitters that are gone, which still go in their time.
    orphans: Vec<VecDeque<(u64, ParticleId)>>,
}

impl<Template> Default for Emitters<Template> {
    fn default() -> Self {
        Self { handles: Handles::default(), all: Vec::new(), orphans: Vec::new() }
    }
}

impl<Template> Emitters<Template> {
    pub fn ids(&self) -> &[EmitterId] {
        self.handles.ids()
    }

    pub fn revive(&self, dt: f64) -> Result<()> {
        let owe_little = self.all.iter().all(|emitter| (-1.0..=1.0).contains(&emitter.owed));
        crate::saving::ensure(
            "emitters",
            self.handles.ids().len() == self.all.len() && owe_little,
        )?;
        self.all.iter().try_for_each(|emitter| emitter.def.validate(dt))
    }

    pub fn add(
        &mut self,
        def: EmitterDef,
        template: Template,
        dt: f64,
        maker: Maker,
    ) -> Result<EmitterId> {
        def.validate(dt)?;
        let (position, alive) = (def.position.as_dvec2(), VecDeque::new());
        self.all.push(Emitter {
            def,
            template,
            position,
            heading_for: None,
            owed: 0.0,
            births: 0,
            alive,
        });
        Ok(self.handles.insert(maker))
    }

    pub fn remove(&mut self, id: EmitterId) -> Result<()> {
        let index = self.handles.remove(id)?;
        self.orphans.push(self.all.swap_remove(index).alive);
        Ok(())
    }

    pub fn get(&self, id: EmitterId) -> Result<&Emitter<Template>> {
        Ok(&self.all[self.handles.index(id)?])
    }

    pub fn get_mut(&mut self, id: EmitterId) -> Result<&mut Emitter<Template>> {
        Ok(&mut self.all[self.handles.index(id)?])
    }

    /// Takes out a particle whose time is up by this tick, from the `list`th queue or a later one.
    pub fn next_expired(&mut self, tick: u64, list: &mut usize) -> Option<ParticleId> {
        let queues = self.all.iter_mut().map(|emitter| &mut emitter.alive).chain(&mut self.orphans);
        for alive in queues.skip(*list) {
            if let Some((_, id)) = alive.pop_front_if(|(last, _)| *last <= tick) {
                return Some(id);
            }
            *list += 1;
        }
        self.orphans.retain(|alive| !alive.is_empty());
        None
    }
}
