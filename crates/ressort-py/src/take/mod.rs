//! Python's values as the engine's.

mod arrays;
mod options;
mod plain;

pub use arrays::{Table, integer_rows, numbers};
pub use options::{_refuse, Keywords, Options, Stray, field_names, parsed};
pub use plain::plain;

use crate::error::{Error, wrong_type};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ressort::{Color, IVec2, Rect, Vec2};

/// The items of a sequence of just this length.
#[inline]
fn items<'py, T, const N: usize>(value: &Bound<'py, PyAny>) -> Option<[T; N]>
where
    T: Copy + Default + for<'a> FromPyObject<'a, 'py>,
{
    let mut items = [T::default(); N];
    if let Ok(tuple) = value.cast_exact::<PyTuple>() {
        (tuple.len() == N).then_some(())?;
        for (index, item) in items.iter_mut().enumerate() {
            *item = tuple.get_borrowed_item(index).ok()?.extract().ok()?;
        }
    } else {
        (value.len().ok()? == N).then_some(())?;
        for (index, item) in items.iter_mut().enumerate() {
            *item = value.get_item(index).ok()?.extract().ok()?;
        }
    }
    Some(items)
}

/// Declares an argument type that is read by a function that gives an `Option`.
macro_rules! arguments {
    ($($(#[$doc:meta])* $name:ident($inner:ty), $wanted:literal, |$value:ident| $read:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default)]
        pub struct $name(pub $inner);

        impl<'py> FromPyObject<'_, 'py> for $name {
            type Error = PyErr;

            #[inline]
            fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
                let $value = &*value;
                $read.map(Self).ok_or_else(|| wrong_type($wanted, $value))
            }
        }
    )*};
}

arguments! {
    /// Any two numbers.
    Point(Vec2), "(x, y)", |value| items(value).map(Vec2::from_array);
    /// One number for both axes, or two.
    Size(Vec2), "a number or (width, height)", |value| {
        items(value).map(Vec2::from_array).or_else(|| value.extract().ok().map(Vec2::splat))
    };
    /// Two whole numbers, which a `pygame.Vector2` holds as floats.
    Cell(IVec2), "two whole numbers", |value| {
        items(value).and_then(|[x, y]| Some(IVec2::new(whole(x)?, whole(y)?)))
    };
    /// Any four numbers, or a corner and a size.
    Area(Rect), "(x, y, width, height)", |value| {
        let halves = || items(value).map(|[Point(min), Point(size)]| Rect { min, size });
        items::<f32, 4>(value).map(Rect::from).or_else(halves)
    };
    /// Layers. Python's `~` makes a negative number of them.
    Bits(u32), "32 bits", |value| {
        value.extract().or_else(|_| value.extract().map(i32::cast_unsigned)).ok()
    };
    /// Anything that is true or false, as a key's state may be a number.
    Truth(bool), "True or False", |value| value.is_truthy().ok();
}

/// Three or four channels, or a text that CSS takes for a colour.
pub struct AnyColor(pub Color);

impl<'py> FromPyObject<'_, 'py> for AnyColor {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let channels = if let Ok(text) = value.extract::<&str>() {
            let advice = "is not a colour; write a CSS name, \"#rrggbb\" or a pygame.Color";
            let unknown = |_| Error::new_err(format!("{text:?} {advice}"));
            let color = color::parse_color(text).map_err(unknown)?;
            color.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array()
        } else {
            let opaque = || items(&value).map(|[red, green, blue]| [red, green, blue, 255]);
            let wanted = || wrong_type("3 or 4 whole numbers from 0 to 255", &value);
            items(&value).or_else(opaque).ok_or_else(wanted)?
        };
        Ok(Self(Color(channels)))
    }
}

fn whole(number: f64) -> Option<i32> {
    Some(number as i32).filter(|&whole| f64::from(whole) == number)
}

/// The place of an item that may be counted from the end.
pub fn index(index: isize, length: usize) -> PyResult<usize> {
    let place = if index < 0 { length.checked_add_signed(index) } else { Some(index as usize) };
    let beyond = || pyo3::exceptions::PyIndexError::new_err("index out of range");
    place.filter(|&place| place < length).ok_or_else(beyond)
}
