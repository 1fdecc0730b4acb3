//! The tree of bodies: sixteen to a leaf, and sixteen children to every other cell.
//!
//! Bodies are halved by count across the longer side of their bounds, again and again. So every
//! SIMD lane is full, a child is found by its number, and the depth does not depend on where the
//! bodies are. Level 0 is the bodies, and level 1 the leaves.

use super::{LANES, Law};
use crate::parallel::{Workers, dispatch};
use crate::scalar::Bounded;
use fearless_simd::{f32x16, i32x16, prelude::*};
use glam::Vec2;

/// Bodies to a job. Below this a job finishes its whole subtree, which stays in the cache.
pub(super) const JOB: usize = LANES * LANES * LANES;
/// Limits in the solver's units, which keep every power of a distance finite.
const FURTHEST: f32 = 1e10;
const LEAST_CORE: f32 = 1e-6;

/// A body while it is sorted, and then the pull on it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(super) struct Item {
    /// Integers in the order of the coordinates.
    place: [i32; 2],
    pub mass: f32,
    pub index: u32,
}

/// Turns the bits of a float into an integer in the same order, and back.
#[cfg_attr(optimised, inline(always))]
fn ordered(bits: i32) -> i32 {
    bits ^ ((bits >> 31) & i32::MAX)
}

#[cfg_attr(optimised, inline(always))]
fn coordinate(place: i32) -> f32 {
    f32::from_bits(ordered(place) as u32)
}

impl Item {
    #[inline]
    pub fn new(at: Vec2, mass: f32, index: usize) -> Self {
        let place =
            |value: f32| ordered(value.at_least(-FURTHEST).at_most(FURTHEST).to_bits() as i32);
        Self { place: [place(at.x), place(at.y)], mass, index: index as u32 }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn set_pull(&mut self, pull: Vec2) {
        self.place = [pull.x.to_bits() as i32, pull.y.to_bits() as i32];
    }

    #[inline]
    pub fn pull(&self) -> Vec2 {
        self.place.map(|bits| f32::from_bits(bits as u32)).into()
    }

    /// No two are equal, so the halves are the same whichever way they are found.
    #[cfg_attr(optimised, inline(always))]
    fn key(&self, axis: usize) -> i64 {
        i64::from(self.place[axis]) << 32 | i64::from(self.index)
    }
}

/// Lanes past the last body repeat it with no mass.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Leaf {
    pub x: [f32; LANES],
    pub y: [f32; LANES],
    pub mass: [f32; LANES],
    pub core_squared: [f32; LANES],
}

/// A group of bodies, or sixteen groups at once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell<T = f32> {
    /// The mean place, by weight.
    pub x: T,
    pub y: T,
    pub radius: T,
    /// The greatest core of its bodies.
    pub core: T,
    /// The sum of its masses without their signs.
    pub weight: T,
    /// The sums of m; of mx and my; of mx²/2, mxy and my²/2; and likewise of the cubes.
    pub mass: T,
    pub dipole: [T; 2],
    pub quadrupole: [T; 3],
    pub octupole: [T; 4],
    /// At least 1. A group that is heavy for its count makes more of the error, so it is kept
    /// further off.
    pub caution: T,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub leaves: Vec<Leaf>,
    /// The cells of level 1 and up. The last level is the root.
    levels: Vec<Vec<Cell>>,
    pub count: usize,
    mean_weight: f32,
}

/// The bodies in a full cell of this level.
#[cfg_attr(optimised, inline(always))]
pub(super) fn span(level: usize) -> usize {
    1 << (4 * level)
}

impl Tree {
    pub fn build(&mut self, items: &mut [Item], heaviest: f32, law: Law, workers: &Workers) {
        let height = (2..).find(|&level| span(level) >= items.len()).unwrap_or(2);
        for level in (4..=height).rev() {
            workers
                .run(items.chunks_mut(span(level)), |items| halve(items, span(level - 1), workers));
        }
        workers.run(items.chunks_mut(JOB), |items| {
            for unit in [LANES * LANES, LANES] {
                items.chunks_mut(unit * LANES).for_each(|items| halve(items, unit, workers));
            }
            items.chunks_mut(LANES).for_each(order_by_index);
        });
        self.fill_leaves(items, heaviest, law, workers);

        self.count = items.len();
        self.levels.resize_with(height, Vec::new);
        for (level, cells) in (1..).zip(&mut self.levels) {
            cells.resize(items.len().div_ceil(span(level)), Cell::default());
        }
        let jobs = self.levels[0].chunks_mut(JOB / LANES).zip(self.leaves.chunks(JOB / LANES));
        workers.run(jobs, |(cells, leaves)| {
            dispatch!(workers.simd, simd => sum_up_leaves(simd, leaves, cells));
        });
        for level in 1..height {
            let (lower, upper) = self.levels.split_at_mut(level);
            dispatch!(workers.simd, simd => sum_up_cells(simd, &lower[level - 1], &mut upper[0]));
        }
        self.mean_weight = (self.cells(height)[0].weight / self.count as f32).at_least(1e-30);
        for (level, cells) in (1..).zip(&mut self.levels) {
            let usual = self.mean_weight * span(level).min(self.count) as f32;
            cells.iter_mut().for_each(|cell| cell.caution = caution(cell.weight / usual));
        }
    }

    pub fn fill_leaves(&mut self, items: &[Item], heaviest: f32, law: Law, workers: &Workers) {
        self.leaves.resize(items.len().div_ceil(LANES), Leaf::default());
        workers.run(
            self.leaves.chunks_mut(JOB / LANES).zip(items.chunks(JOB)),
            |(leaves, items)| {
                for (leaf, items) in leaves.iter_mut().zip(items.chunks(LANES)) {
                    let mut full = [Item { mass: 0.0, ..items[items.len() - 1] }; LANES];
                    full[..items.len()].copy_from_slice(items);
                    for (lane, item) in full.iter().enumerate() {
                        leaf.x[lane] = coordinate(item.place[0]);
                        leaf.y[lane] = coordinate(item.place[1]);
                        leaf.mass[lane] = item.mass / heaviest;
                        leaf.core_squared[lane] =
                            two_thirds_power(leaf.mass[lane].abs() * law.core_cubed)
                                .at_least(LEAST_CORE * LEAST_CORE);
                    }
                }
            },
        );
    }

    pub fn height(&self) -> usize {
        self.levels.len()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn cells(&self, level: usize) -> &[Cell] {
        &self.levels[level - 1]
    }

    /// The numbers of a cell's children.
    #[cfg_attr(optimised, inline(always))]
    pub fn children(&self, level: usize, index: usize) -> std::ops::Range<usize> {
        let below = if level == 1 { self.count } else { self.cells(level - 1).len() };
        index * LANES..below.min((index + 1) * LANES)
    }

    /// One body, as a group.
    pub fn body(&self, index: usize) -> Cell {
        let (leaf, lane) = (&self.leaves[index / LANES], index % LANES);
        let (x, y, mass) = (leaf.x[lane], leaf.y[lane], leaf.mass[lane]);
        let (core, caution) =
            (leaf.core_squared[lane].sqrt(), caution(mass.abs() / self.mean_weight));
        Cell { x, y, mass, core, caution, ..Cell::default() }
    }
}

/// The error grows with the mass and with about the fourth power of the angle.
fn caution(heaviness: f32) -> f32 {
    heaviness.at_least(1.0).sqrt().sqrt()
}

/// Within 7%, which is all that a core needs: the bits of a float are nearly its logarithm.
#[cfg_attr(optimised, inline(always))]
fn two_thirds_power(value: f32) -> f32 {
    f32::from_bits((value.to_bits() as i32 as f32 * (2.0 / 3.0)) as u32 + 1f32.to_bits() / 3)
}

/// Arranges the items in compact runs of `unit`.
fn halve(items: &mut [Item], unit: usize, workers: &Workers) {
    if items.len() <= unit {
        return;
    }
    let (least, most) = dispatch!(workers.simd, simd => bounds(simd, items));
    let side = |axis: usize| coordinate(most[axis]) - coordinate(least[axis]);
    let middle = items.len().div_ceil(unit).div_ceil(2) * unit;
    if side(0) >= side(1) {
        items.select_nth_unstable_by_key(middle, |item| item.key(0));
    } else {
        items.select_nth_unstable_by_key(middle, |item| item.key(1));
    }
    let (low, high) = items.split_at_mut(middle);
    halve(low, unit, workers);
    halve(high, unit, workers);
}

/// The least and greatest of each coordinate, four items at a time.
#[cfg_attr(optimised, inline(always))]
fn bounds<S: Simd>(simd: S, items: &[Item]) -> ([i32; 2], [i32; 2]) {
    let (fours, rest) = items.as_chunks::<4>();
    let last = std::array::from_fn(|at| *rest.get(at).unwrap_or(&items[0]));
    let (mut least, mut most) = (side_by_side_items(simd, &last), side_by_side_items(simd, &last));
    for four in fours {
        let words = side_by_side_items(simd, four);
        (least, most) = (least.min(words), most.max(words));
    }
    let (least, most) = (least.to_array(), most.to_array());
    (
        [0, 1].map(|at| least[at].min(least[at + 4]).min(least[at + 8].min(least[at + 12]))),
        [0, 1].map(|at| most[at].max(most[at + 4]).max(most[at + 8].max(most[at + 12]))),
    )
}

/// Taking every field, and not only the places, makes this one plain load.
#[cfg_attr(optimised, inline(always))]
fn side_by_side_items<S: Simd>(simd: S, items: &[Item; 4]) -> i32x16<S> {
    let mut words = [0; LANES];
    for (words, item) in words.as_chunks_mut().0.iter_mut().zip(items) {
        *words = [item.place[0], item.place[1], item.mass.to_bits() as i32, item.index as i32];
    }
    i32x16::load_array(simd, words)
}

/// Selection leaves an order that depends on the standard library, and sums must not.
fn order_by_index(items: &mut [Item]) {
    let (mut indices, mut found) = ([i32::MAX; LANES], [Item::default(); LANES]);
    found[..items.len()].copy_from_slice(items);
    indices.iter_mut().zip(&*items).for_each(|(index, item)| *index = item.index as i32);
    for item in &found[..items.len()] {
        let rank: u32 = indices.iter().map(|&other| u32::from(other < item.index as i32)).sum();
        items[rank as usize] = *item;
    }
}

#[cfg_attr(optimised, inline(always))]
fn sum_up_leaves<S: Simd>(simd: S, leaves: &[Leaf], cells: &mut [Cell]) {
    let zero = f32x16::splat(simd, 0.0);
    for (leaf, cell) in leaves.iter().zip(cells) {
        let mass = f32x16::load_array_ref(simd, &leaf.mass);
        *cell = join(&Cell {
            x: f32x16::load_array_ref(simd, &leaf.x),
            y: f32x16::load_array_ref(simd, &leaf.y),
            radius: zero,
            core: f32x16::load_array_ref(simd, &leaf.core_squared).sqrt(),
            weight: mass.abs(),
            mass,
            dipole: [zero; 2],
            quadrupole: [zero; 3],
            octupole: [zero; 4],
            caution: zero,
        });
    }
}

#[cfg_attr(optimised, inline(always))]
fn sum_up_cells<S: Simd>(simd: S, children: &[Cell], cells: &mut [Cell]) {
    for (children, cell) in children.chunks(LANES).zip(cells) {
        *cell = join(&side_by_side(simd, children));
    }
}

/// Up to sixteen cells, a lane each. Spare lanes are points with no mass, at the first cell.
#[cfg_attr(optimised, inline(always))]
pub(super) fn side_by_side<S: Simd>(simd: S, cells: &[Cell]) -> Cell<f32x16<S>> {
    let spare = Cell { x: cells[0].x, y: cells[0].y, ..Cell::default() };
    macro_rules! column {
        ($($field:tt)*) => {{
            let mut lanes = [spare.$($field)*; LANES];
            for (lane, cell) in lanes.iter_mut().zip(cells) {
                *lane = cell.$($field)*;
            }
            f32x16::load_array(simd, lanes)
        }};
    }
    Cell {
        x: column!(x),
        y: column!(y),
        radius: column!(radius),
        core: column!(core),
        weight: column!(weight),
        mass: column!(mass),
        dipole: [column!(dipole[0]), column!(dipole[1])],
        quadrupole: [column!(quadrupole[0]), column!(quadrupole[1]), column!(quadrupole[2])],
        octupole: [
            column!(octupole[0]),
            column!(octupole[1]),
            column!(octupole[2]),
            column!(octupole[3]),
        ],
        caution: column!(caution),
    }
}

/// The cell that holds all sixteen.
#[cfg_attr(optimised, inline(always))]
fn join<S: Simd>(parts: &Cell<f32x16<S>>) -> Cell {
    // Bodies with no mass still need a centre.
    let share = parts.weight + 1e-18;
    let (first_x, first_y, total) = (parts.x[0], parts.y[0], share.reduce_sum());
    let centre_x = first_x + ((parts.x - first_x) * share).reduce_sum() / total;
    let centre_y = first_y + ((parts.y - first_y) * share).reduce_sum() / total;
    let (x, y) = (parts.x - centre_x, parts.y - centre_y);
    let Cell { mass, dipole: [along_x, along_y], quadrupole: [xx, xy, yy], octupole, .. } = *parts;
    let (half_xx, half_yy) =
        (xx + (along_x + mass * x * 0.5) * x, yy + (along_y + mass * y * 0.5) * y);
    Cell {
        x: centre_x,
        y: centre_y,
        radius: ((x * x + y * y).sqrt() + parts.radius).reduce_max(),
        core: parts.core.reduce_max(),
        weight: parts.weight.reduce_sum(),
        mass: mass.reduce_sum(),
        dipole: [(along_x + mass * x).reduce_sum(), (along_y + mass * y).reduce_sum()],
        quadrupole: [
            half_xx.reduce_sum(),
            (xy + (along_x + mass * x) * y + along_y * x).reduce_sum(),
            half_yy.reduce_sum(),
        ],
        octupole: [
            (octupole[0] + (xx + (along_x * 0.5 + mass * x * (1.0 / 6.0)) * x) * x).reduce_sum(),
            (octupole[1] + (xy + along_y * x * 0.5) * x + half_xx * y).reduce_sum(),
            (octupole[2] + (xy + along_x * y * 0.5) * y + half_yy * x).reduce_sum(),
            (octupole[3] + (yy + (along_y * 0.5 + mass * y * (1.0 / 6.0)) * y) * y).reduce_sum(),
        ],
        caution: 1.0,
    }
}
