//! The jobs to time, a file each.
//!
//! A file holds a `Workload`, its seeded input in plain types, a module `ours` and a module
//! `peers`. Each of those is built only with the feature of its name.

mod pairs;

use crate::harness::Workload;

pub const ALL: &[Workload] = &[pairs::WORKLOAD];
