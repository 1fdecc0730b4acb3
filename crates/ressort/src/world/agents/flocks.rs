//! A world's flocks.

use super::self_propelled;
use crate::draw::Color;
use crate::error::{Check, Result};
use crate::handle::{FlockId, ParticleId};
use crate::particle::{Particle, ParticleDef};
use crate::steering::{Flock, FlockDef, Reaction, Subject};
use crate::world::World;
use glam::Vec2;

impl World {
    /// Adds a flock, with a boid at each position. With no velocities, they set off every way.
    ///
    /// A boid is a particle that is not solid. It wraps with the [`Room`](crate::Room), and turns
    /// away from walls. Removing the flock removes its boids.
    pub fn add_flock(
        &mut self,
        def: FlockDef,
        positions: &[Vec2],
        velocities: &[Vec2],
    ) -> Result<FlockId> {
        def.validate()?;
        let members = self.hatch(&def, positions, velocities)?;
        Ok(self.state.agents.flocks.add(def, members, self.lineage.maker()))
    }

    /// Adds more boids to a flock.
    pub fn add_boids(
        &mut self,
        id: FlockId,
        positions: &[Vec2],
        velocities: &[Vec2],
    ) -> Result<()> {
        let members = self.hatch(&self.flock(id)?.def(), positions, velocities)?;
        self.state.agents.flocks.enlist(id, &members)
    }

    fn hatch(
        &mut self,
        def: &FlockDef,
        positions: &[Vec2],
        velocities: &[Vec2],
    ) -> Result<Vec<ParticleId>> {
        let (check, paired) = (Check("flock"), velocities.len() == positions.len());
        check.that(
            "velocities",
            paired || velocities.is_empty(),
            "must be one for each position",
        )?;
        positions.iter().try_for_each(|&position| check.vector("positions", position))?;
        velocities.iter().try_for_each(|&velocity| check.vector("velocities", velocity))?;
        let boids = positions.iter().enumerate().map(|(index, &position)| ParticleDef {
            velocity: velocities.get(index).copied().unwrap_or_default(),
            solid: false,
            ..dressed(self_propelled(position), def)
        });
        Ok(self.add_particles(boids)?.to_vec())
    }

    /// A flock, to be read.
    pub fn flock(&self, id: FlockId) -> Result<&Flock> {
        self.state.agents.flocks.get(self.lineage.check(id)?)
    }

    /// Every flock.
    pub fn flocks(&self) -> impl ExactSizeIterator<Item = (FlockId, &Flock)> {
        self.state.agents.flocks.ids().iter().copied().zip(self.state.agents.flocks.all())
    }

    /// A flock's boids, in the order in which they were added.
    pub fn boids(&self, id: FlockId) -> Result<impl Iterator<Item = (ParticleId, Particle<'_>)>> {
        let members = self.flock(id)?.members().iter();
        Ok(members.filter_map(|&id| Some((id, self.particle(id).ok()?))))
    }

    /// Changes a flock's weights or anything else. Start from [`Flock::def`].
    pub fn redefine_flock(&mut self, id: FlockId, def: FlockDef) -> Result<()> {
        let old = self.flock(id)?.def();
        self.state.agents.flocks.redefine(id, def)?;
        let looks = |def: &FlockDef| (def.body_radius(), def.mask, def.color);
        if looks(&old) != looks(&def) {
            let boids = self.boids(id)?.map(|(id, boid)| (id, dressed(boid.def(), &def)));
            for (id, boid) in boids.collect::<Vec<_>>() {
                self.redefine_particle(id, boid)?;
            }
        }
        Ok(())
    }

    /// Sets what a flock's boids chase and flee. Other flocks are otherwise nothing to them.
    pub fn set_reactions(
        &mut self,
        id: FlockId,
        reactions: impl IntoIterator<Item = Reaction>,
    ) -> Result<()> {
        let reactions: Vec<_> = reactions.into_iter().collect();
        reactions.iter().try_for_each(|reaction| match reaction.subject {
            Subject::Flock(other) => self.lineage.check(other).map(drop),
            Subject::Body(body) => self.check_lineage(body),
            Subject::Point(_) => Ok(()),
        })?;
        self.state.agents.flocks.set_reactions(self.lineage.check(id)?, reactions)
    }

    pub(in crate::world) fn has_flock(&self, id: FlockId) -> bool {
        self.flock(id).is_ok()
    }

    pub(in crate::world) fn remove_flock(&mut self, id: FlockId) -> Result<()> {
        let flock = self.state.agents.flocks.remove(self.lineage.check(id)?)?;
        for &boid in flock.members().iter().rev() {
            if self.contains(boid) {
                self.remove(boid)?;
            }
        }
        Ok(())
    }
}

/// A particle with the size, mask and colour of a flock's boids.
fn dressed(particle: ParticleDef, def: &FlockDef) -> ParticleDef {
    let color = def.color.or(Some(Color::BOID));
    ParticleDef { radius: def.body_radius(), mask: def.mask, color, ..particle }
}
