//! The sections of a scene file that launch particles or follow them: emitters, kicks, trails and
//! the slingshot.

use super::{Reader, Table, name_in};
use crate::scene::controls::{Button, Controls, Part};
use crate::scene::error::Result;
use crate::scene::limits::{MAX_PREDICTED, MAX_SPRAYED, MAX_TRAIL};
use ressort::{
    Body, Color, DrawList, EmitterDef, Handle, MAX_MAGNITUDE, ParticleDef, ParticleId, Trail, Vec2,
    World,
};

pub(super) const BUILT_IN: &[(&str, &str)] = built_in!["projectile", "slingshot"];

const TRAIL: Color = Color::CHARACTER;
const BAND: Color = Color::LADDER;
const ARC: Color = Color::hex(0xffffffb0);
/// A dot of the predicted arc is drawn for every so many ticks.
const TICKS_A_DOT: usize = 4;

pub(super) struct Sections<'a> {
    emitters: Vec<Table<'a>>,
    kicks: Vec<Table<'a>>,
    trails: Vec<Table<'a>>,
    slingshot: Option<Table<'a>>,
}

impl<'a> Sections<'a> {
    pub fn take(root: &mut Table<'a>) -> Result<Self> {
        let (emitters, kicks) = (root.tables("emitter")?, root.tables("kick")?);
        Ok(Self {
            emitters,
            kicks,
            trails: root.tables("trail")?,
            slingshot: root.table("slingshot")?,
        })
    }

    pub fn read(self, reader: &mut Reader) -> Result<()> {
        let mut alive = 0.0;
        self.emitters.into_iter().try_for_each(|table| reader.emitter(table, &mut alive))?;
        self.kicks.into_iter().try_for_each(|table| reader.kick(table))?;
        self.trails.into_iter().try_for_each(|table| reader.trail(table))?;
        self.slingshot.into_iter().try_for_each(|table| reader.slingshot(table))
    }
}

impl Reader<'_> {
    fn emitter(&mut self, mut table: Table, alive: &mut f32) -> Result<()> {
        let (name, particle) = (name_in(&mut table)?, table.take("particle")?.unwrap_or_default());
        let def: EmitterDef = table.rest()?;
        let id =
            self.scene.world.add_emitter(def, particle).map_err(|error| table.refused(error))?;
        *alive += def.rate * def.lifetime;
        if *alive > MAX_SPRAYED as f32 {
            return Err(table.error(
                "rate",
                format!("the emitters are past the limit of {MAX_SPRAYED} particles"),
            ));
        }
        self.name(&table, name, id.into())
    }

    /// The character or particle that the key `body` names.
    pub(super) fn named_body(&self, table: &mut Table) -> Result<Body> {
        let name: String = table.need("body")?;
        match self.names.handles.get(&name) {
            Some(&Handle::Character(id)) => Ok(id.into()),
            Some(&Handle::Particle(id)) => Ok(id.into()),
            _ => {
                Err(table.error("body", format!("no character or particle has the name {name:?}")))
            }
        }
    }

    /// The seconds under this key, in ticks.
    fn ticks_in(&self, table: &mut Table, key: &'static str, usual: f64, most: u32) -> Result<u32> {
        let ticks = (table.take(key)?.unwrap_or(usual) * self.scene.world.rate()).round();
        match (0.0..=f64::from(most)).contains(&ticks) {
            true => Ok(ticks as u32),
            false => {
                Err(table.error(key, format!("{key} must come to between 0 and {most} ticks")))
            }
        }
    }

    fn kick(&mut self, mut table: Table) -> Result<()> {
        let (body, button) =
            (self.named_body(&mut table)?, table.take("button")?.unwrap_or(Button::Jump));
        let velocity: Vec2 = table.need("velocity")?;
        if !velocity.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all() {
            return Err(table.error("velocity", "kick: velocity must be finite and within ±1e9"));
        }
        self.scene.parts.add(Kick { body, button, velocity });
        table.finish()
    }

    fn trail(&mut self, mut table: Table) -> Result<()> {
        let trail = Trail::new(
            self.named_body(&mut table)?,
            self.ticks_in(&mut table, "seconds", 10.0, MAX_TRAIL)? as usize,
        );
        let color = table.take("color")?.unwrap_or(TRAIL);
        self.scene.parts.add(Wake { trail, color });
        table.finish()
    }

    fn slingshot(&mut self, mut table: Table) -> Result<()> {
        let mut shot: ParticleDef = table.take("particle")?.unwrap_or_default();
        shot.position = table.need("position")?;
        self.scene.world.predict(shot, 0).map_err(|error| table.refused(error))?;
        let (reach, power) = (
            table.take("reach")?.unwrap_or(8.0 * shot.radius),
            table.take("power")?.unwrap_or(8.0),
        );
        let preview = self.ticks_in(&mut table, "preview", 1.5, MAX_PREDICTED)?;
        let trail_length = self.ticks_in(&mut table, "trail", 4.0, MAX_TRAIL)? as usize;
        for (key, value) in [("reach", reach), ("power", power), ("power", reach * power)] {
            if !(f32::MIN_POSITIVE..=MAX_MAGNITUDE).contains(&value) {
                return Err(table.error(
                    key,
                    format!("slingshot: {key} must be above zero, and give a speed within 1e9"),
                ));
            }
        }
        self.scene.parts.add(Slingshot {
            shot,
            reach,
            power,
            preview,
            trail_length,
            pull: None,
            flying: None,
        });
        table.finish()
    }
}

/// Adds to a body's velocity at each press of a button.
#[derive(Clone, Debug)]
struct Kick {
    body: Body,
    button: Button,
    velocity: Vec2,
}

impl Part for Kick {
    fn step(&mut self, world: &mut World, held: &Controls, before: &Controls) {
        let velocity = match self.body {
            Body::Character(id) => world.character(id).map(|it| it.velocity()),
            Body::Particle(id) => world.particle(id).map(|it| it.velocity()),
            _ => return,
        };
        if held.holds(self.button) && !before.holds(self.button) {
            // A body that is gone, or as fast as can be, is left alone.
            velocity
                .and_then(|velocity| world.set_velocity(self.body, velocity + self.velocity))
                .ok();
        }
    }
}

#[derive(Clone, Debug)]
struct Wake {
    trail: Trail,
    color: Color,
}

impl Part for Wake {
    fn follow(&mut self, world: &mut World) {
        self.trail.record(world);
    }

    fn draw(&self, _: &World, list: &mut DrawList) {
        self.trail.draw(&mut list.back, self.color);
    }
}

/// The left button pulls it back, and letting go shoots. Each shot takes the place of the last.
#[derive(Clone, Debug)]
struct Slingshot {
    shot: ParticleDef,
    reach: f32,
    /// The speed of a shot for each unit of pull.
    power: f32,
    preview: u32,
    trail_length: usize,
    pull: Option<Vec2>,
    flying: Option<(ParticleId, Trail)>,
}

impl Slingshot {
    fn launch(&self, pull: Vec2) -> ParticleDef {
        ParticleDef { velocity: pull * -self.power, ..self.shot }
    }
}

impl Part for Slingshot {
    fn step(&mut self, world: &mut World, held: &Controls, _: &Controls) {
        if held.left {
            self.pull = Some((held.pointer - self.shot.position).clamp_length_max(self.reach));
        } else if let Some(pull) = self.pull.take() {
            if let Some((last, _)) = self.flying.take() {
                // It may have crashed, and be gone already.
                world.remove(last).ok();
            }
            let id = world.add_particle(self.launch(pull)).ok();
            self.flying = id.map(|id| (id, Trail::new(id, self.trail_length)));
        }
    }

    fn follow(&mut self, world: &mut World) {
        self.flying.iter_mut().for_each(|(_, trail)| trail.record(world));
    }

    fn draw(&self, world: &World, list: &mut DrawList) {
        let (fork, radius, color) =
            (self.shot.position, self.shot.radius, self.shot.color.unwrap_or(Color::PARTICLE));
        self.flying.iter().for_each(|(_, trail)| trail.draw(&mut list.back, color));
        let (pouch, crotch) =
            (fork + self.pull.unwrap_or_default(), fork - world.up() * 2.5 * radius);
        list.back.lines.push((crotch, crotch - world.up() * 3.5 * radius, BAND));
        for prong in [Vec2::X, Vec2::NEG_X].map(|side| fork + side * 1.5 * radius) {
            list.back.lines.extend([(prong, pouch, BAND), (prong, crotch, BAND)]);
        }
        if let Some(pull) = self.pull {
            list.overlay.discs.push((pouch, radius, color));
            let path = world.predict(self.launch(pull), self.preview).unwrap_or_default();
            list.overlay
                .discs
                .extend(path.into_iter().step_by(TICKS_A_DOT).map(|at| (at, radius / 4.0, ARC)));
        }
    }

    fn state_hash(&self) -> u64 {
        self.flying.as_ref().map_or(u64::MAX, |(id, _)| id.to_bits())
    }
}
