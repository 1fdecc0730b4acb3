//! Tiled's maps and worlds, in XML and in JSON.

mod data;
mod document;
mod element;
mod json;
mod library;
mod map;
mod object;
mod world;
mod xml;

use glam::Vec2;

use super::files::Files;
use super::model::{Format, Level};
use crate::error::Result;
pub(super) use world::read_world;

pub(super) fn read_map(files: &mut Files, text: &str) -> Result<Level> {
    let format = if is_xml(text) { Format::Tmx } else { Format::TiledJson };
    let mut level = Level::new(format, Vec2::ZERO);
    map::add_map(&mut level, files, &mut library::Library::default(), text, Vec2::ZERO)?;
    Ok(level)
}

/// Endings mislead: people save JSON tilesets as `.tsx`.
fn is_xml(text: &str) -> bool {
    text.trim_start().starts_with('<')
}
