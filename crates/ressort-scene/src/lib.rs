//! Files in and out for ressort: levels, scenes and input scripts.

pub mod level;

pub use level::{AddLevel, Level, LevelError, LevelOptions, load_level, load_level_with};
