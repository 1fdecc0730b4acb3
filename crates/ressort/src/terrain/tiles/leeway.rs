//! How far a box can go with nothing new to meet.
//!
//! After a slide among plain tiles, the open cells ahead of the box are noted. Most of its next
//! moves stay within them, and then cost four comparisons. This is only a cache: such a move ends
//! exactly as the slide would have ended it, so a snapshot need not hold it.

use super::cells::{Plane, columns, corner_of, patch, rows};
use super::{Neighbourhood, Reach};
use crate::error::MAX_MAGNITUDE;
use crate::geometry::Bounds;
use crate::handle::{Collider, Id};
use crate::scalar::Bounded;
use crate::terrain::Terrain;
use glam::{DVec2, IVec2};

/// Through the air, this many rows ahead are noted. More would leave fewer columns open.
const ROWS_AHEAD: i32 = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leeway {
    /// Where the centre may be. On a floor, this has no height.
    centres: Bounds,
    /// The terrain that it is true of. No terrain has revision 0.
    revision: u64,
    /// The slot of the floor's map and the floor's row, or [`Self::AIR`].
    floor: (u32, i32),
}

impl Default for Leeway {
    fn default() -> Self {
        Self { centres: Bounds::EMPTY, revision: 0, floor: Self::AIR }
    }
}

/// The columns of a window in which any bit is set.
#[inline(always)]
fn occupied_columns(mut bits: u64) -> u32 {
    for shift in [32, 16, 8] {
        bits |= bits >> shift;
    }
    bits as u32 & 0xff
}

/// The first and last of the clear columns next to each other from `lo` to `hi`.
#[inline(always)]
fn clear_run(occupied: u32, lo: i32, hi: i32) -> (i32, i32) {
    let before = occupied & ((1 << lo) - 1);
    (
        32 - before.leading_zeros() as i32,
        hi + ((occupied | 1 << 8) >> (hi + 1)).trailing_zeros() as i32,
    )
}

impl Leeway {
    const AIR: (u32, i32) = (u32::MAX, 0);

    /// Whether the centre can go from `from` to `to`, in the air or along the floor as is said.
    #[inline(always)]
    pub fn allows(&self, terrain: &Terrain, from: DVec2, to: DVec2, standing: bool) -> bool {
        let Bounds { min, max } = self.centres;
        // In this order a `to` that is no number is kept, and fails the test.
        (min.cmple(from.min(to)) & from.max(to).cmple(max)).all()
            & (self.revision == terrain.revision)
            & (standing == (self.floor.0 != Self::AIR.0))
    }

    /// For a box on the floor: the cell under a centre, and the middle of what they share.
    #[inline(always)]
    pub fn floor(&self, terrain: &Terrain, centre: DVec2, half: DVec2) -> (Collider, DVec2) {
        let map = terrain.maps.in_slot(self.floor.0);
        map.contact(IVec2::new(map.line_at(centre, 0), self.floor.1), centre, half)
    }

    /// The height of the floor's cells: a fall of more than this could meet what is under them.
    #[inline(always)]
    pub fn floor_depth(&self, terrain: &Terrain) -> f64 {
        terrain.maps.in_slot(self.floor.0).tile_size.y
    }

    /// The leeway of a box that has just slid among `tiles`, and may stand on a cell of them.
    #[inline(always)]
    pub fn find(
        terrain: &Terrain,
        tiles: &Neighbourhood,
        body: &Reach,
        floor: Option<IVec2>,
        mask: u32,
    ) -> Option<Self> {
        let (map, margin) = (tiles.map, body.half + 2.0 * body.slop);
        let (lo, hi) =
            map.span(&Bounds::around(body.centre, margin)).filter(|_| map.layers & mask != 0)?;
        // The window that shows most of what lies ahead.
        let corner = corner_of(IVec2::select(body.delta.cmplt(DVec2::ZERO), (hi - 4).min(lo), lo));
        let (mut lo, mut hi, window) = (lo - corner, hi - corner, map.cells.window(corner));
        if hi.max_element() > 7 {
            return None;
        }
        let plain = window[Plane::Block as usize] | window[Plane::Ledge as usize];
        let ground = floor.map_or(0, |floor| rows(floor.y - corner.y, floor.y - corner.y));
        let obstacles = plain & !ground | window[Plane::Shaped as usize];
        if obstacles & patch(lo, hi) != 0 {
            return None;
        }
        if floor.is_none() {
            let lane = (obstacles & columns(lo.x, hi.x)).to_le_bytes();
            let occupied = (0..8).fold(0, |all, row| all | u32::from(lane[row] != 0) << row);
            let (first, last) = clear_run(occupied, lo.y, hi.y);
            let rising = i32::from(body.delta.y < 0.0);
            (lo.y, hi.y) =
                (first.max(lo.y - rising * ROWS_AHEAD), last.min(hi.y + (1 - rising) * ROWS_AHEAD));
        }
        (lo.x, hi.x) = clear_run(occupied_columns(obstacles & rows(lo.y, hi.y)), lo.x, hi.x);
        let open = Bounds { min: map.corner(corner + lo), max: map.corner(corner + hi + 1) };
        // So that a stride never takes a body out of range.
        (open.magnitude() < MAX_MAGNITUDE.into()).then_some(())?;
        let mut centres = Bounds { min: open.min + margin, max: open.max - margin };
        if let Some(floor) = floor {
            let under = floor.x - corner.x;
            let (first, last) =
                clear_run(!occupied_columns(plain & ground) & 0xff, under & 7, under & 7);
            let edge = |column: i32| map.corner(corner + IVec2::new(column, 0)).x;
            centres.min =
                DVec2::new(centres.min.x.at_least(edge(first) + body.slop), body.centre.y);
            centres.max =
                DVec2::new(centres.max.x.at_most(edge(last + 1) - body.slop), body.centre.y);
        }
        if terrain.has_shapes() || terrain.maps.all().len() > 1 {
            let all = terrain.plain_tiles(&open.grown(-0.25 * body.slop), mask)?;
            (all.is_empty() || floor.is_some()).then_some(())?;
        }
        let floor = floor.map_or(Self::AIR, |floor| (map.id.slot(), floor.y));
        Some(Self { centres, revision: terrain.revision, floor })
    }
}
