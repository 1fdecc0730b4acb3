//! Flocks: particles that are steered in bulk by their neighbours.
//!
//! Each tick a flock's boids are copied into a neighbour grid of its own, and `rules` gives each a
//! new velocity from that copy. A flock reads another's grid to chase it or to flee.

mod def;
mod rules;

pub use def::{FlockDef, Reaction, Subject};

use super::{Bodies, Pose, Scenery, Scratch};
use crate::error::Result;
use crate::handle::{Body, FlockId, Handles, Maker, ParticleId};
use crate::spatial::{NeighbourGrid, Placed};
use fearless_simd::dispatch;
use glam::Vec2;
use rules::{Rules, Stimulus};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::sync::Arc;

/// Boids to a job.
const JOB: usize = 2048;

impl Placed for Pose {
    #[inline(always)]
    fn position(&self) -> Vec2 {
        self.position
    }
}

/// A flock in a world.
#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Flocks {
    handles: Handles<FlockId>,
    all: Vec<Flock>,
    /// A particle has been removed since the last tick, and may have been a boid.
    thinned: bool,
    #[serde(skip)]
    grids: Scratch<Vec<NeighbourGrid<Pose>>>,
    /// For each flock, its positions while it is sorted, and then its new velocities.
    #[serde(skip)]
    vectors: Scratch<Vec<Vec<Vec2>>>,
}

impl Flocks {
    pub fn revive(&self, exists: impl Fn(Body) -> bool) -> Result<()> {
        let mut members = self.all.iter().flat_map(Flock::members);
        let embodied = self.thinned || members.all(|&id| exists(id.into()));
        crate::saving::ensure("flocks", embodied && self.handles.ids().len() == self.all.len())?;
        self.all.iter().try_for_each(|flock| flock.def.validate())
    }
    pub fn add(&mut self, def: FlockDef, members: Vec<ParticleId>, maker: Maker) -> FlockId {
        self.all.push(Flock { def, reactions: Vec::new(), members: members.into() });
        self.handles.insert(maker)
    }

    pub fn remove(&mut self, id: FlockId) -> Result<Flock> {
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
        Arc::make_mut(&mut self.all[self.handles.index(id)?].members).extend(members);
        Ok(())
    }

    pub fn set_reactions(&mut self, id: FlockId, reactions: Vec<Reaction>) -> Result<()> {
        reactions.iter().try_for_each(Reaction::validate)?;
        self.all[self.handles.index(id)?].reactions = reactions;
        Ok(())
    }

    pub fn note_removal(&mut self) {
        self.thinned = !self.all.is_empty();
    }

    /// Works out every boid's next velocity.
    pub fn decide(&mut self, bodies: &impl Bodies, scenery: Scenery) {
        let (Scratch(grids), Scratch(vectors)) = (&mut self.grids, &mut self.vectors);
        grids.resize_with(self.all.len(), NeighbourGrid::default);
        vectors.resize_with(self.all.len(), Vec::new);
        let thinned = std::mem::take(&mut self.thinned);
        for ((flock, grid), positions) in self.all.iter_mut().zip(&mut *grids).zip(&mut *vectors) {
            let is_there = |&id: &ParticleId| bodies.pose(id.into()).is_some();
            if thinned && !flock.members.iter().all(is_there) {
                Arc::make_mut(&mut flock.members).retain(is_there);
            }
            let pose = |id: ParticleId| bodies.pose(id.into()).unwrap_or_default();
            positions.reserve_exact(flock.members.len().saturating_sub(positions.len()));
            positions.resize(flock.members.len(), Vec2::ZERO);
            let jobs = positions.chunks_mut(4 * JOB).zip(flock.members.chunks(4 * JOB));
            scenery.workers.run(jobs, |(positions, members)| {
                positions.iter_mut().zip(members).for_each(|(at, &id)| *at = pose(id).position);
            });
            let reach = scenery.wrap.limit(flock.def.radius);
            grid.sort(reach, positions, |index| pose(flock.members[index]));
        }
        for ((flock, grid), velocities) in self.all.iter().zip(&*grids).zip(vectors) {
            let stimuli = flock.reactions.iter().filter_map(|reaction| {
                let stimulus = match reaction.subject {
                    Subject::Flock(id) => Stimulus::Many(&grids[self.handles.index(id).ok()?]),
                    Subject::Body(body) => Stimulus::One(bodies.pose(body)?.position),
                    Subject::Point(point) => Stimulus::One(point),
                };
                Some((stimulus, reaction))
            });
            let stimuli: SmallVec<[_; 16]> = stimuli.collect();
            let rules = Rules::new(&flock.def, grid, &stimuli, scenery);
            scenery.workers.run(velocities.chunks_mut(JOB).enumerate(), |(job, velocities)| {
                dispatch!(scenery.workers.simd, simd => rules.apply(simd, job * JOB, velocities));
            });
        }
    }

    /// Visits each boid with the velocity that was decided for it.
    #[inline]
    pub fn each_decision(&self, mut visit: impl FnMut(ParticleId, Vec2)) {
        for ((flock, grid), velocities) in self.all.iter().zip(&self.grids.0).zip(&self.vectors.0) {
            for (&id, &place) in flock.members.iter().zip(grid.places()) {
                visit(id, velocities[place as usize]);
            }
        }
    }
}
