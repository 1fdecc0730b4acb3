//! A layer's cells.

use std::collections::BTreeMap;

use glam::{Affine2, IVec2, Vec2};
use ressort::Rect;

use super::{Meaning, Tilesets, mapped_rect};

/// A tile id with its flips. The diagonal flip comes first, then the other two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(u32);

impl Tile {
    const FLIP_X: u32 = 1 << 31;
    const FLIP_Y: u32 = 1 << 30;
    const FLIP_DIAGONAL: u32 = 1 << 29;
    /// Turns a hexagon; on a square grid it is left over from another orientation.
    const HEXAGONAL_TURN: u32 = 1 << 28;
    /// The id of no tile. It cannot be 0, which is a tile in LDtk and in some CSV files.
    const NO_ID: u32 = Self::HEXAGONAL_TURN - 1;
    pub(crate) const NONE: Self = Self(Self::NO_ID);

    /// From an id with Tiled's four flags above it.
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits & !Self::HEXAGONAL_TURN)
    }

    /// From one of Tiled's global ids, in which 0 is no tile.
    pub(crate) fn from_gid(gid: u32) -> Self {
        if gid & Self::NO_ID == 0 { Self::NONE } else { Self::from_bits(gid) }
    }

    pub(crate) fn with_id(self, id: u32) -> Self {
        Self(self.0 & !Self::NO_ID | id & Self::NO_ID)
    }

    pub(crate) fn flipped(id: u32, x: bool, y: bool) -> Self {
        Self((Self::FLIP_X * u32::from(x)) | (Self::FLIP_Y * u32::from(y))).with_id(id)
    }

    pub(crate) fn present(self) -> Option<Self> {
        (self.id() != Self::NO_ID).then_some(self)
    }

    /// Tiled's global id, LDtk's tile id or IntGrid value, a CSV number or a character's code.
    pub fn id(self) -> u32 {
        self.0 & Self::NO_ID
    }

    /// Whether left and right are swapped.
    pub fn flip_x(self) -> bool {
        self.0 & Self::FLIP_X != 0
    }

    /// Whether top and bottom are swapped.
    pub fn flip_y(self) -> bool {
        self.0 & Self::FLIP_Y != 0
    }

    /// Whether x and y are swapped.
    pub fn flip_diagonal(self) -> bool {
        self.0 & Self::FLIP_DIAGONAL != 0
    }

    /// Takes the unit square onto itself as the flips do.
    pub(crate) fn flips(self) -> Affine2 {
        let mirrored = Vec2::new(self.flip_x().into(), self.flip_y().into());
        let mirror =
            Affine2::from_translation(mirrored) * Affine2::from_scale(1.0 - 2.0 * mirrored);
        let swap = Affine2::from_cols(Vec2::Y, Vec2::X, Vec2::ZERO);
        if self.flip_diagonal() { mirror * swap } else { mirror }
    }
}

/// A full rectangle of cells, row by row. An infinite map has many; others have one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub first: IVec2,
    pub size: IVec2,
    pub tiles: Vec<Tile>,
}

impl Block {
    fn cells(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let rows = self.tiles.chunks(self.size.x.max(1) as usize).zip(self.first.y..);
        rows.flat_map(|(row, y)| {
            let cells = row.iter().zip(self.first.x..);
            cells.filter_map(move |(tile, x)| Some((IVec2::new(x, y), tile.present()?)))
        })
    }

    /// The place of a cell in `tiles`.
    pub fn index(&self, cell: IVec2) -> Option<usize> {
        let local = cell.saturating_sub(self.first);
        let inside = local.cmpge(IVec2::ZERO).all() && local.cmplt(self.size).all();
        inside.then(|| local.y as usize * self.size.x as usize + local.x as usize)
    }
}

/// How a layer uses one tile id.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TileUse {
    /// How many cells hold it.
    pub count: usize,
    /// What it does there.
    pub meaning: Meaning,
    /// For a ramp, its heights as in [`LevelOptions::slopes`](crate::level::LevelOptions::slopes).
    pub slope: Option<[f32; 2]>,
}

/// One tile of an LDtk layer's picture. Several may share a cell, or lie off the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stamp {
    /// Where it is drawn.
    pub rect: Rect,
    /// Which tile of [`TileGrid::stamp_tilesets`].
    pub tile: Tile,
}

/// The cells of a layer, numbered as in the file: rows count from the top, even when y is up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileGrid {
    /// The tile ids that occur, and what each means.
    pub uses: BTreeMap<u32, TileUse>,
    /// Whether the ids are the values of an LDtk IntGrid.
    pub is_int_grid: bool,
    /// What LDtk draws for this layer, in drawing order.
    pub stamps: Vec<Stamp>,
    /// The tileset of the stamps.
    pub stamp_tilesets: Tilesets,
    /// The size of a cell in the file's pixels, in which tilesets are measured.
    pub(crate) pixels: Vec2,
    /// From columns and rows to the level.
    pub(crate) placement: Affine2,
    /// Sorted by row, then by column.
    blocks: Vec<Block>,
    largest_block: IVec2,
}

impl TileGrid {
    pub(crate) fn new(origin: Vec2, pixels: Vec2, mut blocks: Vec<Block>) -> Self {
        blocks.sort_by_key(|block| (block.first.y, block.first.x));
        Self {
            uses: count_uses(&blocks),
            is_int_grid: false,
            stamps: Vec::new(),
            stamp_tilesets: Tilesets::default(),
            pixels,
            placement: Affine2::from_translation(origin) * Affine2::from_scale(pixels),
            largest_block: blocks.iter().fold(IVec2::ZERO, |most, block| most.max(block.size)),
            blocks,
        }
    }

    /// The tile in a cell.
    pub fn get(&self, cell: impl Into<IVec2>) -> Option<Tile> {
        let cell = cell.into();
        let before = |row: i32| self.blocks.partition_point(|block| block.first.y <= row);
        let near =
            &self.blocks[before(cell.y.saturating_sub(self.largest_block.y))..before(cell.y)];
        near.iter().find_map(|block| block.tiles[block.index(cell)?].present())
    }

    /// Every cell that holds a tile.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.blocks.iter().flat_map(Block::cells)
    }

    /// How many cells hold a tile.
    pub fn count(&self) -> usize {
        self.uses.values().map(|tile| tile.count).sum()
    }

    /// What a tile means in this layer.
    pub fn meaning(&self, tile: Tile) -> Meaning {
        self.uses.get(&tile.id()).map_or(Meaning::Empty, |tile| tile.meaning)
    }

    /// The size of a cell.
    pub fn tile_size(&self) -> Vec2 {
        self.cell_rect(IVec2::ZERO).size
    }

    /// Where a cell lies in the level.
    pub fn cell_rect(&self, cell: impl Into<IVec2>) -> Rect {
        mapped_rect(Rect { min: cell.into().as_vec2(), size: Vec2::ONE }, self.placement)
    }

    /// The cell in which a point lies.
    pub fn cell_at(&self, point: impl Into<Vec2>) -> IVec2 {
        let step = self.placement.transform_vector2(Vec2::ONE);
        ((point.into() - self.placement.translation) / step).floor().as_ivec2()
    }

    /// The tile at a point.
    pub fn tile_at(&self, point: impl Into<Vec2>) -> Option<Tile> {
        self.get(self.cell_at(point))
    }

    /// The least and the greatest column and row that the file stores, with a tile or without.
    pub(crate) fn span(&self) -> Option<(IVec2, IVec2)> {
        let blocks = self.blocks.iter().map(|block| (block.first, block.first + block.size - 1));
        blocks.reduce(|(least, most), (first, last)| (least.min(first), most.max(last)))
    }

    /// The least and the greatest column and row that hold a tile.
    pub fn extent(&self) -> Option<(IVec2, IVec2)> {
        let cells = self.cells().map(|(cell, _)| (cell, cell));
        cells.reduce(|(least, most), (cell, _)| (least.min(cell), most.max(cell)))
    }

    pub(super) fn transform(&mut self, map: Affine2) {
        self.placement = map * self.placement;
        for stamp in &mut self.stamps {
            stamp.rect = mapped_rect(stamp.rect, map);
        }
    }
}

fn count_uses(blocks: &[Block]) -> BTreeMap<u32, TileUse> {
    // Small ids are counted in an array, with no tile in its first slot: sky and ground alternate
    // too freely for a branch between them to be predicted. Each has four counters, so that a run of
    // one tile does not wait on one.
    const MOST_SLOTS: usize = 1 << 16;
    let mut slots: Vec<[u32; 4]> = Vec::new();
    let mut uses = BTreeMap::<u32, TileUse>::new();
    for block in blocks {
        for (at, tile) in block.tiles.iter().enumerate() {
            let slot = (tile.0.wrapping_add(1) & Tile::NO_ID) as usize;
            if let Some(counts) = slots.get_mut(slot) {
                counts[at % 4] += 1;
            } else if slot < MOST_SLOTS {
                slots.resize(slot, [0; 4]);
                slots.push([1, 0, 0, 0]);
            } else {
                uses.entry(tile.id()).or_default().count += 1;
            }
        }
    }
    let totals = slots.iter().skip(1).map(|counts| counts.iter().sum::<u32>());
    let counted = (0..).zip(totals).filter(|&(_, count)| count > 0);
    let used = |count| TileUse { count: count as usize, ..TileUse::default() };
    uses.extend(counted.map(|(id, count)| (id, used(count))));
    uses
}
