//! How a solid is driven.

use crate::error::{Check, Result};
use crate::scalar::Bounded;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// How a solid moves. Nothing stops it. Positions are those of the centre of its bounds.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
pub enum Motion {
    /// It stays where it is.
    #[default]
    Still,
    /// It keeps this velocity.
    Velocity(Vec2),
    /// It goes to a position and stops.
    Target {
        /// Where to.
        position: Vec2,
        /// How fast. With none it arrives in the next tick, so a new target on every tick traces
        /// any curve.
        #[cfg_attr(feature = "serde", serde(default))]
        speed: Option<f32>,
    },
    /// It goes to each point in turn, from wherever it is.
    Waypoints {
        /// The points.
        points: Vec<Vec2>,
        /// How fast.
        speed: f32,
        /// The seconds that it waits at each point.
        #[cfg_attr(feature = "serde", serde(default))]
        pause: f32,
        /// What follows the last point.
        #[cfg_attr(feature = "serde", serde(default))]
        repeat: Repeat,
    },
}

/// What a solid does after its last waypoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Repeat {
    /// Goes back along them, and so to and fro.
    #[default]
    Reverse,
    /// Goes straight on to the first.
    Loop,
    /// Stops.
    Stop,
}

/// How far a solid is along its waypoints.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Progress {
    reached: u64,
    wait: f64,
}

impl Motion {
    pub(crate) fn validate(&self, check: Check) -> Result<()> {
        match self {
            Self::Still => Ok(()),
            Self::Velocity(velocity) => check.vector("velocity", *velocity),
            Self::Target { position, speed } => {
                check.vector("target", *position)?;
                speed.map_or(Ok(()), |speed| check.positive("speed", speed))
            }
            Self::Waypoints { points, speed, pause, .. } => {
                check.that("waypoints", !points.is_empty(), "must not be empty")?;
                points.iter().try_for_each(|&point| check.vector("waypoints", point))?;
                check.positive("speed", *speed)?;
                check.not_negative("pause", *pause)
            }
        }
    }

    /// Where a solid at `at` is after `seconds`.
    pub(super) fn advance(&self, mut at: DVec2, seconds: f64, progress: &mut Progress) -> DVec2 {
        match self {
            Self::Still => at,
            Self::Velocity(velocity) => at + velocity.as_dvec2() * seconds,
            Self::Target { position, speed } => at.move_towards(
                position.as_dvec2(),
                speed.map_or(f64::MAX, |s| f64::from(s) * seconds),
            ),
            Self::Waypoints { points, speed, pause, repeat } => {
                let (count, speed, mut left) = (points.len() as u64, f64::from(*speed), seconds);
                // At most one round a tick, however short the path or great the speed.
                for _ in 0..2 * count {
                    let waited = progress.wait.at_most(left);
                    progress.wait -= waited;
                    left -= waited;
                    let next = match repeat {
                        Repeat::Stop => progress.reached.min(count - 1),
                        Repeat::Loop => progress.reached % count,
                        Repeat::Reverse => {
                            let phase = progress.reached % (2 * count - 2).max(1);
                            phase.min(2 * count - 2 - phase)
                        }
                    };
                    let goal = points[next as usize].as_dvec2();
                    let needed = at.distance(goal) / speed;
                    if needed > left || progress.wait > 0.0 {
                        return at.move_towards(goal, speed * left);
                    }
                    (at, left) = (goal, left - needed);
                    *progress = Progress { reached: progress.reached + 1, wait: f64::from(*pause) };
                }
                at
            }
        }
    }
}
