//! Attractors: points that pull with the inverse square of the distance, and planets to crash on.

use super::gravity::RESOLVED;
use crate::draw::{Color, DrawLayer};
use crate::error::{Check, Result};
use crate::geometry::{Bounds, rounding_at};
use crate::scalar::{Bounded, unit};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What becomes of a body that reaches an attractor's radius.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Crash {
    /// It stops on the surface, and moves with it.
    #[default]
    Stop,
    /// It bounces off.
    Bounce,
    /// It is taken out of the world.
    Remove,
}

/// A circular path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Orbit {
    /// What it goes round.
    #[cfg_attr(feature = "serde", serde(alias = "center"))]
    pub centre: Vec2,
    /// The seconds for one turn, from +x toward +y; the other way if negative.
    pub period: f32,
}

/// An attractor. It pulls, and nothing pulls it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct AttractorDef {
    /// Its centre.
    pub position: Vec2,
    /// G times its mass: it gives the acceleration strength / distance². Negative repels.
    pub strength: f32,
    /// A body that touches this circle crashes. With 0, the default, none does.
    pub radius: f32,
    /// What a crash does.
    pub crash: Crash,
    /// The share of its speed into the surface that [`Crash::Bounce`] keeps. 0.5 by default.
    pub bounce: f32,
    /// Its own steady velocity. With an `orbit`, that of the orbit's centre.
    pub velocity: Vec2,
    /// It circles a point, as a moon does.
    pub orbit: Option<Orbit>,
    /// It acts on the bodies whose mask shares a bit with this. 1 by default.
    pub layers: u32,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl Default for AttractorDef {
    fn default() -> Self {
        Self::new(Vec2::ZERO, 0.0)
    }
}

impl AttractorDef {
    /// A fixed point of this strength, with all else at its default.
    pub fn new(position: impl Into<Vec2>, strength: f32) -> Self {
        Self {
            position: position.into(),
            strength,
            radius: 0.0,
            crash: Crash::Stop,
            bounce: 0.5,
            velocity: Vec2::ZERO,
            orbit: None,
            layers: 1,
            color: None,
        }
    }

    fn validate(&self) -> Result<()> {
        let check = Check("attractor");
        check.vector("position", self.position)?;
        check.within("strength", self.strength, -1e24, 1e24)?;
        check.not_negative("radius", self.radius)?;
        check.within("bounce", self.bounce, 0.0, 1.0)?;
        check.vector("velocity", self.velocity)?;
        self.orbit.map_or(Ok(()), |orbit| {
            check.vector("orbit.centre", orbit.centre)?;
            check.positive("orbit.period", orbit.period.abs())
        })
    }
}

/// An attractor in a world. Within a tick it moves in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Attractor {
    #[cfg_attr(feature = "serde", serde(serialize_with = "color_unhashed"))]
    def: AttractorDef,
    /// The seconds since it was defined.
    age: f64,
    /// Where the latest tick began and ended.
    pub from: DVec2,
    pub to: DVec2,
    pub velocity: DVec2,
    pub strength: f64,
    /// See [`tick_length`].
    pub tick_length: f64,
}

#[cfg(feature = "serde")]
fn color_unhashed<S: serde::Serializer>(def: &AttractorDef, to: S) -> Result<S::Ok, S::Error> {
    AttractorDef { color: def.color.filter(|_| !crate::saving::is_hash(&to)), ..*def }.serialize(to)
}

/// The distance from which a body would fall about all the way to a centre of this strength in a tick.
pub(crate) fn tick_length(strength: f64, dt: f64) -> f64 {
    libm::cbrt(strength.abs() * dt * dt).at_least(1e-12)
}

/// A body's meeting with an attractor's surface.
pub(crate) struct Landing {
    /// The share of the tick that had passed.
    pub time: f64,
    /// Out of the attractor.
    pub normal: DVec2,
    /// The body lay on the surface already.
    pub was_touching: bool,
}

impl Attractor {
    pub fn validate(&self) -> Result<()> {
        self.def.validate()
    }

    pub fn new(def: AttractorDef, dt: f64) -> Result<Self> {
        def.validate()?;
        let (at, strength) = (def.position.as_dvec2(), f64::from(def.strength));
        let tick_length = tick_length(strength, dt);
        Ok(Self { def, age: 0.0, from: at, to: at, velocity: DVec2::ZERO, strength, tick_length })
    }

    /// A definition that gives it as it is now.
    pub fn def(&self) -> AttractorDef {
        let drift = (self.def.velocity.as_dvec2() * self.age).as_vec2();
        let orbit = self.def.orbit.map(|orbit| Orbit { centre: orbit.centre + drift, ..orbit });
        AttractorDef { position: self.to.as_vec2(), orbit, ..self.def }
    }

    pub fn advance(&mut self, dt: f64) {
        let AttractorDef { position, velocity, orbit, .. } = self.def;
        if velocity == Vec2::ZERO && orbit.is_none() {
            return;
        }
        self.age += dt;
        let turned = orbit.map_or(position.as_dvec2(), |Orbit { centre, period }| {
            let turn = unit(std::f64::consts::TAU * self.age / f64::from(period));
            centre.as_dvec2() + turn.rotate(position.as_dvec2() - centre.as_dvec2())
        });
        (self.from, self.to) = (self.to, turned + velocity.as_dvec2() * self.age);
        self.velocity = (self.to - self.from) / dt;
    }

    #[inline]
    pub fn layers(&self) -> u32 {
        self.def.layers
    }

    #[inline]
    pub fn acts_on(&self, mask: u32) -> bool {
        self.def.layers & mask != 0
    }

    /// Where it is, this many seconds into the tick.
    #[inline]
    pub fn at(&self, seconds: f64) -> DVec2 {
        self.from + self.velocity * seconds
    }

    /// The distance between centres at which a body of this radius crashes, if it can.
    #[inline]
    pub fn surface(&self, radius: f64) -> Option<f64> {
        (self.def.radius > 0.0).then(|| f64::from(self.def.radius) + radius)
    }

    /// The pull at this offset from the centre, faded where whole ticks could not follow it.
    pub fn tame_pull(&self, offset: DVec2) -> DVec2 {
        let squared = offset.length_squared();
        let least = self.tick_length * self.tick_length * self.tick_length / RESOLVED;
        let solid = f64::from(self.def.radius);
        // A surface keeps bodies from the centre, so there the true law can stand.
        let least =
            if solid > self.tick_length { least.at_most(solid * solid * solid) } else { least };
        offset * (-self.strength / (squared * squared.sqrt()).at_least(least))
    }

    /// Where a body of this radius that went straight from `from` to `to` in the tick meets it.
    #[inline]
    pub fn landing(&self, from: DVec2, to: DVec2, radius: f64) -> Option<Landing> {
        let surface = self.surface(radius)?;
        let (start, delta) = (from - self.from, to - self.to - (from - self.from));
        if start.abs().max_element() > surface + delta.abs().max_element() {
            return None;
        }
        let (beyond, closing) = (start.length_squared() - surface * surface, -start.dot(delta));
        let left = closing * closing - delta.length_squared() * beyond;
        let time = match beyond <= 0.0 {
            true if closing > 0.0 || (start + delta).length() < surface => 0.0,
            false if closing > 0.0 && left >= 0.0 => beyond / (closing + left.sqrt()),
            _ => return None,
        };
        (time <= 1.0).then(|| {
            let slop = surface / 8192.0 + 2.0 * rounding_at(from.abs().max_element());
            let normal = (start + delta * time).normalize_or(DVec2::NEG_Y);
            Landing { time, normal, was_touching: (start.length() - surface).abs() <= slop }
        })
    }

    pub fn draw(&self, layer: &mut DrawLayer, view: &Bounds, blend: f32) {
        let centre = self.from.lerp(self.to, blend.into());
        // A point has no size of its own to be seen by.
        let radius = self.surface(0.0).unwrap_or(self.tick_length / 2.0);
        if Bounds::around(centre, DVec2::splat(radius)).meets(view) {
            let usual = if self.strength < 0.0 { Color::ALARM } else { Color::CALM };
            layer.discs.push((centre.as_vec2(), radius as f32, self.def.color.unwrap_or(usual)));
        }
    }
}
