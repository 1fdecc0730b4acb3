//! A world's particles.

use super::{State, World};
use crate::draw::DrawList;
use crate::error::{Check, Result};
use crate::geometry::Bounds;
use crate::handle::{Id, ParticleId};
use crate::particle::{Particle, ParticleDef};
use crate::terrain::Stage;
use glam::Vec2;

impl World {
    /// Adds a particle.
    pub fn add_particle(&mut self, def: ParticleDef) -> Result<ParticleId> {
        self.add_particles([def]).map(|ids| ids[0])
    }

    /// Adds many particles: all of them, or none if one is refused.
    pub fn add_particles<Defs>(&mut self, defs: Defs) -> Result<&[ParticleId]>
    where
        Defs: IntoIterator<Item = ParticleDef, IntoIter: ExactSizeIterator>,
    {
        self.state.particles.add(defs.into_iter(), &self.state.setting, self.lineage.maker())
    }

    #[inline]
    pub(super) fn particle_index(&self, id: ParticleId) -> Result<usize> {
        self.state.particles.index_of(self.lineage.check(id)?)
    }

    /// A particle, to be read.
    #[inline]
    pub fn particle(&self, id: ParticleId) -> Result<Particle<'_>> {
        Ok(self.state.particles.at(self.particle_index(id)?))
    }

    /// Every particle.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = (ParticleId, Particle<'_>)> {
        self.state.particles.ids().iter().copied().zip(self.state.particles.all())
    }

    /// Changes anything about a particle. Start from [`Particle::def`].
    pub fn redefine_particle(&mut self, id: ParticleId, def: ParticleDef) -> Result<()> {
        let index = self.particle_index(id)?;
        self.state.particles.redefine(index, &def, &self.state.setting)?;
        self.teleport(id, def.position)
    }

    /// Changes a particle's momentum by this much.
    pub fn apply_impulse(&mut self, id: ParticleId, impulse: impl Into<Vec2>) -> Result<()> {
        let (particle, impulse) = (self.particle(id)?, impulse.into());
        Check(ParticleId::NAME).vector("impulse", impulse)?;
        self.set_velocity(id, particle.velocity() + impulse / particle.mass())
    }

    pub(super) fn draw_particles(&self, list: &mut DrawList, view: &Bounds, blend: f32) {
        self.state.particles.draw(&mut list.particles, view, blend);
    }

    /// The particles' phase of a tick.
    pub(super) fn move_particles(&mut self) {
        let State { terrain, setting, particles, .. } = &mut self.state;
        particles.step(Stage { terrain, setting }, &self.workers, &mut self.reports);
    }
}
