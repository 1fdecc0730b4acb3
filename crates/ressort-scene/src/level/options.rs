//! The explicit mapping, which overrides the rules.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize};

use super::model::View;

/// What to make of a level where the rules should not decide. The default leaves it all to them.
///
/// ```
/// # use ressort_scene::level::LevelOptions;
/// let options = LevelOptions {
///     solid: vec!["Rocks".into()],
///     one_way: vec![4.into(), "Trees:10-12".into()],
///     ..LevelOptions::default()
/// };
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LevelOptions {
    /// What blocks from every side. Naming anything here turns the guesses at solids off.
    #[serde(deserialize_with = "one_or_many")]
    pub solid: Vec<Selector>,
    /// What blocks only from above.
    #[serde(deserialize_with = "one_or_many")]
    pub one_way: Vec<Selector>,
    /// What can be climbed.
    #[serde(deserialize_with = "one_or_many")]
    pub ladder: Vec<Selector>,
    /// What is water.
    #[serde(deserialize_with = "one_or_many")]
    pub water: Vec<Selector>,
    /// What hurts.
    #[serde(deserialize_with = "one_or_many")]
    pub hazard: Vec<Selector>,
    /// What never collides.
    #[serde(deserialize_with = "one_or_many")]
    pub empty: Vec<Selector>,
    /// Tiles that are ramps, with their heights at the left and right edges, from 0 to 1.
    /// Negative heights hang from the top of the cell.
    pub slopes: BTreeMap<Selector, [f32; 2]>,
    /// The object, layer or tile that marks where the player starts.
    pub spawn: Option<Selector>,
    /// The size of a tile in the world. CSV and ASCII levels default to 16; others are scaled.
    #[serde(deserialize_with = "square_or_pair")]
    pub tile_size: Option<Vec2>,
    /// Whether the level is seen from the side or from above.
    pub view: Option<View>,
    /// The one LDtk level or world, or map of a `.world` file, to load: a name or a number from 0.
    pub level: Option<Selector>,
    /// Mirrors the level within its bounds, for a world in which y points up.
    pub y_up: bool,
}

/// Names part of a level: a layer, an object's name or class, a tile's class, a property
/// (`material=ice`), an IntGrid value's name, an ASCII character, a tile id or a range of them
/// (`5-24`). Any of these but a layer can be held to one layer: `Trees:10-12`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Selector(String);

impl Selector {
    /// The selector as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this is that name, whatever the case.
    pub(super) fn is(&self, name: &str) -> bool {
        self.0.eq_ignore_ascii_case(name)
    }

    /// The place in `names` of the one that this names or numbers.
    pub(super) fn pick(&self, names: &[&str]) -> Option<usize> {
        let numbered = || self.0.parse().ok().filter(|&index| index < names.len());
        names.iter().position(|name| self.is(name)).or_else(numbered)
    }
}

impl From<&str> for Selector {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<String> for Selector {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<u32> for Selector {
    fn from(id: u32) -> Self {
        Self(id.to_string())
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a name or a tile id")]
        enum Written {
            Id(u32),
            Name(String),
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::Id(id) => id.into(),
            Written::Name(name) => name.into(),
        })
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Selector>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a name, a tile id or a list of them")]
    enum Written {
        One(Selector),
        Many(Vec<Selector>),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::One(selector) => vec![selector],
        Written::Many(selectors) => selectors,
    })
}

/// The size of a tile, as a file writes it.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a size, or a width and a height")]
pub(crate) enum TileSize {
    Square(f32),
    Pair(Vec2),
}

impl From<TileSize> for Vec2 {
    fn from(size: TileSize) -> Self {
        match size {
            TileSize::Square(side) => Self::splat(side),
            TileSize::Pair(size) => size,
        }
    }
}

fn square_or_pair<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec2>, D::Error> {
    Ok(Option::<TileSize>::deserialize(deserializer)?.map(Vec2::from))
}
