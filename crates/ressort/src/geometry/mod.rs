//! Shapes and their tests, usable with no world.
//!
//! ```
//! use ressort::{Rect, Shape, Vec2};
//!
//! let wall = Shape::from(Rect::new(100.0, 0.0, 16.0, 64.0));
//! let ball = Shape::circle((50.0, 32.0), 10.0);
//! let hit = ball.sweep((80.0, 0.0), &wall)?.expect("the wall is in the way");
//! assert_eq!((hit.distance, hit.normal), (40.0, Vec2::NEG_X));
//! assert!(!ball.translated((40.0, 0.0)).overlaps(&wall)?, "touching is not overlapping");
//! # Ok::<(), ressort::Error>(())
//! ```
//!
//! Inside, every shape is cut into convex parts, and one sweep and one depth test serve every pair
//! of parts. They work in `f64`, so the only rounding that matters is that of the `f32` input.

mod bounds;
mod convex;
mod escape;
mod line;
mod parts;
mod queries;
mod rect;
mod shape;
mod sweep;

pub(crate) use bounds::{Bounds, Corridor};
pub(crate) use convex::{Convex, Pair};
pub(crate) use escape::way_out;
pub use line::{segment_crossing, side_of_line};
pub use queries::{Penetration, ShapeHit};
pub use rect::Rect;
pub use shape::Shape;
pub(crate) use sweep::{Touch, opposes, rounding_at};
