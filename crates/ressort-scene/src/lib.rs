//! Files in and out for the [`ressort`] physics engine.
//!
//! - [`load_level`] reads a Tiled, LDtk, CSV or ASCII level and works out what collides, and
//!   [`AddLevel`] puts that into a world. The [`level`] module has all else that a level holds.
//! - A [`Scene`] is a world with a player, a camera and an [`InputScript`], from a TOML file.
//! - [`write_whole`] writes a saved game whole or not at all, and [`read_at_most`] reads one.
//!
//! ```
//! use ressort::{World, WorldDef};
//! use ressort_scene::{AddLevel, load_level};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("cave.txt");
//! # std::fs::write(&path, "#P..#\n#####")?;
//! let level = load_level(path)?;
//! let mut world = World::new(WorldDef::with_gravity((0.0, 900.0)))?;
//! world.add_level(&level)?;
//! let hero = world.add_character(level.start((12.0, 14.0)).ok_or("no room to stand")?)?;
//! world.steps(60);
//! assert!(world.character(hero)?.on_floor());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowance;
mod disk;
mod error;
pub mod level;
mod scene;

pub use disk::{read_at_most, write_whole};
pub use error::FileError;
pub use level::{
    AddLevel, Level, LevelOptions, Meaning, Outline, load_level, load_level_from_bytes,
    load_level_with,
};
pub use scene::{
    About, Control, Controls, InputScript, MAX_STEPS, Measure, Overlay, Scene, SceneSnapshot,
    Slider, Tool, Tracked, free_places,
};
