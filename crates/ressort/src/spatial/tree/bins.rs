//! A shortcut into a [`BoxTree`](super::BoxTree), for searches of about the size of its boxes.
//!
//! Square bins list the leaves that lie in them or near them, so a small search reads a single list
//! where the tree would take a dozen branches that no processor can guess. The bins repeat across
//! the plane, so nothing is outside them. A bin that overflows sends its searches to the tree.

use crate::geometry::Bounds;
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use glam::{DVec2, IVec2};

/// The leaves that a bin holds.
pub(super) const ROOM: usize = 15;
/// A box is listed this share of a bin beyond its edges, and a search stops as far short of its own.
const MARGIN: f64 = 0.25;
/// A box that covers more bins than this is wide, and is met by every search.
const WIDE: f64 = 64.0;
/// Bins are made so large that a box covers no more than this many on average.
const MEAN_COVER: f64 = 8.0;
/// A search of more bins than this across is left to the tree.
const WIDEST_SEARCH: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
struct Bin {
    /// Once above [`ROOM`], it stays there until the bins are laid out again.
    len: u32,
    leaves: [u32; ROOM],
}

impl Bin {
    #[inline(always)]
    fn leaves(&self) -> Option<&[u32]> {
        self.leaves.get(..self.len as usize)
    }
}

/// Until there are too many for one list, every box counts as wide.
#[derive(Clone, Debug, Default)]
pub(super) struct Bins {
    bins: Vec<Bin>,
    per_unit: f64,
    /// The last column and row. Each is one less than a power of two.
    last: IVec2,
    wide: Bin,
    /// How many boxes they were laid out for, and how many have found a bin full since.
    planned: usize,
    refused: usize,
}

impl Bins {
    /// Whether laying them out again, for this many boxes, is worth its cost.
    pub fn are_stale(&self, count: usize) -> bool {
        count > ROOM.max(2 * self.planned) || self.refused > 2 * count
    }

    /// Chooses the bins that suit these leaves, of which there are `count`, and lists them.
    pub fn lay_out(&mut self, count: usize, all: impl Iterator<Item = (u32, Bounds)> + Clone) {
        (self.wide, self.planned) = (Bin::default(), count);
        self.bins.clear();
        if count > ROOM {
            let (boxes, total) =
                (all.clone().map(|it| it.1), (count + count / 2).next_power_of_two());
            let (spread, size) = spread_and_size(count, boxes.clone());
            let even = (spread.element_product() / total as f64).sqrt();
            let least = (spread.max_element() / total as f64).at_least(0.5 * size).at_least(1e-12);
            self.per_unit = even.at_least(least).recip();
            while self.are_too_fine(count, boxes.clone()) {
                self.per_unit *= 0.7;
            }
            let columns = (total as f64 * (spread.x + least) / (spread.y + least)).sqrt() as usize;
            let columns = columns.min(total).next_power_of_two();
            self.last = IVec2::new(columns as i32, (total / columns) as i32) - 1;
            self.bins.resize(total, Bin::default());
        }
        all.for_each(|(leaf, bounds)| self.insert(leaf, &bounds));
        self.refused = 0;
    }

    fn are_too_fine(&self, count: usize, boxes: impl Iterator<Item = Bounds>) -> bool {
        let (wide, covered) = boxes.map(|it| self.cover(&it)).fold((0, 0.0), |all, cover| {
            if cover <= WIDE { (all.0, all.1 + cover) } else { (all.0 + 1, all.1) }
        });
        (wide > ROOM / 2 || covered > MEAN_COVER * count as f64) && self.per_unit > 1e-30
    }

    /// About how many bins list a box.
    #[inline]
    fn cover(&self, bounds: &Bounds) -> f64 {
        (bounds.size() * self.per_unit + (1.0 + 2.0 * MARGIN)).element_product()
    }

    pub fn insert(&mut self, leaf: u32, bounds: &Bounds) {
        let mut refused = false;
        self.edit(bounds, |bin| {
            match bin.leaves.get_mut(bin.len as usize) {
                Some(place) => *place = leaf,
                None => refused = true,
            }
            bin.len = (bin.len + 1).min(ROOM as u32 + 1);
        });
        self.refused += usize::from(refused);
    }

    pub fn remove(&mut self, leaf: u32, bounds: &Bounds) {
        self.edit(bounds, |bin| {
            if let Some(place) = bin.leaves().and_then(|all| all.iter().position(|&it| it == leaf))
            {
                bin.len -= 1;
                bin.leaves[place] = bin.leaves[bin.len as usize];
            }
        });
    }

    #[inline(always)]
    fn edit(&mut self, bounds: &Bounds, mut edit: impl FnMut(&mut Bin)) {
        if !self.bins.is_empty() && self.cover(bounds) <= WIDE {
            // A little more than the margin, for rounding.
            let (min, max) = (bounds.min * self.per_unit, bounds.max * self.per_unit);
            each_index(min - 1.01 * MARGIN, max + 1.01 * MARGIN, self.last, |index| {
                edit(&mut self.bins[index]);
                true
            });
        } else {
            edit(&mut self.wide);
        }
    }

    /// Visits lists that between them hold every leaf that meets `area`, some more than once. Says
    /// whether there are such lists, and `visit` has returned true for all.
    #[inline(always)]
    pub fn all_lists(&self, area: &Bounds, mut visit: impl FnMut(&[u32]) -> bool) -> bool {
        let (min, max) = (area.min * self.per_unit, area.max * self.per_unit);
        let listed = self.bins.is_empty()
            || (max - min).cmple(DVec2::splat(WIDEST_SEARCH)).all() && {
                let middle = (min + max) * 0.5;
                let (min, max) = ((min + MARGIN).min(middle), (max - MARGIN).max(middle));
                each_index(min, max, self.last, |at| self.bins[at].leaves().is_some_and(&mut visit))
            };
        listed && self.wide.leaves().is_some_and(visit)
    }
}

/// Visits each bin between two places once, for as long as `visit` returns true.
#[inline(always)]
fn each_index(min: DVec2, max: DVec2, last: IVec2, mut visit: impl FnMut(usize) -> bool) -> bool {
    // Adding this leaves the nearest whole number in the low bits, far more cheaply than a cast.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let [first, end] = [min, max].map(|place| {
        let rounded = place.max(DVec2::splat(-1e15)).min(DVec2::splat(1e15)) + ROUNDER;
        IVec2::new(rounded.x.to_bits() as i32, rounded.y.to_bits() as i32)
    });
    let more = end.wrapping_sub(first).min(last);
    for down in 0..more.y + 1 {
        for across in 0..more.x + 1 {
            let bin = first.wrapping_add(IVec2::new(across, down)) & last;
            if !visit((bin.y * (last.x + 1) + bin.x) as usize) {
                return false;
            }
        }
    }
    true
}

/// How widely most of the boxes lie, and how large they usually are, judged from a few.
fn spread_and_size(count: usize, boxes: impl Iterator<Item = Bounds>) -> (DVec2, f64) {
    const SAMPLES: usize = ROOM + 1;
    // One from each stretch, at places that no regular pattern would share.
    let pick = |sample: usize| sample * count / SAMPLES + sample * sample * 7 % (count / SAMPLES);
    let (mut rows, mut taken) = ([[0.0; SAMPLES]; 3], 0);
    for (index, bounds) in boxes.enumerate() {
        if taken < SAMPLES && index == pick(taken) {
            [rows[0][taken], rows[1][taken]] = bounds.centre().into();
            rows[2][taken] = bounds.size().max_element();
            taken += 1;
        }
    }
    rows.iter_mut().for_each(|row| sort_by(row, f64::total_cmp));
    let spread = |row: &[f64; SAMPLES]| 1.3 * (row[SAMPLES - 2] - row[1]);
    (DVec2::new(spread(&rows[0]), spread(&rows[1])), rows[2][SAMPLES / 2])
}
