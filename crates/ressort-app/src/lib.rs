//! The `ressort` command and its playground. `docs/command-line.md` and `docs/playground.md` are
//! the manuals.

#[cfg(not(target_arch = "wasm32"))]
mod command;
mod paint;
mod playground;

#[cfg(not(target_arch = "wasm32"))]
pub use command::main;
pub use playground::Playground;
#[cfg(target_arch = "wasm32")]
pub use playground::host::main;

use std::fs::canonicalize;
use std::path::{Path, PathBuf};

/// Whether a file is one of these, under whatever name.
fn is_among(file: &Path, files: &[PathBuf]) -> bool {
    canonicalize(file).is_ok_and(|file| files.iter().flat_map(canonicalize).any(|it| it == file))
}
