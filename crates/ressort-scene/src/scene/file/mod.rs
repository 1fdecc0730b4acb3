//! Scene files. [`read`] lists the sections; a new kind of object is a line there and a method.

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $name, ".toml")))),*]
    };
}

mod agents;
mod fields;
mod grid;
mod launch;
mod objects;
mod picture;
mod soft;
mod table;

use super::error::{Result, SceneError};
use super::limits::MAX_STEPS;
use super::names::Names;
use super::player;
use super::text::{Text, read_from_disk};
use super::{InputScript, Scene};
use crate::level::load_level_from_bytes;
use crate::{AddLevel, Level, LevelOptions, load_level_with};
use ressort::{Rect, Vec2, World, WorldDef};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use table::Table;

/// The name and text of each built-in scene, by theme.
pub(super) const BUILT_IN: [&[(&str, &str)]; 5] = [
    built_in!["platformer", "bounce", "parkour", "dungeon", "walls"],
    launch::BUILT_IN,
    soft::BUILT_IN,
    fields::BUILT_IN,
    agents::BUILT_IN,
];

/// The newest format that this release reads.
const FORMAT: i64 = 1;

/// Where the files that a scene refers to come from.
pub(super) enum Files<'a> {
    Disk,
    Resolver(&'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>),
}

/// A scene while it is being read.
struct Reader<'a> {
    path: &'a Path,
    files: Files<'a>,
    scene: Scene,
    names: Names,
    level: Option<Level>,
    /// The cell of a picture that marks the start.
    start: Option<Rect>,
    picture_cells: u64,
}

pub(super) fn read<'a>(text: &Text<'a>, files: Files<'a>) -> Result<Scene> {
    let entries = table::parse(text)?;
    let mut root = Table::root(text, &entries);
    check_format(&mut root)?;
    let (description, steps) = (root.take("description")?, root.take("steps")?);
    let (world, level, room) = (root.table("world")?, root.table("level")?, root.table("room")?);
    let (tiles, grid) = (root.tables("tiles")?, root.table("grid")?);
    let (solids, zones) = (root.tables("solid")?, root.tables("zone")?);
    let (player, characters) = (root.table("player")?, root.tables("character")?);
    let (particles, sprays) = (root.tables("particle")?, root.tables("spray")?);
    let (soft, agents) = (soft::Sections::take(&mut root)?, agents::Sections::take(&mut root)?);
    let (fields, launch) = (fields::Sections::take(&mut root)?, launch::Sections::take(&mut root)?);
    let (camera, inputs) = (root.table("camera")?, root.table("inputs")?);
    root.finish()?;
    if steps.is_some_and(|steps: u64| steps > MAX_STEPS) {
        return Err(root.error("steps", format!("steps is past the limit of {MAX_STEPS}")));
    }

    let empty = World::new(WorldDef::default()).map_err(|error| root.refused(error))?;
    let scene = Scene {
        description: description.unwrap_or_default(),
        steps,
        ..Scene::new(text.path, empty)
    };
    let (path, names) = (text.path, Names::default());
    let mut reader =
        Reader { path, files, scene, names, level: None, start: None, picture_cells: 0 };
    // The order decides handles, and so hashes: a new kind of object goes after these.
    reader.world(world, level)?;
    tiles.into_iter().try_for_each(|table| reader.tiles(table))?;
    grid.into_iter().try_for_each(|table| reader.grid(table))?;
    solids.into_iter().try_for_each(|table| reader.solid(table))?;
    zones.into_iter().try_for_each(|table| reader.zone(table))?;
    reader.player(player, &root)?;
    room.into_iter().try_for_each(|table| reader.room(table))?;
    characters.into_iter().try_for_each(|table| reader.character(table))?;
    particles.into_iter().try_for_each(|table| reader.particle(table))?;
    soft.read(&mut reader)?;
    agents.read(&mut reader)?;
    fields.read(&mut reader)?;
    launch.read(&mut reader)?;
    camera.iter().try_for_each(|table| reader.camera(table))?;
    reader.sprays(sprays)?;
    inputs.into_iter().try_for_each(|table| reader.inputs(table))?;

    reader.scene.framing.bounds = Some(reader.scene.bounds());
    Ok(Scene { names: Arc::new(reader.names), ..reader.scene })
}

/// Comes before all else, since a newer file is full of keys that are unknown here.
fn check_format(root: &mut Table) -> Result<()> {
    let cause = match root.take::<i64>("format")? {
        Some(1..=FORMAT) => return Ok(()),
        Some(format @ 2..) => {
            format!("format {format} needs a newer ressort; this one reads format {FORMAT}")
        }
        _ => format!("a scene file must begin with `format = {FORMAT}`"),
    };
    Err(root.error("format", cause))
}

fn name_in(table: &mut Table) -> Result<Option<String>> {
    let name: Option<String> = table.take("name")?;
    if name.as_ref().is_some_and(|name| name.is_empty() || name.contains(char::is_control)) {
        return Err(table.error("name", "name must be one line of text"));
    }
    Ok(name)
}

impl Reader<'_> {
    /// The path that the key `file` stands for: it is relative to the scene.
    fn locate(&self, file: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(file.replace('\\', "/"))
    }

    fn bytes_of(&mut self, path: &Path, table: &Table) -> Result<Vec<u8>> {
        let bytes = match &mut self.files {
            Files::Disk => read_from_disk(path),
            Files::Resolver(resolver) => resolver(path),
        };
        bytes.map_err(|error| unreadable(table, path, error))
    }

    fn load_level(&mut self, table: &mut Table, y_up: bool) -> Result<Level> {
        let path = self.locate(&table.need::<String>("file")?);
        let mut options: LevelOptions = table.rest()?;
        options.y_up |= y_up;
        if let Files::Resolver(resolver) = &mut self.files {
            let bytes = resolver(&path).map_err(|error| unreadable(table, &path, error))?;
            return Ok(load_level_from_bytes(&path, &bytes, &options, resolver)?);
        }
        path.metadata().map_err(|error| unreadable(table, &path, error))?;
        Ok(load_level_with(&path, &options)?)
    }

    /// The world and its level depend on each other: one says which way is up, and the other may
    /// give the gravity.
    fn world(&mut self, world: Option<Table>, mut level: Option<Table>) -> Result<()> {
        let mut def: WorldDef = world.as_ref().map(Table::rest).transpose()?.unwrap_or_default();
        let y_up = def.up.unwrap_or(-def.gravity).y > 0.0;
        let loaded = level.as_mut().map(|table| self.load_level(table, y_up)).transpose()?;
        if let Some(level) = &loaded
            && !world.as_ref().is_some_and(|table| table.has("gravity"))
        {
            let suited = player::world_for(level);
            (def.gravity, def.up) = (suited.gravity, def.up.or(suited.up));
        }
        if let Some(table) = world.as_ref().or(level.as_ref()) {
            self.scene.world = World::new(def).map_err(|error| table.refused(error))?;
        }
        if let Some(level) = &loaded {
            self.scene.world.add_level(level)?;
            self.scene.warnings.clone_from(&level.warnings);
        }
        self.level = loaded;
        Ok(())
    }

    fn camera(&mut self, table: &Table) -> Result<()> {
        self.scene.framing = table.rest()?;
        let framing = &self.scene.framing;
        let sizes = [("bounds", framing.bounds.map(|it| it.size)), ("follow", framing.follow)];
        for (key, size) in sizes {
            if size.is_some_and(|size| !(size.is_finite() && size.min_element() > 0.0)) {
                return Err(table.error(key, format!("camera: {key} must have a size above zero")));
            }
        }
        // The engine checks the rest when a camera is first moved.
        let camera = self.scene.camera(Vec2::splat(1000.0));
        camera.and_then(|mut it| self.scene.aim(&mut it, 0.0)).map_err(|error| table.refused(error))
    }

    fn inputs(&mut self, mut table: Table) -> Result<()> {
        let (file, script) = (table.take::<String>("file")?, table.take::<String>("script")?);
        table.finish()?;
        self.scene.script = match (file, script) {
            (Some(file), None) => {
                let path = self.locate(&file);
                InputScript::from_bytes(&path, &self.bytes_of(&path, &table)?)?
            }
            (None, Some(script)) => InputScript::parse(&script, |line, cause| {
                table.error_within("script", line, cause)
            })?,
            _ => return Err(table.error("file", "inputs needs `file` or `script`, and not both")),
        };
        Ok(())
    }
}

fn unreadable(table: &Table, path: &Path, error: io::Error) -> SceneError {
    table.error("file", format!("cannot read {}: {error}", path.display()))
}
