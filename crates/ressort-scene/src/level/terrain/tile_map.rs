//! A layer of tiles as one of the engine's tile maps.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine2, IVec2};
use ressort::{Shape, TileKind, TileMapDef, TileValues};

use super::shapes::{self, UNIT};
use crate::allowance::Allowance;
use crate::error::Result;
use crate::level::model::{Meaning, Outline, Tile, TileGrid, Tilesets};

/// What becomes of the cells that hold one tile.
enum Placed {
    Value(i32),
    /// Shapes that stick out of the cell, which a tile map cannot hold.
    Oversized(Meaning, Vec<Outline>),
}

/// The collision of one layer.
#[derive(Default)]
pub(super) struct Built {
    /// None if it would be empty.
    pub map: Option<TileMapDef>,
    /// The tiles that do not fit their cells.
    pub oversized: Vec<(Shape, Meaning)>,
}

pub(super) fn build(
    grid: &TileGrid,
    tilesets: &Tilesets,
    allowance: &mut Allowance,
) -> Result<Built> {
    let means_something = grid.uses.values().any(|used| used.meaning != Meaning::Empty);
    let Some((least, most)) = grid.span().filter(|_| means_something) else {
        return Ok(Built::default());
    };
    // The engine's rows grow with y, whereas the file's always run down the picture.
    let y_up = grid.placement.matrix2.y_axis.y < 0.0;
    let row = |cell: IVec2| if y_up { most.y - cell.y } else { cell.y - least.y };
    let mut kinds = Kinds::new(y_up);
    let mut placed = BTreeMap::<Tile, Placed>::new();
    let (mut cells, mut oversized) = (Vec::new(), Vec::new());
    for (cell, tile) in grid.cells() {
        match placed.entry(tile).or_insert_with(|| kinds.place(tile, grid, tilesets)) {
            Placed::Value(0) => {}
            Placed::Value(value) => cells.push((IVec2::new(cell.x - least.x, row(cell)), *value)),
            Placed::Oversized(meaning, outlines) => {
                allowance.spend(outlines.len() as u64)?;
                let to_level = grid.placement * Affine2::from_translation(cell.as_vec2());
                let shapes = outlines.iter().filter_map(|o| o.mapped(to_level).shape());
                oversized.extend(shapes.map(|shape| (shape, *meaning)));
            }
        }
    }
    let map = (!cells.is_empty()).then(|| TileMapDef {
        origin: grid.cell_rect((least.x, if y_up { most.y } else { least.y })).min,
        cells: TileValues::Sparse(cells),
        kinds: kinds.by_value,
        ..TileMapDef::empty((most - least + 1).as_uvec2(), grid.tile_size())
    });
    Ok(Built { map, oversized })
}

/// The kinds of a map. Tiles that collide alike share a value, however they look.
struct Kinds {
    by_value: BTreeMap<i32, TileKind>,
    /// The values of those that have shapes, by their meaning and the text of the shapes.
    shaped: HashMap<(i32, String), i32>,
    to_engine: Affine2,
}

impl Kinds {
    fn new(y_up: bool) -> Self {
        let plain =
            Meaning::ALL[1..].iter().map(|&meaning| (meaning.value(), kind(meaning, Vec::new())));
        let to_engine = Tile::flipped(0, false, y_up).flips();
        Self { by_value: plain.collect(), shaped: HashMap::new(), to_engine }
    }

    fn place(&mut self, tile: Tile, grid: &TileGrid, tilesets: &Tilesets) -> Placed {
        let meaning = grid.meaning(tile);
        if meaning == Meaning::Empty {
            return Placed::Value(0);
        }
        let outlines = shapes::of_tile(tile, grid, tilesets);
        let Some(trimmed) =
            outlines.iter().map(shapes::trimmed_to_cell).collect::<Option<Vec<_>>>()
        else {
            return Placed::Oversized(meaning, outlines);
        };
        if trimmed.contains(&Outline::Box(UNIT)) {
            return Placed::Value(meaning.value());
        }
        let shapes = trimmed.iter().filter_map(|o| o.mapped(self.to_engine).shape());
        let wanted = kind(meaning, shapes.collect());
        if wanted.shapes.is_empty() {
            return Placed::Value(0);
        }
        let next = meaning.value() + Meaning::VALUES * self.by_value.len() as i32;
        let key = (meaning.value(), format!("{:?}", wanted.shapes));
        let value = *self.shaped.entry(key).or_insert(next);
        self.by_value.insert(value, TileKind { tag: Some(meaning.value().into()), ..wanted });
        Placed::Value(value)
    }
}

fn kind(meaning: Meaning, shapes: Vec<Shape>) -> TileKind {
    TileKind { shapes, color: meaning.color(), ..meaning.role().into() }
}
