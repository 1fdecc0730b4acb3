//! The text of a file, and the line of a place in it.

use super::error::{Result, SceneError};
use super::limits::MAX_FILE_BYTES;
use std::io::{self, Read};
use std::path::Path;

/// Reads a file from disk, stopping just past the limit on bytes.
pub(super) fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file's text, with every line ended by a line feed alone.
pub(super) struct Text<'a> {
    pub path: &'a Path,
    pub content: String,
}

impl<'a> Text<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let unreadable = |error| SceneError::new(path, format!("cannot read it: {error}"));
        Self::decode(path, &read_from_disk(path).map_err(unreadable)?)
    }

    pub fn decode(path: &'a Path, bytes: &[u8]) -> Result<Self> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let cause = format!("it is past the limit of {MAX_FILE_BYTES} bytes");
            return Err(SceneError::new(path, cause));
        }
        let (content, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = Self { path, content: content.replace("\r\n", "\n").replace('\r', "\n") };
        match text.content.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
            Some(offset) => Err(text.error(offset, "this is not UTF-8 text; save it as UTF-8")),
            None => Ok(text),
        }
    }

    /// An error on the line that holds this byte.
    pub fn error(&self, offset: usize, cause: impl ToString) -> SceneError {
        let breaks = self.content.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        SceneError::new(self.path, cause).at_line(breaks + 1)
    }
}
