//! Structures that find what is near.

mod pairs;
mod tree;

pub use pairs::PairFinder;
pub(crate) use tree::BoxTree;
