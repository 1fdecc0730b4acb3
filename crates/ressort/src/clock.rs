//! Turns frame times into whole ticks.
//!
//! Each frame's time is added to what is owed, the whole ticks in that are run, and the fraction that
//! is left is the blend for drawing.

/// After a stall the clock catches up by at most this many seconds, and forgets the rest.
const MAX_CATCH_UP: f64 = 0.25;
/// Frame times arrive rounded; a frame this close to a whole tick counts as one.
const ROUNDING: f64 = 1e-5;

#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    /// Time that no tick has used yet, in ticks. `None` while the caller steps by hand.
    spare: Option<f64>,
}

impl Clock {
    /// The number of ticks that fall due in the next `seconds`.
    pub fn ticks_due(&mut self, seconds: f64, rate: f64) -> u32 {
        let most = (MAX_CATCH_UP * rate).ceil();
        let owed = self.spare.unwrap_or(0.0) + (seconds * rate).clamp(0.0, most);
        let ticks = (owed + ROUNDING).floor();
        self.spare = Some(owed - ticks);
        ticks as u32
    }

    pub fn stepped_by_hand(&mut self) {
        self.spare = None;
    }

    /// How far from the tick before last toward the last one a picture should be drawn.
    pub fn blend(&self) -> f32 {
        self.spare.map_or(1.0, |spare| spare.clamp(0.0, 1.0) as f32)
    }
}
