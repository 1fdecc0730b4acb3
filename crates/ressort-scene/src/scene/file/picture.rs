//! Tile maps that are drawn in characters, and the legends that give the characters a meaning.

use super::table::Table;
use super::{Budget, spend};
use crate::level::TileSize;
use crate::scene::Result;
use crate::scene::limits::MAX_LEGEND;
use crate::scene::names::Names;
use ressort::{IVec2, Shape, TileKind, TileMapDef, TileMapId, TileValues, Vec2};
use std::collections::BTreeMap;

/// Marks where the player starts, unless the legend gives it a meaning.
pub(super) const START: char = 'P';
/// The characters that the engine's own pictures have.
const USUAL: &str = ". #-H/\\";

pub(super) struct Legend {
    pub tile_size: Vec2,
    pub values: BTreeMap<char, i32>,
    pub kinds: BTreeMap<i32, TileKind>,
    names: BTreeMap<i32, String>,
}

pub(super) struct Picture {
    /// The right way up for the world.
    pub map: TileMapDef,
    pub start: Option<IVec2>,
}

impl Legend {
    /// Reads `tile_size` and `legend`. `extra` may take keys of its own from each entry.
    pub fn read<'a>(
        owner: &mut Table<'a>,
        mut extra: impl FnMut(&mut Table<'a>, i32) -> Result<()>,
    ) -> Result<Self> {
        let tile_size = owner.take::<TileSize>("tile_size")?;
        let tile_size = tile_size.map_or(TileMapDef::default().tile_size, Vec2::from);
        let usual = TileMapDef::from_text(&[USUAL], tile_size).map_err(|e| owner.refused(e))?;
        let values = USUAL.chars().zip(dense(&usual).iter().copied()).collect();
        let mut legend = Self { tile_size, values, kinds: usual.kinds, names: BTreeMap::new() };
        let Some(entries) = owner.table("legend")? else { return Ok(legend) };
        let mut owners: BTreeMap<i32, char> = legend.values.iter().map(|(&c, &v)| (v, c)).collect();
        if entries.children().nth(MAX_LEGEND).is_some() {
            let cause = format!("the legend is past the limit of {MAX_LEGEND} characters");
            return Err(owner.error("legend", cause));
        }
        for entry in entries.children() {
            let mut entry = entry?;
            let symbol =
                entry.title.parse().ok().filter(|c: &char| !c.is_whitespace() && *c != '.');
            let Some(symbol) = symbol else {
                let cause = "a legend's key must be one character, and not a space or a dot";
                return Err(entries.error(entry.title, format!("{cause}: {:?}", entry.title)));
            };
            let usual = legend.values.get(&symbol).copied();
            let value = entry.take("value")?.or(usual).unwrap_or(symbol as i32);
            if let Some(other) = owners.insert(value, symbol).filter(|&other| other != symbol) {
                return Err(
                    entry.error("value", format!("{other:?} has the value {value} already"))
                );
            }
            legend.values.insert(symbol, value);
            legend.names.extend(super::name_in(&mut entry)?.map(|name| (value, name)));
            extra(&mut entry, value)?;
            let usual = usual.and_then(|value| legend.kinds.get(&value));
            legend.kinds.insert(value, kind_in(&mut entry, usual)?);
        }
        Ok(legend)
    }

    /// Reads `picture`.
    pub fn picture(&self, owner: &mut Table, y_up: bool, budget: &mut Budget) -> Result<Picture> {
        let text: String = owner.need("picture")?;
        let lines = text.trim_end().lines().enumerate();
        let lines: Vec<_> = lines.skip_while(|(_, line)| line.trim().is_empty()).collect();
        let filled = lines.iter().map(|(_, line)| line.trim_end()).filter(|line| !line.is_empty());
        let margin = |line: &str| line.chars().take_while(|c| c.is_whitespace()).count();
        let indent = filled.clone().map(margin).min().unwrap_or(0);
        let width = filled.map(|line| line.chars().count() - indent).max().unwrap_or(0);
        if width == 0 {
            return Err(owner.error("picture", "the picture is empty"));
        }
        spend(&mut budget.cells, width as u64 * lines.len() as u64, owner, "picture")?;
        let shapes = self.kinds.values().flat_map(|kind| &kind.shapes);
        let corners = shapes.map(|shape| match shape {
            Shape::Polygon { points } | Shape::Chain { points, .. } => points.len(),
            _ => 4,
        });
        spend(&mut budget.legend_corners, corners.sum::<usize>() as u64, owner, "picture")?;

        let (mut values, mut start) = (vec![0; width * lines.len()], None);
        for (y, &(number, line)) in lines.iter().enumerate() {
            for (x, symbol) in line.trim_end().chars().skip(indent).enumerate() {
                let refusal = |cause: &str| {
                    let cause = format!("{symbol:?} in column {} {cause}", indent + x + 1);
                    Err(owner.error_within("picture", number, cause))
                };
                let row = if y_up { lines.len() - 1 - y } else { y };
                match self.values.get(&symbol) {
                    Some(&value) => values[y * width + x] = value,
                    None if symbol != START => return refusal("is not in the legend"),
                    None if start.is_some() => return refusal("is a second start"),
                    None => start = Some(IVec2::new(x as i32, row as i32)),
                }
            }
        }
        let map = TileMapDef {
            cells: TileValues::Dense(values),
            kinds: self.kinds.clone(),
            ..TileMapDef::empty((width as u32, lines.len() as u32), self.tile_size)
        };
        Ok(Picture { map: if y_up { map.flipped_y() } else { map }, start })
    }

    pub fn name_tiles(&self, map: TileMapId, names: &mut Names) {
        names.tiles.extend(self.names.iter().map(|(&value, name)| ((map, value), name.clone())));
    }
}

/// The values of a map that was made from a picture.
pub(super) fn dense(map: &TileMapDef) -> &[i32] {
    if let TileValues::Dense(values) = &map.cells { values } else { &[] }
}

/// An entry for one of the usual characters keeps its role and its shape unless it gives others.
fn kind_in(entry: &mut Table, usual: Option<&TileKind>) -> Result<TileKind> {
    let slope: Option<[f32; 2]> = entry.take("slope")?;
    let mut kind: TileKind = entry.rest()?;
    if let Some(usual) = usual {
        kind.role = if entry.has("role") { kind.role } else { usual.role };
        kind.shapes = if entry.has("shapes") { kind.shapes } else { usual.shapes.clone() };
    }
    if let Some([left, right]) = slope {
        if entry.has("shapes") {
            return Err(entry.error("slope", "give `slope` or `shapes`, not both"));
        }
        kind.shapes = TileKind::slope(left, right).shapes;
    }
    Ok(kind)
}
