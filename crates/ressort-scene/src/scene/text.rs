//! The text of a file, and the line of a place in it.

use crate::disk::{decoded, read_at_most};
use crate::error::{FileError, Result, shortened};
use std::path::Path;

/// An error in a file as a whole.
pub(super) fn refusal(file: &Path, cause: impl ToString) -> FileError {
    unplaced(cause).in_file(file)
}

/// An error on a line of a file, counted from 0.
pub(super) fn refusal_at(file: &Path, line: usize, cause: impl ToString) -> FileError {
    unplaced(cause).at_line(line + 1).in_file(file)
}

/// A cause may quote the file, whose values can be of any length.
fn unplaced(cause: impl ToString) -> FileError {
    FileError::new(shortened(&cause.to_string(), 700))
}

/// A file's text, with every line ended by a line feed alone.
pub(super) struct Text<'a> {
    pub path: &'a Path,
    pub content: String,
}

impl<'a> Text<'a> {
    pub fn open(path: &'a Path, most: u64) -> Result<Self> {
        let unreadable = |error| refusal(path, format!("cannot read it: {error}"));
        Self::decode(path, &read_at_most(path, most).map_err(unreadable)?, most)
    }

    pub fn decode(path: &'a Path, bytes: &[u8], most: u64) -> Result<Self> {
        if bytes.len() as u64 > most {
            return Err(refusal(path, format!("it is past the limit of {most} bytes")));
        }
        let content = decoded(bytes).map_err(|error| error.in_file(path))?;
        Ok(Self { path, content: content.replace("\r\n", "\n").replace('\r', "\n") })
    }

    /// An error on the line that holds this byte.
    pub fn error(&self, offset: usize, cause: impl ToString) -> FileError {
        let breaks = self.content.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        refusal_at(self.path, breaks, cause)
    }
}
