//! The rules for objects and entities.

use super::clues::Clue;
use super::floor::Survey;
use super::mapping::Part;
use super::table::Mark;
use super::verdicts::{Case, Verdict};
use crate::level::model::{Meaning, Object};

/// Decides the objects of every layer. Words that are firm come first, since the weaker ones
/// hold only where no object is marked outright.
pub(super) fn decide(cases: &mut [Case], survey: &Survey) {
    let mut cases: Vec<_> = cases.iter_mut().filter(|c| !c.layer.objects().is_empty()).collect();
    for case in &mut cases {
        let of_layer = case.clue.clone();
        decide_objects(case, |object| by_firm_marks(object, of_layer.as_ref()));
    }
    let any_marked = cases.iter().any(|case| case.marked_solid() > 0);
    for case in cases.into_iter().filter(|_| survey.may_guess) {
        let is_ground = matches!(case.mark(), Some(Mark::Ground | Mark::Platform));
        let of_layer = case.clue.clone().filter(|_| is_ground && case.marked_solid() == 0);
        decide_objects(case, |object| {
            let own = Clue::of_object(object).filter(|clue| clue.plain || !any_marked);
            // A picture in a layer called `ground` may be a tuft of grass; a bare shape is not.
            let of_layer = of_layer.as_ref().filter(|_| object.tile.is_none() || !any_marked);
            let verdict = own.as_ref().or(of_layer).map(Verdict::from)?;
            Some(survey.unless_object_is_floor(verdict, object))
        });
    }
}

fn decide_objects(case: &mut Case, rule: impl Fn(&Object) -> Option<Verdict>) {
    case.decide(|part| if let Part::Object(object) = part { rule(object) } else { None });
}

fn by_firm_marks(object: &Object, of_layer: Option<&Clue>) -> Option<Verdict> {
    let own = Clue::of_object(object);
    let (own_mark, layer_mark) = (own.as_ref().map(|c| c.mark), of_layer.map(|c| c.mark));
    let in_collision_layer = matches!(layer_mark, Some(Mark::Collision | Mark::Wall));
    let own_decides = match (own_mark, layer_mark) {
        (None, _) => false,
        (Some(Mark::Passable), _) => true,
        (Some(_), Some(Mark::Passable | Mark::Actor)) => false,
        (Some(mark), Some(Mark::Decoration)) => mark == Mark::Collision,
        (Some(Mark::Collision | Mark::Wall), Some(Mark::OneWay | Mark::Ladder | Mark::Hazard)) => {
            false
        }
        (Some(Mark::Platform), _) => in_collision_layer,
        (Some(Mark::Wall), _) => own.as_ref().is_some_and(|clue| clue.plain),
        (Some(mark), _) => mark.is_firm() || mark.rules_out(),
    };
    // A layer called `Player` may hold the player's things, so only its spawn is read from it.
    let of_layer = of_layer.filter(|clue| clue.mark <= Mark::Wall);
    own.as_ref().filter(|_| own_decides).or(of_layer).map(Verdict::from)
}

/// In a level whose tiles collide by their shapes, so do the nameless tile objects.
pub(super) fn decide_by_shapes(case: &mut Case) {
    decide_objects(case, |object| {
        let scenery = object.name.is_empty() && !object.tile_shapes.is_empty();
        scenery.then(|| Verdict::new(Meaning::Solid, "tile with collision shapes"))
    });
}

/// Whether the objects are the level's collision, so that layers of tiles are only its picture.
/// A few stray walls in a layer of other things are not.
pub(super) fn are_the_collision(cases: &[Case]) -> bool {
    const MANY: usize = 5;
    let mut layers = cases.iter().filter(|case| case.layer.tiles().is_none());
    let marked: usize = layers.clone().map(Case::marked_solid).sum();
    let is_for_collision =
        |case: &Case| matches!(case.mark(), Some(Mark::Collision | Mark::Wall | Mark::Ground));
    marked >= MANY || layers.any(|case| is_for_collision(case) && case.has_solids())
}
