//! What the pickles of several classes share.

use crate::error::Error;
use crate::give::Given;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;

/// The function of this module that a pickle is to call. Pickles hold its name, so it must keep that
/// and its arguments.
pub fn loader<'py>(py: Python<'py>, name: &str) -> Given<'py> {
    py.import("ressort._ressort")?.getattr(name)
}

/// A value of the engine, as text.
pub fn written(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| Error::new_err(error.to_string()))
}

pub fn read_back<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).map_err(damaged)
}

pub fn damaged(error: impl Display) -> PyErr {
    Error::new_err(format!("a damaged pickle: {error}"))
}
