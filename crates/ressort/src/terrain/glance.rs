//! A coarse picture of where still shapes are, which says "nowhere near" sooner than a tree can.

use crate::geometry::Bounds;
use crate::scalar::floor;
use glam::DVec2;

const SIDE: usize = 64;

/// A grid of 64×64 bits over an area. A clear bit is sure; a set one may be out of date.
#[derive(Clone, Debug)]
pub(super) struct Glance {
    area: Bounds,
    per_unit: DVec2,
    rows: [u64; SIDE],
}

impl Default for Glance {
    fn default() -> Self {
        Self { area: Bounds::EMPTY, per_unit: DVec2::ZERO, rows: [0; SIDE] }
    }
}

impl Glance {
    /// Marks a box. If it lies outside the area, that grows by a good deal, so that it seldom must,
    /// and `all` are marked afresh.
    pub fn mark(&mut self, bounds: &Bounds, all: impl Iterator<Item = Bounds>) {
        if !self.area.holds(bounds) {
            let needed = self.area.union(bounds);
            let margin = needed.size() * 0.125 + needed.size().max_element() / SIDE as f64;
            self.area = Bounds { min: needed.min - margin, max: needed.max + margin };
            (self.per_unit, self.rows) = (SIDE as f64 / self.area.size(), [0; SIDE]);
            all.for_each(|other| self.set(&other));
        }
        self.set(bounds);
    }

    fn set(&mut self, bounds: &Bounds) {
        let (first, last, columns) = self.cells(bounds);
        self.rows[first..=last].iter_mut().for_each(|row| *row |= columns);
    }

    #[inline]
    pub fn may_meet(&self, bounds: &Bounds) -> bool {
        self.area.meets(bounds) && {
            let (first, last, columns) = self.cells(bounds);
            self.rows[first..=last].iter().any(|row| row & columns != 0)
        }
    }

    /// The first and last rows that a box covers, and its columns as bits.
    #[inline]
    fn cells(&self, bounds: &Bounds) -> (usize, usize, u64) {
        let [lo, hi] = [bounds.min, bounds.max].map(|point| {
            let place = ((point - self.area.min) * self.per_unit)
                .max(DVec2::ZERO)
                .min(DVec2::splat(SIDE as f64 - 1.0));
            place.to_array().map(|line| floor(line) as usize % SIDE)
        });
        (lo[1], hi[1], (u64::MAX << lo[0]) & (u64::MAX >> (SIDE - 1 - hi[0])))
    }
}
