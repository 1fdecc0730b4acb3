//! The events of a step. Their classes are in `python/ressort/_events.py`.

use crate::give::{Give, Given};
use crate::world::World;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use ressort::Event;
use std::sync::OnceLock;

/// Each variant becomes the class of its name, with these fields in this order, the body first.
macro_rules! events {
    ($($variant:ident { $($field:ident),* })*) => {
        gives_in_world! {
            Event => |event, world| match event {
                $(Event::$variant { $($field),* } => record!(world, $variant $(, $field)*),)*
                _ => record!(world, OtherEvent, event.body(), format!("{event:?}")),
            };
        }
    };
}

events! {
    Landed { character, hit, speed }
    Hit { character, hit, speed }
    Jumped { character }
    Dashed { character }
    Crushed { character, by, against }
    Embedded { character }
    LeftRoom { character, side }
    Impact { particle, hit, speed }
    Broke { particle, link, point }
    Crashed { body, attractor, point, speed }
    Merged { particle, into }
    SetAside { body }
    Arrived { body }
    Stuck { body }
    Unreachable { body }
    Entered { body, zone, tag, cell }
    Exited { body, zone, tag }
}

/// The events of a step, to be used as a list.
///
/// In a world that carries no `data`, they cost nothing until they are looked at.
#[pyclass(frozen, sequence, module = "ressort")]
pub struct Events {
    world: Py<World>,
    events: Vec<Event>,
    /// The views of what the step removed, which keep their `data` for these events.
    departed: Vec<Py<PyAny>>,
    list: OnceLock<Py<PyAny>>,
}

impl Events {
    pub fn new(
        world: &Bound<'_, World>,
        events: Vec<Event>,
        departed: Vec<Py<PyAny>>,
    ) -> PyResult<Self> {
        let events =
            Self { world: world.clone().unbind(), events, departed, list: OnceLock::new() };
        // Only a view keeps the data of something that is removed before its event is read.
        if !events.events.is_empty() && world.get().carries_anything() {
            events.list(world.py())?;
        }
        Ok(events)
    }

    fn list<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        if let Some(list) = self.list.get() {
            return Ok(list.bind(py));
        }
        let list = self.events.clone().give(self.world.bind(py))?.unbind();
        Ok(self.list.get_or_init(|| list).bind(py))
    }
}

#[pymethods]
impl Events {
    fn __len__(&self) -> usize {
        self.events.len()
    }

    fn __getitem__<'py>(&self, index: Bound<'py, PyAny>) -> Given<'py> {
        self.list(index.py())?.get_item(index)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Given<'py> {
        Ok(self.list(py)?.try_iter()?.into_any())
    }

    fn __eq__(&self, other: Bound<'_, PyAny>) -> PyResult<bool> {
        self.list(other.py())?.eq(other)
    }

    fn __add__<'py>(&self, other: Bound<'py, PyAny>) -> Given<'py> {
        let py = other.py();
        self.list(py)?.add(py.get_type::<pyo3::types::PyList>().call1((other,))?)
    }

    fn __radd__<'py>(&self, other: Bound<'py, PyAny>) -> Given<'py> {
        other.add(self.list(other.py())?)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(self.list(py)?.repr()?.to_string())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Given<'py> {
        let arguments = (self.list(py)?,).into_pyobject(py)?.into_any();
        (py.get_type::<pyo3::types::PyList>().into_any(), arguments).give(py)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.world)?;
        self.departed.iter().try_for_each(|view| visit.call(view))?;
        visit.call(self.list.get())
    }
}
