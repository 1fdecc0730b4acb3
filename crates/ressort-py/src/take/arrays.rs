//! Arrays, and anything that NumPy makes one of. They are copied, so none is held.

use super::whole;
use crate::error::{Error, wrong_type};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

/// The shape of an array, and its items.
pub fn numbers<T: Element + Copy>(value: &Bound<'_, PyAny>) -> PyResult<(Vec<usize>, Vec<T>)> {
    static CONVERT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = value.py();
    // NumPy takes a set, a generator or the values of a dict for one object.
    if !value.hasattr(intern!(py, "__getitem__"))? && value.try_iter().is_ok() {
        return numbers(&py.get_type::<PyList>().call1((value,))?);
    }
    let array =
        CONVERT.import(py, "numpy", "require")?.call1((value, T::get_dtype(py), ["C", "A"]))?;
    let array = array.cast_into::<PyArrayDyn<T>>()?;
    Ok((array.shape().to_vec(), array.to_vec()?))
}

/// Any number of rows of `N` numbers.
pub struct Table<const N: usize>(Vec<f32>);

impl<const N: usize> Table<N> {
    pub fn rows<T: From<[f32; N]>>(&self) -> Vec<T> {
        self.0.as_chunks().0.iter().map(|&row| row.into()).collect()
    }

    /// A row for each of `count` things, from as many rows or from one for all.
    pub fn for_each_of<T: From<[f32; N]> + Clone>(
        value: &Bound<'_, PyAny>,
        count: usize,
    ) -> PyResult<Vec<T>> {
        let (shape, items) = numbers(value)?;
        match shape[..] {
            [length] if length == N => Ok(vec![Self(items).rows::<T>().remove(0); count]),
            [0] if count == 0 => Ok(Vec::new()),
            [rows, length] if (rows, length) == (count, N) => Ok(Self(items).rows()),
            _ => Err(misshapen(&format!("({count}, {N})"), &shape)),
        }
    }
}

impl<'py, const N: usize> FromPyObject<'_, 'py> for Table<N> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (shape, items) = numbers(&value)?;
        match shape[..] {
            [0] => Ok(Self(items)),
            [_, length] if length == N => Ok(Self(items)),
            _ => Err(misshapen(&format!("(n, {N})"), &shape)),
        }
    }
}

fn misshapen(wanted: &str, shape: &[usize]) -> PyErr {
    let sides: Vec<_> = shape.iter().map(usize::to_string).collect();
    Error::new_err(format!("expected an array of shape {wanted}, not ({})", sides.join(", ")))
}

/// Rows of whole numbers, which may differ in length.
pub fn integer_rows(rows: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<i32>>> {
    let read = |row: Bound<'_, PyAny>| {
        if let Ok(list) = row.cast_exact::<PyList>()
            && let Ok(values) = list.iter().map(|item| item.extract()).collect()
        {
            return Ok(values);
        }
        let values = numbers::<f64>(&row).ok().filter(|(shape, _)| shape.len() == 1);
        let values = values.and_then(|(_, values)| values.into_iter().map(whole).collect());
        values.ok_or_else(|| wrong_type("a row of whole numbers", &row))
    };
    rows.try_iter()?.map(|row| read(row?)).collect()
}
