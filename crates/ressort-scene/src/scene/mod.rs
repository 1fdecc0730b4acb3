//! Scenes: a world, a player, a camera and an input script. `docs/scenes.md` is the manual.

mod controls;
mod error;
mod file;
mod framing;
mod limits;
mod names;
mod player;
mod script;
mod source;
mod spray;
mod text;
mod tour;
mod walker;

pub use controls::Controls;
pub use error::SceneError;
pub use limits::MAX_STEPS;
pub use names::{Measure, Tracked};
pub use script::InputScript;

use controls::Parts;
use framing::Framing;
use names::Names;
use ressort::{CharacterId, Color, DrawList, Rect, Snapshot, World};
use std::sync::Arc;
use walker::Walker;

/// The length of a run that nothing else gives a length to.
const USUAL_SECONDS: f64 = 10.0;

/// A scene as it runs: a world, with a player, a camera and an input script.
///
/// ```
/// # use ressort_scene::Scene;
/// let mut scene = Scene::built_in("platformer").expect("it is built in");
/// let start = scene.snapshot();
/// for _ in 0..scene.steps() {
///     scene.step();
/// }
/// scene.restore(&start);
/// assert_eq!(scene.world().ticks(), 0);
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    description: String,
    warnings: Vec<String>,
    steps: Option<u64>,
    script: InputScript,
    framing: Framing,
    names: Arc<Names>,
    world: World,
    player: Option<CharacterId>,
    /// The player of a scene that is played on a grid.
    walker: Option<Walker>,
    parts: Parts,
}

/// A [`Scene`] as it was.
#[derive(Clone, Debug)]
pub struct SceneSnapshot {
    world: Snapshot,
    walker: Option<Walker>,
    parts: Parts,
}

impl Scene {
    fn new(path: &std::path::Path, world: World) -> Self {
        Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            description: String::new(),
            warnings: Vec::new(),
            steps: None,
            script: InputScript::default(),
            framing: Framing::default(),
            names: Arc::default(),
            world,
            player: None,
            walker: None,
            parts: Parts::default(),
        }
    }

    /// The name of its file, without the ending.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it shows, in a sentence.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// What the user should be told: guesses about its level that may be wrong.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The length of a run: what the file says, else up to the script's last row, else ten seconds.
    pub fn steps(&self) -> u64 {
        // A script of one row says what to hold, and not for how long.
        let scripted = Some(self.script.last_step()).filter(|&last| last > 1);
        self.steps.or(scripted).unwrap_or((USUAL_SECONDS * self.world.rate()).ceil() as u64)
    }

    /// The input script that [`step`](Self::step) follows.
    pub fn script(&self) -> &InputScript {
        &self.script
    }

    /// Replaces the input script, and with it the length of a run.
    pub fn set_script(&mut self, script: InputScript) {
        (self.script, self.steps) = (script, None);
    }

    /// Its world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Its world, to be changed.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The character that input drives. A scene that is played on a grid has none.
    pub fn player(&self) -> Option<CharacterId> {
        self.player.filter(|&player| self.world.contains(player))
    }

    /// The box that the player fills, whether it is a character or a walker on a grid.
    pub fn player_rect(&self) -> Option<Rect> {
        let character = self.player.and_then(|player| self.world.character(player).ok());
        character.map(|character| character.rect()).or(self.walker.as_ref().map(Walker::rect))
    }

    /// Whether anything in it may answer to the controls.
    pub fn takes_input(&self) -> bool {
        self.player_rect().is_some() || !self.parts.is_empty()
    }

    /// Runs one tick with the script's input. [`World::events`] then has its events.
    pub fn step(&mut self) {
        self.step_with(self.script.controls_at(self.world.ticks() + 1));
    }

    /// Runs one tick with these controls. An axis that is not finite counts as 0.
    pub fn step_with(&mut self, controls: impl Into<Controls>) {
        let controls @ Controls { input, .. } = controls.into().tamed();
        if let Some(player) = self.player() {
            self.world.set_input(player, input).expect("the player exists and the input is finite");
        }
        if let Some(walker) = &mut self.walker {
            walker.step(&mut self.world, input);
        }
        self.parts.step(&mut self.world, controls);
    }

    /// A hash of all that the scene's future depends on. With only a player to control, it is the
    /// world's own.
    pub fn state_hash(&self) -> u64 {
        let of_world = self.parts.state_hash(self.world.state_hash());
        self.walker.as_ref().map_or(of_world, |walker| walker.state_hash(of_world))
    }

    /// Saves the scene's state.
    pub fn snapshot(&self) -> SceneSnapshot {
        SceneSnapshot {
            world: self.world.snapshot(),
            walker: self.walker.clone(),
            parts: self.parts.clone(),
        }
    }

    /// Goes back to a snapshot of this scene. The script goes back with it.
    pub fn restore(&mut self, snapshot: &SceneSnapshot) {
        self.world.restore(&snapshot.world);
        self.walker.clone_from(&snapshot.walker);
        self.parts.clone_from(&snapshot.parts);
    }

    /// Fills `list` with what is in `view`, or with everything.
    pub fn draw(&self, list: &mut DrawList, view: Option<Rect>) {
        self.world.draw(list, view);
        self.parts.draw(&self.world, list);
        list.characters.boxes.extend(self.walker.iter().map(|it| (it.rect(), Color::CHARACTER)));
    }

    fn is_y_up(&self) -> bool {
        self.world.up().y > 0.0
    }
}
