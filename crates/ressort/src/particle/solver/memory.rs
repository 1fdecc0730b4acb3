//! What the solver carries from one tick to the next. Unlike its scratch, this is state.

use super::members::Member;
use crate::geometry::Bounds;
use crate::handle::CharacterId;
use crate::particle::link::NONE;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::hint::select_unpredictable;

/// What a particle touches: a kind in the top bits, and a slot or a digest below.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key(u32);

impl Key {
    pub const PARTICLE: u32 = 0;
    pub const EDGE: u32 = 1;
    pub const TERRAIN: u32 = 2;
    pub const CORNER: u32 = 3;
    pub const CHARACTER: u32 = 4;
    pub const CHARACTER_ON_EDGE: u32 = 5;

    #[inline]
    pub fn new(kind: u32, which: u32) -> Self {
        Self(kind << 29 | which & (u32::MAX >> 3))
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Force {
    owner: u32,
    key: Key,
    force: Vec2,
    /// The owner's entry before this one.
    next: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Trace {
    /// The part of its position that `f32` could not hold.
    pub residue: Vec2,
    /// For how long it has been all but still.
    pub calm: f32,
    last_force: u32,
}

impl Trace {
    const NEW: Self = Self { residue: Vec2::ZERO, calm: 0.0, last_force: NONE };
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Memory {
    /// By particle slot, as far as any has been in the solver.
    traces: Vec<Trace>,
    forces: Vec<Force>,
    /// Holds what has been taken away since the last tick: anything asleep there must wake.
    pub disturbed: Bounds,
    /// The substeps that are taken beyond the usual, as a multiple of those.
    pub refinement: f32,
    pub sleepless: bool,
    /// The seconds since islands were last offered sleep.
    pub(super) since_lull: f32,
    /// The characters that stood on something soft, in order.
    pub(super) riders: Vec<CharacterId>,
}

impl Default for Memory {
    fn default() -> Self {
        let (traces, forces, refinement, sleepless, since_lull, riders) = Default::default();
        Self { traces, forces, disturbed: Bounds::EMPTY, refinement, sleepless, since_lull, riders }
    }
}

impl Memory {
    #[inline]
    pub(super) fn trace(&self, slot: u32) -> &Trace {
        self.traces.get(slot as usize).unwrap_or(&Trace::NEW)
    }

    #[inline]
    pub(super) fn trace_mut(&mut self, slot: u32) -> &mut Trace {
        if self.traces.len() <= slot as usize {
            self.traces.resize(slot as usize + 1, Trace::NEW);
        }
        &mut self.traces[slot as usize]
    }

    #[inline]
    pub fn forget_all(&mut self) {
        self.traces.clear();
        self.forces.clear();
        self.riders.clear();
    }

    /// The particle in this slot is gone, or is somewhere else.
    pub fn forget(&mut self, slot: u32) {
        self.traces.get_mut(slot as usize).into_iter().for_each(|trace| *trace = Trace::NEW);
    }

    #[inline]
    pub(super) fn residue(&self, member: &Member) -> Vec2 {
        self.trace(member.slot).residue
    }

    /// The force in a contact as the last tick ended.
    #[inline]
    pub(super) fn force(&self, owner: u32, key: Key) -> Vec2 {
        const END: Force = Force { owner: NONE, key: Key(NONE), force: Vec2::ZERO, next: NONE };
        let (mut at, mut found) = (self.trace(owner).last_force, &END);
        // Most lists are this short, and going to the end costs less than guessing where it is.
        for _ in 0..3 {
            let entry = self.forces.get(at as usize).unwrap_or(&END);
            (found, at) = (select_unpredictable(entry.key == key, entry, found), entry.next);
        }
        while let Some(entry) = self.forces.get(at as usize) {
            if entry.key == key {
                return entry.force;
            }
            at = entry.next;
        }
        found.force
    }

    /// Drops the forces of all owners but these.
    pub(super) fn keep_forces(&mut self, keeps: impl Fn(u32) -> bool) {
        let Self { traces, forces, .. } = self;
        forces
            .retain(|entry| traces[entry.owner as usize].last_force != NONE && keeps(entry.owner));
        traces.iter_mut().for_each(|trace| trace.last_force = NONE);
        for (at, entry) in (0..).zip(forces) {
            entry.next = std::mem::replace(&mut traces[entry.owner as usize].last_force, at);
        }
    }

    #[inline]
    pub(super) fn add_force(&mut self, owner: u32, key: Key, force: Vec2) {
        let at = self.forces.len() as u32;
        let (last, presses) =
            (&mut self.trace_mut(owner).last_force, (force.x != 0.0) | (force.y != 0.0));
        let next = std::mem::replace(last, select_unpredictable(presses, at, *last));
        self.forces.push(Force { owner, key, force, next });
        self.forces.truncate(at as usize + usize::from(presses));
    }
}
