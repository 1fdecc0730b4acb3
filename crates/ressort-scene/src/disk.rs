//! Files as such: read within a limit, turned into text, and written whole or not at all.

use crate::error::{FileError, Result};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

/// Has `write` fill a file beside `path`, which takes its place only if all goes well.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("game.save");
/// let world = ressort::World::new(Default::default()).unwrap();
/// ressort_scene::write_whole(&path, |file| file.write_all(&world.snapshot().to_bytes()))?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_whole<T, E: From<io::Error>>(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<T, E>,
) -> Result<T, E> {
    // A link keeps pointing at the file.
    let target = fs::canonicalize(&path).or_else(|_| std::path::absolute(&path))?;
    let earlier = fs::metadata(&target).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return Err(io::Error::other("it is a folder or a device, and not a file").into());
    } else if earlier.as_ref().is_some_and(|earlier| earlier.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only").into());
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

/// Reads a file, unless it has more than `most` bytes.
pub fn read_at_most(path: impl AsRef<Path>, most: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
    if length <= most {
        bytes.reserve_exact(length as usize);
        // A pipe tells no length.
        file.take(most.saturating_add(1)).read_to_end(&mut bytes)?;
    }
    match length.max(bytes.len() as u64) > most {
        true => Err(io::Error::other(format!("it is past the limit of {most} bytes"))),
        false => Ok(bytes),
    }
}

pub(crate) fn decoded(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
        return Err(FileError::new("this is not UTF-8 text").at_line(line.unwrap_or(0) + 1));
    }
    Ok(text)
}
