//! Structures that find what is near.
//!
//! `neighbours` sorts points into cells, for flocks and crowds. `pairs` finds the overlaps among boxes
//! of any sizes, afresh at each call. `tree` holds boxes that last, for rays and sweeps.

mod neighbours;
mod pairs;
mod tree;

pub(crate) use neighbours::{NeighbourGrid, Placed, Wrap};
pub use pairs::PairFinder;
pub(crate) use tree::BoxTree;
