//! Divides a large world into patches, which threads can work on side by side.
//!
//! Particles that are linked stay together. Those groups are cut in halves along their longer side
//! until each part is small enough. A particle keeps its patch as it moves, and the seam grows as
//! patches mingle; the world is divided again once that has cost as much as a division does. None
//! of this depends on the number of threads.

use super::Visitor;
use super::islands::Forest;
use super::memory::{ContactKey, Kept, Memory, Press, Trace};
use crate::handle::Id;
use crate::lists::resize;
use crate::particle::Particles;
use crate::particle::link::{Anchor, Entry, NONE};
use glam::Vec2;

/// The most particles in a patch that can be cut.
const PATCH: u32 = 4096;
/// Loose grains are cut finer than bodies, since their seam is thinner.
const MOST_GROUPS: usize = 2048;
/// A division costs about as much for each particle as this many ticks in the seam.
const DIVISION_COST: u32 = 4;
/// The place of the seam among the patches.
pub const SEAM: usize = 0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Address {
    pub home: u32,
    pub number: u32,
}

/// Where each particle and character is among the patches.
#[derive(Default)]
pub struct Directory {
    /// By particle index; 0 for one that is no member.
    pub numbers: Vec<u32>,
    pub visitors: Vec<Visitor>,
    /// By character slot.
    pub guests: Vec<Address>,
}

impl Directory {
    #[inline]
    pub fn of_slot(&self, store: &Particles, slot: u32) -> Address {
        let index = store.handles.index_of_slot(slot);
        Address { home: store.memory.traces[index].home.into(), number: self.numbers[index] }
    }

    /// The member at a link's second end.
    #[inline]
    pub fn far(&self, store: &Particles, link: Entry) -> Option<Address> {
        if link.ends[1] != NONE {
            return Some(self.of_slot(store, link.ends[1]));
        }
        let Some(Anchor::Character(id, _)) = link.style.anchor else { return None };
        self.guests.get(id.slot() as usize).copied()
    }
}

/// Particles that must share a patch.
#[derive(Clone, Copy)]
struct Group {
    place: Vec2,
    root: u32,
    weight: u32,
}

impl Memory {
    /// The patch for something new at this place.
    pub(super) fn nearest_patch(&self, place: Vec2) -> u16 {
        let distances = self.patches.iter().map(|kept| kept.centre.distance_squared(place));
        (0..).zip(distances).skip(1).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1, |it| it.0)
    }

    /// Counts a tick in which the seam had this many members.
    pub(super) fn count_seam(&mut self, members: u32) {
        self.least_seam = self.least_seam.min(members);
        // A patch that settles has a little more seam than it was cut with.
        let usual = self.least_seam.saturating_add(self.least_seam / 4);
        self.waste = self.waste.saturating_add(members.saturating_sub(usual));
    }

    pub(super) fn has_mingled(&self) -> bool {
        u64::from(self.waste) > u64::from(DIVISION_COST) * self.weight()
    }

    /// The number of members when the world was divided.
    fn weight(&self) -> u64 {
        self.patches.iter().map(|kept| u64::from(kept.weight)).sum()
    }
}

impl Particles {
    #[inline]
    pub(super) fn is_member(&self, index: usize) -> bool {
        self.materials[index].solid
            || self.is_linked(index)
            || self.softs.part(self.ids()[index].slot()).body != NONE
    }

    #[inline]
    fn home_of_slot(&self, slot: u32) -> u16 {
        let index = self.handles.find_slot(slot);
        index.and_then(|index| self.memory.traces.get(index)).map_or(0, |trace| trace.home)
    }

    /// Gives every member a patch, and divides the world afresh if the patches no longer suit it.
    pub(super) fn house(&mut self, weights: &mut Vec<u32>) {
        let count = self.ids().len();
        resize(&mut self.memory.traces, count, Trace::default());
        if self.memory.patches.is_empty() {
            self.memory.patches.resize(2, Kept::default());
            (self.memory.least_seam, self.memory.waste) = (0, 0);
        }
        weights.clear();
        weights.resize(self.memory.patches.len(), 0);
        let mut last = (NONE, 0);
        for index in 0..count {
            if !self.is_member(index) {
                continue;
            }
            if self.memory.traces[index].home == 0 {
                let body = self.softs.part(self.ids()[index].slot()).body;
                if body == NONE || body != last.0 {
                    last = (body, self.memory.nearest_patch(self.at(index).position()));
                }
                self.memory.traces[index].home = last.1;
                self.scratch.outdate_home(last.1);
            }
            weights[usize::from(self.memory.traces[index].home)] += 1;
        }
        let (patches, total) = (&self.memory.patches[1..], weights.iter().sum::<u32>());
        let swollen = |(kept, &weight): (&Kept, &u32)| weight > PATCH.max(kept.weight / 2 * 3);
        let shrunk = 2 * u64::from(total) < self.memory.weight();
        let tied = self.scratch.tied || !self.scratch.current;
        // None of these holds just after a division, so calling this again changes nothing.
        let unfit = patches.iter().zip(&weights[1..]).any(swollen)
            || (patches.len() > 1 && (shrunk || (tied && self.is_tied_across())));
        if unfit || self.memory.has_mingled() {
            self.divide();
            self.scratch.outdate();
        }
    }

    /// Visits the slots of each two particles that a link, a body or a character ties together.
    fn each_tie(&self, mut visit: impl FnMut(u32, u32)) {
        let links = self.links.all().filter(|link| link.ends[1] != NONE);
        links.for_each(|link| visit(link.ends[0], link.ends[1]));
        for soft in self.softs.all.iter().filter(|soft| soft.is_closed()) {
            soft.form.particles.windows(2).for_each(|it| visit(it[0].slot(), it[1].slot()));
        }
        let held = self.links.specials().filter_map(|link| match link.style.anchor {
            Some(Anchor::Character(id, _)) => Some((id.slot(), link.ends[0])),
            _ => None,
        });
        let mut held: Vec<_> = held.collect();
        held.sort_unstable();
        held.windows(2).filter(|it| it[0].0 == it[1].0).for_each(|it| visit(it[0].1, it[1].1));
    }

    fn is_tied_across(&self) -> bool {
        let mut across = false;
        self.each_tie(|a, b| across |= self.home_of_slot(a) != self.home_of_slot(b));
        across
    }

    fn divide(&mut self) {
        let (count, mut forest) = (self.ids().len(), Forest::default());
        forest.clear(count);
        self.each_tie(|a, b| forest.join([a, b].map(|it| self.handles.index_of_slot(it) as u32)));
        // By root: the weight of its group, and later the patch.
        let mut of_roots = vec![0; count];
        for index in (0..count).filter(|&index| self.is_member(index)) {
            of_roots[forest.root(index as u32)] += 1;
        }
        let roots = (0..).zip(&of_roots).filter(|(_, weight)| **weight > 0);
        let group =
            |(root, &weight)| Group { place: self.at(root as usize).position(), root, weight };
        let mut groups: Vec<Group> = roots.map(group).collect();
        let mut patches = vec![Kept::default()];
        halve(&mut groups, &mut |groups, kept| {
            groups.iter().for_each(|group| of_roots[group.root as usize] = patches.len() as u32);
            patches.push(kept);
        });
        for (index, trace) in (0..).zip(&mut self.memory.traces) {
            trace.home = of_roots[forest.root(index)] as u16;
        }
        for old in std::mem::take(&mut self.memory.patches) {
            let hand_on = |Press(owner, key, impulse)| {
                let other = match key.kind() {
                    ContactKey::PARTICLE => Some(key.which()),
                    ContactKey::EDGE => self.links.find(key.which()).map(|link| link.ends[0]),
                    _ => None,
                };
                let [home, other] = [owner, other.unwrap_or(owner)].map(|it| self.home_of_slot(it));
                let home = if home == other { home.into() } else { SEAM };
                patches[home].presses.push(Press(owner, key, impulse / old.substep));
            };
            old.each_press(hand_on);
        }
        patches.iter_mut().for_each(|kept| kept.substep = 1.0);
        if patches.len() == 2 {
            patches[SEAM].presses.clear();
        }
        (self.memory.patches, self.memory.least_seam, self.memory.waste) = (patches, u32::MAX, 0);
    }
}

fn halve(groups: &mut [Group], keep: &mut dyn FnMut(&[Group], Kept)) {
    let weight: u32 = groups.iter().map(|group| group.weight).sum();
    let places = groups.iter().map(|group| group.place);
    let (min, max) = (places.clone().fold(Vec2::MAX, Vec2::min), places.fold(Vec2::MIN, Vec2::max));
    if (weight <= PATCH && groups.len() <= MOST_GROUPS) || groups.len() == 1 {
        return keep(
            groups,
            Kept { centre: 0.5 * min + 0.5 * max + 0.0, weight, ..Kept::default() },
        );
    }
    let axis = usize::from(max.y - min.y > max.x - min.x);
    groups
        .sort_unstable_by(|a, b| a.place[axis].total_cmp(&b.place[axis]).then(a.root.cmp(&b.root)));
    let mut so_far = 0;
    let before = groups.iter().take_while(|group| {
        so_far += group.weight;
        2 * so_far - group.weight < weight
    });
    let (first, second) = groups.split_at_mut(before.count().clamp(1, groups.len() - 1));
    halve(first, keep);
    halve(second, keep);
}
