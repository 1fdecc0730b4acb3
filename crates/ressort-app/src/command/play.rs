//! `ressort play`.

use super::run::Run;
use super::source::Source;
use crate::playground::host::{has_display, open_window};
use anyhow::Result;
use std::io::Write;

pub fn play(source: Source, out: &mut impl Write) -> Result<()> {
    if has_display() {
        let ((scene, _), again) = (source.open()?, source.clone());
        let reopen = Box::new(move || Ok(again.open()?.0));
        match open_window(scene, source.has_inputs(), reopen) {
            Ok(()) => return Ok(()),
            Err(error) => super::complain(&format!("warning: cannot open a window: {error}")),
        }
    }
    let path = source.path.display().to_string();
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "._-/\\:".contains(c));
    let path = if is_plain { path } else { format!("\"{path}\"") };
    // Someone who came through cargo has no `ressort` on their path.
    let through_cargo =
        std::env::var("CARGO_PKG_NAME").is_ok_and(|it| it == env!("CARGO_PKG_NAME"));
    let program = if through_cargo { "cargo run --release --" } else { "ressort" };
    Run::of(source).execute(out)?;
    writeln!(out, "\nThe playground needs a display, so the scene ran without it.")?;
    writeln!(out, "For a picture:   {program} render {path} -o picture.png")?;
    writeln!(out, "For a film:      {program} render {path} -o film.gif")?;
    writeln!(out, "For more scenes: {program} list")?;
    Ok(())
}
