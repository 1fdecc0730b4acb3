//! Behaviours, as data.

use super::def::CHECK;
use crate::error::Result;
use crate::handle::{Body, CharacterId, ParticleId};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What a behaviour is aimed at. One that is aimed at a body that has been removed does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub enum Target {
    /// A place.
    Point(Vec2),
    /// A character or a particle, wherever it is.
    Body(Body),
}

macro_rules! targets {
    ($($variant:ident $from:ty),*) => {$(
        impl From<$from> for Target {
            fn from(target: $from) -> Self {
                Self::$variant(target.into())
            }
        }
    )*};
}

targets!(Point Vec2, Point (f32, f32), Body Body, Body CharacterId, Body ParticleId);

/// One reason for an agent to move. Each asks for a velocity, and the agent steers toward their
/// weighted mean. None of them finds a way round a wall, as a goal does.
///
/// `T` is for readers of files, in which a target is a name until it is [mapped](Self::try_map).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Behaviour<T = Target> {
    /// Accelerates straight at the target, whatever its own velocity, and so overshoots.
    Accelerate(T),
    /// Heads for the target at full speed.
    Seek(T),
    /// Heads for the target, and brakes so as to stop on it.
    Arrive(T),
    /// Heads for where the target is going to be.
    Pursue(T),
    /// Heads away from the target.
    Flee {
        /// What it flees.
        from: T,
        /// How near that must be. By default, anywhere.
        #[cfg_attr(feature = "serde", serde(default))]
        radius: Option<f32>,
    },
    /// Heads away from where the target is going to be.
    Evade {
        /// What it evades.
        from: T,
        /// How near that must be. By default, anywhere.
        #[cfg_attr(feature = "serde", serde(default))]
        radius: Option<f32>,
    },
    /// Keeps going in this direction at full speed.
    Cruise(Vec2),
    /// Roams, turning smoothly at random. Agents with one seed differ if they start apart.
    Wander {
        /// Chooses the turns.
        #[cfg_attr(feature = "serde", serde(default))]
        seed: u64,
    },
    /// Goes to each point in turn, rounding the corners. An agent can have only one of these.
    FollowPath {
        /// The points.
        points: Vec<Vec2>,
        /// It starts again after the last point, where otherwise it stops and has arrived.
        #[cfg_attr(feature = "serde", serde(default))]
        looped: bool,
    },
    /// Keeps a place beside a leader.
    Follow {
        /// The leader.
        leader: T,
        /// The place, with x along the way that the leader last moved.
        #[cfg_attr(feature = "serde", serde(default))]
        offset: Vec2,
    },
    /// Turns aside from the terrain that it is heading for. This is added to the mean.
    AvoidObstacles {
        /// How many seconds ahead it looks.
        seconds: f32,
    },
    /// Moves away from the agents and characters that are near. This is added to the mean.
    Separate {
        /// How near, from centre to centre.
        radius: f32,
    },
}

/// A behaviour, and how much it counts.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Weighted {
    /// The behaviour.
    pub behaviour: Behaviour,
    /// From 0 to 1,000. Weights that add up to less than 1 ask for less than full speed.
    pub weight: f32,
}

impl From<Behaviour> for Weighted {
    fn from(behaviour: Behaviour) -> Self {
        behaviour.weighted(1.0)
    }
}

impl<T> Behaviour<T> {
    /// The same behaviour with its target, if it has one, replaced.
    #[doc(hidden)]
    pub fn try_map<U, E>(self, map: impl FnOnce(T) -> Result<U, E>) -> Result<Behaviour<U>, E> {
        Ok(match self {
            Self::Accelerate(target) => Behaviour::Accelerate(map(target)?),
            Self::Seek(target) => Behaviour::Seek(map(target)?),
            Self::Arrive(target) => Behaviour::Arrive(map(target)?),
            Self::Pursue(target) => Behaviour::Pursue(map(target)?),
            Self::Flee { from, radius } => Behaviour::Flee { from: map(from)?, radius },
            Self::Evade { from, radius } => Behaviour::Evade { from: map(from)?, radius },
            Self::Cruise(direction) => Behaviour::Cruise(direction),
            Self::Wander { seed } => Behaviour::Wander { seed },
            Self::FollowPath { points, looped } => Behaviour::FollowPath { points, looped },
            Self::Follow { leader, offset } => Behaviour::Follow { leader: map(leader)?, offset },
            Self::AvoidObstacles { seconds } => Behaviour::AvoidObstacles { seconds },
            Self::Separate { radius } => Behaviour::Separate { radius },
        })
    }

    /// What it is aimed at, if anything.
    pub fn target(&self) -> Option<&T> {
        match self {
            Self::Accelerate(target)
            | Self::Seek(target)
            | Self::Arrive(target)
            | Self::Pursue(target)
            | Self::Flee { from: target, .. }
            | Self::Evade { from: target, .. }
            | Self::Follow { leader: target, .. } => Some(target),
            _ => None,
        }
    }
}

impl Behaviour {
    /// The behaviour with a weight.
    pub fn weighted(self, weight: f32) -> Weighted {
        Weighted { behaviour: self, weight }
    }

    fn validate(&self) -> Result<()> {
        if let Some(&Target::Point(point)) = self.target() {
            CHECK.vector("behaviours.target", point)?;
        }
        match *self {
            Self::Flee { radius: Some(radius), .. }
            | Self::Evade { radius: Some(radius), .. }
            | Self::Separate { radius } => CHECK.positive("behaviours.radius", radius),
            Self::Cruise(direction) => CHECK.vector("behaviours.cruise", direction),
            Self::FollowPath { ref points, .. } => {
                CHECK.that("behaviours.points", !points.is_empty(), "must not be empty")?;
                points.iter().try_for_each(|&point| CHECK.vector("behaviours.points", point))
            }
            Self::Follow { offset, .. } => CHECK.vector("behaviours.offset", offset),
            Self::AvoidObstacles { seconds } => {
                CHECK.within("behaviours.seconds", seconds, 0.0, 60.0)
            }
            _ => Ok(()),
        }
    }
}

impl Weighted {
    pub(super) fn validate_all(all: &[Self]) -> Result<()> {
        let paths = all.iter().filter(|it| matches!(it.behaviour, Behaviour::FollowPath { .. }));
        CHECK.that("behaviours", paths.count() <= 1, "may follow only one path")?;
        all.iter().try_for_each(|Self { behaviour, weight }| {
            CHECK.within("behaviours.weight", *weight, 0.0, 1000.0)?;
            behaviour.validate()
        })
    }
}
