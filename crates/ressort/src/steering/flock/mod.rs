//! Flocks: particles that are steered in bulk by their neighbours.
//!
//! Each tick a flock's boids are copied into a neighbour grid of its own, and `rules` gives each a
//! new velocity from that copy. A flock reads another's grid to chase it or to flee.

mod def;
mod rules;

pub use def::{FlockDef, Reaction, Subject};

use super::lanes::Row;
use super::{Bodies, Driven, Scenery, Scratch};
use crate::error::Result;
use crate::handle::{Body, FlockId, Handles, Id, Maker, ParticleId};
use crate::saving::ensure;
use crate::spatial::{NeighbourGrid, Placed};
use glam::Vec2;
use rules::{Rules, Stimulus};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Boids to a job.
const JOB: usize = 2048;

/// A position and a velocity.
#[derive(Clone, Copy, Debug, Default)]
struct Boid(Row);

impl Placed for Boid {
    const ORDERED: bool = false;

    #[inline(always)]
    fn position(&self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }
}

impl Boid {
    #[inline(always)]
    fn velocity(&self) -> Vec2 {
        Vec2::new(self.0[2], self.0[3])
    }
}

/// Where a job leaves a boid's new velocity. The jobs' mailboxes lie among each other.
#[derive(Debug, Default)]
struct Mailbox([AtomicU32; 2]);

impl Mailbox {
    #[inline(always)]
    fn put(&self, x: f32, y: f32) {
        self.0[0].store(x.to_bits(), Relaxed);
        self.0[1].store(y.to_bits(), Relaxed);
    }

    #[inline(always)]
    fn get(&self) -> Vec2 {
        let [x, y] = &self.0;
        Vec2::new(f32::from_bits(x.load(Relaxed)), f32::from_bits(y.load(Relaxed)))
    }
}

/// A flock in a world.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Flock {
    def: FlockDef,
    reactions: Vec<Reaction>,
    /// Those that have been removed stay here until the next tick.
    members: Arc<Vec<ParticleId>>,
}

impl Flock {
    /// How its boids fly.
    pub fn def(&self) -> FlockDef {
        self.def
    }

    /// What they chase and flee.
    pub fn reactions(&self) -> &[Reaction] {
        &self.reactions
    }

    pub(crate) fn members(&self) -> &[ParticleId] {
        &self.members
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Flocks {
    handles: Handles<FlockId>,
    all: Vec<Flock>,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: Scratch<Workings>,
}

/// What is worked out in a tick, for each flock.
#[derive(Debug, Default)]
struct Workings {
    /// `seats` holds, since no particle has been removed and no flock has changed its members.
    seated: bool,
    /// The index of each member among the particles.
    seats: Vec<Vec<u32>>,
    grids: Vec<NeighbourGrid<Boid>>,
    /// The boids before they are sorted.
    boids: Vec<Vec<Boid>>,
    /// The new velocities, by the grids' slots.
    velocities: Vec<Vec<Mailbox>>,
}

impl Flocks {
    pub fn revive(&self, exists: impl Fn(Body) -> bool) -> Result<()> {
        ensure("flocks", self.handles.ids().len() == self.all.len())?;
        let members = self.all.iter().flat_map(Flock::members).filter(|&&id| exists(id.into()));
        let mut members: Vec<_> = members.map(|id| id.slot()).collect();
        members.sort_unstable();
        ensure("flocks", members.is_sorted_by(|a, b| a < b))?;
        self.all.iter().try_for_each(|flock| {
            flock.def.validate()?;
            flock.reactions.iter().try_for_each(Reaction::validate)
        })
    }

    pub fn add(&mut self, def: FlockDef, members: Vec<ParticleId>, maker: Maker) -> FlockId {
        self.unseat();
        self.all.push(Flock { def, reactions: Vec::new(), members: members.into() });
        self.handles.insert(maker)
    }

    pub fn remove(&mut self, id: FlockId) -> Result<Flock> {
        self.unseat();
        Ok(self.all.swap_remove(self.handles.remove(id)?))
    }

    pub fn ids(&self) -> &[FlockId] {
        self.handles.ids()
    }

    pub fn all(&self) -> &[Flock] {
        &self.all
    }

    pub fn get(&self, id: FlockId) -> Result<&Flock> {
        Ok(&self.all[self.handles.index(id)?])
    }

    pub fn redefine(&mut self, id: FlockId, def: FlockDef) -> Result<()> {
        def.validate()?;
        self.all[self.handles.index(id)?].def = def;
        Ok(())
    }

    pub fn enlist(&mut self, id: FlockId, members: &[ParticleId]) -> Result<()> {
        self.unseat();
        Arc::make_mut(&mut self.all[self.handles.index(id)?].members).extend(members);
        Ok(())
    }

    pub fn set_reactions(&mut self, id: FlockId, reactions: Vec<Reaction>) -> Result<()> {
        reactions.iter().try_for_each(Reaction::validate)?;
        self.all[self.handles.index(id)?].reactions = reactions;
        Ok(())
    }

    /// It must be called when a particle is removed, since another then takes its index.
    pub fn unseat(&mut self) {
        self.scratch.0.seated = false;
    }

    /// For each flock, the index of each of its boids among the particles.
    pub fn seats(&mut self, bodies: &impl Bodies) -> &[Vec<u32>] {
        let Workings { seated, seats, .. } = &mut self.scratch.0;
        if !std::mem::replace(seated, true) {
            seats.resize_with(self.all.len(), Vec::new);
            for (Flock { members, .. }, seats) in self.all.iter_mut().zip(&mut *seats) {
                seats.clear();
                seats.reserve_exact(members.len());
                seats.extend(members.iter().filter_map(|&id| bodies.seat(id)));
                if seats.len() < members.len() {
                    Arc::make_mut(members).retain(|&id| bodies.seat(id).is_some());
                }
            }
        }
        seats
    }

    /// Works out every boid's next velocity.
    pub fn decide(&mut self, bodies: &impl Bodies, scenery: Scenery) {
        self.seats(bodies);
        let (Workings { seats, grids, boids, velocities, .. }, workers) =
            (&mut self.scratch.0, scenery.workers);
        grids.resize_with(self.all.len(), NeighbourGrid::default);
        boids.resize_with(self.all.len(), Vec::new);
        velocities.resize_with(self.all.len(), Vec::new);
        for (index, flock) in self.all.iter().enumerate() {
            let (seats, boids) = (&seats[index], &mut boids[index]);
            boids.resize(seats.len(), Boid::default());
            let fill = |first: usize, boids: &mut [Boid]| {
                let boid = |at: Vec2, velocity: Vec2| Boid([at.x, at.y, velocity.x, velocity.y]);
                bodies.read_seats(&seats[first..][..boids.len()], boids, boid);
            };
            grids[index].sort(boids, &fill, scenery.wrap.limit(flock.def.radius), workers);
        }
        for (index, flock) in self.all.iter().enumerate() {
            let stimuli = flock.reactions.iter().filter_map(|reaction| {
                let stimulus = match reaction.subject {
                    Subject::Flock(id) => Stimulus::Many(&grids[self.handles.index(id).ok()?]),
                    Subject::Body(body) => Stimulus::One(bodies.pose(body)?.position),
                    Subject::Point(point) => Stimulus::One(point),
                };
                Some((stimulus, reaction))
            });
            let stimuli: SmallVec<[_; 16]> = stimuli.collect();
            let (grid, count) = (&grids[index], seats[index].len());
            let rules = Rules::new(&flock.def, grid, &stimuli, scenery);
            velocities[index].resize_with(count, Mailbox::default);
            workers.run((0..count).step_by(JOB), |first| {
                rules.apply(first..count.min(first + JOB), &velocities[index]);
            });
        }
    }

    /// Gives every boid the velocity that was decided for it.
    pub fn drive(&self, bodies: &mut impl Driven) {
        let Workings { seats, grids, velocities, .. } = &self.scratch.0;
        for ((seats, grid), velocities) in seats.iter().zip(grids).zip(velocities) {
            for (first, slots) in grid.slots_as_given() {
                let (seats, velocities) = (&seats[first..][..slots.len()], &velocities[first..]);
                bodies.drive_seats(seats, slots, |&slot| velocities[usize::from(slot)].get());
            }
        }
    }
}
