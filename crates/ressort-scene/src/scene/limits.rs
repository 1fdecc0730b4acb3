//! The most that a scene may ask for. `docs/scenes.md` states the same figures.

/// The most steps that a scene or an input script may ask for.
pub const MAX_STEPS: u64 = 100_000_000;
/// Bytes in a scene file or an input script.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 24;
/// Particles in all of a scene's sprays.
pub(super) const MAX_SPRAYED: u64 = 4_000_000;
/// Cells in all of a scene's pictures, each counted as its width times its height.
pub(super) const MAX_PICTURE_CELLS: u64 = 1 << 24;
/// Characters in one legend.
pub(super) const MAX_LEGEND: usize = 256;
/// Rooms in a grid. Each holds a copy of the legend.
pub(super) const MAX_ROOMS: usize = 1024;
/// Columns in an input script.
pub(super) const MAX_COLUMNS: usize = 256;
/// The ticks that a trail may be long.
pub(super) const MAX_TRAIL: u32 = 1_000_000;
/// The ticks that a slingshot may look ahead, which it does for every picture.
pub(super) const MAX_PREDICTED: u32 = 10_000;
