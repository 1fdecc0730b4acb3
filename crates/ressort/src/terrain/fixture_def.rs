//! Definitions of solids and zones.

use super::{Motion, Surface};
use crate::draw::Color;
use crate::geometry::{Rect, Shape};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A solid: a shape that blocks, and that nothing can push. A [`Shape`] or [`Rect`] converts to one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct SolidDef {
    /// Its shape and place.
    pub shape: Shape,
    /// It blocks only what comes down on it from above.
    pub one_way: bool,
    /// Friction, bounce and conveyor speed.
    pub surface: Surface,
    /// How it moves.
    pub motion: Motion,
    /// It blocks the bodies whose mask shares a bit with this. 1 by default.
    pub layers: u32,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

/// A zone: a shape that reports the bodies entering and leaving it. A [`Shape`] or [`Rect`]
/// converts to one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct ZoneDef {
    /// Its shape and place.
    pub shape: Shape,
    /// Any number; its events carry it.
    pub tag: i64,
    /// It is a ladder instead, and reports nothing.
    pub ladder: bool,
    /// It notices the bodies whose mask shares a bit with this. 1 by default.
    pub layers: u32,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl From<Shape> for SolidDef {
    fn from(shape: Shape) -> Self {
        let (surface, motion) = Default::default();
        Self { shape, one_way: false, surface, motion, layers: 1, color: None }
    }
}

impl From<Shape> for ZoneDef {
    fn from(shape: Shape) -> Self {
        Self { shape, tag: 0, ladder: false, layers: 1, color: None }
    }
}

impl From<Rect> for SolidDef {
    fn from(rect: Rect) -> Self {
        Shape::Box(rect).into()
    }
}

impl From<Rect> for ZoneDef {
    fn from(rect: Rect) -> Self {
        Shape::Box(rect).into()
    }
}

impl Default for SolidDef {
    fn default() -> Self {
        Shape::default().into()
    }
}

impl Default for ZoneDef {
    fn default() -> Self {
        Shape::default().into()
    }
}
