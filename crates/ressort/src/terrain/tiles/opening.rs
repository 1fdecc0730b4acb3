//! The open cells ahead of a box that has just slid among plain tiles, read from one window.

use super::cells::{Plane, columns, corner_of, patch, rows};
use super::{Neighbourhood, Reach};
use crate::error::MAX_MAGNITUDE;
use crate::geometry::Bounds;
use crate::scalar::Bounded;
use crate::terrain::Terrain;
use glam::{BVec2, DVec2, IVec2};

/// Through the air, this many rows ahead are looked at. More would leave fewer columns open.
const ROWS_AHEAD: i32 = 3;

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

/// As [`clear_run`], for the rows of a window.
#[inline(always)]
fn clear_rows(bits: u64, lo: i32, hi: i32) -> (i32, i32) {
    let (before, after) = (bits & !rows(lo, 7), bits & !rows(0, hi));
    (8 - before.leading_zeros() as i32 / 8, after.trailing_zeros() as i32 / 8 - 1)
}

impl Neighbourhood<'_> {
    /// Where the centre can go from here with nothing new to meet, mostly toward `body.delta`.
    /// The box may stand on a cell, and on the `flush` axes may have a tile right behind it.
    #[inline(always)]
    pub fn opening(
        &self,
        terrain: &Terrain,
        (body, flush): (&Reach, BVec2),
        floor: Option<IVec2>,
        mask: u32,
    ) -> Option<Bounds> {
        let (map, margin) = (self.map, body.half + 2.0 * body.slop);
        if map.layers & mask == 0 {
            return None;
        }
        let off_wall = DVec2::splat(3.0 * body.slop).copysign(body.delta);
        let centre = DVec2::select(flush, body.centre + off_wall, body.centre);
        let (lo, hi) = map.span(&Bounds::around(centre, margin))?;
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
            let (first, last) = clear_rows(obstacles & columns(lo.x, hi.x), lo.y, hi.y);
            let backward = i32::from(body.delta.y < 0.0);
            (lo.y, hi.y) = (
                first.max(lo.y - backward * ROWS_AHEAD),
                last.min(hi.y + (1 - backward) * ROWS_AHEAD),
            );
        }
        (lo.x, hi.x) = clear_run(occupied_columns(obstacles & rows(lo.y, hi.y)), lo.x, hi.x);
        let open = Bounds { min: map.corner(corner + lo), max: map.corner(corner + hi + 1) };
        // So that a stride never takes a body out of range.
        (open.magnitude() < MAX_MAGNITUDE.into()).then_some(())?;
        let mut centres = Bounds { min: open.min + margin, max: open.max - margin };
        let is_alone = terrain.maps.all().len() == 1
            && !(terrain.has_shapes() && terrain.any_shape_near(open.grown(body.slop)));
        if is_alone {
            let reached = Bounds { min: body.centre, max: body.centre };
            centres = centres.union(&reached);
        } else if !terrain.has_only(&open.grown(-0.25 * body.slop), mask, floor.is_some()) {
            return None;
        }
        if let Some(floor) = floor {
            let under = floor.x - corner.x;
            let (first, last) =
                clear_run(!occupied_columns(plain & ground) & 0xff, under & 7, under & 7);
            let edge = |column: i32| map.corner(corner + IVec2::new(column, 0)).x;
            centres.min.x = centres.min.x.at_least(edge(first) + body.slop);
            centres.max.x = centres.max.x.at_most(edge(last + 1) - body.slop);
        }
        Some(centres)
    }
}

impl Terrain {
    /// Whether nothing is in `bounds`, or only the tiles of one floor if there is one.
    #[inline(never)]
    fn has_only(&self, bounds: &Bounds, mask: u32, floor: bool) -> bool {
        self.plain_tiles(bounds, mask).is_some_and(|tiles| tiles.is_empty() || floor)
    }
}
