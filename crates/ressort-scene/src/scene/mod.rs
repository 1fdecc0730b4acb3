//! Scenes: a world, a player, a camera and an input script. `docs/scenes.md` is the manual.
//!
//! `file` builds a scene a section at a time, from the engine's own definitions. What is not in the
//! world, such as a slingshot, is a `Part`. Each tick, `play` hands the held controls to the player,
//! the parts and the tools, and then steps the world; a recording is a list of those controls.

mod about;
mod controls;
mod file;
mod framing;
mod limits;
mod names;
mod parts;
mod play;
mod player;
mod scatter;
mod script;
mod sliders;
mod source;
mod spray;
mod state;
mod text;
mod tools;
mod tour;
mod tuned;
mod walker;

pub use about::{About, Overlay};
pub use controls::{Control, Controls, Tool};
pub use limits::MAX_STEPS;
pub use names::{Measure, Tracked};
pub use scatter::free_places;
pub use script::InputScript;
pub use sliders::Slider;
pub use state::SceneSnapshot;

use crate::error::Result;
use controls::Latch;
use framing::Framing;
use names::Names;
use play::Tape;
use ressort::{CharacterId, Color, DrawList, Event, Rect, World};
use sliders::Sliders;
use source::Source;
use state::State;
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
/// scene.restore(&start)?;
/// assert_eq!(scene.world().ticks(), 0);
/// # Ok::<(), ressort_scene::FileError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    about: About,
    source: Arc<Source>,
    warnings: Vec<String>,
    steps: Option<u64>,
    script: InputScript,
    framing: Framing,
    names: Arc<Names>,
    world: World,
    player: Option<CharacterId>,
    state: State,
    sliders: Sliders,
    latch: Latch,
    tape: Option<Tape>,
    frame_events: Vec<Event>,
}

impl Scene {
    fn new(about: About, world: World) -> Self {
        let (source, warnings, steps, script, framing, names, player) = Default::default();
        let (state, sliders, latch, tape, frame_events) = Default::default();
        Self {
            about,
            source,
            warnings,
            steps,
            script,
            framing,
            names,
            world,
            player,
            state,
            sliders,
            latch,
            tape,
            frame_events,
        }
    }

    /// The name of its file, without the ending.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// All that it says of itself.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// What the user should be told: guesses about its level that may be wrong.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The length of a run: what the file says, else up to the script's last row, else ten seconds.
    pub fn steps(&self) -> u64 {
        // A script of one row says what to hold, and not for how long.
        let scripted =
            Some(self.script.last_step()).filter(|&last| last > 1 || self.script.is_recording());
        self.steps.or(scripted).unwrap_or((USUAL_SECONDS * self.world.rate()).ceil() as u64)
    }

    /// The input script that [`step`](Self::step) follows.
    pub fn script(&self) -> &InputScript {
        &self.script
    }

    /// Replaces the input script, and with it the length of a run. One that moves a slider which
    /// the scene lacks is refused.
    pub fn set_script(&mut self, script: InputScript) -> Result<()> {
        let checked = script.check_sliders(&self.sliders);
        checked.map_err(|cause| text::refusal(&self.source.path, cause))?;
        (self.script, self.steps) = (script, None);
        Ok(())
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
        character.map(|character| character.rect()).or(self.state.walker.as_ref().map(Walker::rect))
    }

    /// Whether anything in it may answer to the controls, tools aside.
    #[doc(hidden)]
    pub fn takes_input(&self) -> bool {
        self.player_rect().is_some() || !self.state.parts.is_empty()
    }

    /// Fills `list` with what is in `view`, or with everything.
    pub fn draw(&self, list: &mut DrawList, view: Option<Rect>) {
        self.world.draw(list, view);
        let State { walker, parts, tools, .. } = &self.state;
        parts.iter().for_each(|part| part.draw(&self.world, list));
        tools.draw(&self.world, list);
        let walker = walker.iter().map(|walker| walker.blended_rect(self.world.blend()));
        list.characters.boxes.extend(walker.map(|rect| (rect, Color::CHARACTER)));
    }

    /// As its file has it. A slider that reverses gravity does not turn the picture over.
    fn is_y_up(&self) -> bool {
        self.framing.y_up
    }
}
