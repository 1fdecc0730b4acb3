//! A world's characters and particles.

use super::{State, World};
use crate::character::{Character, CharacterDef, Input, Move, Response};
use crate::error::{Check, Result};
use crate::event::Zone;
use crate::handle::{Body, CharacterId, Id, ParticleId};
use crate::particle::{Particle, ParticleDef};
use crate::terrain::Stage;
use glam::{DVec2, Vec2};

impl World {
    /// Adds a character.
    pub fn add_character(&mut self, def: impl Into<CharacterDef>) -> Result<CharacterId> {
        let State { terrain, setting, characters, .. } = &mut self.state;
        characters.add(def.into(), Stage { terrain, setting }, self.lineage.maker())
    }

    #[inline(always)]
    fn character_index(&self, id: CharacterId) -> Result<usize> {
        self.state.characters.index_of(self.lineage.check(id)?)
    }

    /// A character, to be read.
    #[inline(always)]
    pub fn character(&self, id: CharacterId) -> Result<&Character> {
        Ok(&self.state.characters.all()[self.character_index(id)?])
    }

    /// Every character.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Character)> {
        self.state.characters.ids().iter().copied().zip(self.state.characters.all())
    }

    /// Changes a character's size, controller or anything else. Start from [`Character::def`].
    pub fn redefine_character(&mut self, id: CharacterId, def: CharacterDef) -> Result<()> {
        let State { terrain, setting, characters, .. } = &mut self.state;
        characters.redefine(self.lineage.check(id)?, def, Stage { terrain, setting })
    }

    /// Sets the controls that a character's player holds. They stay held until they are set again.
    #[inline]
    pub fn set_input(&mut self, id: CharacterId, input: Input) -> Result<()> {
        self.state.characters.set_input(self.lineage.check(id)?, input)
    }

    /// Moves a character by `delta` at once, as far as its surroundings allow, and says what it met.
    #[inline(always)]
    pub fn move_character(&mut self, id: CharacterId, delta: impl Into<Vec2>) -> Result<Move> {
        let (index, delta) = (self.character_index(id)?, delta.into());
        Check(CharacterId::NAME).vector("move", delta)?;
        let State { terrain, characters, .. } = &mut self.state;
        if !self.reports.all.keeps_bends
            && let Some(moved) = characters.stride(index, delta.as_dvec2(), terrain)
        {
            return Ok(moved);
        }
        self.move_character_with(id, delta, None)
    }

    /// [`move_character`](Self::move_character), with a response for this move alone.
    #[inline]
    pub fn move_character_as(
        &mut self,
        id: CharacterId,
        delta: impl Into<Vec2>,
        response: Response,
    ) -> Result<Move> {
        self.move_character_with(id, delta.into(), Some(response))
    }

    fn move_character_with(
        &mut self,
        id: CharacterId,
        delta: Vec2,
        response: Option<Response>,
    ) -> Result<Move> {
        let index = self.character_index(id)?;
        Check(CharacterId::NAME).vector("move", delta)?;
        let State { terrain, setting, characters, .. } = &mut self.state;
        let (stage, from) = (Stage { terrain, setting }, characters.all()[index].exact_position());
        let moved =
            characters.travel(index, delta.as_dvec2(), response, stage, &mut self.reports.all);
        self.sweep_zones_now(index, from);
        Ok(moved)
    }

    /// What a move would do, with this response or the character's own. Nothing changes.
    pub fn check_move(
        &self,
        id: CharacterId,
        delta: impl Into<Vec2>,
        response: Option<Response>,
    ) -> Result<Move> {
        let (index, delta) = (self.character_index(id)?, delta.into());
        Check(CharacterId::NAME).vector("move", delta)?;
        let State { terrain, setting, characters, .. } = &self.state;
        Ok(characters.rehearse(index, delta.as_dvec2(), response, Stage { terrain, setting }))
    }

    /// Lets a character fall through the one-way floor that it stands on. Says whether it was on one.
    pub fn drop_through(&mut self, id: CharacterId) -> Result<bool> {
        let index = self.character_index(id)?;
        let State { terrain, setting, characters, .. } = &mut self.state;
        Ok(characters.drop_through(index, Stage { terrain, setting }))
    }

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
    fn particle_index(&self, id: ParticleId) -> Result<usize> {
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
        self.reports.all.bend(body, position.as_dvec2(), true);
        self.sweep_zones_now(number, from);
        Ok(())
    }

    /// The zones that a body is in, in the order in which it entered them.
    pub fn zones_of(&self, body: impl Into<Body>) -> Result<impl Iterator<Item = Zone>> {
        let body = body.into();
        match body {
            Body::Character(id) => self.character_index(id)?,
            Body::Particle(id) => self.particle_index(id)?,
        };
        Ok(self.state.occupancy.zones_of(body))
    }
}
