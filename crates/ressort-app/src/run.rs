//! `ressort run` and `ressort play`.

use crate::output::write_whole;
use crate::progress::step_through;
use crate::source::Source;
use crate::summary::Summary;
use crate::trace::Trace;
use anyhow::{Result, bail};
use clap::Args;
use ressort_scene::Scene;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    source: Source,
    /// Write where the player, every named object and every agent is at each step; as FILE.txt, the
    /// agents alone, in the format that PedPy loads
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

impl Run {
    pub fn execute(&self, out: &mut impl Write) -> Result<()> {
        let (mut scene, steps) = self.source.open()?;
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
        let rate = scene.world().rate();
        let mut summary = Summary::new(&scene);
        let mut run = |mut trace: Option<Trace>| {
            self.source.warn(&scene);
            let time = step_through(&mut scene, steps, |scene: &Scene| {
                summary.note(scene);
                trace.as_mut().map_or(Ok(()), |trace| trace.write(scene))
            })?;
            trace.map_or(Ok(()), Trace::finish).map(|()| time)
        };
        let time = match &self.trace {
            Some(path) => write_whole(path, &self.source, |file| {
                run(Some(if for_pedpy {
                    Trace::trajectories(file, rate)?
                } else {
                    Trace::table(file)?
                }))
            })?,
            None => run(None)?,
        };
        match self.json {
            true => writeln!(out, "{:#}", summary.json(&scene))?,
            false => summary.write_text(&scene, time, out)?,
        }
        Ok(())
    }
}

pub fn play(source: Source, out: &mut impl Write) -> Result<()> {
    let path = source.path.display().to_string();
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "._-/\\:".contains(c));
    let path = if is_plain { path } else { format!("\"{path}\"") };
    // Someone who came through cargo has no `ressort` on their path.
    let through_cargo =
        std::env::var("CARGO_PKG_NAME").is_ok_and(|it| it == env!("CARGO_PKG_NAME"));
    let program = if through_cargo { "cargo run --release --" } else { "ressort" };
    Run { source, trace: None, json: false }.execute(out)?;
    writeln!(out, "\nFor a picture:   {program} render {path} -o picture.png")?;
    writeln!(out, "For a film:      {program} render {path} -o film.gif")?;
    writeln!(out, "For more scenes: {program} list")?;
    Ok(())
}
