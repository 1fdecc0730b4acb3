//! LDtk projects: choosing the levels to load, and laying them out.

mod document;
mod layers;

use glam::Vec2;
use ressort::Rect;

use super::files::Files;
use super::model::{Format, Level, Room};
use super::options::Selector;
use crate::error::{FileError, Result, listed, quoted, refuse};
use document::{LevelDoc, ProjectDoc, WorldDoc};
use layers::{LayerReader, fields};

pub(super) fn read_project(
    files: &mut Files,
    text: &str,
    only: Option<&Selector>,
) -> Result<Level> {
    build(files, serde_json::from_str(text)?, only)
}

/// Reads a `.ldtkl` file. The names of its IntGrid values are in its project, which LDtk saves
/// beside the level's folder and under that folder's name.
pub(super) fn read_lone_level(files: &mut Files, text: &str) -> Result<Level> {
    let level: LevelDoc = serde_json::from_str(text)?;
    let Some(folder) = files.current().parent().and_then(|folder| folder.file_name()) else {
        refuse!("this is one level of an LDtk project; load the project's .ldtk file");
    };
    let path = files.locate(&format!("../{}.ldtk", folder.to_string_lossy()));
    let project = files.follow("project", &path, |_, text| Ok(serde_json::from_str(text)?))?;
    build(files, ProjectDoc { levels: vec![level], worlds: Vec::new(), ..project }, None)
}

fn build(files: &mut Files, project: ProjectDoc, only: Option<&Selector>) -> Result<Level> {
    let ProjectDoc { default_grid_size, defs, world_layout, levels, mut worlds } = project;
    if !levels.is_empty() {
        worlds.insert(0, WorldDoc { identifier: String::new(), world_layout, levels });
    }
    worlds.retain(|world| !world.levels.is_empty());
    worlds.iter_mut().for_each(lay_out);
    let chosen = choose(&worlds, only)?;

    let reader = LayerReader::new(&defs, files);
    let mut level = Level::new(Format::Ldtk, Vec2::splat(default_grid_size.unwrap_or(16.0)));
    for (doc, chosen) in worlds.into_iter().flat_map(|world| world.levels).zip(chosen) {
        if !chosen {
            level.other_rooms.push(doc.identifier);
            continue;
        }
        let place = format!("level {}", quoted(&doc.identifier));
        add_room(&mut level, files, &reader, doc).map_err(|error| error.at(place))?;
    }
    let int_grids = level.layers.iter().filter_map(|l| l.tiles()).filter(|grid| grid.is_int_grid);
    if let Some(largest) = int_grids.map(|grid| grid.pixels).reduce(Vec2::max) {
        level.tile_size = largest;
    }
    Ok(level)
}

fn add_room(
    level: &mut Level,
    files: &mut Files,
    reader: &LayerReader,
    doc: LevelDoc,
) -> Result<()> {
    let bounds = Rect::new(doc.world_x, doc.world_y, doc.px_wid, doc.px_hei);
    let mut add = |files: &mut Files, doc: LevelDoc| {
        let Some(layers) = doc.layer_instances else { refuse!("it has no layerInstances") };
        let layers =
            layers.into_iter().rev().map(|l| reader.read(l, bounds.min, &mut files.budget));
        let room = Room { name: doc.identifier, bounds, properties: fields(doc.field_instances) };
        level.add_room(room, layers.collect::<Result<_>>()?);
        Ok(())
    };
    match (&doc.layer_instances, &doc.external_rel_path) {
        (None, Some(reference)) => {
            files.follow("level", &files.locate(reference), |files, text| {
                add(files, serde_json::from_str(text)?)
            })
        }
        _ => add(files, doc),
    }
}

/// Gives places to the levels of a linear world, which the file leaves at (-1, -1).
fn lay_out(world: &mut WorldDoc) {
    let along = match world.world_layout.as_deref() {
        Some("LinearVertical") => Vec2::Y,
        // Projects older than layouts have no places either.
        Some("LinearHorizontal") | None => Vec2::X,
        Some(_) => return,
    };
    let mut next = Vec2::ZERO;
    for level in &mut world.levels {
        (level.world_x, level.world_y) = next.into();
        next += along * Vec2::new(level.px_wid, level.px_hei);
    }
}

/// For each level of each world, whether to load it.
fn choose(worlds: &[WorldDoc], only: Option<&Selector>) -> Result<Vec<bool>> {
    let levels = || {
        let numbered = worlds.iter().enumerate();
        numbered.flat_map(|(index, world)| world.levels.iter().map(move |level| (index, level)))
    };
    if worlds.is_empty() {
        refuse!("the project has no levels");
    }
    let mut world = 0;
    if let Some(only) = only {
        let names: Vec<&str> = levels().map(|(_, level)| &level.identifier[..]).collect();
        let in_full = levels().position(|(world, level)| {
            only.is(&format!("{}/{}", worlds[world].identifier, level.identifier))
        });
        if let Some(index) = in_full.or(only.pick(&names)) {
            return Ok((0..names.len()).map(|other| other == index).collect());
        }
        world = worlds.iter().position(|world| only.is(&world.identifier)).ok_or_else(|| {
            let worlds = worlds.iter().map(|world| &world.identifier[..]);
            let all = listed(worlds.chain(names).filter(|name| !name.is_empty()).map(quoted));
            FileError::new(format!(
                "no level or world is {}; there are {all}",
                quoted(only.as_str())
            ))
        })?;
    }
    // Levels at different depths overlap, so only one depth can be in a world at a time.
    let depths = worlds[world].levels.iter().map(|level| level.world_depth);
    let depth = depths.min_by_key(|depth| depth.unsigned_abs());
    Ok(levels().map(|(index, level)| index == world && Some(level.world_depth) == depth).collect())
}
