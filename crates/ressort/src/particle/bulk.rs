//! How fields and agents read and push particles in bulk.

use super::def::Materials;
use super::flight::{Block, LANES};
use super::{Particle, Particles};
use crate::parallel::Workers;
use glam::Vec2;

/// Particles to a job.
const JOB: usize = 4096;

/// One particle, to be read and pushed.
pub(crate) struct Pushable<'a> {
    block: &'a mut Block,
    lane: usize,
    index: usize,
    materials: &'a Materials,
}

impl Pushable<'_> {
    #[inline]
    pub fn get(&self) -> Particle<'_> {
        Particle {
            block: self.block,
            lane: self.lane,
            index: self.index,
            materials: self.materials,
        }
    }

    /// Sets the velocity, and wakes the particle.
    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec2) {
        self.block.set_motion(self.lane, self.block.position(self.lane), velocity);
        if self.get().is_resting() {
            self.block.wake(self.lane);
        }
    }

    /// Moves it with no sweep. Its tick is then drawn, and swept for zones, as if begun at `from`.
    #[inline]
    pub fn place(&mut self, from: Vec2, position: Vec2) {
        self.block.set_previous(self.lane, from);
        self.block.set_motion(self.lane, position, self.block.velocity(self.lane));
        if !self.block.rests(self.lane) {
            self.block.wake(self.lane);
        }
    }
}

impl Particles {
    #[inline]
    pub fn at_mut(&mut self, index: usize) -> Pushable<'_> {
        Pushable {
            block: &mut self.blocks[index / LANES],
            lane: index % LANES,
            index,
            materials: &self.materials,
        }
    }

    /// Visits every particle with its index, on all threads.
    #[inline]
    pub fn each_mut(&mut self, workers: &Workers, visit: impl Fn(usize, Pushable) + Sync) {
        let (materials, count) = (&*self.materials, self.materials.len());
        workers.run(self.blocks.chunks_mut(JOB / LANES).enumerate(), |(job, blocks)| {
            for (at, index) in (job * JOB..count).take(JOB).enumerate() {
                let (block, lane) = (&mut blocks[at / LANES], at % LANES);
                visit(index, Pushable { block, lane, index, materials });
            }
        });
    }
}
