//! What tile ids stand for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec2;
use ressort::Rect;

use super::{Object, Outline, Properties};

/// A set of tiles, measured in the pixels of its pictures. The values of an IntGrid and the
/// characters of an ASCII map are tilesets with no picture, whose classes are their names.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tileset {
    /// Its name.
    pub name: String,
    /// The path of the sheet that its tiles are cut from, which need not exist.
    pub image: Option<PathBuf>,
    /// The size of a tile in the sheet.
    pub tile_size: Vec2,
    /// Tiles across the sheet.
    pub columns: u32,
    /// The border round the sheet.
    pub margin: f32,
    /// The gap between its tiles.
    pub spacing: f32,
    /// How far each tile is moved when drawn.
    pub offset: Vec2,
    /// Its custom properties.
    pub properties: Properties,
    /// The tiles of which the file says anything, by their index in the set.
    pub tiles: BTreeMap<u32, TileInfo>,
    /// The point of the unit square at which a tile object is anchored.
    pub(crate) anchor: Vec2,
    /// Whether tiles are drawn at the size of a cell rather than at their own.
    pub(crate) fits_grid: bool,
    /// Whether a tile drawn at another size keeps its proportions.
    pub(crate) keeps_aspect: bool,
}

/// What a tileset says of one tile.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TileInfo {
    /// Its class or type.
    pub class: String,
    /// Its custom properties, or its enum tags and custom data in LDtk.
    pub properties: Properties,
    /// The objects drawn on it in Tiled's collision editor, from its top left corner.
    pub shapes: Vec<Object>,
    /// A picture of its own, and the part of that picture which it shows.
    pub image: Option<(PathBuf, Rect)>,
}

impl TileInfo {
    pub(crate) fn outlines(&self) -> impl Iterator<Item = &Outline> {
        self.shapes.iter().map(|shape| &shape.outline).filter(|outline| outline.has_extent())
    }
}

impl Tileset {
    /// The part of its picture that a tile shows.
    pub fn source_rect(&self, index: u32) -> Rect {
        if let Some((_, rect)) = self.tiles.get(&index).and_then(|tile| tile.image.as_ref()) {
            return *rect;
        }
        let columns = self.columns.max(1);
        let place = Vec2::new((index % columns) as f32, (index / columns) as f32);
        Rect { min: place * (self.tile_size + self.spacing) + self.margin, size: self.tile_size }
    }

    /// The size of a tile's picture, or `fallback` where the file gives none.
    pub(crate) fn picture_size(&self, index: u32, fallback: Vec2) -> Vec2 {
        let size = self.source_rect(index).size;
        if size.min_element() > 0.0 { size } else { fallback }
    }

    /// Where a picture of size `own` is drawn in a frame, before any flip of the frame.
    pub(crate) fn fit(&self, own: Vec2, frame: Rect) -> Rect {
        let scale = frame.size / own;
        let scale = if self.keeps_aspect { Vec2::splat(scale.min_element()) } else { scale };
        let size = if self.keeps_aspect { own * scale } else { frame.size };
        Rect { min: frame.min + (frame.size - size) * 0.5 + self.offset * scale, size }
    }
}

/// The tilesets of a layer, each with the id of its first tile.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tilesets(Arc<[(u32, Arc<Tileset>)]>);

impl Tilesets {
    pub(crate) fn new(mut sets: Vec<(u32, Arc<Tileset>)>) -> Self {
        sets.sort_by_key(|(first_id, _)| *first_id);
        Self(sets.into())
    }

    /// One set whose ids are its indices.
    pub(crate) fn single(tileset: Tileset) -> Self {
        Self::new(vec![(0, Arc::new(tileset))])
    }

    /// The same for all its clones.
    pub(crate) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }

    /// Each set with the id of its first tile, in rising order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Tileset)> {
        self.0.iter().map(|(first_id, tileset)| (*first_id, &**tileset))
    }

    /// The set to which a tile id belongs, and the tile's index in it.
    pub fn find(&self, id: u32) -> Option<(&Tileset, u32)> {
        let after = self.0.partition_point(|(first_id, _)| *first_id <= id);
        let (first_id, tileset) = &self.0[after.checked_sub(1)?];
        Some((tileset, id - first_id))
    }

    /// What its set says of a tile id.
    pub fn info(&self, id: u32) -> Option<&TileInfo> {
        self.find(id).and_then(|(tileset, index)| tileset.tiles.get(&index))
    }
}
