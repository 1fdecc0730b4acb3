//! Why a scene or an input script was refused.

use crate::LevelError;
use std::fmt;
use std::path::{Path, PathBuf};

/// Why a scene or an input script was refused. It prints as one line: the file, the place and the
/// cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SceneError {
    /// The file at fault, which may be a level or a script that the scene refers to.
    pub file: PathBuf,
    /// Where in the file, such as `line 12`; empty for the whole file.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

pub(super) type Result<T, E = SceneError> = std::result::Result<T, E>;

impl SceneError {
    pub(super) fn new(file: &Path, cause: impl ToString) -> Self {
        // A cause may quote the file, whose values can be of any length.
        const LONGEST: usize = 600;
        let mut cause = cause.to_string();
        if cause.len() > LONGEST {
            cause.replace_range(cause.floor_char_boundary(LONGEST).., "…");
        }
        Self { file: file.to_owned(), place: String::new(), cause }
    }

    pub(super) fn at_line(self, line: usize) -> Self {
        Self { place: format!("line {line}"), ..self }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = if self.place.is_empty() { String::new() } else { format!("{}: ", self.place) };
        let line = format!("{}: {place}{}", self.file.display(), self.cause);
        f.write_str(&line.replace(char::is_control, " "))
    }
}

impl From<LevelError> for SceneError {
    fn from(LevelError { file, place, cause, .. }: LevelError) -> Self {
        Self { file, place, cause }
    }
}
