//! The moving points of one tick: members that are at work, and what they are tied to or touch.

use super::Tick;
use super::members::Members;
use crate::particle::flight::LANES;
use crate::scalar::Bounded;
use fearless_simd::{f32x4, prelude::*};
use glam::Vec2;

/// The node that stands for all that is still. It also fills the lanes that are empty.
pub const GROUND: u32 = 0;

/// A displacement from the start of the tick, then a velocity.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Motion(pub [f32; 4]);

impl Motion {
    #[inline(always)]
    pub fn new(moved: Vec2, velocity: Vec2) -> Self {
        Self([moved.x, moved.y, velocity.x, velocity.y])
    }

    #[inline(always)]
    pub fn moved(&self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub fn velocity(&self) -> Vec2 {
        Vec2::new(self.0[2], self.0[3])
    }

    #[inline(always)]
    pub fn shift(&mut self, by: Vec2) {
        *self = Self::new(self.moved() + by, self.velocity());
    }

    #[inline(always)]
    pub fn kick(&mut self, by: Vec2) {
        *self = Self::new(self.moved(), self.velocity() + by);
    }
}

#[derive(Default)]
pub struct Nodes {
    pub motions: Vec<Motion>,
    /// As a velocity, what gravity and the contacts' present impulses add in a substep.
    pub pushes: Vec<Motion>,
    /// The motions before the contacts were solved.
    pub before: Vec<Motion>,
    /// Nodes with drag, and the share of their speed that a substep leaves.
    dragged: Vec<(u32, f32)>,
}

impl Nodes {
    pub fn is_empty(&self) -> bool {
        self.motions.len() == 1
    }

    #[inline]
    fn add(&mut self, motion: Motion, push: Vec2) -> u32 {
        self.motions.push(motion);
        self.pushes.push(Motion::new(Vec2::ZERO, push));
        self.motions.len() as u32 - 1
    }

    /// A node that keeps this velocity whatever pushes on it.
    pub fn driven(&mut self, velocity: Vec2) -> u32 {
        if velocity == Vec2::ZERO {
            return GROUND;
        }
        self.add(Motion::new(Vec2::ZERO, velocity), Vec2::ZERO)
    }

    /// Gives a node to each member that is awake and not alone.
    pub fn seat(&mut self, tick: Tick, members: &mut Members, held: &mut Vec<u16>) {
        self.motions.clear();
        self.pushes.clear();
        self.dragged.clear();
        self.add(Motion::default(), Vec2::ZERO);
        held.resize(tick.store.blocks.len(), 0);
        let mut last_drag = (0.0, 1.0);
        for (number, member) in members.all.iter_mut().enumerate() {
            if member.asleep || !member.engaged {
                continue;
            }
            if number >= members.particles {
                member.node = self.add(Motion::new(Vec2::ZERO, member.velocity), Vec2::ZERO);
                continue;
            }
            let (index, free) = (member.index as usize, member.give > 0.0);
            let material = &tick.store.materials[index];
            let pull = if free { material.gravity_scale * tick.h } else { 0.0 };
            let residue = if free { tick.store.memory.residue(member) } else { Vec2::ZERO };
            member.half_kick = (tick.half_kick)(index);
            let half = if free { member.half_kick } else { Vec2::ZERO };
            // One that another wakes has had no first half.
            let velocity =
                member.velocity - if tick.store.at(index).is_resting() { Vec2::ZERO } else { half };
            member.node = self.add(
                Motion::new(residue, velocity),
                tick.gravity * pull + half * (2.0 / tick.substeps as f32),
            );
            held[index / LANES] |= 1 << (index % LANES);
            if material.drag > 0.0 && free {
                if last_drag.0 != material.drag {
                    last_drag = (material.drag, libm::expf(-material.drag * tick.h).at_least(1e-6));
                }
                self.dragged.push((member.node, last_drag.1));
            }
        }
    }

    /// Drifts for this long, and then applies the pushes.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, seconds: f32) {
        let drift = f32x4::load_array(simd, [seconds, seconds, 0.0, 0.0]);
        for (Motion(motion), Motion(push)) in self.motions.iter_mut().zip(&self.pushes) {
            let now = f32x4::load_array_ref(simd, motion);
            let change =
                now.rotate_elements_left::<2>() * drift + f32x4::load_array_ref(simd, push);
            (now + change).store_array(motion);
        }
        for &(node, keep) in &self.dragged {
            let motion = &mut self.motions[node as usize];
            *motion = Motion::new(motion.moved(), motion.velocity() * keep);
        }
    }

    /// Adds what the contacts have just changed to the pushes. That starts the next substep from
    /// their new impulses, with no pass over the contacts.
    #[inline(always)]
    pub fn learn<S: Simd>(&mut self, simd: S) {
        let velocity = f32x4::load_array(simd, [0.0, 0.0, 1.0, 1.0]);
        for ((push, now), before) in self.pushes.iter_mut().zip(&self.motions).zip(&self.before) {
            let change = f32x4::load_array(simd, now.0) - f32x4::load_array(simd, before.0);
            (f32x4::load_array(simd, push.0) + change * velocity).store_array(&mut push.0);
        }
    }
}
