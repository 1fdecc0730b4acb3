//! LDtk's layers: IntGrids, tiles and entities.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use ressort::Rect;
use serde_json::Value;

use super::document::{Definitions, EntityDoc, FieldDoc, LayerDef, LayerDoc, TilesetDef};
use crate::error::{Result, refuse};
use crate::level::files::Files;
use crate::level::limits::Budget;
use crate::level::model::{
    Block, Content, Layer, Object, Outline, Properties, Stamp, Tile, TileGrid, TileInfo, Tileset,
    Tilesets,
};

/// The project's definitions, ready for the layers that refer to them.
pub(super) struct LayerReader<'a> {
    defs: &'a Definitions,
    tilesets: BTreeMap<i64, Tilesets>,
    layers: BTreeMap<i64, (&'a LayerDef, Tilesets)>,
}

impl<'a> LayerReader<'a> {
    pub fn new(defs: &'a Definitions, files: &Files) -> Self {
        Self {
            defs,
            tilesets: defs.tilesets.iter().map(|def| (def.uid, tileset(def, files))).collect(),
            layers: defs.layers.iter().map(|def| (def.uid, (def, value_names(def)))).collect(),
        }
    }

    pub fn read(&self, mut doc: LayerDoc, room: Vec2, budget: &mut Budget) -> Result<Layer> {
        let name = std::mem::take(&mut doc.name);
        let offset = Vec2::new(doc.offset_x, doc.offset_y);
        let def = self.layers.get(&doc.layer_def_uid);
        let lag = def.map(|(def, _)| Vec2::new(def.parallax_factor_x, def.parallax_factor_y));
        let (visible, opacity) = (doc.visible.unwrap_or(true), doc.opacity.unwrap_or(1.0));
        let content = self.content(doc, room + offset, budget).map_err(|e| e.at_layer(&name))?;
        let tilesets = match &content {
            Content::Tiles(grid) if grid.is_int_grid => def.map(|(_, names)| names.clone()),
            Content::Tiles(grid) => Some(grid.stamp_tilesets.clone()),
            _ => None,
        };
        Ok(Layer {
            visible,
            opacity,
            offset,
            parallax: 1.0 - lag.unwrap_or_default(),
            tilesets: tilesets.unwrap_or_default(),
            ..Layer::new(name, content)
        })
    }

    fn content(&self, doc: LayerDoc, origin: Vec2, budget: &mut Budget) -> Result<Content> {
        if doc.kind == "Entities" {
            budget.objects.spend(doc.entity_instances.len() as u64)?;
            let entities = doc.entity_instances.into_iter();
            return Ok(Content::Objects(entities.map(|doc| self.entity(doc, origin)).collect()));
        }
        if doc.grid_size <= 0.0 {
            refuse!("the grid size must be above zero, not {}", doc.grid_size);
        }
        let count = budget.block(doc.columns.into(), doc.rows.into())?;
        let size = IVec2::new(doc.columns as i32, doc.rows as i32);
        let mut block = Block { first: IVec2::ZERO, size, tiles: vec![Tile::NONE; count] };
        let is_int_grid = doc.kind == "IntGrid";
        if is_int_grid {
            fill_values(&mut block, &doc)?;
        }
        let stamp_tilesets = doc.tileset_uid.and_then(|uid| self.tilesets.get(&uid).cloned());
        let stamp_tilesets = stamp_tilesets.unwrap_or_default();
        let pixels = Vec2::splat(doc.grid_size);
        let stamp_size =
            stamp_tilesets.find(0).map_or(pixels, |(set, _)| set.picture_size(0, pixels));
        let mut stamps = Vec::with_capacity(doc.auto_layer_tiles.len() + doc.grid_tiles.len());
        for stamp in doc.auto_layer_tiles.iter().chain(&doc.grid_tiles) {
            let corner = IVec2::from(stamp.px).as_vec2();
            let tile = Tile::flipped(stamp.t, stamp.f & 1 != 0, stamp.f & 2 != 0);
            stamps.push(Stamp { rect: Rect { min: origin + corner, size: stamp_size }, tile });
            if !is_int_grid && let Some(index) = block.index((corner / pixels).floor().as_ivec2()) {
                block.tiles[index] = tile;
            }
        }
        let mut grid = TileGrid::new(origin, pixels, vec![block]);
        (grid.is_int_grid, grid.stamps, grid.stamp_tilesets) =
            (is_int_grid, stamps, stamp_tilesets);
        Ok(Content::Tiles(grid))
    }

    fn entity(&self, doc: EntityDoc, origin: Vec2) -> Object {
        // Older files leave the size, the pivot and the tags to the definition.
        let def = self.defs.entities.iter().find(|def| def.uid == doc.def_uid);
        let width = doc.width.or(def.map(|def| def.width)).unwrap_or(0.0);
        let size = Vec2::new(width, doc.height.or(def.map(|def| def.height)).unwrap_or(0.0));
        let pivot = doc.pivot.or(def.map(|def| [def.pivot_x, def.pivot_y])).unwrap_or_default();
        let tags = doc.tags.or_else(|| def.map(|def| def.tags.clone())).unwrap_or_default();
        let mut properties = fields(doc.field_instances);
        if !tags.is_empty() {
            properties.entry("tags".into()).or_insert(tags.into());
        }
        let position = origin + Vec2::from(doc.px);
        let rect = Rect { min: position - Vec2::from(pivot) * size, size };
        Object {
            id: doc.iid,
            class: doc.name,
            properties,
            ..Object::new(position, Outline::Box(rect))
        }
    }
}

pub(super) fn fields(docs: Vec<FieldDoc>) -> Properties {
    docs.into_iter().map(|field| (field.name, field.value)).collect()
}

fn fill_values(block: &mut Block, doc: &LayerDoc) -> Result<()> {
    let count = block.tiles.len();
    match (&doc.int_grid_csv, &doc.int_grid) {
        (Some(values), _) if values.len() != count => {
            let (columns, rows, found) = (doc.columns, doc.rows, values.len());
            refuse!("{columns}×{rows} cells need {count} values, but intGridCsv has {found}");
        }
        (Some(values), _) => block.tiles = values.iter().map(|&id| Tile::from_gid(id)).collect(),
        (None, Some(values)) => {
            for value in values {
                let Some(cell) = block.tiles.get_mut(value.coord_id) else {
                    refuse!("the coordId {} is outside its {count} cells", value.coord_id);
                };
                *cell = Tile::from_gid(u32::from(value.v) + 1);
            }
        }
        (None, None) => refuse!("the IntGrid has no intGridCsv"),
    }
    Ok(())
}

/// The values of an IntGrid, as tiles whose classes are their names.
fn value_names(def: &LayerDef) -> Tilesets {
    let tiles = (1..).zip(&def.int_grid_values).map(|(place, value)| {
        let group = def.int_grid_values_groups.iter().find(|g| Some(g.uid) == value.group_uid);
        let group = group.and_then(|group| group.identifier.clone());
        let info = TileInfo {
            class: value.identifier.clone().unwrap_or_default(),
            properties: group.map(|name| ("group".into(), name.into())).into_iter().collect(),
            ..TileInfo::default()
        };
        (value.value.unwrap_or(place), info)
    });
    Tilesets::single(Tileset { tiles: tiles.collect(), ..Tileset::default() })
}

fn tileset(def: &TilesetDef, files: &Files) -> Tilesets {
    let mut tiles = BTreeMap::<u32, TileInfo>::new();
    for tag in &def.enum_tags {
        for &id in &tag.tile_ids {
            tiles.entry(id).or_default().properties.insert(tag.enum_value_id.clone(), true.into());
        }
    }
    for custom in &def.custom_data {
        let properties = &mut tiles.entry(custom.tile_id).or_default().properties;
        match serde_json::from_str(&custom.data) {
            Ok(Value::Object(fields)) => properties.extend(fields),
            _ => _ = properties.insert("data".into(), custom.data.trim().into()),
        }
    }
    let across = (def.px_wid - 2.0 * def.padding) / (def.tile_grid_size + def.spacing);
    Tilesets::single(Tileset {
        name: def.identifier.clone(),
        image: def.rel_path.as_ref().map(|path| files.locate(path)),
        tile_size: Vec2::splat(def.tile_grid_size),
        columns: across.ceil() as u32,
        margin: def.padding,
        spacing: def.spacing,
        tiles,
        ..Tileset::default()
    })
}
