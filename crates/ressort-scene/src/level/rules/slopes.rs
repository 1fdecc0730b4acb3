//! The heights of tiles that are called slopes but have no collision shape.

use std::collections::BTreeMap;

use glam::IVec2;

use super::table::HEIGHT_KEYS;
use super::words::Words;
use crate::level::model::{Layer, Meaning, Tile, TileGrid};

/// The heights that a tile's properties give, in pixels above its base or as fractions.
pub(super) fn stated(layer: &Layer, id: u32) -> Option<[f32; 2]> {
    let properties = &layer.tilesets.info(id)?.properties;
    let height = |side| {
        let names_it = |words: Words| words.has(&[side]) && words.has(HEIGHT_KEYS);
        let (_, value) = properties.iter().find(|(key, _)| names_it(Words::of(key)))?;
        value.as_f64().or_else(|| value.as_str()?.parse().ok()).map(|height| height as f32)
    };
    let heights = [height("left")?, height("right")?];
    let most = heights[0].max(heights[1]);
    let unit = if most > 1.0 { layer.tiles()?.pixels.y } else { 1.0 };
    (most > 0.0).then(|| heights.map(|height| (height / unit).clamp(0.0, 1.0)))
}

/// The heights that make slopes meet their neighbours: a run of them in a row rises evenly from
/// its open end to the ground at its other end. Each id takes the shape that it has most often.
pub(super) fn fitted(grid: &TileGrid, slope_ids: &[u32]) -> BTreeMap<u32, [f32; 2]> {
    let is_slope = |tile: &Tile| slope_ids.binary_search(&tile.id()).is_ok();
    let slope_at = |cell: IVec2| grid.get(cell).filter(is_slope);
    let ground_at = |cell: IVec2| grid.get(cell).is_some_and(|t| grid.meaning(t) == Meaning::Solid);
    // For each id: (run length, left height, right height) in steps of the run, and its votes.
    let mut votes = BTreeMap::<u32, BTreeMap<(i32, i32, i32), usize>>::new();
    let starts =
        grid.cells().filter(|(cell, tile)| is_slope(tile) && slope_at(cell - IVec2::X).is_none());
    for (first, _) in starts {
        let run: Vec<Tile> = (0..).map_while(|step| slope_at(first + IVec2::X * step)).collect();
        let length = run.len() as i32;
        let (before, after) = (first - IVec2::X, first + IVec2::X * length);
        let hangs = ground_at(first - IVec2::Y) && !ground_at(first + IVec2::Y);
        // The high end meets ground, or the foot of the next slope up.
        let onward = if hangs { IVec2::Y } else { IVec2::NEG_Y };
        let is_high = |end: IVec2| ground_at(end) || slope_at(end + onward).is_some();
        if is_high(before) == is_high(after) {
            continue;
        }
        for (step, tile) in (0..).zip(run).filter(|(_, tile)| !tile.flip_diagonal()) {
            let mut heights = [step, step + 1];
            if is_high(before) {
                heights = heights.map(|height| length - height);
            }
            // The vote is on the tile as it is before its flips.
            if tile.flip_x() {
                heights.reverse();
            }
            let [left, right] = if hangs == tile.flip_y() { heights } else { heights.map(|h| -h) };
            *votes.entry(tile.id()).or_default().entry((length, left, right)).or_default() += 1;
        }
    }
    let winner = |(id, shapes): (u32, BTreeMap<(i32, i32, i32), usize>)| {
        let ((length, left, right), _) = shapes.into_iter().max_by_key(|&(_, votes)| votes)?;
        Some((id, [left, right].map(|height| height as f32 / length as f32)))
    };
    votes.into_iter().filter_map(winner).collect()
}
