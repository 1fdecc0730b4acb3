//! The engine's values as Python's: vectors as tuples, handles as views, results as the
//! dataclasses of the package, and whatever comes in numbers as NumPy arrays of their own memory.

mod data;

pub use data::{exact_json, json, json_field};

use crate::world::World;
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use ressort::{Collider, Color, Handle, IVec2, Rect, UVec2, Vec2, Zone};
use serde_json::Value;

pub type Given<'py> = PyResult<Bound<'py, PyAny>>;

/// What a conversion has at hand: the interpreter, and for a handle also its world.
pub trait Context<'py>: Copy {
    fn python(self) -> Python<'py>;

    fn view(self, _: Handle) -> Option<Given<'py>> {
        None
    }
}

impl<'py> Context<'py> for Python<'py> {
    fn python(self) -> Python<'py> {
        self
    }
}

impl<'py> Context<'py> for &Bound<'py, World> {
    fn python(self) -> Python<'py> {
        self.py()
    }

    fn view(self, handle: Handle) -> Option<Given<'py>> {
        Some(handle.give(self))
    }
}

pub trait Give<'py, C> {
    fn give(self, context: C) -> Given<'py>;
}

/// Calls the class of this name in the package with these values.
macro_rules! record {
    ($context:expr, $name:ident $(, $value:expr)* $(,)?) => {{
        static CLASS: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        CLASS
            .import($crate::give::Context::python($context), "ressort", stringify!($name))?
            .call1(($($crate::give::Give::give($value, $context)?,)*))
    }};
}

/// Implements `Give` for types that need no world.
macro_rules! gives {
    ($($type:ty => |$it:pat_param, $py:ident| $body:expr;)*) => {$(
        impl<'py, C: $crate::give::Context<'py>> $crate::give::Give<'py, C> for $type {
            #[inline]
            fn give(self, context: C) -> $crate::give::Given<'py> {
                let ($it, $py) = (self, context.python());
                $body
            }
        }
    )*};
}

/// Implements `Give` for types that hold handles.
macro_rules! gives_in_world {
    ($($type:ty => |$it:pat_param, $world:ident| $body:expr;)*) => {$(
        impl<'py> $crate::give::Give<'py, &Bound<'py, $crate::world::World>> for $type {
            fn give(self, $world: &Bound<'py, $crate::world::World>) -> $crate::give::Given<'py> {
                let $it = self;
                $body
            }
        }
    )*};
}

/// Implements `Give` for types that PyO3 converts by itself.
macro_rules! gives_as_is {
    ($($type:ty),*) => { gives!($($type => |it, py| pyo3::IntoPyObjectExt::into_bound_py_any(it, py);)*); };
}

/// Read-only properties of a class that wraps a plain value.
macro_rules! properties {
    ($class:ty: |$this:ident| $($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        #[pymethods]
        impl $class {$(
            $(#[$doc])*
            #[getter]
            fn $name<'py>(&self, py: Python<'py>) -> $crate::give::Given<'py> {
                let $this = self;
                $crate::give::Give::give($value, py)
            }
        )*}
    };
}

gives_as_is!(bool, i32, i64, u32, u64, usize, f32, f64, String, &str, &std::path::Path);

gives! {
    () => |(), py| Ok(py.None().into_bound(py));
    Bound<'py, PyAny> => |it, _py| Ok(it);
    Vec2 => |it, py| (it.x, it.y).into_bound_py_any(py);
    IVec2 => |it, py| (it.x, it.y).into_bound_py_any(py);
    UVec2 => |it, py| (it.x, it.y).into_bound_py_any(py);
    Rect => |Rect { min, size }, py| (min.x, min.y, size.x, size.y).into_bound_py_any(py);
    Color => |Color([r, g, b, a]), py| (r, g, b, a).into_bound_py_any(py);
    ressort::Side => |it, py| json(&it).give(py);
    ressort::Way => |it, py| record!(py, Way, it.aim, it.distance);
    ressort::geometry::ShapeHit => |it, py| {
        record!(py, Contact, it.point, it.normal, it.distance, ())
    };
    ressort::Energy => |it, py| {
        let ressort::Energy { kinetic, gravitational, elastic, momentum, .. } = it;
        record!(py, Energy, it.total(), kinetic, gravitational, elastic, momentum, it.angular_momentum)
    };
}

gives_in_world! {
    ressort::Hit => |it, world| {
        record!(world, Contact, it.point, it.normal, it.distance, it.collider)
    };
    Collider => |it, world| match it {
        Collider::Cell { map, cell } => record!(world, Cell, map, cell),
        Collider::Solid(id) => id.give(world),
        Collider::Character(id) => id.give(world),
        Collider::Particle(id) => id.give(world),
        Collider::Link(id) => id.give(world),
        Collider::Zone(id) => id.give(world),
        _ => record!(world, RoomEdge),
    };
    Zone => |it, world| match it {
        Zone::Shape(id) => id.give(world),
        Zone::Tiles { map, value } => record!(world, TileZone, map, value),
        Zone::Cell { map, column, row } => record!(world, Cell, map, IVec2::new(column, row)),
    };
}

impl<'py, C: Context<'py>, T: Give<'py, C>> Give<'py, C> for Option<T> {
    fn give(self, context: C) -> Given<'py> {
        self.map_or_else(|| ().give(context), |value| value.give(context))
    }
}

impl<'py, C: Context<'py>, T: Give<'py, C>> Give<'py, C> for Vec<T> {
    fn give(self, context: C) -> Given<'py> {
        let items: PyResult<Vec<_>> = self.into_iter().map(|item| item.give(context)).collect();
        Ok(PyList::new(context.python(), items?)?.into_any())
    }
}

impl<'py, C: Context<'py>, A: Give<'py, C>, B: Give<'py, C>> Give<'py, C> for (A, B) {
    fn give(self, context: C) -> Given<'py> {
        (self.0.give(context)?, self.1.give(context)?).into_bound_py_any(context.python())
    }
}

/// An array with one axis.
pub struct Column<T>(pub Vec<T>);

/// An array with a row of `N` for each item.
pub struct Rows<T, const N: usize>(pub Vec<[T; N]>);

/// Floats leave as `f64`, since pygame takes no `float32` for a number.
#[inline]
pub fn wide<const N: usize>(row: impl Into<[f32; N]>) -> [f64; N] {
    row.into().map(f64::from)
}

/// A point that the engine's bulk reads widen as they go.
pub struct WidePoint([f64; 2]);

impl From<Vec2> for WidePoint {
    #[inline]
    fn from(point: Vec2) -> Self {
        Self(wide(point))
    }
}

impl From<Vec<WidePoint>> for Rows<f64, 2> {
    /// This keeps the memory, and copies nothing.
    fn from(points: Vec<WidePoint>) -> Self {
        Self(points.into_iter().map(|point| point.0).collect())
    }
}

impl<const N: usize> Rows<f64, N> {
    pub fn of(items: impl IntoIterator<Item = impl Into<[f32; N]>>) -> Self {
        Self(items.into_iter().map(wide).collect())
    }
}

impl<'py, C: Context<'py>, T: Element> Give<'py, C> for Column<T> {
    fn give(self, context: C) -> Given<'py> {
        Ok(PyArray1::from_vec(context.python(), self.0).into_any())
    }
}

impl<'py, C: Context<'py>, T: Element, const N: usize> Give<'py, C> for Rows<T, N> {
    fn give(self, context: C) -> Given<'py> {
        let shape = [self.0.len(), N];
        Ok(PyArray1::from_vec(context.python(), self.0.into_flattened()).reshape(shape)?.into_any())
    }
}

impl<'py, C: Context<'py>> Give<'py, C> for Value {
    fn give(self, context: C) -> Given<'py> {
        (&self).give(context)
    }
}

impl<'py, C: Context<'py>> Give<'py, C> for &Value {
    fn give(self, context: C) -> Given<'py> {
        let py = context.python();
        match self {
            Value::Null => ().give(py),
            Value::Bool(flag) => flag.give(py),
            Value::String(text) => text.as_str().give(py),
            Value::Number(number) => match (number.as_i64(), number.as_u64()) {
                (Some(whole), _) => whole.give(py),
                (_, Some(whole)) => whole.give(py),
                _ => number.as_f64().give(py),
            },
            Value::Array(items) => {
                let items: PyResult<Vec<_>> = items.iter().map(|it| it.give(context)).collect();
                Ok(PyTuple::new(py, items?)?.into_any())
            }
            Value::Object(entries) => {
                let handle = <Handle as serde::Deserialize>::deserialize(self).ok();
                if let Some(view) = handle.and_then(|handle| context.view(handle)) {
                    return view;
                }
                let dict = PyDict::new(py);
                for (key, value) in entries {
                    dict.set_item(key, value.give(context)?)?;
                }
                Ok(dict.into_any())
            }
        }
    }
}
