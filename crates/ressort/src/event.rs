//! What happened in a step, as data.
//!
//! No callback runs inside a tick. Each job notes its events in a report of its own, and the tick
//! ends by sorting them by body, so their order does not depend on threads.

use crate::geometry::ShapeHit;
use crate::handle::{
    AttractorId, Body, CharacterId, Collider, LinkId, ParticleId, SolidId, TileMapId, ZoneId,
};
use glam::{IVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// Where a move, a ray or a cast meets something in a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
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
    /// One cell of a kind whose cells are [`separate`](crate::TileKind::separate).
    Cell {
        /// The map.
        map: TileMapId,
        /// The cell's column.
        column: i32,
        /// Its row.
        row: i32,
    },
}

/// A side of a room or a grid, as it is seen: `Top` is up, whichever way y runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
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
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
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
    /// A link was strained past its limit, and is gone.
    Broke {
        /// The link.
        link: LinkId,
        /// A particle that it was tied to.
        particle: ParticleId,
        /// Where its middle was.
        point: Vec2,
    },
    /// A body came within an attractor's radius.
    Crashed {
        /// The body.
        body: Body,
        /// The attractor.
        attractor: AttractorId,
        /// Where they met.
        point: Vec2,
        /// The body's speed into it.
        speed: f32,
    },
    /// Two particles became one, and the first is gone.
    Merged {
        /// The one that is gone.
        particle: ParticleId,
        /// The one that holds both now.
        into: ParticleId,
    },
    /// An agent reached its goal.
    Arrived {
        /// The agent.
        body: Body,
    },
    /// An agent has made no headway toward its goal for some time.
    Stuck {
        /// The agent.
        body: Body,
    },
    /// There is no way from an agent to its goal.
    Unreachable {
        /// The agent.
        body: Body,
    },
    /// A body went past [`MAX_MAGNITUDE`](crate::MAX_MAGNITUDE), or ceased to be finite. Its links
    /// are cut, and it is held still where it last was until it is teleported.
    SetAside {
        /// The body.
        body: Body,
    },
    /// A body began to overlap a zone.
    Entered {
        /// The body.
        body: Body,
        /// The zone.
        zone: Zone,
        /// The zone's tag. That of a tile is its value, unless its kind has a tag.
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
        /// The zone's tag. That of a tile is its value, unless its kind has a tag.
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
            Self::Impact { particle, .. }
            | Self::Broke { particle, .. }
            | Self::Merged { particle, .. } => particle.into(),
            Self::Crashed { body, .. }
            | Self::Arrived { body }
            | Self::Stuck { body }
            | Self::Unreachable { body }
            | Self::SetAside { body }
            | Self::Entered { body, .. }
            | Self::Exited { body, .. } => body,
        }
    }
}
