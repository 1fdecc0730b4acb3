//! Floors, walls and ceilings, and how each turns a move.

use crate::geometry::Touch;
use crate::scalar::Bounded;
use glam::DVec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A set of a character's sides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Sides(u8);

impl Sides {
    pub const NONE: Self = Self(0);
    pub const FLOOR: Self = Self(1);
    pub const CEILING: Self = Self(2);
    pub const LEFT: Self = Self(4);
    pub const RIGHT: Self = Self(8);
    pub const WALLS: Self = Self(12);
    pub const ALL: Self = Self(15);

    #[inline]
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    #[inline]
    pub fn set(&mut self, sides: Self, on: bool) {
        self.0 = self.0 & !sides.0 | if on { sides.0 } else { 0 };
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Gait {
    pub up: DVec2,
    pub right: DVec2,
    /// Floors hold the character. Otherwise every surface is alike, and is simply slid along.
    pub side_view: bool,
    /// A face is a floor if its normal points up by this much; a corner, by `corner_floor`.
    pub floor: f64,
    pub corner_floor: f64,
}

#[inline]
fn along(vector: DVec2, normal: DVec2) -> DVec2 {
    vector - normal * normal.dot(vector)
}

impl Gait {
    /// The side of the character that touches.
    #[inline]
    pub fn side(&self, touch: &Touch) -> Sides {
        let upness = touch.normal.dot(self.up);
        if upness >= if touch.corner { self.corner_floor } else { self.floor } {
            Sides::FLOOR
        } else if upness <= -self.floor {
            Sides::CEILING
        } else if touch.normal.dot(self.right) > 0.0 {
            Sides::LEFT
        } else {
            Sides::RIGHT
        }
    }

    /// The run is kept and the fall dropped, so nothing creeps down a slope.
    #[inline]
    pub fn follow_floor(&self, wish: DVec2, normal: DVec2) -> DVec2 {
        let run = wish.dot(self.right);
        self.right * run - self.up * (run * normal.dot(self.right) / normal.dot(self.up))
    }

    /// What becomes of a wished move at a surface.
    pub fn turn(&self, wish: DVec2, normal: DVec2, side: Sides) -> DVec2 {
        let (run, rise) = (wish.dot(self.right), wish.dot(self.up));
        let (tilt, upness) = (normal.dot(self.right), normal.dot(self.up));
        if wish.dot(normal) >= 0.0 {
            wish
        } else if !self.side_view || upness <= 0.0 {
            along(wish, normal)
        } else if side == Sides::FLOOR {
            self.follow_floor(wish, normal)
        } else if rise > 0.0 {
            // Running at a steep slope adds nothing to a jump.
            let slid = along(wish, normal);
            slid * (rise / slid.dot(self.up)).at_most(1.0)
        } else {
            // Nor does it slow the slide down.
            along(if run * tilt < 0.0 { self.up * rise } else { wish }, normal)
        }
    }

    /// What is left of a velocity after a surface.
    pub fn arrest(&self, velocity: DVec2, normal: DVec2, side: Sides) -> DVec2 {
        let (run, rise) = (velocity.dot(self.right), velocity.dot(self.up));
        if self.side_view && side == Sides::FLOOR {
            velocity - self.up * rise.at_most(0.0)
        } else if velocity.dot(normal) >= 0.0 {
            velocity
        } else if !self.side_view || normal.dot(self.up) <= 0.0 {
            along(velocity, normal)
        } else if run * normal.dot(self.right) < 0.0 {
            self.up * rise
        } else {
            velocity
        }
    }
}
