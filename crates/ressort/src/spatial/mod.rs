//! Structures that find what is near.

mod neighbours;
mod pairs;
mod tree;

pub(crate) use neighbours::{NeighbourGrid, Placed, Wrap};
pub use pairs::PairFinder;
pub(crate) use tree::BoxTree;
