//! From a file to a finished level: read, decide, then scale and mirror.

use std::io;
use std::path::Path;

use glam::{Affine2, Vec2};
use ressort::MAX_MAGNITUDE;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::files::{Files, read_from_disk};
use super::model::{Layer, Level};
use super::options::LevelOptions;
use super::{ldtk, rules, text, tiled};
use crate::error::{FileError, Result, quoted, refuse};

/// Loads a Tiled, LDtk, CSV or ASCII level, and finds its collision by the built-in rules.
pub fn load_level(path: impl AsRef<Path>) -> Result<Level> {
    load_level_with(path, &LevelOptions::default())
}

/// Loads a level with options that override the rules.
pub fn load_level_with(path: impl AsRef<Path>, options: &LevelOptions) -> Result<Level> {
    let path = path.as_ref();
    let unreadable = |error| FileError::new(format!("cannot read it: {error}")).in_file(path);
    let bytes = read_from_disk(path).map_err(unreadable)?;
    load(Files::new(&mut read_from_disk, true), path, &bytes, options)
}

/// Loads a level without touching the disk, for a browser or an asset system.
///
/// `path` names the level in errors and is the base of its references. `resolver` returns the
/// bytes of each tileset, template or level that it refers to, given that file's path with `.`
/// and `..` worked out. It is never asked for an image.
///
/// ```
/// # use ressort_scene::level::*;
/// let no_files = |_: &_| Err(std::io::ErrorKind::NotFound.into());
/// let level = load_level_from_bytes("cave.txt", b"#P.#\n####", &LevelOptions::default(), no_files)?;
/// assert_eq!(level.solid_cells(), 6);
/// # Ok::<(), ressort_scene::FileError>(())
/// ```
pub fn load_level_from_bytes(
    path: impl AsRef<Path>,
    bytes: &[u8],
    options: &LevelOptions,
    mut resolver: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Level> {
    load(Files::new(&mut resolver, false), path.as_ref(), bytes, options)
}

fn load(mut files: Files, path: &Path, bytes: &[u8], options: &LevelOptions) -> Result<Level> {
    files.enter(path, bytes, |files, text| {
        let mut level = read(files, text, options)?;
        (level.path, level.options) = (path.to_owned(), options.clone());
        level.files = std::mem::take(&mut files.entered);
        check_range(&level)?;
        rules::apply(&mut level, options)?;
        place(&mut level, options)?;
        Ok(level)
    })
}

fn read(files: &mut Files, text: &str, options: &LevelOptions) -> Result<Level> {
    let ending = files.current().extension().unwrap_or_default().to_ascii_lowercase();
    let only = options.level.as_ref();
    let start = text.trim_start();
    if start.is_empty() {
        refuse!("the file is empty");
    }
    let level = match ending.to_str().unwrap_or_default() {
        "ldtk" => return ldtk::read_project(files, text, only),
        "world" => return tiled::read_world(files, text, only),
        "tmx" | "tmj" => tiled::read_map(files, text)?,
        "csv" | "tsv" if text::is_matrix(text) || start.contains([',', ';', '\t']) => {
            text::read_matrix(files, text)?
        }
        _ if ["<?xml", "<map", "<!"].iter().any(|tag| start.starts_with(tag)) => {
            tiled::read_map(files, text)?
        }
        ending if ending == "json" || start.strip_prefix('{').is_some_and(starts_with_key) => {
            let keys: Keys = serde_json::from_str(text)?;
            match keys {
                Keys { defs: Some(_), .. } => return ldtk::read_project(files, text, only),
                Keys { layer_instances: Some(_), .. } => ldtk::read_lone_level(files, text)?,
                Keys { layers: Some(_), .. } => tiled::read_map(files, text)?,
                _ if keys.maps.or(keys.patterns).is_some() => {
                    return tiled::read_world(files, text, only);
                }
                _ => refuse!("this JSON is not a Tiled map, a Tiled world or an LDtk project"),
            }
        }
        _ if is_list_of_rows(start) => {
            refuse!("this is a list of rows in brackets; write one row a line, with no brackets")
        }
        _ if text::is_matrix(text) => text::read_matrix(files, text)?,
        _ => text::read_ascii(files, text)?,
    };
    if let Some(only) = only.filter(|only| only.pick(&[&level.rooms[0].name]).is_none()) {
        refuse!("the option level names {}, but the file has only one", quoted(only.as_str()));
    }
    Ok(level)
}

fn is_list_of_rows(text: &str) -> bool {
    let first_row = text.strip_prefix('[').and_then(|rest| rest.trim_start().strip_prefix('['));
    first_row
        .is_some_and(|row| row.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-'))
        && text.contains(',')
}

fn starts_with_key(object: &str) -> bool {
    object.trim_start().starts_with('"')
}

/// The keys that tell the kinds of JSON file apart.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a Tiled or LDtk file, which is a JSON object")]
struct Keys {
    defs: Option<IgnoredAny>,
    layer_instances: Option<IgnoredAny>,
    layers: Option<IgnoredAny>,
    maps: Option<IgnoredAny>,
    patterns: Option<IgnoredAny>,
}

/// Scales the level to the tile size of the options, and mirrors it if y is up.
fn place(level: &mut Level, options: &LevelOptions) -> Result<()> {
    if let Some(size) = options.tile_size {
        if !(size.is_finite() && size.min_element() > 0.0) {
            refuse!("the option tile_size must be above zero, not {}×{}", size.x, size.y);
        }
        level.transform(Affine2::from_scale(size / level.tile_size));
        check_range(level)?;
    }
    if options.y_up {
        let across = level.bounds.min.y + level.bounds.max().y;
        level.transform(Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y * across));
        level.y_up = true;
    }
    Ok(())
}

/// Refuses places that the engine cannot hold, infinite and undefined ones among them.
fn check_range(level: &Level) -> Result<()> {
    let check = |rect: ressort::Rect| {
        let within = |point: Vec2| point.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all();
        if !(within(rect.min) && within(rect.max())) {
            refuse!("it reaches past the limit of {MAX_MAGNITUDE:e} from the origin");
        }
        Ok(())
    };
    let check_layer = |layer: &Layer| {
        layer.tiles().map_or(Ok(()), |grid| check(grid.cell_rect((0, 0))))?;
        layer.objects().iter().try_for_each(|object| {
            check(object.bounds()).map_err(|error| error.at(format_args!("object {}", object.id)))
        })
    };
    for layer in &level.layers {
        check_layer(layer).map_err(|error| error.at_layer(&layer.path()))?;
    }
    check(level.bounds)
}
