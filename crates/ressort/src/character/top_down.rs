//! The top-down controller.

use super::body::State;
use crate::error::{Check, Result};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// Walks wherever the input points, no faster on a diagonal, and slides along walls.
///
/// What is left out is worked out from the character's size, so it suits any units.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct TopDown {
    /// Its top speed. By default, 6 times its size a second.
    pub speed: Option<f32>,
    /// How quickly it changes velocity. By default at once; but if it is thrown faster than it
    /// walks, it first slows down by 60 times its size a second.
    pub acceleration: Option<f32>,
    /// Rounds the input to the nearest of eight directions, at full speed.
    pub eight_way: bool,
    /// Walking at a door frame, it is eased through if it misses by no more than this. By default,
    /// half its size.
    pub corner_ease: Option<f32>,
}

#[derive(Debug)]
pub(super) struct Tuning {
    pub speed: f32,
    acceleration: Option<f32>,
    braking: f32,
    eight_way: bool,
    pub ease: f64,
}

/// A stick that leans less than this is at rest, for eight-way walking.
const DEAD_ZONE: f32 = 0.2;
/// The sine of 22.5°, where one of eight directions gives way to the next.
const OCTANT: f32 = 0.382_683_43;

impl TopDown {
    pub(super) fn validate(&self) -> Result<()> {
        let check = Check("top-down controller");
        check.not_negative("speed", self.speed.unwrap_or(0.0))?;
        check.positive("acceleration", self.acceleration.unwrap_or(1.0))?;
        check.not_negative("corner_ease", self.corner_ease.unwrap_or(0.0))
    }

    /// The same, with its speed and ease worked out.
    pub(super) fn filled(&self, size: Vec2) -> Self {
        let Tuning { speed, ease, .. } = self.tune(size);
        Self { speed: Some(speed), corner_ease: Some(ease as f32), ..*self }
    }

    pub(super) fn tune(&self, size: Vec2) -> Tuning {
        Tuning {
            speed: self.speed.unwrap_or(6.0 * size.max_element()),
            acceleration: self.acceleration,
            braking: 60.0 * size.max_element(),
            eight_way: self.eight_way,
            ease: self.corner_ease.unwrap_or(size.min_element() / 2.0).into(),
        }
    }
}

impl Tuning {
    /// The velocity that a lean of the stick asks for.
    #[inline]
    pub fn wanted(&self, mut stick: Vec2) -> Vec2 {
        if self.eight_way {
            let lean = stick.length();
            let counts = stick.abs().cmpgt(Vec2::splat(lean * OCTANT));
            stick = if lean < DEAD_ZONE {
                Vec2::ZERO
            } else {
                Vec2::select(counts, stick.signum(), Vec2::ZERO)
            };
        }
        stick.clamp_length_max(1.0) * self.speed
    }

    /// Sets the velocity, and gives this tick's move.
    #[inline]
    pub fn walk(&self, state: &mut State, dt: f32) -> DVec2 {
        let wanted = self.wanted(state.pad.take().stick) + state.carry;
        let is_thrown = |velocity: Vec2| velocity.length_squared() > 1.01 * self.speed * self.speed;
        let thrown = is_thrown(state.velocity) && is_thrown(state.velocity - state.carry);
        state.velocity = match self.acceleration.or(thrown.then_some(self.braking)) {
            Some(acceleration) => state.velocity.move_towards(wanted, acceleration * dt),
            None => wanted,
        };
        (state.velocity * dt).as_dvec2()
    }
}
