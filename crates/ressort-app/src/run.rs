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
use std::path::PathBuf;

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    source: Source,
    /// Write where the player and every named object is at each step
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

impl Run {
    pub fn execute(&self, out: &mut impl Write) -> Result<()> {
        let (mut scene, steps) = self.source.open()?;
        if self.trace.is_some() && scene.tracked().next().is_none() {
            let path = self.source.path.display();
            bail!(
                "{path}: --trace needs a player or an object with a name, and this scene has none"
            );
        }
        let mut summary = Summary::default();
        let mut run = |mut trace: Option<Trace>| {
            self.source.warn(&scene);
            let time = step_through(&mut scene, steps, |scene: &Scene| {
                summary.note(scene);
                trace.as_mut().map_or(Ok(()), |trace| trace.write(scene))
            })?;
            trace.map_or(Ok(()), Trace::finish).map(|()| time)
        };
        let time = match &self.trace {
            Some(path) => write_whole(path, &self.source, |file| run(Some(Trace::new(file)?)))?,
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
