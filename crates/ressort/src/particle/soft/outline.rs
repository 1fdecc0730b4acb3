//! The geometry of a closed outline.

use crate::scalar::Bounded;
use glam::Vec2;

/// A corner is blunted where one more than the cosine of its turn is less than this, or a sharp one
/// would reach without limit.
pub(in crate::particle) const SHARPEST: f32 = 0.5;

/// Positive if the outline turns from +x toward +y.
pub(in crate::particle) fn signed_area(mut points: impl Iterator<Item = Vec2>) -> f32 {
    let Some(first) = points.next() else { return 0.0 };
    let fan =
        |(sum, last): (f32, Vec2), point: Vec2| (sum + last.perp_dot(point - first), point - first);
    0.5 * points.fold((0.0, Vec2::ZERO), fan).0
}

/// Whether the outline goes round the origin.
#[inline]
pub(in crate::particle) fn surrounds(mut last: Vec2, points: impl Iterator<Item = Vec2>) -> bool {
    points.fold(false, |inside, next| {
        let (from, above) = (std::mem::replace(&mut last, next), next.y > 0.0);
        inside ^ (((from.y > 0.0) != above) & ((from.perp_dot(next) > 0.0) == above))
    })
}

/// The way out of an edge.
#[inline]
pub(in crate::particle) fn outward(from: Vec2, to: Vec2) -> Vec2 {
    (from - to).perp().normalize_or_zero()
}

/// How a corner moves when the edges that look these ways move out by `distance`.
#[inline]
pub(in crate::particle) fn mitre(a: Vec2, b: Vec2, distance: f32) -> Vec2 {
    (a + b) * (distance / (1.0 + a.dot(b)).at_least(SHARPEST))
}

/// Where the middle one of three corners goes when the edges move out by `distance`.
pub(super) fn offset_corner([before, corner, after]: [Vec2; 3], distance: f32) -> Vec2 {
    corner + mitre(outward(before, corner), outward(corner, after), distance)
}
