//! One character's state, and what a game can read of it.

use super::def::{CharacterDef, Controller, Profile};
use super::gait::{Gait, Sides};
use super::input::Pad;
use super::platformer::{Depth, Memory};
use crate::draw::{Color, DrawLayer};
use crate::geometry::{Bounds, Rect, Shape};
use crate::handle::Collider;
use crate::setting::Setting;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A character in a world.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Character {
    pub(super) state: State,
    pub(super) profile: Arc<Profile>,
}

/// Positions are `f64`, so that a slow walk is as exact far from the origin as near it.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct State {
    pub position: DVec2,
    /// Where the last tick began. No later tick depends on it.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::saving::unhashed"))]
    pub previous: DVec2,
    pub velocity: Vec2,
    pub floor: Option<Floor>,
    /// The floor moves, or its surface is not plain.
    pub floor_is_special: bool,
    pub sides: Sides,
    /// The sides that solids have pushed on in this tick.
    pub pushed: Sides,
    /// It jumped across the room in the last tick, so there is nothing between to draw.
    pub wrapped: bool,
    pub crushed: bool,
    pub embedded: bool,
    /// The part of the run that came from the last floor's own motion.
    pub drift: f32,
    /// What fields add in this tick to the velocity that a controller aims for. For a platformer:
    /// to its run, and to its rise itself.
    pub carry: Vec2,
    pub pad: Pad,
    pub memory: Memory,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Floor {
    pub collider: Collider,
    /// How much its normal points to the right.
    pub tilt: f32,
}

impl Floor {
    pub fn normal(&self, gait: &Gait) -> DVec2 {
        let tilt = f64::from(self.tilt);
        gait.right * tilt + gait.up * (1.0 - tilt * tilt).sqrt() + 0.0
    }
}

impl Character {
    /// Its centre.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.state.position.as_vec2()
    }

    /// Where to draw its centre, given [`World::blend`](crate::World::blend).
    pub fn blended_position(&self, blend: f32) -> Vec2 {
        let blend = if self.state.wrapped { 1.0 } else { blend.into() };
        self.state.previous.lerp(self.state.position, blend).as_vec2()
    }

    /// The box that it fills, or that holds its disc.
    #[inline]
    pub fn rect(&self) -> Rect {
        let half = self.profile.half;
        Rect { min: (self.state.position - half).as_vec2(), size: (half * 2.0).as_vec2() }
    }

    /// Its velocity. While it stands on something, this is relative to that, and level.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.state.velocity
    }

    #[inline]
    fn footing(&self) -> Option<&Floor> {
        self.state.floor.as_ref().filter(|_| !self.profile.walls.has(Sides::FLOOR))
    }

    /// Whether it stands on something.
    #[inline]
    pub fn on_floor(&self) -> bool {
        self.footing().is_some()
    }

    /// Whether its last move met a wall. To a top-down controller, everything is one.
    #[inline]
    pub fn on_wall(&self) -> bool {
        self.state.sides.has(self.profile.walls)
    }

    /// −1 if its last move met a wall on the left, 1 on the right, 0 if neither or both.
    #[inline]
    pub fn wall_side(&self) -> i32 {
        i32::from(self.state.sides.has(Sides::RIGHT)) - i32::from(self.state.sides.has(Sides::LEFT))
    }

    /// Whether its last move met a ceiling.
    #[inline]
    pub fn on_ceiling(&self) -> bool {
        self.state.sides.has(Sides::CEILING) & !self.profile.walls.has(Sides::CEILING)
    }

    /// What it stands on.
    pub fn floor(&self) -> Option<Collider> {
        self.footing().map(|floor| floor.collider)
    }

    /// The normal of what it stands on.
    pub fn floor_normal(&self) -> Option<Vec2> {
        self.footing().map(|floor| floor.normal(&self.profile.gait).as_vec2())
    }

    /// Whether it is inside something solid that it could not be moved out of.
    pub fn is_embedded(&self) -> bool {
        self.state.embedded
    }

    /// Whether a moving solid is crushing it.
    pub fn is_crushed(&self) -> bool {
        self.state.crushed
    }

    /// Whether it is on a ladder.
    pub fn is_climbing(&self) -> bool {
        self.state.memory.climbing
    }

    /// Whether it is a platformer that is swimming.
    pub fn is_swimming(&self) -> bool {
        self.state.memory.depth != Depth::Dry
    }

    /// Whether it is in a dash.
    pub fn is_dashing(&self) -> bool {
        self.state.memory.dash > 0
    }

    /// The way along x that its input last pointed: 1 or −1.
    pub fn facing(&self) -> f32 {
        self.state.pad.facing().x
    }

    /// A definition that gives this character as it is now.
    pub fn def(&self) -> CharacterDef {
        let shape = match self.profile.def.shape {
            Shape::Box(_) => self.rect().into(),
            ref disc => disc.translated(self.position()),
        };
        CharacterDef { shape, velocity: self.velocity(), ..self.profile.def.clone() }
    }

    pub(crate) fn controller_in_effect(&self, setting: &Setting) -> Option<Controller> {
        self.profile.controller_in_effect(setting)
    }

    pub(crate) fn is_solid(&self) -> bool {
        self.profile.solid
    }

    /// Its speed at full stick, if it has a top-down controller.
    pub(crate) fn top_down_speed(&self) -> Option<f32> {
        match &self.profile.drive {
            super::def::Drive::TopDown(tuning) => Some(tuning.speed),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::around(self.state.position, self.profile.half)
    }

    pub(crate) fn draw(&self, layer: &mut DrawLayer, view: &Bounds, blend: f32) {
        let (def, centre) = (&self.profile.def, self.blended_position(blend));
        if Bounds::around(centre.as_dvec2(), self.profile.half).meets(view) {
            let usual = if def.pushable { Color::CRATE } else { Color::CHARACTER };
            layer.add(&def.shape, centre, def.color.unwrap_or(usual));
        }
    }
}
