//! Tiled's `.world` files: several maps, each at its own place.

use std::path::Path;

use glam::Vec2;
use serde::Deserialize;

use super::library::Library;
use super::map::add_map;
use crate::error::{FileError, Result, listed, quoted, refuse};
use crate::level::files::Files;
use crate::level::model::{Format, Level};
use crate::level::options::Selector;

#[derive(Default, Deserialize)]
#[serde(default)]
struct WorldDoc {
    maps: Vec<MapEntry>,
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
struct MapEntry {
    #[serde(rename = "fileName")]
    file: String,
    #[serde(default)]
    x: f32,
    #[serde(default)]
    y: f32,
}

/// Places the maps of the world's folder by two numbers in their names.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f32>,
    multiplier_y: Option<f32>,
    #[serde(default)]
    offset_x: f32,
    #[serde(default)]
    offset_y: f32,
}

impl Pattern {
    fn maps(&self, names: &[String]) -> Result<Vec<MapEntry>> {
        let bad = |error| FileError::new(error).at(format!("pattern {}", quoted(&self.regexp)));
        let regex = regex_lite::Regex::new(&self.regexp).map_err(bad)?;
        let entry = |name: &String| {
            let groups = regex.captures(name)?;
            let number = |group| groups.get(group)?.as_str().parse::<i32>().ok();
            Some(MapEntry {
                file: name.clone(),
                x: number(1)? as f32 * self.multiplier_x.unwrap_or(1.0) + self.offset_x,
                y: number(2)? as f32 * self.multiplier_y.unwrap_or(1.0) + self.offset_y,
            })
        };
        Ok(names.iter().filter_map(entry).collect())
    }
}

pub(crate) fn read_world(files: &mut Files, text: &str, only: Option<&Selector>) -> Result<Level> {
    let WorldDoc { mut maps, patterns } = serde_json::from_str(text)?;
    if !patterns.is_empty() {
        let names = files.neighbours()?;
        for pattern in &patterns {
            maps.extend(pattern.maps(&names)?);
        }
    }
    if maps.is_empty() {
        refuse!("the world has no maps");
    }
    let stems = maps.iter().map(|map| Path::new(&map.file).file_stem()?.to_str());
    let names: Vec<&str> = stems.map(Option::unwrap_or_default).collect();
    let chosen = only.map(|only| {
        let named_in_full = maps.iter().position(|map| only.is(&map.file));
        named_in_full.or(only.pick(&names)).ok_or_else(|| {
            let names = listed(names.iter().map(|name| quoted(name)));
            FileError::new(format!("no map is {}; the maps are {names}", quoted(only.as_str())))
        })
    });
    let chosen = chosen.transpose()?;

    let mut level = Level::new(Format::TiledWorld, Vec2::ZERO);
    let mut library = Library::default();
    for (index, map) in maps.iter().enumerate() {
        if chosen.is_some_and(|chosen| chosen != index) {
            level.other_rooms.push(names[index].to_owned());
            continue;
        }
        files.follow("map", &files.locate(&map.file), |files, text| {
            add_map(&mut level, files, &mut library, text, Vec2::new(map.x, map.y))
        })?;
    }
    Ok(level)
}
