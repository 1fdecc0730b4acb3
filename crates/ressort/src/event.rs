//! What happened in a step, as data.

use crate::geometry::ShapeHit;
use crate::handle::{Body, CharacterId, Collider, ParticleId, SolidId, TileMapId, ZoneId};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// Where a move, a ray or a cast meets something in a world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Hit {
    /// What was hit.
    pub collider: Collider,
    /// Where they touch.
    pub point: Vec2,
    /// Out of what was hit.
    pub normal: Vec2,
    /// How far the mover was from its start.
    pub distance: f32,
}

impl Hit {
    pub(crate) fn new(collider: Collider, ShapeHit { distance, point, normal }: ShapeHit) -> Self {
        Self { collider, point, normal, distance }
    }

    /// The column and row, if a tile was hit.
    pub fn cell(&self) -> Option<IVec2> {
        self.collider.cell()
    }
}

/// Something that reports bodies going in and out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Zone {
    /// A zone with a shape of its own.
    Shape(ZoneId),
    /// All the cells of one value in a map. Passing from one to the next is not leaving.
    Tiles {
        /// The map.
        map: TileMapId,
        /// The value of the cells.
        value: i32,
    },
}

/// A side of a room or a grid, as it is seen: `Top` is up, whichever way y runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    /// The side that lies this way along one axis.
    pub(crate) fn toward(direction: IVec2, y_up: bool) -> Self {
        match direction {
            IVec2 { x: ..=-1, .. } => Self::Left,
            IVec2 { x: 1.., .. } => Self::Right,
            _ if (direction.y > 0) == y_up => Self::Top,
            _ => Self::Bottom,
        }
    }
}

/// Something that happened. Within a tick, events are grouped by [`body`](Self::body).
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Event {
    /// A character that was in the air came down on a floor.
    Landed {
        /// The character.
        character: CharacterId,
        /// The floor.
        hit: Hit,
        /// Its speed into the floor.
        speed: f32,
    },
    /// A character bounced off something, crossed it, or met it on a side that was free.
    Hit {
        /// The character.
        character: CharacterId,
        /// What it met.
        hit: Hit,
        /// Its speed into the surface.
        speed: f32,
    },
    /// A platformer jumped: from the floor, a wall, a ladder or the air.
    Jumped {
        /// The character.
        character: CharacterId,
    },
    /// A platformer began a dash.
    Dashed {
        /// The character.
        character: CharacterId,
    },
    /// A moving solid pressed a character against something, and now overlaps it.
    Crushed {
        /// The character.
        character: CharacterId,
        /// The solid that pushed.
        by: SolidId,
        /// What it was pushed against.
        against: Collider,
    },
    /// A character is inside something, too deep to be moved out.
    Embedded {
        /// The character.
        character: CharacterId,
    },
    /// A character's centre passed a side of the [`Room`](crate::Room).
    LeftRoom {
        /// The character.
        character: CharacterId,
        /// The side it left by.
        side: Side,
    },
    /// A particle that [reports impacts](crate::ParticleDef::report_impacts) struck something.
    Impact {
        /// The particle.
        particle: ParticleId,
        /// What it struck.
        hit: Hit,
        /// Its speed into the surface.
        speed: f32,
    },
    /// A body began to overlap a zone.
    Entered {
        /// The body.
        body: Body,
        /// The zone.
        zone: Zone,
        /// The zone's tag, or the tile's value.
        tag: i64,
        /// For tiles, the cell at which the body came in.
        cell: Option<IVec2>,
    },
    /// A body ceased to overlap a zone, or one of the two was removed.
    Exited {
        /// The body.
        body: Body,
        /// The zone.
        zone: Zone,
        /// The zone's tag, or the tile's value.
        tag: i64,
    },
}

impl Event {
    /// The body that this happened to.
    pub fn body(&self) -> Body {
        match *self {
            Self::Landed { character, .. }
            | Self::Hit { character, .. }
            | Self::Jumped { character }
            | Self::Dashed { character }
            | Self::Crushed { character, .. }
            | Self::Embedded { character }
            | Self::LeftRoom { character, .. } => character.into(),
            Self::Impact { particle, .. } => particle.into(),
            Self::Entered { body, .. } | Self::Exited { body, .. } => body,
        }
    }
}
