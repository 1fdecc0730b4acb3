//! Stepping from cell to cell, as in a dungeon game. It needs no world.
//!
//! ```
//! use ressort::{GridWalker, Matrix, Outcome};
//!
//! let room = Matrix::from_rows(&[[0, -3, 7]])?; // floor, stairs, a chest
//! let mut hero = GridWalker::new((0, 0));
//! let step = hero.step(&room, (1, 0))?;
//! assert_eq!((step.outcome, step.found.map(|found| found.value)), (Outcome::Moved, Some(-3)));
//! let step = hero.step(&room, (1, 0))?;
//! assert_eq!((step.outcome, step.found.map(|found| found.value)), (Outcome::Blocked, Some(7)));
//! # Ok::<(), ressort::Error>(())
//! ```

mod maps;
mod walker;

pub use maps::{Found, Grid, GridObject, Matrix, SparseGrid};
pub use walker::{GridStep, GridWalker, Outcome};
