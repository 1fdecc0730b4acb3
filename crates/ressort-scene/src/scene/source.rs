//! Where scenes come from: built in, from a scene file, or made round a level.

use super::error::{Result, SceneError};
use super::file::{self, Files};
use super::player::{self, Spawn};
use super::text::Text;
use super::tour::tour;
use super::{Scene, framing::Framing};
use crate::{AddLevel, Level, LevelOptions, load_level_with};
use ressort::{Vec2, World};
use std::io;
use std::path::Path;

/// The tiles that the camera of a bare level shows.
const LEVEL_VIEW: Vec2 = Vec2::new(32.0, 18.0);

impl Scene {
    /// The names of the built-in scenes, in the order in which to show them.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        file::BUILT_IN.into_iter().flatten().map(|&(name, _)| name)
    }

    /// The built-in scene with this name.
    pub fn built_in(name: &str) -> Option<Self> {
        let (name, text) = file::BUILT_IN.into_iter().flatten().find(|scene| scene.0 == name)?;
        let no_files = |_: &Path| Err(io::ErrorKind::NotFound.into());
        Some(Self::from_bytes(name, text.as_bytes(), no_files).expect("built-in scenes are tested"))
    }

    /// Opens a built-in scene by its name, a scene file (`.toml`), or a level file.
    pub fn open(source: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(source, &LevelOptions::default())
    }

    /// [`open`](Self::open), with options for a source that is a level file.
    pub fn open_with(source: impl AsRef<Path>, options: &LevelOptions) -> Result<Self> {
        let path = source.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Some editors add an ending of their own.
        let is_scene_file = name.trim_end_matches(".txt").ends_with(".toml");
        let scene = match path.to_str().and_then(Self::built_in) {
            Some(scene) => scene,
            None if is_scene_file => file::read(&Text::open(path)?, Files::Disk)?,
            None if path.extension().is_none() && !path.exists() => {
                let names = Self::built_in_names().collect::<Vec<_>>().join(", ");
                let cause = format!("no file has this name, and the built-in scenes are {names}");
                return Err(SceneError::new(path, cause));
            }
            None => return Self::from_level(&load_level_with(path, options)?),
        };
        if *options != LevelOptions::default() {
            let cause = "level options are for a level file; a scene has its own under [level]";
            return Err(SceneError::new(path, cause));
        }
        Ok(scene)
    }

    /// Reads a scene file without touching the disk, for a browser or an asset system.
    ///
    /// `path` names the scene, and is the base of its references. `resolver` returns the bytes of
    /// each file that it refers to.
    pub fn from_bytes(
        path: impl AsRef<Path>,
        bytes: &[u8],
        mut resolver: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        file::read(&Text::decode(path.as_ref(), bytes)?, Files::Resolver(&mut resolver))
    }

    /// A level with gravity and a player that suit its tiles and its view, walls at its edges, and a
    /// script that goes to the place that is hardest to reach.
    pub fn from_level(level: &Level) -> Result<Self> {
        let path = &level.path;
        let refused = |error: ressort::Error| SceneError::new(path, error);
        let mut world = World::new(player::world_for(level)).map_err(refused)?;
        world.add_level(level)?;
        let place = Spawn::Level(level).place(&world, None);
        let place =
            place.ok_or_else(|| SceneError::new(path, "it has no free place for a player"))?;
        world.set_room(player::room_for(level, place)).map_err(refused)?;
        let player = world.add_character(player::visitor(&world, place)).map_err(refused)?;
        let (script, bounds) = tour(&world, player, level);
        Ok(Self {
            warnings: level.warnings.clone(),
            script,
            framing: Framing {
                bounds: Some(bounds.union(&place)),
                follow: Some(LEVEL_VIEW * level.tile_size),
                dead_zone: Some(Vec2::new(2.0, 4.0) * level.tile_size),
                ..Framing::default()
            },
            player: Some(player),
            ..Self::new(path, world)
        })
    }
}
