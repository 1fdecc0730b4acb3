//! The engine's definitions as plain data, whole or a field at a time.

use serde::ser::{self, Impossible, Serialize, SerializeStruct};
use serde_json::{Error, Value};

/// A definition as plain data, in which an `f32` of 0.8 reads as 0.8.
pub fn json(definition: &(impl Serialize + ?Sized)) -> Value {
    let mut value = exact_json(definition);
    shorten(&mut value);
    value
}

/// The same, for what only the engine will read.
pub fn exact_json(definition: &(impl Serialize + ?Sized)) -> Value {
    serde_json::to_value(definition).unwrap_or_default()
}

fn shorten(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        Value::Number(number) if number.is_f64() => {
            let wide = number.as_f64().filter(|&wide| f64::from(wide as f32) == wide);
            let inexact = wide.filter(|&wide| f64::from(wide as i16) != wide);
            if let Some(Ok(short)) = inexact.map(|wide| (wide as f32).to_string().parse::<f64>()) {
                *value = short.into();
            }
        }
        _ => {}
    }
}

/// One field of a struct, at no cost for the others.
pub fn json_field(definition: &impl Serialize, name: &str) -> Value {
    definition.serialize(Picker { name, found: Value::Null }).unwrap_or_default()
}

struct Picker<'a> {
    name: &'a str,
    found: Value,
}

impl SerializeStruct for Picker<'_> {
    type Ok = Value;
    type Error = Error;

    fn serialize_field<T>(&mut self, name: &'static str, value: &T) -> Result<(), Error>
    where
        T: Serialize + ?Sized,
    {
        if name == self.name {
            self.found = json(value);
        }
        Ok(())
    }

    fn end(self) -> Result<Value, Error> {
        Ok(self.found)
    }
}

/// The methods of a serializer for what has no fields, and their types.
macro_rules! refusals {
    ($($method:ident$(<$T:ident>)?($($argument:ty),*) $(-> $state:ident)?;)*) => {$(
        $(type $state = Impossible<Value, Error>;)?

        fn $method$(<$T: Serialize + ?Sized>)?(self $(, _: $argument)*) -> refusals!(@$($state)?) {
            Err(ser::Error::custom("it is no struct"))
        }
    )*};
    (@) => { Result<Value, Error> };
    (@$state:ident) => { Result<Self::$state, Error> };
}

impl ser::Serializer for Picker<'_> {
    type Ok = Value;
    type Error = Error;
    type SerializeStruct = Self;

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    refusals! {
        serialize_bool(bool); serialize_char(char); serialize_str(&str); serialize_bytes(&[u8]);
        serialize_i8(i8); serialize_i16(i16); serialize_i32(i32); serialize_i64(i64);
        serialize_u8(u8); serialize_u16(u16); serialize_u32(u32); serialize_u64(u64);
        serialize_f32(f32); serialize_f64(f64); serialize_none(); serialize_some<T>(&T);
        serialize_unit(); serialize_unit_struct(&str); serialize_unit_variant(&str, u32, &str);
        serialize_newtype_struct<T>(&str, &T); serialize_newtype_variant<T>(&str, u32, &str, &T);
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> SerializeTupleVariant;
        serialize_struct_variant(&str, u32, &str, usize) -> SerializeStructVariant;
    }
}
