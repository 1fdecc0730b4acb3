//! Scene files. [`read`] lists the sections; a new kind of object is a line there and a method.

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/", $name, ".toml")))),*]
    };
}

mod about;
mod agents;
mod fields;
mod grid;
mod launch;
mod objects;
mod picture;
mod sliders;
mod soft;
mod table;

use super::framing::Framing;
use super::limits::{
    MAX_BULK_SECTIONS, MAX_LEGEND_CORNERS, MAX_PARTICLES, MAX_PICTURE_CELLS, MAX_PICTURES,
    MAX_SCRIPT_BYTES, MAX_SLIDERS, MAX_STEPS, MAX_TRAIL,
};
use super::names::Names;
use super::parts::Part;
use super::sliders::Target;
use super::source::Source;
use super::text::Text;
use super::tools::Tools;
use super::{About, InputScript, Result, Scene, player};
use crate::FileError;
use crate::allowance::Allowance;
use crate::disk::read_at_most;
use crate::level::load_level_from_bytes;
use crate::{AddLevel, Level, LevelOptions, load_level_with};
use ressort::{EmitterDef, ParticleId, Rect, SoftId, Vec2, World, WorldDef};
use sliders::Made;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use table::Table;

/// The name and text of each built-in scene, by theme.
pub(super) const BUILT_IN: [&[(&str, &str)]; 6] = [
    built_in!["showcase"],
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
    /// It refers to none.
    BuiltIn,
    /// It was made for this level.
    Level(&'a Level),
}

/// What a scene may still take while it is read.
struct Budget {
    particles: Allowance,
    cells: Allowance,
    legend_corners: Allowance,
    trail: Allowance,
    /// Each emitter, with its sliders at their greatest.
    emitters: Vec<EmitterDef>,
}

/// A scene while it is being read.
struct Reader<'a> {
    source: Source,
    files: Files<'a>,
    scene: Scene,
    names: Names,
    made: Made,
    /// The section of each name, and its place in that.
    ranks: BTreeMap<String, (String, usize)>,
    /// The particles of each soft body that a link is tied to.
    members: BTreeMap<SoftId, Vec<ParticleId>>,
    level: Option<Cow<'a, Level>>,
    /// The cell of a picture that marks the start.
    start: Option<Rect>,
    budget: Budget,
}

/// Only what a gallery shows.
pub(super) fn about(text: &Text) -> Result<About> {
    about::take(&mut Table::root(text, &table::parse(text)?), text.path)
}

pub(super) fn read(text: Text, files: Files) -> Result<Scene> {
    let entries = table::parse(&text)?;
    let mut root = Table::root(&text, &entries);
    check_format(&mut root)?;
    let (about, steps) = (about::take(&mut root, text.path)?, root.take("steps")?);
    let (world, level, room) = (root.table("world")?, root.table("level")?, root.table("room")?);
    let (tiles, grid) = (root.few_tables("tiles", MAX_PICTURES)?, root.table("grid")?);
    let (solids, zones) = (root.tables("solid")?, root.tables("zone")?);
    let (player, characters) = (root.table("player")?, root.tables("character")?);
    let (particles, sprays) =
        (root.tables("particle")?, root.few_tables("spray", MAX_BULK_SECTIONS)?);
    let (soft, agents) = (soft::Sections::take(&mut root)?, agents::Sections::take(&mut root)?);
    let (mut fields, launch) =
        (fields::Sections::take(&mut root)?, launch::Sections::take(&mut root)?);
    let (camera, inputs) = (root.table("camera")?, root.table("inputs")?);
    let sliders = root.few_tables("slider", MAX_SLIDERS)?;
    root.finish()?;
    if steps.is_some_and(|steps: u64| steps > MAX_STEPS) {
        return Err(root.error("steps", format!("steps is past the limit of {MAX_STEPS}")));
    }

    let empty = World::new(WorldDef::default()).map_err(|error| root.refused(error))?;
    let mut reader = Reader::new(Scene { steps, ..Scene::new(about, empty) }, &text, files);
    // The order decides handles, and so hashes: a new kind of object goes after these.
    reader.world(world, level)?;
    tiles.into_iter().try_for_each(|table| reader.tiles(table))?;
    grid.into_iter().try_for_each(|table| reader.grid(table))?;
    solids.into_iter().try_for_each(|table| reader.solid(table))?;
    zones.into_iter().try_for_each(|table| reader.zone(table))?;
    fields.flood(&mut reader)?;
    reader.player(player, &root)?;
    room.into_iter().try_for_each(|table| reader.room(table))?;
    characters.into_iter().try_for_each(|table| reader.character(table))?;
    particles.into_iter().try_for_each(|table| reader.particle(table))?;
    // What has no area of its own takes the camera's bounds.
    camera.iter().try_for_each(|table| reader.framing(table))?;
    soft.read(&mut reader)?;
    agents.read(&mut reader)?;
    fields.read(&mut reader)?;
    launch.read(&mut reader)?;
    camera.iter().try_for_each(|table| reader.camera(table))?;
    reader.sprays(sprays)?;
    reader.sliders(sliders, &root)?;
    inputs.into_iter().try_for_each(|table| reader.inputs(table))?;

    if !root.has("controls") {
        reader.scene.about.controls = reader.usual_controls();
    }
    let Reader { mut scene, source, names, .. } = reader;
    scene.framing.bounds = Some(scene.bounds());
    scene.state.tools = Tools::new(scene.bounds(), scene.view_size());
    Ok(Scene { names: Arc::new(names), source: Arc::new(source), ..scene })
}

/// Takes from an allowance, or refuses on the line of a key.
fn spend(allowance: &mut Allowance, amount: u64, table: &Table, key: &str) -> Result<()> {
    allowance
        .spend(amount)
        .map_err(|error| table.error(key, format!("{}: {}", table.title, error.cause)))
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

impl<'a> Reader<'a> {
    fn new(scene: Scene, text: &Text, files: Files<'a>) -> Self {
        let has_file = matches!(files, Files::Disk | Files::Resolver(_));
        let source = Source {
            path: text.path.to_owned(),
            text: text.content.clone(),
            files: Vec::from_iter(has_file.then(|| text.path.to_owned())),
            ..Source::default()
        };
        let budget = Budget {
            particles: Allowance::new(MAX_PARTICLES, "particles in a scene"),
            cells: Allowance::new(MAX_PICTURE_CELLS, "cells in all pictures"),
            legend_corners: Allowance::new(MAX_LEGEND_CORNERS, "corners in all pictures' legends"),
            trail: Allowance::new(MAX_TRAIL.into(), "ticks in all trails"),
            emitters: Vec::new(),
        };
        let (names, mut made, ranks, members, level, start): (_, Made, _, _, _, _) =
            Default::default();
        made.note("world", 0, Target::World);
        Self { source, files, scene, names, made, ranks, members, level, start, budget }
    }

    /// Notes what a table became, for sliders to find.
    fn made(&mut self, table: &Table, target: Target) {
        self.made.note(table.title, table.rank, target);
    }

    /// Adds a part, and gives its place.
    fn add_part(&mut self, part: impl Part + 'static) -> usize {
        self.scene.state.parts.push(Box::new(part));
        self.scene.state.parts.len() - 1
    }

    /// The path that the key `file` stands for: it is relative to the scene.
    fn locate(&self, file: &str) -> PathBuf {
        self.source.path.parent().unwrap_or(Path::new("")).join(file.replace('\\', "/"))
    }

    fn bytes_of(&mut self, path: &Path, table: &Table) -> Result<Vec<u8>> {
        let bytes = match &mut self.files {
            Files::Resolver(resolver) => resolver(path),
            Files::BuiltIn => Err(io::ErrorKind::NotFound.into()),
            _ => read_at_most(path, MAX_SCRIPT_BYTES),
        };
        self.source.files.push(path.to_owned());
        bytes.map_err(|error| unreadable(table, path, error))
    }

    fn load_level(&mut self, table: &mut Table, y_up: bool) -> Result<Cow<'a, Level>> {
        match self.files {
            Files::Level(level) => return Ok(Cow::Borrowed(level)),
            // Its text may have come from a saved state, which must not reach the disk.
            Files::BuiltIn => return Err(table.error("file", "a built-in scene has no level file")),
            _ => {}
        }
        let path = self.locate(&table.need::<String>("file")?);
        let mut options: LevelOptions = table.rest()?;
        options.y_up |= y_up;
        if let Files::Resolver(resolver) = &mut self.files {
            let bytes = resolver(&path).map_err(|error| unreadable(table, &path, error))?;
            return load_level_from_bytes(&path, &bytes, &options, resolver).map(Cow::Owned);
        }
        path.metadata().map_err(|error| unreadable(table, &path, error))?;
        load_level_with(&path, &options).map(Cow::Owned)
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
        self.scene.framing.y_up = self.scene.world.up().y > 0.0;
        if let Some(level) = &loaded {
            self.scene.world.add_level(level)?;
            self.scene.warnings.clone_from(&level.warnings);
            self.source.files.extend_from_slice(&level.files);
            self.source.pictures.extend(level.pictures().into_iter().map(PathBuf::from));
            self.source.level_mark = super::source::mark_of_terrain(&self.scene.world);
        }
        self.level = loaded;
        Ok(())
    }

    fn framing(&mut self, table: &Table) -> Result<()> {
        self.scene.framing = Framing { y_up: self.scene.is_y_up(), ..table.rest()? };
        let framing = &self.scene.framing;
        let sizes = [("bounds", framing.bounds.map(|it| it.size)), ("follow", framing.follow)];
        for (key, size) in sizes {
            if size.is_some_and(|size| !(size.is_finite() && size.min_element() > 0.0)) {
                return Err(table.error(key, format!("camera: {key} must have a size above zero")));
            }
        }
        Ok(())
    }

    /// The engine checks the rest when a camera is first moved.
    fn camera(&self, table: &Table) -> Result<()> {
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
        let checked = self.scene.script.check_sliders(&self.scene.sliders);
        checked.map_err(|cause| table.error("", cause))
    }
}

fn unreadable(table: &Table, path: &Path, error: io::Error) -> FileError {
    table.error("file", format!("cannot read {}: {error}", path.display()))
}
