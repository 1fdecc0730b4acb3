//! The order in which links are solved.
//!
//! Links are strung end to end into strands, as straight as they come: the rows and columns of a
//! cloth, the whole of a rope. Strands that share no particle go side by side into a bundle, one to
//! a SIMD lane. A link that is removed leaves a hole, and new links get bundles of their own; only
//! when such patches are a good share of the whole is the plan made afresh.

use super::{Anchor, Graph, LinkKind, Links, NONE, Style};
use crate::handle::{Handles, LinkId};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

/// Strands to a bundle.
pub const WIDTH: usize = 8;
/// Where several links meet, a strand goes on only if it turns by less than about 40°.
const STRAIGHT: f32 = 0.75;
/// No strand passes through a particle with more links, so that a hub costs no search.
const MOST_CHOICES: u32 = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// For each lane: twice a link's index, plus 1 if the strand meets its second end first.
    pub rows: Vec<[u32; WIDTH]>,
    /// The number of rows in each bundle.
    pub bundles: Vec<u32>,
    waiting: Vec<LinkId>,
    /// Holes and added rows since the plan was made.
    patches: u32,
}

impl Plan {
    pub(super) fn await_link(&mut self, id: LinkId) {
        self.waiting.push(id);
    }

    pub(super) fn vacate(&mut self, place: u32) {
        if let Some(cell) = self.rows.as_flattened_mut().get_mut(place as usize) {
            *cell = NONE;
            self.patches += 1;
        }
    }

    pub(super) fn renumber(&mut self, place: u32, index: usize) {
        if let Some(cell) = self.rows.as_flattened_mut().get_mut(place as usize) {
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

struct Strand {
    colour: u32,
    cells: std::ops::Range<usize>,
}

/// A strand of this colour shares its bundle with no other.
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
    /// Gives a place to each new link. `place` finds a particle by its slot.
    pub fn update_plan(&mut self, place: impl Fn(u32) -> Vec2) {
        let Graph { plan, entries, .. } = &*self.graph;
        let stale = 4 * (plan.patches as usize + plan.waiting.len()) > entries.len();
        if plan.waiting.is_empty() && !stale {
            return;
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
        let (mut strands, cells) =
            Planner { graph, handles: &self.handles, place, taken, visits }.string(&fresh);
        strands.sort_by_key(|strand| (strand.colour, std::cmp::Reverse(strand.cells.len())));
        let before = plan.rows.len();
        let alike = strands.chunk_by(|a, b| a.colour == b.colour && a.colour != LONE);
        for bundle in alike.flat_map(|strands| strands.chunks(WIDTH)) {
            let (first, length) = (plan.rows.len(), bundle[0].cells.len());
            plan.rows.resize(first + length, [NONE; WIDTH]);
            plan.bundles.push(length as u32);
            for (lane, strand) in bundle.iter().enumerate() {
                for (row, &cell) in (first..).zip(&cells[strand.cells.clone()]) {
                    plan.rows[row][lane] = cell;
                    graph.entries[cell as usize / 2].place = (row * WIDTH + lane) as u32;
                }
            }
        }
        plan.patches += if afresh { 0 } else { ((plan.rows.len() - before) * WIDTH) as u32 };
        graph.plan = plan;
    }
}

impl<Place: Fn(u32) -> Vec2> Planner<'_, Place> {
    fn string(mut self, links: &[usize]) -> (Vec<Strand>, Vec<u32>) {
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
            strands.push(Strand { colour, cells: cells.len()..cells.len() + strand.len() });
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
