//! What the solver carries from one tick to the next. Unlike its scratch, this is state.

use super::pace::{MOST_PRESSURE, MOST_REFINEMENT};
use super::short::Short;
use super::sightings::Sighting;
use super::wide::Lanes;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::handle::CharacterId;
use crate::saving::ensure;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What a particle touches: a kind in the top bits, and a slot or a digest below.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct ContactKey(pub(super) u32);

impl ContactKey {
    pub const PARTICLE: u32 = 0;
    pub const EDGE: u32 = 1;
    pub const TERRAIN: u32 = 2;
    pub const CORNER: u32 = 3;
    pub const CHARACTER: u32 = 4;
    pub const CHARACTER_ON_EDGE: u32 = 5;

    #[inline]
    pub fn new(kind: u32, which: u32) -> Self {
        Self(kind << 29 | which & (u32::MAX >> 3))
    }

    #[inline]
    pub fn kind(self) -> u32 {
        self.0 >> 29
    }

    #[inline]
    pub fn which(self) -> u32 {
        self.0 & (u32::MAX >> 3)
    }
}

/// A contact that pressed: the slot of its particle, what that touched, and the impulse on it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Press(pub u32, pub ContactKey, pub Vec2);

/// Eight pairs of discs, of which no two share a member.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[repr(align(32))]
pub struct Pairs {
    pub nodes: [Lanes<u32>; 2],
    /// On the first.
    pub impulse: [Lanes; 2],
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "(Vec2, u16, u16)", into = "(Vec2, u16, u16)"))]
pub struct Trace {
    /// The part of its position that `f32` could not hold.
    residue: [Short; 2],
    /// For how many ticks it has been all but still.
    pub calm: u16,
    /// Its patch; 0 if it has none yet.
    pub home: u16,
}

impl Trace {
    #[inline]
    pub fn residue(&self) -> Vec2 {
        Vec2::new(self.residue[0].get(), self.residue[1].get())
    }
}

impl From<(Vec2, u16, u16)> for Trace {
    #[inline]
    fn from((residue, calm, home): (Vec2, u16, u16)) -> Self {
        Self { residue: [Short::nearest(residue.x), Short::nearest(residue.y)], calm, home }
    }
}

impl From<Trace> for (Vec2, u16, u16) {
    fn from(trace: Trace) -> Self {
        (trace.residue(), trace.calm, trace.home)
    }
}

/// The state of one patch.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Kept {
    /// Its middle, and the number of its particles, when the world was divided.
    pub centre: Vec2,
    pub weight: u32,
    /// The slot of each member when the pairs were found.
    pub slots: Vec<u32>,
    /// Where each was then. It is emptied when the pairs must be found again.
    pub searched: Vec<Vec2>,
    pub pairs: Vec<Pairs>,
    /// Its other contacts.
    pub presses: Vec<Press>,
    /// The length of the substep that its impulses are for.
    pub substep: f32,
}

impl Kept {
    pub fn each_press(&self, mut visit: impl FnMut(Press)) {
        self.each_pair(&mut visit);
        self.presses.iter().copied().for_each(visit);
    }

    /// Visits the pairs of discs that pressed. The owner of each is the lesser slot.
    #[inline]
    pub fn each_pair(&self, mut visit: impl FnMut(Press)) {
        for Pairs { nodes: [first, second], impulse: [x, y] } in &self.pairs {
            let pressed = (0..x.len()).fold(0, |bits, lane| {
                bits | u64::from((x[lane] != 0.0) | (y[lane] != 0.0)) << lane
            });
            for lane in super::wide::lanes_of(pressed) {
                let [a, b] = [first[lane], second[lane]].map(|it| self.slots[it as usize]);
                let (owner, key, sign) = name_pair(a, b);
                visit(Press(owner, key, Vec2::new(x[lane], y[lane]) * sign));
            }
        }
    }
}

/// The owner and the key of a pair of slots, and the sign that an impulse on the first has there.
#[inline]
pub fn name_pair(a: u32, b: u32) -> (u32, ContactKey, f32) {
    (a.min(b), ContactKey::new(ContactKey::PARTICLE, a.max(b)), f32::from(i8::from(a < b) * 2 - 1))
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
pub struct Memory {
    /// By particle index, as far as there were any when the solver last ran.
    pub(in crate::particle) traces: Vec<Trace>,
    /// The seam, then the patches.
    pub(super) patches: Vec<Kept>,
    /// The fewest members that the seam has had since the world was divided.
    pub(super) least_seam: u32,
    /// Those that it has had beyond that, summed over the ticks.
    pub(super) waste: u32,
    /// Holds what has been taken away since the last tick: anything asleep there must wake.
    pub disturbed: Bounds,
    /// The substeps that links need beyond the usual, as a multiple of those.
    pub refinement: f32,
    /// The substeps that piles need, as a multiple of the usual.
    pub pressure: f32,
    pub sleepless: bool,
    /// The seconds since islands were last offered sleep.
    pub(super) since_lull: f32,
    /// The characters that stood on something soft, in order.
    pub(super) riders: Vec<CharacterId>,
    /// By character index.
    pub(super) sightings: Vec<Sighting>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            traces: Vec::new(),
            patches: Vec::new(),
            least_seam: 0,
            waste: 0,
            disturbed: Bounds::EMPTY,
            refinement: 0.0,
            pressure: 0.0,
            sleepless: false,
            since_lull: 0.0,
            riders: Vec::new(),
            sightings: Vec::new(),
        }
    }
}

impl Memory {
    #[inline]
    pub fn forget_all(&mut self) {
        self.traces.clear();
        self.patches.clear();
        self.riders.clear();
        self.compare_sightings(&mut []);
    }

    /// Visits every contact that pressed as the last tick ended.
    pub fn each_press(&self, mut visit: impl FnMut(Press)) {
        self.patches.iter().for_each(|kept| kept.each_press(&mut visit));
    }

    /// The particle at this index is about to change: what it is near must be found again.
    pub fn unsettle(&mut self, index: usize) {
        let home = self.traces.get(index).map_or(0, |trace| trace.home);
        self.patches.get_mut(usize::from(home)).into_iter().for_each(|it| it.searched.clear());
    }

    /// The particle at this index is about to be somewhere else.
    pub fn forget(&mut self, index: usize) {
        self.unsettle(index);
        if let Some(trace) = self.traces.get_mut(index) {
            *trace = Trace { home: trace.home, ..Trace::default() };
        }
    }

    /// The particle at `index` is gone, and the one at `last` takes its place.
    pub fn swap_remove(&mut self, index: usize, last: usize) {
        if index < self.traces.len() {
            self.traces[index] = self.traces.get(last).copied().unwrap_or_default();
        }
        self.traces.truncate(last);
    }

    /// Checks one that has been loaded, for a store with this many particles.
    pub fn check(&self, particles: usize) -> Result<()> {
        let sound = |kept: &Kept| {
            let mut nodes = kept.pairs.iter().flat_map(|pairs| pairs.nodes.as_flattened());
            nodes.all(|&node| (node as usize) < kept.slots.len())
                && (kept.searched.is_empty() || kept.searched.len() == kept.slots.len())
        };
        let housed = |trace: &Trace| usize::from(trace.home) < self.patches.len();
        ensure(
            "contacts",
            self.traces.len() <= particles
                && self.traces.iter().all(housed)
                && self.patches.len() != 1
                && self.patches.len() <= usize::from(u16::MAX)
                && self.patches.iter().all(sound)
                && (0.0..MOST_REFINEMENT).contains(&self.refinement)
                && (0.0..=MOST_PRESSURE).contains(&self.pressure),
        )
    }
}
