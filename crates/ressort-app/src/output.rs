//! Output files, which are written whole or not at all.

use crate::source::Source;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

/// Has `write` fill a file beside `path`, which takes its place only if all goes well.
pub fn write_whole<T>(
    path: &Path,
    source: &Source,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    replace(path, source, write).with_context(|| format!("{}: cannot write it", path.display()))
}

fn replace<T>(
    path: &Path,
    source: &Source,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    // A link keeps pointing at the file.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let earlier = fs::metadata(&target).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        bail!("it is a folder or a device, and not a file");
    }
    if source.files().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
        bail!("it is an input of this run");
    }
    // Opened by hand, since a temporary file is otherwise readable by its owner alone.
    let folder = target.parent().unwrap_or(&target);
    let mut draft = tempfile::Builder::new()
        .prefix(".ressort")
        .make_in(folder, |path| File::create_new(path))?;
    let mut buffer = BufWriter::new(draft.as_file_mut());
    let result = write(&mut buffer)?;
    buffer.into_inner().map_err(|error| error.into_error())?.sync_all()?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.persist(&target).map_err(|failure| failure.error)?;
    Ok(result)
}
