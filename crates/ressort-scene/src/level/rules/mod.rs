//! Deciding what collides. The options come first, then what the file says outright, then guesses.
//! The words are all in `table`.

mod clues;
mod floor;
mod legend;
mod mapping;
mod objects;
mod slopes;
mod spawn;
mod table;
mod tiles;
mod verdicts;
mod words;

use super::model::{Content, Format, Layer, Level, Meaning};
use super::options::LevelOptions;
use crate::error::{Result, listed, quoted};
use clues::Clue;
use floor::Survey;
use mapping::{Mapping, Part};
use table::Mark;
use verdicts::{Case, Verdict};

/// Gives every tile and object its meaning, and the level its spawn and its view.
pub(super) fn apply(level: &mut Level, options: &LevelOptions) -> Result<()> {
    let mapping = Mapping::new(options, level)?;
    let spawn = spawn::find(level, &mapping);
    level.spawn = spawn.as_ref().map(|spawn| spawn.rect);
    let mut warnings = Vec::new();

    let survey = Survey::new(level, options);
    let open = |layer| Case::new(layer, Clue::of_layer(layer, level.format));
    let mut cases: Vec<Case> = level.layers.iter().map(open).collect();
    if let Some((layer, part)) = spawn.as_ref().map(|spawn| spawn.place) {
        cases[layer].verdicts[part] = Some(Verdict::empty("the spawn"));
    }
    for case in &mut cases {
        let layer = case.layer;
        case.decide(|part| match part {
            Part::Object(object) if !object.collision()[0].has_extent() => {
                Some(Verdict::empty("a point"))
            }
            _ => mapping.verdict(layer, part),
        });
    }
    if level.format == Format::Ascii {
        let room_cells = (level.bounds.size / level.tile_size).element_product();
        legend::decide(&mut cases[0], room_cells, survey.may_guess, &mut warnings);
    } else {
        objects::decide(&mut cases, &survey);
        tiles::decide_marked(&mut cases, &survey);
        if survey.may_guess {
            tiles::guess(&mut cases, &survey, &mut warnings);
        }
        tiles::decide_platforms(&mut cases);
    }
    warnings.extend(survey.doubt_about_ground(&cases));
    warnings.extend(survey.doubt_about_room(&cases));
    let view = survey.view(&cases);
    let is_slope = |verdict: &Verdict| verdict.mark == Some(Mark::Slope);
    let slope_ids: Vec<_> = cases.iter().map(|case| case.ids_where(is_slope)).collect();
    let verdicts: Vec<_> = cases.into_iter().map(|case| case.verdicts).collect();

    verdicts::record(level, &verdicts);
    for (layer, slope_ids) in level.layers.iter_mut().zip(&slope_ids) {
        shape_slopes(layer, slope_ids, &mapping, &mut warnings);
        if let (Format::Ascii, Content::Tiles(grid)) = (level.format, &mut layer.content) {
            legend::shape_ramps(grid);
        }
    }
    (level.view, level.view_rule) = view;
    level.spawn_rule = spawn.map(|spawn| spawn.why).unwrap_or_default();
    let blocks = |meaning| level.count_cells(meaning) + level.count_shapes(meaning) > 0;
    if !blocks(Meaning::Solid) && !blocks(Meaning::OneWay) {
        let choices = mapping::choices(level);
        warnings.push(format!("nothing is solid; name what is with the option solid: {choices}"));
    }
    warnings.dedup();
    level.warnings.append(&mut warnings);
    Ok(())
}

/// Gives ramps their heights: from the options, their properties, or else their neighbours.
fn shape_slopes(layer: &mut Layer, named: &[u32], mapping: &Mapping, warnings: &mut Vec<String>) {
    let Some(grid) = layer.tiles() else { return };
    let mapped = grid.uses.keys().filter_map(|&id| Some((id, mapping.slope(layer, id)?)));
    let mut heights: Vec<_> = mapped.collect();
    let fitted = if named.is_empty() { Default::default() } else { slopes::fitted(grid, named) };
    let (mut guessed, mut unknown) = (false, Vec::new());
    for &id in named.iter().filter(|&&id| mapping.slope(layer, id).is_none()) {
        if layer.tilesets.info(id).is_some_and(|info| info.outlines().next().is_some()) {
            continue;
        }
        match (slopes::stated(layer, id), fitted.get(&id)) {
            (Some(stated), _) => heights.push((id, stated)),
            (None, Some(&fitted)) => {
                heights.push((id, fitted));
                guessed = true;
            }
            (None, None) => unknown.push(id.to_string()),
        }
    }
    if guessed {
        layer.rule += "; slopes take their heights from their neighbours";
    }
    if !unknown.is_empty() {
        let (ids, name) = (listed(unknown), quoted(&layer.path()));
        warnings.push(format!(
            "the slope tiles {ids} in {name} have no heights and fill their cells; \
             the option slopes gives them"
        ));
    }
    if let Content::Tiles(grid) = &mut layer.content {
        for (id, slope) in heights {
            grid.uses.entry(id).or_default().slope = Some(slope);
        }
    }
}
