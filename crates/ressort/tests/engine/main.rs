//! The engine's behaviour, through its public interface and on default settings.

// Tests may use the platform's own trigonometry, minima and maxima.
#![allow(clippy::disallowed_methods)]

mod bad_input;
mod camera;
mod geometry;
mod grid;
mod launches;
mod meetings;
mod particles;
mod platformer;
mod platforms;
mod queries;
mod random_play;
mod replay;
mod rig;
mod slopes;
mod strides;
mod tiles;
mod top_down;
mod zones;
