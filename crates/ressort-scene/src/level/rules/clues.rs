//! What a thing's own name, class and properties say of it.

use serde_json::Value;

use super::table::{FIXED_BODY, KIND_KEYS, Mark, ONE_WAY_KEYS, OPEN_KEYS, UPPER_SIDE};
use super::words::Words;
use crate::error::quoted;
use crate::level::model::{Format, Layer, Object, Properties, TileInfo};

/// A mark, and where it was found.
#[derive(Clone, Debug)]
pub(super) struct Clue {
    pub mark: Mark,
    /// For the user, such as `property solid = true`.
    pub source: String,
    /// Whether it is more than a word at the end of a longer name.
    pub plain: bool,
}

impl Clue {
    fn in_name(what: &str, name: &str, mark: impl Fn(&Words) -> Option<Mark>) -> Option<Self> {
        let words = Words::of(name);
        let mark = mark(&words)?;
        Some(Self { mark, source: format!("{what} {}", quoted(name)), plain: words.is_plain() })
    }

    fn stated(mark: Mark, what: &str, key: &str, value: &Value) -> Self {
        let value = value.as_str().map_or_else(|| value.to_string(), quoted);
        Self { mark, source: format!("{what} {key} = {value}"), plain: true }
    }

    pub fn of_layer(layer: &Layer, format: Format) -> Option<Self> {
        if matches!(format, Format::Csv | Format::Ascii) {
            // The layer is named after the file: `cave_ladders.csv` says what it holds, but
            // `lava_cave.csv` does not, and an ASCII map has its legend.
            let clue = Self::in_name("file name", &layer.name, Words::mark_of_thing)?;
            let says_how = (Mark::OneWay..=Mark::Water).contains(&clue.mark);
            return (format == Format::Csv && says_how).then_some(clue);
        }
        let by_name = |what, name| Self::in_name(what, name, Words::mark);
        let own =
            strongest([by_name("layer name", &layer.name), by_name("layer class", &layer.class)]);
        // A group called `Level` or `Ground` says too little about each layer in it.
        let mut groups = layer.groups.iter().rev().filter_map(|name| by_name("group name", name));
        let group = groups.find(|clue| clue.mark <= Mark::Wall);
        let named = match (own, group) {
            (Some(own), Some(group)) if own.mark.is_firm() || !group.mark.rules_out() => {
                Some(if own.mark > Mark::Wall { group } else { own })
            }
            (own, group) => group.or(own),
        };
        Self::of_properties(&layer.properties, "layer property").or(named)
    }

    pub fn of_object(object: &Object) -> Option<Self> {
        let by_name = |what, name| Self::in_name(what, name, Words::mark_of_thing);
        let named = strongest([by_name("class", &object.class), by_name("name", &object.name)]);
        with_properties(named, &object.properties)
    }

    pub fn of_tile(info: &TileInfo) -> Option<Self> {
        let named = Self::in_name("tile class", &info.class, Words::mark_of_thing);
        let clue = with_properties(named, &info.properties);
        // A solid tile with a coin in it is still a solid tile.
        let is_prop = |clue: &Self| matches!(clue.mark, Mark::Actor | Mark::Decoration);
        let says_solid = |(key, value): &(&String, &Value)| {
            truth(value) == Some(true) && Words::of(key).mark_of_thing() == Some(Mark::Collision)
        };
        match info.properties.iter().find(says_solid).filter(|_| clue.as_ref().is_some_and(is_prop))
        {
            Some((key, value)) => Some(Self::stated(Mark::Collision, "property", key, value)),
            None => clue.or_else(|| Self::of_shapes(&info.shapes)),
        }
    }

    pub fn of_value(info: &TileInfo) -> Option<Self> {
        let named = Self::in_name("IntGrid value", &info.class, Words::mark);
        let group = info.properties.values().filter_map(Value::as_str).next();
        let grouped = group.and_then(|name| Self::in_name("IntGrid group", name, Words::mark));
        strongest([named, grouped])
    }

    /// What all the collision shapes of a tile agree on, if it is more than being solid.
    fn of_shapes(shapes: &[Object]) -> Option<Self> {
        let clue = Self::of_object(shapes.first()?).filter(|clue| clue.mark < Mark::Slope)?;
        let agrees = |shape| Self::of_object(shape).is_some_and(|other| other.mark == clue.mark);
        let source = format!("collision shape with {}", clue.source);
        shapes.iter().all(agrees).then_some(Self { source, ..clue })
    }

    fn of_properties(properties: &Properties, what: &str) -> Option<Self> {
        let (mut found, mut denial) = (Vec::new(), None);
        let (mut floats, mut below_or_beside) = (None, false);
        for (key, value) in properties {
            let words = Words::of(key);
            let clue = |mark| Self::stated(mark, what, key, value);
            match (truth(value), words.mark_of_thing()) {
                (Some(false), Some(Mark::Collision)) => denial = Some(clue(Mark::Passable)),
                (Some(false), _) if words.is_a(OPEN_KEYS) => found.push(clue(Mark::Collision)),
                (Some(false), _) => {}
                (Some(true), _) if words.is_a(ONE_WAY_KEYS) => floats = Some(clue(Mark::OneWay)),
                (Some(true), Some(mark)) if is_flag(&words, mark, value) => {
                    below_or_beside |= mark == Mark::Collision && !words.has(UPPER_SIDE);
                    found.push(clue(mark));
                }
                (_, Some(Mark::Slope)) => found.push(clue(Mark::Slope)),
                (_, key_mark) if key_mark == Some(Mark::Collision) || words.is_a(KIND_KEYS) => {
                    found.extend(texts(value).filter_map(mark_of_kind).map(clue));
                }
                _ => {}
            }
        }
        let solid = found.iter().any(|clue| clue.mark == Mark::Collision);
        // Water that says it is solid is the shore of a top-down map.
        found.retain(|clue| !(solid && clue.mark == Mark::Water));
        match strongest(found.into_iter().map(Some)) {
            Some(clue) if clue.mark == Mark::Collision && floats.is_some() => floats,
            Some(clue) if clue.mark == Mark::Collision && denial.is_some() && !below_or_beside => {
                let one_sided = properties.keys().any(|key| Words::of(key).has(UPPER_SIDE));
                if one_sided { Some(Self { mark: Mark::OneWay, ..clue }) } else { denial }
            }
            Some(clue) if clue.mark <= Mark::Collision => Some(clue),
            weak => denial.or(weak),
        }
    }
}

/// Whether a true property says what its owner is, as `ladder` does and `near_ladder` does not.
fn is_flag(key: &Words, mark: Mark, value: &Value) -> bool {
    // A number of 1 may be an amount: `damage = 1` on an enemy, `coins = 1` on a crate.
    let is_amount = value.is_number() && matches!(mark, Mark::Hazard | Mark::Actor);
    let any_word = matches!(mark, Mark::Collision | Mark::Passable | Mark::OneWay);
    !is_amount && (any_word || key.is_plain())
}

/// Properties beat names, except that a name can say how a thing collides, or that it moves.
fn with_properties(named: Option<Clue>, properties: &Properties) -> Option<Clue> {
    let Some(stated) = Clue::of_properties(properties, "property") else { return named };
    let refines = |name: &Clue| match name.mark {
        Mark::Player | Mark::Start => true,
        Mark::Decoration | Mark::Water => stated.mark > Mark::Collision,
        Mark::Ladder | Mark::Hazard => stated.mark == Mark::Passable || stated.mark > name.mark,
        mark => mark < stated.mark,
    };
    named.filter(refines).or(Some(stated))
}

fn strongest(clues: impl IntoIterator<Item = Option<Clue>>) -> Option<Clue> {
    clues.into_iter().flatten().min_by_key(|clue| clue.mark)
}

fn mark_of_kind(text: &str) -> Option<Mark> {
    if text.eq_ignore_ascii_case(FIXED_BODY) {
        return Some(Mark::Collision);
    }
    Words::of(text).mark_of_thing()
}

/// Old Tiled files have only text properties, so `"True"` and `"1"` count.
pub(super) fn truth(value: &Value) -> Option<bool> {
    let from_text = |text: &str| match &text.trim().to_ascii_lowercase()[..] {
        "true" | "yes" | "1" | "1.0" => Some(true),
        "false" | "no" | "none" | "0" | "0.0" => Some(false),
        _ => None,
    };
    match value {
        Value::Bool(truth) => Some(*truth),
        Value::Number(number) => from_text(&number.to_string()),
        Value::String(text) => from_text(text),
        _ => None,
    }
}

/// A text, or the texts in a list.
pub(super) fn texts(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str)
}
