//! Finding where the file says that the player starts.

use ressort::Rect;

use super::clues::{Clue, texts, truth};
use super::legend;
use super::mapping::{Mapping, Part, parts};
use super::table::{KIND_KEYS, Mark, SPAWN_CHARACTERS};
use super::words::Words;
use crate::error::quoted;
use crate::level::model::{Format, Layer, Level, Properties};

/// The spawn: its box, the reason for it, and its place as a layer's index and a part's.
pub(super) struct Spawn {
    pub rect: Rect,
    pub why: String,
    pub place: (usize, usize),
}

/// The first of the parts that look most like the start.
pub(super) fn find(level: &Level, mapping: &Mapping) -> Option<Spawn> {
    let mut best: Option<(u8, usize, usize, Part, String)> = None;
    let mut ties = 0;
    for (layer_index, layer) in level.layers.iter().enumerate() {
        let layer_words = Words::of(&layer.name);
        let of_layer = (layer_words.spawn_score(), layer_words.mark() == Some(Mark::Actor));
        for (part_index, part) in parts(layer).enumerate() {
            let scored = match &mapping.options.spawn {
                Some(selector) => {
                    mapping.names(selector, layer, part).then(|| (1, "option spawn".into()))
                }
                None if level.format == Format::Ascii => by_character(layer, part),
                None if level.format == Format::Csv => None,
                None => by_words(layer, of_layer, part),
            };
            let Some((score, why)) = scored else { continue };
            match &best {
                Some((most, ..)) if score < *most => {}
                Some((most, ..)) if score == *most => ties += 1,
                _ => (best, ties) = (Some((score, layer_index, part_index, part, why)), 1),
            }
        }
    }
    let (_, layer_index, part_index, part, why) = best?;
    let rect = match part {
        Part::Object(object) => object.bounds(),
        Part::Tile(id) => {
            let grid = level.layers[layer_index].tiles()?;
            grid.cell_rect(grid.cells().find(|(_, tile)| tile.id() == id)?.0)
        }
    };
    let why = if ties > 1 { format!("{why}, the first of {ties}") } else { why };
    Some(Spawn { rect, why, place: (layer_index, part_index) })
}

fn by_character(layer: &Layer, part: Part) -> Option<(u8, String)> {
    let character = char::from_u32(part.id()?)?;
    let rank = SPAWN_CHARACTERS.chars().rev().position(|c| c == character)?;
    // A lone 1 among zeros is a wall.
    let grid = layer.tiles().filter(|grid| character != '1' || legend::count(grid, '0') == 0)?;
    (legend::count(grid, character) == 1)
        .then(|| (rank as u8, format!("{character:?} in the legend")))
}

/// A part's own words outrank those of its layer, which break ties.
fn by_words(
    layer: &Layer,
    (of_layer, among_actors): (u8, bool),
    part: Part,
) -> Option<(u8, String)> {
    let no_properties = Properties::new();
    let (name, class, properties) = match part {
        Part::Object(object) => (&object.name[..], &object.class[..], &object.properties),
        Part::Tile(id) => match layer.tilesets.info(id) {
            Some(info) => ("", &info.class[..], &info.properties),
            None => ("", "", &no_properties),
        },
    };
    let in_properties = properties.iter().flat_map(|(key, value)| {
        let kinds = texts(value).filter(|_| Words::of(key).is_a(KIND_KEYS));
        kinds.chain((truth(value) == Some(true) && !value.is_number()).then_some(&key[..]))
    });
    let labels = [("name", name), ("class", class)].into_iter();
    let labels = labels.chain(in_properties.map(|text| ("property", text)));
    let (mut own, mut why) = (0, None);
    for (what, text) in labels {
        let score = Words::of(text).spawn_score();
        if score > own {
            why = Some(format!("{what} {}", quoted(text)));
        }
        own |= score;
    }
    if own == 0 && of_layer == 0 {
        return None;
    }
    // A bare `spawn` may be an enemy's.
    let is_actor = |clue: Clue| clue.mark == Mark::Actor;
    let is_actor = matches!(part, Part::Object(o) if Clue::of_object(o).is_some_and(is_actor));
    let lone_tile = layer.tiles().is_none_or(|grid| grid.count() == 1);
    // In a layer called `Spawns`, a thing with a name of its own is something else.
    let is_other = of_layer == 1 && layer.objects().len() > 1 && name.len() + class.len() > 0;
    if own < 2 && (among_actors || is_actor) || own == 0 && (!lone_tile || is_other) {
        return None;
    }
    Some((4 * own + of_layer, why.unwrap_or_else(|| format!("layer name {}", quoted(&layer.name)))))
}
