//! Where scenes come from: built in, from a scene file, or made round a level.

use super::file::{self, Files};
use super::limits::MAX_FILE_BYTES;
use super::player::Spawn;
use super::state::digest;
use super::text::{Text, refusal};
use super::tour::tour;
use super::{About, Result, Scene};
use crate::level::{View, load_level_from_bytes};
use crate::{Level, LevelOptions, load_level_with};
use ressort::{Vec2, World};
use serde_json::Value;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use xxhash_rust::xxh3::xxh3_64;

/// The tiles that the camera of a bare level shows, and those in which it does not follow.
const LEVEL_VIEW: Vec2 = Vec2::new(32.0, 18.0);
const DEAD_ZONE: Vec2 = Vec2::new(2.0, 4.0);
/// The keys of a scene file that do not bear on its state.
const OUTWARD: [&str; 11] = [
    "format",
    "title",
    "theme",
    "description",
    "law",
    "controls",
    "overlays",
    "steps",
    "camera",
    "inputs",
    "slider",
];

/// What a scene was read from.
#[derive(Debug, Default)]
pub(super) struct Source {
    pub path: PathBuf,
    /// Its scene file; for a bare level, one that was made for it.
    pub text: String,
    pub files: Vec<PathBuf>,
    pub pictures: Vec<PathBuf>,
    /// Tells its level from another of the same name.
    pub level_mark: u64,
    pub identity: OnceLock<u64>,
}

impl Source {
    /// The same for two files that differ only in comments, layout and how they are shown.
    pub fn identity(&self) -> u64 {
        *self.identity.get_or_init(|| {
            let mut keys: serde_json::Map<_, _> = toml::from_str(&self.text).unwrap_or_default();
            keys.retain(|key, _| !OUTWARD.contains(&key.as_str()));
            digest(&Value::Object(keys), self.level_mark)
        })
    }
}

/// A hash of where the tiles, solids and zones are, which does not follow how the engine stores them.
pub(super) fn mark_of_terrain(world: &World) -> u64 {
    let mut mark = 0u64;
    let mut add = |words: [u32; 4]| {
        mark = mark.wrapping_add(xxh3_64(words.map(u32::to_le_bytes).as_flattened()));
    };
    for (index, (_, map)) in (0..).zip(world.tile_maps()) {
        map.each_tile(
            map.bounds(),
            |at, value| add([index, at.x, at.y, value].map(|it| it as u32)),
        );
    }
    let shapes = world.solids().map(|it| it.1).chain(world.zones().map(|it| it.1));
    shapes.for_each(|shape| add(<[f32; 4]>::from(shape.bounds()).map(f32::to_bits)));
    mark
}

fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    file::BUILT_IN.into_iter().flatten().copied()
}

fn is_scene_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // Some editors add an ending of their own.
    name.trim_end_matches(".txt").ends_with(".toml")
}

fn refuse_options(path: &Path, options: &LevelOptions) -> Result<()> {
    let cause = "level options are for a level file; a scene has its own under [level]";
    if *options == LevelOptions::default() { Ok(()) } else { Err(refusal(path, cause)) }
}

impl Scene {
    /// The names of the built-in scenes, in the order in which to show them.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        built_in().map(|(name, _)| name)
    }

    /// What each built-in scene says of itself, in the same order. This builds no world.
    pub fn gallery() -> Vec<About> {
        let texts =
            built_in().map(|(name, text)| Text { path: name.as_ref(), content: text.into() });
        texts.map(|text| file::about(&text).expect("built-in scenes are tested")).collect()
    }

    /// The file of the built-in scene with this name, to start a scene of your own from.
    pub fn built_in_text(name: &str) -> Option<&'static str> {
        built_in().find(|scene| scene.0 == name).map(|(_, text)| text)
    }

    /// The built-in scene with this name.
    pub fn built_in(name: &str) -> Option<Self> {
        let scene = Self::built_in_from(name, Self::built_in_text(name)?);
        Some(scene.expect("built-in scenes are tested"))
    }

    pub(super) fn built_in_from(name: &str, text: &str) -> Result<Self> {
        file::read(Text::decode(name.as_ref(), text.as_bytes(), MAX_FILE_BYTES)?, Files::BuiltIn)
    }

    /// Opens a built-in scene by its name, a scene file (`.toml`), or a level file.
    pub fn open(source: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(source, &LevelOptions::default())
    }

    /// [`open`](Self::open), with options for a source that is a level file.
    pub fn open_with(source: impl AsRef<Path>, options: &LevelOptions) -> Result<Self> {
        let path = source.as_ref();
        let scene = match path.to_str().and_then(Self::built_in) {
            Some(scene) => scene,
            None if is_scene_file(path) => {
                file::read(Text::open(path, MAX_FILE_BYTES)?, Files::Disk)?
            }
            None if path.extension().is_none() && !path.exists() => {
                let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
                let cause = format!("no file has this name, and the built-in scenes are {names}");
                return Err(refusal(path, cause));
            }
            None => return Self::from_level(&load_level_with(path, options)?),
        };
        refuse_options(path, options).map(|()| scene)
    }

    /// Reads a scene file (`.toml`) or a level without touching the disk, for a browser or an asset
    /// system.
    ///
    /// `path` names the scene, and is the base of its references. `resolver` returns the bytes of
    /// each file that it refers to.
    pub fn from_bytes(
        path: impl AsRef<Path>,
        bytes: &[u8],
        resolver: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        Self::from_bytes_with(path, bytes, &LevelOptions::default(), resolver)
    }

    /// [`from_bytes`](Self::from_bytes), with options for a level file.
    pub fn from_bytes_with(
        path: impl AsRef<Path>,
        bytes: &[u8],
        options: &LevelOptions,
        mut resolver: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let path = path.as_ref();
        if !is_scene_file(path) {
            return Self::from_level(&load_level_from_bytes(path, bytes, options, resolver)?);
        }
        refuse_options(path, options)?;
        file::read(Text::decode(path, bytes, MAX_FILE_BYTES)?, Files::Resolver(&mut resolver))
    }

    /// A level with gravity and a player that suit its tiles and its view, walls at its edges, and a
    /// script that goes to the place that is hardest to reach.
    pub fn from_level(level: &Level) -> Result<Self> {
        let path = &level.path;
        let no_place = || refusal(path, "it has no free place for a player");
        let place = Spawn::Level(level).place(Vec2::ZERO, None).ok_or_else(no_place)?;
        let text = Text { path, content: scene_file_for(level) };
        // Nobody has seen that text, so its lines mean nothing.
        let unlined = |error: crate::FileError| match error.place.starts_with("line") {
            true => refusal(path, error.cause),
            false => error,
        };
        let mut scene = file::read(text, Files::Level(level)).map_err(unlined)?;
        let (script, bounds) = tour(&scene.world, scene.player.ok_or_else(no_place)?, level);
        (scene.script, scene.framing.bounds) = (script, Some(bounds.union(&place)));
        Ok(scene)
    }

    /// Every file that it was read from, its own first. A built-in scene has none.
    pub fn files(&self) -> &[PathBuf] {
        &self.source.files
    }

    /// The [pictures](Level::pictures) of its level, which it does not read.
    pub fn pictures(&self) -> &[PathBuf] {
        &self.source.pictures
    }
}

/// The scene file that a bare level stands for, as if it lay beside the level.
fn scene_file_for(level: &Level) -> String {
    let table_of = |options| toml::Table::try_from(options).expect("options are plain values");
    let (mut keys, usual) = (table_of(&level.options), table_of(&LevelOptions::default()));
    keys.retain(|key, value| usual.get(key) != Some(value));
    let options: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
    let file = toml::Value::from(&*level.path.file_name().unwrap_or_default().to_string_lossy());
    let [follow, dead_zone] = [LEVEL_VIEW, DEAD_ZONE].map(|it| (it * level.tile_size).to_array());
    // An air jump makes up for not knowing the jump that the level was built for.
    let controller = match level.view {
        View::Side => "platformer]\nair_jumps = 1",
        View::TopDown => "top_down]",
    };
    format!(
        "format = 1\n\n[level]\nfile = {file}\n{options}\n[room]\n\n[player.controller.{controller}\n\n\
         [camera]\nfollow = {follow:?}\ndead_zone = {dead_zone:?}\n"
    )
}
