//! Agents, groups and flocks, through the public API on default settings.

mod behaviours;
mod counterflow;
mod crowds;
mod extremes;
mod flocks;
mod navigation;
mod pedestrians;
mod replay;
#[path = "../engine/rig.rs"]
#[allow(dead_code)]
mod rig;
mod support;
