//! A world's characters.

use super::{State, World};
use crate::character::{Character, CharacterDef, Input, Move, Response};
use crate::error::{Check, Result};
use crate::handle::{CharacterId, Id};
use crate::terrain::Stage;
use glam::Vec2;

impl World {
    /// Adds a character.
    pub fn add_character(&mut self, def: impl Into<CharacterDef>) -> Result<CharacterId> {
        let State { terrain, setting, characters, .. } = &mut self.state;
        characters.add(def.into(), Stage { terrain, setting }, self.lineage.maker())
    }

    #[inline(always)]
    pub(super) fn character_index(&self, id: CharacterId) -> Result<usize> {
        self.state.characters.index_of(self.lineage.check(id)?)
    }

    /// A character, to be read.
    #[inline(always)]
    pub fn character(&self, id: CharacterId) -> Result<&Character> {
        Ok(&self.state.characters.all()[self.character_index(id)?])
    }

    /// A character's controller, with the values that were worked out for those left unset. Only
    /// a jump's time and a top-down acceleration stay unset, since that is a choice of its own.
    pub fn controller_in_effect(&self, id: CharacterId) -> Result<Option<crate::Controller>> {
        Ok(self.character(id)?.controller_in_effect(&self.state.setting))
    }

    /// Every character.
    pub fn characters(&self) -> impl ExactSizeIterator<Item = (CharacterId, &Character)> {
        self.state.characters.ids().iter().copied().zip(self.state.characters.all())
    }

    /// Changes a character's size, controller or anything else. Start from [`Character::def`].
    pub fn redefine_character(&mut self, id: CharacterId, def: CharacterDef) -> Result<()> {
        let State { terrain, setting, characters, .. } = &mut self.state;
        characters.redefine(self.lineage.check(id)?, def, Stage { terrain, setting })?;
        self.refit_agent(id.into());
        self.state.strays.remove(&id.into());
        Ok(())
    }

    /// Sets the controls that a character's player holds. They stay held until they are set again.
    #[inline(always)]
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
        // Apart from the result, so that a stride's hit costs nothing to a caller who ignores it.
        let mut moved = Move::default();
        self.move_with_care(index, delta, None, &mut moved);
        Ok(moved)
    }

    /// [`move_character`](Self::move_character), with a response for this move alone.
    #[inline]
    pub fn move_character_as(
        &mut self,
        id: CharacterId,
        delta: impl Into<Vec2>,
        response: Response,
    ) -> Result<Move> {
        let (index, delta, mut moved) = (self.character_index(id)?, delta.into(), Move::default());
        Check(CharacterId::NAME).vector("move", delta)?;
        self.move_with_care(index, delta, Some(response), &mut moved);
        Ok(moved)
    }

    fn move_with_care(
        &mut self,
        index: usize,
        delta: Vec2,
        response: Option<Response>,
        moved: &mut Move,
    ) {
        let State { terrain, setting, characters, .. } = &mut self.state;
        let (stage, from) = (Stage { terrain, setting }, characters.all()[index].exact_position());
        characters.travel(index, (delta.as_dvec2(), response), stage, &mut self.reports.all, moved);
        if self.reports.all.keeps_bends {
            self.sweep_zones_now(index, from);
            while let Some((shoved, from)) = self.state.characters.shoved.pop() {
                self.sweep_zones_now(shoved, from);
            }
        }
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
}
