//! Levels from Tiled, LDtk, CSV and ASCII files.
//!
//! A reader for each format fills one [`Level`]. Rules then decide what each tile and object
//! means for collision, and [`LevelOptions`] override them. `docs/levels.md` is the manual.

mod files;
mod ldtk;
mod limits;
mod load;
mod model;
mod options;
mod rules;
mod terrain;
mod text;
mod tiled;

pub use load::{load_level, load_level_from_bytes, load_level_with};
pub use model::{
    Content, Format, Layer, Level, Meaning, Object, Outline, Properties, Room, Stamp, Tile,
    TileGrid, TileInfo, TileUse, Tileset, Tilesets, View,
};
pub(crate) use options::TileSize;
pub use options::{LevelOptions, Selector};
pub use terrain::{AddLevel, LevelHandles, Piece};
