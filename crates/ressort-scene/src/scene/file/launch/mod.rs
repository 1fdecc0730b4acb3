//! The sections of a scene file that launch particles or follow them: emitters, kicks, trails and
//! the slingshot.

mod parts;

use super::{Reader, Table, name_in, spend};
use crate::scene::Result;
use crate::scene::controls::Button;
use crate::scene::limits::{MAX_PREDICTED, MAX_TRAIL};
use crate::scene::sliders::{Binding, Target};
use parts::{Kick, Slingshot, Wake, check_band, check_kick};
use ressort::{Body, Color, EmitterDef, Handle, ParticleDef, Vec2};

pub(super) const BUILT_IN: &[(&str, &str)] = built_in!["projectile", "slingshot"];

const TRAIL: Color = Color::CHARACTER;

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
        self.emitters.into_iter().try_for_each(|table| reader.emitter(table))?;
        self.kicks.into_iter().try_for_each(|table| reader.kick(table))?;
        self.trails.into_iter().try_for_each(|table| reader.trail(table))?;
        self.slingshot.into_iter().try_for_each(|table| reader.slingshot(table))
    }
}

impl Reader<'_> {
    fn emitter(&mut self, mut table: Table) -> Result<()> {
        let (name, particle) = (name_in(&mut table)?, table.take("particle")?.unwrap_or_default());
        let def: EmitterDef = table.rest()?;
        let id =
            self.scene.world.add_emitter(def, particle).map_err(|error| table.refused(error))?;
        let alive = self.most_alive(&def);
        spend(&mut self.budget.particles, alive, &table, "rate")?;
        self.budget.emitters.push(def);
        self.name(&table, name, id.into())
    }

    /// A particle lives for a tick at least.
    fn most_alive(&self, def: &EmitterDef) -> u64 {
        let lifetime = f64::from(def.lifetime).max(1.0 / self.scene.world.rate());
        (f64::from(def.rate) * lifetime).ceil() as u64
    }

    /// Counts the particles that a slider can add, if it is on an emitter.
    pub(super) fn allow_for_emitter(&mut self, binding: &Binding, most: f32) -> Result<(), String> {
        let Target::Object(Handle::Emitter(_)) = binding.target else { return Ok(()) };
        let old = self.budget.emitters[binding.rank];
        let new = match binding.keys[0].as_str() {
            "rate" => EmitterDef { rate: old.rate.max(most), ..old },
            "lifetime" => EmitterDef { lifetime: old.lifetime.max(most), ..old },
            _ => old,
        };
        self.budget.emitters[binding.rank] = new;
        let more = self.most_alive(&new) - self.most_alive(&old);
        self.budget.particles.spend(more).map_err(|error| error.cause)
    }

    /// The character or particle that the key `body` names.
    pub(super) fn named_body(&self, table: &mut Table) -> Result<Body> {
        let name: String = table.need("body")?;
        self.body_named(table, "body", &name)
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
        check_kick(velocity).map_err(|cause| table.error("velocity", cause))?;
        let part = self.add_part(Kick { body, button, velocity });
        self.made(&table, Target::Part(part));
        table.finish()
    }

    fn trail(&mut self, mut table: Table) -> Result<()> {
        let body = self.named_body(&mut table)?;
        let length = self.ticks_in(&mut table, "seconds", 10.0, MAX_TRAIL)? as usize;
        spend(&mut self.budget.trail, length as u64, &table, "seconds")?;
        let color = table.take("color")?.unwrap_or(TRAIL);
        self.add_part(Wake { body, length, trail: None, color });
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
        check_band(reach, power).map_err(|(key, cause)| table.error(key, cause))?;
        let (pull, flying, trail) = Default::default();
        let part = self.add_part(Slingshot {
            shot,
            reach,
            power,
            preview,
            trail_length,
            pull,
            flying,
            trail,
        });
        self.made(&table, Target::Part(part));
        table.finish()
    }
}
