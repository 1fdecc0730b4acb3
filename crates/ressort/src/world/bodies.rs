//! What characters and particles have in common.

use super::{State, World};
use crate::error::{Check, Result};
use crate::event::Zone;
use crate::handle::{Body, CharacterId, Id, ParticleId};
use crate::terrain::Stage;
use glam::{DVec2, Vec2};

impl World {
    /// Sets the velocity of a character or a particle.
    #[inline]
    pub fn set_velocity(&mut self, body: impl Into<Body>, velocity: impl Into<Vec2>) -> Result<()> {
        match body.into() {
            Body::Character(id) => self.state.characters.set_velocity(
                self.lineage.check(id)?,
                velocity.into(),
                &self.state.setting,
            ),
            Body::Particle(id) => {
                let index = self.particle_index(id)?;
                self.state.particles.set_velocity(index, velocity.into())
            }
        }
    }

    /// Changes the momentum of a character or a particle by this much.
    pub fn apply_impulse(&mut self, body: impl Into<Body>, impulse: impl Into<Vec2>) -> Result<()> {
        let (body, impulse) = (body.into(), impulse.into());
        let (name, velocity, mass) = match body {
            Body::Character(id) => {
                self.character(id).map(|it| (CharacterId::NAME, it.velocity(), it.def().mass))?
            }
            Body::Particle(id) => {
                self.particle(id).map(|it| (ParticleId::NAME, it.velocity(), it.mass()))?
            }
        };
        Check(name).vector("impulse", impulse)?;
        self.set_velocity(body, velocity + impulse / mass)
    }

    /// Puts the centre of a character or a particle here, with no sweep. It keeps its velocity.
    pub fn teleport(&mut self, body: impl Into<Body>, position: impl Into<Vec2>) -> Result<()> {
        let (body, position) = (body.into(), position.into());
        let (number, from): (usize, DVec2) = match body {
            Body::Character(id) => {
                let index = self.character_index(id)?;
                Check(CharacterId::NAME).vector("position", position)?;
                let State { terrain, setting, characters, .. } = &mut self.state;
                let from = characters.all()[index].exact_position();
                characters.place(index, position.as_dvec2(), Stage { terrain, setting });
                (index, from)
            }
            Body::Particle(id) => {
                let index = self.particle_index(id)?;
                Check(ParticleId::NAME).vector("position", position)?;
                let from = self.state.particles.at(index).position().as_dvec2();
                self.state.particles.teleport(index, position);
                (self.state.characters.ids().len() + index, from)
            }
        };
        self.state.strays.remove(&body);
        self.reports.all.bend(body, position.as_dvec2(), true);
        self.sweep_zones_now(number, from);
        Ok(())
    }

    /// The zones that a body is in, in the order in which it entered them.
    pub fn zones_of(&self, body: impl Into<Body>) -> Result<impl Iterator<Item = Zone>> {
        let body = body.into();
        self.check_body(body)?;
        Ok(self.state.occupancy.zones_of(body))
    }

    pub(super) fn check_body(&self, body: Body) -> Result<()> {
        match body {
            Body::Character(id) => self.character_index(id).map(drop),
            Body::Particle(id) => self.particle_index(id).map(drop),
        }
    }

    pub(super) fn remove_body(&mut self, body: Body) -> Result<()> {
        self.check_body(body)?;
        self.dismiss(body);
        self.leave_fields(body);
        self.unlink(body);
        self.state.strays.remove(&body);
        self.state.occupancy.forget(body, &mut self.reports.all.events);
        match body {
            Body::Character(id) => self.state.characters.remove(id),
            Body::Particle(id) => self.state.particles.remove(id),
        }
    }
}
