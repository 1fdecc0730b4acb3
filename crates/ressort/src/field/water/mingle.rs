//! A body in waters that overlap.
//!
//! Its box is cut along the waters' edges into convex cells, each of which lies in the same waters
//! throughout. A cell holds their mean, so that no part of the body counts twice.

use super::overlap::{Ring, clip, corners, edges};
use super::{Hull, Immersion, Pool};
use crate::geometry::{Bounds, Convex};
use crate::scalar::unit;
use glam::DVec2;
use smallvec::SmallVec;
use std::f64::consts::PI;

/// Past this many, a cell is no longer cut: it goes with its middle.
const MOST_CELLS: usize = 64;
/// The straight edges that stand for as much of a round water's rim as faces the body.
const RIM_EDGES: usize = 16;

/// For each edge, a point on it and the way along it.
type Edges = SmallVec<[(DVec2, DVec2); RIM_EDGES]>;

#[derive(Clone, Default)]
struct Cell {
    ring: SmallVec<[DVec2; 16]>,
    /// The sums over its waters, as for a body that is wholly in each.
    waters: Immersion,
}

/// Whether two pools of different zones may share any area.
pub(super) fn any_overlap(pools: &[Pool]) -> bool {
    let zone = |pool: &Pool| (pool.rank.0, pool.rank.1);
    // They are in the order of their zones, of which there is seldom more than one.
    pools.first().map(zone) != pools.last().map(zone)
        && pools.iter().enumerate().any(|(index, pool)| {
            pools[..index].iter().take_while(|other| zone(other) != zone(pool)).any(|other| {
                let shared =
                    pool.bounds.max.min(other.bounds.max) - pool.bounds.min.max(other.bounds.min);
                shared.min_element() > 0.0
            })
        })
}

/// The sums of [`Immersion::add`] for a body at `at`.
#[inline(never)]
pub(super) fn immerse(pools: &[Pool], hull: &Hull, at: DVec2) -> Immersion {
    let (own, mut cells) = (hull.bounds(), SmallVec::<[Cell; MOST_CELLS]>::new());
    cells.push(Cell { ring: SmallVec::from_slice(&corners(own)), ..Cell::default() });
    for pool in pools.iter().filter(|pool| pool.bounds.moved(-at).meets(&own)) {
        let (Some(edges), whole) = (edges_of(pool, &own, at), pool.whole()) else { continue };
        for index in 0..cells.len() {
            if edges.iter().all(|&edge| cut(&mut cells, index, edge)) {
                cells[index].waters.add(&whole, 1.0, DVec2::ZERO);
            }
        }
    }
    let (per_area, mut sum) = (hull.area().recip(), Immersion::default());
    for Cell { ring, waters } in cells.iter().filter(|cell| cell.waters.share > 0.0) {
        let (patch, scale) = (hull.within_ring(&own, ring), per_area / waters.share);
        sum.add(waters, patch.area * scale, patch.moment * scale);
    }
    sum
}

/// Leaves a cell with what it has within an edge, and makes a new one of the rest. Says whether it
/// has anything within.
fn cut(
    cells: &mut SmallVec<[Cell; MOST_CELLS]>,
    index: usize,
    (from, along): (DVec2, DVec2),
) -> bool {
    let (is_full, cell) = (cells.len() == MOST_CELLS, &mut cells[index]);
    let depths = cell.ring.iter().map(|&point| along.perp_dot(point - from));
    if is_full || !depths.clone().any(|it| it > 0.0) || !depths.clone().any(|it| it < 0.0) {
        return depths.sum::<f64>() > 0.0;
    }
    let [within, beyond] = [along, -along].map(|along| {
        let mut ring = Ring::new();
        clip(&cell.ring, (from, along), &mut ring);
        SmallVec::from_slice(&ring)
    });
    let rest = Cell { ring: beyond, waters: cell.waters };
    cell.ring = within;
    cells.push(rest);
    true
}

/// The edges of a pool as a body at `at`, of these bounds, sees them; `None` if it has no inside.
fn edges_of(pool: &Pool, own: &Bounds, at: DVec2) -> Option<Edges> {
    let of_ring = |ring: &[DVec2], shift| edges(ring).map(|(a, b)| (a + shift, b - a)).collect();
    match pool.shape {
        Some((piece, _)) if piece.is_segment() => None,
        Some((Convex::Polygon(polygon), origin)) => Some(of_ring(polygon.corners(), origin - at)),
        Some((&Convex::Disc { centre, radius }, origin)) => {
            Some(rim(centre + origin - at, radius, own))
        }
        _ => Some(of_ring(&corners(pool.bounds), -at)),
    }
}

fn rim(centre: DVec2, radius: f64, own: &Bounds) -> Edges {
    let (offset, reach) = (own.centre() - centre, 0.5 * own.size().length());
    let half_angle = if offset.length() > reach { libm::asin(reach / offset.length()) } else { PI };
    let step = 2.0 * half_angle / RIM_EDGES as f64;
    // The edges run a little inside the rim, so that they hold the same area.
    let (apothem, next) = (radius * (1.0 - step * step / 24.0), unit(step));
    let first = offset.normalize_or(DVec2::X).rotate(unit(0.5 * step - half_angle));
    let normals = std::iter::successors(Some(first), |normal| Some(normal.rotate(next)));
    normals.take(RIM_EDGES).map(|normal| (centre + normal * apothem, normal.perp())).collect()
}
