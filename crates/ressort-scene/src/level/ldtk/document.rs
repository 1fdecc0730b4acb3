//! The parts of an LDtk project that a level needs, as they are written.

use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ProjectDoc {
    pub default_grid_size: Option<f32>,
    pub defs: Definitions,
    pub world_layout: Option<String>,
    pub levels: Vec<LevelDoc>,
    pub worlds: Vec<WorldDoc>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WorldDoc {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<LevelDoc>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDef>,
    pub entities: Vec<EntityDef>,
    pub tilesets: Vec<TilesetDef>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDef {
    pub uid: i64,
    pub int_grid_values: Vec<ValueDef>,
    pub int_grid_values_groups: Vec<GroupDef>,
    pub parallax_factor_x: f32,
    pub parallax_factor_y: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct ValueDef {
    /// Before LDtk 0.8 a value was its place in the list.
    pub value: Option<u32>,
    pub identifier: Option<String>,
    pub group_uid: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct GroupDef {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDef {
    pub uid: i64,
    pub width: f32,
    pub height: f32,
    pub pivot_x: f32,
    pub pivot_y: f32,
    pub tags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TilesetDef {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub px_wid: f32,
    pub tile_grid_size: f32,
    pub spacing: f32,
    pub padding: f32,
    pub enum_tags: Vec<EnumTag>,
    pub custom_data: Vec<CustomData>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LevelDoc {
    pub identifier: String,
    #[serde(default)]
    pub world_x: f32,
    #[serde(default)]
    pub world_y: f32,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: f32,
    pub px_hei: f32,
    #[serde(default)]
    pub field_instances: Vec<FieldDoc>,
    pub external_rel_path: Option<String>,
    /// From front to back; absent when the level has a file of its own.
    pub layer_instances: Option<Vec<LayerDoc>>,
}

#[derive(Deserialize)]
pub(super) struct FieldDoc {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDoc {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: f32,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f32,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_uid: Option<i64>,
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    pub int_grid_csv: Option<Vec<u32>>,
    /// The IntGrid before LDtk 0.8.
    pub int_grid: Option<Vec<OldValue>>,
    pub auto_layer_tiles: Vec<TileDoc>,
    pub grid_tiles: Vec<TileDoc>,
    pub entity_instances: Vec<EntityDoc>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OldValue {
    pub coord_id: usize,
    /// Counts from 0.
    pub v: u16,
}

#[derive(Deserialize)]
pub(super) struct TileDoc {
    pub px: [i32; 2],
    /// Bit 0 flips x and bit 1 flips y.
    #[serde(default)]
    pub f: u8,
    #[serde(default)]
    pub t: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDoc {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot")]
    pub pivot: Option<[f32; 2]>,
    #[serde(rename = "__tags")]
    pub tags: Option<Vec<String>>,
    pub iid: String,
    pub def_uid: i64,
    pub px: [f32; 2],
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub field_instances: Vec<FieldDoc>,
}
