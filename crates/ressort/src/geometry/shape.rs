//! The shapes that users give, and their transforms.

use super::{Bounds, Rect};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A shape, placed in the plane.
///
/// Files write it `{ box = [x, y, w, h] }`, `{ circle = { centre = [x, y], radius = r } }`, and so on.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
pub enum Shape {
    /// An axis-aligned box. [`rotated`](Self::rotated) gives one at any angle.
    Box(Rect),
    /// A disc.
    Circle {
        /// Its middle.
        #[cfg_attr(feature = "serde", serde(alias = "center"))]
        centre: Vec2,
        /// Its radius.
        radius: f32,
    },
    /// A line with no thickness, which blocks from both sides.
    Segment {
        /// One end.
        a: Vec2,
        /// The other.
        b: Vec2,
    },
    /// Segments joined end to end. It is hollow even when closed.
    Chain {
        /// The joints, in order.
        points: Vec<Vec2>,
        /// The last point joins the first.
        #[cfg_attr(feature = "serde", serde(default))]
        closed: bool,
    },
    /// A filled polygon, convex or concave, wound either way. Its edges may not cross.
    Polygon {
        /// The corners, in order.
        points: Vec<Vec2>,
    },
}

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Self::Box(rect)
    }
}

impl Default for Shape {
    /// The unit square.
    fn default() -> Self {
        Self::Box(Rect::new(0.0, 0.0, 1.0, 1.0))
    }
}

fn collect(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<Vec2> {
    points.into_iter().map(Into::into).collect()
}

/// The unit vector at this angle, exact at the quarter turns.
fn direction(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    let direction = DVec2::new(cos, sin);
    if direction.abs().min_element() < 1e-6 { direction.round() } else { direction }
}

impl Shape {
    /// A disc.
    pub fn circle(centre: impl Into<Vec2>, radius: f32) -> Self {
        Self::Circle { centre: centre.into(), radius }
    }

    /// A segment.
    pub fn segment(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        Self::Segment { a: a.into(), b: b.into() }
    }

    /// An open chain.
    pub fn chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::Chain { points: collect(points), closed: false }
    }

    /// A closed chain.
    pub fn closed_chain(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::Chain { points: collect(points), closed: true }
    }

    /// A filled polygon.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::Polygon { points: collect(points) }
    }

    /// The ellipse that fills a box: a disc if the box is square, else a polygon of 32 corners.
    pub fn ellipse(rect: Rect) -> Self {
        let (centre, half) = (rect.centre(), rect.size * 0.5);
        if (half.x - half.y).abs() <= half.x * 1e-5 {
            return Self::circle(centre, half.x);
        }
        let step = std::f64::consts::TAU / 32.0;
        Self::polygon((0..32).map(|i| centre + direction(f64::from(i) * step).as_vec2() * half))
    }

    /// The least box that holds the shape.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Box(rect) => *rect,
            Self::Circle { centre, radius } => {
                Rect::from_centre(*centre, Vec2::splat(2.0 * radius))
            }
            Self::Segment { a, b } => Rect::from_corners(*a, *b),
            Self::Chain { points, .. } | Self::Polygon { points } => {
                Bounds::of_points(points.iter().map(|point| point.as_dvec2())).to_rect()
            }
        }
    }

    /// The shape moved by `offset`.
    pub fn translated(&self, offset: impl Into<Vec2>) -> Self {
        let offset = offset.into();
        match self {
            Self::Box(rect) => Self::Box(Rect { min: rect.min + offset, ..*rect }),
            _ => self.mapped(|point| point + offset),
        }
    }

    /// The shape stretched about the origin. A negative factor mirrors it; a disc that is stretched
    /// unevenly becomes an [`ellipse`](Self::ellipse).
    pub fn scaled(&self, factors: impl Into<Vec2>) -> Self {
        let factors = factors.into();
        let stretch = |rect: Rect| Rect {
            min: (rect.min * factors).min(rect.max() * factors),
            size: rect.size * factors.abs(),
        };
        match self {
            Self::Box(rect) => Self::Box(stretch(*rect)),
            Self::Circle { .. } => Self::ellipse(stretch(self.bounds())),
            _ => self.mapped(|point| point * factors),
        }
    }

    /// The shape turned about `pivot`, from +x toward +y: clockwise when y is down.
    pub fn rotated(&self, radians: f32, pivot: impl Into<Vec2>) -> Self {
        let (turn, pivot) = (direction(radians.into()), pivot.into().as_dvec2());
        let place = |point: Vec2| (pivot + turn.rotate(point.as_dvec2() - pivot)).as_vec2();
        match self {
            Self::Box(rect) if turn.x * turn.y == 0.0 => {
                Self::Box(Rect::from_corners(place(rect.min), place(rect.max())))
            }
            _ => self.mapped(place),
        }
    }

    fn mapped(&self, place: impl Fn(Vec2) -> Vec2) -> Self {
        let all = |points: &[Vec2]| points.iter().map(|&point| place(point)).collect();
        match self {
            Self::Box(rect) => Self::Polygon { points: all(&rect.corners()) },
            Self::Circle { centre, radius } => Self::circle(place(*centre), *radius),
            Self::Segment { a, b } => Self::segment(place(*a), place(*b)),
            Self::Chain { points, closed } => Self::Chain { points: all(points), closed: *closed },
            Self::Polygon { points } => Self::Polygon { points: all(points) },
        }
    }

    /// The edges of a segment, chain or polygon, less those with no length.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let closing = |points: &[Vec2]| points.last().copied().zip(points.first().copied());
        let (points, last): (&[Vec2], _) = match self {
            Self::Box(_) | Self::Circle { .. } => (&[], None),
            Self::Segment { a, b } => (&[], Some((*a, *b))),
            Self::Chain { points, closed: false } => (points, None),
            Self::Chain { points, .. } | Self::Polygon { points } => (points, closing(points)),
        };
        points.windows(2).map(|pair| (pair[0], pair[1])).chain(last).filter(|(a, b)| a != b)
    }
}
