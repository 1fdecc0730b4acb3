//! An input script for a level that has none: the way to the place that is hardest to reach.
//!
//! The search plays the real character. From each place reached it tries a few short moves, and
//! keeps the easiest way to each tile (Dijkstra's method).

use super::InputScript;
use crate::level::{Level, View};
use ressort::{Character, CharacterId, Collider, Event, Input, Rect, Snapshot, World};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

/// Bounds the search, so that a vast level opens as quickly as a large one.
const MOST_PLACES: usize = 3000;
const LONGEST_TOUR_TICKS: usize = 1800;
const LONGEST_MOVE_TICKS: usize = 180;
const REST_TICKS: usize = 30;
/// Effort is counted in ticks. With this for each jump, the tour walks where it can.
const JUMP_EFFORT: usize = 25;

/// Inputs, each held for a number of ticks.
type Move = Vec<(Input, usize)>;

struct Place {
    state: Snapshot,
    cell: [i32; 2],
    ticks: usize,
    /// The place before this one, and the input of each tick from there.
    way: Option<(usize, Vec<Input>)>,
}

struct Explorer<'a> {
    world: World,
    player: CharacterId,
    level: &'a Level,
}

/// The script, and a box that holds the level and every place that the script takes the player to.
pub(super) fn tour(world: &World, player: CharacterId, level: &Level) -> (InputScript, Rect) {
    let start = world.snapshot();
    let mut explorer = Explorer { world: world.clone(), player, level };
    // A spawn is often in the air. It falls straight down first, unless that ends badly.
    let mut inputs = explorer.rest().unwrap_or_else(|| {
        explorer.world.restore(&start);
        Vec::new()
    });
    inputs.extend(explorer.longest_way());

    explorer.world.restore(&start);
    let mut bounds = level.bounds;
    for &input in &inputs {
        bounds = explorer.step(input).map_or(bounds, |body| bounds.union(&body.rect()));
    }
    (inputs.into_iter().collect(), bounds)
}

impl Explorer<'_> {
    fn longest_way(&mut self) -> Vec<Input> {
        let moves = self.moves();
        let mut all = vec![self.place(0, None)];
        let mut settled = BTreeMap::new();
        let mut waiting = BTreeSet::from([(0, 0)]);
        while let Some((effort, from)) = waiting.pop_first().filter(|_| settled.len() < MOST_PLACES)
        {
            if *settled.entry(all[from].cell).or_insert(from) != from {
                continue;
            }
            for held in &moves {
                self.world.restore(&all[from].state);
                let Some((inputs, cost)) = self.play(held) else { continue };
                let place = self.place(all[from].ticks + inputs.len(), Some((from, inputs)));
                if place.ticks <= LONGEST_TOUR_TICKS && !settled.contains_key(&place.cell) {
                    waiting.insert((effort + cost, all.len()));
                    all.push(place);
                }
            }
        }

        let mut ends: Vec<_> = settled.into_values().map(|place| &all[place]).collect();
        ends.sort_by_key(|place| Reverse(place.ticks));
        // Not one from which it would slide over an edge as it stops.
        let ending = ends.into_iter().find_map(|end| {
            self.world.restore(&end.state);
            let rest = self.rest().filter(|_| self.place(0, None).cell == end.cell)?;
            Some((end, rest))
        });
        let Some((end, rest)) = ending else { return Vec::new() };
        let ways: Vec<_> = successors(end.way.as_ref(), |way| all[way.0].way.as_ref()).collect();
        ways.into_iter().rev().flat_map(|(_, inputs)| inputs.iter().copied()).chain(rest).collect()
    }

    fn rest(&mut self) -> Option<Vec<Input>> {
        self.play(&[(Input::default(), REST_TICKS)]).map(|(inputs, _)| inputs)
    }

    fn step(&mut self, input: Input) -> Option<&Character> {
        self.world.set_input(self.player, input).ok()?;
        self.world.step();
        self.world.character(self.player).ok()
    }

    fn place(&self, ticks: usize, way: Option<(usize, Vec<Input>)>) -> Place {
        let position =
            self.world.character(self.player).map(|it| it.position()).unwrap_or_default();
        let cell = (position / self.level.tile_size).floor().as_ivec2().to_array();
        Place { state: self.world.snapshot(), cell, ticks, way }
    }

    fn moves(&self) -> Vec<Move> {
        let hold = |x, y, jump| Input { x, y, jump, dash: false };
        let walk = |x, y| vec![(hold(x, y, false), 14)];
        let mut moves = vec![walk(1.0, 0.0), walk(-1.0, 0.0), walk(0.0, 1.0), walk(0.0, -1.0)];
        for x in [1.0, -1.0] {
            let (run, leap, rise) = (hold(x, 0.0, false), hold(x, 0.0, true), hold(0.0, 0.0, true));
            match self.level.view {
                View::TopDown => moves.extend([walk(x, 1.0), walk(x, -1.0)]),
                View::Side => moves.extend([
                    vec![(leap, 8), (run, 1)],
                    vec![(leap, 20), (run, 1)],
                    vec![(leap, 20), (Input::default(), 1)],
                    vec![(rise, 12), (leap, 8), (run, 1)],
                    vec![(leap, 20), (run, 10), (leap, 20), (run, 1)],
                    vec![(rise, 18), (run, 1), (leap, 20), (run, 1)],
                ]),
            }
        }
        moves
    }

    /// Plays a move, and holds its last input until the character lands. Gives the input of each
    /// tick and the effort, unless the move ends badly: in water, a hazard or a bottomless pit.
    fn play(&mut self, held: &[(Input, usize)]) -> Option<(Vec<Input>, usize)> {
        let mut planned = held.iter().flat_map(|&(input, ticks)| std::iter::repeat_n(input, ticks));
        let (mut played, mut effort) = (Vec::new(), 0);
        while played.len() < LONGEST_MOVE_TICKS {
            let body = self.world.character(self.player).ok()?;
            let is_inside = self.level.bounds.contains(body.position());
            let is_held = self.level.view == View::TopDown || body.on_floor() || body.is_climbing();
            let is_in_pit = body.floor() == Some(Collider::RoomEdge);
            let input = match planned.next() {
                Some(input) => input,
                None if is_held => return (is_inside && !is_in_pit).then_some((played, effort)),
                None => *played.last()?,
            };
            self.step(input)?;
            for event in self.world.events() {
                match event {
                    Event::Entered { .. } => return None,
                    Event::Jumped { .. } => effort += JUMP_EFFORT,
                    _ => {}
                }
            }
            effort += 1;
            played.push(input);
        }
        None
    }
}
