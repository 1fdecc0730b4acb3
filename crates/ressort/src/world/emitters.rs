//! A world's emitters.

use super::{State, World};
use crate::emitter::{Birth, EmitterDef};
use crate::error::Result;
use crate::geometry::Convex;
use crate::handle::EmitterId;
use crate::particle::ParticleDef;
use crate::terrain::{Obstacles, Probe, Roles};
use glam::{DVec2, Vec2};

impl World {
    /// Adds an emitter of particles like `particle`, whose position and `solid` are not read.
    pub fn add_emitter(&mut self, def: EmitterDef, particle: ParticleDef) -> Result<EmitterId> {
        let template = self.template_of(particle)?;
        self.state.emitters.add(def, template, self.state.setting.dt, self.lineage.maker())
    }

    /// A definition that gives an emitter as it is now.
    pub fn emitter(&self, id: EmitterId) -> Result<EmitterDef> {
        Ok(self.state.emitters.get(self.lineage.check(id)?)?.def())
    }

    /// Every emitter.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = (EmitterId, EmitterDef)> {
        let emitters = &self.state.emitters;
        emitters.ids().iter().copied().zip(emitters.all.iter().map(|emitter| emitter.def()))
    }

    /// Changes an emitter. A new position is a jump, which leaves no particles on the way.
    pub fn redefine_emitter(&mut self, id: EmitterId, def: EmitterDef) -> Result<()> {
        self.state.emitters.get_mut(self.lineage.check(id)?)?.redefine(def, self.state.setting.dt)
    }

    /// What an emitter makes its particles from.
    pub fn emitter_particle(&self, id: EmitterId) -> Result<ParticleDef> {
        Ok(self.state.emitters.get(self.lineage.check(id)?)?.template)
    }

    /// Changes the particles that an emitter makes from now on.
    pub fn set_emitter_particle(&mut self, id: EmitterId, particle: ParticleDef) -> Result<()> {
        let template = self.template_of(particle)?;
        self.state.emitters.get_mut(self.lineage.check(id)?)?.template = template;
        Ok(())
    }

    fn template_of(&self, particle: ParticleDef) -> Result<ParticleDef> {
        let template = ParticleDef { position: Vec2::ZERO, ..particle };
        // The particle's own checks decide whether it can be made.
        World::of(State::empty(self.state.setting)).add_particle(template).map(|_| template)
    }

    /// Has an emitter glide to this position in the next tick, leaving particles evenly on the way.
    pub fn move_emitter(&mut self, id: EmitterId, position: impl Into<Vec2>) -> Result<()> {
        self.state.emitters.get_mut(self.lineage.check(id)?)?.head_for(position.into())
    }

    pub(super) fn emit(&mut self) {
        let (tick, dt, mut list) = (self.state.ticks + 1, self.state.setting.dt, 0);
        // The game may have removed a particle already, and a full world takes no more.
        while let Some(id) = self.state.emitters.next_expired(tick, &mut list) {
            self.remove(id).ok();
        }
        let mut emitters = std::mem::take(&mut self.state.emitters.all);
        for emitter in &mut emitters {
            emitter.advance(tick, dt, |template, def, birth| {
                let particle = self.state.newborn(template, birth);
                self.add_particle(ParticleDef { solid: def.solid, ..particle }).ok()
            });
        }
        self.state.emitters.all = emitters;
    }
}

impl State {
    /// A particle as it is at the end of the tick of its birth, stopped by any wall on the way.
    fn newborn(&self, template: &ParticleDef, Birth { at, turn, age }: Birth) -> ParticleDef {
        let launch = turn.rotate(template.velocity.as_dvec2());
        let gained = self.setting.gravity * (f64::from(template.gravity_scale) * age);
        let (delta, radius) = ((launch + gained * 0.5) * age, f64::from(template.radius));
        let probe = Probe {
            shape: &Convex::Disc { centre: DVec2::ZERO, radius },
            mask: template.mask,
            roles: Roles::BLOCKING,
            up: self.setting.up,
            slop: Probe::slop_for(radius, at.abs().max_element()),
            skip_moving: false,
        };
        let end = (&self.terrain).sweep(&probe, at, delta).first.map_or(at + delta, |wall| wall.at);
        ParticleDef { position: end.as_vec2(), velocity: (launch + gained).as_vec2(), ..*template }
    }
}
