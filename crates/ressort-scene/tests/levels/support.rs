//! Builds small level files in memory.

use std::io::ErrorKind;
use std::path::Path;

use ressort::{Rect, World};
use ressort_scene::FileError;
use ressort_scene::level::{
    AddLevel, Level, LevelOptions, Meaning, TileGrid, load_level_from_bytes,
};

/// Loads the first of these files, with options written as in a scene file.
pub fn try_load(files: &[(&str, &str)], options: &str) -> Result<Level, FileError> {
    let options: LevelOptions = toml::from_str(options).unwrap();
    let resolver = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(ErrorKind::NotFound.into())
    };
    load_level_from_bytes(files[0].0, files[0].1.as_bytes(), &options, resolver)
}

#[track_caller]
pub fn load_with(name: &str, text: &str, options: &str) -> Level {
    try_load(&[(name, text)], options).unwrap()
}

#[track_caller]
pub fn load(name: &str, text: &str) -> Level {
    load_with(name, text, "")
}

/// Asserts a refusal of one line that holds all these parts.
#[track_caller]
pub fn assert_refused(result: Result<Level, FileError>, parts: &[&str]) {
    let Err(error) = result else { panic!("loaded, but should be refused with {parts:?}") };
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
    assert!(!message.contains('\n'), "{message:?}");
}

/// A map of 6×4 cells of 16 px, whose tileset holds `tiles`.
pub fn tmx(tiles: &str, body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="set" tilewidth="16" tileheight="16" tilecount="9" columns="3">
<image source="set.png" width="48" height="48"/>{tiles}</tileset>
{body}
</map>"#
    )
}

/// A tile layer from rows of digits between slashes, padded to 6×4 from the top left.
pub fn layer(name: &str, rows: &str) -> String {
    let rows = rows.split('/').chain(std::iter::repeat("")).take(4);
    let digits: String = rows.map(|row| format!("{row:0<6}")).collect();
    let ids: Vec<_> = digits.chars().map(String::from).collect();
    let data = ids.join(",");
    format!(
        r#"<layer name="{name}" width="6" height="4"><data encoding="csv">{data}</data></layer>"#
    )
}

pub fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

/// Properties from `name=value` pairs; `true` and `false` are typed as booleans.
pub fn properties(pairs: &str) -> String {
    let property = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap();
        let kind = if matches!(value, "true" | "false") { "bool" } else { "string" };
        format!(r#"<property name="{name}" type="{kind}" value="{value}"/>"#)
    };
    format!("<properties>{}</properties>", pairs.split(' ').map(property).collect::<String>())
}

#[track_caller]
pub fn grid<'a>(level: &'a Level, layer: &str) -> &'a TileGrid {
    level.layer(layer).unwrap().tiles().unwrap()
}

/// The meanings of a layer's tile ids, in rising order, or of its objects.
#[track_caller]
pub fn meanings(level: &Level, layer: &str) -> Vec<Meaning> {
    let layer = level.layer(layer).unwrap();
    let of_tiles = layer.tiles().into_iter().flat_map(|grid| grid.uses.values());
    of_tiles.map(|tile| tile.meaning).chain(layer.objects().iter().map(|o| o.meaning)).collect()
}

pub fn rect(x: i32, y: i32, width: i32, height: i32) -> Rect {
    Rect::new(x as f32, y as f32, width as f32, height as f32)
}

/// A world that holds the level, with gravity towards its bottom.
#[track_caller]
pub fn world_of(level: &Level) -> World {
    let mut world =
        World::new(ressort::WorldDef::with_gravity((0.0, if level.y_up { -900.0 } else { 900.0 })))
            .unwrap();
    world.add_level(level).unwrap();
    world
}
