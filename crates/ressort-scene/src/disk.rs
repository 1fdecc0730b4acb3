//! Output files, which are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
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
