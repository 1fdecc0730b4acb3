//! What every body of a world has in common: gravity, which way is up, and the length of a tick.

use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Setting {
    pub gravity: DVec2,
    pub up: DVec2,
    /// Level, and toward +x wherever it can be.
    pub right: DVec2,
    /// The `up` that the user chose, if any.
    pub chosen_up: Option<Vec2>,
    pub rate: f64,
    pub dt: f64,
}

impl Setting {
    pub fn new(gravity: Vec2, chosen_up: Option<Vec2>, rate: f64) -> Self {
        let toward = chosen_up.unwrap_or(-gravity).as_dvec2();
        let up = if toward == DVec2::ZERO { DVec2::NEG_Y } else { toward / toward.length() + 0.0 };
        let right = (if up.y > 0.0 { -up.perp() } else { up.perp() }) + 0.0;
        Self { gravity: gravity.as_dvec2(), up, right, chosen_up, rate, dt: 1.0 / rate }
    }

    /// The world has floors, as against being seen from above.
    pub fn is_side_view(&self) -> bool {
        self.chosen_up.is_some() || self.gravity != DVec2::ZERO
    }

    /// A time as a whole number of ticks.
    pub fn ticks(&self, seconds: f32) -> u16 {
        (f64::from(seconds) * self.rate).round() as u16
    }
}
