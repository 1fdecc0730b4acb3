//! Levels, their layers and their objects.

use crate::error::{Error, guarded};
use crate::give::{Give, Given, exact_json, json};
use crate::pickle::loader;
use crate::source::{Source, Stored, refused};
use crate::take::{Keywords, Options, Point, Size, Stray};
use crate::world::World;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use ressort::{IVec2, Rect, Shape};
use ressort_scene::AddLevel;
use ressort_scene::level::{self, Content, Meaning, Object, Properties, TileGrid, Tilesets};
use std::path::PathBuf;
use std::sync::Arc;

/// A loaded level: everything in the file, and what each part means for collision.
#[pyclass(frozen, module = "ressort")]
pub struct Level {
    level: Arc<level::Level>,
    source: Source,
}

/// A layer of tiles, of objects, or of one image.
#[pyclass(frozen, module = "ressort")]
pub struct Layer {
    level: Py<Level>,
    index: usize,
}

/// Loads a Tiled, LDtk, CSV or ASCII level, and finds its collision.
///
/// The options override the rules. With `read`, a function from a path to that file's bytes, the
/// disk is not touched.
///
/// >>> level = rs.load_level("cave.txt", read=lambda path: b"#P.#\n####")
/// >>> level.spawn, level.count_cells(rs.Meaning.SOLID)
/// ((16.0, 0.0), 6)
#[pyfunction]
#[pyo3(signature = (path, **options))]
pub fn load_level(py: Python<'_>, path: PathBuf, options: Option<&Keywords>) -> PyResult<Level> {
    let (level, source) = Source::open::<level::Level>(py, path, Options::new("level", options))?;
    Ok(Level { level: level.into(), source })
}

/// A [`loader`].
#[pyfunction]
pub fn _load_level(source: Stored) -> PyResult<Level> {
    let source = Source::revive(source)?;
    Ok(Level { level: Arc::new(source.load()?), source })
}

/// A [`loader`].
#[pyfunction]
pub fn _load_layer(level: Py<Level>, index: isize) -> PyResult<Layer> {
    Ok(Layer { index: crate::take::index(index, level.get().level.layers.len())?, level })
}

/// The value of the `Meaning` with this name.
#[pyfunction]
pub fn _meaning_value(name: &str) -> Option<i32> {
    Meaning::ALL.into_iter().find(|meaning| json(meaning) == name).map(Meaning::value)
}

/// One tile of a layer's picture.
struct Placed<'a> {
    cell: IVec2,
    rect: Rect,
    tile: level::Tile,
    meaning: Meaning,
    tilesets: &'a Tilesets,
}

gives! {
    Meaning => |it, py| record!(py, Meaning, it.value());
    &Properties => |it, py| exact_json(it).give(py);
    &level::Room => |it, py| record!(py, Room, it.name.as_str(), it.bounds, &it.properties);
    Placed<'_> => |Placed { cell, rect, tile, meaning, tilesets }, py| {
        let (set, info) = (tilesets.find(tile.id()), tilesets.info(tile.id()));
        let own_image = info.and_then(|info| info.image.as_ref()).map(|image| image.0.as_path());
        record!(
            py,
            Tile,
            tile.id(),
            cell,
            rect,
            meaning,
            info.map_or("", |info| info.class.as_str()),
            info.map_or(&Properties::new(), |info| &info.properties),
            own_image.or_else(|| set?.0.image.as_deref()),
            set.map(|(set, index)| set.source_rect(index)),
            tile.flip_x(),
            tile.flip_y(),
            tile.flip_diagonal(),
        )
    };
    &Object => |it, py| record!(
        py,
        LevelObject,
        it.id.as_str(),
        it.name.as_str(),
        it.class.as_str(),
        it.position,
        it.rotation,
        it.bounds(),
        it.outline.shape(),
        it.tile.map(level::Tile::id),
        it.visible,
        &it.properties,
        it.meaning,
    );
}

properties! { Level: |this|
    /// The file that it came from.
    path: this.level.path.as_path(),
    /// "tmx", "tiled-json", "tiled-world", "ldtk", "csv" or "ascii".
    format: json(&this.level.format),
    /// The (x, y, width, height) round all its rooms.
    bounds: this.level.bounds,
    /// The size of a tile.
    tile_size: this.level.tile_size,
    /// How it is seen: "side" or "top-down".
    view: json(&this.level.view),
    /// Why its `view` is what it is.
    view_rule: this.level.view_rule.as_str(),
    /// What marks the start; empty if nothing does.
    spawn_rule: this.level.spawn_rule.as_str(),
    /// Whether y points up.
    y_up: this.level.y_up,
    /// The (x, y, width, height) that the file marks as the start, or None. A point has no size.
    spawn_box: this.level.spawn,
    /// A list of the maps or LDtk levels that were loaded.
    rooms: this.level.rooms.iter().collect::<Vec<_>>(),
    /// The names of the file's other rooms, which the option `level` can load.
    other_rooms: this.level.other_rooms.clone(),
    /// A list of the objects of every layer.
    objects: this.level.objects().collect::<Vec<_>>(),
    /// Guesses that may be wrong, each with the option that settles it.
    warnings: this.level.warnings.clone(),
}

#[pymethods]
impl Level {
    /// The least corner of a free box at the player's start: `rs.Box(*level.spawn, 12, 14)`.
    ///
    /// That box is as large as the marked one, or as a tile. For a larger character, use `start`.
    #[getter]
    fn spawn<'py>(&self, py: Python<'py>) -> Given<'py> {
        let level::Level { spawn, tile_size, .. } = *self.level;
        let size = spawn.map(|it| it.size).filter(|size| size.min_element() > 0.0);
        let free = guarded(|| Ok(self.level.start(size.unwrap_or(tile_size))))?;
        let nowhere = || Error::new_err("the level has no spawn, and no free place");
        free.or(spawn).ok_or_else(nowhere)?.min.give(py)
    }

    /// A box of this size that is clear of everything solid, at or near the player's start.
    ///
    /// With no spawn in the file it is in the largest open space.
    #[pyo3(signature = (size, **_others))]
    fn start<'py>(&self, py: Python<'py>, size: Size, _others: Option<Stray>) -> Given<'py> {
        let free = guarded(|| Ok(self.level.start(size.0)))?;
        let nowhere = || Error::new_err("the level has no free place of that size");
        Shape::from(free.ok_or_else(nowhere)?).give(py)
    }

    /// A list of the layers of every room, from back to front.
    #[getter]
    fn layers(slf: &Bound<'_, Self>) -> Vec<Layer> {
        let layer = |index| Layer { level: slf.clone().unbind(), index };
        (0..slf.get().level.layers.len()).map(layer).collect()
    }

    /// The first layer with this name or `group/layer` path.
    #[pyo3(signature = (name, **_others))]
    fn layer(slf: &Bound<'_, Self>, name: &str, _others: Option<Stray>) -> PyResult<Layer> {
        let level = &slf.get().level;
        let found = level.layer(name).and_then(|layer| level.layers.element_offset(layer));
        let index = found.ok_or_else(|| {
            let names: Vec<_> = level.layers.iter().map(level::Layer::path).collect();
            Error::new_err(format!("no layer is named {name:?}; there are {}", names.join(", ")))
        })?;
        Ok(Layer { level: slf.clone().unbind(), index })
    }

    /// How many cells have this meaning, over all layers.
    #[pyo3(signature = (meaning, **_others))]
    fn count_cells(&self, meaning: i64, _others: Option<Stray>) -> usize {
        self.level.count_cells(Meaning::from_tag(meaning))
    }

    /// How many shapes the objects of this meaning have.
    #[pyo3(signature = (meaning, **_others))]
    fn count_shapes(&self, meaning: i64, _others: Option<Stray>) -> usize {
        self.level.count_shapes(Meaning::from_tag(meaning))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Stored,))> {
        Ok((loader(py, "_load_level")?, (self.source.stored()?,)))
    }

    fn __deepcopy__(slf: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        slf
    }

    fn __repr__(&self) -> String {
        format!("<Level {:?} with {} layers>", self.level.path, self.level.layers.len())
    }
}

impl Layer {
    fn it(&self) -> &level::Layer {
        &self.level.get().level.layers[self.index]
    }

    fn placed(&self, grid: &TileGrid, cell: IVec2, tile: level::Tile) -> Placed<'_> {
        let (rect, meaning) = (grid.cell_rect(cell), grid.meaning(tile));
        Placed { cell, rect, tile, meaning, tilesets: &self.it().tilesets }
    }

    fn all_tiles(&self) -> Vec<Placed<'_>> {
        let Some(grid) = self.it().tiles() else { return Vec::new() };
        grid.cells().map(|(cell, tile)| self.placed(grid, cell, tile)).collect()
    }

    fn all_stamps(&self) -> Vec<Placed<'_>> {
        let Some(grid) = self.it().tiles() else { return Vec::new() };
        let placed = |&level::Stamp { rect, tile, .. }| {
            let (cell, tilesets) = (grid.cell_at(rect.centre()), &grid.stamp_tilesets);
            Placed { cell, rect, tile, meaning: Meaning::Empty, tilesets }
        };
        grid.stamps.iter().map(placed).collect()
    }
}

properties! { Layer: |this|
    /// Its own name.
    name: this.it().name.as_str(),
    /// Its name after those of its groups: `group/layer`.
    path: this.it().path(),
    /// Its class in Tiled.
    type_name: this.it().class.as_str(),
    /// Its room, as an index into the level's `rooms`.
    room: this.it().room,
    /// Whether it and all its groups are shown.
    visible: this.it().visible,
    /// Its opacity, from 0 to 1.
    opacity: this.it().opacity,
    /// Its offset in the room. All positions include it already.
    offset: this.it().offset,
    /// How fast it scrolls with the camera; 1 moves with the world.
    parallax: this.it().parallax,
    /// Its custom properties.
    properties: &this.it().properties,
    /// What it was taken for, and by which rules.
    rule: this.it().rule.as_str(),
    /// A list of its objects.
    objects: this.it().objects().iter().collect::<Vec<_>>(),
    /// A list of its tiles.
    tiles: this.all_tiles(),
    /// A list of the tiles that LDtk draws for it, in order. Several may share a cell.
    stamps: this.all_stamps(),
    /// The path of its picture, if it is a layer of one image.
    image: if let Content::Image(path) = &this.it().content { Some(path.as_path()) } else { None },
}

#[pymethods]
impl Layer {
    /// Its tile at a point, or None.
    #[pyo3(signature = (point, **_others))]
    fn tile_at<'py>(&self, py: Python<'py>, point: Point, _others: Option<Stray>) -> Given<'py> {
        let at = |grid| {
            Some(self.placed(grid, TileGrid::cell_at(grid, point.0), grid.tile_at(point.0)?))
        };
        self.it().tiles().and_then(at).give(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Given<'py> {
        (loader(py, "_load_layer")?, (&self.level, self.index)).into_bound_py_any(py)
    }

    fn __repr__(&self) -> String {
        format!("<Layer {:?}: {}>", self.it().path(), self.it().rule)
    }
}

#[pymethods]
impl World {
    /// Adds a level's collision: its tile maps, solids and zones. Its water is filled.
    ///
    /// The `tag` of each zone, and the value of each whole cell, is a `Meaning`.
    #[pyo3(signature = (level, **_others))]
    fn add_level<'py>(slf: &Bound<'py, Self>, level: &Level, _others: Option<Stray>) -> Given<'py> {
        let handles = slf.get().edit(slf.py(), |engine| Ok(engine.add_level(&level.level)))?;
        let handles = handles.map_err(refused)?;
        let piece = |piece: &level::Piece| {
            let layer = &level.level.layers[piece.layer];
            let object = piece.object.map(|index| &layer.objects()[index]);
            record!(slf, Piece, piece.handle, layer.path(), object)
        };
        record!(slf, AddedLevel, handles.pieces.iter().map(piece).collect::<PyResult<Vec<_>>>()?)
    }
}
