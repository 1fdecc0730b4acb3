//! How fields and agents read and push particles in bulk.

use super::def::Material;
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
    material: &'a Material,
}

impl Pushable<'_> {
    #[inline]
    pub fn get(&self) -> Particle<'_> {
        Particle { block: self.block, lane: self.lane, material: self.material }
    }

    /// Sets the velocity, and wakes the particle.
    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec2) {
        self.block.set_motion(self.lane, self.block.position(self.lane), velocity);
        self.block.pull[self.lane] = self.material.gravity_scale;
    }

    /// Moves it with no sweep. Its tick is then drawn, and swept for zones, as if begun at `from`.
    #[inline]
    pub fn place(&mut self, from: Vec2, position: Vec2) {
        self.block.set_previous(self.lane, from);
        self.block.set_motion(self.lane, position, self.block.velocity(self.lane));
        self.block.room[self.lane] = -1.0;
    }
}

impl Particle<'_> {
    /// Where its last tick began.
    #[inline]
    pub(crate) fn previous(&self) -> Vec2 {
        self.block.previous(self.lane)
    }
}

impl Particles {
    #[inline]
    pub fn at_mut(&mut self, index: usize) -> Pushable<'_> {
        Pushable {
            block: &mut self.blocks[index / LANES],
            lane: index % LANES,
            material: &self.materials[index],
        }
    }

    /// Visits every particle with its index, on all threads.
    #[inline]
    pub fn each_mut(&mut self, workers: &Workers, visit: impl Fn(usize, Pushable) + Sync) {
        let jobs = self.blocks.chunks_mut(JOB / LANES).zip(self.materials.chunks(JOB)).enumerate();
        workers.run(jobs, |(job, (blocks, materials))| {
            for (index, material) in materials.iter().enumerate() {
                visit(
                    job * JOB + index,
                    Pushable { block: &mut blocks[index / LANES], lane: index % LANES, material },
                );
            }
        });
    }
}
