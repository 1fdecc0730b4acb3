//! Telling when two paths lead to one file.

use std::fs::canonicalize;
use std::path::{Path, PathBuf};

/// Whether a file is one of these, under whatever name.
pub fn is_among(file: &Path, files: &[PathBuf]) -> bool {
    canonicalize(file).is_ok_and(|file| files.iter().flat_map(canonicalize).any(|it| it == file))
}
