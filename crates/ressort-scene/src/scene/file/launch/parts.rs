//! Kicks, trails and the slingshot, as they play.

use crate::scene::controls::{Button, Controls};
use crate::scene::parts::{Part, saves};
use crate::scene::sliders::{Outcome, Turn, fixed};
use ressort::{Body, Color, DrawList, MAX_MAGNITUDE, ParticleDef, ParticleId, Trail, Vec2, World};

const BAND: Color = Color::LADDER;
const ARC: Color = Color::MARK.with_alpha(0xb0);
/// A dot of the predicted arc is drawn for every so many ticks.
const TICKS_A_DOT: usize = 4;

pub(super) fn check_kick(velocity: Vec2) -> Result<Vec2, &'static str> {
    let is_within = velocity.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all();
    is_within.then_some(velocity).ok_or("kick: velocity must be finite and within ±1e9")
}

/// An error is the key at fault, and the cause.
pub(super) fn check_band(reach: f32, power: f32) -> Result<(), (&'static str, String)> {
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
pub(super) struct Kick {
    pub body: Body,
    pub button: Button,
    pub velocity: Vec2,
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
pub(super) struct Wake {
    pub body: Body,
    pub length: usize,
    pub trail: Option<Trail>,
    pub color: Color,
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
pub(super) struct Slingshot {
    pub shot: ParticleDef,
    pub reach: f32,
    /// The speed of a shot for each unit of pull.
    pub power: f32,
    pub preview: u32,
    pub trail_length: usize,
    pub pull: Option<Vec2>,
    pub flying: Option<ParticleId>,
    pub trail: Option<Trail>,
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
