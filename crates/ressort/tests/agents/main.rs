//! Agents, groups and flocks, through the public API on default settings.

mod behaviours;
mod crowds;
mod flocks;
mod navigation;
mod pedestrians;
mod replay;
#[path = "../engine/rig.rs"]
#[allow(dead_code)]
mod rig;
mod support;
