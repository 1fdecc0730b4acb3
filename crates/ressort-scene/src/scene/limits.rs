//! The most that a scene may ask for. `docs/scenes.md` states the same figures.

/// The most steps that a scene or an input script may ask for.
pub const MAX_STEPS: u64 = 100_000_000;
/// Bytes in a scene file.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 23;
/// Particles of every kind together, with those that the emitters can keep alive.
pub(super) const MAX_PARTICLES: u64 = 4_000_000;
/// Sections of one kind that each add many bodies, or search the whole scene.
pub(super) const MAX_BULK_SECTIONS: usize = 256;
/// Cells in all of a scene's pictures, each counted as its width times its height.
pub(super) const MAX_PICTURE_CELLS: u64 = 1 << 24;
/// Characters in one legend.
pub(super) const MAX_LEGEND: usize = 256;
/// Corners of the shapes in legends, counted for each picture, since each holds a copy.
pub(super) const MAX_LEGEND_CORNERS: u64 = 1 << 20;
/// Rooms in a grid, and tile maps.
pub(super) const MAX_PICTURES: usize = 1024;
/// The ticks that all trails together may be long.
pub(super) const MAX_TRAIL: u32 = 1_000_000;
/// The ticks that a slingshot may look ahead, which it does for every picture.
pub(super) const MAX_PREDICTED: u32 = 10_000;
pub(super) const MAX_SLIDERS: usize = 64;
/// Numbers of the file that all its sliders tune.
pub(super) const MAX_TUNED: u64 = 4096;

/// Bytes in an input script, and in one line of it.
pub(super) const MAX_SCRIPT_BYTES: u64 = 1 << 27;
pub(super) const MAX_LINE_BYTES: usize = 1 << 16;
/// Rows of an input script, and moves of sliders in them.
pub(super) const MAX_SCRIPT_ENTRIES: usize = 4_000_000;
/// Columns in an input script.
pub(super) const MAX_COLUMNS: usize = 256;
