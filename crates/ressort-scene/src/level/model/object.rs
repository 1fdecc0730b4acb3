//! Tiled's objects and LDtk's entities.

use glam::{Affine2, Vec2};
use ressort::Rect;

use super::{Meaning, Outline, Properties, Tile};

/// An object or entity, with its template and its tile's class and properties filled in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Tiled's object id or LDtk's `iid`, by which properties refer to it.
    pub id: String,
    /// Its name in Tiled.
    pub name: String,
    /// Its class or type in Tiled, or its identifier in LDtk.
    pub class: String,
    /// Its anchor or pivot.
    pub position: Vec2,
    /// How far it is turned about its anchor, in degrees from x towards y.
    pub rotation: f32,
    /// Its shape where it lies in the level; for a tile object, that of its picture.
    pub outline: Outline,
    /// The tile that it shows, if any.
    pub tile: Option<Tile>,
    /// The collision shapes of that tile, where they lie in the level.
    pub tile_shapes: Vec<Outline>,
    /// Whether it is shown.
    pub visible: bool,
    /// Its custom properties or fields.
    pub properties: Properties,
    /// What it does to the things that touch it.
    pub meaning: Meaning,
}

impl Object {
    pub(crate) fn new(position: Vec2, outline: Outline) -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            class: String::new(),
            position,
            rotation: 0.0,
            outline,
            tile: None,
            tile_shapes: Vec::new(),
            visible: true,
            properties: Properties::new(),
            meaning: Meaning::Empty,
        }
    }

    /// The least box that holds it.
    pub fn bounds(&self) -> Rect {
        self.outline.bounds()
    }

    /// The shapes that it collides with: those of its tile, or else its outline.
    pub fn collision(&self) -> &[Outline] {
        if self.tile_shapes.is_empty() {
            return std::slice::from_ref(&self.outline);
        }
        &self.tile_shapes
    }

    pub(super) fn transform(&mut self, map: Affine2) {
        self.position = map.transform_point2(self.position);
        self.rotation *= map.matrix2.determinant().signum();
        for outline in self.tile_shapes.iter_mut().chain([&mut self.outline]) {
            *outline = outline.mapped(map);
        }
    }
}
