//! What a tile fills of its cell.

use glam::{Affine2, Vec2, Vec2Swizzles};
use ressort::Rect;

use crate::level::model::{Outline, Tile, TileGrid, Tilesets};

pub(super) const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
/// Art that ends within this share of a cell from the cell's edges stands for the whole cell.
const OVERHANG: f32 = 0.25;

/// What a tile fills, as Tiled draws it, in cells from the top left corner of its own cell.
pub(super) fn of_tile(tile: Tile, grid: &TileGrid, tilesets: &Tilesets) -> Vec<Outline> {
    if let Some(heights) = grid.uses.get(&tile.id()).and_then(|used| used.slope) {
        return vec![ramp(heights).mapped(tile.flips())];
    }
    // LDtk's tilesets, which may be of another size than the grid, never shape a cell.
    let Some((tileset, index)) = tilesets.find(tile.id()).filter(|_| grid.stamps.is_empty()) else {
        return vec![Outline::Box(UNIT)];
    };
    let own_size = tileset.picture_size(index, grid.pixels);
    let frame =
        Rect { min: Vec2::ZERO, size: if tileset.fits_grid { grid.pixels } else { own_size } };
    let drawn = tileset.fit(own_size, frame);
    // A picture stands on the bottom left corner of its cell, also after a diagonal flip.
    let size = if tile.flip_diagonal() { drawn.size.yx() } else { drawn.size };
    let top = grid.pixels.y - frame.size.y + drawn.max().y - size.y;
    let picture = Rect { min: Vec2::new(drawn.min.x, top) / grid.pixels, size: size / grid.pixels };
    let to_cell =
        Affine2::from_translation(picture.min) * Affine2::from_scale(picture.size) * tile.flips();

    let outlines = tileset.tiles.get(&index).into_iter().flat_map(|info| info.outlines());
    let outlines: Vec<_> = outlines.map(|shape| shape.divided(own_size).mapped(to_cell)).collect();
    if !outlines.is_empty() {
        return outlines;
    }
    let off_the_cell = picture.min.abs().max((picture.max() - 1.0).abs()).max_element();
    vec![Outline::Box(if off_the_cell <= OVERHANG { UNIT } else { picture })]
}

fn ramp([left, right]: [f32; 2]) -> Outline {
    let base = if left < 0.0 || right < 0.0 { 0.0 } else { 1.0 };
    let corners = [(0.0, base), (0.0, base - left), (1.0, base - right), (1.0, base)];
    let mut corners = corners.map(Vec2::from).to_vec();
    corners.dedup();
    Outline::Polygon(corners)
}

/// The outline within the unit square, if it sticks out by no more than a slip of the mouse.
pub(super) fn trimmed_to_cell(outline: &Outline) -> Option<Outline> {
    const SLIP: f32 = 1.0 / 16.0;
    let bounds = outline.bounds();
    let near = UNIT.grown(SLIP);
    if !(near.contains(bounds.min) && near.contains(bounds.max())) {
        return None;
    }
    let inside = |point: Vec2| point.clamp(Vec2::ZERO, Vec2::ONE);
    let all = |points: &[Vec2]| points.iter().copied().map(inside).collect();
    let trimmed = Rect::from_corners(inside(bounds.min), inside(bounds.max()));
    match outline {
        Outline::Box(_) => Some(Outline::Box(trimmed)),
        Outline::Polygon(points) => Some(Outline::Polygon(all(points))),
        Outline::Polyline(points) => Some(Outline::Polyline(all(points))),
        _ => (UNIT.contains(bounds.min) && UNIT.contains(bounds.max())).then(|| outline.clone()),
    }
}
