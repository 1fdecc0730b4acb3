//! Points against lines, and segments against each other.

use glam::{DVec2, Vec2};
use std::cmp::Ordering;

/// Twice the signed area of the triangle.
pub(super) fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

/// Which side of the line from `a` through `b` the point is on: `Greater` on the side that +y is
/// of +x (the left with y up, the right with y down), `Less` on the other, `Equal` on the line.
pub fn side_of_line(a: impl Into<Vec2>, b: impl Into<Vec2>, point: impl Into<Vec2>) -> Ordering {
    let area = turn(a.into().as_dvec2(), b.into().as_dvec2(), point.into().as_dvec2());
    area.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// The first point on the way from `a` to `b` that is also on the segment from `c` to `d`.
/// Ends count.
pub fn segment_crossing(
    a: impl Into<Vec2>,
    b: impl Into<Vec2>,
    c: impl Into<Vec2>,
    d: impl Into<Vec2>,
) -> Option<Vec2> {
    let [a, b, c, d] = [a.into(), b.into(), c.into(), d.into()].map(|point| point.as_dvec2());
    let (from, to) = (turn(c, d, a), turn(c, d, b));
    if !(from * to <= 0.0 && turn(a, b, c) * turn(a, b, d) <= 0.0) {
        return None;
    }
    if from != to {
        return Some(a.lerp(b, from / (from - to)).as_vec2());
    }
    let on = |point: DVec2, p: DVec2, q: DVec2| (point - p).dot(point - q) <= 0.0;
    let shared = [a, c, d].into_iter().filter(|&point| on(point, a, b) && on(point, c, d));
    let first = shared.min_by(|p, q| p.distance_squared(a).total_cmp(&q.distance_squared(a)));
    first.map(|point| point.as_vec2())
}
