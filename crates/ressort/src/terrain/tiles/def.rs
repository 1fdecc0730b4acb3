//! Definitions of tile maps and of what their values mean.

use crate::draw::Color;
use crate::error::{Check, Result};
use crate::geometry::Shape;
use crate::terrain::{Role, Surface};
use glam::{IVec2, UVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(super) const CHECK: Check = Check("tile map");

/// What the cells of one value are.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct TileKind {
    /// Solid, unless said otherwise.
    pub role: Role,
    /// What the tile fills of its cell, which runs from (0, 0) to (1, 1). With none, all of it.
    pub shapes: Vec<Shape>,
    /// For a zone: each cell reports on its own, as coins should. Otherwise all are one zone.
    pub separate: bool,
    /// For a zone: the number that its events carry, if not the cell's value.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub tag: Option<i64>,
    /// Friction, bounce and conveyor speed.
    pub surface: Surface,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl From<Role> for TileKind {
    fn from(role: Role) -> Self {
        Self { role, ..Self::default() }
    }
}

impl TileKind {
    /// A solid ramp whose top is at these shares of the cell's height, on the left and on the
    /// right, with y down. [`flipped_y`](Self::flipped_y) gives it with y up.
    pub fn slope(left: f32, right: f32) -> Self {
        let ramp = Shape::polygon([(0.0, 1.0), (0.0, 1.0 - left), (1.0, 1.0 - right), (1.0, 1.0)]);
        Self { shapes: vec![ramp], ..Self::default() }
    }

    /// The tile upside down.
    pub fn flipped_y(mut self) -> Self {
        for shape in &mut self.shapes {
            *shape = shape.scaled((1.0, -1.0)).translated((0.0, 1.0));
        }
        self
    }
}

/// The values that a map starts with.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum TileValues {
    /// Every cell, row after row.
    Dense(Vec<i32>),
    /// Only these cells; the rest are 0.
    Sparse(Vec<(IVec2, i32)>),
}

/// A tile map. Cell (column, row) has its least corner at `origin + (column, row) × tile_size`.
///
/// A value with no entry in `kinds` is solid if it is positive, and empty otherwise.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct TileMapDef {
    /// Columns and rows, each at most 2²⁰. Memory follows the cells that are not 0.
    pub size: UVec2,
    /// The width and height of a cell. 16 by default.
    pub tile_size: Vec2,
    /// The least corner of cell (0, 0).
    pub origin: Vec2,
    /// The values. A map may use 65,535 different ones besides 0.
    pub cells: TileValues,
    /// What the values mean. 0 is always empty.
    pub kinds: BTreeMap<i32, TileKind>,
    /// It meets the bodies whose mask shares a bit with this. 1 by default.
    pub layers: u32,
}

impl Default for TileMapDef {
    fn default() -> Self {
        Self::empty((1, 1), (16.0, 16.0))
    }
}

impl TileMapDef {
    /// A map with nothing in it yet.
    pub fn empty(size: impl Into<UVec2>, tile_size: impl Into<Vec2>) -> Self {
        Self {
            size: size.into(),
            tile_size: tile_size.into(),
            origin: Vec2::ZERO,
            cells: TileValues::Sparse(Vec::new()),
            kinds: BTreeMap::new(),
            layers: 1,
        }
    }

    /// A map from rows of values, the first at the least y. Short rows end in 0.
    pub fn from_rows(rows: &[impl AsRef<[i32]>], tile_size: impl Into<Vec2>) -> Self {
        let width = rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0);
        let filled = (0..).zip(rows).flat_map(|(y, row)| {
            let values = (0..).zip(row.as_ref()).filter(|&(_, &value)| value != 0);
            values.map(move |(x, &value)| (IVec2::new(x, y), value))
        });
        let cells = match rows.iter().all(|row| row.as_ref().len() == width) {
            true => TileValues::Dense(rows.iter().flat_map(AsRef::as_ref).copied().collect()),
            false => TileValues::Sparse(filled.collect()),
        };
        Self { cells, ..Self::empty((width as u32, rows.len() as u32), tile_size) }
    }

    /// A map from a picture, the first line at the least y.
    ///
    /// | Character | Value | Tile |
    /// |---|---|---|
    /// | `.` or a space | 0 | empty |
    /// | `#` | 1 | solid |
    /// | `-` | 2 | one-way |
    /// | `H` | 3 | ladder |
    /// | `/`, `\` | 4, 5 | ramp, corner to corner |
    pub fn from_text(lines: &[impl AsRef<str>], tile_size: impl Into<Vec2>) -> Result<Self> {
        let value = |(row, column): (usize, usize), symbol: char| {
            ".#-H/\\".find(if symbol == ' ' { '.' } else { symbol }).map(|at| at as i32).ok_or_else(
                || {
                    let place = format!("at column {column}, row {row}");
                    CHECK.error("rows", format!("hold {symbol:?} {place}; use . # - H / or \\"))
                },
            )
        };
        let rows = lines.iter().enumerate().map(|(row, line)| {
            let symbols = line.as_ref().trim_end().chars().enumerate();
            let mut values =
                symbols.map(|(x, c)| value((row, x), c)).collect::<Result<Vec<_>>>()?;
            values.resize(line.as_ref().trim_end_matches(['\r', '\n']).chars().count(), 0);
            Ok(values)
        });
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let kinds = [
            (2, Role::OneWay.into()),
            (3, Role::Ladder.into()),
            (4, TileKind::slope(0.0, 1.0)),
            (5, TileKind::slope(1.0, 0.0)),
        ];
        Ok(Self { kinds: kinds.into(), ..Self::from_rows(&rows, tile_size) })
    }

    /// The map upside down in the same place: a picture then stands upright in a world with y up.
    pub fn flipped_y(mut self) -> Self {
        let UVec2 { x: width, y: height } = self.size;
        match &mut self.cells {
            TileValues::Dense(values) => {
                *values = values.rchunks(width.max(1) as usize).flatten().copied().collect();
            }
            TileValues::Sparse(cells) => {
                let last = (height as i32).wrapping_sub(1);
                cells.iter_mut().for_each(|(cell, _)| cell.y = last.wrapping_sub(cell.y));
            }
        }
        self.kinds =
            self.kinds.into_iter().map(|(value, kind)| (value, kind.flipped_y())).collect();
        self
    }
}
