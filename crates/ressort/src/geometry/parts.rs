//! Checks a shape and cuts it into convex parts.

use super::line::turn;
use super::{Bounds, Convex, Shape};
use crate::error::{Check, Result};
use crate::sorting::sort_by;
use glam::{DVec2, Vec2};
use smallvec::{SmallVec, smallvec};

/// The check for crossing edges can take time in the square of this.
const MAX_CORNERS: usize = 50_000;

pub(crate) type Parts = SmallVec<[Convex; 1]>;

impl Shape {
    /// Refuses a shape that cannot be simulated: one that is not finite, has no size, or is a
    /// polygon whose edges cross or that has over 50,000 corners.
    pub fn validate(&self) -> Result<()> {
        self.parts(Check("shape")).map(drop)
    }

    /// The convex parts whose union is this shape. There is at least one.
    pub(crate) fn parts(&self, check: Check) -> Result<Parts> {
        match self {
            Self::Box(rect) => {
                check.vector("position", rect.min)?;
                check.size("size", rect.size)?;
                let half = rect.size.as_dvec2() * 0.5;
                Ok(smallvec![Convex::Box { centre: rect.min.as_dvec2() + half, half }])
            }
            Self::Circle { centre, radius } => {
                check.vector("centre", *centre)?;
                check.positive("radius", *radius)?;
                Ok(smallvec![Convex::Disc {
                    centre: centre.as_dvec2(),
                    radius: f64::from(*radius)
                }])
            }
            Self::Segment { a, b } => self.segments(&[*a, *b], check),
            Self::Chain { points, .. } => self.segments(points, check),
            Self::Polygon { points } => {
                points.iter().try_for_each(|&point| check.vector("points", point))?;
                check.that("points", points.len() <= MAX_CORNERS, "must number at most 50,000")?;
                triangulate(self.edges().map(|(corner, _)| corner.as_dvec2()).collect(), check)
            }
        }
    }

    /// For a shape that is valid.
    pub(super) fn is_convex(&self) -> bool {
        let edges: Vec<_> =
            self.edges().map(|(from, to)| to.as_dvec2() - from.as_dvec2()).collect();
        let turns = || edges.iter().zip(edges.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b));
        match self {
            Self::Chain { .. } => false,
            _ => turns().all(|turn| turn >= 0.0) || turns().all(|turn| turn <= 0.0),
        }
    }

    fn segments(&self, points: &[Vec2], check: Check) -> Result<Parts> {
        points.iter().try_for_each(|&point| check.vector("points", point))?;
        let parts: Parts =
            self.edges().map(|(a, b)| Convex::segment(a.as_dvec2(), b.as_dvec2())).collect();
        check.that("points", !parts.is_empty(), "must hold two that differ")?;
        Ok(parts)
    }
}

fn triangulate(ring: Vec<DVec2>, check: Check) -> Result<Parts> {
    check.that("points", ring.len() >= 3, "must hold three that differ")?;
    let corner = |i: usize| ring[i % ring.len()];
    if let Some((a, b)) = crossing_edges(&ring) {
        let problem = format!("must not cross: the edges from {} and from {} do", ring[a], ring[b]);
        return Err(check.error("points", problem));
    }
    let area: f64 = (1..ring.len()).map(|i| turn(ring[0], corner(i), corner(i + 1))).sum();
    check.that("points", area != 0.0, "must enclose an area")?;
    let bends_inward = |i| turn(corner(i), corner(i + 1), corner(i + 2)) * area <= 0.0;
    if ring.len() <= 4 && !(0..ring.len()).any(bends_inward) {
        return Ok(smallvec![Convex::polygon(&ring)]);
    }

    let flat: Vec<[f64; 2]> = ring.iter().map(DVec2::to_array).collect();
    let mut indices: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut_slice(&flat, &[], &mut indices);
    // Slivers have large bounds, and would be found near everything.
    earcut::refine(&mut indices, &flat);
    let triangles = indices.as_chunks().0.iter().map(|t: &[u32; 3]| t.map(|i| ring[i as usize]));
    let triangles = triangles.filter(|&[a, b, c]| turn(a, b, c) != 0.0);

    // An outline that crosses itself exactly at a corner shows only in its area.
    let covered: f64 = triangles.clone().map(|[a, b, c]| turn(a, b, c).abs()).sum();
    check.that("points", (covered - area.abs()).abs() <= covered * 1e-6, "must not cross")?;
    Ok(triangles.map(|corners| Convex::polygon(&corners)).collect())
}

/// The first corners of two edges that pass through each other. Edges may touch.
fn crossing_edges(ring: &[DVec2]) -> Option<(usize, usize)> {
    let ends = |i: usize| [ring[i], ring[(i + 1) % ring.len()]];
    let mut edges: Vec<_> = (0..ring.len()).map(|i| (Bounds::of_points(ends(i)), i)).collect();
    // Scan along the axis on which the edges share least of their extent.
    let crowding = edges.iter().map(|(bounds, _)| bounds.size()).sum::<DVec2>()
        / Bounds::of_points(ring.iter().copied()).size();
    let axis = usize::from(crowding.y < crowding.x);
    sort_by(&mut edges, |a, b| a.0.min[axis].total_cmp(&b.0.min[axis]));
    edges.iter().enumerate().find_map(|(rank, (bounds, i))| {
        let [a, b] = ends(*i);
        let later = edges[rank + 1..].iter();
        let mut near = later.take_while(|(other, _)| other.min[axis] <= bounds.max[axis]);
        let crossed = near.find(|(other, j)| {
            let [c, d] = ends(*j);
            bounds.meets(other)
                && turn(a, b, c) * turn(a, b, d) < 0.0
                && turn(c, d, a) * turn(c, d, b) < 0.0
        });
        crossed.map(|(_, j)| (*i, *j))
    })
}
