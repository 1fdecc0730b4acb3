//! Cuts outlines down to the picture. The rasteriser counts in fixed point, which a corner far off
//! the picture overflows.

use ressort::{Rect, Vec2};

/// The part of a polygon that is within a box (Sutherland and Hodgman's method).
pub fn polygon(mut corners: Vec<Vec2>, within: Rect) -> Vec<Vec2> {
    if corners.iter().all(|&corner| within.contains(corner)) {
        return corners;
    }
    for side in sides(within) {
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let kept = edges.filter_map(|(&from, &to)| side.cut(from, to));
        corners = kept.flat_map(|(from, to)| [from, to]).collect();
        corners.dedup();
    }
    corners
}

/// The part of a line that is within a box.
pub fn line(from: Vec2, to: Vec2, within: Rect) -> Option<(Vec2, Vec2)> {
    sides(within).iter().try_fold((from, to), |(from, to), side| side.cut(from, to))
}

struct Side {
    axis: usize,
    at: f32,
    outward: f32,
}

fn sides(rect: Rect) -> [Side; 4] {
    let (min, max) = (rect.min, rect.max());
    [(0, min.x, -1.0), (0, max.x, 1.0), (1, min.y, -1.0), (1, max.y, 1.0)]
        .map(|(axis, at, outward)| Side { axis, at, outward })
}

impl Side {
    fn cut(&self, from: Vec2, to: Vec2) -> Option<(Vec2, Vec2)> {
        let is_inside = |point: Vec2| (point[self.axis] - self.at) * self.outward <= 0.0;
        let crossing = || {
            let (from, to) = (from.as_dvec2(), to.as_dvec2());
            let share = (f64::from(self.at) - from[self.axis]) / (to - from)[self.axis];
            let mut point = (from + (to - from) * share).as_vec2();
            point[self.axis] = self.at;
            point
        };
        match (is_inside(from), is_inside(to)) {
            (true, true) => Some((from, to)),
            (true, false) => Some((from, crossing())),
            (false, true) => Some((crossing(), to)),
            (false, false) => None,
        }
    }
}
