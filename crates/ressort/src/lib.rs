//! A deterministic 2D game physics engine.

mod error;
pub mod geometry;
mod parallel;
mod spatial;

pub use error::{Error, MAX_MAGNITUDE, Result};
pub use geometry::Rect;
pub use glam::{IVec2, UVec2, Vec2};
pub use parallel::Workers;
pub use spatial::PairFinder;
