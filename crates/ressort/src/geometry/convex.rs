//! Convex parts, and how far two of them are apart.
//!
//! The places at which a mover overlaps an obstacle form one convex region, their Minkowski sum.
//! For two polygons it is bounded by the faces of both; a disc rounds its corners.

use super::Bounds;
use super::line::turn;
use crate::scalar::Bounded;
use glam::DVec2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Convex {
    Box { centre: DVec2, half: DVec2 },
    Disc { centre: DVec2, radius: f64 },
    Polygon(Polygon),
}

/// Three or four corners. Face `i` runs from corner `i` to the next. A segment is a quadrilateral
/// with no width, whose ends are faces with no length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Polygon {
    corners: [DVec2; 4],
    normals: [DVec2; 4],
    len: usize,
}

const BOX_NORMALS: [DVec2; 4] = [DVec2::NEG_Y, DVec2::X, DVec2::Y, DVec2::NEG_X];

fn outward(from: DVec2, to: DVec2) -> DVec2 {
    // Dividing keeps the normals of level and upright edges exact; adding zero clears a -0.
    (from - to).perp() / from.distance(to) + 0.0
}

impl Polygon {
    #[inline]
    pub fn corners(&self) -> &[DVec2] {
        &self.corners[..self.len]
    }

    /// The start, end and outward normal of each face.
    #[inline]
    pub fn faces(&self) -> impl Iterator<Item = (DVec2, DVec2, DVec2)> {
        (0..self.len).map(|i| (self.corners[i & 3], self.corners[(i + 1) & 3], self.normals[i & 3]))
    }

    /// The direction from the nearest point of the outline to `point`, and the distance, which is
    /// negative inside.
    pub fn distance(&self, point: DVec2) -> (DVec2, f64) {
        let mut nearest = (DVec2::ZERO, DVec2::ZERO, DVec2::Y, f64::NEG_INFINITY);
        for (from, to, normal) in self.faces() {
            let gap = normal.dot(point - from);
            if gap > nearest.3 {
                nearest = (from, to, normal, gap);
            }
        }
        let (from, to, normal, gap) = nearest;
        if gap <= 0.0 || overhang(point, from, to, normal) <= 0.0 {
            return (normal, gap);
        }
        let offsets = self.corners().iter().map(|&corner| point - corner);
        let shorter =
            |a: DVec2, b: DVec2| if b.length_squared() < a.length_squared() { b } else { a };
        radial(offsets.fold(DVec2::INFINITY, shorter))
    }
}

/// How far the point is beyond the nearer end of a face; not above zero if it is alongside.
#[inline]
pub(super) fn overhang(point: DVec2, from: DVec2, to: DVec2, normal: DVec2) -> f64 {
    let along = normal.perp();
    along.dot(from - point).at_least(along.dot(point - to))
}

/// The direction and length of an offset; any direction if it has no length.
#[inline]
pub(super) fn radial(offset: DVec2) -> (DVec2, f64) {
    let length = offset.length();
    (if length > 0.0 { offset / length } else { DVec2::NEG_Y }, length)
}

impl Convex {
    pub const POINT: Self = Self::Box { centre: DVec2::ZERO, half: DVec2::ZERO };

    pub fn segment(a: DVec2, b: DVec2) -> Self {
        let normal = outward(a, b);
        let normals = [normal, normal.perp(), -normal, -normal.perp()].map(|normal| normal + 0.0);
        Self::Polygon(Polygon { corners: [a, b, b, a], normals, len: 4 })
    }

    /// From three or four corners that are convex, in either order.
    pub fn polygon(ring: &[DVec2]) -> Self {
        let len = ring.len();
        let reversed = turn(ring[0], ring[1], ring[2]) < 0.0;
        let corner = |i: usize| ring[if reversed { len - 1 - i % len } else { i % len }];
        let normals = std::array::from_fn(|i| outward(corner(i), corner(i + 1)));
        Self::Polygon(Polygon { corners: std::array::from_fn(corner), normals, len })
    }

    pub fn is_segment(&self) -> bool {
        matches!(self, Self::Polygon(polygon) if polygon.corners[1] == polygon.corners[2])
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Box { centre, half } => Bounds::around(*centre, *half),
            Self::Disc { centre, radius } => Bounds::around(*centre, DVec2::splat(*radius)),
            Self::Polygon(polygon) => Bounds::of_points(polygon.corners),
        }
    }

    /// For a box or a disc: the same, larger by `margin` all round.
    pub fn grown(&self, margin: f64) -> Self {
        match *self {
            Self::Disc { centre, radius } => Self::Disc { centre, radius: radius + margin },
            _ => {
                let bounds = self.bounds();
                Self::Box { centre: bounds.centre(), half: bounds.size() * 0.5 + margin }
            }
        }
    }

    /// The greatest value of `direction · point` over the part. `direction` has length one.
    #[inline]
    pub fn reach(&self, direction: DVec2) -> f64 {
        match self {
            Self::Box { centre, half } => centre.dot(direction) + half.dot(direction.abs()),
            Self::Disc { centre, radius } => centre.dot(direction) + radius,
            Self::Polygon(polygon) => {
                let [a, b, c, d] = polygon.corners.map(|corner| corner.dot(direction));
                a.at_least(b).at_least(c.at_least(d))
            }
        }
    }

    /// The start, end and outward normal of the first flat face whose normal `suits`.
    #[inline(always)]
    pub fn face(&self, suits: impl Fn(DVec2) -> bool) -> Option<(DVec2, DVec2, DVec2)> {
        match *self {
            Self::Box { centre, half } => {
                BOX_NORMALS.into_iter().find(|&it| suits(it)).map(|normal| {
                    let (middle, along) = (centre + half * normal, half * normal.perp());
                    (middle - along, middle + along, normal)
                })
            }
            Self::Disc { .. } => None,
            Self::Polygon(ref polygon) => polygon.faces().find(|face| suits(face.2)),
        }
    }

    /// For a box or a disc: the middle of what it would touch a face with, and half its width.
    #[inline(always)]
    pub fn foot(&self, normal: DVec2) -> (DVec2, f64) {
        if let Self::Disc { centre, radius } = *self {
            return (centre - normal * radius, 0.0);
        }
        let (bounds, is_flat) = (self.bounds(), normal.cmpeq(DVec2::ZERO));
        let corner = DVec2::select(normal.cmpgt(DVec2::ZERO), bounds.min, bounds.max);
        let width = DVec2::select(is_flat, bounds.size(), DVec2::ZERO).element_sum();
        (DVec2::select(is_flat, bounds.centre(), corner), 0.5 * width)
    }

    /// The straight outline that is left of the part when its rounding is taken off.
    #[inline]
    pub(super) fn core(&self) -> Polygon {
        let Self::Polygon(polygon) = self else {
            let Bounds { min, max } = match self {
                Self::Disc { centre, .. } => Bounds::around(*centre, DVec2::ZERO),
                _ => self.bounds(),
            };
            let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)];
            return Polygon { corners, normals: BOX_NORMALS, len: 4 };
        };
        *polygon
    }

    /// The ends, measured along `direction.perp()`, of the face or corner that lies furthest in
    /// `direction`.
    fn front(&self, direction: DVec2) -> (f64, f64) {
        let core = self.core();
        let level =
            Self::Polygon(core).reach(direction) - 1e-9 * self.bounds().size().max_element();
        let foremost = core.corners().iter().filter(|corner| corner.dot(direction) >= level);
        let places = foremost.map(|corner| corner.dot(direction.perp()));
        places.fold((f64::MAX, f64::MIN), |(lo, hi), x| (lo.at_most(x), hi.at_least(x)))
    }
}

/// A face of the region in which a mover overlaps an obstacle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// Out of the obstacle.
    pub normal: DVec2,
    /// How far the mover is in front of the face.
    pub gap: f64,
    /// The face is the mover's own, so what it meets there is a corner of the obstacle.
    pub corner: bool,
}

/// A mover, shifted by `at`, against an obstacle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<'a> {
    pub mover: &'a Convex,
    pub at: DVec2,
    pub obstacle: &'a Convex,
}

impl Pair<'_> {
    #[inline]
    pub fn moved(self, by: DVec2) -> Self {
        Self { at: self.at + by, ..self }
    }

    /// Visits the flat faces of the overlap region, for as long as `visit` returns true.
    #[inline(always)]
    pub fn all_faces(&self, mut visit: impl FnMut(Face) -> bool) -> bool {
        let Self { mover, at, obstacle } = *self;
        if let Convex::Polygon(polygon) = obstacle {
            for (from, _, normal) in polygon.faces() {
                let gap = normal.dot(at - from) - mover.reach(-normal);
                if !visit(Face { normal, gap, corner: false }) {
                    return false;
                }
            }
        }
        if let Convex::Polygon(polygon) = mover {
            for (from, _, own) in polygon.faces() {
                let normal = DVec2::ZERO - own;
                let gap = normal.dot(at + from) - obstacle.reach(normal);
                if !visit(Face { normal, gap, corner: true }) {
                    return false;
                }
            }
        }
        let corner = !matches!(obstacle, Convex::Box { .. });
        if corner && !matches!(mover, Convex::Box { .. }) {
            return true;
        }
        // Level faces go first and so win ties: a box that falls exactly onto a corner lands.
        let (ours, theirs) = (mover.bounds().moved(at), obstacle.bounds());
        let (before, after) = (theirs.min - ours.max, ours.min - theirs.max);
        visit(Face { normal: DVec2::NEG_Y, gap: before.y, corner })
            && visit(Face { normal: DVec2::Y, gap: after.y, corner })
            && visit(Face { normal: DVec2::NEG_X, gap: before.x, corner })
            && visit(Face { normal: DVec2::X, gap: after.x, corner })
    }

    /// The shortest way to part the two, and the gap along it, which is negative when they overlap.
    pub fn separation(&self) -> (DVec2, f64) {
        match (self.mover, self.obstacle) {
            (Convex::Disc { centre, radius }, Convex::Disc { centre: other, radius: more }) => {
                let (normal, distance) = radial(*centre + self.at - *other);
                (normal, distance - radius - more)
            }
            (Convex::Disc { centre, radius }, obstacle) => {
                let (normal, distance) = obstacle.core().distance(*centre + self.at);
                (normal, distance - radius)
            }
            (_, Convex::Disc { .. }) => {
                let (normal, gap) = self.swapped().separation();
                (DVec2::ZERO - normal, gap)
            }
            _ => self.widest_gap(),
        }
    }

    /// As [`separation`](Self::separation), but with sharp corners, as a sweep first takes them.
    pub fn clearance(&self) -> (DVec2, f64) {
        if self.are_discs() { self.separation() } else { self.widest_gap() }
    }

    pub(super) fn are_discs(&self) -> bool {
        matches!((self.mover, self.obstacle), (Convex::Disc { .. }, Convex::Disc { .. }))
    }

    fn widest_gap(&self) -> (DVec2, f64) {
        let mut widest = (DVec2::NEG_Y, f64::NEG_INFINITY);
        self.all_faces(|face| {
            if face.gap > widest.1 {
                widest = (face.normal, face.gap);
            }
            true
        });
        widest
    }

    #[inline]
    pub fn overlaps(&self, slop: f64) -> bool {
        self.all_faces(|face| face.gap < -slop) && self.separation().1 < -slop
    }

    /// For a mover that is a point: whether it is in the obstacle or on its outline.
    pub fn holds_point(&self) -> bool {
        self.separation().1 <= 1e-12 * self.at.abs().max_element()
    }

    #[inline]
    pub(super) fn swapped(&self) -> Self {
        Self { mover: self.obstacle, at: -self.at, obstacle: self.mover }
    }

    /// The middle of what the two share when they touch along `normal`, in the obstacle's frame.
    pub fn contact_point(&self, normal: DVec2) -> DVec2 {
        let along = normal.perp();
        let (lo, hi) = self.obstacle.front(normal);
        let (own_lo, own_hi) = self.mover.front(-normal);
        let shift = self.at.dot(along);
        let middle = (lo.at_least(shift - own_hi) + hi.at_most(shift - own_lo)) * 0.5;
        normal * self.obstacle.reach(normal) + along * middle
    }
}
