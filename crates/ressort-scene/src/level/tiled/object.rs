//! Where a Tiled object lies: anchors, sizes, flips and turns.

use glam::{Affine2, Vec2};
use ressort::Rect;

use super::document::{ObjectDoc, PointDoc};
use crate::error::Result;
use crate::level::limits::Budget;
use crate::level::model::{Object, Outline, Tile, Tileset, turn};

/// Makes the object in a layer at `origin`. A tile comes with its set and its index there.
pub(super) fn place(
    doc: ObjectDoc,
    tile: Option<(&Tileset, u32, Tile)>,
    origin: Vec2,
    budget: &mut Budget,
) -> Result<Object> {
    let position = origin + Vec2::new(doc.x, doc.y);
    let rotation = doc.rotation.unwrap_or(0.0);
    let to_level = Affine2::from_translation(position) * turn(rotation);
    let size = Vec2::new(doc.width.unwrap_or(0.0), doc.height.unwrap_or(0.0));
    let outline = drawn_outline(&doc, size).mapped(to_level);
    let mut object = Object {
        id: doc.id.map(|id| id.to_string()).unwrap_or_default(),
        name: doc.name.unwrap_or_default(),
        class: doc.class.or(doc.kind).unwrap_or_default(),
        rotation,
        visible: doc.visible.unwrap_or(true),
        properties: doc.properties,
        ..Object::new(position, outline)
    };
    if let Some(text) = doc.text {
        object.properties.entry("text".into()).or_insert(text.text.into());
    }
    if let Some((tileset, index, tile)) = tile {
        show_tile(&mut object, tileset, index, tile, size, to_level);
    }
    let corners: usize = object.collision().iter().map(Outline::corner_count).sum();
    budget.objects.spend(1)?;
    budget.details.spend((corners + object.properties.len()) as u64)?;
    Ok(object)
}

fn drawn_outline(doc: &ObjectDoc, size: Vec2) -> Outline {
    let points = |points: &[PointDoc]| points.iter().map(|&point| point.into()).collect();
    let half = size * 0.5;
    match (&doc.polygon, &doc.polyline) {
        (Some(corners), _) if !corners.is_empty() => Outline::Polygon(points(corners)),
        (_, Some(corners)) if !corners.is_empty() => Outline::Polyline(points(corners)),
        _ if doc.point => Outline::Point(Vec2::ZERO),
        _ if doc.ellipse => {
            Outline::Ellipse { centre: half, axes: [half * Vec2::X, half * Vec2::Y] }
        }
        _ if doc.capsule => capsule(half),
        _ => Outline::Box(Rect::from_corners(Vec2::ZERO, size)),
    }
}

/// A box with its short sides rounded into half circles.
fn capsule(half: Vec2) -> Outline {
    let radius = half.min_element();
    let quarter = |(index, side): (usize, Vec2)| {
        let centre = half + (half - radius) * side;
        let angles = (0..=6).map(move |step| 90.0 * index as f32 + 15.0 * step as f32);
        angles.map(move |angle| centre + turn(angle).transform_vector2(Vec2::X * radius))
    };
    let sides = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
    let mut corners: Vec<_> = sides.into_iter().enumerate().flat_map(quarter).collect();
    corners.dedup();
    Outline::Polygon(corners)
}

fn show_tile(
    object: &mut Object,
    tileset: &Tileset,
    index: u32,
    tile: Tile,
    written_size: Vec2,
    to_level: Affine2,
) {
    let own_size = tileset.picture_size(index, written_size.max(Vec2::ONE));
    // Old maps give tile objects no size.
    let size = Vec2::select(written_size.cmpeq(Vec2::ZERO), own_size, written_size);
    let picture = tileset.fit(own_size, Rect { min: -tileset.anchor * size, size });
    object.tile = Some(tile);
    object.outline = Outline::Box(picture).mapped(to_level);
    let Some(info) = tileset.tiles.get(&index) else { return };
    let from_tile = to_level
        * Affine2::from_translation(picture.min)
        * Affine2::from_scale(picture.size)
        * tile.flips();
    let placed = |shape: &Outline| shape.divided(own_size).mapped(from_tile);
    object.tile_shapes = info.outlines().map(placed).collect();
    if object.class.is_empty() {
        object.class.clone_from(&info.class);
    }
    for (name, value) in &info.properties {
        object.properties.entry(name.clone()).or_insert_with(|| value.clone());
    }
}
