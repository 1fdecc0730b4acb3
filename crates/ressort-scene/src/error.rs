//! Why a level, a scene or a script was refused.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::error::Category;

/// Why a level, a scene, a script or a saved state was refused. It prints as one line: the file,
/// the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct FileError {
    /// The file at fault, which may be a tileset or template that the level refers to.
    pub file: PathBuf,
    /// Where in the file, such as `line 12` or `layer "Ground"`; empty for the whole file.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
    /// Whether the cause is only that a file which the current one refers to cannot be read.
    pub(crate) missing_file: bool,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [&self.file.to_string_lossy()[..], &self.place, &self.cause];
        let line = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        f.write_str(&line.replace(char::is_control, " "))
    }
}

pub(crate) type Result<T, E = FileError> = std::result::Result<T, E>;

impl FileError {
    /// An error that learns its place and its file on the way out.
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self {
            file: PathBuf::new(),
            place: String::new(),
            cause: cause.to_string(),
            missing_file: false,
        }
    }

    /// Puts a wider place before the one known so far, unless the fault is in another file.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        if self.file.as_os_str().is_empty() {
            let separator = if self.place.is_empty() { "" } else { ", " };
            self.place = format!("{place}{separator}{}", self.place);
        }
        self
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        if self.file.as_os_str().is_empty() {
            (self.file, self.missing_file) = (file.to_owned(), false);
        }
        self
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn at_layer(self, name: &str) -> Self {
        self.at(format_args!("layer {}", quoted(name)))
    }
}

impl From<serde_json::Error> for FileError {
    fn from(error: serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        let text = error.to_string();
        let cause = text.trim_end_matches(&format!(" at line {line} column {column}"));
        let cause = match error.classify() {
            Category::Eof => "the JSON ends too soon".into(),
            Category::Syntax => format!("this is not valid JSON: {cause}"),
            _ => cause.replace("u32", "a whole number from 0 up").replace("f32", "a number"),
        };
        Self::new(shortened(&cause, 200)).at(format_args!("line {line}, column {column}"))
    }
}

/// Returns early with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)*) => {
        return Err($crate::FileError::new(format!($($cause)*)))
    };
}
pub(crate) use refuse;

/// Text from a file, cut to a length that suits a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("{:?}", shortened(text, 60))
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The distinct items in their order, with a count in place of the tail of a long list.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 24;
    let mut seen = std::collections::BTreeSet::new();
    let items: Vec<_> = items.into_iter().filter(|item| seen.insert(item.clone())).collect();
    match items.len() {
        0 => "none".into(),
        1..=MOST => items.join(", "),
        count => format!("{} and {} more", items[..MOST].join(", "), count - MOST),
    }
}
