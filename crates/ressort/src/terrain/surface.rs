//! What a piece of terrain does to a body that meets it.

use crate::draw::{Color, DrawLayer};
use crate::error::{Check, Result};
use crate::geometry::{Rect, Shape};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What a tile is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Role {
    /// Nothing meets it.
    Empty,
    /// Blocks from every side.
    #[default]
    Solid,
    /// Blocks only what comes down on it from above.
    OneWay,
    /// A platformer can climb it, and a character can stand on its top.
    Ladder,
    /// Reports the bodies that enter and leave it.
    Zone,
}

impl Role {
    pub(crate) fn color(self) -> Color {
        match self {
            Self::Empty | Self::Zone => Color::ZONE,
            Self::Solid => Color::SOLID,
            Self::OneWay => Color::ONE_WAY,
            Self::Ladder => Color::LADDER,
        }
    }

    /// Adds a shape with this role to a layer: as rails and rungs if it is a box that is a ladder.
    pub(crate) fn draw(self, layer: &mut DrawLayer, shape: &Shape, offset: Vec2, color: Color) {
        let (Self::Ladder, Shape::Box(Rect { min, size })) = (self, shape) else {
            return layer.add(shape, offset, color);
        };
        let mut bar = |from: Vec2, share: Vec2| {
            layer
                .boxes
                .push((Rect { min: *min + offset + from * size, size: share * size }, color));
        };
        bar(Vec2::new(0.125, 0.0), Vec2::new(0.125, 1.0));
        bar(Vec2::new(0.75, 0.0), Vec2::new(0.125, 1.0));
        let rungs = (2.0 * size.y / size.x).round().clamp(1.0, 1000.0);
        for rung in 0..rungs as u16 {
            bar(Vec2::new(0.25, (f32::from(rung) + 0.375) / rungs), Vec2::new(0.5, 0.25 / rungs));
        }
    }
}

/// A set of roles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Roles(u8);

impl Roles {
    pub const SOLID: Self = Self::only(Role::Solid);
    pub const BLOCKING: Self = Self::SOLID.with(Role::OneWay, true);

    pub const fn only(role: Role) -> Self {
        Self(1 << role as u8)
    }

    pub const fn with(self, role: Role, wanted: bool) -> Self {
        Self(self.0 | (wanted as u8) << role as u8)
    }

    #[inline]
    pub fn has(self, role: Role) -> bool {
        self.0 & 1 << role as u8 != 0
    }
}

/// How a tile or a solid feels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Surface {
    /// Multiplies a particle's friction, and a platformer's grip. 1 by default; ice is about 0.1.
    pub friction: f32,
    /// The share of its speed that anything keeps in bouncing off. A particle uses the greater of
    /// this and its own.
    pub bounce: f32,
    /// The speed of a conveyor. Positive carries what is on top to the right.
    pub speed: f32,
}

impl Default for Surface {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Surface {
    pub(crate) const PLAIN: Self = Self { friction: 1.0, bounce: 0.0, speed: 0.0 };

    pub(crate) fn validate(&self, check: Check) -> Result<()> {
        check.not_negative("surface.friction", self.friction)?;
        check.within("surface.bounce", self.bounce, 0.0, 1.0)?;
        check.number("surface.speed", self.speed)
    }

    /// The velocity of the belt on the face with this normal.
    pub(crate) fn belt(&self, normal: DVec2, up: DVec2) -> DVec2 {
        normal.perp() * f64::from(if up.y > 0.0 { -self.speed } else { self.speed })
    }
}

/// All that a search needs to know of a piece, besides its shape and place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Traits {
    pub role: Role,
    pub surface: Surface,
    /// A zone's tag, or a tile's value.
    pub tag: i64,
    /// Its cell is a zone of its own.
    pub separate: bool,
}

impl Traits {
    pub const PLAIN: Self =
        Self { role: Role::Solid, surface: Surface::PLAIN, tag: 0, separate: false };
}
