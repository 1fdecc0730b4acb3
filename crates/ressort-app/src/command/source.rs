//! The arguments that every command which runs a scene shares.

use super::level_flags::LevelFlags;
use anyhow::{Context, Result, bail};
use clap::{Args, value_parser};
use ressort::Workers;
use ressort_scene::{InputScript, MAX_STEPS, Scene};
use std::path::PathBuf;

/// What to run, and for how long.
#[derive(Args, Clone, Default)]
#[command(allow_negative_numbers = true)]
pub struct Source {
    /// A built-in scene's name, a scene file (.toml), or a level file (Tiled, LDtk, CSV or ASCII)
    #[arg(value_name = "SOURCE")]
    pub path: PathBuf,
    /// The step to end at [default: the length of the scene, or of its input script]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_STEPS))]
    steps: Option<u64>,
    /// An input script or a recording (CSV), in place of the scene's own
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// Scatter this many bouncing particles through the free space
    #[arg(long, value_name = "N")]
    particles: Option<u64>,
    /// How many threads to use; the result is the same for any number [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    level: LevelFlags,
}

impl Source {
    pub fn first_scene() -> Self {
        Self { path: Scene::built_in_names().take(1).collect(), ..Self::default() }
    }

    /// The scene, ready to run, and the number of steps to run it for.
    pub fn open(&self) -> Result<(Scene, u64)> {
        let workers = self.threads.map(Workers::with_threads).transpose().context("--threads")?;
        let script = self.inputs.as_ref().map(InputScript::open).transpose()?;
        let mut scene = Scene::open_with(&self.path, &self.level.options())?;
        let path = self.path.display();
        if let Some(script) = script {
            if !scene.takes_input() && !script.is_recording() {
                bail!("{path}: --inputs needs a player, and this scene has none");
            }
            scene.set_script(script)?;
        }
        if let Some(count) = self.particles {
            scene.scatter_particles(count).with_context(|| format!("{path}: --particles"))?;
        }
        scene.world_mut().set_workers(workers.unwrap_or_default());
        let steps = self.steps.unwrap_or(scene.steps());
        Ok((scene, steps))
    }

    /// Passes on the scene's warnings. Call it once nothing can be refused any more, so that a
    /// refusal stays one line.
    pub fn warn(&self, scene: &Scene) {
        super::warn(&self.path, scene.warnings());
    }

    /// Call it after each step.
    pub fn warn_of_stray_replay(&self, scene: &Scene) {
        let script = scene.script();
        let recorded = script.end_hash().filter(|_| scene.world().ticks() == script.last_step());
        if recorded.is_some_and(|hash| hash != scene.state_hash()) {
            let warning = "the replay does not end as the recording did; the scene, its options or \
                the release of ressort must have changed";
            super::warn(&self.path, &[warning.into()]);
        }
    }

    pub fn has_inputs(&self) -> bool {
        self.inputs.is_some()
    }

    /// The files that a scene opened from here was read from, and its level's pictures.
    pub fn files(&self, scene: &Scene) -> Vec<PathBuf> {
        scene.files().iter().chain(scene.pictures()).chain(&self.inputs).cloned().collect()
    }
}
