//! The exact pull of single bodies on the sixteen of a leaf.

use super::tree::{Item, Leaf};
use super::{LANES, Law};
use crate::parallel::{Workers, dispatch};
use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::Vec2;

/// Bodies to a job.
const JOB: usize = 512;

/// A squared distance, kept from zero within a core and unchanged outside it. The two join
/// smoothly, since a kink would cost a body some energy each time that it crossed.
#[cfg_attr(optimised, inline(always))]
pub(super) fn faded<S: Simd>(squared: f32x16<S>, core_squared: f32x16<S>) -> f32x16<S> {
    let depth = core_squared - squared.min(core_squared);
    // 1 / (2 × core²) to within an eighth, which is near enough and needs no division.
    let scale = u32x16::splat(squared.simd, 0x7e80_0000) - core_squared.to_bits();
    squared + depth * f32x16::from_bits(scale) * depth
}

/// The bodies of a leaf, and what pulls on them so far.
pub(super) struct Pulled<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub core_squared: f32x16<S>,
    pub pull: [f32x16<S>; 2],
    /// The sum of mass / distance³.
    pub stiffness: f32x16<S>,
    law: Law,
}

impl<S: Simd> Pulled<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(simd: S, leaf: &Leaf, law: Law) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        Self {
            x: f32x16::load_array_ref(simd, &leaf.x),
            y: f32x16::load_array_ref(simd, &leaf.y),
            core_squared: f32x16::load_array_ref(simd, &leaf.core_squared),
            pull: [zero; 2],
            stiffness: zero,
            law,
        }
    }

    /// A body's pull on itself comes out as zero, so it needs no test.
    #[cfg_attr(optimised, inline(always))]
    pub fn by_body(&mut self, leaf: &Leaf, lane: usize) {
        let simd = self.x.simd;
        let (x, y) = (self.x - leaf.x[lane], self.y - leaf.y[lane]);
        let core = self.core_squared.max(leaf.core_squared[lane]);
        let squared = faded(x * x + y * y + self.law.softening_squared, core);
        let stiffness = f32x16::splat(simd, leaf.mass[lane]) / (squared * squared.sqrt());
        self.pull = [self.pull[0] - x * stiffness, self.pull[1] - y * stiffness];
        self.stiffness += stiffness;
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn by_leaf(&mut self, leaf: &Leaf) {
        for lane in 0..LANES {
            self.by_body(leaf, lane);
        }
    }

    /// A clump can be too dense for a tick although no pair in it is. Its pull is then cut to one
    /// that a tick can follow, or it would burst.
    #[cfg_attr(optimised, inline(always))]
    pub fn store(self, items: &mut [Item]) {
        let overload = (self.stiffness.abs() * self.law.overload).max(1.0);
        let (x, y) = ((self.pull[0] / overload).to_array(), (self.pull[1] / overload).to_array());
        for (lane, item) in items.iter_mut().enumerate().take(LANES) {
            item.set_pull(Vec2::new(x[lane], y[lane]));
        }
    }
}

/// Sums every pair.
pub(super) fn sum(leaves: &[Leaf], law: Law, items: &mut [Item], workers: &Workers) {
    workers.run(items.chunks_mut(JOB).zip(leaves.chunks(JOB / LANES)), |(items, own)| {
        dispatch!(workers.simd, simd => sum_job(simd, own, leaves, law, items));
    });
}

#[cfg_attr(optimised, inline(always))]
fn sum_job<S: Simd>(simd: S, own: &[Leaf], all: &[Leaf], law: Law, items: &mut [Item]) {
    for (leaf, items) in own.iter().zip(items.chunks_mut(LANES)) {
        let mut pulled = Pulled::new(simd, leaf, law);
        for source in all {
            pulled.by_leaf(source);
        }
        pulled.store(items);
    }
}
