//! Any Python value as plain data, from which serde builds the engine's definitions.

use super::{AnyColor, Area, Bits};
use crate::controller::Controller;
use crate::error::{Error, wrong_type};
use crate::give::exact_json;
use crate::shape::AnyShape;
use crate::view::View;
use crate::world::World;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyIterator, PyString, PyType};
use serde_json::{Map, Number, Value};

/// Deeper than any definition, so a list that holds itself ends here.
const DEEPEST: usize = 12;

/// `key` is the name under which the value is given, and `world` is that of any views in it.
pub fn plain(key: &str, value: &Bound<'_, PyAny>, world: Option<&World>) -> PyResult<Value> {
    Reader { world, depth: 0 }.named(key, value)
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    world: Option<&'a World>,
    depth: usize,
}

impl Reader<'_> {
    /// Some names take more forms in Python than in a file.
    fn named(self, key: &str, value: &Bound<'_, PyAny>) -> PyResult<Value> {
        let shape =
            |value: &Bound<'_, PyAny>| value.extract().map(|AnyShape(shape)| exact_json(&shape));
        match key {
            _ if value.is_none() => self.any(value),
            "color" => value.extract().map(|AnyColor(color)| exact_json(&color)),
            _ if value.is_instance_of::<PyString>() => self.any(value),
            "shape" => shape(value),
            "shapes" => value.try_iter()?.map(|item| shape(&item?)).collect(),
            "bounds" => value.extract().map(|Area(rect)| exact_json(&rect)),
            "mask" | "layers" => value.extract().map(|Bits(bits)| bits.into()),
            _ => self.any(value),
        }
    }

    fn any(self, value: &Bound<'_, PyAny>) -> PyResult<Value> {
        let inner = Self { depth: self.depth + 1, ..self };
        if self.depth > DEEPEST {
            Err(Error::new_err("it is nested too deeply"))
        } else if value.is_none() {
            Ok(Value::Null)
        } else if let Ok(flag) = value.cast::<PyBool>() {
            Ok(flag.is_true().into())
        } else if value.is_instance_of::<PyFloat>() || value.is_instance_of::<PyInt>() {
            number(value)
        } else if let Ok(text) = value.cast::<PyString>() {
            Ok(text.to_str()?.into())
        } else if let Ok(dict) = value.cast::<PyDict>() {
            let entry = |(key, value): (Bound<'_, PyAny>, _)| {
                let key = key.str()?.to_string();
                inner.named(&key, &value).map(|value| (key, value))
            };
            dict.copy()?.iter().map(entry).collect::<PyResult<Map<_, _>>>().map(Value::Object)
        } else if let Ok(controller) = value.cast::<Controller>() {
            Ok(exact_json(&controller.get().0))
        } else if value.is_instance_of::<View>() {
            let world = self.world.ok_or_else(|| wrong_type("(x, y) or a number", value))?;
            Ok(exact_json(&world.handle_of(value)?))
        } else if value.is_instance_of::<PyType>() {
            Err(wrong_type("a value (are its brackets missing?)", value))
        } else if value.len().is_ok() || value.is_instance_of::<PyIterator>() {
            value.try_iter()?.map(|item| inner.any(&item?)).collect()
        } else {
            value.extract::<bool>().map(Value::Bool).or_else(|_| number(value))
        }
    }
}

fn number(value: &Bound<'_, PyAny>) -> PyResult<Value> {
    if !value.is_instance_of::<PyFloat>()
        && let Some(whole) = value.extract().ok().and_then(Number::from_i128)
    {
        return Ok(whole.into());
    }
    let number: f64 = value.extract().map_err(|_| wrong_type("a number", value))?;
    // A division or a `pygame.Vector2` gives floats where counts and cells are meant.
    if let Some(whole) = super::whole(number).filter(|&it| it != 0 || number.is_sign_positive()) {
        return Ok(whole.into());
    }
    let finite = Number::from_f64(number).map(Value::Number);
    finite.ok_or_else(|| Error::new_err(format!("must be finite, not {value}")))
}
