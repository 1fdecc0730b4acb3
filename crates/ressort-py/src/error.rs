//! Refusals as Python exceptions.

use pyo3::create_exception;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

create_exception!(ressort, Error, PyValueError, "A call was refused, and changed nothing.");
create_exception!(ressort, RemovedError, Error, "The object is no longer in its world.");
create_exception!(ressort, FileError, Error, "A level, a scene or a script cannot be read.");

/// A `Result` of the engine, as one of Python.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for ressort::Result<T> {
    #[inline]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(raised)
    }
}

#[cold]
pub fn raised(error: ressort::Error) -> PyErr {
    match error {
        ressort::Error::Removed { object } => {
            RemovedError::new_err(format!("this {object} has been removed from its world"))
        }
        _ => Error::new_err(error.to_string()),
    }
}

/// A file that is not there is the error that `open` would give.
pub fn unreadable(path: &Path, error: impl Display) -> PyErr {
    const NO_SUCH_FILE: i32 = 2;
    match path.try_exists() {
        Ok(false) => PyOSError::new_err((NO_SUCH_FILE, error.to_string())),
        _ => FileError::new_err(error.to_string()),
    }
}

#[cold]
pub fn wrong_type(wanted: &str, found: &Bound<'_, PyAny>) -> PyErr {
    let text = found.repr().map(|text| text.to_string()).unwrap_or_default();
    let short: String = text.chars().take(60).collect();
    let more = if short.len() < text.len() { "..." } else { "" };
    PyTypeError::new_err(format!("expected {wanted}, not {short}{more}"))
}

/// Runs engine code. A bug in it becomes an exception that `except Exception` catches.
#[inline(always)]
pub fn guarded<T>(work: impl FnOnce() -> ressort::Result<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(bug)?.or_raise()
}

#[cold]
fn bug(panic: Box<dyn std::any::Any + Send>) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
    PyRuntimeError::new_err(format!("a bug in ressort: {cause}"))
}
