//! Agents, groups and flocks: bodies that choose where to go.
//!
//! Everyone decides from the world as the last tick left it, and the decision is a velocity that
//! the body's own store then sweeps against the terrain. An agent decides in three stages:
//!
//! 1. `navigation` gives it a point to aim at, on the way to its goal round the walls.
//! 2. `agent` adds its behaviours to that, for the velocity that it wishes for.
//! 3. `avoidance` turns the wish into a velocity that keeps clear of the others and of the walls.
//!
//! A boid has no state but its particle's, and a `flock` steers all of its boids in bulk.

mod agent;
mod avoidance;
mod flock;
mod group;
mod lanes;
mod measure;
mod navigation;
mod walls;

pub use agent::{Agent, AgentDef, Behaviour, Progress, Target, Weighted};
pub use flock::{Flock, FlockDef, Reaction, Subject};
pub use group::GroupDef;
pub use measure::{Census, FlowMeter};
pub use navigation::Way;

pub(crate) use agent::Crowd;
pub(crate) use flock::Flocks;

use crate::handle::{Body, CharacterId, ParticleId};
use crate::parallel::Workers;
use crate::spatial::Wrap;
use crate::terrain::{Edge, Terrain};
use glam::{BVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Agents {
    pub crowd: Crowd,
    pub flocks: Flocks,
}

/// Where a body is, and how it moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pose {
    pub position: Vec2,
    pub velocity: Vec2,
}

/// How steering reads the bodies of a world.
pub(crate) trait Bodies: Sync {
    /// None if the body has been removed.
    fn pose(&self, body: Body) -> Option<Pose>;

    /// A particle's index in its store, which holds until any particle is removed.
    fn seat(&self, id: ParticleId) -> Option<u32>;

    fn pose_in_seat(&self, seat: u32) -> Pose;

    fn read_seats<T>(&self, seats: &[u32], to: &mut [T], make: impl Fn(Vec2, Vec2) -> T);

    fn is_solid(&self, seat: u32) -> bool;

    /// Whether any kind of body is solid.
    fn blocks_others(&self, body: Body) -> bool;

    /// Visits each character that can be touched, with the radius that it takes up.
    fn each_character(&self, visit: impl FnMut(Body, Pose, f32));
}

/// How steering moves them.
pub(crate) trait Driven {
    /// Sets the velocity of the particle in each seat, if there is one.
    fn drive_seats<T>(&mut self, seats: &[u32], from: &[T], velocity: impl Fn(&T) -> Vec2);

    fn drive_character(&mut self, id: CharacterId, velocity: Vec2);
}

/// What steering reads of a world, besides its bodies.
#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub terrain: &'a Terrain,
    pub wrap: Wrap,
    pub dt: f32,
    pub ticks: u64,
    pub workers: &'a Workers,
}

/// How the world's room wraps.
pub(crate) fn wrap_of(terrain: &Terrain) -> Wrap {
    terrain.room().map_or(Wrap::default(), |room| {
        let wraps = BVec2::new(room.x == Edge::Wrap, room.y == Edge::Wrap);
        Wrap { min: room.bounds.min, size: Vec2::select(wraps, room.bounds.size, Vec2::ZERO) }
    })
}

/// Memory that a step works in. It is no part of the state, so a copy starts empty.
#[derive(Debug, Default)]
struct Scratch<T>(T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A direction for each number, far from those of the numbers beside it.
fn any_direction(number: usize) -> Vec2 {
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let (sin, cos) = libm::sincos(number as f64 * GOLDEN_ANGLE);
    Vec2::new(cos as f32, sin as f32)
}
