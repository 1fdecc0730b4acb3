//! The definition of a flock.

use crate::draw::Color;
use crate::error::{Check, Result};
use crate::handle::{Body, CharacterId, FlockId, ParticleId};
use crate::scalar::Bounded;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(super) const CHECK: Check = Check("flock");
/// The greatest weight of a rule.
const HEAVIEST: f32 = 1000.0;

/// How the boids of one species fly. What is left out follows from `radius`, so it suits any units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct FlockDef {
    /// How far a boid sees. 40 by default.
    pub radius: f32,
    /// The angle that it sees, in degrees, centred on its heading. 360 by default.
    pub field_of_view: f32,
    /// The weight of matching its neighbours' velocity. 1 by default.
    pub alignment: f32,
    /// The weight of heading for their centre. 1 by default.
    pub cohesion: f32,
    /// The weight of keeping clear of the nearest. 1 by default.
    pub separation: f32,
    /// How near is too near. By default half of `radius`, which it cannot exceed.
    pub separation_radius: Option<f32>,
    /// By default, 3 times `radius` a second.
    pub max_speed: Option<f32>,
    /// By default, half of `max_speed`.
    pub min_speed: Option<f32>,
    /// By default, 4 times `max_speed` a second.
    pub max_acceleration: Option<f32>,
    /// The radius of a boid's body. By default, a sixteenth of `radius`.
    pub size: Option<f32>,
    /// The layers of terrain that boids turn away from and collide with. All by default.
    pub mask: u32,
    /// Their colour in the draw list, if not the usual.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::saving::unhashed"))]
    pub color: Option<Color>,
}

impl Default for FlockDef {
    fn default() -> Self {
        Self::seeing(40.0)
    }
}

impl FlockDef {
    /// Boids that see this far, with all else at its default.
    pub fn seeing(radius: f32) -> Self {
        Self {
            radius,
            field_of_view: 360.0,
            alignment: 1.0,
            cohesion: 1.0,
            separation: 1.0,
            separation_radius: None,
            max_speed: None,
            min_speed: None,
            max_acceleration: None,
            size: None,
            mask: u32::MAX,
            color: None,
        }
    }

    /// `max_speed`, or its default.
    pub fn top_speed(&self) -> f32 {
        self.max_speed.unwrap_or(3.0 * self.radius)
    }

    /// `size`, or its default.
    pub fn body_radius(&self) -> f32 {
        self.size.unwrap_or(self.radius / 16.0)
    }

    pub(super) fn least_speed(&self) -> f32 {
        self.min_speed.unwrap_or(0.5 * self.top_speed())
    }

    pub(super) fn acceleration(&self) -> f32 {
        self.max_acceleration.unwrap_or(4.0 * self.top_speed())
    }

    pub(super) fn personal_radius(&self) -> f32 {
        self.separation_radius.unwrap_or(0.5 * self.radius).at_most(self.radius)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        CHECK.positive("radius", self.radius)?;
        CHECK.within("field_of_view", self.field_of_view, 0.0, 360.0)?;
        CHECK.within("alignment", self.alignment, 0.0, HEAVIEST)?;
        CHECK.within("cohesion", self.cohesion, 0.0, HEAVIEST)?;
        CHECK.within("separation", self.separation, 0.0, HEAVIEST)?;
        CHECK.positive("separation_radius", self.separation_radius.unwrap_or(1.0))?;
        CHECK.positive("max_speed", self.top_speed())?;
        CHECK.within("min_speed", self.least_speed(), 0.0, self.top_speed())?;
        CHECK.positive("max_acceleration", self.max_acceleration.unwrap_or(1.0))?;
        CHECK.positive("size", self.body_radius())
    }
}

/// What a flock can react to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[non_exhaustive]
pub enum Subject {
    /// The boids of another flock.
    Flock(FlockId),
    /// One body, such as the player.
    Body(Body),
    /// A place, such as a roost.
    Point(Vec2),
}

impl From<FlockId> for Subject {
    fn from(id: FlockId) -> Self {
        Self::Flock(id)
    }
}

impl From<Body> for Subject {
    fn from(body: Body) -> Self {
        Self::Body(body)
    }
}

impl From<CharacterId> for Subject {
    fn from(id: CharacterId) -> Self {
        Self::Body(id.into())
    }
}

impl From<ParticleId> for Subject {
    fn from(id: ParticleId) -> Self {
        Self::Body(id.into())
    }
}

impl From<Vec2> for Subject {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

/// How a flock's boids react to something that is not of their flock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Reaction {
    /// What they react to.
    pub subject: Subject,
    /// Above zero they chase it, and below they flee. At ±1 it can take all of their acceleration.
    pub weight: f32,
    /// How near it must be.
    pub radius: f32,
}

impl Reaction {
    /// Flees at full strength from what is within `radius`.
    pub fn flee(subject: impl Into<Subject>, radius: f32) -> Self {
        Self { subject: subject.into(), weight: -1.0, radius }
    }

    /// Chases at full strength what is within `radius`.
    pub fn chase(subject: impl Into<Subject>, radius: f32) -> Self {
        Self { subject: subject.into(), weight: 1.0, radius }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let check = Check("reaction");
        if let Subject::Point(point) = self.subject {
            check.vector("subject", point)?;
        }
        check.within("weight", self.weight, -HEAVIEST, HEAVIEST)?;
        check.positive("radius", self.radius)
    }
}
