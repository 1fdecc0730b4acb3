//! The sections of a scene file that launch particles or follow them: emitters, kicks, trails and
//! the slingshot.

use super::{Reader, Table, name_in, spend};
use crate::scene::Result;
use crate::scene::controls::{Button, Controls};
use crate::scene::limits::{MAX_PREDICTED, MAX_TRAIL};
use crate::scene::parts::{Part, saves};
use crate::scene::sliders::{Binding, Outcome, Target, Turn, fixed};
use ressort::{
    Body, Color, DrawList, EmitterDef, Handle, MAX_MAGNITUDE, ParticleDef, ParticleId, Trail, Vec2,
    World,
};

pub(super) const BUILT_IN: &[(&str, &str)] = built_in!["projectile", "slingshot"];

const TRAIL: Color = Color::CHARACTER;
const BAND: Color = Color::LADDER;
const ARC: Color = Color::MARK.with_alpha(0xb0);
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

fn check_kick(velocity: Vec2) -> Result<Vec2, &'static str> {
    let is_within = velocity.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all();
    is_within.then_some(velocity).ok_or("kick: velocity must be finite and within ±1e9")
}

/// An error is the key at fault, and the cause.
fn check_band(reach: f32, power: f32) -> Result<(), (&'static str, String)> {
    let all = [("reach", reach), ("power", power), ("power", reach * power)];
    match all.into_iter().find(|(_, value)| !(f32::MIN_POSITIVE..=MAX_MAGNITUDE).contains(value)) {
        Some((key, _)) => {
            Err((key, format!("slingshot: {key} must be above zero, and give a speed within 1e9")))
        }
        None => Ok(()),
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

    fn tune(&mut self, _: &mut World, turn: Turn) -> Outcome {
        match turn.first_key() {
            "velocity" => {
                turn.inward().on(self.velocity, |it| check_kick(it).map(|it| self.velocity = it))
            }
            _ => fixed(),
        }
    }

    saves!(velocity);
}

#[derive(Clone, Debug)]
struct Wake {
    body: Body,
    length: usize,
    trail: Option<Trail>,
    color: Color,
}

impl Part for Wake {
    fn follow(&mut self, world: &mut World) {
        self.trail.get_or_insert_with(|| Trail::new(self.body, self.length)).record(world);
    }

    fn draw(&self, _: &World, list: &mut DrawList) {
        self.trail.iter().for_each(|trail| trail.draw(&mut list.back, self.color));
    }

    fn forget(&mut self) {
        self.trail = None;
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
    flying: Option<ParticleId>,
    trail: Option<Trail>,
}

impl Slingshot {
    fn launch(&self, pull: Vec2) -> ParticleDef {
        ParticleDef { velocity: pull * -self.power, ..self.shot }
    }
}

impl Part for Slingshot {
    fn step(&mut self, world: &mut World, held: &Controls, _: &Controls) {
        if held.holds(Button::LeftClick) {
            self.pull = Some((held.pointer - self.shot.position).clamp_length_max(self.reach));
        } else if let Some(pull) = self.pull.take() {
            if let Some(last) = self.flying.take() {
                // It may have crashed, and be gone already.
                world.remove(last).ok();
            }
            (self.flying, self.trail) = (world.add_particle(self.launch(pull)).ok(), None);
        }
    }

    fn follow(&mut self, world: &mut World) {
        if let Some(id) = self.flying {
            self.trail.get_or_insert_with(|| Trail::new(id, self.trail_length)).record(world);
        }
    }

    fn draw(&self, world: &World, list: &mut DrawList) {
        let (fork, radius, color) =
            (self.shot.position, self.shot.radius, self.shot.color.unwrap_or(Color::PARTICLE));
        self.trail.iter().for_each(|trail| trail.draw(&mut list.back, color));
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

    fn tune(&mut self, world: &mut World, turn: Turn) -> Outcome {
        let Self { shot, reach, power, .. } = *self;
        let mut set_band = |reach, power| {
            let checked = check_band(reach, power).map_err(|(_, cause)| cause);
            checked.map(|()| (self.reach, self.power) = (reach, power))
        };
        match (turn.first_key(), turn.inward().first_key()) {
            ("reach", _) => turn.inward().on(reach, |reach| set_band(reach, power)),
            ("power", _) => turn.inward().on(power, |power| set_band(reach, power)),
            ("particle", key) if key != "position" && key != "velocity" => {
                turn.inward().on(shot, |shot| world.predict(shot, 0).map(|_| self.shot = shot))
            }
            _ => fixed(),
        }
    }

    saves!(shot, reach, power, pull, flying);

    fn forget(&mut self) {
        self.trail = None;
    }
}
