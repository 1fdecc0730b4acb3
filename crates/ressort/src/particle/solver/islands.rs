//! Sleep. What is linked or near is one island, which sleeps and wakes as a whole.
//!
//! Islands are not kept. They are found when some members sleep while others are awake, and when
//! enough has been still for long enough.

use super::Tick;
use super::members::Members;
use super::near::Near;
use crate::particle::Particles;

/// The seconds for which all of an island must be still.
pub const PATIENCE: f32 = 0.5;

const RESTLESS: u8 = 1;
const SUPPORTED: u8 = 2;

#[derive(Default)]
pub struct Islands {
    parents: Vec<u32>,
    /// At each root.
    marks: Vec<u8>,
}

impl Islands {
    #[inline]
    pub fn root(&mut self, mut at: u32) -> usize {
        while self.parents[at as usize] != at {
            let above = self.parents[self.parents[at as usize] as usize];
            (self.parents[at as usize], at) = (above, above);
        }
        at as usize
    }

    #[inline]
    fn join(&mut self, [a, b]: [u32; 2]) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    pub fn find(
        &mut self,
        store: &Particles,
        members: &Members,
        near: &Near,
        mark: impl Fn(usize) -> u8,
    ) {
        self.parents.clear();
        self.parents.extend(0..members.all.len() as u32);
        for link in store.links.all() {
            if let Some(far) = members.far_number(link) {
                self.join([members.number(link.ends[0]), far]);
            }
        }
        near.pairs().for_each(|pair| self.join(pair));
        self.marks.clear();
        self.marks.resize(members.all.len(), 0);
        for number in 0..members.all.len() {
            let root = self.root(number as u32);
            self.marks[root] |= mark(number);
        }
    }

    pub fn wake(&mut self, tick: Tick, members: &mut Members, near: &Near) {
        if !members.any_asleep {
            return;
        }
        let mark = |number: usize| if members.all[number].asleep { 0 } else { RESTLESS };
        self.find(tick.store, members, near, mark);
        for (number, member) in (0..).zip(&mut members.all) {
            let root = self.root(number);
            if self.marks[root] == RESTLESS
                && std::mem::take(&mut member.asleep)
                && (number as usize) < members.particles
            {
                members.woken.push(member.index);
            }
        }
    }

    /// Puts to sleep the islands that are held up and still.
    pub fn lull(&mut self, store: &mut Particles, members: &Members, near: &Near) {
        self.find(store, members, near, |number| {
            let member = &members.all[number];
            let still = match members.visitor(number as u32) {
                Some(visitor) => visitor.is_still(),
                None => store.memory.trace(member.slot).calm >= PATIENCE,
            };
            (if still { 0 } else { RESTLESS }) | if member.supported { SUPPORTED } else { 0 }
        });
        for (number, member) in (0..).zip(&members.all[..members.particles]) {
            let root = self.root(number);
            if self.marks[root] == SUPPORTED && member.engaged {
                store.memory.trace_mut(member.slot).calm = 0.0;
                store.lay_to_rest(member.index as usize);
            }
        }
    }
}
