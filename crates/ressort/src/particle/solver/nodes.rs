//! The moving points of a patch: its members, and after them what they are tied to or touch.

use super::Tick;
use super::members::{ASLEEP, FIXED, LINKED, Members, RESTED, VISITOR};
use super::wide::Quad;
use crate::lists::make_room;
use crate::scalar::Bounded;
use glam::{Vec2, Vec4};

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

impl Quad for Motion {
    #[inline(always)]
    fn floats(&self) -> &[f32; 4] {
        &self.0
    }
}

#[derive(Default)]
pub struct Nodes {
    pub motions: Vec<Motion>,
    /// As a velocity, what gravity and the contacts' present impulses add in a substep.
    pub pushes: Vec<Vec2>,
    /// Nodes with drag, and the share of their speed that a substep leaves.
    dragged: Vec<(u32, f32)>,
}

impl Nodes {
    #[inline]
    pub fn velocity(&self, node: u32) -> Vec2 {
        self.motions[node as usize].velocity()
    }

    #[inline]
    pub fn moved(&self, node: u32) -> Vec2 {
        self.motions[node as usize].moved()
    }

    /// A new node that keeps this velocity whatever pushes on it.
    pub fn add(&mut self, velocity: Vec2) -> u32 {
        make_room(&mut self.motions, 1);
        make_room(&mut self.pushes, 1);
        self.motions.push(Motion::new(Vec2::ZERO, velocity));
        self.pushes.push(Vec2::ZERO);
        self.motions.len() as u32 - 1
    }

    /// As `add`, but all that is still shares one.
    pub fn driven(&mut self, velocity: Vec2) -> u32 {
        if velocity == Vec2::ZERO { GROUND } else { self.add(velocity) }
    }

    /// Fixes the members that sleep, and turns gravity into the push of a substep on the others.
    /// Says whether a linked member has become fixed or free since the last call.
    pub fn settle(&mut self, members: &mut Members, h: f32) -> bool {
        self.dragged.clear();
        let mut changed = false;
        let nodes = self.motions.iter_mut().zip(&mut self.pushes);
        for ((member, spot), (motion, push)) in
            members.all.iter_mut().zip(&mut members.spots).zip(nodes)
        {
            *push *= h;
            let fixed = member.is(ASLEEP) | (spot.give() == 0.0);
            if fixed {
                spot.fix();
                (*motion, *push) = (Motion::new(Vec2::ZERO, motion.velocity()), Vec2::ZERO);
            }
            if member.is(FIXED) != fixed {
                member.marks ^= FIXED;
                changed |= member.is(LINKED);
            }
        }
        changed
    }

    /// Lets fields and drag act on the particles that are free.
    pub fn load(&mut self, tick: &Tick, members: &Members) {
        let mut last_drag = (0.0, 1.0);
        let nodes = self.motions.iter_mut().zip(&mut self.pushes);
        for ((number, member), (motion, push)) in (0..).zip(&members.all).zip(nodes) {
            if member.is(FIXED | VISITOR) {
                continue;
            }
            let (index, material) = (member.index as usize, member.material(tick));
            if let Some(half) = tick.half_kick.map(|of| of(index)) {
                *push += half * (2.0 / tick.substeps as f32);
                // One that another wakes has had no first half.
                motion.kick(if member.is(RESTED) { Vec2::ZERO } else { -half });
            }
            if material.drag > 0.0 {
                if last_drag.0 != material.drag {
                    last_drag = (material.drag, libm::expf(-material.drag * tick.h).at_least(1e-6));
                }
                self.dragged.push((number, last_drag.1));
            }
        }
    }

    /// Drifts for this long, and then applies the pushes.
    pub fn advance(&mut self, seconds: f32) {
        let scale = Vec4::new(seconds, seconds, 1.0, 1.0);
        for (motion, push) in self.motions.iter_mut().zip(&self.pushes) {
            let change = Vec4::from((motion.velocity(), *push)) * scale;
            motion.0 = (Vec4::from(motion.0) + change).into();
        }
        self.motions[GROUND as usize] = Motion::default();
        for &(node, keep) in &self.dragged {
            let motion = &mut self.motions[node as usize];
            *motion = Motion::new(motion.moved(), motion.velocity() * keep);
        }
    }

    /// Keeps the velocities that the contacts are about to change.
    #[inline(always)]
    pub fn note(&self, before: &mut Vec<Vec2>) {
        before.clear();
        before.extend(self.motions.iter().map(Motion::velocity));
    }

    /// Adds what the contacts have just changed to the pushes. That starts the next substep from
    /// their new impulses, with no pass over the contacts.
    #[inline(always)]
    pub fn learn(&mut self, before: &[Vec2]) {
        for ((push, now), before) in self.pushes.iter_mut().zip(&self.motions).zip(before) {
            *push += now.velocity() - *before;
        }
    }
}
