//! Notices the characters that were moved, changed or removed between two ticks.
//!
//! Such a character makes no move within the tick, yet whatever sleeps by it must wake. Comparing
//! with the last tick finds them all, and costs the calls that move a character nothing.

use super::members::{ENGAGED, MARGIN};
use super::{Memory, Solver, Visitor};
use crate::geometry::Bounds;
use crate::handle::CharacterId;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A character as the solver last saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Stand {
    id: CharacterId,
    centre: Vec2,
    half: Vec2,
    layers: u32,
    mask: u32,
    /// It has been still beside something, which may now be asleep on it.
    bears: bool,
}

impl Stand {
    fn of(visitor: &Visitor) -> Self {
        let Visitor { id, layers, mask, .. } = *visitor;
        Self { id, centre: visitor.to.as_vec2(), half: visitor.half(), layers, mask, bears: false }
    }
}

impl Memory {
    /// Tells the visitors that are not as they were, and disturbs the places that they have left.
    pub fn compare_stands(&mut self, visitors: &mut [Visitor]) {
        for (at, before) in self.stands.iter().enumerate() {
            let now = visitors.get(at).map(Stand::of);
            if before.bears && now != Some(Stand { bears: false, ..*before }) {
                let reach = before.half.as_dvec2() * f64::from(1.0 + MARGIN);
                self.disturbed =
                    self.disturbed.union(&Bounds::around(before.centre.as_dvec2(), reach));
            }
        }
        self.stands.truncate(visitors.len());
        for (at, visitor) in visitors.iter_mut().enumerate() {
            let now = Stand::of(visitor);
            match self.stands.get_mut(at) {
                Some(before) if now == (Stand { bears: false, ..*before }) => {
                    visitor.still = visitor.from == visitor.to;
                }
                Some(before) => *before = now,
                None => self.stands.push(now),
            }
        }
    }
}

impl Solver {
    /// Notes the still visitors that have something near.
    pub(super) fn note_bearers(&self, memory: &mut Memory) {
        for (visitor, stand) in self.directory.visitors.iter().zip(&mut memory.stands) {
            stand.bears |= visitor.still && self.guest(visitor).1.is(ENGAGED);
        }
    }
}
