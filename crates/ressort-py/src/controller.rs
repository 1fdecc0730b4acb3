//! The controllers of characters, as values.

use crate::give::{Give, Given, json};
use crate::setting::{Configured, Field, Settings};
use crate::take::{Keywords, Options};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// What turns a character's input into motion. It is a value: see `replace`.
#[pyclass(frozen, subclass, eq, module = "ressort")]
#[derive(PartialEq)]
pub struct Controller(pub ressort::Controller);

/// Runs, jumps, climbs, swims and dashes.
///
/// What is left out follows from the character's size and the world's gravity.
///
/// >>> rs.Platformer(run_speed=120).replace(air_jumps=1)
/// Platformer(air_jumps=1, run_speed=120.0)
#[pyclass(frozen, extends = Controller, module = "ressort")]
pub struct Platformer;

/// Walks wherever the input points, no faster on a diagonal, and ignores gravity.
#[pyclass(frozen, extends = Controller, module = "ressort")]
pub struct TopDown;

macro_rules! constructors {
    ($($class:ident $name:literal),*) => {$(
        #[pymethods]
        impl $class {
            #[new]
            #[pyo3(signature = (**options))]
            fn new(options: Option<&Keywords>) -> PyResult<PyClassInitializer<Self>> {
                Ok(Self::holding(Options::new($name, options).parse()?))
            }
        }

        impl Configured for $class {
            const OBJECT: &str = $name;

            fn setting<'py>(slf: &Bound<'py, Self>, name: &str) -> Given<'py> {
                match &slf.as_super().get().0 {
                    ressort::Controller::$class(def) => Field::of(def, name).give(slf.py()),
                    _ => ().give(slf.py()),
                }
            }

            fn configure(_: &Bound<'_, Self>, _: Options) -> PyResult<()> {
                let way = "hero.controller = hero.controller.replace(...)";
                Err(PyAttributeError::new_err(format!("a controller cannot be changed; write {way}")))
            }
        }

        impl $class {
            fn holding(def: ressort::$class) -> PyClassInitializer<Self> {
                PyClassInitializer::from(Controller(def.into())).add_subclass(Self)
            }
        }
    )*};
}

constructors!(Platformer "platformer", TopDown "top-down");

gives! {
    ressort::Controller => |it, py| Ok(match it {
        ressort::Controller::Platformer(def) => Bound::new(py, Platformer::holding(def))?.into_any(),
        ressort::Controller::TopDown(def) => Bound::new(py, TopDown::holding(def))?.into_any(),
    });
}

#[pymethods]
impl Controller {
    /// Its settings by name. Those that are None follow from the character.
    #[getter]
    fn settings<'py>(&self, py: Python<'py>) -> Given<'py> {
        let fields = match &self.0 {
            ressort::Controller::Platformer(def) => json(def),
            ressort::Controller::TopDown(def) => json(def),
        };
        Settings(fields).give(py)
    }

    /// A controller like this one, with these settings changed.
    #[pyo3(signature = (**options))]
    fn replace<'py>(slf: &Bound<'py, Self>, options: Option<&Keywords<'py>>) -> Given<'py> {
        let settings = slf.get().settings(slf.py())?.cast_into::<PyDict>()?;
        options.map(|options| settings.update(options.as_mapping())).transpose()?;
        slf.get_type().call((), Some(&settings))
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        PyTuple::new(py, self.settings(py)?.cast_into::<PyDict>()?.values())?.hash()
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> Given<'py> {
        (PyTuple::empty(py).into_any(), self.settings(py)?).give(py)
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let usual = slf.get_type().call0()?.getattr("settings")?;
        let mut changed = Vec::new();
        for (name, value) in slf.get().settings(slf.py())?.cast_into::<PyDict>()? {
            if value.ne(usual.get_item(&name)?)? {
                changed.push(format!("{name}={value:?}"));
            }
        }
        Ok(format!("{}({})", slf.get_type().name()?, changed.join(", ")))
    }
}
