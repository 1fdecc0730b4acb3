//! Attractors, regions, mutual gravity, water and field maps, against closed forms and brute force.

#![allow(clippy::disallowed_methods)]

mod attractors;
mod characters;
mod maps;
mod mutual;
mod regions;
mod replay;
#[path = "../engine/rig.rs"]
#[allow(dead_code)]
mod rig;
mod soft;
mod support;
mod water;
