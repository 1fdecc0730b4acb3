//! The order in which links are solved.
//!
//! Links are strung end to end into strands, as straight as they come: the rows and columns of a
//! cloth, the whole of a rope. Strands of one colour share no particle, and can be solved side by
//! side. A link that is removed leaves a hole, and new links get colours of their own; only when
//! such changes are a good share of the whole is the plan made afresh.

use super::graph::side;
use super::{Anchor, Graph, LinkKind, Links, NONE, Style};
use crate::lists::{Sparse, append, make_room, resize};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// A strand that is solved alone costs as much as this many side by side.
const SIDE_BY_SIDE: usize = 8;
/// Where several links meet, a strand goes on only if it turns by less than about 40°.
const STRAIGHT: f32 = 0.75;
/// No strand passes through a particle with more links, so that a hub costs no search.
const MOST_CHOICES: u32 = 16;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Plan {
    /// For each link in order: twice its slot, plus 1 if the strand meets its second end first.
    pub cells: Vec<u32>,
    /// In the order of their cells.
    strands: Vec<Run>,
    /// A bit for each slot whose link has come, gone or changed its class since the last update.
    marks: Vec<u64>,
    /// The cost of the holes and additions since the plan was made, in links.
    changes: u32,
    /// The first colour that no strand has.
    colours: u32,
}

/// A strand, or a piece of one between holes.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Run {
    pub first: u32,
    pub length: u32,
    pub colour: u32,
}

impl Plan {
    /// Visits each piece of each strand, with the slot of its first link.
    pub fn each_run(&self, mut visit: impl FnMut(u32, Run)) {
        for &Run { mut first, length, colour } in &self.strands {
            for cells in self.cells[first as usize..][..length as usize].split(|&it| it == NONE) {
                if let Some(cell) = cells.first() {
                    visit(cell / 2, Run { first, length: cells.len() as u32, colour });
                }
                first += cells.len() as u32 + 1;
            }
        }
    }

    /// The slots of a run's links.
    #[inline]
    pub fn slots(&self, run: Run) -> impl Iterator<Item = u32> {
        self.cells[run.first as usize..][..run.length as usize].iter().map(|cell| cell / 2)
    }

    pub(super) fn mark(&mut self, slot: u32) {
        let words = self.marks.len().max(slot as usize / 64 + 1);
        resize(&mut self.marks, words, 0);
        self.marks[slot as usize / 64] |= 1 << (slot % 64);
    }
}

#[inline]
fn is_marked(marks: &[u64], slot: u32) -> bool {
    marks.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 != 0)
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
    place: Place,
    /// A bit for each link that has no place yet.
    waiting: Vec<u64>,
    /// By particle slot: one more than the last strand through it, and the colours of all.
    visits: Sparse<u32>,
    colours: Sparse<u64>,
}

impl Graph {
    /// Whether a plan that has been loaded holds living links, end to end.
    pub(super) fn plan_is_sound(&self) -> bool {
        let plan = &self.plan;
        let hole = |cell: &u32| *cell == NONE || is_marked(&plan.marks, cell / 2);
        let joined = |cells: &[u32]| {
            let end = |cell: u32, side: u32| self.get(cell / 2).ends[(cell ^ side) as usize & 1];
            cells.iter().any(hole)
                || (end(cells[0], 1) == end(cells[1], 0) && end(cells[0], 1) != NONE)
        };
        let whole = |run: &Run| {
            let cells =
                plan.cells.get(run.first as usize..).and_then(|it| it.get(..run.length as usize));
            cells.is_some_and(|cells| cells.windows(2).all(joined))
        };
        let lengths = plan.strands.iter().map(|run| u64::from(run.length));
        plan.cells.iter().all(|cell| hole(cell) || self.find(cell / 2).is_some())
            && lengths.sum::<u64>() == plan.cells.len() as u64
            && plan.strands.iter().all(whole)
            && plan.marks.len() <= self.ends.len().div_ceil(64)
    }
}

impl Links {
    /// Gives a place to each new link, and says whether all others have new places too. `place`
    /// finds a particle by its slot.
    pub fn update_plan(&mut self, place: impl Fn(u32) -> Vec2) -> bool {
        if self.plan.marks.is_empty() {
            return false;
        }
        let graph = self.edit();
        let mut plan = std::mem::take(&mut graph.plan);
        let mut waiting = std::mem::take(&mut plan.marks);
        for cell in plan.cells.iter_mut().filter(|cell| is_marked(&waiting, **cell / 2)) {
            (*cell, plan.changes) = (NONE, plan.changes.saturating_add(1));
        }
        let added = marked(&waiting).filter(|&slot| graph.find(slot).is_some()).count();
        let afresh = 4 * (plan.changes as usize).saturating_add(added) > graph.len()
            || (added > 0 && graph.len() < 256);
        if afresh {
            (plan, waiting) = (Plan::default(), vec![u64::MAX; graph.ends.len().div_ceil(64)]);
        }
        let (had_lists, visits, colours) =
            (graph.lists.get().is_some(), Sparse::default(), Sparse::default());
        let (strands, cells) = Planner { graph, place, waiting, visits, colours }.string();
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
        plan.cells.extend(cells);
        graph.plan = plan;
        if afresh && !had_lists {
            // The links have just been made, and may never be edited again.
            graph.lists.take();
            graph.ends.shrink_to_fit();
            graph.lengths.shrink_to_fit();
            self.tensions.shrink_to_fit();
        }
        afresh
    }
}

fn marked(marks: &[u64]) -> impl Iterator<Item = u32> {
    let words = (0..).zip(marks).filter(|(_, word)| **word != 0);
    words.flat_map(|(at, _)| 64 * at..64 * (at + 1)).filter(|&slot| is_marked(marks, slot))
}

impl<Place: Fn(u32) -> Vec2> Planner<'_, Place> {
    fn string(mut self) -> (Vec<Run>, Vec<u32>) {
        let (mut strands, mut cells, mut strand) = (Vec::new(), Vec::new(), VecDeque::new());
        let graph = self.graph;
        for first in marked(&self.waiting.clone()).filter_map(|slot| graph.find(slot)) {
            if !is_marked(&self.waiting, first.slot) || class(first.style) == Class::Pin {
                continue;
            }
            let number = strands.len() as u32 + 1;
            let mut on_character = false;
            self.take(first.slot, number, &mut on_character);
            strand.push_back(2 * first.slot);
            for way in [1, 0] {
                let (mut link, mut end) = (first.slot, first.ends[way]);
                while let Some(next) = self.sequel(link, end, number, on_character) {
                    self.take(next, number, &mut on_character);
                    let cell = 2 * next + u32::from(side(graph.get(next).ends, end) == way);
                    if way == 1 {
                        strand.push_back(cell)
                    } else {
                        strand.push_front(cell)
                    }
                    (link, end) = (next, graph.get(next).other(end));
                }
            }
            let ends = || {
                let ends = strand.iter().flat_map(|&cell| graph.ends[cell as usize / 2]);
                ends.filter(|&end| end != NONE)
            };
            let used = ends().fold(0, |used, end| used | self.colours.get(end));
            let colour = if on_character { LONE } else { used.trailing_ones() };
            let bit = 1u64.checked_shl(colour).unwrap_or(0);
            ends().for_each(|end| self.colours.set(end, self.colours.get(end) | bit));
            let run = Run { first: cells.len() as u32, length: strand.len() as u32, colour };
            append(&mut strands, run);
            make_room(&mut cells, strand.len());
            cells.extend(strand.drain(..));
        }
        (strands, cells)
    }

    fn take(&mut self, slot: u32, strand: u32, on_character: &mut bool) {
        let link = self.graph.get(slot);
        self.waiting[slot as usize / 64] &= !(1 << (slot % 64));
        *on_character |= matches!(link.style.anchor, Some(Anchor::Character(..)));
        for end in link.ends.into_iter().filter(|&end| end != NONE) {
            self.visits.set(end, strand);
        }
    }

    /// The link that carries a strand on from the one in `slot` through the particle `at`.
    fn sequel(&self, slot: u32, at: u32, strand: u32, on_character: bool) -> Option<u32> {
        let link = self.graph.get(slot);
        let kind = class(link.style);
        if at == NONE || kind == Class::Alone || self.graph.degree(at) > MOST_CHOICES {
            return None;
        }
        let here = (self.place)(at);
        let way = |other| (other != NONE).then(|| ((self.place)(other) - here).try_normalize())?;
        let (back, mut choices, mut best) = (way(link.other(at)), 0, None::<(u32, f32)>);
        for next in self.graph.links_of(at) {
            // Nothing passes through a pin, and a strand that went on might stop somewhere worse.
            if next.style.nails() {
                return None;
            }
            if next.slot == slot || class(next.style) != kind {
                continue;
            }
            choices += 1;
            let repeats = match next.style.anchor {
                None => self.visits.get(next.other(at)) == strand,
                Some(anchor) => on_character && matches!(anchor, Anchor::Character(..)),
            };
            if repeats || !is_marked(&self.waiting, next.slot) {
                continue;
            }
            let straightness =
                back.zip(way(next.other(at))).map_or(STRAIGHT, |(back, on)| -back.dot(on));
            if best.is_none_or(|(_, best)| straightness > best) {
                best = Some((next.slot, straightness));
            }
        }
        // A strand round the corner of a mesh would be far longer than those beside it.
        let meshed = |slot| self.graph.degree(self.graph.get(slot).other(at)) > 2;
        let corner = |next| self.graph.degree(at) == 2 && meshed(slot) && meshed(next);
        let goes_on = |&(next, straightness): &(u32, f32)| {
            straightness >= STRAIGHT || (choices == 1 && !corner(next))
        };
        best.filter(goes_on).map(|it| it.0)
    }
}
