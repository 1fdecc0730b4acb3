//! One shape against another: overlap, penetration, sweeps and rays.

use super::parts::Parts;
use super::{Bounds, Convex, Corridor, Pair, Shape, Touch, rounding_at, way_out};
use crate::error::{Check, Result};
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use glam::{DVec2, Vec2};

const CHECK: Check = Check("shape");

/// How deep one shape is in another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Penetration {
    /// The direction of the shortest way out, for the first shape.
    pub normal: Vec2,
    /// The length of that way.
    pub depth: f32,
    /// The shortest way out along x alone, and along y alone, each with its sign.
    pub axes: Vec2,
}

impl Penetration {
    /// The shortest way out.
    pub fn offset(&self) -> Vec2 {
        self.normal * self.depth
    }
}

/// Where a sweep or a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeHit {
    /// How far the mover goes first. Zero if it starts inside.
    pub distance: f32,
    /// Where they touch.
    pub point: Vec2,
    /// Out of the shape that is hit.
    pub normal: Vec2,
}

impl ShapeHit {
    /// The hit for a touch of `pair`, in the obstacle's frame moved to `origin`.
    pub(crate) fn new(pair: Pair, origin: DVec2, delta: DVec2, touch: &Touch) -> Self {
        let met = pair.moved(delta * touch.time);
        let point = match *pair.mover == Convex::POINT {
            true => met.at,
            false => met.contact_point(touch.normal),
        };
        Self {
            distance: (delta.length() * touch.time) as f32,
            point: (origin + point).as_vec2(),
            normal: touch.normal.as_vec2(),
        }
    }
}

impl Pair<'_> {
    /// The slop for a query between shapes that users give. Two segments, or a ray, have no
    /// thickness to spare.
    pub(crate) fn query_slop(&self, origin: DVec2) -> f64 {
        if *self.mover == Convex::POINT || (self.mover.is_segment() && self.obstacle.is_segment()) {
            return 0.0;
        }
        let (ours, theirs) = (self.mover.bounds(), self.obstacle.bounds().moved(origin));
        let thickness = (ours.size() + theirs.size()).min_element();
        rounding_at(theirs.magnitude()).at_most(thickness / 8.0)
    }
}

/// The parts of two shapes.
struct Meeting(Parts, Parts);

impl Meeting {
    fn new(mover: &Shape, obstacle: &Shape) -> Result<Self> {
        Ok(Self(mover.parts(CHECK)?, obstacle.parts(CHECK)?))
    }

    /// The pairs of parts that can meet within `margin` of a move by `delta`.
    fn near(&self, delta: DVec2, margin: f64) -> impl Iterator<Item = Pair<'_>> {
        self.0.iter().flat_map(move |mover| {
            let corridor = Corridor::new(mover.bounds().grown(margin), delta);
            let near = self.1.iter().filter(move |part| corridor.swept.meets(&part.bounds()));
            near.map(move |obstacle| Pair { mover, at: DVec2::ZERO, obstacle })
        })
    }

    fn overlapping(&self) -> impl Iterator<Item = Pair<'_>> {
        self.near(DVec2::ZERO, 0.0).filter(|pair| pair.overlaps(pair.query_slop(DVec2::ZERO)))
    }

    fn first_hit(&self, start: DVec2, delta: DVec2) -> Option<ShapeHit> {
        let pairs = self.0.iter().flat_map(|mover| {
            self.1.iter().map(move |obstacle| Pair { mover, at: start, obstacle })
        });
        let touches =
            pairs.filter_map(|pair| Some((pair, pair.sweep(delta, pair.query_slop(DVec2::ZERO))?)));
        let (pair, touch) = touches.min_by(|a, b| a.1.order.total_cmp(&b.1.order))?;
        Some(ShapeHit::new(pair, DVec2::ZERO, delta, &touch))
    }

    /// The shortest shift that puts a line between the two, or `known` if that is shorter. For
    /// convex shapes it is the shortest way out.
    fn way_past(&self, mover: &Shape, obstacle: &Shape, known: DVec2) -> DVec2 {
        let reach = |parts: &Parts, way: DVec2| {
            parts.iter().map(|part| part.reach(way)).fold(f64::MIN, f64::at_least)
        };
        let mut best = known;
        for (shape, other) in [(mover, obstacle), (obstacle, mover)] {
            for (from, to) in shape.edges().map(|(from, to)| (from.as_dvec2(), to.as_dvec2())) {
                let to_centre = match other {
                    Shape::Circle { centre, .. } => centre.as_dvec2() - from,
                    _ => DVec2::ZERO,
                };
                let axes =
                    [(to - from).perp(), to_centre].into_iter().flat_map(DVec2::try_normalize);
                for way in axes.flat_map(|axis| [axis, -axis]) {
                    let depth = reach(&self.1, way) + reach(&self.0, -way);
                    if depth < best.length() {
                        best = way * depth + 0.0;
                    }
                }
            }
        }
        best
    }

    /// The share of `delta` after which the mover first overlaps nothing.
    fn exit(&self, delta: DVec2) -> f64 {
        let span = |pair: Pair| {
            let slop = pair.query_slop(DVec2::ZERO);
            Some((
                pair.sweep(delta, slop)?.order,
                1.0 - pair.moved(delta).sweep(-delta, slop)?.time,
            ))
        };
        let mut spans: Vec<_> = self.near(delta, 0.0).filter_map(span).collect();
        sort_by(&mut spans, |a, b| a.0.total_cmp(&b.0));
        let extend =
            |out: f64, (from, to): (f64, f64)| if from < out { out.at_least(to) } else { out };
        spans.into_iter().fold(0.0, extend)
    }
}

/// Each of these fails if a shape does not [`validate`](Shape::validate).
impl Shape {
    /// Whether the point is in the shape or on its outline.
    pub fn contains(&self, point: impl Into<Vec2>) -> Result<bool> {
        let point = point.into();
        CHECK.vector("point", point)?;
        let at = point.as_dvec2();
        let holds = |obstacle| Pair { mover: &Convex::POINT, at, obstacle }.holds_point();
        Ok(self.parts(CHECK)?.iter().any(holds))
    }

    /// Whether the shapes overlap. Touching is not overlapping, to within the rounding of `f32`.
    pub fn overlaps(&self, other: &Shape) -> Result<bool> {
        Ok(Meeting::new(self, other)?.overlapping().next().is_some())
    }

    /// The shortest way for this shape out of `other`, if they overlap. If one is concave and both
    /// have dozens of corners, the search is cut short, and the way out may not be the shortest.
    pub fn penetration(&self, other: &Shape) -> Result<Option<Penetration>> {
        let meeting = Meeting::new(self, other)?;
        let slops = meeting.overlapping().map(|pair| pair.query_slop(DVec2::ZERO));
        let Some(slop) = slops.reduce(f64::at_most) else { return Ok(None) };
        let far = 2.0 * Bounds::from(self.bounds().union(&other.bounds())).size().max_element();
        let along = |axis: DVec2| {
            let (back, forth) = (meeting.exit(axis * -far), meeting.exit(axis * far));
            far * if back <= forth { -back } else { forth }
        };
        let axes = DVec2::new(along(DVec2::X), along(DVec2::Y));
        let straight =
            if axes.y.abs() <= axes.x.abs() { axes.with_x(0.0) } else { axes.with_y(0.0) };
        let gather = |reach, pairs: &mut Vec<_>| pairs.extend(meeting.near(DVec2::ZERO, reach));
        let slop = slop.at_least(far * 1e-12);
        let shortest = |known: DVec2| {
            way_out(known.length(), slop, DVec2::NEG_Y, false, gather).unwrap_or(known)
        };
        let way = match meeting.0.len() * meeting.1.len() {
            1 => shortest(straight),
            _ if self.is_convex() && other.is_convex() => meeting.way_past(self, other, straight),
            _ => shortest(meeting.way_past(self, other, straight)),
        };
        let depth = way.length();
        let normal = (way / depth).as_vec2();
        Ok((depth > 0.0).then_some(Penetration {
            normal,
            depth: depth as f32,
            axes: axes.as_vec2(),
        }))
    }

    /// Where this shape first meets `other` as it moves by `delta`. Sliding along it is no hit.
    pub fn sweep(&self, delta: impl Into<Vec2>, other: &Shape) -> Result<Option<ShapeHit>> {
        let delta = delta.into();
        CHECK.vector("delta", delta)?;
        Ok(Meeting::new(self, other)?.first_hit(DVec2::ZERO, delta.as_dvec2()))
    }

    /// Where the ray from `start` to `end` first meets this shape.
    pub fn cast_ray(
        &self,
        start: impl Into<Vec2>,
        end: impl Into<Vec2>,
    ) -> Result<Option<ShapeHit>> {
        let (start, end) = (start.into(), end.into());
        CHECK.vector("start", start)?;
        CHECK.vector("end", end)?;
        let meeting = Meeting(Parts::from_elem(Convex::POINT, 1), self.parts(CHECK)?);
        Ok(meeting.first_hit(start.as_dvec2(), end.as_dvec2() - start.as_dvec2()))
    }
}
