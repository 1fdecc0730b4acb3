//! The definition of a particle.

use crate::draw::Color;
use crate::error::{Check, Result};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(super) const CHECK: Check = Check("particle");

/// A particle: a small disc that flies, bounces off terrain and comes to rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct ParticleDef {
    /// Its centre.
    pub position: Vec2,
    /// Its velocity at the start.
    pub velocity: Vec2,
    /// 4 by default.
    pub radius: f32,
    /// What an impulse is divided by. 1 by default.
    pub mass: f32,
    /// The share of its speed into a surface that it comes off with. 0.5 by default.
    pub bounce: f32,
    /// Its coefficient of friction. 0.3 by default.
    pub friction: f32,
    /// The rate at which it loses speed to the air: after t seconds, e^(−drag × t) is left.
    pub drag: f32,
    /// Multiplies the world's gravity. 1 by default.
    pub gravity_scale: f32,
    /// It meets other solid particles, soft bodies and characters, as well as terrain. On by default.
    pub solid: bool,
    /// The layers that it meets. All by default.
    pub mask: u32,
    /// Its hits become [`Event::Impact`](crate::Event::Impact). Off by default.
    pub report_impacts: bool,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl Default for ParticleDef {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl ParticleDef {
    /// A particle at rest here, with all else at its default.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self {
            position: position.into(),
            velocity: Vec2::ZERO,
            radius: 4.0,
            mass: 1.0,
            bounce: 0.5,
            friction: 0.3,
            drag: 0.0,
            gravity_scale: 1.0,
            solid: true,
            mask: u32::MAX,
            report_impacts: false,
            color: None,
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        self.validate_as(CHECK)
    }

    pub(super) fn validate_as(&self, check: Check) -> Result<()> {
        check.vector("position", self.position)?;
        check.vector("velocity", self.velocity)?;
        check.positive("radius", self.radius)?;
        check.positive("mass", self.mass)?;
        check.within("bounce", self.bounce, 0.0, 1.0)?;
        check.not_negative("friction", self.friction)?;
        check.not_negative("drag", self.drag)?;
        check.within("gravity_scale", self.gravity_scale, -1e6, 1e6)
    }
}

pub(super) type Materials = super::shelf::Shelf<Material>;

/// What many particles have in common, and free flight does not read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Material {
    pub mass: f32,
    pub bounce: f32,
    pub friction: f32,
    pub drag: f32,
    pub gravity_scale: f32,
    pub solid: bool,
    pub mask: u32,
    pub report_impacts: bool,
    pub color: Option<Color>,
}

impl From<&ParticleDef> for Material {
    fn from(def: &ParticleDef) -> Self {
        let ParticleDef {
            mass,
            bounce,
            friction,
            drag,
            gravity_scale,
            solid,
            mask,
            report_impacts,
            color,
            ..
        } = *def;
        // Materials that are equal are shared, so they must have the same bits: no zero is negative.
        let [bounce, friction, drag, gravity_scale] =
            [bounce, friction, drag, gravity_scale].map(|it| it + 0.0);
        Self { mass, bounce, friction, drag, gravity_scale, solid, mask, report_impacts, color }
    }
}
