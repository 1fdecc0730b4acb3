//! The jobs to time, a file each.
//!
//! A file holds a `Workload`, its seeded input in plain types, a module `ours` and a module
//! `peers`. Each of those is built only with the feature of its name.

mod agents;
mod blockers;
mod edits;
mod fields;
mod hills;
mod lifts;
mod load_ldtk;
mod load_tmx;
mod movers;
mod pairs;
mod particles;
mod rays;
mod soft;

// Shared by several workloads.
#[cfg(feature = "ours")]
mod characters;
mod level;
mod walkers;

use crate::harness::Workload;

pub fn all() -> impl Iterator<Item = &'static Workload> {
    [BASICS, soft::ALL, fields::ALL, agents::ALL].into_iter().flatten()
}

const BASICS: &[Workload] = &[
    movers::WORKLOAD,
    movers::PLATFORMERS,
    hills::WORKLOAD,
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
