//! The rules for layers of tiles, from the surest to the weakest.

use glam::{IVec2, Vec2};

use super::clues::Clue;
use super::floor::Survey;
use super::mapping::Part;
use super::objects;
use super::table::Mark;
use super::verdicts::{Blocked, Case, Verdict};
use crate::error::quoted;
use crate::level::model::{Layer, Meaning, TileGrid};

/// Decides by what tiles and layers say outright.
pub(super) fn decide_marked(cases: &mut [Case], survey: &Survey) {
    let has_int_grid = cases.iter().any(is_int_grid);
    for case in tile_cases(cases).filter(|case| !is_int_grid(case)) {
        let (layer, layer_mark) = (case.layer, case.mark());
        if layer.parallax != Vec2::ONE {
            case.decide_rest(Verdict::empty("it scrolls at its own speed"));
        }
        let says_how = matches!(layer_mark, Some(Mark::OneWay | Mark::Ladder | Mark::Hazard));
        case.decide(|part| {
            let clue = tile_clue(layer, part)?;
            let just_solid = matches!(clue.mark, Mark::Collision | Mark::Wall);
            let holds = clue.mark.rules_out() || clue.mark.is_firm() && !(just_solid && says_how);
            holds.then(|| Verdict::from(&clue))
        });
        // LDtk's pictures are named after the IntGrid that they show: `Walls`, `Wall_tops`.
        let is_picture = has_int_grid && layer_mark.is_some_and(|mark| mark >= Mark::Slope);
        if is_picture {
            case.decide_rest(Verdict::empty("a picture; an IntGrid has the collision"));
        } else if layer_mark.is_some_and(|mark| mark.is_firm() || mark.rules_out()) {
            case.follow_clue();
        }
    }
    decide_int_grids(cases, survey);
}

fn decide_int_grids(cases: &mut [Case], survey: &Survey) {
    let is_the_one = |case: &&Case| is_int_grid(case) && case.mark() == Some(Mark::Collision);
    let the_one = cases.iter().find(is_the_one).map(|case| quoted(&case.layer.name));
    let has_walls = cases.iter().any(|case| is_int_grid(case) && case.mark() == Some(Mark::Wall));
    for case in tile_cases(cases).filter(|case| is_int_grid(case)) {
        let is_ground = has_walls && case.mark() == Some(Mark::Ground);
        let floor = survey.why_floor(case.layer).filter(|_| is_ground);
        if case.mark().is_some_and(Mark::rules_out) {
            case.follow_clue();
        }
        let (layer, of_layer) = (case.layer, case.clue.clone());
        let of_layer = of_layer.filter(|clue| clue.mark <= Mark::Platform);
        let says_how = of_layer.as_ref().is_some_and(|clue| clue.mark < Mark::Slope);
        case.decide(|part| {
            let id = part.id()?;
            let own = layer.tilesets.info(id).and_then(Clue::of_value).filter(|clue| {
                clue.mark.rules_out()
                    || clue.mark < Mark::Slope
                    || clue.mark <= Mark::Platform && !says_how
            });
            let verdict = match (&own, &of_layer, &the_one) {
                (Some(clue), ..) => return Some(Verdict::from(clue)),
                (_, Some(clue), _) => Verdict::from(clue),
                (.., Some(name)) => Verdict::empty(format!("the IntGrid {name} has the collision")),
                _ if !survey.may_guess => return None,
                _ if floor.is_some() => return floor.map(Survey::floor),
                _ => {
                    Verdict::new(Meaning::Solid, "IntGrid values are solid unless named otherwise")
                }
            };
            Some(survey.unless_floor(verdict, layer, id))
        });
    }
}

/// Decides what is left by guesses, each of which holds only if those before it found nothing.
pub(super) fn guess(cases: &mut [Case], survey: &Survey, warnings: &mut Vec<String>) {
    let marked = tile_cases(cases)
        .any(|case| case.marked_solid() > 0 || is_int_grid(case) && case.has_solids());
    let by_objects = objects::are_the_collision(cases);
    for case in tile_cases(cases).filter(|case| !case.layer.visible) {
        case.decide_rest(Verdict::empty("hidden"));
    }
    decide_ground(cases, survey, marked, by_objects);
    let has_ground = |case: &mut Case| {
        let mut solids = case.decided().filter(|(_, verdict)| verdict.meaning == Meaning::Solid);
        solids.any(|(_, verdict)| verdict.mark != Some(Mark::Slope))
    };
    if tile_cases(cases).any(has_ground) {
        return;
    }
    tile_cases(cases).for_each(decide_by_shapes);
    if tile_cases(cases).any(has_ground) || !by_objects {
        let beside_marks = |case: &&mut Case| case.mark().is_none_or(|mark| !mark.rules_out());
        cases.iter_mut().filter(beside_marks).for_each(objects::decide_by_shapes);
    }
    if !by_objects && !tile_cases(cases).any(has_ground) {
        decide_only_layer(cases, survey, warnings);
    }
}

fn decide_ground(cases: &mut [Case], survey: &Survey, marked: bool, by_objects: bool) {
    // A layer called `Collision` is all the collision, but one called `Walls` may be only part.
    let only_walls = tile_cases(cases).all(|case| {
        !is_int_grid(case) && (case.marked_solid() == 0 || case.mark() == Some(Mark::Wall))
    });
    for index in 0..cases.len() {
        let case = &cases[index];
        let Some(grid) = case.layer.tiles().filter(|_| case.is_open()) else { continue };
        let named = case.clue.as_ref().filter(|c| matches!(c.mark, Mark::Ground | Mark::Platform));
        let Some(clue) = named else {
            if !marked && !by_objects {
                decide_by_class(&mut cases[index], survey);
            }
            continue;
        };
        let is_platform = clue.mark == Mark::Platform;
        let adds_to_walls = || is_platform || only_walls && survey.is_open_ground(grid, cases);
        let verdict = if let Some(why) = survey.why_floor(case.layer).filter(|_| !is_platform) {
            Survey::floor(why)
        } else if by_objects {
            Verdict::empty("objects have the collision")
        } else if marked && (case.marked_solid() > 0 || !adds_to_walls() || is_covered(grid, cases))
        {
            Verdict::empty("other tiles are marked solid")
        } else {
            Verdict::from(clue)
        };
        // A floor may hold cliffs, which the rule for shapes is still to find.
        let (layer, keeps_shapes) = (case.layer, verdict.meaning == Meaning::Empty && !marked);
        cases[index]
            .decide(|part| (!keeps_shapes || !has_shapes(layer, part)).then(|| verdict.clone()));
    }
    // Platforms by class stand beside walls by class, as they do in an IntGrid.
    for case in tile_cases(cases).filter(|_| marked) {
        let layer = case.layer;
        case.decide(|part| {
            let clue = tile_clue(layer, part)?;
            (clue.mark == Mark::Platform).then(|| Verdict::from(&clue))
        });
    }
}

/// Tiles whose class is ground or platform, in a layer whose name says nothing.
fn decide_by_class(case: &mut Case, survey: &Survey) {
    let layer = case.layer;
    case.decide(|part| {
        let clue = tile_clue(layer, part)?;
        Some(survey.unless_floor(Verdict::from(&clue), layer, part.id()?))
    });
}

/// Whether most of a layer's cells lie on cells that collide already.
fn is_covered(grid: &TileGrid, cases: &[Case]) -> bool {
    let blocked = Blocked::in_cases(cases);
    let centres = grid.cells().map(|(cell, _)| grid.cell_rect(cell).centre());
    2 * centres.filter(|&centre| blocked.at(centre)).count() > grid.count()
}

fn decide_by_shapes(case: &mut Case) {
    let (layer, solid) =
        (case.layer, || Verdict::new(Meaning::Solid, "tiles with collision shapes"));
    case.decide(|part| has_shapes(layer, part).then(solid));
}

fn has_shapes(layer: &Layer, part: Part) -> bool {
    part.id().and_then(|id| layer.tilesets.info(id)?.outlines().next()).is_some()
}

/// In each room: the only layer of tiles, or else the only one that could be played on.
fn decide_only_layer(cases: &mut [Case], survey: &Survey, warnings: &mut Vec<String>) {
    for room in cases.chunk_by_mut(|a, b| a.layer.room == b.layer.room) {
        let mut layers: Vec<_> =
            tile_cases(room).filter(|case| !case.verdicts.is_empty()).collect();
        if let [only] = &mut layers[..] {
            // With no other layer, a name such as `background` is only the editor's habit.
            if only.mark() == Some(Mark::Decoration) && only.layer.parallax == Vec2::ONE {
                only.reopen();
            }
            let floor = survey.why_only_layer_is_floor(only.layer);
            let solid = || Verdict::new(Meaning::Solid, "the only layer of tiles");
            only.decide_rest(floor.map_or_else(solid, Survey::floor));
            continue;
        }
        layers.retain(|case| case.is_open() && survey.why_floor(case.layer).is_none());
        if layers.len() > 1 {
            layers.retain(|case| case.mark() != Some(Mark::Front));
        }
        if layers.len() > 1 {
            layers.retain(|case| case.mark() == Some(Mark::Main));
        }
        if let [only] = &mut layers[..] {
            let why = "the only layer of tiles that looks like ground";
            only.decide_rest(Verdict::new(Meaning::Solid, why));
            let name = quoted(&only.layer.path());
            warnings.push(format!(
                "{name} is taken as solid, being {why}; the option solid settles it"
            ));
        }
    }
}

/// Makes platforms one-way in a level that has other ground, unless they are thick.
pub(super) fn decide_platforms(cases: &mut [Case]) {
    let is_platform = |verdict: &Verdict| verdict.mark == Some(Mark::Platform);
    let is_other_ground = |(_, verdict): (_, &Verdict)| {
        verdict.meaning == Meaning::Solid
            && !matches!(verdict.mark, Some(Mark::Platform | Mark::Slope))
    };
    if !cases.iter().flat_map(Case::decided).any(is_other_ground) {
        return;
    }
    for case in cases {
        let ids = case.ids_where(is_platform);
        let thin_tiles =
            !ids.is_empty() && case.layer.tiles().is_some_and(|grid| is_thin(grid, &ids));
        for (part, verdict) in case.decided_mut().filter(|(_, verdict)| is_platform(verdict)) {
            let thin = match part {
                Part::Tile(_) => thin_tiles,
                Part::Object(object) => object.bounds().size.x >= object.bounds().size.y,
            };
            if thin {
                verdict.meaning = Meaning::OneWay;
                verdict.why += ", thin and beside other ground";
            }
        }
    }
}

/// Whether few cells of these ids lie under another of them.
fn is_thin(grid: &TileGrid, ids: &[u32]) -> bool {
    let holds = |cell| grid.get(cell).is_some_and(|tile| ids.binary_search(&tile.id()).is_ok());
    let cells = || grid.cells().map(|(cell, _)| cell).filter(|&cell| holds(cell));
    4 * cells().filter(|cell| holds(cell - IVec2::Y)).count() <= cells().count()
}

fn tile_clue(layer: &Layer, part: Part) -> Option<Clue> {
    Clue::of_tile(layer.tilesets.info(part.id()?)?)
}

fn tile_cases<'c, 'a>(cases: &'c mut [Case<'a>]) -> impl Iterator<Item = &'c mut Case<'a>> {
    cases.iter_mut().filter(|case| case.layer.tiles().is_some())
}

fn is_int_grid(case: &Case) -> bool {
    case.layer.tiles().is_some_and(|grid| grid.is_int_grid && !grid.uses.is_empty())
}
