//! The jobs to time, a file each.
//!
//! A file holds a `Workload`, its seeded input in plain types, a module `ours` and a module
//! `peers`. Each of those is built only with the feature of its name.

mod blockers;
mod edits;
mod lifts;
mod load_ldtk;
mod load_tmx;
mod movers;
mod pairs;
mod particles;
mod rays;

// Shared by several workloads.
#[cfg(feature = "ours")]
mod characters;
mod level;
mod walkers;

use crate::harness::Workload;

pub const ALL: &[Workload] = &[
    movers::WORKLOAD,
    movers::PLATFORMERS,
    rays::WORKLOAD,
    rays::BULK,
    pairs::WORKLOAD,
    particles::WORKLOAD,
    edits::WORKLOAD,
    blockers::WORKLOAD,
    lifts::WORKLOAD,
    load_tmx::WORKLOAD,
    load_ldtk::WORKLOAD,
];
