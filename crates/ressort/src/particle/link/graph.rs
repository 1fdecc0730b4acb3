//! Which particles each link joins, and which links each particle has.
//!
//! A link stays in its slot for life, and names particles by theirs, so no edit moves anything else.
//! The links of a particle form a list, which is made only once something asks for one.

use super::plan::{Plan, class};
use super::{NONE, Style};
use crate::handle::{Id, Key, LinkId, Maker};
use crate::lists::{Numbers, Sparse, append, resize};
use crate::particle::shelf::Shelf;
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// A link as it is stored.
#[derive(Clone, Copy, Debug)]
pub(in crate::particle) struct Entry<'a> {
    pub slot: u32,
    /// Particle slots. The second is `NONE` if the style has an anchor.
    pub ends: [u32; 2],
    pub length: f32,
    pub style: &'a Style,
}

impl Entry<'_> {
    pub fn other(&self, particle: u32) -> u32 {
        self.ends[1 - side(self.ends, particle)]
    }
}

#[inline]
pub(super) fn side(ends: [u32; 2], particle: u32) -> usize {
    usize::from(ends[0] != particle)
}

#[derive(Clone, Debug, Default)]
pub(in crate::particle) struct Graph {
    /// By slot. A vacant slot has no ends.
    pub(super) ends: Vec<[u32; 2]>,
    pub(super) lengths: Vec<f32>,
    pub(super) styles: Shelf<Style>,
    pub(super) generations: Sparse<u32>,
    pub(super) free: Vec<u32>,
    count: usize,
    makers: Sparse<Maker>,
    /// By particle slot.
    degrees: Numbers,
    pub(super) lists: OnceLock<Lists>,
    /// The slots of pins and of links with an anchor.
    specials: BTreeSet<u32>,
    pub plan: Plan,
}

/// Each particle's links, from the greatest slot down: one order, whenever they were made.
#[derive(Clone, Debug)]
pub(super) struct Lists {
    /// By particle slot.
    firsts: Sparse<u32>,
    /// By link slot, for each end.
    nexts: Vec<[u32; 2]>,
}

impl Lists {
    fn of(all: &[[u32; 2]]) -> Self {
        let mut lists = Self { firsts: Sparse::default(), nexts: vec![[NONE; 2]; all.len()] };
        lists.firsts.fill(NONE);
        (0..all.len() as u32).for_each(|slot| lists.thread(all, slot, true));
        lists
    }

    /// Puts a link in the lists of its ends, or takes it out.
    fn thread(&mut self, all: &[[u32; 2]], slot: u32, enters: bool) {
        resize(&mut self.nexts, all.len(), [NONE; 2]);
        for (own, end) in all[slot as usize].into_iter().enumerate().filter(|it| it.1 != NONE) {
            let before = self.around(all, end).take_while(|&it| it > slot).last();
            let before = before.map(|it| (it as usize, side(all[it as usize], end)));
            let after = before.map_or(self.firsts.get(end), |(it, side)| self.nexts[it][side]);
            let onward = std::mem::replace(&mut self.nexts[slot as usize][own], after);
            let next = if enters { slot } else { onward };
            match before {
                Some((it, side)) => self.nexts[it][side] = next,
                None => self.firsts.set(end, next),
            }
        }
    }

    #[inline]
    fn around(&self, all: &[[u32; 2]], particle: u32) -> impl Iterator<Item = u32> {
        let some = |slot| (slot != NONE).then_some(slot);
        std::iter::successors(some(self.firsts.get(particle)), move |&slot| {
            some(self.nexts[slot as usize][side(all[slot as usize], particle)])
        })
    }
}

impl Graph {
    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The link in a slot that has one.
    #[inline]
    pub fn get(&self, slot: u32) -> Entry<'_> {
        let at = slot as usize;
        Entry { slot, ends: self.ends[at], length: self.lengths[at], style: &self.styles[at] }
    }

    /// As `get`, for any number.
    #[inline]
    pub fn find(&self, slot: u32) -> Option<Entry<'_>> {
        (self.ends.get(slot as usize)?[0] != NONE).then(|| self.get(slot))
    }

    #[inline]
    pub fn all(&self) -> impl Iterator<Item = Entry<'_>> + Clone {
        (0..self.ends.len() as u32).filter_map(|slot| self.find(slot))
    }

    pub fn specials(&self) -> impl Iterator<Item = Entry<'_>> {
        self.specials.iter().map(|&slot| self.get(slot))
    }

    #[inline]
    pub fn id(&self, slot: u32) -> LinkId {
        LinkId::from_key(Key::new(slot, self.generations.get(slot), self.makers.get(slot)))
    }

    /// The number of a particle's links.
    #[inline]
    pub fn degree(&self, particle: u32) -> u32 {
        self.degrees.get(particle)
    }

    /// The slots of a particle's links.
    #[inline]
    pub fn around(&self, particle: u32) -> impl Iterator<Item = u32> {
        let lists = || self.lists.get_or_init(|| Lists::of(&self.ends));
        let lists = (self.degree(particle) > 0).then(lists);
        lists.into_iter().flat_map(move |lists| lists.around(&self.ends, particle))
    }

    #[inline]
    pub fn links_of(&self, particle: u32) -> impl Iterator<Item = Entry<'_>> {
        self.around(particle).map(|slot| self.get(slot))
    }

    pub fn joins(&self, a: u32, b: u32) -> bool {
        let (a, b) = if self.degree(a) <= self.degree(b) { (a, b) } else { (b, a) };
        self.around(a).any(|slot| self.ends[slot as usize].contains(&b))
    }

    /// Gives the new link's slot.
    pub(super) fn insert(&mut self, ends: [u32; 2], length: f32, style: Style, by: Maker) -> u32 {
        if self.ends.is_empty() {
            self.makers.fill(by);
        }
        let slot = self.free.pop().unwrap_or_else(|| self.add_slot(style));
        (self.ends[slot as usize], self.lengths[slot as usize]) = (ends, length);
        self.makers.set(slot, by);
        self.set_style(slot, style);
        self.enrol(slot, true);
        self.plan.mark(slot);
        slot
    }

    pub(super) fn add_slot(&mut self, style: Style) -> u32 {
        append(&mut self.ends, [NONE; 2]);
        append(&mut self.lengths, 0.0);
        self.styles.push(style.plain());
        self.ends.len() as u32 - 1
    }

    pub fn set_length(&mut self, slot: u32, length: f32) {
        self.lengths[slot as usize] = length;
    }

    pub fn restyle(&mut self, slot: u32, style: Style) {
        if class(&self.styles[slot as usize]) != class(&style) {
            self.plan.mark(slot);
        }
        self.specials.remove(&slot);
        self.set_style(slot, style);
    }

    pub(super) fn set_style(&mut self, slot: u32, style: Style) {
        if self.styles[slot as usize] != style {
            self.styles.set(slot as usize, style.plain());
        }
        self.specials.extend(style.is_special().then_some(slot));
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.enrol(slot, false);
        self.plan.mark(slot);
        self.specials.remove(&slot);
        (self.ends[slot as usize], self.lengths[slot as usize]) = ([NONE; 2], 0.0);
        let generation = self.generations.get(slot) + 1;
        self.generations.set(slot, generation);
        self.free.extend((generation < Key::LAST_GENERATION).then_some(slot));
    }

    /// Counts a link with its particles, or no longer.
    pub(super) fn enrol(&mut self, slot: u32, enters: bool) {
        let change = if enters { 1 } else { -1 };
        self.count = self.count.wrapping_add_signed(change as isize);
        for end in self.ends[slot as usize].into_iter().filter(|&end| end != NONE) {
            self.degrees.set(end, self.degrees.get(end).wrapping_add_signed(change));
        }
        if let Some(lists) = self.lists.get_mut() {
            lists.thread(&self.ends, slot, enters);
        }
    }
}
