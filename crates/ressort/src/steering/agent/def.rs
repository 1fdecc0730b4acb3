//! The definition of an agent.

use super::Weighted;
use crate::draw::Color;
use crate::error::{Check, MAX_MAGNITUDE, Result};
use crate::handle::GroupId;
use crate::scalar::Bounded;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(super) const CHECK: Check = Check("agent");

/// An agent. What is left out follows from its radius, so it suits any units.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct AgentDef {
    /// Its centre.
    pub position: Vec2,
    /// Its velocity at the start.
    pub velocity: Vec2,
    /// 8 by default.
    pub radius: f32,
    /// By default, 7.5 times its radius a second.
    pub max_speed: Option<f32>,
    /// The limit on its steering. By default, 10 times `max_speed` a second. It brakes harder if it
    /// would otherwise run into someone.
    pub max_acceleration: Option<f32>,
    /// A point that it finds its way to, round walls. It takes the place of its group's goal.
    pub goal: Option<Vec2>,
    /// The group whose goal it shares.
    #[cfg_attr(feature = "serde", serde(skip_deserializing))]
    pub group: Option<GroupId>,
    /// What else moves it. Beside them, a goal has a weight of 1.
    #[cfg_attr(feature = "serde", serde(skip_deserializing))]
    pub behaviours: Vec<Weighted>,
    /// It keeps clear of other agents, of characters and of walls. On by default. With this off,
    /// the others still keep clear of it.
    pub avoid: bool,
    /// In a press, it closes on someone no faster than would take this many seconds. 0.15 by default.
    pub time_gap: f32,
    /// The agents to a unit of area at which a crowd comes to a standstill. With this, it slows as
    /// the crowd ahead of it thickens, as people do.
    pub jam_density: Option<f32>,
    /// It is [stuck](crate::Event::Stuck) after this many seconds with no headway. 5 by default.
    pub patience: f32,
    /// The mass of its particle. 1 by default.
    pub mass: f32,
    /// Its particle pushes and is pushed by other solid particles, soft bodies and characters. On
    /// by default. It costs nothing while there is none of those for an agent to touch.
    pub solid: bool,
    /// The layers of terrain that are walls to it. All by default.
    pub mask: u32,
    /// Its colour in the draw list, if not its group's or the usual.
    pub color: Option<Color>,
}

impl Default for AgentDef {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl AgentDef {
    /// An agent at rest here, with all else at its default.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self {
            position: position.into(),
            velocity: Vec2::ZERO,
            radius: 8.0,
            max_speed: None,
            max_acceleration: None,
            goal: None,
            group: None,
            behaviours: Vec::new(),
            avoid: true,
            time_gap: 0.15,
            jam_density: None,
            patience: 5.0,
            mass: 1.0,
            solid: true,
            mask: u32::MAX,
            color: None,
        }
    }

    /// A person on foot, in metres, kilograms and seconds. A crowd of them walks and passes through
    /// doors at the rates that are measured of real ones.
    pub fn pedestrian(position: impl Into<Vec2>) -> Self {
        Self {
            radius: 0.2,
            max_speed: Some(1.34),
            max_acceleration: Some(2.2),
            time_gap: 0.45,
            jam_density: Some(5.4),
            patience: 30.0,
            mass: 70.0,
            ..Self::at(position)
        }
    }

    /// The same, with this goal.
    pub fn with_goal(self, goal: impl Into<Vec2>) -> Self {
        Self { goal: Some(goal.into()), ..self }
    }

    /// The same, in this group.
    pub fn in_group(self, group: GroupId) -> Self {
        Self { group: Some(group), ..self }
    }

    /// The same, with one more behaviour.
    pub fn with_behaviour(mut self, behaviour: impl Into<Weighted>) -> Self {
        self.behaviours.push(behaviour.into());
        self
    }

    /// `max_speed`, or its default.
    pub fn top_speed(&self) -> f32 {
        self.max_speed.unwrap_or(7.5 * self.radius)
    }

    pub(in crate::steering) fn acceleration(&self) -> f32 {
        self.max_acceleration.unwrap_or((10.0 * self.top_speed()).at_most(MAX_MAGNITUDE))
    }

    /// Says what a world would refuse of it, short of its handles.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        CHECK.vector("position", self.position)?;
        CHECK.vector("velocity", self.velocity)?;
        CHECK.positive("radius", self.radius)?;
        CHECK.positive("max_speed", self.top_speed())?;
        CHECK.positive("max_acceleration", self.max_acceleration.unwrap_or(1.0))?;
        CHECK.vector("goal", self.goal.unwrap_or_default())?;
        CHECK.within("time_gap", self.time_gap, 0.0, 10.0)?;
        CHECK.positive("jam_density", self.jam_density.unwrap_or(1.0))?;
        CHECK.positive("patience", self.patience)?;
        CHECK.positive("mass", self.mass)?;
        Weighted::validate_all(&self.behaviours)
    }
}
