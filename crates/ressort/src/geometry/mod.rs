//! Shapes and their tests, usable with no world.

mod rect;

pub use rect::Rect;
