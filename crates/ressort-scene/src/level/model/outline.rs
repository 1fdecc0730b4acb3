//! The shapes that editors draw, and moving them about.

use glam::{Affine2, Vec2};
use ressort::{Rect, Shape};

/// A shape as the editor drew it.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// A place with no size.
    Point(Vec2),
    /// A box along the axes. A turned box is a polygon.
    Box(Rect),
    /// The points `centre + axes[0] cos t + axes[1] sin t`.
    Ellipse {
        /// Its middle.
        centre: Vec2,
        /// Half its width and half its height, as turned and scaled.
        axes: [Vec2; 2],
    },
    /// A closed ring of corners.
    Polygon(Vec<Vec2>),
    /// An open line.
    Polyline(Vec<Vec2>),
}

impl Outline {
    /// The least box that holds it.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Point(point) => Rect { min: *point, size: Vec2::ZERO },
            Self::Box(rect) => *rect,
            Self::Ellipse { centre, axes: [a, b] } => {
                Rect::from_centre(*centre, (a * a + b * b).map(f32::sqrt) * 2.0)
            }
            Self::Polygon(points) | Self::Polyline(points) => {
                let least = points.iter().copied().reduce(Vec2::min).unwrap_or_default();
                Rect::from_corners(least, points.iter().copied().fold(least, Vec2::max))
            }
        }
    }

    /// The shape that collides as it looks, for a solid or a zone. One that cannot be filled,
    /// because it is flat or its edges cross, becomes its edges. A point has none.
    pub fn shape(&self) -> Option<Shape> {
        let (filled, edges) = match self {
            _ if !self.has_extent() => return None,
            Self::Point(_) => return None,
            Self::Polyline(points) => return Some(Shape::chain(points.iter().copied())),
            Self::Box(rect) => (Shape::Box(*rect), rect.corners().to_vec()),
            Self::Polygon(points) => (Shape::polygon(points.iter().copied()), points.clone()),
            Self::Ellipse { centre, axes: [a, b] } => {
                let is_round =
                    (a.perp().abs() - b.abs()).length().max(a.dot(*b).abs() / a.length())
                        < 1e-4 * a.length();
                let ring = if is_round {
                    Shape::circle(*centre, a.length())
                } else {
                    stretched_ring(*centre, *a, *b)
                };
                (ring, vec![centre - a - b, centre + a + b])
            }
        };
        Some(if filled.validate().is_ok() { filled } else { Shape::closed_chain(edges) })
    }

    /// Whether it is more than a point, so that something can run into it.
    pub(crate) fn has_extent(&self) -> bool {
        self.bounds().size != Vec2::ZERO
    }

    pub(crate) fn corner_count(&self) -> usize {
        if let Self::Polygon(points) | Self::Polyline(points) = self { points.len() } else { 1 }
    }

    /// Its place in a picture of this size, from 0 to 1. Multiplying by the reciprocal would
    /// leave a shape that touches the picture's edge a little off it.
    pub(crate) fn divided(&self, size: Vec2) -> Self {
        let all = |points: &[Vec2]| points.iter().map(|point| point / size).collect();
        match self {
            Self::Point(point) => Self::Point(point / size),
            Self::Box(rect) => Self::Box(Rect::from_corners(rect.min / size, rect.max() / size)),
            Self::Ellipse { centre, axes } => {
                Self::Ellipse { centre: centre / size, axes: axes.map(|axis| axis / size) }
            }
            Self::Polygon(points) => Self::Polygon(all(points)),
            Self::Polyline(points) => Self::Polyline(all(points)),
        }
    }

    pub(crate) fn mapped(&self, map: Affine2) -> Self {
        let all = |points: &[Vec2]| points.iter().map(|&p| map.transform_point2(p)).collect();
        let (x_axis, y_axis) = (map.matrix2.x_axis, map.matrix2.y_axis);
        let keeps_axes = x_axis.x * x_axis.y == 0.0 && y_axis.x * y_axis.y == 0.0;
        match self {
            Self::Point(point) => Self::Point(map.transform_point2(*point)),
            Self::Box(rect) if keeps_axes => Self::Box(mapped_rect(*rect, map)),
            Self::Box(rect) => Self::Polygon(all(&rect.corners())),
            Self::Ellipse { centre, axes } => Self::Ellipse {
                centre: map.transform_point2(*centre),
                axes: axes.map(|axis| map.transform_vector2(axis)),
            },
            Self::Polygon(points) => Self::Polygon(all(points)),
            Self::Polyline(points) => Self::Polyline(all(points)),
        }
    }
}

fn stretched_ring(centre: Vec2, a: Vec2, b: Vec2) -> Shape {
    let direction = |step| turn(step as f32 * 11.25).transform_vector2(Vec2::X);
    Shape::polygon((0..32).map(direction).map(|along| centre + a * along.x + b * along.y))
}

/// The image of a box under a map that keeps the axes.
pub(crate) fn mapped_rect(rect: Rect, map: Affine2) -> Rect {
    let size = map.transform_vector2(rect.size);
    Rect { min: map.transform_point2(rect.min) + size.min(Vec2::ZERO), size: size.abs() }
}

/// A turn from x towards y. Quarter turns are exact, so that boxes stay boxes and meet flush.
pub(crate) fn turn(degrees: f32) -> Affine2 {
    let (sin, cos) = libm::sincos(f64::from(degrees % 360.0).to_radians());
    let along = Vec2::new(cos as f32, sin as f32);
    let along = if degrees % 90.0 == 0.0 { along.round() + 0.0 } else { along };
    Affine2::from_cols(along, along.perp(), Vec2::ZERO)
}
