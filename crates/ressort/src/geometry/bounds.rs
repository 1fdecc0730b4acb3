//! Bounding boxes, still and swept, for finding what is near.

use super::Rect;
use crate::scalar::Bounded;
use glam::DVec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
    pub const EVERYWHERE: Self = Self { min: DVec2::splat(-1e30), max: DVec2::splat(1e30) };

    #[inline]
    pub fn around(centre: DVec2, half: DVec2) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.union(&Self { min: p, max: p }))
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn moved(&self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// All that the box covers as it moves by `delta`.
    #[inline]
    pub fn swept(&self, delta: DVec2) -> Self {
        Self { min: self.min + delta.min(DVec2::ZERO), max: self.max + delta.max(DVec2::ZERO) }
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn holds(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    #[inline]
    pub fn centre(&self) -> DVec2 {
        (self.min + self.max) * 0.5
    }

    /// The greatest distance from the origin along either axis.
    #[inline]
    pub fn magnitude(&self) -> f64 {
        self.max.max(-self.min).max_element()
    }

    pub fn distance_squared(&self, point: DVec2) -> f64 {
        point.distance_squared(point.max(self.min).min(self.max))
    }

    pub fn to_rect(self) -> Rect {
        Rect { min: self.min.as_vec2(), size: self.size().as_vec2() }
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        Self { min: rect.min.as_dvec2(), max: rect.min.as_dvec2() + rect.size.as_dvec2() }
    }
}

/// A box on its way from `start` by `delta`. A search shortens it as it finds nearer hits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    pub start: Bounds,
    pub delta: DVec2,
    /// The share of `delta` that is still of interest.
    pub limit: f64,
    pub swept: Bounds,
}

impl Corridor {
    #[inline]
    pub fn new(start: Bounds, delta: DVec2) -> Self {
        Self { start, delta, limit: 1.0, swept: start.swept(delta) }
    }

    #[inline]
    pub fn still(bounds: Bounds) -> Self {
        Self::new(bounds, DVec2::ZERO)
    }

    #[inline]
    pub fn shorten(&mut self, limit: f64) {
        if limit < self.limit {
            self.limit = limit.at_least(0.0);
            self.swept = self.start.swept(self.delta * self.limit);
        }
    }

    /// Ends the search: nothing more is met.
    #[inline]
    pub fn close(&mut self) {
        (self.limit, self.swept) = (0.0, Bounds::EMPTY);
    }

    #[inline]
    pub fn moved(&self, by: DVec2) -> Self {
        Self { start: self.start.moved(by), swept: self.swept.moved(by), ..*self }
    }

    /// Whether the box touches `other` anywhere on its way.
    #[inline]
    pub fn meets(&self, other: &Bounds) -> bool {
        if !self.swept.meets(other) {
            return false;
        }
        let across = self.delta.perp();
        let apart = (other.min + other.max - self.start.min - self.start.max).dot(across);
        apart.abs() <= (other.size() + self.start.size()).dot(across.abs())
    }

    /// The shares of `delta` between which the box touches `other`.
    pub fn span(&self, other: &Bounds) -> (f64, f64) {
        let (mut enter, mut exit) = (0.0, self.limit);
        for axis in 0..2 {
            if self.delta[axis] != 0.0 {
                let a = (other.min[axis] - self.start.max[axis]) / self.delta[axis];
                let b = (other.max[axis] - self.start.min[axis]) / self.delta[axis];
                enter = a.at_most(b).at_least(enter);
                exit = a.at_least(b).at_most(exit);
            }
        }
        (enter, exit)
    }
}
