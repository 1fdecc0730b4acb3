//! How fields and agents read and push particles in bulk.

use super::def::Materials;
use super::flight::{Block, LANES};
use super::{Particle, Particles};
use crate::parallel::Workers;
use glam::Vec2;
use std::ops::Range;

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
        wake_if_resting(self.block, self.lane);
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

#[inline]
fn wake_if_resting(block: &mut Block, lane: usize) {
    if block.rests(lane) {
        block.wake(lane);
    }
}

/// Visits seats a whole block at a time where they fill one in order, as most do, and else singly:
/// the place of the first in the list, its block, and the lanes.
#[inline(always)]
fn by_blocks(seats: &[u32], mut visit: impl FnMut(usize, usize, Range<usize>)) {
    let mut at = 0;
    while let Some(&seat) = seats.get(at) {
        let (block, lane) = (seat as usize / LANES, seat as usize % LANES);
        let fill_block = |next: &[u32; LANES]| {
            (0..LANES).fold(0, |off, lane| off | next[lane] ^ (seat | lane as u32)) == 0
        };
        if lane == 0 && seats[at..].first_chunk().is_some_and(fill_block) {
            visit(at, block, 0..LANES);
            at += LANES;
        } else {
            visit(at, block, lane..lane + 1);
            at += 1;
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

    /// Writes the position and velocity of the particle in each seat, which is its index.
    pub fn read_motions<T>(&self, seats: &[u32], to: &mut [T], make: impl Fn(Vec2, Vec2) -> T) {
        by_blocks(
            seats,
            #[inline(always)]
            |first, block, lanes| {
                let block = &self.blocks[block];
                for (item, lane) in to[first..][..lanes.len()].iter_mut().zip(lanes) {
                    *item = make(block.position(lane), block.velocity(lane));
                }
            },
        );
    }

    /// [`Pushable::set_velocity`] for each seat, but those that are past the last particle.
    pub fn set_velocities<T>(&mut self, seats: &[u32], from: &[T], velocity: impl Fn(&T) -> Vec2) {
        by_blocks(
            seats,
            #[inline(always)]
            |first, block, lanes| {
                let Some(block) = self.blocks.get_mut(block) else { return };
                for (item, lane) in from[first..][..lanes.len()].iter().zip(lanes.clone()) {
                    block.set_motion(lane, block.position(lane), velocity(item));
                }
                if lanes.clone().fold(false, |any, lane| any | block.rests(lane)) {
                    lanes.for_each(|lane| wake_if_resting(block, lane));
                }
            },
        );
    }

    /// Visits those in these seats, but past the last particle, that are not between two corners.
    pub fn each_outside(
        &mut self,
        seats: &[u32],
        (min, max): (Vec2, Vec2),
        visit: &mut dyn FnMut(&mut Self, usize),
    ) {
        let is_outside = |Vec2 { x, y }| (x < min.x) | (x > max.x) | (y < min.y) | (y > max.y);
        by_blocks(
            seats,
            #[inline(always)]
            |_, number, lanes| {
                let Some(block) = self.blocks.get(number) else { return };
                if lanes.clone().fold(false, |any, lane| any | is_outside(block.position(lane))) {
                    for index in lanes.map(|lane| number * LANES + lane) {
                        if is_outside(self.at(index).position()) {
                            visit(self, index);
                        }
                    }
                }
            },
        );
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
