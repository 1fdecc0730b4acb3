//! Swimming: the stick steers both ways, and the water does the rest.

use super::{Memory, Tuning};
use crate::character::travel::Actor;
use crate::scalar::{Bounded, approach};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A platformer swims once this share of it is under, and its head is out below the second.
const AFLOAT: f64 = 0.4;
const SUBMERGED: f64 = 0.98;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(in crate::character) enum Depth {
    #[default]
    Dry,
    /// It can jump out from here.
    Surface,
    Under,
}

impl Memory {
    /// Notes the share of the character that is under water.
    pub fn immerse(&mut self, share: f64, rise: f32, jump_held: bool, tuning: &Tuning) {
        let leaping = self.jumping && rise > tuning.swim_speed;
        let depth = match share {
            _ if tuning.swim_speed == 0.0 => Depth::Dry,
            SUBMERGED.. => Depth::Under,
            AFLOAT.. if !leaping => Depth::Surface,
            _ => Depth::Dry,
        };
        // A jump that is held on the way up is spent at the surface. This tick takes one off.
        if jump_held && (self.depth, depth) == (Depth::Under, Depth::Surface) {
            self.buffer = self.buffer.max(2);
        }
        self.depth = depth;
    }
}

impl Actor<'_, '_> {
    /// The run and rise after a tick in water. Under water, holding jump swims up.
    #[inline(never)]
    pub(super) fn swim(
        &mut self,
        tuning: &Tuning,
        stick: Vec2,
        jump_held: bool,
        speed: Vec2,
    ) -> Vec2 {
        let (memory, carry) = (&mut self.state.memory, self.state.carry);
        let (top, gain) = (tuning.swim_speed, tuning.swim_gain);
        let at_surface = memory.depth == Depth::Surface;
        let run = approach(speed.x, stick.x * top + carry.x, gain);
        let rise = speed.y + carry.y - tuning.rising_pull;
        memory.jumping &= at_surface && rise > top;
        let lean = if jump_held && stick.y == 0.0 { 1.0 } else { stick.y };
        let wanted = match lean {
            _ if memory.jumping => rise,
            // Swimming up ends at the surface, where it floats.
            _ if lean < 0.0 || (lean > 0.0 && !at_surface) => lean * top,
            _ => rise.at_least(-top).at_most(top),
        };
        Vec2::new(run, approach(rise, wanted, gain))
    }
}
