//! A world's particles.

use super::{State, World};
use crate::draw::DrawList;
use crate::error::Result;
use crate::event::Event;
use crate::geometry::Bounds;
use crate::handle::ParticleId;
use crate::particle::{Anchor, ContactPoint, Energy, Particle, ParticleDef, Shove, Visitor};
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
    #[inline]
    pub fn particles(&self) -> impl ExactSizeIterator<Item = (ParticleId, Particle<'_>)> {
        self.state.particles.ids().iter().copied().zip(self.state.particles.all())
    }

    /// Where particles touch terrain, each other and soft edges, as the last tick left them. It is
    /// worked out at this call, at a cost in step with the particles.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = ContactPoint> + use<> {
        let State { particles, terrain, setting, .. } = &self.state;
        particles.contacts(Stage { terrain, setting }).into_iter()
    }

    /// The centres of all the [`particles`](Self::particles) at once, as any kind of vector.
    pub fn particle_positions<P: From<Vec2>>(&self) -> Vec<P> {
        self.state.particles.positions(self.workers.simd)
    }

    /// The centres of these particles at once. Any that is not in this world is left out.
    #[doc(hidden)]
    pub fn positions_of<P: From<Vec2>>(&self, ids: &[ParticleId]) -> Vec<P> {
        self.state.particles.positions_of(ids, &self.lineage, self.workers.simd)
    }

    /// Changes anything about a particle. Start from [`Particle::def`].
    pub fn redefine_particle(&mut self, id: ParticleId, def: ParticleDef) -> Result<()> {
        let index = self.particle_index(id)?;
        let before = self.state.particles.at(index);
        if def == (ParticleDef { color: def.color, ..before.def() }) {
            self.state.particles.recolor(index, def.color);
            return Ok(());
        }
        let previous =
            if before.position() == def.position { before.previous() } else { def.position };
        self.state.particles.redefine(index, &def, &self.state.setting)?;
        self.refit_agent(id.into());
        self.teleport(id, def.position)?;
        // One that stays where it is goes on being drawn between its last two places.
        self.state.particles.at_mut(index).place(previous, def.position);
        Ok(())
    }

    /// Removes many particles: all of them, or none if a handle is refused.
    pub fn remove_particles(&mut self, ids: impl AsRef<[ParticleId]>) -> Result<()> {
        let ids = ids.as_ref();
        ids.iter().try_for_each(|&id| self.particle_index(id).map(drop))?;
        // A handle may be listed twice.
        ids.iter().for_each(|&id| drop(self.remove_body(id.into())));
        Ok(())
    }

    /// Whether piles and soft bodies that have come to rest may sleep. They may by default.
    pub fn set_sleeping(&mut self, allowed: bool) {
        self.state.particles.set_sleeping(allowed);
    }

    /// The energy and momentum of all particles, links and soft bodies.
    pub fn energy(&self) -> Energy {
        self.energy_at(0..self.particles().len())
    }

    /// The energy and momentum of these particles, such as those of one soft body. A spring counts
    /// with the particle at its first end.
    pub fn energy_of(&self, ids: impl IntoIterator<Item = ParticleId>) -> Result<Energy> {
        let mut refusal = Ok(());
        let index = |id| self.particle_index(id).map_err(|error| refusal = Err(error)).ok();
        let energy = self.energy_at(ids.into_iter().map_while(index));
        refusal.map(|()| energy)
    }

    fn energy_at(&self, indices: impl Iterator<Item = usize>) -> Energy {
        let State { particles, setting, .. } = &self.state;
        particles.energy(indices, setting.gravity, |anchor| self.anchor_position(anchor).ok())
    }

    pub(super) fn draw_particles(&self, list: &mut DrawList, view: &Bounds, blend: f32) {
        self.state.particles.draw(&mut list.particles, view, blend, |anchor| match anchor {
            Anchor::Solid(id, offset) => {
                Some(self.solid(id).ok()?.blended_position(blend) + offset)
            }
            Anchor::Character(id, offset) => {
                Some(self.character(id).ok()?.blended_position(blend) + offset)
            }
            _ => self.anchor_position(anchor).ok(),
        });
    }

    /// The particles' phase of a tick, and what it does to characters.
    pub(super) fn move_particles(&mut self) {
        let State { terrain, setting, particles, characters, fields, .. } = &mut self.state;
        let (stage, half_kick) = (Stage { terrain, setting }, |index| fields.second_kick(index));
        let visitors = characters.ids().iter().zip(characters.all()).map(|(&id, character)| {
            let it = character.presence(setting.dt);
            let (from, to, mass, layers, mask) = (it.from, it.to, it.mass, it.layers, it.mask);
            let (shape, stands) = (it.shape.clone(), it.stands);
            Visitor {
                id,
                shape,
                from,
                to,
                mass,
                layers,
                mask,
                stands,
                still: false,
                last_seen: from,
            }
        });
        let half_kick = fields.was_active.then_some(&half_kick as _);
        for shove in particles.step(stage, visitors, half_kick, &self.workers, &mut self.reports) {
            let Shove { index, shift, velocity, change, floor, lands } = *shove;
            let report = &mut self.reports.all;
            let aloft =
                characters.give_way_to_soft(index, shift, (velocity, change), floor, stage, report);
            characters.all()[index].report_if_astray(characters.ids()[index], report);
            if let Some(hit) = floor.filter(|_| lands && aloft) {
                let (character, speed) =
                    (characters.ids()[index], (change - velocity).dot(hit.normal));
                report.events.push(Event::Landed { character, hit, speed });
            }
        }
    }
}
