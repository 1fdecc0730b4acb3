//! Notices the characters that were moved, changed or removed between two ticks.
//!
//! Such a character makes no move within the tick, yet whatever sleeps by it must wake. Comparing
//! with the last tick finds them all, and costs the calls that move a character nothing.

use super::members::{ENGAGED, MARGIN};
use super::{Memory, Solver, Visitor};
use crate::geometry::Bounds;
use crate::handle::CharacterId;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_1_SQRT_2;

/// A character as the solver last saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Sighting {
    id: CharacterId,
    centre: Vec2,
    half: Vec2,
    /// How far it reaches toward a corner of its bounds, which tells one shape from another.
    corner: f32,
    layers: u32,
    mask: u32,
    /// It has been still beside something, which may now be asleep on it.
    bears: bool,
}

impl Sighting {
    fn of(visitor: &Visitor) -> Self {
        let Visitor { id, layers, mask, .. } = *visitor;
        let (centre, half) = (visitor.to.as_vec2(), visitor.half());
        let corner = visitor.shape.reach(DVec2::splat(FRAC_1_SQRT_2)) as f32;
        Self { id, centre, half, corner, layers, mask, bears: false }
    }
}

impl Memory {
    /// Tells the visitors that are not as they were, and disturbs the places that they have left.
    pub fn compare_sightings(&mut self, visitors: &mut [Visitor]) {
        for (at, before) in self.sightings.iter().enumerate() {
            let now = visitors.get(at).map(Sighting::of);
            if before.bears && now != Some(Sighting { bears: false, ..*before }) {
                let reach = before.half.as_dvec2() * f64::from(1.0 + MARGIN);
                self.disturbed =
                    self.disturbed.union(&Bounds::around(before.centre.as_dvec2(), reach));
            }
        }
        self.sightings.truncate(visitors.len());
        for (at, visitor) in visitors.iter_mut().enumerate() {
            let now = Sighting::of(visitor);
            let last = self.sightings.get(at).filter(|it| it.id == visitor.id);
            visitor.last_seen = last.map_or(visitor.from, |it| it.centre.as_dvec2());
            match self.sightings.get_mut(at) {
                Some(before) if now == (Sighting { bears: false, ..*before }) => {
                    visitor.still = visitor.from == visitor.to;
                }
                Some(before) => *before = now,
                None => self.sightings.push(now),
            }
        }
    }
}

impl Solver {
    /// Notes the still visitors that have something near.
    pub(super) fn note_bearers(&self, memory: &mut Memory) {
        for (visitor, seen) in self.directory.visitors.iter().zip(&mut memory.sightings) {
            seen.bears |= visitor.still && self.guest(visitor).1.is(ENGAGED);
        }
    }
}
