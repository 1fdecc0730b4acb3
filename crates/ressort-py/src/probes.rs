//! Things that watch a world, and are no part of its state.

use crate::error::{Error, OrRaise};
use crate::give::{Give, Given, Rows};
use crate::pickle::{damaged, loader};
use crate::take::{AnyColor, Area, Cell, Keywords, Options, Point, Stray};
use crate::view::{Body, Live};
use crate::world::World;
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};
use ressort::{Color, DrawLayer};
use serde::{Deserialize, Serialize};

/// The last places of a body. Call `record` after each step, and draw it among the `marks`.
#[pyclass(module = "ressort")]
pub struct Trail {
    world: Py<World>,
    trail: ressort::Trail,
    color: Color,
}

impl Trail {
    pub fn draw(&self, layer: &mut DrawLayer) {
        self.trail.draw(layer, self.color);
    }
}

properties! { Trail: |this|
    /// The places, oldest first, as an array.
    points: Rows::of(this.trail.points()),
    /// The stretches that the body really went along, as rows of (x, y, x, y).
    segments: Rows::of(this.trail.segments().map(|(a, b)| [a.x, a.y, b.x, b.y])),
}

#[pymethods]
impl Trail {
    #[new]
    #[pyo3(signature = (body, length, **options))]
    fn new(body: &Bound<'_, Body>, length: usize, options: Option<&Keywords>) -> PyResult<Self> {
        let mut options = Options::new("trail", options);
        let color = options.take_as("color")?.map_or(Color::PARTICLE, |AnyColor(color)| color);
        options.finish()?;
        let trail = ressort::Trail::new(body.id(), length);
        Ok(Self { world: body.world().clone().unbind(), trail, color })
    }

    /// Notes where the body is.
    fn record(&mut self, py: Python<'_>) -> PyResult<()> {
        self.world.get().ask(py, |engine| {
            self.trail.record(engine);
            Ok(())
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Given<'py> {
        Probe::Trail(self.trail.clone(), self.color).reduced(py, Some(&self.world))
    }

    fn __repr__(&self) -> String {
        format!("<Trail of {} points>", self.trail.points().count())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.world)
    }
}

/// The acceleration of a body at rest, over a grid of `size` columns and rows on an area.
///
/// >>> world = rs.World()
/// >>> suns = [world.add_attractor((x, 0), strength=1e4) for x in (-50, 50)]
/// >>> field = rs.FieldMap((-100, -100, 200, 200), (21, 21))
/// >>> field.sample(world)
/// True
/// >>> [point.stable for point in field.equilibria]
/// [False]
#[pyclass(module = "ressort")]
pub struct FieldMap(pub ressort::FieldMap);

gives! {
    ressort::Equilibrium => |it, py| record!(py, Equilibrium, it.position, it.stable);
}

properties! { FieldMap: |this|
    /// The (x, y, width, height) that it covers.
    area: this.0.area(),
    /// The place of each sample, row after row, as an array.
    points: Rows::of(this.0.samples().map(|sample| sample.0)),
    /// The acceleration at each of the `points`.
    accelerations: Rows::of(this.0.samples().map(|sample| sample.1)),
    /// A list of the places where a body at rest feels nothing.
    equilibria: this.0.equilibria().to_vec(),
}

#[pymethods]
impl FieldMap {
    #[new]
    #[pyo3(signature = (area, size, **_others))]
    fn new(area: Area, size: Cell, _others: Option<Stray>) -> PyResult<Self> {
        ressort::FieldMap::new(area.0, size.0.as_uvec2()).or_raise().map(Self)
    }

    /// Brings it up to date, and says whether it had to. A `subject` adds its force and springs.
    #[pyo3(signature = (world, subject=None, **others))]
    fn sample(
        &mut self,
        world: &Bound<'_, World>,
        subject: Option<Bound<'_, PyAny>>,
        others: Option<&Keywords>,
    ) -> PyResult<bool> {
        Options::refuse("sample", others, &["world", "subject"])?;
        self.0.subject = subject.map(|subject| world.get().id_of(&subject)).transpose()?;
        world.get().ask(world.py(), |engine| engine.sample_field(&mut self.0))
    }

    /// The acceleration at any point, from the sources as they were last sampled.
    #[pyo3(signature = (point, **_others))]
    fn at<'py>(&self, py: Python<'py>, point: Point, _others: Option<Stray>) -> Given<'py> {
        self.0.at(point.0).give(py)
    }
}

/// Counts the agents that cross the line from `a` to `b`. Call `record` after each tick.
#[pyclass(module = "ressort")]
pub struct FlowMeter(ressort::FlowMeter);

properties! { FlowMeter: |this|
    /// The line's ends.
    line: (this.0.line()[0], this.0.line()[1]),
    /// How many have got across. One that crosses the other way cancels one.
    count: this.0.count(),
    /// Agents a second, from the first crossing to the last. None until there are two.
    flow: this.0.flow(),
    /// The flow for each unit of the line's length.
    specific_flow: this.0.specific_flow(),
}

#[pymethods]
impl FlowMeter {
    #[new]
    #[pyo3(signature = (a, b, **_others))]
    fn new(a: Point, b: Point, _others: Option<Stray>) -> PyResult<Self> {
        ressort::FlowMeter::new(a.0, b.0).or_raise().map(Self)
    }

    /// Takes in the tick that has just run.
    #[pyo3(signature = (world, **_others))]
    fn record(&mut self, world: &Bound<'_, World>, _others: Option<Stray>) -> PyResult<()> {
        world.get().ask(world.py(), |engine| {
            engine.measure_flow(&mut self.0);
            Ok(())
        })
    }
}

/// Counts the agents whose centres are in an area. Call `record` after each tick.
#[pyclass(module = "ressort")]
pub struct Census(ressort::Census);

properties! { Census: |this|
    /// Its (x, y, width, height).
    area: this.0.area(),
    /// How many are in it.
    count: this.0.count(),
    /// How many are in it, for each unit of area.
    density: this.0.density(),
    /// The greatest density so far.
    peak_density: this.0.peak_density(),
    /// The mean speed of those in it, or None.
    mean_speed: this.0.mean_speed(),
    /// The world's time at which the last one left. None while anyone is in it.
    time_to_empty: this.0.time_to_empty(),
}

#[pymethods]
impl Census {
    #[new]
    #[pyo3(signature = (area, **_others))]
    fn new(area: Area, _others: Option<Stray>) -> PyResult<Self> {
        ressort::Census::new(area.0).or_raise().map(Self)
    }

    /// Takes in the tick that has just run.
    #[pyo3(signature = (world, **_others))]
    fn record(&mut self, world: &Bound<'_, World>, _others: Option<Stray>) -> PyResult<()> {
        world.get().ask(world.py(), |engine| {
            engine.take_census(&mut self.0);
            Ok(())
        })
    }
}

gives! {
    ressort_scene::Measure => |it, py| Ok(match it {
        ressort_scene::Measure::Line(meter) => Bound::new(py, FlowMeter(meter))?.into_any(),
        ressort_scene::Measure::Area(census) => Bound::new(py, Census(census))?.into_any(),
    });
}

reprs! {
    FieldMap: area;
    FlowMeter: count, flow;
    Census: count, peak_density, time_to_empty;
}

/// What a pickle holds of any of these, as CBOR: that keeps every float as it is.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Probe {
    Trail(ressort::Trail, Color),
    FieldMap(Box<ressort::FieldMap>),
    FlowMeter(ressort::FlowMeter),
    Census(ressort::Census),
}

impl Probe {
    fn reduced<'py>(&self, py: Python<'py>, world: Option<&Py<World>>) -> Given<'py> {
        let bytes = minicbor_serde::to_vec(self).map_err(|it| Error::new_err(it.to_string()))?;
        (loader(py, "_load_probe")?, (bytes, world)).into_bound_py_any(py)
    }
}

macro_rules! pickled {
    ($($class:ident),*) => {$(
        #[pymethods]
        impl $class {
            fn __reduce__<'py>(&self, py: Python<'py>) -> Given<'py> {
                Probe::$class(self.0.clone().into()).reduced(py, None)
            }
        }
    )*};
}

pickled!(FieldMap, FlowMeter, Census);

/// A [`loader`].
#[pyfunction]
pub fn _load_probe<'py>(probe: &[u8], world: &Bound<'py, PyAny>) -> Given<'py> {
    let py = world.py();
    match minicbor_serde::from_slice(probe).map_err(damaged)? {
        Probe::Trail(trail, color) => {
            Trail { world: world.extract()?, trail, color }.into_bound_py_any(py)
        }
        Probe::FieldMap(map) => FieldMap(*map).into_bound_py_any(py),
        Probe::FlowMeter(meter) => FlowMeter(meter).into_bound_py_any(py),
        Probe::Census(census) => Census(census).into_bound_py_any(py),
    }
}
