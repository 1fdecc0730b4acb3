//! Matching the selectors of the options against a level.
//!
//! Where several name a tile or an object, the closest wins. One that names nothing is refused, since
//! it is most likely misspelt.

use super::clues::{texts, truth};
use super::table::Mark;
use super::verdicts::Verdict;
use crate::error::{Result, listed, quoted, refuse};
use crate::level::model::{Format, Layer, Level, Meaning, Object, Properties};
use crate::level::options::{LevelOptions, Selector};

/// One tile id or one object of a layer.
#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    Tile(u32),
    Object(&'a Object),
}

impl Part<'_> {
    pub fn id(self) -> Option<u32> {
        if let Self::Tile(id) = self { Some(id) } else { None }
    }
}

/// How closely a selector names a part; a closer one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Layer,
    Part,
    PartOfLayer,
}

pub(super) struct Mapping<'a> {
    pub options: &'a LevelOptions,
    format: Format,
}

impl<'a> Mapping<'a> {
    /// Refuses options that contradict each other or name nothing in the level.
    pub fn new(options: &'a LevelOptions, level: &Level) -> Result<Self> {
        let mapping = Self { options, format: level.format };
        for (index, (option, _, selector)) in mapping.meanings().enumerate() {
            let mut earlier = mapping.meanings().take(index);
            if let Some((other, ..)) = earlier.find(|(o, _, s)| *s == selector && *o != option) {
                refuse!(
                    "{} is in both the options {other} and {option}",
                    quoted(selector.as_str())
                );
            }
        }
        for (selector, heights @ [left, right]) in &options.slopes {
            let in_cell = heights.iter().all(|height| height.abs() <= 1.0);
            if !in_cell || left * right < 0.0 || *heights == [0.0; 2] {
                refuse!(
                    "the slope {} needs two heights from 0 to 1, or from 0 to -1 for a ceiling, \
                     and not both 0; it has {left} and {right}",
                    quoted(selector.as_str())
                );
            }
        }
        let named = mapping.meanings().map(|(option, _, selector)| (option, selector));
        let named = named.chain(options.slopes.keys().map(|selector| ("slopes", selector)));
        for (option, selector) in named.chain(options.spawn.iter().map(|spawn| ("spawn", spawn))) {
            if !mapping.names_anything(selector, level) {
                refuse!(
                    "the option {option} names {}, which is no layer, object or tile here; {}",
                    quoted(selector.as_str()),
                    choices(level)
                );
            }
        }
        Ok(mapping)
    }

    fn meanings(&self) -> impl Iterator<Item = (&'static str, Meaning, &'a Selector)> + use<'a> {
        let options = self.options;
        let lists = [
            ("solid", Meaning::Solid, &options.solid),
            ("one_way", Meaning::OneWay, &options.one_way),
            ("ladder", Meaning::Ladder, &options.ladder),
            ("water", Meaning::Water, &options.water),
            ("hazard", Meaning::Hazard, &options.hazard),
            ("empty", Meaning::Empty, &options.empty),
        ];
        lists
            .into_iter()
            .flat_map(|(name, meaning, list)| list.iter().map(move |s| (name, meaning, s)))
    }

    /// What the options make of a part.
    pub fn verdict(&self, layer: &Layer, part: Part) -> Option<Verdict> {
        let slopes = self.options.slopes.keys().map(|slope| ("slopes", Meaning::Solid, slope));
        let reached = slopes.chain(self.meanings()).filter_map(|(option, meaning, selector)| {
            Some((self.reach(selector, layer, part)?, option, meaning, selector))
        });
        let (_, option, meaning, selector) = reached.max_by_key(|(reach, ..)| *reach)?;
        Some(match option {
            "slopes" => {
                Verdict { mark: Some(Mark::Slope), ..Verdict::new(meaning, "option slopes") }
            }
            _ => Verdict::new(meaning, format!("option {option} = {}", quoted(selector.as_str()))),
        })
    }

    pub fn slope(&self, layer: &Layer, id: u32) -> Option<[f32; 2]> {
        let slopes = self.options.slopes.iter();
        let reached = slopes
            .filter_map(|(s, heights)| Some((self.reach(s, layer, Part::Tile(id))?, heights)));
        reached.max_by_key(|(reach, _)| *reach).map(|(_, heights)| *heights)
    }

    pub fn names(&self, selector: &Selector, layer: &Layer, part: Part) -> bool {
        self.reach(selector, layer, part).is_some()
    }

    /// A number, a character or the name of a value need not be placed in this level, so that
    /// one set of options serves all the levels of a game.
    fn names_anything(&self, selector: &Selector, level: &Level) -> bool {
        let text = selector.as_str();
        self.is_tile(text)
            || level.layers.iter().any(|layer| {
                let sets = layer.tilesets.iter();
                let known = sets.flat_map(|(first, set)| {
                    set.tiles.keys().map(move |i| first.saturating_add(*i))
                });
                let known = known.filter(|_| layer.tiles().is_some()).map(Part::Tile);
                names_layer(text, layer)
                    || parts(layer).chain(known).any(|part| self.names(selector, layer, part))
            })
    }

    /// Whether a selector is a character of an ASCII map, or the ids of any other.
    fn is_tile(&self, text: &str) -> bool {
        if self.format == Format::Ascii { text.chars().count() == 1 } else { ids(text).is_some() }
    }

    fn reach(&self, selector: &Selector, layer: &Layer, part: Part) -> Option<Reach> {
        let text = selector.as_str();
        let in_layer =
            |(name, rest)| names_layer(name, layer) && self.names_part(rest, layer, part);
        if text.rsplit_once(':').is_some_and(in_layer) {
            Some(Reach::PartOfLayer)
        } else if self.names_part(text, layer, part) {
            Some(Reach::Part)
        } else {
            // A text level is named after its file, and `1.csv` is not tile 1.
            let is_tile = matches!(self.format, Format::Csv | Format::Ascii) && self.is_tile(text);
            (!is_tile && names_layer(text, layer)).then_some(Reach::Layer)
        }
    }

    fn names_part(&self, text: &str, layer: &Layer, part: Part) -> bool {
        let is = |name: &str| !name.is_empty() && name.eq_ignore_ascii_case(text);
        let has_id = |id| ids(text).is_some_and(|range| range.contains(&id));
        match part {
            Part::Tile(id) if self.format == Format::Ascii => text.chars().map(u32::from).eq([id]),
            Part::Tile(id) => {
                let info = layer.tilesets.info(id);
                has_id(id)
                    || info.is_some_and(|i| is(&i.class) || has_property(&i.properties, text))
            }
            Part::Object(object) => {
                is(&object.name)
                    || is(&object.class)
                    || object.tile.is_some_and(|tile| has_id(tile.id()))
                    || has_property(&object.properties, text)
            }
        }
    }
}

/// The tile ids that a layer uses, or its objects.
pub(super) fn parts(layer: &Layer) -> impl Iterator<Item = Part<'_>> {
    let ids = layer.tiles().into_iter().flat_map(|grid| grid.uses.keys().copied());
    ids.map(Part::Tile).chain(layer.objects().iter().map(Part::Object))
}

fn names_layer(text: &str, layer: &Layer) -> bool {
    let path = layer.path();
    let mut names = layer.groups.iter().chain([&layer.name, &layer.class, &path]);
    names.any(|name| !name.is_empty() && name.eq_ignore_ascii_case(text))
}

/// `7` or `5-24`.
fn ids(text: &str) -> Option<std::ops::RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|range| !range.is_empty())
}

/// `name=value`, or the name of a true property.
fn has_property(properties: &Properties, text: &str) -> bool {
    let (name, wanted) = text.split_once('=').unwrap_or((text, "true"));
    let wanted = wanted.trim();
    let mut named = properties.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name.trim()));
    named.any(|(_, value)| {
        texts(value).any(|text| text.eq_ignore_ascii_case(wanted))
            || value.as_f64().is_some_and(|number| wanted.parse() == Ok(number))
            || truth(value).is_some_and(|truth| wanted.parse() == Ok(truth))
    })
}

/// What a selector could name in this level, for a message.
pub(super) fn choices(level: &Level) -> String {
    let ids = || level.layers.iter().filter_map(Layer::tiles).flat_map(|grid| grid.uses.keys());
    match level.format {
        Format::Csv => format!("the tile ids are {}", listed(ids().map(u32::to_string))),
        Format::Ascii => {
            let characters = ids().filter_map(|&id| char::from_u32(id));
            format!("the characters are {}", listed(characters.map(|c| format!("{c:?}"))))
        }
        _ => format!("the layers are {}", listed(level.layers.iter().map(|l| quoted(&l.path())))),
    }
}
