//! The room: what happens at the edge of the map.

use super::{Piece, Traits};
use crate::error::{Check, Result};
use crate::geometry::{Bounds, Convex, Corridor, Rect};
use crate::handle::Collider;
use glam::DVec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// What an edge of a room or a grid does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Edge {
    /// It is a wall.
    #[default]
    Block,
    /// What leaves comes back in on the opposite side.
    Wrap,
    /// It can be passed, and the side is reported, so that the game can go to the next room.
    Leave,
}

/// The part of a world that characters play in. Particles heed only edges that block, but
/// agents and boids also wrap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Room {
    /// Its extent, often a map's [`bounds`](crate::TileMap::bounds).
    pub bounds: Rect,
    /// The left and right edges.
    #[cfg_attr(feature = "serde", serde(default))]
    pub x: Edge,
    /// The top and bottom edges.
    #[cfg_attr(feature = "serde", serde(default))]
    pub y: Edge,
}

impl Room {
    /// A room with four edges alike.
    pub fn new(bounds: Rect, edge: Edge) -> Self {
        Self { bounds, x: edge, y: edge }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        Check("room").vector("bounds", self.bounds.min)?;
        Check("room").size("bounds", self.bounds.size)
    }
}

/// A room, with a wall outside each edge that blocks.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Room", into = "Room"))]
pub(super) struct Fence {
    pub room: Room,
    walls: Vec<Convex>,
}

impl From<Fence> for Room {
    fn from(fence: Fence) -> Self {
        fence.room
    }
}

impl TryFrom<Room> for Fence {
    type Error = crate::Error;

    fn try_from(room: Room) -> Result<Self> {
        room.validate().map(|()| Self::new(room))
    }
}

impl Fence {
    pub fn new(room: Room) -> Self {
        let bounds = Bounds::from(room.bounds);
        let mut walls = Vec::new();
        for (edge, axis) in [(room.x, DVec2::X), (room.y, DVec2::Y)] {
            // Longer than the room, for what has left by the other two edges.
            let half = bounds.size() * (axis * 0.5 + axis.perp().abs() * 64.0);
            for side in [-1.0, 1.0].into_iter().filter(|_| edge == Edge::Block) {
                let centre = bounds.centre() + bounds.size() * axis * side;
                walls.push(Convex::Box { centre, half });
            }
        }
        Self { room, walls }
    }

    #[inline]
    pub fn has_walls(&self) -> bool {
        !self.walls.is_empty()
    }

    pub fn meets(&self, bounds: &Bounds) -> bool {
        self.walls.iter().any(|wall| wall.bounds().meets(bounds))
    }

    pub fn visit<'a>(
        &'a self,
        corridor: &mut Corridor,
        visit: &mut dyn FnMut(&Piece<'a>, &mut Corridor),
    ) {
        for convex in &self.walls {
            if corridor.meets(&convex.bounds()) {
                visit(
                    &Piece::still(convex, DVec2::ZERO, Collider::RoomEdge, &Traits::PLAIN),
                    corridor,
                );
            }
        }
    }
}
