//! The axis-aligned box.

use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// An axis-aligned box, held as its least corner and its size. Files write it `[x, y, w, h]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[f32; 4]", into = "[f32; 4]"))]
pub struct Rect {
    /// The corner with the least x and y: top left when y is down.
    pub min: Vec2,
    /// Width and height.
    pub size: Vec2,
}

impl Rect {
    /// A box from its least corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), size: Vec2::new(width, height) }
    }

    /// A box of this size about this centre.
    pub fn from_centre(centre: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let size = size.into();
        Self { min: centre.into() - size * 0.5, size }
    }

    /// The box between two opposite corners, in either order.
    pub fn from_corners(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self { min: a.min(b), size: (b - a).abs() }
    }

    /// The corner with the greatest x and y.
    #[inline]
    pub fn max(&self) -> Vec2 {
        self.min + self.size
    }

    /// The middle of the box.
    pub fn centre(&self) -> Vec2 {
        self.min + self.size * 0.5
    }

    /// The four corners in order round the box, from the least one and first along x.
    pub fn corners(&self) -> [Vec2; 4] {
        let (min, max) = (self.min, self.max());
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }

    /// Whether the point is in the box or on its edge.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        point.cmpge(self.min).all() && point.cmple(self.max()).all()
    }

    /// Whether the boxes share any area. Sharing only an edge or a corner is not overlap.
    #[inline]
    pub fn overlaps(&self, other: &Rect) -> bool {
        self.min.cmplt(other.max()).all() && other.min.cmplt(self.max()).all()
    }

    /// The least box that holds both.
    pub fn union(&self, other: &Rect) -> Rect {
        Self::from_corners(self.min.min(other.min), self.max().max(other.max()))
    }

    /// The box with every side moved out by `margin`.
    pub fn grown(&self, margin: f32) -> Rect {
        Self { min: self.min - margin, size: self.size + 2.0 * margin }
    }
}

impl From<[f32; 4]> for Rect {
    fn from([x, y, width, height]: [f32; 4]) -> Self {
        Self::new(x, y, width, height)
    }
}

impl From<Rect> for [f32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.min.x, rect.min.y, rect.size.x, rect.size.y]
    }
}
