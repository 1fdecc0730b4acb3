//! The attributes and methods that views of several kinds have alike.

/// Read-only properties of a view. `it` is what the first expression finds in the engine.
macro_rules! readings {
    ($class:ty: |$engine:ident, $id:ident| $it:ident = $find:expr;
     $($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        #[pymethods]
        impl $class {$(
            $(#[$doc])*
            #[getter]
            fn $name<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
                slf.read(|$engine, $id| {
                    #[allow(unused_variables)]
                    let $it = $find?;
                    Ok($value)
                })
            }
        )*}
    };
}

/// `settings` and `change`, for a kind of object that the engine can redefine.
macro_rules! redefinable {
    ($class:ty: $object:literal, |$engine:ident, $id:ident| $def:expr, $redefine:ident) => {
        #[pymethods]
        impl $class {
            /// Its settings by name, as it is now. Each is also an attribute that can be set.
            #[getter]
            fn settings<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
                slf.read(|$engine, $id| Ok($crate::setting::Settings::of(&$def)))
            }

            /// Changes several of its settings at once.
            #[pyo3(signature = (**options))]
            fn change(
                slf: &Bound<'_, Self>,
                options: Option<&$crate::take::Keywords>,
            ) -> PyResult<()> {
                let changes = $crate::take::Options::new($object, options);
                $crate::setting::Configured::configure(slf, changes)
            }
        }

        impl $crate::setting::Configured for $class {
            const OBJECT: &str = $object;

            fn setting<'py>(slf: &Bound<'py, Self>, name: &str) -> Given<'py> {
                slf.read(|$engine, $id| Ok($crate::setting::Field::of(&$def, name)))
            }

            fn configure(slf: &Bound<'_, Self>, changes: $crate::take::Options) -> PyResult<()> {
                let def = changes.over(&slf.ask(|$engine, $id| Ok($def))?).parse()?;
                slf.ask(|engine, id| engine.$redefine(id, def))
            }
        }
    };
}

/// The particles of a flock or a soft body, and their arrays.
macro_rules! made_of_particles {
    ($class:ty: $members:path) => {
        #[pymethods]
        impl $class {
            /// Its particles, in the order in which they were made.
            #[getter]
            fn particles(slf: &Bound<'_, Self>) -> super::Bodies {
                super::Bodies::of(slf.world(), $members(slf.id()))
            }

            /// The centres of its particles, as a new array of shape (n, 2).
            #[getter]
            fn positions<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
                Self::particles(slf).positions(slf.py())
            }

            /// The velocities of its particles, as a new array of shape (n, 2).
            #[getter]
            fn velocities<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
                Self::particles(slf).velocities(slf.py())
            }

            #[setter]
            fn set_positions(slf: &Bound<'_, Self>, array: &Bound<'_, PyAny>) -> PyResult<()> {
                Self::particles(slf).set_positions(array)
            }

            #[setter]
            fn set_velocities(slf: &Bound<'_, Self>, array: &Bound<'_, PyAny>) -> PyResult<()> {
                Self::particles(slf).set_velocities(array)
            }
        }
    };
}
