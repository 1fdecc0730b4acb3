//! Keyword arguments as a definition of the engine, whose defaults and checks then apply.

use super::plain;
use crate::error::Error;
use crate::give::exact_json;
use crate::world::World;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Serialize, forward_to_deserialize_any};
use serde_json::{Map, Value};

pub type Keywords<'py> = Bound<'py, PyDict>;

/// The `**others` of a call whose arguments are all required. It takes a misspelt keyword, so that
/// the call is refused for the missing one, by its right name; and it refuses any surplus one.
pub enum Stray {}

impl<'py> FromPyObject<'_, 'py> for Stray {
    type Error = PyErr;

    #[cold]
    fn extract(keywords: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let name = keywords.cast::<PyDict>()?.keys().get_item(0)?;
        Err(PyTypeError::new_err(format!("unexpected argument '{name}'")))
    }
}

/// The arguments of one call, on their way to a definition.
pub struct Options<'py> {
    /// The kind of thing being made or changed, for errors.
    object: &'static str,
    given: Vec<(String, Bound<'py, PyAny>)>,
    fields: Map<String, Value>,
    /// The names that have been asked for, to suggest one.
    known: Vec<&'static str>,
}

impl<'py> Options<'py> {
    pub fn new(object: &'static str, keywords: Option<&Keywords<'py>>) -> Self {
        let given = keywords.into_iter().flatten().map(|(key, value)| (key.to_string(), value));
        Self { object, given: given.collect(), fields: Map::new(), known: Vec::new() }
    }

    /// Refuses any keyword that a call with these named arguments was left with.
    #[inline]
    pub fn refuse(
        object: &'static str,
        keywords: Option<&Keywords<'py>>,
        known: &[&'static str],
    ) -> PyResult<()> {
        match keywords {
            None => Ok(()),
            Some(_) => Self { known: known.to_vec(), ..Self::new(object, keywords) }.finish(),
        }
    }

    /// Adds an argument that was given by position.
    pub fn with(mut self, name: &str, value: &Bound<'py, PyAny>) -> Self {
        self.given.insert(0, (name.into(), value.clone()));
        self
    }

    /// Starts from this definition instead of the default.
    pub fn over(mut self, definition: &impl Serialize) -> Self {
        if let Value::Object(fields) = exact_json(definition) {
            self.fields = fields;
        }
        self
    }

    /// Whether this argument is given, and is not `None`.
    pub fn has(&self, name: &str) -> bool {
        self.given.iter().any(|(key, value)| key == name && !value.is_none())
    }

    /// Takes out an argument that is no field of the definition.
    pub fn take(&mut self, name: &'static str) -> Option<Bound<'py, PyAny>> {
        self.known.push(name);
        let place = self.given.iter().position(|(key, _)| key == name)?;
        Some(self.given.remove(place).1)
    }

    /// [`take`](Self::take), converted. `None` counts as not given.
    pub fn take_as<T: FromPyObjectOwned<'py>>(
        &mut self,
        name: &'static str,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.take(name).filter(|value| !value.is_none()) else { return Ok(None) };
        value
            .extract()
            .map(Some)
            .map_err(|error: T::Error| self.about(value.py(), name, error.into()))
    }

    /// Lets the fields of the `Inner` that `Outer` has under `name` be given beside `Outer`'s own.
    pub fn flatten<Outer, Inner>(mut self, name: &'static str) -> PyResult<Self>
    where
        Outer: DeserializeOwned,
        Inner: DeserializeOwned + Serialize,
    {
        let mut inner = match self.take(name) {
            Some(whole) => Self::new(self.object, Some(whole.cast()?)),
            None => Self::new(self.object, None),
        };
        for &field in field_names::<Inner>() {
            if !field_names::<Outer>().contains(&field) {
                inner.given.extend(self.take(field).map(|value| (field.into(), value)));
            }
        }
        self.fields.insert(name.into(), exact_json(&inner.parse::<Inner>()?));
        Ok(self)
    }

    pub fn parse<T: DeserializeOwned>(mut self) -> PyResult<T> {
        let mut fields = std::mem::take(&mut self.fields);
        for &name in field_names::<T>() {
            if let Some(value) = self.take(name) {
                fields.insert(name.into(), self.plain(name, &value, None)?);
            }
        }
        let object = self.object;
        self.finish().and_then(|()| parsed(object, fields.into()))
    }

    /// Refuses whatever has not been taken.
    pub fn finish(self) -> PyResult<()> {
        self.given
            .first()
            .map_or(Ok(()), |(name, _)| Err(unexpected(self.object, name, self.known)))
    }

    pub fn plain(
        &self,
        name: &str,
        value: &Bound<'py, PyAny>,
        world: Option<&World>,
    ) -> PyResult<Value> {
        plain(name, value, world).map_err(|error| self.about(value.py(), name, error))
    }

    /// The same error, naming the object and the field.
    pub fn about(&self, py: Python<'_>, name: &str, error: PyErr) -> PyErr {
        PyErr::from_type(
            error.get_type(py),
            format!("{}: {name}: {}", self.object, error.value(py)),
        )
    }
}

#[cold]
fn unexpected(object: &str, name: &str, mut known: Vec<&str>) -> PyErr {
    let likeness = |known: &str| strsim::jaro_winkler(known, name);
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).copied();
    let hint = match nearest.filter(|nearest| likeness(nearest) > 0.8) {
        Some(nearest) if nearest == name => "It is given twice.".into(),
        Some(nearest) => format!("Did you mean '{nearest}'?"),
        None => {
            known.sort_unstable();
            known.dedup();
            format!("It takes {}.", known.join(", "))
        }
    };
    PyTypeError::new_err(format!("{object}: unexpected argument '{name}'. {hint}"))
}

/// Refuses an argument of a function that is written in Python, in the same words.
#[pyfunction]
pub fn _refuse(function: &str, name: &str, known: Vec<String>) -> PyResult<()> {
    Err(unexpected(function, name, known.iter().map(String::as_str).collect()))
}

/// Plain data as a value of the engine, or an error in Python's words.
pub fn parsed<T: DeserializeOwned>(object: &str, value: Value) -> PyResult<T> {
    const WORDS: [(&str, &str); 11] = [
        ("f32", "a number"),
        ("f64", "a number"),
        ("i32", "a whole number"),
        ("i64", "a whole number"),
        ("u8", "a whole number from 0 to 255"),
        ("u32", "a whole number, 0 or more"),
        ("u64", "a whole number, 0 or more"),
        ("a sequence of 2 u32 values", "(columns, rows)"),
        ("a sequence of 2 i32 values", "(column, row)"),
        ("a boolean", "True or False"),
        ("a sequence of 2 f32 values", "(x, y)"),
    ];
    serde_path_to_error::deserialize(value).map_err(|error| {
        let reworded = |text: String, (rust, python): &(&str, &str)| {
            text.replace(&format!("expected {rust}"), &format!("expected {python}"))
        };
        let cause = WORDS.iter().fold(error.inner().to_string(), reworded);
        let text = match error.path().iter().next() {
            Some(_) => format!("{object}: {}: {cause}", error.path()),
            None => format!("{object}: {cause}"),
        };
        let of_type = ["invalid type", "invalid length", "unknown field", "missing field"];
        match of_type.iter().any(|start| cause.starts_with(start)) {
            true => PyTypeError::new_err(text),
            false => Error::new_err(text),
        }
    })
}

/// The fields of a struct, as it tells them to a deserializer.
pub fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Listener<'a>(&'a mut &'static [&'static str]);

    impl<'de> de::Deserializer<'de> for Listener<'_> {
        type Error = de::value::Error;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
            Err(de::Error::custom("only the names are wanted"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Self::Error> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut names: &[&str] = &[];
    T::deserialize(Listener(&mut names)).ok();
    names
}
