//! The time that each phase of a tick takes.

use super::World;

#[derive(Clone, Copy)]
pub(super) enum Phase {
    Agents,
    Characters,
    Fields,
    Particles,
    Emitters,
    Zones,
}

const NAMES: [&str; 6] = ["agents", "characters", "fields", "particles", "emitters", "zones"];

#[derive(Clone, Debug, Default)]
pub(super) struct Stopwatch {
    clock: Option<fn() -> f64>,
    last: f64,
    laps: [(&'static str, f64); NAMES.len()],
}

impl Stopwatch {
    #[inline]
    pub fn start(&mut self) {
        if let Some(clock) = self.clock {
            (self.last, self.laps) = (clock(), NAMES.map(|name| (name, 0.0)));
        }
    }

    #[inline]
    pub fn lap(&mut self, phase: Phase) {
        if let Some(clock) = self.clock {
            let now = clock();
            self.laps[phase as usize].1 += now - std::mem::replace(&mut self.last, now);
        }
    }
}

impl World {
    /// Has each tick timed by this clock, which gives seconds, or by none. The engine has no clock
    /// of its own, since not every target has one.
    pub fn set_stopwatch(&mut self, clock: Option<fn() -> f64>) {
        self.stopwatch.clock = clock;
        self.stopwatch.start();
    }

    /// The name of each phase, and the seconds that it took in the last tick. Empty with no
    /// [stopwatch](Self::set_stopwatch).
    pub fn phase_seconds(&self) -> &[(&'static str, f64)] {
        if self.stopwatch.clock.is_some() { &self.stopwatch.laps } else { &[] }
    }
}
