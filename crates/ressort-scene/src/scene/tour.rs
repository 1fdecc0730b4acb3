//! An input script for a level that has none: the way to the furthest place that can be found.
//!
//! The search plays the real character. From each place reached it tries a few short moves, and
//! keeps those that end on a tile where none has ended before.

use super::InputScript;
use crate::level::View;
use ressort::{CharacterId, Collider, Event, IVec2, Input, Snapshot, Vec2, World};
use std::collections::{BTreeMap, BTreeSet};

/// Bounds the search, so that a vast level opens as quickly as a large one.
const MOST_PLACES: usize = 2000;
/// The ticks of the longest tour, of the longest fall, and of the rest at the end.
const LONGEST_TOUR: usize = 1800;
const LONGEST_FALL: usize = 120;
const REST: usize = 60;

/// Inputs, each held for a number of ticks.
type Move = Vec<(Input, usize)>;

struct Place {
    state: Snapshot,
    position: Vec2,
    /// The place before this one, and the input of each tick from there.
    way: Option<(usize, Vec<Input>)>,
}

fn moves(view: View, up: f32) -> Vec<Move> {
    let hold = |x, y, jump| Input { x, y, jump, dash: false };
    let walk = |x, y| vec![(hold(x, y, false), 14)];
    let mut moves = vec![walk(1.0, 0.0), walk(-1.0, 0.0), walk(0.0, up), walk(0.0, -up)];
    for x in [1.0, -1.0] {
        let (run, jump) = (hold(x, 0.0, false), hold(x, 0.0, true));
        match view {
            View::TopDown => moves.extend([walk(x, 1.0), walk(x, -1.0)]),
            View::Side => moves.extend([
                vec![(jump, 8), (run, 1)],
                vec![(jump, 20), (run, 1)],
                vec![(hold(0.0, 0.0, true), 12), (jump, 8), (run, 1)],
                vec![(jump, 20), (run, 1), (jump, 20), (run, 1)],
                vec![(hold(0.0, 0.0, true), 18), (run, 1), (jump, 20), (run, 1)],
            ]),
        }
    }
    moves
}

/// Plays a move, and holds its last input until the character lands. Gives the input of each tick,
/// unless the move ends badly: in water, in a hazard or at the bottom of a pit.
fn play(world: &mut World, player: CharacterId, view: View, held: &Move) -> Option<Vec<Input>> {
    let mut planned = held.iter().flat_map(|&(input, ticks)| std::iter::repeat_n(input, ticks));
    let mut played = Vec::new();
    while played.len() < LONGEST_FALL {
        let character = world.character(player).ok()?;
        let is_held = view == View::TopDown || character.on_floor() || character.is_climbing();
        let input = match planned.next() {
            Some(input) => input,
            None if is_held => {
                return (character.floor() != Some(Collider::RoomEdge)).then_some(played);
            }
            None => *played.last()?,
        };
        world.set_input(player, input).ok()?;
        if world.step().iter().any(|event| matches!(event, Event::Entered { .. })) {
            return None;
        }
        played.push(input);
    }
    None
}

pub(super) fn tour(world: &World, player: CharacterId, view: View, tile: Vec2) -> InputScript {
    let mut world = world.clone();
    let moves = moves(view, world.up().y.signum());
    let position = |world: &World| world.character(player).map_or(Vec2::ZERO, |it| it.position());
    let start = position(&world);
    let mut places = vec![Place { state: world.snapshot(), position: start, way: None }];
    let mut seen = BTreeSet::new();
    // By cost, then by age. A jump costs extra, so the tour walks where it can.
    let mut waiting = BTreeMap::from([((0, 0), 0)]);
    let mut reached = vec![0];
    while let Some(((cost, from), ticks)) = waiting.pop_first() {
        let IVec2 { x, y } = (places[from].position / tile).floor().as_ivec2();
        if from > 0 && !seen.insert((x, y)) {
            continue;
        }
        reached.push(from);
        if seen.len() >= MOST_PLACES {
            break;
        }
        for held in &moves {
            world.restore(&places[from].state);
            let Some(inputs) = play(&mut world, player, view, held) else { continue };
            let (position, ticks) = (position(&world), ticks + inputs.len());
            let IVec2 { x, y } = (position / tile).floor().as_ivec2();
            if ticks <= LONGEST_TOUR && !seen.contains(&(x, y)) {
                let effort = inputs.len() + inputs.iter().filter(|input| input.jump).count();
                waiting.insert((cost + effort, places.len()), ticks);
                places.push(Place { state: world.snapshot(), position, way: Some((from, inputs)) });
            }
        }
    }

    let distance = |&place: &usize| places[place].position.distance_squared(start);
    let end = reached.into_iter().max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let ways = std::iter::successors(places[end].way.as_ref(), |way| places[way.0].way.as_ref());
    let ways: Vec<_> = ways.collect();
    let inputs = ways.into_iter().rev().flat_map(|(_, inputs)| inputs.iter().copied());
    inputs.chain([Input::default(); REST]).collect()
}
