//! The definitions of soft bodies.

use crate::draw::Color;
use crate::geometry::Shape;
use glam::{UVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What the particles of a soft body are made of. See [`ParticleDef`](crate::ParticleDef).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Matter {
    /// The mass of each particle. 1 by default.
    pub mass: f32,
    /// Its mass for a unit of area, as water weighs it. If given, it sets `mass`.
    pub density: Option<f32>,
    /// The radius of each particle. By default a share of the distance between them.
    pub radius: Option<f32>,
    /// The coefficient of friction. 0.6 by default.
    pub friction: f32,
    /// How each particle bounces, apart from the body's own spring. 0 by default.
    pub bounce: f32,
    /// The rate at which it loses speed to the air.
    pub drag: f32,
    /// Multiplies the world's gravity. 1 by default.
    pub gravity_scale: f32,
    /// It meets particles, soft bodies and characters, as well as terrain. On by default.
    pub solid: bool,
    /// The layers that it meets. All by default.
    pub mask: u32,
    /// Its hits become [`Event::Impact`](crate::Event::Impact). Off by default.
    pub report_impacts: bool,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl Default for Matter {
    fn default() -> Self {
        Self {
            mass: 1.0,
            density: None,
            radius: None,
            friction: 0.6,
            bounce: 0.0,
            drag: 0.0,
            gravity_scale: 1.0,
            solid: true,
            mask: u32::MAX,
            report_impacts: false,
            color: None,
        }
    }
}

/// A rope or a bridge: a row of particles between two anchors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct RopeDef {
    /// The number of links. 20 by default.
    pub links: u32,
    /// Its whole length; one longer than its span starts as an arc. By default the span of a rope,
    /// and 2% more for a bridge.
    pub length: Option<f32>,
    /// Its second end starts at its anchor, but is not tied to it.
    pub loose_end: bool,
    /// The stiffness of each link. With none it does not stretch.
    pub stiffness: Option<f32>,
    /// The damping of each link.
    pub damping: f32,
    /// The force past which a link breaks.
    pub strength: Option<f32>,
    /// The most that it turns at each particle, in degrees.
    pub max_bend: Option<f32>,
    /// What it is made of.
    pub matter: Matter,
}

impl Default for RopeDef {
    fn default() -> Self {
        let (length, stiffness, strength, max_bend, matter) = Default::default();
        let (links, loose_end, damping) = (20, false, 0.0);
        Self { links, length, loose_end, stiffness, damping, strength, max_bend, matter }
    }
}

/// A cloth: a grid of particles joined by threads that only pull. It does not meet itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct ClothDef {
    /// Its centre.
    pub position: Vec2,
    /// Its particles along x and along y. 20 by 20 by default.
    pub points: UVec2,
    /// The distance between them. 8 by default.
    pub spacing: f32,
    /// The number of pins, spread along the top row. By default the whole row is pinned.
    pub pins: Option<u32>,
    /// The stiffness of each thread. With none it does not stretch.
    pub stiffness: Option<f32>,
    /// The damping of each thread.
    pub damping: f32,
    /// The force past which a thread tears.
    pub strength: Option<f32>,
    /// What it is made of.
    pub matter: Matter,
}

impl Default for ClothDef {
    fn default() -> Self {
        let (position, pins, stiffness, damping, strength, matter) = Default::default();
        let (points, spacing) = (UVec2::splat(20), 8.0);
        Self { position, points, spacing, pins, stiffness, damping, strength, matter }
    }
}

/// A block of jelly: a grid of particles, with springs along both axes and both diagonals.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct LatticeDef {
    /// Its centre.
    pub position: Vec2,
    /// Its velocity at the start.
    pub velocity: Vec2,
    /// Its particles along x and along y. 6 by 6 by default.
    pub points: UVec2,
    /// The distance between them. 16 by default.
    pub spacing: f32,
    /// The stiffness of each spring. By default 8,000 times a particle's mass.
    pub stiffness: Option<f32>,
    /// The rate at which its wobble dies away, for each second. 3 by default.
    pub settling: f32,
    /// The force past which a spring breaks.
    pub strength: Option<f32>,
    /// The force past which a spring gives way for good.
    pub yield_force: Option<f32>,
    /// What it is made of.
    pub matter: Matter,
}

impl Default for LatticeDef {
    fn default() -> Self {
        let (position, velocity, stiffness, strength, yield_force, matter) = Default::default();
        let (points, spacing, settling) = (UVec2::splat(6), 16.0, 3.0);
        Self {
            position,
            velocity,
            points,
            spacing,
            stiffness,
            settling,
            strength,
            yield_force,
            matter,
        }
    }
}

/// A pressure blob: a ring of particles that keeps its area.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct BlobDef {
    /// Its centre.
    pub position: Vec2,
    /// Its velocity at the start.
    pub velocity: Vec2,
    /// The radius of its surface. 32 by default.
    pub radius: f32,
    /// The particles in its ring. 24 by default.
    pub points: u32,
    /// The stiffness with which each particle is drawn to its place in the circle. By default 300
    /// times a particle's mass.
    pub stiffness: Option<f32>,
    /// The rate at which its wobble dies away, for each second. 6 by default.
    pub settling: f32,
    /// The force in its skin past which it bursts. The skin is stretched by 4% at rest.
    pub strength: Option<f32>,
    /// What it is made of.
    pub matter: Matter,
}

impl Default for BlobDef {
    fn default() -> Self {
        let (position, velocity, stiffness, strength, matter) = Default::default();
        let (radius, points, settling) = (32.0, 24, 6.0);
        Self { position, velocity, radius, points, stiffness, settling, strength, matter }
    }
}

/// A body that keeps the shape of a polygon: a jelly, or a crate that tumbles and stacks.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct ShapedDef {
    /// Its shape and place: a box, a circle or a polygon.
    pub shape: Shape,
    /// Its velocity at the start.
    pub velocity: Vec2,
    /// The greatest distance between particles along its outline. By default a twelfth of that.
    pub spacing: Option<f32>,
    /// The stiffness with which each particle is drawn to its place. With none it is rigid.
    pub stiffness: Option<f32>,
    /// The rate at which its wobble dies away, for each second. 6 by default.
    pub settling: f32,
    /// What it is made of.
    pub matter: Matter,
}

impl Default for ShapedDef {
    fn default() -> Self {
        Shape::default().into()
    }
}

impl<S: Into<Shape>> From<S> for ShapedDef {
    fn from(shape: S) -> Self {
        let (velocity, spacing, stiffness, matter) = Default::default();
        Self { shape: shape.into(), velocity, spacing, stiffness, settling: 6.0, matter }
    }
}

/// The controls of a soft body that a player drives. They stay held until they are set again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct BlobInput {
    /// From −1 to 1: rolls toward −x or +x on a floor, and on round whatever it sticks to.
    pub x: f32,
    /// Stiffens, and springs off what it touches.
    pub jump: bool,
    /// Sticks to terrain.
    pub stick: bool,
    /// Goes limp and slippery, to squeeze through gaps.
    pub limp: bool,
}

/// How a soft body answers to a [`BlobInput`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct BlobController {
    /// The speed that it rolls at. By default 7 of its radii a second.
    pub roll_speed: Option<f32>,
    /// The least height of a jump. By default 3 of its radii; with 0 it only stiffens.
    pub jump_height: Option<f32>,
}
