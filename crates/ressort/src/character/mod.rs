//! Characters: boxes and discs that move by sweeps, with or without a controller.
//!
//! While no character is solid they cannot affect each other, and are stepped on all threads. Once
//! one is, they move one after another, each among the others as they then stand.
//!
//! A move takes the first of four ways that applies: a stride within the `leeway` that an earlier
//! move found; a slide `on_tiles`; an `unhindered` flight or walk; the general `slide`.

mod assist;
mod body;
mod by_hand;
mod coupling;
mod def;
mod gait;
mod input;
mod leeway;
mod listener;
mod on_tiles;
mod platformer;
mod ride;
mod slide;
mod step;
mod surroundings;
mod survey;
mod sway;
mod tick;
mod top_down;
mod travel;
mod unhindered;

pub use body::Character;
pub use by_hand::Move;
pub use def::{CharacterDef, Controller, Response};
pub use input::Input;
pub use platformer::Platformer;
pub(crate) use surroundings::Company;
pub(crate) use sway::{Exposure, Sway};
pub use top_down::TopDown;

use crate::error::Result;
use crate::handle::{CharacterId, Collider, Handles, Maker, SolidId};
use crate::report::Report;
use crate::saving::ensure;
use crate::setting::Setting;
use crate::terrain::{Probe, Stage};
use body::State;
use def::{CHECK, Profile};
use glam::{DVec2, Vec2};
use leeway::Leeway;
use listener::Hits;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use surroundings::{Index, Shoves, Surroundings};
use travel::Actor;

/// A new character shares its profile with one of this many before it, if they are alike.
const RECENT_PROFILES: usize = 8;

#[derive(Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Characters {
    handles: Handles<CharacterId>,
    bodies: Vec<Character>,
    /// Added since the last tick, perhaps before their floors were.
    newcomers: Vec<CharacterId>,
    #[cfg_attr(feature = "serde", serde(skip))]
    solid_count: usize,
    /// Built when something first needs to find characters by place, and kept up from then on.
    #[cfg_attr(feature = "serde", serde(skip))]
    index: OnceLock<Index>,
    /// How far each solid character has been moved or pushed by hand since the last tick, which
    /// then moves those who stand on it.
    hand_moved: BTreeMap<CharacterId, DVec2>,
    /// Whom the last action pushed, by index, and from where.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub shoved: Vec<(usize, DVec2)>,
    /// One for each character, or none at all after a copy.
    #[cfg_attr(feature = "serde", serde(skip))]
    leeways: Vec<Leeway>,
    /// Scratch: where each was before its own move.
    #[cfg_attr(feature = "serde", serde(skip))]
    starts: Vec<DVec2>,
}

impl Clone for Characters {
    fn clone(&self) -> Self {
        // Solid characters need it in every tick; otherwise it is made again if it is asked for.
        let index = if self.solid_count > 0 { self.index.clone() } else { OnceLock::new() };
        Self {
            handles: self.handles.clone(),
            bodies: self.bodies.clone(),
            newcomers: self.newcomers.clone(),
            solid_count: self.solid_count,
            index,
            hand_moved: self.hand_moved.clone(),
            shoved: Vec::new(),
            leeways: Vec::new(),
            starts: Vec::new(),
        }
    }
}

impl Characters {
    pub fn add(&mut self, def: CharacterDef, stage: Stage, maker: Maker) -> Result<CharacterId> {
        let (position, velocity, def) = def.split()?;
        let profile = self.profile_for(def, stage.setting);
        self.count_solid(profile.solid);
        self.bodies.push(Character { state: State { velocity, ..State::default() }, profile });
        let id = self.handles.insert(maker);
        self.place(self.bodies.len() - 1, position, stage);
        self.newcomers.push(id);
        Ok(id)
    }

    /// Gives a character a new definition. It keeps its handle, its input and its timers.
    pub fn redefine(&mut self, id: CharacterId, def: CharacterDef, stage: Stage) -> Result<()> {
        let index = self.handles.index(id)?;
        let stays = def.shape == self.bodies[index].def().shape;
        let (position, velocity, def) = def.split()?;
        let profile = self.profile_for(def, stage.setting);
        self.count_solid(profile.solid);
        let body = &mut self.bodies[index];
        self.solid_count -= usize::from(body.profile.solid);
        (body.profile, body.state.velocity) = (profile, velocity);
        body.state.memory.depth = Default::default();
        if !matches!(body.profile.drive, def::Drive::Platformer(_)) {
            body.state.memory = Default::default();
        }
        self.leeways.get_mut(index).into_iter().for_each(Leeway::forget);
        self.index.get_mut().into_iter().for_each(|index| index.remove(id));
        if stays {
            self.reindex(index)
        } else {
            self.place(index, position, stage)
        }
        Ok(())
    }

    /// Works out every profile again, for a world whose gravity has changed.
    pub fn retune(&mut self, setting: &Setting) {
        let mut last: Option<(Arc<Profile>, Arc<Profile>)> = None;
        for body in &mut self.bodies {
            let known = last.take().filter(|(old, _)| old.def == body.profile.def);
            let tuned =
                || (body.profile.clone(), Profile::new(body.profile.def.clone(), setting).into());
            body.profile = last.insert(known.unwrap_or_else(tuned)).1.clone();
        }
    }

    pub fn revive(&mut self, setting: &Setting) -> Result<()> {
        let moved_live = self.hand_moved.keys().all(|&id| self.index_of(id).is_ok());
        ensure("characters", self.ids().len() == self.bodies.len() && moved_live)?;
        self.retune(setting);
        self.solid_count = self.bodies.iter().filter(|body| body.profile.solid).count();
        Ok(())
    }

    fn profile_for(&self, def: CharacterDef, setting: &Setting) -> Arc<Profile> {
        let mut recent = self.bodies.iter().rev().take(RECENT_PROFILES).map(|body| &body.profile);
        recent
            .find(|profile| profile.def == def)
            .cloned()
            .unwrap_or_else(|| Profile::new(def, setting).into())
    }

    pub fn remove(&mut self, id: CharacterId) -> Result<()> {
        let index = self.handles.remove(id)?;
        self.hand_moved.remove(&id);
        self.fill_leeways();
        self.leeways.swap_remove(index);
        let body = self.bodies.swap_remove(index);
        self.solid_count -= usize::from(body.profile.solid);
        self.index.get_mut().into_iter().for_each(|index| index.remove(id));
        Ok(())
    }

    fn count_solid(&mut self, solid: bool) {
        // A leeway along a slope was found with no thought of company.
        if solid && self.solid_count == 0 {
            self.leeways.clear();
        }
        self.solid_count += usize::from(solid);
    }

    #[inline(always)]
    fn fill_leeways(&mut self) {
        if self.leeways.len() != self.bodies.len() {
            self.leeways.resize(self.bodies.len(), Leeway::default());
        }
    }

    #[inline]
    pub fn ids(&self) -> &[CharacterId] {
        self.handles.ids()
    }

    #[inline]
    pub fn all(&self) -> &[Character] {
        &self.bodies
    }

    #[inline]
    pub fn index_of(&self, id: CharacterId) -> Result<usize> {
        self.handles.index(id)
    }

    #[inline(always)]
    pub fn set_input(&mut self, id: CharacterId, input: Input) -> Result<()> {
        let pad = &mut self.bodies[self.handles.index(id)?].state.pad;
        if !pad.holds(input) {
            CHECK.vector("input", Vec2::new(input.x, input.y))?;
            pad.set(input);
        }
        Ok(())
    }

    #[inline]
    pub fn set_velocity(
        &mut self,
        id: CharacterId,
        velocity: Vec2,
        setting: &Setting,
    ) -> Result<()> {
        CHECK.vector("velocity", velocity)?;
        let state = &mut self.bodies[self.handles.index(id)?].state;
        // A new run replaces the part that came from a floor; a new rise is not a jump to be cut.
        let change = (velocity - state.velocity).as_dvec2();
        state.drift *= f32::from(change.dot(setting.right) == 0.0);
        state.memory.jumping &= change.dot(setting.up) == 0.0;
        state.velocity = velocity;
        Ok(())
    }

    /// Puts a character somewhere with no sweep, and finds what it stands on there.
    pub fn place(&mut self, index: usize, position: DVec2, stage: Stage) {
        let state = &mut self.bodies[index].state;
        *state = State {
            position,
            previous: position,
            floor: None,
            sides: Default::default(),
            ..*state
        };
        self.find_floor(index, stage);
    }

    /// [`place`](Self::place), with all motion gone.
    pub fn halt(&mut self, index: usize, position: DVec2, stage: Stage) {
        let state = &mut self.bodies[index].state;
        *state = State { pad: state.pad, ..State::default() };
        self.place(index, position, stage);
    }

    /// Lets those added since the last tick find their floors, before any of those moves away.
    #[inline]
    pub fn seat_newcomers(&mut self, stage: Stage) {
        while let Some(id) = self.newcomers.pop() {
            self.handles.index(id).into_iter().for_each(|index| self.find_floor(index, stage));
        }
    }

    fn find_floor(&mut self, index: usize, stage: Stage) {
        self.act(index, stage, &mut Report::default(), None, |actor| {
            let (gait, State { position, velocity, floor, .. }) =
                (&actor.profile.gait, *actor.state);
            if gait.side_view && floor.is_none() && velocity.as_dvec2().dot(gait.up) <= 0.0 {
                actor.scene.ignore_any_mob(position);
                actor.keep_to_ground(position, None);
                (actor.state.position, actor.state.velocity) = (position, velocity);
            }
        });
    }

    /// Takes the floor from under those who stand on this solid.
    pub fn unseat(&mut self, solid: SolidId) {
        for body in
            self.bodies.iter_mut().filter(|body| body.floor() == Some(Collider::Solid(solid)))
        {
            body.state.floor = None;
        }
    }

    pub fn drop_through(&mut self, index: usize, stage: Stage) -> bool {
        let mut dropped = false;
        self.act(index, stage, &mut Report::default(), None, |actor| {
            dropped = actor.drop_through()
        });
        dropped
    }

    /// Lets one character act, among the others if any is solid.
    #[inline(always)]
    fn act(
        &mut self,
        index: usize,
        stage: Stage,
        report: &mut Report,
        hits: Option<&mut Hits>,
        action: impl FnOnce(&mut Actor),
    ) {
        self.fill_leeways();
        if self.solid_count == 0 {
            let who = (self.handles.ids()[index], &mut self.leeways[index]);
            self.bodies[index].act_alone(who, stage, report, hits, action);
        } else {
            let mut leeway = self.leeways[index];
            let outcome = self.try_out((index, &mut leeway), stage, report, hits, action);
            self.commit(index, leeway, outcome);
        }
        self.reindex(index);
    }

    #[inline(never)]
    fn commit(&mut self, index: usize, leeway: Leeway, (state, shoves): (State, Shoves)) {
        (self.bodies[index].state, self.leeways[index]) = (state, leeway);
        self.shoved.clear();
        for (shoved, at) in shoves {
            let from = std::mem::replace(&mut self.bodies[shoved].state.position, at);
            self.shoved.push((shoved, from));
            self.reindex(shoved);
        }
    }

    /// The state that an action would leave a character in, and whom it would push.
    #[inline(never)]
    fn try_out(
        &self,
        (index, leeway): (usize, &mut Leeway),
        stage: Stage,
        report: &mut Report,
        hits: Option<&mut Hits>,
        action: impl FnOnce(&mut Actor),
    ) -> (State, Shoves) {
        let Character { mut state, ref profile } = self.bodies[index];
        let company = (self.solid_count > 0).then(|| self.company());
        let mut scene = Surroundings::new(stage.terrain, company, index);

        let (id, setting) = (self.ids()[index], stage.setting);
        action(&mut Actor {
            id,
            state: &mut state,
            leeway,
            profile,
            scene: &mut scene,
            setting,
            report,
            hits,
        });
        (state, scene.shoves)
    }

    #[inline(always)]
    fn reindex(&mut self, index: usize) {
        if let Some(found) = self.index.get_mut() {
            found.follow(self.handles.ids()[index], &self.bodies[index]);
        }
    }

    pub fn company(&self) -> Company<'_> {
        let index = self.index.get_or_init(|| {
            let mut index = Index::default();
            self.ids().iter().zip(&self.bodies).for_each(|(&id, body)| index.follow(id, body));
            index
        });
        Company { bodies: &self.bodies, handles: &self.handles, index }
    }
}

impl Character {
    #[inline(always)]
    fn act_alone(
        &mut self,
        (id, leeway): (CharacterId, &mut Leeway),
        stage: Stage,
        report: &mut Report,
        hits: Option<&mut Hits>,
        action: impl FnOnce(&mut Actor),
    ) {
        let (state, profile, setting) = (&mut self.state, &*self.profile, stage.setting);
        let scene = &mut Surroundings::new(stage.terrain, None, 0);
        action(&mut Actor { id, state, leeway, profile, scene, setting, report, hits });
    }

    #[inline]
    pub(crate) fn exact_position(&self) -> DVec2 {
        self.state.position
    }

    /// Where its last tick began, where it is, and what to test zones with.
    #[inline]
    pub(crate) fn track(&self) -> (DVec2, DVec2, Probe<'_>) {
        (self.state.previous, self.state.position, self.profile.probe(self.state.position))
    }
}
