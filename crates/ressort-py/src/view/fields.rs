//! Attractors and regions.

use super::{Attractor, Live, Region};
use crate::give::Given;
use pyo3::prelude::*;

redefinable!(Attractor: "attractor", |engine, id| engine.attractor(id)?, redefine_attractor);
redefinable!(Region: "region", |engine, id| engine.region(id)?.clone(), redefine_region);
