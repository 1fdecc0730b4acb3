//! Painting and erasing tiles, in every cell that the pointer passes.

use crate::scene::controls::{Controls, Tool};
use crate::scene::parts::{Part, saves};
use ressort::{IVec2, Rect, Role, TileMapDef, TileMapId, Vec2, World};

/// A value that no legend is likely to describe, and that is therefore plain solid. A level's maps
/// read a value modulo 8, which makes this one solid to them too.
const PAINT: i32 = (1 << 30) + 1;
/// Cells along the longer side of a scene that has no tiles of its own.
const CANVAS_CELLS: f32 = 48.0;
/// The most places that one tick's stroke is tried at.
const MOST_DABS: f32 = 4096.0;

#[derive(Clone, Debug)]
pub(super) struct Brush {
    bounds: Rect,
    /// The map that it made, for places that no other covers.
    pub canvas: Option<TileMapId>,
    /// A place that is not painted over, beside those of the characters.
    pub spared: Option<Rect>,
}

impl Brush {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, canvas: None, spared: None }
    }

    /// The canvas lines up with the first map, if there is one.
    fn canvas_def(&self, world: &World) -> TileMapDef {
        let (corner, tile) = match world.tile_maps().next() {
            Some((_, map)) => (map.bounds().min, map.tile_size()),
            None => (self.bounds.min, Vec2::splat(self.bounds.size.max_element() / CANVAS_CELLS)),
        };
        let origin = corner + ((self.bounds.min - corner) / tile).floor() * tile;
        let size = ((self.bounds.max() - origin) / tile).ceil().as_uvec2();
        TileMapDef { origin, ..TileMapDef::empty(size, tile) }
    }

    fn paint(&mut self, world: &mut World, at: Vec2) -> Option<()> {
        if cells_at(world, at).next().is_none() && self.canvas.is_none() && self.bounds.contains(at)
        {
            self.canvas = world.add_tiles(self.canvas_def(world)).ok();
        }
        let (id, cell) = cells_at(world, at).next()?;
        let map = world.tiles(id).ok()?;
        // A little smaller, so that it can be painted under a character's feet.
        let inside = map.cell_rect(cell).grown(-0.02 * map.tile_size().min_element());
        let mut spared = world.characters().map(|(_, it)| it.rect()).chain(self.spared);
        if map.role(cell) == Role::Solid || spared.any(|rect| rect.overlaps(&inside)) {
            return None;
        }
        drop(spared);
        world.set_tile(id, cell, PAINT).ok()
    }
}

fn cells_at(world: &World, at: Vec2) -> impl Iterator<Item = (TileMapId, IVec2)> {
    world.tile_maps().filter_map(move |(id, map)| Some((id, map.cell_at(at)?)))
}

fn erase(world: &mut World, at: Vec2) {
    for (id, cell) in cells_at(world, at).collect::<Vec<_>>() {
        if world.tiles(id).is_ok_and(|map| map.get(cell) != 0) {
            world.set_tile(id, cell, 0).ok();
        }
    }
}

impl Part for Brush {
    fn step(&mut self, world: &mut World, held: &Controls, before: &Controls) {
        if !(held.uses(Tool::Paint) || held.uses(Tool::Erase)) {
            return;
        }
        let from = if before.uses(held.tool) { before.pointer } else { held.pointer };
        let sides = world.tile_maps().map(|(_, map)| map.tile_size().min_element());
        let side = sides.reduce(f32::min).unwrap_or(self.bounds.size.max_element() / CANVAS_CELLS);
        let dabs = (4.0 * from.distance(held.pointer) / side).ceil().clamp(1.0, MOST_DABS);
        for dab in 1..=dabs as u32 {
            let at = from + (held.pointer - from) * (dab as f32 / dabs);
            match held.tool {
                Tool::Paint => _ = self.paint(world, at),
                _ => erase(world, at),
            }
        }
    }

    saves!(canvas);
}
