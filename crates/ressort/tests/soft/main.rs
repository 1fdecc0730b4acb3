//! Links, contacts and soft bodies, through the public API.

// Expected values need not have the same bits on every target.
#![allow(clippy::disallowed_methods)]

mod bodies;
mod characters;
mod contacts;
mod extremes;
mod large;
mod links;
mod refusals;
mod replay;
#[path = "../engine/rig.rs"]
#[allow(dead_code)]
mod rig;
mod stability;
mod support;
mod waking;
