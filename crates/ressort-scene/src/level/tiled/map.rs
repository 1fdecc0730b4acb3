//! One Tiled map as a room of a level.

use std::sync::Arc;

use glam::Vec2;
use ressort::Rect;

use super::document::{ChunkDoc, LayerDoc, MapDoc, ObjectDoc};
use super::library::{Filled, Library};
use super::{data, is_xml, object, xml};
use crate::error::{FileError, Result, quoted, refuse};
use crate::level::files::Files;
use crate::level::limits::MAX_NESTING;
use crate::level::model::{Content, Layer, Level, Object, Room, Tile, TileGrid, Tileset, Tilesets};

/// The ids given to a tileset that only a template names, well above any that Tiled hands out.
const FIRST_SPARE_ID: u32 = 1 << 27;
const SPARE_IDS_A_TILESET: u32 = 1 << 16;

/// Adds the map in `text` to `level`, with its top left corner at `origin`.
pub(super) fn add_map(
    level: &mut Level,
    files: &mut Files,
    library: &mut Library,
    text: &str,
    origin: Vec2,
) -> Result<()> {
    let doc: MapDoc = if is_xml(text) { xml::map_file(text)? } else { serde_json::from_str(text)? };
    if let Some(orientation) = doc.orientation.as_deref().filter(|&name| name != "orthogonal") {
        let name = if orientation == "staggered" { "staggered isometric" } else { orientation };
        refuse!("{name} maps are not supported; the orientation must be orthogonal");
    }
    let tile_size = Vec2::new(doc.tilewidth, doc.tileheight);
    if tile_size.min_element() <= 0.0 {
        refuse!("the tile size must be above zero, not {}×{}", tile_size.x, tile_size.y);
    }
    let mut reader = MapReader {
        files,
        library,
        origin,
        tile_size,
        fixed_size: (!doc.infinite).then_some((doc.width, doc.height)),
        tilesets: Vec::new(),
        layers: Vec::new(),
    };
    let mut unread = Vec::new();
    for tileset in doc.tilesets {
        let first_id = tileset.firstgid.unwrap_or(1);
        let built_in = tileset.source.as_ref().is_some_and(|source| source.starts_with(":/"));
        let read = match reader.library.tileset(reader.files, tileset) {
            Ok(read) => read,
            Err(error) if error.missing_file => {
                unread.extend((!built_in).then_some((first_id, error)));
                Arc::default()
            }
            Err(error) => return Err(error),
        };
        reader.tilesets.push((first_id, read));
    }
    reader.tilesets.sort_by_key(|(first_id, _)| *first_id);
    reader.read_layers(doc.layers, &Layer::new("", Content::Objects(Vec::new())), &[])?;

    let MapReader { files, tilesets, mut layers, .. } = reader;
    let tilesets = Tilesets::new(tilesets);
    layers.iter_mut().for_each(|layer| layer.tilesets = tilesets.clone());
    for (first_id, error) in unread {
        if uses_tileset(&layers, first_id) {
            return Err(error);
        }
        level.warnings.push(format!("{}; the map uses none of its tiles", error.cause));
    }
    let stated =
        Rect { min: origin, size: Vec2::new(doc.width as f32, doc.height as f32) * tile_size };
    let bounds = if doc.infinite { bounds_of(&layers).unwrap_or(stated) } else { stated };
    if level.rooms.is_empty() {
        level.tile_size = tile_size;
    }
    level.add_room(Room { name: files.stem(), bounds, properties: doc.properties }, layers);
    Ok(())
}

fn uses_tileset(layers: &[Layer], first_id: u32) -> bool {
    layers.iter().any(|layer| {
        let in_cells = layer.tiles().into_iter().flat_map(|grid| grid.uses.keys().copied());
        let in_objects = layer.objects().iter().filter_map(|object| object.tile.map(Tile::id));
        let mut ids = in_cells.chain(in_objects);
        ids.any(|id| layer.tilesets.find(id).is_some_and(|(_, index)| id - index == first_id))
    })
}

/// The box round everything in an infinite map, whose stated size means nothing.
fn bounds_of(layers: &[Layer]) -> Option<Rect> {
    let grids = layers.iter().filter_map(Layer::tiles).filter_map(|grid| {
        grid.extent().map(|(least, most)| grid.cell_rect(least).union(&grid.cell_rect(most)))
    });
    let objects = layers.iter().flat_map(Layer::objects).map(Object::bounds);
    grids.chain(objects).reduce(|all, one| all.union(&one))
}

struct MapReader<'r, 'f> {
    files: &'r mut Files<'f>,
    library: &'r mut Library,
    origin: Vec2,
    tile_size: Vec2,
    fixed_size: Option<(u32, u32)>,
    /// By rising first id.
    tilesets: Vec<(u32, Arc<Tileset>)>,
    layers: Vec<Layer>,
}

impl MapReader<'_, '_> {
    fn read_layers(&mut self, docs: Vec<LayerDoc>, group: &Layer, groups: &[String]) -> Result<()> {
        if groups.len() > MAX_NESTING {
            refuse!("groups nest past the limit of {MAX_NESTING} deep");
        }
        for mut doc in docs {
            // Before Tiled 0.15 an image layer was moved by x and y, in pixels.
            let unit = if doc.kind == "imagelayer" { Vec2::ONE } else { self.tile_size };
            let offset = Vec2::new(doc.offsetx, doc.offsety) + Vec2::new(doc.x, doc.y) * unit;
            let parallax = Vec2::new(doc.parallaxx.unwrap_or(1.0), doc.parallaxy.unwrap_or(1.0));
            let mut layer = Layer {
                groups: groups.to_vec(),
                class: std::mem::take(&mut doc.class),
                visible: group.visible && doc.visible.unwrap_or(true),
                opacity: group.opacity * doc.opacity.unwrap_or(1.0),
                offset: group.offset + offset,
                parallax: group.parallax * parallax,
                properties: group.properties.clone(),
                ..Layer::new(std::mem::take(&mut doc.name), Content::Objects(Vec::new()))
            };
            layer.properties.append(&mut doc.properties);
            self.files.budget.details.spend(layer.properties.len() as u64)?;
            if doc.kind == "group" {
                let groups = [groups, std::slice::from_ref(&layer.name)].concat();
                self.read_layers(doc.layers, &layer, &groups)?;
                continue;
            }
            let content = self.content(doc, self.origin + layer.offset);
            layer.content = content.map_err(|error| error.at_layer(&layer.path()))?;
            self.layers.push(layer);
        }
        Ok(())
    }

    fn content(&mut self, doc: LayerDoc, origin: Vec2) -> Result<Content> {
        match &doc.kind[..] {
            "imagelayer" => Ok(Content::Image(self.files.locate(&doc.image))),
            "objectgroup" => {
                let objects = doc.objects.into_iter().map(|object| {
                    let id = object.id.unwrap_or(0);
                    self.object(object, origin).map_err(|e| e.at(format_args!("object {id}")))
                });
                objects.collect::<Result<_>>().map(Content::Objects)
            }
            "tilelayer" | "" => self.grid(doc, origin).map(Content::Tiles),
            other => refuse!("{} is not a type of layer", quoted(other)),
        }
    }

    fn grid(&mut self, doc: LayerDoc, origin: Vec2) -> Result<TileGrid> {
        let mut chunks = doc.chunks;
        let (width, height) = self.fixed_size.unwrap_or_default();
        let (width, height) = (doc.width.unwrap_or(width), doc.height.unwrap_or(height));
        match doc.data {
            Some(data) => chunks.push(ChunkDoc { x: 0, y: 0, width, height, data }),
            None if chunks.is_empty() && self.fixed_size.is_some() && width.min(height) > 0 => {
                refuse!("its {width}×{height} cells have no data");
            }
            None => {}
        }
        let compression = doc.compression.unwrap_or_default();
        let unpack = |chunk| data::block(chunk, &compression, &mut self.files.budget);
        let blocks = chunks.into_iter().map(unpack).collect::<Result<_>>()?;
        Ok(TileGrid::new(origin, self.tile_size, blocks))
    }

    fn object(&mut self, doc: ObjectDoc, origin: Vec2) -> Result<Object> {
        let Filled { object: doc, template_tile } = self.library.fill(self.files, doc)?;
        let tile = match template_tile {
            Some((tileset, tile)) => Some(tile.with_id(self.first_id_of(tileset) + tile.id())),
            None => doc.gid.and_then(|gid| Tile::from_gid(gid).present()),
        };
        let with_set = |tile: Tile| {
            let found = self.tilesets.iter().rfind(|(first_id, _)| *first_id <= tile.id());
            let unknown = || FileError::new(format!("no tileset has the tile {}", tile.id()));
            found.map(|(first_id, set)| (&**set, tile.id() - first_id, tile)).ok_or_else(unknown)
        };
        object::place(doc, tile.map(with_set).transpose()?, origin, &mut self.files.budget)
    }

    /// The id that this map gives to the first tile of a template's tileset.
    fn first_id_of(&mut self, tileset: Arc<Tileset>) -> u32 {
        if let Some((id, _)) = self.tilesets.iter().find(|(_, set)| Arc::ptr_eq(set, &tileset)) {
            return (*id).min(u32::MAX / 2);
        }
        let last = self.tilesets.last().map_or(0, |(id, _)| *id);
        let id = last.saturating_add(SPARE_IDS_A_TILESET).clamp(FIRST_SPARE_ID, 2 * FIRST_SPARE_ID);
        self.tilesets.push((id, tileset));
        id
    }
}
