//! Output files, which are written whole or not at all, and never over an input.

use anyhow::{Context, Result, bail};
use std::io::Write;
use std::path::{Path, PathBuf};

pub fn write_whole<T>(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    if crate::is_among(path, inputs) {
        bail!(
            "{}: cannot write it: it is an input of this run, or a picture of its level",
            path.display()
        );
    }
    ressort_scene::write_whole(path, write)
        .with_context(|| format!("{}: cannot write it", path.display()))
}
