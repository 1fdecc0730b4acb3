//! `ressort run`.

use super::output::write_whole;
use super::progress::step_through;
use super::source::Source;
use super::summary::Summary;
use super::trace::Trace;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use ressort_scene::{Scene, read_at_most};
use std::io::Write;
use std::path::{Path, PathBuf};

const MAX_STATE_BYTES: u64 = 1 << 31;

#[derive(Args, Default)]
pub struct Run {
    #[command(flatten)]
    source: Source,
    /// Write where the player, every named object and every agent is at each step; as FILE.txt, the
    /// agents alone, in the format that PedPy loads
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Write the state in which the run ends, for --load
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a state that --save wrote for this source, up to the step that --steps gives
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

impl Run {
    pub fn of(source: Source) -> Self {
        Self { source, ..Self::default() }
    }

    pub fn execute(&self, out: &mut impl Write) -> Result<()> {
        let (mut scene, steps) = self.open()?;
        let (path, has_agents) = (self.source.path.display(), scene.world().agents().len() > 0);
        let for_pedpy = self
            .trace
            .as_deref()
            .and_then(Path::extension)
            .is_some_and(|it| it.eq_ignore_ascii_case("txt"));
        if for_pedpy && !has_agents {
            bail!("{path}: --trace FILE.txt writes agents, and this scene has none; try FILE.csv");
        } else if self.trace.is_some() && !has_agents && scene.tracked().next().is_none() {
            bail!(
                "{path}: --trace needs a player or an object with a name, or an agent, and this scene has none"
            );
        }
        let (rate, inputs) = (scene.world().rate(), self.source.files(&scene));
        let mut summary = Summary::new(&scene);
        let mut run = |scene: &mut Scene, mut trace: Option<Trace>| {
            self.source.warn(scene);
            let time = step_through(scene, steps, |scene: &Scene| {
                summary.note(scene);
                self.source.warn_of_stray_replay(scene);
                trace.as_mut().map_or(Ok(()), |trace| trace.write(scene))
            })?;
            trace.map_or(Ok(()), Trace::finish).map(|()| time)
        };
        // A state may take the place of the one that was loaded; a trace may not.
        let kept_from_trace: Vec<_> = inputs.iter().chain(&self.load).cloned().collect();
        let mut run_traced = |scene: &mut Scene| match &self.trace {
            Some(path) => write_whole(path, &kept_from_trace, |file| {
                let trace =
                    if for_pedpy { Trace::trajectories(file, rate) } else { Trace::table(file) };
                run(scene, Some(trace?))
            }),
            None => run(scene, None),
        };
        // The file is opened first, so that a long run is not lost to a bad name.
        let time = match &self.save {
            Some(path) => write_whole(path, &inputs, |file| {
                let time = run_traced(&mut scene)?;
                Ok(file.write_all(&scene.save_state()).map(|()| time)?)
            })?,
            None => run_traced(&mut scene)?,
        };
        match self.json {
            true => writeln!(out, "{:#}", summary.json(&scene))?,
            false => summary.write_text(&scene, time, out)?,
        }
        Ok(())
    }

    /// The scene, and the number of steps that are left to run.
    fn open(&self) -> Result<(Scene, u64)> {
        let whole_path = |path: &Option<PathBuf>| std::path::absolute(path.as_ref()?).ok();
        let is_one_file = self.save.is_some() && whole_path(&self.save) == whole_path(&self.trace);
        ensure!(!is_one_file, "--save and --trace name the same file");
        let (mut scene, last) = self.source.open()?;
        let Some(path) = &self.load else { return Ok((scene, last)) };
        load(&mut scene, path).with_context(|| path.display().to_string())?;
        let (path, saved) = (path.display(), scene.world().ticks());
        ensure!(
            saved <= last,
            "{path}: it was saved at step {saved}; give --steps {saved} or more"
        );
        Ok((scene, last - saved))
    }
}

fn load(scene: &mut Scene, path: &Path) -> Result<()> {
    let bytes = read_at_most(path, MAX_STATE_BYTES).context("cannot read it")?;
    scene.load_state(&bytes).map_err(|error| anyhow!(error.cause))
}
