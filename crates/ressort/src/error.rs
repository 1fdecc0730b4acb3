//! What the engine refuses, and the checks that every definition shares.
//!
//! A call runs all its [`Check`]s before it changes anything. Each check names the object and the
//! field, so that scene files and Python can point at the very key.

use glam::Vec2;
use std::fmt;

/// The largest coordinate, length or speed that the engine accepts.
pub const MAX_MAGNITUDE: f32 = 1e9;

/// Whether a body that is here, and moves like this, can be simulated.
#[inline]
pub(crate) fn in_range(position: Vec2, velocity: Vec2) -> bool {
    position.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all() & velocity.is_finite()
}

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A value cannot be simulated.
    Invalid {
        /// The kind of thing being made or changed, such as `"character"`.
        object: &'static str,
        /// The field or argument at fault.
        field: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// The handle names something that was removed.
    Removed {
        /// The kind of handle.
        object: &'static str,
    },
    /// The handle was made by another world.
    Foreign {
        /// The kind of handle.
        object: &'static str,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid { object, field, problem } => write!(f, "{object}: {field} {problem}"),
            Self::Removed { object } => {
                write!(f, "{object}: this handle names one that has been removed")
            }
            Self::Foreign { object } => write!(f, "{object}: this handle belongs to another world"),
        }
    }
}

impl std::error::Error for Error {}

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Checks the fields of the named kind of object.
#[derive(Clone, Copy)]
pub(crate) struct Check(pub &'static str);

impl Check {
    #[cold]
    pub fn error(self, field: &'static str, problem: impl ToString) -> Error {
        Error::Invalid { object: self.0, field, problem: problem.to_string() }
    }

    pub fn that(self, field: &'static str, holds: bool, problem: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(field, problem)) }
    }

    #[inline]
    pub fn vector(self, field: &'static str, value: Vec2) -> Result<()> {
        if value.x.abs() <= MAX_MAGNITUDE && value.y.abs() <= MAX_MAGNITUDE {
            return Ok(());
        }
        Err(self.bad_vector(field, value))
    }

    #[cold]
    fn bad_vector(self, field: &'static str, Vec2 { x, y }: Vec2) -> Error {
        self.error(field, format!("must be finite and within ±1e9, not ({x:?}, {y:?})"))
    }

    pub fn number(self, field: &'static str, value: f32) -> Result<()> {
        self.within(field, value, -MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    pub fn positive(self, field: &'static str, value: f32) -> Result<()> {
        if value <= 0.0 {
            return Err(self.error(field, format!("must be above zero, not {value:?}")));
        }
        self.within(field, value, 1.0 / MAX_MAGNITUDE, MAX_MAGNITUDE)
    }

    pub fn size(self, field: &'static str, value: Vec2) -> Result<()> {
        self.positive(field, value.x)?;
        self.positive(field, value.y)
    }

    pub fn not_negative(self, field: &'static str, value: f32) -> Result<()> {
        self.within(field, value, 0.0, MAX_MAGNITUDE)
    }

    pub fn within(self, field: &'static str, value: f32, least: f32, most: f32) -> Result<()> {
        if (least..=most).contains(&value) {
            return Ok(());
        }
        Err(self.error(field, format!("must be from {least} to {most}, not {value:?}")))
    }
}
