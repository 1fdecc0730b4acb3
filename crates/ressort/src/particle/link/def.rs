//! The definition of a link, and what it can be tied to.

use crate::draw::Color;
use crate::error::{Check, Result};
use crate::handle::{CharacterId, ParticleId, SolidId};
use crate::scalar::Bounded;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(crate) const CHECK: Check = Check("link");
/// The greatest stiffness, damping or force that is taken.
pub(crate) const MOST_FORCE: f32 = 1e18;

/// What an end of a link is tied to. Handles and points convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[non_exhaustive]
pub enum Anchor {
    /// A particle's centre.
    Particle(ParticleId),
    /// A fixed place in the world.
    Point(Vec2),
    /// A solid, at this offset from the centre of its bounds.
    Solid(SolidId, Vec2),
    /// A character, at this offset from its centre. The link pulls on the character too.
    Character(CharacterId, Vec2),
}

impl Anchor {
    /// The particle, if it is one.
    pub fn particle(self) -> Option<ParticleId> {
        if let Self::Particle(id) = self { Some(id) } else { None }
    }
}

impl From<ParticleId> for Anchor {
    fn from(id: ParticleId) -> Self {
        Self::Particle(id)
    }
}

impl From<Vec2> for Anchor {
    fn from(point: Vec2) -> Self {
        Self::Point(point)
    }
}

impl From<(f32, f32)> for Anchor {
    fn from(point: (f32, f32)) -> Self {
        Self::Point(point.into())
    }
}

impl From<SolidId> for Anchor {
    fn from(id: SolidId) -> Self {
        Self::Solid(id, Vec2::ZERO)
    }
}

impl From<CharacterId> for Anchor {
    fn from(id: CharacterId) -> Self {
        Self::Character(id, Vec2::ZERO)
    }
}

/// Which way a link resists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LinkKind {
    /// It pulls and pushes. With a stiffness, it is a spring.
    #[default]
    Rod,
    /// It only pulls, and goes slack.
    Rope,
    /// It only pushes.
    Strut,
    /// It holds its two ends together, and has no length.
    Pin,
}

impl LinkKind {
    /// The part of a stretch that it resists.
    pub(crate) fn resisted(self, stretch: f64) -> f64 {
        match self {
            Self::Rope => stretch.at_least(0.0),
            Self::Strut => stretch.at_most(0.0),
            Self::Rod | Self::Pin => stretch,
        }
    }
}

/// A spring, a rod, a rope, a strut or a pin. The default is a rod.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct LinkDef {
    /// Which way it resists.
    pub kind: LinkKind,
    /// Force for each unit of stretch. With none it is rigid.
    pub stiffness: Option<f32>,
    /// Force for each unit of speed at which it stretches.
    pub damping: f32,
    /// Its length at rest. By default the distance between its ends.
    pub length: Option<f32>,
    /// The force, over a tick, past which it breaks with [`Event::Broke`](crate::Event::Broke).
    pub strength: Option<f32>,
    /// The force past which it gives way for good: its length changes.
    pub yield_force: Option<f32>,
    /// It has a surface, as thick as its thinner particle, that other things meet.
    pub solid: bool,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl LinkDef {
    /// An undamped spring.
    pub fn spring(stiffness: f32) -> Self {
        Self { stiffness: Some(stiffness), ..Self::default() }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_force(CHECK, "stiffness", self.stiffness)?;
        check_force(CHECK, "damping", Some(self.damping))?;
        check_force(CHECK, "strength", self.strength)?;
        check_force(CHECK, "yield_force", self.yield_force)?;
        CHECK.not_negative("length", self.length.unwrap_or(0.0))?;
        let pin = self.kind == LinkKind::Pin;
        CHECK.that("length", !pin || self.length.unwrap_or(0.0) == 0.0, "must be 0 for a pin")?;
        CHECK.that("solid", !(pin && self.solid), "must be off for a pin")
    }
}

impl From<LinkKind> for LinkDef {
    fn from(kind: LinkKind) -> Self {
        Self { kind, ..Self::default() }
    }
}

pub(crate) fn check_force(check: Check, field: &'static str, value: Option<f32>) -> Result<()> {
    check.within(field, value.unwrap_or(0.0), 0.0, MOST_FORCE)
}
