//! The most that one level may hold. `docs/levels.md` states the same figures.

use crate::allowance::Allowance;
use crate::error::{Result, refuse};

/// Cells along one side of a layer, and the furthest cell from the origin.
pub(super) const MAX_SIDE: u32 = 1 << 20;
/// Groups within groups, and files that refer to files.
pub(super) const MAX_NESTING: usize = 32;
/// Bytes in all the files of a level.
pub(super) const MAX_BYTES: u64 = 1 << 28;
/// Cells in all the layers. At four bytes a cell this also bounds the unpacked size.
pub(super) const MAX_CELLS: u64 = 1 << 26;
/// Objects, and also solids and zones outside tile maps.
pub(super) const MAX_OBJECTS: u64 = 1 << 20;
/// Corners and properties, counted each time that an object takes them from a template or a tile.
pub(super) const MAX_DETAILS: u64 = 1 << 23;

/// What a level may still take while it is read.
pub(super) struct Budget {
    pub bytes: Allowance,
    pub objects: Allowance,
    pub details: Allowance,
    cells: Allowance,
}

impl Budget {
    pub fn new() -> Self {
        Self {
            bytes: Allowance::new(MAX_BYTES, "bytes of files"),
            objects: Allowance::new(MAX_OBJECTS, "objects"),
            details: Allowance::new(MAX_DETAILS, "corners and properties of objects"),
            cells: Allowance::new(MAX_CELLS, "cells"),
        }
    }

    /// Pays for a block of cells and returns how many it holds.
    pub fn block(&mut self, width: u64, height: u64) -> Result<usize> {
        if width.max(height) > MAX_SIDE.into() {
            refuse!("{width}×{height} cells is past the limit of {MAX_SIDE} a side");
        }
        self.cells.spend(width * height)?;
        Ok((width * height) as usize)
    }
}
