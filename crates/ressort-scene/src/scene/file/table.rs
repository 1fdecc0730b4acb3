//! One table of a scene file, read key by key, with errors that name their line.
//!
//! Serde cannot both flatten a struct and refuse unknown keys. So the scene's own keys are taken
//! first, and the rest goes to one of the engine's definitions.

use crate::error::{FileError, Result};
use crate::scene::sliders::index_of;
use crate::scene::text::Text;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

type Value<'a> = Spanned<DeValue<'a>>;

#[derive(Clone)]
pub(super) struct Table<'a> {
    text: &'a Text<'a>,
    /// The key that it stands under.
    pub title: &'a str,
    /// Its place among the tables under that key, from 0.
    pub rank: usize,
    start: usize,
    entries: &'a DeTable<'a>,
    /// The keys that have been asked for.
    known: Vec<&'static str>,
}

pub(super) fn parse<'a>(text: &'a Text) -> Result<DeTable<'a>> {
    DeTable::parse(&text.content)
        .map(Spanned::into_inner)
        .map_err(|error| text.error(error.span().map_or(0, |span| span.start), error.message()))
}

impl<'a> Table<'a> {
    pub fn root(text: &'a Text<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { text, title: "a scene", rank: 0, start: 0, entries, known: Vec::new() }
    }

    fn entry(&mut self, key: &'static str) -> Option<&'a Value<'a>> {
        self.known.push(key);
        self.entries.get(key)
    }

    fn child(&self, title: &'a str, value: &'a Value<'a>) -> Option<Self> {
        let (entries, start) = (value.get_ref().as_table()?, value.span().start);
        Some(Self { text: self.text, title, rank: 0, start, entries, known: Vec::new() })
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn take<T: DeserializeOwned + Serialize>(
        &mut self,
        key: &'static str,
    ) -> Result<Option<T>> {
        self.entry(key).map(|value| self.deserialize(key, value)).transpose()
    }

    pub fn need<T: DeserializeOwned + Serialize>(&mut self, key: &'static str) -> Result<T> {
        self.take(key)?.ok_or_else(|| self.missing(key))
    }

    /// The table written `[key]`.
    pub fn table(&mut self, key: &'static str) -> Result<Option<Self>> {
        let Some(value) = self.entry(key) else { return Ok(None) };
        let refusal = || self.error(key, format!("{key} must be one table, written [{key}]"));
        self.child(key, value).map(Some).ok_or_else(refusal)
    }

    /// The tables written `[[key]]`, or the one written `[key]`.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>> {
        let Some(value) = self.entry(key) else { return Ok(Vec::new()) };
        let values = value.get_ref().as_array().map_or(std::slice::from_ref(value), |all| all);
        let tables: Option<_> = (0..)
            .zip(values)
            .map(|(rank, value)| Some(Self { rank, ..self.child(key, value)? }))
            .collect();
        tables.ok_or_else(|| self.error(key, format!("{key} must be tables, written [[{key}]]")))
    }

    /// [`tables`](Self::tables), of which there may be at most so many.
    pub fn few_tables(&mut self, key: &'static str, most: usize) -> Result<Vec<Self>> {
        let tables = self.tables(key)?;
        match tables.get(most) {
            Some(table) => Err(table.error("", format!("{key} is past the limit of {most}"))),
            None => Ok(tables),
        }
    }

    /// The number that is written under these keys, in one of the tables of a section.
    pub fn number_at(&self, section: &str, rank: usize, keys: &[String]) -> Option<f32> {
        let section = self.entries.get(section)?;
        let table = section.get_ref().as_array().map_or(Some(section), |all| all.get(rank))?;
        let value = keys.iter().try_fold(table, |value, key| match value.get_ref() {
            DeValue::Array(all) => all.get(index_of(key)?),
            value => value.as_table()?.get(key.as_str()),
        })?;
        f32::deserialize(value.clone().into_deserializer()).ok()
    }

    /// Every entry, as a table whose title is its key.
    pub fn children(&self) -> impl Iterator<Item = Result<Self>> {
        self.entries.iter().map(|(key, value)| {
            let key: &str = key.get_ref();
            let refusal = || self.error(key, format!("{key:?} must be a table, in braces"));
            self.child(key, value).ok_or_else(refusal)
        })
    }

    /// The keys that have not been taken, as a definition.
    pub fn rest<T: DeserializeOwned + Serialize>(&self) -> Result<T> {
        let mut entries = self.entries.clone();
        self.known.iter().for_each(|&key| drop(entries.remove(key)));
        self.deserialize(self.title, &Spanned::new(self.start..self.start, DeValue::Table(entries)))
    }

    /// Refuses any key that has not been taken.
    pub fn finish(&self) -> Result<()> {
        let mut keys = self.entries.keys().map(|key| &**key.get_ref());
        let Some(key) = keys.find(|key| !self.known.contains(key)) else { return Ok(()) };
        let cause = format!("unknown key `{key}`, expected one of {}", self.known_keys());
        Err(self.error(key, cause))
    }

    fn known_keys(&self) -> String {
        self.known.iter().map(|key| format!("`{key}`")).collect::<Vec<_>>().join(", ")
    }

    fn deserialize<T: DeserializeOwned + Serialize>(&self, key: &str, value: &Value) -> Result<T> {
        let read = T::deserialize(value.clone().into_deserializer()).map_err(|error| {
            let offset = error.span().unwrap_or(value.span()).start;
            let mut cause = in_plain_words(error.message());
            let is_own_key = self.entries.keys().any(|key| key.span().start == offset);
            if cause.starts_with("unknown key") && is_own_key && !self.known.is_empty() {
                cause = format!("{cause}, {}", self.known_keys());
            }
            self.text.error(offset, format!("{}: {cause}", key_at(value, offset).unwrap_or(key)))
        })?;
        match serde_json::to_value(&read).ok().and_then(|read| surplus(value, &read)) {
            Some((offset, wanted)) => {
                let key = key_at(value, offset).unwrap_or(key);
                Err(self.text.error(offset, format!("{key}: expected only {wanted} values")))
            }
            None => Ok(read),
        }
    }

    /// An error on the line of a key, or of the table if it has no such key.
    pub fn error(&self, key: &str, cause: impl ToString) -> FileError {
        self.text.error(offset_of(self.entries, key).unwrap_or(self.start), cause)
    }

    /// An error on a line, counted from 0, of a string of many lines.
    pub fn error_within(&self, key: &str, line: usize, cause: impl ToString) -> FileError {
        let span = self.entries.get(key).map_or(self.start..self.start, Spanned::span);
        let written = &self.text.content[span.clone()];
        // TOML leaves out a line break that comes straight after the opening quotes.
        let line = line + usize::from(written.get(3..4) == Some("\n"));
        let before: usize = written.split_inclusive('\n').take(line).map(str::len).sum();
        self.text.error(span.start + before, cause)
    }

    pub fn missing(&self, key: &str) -> FileError {
        self.error(key, format!("{} needs the key `{key}`", self.title))
    }

    /// Places the engine's refusal on the line of the field that it names.
    pub fn refused(&self, error: ressort::Error) -> FileError {
        let ressort::Error::Invalid { field, .. } = error else { return self.error("", error) };
        self.error(field.rsplit('.').next().unwrap_or(field), error)
    }
}

/// Where a key stands, in this table or in one within it.
fn offset_of(entries: &DeTable, key: &str) -> Option<usize> {
    let within = || entries.values().find_map(|value| offset_of(value.get_ref().as_table()?, key));
    entries.get_key_value(key).map(|(key, _)| key.span().start).or_else(within)
}

/// The innermost key whose value holds this byte.
fn key_at<'a>(value: &'a Value, offset: usize) -> Option<&'a str> {
    value.get_ref().as_table()?.iter().find_map(|(key, value)| {
        key_at(value, offset).or(value.span().contains(&offset).then_some(key.get_ref()))
    })
}

/// The first array that was written longer than it was read, and the length that was read. The
/// TOML reader takes `[1, 2, 3]` for a pair without a word.
fn surplus(written: &Value, read: &serde_json::Value) -> Option<(usize, usize)> {
    match (written.get_ref(), read.as_array()) {
        (DeValue::Array(all), Some(read)) if all.len() > read.len() => {
            Some((written.span().start, read.len()))
        }
        (DeValue::Array(all), Some(read)) => all.iter().zip(read).find_map(|(a, b)| surplus(a, b)),
        (DeValue::Table(all), _) => {
            all.iter().find_map(|(key, value)| surplus(value, read.get(&**key.get_ref())?))
        }
        _ => None,
    }
}

/// Serde names Rust's types, which mean nothing to someone writing a scene.
fn in_plain_words(message: &str) -> String {
    const WORDS: &[(&str, &str)] = &[
        ("invalid type: unit variant", "this choice takes settings"),
        ("expected newtype variant", "so write it { choice = … }"),
        ("expected struct variant", "so write it { choice = { … } }"),
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("unknown variant", "unknown choice"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u8", "expected a whole number from 0 to 255"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected i32", "expected a whole number"),
        ("expected i64", "expected a whole number"),
        ("a sequence of 2 f32 values", "two numbers, such as [0, 1]"),
        ("a sequence of 2 i32 values", "two whole numbers, such as [0, 1]"),
        ("an array of length 4", "four numbers, [x, y, width, height]"),
        ("wanted exactly 1 element", "expected one choice"),
    ];
    WORDS.iter().fold(message.to_owned(), |message, (rust, plain)| message.replace(rust, plain))
}
