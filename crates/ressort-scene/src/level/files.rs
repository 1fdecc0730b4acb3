//! The files of one level: finding them, reading them and turning them into text.

use std::io;
use std::path::{Path, PathBuf};

use super::limits::{Budget, MAX_BYTES, MAX_NESTING};
use crate::disk::{decoded, read_at_most};
use crate::error::{FileError, Result, refuse};

/// Reads the files that a level refers to, and keeps the level within its limits.
pub(super) struct Files<'a> {
    resolver: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
    /// Whether paths are those of the file system, so that folders can be searched.
    on_disk: bool,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    /// Every file that has been read.
    pub entered: Vec<PathBuf>,
    pub budget: Budget,
}

impl<'a> Files<'a> {
    pub fn new(resolver: &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>, on_disk: bool) -> Self {
        Self { resolver, on_disk, open: Vec::new(), entered: Vec::new(), budget: Budget::new() }
    }

    /// The file being read.
    pub fn current(&self) -> &Path {
        self.open.last().map_or(Path::new(""), PathBuf::as_path)
    }

    /// The path that a reference in the current file stands for.
    pub fn locate(&self, reference: &str) -> PathBuf {
        let folder = self.current().parent().unwrap_or(Path::new(""));
        path_clean::clean(folder.join(reference.replace('\\', "/")))
    }

    /// The current file's name without its ending.
    pub fn stem(&self) -> String {
        self.current().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The sorted names of the files beside the current one.
    pub fn neighbours(&self) -> Result<Vec<String>> {
        if !self.on_disk {
            refuse!("a world of patterns needs a folder to search; list its maps instead");
        }
        let entries = std::fs::read_dir(Path::new(".").join(self.locate("")));
        let entries = entries.map_err(FileError::new)?.flatten();
        let mut names: Vec<_> = entries.filter_map(|e| e.file_name().into_string().ok()).collect();
        names.sort();
        Ok(names)
    }

    /// Hands the text of a file to `read`, as the current file.
    pub fn enter<T>(
        &mut self,
        path: &Path,
        bytes: &[u8],
        read: impl FnOnce(&mut Self, &str) -> Result<T>,
    ) -> Result<T> {
        let own_path = path_clean::clean(path);
        if self.open.contains(&own_path) {
            refuse!("{} refers to itself", path.display());
        }
        if self.open.len() >= MAX_NESTING {
            refuse!("files refer to files past the limit of {MAX_NESTING} deep");
        }
        self.entered.push(own_path.clone());
        self.open.push(own_path);
        let result = self.budget.bytes.spend(bytes.len() as u64);
        let result = result.and_then(|()| read(self, &decoded(bytes)?));
        self.open.pop();
        result.map_err(|error| error.in_file(path))
    }

    /// Reads and enters a file that the current one refers to as a `kind`.
    pub fn follow<T>(
        &mut self,
        kind: &str,
        path: &Path,
        read: impl FnOnce(&mut Self, &str) -> Result<T>,
    ) -> Result<T> {
        let bytes = (self.resolver)(path).map_err(|error| FileError {
            missing_file: true,
            ..FileError::new(format!("cannot read the {kind} {}: {error}", path.display()))
        })?;
        self.enter(path, &bytes, read)
    }
}

pub(super) fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    read_at_most(path, MAX_BYTES)
}
