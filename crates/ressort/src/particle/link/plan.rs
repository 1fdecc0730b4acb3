//! The order in which links are solved.
//!
//! Links are strung end to end into strands, as straight as they come: the rows and columns of a
//! cloth, the whole of a rope. Strands of one colour share no particle, and can be solved side by
//! side. A link that is removed leaves a hole, and new links get colours of their own; only when
//! such changes are a good share of the whole is the plan made afresh.

use super::{Anchor, Graph, LinkKind, Links, NONE, Style};
use crate::handle::{Handles, LinkId};
use crate::lists::make_room;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// A strand that is solved alone costs as much as this many side by side.
const SIDE_BY_SIDE: usize = 8;
/// Where several links meet, a strand goes on only if it turns by less than about 40°.
const STRAIGHT: f32 = 0.75;
/// No strand passes through a particle with more links, so that a hub costs no search.
const MOST_CHOICES: u32 = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// For each link in order: twice its index, plus 1 if the strand meets its second end first.
    pub cells: Vec<u32>,
    /// In the order of their cells.
    strands: Vec<Run>,
    waiting: Vec<LinkId>,
    /// The cost of the holes and additions since the plan was made, in links.
    changes: u32,
    /// The first colour that no strand has.
    colours: u32,
}

/// A strand, or a piece of one between holes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Run {
    pub first: u32,
    pub length: u32,
    pub colour: u32,
}

impl Plan {
    /// Visits each piece of each strand, with the index of its first link.
    pub fn each_run(&self, mut visit: impl FnMut(usize, Run)) {
        for &Run { mut first, length, colour } in &self.strands {
            for cells in self.cells[first as usize..][..length as usize].split(|&it| it == NONE) {
                if let Some(cell) = cells.first() {
                    visit(*cell as usize / 2, Run { first, length: cells.len() as u32, colour });
                }
                first += cells.len() as u32 + 1;
            }
        }
    }

    pub(super) fn await_link(&mut self, id: LinkId) {
        self.waiting.push(id);
    }

    pub(super) fn vacate(&mut self, place: u32) {
        if let Some(cell) = self.cells.get_mut(place as usize) {
            *cell = NONE;
            self.changes = self.changes.saturating_add(1);
        }
    }

    pub(super) fn renumber(&mut self, place: u32, index: usize) {
        if let Some(cell) = self.cells.get_mut(place as usize) {
            *cell = 2 * index as u32 + (*cell & 1);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// Solved apart from the strands.
    Pin,
    /// Its force has a ceiling, which the solution of a longer strand would not respect.
    Alone,
    Like(LinkKind),
}

pub(super) fn class(style: &Style) -> Class {
    match style.def.kind {
        LinkKind::Pin => Class::Pin,
        _ if style.def.yield_force.is_some() => Class::Alone,
        kind => Class::Like(kind),
    }
}

/// A strand that would have this colour gets one of its own.
const LONE: u32 = u64::BITS;

struct Planner<'a, Place> {
    graph: &'a Graph,
    handles: &'a Handles<LinkId>,
    place: Place,
    taken: Vec<bool>,
    /// By particle slot: the last strand through it, and the colours of all.
    visits: Vec<(u32, u64)>,
}

impl Links {
    /// Whether a plan that has been loaded holds each link where that says, and end to end.
    pub(super) fn plan_is_sound(&self) -> bool {
        let Graph { plan, entries, .. } = &*self.graph;
        let link = |cell: u32| entries.get(cell as usize / 2);
        let placed = plan.cells.iter().zip(0..).filter(|(cell, _)| **cell != NONE);
        let joined = |cells: &[u32]| {
            let end =
                |cell: u32, side: u32| link(cell).map(|it| it.ends[(cell ^ side) as usize & 1]);
            cells.contains(&NONE)
                || (end(cells[0], 1) == end(cells[1], 0) && end(cells[0], 1) != Some(NONE))
        };
        let whole = |run: &Run| {
            let cells =
                plan.cells.get(run.first as usize..).and_then(|it| it.get(..run.length as usize));
            cells.is_some_and(|cells| cells.windows(2).all(joined))
        };
        let mut waiting = plan.waiting.iter().filter_map(|&id| self.handles.index(id).ok());
        let lengths = plan.strands.iter().map(|run| u64::from(run.length));
        placed.clone().all(|(&cell, place)| link(cell).is_some_and(|it| it.place == place))
            && placed.count() == entries.iter().filter(|entry| entry.place != NONE).count()
            && lengths.sum::<u64>() == plan.cells.len() as u64
            && plan.strands.iter().all(whole)
            && waiting.all(|index| entries[index].place == NONE)
    }

    /// Gives a place to each new link, and says whether that changed the plan. `place` finds a
    /// particle by its slot.
    pub fn update_plan(&mut self, place: impl Fn(u32) -> Vec2) -> bool {
        let Graph { plan, entries, .. } = &*self.graph;
        let stale = 4 * (plan.changes as usize + plan.waiting.len()) > entries.len();
        if plan.waiting.is_empty() && !stale {
            return false;
        }
        let afresh = stale || entries.len() < 256;
        let graph = Arc::make_mut(&mut self.graph);
        let mut plan = std::mem::take(&mut graph.plan);
        let waiting = std::mem::take(&mut plan.waiting);
        let fresh: Vec<usize> = if afresh {
            plan = Plan::default();
            graph.entries.iter_mut().for_each(|entry| entry.place = NONE);
            (0..graph.entries.len()).collect()
        } else {
            waiting.into_iter().filter_map(|id| self.handles.index(id).ok()).collect()
        };
        let (taken, visits) = (vec![false; graph.entries.len()], vec![(NONE, 0); graph.ties.len()]);
        let (strands, cells) =
            Planner { graph, handles: &self.handles, place, taken, visits }.string(&fresh);
        if !afresh {
            let cost = cells.len() * SIDE_BY_SIDE / strands.len().clamp(1, SIDE_BY_SIDE);
            plan.changes = plan.changes.saturating_add(cost as u32);
        }
        let (first_cell, first_colour) = (plan.cells.len() as u32, plan.colours);
        plan.colours = plan.colours.wrapping_add(LONE);
        make_room(&mut plan.strands, strands.len());
        for Run { first, length, colour } in strands {
            let colour =
                if colour == LONE { plan.colours } else { first_colour.wrapping_add(colour) };
            plan.colours = plan.colours.wrapping_add(u32::from(colour == plan.colours));
            plan.strands.push(Run { first: first_cell + first, length, colour });
        }
        make_room(&mut plan.cells, cells.len());
        for (place, cell) in (first_cell..).zip(cells) {
            plan.cells.push(cell);
            graph.entries[cell as usize / 2].place = place;
        }
        graph.plan = plan;
        true
    }
}

impl<Place: Fn(u32) -> Vec2> Planner<'_, Place> {
    fn string(mut self, links: &[usize]) -> (Vec<Run>, Vec<u32>) {
        let (mut strands, mut cells, mut strand) = (Vec::new(), Vec::new(), VecDeque::new());
        let entries = &self.graph.entries;
        for &first in links {
            if self.taken[first] || class(&entries[first].style) == Class::Pin {
                continue;
            }
            let number = strands.len() as u32;
            let mut on_character = false;
            self.take(first, number, &mut on_character);
            strand.push_back(2 * first as u32);
            for side in [1, 0] {
                let (mut link, mut end) = (first, entries[first].ends[side]);
                while let Some(next) = self.sequel(link, end, number, on_character) {
                    self.take(next, number, &mut on_character);
                    let cell = 2 * next as u32 + u32::from(entries[next].side(end) == side);
                    if side == 1 {
                        strand.push_back(cell)
                    } else {
                        strand.push_front(cell)
                    }
                    (link, end) = (next, entries[next].other(end));
                }
            }
            let ends = || {
                let ends = strand.iter().flat_map(|&cell| entries[cell as usize / 2].ends);
                ends.filter(|&end| end != NONE).map(|end| end as usize)
            };
            let used = ends().fold(0, |used, end| used | self.visits[end].1);
            let colour = if on_character { LONE } else { used.trailing_ones() };
            ends().for_each(|end| self.visits[end].1 |= 1u64.checked_shl(colour).unwrap_or(0));
            strands.push(Run { first: cells.len() as u32, length: strand.len() as u32, colour });
            cells.extend(strand.drain(..));
        }
        (strands, cells)
    }

    fn take(&mut self, link: usize, strand: u32, on_character: &mut bool) {
        let entry = &self.graph.entries[link];
        self.taken[link] = true;
        *on_character |= matches!(entry.style.anchor, Some(Anchor::Character(..)));
        for end in entry.ends.into_iter().filter(|&end| end != NONE) {
            self.visits[end as usize].0 = strand;
        }
    }

    /// The link that carries a strand on from `link` through the particle `at`.
    fn sequel(&self, link: usize, at: u32, strand: u32, on_character: bool) -> Option<usize> {
        let entries = &self.graph.entries;
        let kind = class(&entries[link].style);
        if at == NONE || kind == Class::Alone || self.graph.tie(at).degree > MOST_CHOICES {
            return None;
        }
        // Nothing passes through a pin, and a strand that went on might have to stop somewhere worse.
        if self.graph.around(self.handles, at).any(|link| entries[link].style.nails()) {
            return None;
        }
        let way = |link: usize| {
            let other = Some(entries[link].other(at)).filter(|&other| other != NONE)?;
            ((self.place)(other) - (self.place)(at)).try_normalize()
        };
        let (back, mut choices, mut best) = (way(link), 0, None::<(usize, f32)>);
        for next in self.graph.around(self.handles, at) {
            let (entry, other) = (&entries[next], entries[next].other(at));
            if next == link || class(&entry.style) != kind {
                continue;
            }
            choices += 1;
            let repeats = match entry.style.anchor {
                None => self.visits[other as usize].0 == strand,
                Some(anchor) => on_character && matches!(anchor, Anchor::Character(..)),
            };
            let straightness = back.zip(way(next)).map_or(STRAIGHT, |(back, on)| -back.dot(on));
            if !(repeats || self.taken[next] || entry.place != NONE)
                && best.is_none_or(|(_, best)| straightness > best)
            {
                best = Some((next, straightness));
            }
        }
        best.filter(|&(_, straightness)| choices == 1 || straightness >= STRAIGHT).map(|it| it.0)
    }
}
