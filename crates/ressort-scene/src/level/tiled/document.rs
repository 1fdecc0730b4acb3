//! Tiled's files as they are written. JSON deserializes into these; `xml` fills them too.

use std::borrow::Cow;

use glam::Vec2;
use serde::Deserialize;

use super::json::{properties, tile_list};
use crate::level::model::Properties;

#[derive(Deserialize)]
pub(super) struct MapDoc<'a> {
    pub orientation: Option<String>,
    #[serde(default)]
    pub width: u32,
    #[serde(default)]
    pub height: u32,
    pub tilewidth: f32,
    pub tileheight: f32,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default, deserialize_with = "properties")]
    pub properties: Properties,
    #[serde(default)]
    pub tilesets: Vec<TilesetDoc>,
    #[serde(borrow)]
    pub layers: Vec<LayerDoc<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct LayerDoc<'a> {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub opacity: Option<f32>,
    /// In tiles. Only very old maps have anything but 0.
    pub x: f32,
    pub y: f32,
    pub offsetx: f32,
    pub offsety: f32,
    pub parallaxx: Option<f32>,
    pub parallaxy: Option<f32>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub compression: Option<String>,
    #[serde(borrow)]
    pub data: Option<Data<'a>>,
    #[serde(borrow)]
    pub chunks: Vec<ChunkDoc<'a>>,
    pub objects: Vec<ObjectDoc>,
    #[serde(borrow)]
    pub layers: Vec<LayerDoc<'a>>,
    pub image: String,
}

#[derive(Deserialize)]
pub(super) struct ChunkDoc<'a> {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    #[serde(borrow)]
    pub data: Data<'a>,
}

/// The global ids of a layer or chunk.
pub(super) enum Data<'a> {
    Ids(Vec<u32>),
    Csv(Cow<'a, str>),
    Base64(Cow<'a, str>),
}

/// What is left out may come from a template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct ObjectDoc {
    pub id: Option<u32>,
    pub template: Option<String>,
    pub name: Option<String>,
    /// Tiled 1.9 alone calls this `class`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub rotation: Option<f32>,
    pub gid: Option<u32>,
    pub visible: Option<bool>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<PointDoc>>,
    pub polyline: Option<Vec<PointDoc>>,
    pub text: Option<TextDoc>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct TextDoc {
    pub text: String,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct PointDoc {
    pub x: f32,
    pub y: f32,
}

impl From<PointDoc> for Vec2 {
    fn from(PointDoc { x, y }: PointDoc) -> Self {
        Self::new(x, y)
    }
}

/// A whole tileset, or a reference to one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TilesetDoc {
    pub firstgid: Option<u32>,
    pub source: Option<String>,
    pub name: String,
    pub image: Option<String>,
    pub imagewidth: f32,
    pub tilewidth: Option<f32>,
    pub tileheight: f32,
    pub columns: u32,
    pub margin: f32,
    pub spacing: f32,
    pub tileoffset: PointDoc,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
    #[serde(deserialize_with = "tile_list")]
    pub tiles: Vec<TileDoc>,
    /// Where JSON kept the properties of tiles before Tiled 1.2.
    pub tileproperties: std::collections::BTreeMap<u32, Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TileDoc {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub image: Option<String>,
    pub imagewidth: Option<f32>,
    pub imageheight: Option<f32>,
    pub x: f32,
    pub y: f32,
    pub width: Option<f32>,
    pub height: Option<f32>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
    pub objectgroup: Option<ShapesDoc>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ShapesDoc {
    pub objects: Vec<ObjectDoc>,
}

#[derive(Deserialize)]
pub(super) struct TemplateDoc {
    pub tileset: Option<TilesetDoc>,
    pub object: ObjectDoc,
}
