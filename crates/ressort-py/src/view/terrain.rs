//! Tile maps, solids and zones.

use super::{Live, Solid, TileMap, Zone};
use crate::error::Error;
use crate::give::{Column, Give, Given, Rows, json};
use crate::setting::Settings;
use crate::take::{Area, Cell, Keywords, Options, Point, Stray, Table, parsed};
use crate::world::tile_kind;
use pyo3::prelude::*;
use ressort::{Motion, TileKind, Water};

/// The most cells of a map that are given as one array: a gibibyte.
const MOST_CELLS: u64 = 1 << 28;

readings! { TileMap: |engine, id| it = engine.tiles(id);
    /// Its columns and rows.
    size: it.size(),
    /// The width and height of a cell.
    tile_size: it.tile_size(),
    /// The (x, y, width, height) that the whole map covers.
    bounds: it.bounds(),
}

/// The kind of tile that is a ramp, with its top at these shares of the cell's height, y down.
#[pyfunction]
#[pyo3(signature = (left, right, **_others))]
pub fn slope(py: Python<'_>, left: f32, right: f32, _others: Option<Stray>) -> Given<'_> {
    let kind = pyo3::types::PyDict::new(py);
    kind.set_item("shapes", TileKind::slope(left, right).shapes.give(py)?)?;
    Ok(kind.into_any())
}

#[pymethods]
impl TileMap {
    fn __getitem__(slf: &Bound<'_, Self>, cell: Cell) -> PyResult<i32> {
        slf.ask(|engine, id| Ok(engine.tiles(id)?.get(cell.0)))
    }

    fn __setitem__(slf: &Bound<'_, Self>, cell: Cell, value: i32) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_tile(id, cell.0, value))
    }

    /// What the tile in a cell is for: "empty", "solid", "one_way", "ladder" or "zone".
    #[pyo3(signature = (cell, **_others))]
    fn role<'py>(slf: &Bound<'py, Self>, cell: Cell, _others: Option<Stray>) -> Given<'py> {
        slf.read(|engine, id| Ok(json(&engine.tiles(id)?.role(cell.0))))
    }

    /// The (column, row) that holds a point, or None off the map.
    #[pyo3(signature = (point, **_others))]
    fn cell_at<'py>(slf: &Bound<'py, Self>, point: Point, _others: Option<Stray>) -> Given<'py> {
        slf.read(|engine, id| Ok(engine.tiles(id)?.cell_at(point.0)))
    }

    /// The (x, y, width, height) that a cell covers.
    #[pyo3(signature = (cell, **_others))]
    fn cell_rect<'py>(slf: &Bound<'py, Self>, cell: Cell, _others: Option<Stray>) -> Given<'py> {
        slf.read(|engine, id| Ok(engine.tiles(id)?.cell_rect(cell.0)))
    }

    /// The cells that are not 0, in a box or in all the map, as arrays: `(cells, values)`.
    #[pyo3(signature = (area=None, **others))]
    fn cells<'py>(
        slf: &Bound<'py, Self>,
        area: Option<Area>,
        others: Option<&Keywords>,
    ) -> Given<'py> {
        Options::refuse("cells", others, &["area"])?;
        slf.read(|engine, id| {
            let (map, mut cells, mut values) = (engine.tiles(id)?, Vec::new(), Vec::new());
            map.each_tile(area.map_or(map.bounds(), |it| it.0), |cell, value| {
                cells.push(cell.to_array());
                values.push(value);
            });
            Ok((Rows(cells), Column(values)))
        })
    }

    /// Every value, as a new array that is indexed `[row, column]`.
    fn to_array<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        let size = slf.ask(|engine, id| Ok(engine.tiles(id)?.size()))?;
        if u64::from(size.x) * u64::from(size.y) > MOST_CELLS {
            return Err(Error::new_err("tile map: it is too large for one array; use cells()"));
        }
        let values = slf.read(|engine, id| {
            let (map, mut values) = (engine.tiles(id)?, vec![0; size.element_product() as usize]);
            map.each_tile(map.bounds(), |cell, value| {
                values[cell.y as usize * size.x as usize + cell.x as usize] = value;
            });
            Ok(Column(values))
        })?;
        values.call_method1("reshape", (size.y, size.x))
    }

    /// What the cells of one value are, as a dict that `set_kind` takes.
    #[pyo3(signature = (value, **_others))]
    fn kind<'py>(slf: &Bound<'py, Self>, value: i32, _others: Option<Stray>) -> Given<'py> {
        slf.read(|engine, id| Ok(Settings::of(&engine.tiles(id)?.kind(value))))
    }

    /// Changes what every cell of one value is.
    ///
    /// `kind` is a role, an `rs.slope`, or a dict of `role`, `shapes` (within the unit square),
    /// `separate`, `tag`, `friction`, `bounce`, `speed` and `color`.
    #[pyo3(signature = (value, kind, **_others))]
    fn set_kind(
        slf: &Bound<'_, Self>,
        value: i32,
        kind: &Bound<'_, PyAny>,
        _others: Option<Stray>,
    ) -> PyResult<()> {
        let kind = tile_kind(kind)?;
        slf.ask(|engine, id| engine.set_tile_kind(id, value, kind))
    }

    /// The `density`, `drag` and `current` of the water in the cells of one value, or None.
    #[pyo3(signature = (value, **_others))]
    fn water<'py>(slf: &Bound<'py, Self>, value: i32, _others: Option<Stray>) -> Given<'py> {
        slf.read(|engine, map| {
            Ok(Settings::of(&engine.water(ressort::Zone::Tiles { map, value })?))
        })
    }

    /// Takes the water out of the cells of one value.
    #[pyo3(signature = (value, **_others))]
    fn drain(slf: &Bound<'_, Self>, value: i32, _others: Option<Stray>) -> PyResult<()> {
        slf.ask(|engine, map| engine.set_water(ressort::Zone::Tiles { map, value }, None))
    }

    /// Turns every cell of one value into water, with a `density`, a `drag` and a `current`.
    #[pyo3(signature = (value, **options))]
    fn flood(slf: &Bound<'_, Self>, value: i32, options: Option<&Keywords>) -> PyResult<()> {
        let before =
            slf.ask(|engine, map| Ok(engine.water(ressort::Zone::Tiles { map, value })))?;
        let water = Options::new("water", options).over(&before.ok()).parse()?;
        slf.ask(|engine, id| engine.flood_tiles(id, value, water))
    }
}

macro_rules! fixture {
    ($class:ty: $find:ident, $teleport:ident) => {
        readings! { $class: |engine, id| it = engine.$find(id);
            /// The centre of its bounds. Setting it is a `teleport`.
            position: it.position(),
            /// The (x, y, width, height) of the least box that holds it.
            rect: it.bounds(),
            /// Its shape, where it is now.
            shape: it.shape(),
        }

        #[pymethods]
        impl $class {
            /// Puts the centre of its bounds here at once. It carries and pushes nothing.
            #[pyo3(signature = (position, **_others))]
            fn teleport(
                slf: &Bound<'_, Self>,
                position: Point,
                _others: Option<Stray>,
            ) -> PyResult<()> {
                slf.ask(|engine, id| engine.$teleport(id, position.0))
            }

            #[setter]
            fn set_position(slf: &Bound<'_, Self>, position: Point) -> PyResult<()> {
                Self::teleport(slf, position, None)
            }
        }
    };
}

fixture!(Solid: solid, teleport_solid);
fixture!(Zone: zone, teleport_zone);
redefinable!(Solid: "solid", |engine, id| engine.solid(id)?.surface(), set_surface);

readings! { Solid: |engine, id| it = engine.solid(id);
    /// Its velocity. Setting it keeps it moving so.
    velocity: match *it.motion() {
        Motion::Still => ressort::Vec2::ZERO,
        Motion::Velocity(velocity) => velocity,
        _ => it.last_move() * engine.rate() as f32,
    },
    /// Where to draw its centre in this frame, between the last two ticks.
    blended_position: it.blended_position(engine.blend()),
    /// How it is driven, as a scene file would write it.
    motion: json(it.motion()),
}

impl Solid {
    fn drive(slf: &Bound<'_, Self>, motion: Motion) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_motion(id, motion))
    }
}

#[pymethods]
impl Solid {
    #[setter]
    fn set_velocity(slf: &Bound<'_, Self>, velocity: Point) -> PyResult<()> {
        Self::drive(slf, Motion::Velocity(velocity.0))
    }

    /// Has its centre go to a position and stop. With no `speed` it arrives in the next tick.
    #[pyo3(signature = (position, speed=None, **others))]
    fn move_to(
        slf: &Bound<'_, Self>,
        position: Point,
        speed: Option<f32>,
        others: Option<&Keywords>,
    ) -> PyResult<()> {
        Options::refuse("move_to", others, &["position", "speed"])?;
        Self::drive(slf, Motion::Target { position: position.0, speed })
    }

    /// Has its centre go to each point in turn, with a `pause` in seconds at each.
    ///
    /// After the last it goes back, unless `repeat` is "loop" or "stop".
    #[pyo3(signature = (points, speed, **options))]
    fn patrol(
        slf: &Bound<'_, Self>,
        points: Table<2>,
        speed: f32,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let mut options = Options::new("patrol", options);
        let pause = options.take_as("pause")?.unwrap_or_default();
        let repeat = options.take_as::<String>("repeat")?;
        let repeat = repeat.map(|name| parsed("patrol: repeat", name.into())).transpose()?;
        options.finish()?;
        let (points, repeat) = (points.rows(), repeat.unwrap_or_default());
        Self::drive(slf, Motion::Waypoints { points, speed, pause, repeat })
    }

    /// Has it stay where it is.
    fn stop(slf: &Bound<'_, Self>) -> PyResult<()> {
        Self::drive(slf, Motion::Still)
    }
}

readings! { Zone: |engine, id| it = engine.zone(id);
    /// The number that its events carry.
    tag: it.tag(),
    /// The `density`, `drag` and `current` of its water, or None if it is dry.
    water: Settings::of(&engine.water(ressort::Zone::Shape(id))?),
}

#[pymethods]
impl Zone {
    /// Fills it with water, or changes the `density`, `drag` or `current` of that.
    #[pyo3(signature = (**options))]
    fn flood(slf: &Bound<'_, Self>, options: Option<&Keywords>) -> PyResult<()> {
        let zone = ressort::Zone::Shape(slf.id());
        let before = slf.ask(|engine, _| engine.water(zone))?;
        let water: Water = Options::new("water", options).over(&before).parse()?;
        slf.ask(|engine, _| engine.set_water(zone, water))
    }

    /// Takes its water away.
    fn drain(slf: &Bound<'_, Self>) -> PyResult<()> {
        slf.ask(|engine, id| engine.set_water(ressort::Zone::Shape(id), None))
    }
}
