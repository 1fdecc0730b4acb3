//! Stepping on a grid, a cell at a time.

use crate::error::{OrRaise, guarded, wrong_type};
use crate::give::{Give, Given};
use crate::pickle::{read_back, written};
use crate::setting::{Configured, Field, Settings};
use crate::take::{Cell, Keywords, Options, Stray, Truth, integer_rows, parsed};
use crate::view::{Live, TileMap};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use ressort::{Found, Grid, GridObject, GridStep, IVec2, Outcome, UVec2};
use std::sync::Arc;

/// A value for every cell: 0 is empty, a positive value blocks, a negative one can be crossed.
///
/// `matrix[column, row]` reads and sets one. With `flip_y=True` the last row given is row 0.
#[pyclass(module = "ressort")]
pub struct Matrix(Arc<ressort::Matrix>);

properties! { Matrix: |this|
    /// Its columns and rows.
    size: this.0.size(),
}

#[pymethods]
impl Matrix {
    #[new]
    #[pyo3(signature = (rows, **options))]
    fn new(rows: &Bound<'_, PyAny>, options: Option<&Keywords>) -> PyResult<Self> {
        let mut options = Options::new("matrix", options);
        let Truth(flip) = options.take_as("flip_y")?.unwrap_or_default();
        options.finish()?;
        let matrix = ressort::Matrix::from_rows(&integer_rows(rows)?).or_raise()?;
        Ok(Self(Arc::new(if flip { matrix.flipped_y() } else { matrix })))
    }

    fn __getitem__(&self, cell: Cell) -> i32 {
        self.0.get(cell.0)
    }

    fn __setitem__(&mut self, cell: Cell, value: i32) -> PyResult<()> {
        Arc::make_mut(&mut self.0).set(cell.0, value).or_raise()
    }

    fn __getnewargs__(&self) -> (Vec<Vec<i32>>,) {
        let IVec2 { x: columns, y: rows } = self.0.size().as_ivec2();
        ((0..rows)
            .map(|row| (0..columns).map(|column| self.0.get((column, row))).collect())
            .collect(),)
    }
}

/// A grid that is empty but for some objects. Its memory follows their number, not its size.
#[pyclass(module = "ressort")]
pub struct SparseGrid {
    grid: Arc<ressort::SparseGrid>,
    /// How many numbers have been given out.
    numbered: usize,
}

gives! {
    GridObject => |it, py| record!(py, GridObject, it.cell, it.size, it.value);
    Found => |it, py| record!(py, Found, it.value, it.cell, it.object);
    GridStep => |it, py| {
        let (outcome, side) = match it.outcome {
            Outcome::Idle => ("idle", None),
            Outcome::AtEdge(side) => ("at_edge", Some(side)),
            Outcome::Blocked => ("blocked", None),
            Outcome::Moved => ("moved", None),
            Outcome::Wrapped(side) => ("wrapped", Some(side)),
            Outcome::ChangedRoom(side) => ("changed_room", Some(side)),
        };
        record!(py, GridStep, outcome, it.moved(), side, it.found)
    };
}

properties! { SparseGrid: |this|
    /// Its columns and rows.
    size: this.grid.size(),
}

#[pymethods]
impl SparseGrid {
    #[new]
    #[pyo3(signature = (size, **_others))]
    fn new(size: Cell, _others: Option<Stray>) -> PyResult<Self> {
        let grid = guarded(|| ressort::SparseGrid::new(size.0.as_uvec2(), []))?;
        Ok(Self { grid: Arc::new(grid), numbered: 0 })
    }

    /// Adds an object from its least cell, on top of the others, and gives its number.
    #[pyo3(signature = (cell, size, value, **_others))]
    fn add(
        &mut self,
        cell: Cell,
        size: Cell,
        value: i32,
        _others: Option<Stray>,
    ) -> PyResult<usize> {
        let object = GridObject { cell: cell.0, size: size.0.as_uvec2(), value };
        self.push(object)
    }

    /// The object with this number, or None.
    #[pyo3(signature = (number, **_others))]
    fn get<'py>(&self, py: Python<'py>, number: usize, _others: Option<Stray>) -> Given<'py> {
        self.grid.get(number).give(py)
    }

    /// Takes an object away, and gives it. The others keep their numbers.
    #[pyo3(signature = (number, **_others))]
    fn remove<'py>(
        &mut self,
        py: Python<'py>,
        number: usize,
        _others: Option<Stray>,
    ) -> Given<'py> {
        Arc::make_mut(&mut self.grid).remove(number).give(py)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
        let Self { grid, numbered } = &*slf.try_borrow()?;
        let objects: Vec<_> = (0..*numbered).map(|number| grid.get(number)).collect();
        let arguments = (grid.size().give(slf.py())?,);
        (slf.get_type(), arguments, written(&objects)?).into_bound_py_any(slf.py())
    }

    fn __setstate__(&mut self, objects: &str) -> PyResult<()> {
        const GAP: GridObject = GridObject { cell: IVec2::ZERO, size: UVec2::ONE, value: 1 };
        for object in read_back::<Vec<Option<GridObject>>>(objects)? {
            let number = self.push(object.unwrap_or(GAP))?;
            if object.is_none() {
                Arc::make_mut(&mut self.grid).remove(number);
            }
        }
        Ok(())
    }
}

impl SparseGrid {
    fn push(&mut self, object: GridObject) -> PyResult<usize> {
        let number = guarded(|| Arc::make_mut(&mut self.grid).add(object))?;
        self.numbered = number + 1;
        Ok(number)
    }
}

reprs! {
    Matrix: size;
    SparseGrid: size;
}

struct AnyGrid(Arc<dyn Grid>);

impl AnyGrid {
    fn of(grid: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(matrix) = grid.cast::<Matrix>() {
            Ok(Self(matrix.try_borrow()?.0.clone()))
        } else if let Ok(sparse) = grid.cast::<SparseGrid>() {
            Ok(Self(sparse.try_borrow()?.grid.clone()))
        } else if let Ok(map) = grid.cast::<TileMap>() {
            map.ask(|engine, id| Ok(Self(Arc::new(engine.tiles(id)?.clone()))))
        } else {
            Err(wrong_type("a Matrix, a SparseGrid, a TileMap or a dict of them", grid))
        }
    }
}

impl Grid for AnyGrid {
    fn size(&self) -> UVec2 {
        self.0.size()
    }

    fn each_on(&self, cell: IVec2, visit: &mut dyn FnMut(Found)) {
        self.0.each_on(cell, visit);
    }
}

/// Something that goes a whole cell at a time. It needs no world.
///
/// `edges` is "block", "wrap" or "leave", and sets both `x_edges` and `y_edges`.
///
/// >>> room = rs.Matrix([[0, -1, 5]])
/// >>> walker = rs.GridWalker((0, 0))
/// >>> walker.step(room, "right").found.value, walker.step(room, (1, 0)).outcome
/// (-1, 'blocked')
#[pyclass(module = "ressort")]
pub struct GridWalker(ressort::GridWalker);

properties! { GridWalker: |this|
    /// Its settings by name. Each is also an attribute that can be set.
    settings: Settings::of(&this.0),
    /// Where to draw it, in cells.
    position: this.0.position(),
    /// Whether its `position` has yet to reach its `cell`.
    is_gliding: this.0.is_gliding(),
}

impl Configured for GridWalker {
    const OBJECT: &str = "walker";

    fn setting<'py>(slf: &Bound<'py, Self>, name: &str) -> Given<'py> {
        Field::of(&slf.try_borrow()?.0, name).give(slf.py())
    }

    fn configure(slf: &Bound<'_, Self>, changes: Options) -> PyResult<()> {
        let changes = changes.over(&slf.try_borrow()?.0);
        slf.try_borrow_mut()?.0 = changes.parse()?;
        Ok(())
    }
}

#[pymethods]
impl GridWalker {
    #[new]
    #[pyo3(signature = (cell, **options))]
    fn new<'py>(cell: &Bound<'py, PyAny>, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        let mut options = Options::new("walker", options).with("cell", cell);
        let edges = options.take_as::<String>("edges")?;
        let edges = edges.map(|name| parsed("walker: edges", name.into())).transpose()?;
        let usual = ressort::GridWalker::default().with_edges(edges.unwrap_or_default());
        options.over(&usual).parse().map(Self)
    }

    /// Changes several of its settings at once.
    #[pyo3(signature = (**options))]
    fn change(slf: &Bound<'_, Self>, options: Option<&Keywords>) -> PyResult<()> {
        Self::configure(slf, Options::new(Self::OBJECT, options))
    }

    /// Tries one step: "left", "right", "up" or "down", or -1, 0 or 1 along each axis.
    ///
    /// `grid` may be a dict from the (x, y) of each room to its grid.
    #[pyo3(signature = (grid, direction, **_others))]
    fn step<'py>(
        &mut self,
        grid: &Bound<'py, PyAny>,
        direction: &Bound<'py, PyAny>,
        _others: Option<Stray>,
    ) -> Given<'py> {
        let direction = match direction.cast::<PyString>() {
            Ok(side) => {
                let side = match side.to_str()? {
                    "up" => "top",
                    "down" => "bottom",
                    side => side,
                };
                self.0.toward(parsed("walker: direction", side.into())?)
            }
            Err(_) => direction.extract::<Cell>()?.0,
        };
        let Ok(rooms) = grid.cast::<PyDict>() else {
            let only = AnyGrid::of(grid)?;
            return guarded(|| self.0.step(&only, direction))?.give(grid.py());
        };
        let mut near = Vec::new();
        for way in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let place = self.0.room.wrapping_add(way * direction);
            if let Some(room) = rooms.get_item((place.x, place.y))? {
                near.push((place, AnyGrid::of(&room)?));
            }
        }
        let room = |place| near.iter().find(|room| room.0 == place).map(|room| &room.1);
        guarded(|| self.0.step_in_rooms(room, direction))?.give(grid.py())
    }

    /// Lets its `position` catch up for this many seconds.
    #[pyo3(signature = (seconds, **_others))]
    fn glide(&mut self, seconds: f32, _others: Option<Stray>) {
        self.0.glide(seconds);
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> Given<'py> {
        (pyo3::types::PyTuple::empty(py).into_any(), Settings::of(&self.0)).give(py)
    }

    fn __repr__(&self) -> String {
        let (cell, room) = (self.0.cell, self.0.room);
        format!("GridWalker(({}, {}), room=({}, {}))", cell.x, cell.y, room.x, room.y)
    }
}
