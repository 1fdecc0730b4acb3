//! A world's agents and groups, and their part in a tick.

mod flocks;
mod tick;

use super::{State, World};
use crate::draw::Color;
use crate::error::{Check, Result};
use crate::handle::{Body, CharacterId, GroupId, ParticleId};
use crate::particle::ParticleDef;
use crate::steering::{
    Agent, AgentDef, Bodies, Census, FlowMeter, GroupDef, Target, Way, Weighted, wrap_of,
};
use glam::Vec2;

const CHECK: Check = Check("agent");

impl World {
    /// Adds a particle that steers itself. Gravity does not act on it.
    ///
    /// ```
    /// # use ressort::*;
    /// let mut world = World::new(WorldDef::default())?;
    /// world.add_solid(Rect::new(90.0, -50.0, 20.0, 100.0))?;
    /// let agent = world.add_agent(AgentDef::at((0.0, 0.0)).with_goal((200.0, 0.0)))?;
    /// assert_eq!(world.steps(360), [Event::Arrived { body: agent.into() }]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_agent(&mut self, def: AgentDef) -> Result<ParticleId> {
        self.check_agent(&def)?;
        let id = self.add_particle(self.particle_for(&def))?;
        let left_out = def.left_out();
        self.state.agents.crowd.appoint(id.into(), def, left_out);
        Ok(id)
    }

    /// Has a body steer itself, or changes how an agent does. Start from
    /// [`agent_def`](Self::agent_def) to change one. A `max_speed` or `max_acceleration` that was left
    /// out goes on following from the other settings, until it is changed itself.
    ///
    /// The body stays as it is, and gives the position, velocity, radius and mask: to change those,
    /// redefine the body. A character must
    /// have a top-down controller, whose input the agent sets, and whose speed is its default
    /// and its limit.
    pub fn set_agent(&mut self, body: impl Into<Body>, mut def: AgentDef) -> Result<()> {
        let body = body.into();
        self.agent(body).iter().for_each(|agent| agent.unfreeze(&mut def));
        let (left_out, def) = (def.left_out(), self.fitted(body, def)?);
        self.check_agent(&def)?;
        self.state.agents.crowd.appoint(body, def, left_out);
        Ok(())
    }

    /// Makes an agent a plain body again.
    pub fn release_agent(&mut self, body: impl Into<Body>) -> Result<()> {
        let body = body.into();
        self.agent(body)?;
        self.state.agents.crowd.dismiss(body);
        self.state.agents.crowd.spare(body);
        match body {
            Body::Character(id) => self.set_input(id, Default::default()),
            Body::Particle(_) => Ok(()),
        }
    }

    /// An agent, to be read.
    pub fn agent(&self, body: impl Into<Body>) -> Result<Agent<'_>> {
        let body = body.into();
        self.check_body(body)?;
        Ok(self.agent_at(self.state.agents.crowd.index_of(body)?).1)
    }

    /// A definition that gives this agent as it is now.
    pub fn agent_def(&self, body: impl Into<Body>) -> Result<AgentDef> {
        let body = body.into();
        let def = self.agent(body)?.def();
        let Body::Particle(id) = body else { return Ok(def) };
        let ParticleDef { mass, solid, color, .. } = self.particle(id)?.def();
        Ok(AgentDef { mass, solid, color, ..def })
    }

    /// How far from its centre an agent heeds the centre of another of its size.
    pub fn agent_sight(&self, body: impl Into<Body>) -> Result<f32> {
        Ok(self.agent(body)?.reach(self.state.setting.dt as f32))
    }

    /// Every agent. Boids are not among them.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = (Body, Agent<'_>)> {
        (0..self.state.agents.crowd.count()).map(|index| self.agent_at(index))
    }

    /// Gives an agent a goal of its own, or with None takes that away.
    pub fn set_goal(&mut self, body: impl Into<Body>, goal: impl Into<Option<Vec2>>) -> Result<()> {
        let body = body.into();
        self.check_body(body)?;
        self.state.agents.crowd.set_goal(body, goal.into())
    }

    /// Replaces an agent's behaviours.
    pub fn set_behaviours(
        &mut self,
        body: impl Into<Body>,
        behaviours: impl IntoIterator<Item = impl Into<Weighted>>,
    ) -> Result<()> {
        let (body, behaviours): (_, Vec<_>) =
            (body.into(), behaviours.into_iter().map(Into::into).collect());
        self.check_body(body)?;
        self.check_targets(&behaviours)?;
        self.state.agents.crowd.set_behaviours(body, behaviours)
    }

    /// Adds a group, for agents to join with [`AgentDef::group`]. Removing it leaves them in none.
    pub fn add_group(&mut self, def: GroupDef) -> Result<GroupId> {
        self.state.agents.crowd.add_group(def, self.lineage.maker())
    }

    /// A group's definition.
    pub fn group(&self, id: GroupId) -> Result<&GroupDef> {
        self.state.agents.crowd.group(self.lineage.check(id)?)
    }

    /// Every group.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = (GroupId, &GroupDef)> {
        self.state.agents.crowd.groups()
    }

    /// Changes a group. If its goal or its exits are new, its members set out again.
    pub fn redefine_group(&mut self, id: GroupId, def: GroupDef) -> Result<()> {
        self.state.agents.crowd.redefine_group(self.lineage.check(id)?, def)
    }

    /// Moves a group's goal, or with None takes it away.
    pub fn set_group_goal(&mut self, id: GroupId, goal: impl Into<Option<Vec2>>) -> Result<()> {
        self.redefine_group(id, GroupDef { goal: goal.into(), ..self.group(id)?.clone() })
    }

    /// Reads a group's flow field: the way to its goal for a disc here, or None if there is none.
    ///
    /// This keeps what it works out for the next call, and changes no result or hash.
    pub fn way_to_goal(
        &mut self,
        id: GroupId,
        from: impl Into<Vec2>,
        radius: f32,
    ) -> Result<Option<Way>> {
        let (State { terrain, agents, ticks, .. }, from) = (&mut self.state, from.into());
        Check("way").vector("from", from)?;
        Check("way").positive("radius", radius)?;
        agents.crowd.way(terrain, *ticks, self.lineage.check(id)?, from, radius)
    }

    /// A shortest path for a disc, as its start, its corners and its end; None if there is none.
    /// It can be up to a tenth longer than the very shortest.
    ///
    /// This keeps what it works out for the next call, and changes no result or hash.
    pub fn shortest_path(
        &mut self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
    ) -> Result<Option<Vec<Vec2>>> {
        let (State { terrain, agents, ticks, .. }, from, to) =
            (&mut self.state, from.into(), to.into());
        Check("path").vector("from", from)?;
        Check("path").vector("to", to)?;
        Check("path").positive("radius", radius)?;
        let corners = agents.crowd.path(terrain, *ticks, [from, to], radius);
        Ok(corners.map(|corners| [from].into_iter().chain(corners).collect()))
    }

    /// Shows the world to a meter, best after each tick. A tick that is shown again counts once.
    /// Over ticks that were not shown an agent is taken to have gone straight, and one that was
    /// removed in them is missed.
    pub fn measure_flow(&self, meter: &mut FlowMeter) {
        let now = (self.ticks(), self.ticks() as f64 / self.rate());
        meter.record(self.agents(), now, wrap_of(&self.state.terrain));
    }

    /// Counts the agents that are in a census's area now.
    pub fn take_census(&self, census: &mut Census) {
        census.record(self.agents().map(|(_, agent)| agent), self.ticks() as f64 / self.rate());
    }

    fn agent_at(&self, index: usize) -> (Body, Agent<'_>) {
        let State { agents, characters, particles, .. } = &self.state;
        let (body, bodies) = (agents.crowd.body(index), tick::Stores { characters, particles });
        let pose = bodies.pose(body).unwrap_or_default();
        (body, agents.crowd.view(index, pose, bodies.previous(body).unwrap_or(pose.position)))
    }

    fn check_agent(&self, def: &AgentDef) -> Result<()> {
        def.validate()?;
        def.group.map(|id| self.group(id)).transpose()?;
        self.check_targets(&def.behaviours)
    }

    /// A target may have been removed, but must be of this world.
    fn check_targets(&self, behaviours: &[Weighted]) -> Result<()> {
        behaviours.iter().try_for_each(|it| match it.behaviour.target() {
            Some(&Target::Body(body)) => self.check_lineage(body),
            _ => Ok(()),
        })
    }

    fn check_lineage(&self, body: Body) -> Result<()> {
        match body {
            Body::Character(id) => self.lineage.check(id).map(drop),
            Body::Particle(id) => self.lineage.check(id).map(drop),
        }
    }

    fn particle_for(&self, def: &AgentDef) -> ParticleDef {
        let of_group = def.group.and_then(|id| self.group(id).ok()?.color);
        let &AgentDef { position, velocity, radius, mass, solid, mask, .. } = def;
        let color = Some(def.color.or(of_group).unwrap_or(Color::AGENT));
        ParticleDef { velocity, radius, mass, solid, mask, color, ..self_propelled(position) }
    }

    /// Has an agent take in that its body has been redefined. Any other body is left alone.
    pub(super) fn refit_agent(&mut self, body: Body) {
        if self.state.agents.crowd.count() == 0 {
            return;
        }
        let Ok(mut def) = self.agent_def(body) else { return };
        if let Body::Character(id) = body {
            let speed = self.character(id).ok().and_then(|it| it.top_down_speed());
            if speed.is_none() {
                // With no top-down controller it cannot be steered.
                return drop(self.release_agent(body));
            }
            def.max_speed = def.max_speed.filter(|&own| Some(own) <= speed);
        }
        // One that has been given no speed stays as it is, and goes on once it has some.
        self.set_agent(body, def).ok();
    }

    /// A definition with what the body gives filled in.
    fn fitted(&self, body: Body, def: AgentDef) -> Result<AgentDef> {
        match body {
            Body::Character(id) => self.fitted_to_character(id, def),
            Body::Particle(id) => {
                let ParticleDef { position, velocity, radius, mask, .. } = self.particle(id)?.def();
                Ok(AgentDef { position, velocity, radius, mask, ..def })
            }
        }
    }

    fn fitted_to_character(&self, id: CharacterId, def: AgentDef) -> Result<AgentDef> {
        let character = self.character(id)?;
        let speed = character.top_down_speed().filter(|&speed| speed > 0.0);
        CHECK.that("body", speed.is_some(), "must have a top-down controller that can move")?;
        let too_fast = def.max_speed > speed;
        CHECK.that("max_speed", !too_fast, "must not exceed the speed of its controller")?;
        Ok(AgentDef {
            position: character.position(),
            velocity: character.velocity(),
            radius: tick::radius_of(character),
            max_speed: def.max_speed.or(speed),
            mask: character.def().mask,
            ..def
        })
    }

    pub(super) fn has_group(&self, id: GroupId) -> bool {
        self.group(id).is_ok()
    }

    pub(super) fn remove_group(&mut self, id: GroupId) -> Result<()> {
        self.state.agents.crowd.remove_group(self.lineage.check(id)?)
    }
}

/// A particle that neither falls, bounces nor rubs.
fn self_propelled(position: Vec2) -> ParticleDef {
    ParticleDef { gravity_scale: 0.0, bounce: 0.0, friction: 0.0, ..ParticleDef::at(position) }
}
