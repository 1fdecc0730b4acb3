//! Files in and out for ressort: levels, scenes and input scripts.

mod disk;
pub mod level;
mod scene;

pub use disk::write_whole;
pub use level::{AddLevel, Level, LevelError, LevelOptions, load_level, load_level_with};
pub use scene::{
    About, Control, Controls, InputScript, MAX_STEPS, Measure, Overlay, Scene, SceneError,
    SceneSnapshot, Slider, Tool, Tracked,
};

/// The Rust in the manual runs as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/world.md")]
    struct World;
    #[doc = include_str!("../../../docs/determinism.md")]
    struct Determinism;
    #[doc = include_str!("../../../docs/characters.md")]
    struct Characters;
    #[doc = include_str!("../../../docs/crowds.md")]
    struct Crowds;
    #[doc = include_str!("../../../docs/soft-bodies.md")]
    struct SoftBodies;
    #[doc = include_str!("../../../docs/scenes.md")]
    struct Scenes;
}
