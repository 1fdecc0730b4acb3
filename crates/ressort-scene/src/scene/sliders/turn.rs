//! Reading or changing one number of a definition, by the keys that a scene file gives it.
//!
//! A definition goes through serde, so whatever number a file can state, a slider can reach.

use ressort::ParticleDef;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// A number that a slider reaches, as it was before any change.
pub(in crate::scene) struct Found {
    /// None if it is left to the engine.
    pub value: Option<f32>,
    pub whole: bool,
    /// The numbers of the array that it is in, if it is in one.
    pub row: Vec<f32>,
}

/// Why a number was not reached.
#[derive(Debug, thiserror::Error)]
pub(in crate::scene) enum Miss {
    /// What had it has been cut or removed, or there never was any.
    #[error("there is nothing of it to change")]
    Gone,
    #[error("{0}")]
    Refused(String),
}

impl From<String> for Miss {
    fn from(cause: String) -> Self {
        Self::Refused(cause)
    }
}

impl From<ressort::Error> for Miss {
    fn from(error: ressort::Error) -> Self {
        match error {
            ressort::Error::Removed { .. } => Self::Gone,
            _ => error.to_string().into(),
        }
    }
}

pub(in crate::scene) type Outcome = Result<Found, Miss>;

pub(in crate::scene) fn fixed() -> Outcome {
    Err("this is not a number that can change while the scene runs".to_owned().into())
}

/// The place in an array that a key stands for: `x`, `y`, or a number from 1.
pub(in crate::scene) fn index_of(key: &str) -> Option<usize> {
    ["x", "y"]
        .iter()
        .position(|&it| it == key)
        .or_else(|| key.parse::<usize>().ok()?.checked_sub(1))
}

/// A visit to one number.
#[derive(Clone, Copy)]
pub(in crate::scene) struct Turn<'a> {
    /// The way to it.
    pub keys: &'a [String],
    /// What to set it to; with none it is only read.
    pub to: Option<f32>,
    /// Of the many bodies of one section, only the first is visited.
    pub is_trial: bool,
}

impl<'a> Turn<'a> {
    pub fn first_key(&self) -> &'a str {
        self.keys.first().map_or("", String::as_str)
    }

    /// The same visit, within the value of its first key.
    pub fn inward(self) -> Self {
        Self { keys: self.keys.get(1..).unwrap_or_default(), ..self }
    }

    /// Visits a definition, and hands it to `set` if it was changed.
    pub fn on<Def: Serialize + DeserializeOwned, Error: ToString>(
        self,
        def: Def,
        set: impl FnOnce(Def) -> Result<(), Error>,
    ) -> Outcome {
        self.on_value(serde_json::to_value(def).map_err(|error| error.to_string())?, set)
    }

    pub fn on_value<Def: DeserializeOwned, Error: ToString>(
        self,
        mut def: Value,
        set: impl FnOnce(Def) -> Result<(), Error>,
    ) -> Outcome {
        let (mut place, mut row) = (&mut def, Vec::new());
        for key in self.keys {
            row.clear();
            let next = match place {
                Value::Object(table) => table.get_mut(key),
                Value::Array(all) => {
                    row.extend(all.iter().filter_map(Value::as_f64).map(|it| it as f32));
                    index_of(key).and_then(|index| all.get_mut(index))
                }
                _ => None,
            };
            place = next.ok_or_else(|| format!("there is no `{key}` in it that can change"))?;
        }
        if place.is_array() {
            return Err("this is many numbers; choose one, as with `.x` or `.y`".to_owned().into());
        } else if !(place.is_number() || place.is_null()) {
            return fixed();
        }
        let whole = place.is_i64() || place.is_u64();
        let found = Found { value: place.as_f64().map(|it| it as f32), whole, row };
        if let Some(to) = self.to {
            *place = if whole { Value::from(to as i64) } else { Value::from(to) };
            let def = Def::deserialize(def).map_err(|_| format!("{to} is out of its range"))?;
            set(def).map_err(|error| error.to_string())?;
        }
        Ok(found)
    }

    /// Visits a number of the matter of many particles. They may be millions, which serde is too slow
    /// for.
    pub fn on_matter(self, def: &mut ParticleDef) -> Outcome {
        let number = match (self.first_key(), self.keys.len()) {
            ("mass", 1) => &mut def.mass,
            ("bounce", 1) => &mut def.bounce,
            ("friction", 1) => &mut def.friction,
            ("drag", 1) => &mut def.drag,
            ("gravity_scale", 1) => &mut def.gravity_scale,
            _ => return fixed(),
        };
        let value = std::mem::replace(number, self.to.unwrap_or(*number));
        Ok(Found { value: Some(value), whole: false, row: Vec::new() })
    }
}
