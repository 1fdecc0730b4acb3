//! The store of agents and groups. `tick` has what they do in a step.
//!
//! An agent is a `Mind`, which is what it has been told, and a `Memory`, which a step changes. The
//! `Roll` finds it from its body, and its *seat* is its body's index among the particles.

mod behaviour;
mod def;
mod groups;
mod journey;
mod tick;
mod view;
mod wish;

pub use behaviour::{Behaviour, Target, Weighted};
pub use def::AgentDef;
pub use journey::Progress;
pub use view::Agent;

use super::avoidance::{Gait, Sign};
use super::navigation::{Atlas, Goal, Way};
use super::walls::Walls;
use super::{GroupDef, Pose, Scratch};
use crate::error::{Error, Result};
use crate::handle::{Body, GroupId, Id, Maker};
use crate::saving::ensure;
use crate::terrain::Terrain;
use glam::Vec2;
use groups::Groups;
use journey::{Gatherings, Journey};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use wish::Habits;
use xxhash_rust::xxh3::xxh3_64;

/// Which of an agent's limits were not given, and so follow from its other settings.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct LeftOut {
    max_speed: bool,
    max_acceleration: bool,
}

impl AgentDef {
    pub(crate) fn left_out(&self) -> LeftOut {
        LeftOut {
            max_speed: self.max_speed.is_none(),
            max_acceleration: self.max_acceleration.is_none(),
        }
    }
}

/// What an agent has been told. It seldom changes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Mind {
    body: Body,
    radius: f32,
    max_speed: f32,
    max_acceleration: f32,
    #[cfg_attr(feature = "serde", serde(default))]
    left_out: LeftOut,
    time_gap: f32,
    jam_density: Option<f32>,
    patience: f32,
    avoid: bool,
    mask: u32,
    goal: Option<Vec2>,
    group: Option<GroupId>,
    behaviours: Vec<Weighted>,
    /// A hash of where it is going.
    #[cfg_attr(feature = "serde", serde(skip))]
    party: f32,
}

impl Mind {
    fn new(body: Body, def: AgentDef, left_out: LeftOut) -> Self {
        let mut mind = Self {
            party: 0.0,
            body,
            radius: def.radius,
            max_speed: def.top_speed(),
            max_acceleration: def.acceleration(),
            left_out,
            time_gap: def.time_gap,
            jam_density: def.jam_density,
            patience: def.patience,
            avoid: def.avoid,
            mask: def.mask,
            goal: def.goal,
            group: def.group,
            behaviours: def.behaviours,
        };
        mind.join_party();
        mind
    }

    fn def(&self) -> AgentDef {
        AgentDef { behaviours: self.behaviours.clone(), ..self.bare_def() }
    }

    /// Its definition, with no behaviours.
    fn bare_def(&self) -> AgentDef {
        AgentDef {
            radius: self.radius,
            max_speed: Some(self.max_speed),
            max_acceleration: Some(self.max_acceleration),
            goal: self.goal,
            group: self.group,
            avoid: self.avoid,
            time_gap: self.time_gap,
            jam_density: self.jam_density,
            patience: self.patience,
            mask: self.mask,
            ..AgentDef::default()
        }
    }

    fn join_party(&mut self) {
        let of_point =
            |point: Vec2| u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits());
        let of_behaviour = |it: &Weighted| match (&it.behaviour, it.behaviour.target()) {
            (&Behaviour::Cruise(point), _) | (_, Some(&Target::Point(point))) => {
                Some(of_point(point))
            }
            (Behaviour::FollowPath { points, .. }, _) => points.last().copied().map(of_point),
            (_, Some(Target::Body(Body::Character(id)))) => Some(id.to_bits()),
            (_, Some(Target::Body(Body::Particle(id)))) => Some(id.to_bits()),
            _ => None,
        };
        let place = self.goal.map(of_point).or(self.group.map(|id| !id.to_bits()));
        let place = place.or_else(|| self.behaviours.iter().find_map(of_behaviour));
        self.party = (xxh3_64(&place.unwrap_or(0).to_le_bytes()) >> 40) as f32;
    }
}

/// All of a mind that most ticks need, in less than half its size.
#[derive(Clone, Copy, Debug)]
struct Brief {
    radius: f32,
    max_speed: f32,
    max_acceleration: f32,
    patience: f32,
    party: f32,
    mask: u32,
    goal: Option<Vec2>,
    avoid: bool,
    has_behaviours: bool,
    follows_group: bool,
}

impl Brief {
    fn of(mind: &Mind) -> Self {
        Self {
            radius: mind.radius,
            max_speed: mind.max_speed,
            max_acceleration: mind.max_acceleration,
            patience: mind.patience,
            party: mind.party,
            mask: mind.mask,
            goal: mind.goal,
            avoid: mind.avoid,
            has_behaviours: !mind.behaviours.is_empty(),
            follows_group: mind.goal.is_none() && mind.group.is_some(),
        }
    }
}

/// What an agent keeps from tick to tick.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Memory {
    journey: Journey,
    habits: Habits,
    sign: Sign,
    /// It has reached the end of the path that it follows.
    path_done: bool,
    /// Within a tick: it has still to look at its way.
    #[cfg_attr(feature = "serde", serde(skip))]
    is_lost: bool,
}

/// For characters and for particles, one more than the index of the agent in each slot, or zero.
#[derive(Clone, Debug, Default)]
struct Roll(Arc<[Vec<u32>; 2]>);

impl Roll {
    fn place_of(body: Body) -> (usize, usize) {
        match body {
            Body::Character(id) => (0, id.slot() as usize),
            Body::Particle(id) => (1, id.slot() as usize),
        }
    }

    #[inline]
    fn get(&self, body: Body) -> Option<usize> {
        let (kind, slot) = Self::place_of(body);
        (*self.0[kind].get(slot)? as usize).checked_sub(1)
    }

    fn set(&mut self, body: Body, index: Option<usize>) {
        let (kind, slot) = Self::place_of(body);
        let slots = &mut Arc::make_mut(&mut self.0)[kind];
        slots.resize(slots.len().max(slot + 1), 0);
        slots[slot] = index.map_or(0, |index| index as u32 + 1);
    }
}

/// Every agent and group of a world. The bodies that its methods are given must exist.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Crowd {
    minds: Arc<Vec<Mind>>,
    memories: Vec<Memory>,
    groups: Groups,
    /// Those who arrived in the last tick, and are to be removed.
    leaving: Vec<Body>,
    #[cfg_attr(feature = "serde", serde(skip))]
    gatherings: Gatherings,
    #[cfg_attr(feature = "serde", serde(skip))]
    roll: Roll,
    #[cfg_attr(feature = "serde", serde(skip))]
    atlas: Atlas,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: Scratch<tick::Workings>,
}

impl Crowd {
    pub fn revive(&mut self, exists: impl Fn(Body) -> bool) -> Result<()> {
        ensure("groups", self.groups.handles.ids().len() == self.groups.defs.len())?;
        self.groups.defs.iter().try_for_each(GroupDef::validate)?;
        ensure("agents", self.minds.len() == self.memories.len())?;
        let agents = Arc::make_mut(&mut self.minds).iter_mut().zip(&self.memories);
        for (index, (mind, Memory { journey, habits, sign, .. })) in agents.enumerate() {
            mind.def().validate()?;
            ensure("agents", exists(mind.body) && self.roll.get(mind.body).is_none())?;
            ensure("agents", journey.is_sound() && habits.is_sound() && sign.is_sound())?;
            mind.join_party();
            self.roll.set(mind.body, Some(index));
            journey.gathered_at.into_iter().for_each(|point| self.gatherings.join(point));
        }
        Ok(())
    }

    /// Makes a body an agent, or changes the agent that it is. The definition must be valid.
    pub fn appoint(&mut self, body: Body, def: AgentDef, left_out: LeftOut) {
        self.scratch.0.briefed = false;
        self.take_signs();
        let (habits, mind) = (Habits::new(def.position), Mind::new(body, def, left_out));
        if let Some(index) = self.roll.get(body) {
            return self.change(index, |old| *old = mind);
        }
        let mut journey = Journey::default();
        journey.restart(self.groups.goal_of(&mind).1.exists(), &mut self.gatherings);
        self.roll.set(body, Some(self.minds.len()));
        let (sign, path_done, is_lost) = (Sign::NONE, false, false);
        self.memories.push(Memory { journey, habits, sign, path_done, is_lost });
        Arc::make_mut(&mut self.minds).push(mind);
    }

    /// Changes what an agent has been told. It starts again on whatever is new.
    fn change(&mut self, index: usize, change: impl FnOnce(&mut Mind)) {
        let (mind, memory) =
            (&mut Arc::make_mut(&mut self.minds)[index], &mut self.memories[index]);
        let errand = |mind: &Mind| (mind.goal, mind.group, mind.radius, mind.mask);
        let (before, path_before) = (errand(mind), mind.route().cloned());
        change(mind);
        mind.join_party();
        if let Some(brief) = self.scratch.0.briefs.get_mut(index) {
            *brief = Brief::of(mind);
        }
        if errand(mind) != before {
            memory.journey.restart(self.groups.goal_of(mind).1.exists(), &mut self.gatherings);
        }
        if mind.route() != path_before.as_ref() {
            (memory.habits.waypoint, memory.path_done) = (0, false);
        }
    }

    pub fn set_goal(&mut self, body: Body, goal: Option<Vec2>) -> Result<()> {
        def::CHECK.vector("goal", goal.unwrap_or_default())?;
        self.change(self.index_of(body)?, |mind| mind.goal = goal);
        Ok(())
    }

    pub fn set_behaviours(&mut self, body: Body, behaviours: Vec<Weighted>) -> Result<()> {
        Weighted::validate_all(&behaviours)?;
        self.scratch.0.briefed = false;
        self.change(self.index_of(body)?, |mind| mind.behaviours = behaviours);
        Ok(())
    }

    /// Forgets a body, if it is an agent. It must be told of every body that is removed.
    pub fn dismiss(&mut self, body: Body) {
        self.scratch.0.briefed = false;
        let Some(index) = self.roll.get(body) else { return };
        self.take_signs();
        self.memories.swap_remove(index).journey.restart(false, &mut self.gatherings);
        Arc::make_mut(&mut self.minds).swap_remove(index);
        self.roll.set(body, None);
        if let Some(moved) = self.minds.get(index) {
            self.roll.set(moved.body, Some(index));
        }
    }

    /// Keeps a body that has arrived from being removed.
    pub fn spare(&mut self, body: Body) {
        self.leaving.retain(|&it| it != body);
    }

    pub fn index_of(&self, body: Body) -> Result<usize> {
        let refusal = || -> Error { def::CHECK.error("body", "is not an agent") };
        self.roll.get(body).ok_or_else(refusal)
    }

    pub fn count(&self) -> usize {
        self.minds.len()
    }

    pub fn body(&self, index: usize) -> Body {
        self.minds[index].body
    }

    pub fn view(&self, index: usize, pose: Pose, previous: Vec2) -> Agent<'_> {
        Agent { mind: &self.minds[index], memory: &self.memories[index], pose, previous }
    }

    pub fn add_group(&mut self, def: GroupDef, maker: Maker) -> Result<GroupId> {
        def.validate()?;
        Arc::make_mut(&mut self.groups.defs).push(def);
        Ok(self.groups.handles.insert(maker))
    }

    pub fn group(&self, id: GroupId) -> Result<&GroupDef> {
        self.groups.get(id)
    }

    pub fn groups(&self) -> impl ExactSizeIterator<Item = (GroupId, &GroupDef)> {
        self.groups.handles.ids().iter().copied().zip(self.groups.defs.iter())
    }

    pub fn redefine_group(&mut self, id: GroupId, def: GroupDef) -> Result<()> {
        def.validate()?;
        let (index, has_goal) = (self.groups.handles.index(id)?, def.aim().exists());
        let old = &mut Arc::make_mut(&mut self.groups.defs)[index];
        let moved = (old.goal, &old.exits) != (def.goal, &def.exits);
        let stride = old.goal.zip(def.goal).map(|(from, to)| from.distance(to));
        *old = def;
        if moved {
            self.groups.set_stride(id, stride);
            self.atlas.doubt(id);
            let members = self.minds.iter().zip(&mut self.memories);
            for (_, memory) in
                members.filter(|(mind, _)| mind.group == Some(id) && mind.goal.is_none())
            {
                memory.journey.restart(has_goal, &mut self.gatherings);
            }
        }
        Ok(())
    }

    /// Its members stay, in no group.
    pub fn remove_group(&mut self, id: GroupId) -> Result<()> {
        let index = self.groups.handles.remove(id)?;
        Arc::make_mut(&mut self.groups.defs).swap_remove(index);
        self.groups.set_stride(id, None);
        self.atlas.forget(id);
        for index in 0..self.minds.len() {
            if self.minds[index].group == Some(id) {
                self.change(index, |mind| mind.group = None);
            }
        }
        Ok(())
    }

    pub fn way(
        &mut self,
        terrain: &Terrain,
        now: u64,
        id: GroupId,
        from: Vec2,
        radius: f32,
    ) -> Result<Option<Way>> {
        let goal = self.groups.goal(id)?;
        if !goal.exists() {
            return Ok(None);
        }
        self.atlas.refresh(terrain, now);
        let walls = Walls::still(terrain, u32::MAX);
        Ok(self.atlas.insist(walls, goal, |atlas| atlas.way(walls, (id, goal), from, radius)))
    }

    pub fn path(
        &mut self,
        terrain: &Terrain,
        now: u64,
        ends: [Vec2; 2],
        radius: f32,
    ) -> Option<Vec<Vec2>> {
        self.atlas.refresh(terrain, now);
        let (walls, [from, to]) = (Walls::still(terrain, u32::MAX), ends);
        self.atlas.insist(walls, Goal::at(to), |atlas| atlas.path(walls, from, to, radius))
    }
}

impl Mind {
    fn gait(&self, dt: f32) -> Gait {
        Gait::of_agent(&self.bare_def(), &self.behaviours, dt)
    }

    /// The behaviour by which it follows a path, looped or not.
    fn route(&self) -> Option<&Behaviour> {
        let mut all = self.behaviours.iter().map(|it| &it.behaviour);
        all.find(|it| matches!(it, Behaviour::FollowPath { .. }))
    }

    fn separates(&self) -> bool {
        self.behaviours.iter().any(|it| matches!(it.behaviour, Behaviour::Separate { .. }))
    }

    /// The points of the path that it follows to an end.
    fn path(&self) -> Option<&[Vec2]> {
        self.behaviours.iter().find_map(|it| match &it.behaviour {
            Behaviour::FollowPath { points, looped: false } => Some(&points[..]),
            _ => None,
        })
    }
}
