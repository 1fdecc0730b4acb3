//! The grid walker.

use super::{Found, Grid};
use crate::error::{Check, Result};
use crate::event::Side;
use crate::scalar::Bounded;
use crate::terrain::Edge;
use glam::{IVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

const CHECK: Check = Check("grid walker");

/// Something that goes a whole cell at a time.
///
/// A wanted cell is checked for the edge, then for blocking, then for an action, and only then
/// taken.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct GridWalker {
    /// Where it is.
    pub cell: IVec2,
    /// The room that it is in. Leaving by an edge moves this by one, along the same axes as cells.
    pub room: IVec2,
    /// The left and right edges. They block by default.
    pub x_edges: Edge,
    /// The top and bottom edges. They block by default.
    pub y_edges: Edge,
    /// Rows count upward, so row 0 is at the bottom.
    pub y_up: bool,
    /// Values that do the opposite of what their sign says: positive ones that can be crossed, and
    /// negative ones that block.
    pub exceptions: Vec<i32>,
    /// The seconds that [`position`](Self::position) takes to follow a step. 0 by default.
    pub glide_time: f32,
    /// From its cell back to where it is drawn.
    lag: Vec2,
}

/// What became of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// No direction was given.
    Idle,
    /// An edge that blocks is in the way.
    AtEdge(Side),
    /// The wanted cell blocks.
    Blocked,
    /// It took the next cell.
    Moved,
    /// It left by this side, and came back in on the opposite one.
    Wrapped(Side),
    /// It left by this side, and is on the matching cell of the neighbouring room.
    ChangedRoom(Side),
}

/// A step's outcome, and what was on the wanted cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridStep {
    /// What happened.
    pub outcome: Outcome,
    /// What blocked the step, or what the walker now stands on.
    pub found: Option<Found>,
}

impl GridStep {
    /// Whether the walker is somewhere new. If not, there is nothing to draw again.
    pub fn moved(&self) -> bool {
        matches!(self.outcome, Outcome::Moved | Outcome::Wrapped(_) | Outcome::ChangedRoom(_))
    }
}

impl GridWalker {
    /// A walker on this cell.
    pub fn new(cell: impl Into<IVec2>) -> Self {
        Self { cell: cell.into(), ..Self::default() }
    }

    /// The walker with all four edges alike.
    pub fn with_edges(self, edges: Edge) -> Self {
        Self { x_edges: edges, y_edges: edges, ..self }
    }

    /// The direction of one step toward a side of the screen.
    pub fn toward(&self, side: Side) -> IVec2 {
        let up = if self.y_up { IVec2::Y } else { IVec2::NEG_Y };
        match side {
            Side::Left => IVec2::NEG_X,
            Side::Right => IVec2::X,
            Side::Top => up,
            Side::Bottom => -up,
        }
    }

    /// Tries one step, of −1, 0 or 1 along each axis. This grid is all that the walker knows, so a
    /// neighbouring room is taken to be of the same size and free where it is entered.
    pub fn step(&mut self, grid: &impl Grid, direction: impl Into<IVec2>) -> Result<GridStep> {
        self.walk(grid, direction.into(), |_| Some(None))
    }

    /// [`step`](Self::step) among many rooms, which `rooms` looks up. The cell in a neighbouring
    /// room is checked like any other, and where there is no room the edge blocks.
    pub fn step_in_rooms<'a, G: Grid + 'a>(
        &mut self,
        rooms: impl Fn(IVec2) -> Option<&'a G>,
        direction: impl Into<IVec2>,
    ) -> Result<GridStep> {
        let here = rooms(self.room)
            .ok_or_else(|| CHECK.error("room", format!("{} does not exist", self.room)))?;
        self.walk(here, direction.into(), |room| rooms(room).map(Some))
    }

    /// `neighbour` gives `None` for no room, and `Some(None)` for one that is not known.
    fn walk<'a, G: Grid>(
        &mut self,
        here: &'a G,
        direction: IVec2,
        neighbour: impl Fn(IVec2) -> Option<Option<&'a G>>,
    ) -> Result<GridStep> {
        let size = here.size().as_ivec2();
        CHECK.that(
            "direction",
            direction.signum() == direction,
            "must be -1, 0 or 1 on each axis",
        )?;
        if !self.cell.as_uvec2().cmplt(here.size()).all() {
            return Err(
                CHECK.error("cell", format!("{} is outside a grid of size {size}", self.cell))
            );
        }
        let stays = |outcome, found| Ok(GridStep { outcome, found });
        if direction == IVec2::ZERO {
            return stays(Outcome::Idle, None);
        }

        let (mut cell, mut rooms, mut outcome) =
            (self.cell + direction, IVec2::ZERO, Outcome::Moved);
        let outward = cell.div_euclid(size);
        for (axis, edge) in [self.x_edges, self.y_edges].into_iter().enumerate() {
            let side = Side::toward(outward * IVec2::AXES[axis], self.y_up);
            match edge {
                _ if outward[axis] == 0 => {}
                Edge::Block => return stays(Outcome::AtEdge(side), None),
                Edge::Wrap if rooms == IVec2::ZERO => outcome = Outcome::Wrapped(side),
                Edge::Wrap => {}
                Edge::Leave => (rooms[axis], outcome) = (outward[axis], Outcome::ChangedRoom(side)),
            }
        }
        let (mut grid, room) = (Some(here), self.room.wrapping_add(rooms));
        if let Outcome::ChangedRoom(side) = outcome {
            let Some(next) = neighbour(room) else { return stays(Outcome::AtEdge(side), None) };
            grid = next;
        }
        let size = grid.map_or(size, |grid| grid.size().as_ivec2());
        cell = IVec2::select(outward.cmpgt(IVec2::ZERO), IVec2::ZERO, cell);
        cell = IVec2::select(outward.cmplt(IVec2::ZERO), size - 1, cell);
        if let (Outcome::ChangedRoom(side), false) = (outcome, cell.cmplt(size).all()) {
            return stays(Outcome::AtEdge(side), None);
        }

        let (mut blocker, mut action) = (None, None);
        grid.inspect(|grid| {
            grid.each_on(cell, &mut |found| {
                let blocks = (found.value > 0) != self.exceptions.contains(&found.value);
                if blocks { &mut blocker } else { &mut action }.get_or_insert(found);
            });
        });
        if blocker.is_some() {
            return stays(Outcome::Blocked, blocker);
        }
        (self.cell, self.room) = (cell, room);
        self.lag = if self.glide_time > 0.0 { self.lag - direction.as_vec2() } else { Vec2::ZERO };
        Ok(GridStep { outcome, found: action })
    }

    /// Lets the drawn position catch up for this many seconds.
    pub fn glide(&mut self, seconds: f32) {
        // Steps taken faster than the glide make it hurry, so it never falls far behind.
        let behind = self.lag.abs().max_element();
        let left = behind - behind.at_least(1.0) * seconds.at_least(0.0) / self.glide_time;
        self.lag = if left > 1e-4 { self.lag * (left / behind) } else { Vec2::ZERO };
    }

    /// Whether the drawn position has yet to reach the cell.
    pub fn is_gliding(&self) -> bool {
        self.lag != Vec2::ZERO
    }

    /// Where to draw it, in cells.
    pub fn position(&self) -> Vec2 {
        self.cell.as_vec2() + self.lag
    }
}
