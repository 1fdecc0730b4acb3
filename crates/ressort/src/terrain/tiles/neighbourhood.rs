//! The plain tiles that a box can reach in one move, read with a single lookup.

use super::cells::{Plane, corner_of, patch};
use super::map::{TileMap, floor_each};
use crate::geometry::Bounds;

use glam::{DVec2, IVec2};

/// No point further than this many cells from a map's origin is looked up.
const RANGE: f64 = (1 << 30) as f64;

/// A box about to move.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub centre: DVec2,
    pub half: DVec2,
    pub delta: DVec2,
    pub slop: f64,
}

impl Reach {
    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.centre, self.half + self.slop).swept(self.delta)
    }
}

/// The plain tiles of one map that a move can reach, as bits of a window.
pub(crate) struct Neighbourhood<'a> {
    pub(super) map: &'a TileMap,
    pub(super) corner: IVec2,
    pub(super) blocks: u64,
    pub(super) ledges: u64,
}

impl TileMap {
    /// The first and last cells that `bounds` touches, on the map or off it.
    #[inline(always)]
    pub(super) fn span(&self, bounds: &Bounds) -> Option<(IVec2, IVec2)> {
        let (lo, hi) = (
            (bounds.min - self.origin) * self.per_unit,
            (bounds.max - self.origin) * self.per_unit,
        );
        hi.max(-lo).cmplt(DVec2::splat(RANGE)).all().then_some((floor_each(lo), floor_each(hi)))
    }

    /// `None` if `bounds` is too large for a window, or a tile that is not plain is in it.
    #[inline(always)]
    pub(super) fn neighbourhood(&self, bounds: &Bounds, mask: u32) -> Option<Neighbourhood<'_>> {
        let (lo, hi) = self.span(bounds)?;
        let (corner, window) = (corner_of(lo), self.cells.window(lo));
        let reached = if self.layers & mask == 0 { 0 } else { patch(lo - corner, hi - corner) };
        let word = |plane: Plane| window[plane as usize] & reached;
        let (blocks, ledges) = (word(Plane::Block), word(Plane::Ledge));
        (((hi - corner).max_element() < 8) & (word(Plane::Shaped) == 0)).then_some(Neighbourhood {
            map: self,
            corner,
            blocks,
            ledges,
        })
    }
}

impl Neighbourhood<'_> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.blocks | self.ledges == 0
    }
}
