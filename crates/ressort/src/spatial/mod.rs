//! Structures that find what is near.

mod pairs;

pub use pairs::PairFinder;
