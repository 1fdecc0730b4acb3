//! The platformer's settings, and their defaults.

use crate::character::def::CharacterDef;
use crate::error::{Check, Result};
use crate::scalar::Bounded;
use crate::setting::Setting;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// Runs, jumps, climbs, swims and dashes.
///
/// What is left out is worked out from the character's size and the world's gravity, so it suits
/// any units. The figures in brackets are for a character of 12×14 under gravity 900.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Platformer {
    /// Its top speed. By default, 2.4 default jump heights a second (118).
    pub run_speed: Option<f32>,
    /// How quickly it starts and stops on the ground. By default it reaches top speed in 0.09 s.
    pub acceleration: Option<f32>,
    /// The same in the air. By default, 0.65 of that on the ground.
    pub air_acceleration: Option<f32>,
    /// The height of a full jump. By default 3.5 times its own (49), or less under weak gravity.
    pub jump_height: Option<f32>,
    /// The seconds to the top of a full jump. If set, this decides the character's gravity;
    /// otherwise the world's gravity decides this (0.33).
    pub jump_time: Option<f32>,
    /// The height of a jump that is only tapped. By default, a quarter of a full one.
    pub min_jump_height: Option<f32>,
    /// Multiplies gravity on the way down. 1 by default.
    pub fall_gravity: f32,
    /// The seconds after leaving a floor in which it can still jump. 0.1 by default.
    pub coyote_time: f32,
    /// The seconds before landing in which a press still counts. 0.1 by default.
    pub jump_buffer: f32,
    /// How far it is nudged sideways round a corner overhead. By default, a third of its width (4).
    pub corner_correction: Option<f32>,
    /// The jumps that it can make before it lands again. 0 by default.
    pub air_jumps: u8,
    /// It falls slowly while it pushes against a wall. Off by default.
    pub wall_slide: bool,
    /// How slowly. By default, 0.4 of its top speed.
    pub wall_slide_speed: Option<f32>,
    /// It can jump off walls. Off by default.
    pub wall_jump: bool,
    /// From how far it can do so. By default, a quarter of its width (3).
    pub wall_jump_reach: Option<f32>,
    /// How fast it leaves the wall. By default, 1.25 of its top speed.
    pub wall_jump_speed: Option<f32>,
    /// The dashes that it can make before it lands again. 1 by default.
    pub dashes: u8,
    /// The speed of a dash. By default, 2.7 times its top speed.
    pub dash_speed: Option<f32>,
    /// The seconds that a dash lasts. 0.15 by default.
    pub dash_time: f32,
    /// Its speed on a ladder. By default, 0.6 of its top speed. With 0 it does not climb.
    pub climb_speed: Option<f32>,
    /// Its speed in water. By default, 0.6 of its top speed. With 0 it only floats or sinks.
    pub swim_speed: Option<f32>,
}

impl Default for Platformer {
    fn default() -> Self {
        Self {
            run_speed: None,
            acceleration: None,
            air_acceleration: None,
            jump_height: None,
            jump_time: None,
            min_jump_height: None,
            fall_gravity: 1.0,
            coyote_time: 0.1,
            jump_buffer: 0.1,
            corner_correction: None,
            air_jumps: 0,
            wall_slide: false,
            wall_slide_speed: None,
            wall_jump: false,
            wall_jump_reach: None,
            wall_jump_speed: None,
            dashes: 1,
            dash_speed: None,
            dash_time: 0.15,
            climb_speed: None,
            swim_speed: None,
        }
    }
}

/// The time to the top of a jump in a world with no gravity of its own.
const USUAL_JUMP_TIME: f32 = 0.35;
/// A default jump is made lower rather than slower than this, as it would feel floaty.
const LONGEST_USUAL_JUMP_TIME: f32 = 0.45;
/// After a wall jump, steering is ignored for this long, or holding toward the wall would undo it.
const WALL_JUMP_LOCK: f32 = 0.15;

/// The settings as the controller uses them. Accelerations other than gravity are for one tick.
#[derive(Debug)]
pub(in crate::character) struct Tuning {
    pub run_speed: f32,
    /// In the air, then on the ground.
    pub(super) gain: [f32; 2],
    pub gravity: f32,
    /// The speed that gravity adds in a tick, on the way up and on the way down.
    pub(super) rising_pull: f32,
    pub(super) falling_pull: f32,
    pub(super) dt: f32,
    /// The world's right and up. `None` for an upright world, where the first is +x.
    tilted_right: Option<Vec2>,
    up: Vec2,
    pub(super) jump_speed: f32,
    /// The speed that a rise is cut to when the button is let go.
    pub(super) released_speed: f32,
    pub(super) max_fall: f32,
    pub(super) coyote: u16,
    pub(super) buffer: u16,
    pub corner: f64,
    pub(super) air_jumps: u8,
    pub(super) wall_slide_speed: Option<f32>,
    pub(super) wall_reach: Option<f64>,
    pub(super) wall_jump_speed: f32,
    pub(super) wall_lock: u16,
    pub(super) dashes: u8,
    pub(super) dash_speed: f32,
    pub(super) dash_ticks: u16,
    pub(super) climb_speed: f32,
    pub(super) swim_speed: f32,
    pub(super) swim_gain: f32,
}

impl Tuning {
    /// A vector of the world as a run and a rise.
    #[inline(always)]
    pub(super) fn level(&self, vector: Vec2) -> Vec2 {
        match self.tilted_right {
            None => Vec2::new(vector.x, vector.y * self.up.y),
            Some(right) => Vec2::new(vector.dot(right), vector.dot(self.up)),
        }
    }

    /// A run and a rise as a vector of the world.
    #[inline(always)]
    pub(super) fn unlevel(&self, vector: Vec2) -> Vec2 {
        self.tilted_right.map_or(Vec2::new(vector.x, vector.y * self.up.y), |right| {
            right * vector.x + self.up * vector.y
        })
    }
}

impl Platformer {
    pub(in crate::character) fn validate(&self) -> Result<()> {
        let check = Check("platformer");
        let amounts = [
            ("run_speed", self.run_speed),
            ("acceleration", self.acceleration),
            ("air_acceleration", self.air_acceleration),
            ("jump_height", self.jump_height),
            ("min_jump_height", self.min_jump_height),
            ("corner_correction", self.corner_correction),
            ("wall_slide_speed", self.wall_slide_speed),
            ("wall_jump_reach", self.wall_jump_reach),
            ("wall_jump_speed", self.wall_jump_speed),
            ("dash_speed", self.dash_speed),
            ("climb_speed", self.climb_speed),
            ("swim_speed", self.swim_speed),
        ];
        for (field, value) in amounts {
            check.not_negative(field, value.unwrap_or(0.0))?;
        }
        check.within("jump_time", self.jump_time.unwrap_or(1.0), 0.001, 1000.0)?;
        check.within("fall_gravity", self.fall_gravity, 0.01, 100.0)?;
        check.within("coyote_time", self.coyote_time, 0.0, 5.0)?;
        check.within("jump_buffer", self.jump_buffer, 0.0, 5.0)?;
        check.within("dash_time", self.dash_time, 0.0, 5.0)
    }

    fn usual_height(&self, pull: f32, size: Vec2) -> f32 {
        let unhurried = 0.5 * pull * LONGEST_USUAL_JUMP_TIME * LONGEST_USUAL_JUMP_TIME;
        let height = 3.5 * size.y;
        if pull > 0.0 && self.jump_time.is_none() { height.at_most(unhurried) } else { height }
    }

    /// The same, with all that was left out, but for the jump's time, worked out.
    pub(in crate::character) fn filled(&self, def: &CharacterDef, setting: &Setting) -> Self {
        let size = def.shape.bounds().size;
        let usual_height = self.usual_height(pull_on(def, setting), size);
        let mut it = self.clone();
        let height = *it.jump_height.get_or_insert(usual_height);
        let run_speed = *it.run_speed.get_or_insert(2.4 * usual_height);
        let acceleration = *it.acceleration.get_or_insert(run_speed / 0.09);
        it.air_acceleration.get_or_insert(0.65 * acceleration);
        it.min_jump_height.get_or_insert(height / 4.0);
        it.corner_correction.get_or_insert(size.x / 3.0);
        it.wall_slide_speed.get_or_insert(0.4 * run_speed);
        it.wall_jump_reach.get_or_insert(size.x / 4.0);
        it.wall_jump_speed.get_or_insert(1.25 * run_speed);
        it.dash_speed.get_or_insert(2.7 * run_speed);
        it.climb_speed.get_or_insert(0.6 * run_speed);
        it.swim_speed.get_or_insert(0.6 * run_speed);
        it
    }

    pub(in crate::character) fn tune(&self, def: &CharacterDef, setting: &Setting) -> Tuning {
        let (it, dt, pull) = (self.filled(def, setting), setting.dt as f32, pull_on(def, setting));
        let value = Option::<f32>::unwrap_or_default;
        let (height, acceleration) = (value(it.jump_height), value(it.acceleration));
        let usual_height = self.usual_height(pull, def.shape.bounds().size);
        // One that cannot jump must still fall.
        let scale = if height > 0.0 { height } else { usual_height };
        let time = self.jump_time.or((pull == 0.0).then_some(USUAL_JUMP_TIME));
        let gravity = time.map_or(pull, |time| 2.0 * scale / (time * time));
        let weight = if def.gravity_scale == 0.0 { 0.0 } else { gravity };
        let speed_for = |height: f32| (2.0 * gravity * height).sqrt();
        let max_fall = def.max_fall_speed.unwrap_or(1.5 * speed_for(scale.at_least(usual_height)));
        Tuning {
            run_speed: value(it.run_speed),
            gain: [value(it.air_acceleration) * dt, acceleration * dt],
            gravity,
            rising_pull: weight * dt,
            falling_pull: weight * self.fall_gravity * dt,
            dt,
            tilted_right: (setting.up.x != 0.0).then(|| setting.right.as_vec2()),
            up: setting.up.as_vec2(),
            jump_speed: speed_for(height),
            released_speed: speed_for(value(it.min_jump_height)),
            max_fall,
            coyote: setting.ticks(self.coyote_time),
            buffer: setting.ticks(self.jump_buffer),
            corner: value(it.corner_correction).into(),
            air_jumps: self.air_jumps,
            wall_slide_speed: self.wall_slide.then(|| value(it.wall_slide_speed).at_most(max_fall)),
            wall_reach: self.wall_jump.then(|| value(it.wall_jump_reach).into()),
            wall_jump_speed: value(it.wall_jump_speed),
            wall_lock: setting.ticks(WALL_JUMP_LOCK),
            dashes: self.dashes,
            dash_speed: value(it.dash_speed),
            dash_ticks: setting.ticks(self.dash_time).max(1),
            climb_speed: value(it.climb_speed),
            swim_speed: value(it.swim_speed),
            // A stroke must outdo the weight, or a heavy character could not swim up.
            swim_gain: (0.5 * acceleration).at_least(gravity) * dt,
        }
    }
}

fn pull_on(def: &CharacterDef, setting: &Setting) -> f32 {
    (setting.gravity.length() as f32 * def.gravity_scale).abs()
}
