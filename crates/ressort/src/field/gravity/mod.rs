//! Mutual gravity: the pull of every particle on every other.
//!
//! Some hundreds of bodies are summed exactly. More go through a fast multipole method: [`tree`]
//! groups them, [`expansion`] describes the pull of one group over the whole of another, and
//! [`walk`] chooses the pairs of groups. Either way the result depends on the bodies alone, and not
//! on any earlier tick.

mod direct;
mod expansion;
mod tree;
mod walk;

use crate::error::{Check, Result};
use crate::parallel::Workers;
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use tree::{Item, Tree};

const LANES: usize = 16;
/// Up to this many bodies, the exact sum is the faster.
const SUMMED_EXACTLY: usize = 640;
/// The most that a pull may change across a tick, as a share of the distance that it acts over:
/// `strength × dt² / distance³`. Nearer than that, a tick is too long to follow the true law.
pub(super) const RESOLVED: f64 = 0.02;

/// The settings of gravity among particles.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct MutualGravity {
    /// The constant G: a mass m gives others the acceleration G × m / distance². 1 by default.
    pub strength: f32,
    /// The error allowed in the pull on a body, as a root mean square of shares, from 0 to 0.1.
    /// 0.01 by default; 0 sums every pair, however many there are.
    pub tolerance: f32,
    /// A length whose square is added to the square of every distance; 0 gives the bare law. By
    /// default the law is exact, except between bodies too close for a tick to follow them.
    pub softening: Option<f32>,
    /// Particles that touch become one, with the mass, momentum and area of both. Off by default.
    pub merge: bool,
}

impl Default for MutualGravity {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl MutualGravity {
    /// Gravity with this constant G, and all else at its default.
    pub fn new(strength: f32) -> Self {
        Self { strength, tolerance: 0.01, softening: None, merge: false }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let check = Check("mutual gravity");
        check.number("strength", self.strength)?;
        check.within("tolerance", self.tolerance, 0.0, 0.1)?;
        check.not_negative("softening", self.softening.unwrap_or(0.0))
    }
}

/// The law in the solver's own units, in which the bodies are about 1 apart and weigh up to 1.
/// That keeps fifth powers of distances within `f32`, whatever the world's units.
#[derive(Clone, Copy)]
struct Law {
    softening_squared: f32,
    /// Times a body's mass, the cube of its core: the distance within which its pull fades.
    core_cubed: f32,
    /// Times a sum of mass / distance³, how far past following the pull is; above 1 it is cut.
    overload: f32,
    /// How wide two groups may look from each other.
    opening: f32,
}

/// Scratch for working out the pulls.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    items: Vec<Item>,
    tree: Tree,
    lists: Vec<walk::Lists>,
}

impl Solver {
    /// Gives `found` the acceleration of each of `count` bodies. `body` gives a place and a mass.
    pub fn solve(
        &mut self,
        (def, dt): (&MutualGravity, f64),
        count: usize,
        body: impl Fn(usize) -> (DVec2, f32) + Sync,
        workers: &Workers,
        mut found: impl FnMut(usize, Vec2),
    ) {
        let (origin, length) = middle_and_spread(count, |index| body(index).0);
        self.items.reserve_exact(count.saturating_sub(self.items.len()));
        self.items.resize(count, Item::default());
        workers.run(self.items.chunks_mut(tree::JOB).enumerate(), |(job, items)| {
            for (index, item) in (job * tree::JOB..).zip(items) {
                let (at, mass) = body(index);
                *item = Item::new(((at - origin) * length.recip()).as_vec2(), mass, index);
            }
        });
        // The bits of numbers that are not negative are in the order of the numbers.
        let heaviest = self.items.iter().map(|item| item.mass.abs().to_bits()).max();
        let heaviest = f32::from_bits(heaviest.unwrap_or(0)).at_least(1e-30);
        let unit = f64::from(def.strength) * f64::from(heaviest) / (length * length);
        let overload = if def.softening.is_none() { unit.abs() * dt * dt / length } else { 0.0 };
        let softening = (f64::from(def.softening.unwrap_or(0.0)) / length).at_most(1e12);
        let law = Law {
            softening_squared: (softening * softening) as f32,
            core_cubed: (2.0 * overload / RESOLVED).at_most(1e30) as f32,
            overload: overload.at_most(1e30) as f32,
            opening: walk::opening_for(def.tolerance),
        };

        if count <= SUMMED_EXACTLY || def.tolerance == 0.0 {
            self.tree.fill_leaves(&self.items, heaviest, law, workers);
            direct::sum(&self.tree.leaves, law, &mut self.items, workers);
        } else {
            self.tree.build(&mut self.items, heaviest, law, workers);
            walk::sum(&self.tree, law, &mut self.items, &mut self.lists, workers);
        }
        for item in &self.items {
            let pull = (item.pull().as_dvec2() * unit).as_vec2();
            found(item.index as usize, if pull.is_finite() { pull } else { Vec2::ZERO });
        }
    }
}

/// Medians over a few of the bodies, so that no stray one has a say.
fn middle_and_spread(count: usize, place: impl Fn(usize) -> DVec2) -> (DVec2, f64) {
    const SAMPLES: usize = 15;
    let median = |mut values: [f64; SAMPLES]| {
        sort_by(&mut values, f64::total_cmp);
        values[SAMPLES / 2]
    };
    let places: [DVec2; SAMPLES] = std::array::from_fn(|sample| place(sample * count / SAMPLES));
    let middle = DVec2::new(median(places.map(|at| at.x)), median(places.map(|at| at.y)));
    let spread = median(places.map(|at| at.distance(middle)));
    (middle, if spread > 1e-12 { spread } else { 1.0 })
}
