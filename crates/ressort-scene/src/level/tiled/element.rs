//! A tree of XML elements that borrows its text and knows its lines.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{FileError, Result, quoted};
use crate::level::limits::MAX_NESTING;

/// Room for the deepest groups, and for the objects and properties inside them.
const MAX_DEPTH: usize = 4 * MAX_NESTING;

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    /// The document as far as this element, whose lines are counted only for an error.
    before: &'a [u8],
    pub text: Cow<'a, str>,
    pub children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    /// The root of a document, which must be named `root`.
    pub fn parse(source: &'a str, root: &str) -> Result<Self> {
        let element = Self::parse_tree(source)?;
        if element.name() != root {
            let found = quoted(element.name());
            return Err(element.error(format!("expected a Tiled {root}, but this is a {found}")));
        }
        Ok(element)
    }

    fn parse_tree(source: &'a str) -> Result<Self> {
        let up_to = |position: u64| &source.as_bytes()[..source.len().min(position as usize)];
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        loop {
            let before = up_to(reader.buffer_position());
            let event = reader.read_event();
            let text = match event.map_err(|e| error_after(up_to(reader.error_position()), e))? {
                Event::Start(_) if open.len() == MAX_DEPTH => {
                    let cause = format!("elements nest past the limit of {MAX_DEPTH} deep");
                    return Err(error_after(before, cause));
                }
                Event::Start(tag) => {
                    open.push(Self { tag, before, text: Cow::Borrowed(""), children: Vec::new() });
                    continue;
                }
                Event::End(_) => {
                    match (open.pop(), open.last_mut()) {
                        (Some(element), Some(parent)) => parent.children.push(element),
                        (Some(root), None) => return Ok(root),
                        (None, _) => {}
                    }
                    continue;
                }
                Event::Text(text) => text.into_inner(),
                Event::CData(text) => text.into_inner(),
                Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &*name))
                    .map(|text| Cow::Owned(text.into_owned()))
                    .map_err(|error| error_after(before, error))?,
                Event::Eof => return Err(error_after(before, "the XML ends too soon")),
                _ => continue,
            };
            // Text after the first child is only indentation.
            match open.last_mut().filter(|element| element.children.is_empty()) {
                Some(element) if element.text.is_empty() => element.text = text,
                Some(element) => element.text.to_mut().push_str(&text),
                None => {}
            }
        }
    }

    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub fn error(&self, cause: impl ToString) -> FileError {
        error_after(self.before, cause)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name() == name)
    }

    /// Reads each child of this name.
    pub fn each<T>(&self, name: &str, read: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        self.children.iter().filter(|child| child.name() == name).map(read).collect()
    }

    pub fn string(&self, name: &str) -> Result<Option<String>> {
        Ok(self.attribute(name)?.map(Cow::into_owned))
    }

    pub fn string_or_empty(&self, name: &str) -> Result<String> {
        Ok(self.string(name)?.unwrap_or_default())
    }

    pub fn number<T: FromStr + Into<f64> + Copy>(&self, name: &str) -> Result<Option<T>> {
        let Some(text) = self.attribute(name)? else { return Ok(None) };
        match text.trim().parse::<T>() {
            Ok(number) if number.into().is_finite() => Ok(Some(number)),
            _ => Err(self.error(format!("{name} cannot be {}", quoted(&text)))),
        }
    }

    pub fn number_or_zero<T: FromStr + Into<f64> + Copy + Default>(&self, name: &str) -> Result<T> {
        Ok(self.number(name)?.unwrap_or_default())
    }

    pub fn required<T: FromStr + Into<f64> + Copy>(&self, name: &str) -> Result<T> {
        self.number(name)?.ok_or_else(|| self.error(format!("<{}> has no {name}", self.name())))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        Ok(self.attribute(name)?.map(|text| !matches!(text.trim(), "0" | "false")))
    }

    fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        let found = self.tag.try_get_attribute(name).map_err(|error| self.error(error))?;
        let value = found.map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0));
        value.transpose().map_err(|error| self.error(error))
    }
}

fn error_after(before: &[u8], cause: impl ToString) -> FileError {
    FileError::new(cause).at_line(1 + before.iter().filter(|&&byte| byte == b'\n').count())
}
