//! Levels that are one grid of text: CSV matrices and ASCII maps.

mod ascii;
mod matrix;

use glam::{IVec2, Vec2};
use ressort::Rect;

use super::files::Files;
use super::model::{Block, Content, Format, Layer, Level, Room, Tile, TileGrid, Tilesets};
use crate::error::{Result, refuse};
pub(super) use ascii::read_ascii;
pub(super) use matrix::{is_matrix, read_matrix};

/// Such files carry no tile size.
const TILE_SIZE: Vec2 = Vec2::splat(16.0);

/// The level of one layer, named after its file, whose short rows end in empty cells.
fn level_of_rows(
    files: &mut Files,
    format: Format,
    rows: &[Vec<Tile>],
    tilesets: Tilesets,
) -> Result<Level> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    if width == 0 {
        refuse!("the file has no cells");
    }
    let mut tiles = vec![Tile::NONE; files.budget.block(width as u64, rows.len() as u64)?];
    for (padded, row) in tiles.chunks_mut(width).zip(rows) {
        padded[..row.len()].copy_from_slice(row);
    }
    let size = IVec2::new(width as i32, rows.len() as i32);
    let grid =
        TileGrid::new(Vec2::ZERO, TILE_SIZE, vec![Block { first: IVec2::ZERO, size, tiles }]);
    let layer = Layer { tilesets, ..Layer::new(files.stem(), Content::Tiles(grid)) };
    let bounds = Rect { min: Vec2::ZERO, size: size.as_vec2() * TILE_SIZE };
    let mut level = Level::new(format, TILE_SIZE);
    level.add_room(Room { name: files.stem(), bounds, ..Room::default() }, vec![layer]);
    Ok(level)
}

/// Lines with their numbers, whether they end in LF, CRLF or CR.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}
