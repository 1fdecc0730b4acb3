//! The exact area that a body shares with a convex piece of water.

use crate::geometry::{Bounds, Convex};
use crate::scalar::Bounded;
use glam::DVec2;
use smallvec::SmallVec;
use std::f64::consts::PI;

pub(super) type Ring = SmallVec<[DVec2; 64]>;

/// The shape of a body, about its own centre.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Hull<'a> {
    Box {
        half: DVec2,
    },
    Disc {
        radius: f64,
    },
    /// Any simple polygon, wound either way.
    Outline(&'a [DVec2]),
}

/// An area, and its first moment: the area times its centroid.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub area: f64,
    pub moment: DVec2,
}

impl Patch {
    fn add_triangle(&mut self, a: DVec2, b: DVec2) {
        let area = 0.5 * a.perp_dot(b);
        self.area += area;
        self.moment += (a + b) * (area / 3.0);
    }

    /// The sector about the origin between the directions of two points.
    fn add_sector(&mut self, a: DVec2, b: DVec2, radius: f64) {
        if a != b {
            self.area += 0.5 * radius * radius * libm::atan2(a.perp_dot(b), a.dot(b));
            let chord = a.normalize_or_zero() - b.normalize_or_zero();
            self.moment += chord.perp() * (radius * radius * radius / 3.0);
        }
    }

    fn unsigned(self) -> Self {
        if self.area < 0.0 { Self { area: -self.area, moment: -self.moment } } else { self }
    }
}

pub(super) fn edges(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

pub(super) fn corners(Bounds { min, max }: Bounds) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

fn of_ring(ring: &[DVec2]) -> Patch {
    let mut patch = Patch::default();
    edges(ring).for_each(|(a, b)| patch.add_triangle(a, b));
    patch.unsigned()
}

/// What a polygon shares with a disc. Each edge spans a triangle with the disc's centre, which is
/// a sector wherever the edge runs outside.
fn ring_in_disc(ring: &[DVec2], centre: DVec2, radius: f64) -> Patch {
    let mut patch = Patch::default();
    for (a, b) in edges(ring).filter(|(a, b)| a != b) {
        let (a, along) = (a - centre, b - a);
        let nearest = -a.dot(along) / along.length_squared();
        let inside = radius * radius - (a + along * nearest).length_squared();
        let half = (inside / along.length_squared()).at_least(0.0).sqrt();
        let [enter, exit] =
            [nearest - half, nearest + half].map(|t| a + along * t.at_least(0.0).at_most(1.0));
        if enter == exit {
            patch.add_sector(a, a + along, radius);
        } else {
            patch.add_sector(a, enter, radius);
            patch.add_triangle(enter, exit);
            patch.add_sector(exit, a + along, radius);
        }
    }
    let Patch { area, moment } = patch.unsigned();
    Patch { area, moment: moment + centre * area }
}

/// Fills `kept` with what a polygon has within an edge, given as a point and the way along it.
pub(super) fn clip(ring: &[DVec2], (from, along): (DVec2, DVec2), kept: &mut Ring) {
    let depth = |point: DVec2| along.perp_dot(point - from);
    kept.clear();
    for (a, b) in edges(ring) {
        let (at_a, at_b) = (depth(a), depth(b));
        if at_a >= 0.0 {
            kept.push(a);
        }
        if at_a != 0.0 && at_b != 0.0 && (at_a > 0.0) != (at_b > 0.0) {
            kept.push(a + (b - a) * (at_a / (at_a - at_b)));
        }
    }
}

/// What any polygon shares with a convex one that is wound from +x toward +y.
fn ring_in_convex(ring: &[DVec2], convex: &[DVec2]) -> Patch {
    let (mut kept, mut next) = (Ring::from_slice(ring), Ring::new());
    for (from, to) in edges(convex) {
        clip(&kept, (from, to - from), &mut next);
        std::mem::swap(&mut kept, &mut next);
    }
    of_ring(&kept)
}

/// The part of a disc that lies beyond a line at this signed distance from its centre.
fn cap(radius: f64, distance: f64) -> f64 {
    if distance.abs() >= radius {
        return if distance > 0.0 { 0.0 } else { PI * radius * radius };
    }
    let share = distance / radius;
    radius * radius * (libm::acos(share) - share * (1.0 - share * share).sqrt())
}

fn lens(radius: f64, other: f64, apart: f64) -> f64 {
    if apart <= (radius - other).abs() {
        return PI * radius.at_most(other) * radius.at_most(other);
    }
    let chord = (apart * apart + radius * radius - other * other) / (2.0 * apart);
    cap(radius, chord) + cap(other, apart - chord)
}

/// The area that two boxes share.
#[inline]
fn shared(a: &Bounds, b: &Bounds) -> f64 {
    let size = a.max.min(b.max) - a.min.max(b.min);
    size.x.at_least(0.0) * size.y.at_least(0.0)
}

impl Hull<'_> {
    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        match *self {
            Self::Box { half } => Bounds::around(DVec2::ZERO, half),
            Self::Disc { radius } => Bounds::around(DVec2::ZERO, DVec2::splat(radius)),
            Self::Outline(ring) => Bounds::of_points(ring.iter().copied()),
        }
    }

    #[inline]
    pub(super) fn whole(&self) -> Patch {
        match *self {
            Self::Box { half } => Patch { area: 4.0 * half.x * half.y, moment: DVec2::ZERO },
            Self::Disc { radius } => Patch { area: PI * radius * radius, moment: DVec2::ZERO },
            Self::Outline(ring) => of_ring(ring),
        }
    }

    #[inline]
    pub fn area(&self) -> f64 {
        self.whole().area
    }

    /// What it shares with a piece of water, given the bounds of both, and the piece's shape and
    /// origin unless it is a box. Only an outline can turn, so only its moment is sure to be filled in.
    #[inline]
    pub(super) fn within(
        &self,
        own: &Bounds,
        theirs: &Bounds,
        shape: Option<(&Convex, DVec2)>,
    ) -> Patch {
        let (own, theirs) = (*own, *theirs);
        let level = |area| Patch { area, moment: DVec2::ZERO };
        let spans = theirs.min.cmple(own.min) & theirs.max.cmpge(own.max);
        let water: SmallVec<[DVec2; 4]> = match (*self, shape) {
            _ if shared(&own, &theirs) == 0.0 => return Patch::default(),
            (Self::Box { .. }, None) => return level(shared(&own, &theirs)),
            (Self::Disc { radius }, None) if spans.any() => {
                let axis = usize::from(spans.x);
                return level(cap(radius, theirs.min[axis]) - cap(radius, theirs.max[axis]));
            }
            (_, Some((&Convex::Disc { centre, radius: other }, origin))) => {
                return match *self {
                    Self::Disc { radius } => level(lens(radius, other, (centre + origin).length())),
                    Self::Box { .. } => ring_in_disc(&corners(own), centre + origin, other),
                    Self::Outline(ring) => ring_in_disc(ring, centre + origin, other),
                };
            }
            (_, Some((piece, _))) if piece.is_segment() => return Patch::default(),
            (_, Some((Convex::Polygon(polygon), origin))) => {
                polygon.corners().iter().map(|&at| at + origin).collect()
            }
            _ => corners(theirs).into(),
        };
        self.within_ring(&own, &water)
    }

    /// What it shares with a convex polygon that is wound from +x toward +y.
    pub(super) fn within_ring(&self, own: &Bounds, water: &[DVec2]) -> Patch {
        match *self {
            Self::Disc { radius } => ring_in_disc(water, DVec2::ZERO, radius),
            Self::Box { .. } => ring_in_convex(&corners(*own), water),
            Self::Outline(ring) => ring_in_convex(ring, water),
        }
    }
}
