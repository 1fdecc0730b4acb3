//! How many substeps a tick takes.
//!
//! A link that pulls, or a contact that presses, also pushes its ends sideways as soon as they are out
//! of line. A substep can follow that only while its impulse would move them by a small share of
//! their distance. That share is the load. It falls with the square of the substeps, so more are
//! taken for a heavy weight on a light rope, and for a deep pile.

use super::patch::Patch;
use super::{Memory, Tick};
use crate::scalar::Bounded;

const SUBSTEPS_A_SECOND: f64 = 480.0;
/// With no links, and gravity under this many radii a second squared, this share of them will do.
const LIGHT: f32 = 150.0;
const LIGHT_SHARE: f32 = 0.5;
/// The most that links and piles multiply the usual substeps by.
pub const MOST_REFINEMENT: f32 = 12.0;
pub const MOST_PRESSURE: f32 = 3.0;
/// Substeps are added until no strand bears more than this share of its greatest load.
const EASY_STRAND: f32 = 0.3;
/// Likewise for the load of a patch's discs. At twice this a pile begins to crush.
const EASY_PILE: f32 = 0.06;
/// Each change of pace shakes a pile, so it keeps its substeps while it needs this share of them.
const STEADY: f32 = 0.8;
/// Substeps are added at once, but only this share of them goes in a tick.
const RELIEF: f32 = 0.02;

/// Whether the usual substep can follow the swing of a spring. One that it cannot acts as a rod.
pub fn is_followed(stiffness: f32, give: f32) -> bool {
    f64::from(stiffness) * f64::from(give) < SUBSTEPS_A_SECOND * SUBSTEPS_A_SECOND
}

impl Tick<'_> {
    pub(super) fn substeps_for(&self, least_radius: f32) -> u32 {
        let easy = self.store.links.is_empty() && self.gravity.length() < LIGHT * least_radius;
        let at = |share: f32| {
            let rate = SUBSTEPS_A_SECOND * f64::from(share);
            (self.stage.setting.dt * rate - 1e-6).ceil().clamp(1.0, 512.0) as f32
        };
        let Memory { refinement, pressure, .. } = self.store.memory;
        let for_links = at(if easy { LIGHT_SHARE } else { 1.0 }) * (1.0 + refinement);
        for_links.round().at_least(at(pressure)) as u32
    }
}

impl Memory {
    /// Sets the pace of the next tick from the loads of this one, whose substeps were `h` long.
    pub(super) fn set_pace(&mut self, patches: &[Patch], h: f32, dt: f32) {
        let greatest =
            |load: fn(&Patch) -> f32| patches.iter().map(load).fold(0.0, |a, b| b.at_least(a));
        let follow = |now: f32, wanted: f32| wanted.at_least((1.0 - RELIEF) * now);

        let (now, load) = (1.0 + self.refinement, greatest(|it| it.burden.load) * (h / dt));
        let wanted = follow(now, now * (load / EASY_STRAND).sqrt());
        self.refinement = wanted.at_least(1.0).at_most(MOST_REFINEMENT) - 1.0;

        let now = 1.0 / (h * SUBSTEPS_A_SECOND as f32);
        let wanted = now * (greatest(|it| it.discs.load) / EASY_PILE).sqrt();
        let wanted =
            if wanted < STEADY * self.pressure { 0.0 } else { wanted.at_least(self.pressure) };
        let pressure = follow(self.pressure, wanted).at_most(MOST_PRESSURE);
        self.pressure = if pressure < 0.5 * LIGHT_SHARE { 0.0 } else { pressure };
    }
}
