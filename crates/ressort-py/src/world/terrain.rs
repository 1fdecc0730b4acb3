//! Adding terrain.

use super::World;
use crate::error::{Error, OrRaise};
use crate::give::Given;
use crate::take::{Bits, Cell, Keywords, Options, Point, Size, Truth, integer_rows};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString};
use ressort::{Motion, SolidDef, Surface, TileKind, TileMapDef, TileValues};

/// A role's name, or a dict of a kind's settings.
pub fn tile_kind(kind: &Bound<'_, PyAny>) -> PyResult<TileKind> {
    match kind.cast::<PyDict>() {
        Ok(fields) => {
            Options::new("tile kind", Some(fields)).flatten::<TileKind, Surface>("surface")?.parse()
        }
        Err(_) => Options::new("tile kind", None).with("role", kind).parse(),
    }
}

fn picture(rows: &Bound<'_, PyAny>, options: &mut Options) -> PyResult<TileMapDef> {
    let usual = TileMapDef::default().tile_size;
    if rows.is_instance_of::<PyString>() {
        let mut text: String = rows.extract()?;
        // A text that starts with a line break stands indented in a program.
        if let Some(picture) = text.strip_prefix('\n') {
            text = rows.py().import("textwrap")?.call_method1("dedent", (picture,))?.extract()?;
        }
        let lines: Vec<_> = text.lines().collect();
        TileMapDef::from_text(&lines, usual).or_raise()
    } else if let Ok(cells) = rows.cast::<PyDict>() {
        let read = |(cell, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
            Ok((cell.extract::<Cell>()?.0, value.extract()?))
        };
        let cells = TileValues::Sparse(cells.copy()?.iter().map(read).collect::<PyResult<_>>()?);
        let size = options.take_as::<Cell>("size")?;
        let size = size.ok_or_else(|| Error::new_err("tile map: a dict of cells needs a size"))?;
        Ok(TileMapDef { cells, ..TileMapDef::empty(size.0.as_uvec2(), usual) })
    } else {
        let rows = rows.py().get_type::<PyList>().call1((rows,))?;
        let numbered = match rows.extract::<Vec<String>>() {
            Ok(lines) => return TileMapDef::from_text(&lines, usual).or_raise(),
            Err(_) => integer_rows(&rows),
        };
        match (numbered, rows.extract::<Vec<Vec<char>>>()) {
            (Err(_), Ok(symbols)) => {
                let lines: Vec<_> = symbols.iter().map(String::from_iter).collect();
                TileMapDef::from_text(&lines, usual).or_raise()
            }
            (numbered, _) => Ok(TileMapDef::from_rows(&numbered?, usual)),
        }
    }
}

#[pymethods]
impl World {
    /// Adds a tile map, whose first row lies at the least y, or with `flip_y=True` at the greatest.
    ///
    /// `rows` are lists or an array of whole numbers, of which the positive ones are solid; or
    /// strings of `#` (1, solid), `-` (2, one-way), `H` (3, ladder), `/` and `\` (4 and 5, ramps)
    /// and `.`; or a dict from (column, row) to value, with `size=`.
    ///
    /// `kinds` gives values other meanings: see `TileMap.set_kind`.
    ///
    /// >>> world = rs.World()
    /// >>> tiles = world.add_tiles([[0, 7], [1, 1]], tile_size=16, kinds={7: "zone"})
    /// >>> tiles[1, 0], tiles.role((1, 0)), tiles.bounds
    /// (7, 'zone', (0.0, 0.0, 32.0, 32.0))
    #[pyo3(signature = (rows, tile_size=None, **options))]
    fn add_tiles<'py>(
        slf: &Bound<'py, Self>,
        rows: &Bound<'py, PyAny>,
        tile_size: Option<Size>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let mut options = Options::new("tile map", options);
        options.take("tile_size");
        let mut def = picture(rows, &mut options)?;
        def.tile_size = tile_size.map_or(def.tile_size, |it| it.0);
        def.origin = options.take_as("origin")?.map_or(def.origin, |Point(it)| it);
        def.layers = options.take_as("layers")?.map_or(def.layers, |Bits(bits)| bits);
        if let Some(kinds) = options.take_as::<Py<PyDict>>("kinds")? {
            for (value, kind) in kinds.bind(slf.py()).copy()? {
                def.kinds.insert(value.extract()?, tile_kind(&kind)?);
            }
        }
        if let Some(Truth(true)) = options.take_as("flip_y")? {
            def = def.flipped_y();
        }
        let data = options.take("data");
        options.finish()?;
        Self::add(slf, data, |engine| engine.add_tiles(def))
    }

    /// Adds a solid: a shape that blocks, that may move, and that nothing can push.
    ///
    /// `speed` makes it a conveyor, and `velocity` moves it.
    #[pyo3(signature = (shape, **options))]
    fn add_solid<'py>(
        slf: &Bound<'py, Self>,
        shape: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> Given<'py> {
        let mut options = Options::new("solid", options).with("shape", shape);
        let (data, velocity) = (options.take("data"), options.take_as("velocity")?);
        let mut def: SolidDef = options.flatten::<SolidDef, Surface>("surface")?.parse()?;
        def.motion = velocity.map_or(def.motion, |Point(it)| Motion::Velocity(it));
        Self::add(slf, data, |engine| engine.add_solid(def))
    }

    /// Says what happens at the edges of a box: "block", "wrap", or "leave" with a `LeftRoom`.
    ///
    /// `edges` sets all four, and `x` and `y` a pair. With None for `bounds`, there is no room.
    #[pyo3(signature = (bounds, **options))]
    fn set_room<'py>(
        &self,
        bounds: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<()> {
        let mut options = Options::new("room", options).with("bounds", bounds);
        if let Some(edges) = options.take("edges") {
            let edge = options.plain("edges", &edges, None)?;
            options = options.over(&serde_json::json!({ "x": edge, "y": edge }));
        }
        let room = if bounds.is_none() { None } else { Some(options.parse::<ressort::Room>()?) };
        self.ask(bounds.py(), |engine| engine.set_room(room))
    }
}

adders! {
    /// Adds a zone, which reports the bodies that enter and leave it; or a ladder.
    add_zone(shape) "zone" ressort::ZoneDef;
}
