//! Regions: wind, drag, vortices and steady pushes within a shape.

use super::medium::Medium;
use crate::draw::{Color, DrawLayer};
use crate::error::{Check, Result};
use crate::geometry::{Bounds, Convex, Pair, Shape};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

const COLOR: Color = Color::hex(0xcfe3ff18);

/// A region of moving or thick air. It acts on the bodies whose centres are in it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct RegionDef {
    /// A box, a circle or a polygon. With none, it is everywhere.
    pub shape: Option<Shape>,
    /// The velocity of its air.
    pub wind: Vec2,
    /// Its air turns about the centre of its bounds, at this many radians a second from +x toward
    /// +y. What goes round with the air is held on its circle, as in a real vortex.
    pub spin: f32,
    /// The rate at which a body takes up the air's velocity: after t seconds, e^(−drag × t) of the
    /// difference is left. By default 1 if the air moves, and otherwise 0.
    pub drag: Option<f32>,
    /// An acceleration that it adds, whatever a body's speed.
    pub acceleration: Vec2,
    /// It acts on the bodies whose mask shares a bit with this. 1 by default.
    pub layers: u32,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl Default for RegionDef {
    fn default() -> Self {
        let (wind, acceleration) = (Vec2::ZERO, Vec2::ZERO);
        Self { shape: None, wind, spin: 0.0, drag: None, acceleration, layers: 1, color: None }
    }
}

impl RegionDef {
    /// Air that blows at this velocity.
    pub fn wind(shape: impl Into<Shape>, velocity: impl Into<Vec2>) -> Self {
        Self { shape: Some(shape.into()), wind: velocity.into(), ..Self::default() }
    }

    /// Still air that slows bodies at this rate.
    pub fn drag(shape: impl Into<Shape>, rate: f32) -> Self {
        Self { shape: Some(shape.into()), drag: Some(rate), ..Self::default() }
    }

    /// Air that turns at this many radians a second.
    pub fn vortex(shape: impl Into<Shape>, spin: f32) -> Self {
        Self { shape: Some(shape.into()), spin, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "RegionDef"))]
pub(crate) struct Region {
    pub def: RegionDef,
    pub bounds: Bounds,
    /// None if it fills its bounds.
    parts: Vec<Convex>,
    drag: f64,
}

#[cfg(feature = "serde")]
impl Serialize for Region {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let color = self.def.color.filter(|_| !crate::saving::is_hash(&serializer));
        RegionDef { color, ..self.def.clone() }.serialize(serializer)
    }
}

impl TryFrom<RegionDef> for Region {
    type Error = crate::Error;

    fn try_from(def: RegionDef) -> Result<Self> {
        Self::new(def)
    }
}

/// Refuses a shape that nothing could be inside.
pub(super) fn check_filled(check: Check, shape: &Shape) -> Result<()> {
    let hollow = matches!(shape, Shape::Segment { .. } | Shape::Chain { .. });
    check.that("shape", !hollow, "must be a box, a circle or a polygon")
}

impl Region {
    pub fn new(def: RegionDef) -> Result<Self> {
        let check = Check("region");
        check.vector("wind", def.wind)?;
        check.number("spin", def.spin)?;
        check.not_negative("drag", def.drag.unwrap_or(0.0))?;
        check.vector("acceleration", def.acceleration)?;
        let (mut bounds, mut parts) = (Bounds::EVERYWHERE, Vec::new());
        if let Some(shape) = &def.shape {
            check_filled(check, shape)?;
            parts = shape.parts(check)?.into_vec();
            // Its bounds say all that there is to say of a box.
            if let Shape::Box(_) = shape {
                parts.clear();
            }
            bounds = shape.bounds().into();
        }
        let moves = def.wind != Vec2::ZERO || def.spin != 0.0;
        let drag = def.drag.map_or(f64::from(u8::from(moves)), f64::from);
        Ok(Self { def, bounds, parts, drag })
    }

    #[inline]
    fn holds(&self, at: DVec2) -> bool {
        let within = |part: &Convex| match *part {
            Convex::Disc { centre, radius } => at.distance_squared(centre) <= radius * radius,
            _ => Pair { mover: &Convex::POINT, at, obstacle: part }.holds_point(),
        };
        self.bounds.meets(&Bounds { min: at, max: at })
            && (self.parts.is_empty() || self.parts.iter().any(within))
    }

    /// Adds what it does to a body here.
    #[inline]
    pub fn act(&self, at: DVec2, mask: u32, dt: f64, medium: &mut Medium) {
        if self.def.layers & mask != 0 && self.holds(at) {
            let (offset, spin) = (at - self.bounds.centre(), f64::from(self.def.spin));
            medium.flow(self.drag, self.def.wind.as_dvec2() + offset.perp() * spin);
            // The divisor keeps a spin of many radians a tick from throwing bodies out.
            let inward = spin * spin / (1.0 + 0.25 * spin * spin * dt * dt);
            medium.push += self.def.acceleration.as_dvec2() - offset * inward;
        }
    }

    pub fn draw(&self, layer: &mut DrawLayer, view: &Bounds) {
        if let Some(shape) = self.def.shape.as_ref().filter(|_| self.bounds.meets(view)) {
            layer.add(shape, Vec2::ZERO, self.def.color.unwrap_or(COLOR));
        }
    }
}
