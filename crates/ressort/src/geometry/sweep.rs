//! When a moving convex part first meets a still one.
//!
//! The mover's path is a ray against the region in which the two overlap. That region is first
//! shrunk by a little `slop`, and only a ray that enters the shrunk region counts. So grazing a
//! surface is no hit, and since the shrunk regions of neighbouring obstacles still overlap each
//! other, the first one entered is always entered from the true outside: seams do not exist. The
//! time reported is that of the real surface, so contact is flush and the slop never shows.

use super::convex::{Face, Polygon, overhang, radial};
use super::{Convex, Pair};
use crate::scalar::Bounded;
use glam::DVec2;

/// How far `f32` input of this magnitude may be from what was meant: a few of its last places.
#[inline]
pub(crate) fn rounding_at(magnitude: f64) -> f64 {
    magnitude * (2.0 * f32::EPSILON as f64)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// The share of the move after which the surfaces meet.
    pub time: f64,
    /// When the shrunk region is entered; the least is the hit. Negative if the move starts in it.
    pub order: f64,
    /// Out of the obstacle.
    pub normal: DVec2,
    /// How far the mover is in the obstacle at `time`.
    pub depth: f64,
    /// What is met is a corner or a curve of the obstacle, not a face.
    pub corner: bool,
}

impl Touch {
    #[inline]
    pub fn starts_inside(&self) -> bool {
        self.order < 0.0
    }

    #[inline]
    pub fn opposes(&self, delta: DVec2) -> bool {
        opposes(self.normal, delta)
    }
}

/// Whether a move goes further into a surface, by more than rounding.
#[inline]
pub(crate) fn opposes(normal: DVec2, delta: DVec2) -> bool {
    normal.dot(delta) < -1e-9 * delta.abs().max_element()
}

impl Pair<'_> {
    /// The first touch as the mover goes by `delta`. With no slop, grazing counts.
    #[inline]
    pub fn sweep(&self, delta: DVec2, slop: f64) -> Option<Touch> {
        let touch = match (self.mover, self.obstacle) {
            (Convex::Disc { centre, radius }, Convex::Disc { centre: other, radius: more }) => {
                circle(*centre + self.at - *other, delta, radius + more, slop)
            }
            (Convex::Disc { centre, radius }, _) => self.disc(*centre, *radius, delta, slop),
            (_, Convex::Disc { centre, radius }) => {
                let touch = self.swapped().disc(*centre, *radius, -delta, slop)?;
                Some(Touch { normal: DVec2::ZERO - touch.normal, corner: true, ..touch })
            }
            _ => self.flat(delta, slop),
        }?;
        if touch.starts_inside() {
            let (normal, gap) = self.separation();
            return Some(Touch { time: 0.0, order: -1.0, normal, depth: -gap, corner: false });
        }
        (touch.time <= 1.0).then_some(touch)
    }

    /// A share of `delta` within which no sweep finds a touch. Corners count as sharp.
    pub fn free_share(&self, delta: DVec2) -> f64 {
        let touch = if self.are_discs() { self.sweep(delta, 0.0) } else { self.flat(delta, 0.0) };
        touch.map_or(1.0, |touch| touch.time)
    }

    /// The ray against the flat faces alone, which is the whole answer if there is no disc.
    #[inline]
    fn flat(&self, delta: DVec2, slop: f64) -> Option<Touch> {
        let mut entry = Face { normal: DVec2::NEG_Y, gap: 0.0, corner: false };
        let (mut order, mut time, mut exit) = (f64::NEG_INFINITY, 0.0, f64::INFINITY);
        let possible = self.all_faces(|face| {
            let (closing, shrunk_gap) = (-face.normal.dot(delta), face.gap + slop);
            if closing > 0.0 {
                let pace = 1.0 / closing;
                time = (face.gap * pace).at_least(time);
                if shrunk_gap * pace > order {
                    (order, entry) = (shrunk_gap * pace, face);
                }
                return face.gap <= closing;
            }
            if closing < 0.0 {
                exit = (shrunk_gap / closing).at_most(exit);
            }
            shrunk_gap <= 0.0
        });
        // The allowance keeps a ray from slipping through the joint of two segments.
        (possible && exit > 0.0 && order <= exit * (1.0 + 1e-11)).then(|| Touch {
            time: time.at_most(1.0),
            order,
            normal: entry.normal,
            depth: -(entry.gap + entry.normal.dot(delta) * time),
            corner: entry.corner,
        })
    }

    fn disc(&self, centre: DVec2, radius: f64, delta: DVec2, slop: f64) -> Option<Touch> {
        let touch = self.flat(delta, slop)?;
        let (core, start) = (self.obstacle.core(), centre + self.at);
        let decided = if touch.starts_inside() {
            core.distance(start).1 < radius - slop
        } else {
            let entry = start + delta * touch.order;
            core.faces().any(|(a, b, n)| n == touch.normal && overhang(entry, a, b, n) <= slop)
        };
        if decided { Some(touch) } else { corners(&core, start, delta, radius, slop) }
    }
}

fn corners(core: &Polygon, start: DVec2, delta: DVec2, radius: f64, slop: f64) -> Option<Touch> {
    let touches = core.corners().iter().filter_map(|&at| circle(start - at, delta, radius, slop));
    touches.min_by(|a, b| a.order.total_cmp(&b.order))
}

/// A point at `offset` from the centre of a circle, moving by `delta`.
fn circle(offset: DVec2, delta: DVec2, radius: f64, slop: f64) -> Option<Touch> {
    let inner = (radius - slop).at_least(0.0);
    let (closing, speed_squared) = (-offset.dot(delta), delta.length_squared());
    let miss = offset.perp_dot(delta);
    let entry = |radius: f64| {
        let chord = radius * radius * speed_squared - miss * miss;
        (chord >= 0.0).then(|| ((closing - chord.sqrt()) / speed_squared).at_least(0.0))
    };
    let (order, time) = match offset.length_squared() < inner * inner {
        true => (-1.0, 0.0),
        false if closing > 0.0 => (entry(inner)?, entry(radius)?),
        false => return None,
    };
    let (normal, distance) = radial(offset + delta * time);
    Some(Touch { time, order, normal, depth: radius - distance, corner: true })
}
