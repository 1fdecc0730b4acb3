//! Maps drawn in characters. A cell's tile id is its character's code.

use std::collections::BTreeSet;

use super::{level_of_rows, numbered_lines};
use crate::error::{FileError, Result};
use crate::level::files::Files;
use crate::level::limits::MAX_SIDE;
use crate::level::model::{Format, Level, Tile, TileInfo, Tileset, Tilesets};

pub(crate) fn read_ascii(files: &mut Files, text: &str) -> Result<Level> {
    let mut rows = Vec::new();
    let mut characters = BTreeSet::new();
    // A blank line is a row of sky, unless it is above the map or the map's sky is drawn in dots.
    let dotted =
        text.contains('.') && !numbered_lines(text).any(|(_, l)| l.trim_end().contains(' '));
    let lines = numbered_lines(text).skip_while(|(_, line)| line.is_empty());
    for (number, line) in lines.filter(|(_, line)| !(dotted && line.trim().is_empty())) {
        let line = line.trim_end();
        if let Some(column) = line.chars().position(char::is_control) {
            let tab = line.chars().nth(column) == Some('\t');
            let cause = if tab { "a tab has no width; use spaces" } else { "this is not text" };
            return Err(FileError::new(cause).at(format!("line {number}, column {}", column + 1)));
        }
        if rows.len().max(line.chars().count()) > MAX_SIDE as usize {
            let cause = format!("the map is past the limit of {MAX_SIDE} cells a side");
            return Err(FileError::new(cause).at_line(number));
        }
        characters.extend(line.chars().filter(|&c| tile_of(c) != Tile::NONE));
        rows.push(line.chars().map(tile_of).collect::<Vec<_>>());
    }
    while rows.last().is_some_and(Vec::is_empty) {
        rows.pop();
    }
    let named = |c: char| (c.into(), TileInfo { class: c.into(), ..TileInfo::default() });
    let legend =
        Tileset { tiles: characters.into_iter().map(named).collect(), ..Tileset::default() };
    level_of_rows(files, Format::Ascii, &rows, Tilesets::single(legend))
}

fn tile_of(character: char) -> Tile {
    let blank = character.is_whitespace() || character == '.';
    if blank { Tile::NONE } else { Tile::from_bits(character.into()) }
}
