//! Reprs that show some of an object's attributes.

use crate::take::Point;
use pyo3::prelude::*;
use pyo3::types::PyFloat;

/// `<title name=value …>`, with numbers cut short.
pub fn described(object: &Bound<'_, PyAny>, mut title: String, names: &[&str]) -> PyResult<String> {
    for &name in names {
        let value = object.getattr(name)?;
        title += &match (value.extract(), value.cast::<PyFloat>()) {
            (Ok(Point(at)), _) => format!(" {name}=({}, {})", short(at.x), short(at.y)),
            (_, Ok(number)) => format!(" {name}={}", short(number.value())),
            _ => format!(" {name}={value:?}"),
        };
    }
    Ok(format!("<{title}>"))
}

fn short(number: impl Into<f64>) -> f64 {
    (number.into() * 1000.0).round() / 1000.0 + 0.0
}

/// Gives each class a repr of its name and these attributes.
macro_rules! reprs {
    ($($class:ident: $($name:ident),*;)*) => {$(
        #[pymethods]
        impl $class {
            fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
                $crate::repr::described(slf, stringify!($class).into(), &[$(stringify!($name)),*])
            }
        }
    )*};
}
