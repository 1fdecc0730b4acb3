//! The one model that every reader fills.

mod object;
mod outline;
mod tiles;
mod tileset;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};
use ressort::Rect;
use serde::{Deserialize, Serialize};

pub use object::Object;
pub use outline::Outline;
pub(super) use outline::{mapped_rect, turn};
pub(super) use tiles::Block;
pub use tiles::{Stamp, Tile, TileGrid, TileUse};
pub use tileset::{TileInfo, Tileset, Tilesets};

/// Tiled's custom properties or LDtk's fields, by name.
pub type Properties = BTreeMap<String, serde_json::Value>;

/// A loaded level: everything in the file, and what each part means for collision.
///
/// Positions are in the file's pixels with y down, unless the options scale or mirror the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The file that it came from.
    pub path: PathBuf,
    /// Every file that was read for it, its own first.
    pub files: Vec<PathBuf>,
    /// The options that it was loaded with.
    pub options: super::LevelOptions,
    /// The kind of that file.
    pub format: Format,
    /// The box round all its rooms.
    pub bounds: Rect,
    /// The size of a tile. A layer may have a size of its own.
    pub tile_size: Vec2,
    /// Whether it is seen from the side or from above.
    pub view: View,
    /// Why [`view`](Self::view) is what it is.
    pub view_rule: String,
    /// Whether y points up.
    pub y_up: bool,
    /// The box that the file marks as the player's start; a point is a box of no size.
    pub spawn: Option<Rect>,
    /// What marks the spawn; empty if nothing does.
    pub spawn_rule: String,
    /// The LDtk levels or the maps of a `.world` file that were loaded; otherwise just one.
    pub rooms: Vec<Room>,
    /// The names of the file's other rooms, which the option `level` can load.
    pub other_rooms: Vec<String>,
    /// The layers of every room, from back to front, with groups flattened.
    pub layers: Vec<Layer>,
    /// What the user should be told: guesses that may be wrong, and the options that settle them.
    pub warnings: Vec<String>,
}

/// The kinds of level file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// A Tiled map in XML.
    Tmx,
    /// A Tiled map in JSON.
    TiledJson,
    /// A Tiled `.world` of several maps.
    TiledWorld,
    /// An LDtk project or level.
    Ldtk,
    /// A matrix of tile ids.
    Csv,
    /// A map drawn in characters.
    Ascii,
}

/// How a level is seen, and so whether it has gravity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// From the side, as a platformer is.
    #[default]
    Side,
    /// From above.
    #[serde(alias = "top_down")]
    TopDown,
}

/// What a tile or an object does to the things that touch it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Meaning {
    /// Nothing.
    #[default]
    Empty,
    /// It blocks from every side.
    Solid,
    /// It blocks from above.
    OneWay,
    /// It can be climbed.
    Ladder,
    /// A zone of water.
    Water,
    /// A zone that hurts.
    Hazard,
}

impl Meaning {
    /// Whether a character can stand on it.
    pub fn blocks(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay)
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Empty => "empty",
            Self::Solid => "solid",
            Self::OneWay => "one-way",
            Self::Ladder => "ladder",
            Self::Water => "water",
            Self::Hazard => "hazard",
        })
    }
}

/// One map, or one LDtk level.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// The LDtk level's identifier, or the file's name without its ending.
    pub name: String,
    /// Where it lies.
    pub bounds: Rect,
    /// Its custom properties.
    pub properties: Properties,
}

/// A layer of tiles, of objects, or of one image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its own name.
    pub name: String,
    /// The names of the groups round it, outermost first.
    pub groups: Vec<String>,
    /// Its class in Tiled.
    pub class: String,
    /// Its room, as an index into [`Level::rooms`].
    pub room: usize,
    /// Whether it and all its groups are shown.
    pub visible: bool,
    /// Its opacity, times that of its groups.
    pub opacity: f32,
    /// Its offset in the room, in the file's pixels. All positions include it already.
    pub offset: Vec2,
    /// How fast it scrolls with the camera; 1 moves with the world.
    pub parallax: Vec2,
    /// Its custom properties, over those of its groups.
    pub properties: Properties,
    /// The tilesets that its tile ids refer to.
    pub tilesets: Tilesets,
    /// What it holds.
    pub content: Content,
    /// What the layer was taken for, and by which rules.
    pub rule: String,
}

/// What a layer holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Tiles, IntGrid values or characters.
    Tiles(TileGrid),
    /// Objects or entities.
    Objects(Vec<Object>),
    /// The path of a picture, which need not exist.
    Image(PathBuf),
}

impl Layer {
    pub(super) fn new(name: impl Into<String>, content: Content) -> Self {
        Self {
            name: name.into(),
            groups: Vec::new(),
            class: String::new(),
            room: 0,
            visible: true,
            opacity: 1.0,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            properties: Properties::new(),
            tilesets: Tilesets::default(),
            content,
            rule: String::new(),
        }
    }

    /// Its name after those of its groups: `group/layer`.
    pub fn path(&self) -> String {
        self.groups.iter().map(|group| format!("{group}/")).collect::<String>() + &self.name
    }

    /// Its tiles, if it is a layer of tiles.
    pub fn tiles(&self) -> Option<&TileGrid> {
        if let Content::Tiles(grid) = &self.content { Some(grid) } else { None }
    }

    /// Its objects; none if it is another kind of layer.
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }

    /// How many of its cells have this meaning.
    pub fn count_cells(&self, meaning: Meaning) -> usize {
        let uses = self.tiles().into_iter().flat_map(|grid| grid.uses.values());
        uses.filter(|tile| tile.meaning == meaning).map(|tile| tile.count).sum()
    }

    /// How many shapes its objects of this meaning have.
    pub fn count_shapes(&self, meaning: Meaning) -> usize {
        let objects = self.objects().iter().filter(|object| object.meaning == meaning);
        objects.map(|object| object.collision().len()).sum()
    }
}

impl Level {
    pub(super) fn new(format: Format, tile_size: Vec2) -> Self {
        Self {
            path: PathBuf::new(),
            files: Vec::new(),
            options: Default::default(),
            format,
            bounds: Rect::default(),
            tile_size,
            view: View::Side,
            view_rule: String::new(),
            y_up: false,
            spawn: None,
            spawn_rule: String::new(),
            rooms: Vec::new(),
            other_rooms: Vec::new(),
            layers: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn add_room(&mut self, room: Room, layers: Vec<Layer>) {
        let index = self.rooms.len();
        self.bounds = if index == 0 { room.bounds } else { self.bounds.union(&room.bounds) };
        self.layers.extend(layers.into_iter().map(|layer| Layer { room: index, ..layer }));
        self.rooms.push(room);
    }

    /// Scales, mirrors and moves everything; `map` must not rotate.
    pub(super) fn transform(&mut self, map: Affine2) {
        self.bounds = mapped_rect(self.bounds, map);
        self.tile_size = map.transform_vector2(self.tile_size).abs();
        self.spawn = self.spawn.map(|spawn| mapped_rect(spawn, map));
        for room in &mut self.rooms {
            room.bounds = mapped_rect(room.bounds, map);
        }
        for layer in &mut self.layers {
            match &mut layer.content {
                Content::Tiles(grid) => grid.transform(map),
                Content::Objects(objects) => objects.iter_mut().for_each(|o| o.transform(map)),
                Content::Image(_) => {}
            }
        }
    }

    /// The first layer with this name or `group/layer` path.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name || layer.path() == name)
    }

    /// The paths of the pictures that its tilesets and layers name. They need not exist.
    pub fn pictures(&self) -> BTreeSet<&Path> {
        let stamps = self.layers.iter().filter_map(|layer| Some(&layer.tiles()?.stamp_tilesets));
        let sets = self.layers.iter().map(|layer| &layer.tilesets).chain(stamps);
        // Layers share their tilesets.
        let mut seen = BTreeSet::new();
        let sets = sets.filter(|sets| seen.insert(sets.address())).flat_map(Tilesets::iter);
        let of_tiles = sets.flat_map(|(_, set)| {
            set.image.iter().chain(set.tiles.values().filter_map(|it| Some(&it.image.as_ref()?.0)))
        });
        let of_layers = self.layers.iter().filter_map(|layer| match &layer.content {
            Content::Image(path) => Some(path),
            _ => None,
        });
        of_tiles.chain(of_layers).map(PathBuf::as_path).collect()
    }

    /// The objects of every layer.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(Layer::objects)
    }

    /// How many cells have this meaning, over all layers.
    pub fn count_cells(&self, meaning: Meaning) -> usize {
        self.layers.iter().map(|layer| layer.count_cells(meaning)).sum()
    }

    /// How many shapes the objects of this meaning have.
    pub fn count_shapes(&self, meaning: Meaning) -> usize {
        self.layers.iter().map(|layer| layer.count_shapes(meaning)).sum()
    }

    /// How many cells are solid, slopes included and one-way cells not.
    pub fn solid_cells(&self) -> usize {
        self.count_cells(Meaning::Solid)
    }

    /// How many solid shapes the objects have, one-way shapes not included.
    pub fn solid_shapes(&self) -> usize {
        self.count_shapes(Meaning::Solid)
    }
}
