//! The rules for the characters of an ASCII map.

use super::table::{LEGEND, OTHER_WALLS, RAMPS};
use super::verdicts::{Case, Verdict};
use crate::level::model::{Meaning, TileGrid};

pub(super) fn decide(
    case: &mut Case,
    room_cells: f32,
    may_guess: bool,
    warnings: &mut Vec<String>,
) {
    let Some(grid) = case.layer.tiles() else { return };
    // In a map with no blanks to speak of, such as one of dashes or of zeros, they are the sky.
    let is_packed = grid.count() as f32 > 0.9 * room_cells;
    let sky = commonest(grid, |c| is_packed && matches!(c, '-' | '0' | '_'));
    let sky = sky.filter(|&c| 4 * count(grid, c) > grid.count());
    let has_walls = commonest(grid, |c| meaning(c) == Meaning::Solid).is_some();
    let wall = commonest(grid, |c| OTHER_WALLS.contains(c)).or_else(|| {
        let wall = commonest(grid, |c| Some(c) != sky && meaning(c) == Meaning::Empty)?;
        let why = "being the commonest character; the option solid settles it";
        warnings.extend(
            (may_guess && !has_walls).then(|| format!("{wall:?} is taken as solid, {why}")),
        );
        Some(wall)
    });
    let wall = wall.filter(|_| may_guess && !has_walls);
    case.decide(|part| {
        let character = char::from_u32(part.id()?)?;
        Some(match meaning(character) {
            _ if Some(character) == sky => Verdict::empty(format!("{character:?} fills the map")),
            _ if Some(character) == wall => {
                Verdict::new(Meaning::Solid, format!("{character:?} in a map with no '#'"))
            }
            _ if RAMPS.iter().any(|(ramp, _)| *ramp == character) => {
                Verdict::new(Meaning::Solid, format!("{character:?} is a ramp"))
            }
            Meaning::Empty => Verdict::empty(format!("{character:?}")),
            meaning => Verdict::new(meaning, format!("{character:?} in the legend")),
        })
    });
}

/// Gives the ramps their heights, unless the options have.
pub(super) fn shape_ramps(grid: &mut TileGrid) {
    for (ramp, heights) in RAMPS {
        grid.uses.entry(ramp.into()).and_modify(|used| used.slope = used.slope.or(Some(heights)));
    }
}

fn meaning(character: char) -> Meaning {
    let row = LEGEND.iter().find(|(_, characters)| characters.contains(character));
    row.map_or(Meaning::Empty, |(meaning, _)| *meaning)
}

pub(super) fn count(grid: &TileGrid, character: char) -> usize {
    grid.uses.get(&character.into()).map_or(0, |tile| tile.count)
}

fn commonest(grid: &TileGrid, among: impl Fn(char) -> bool) -> Option<char> {
    let characters = grid.uses.keys().filter_map(|&id| char::from_u32(id));
    characters.filter(|&c| among(c)).max_by_key(|&c| count(grid, c))
}
