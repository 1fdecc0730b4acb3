//! The player of a scene that is played on a grid: a [`GridWalker`] among the world's tile maps.

use super::Controls;
use super::parts::{Part, saves};
use super::player::SIZE;
use super::sliders::{Outcome, Turn, fixed};
use ressort::{Edge, GridWalker, IVec2, Rect, TileMapId, Vec2, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The input points along an axis if it leans that way by more than this.
const LEAN: f32 = 0.5;

/// All that never changes in a run.
#[derive(Debug, Default)]
pub(super) struct Board {
    /// The map of each room, by the room's column and row.
    pub rooms: BTreeMap<[i32; 2], TileMapId>,
    /// Columns and rows of one room.
    pub room_size: IVec2,
    pub tile_size: Vec2,
    /// The value that a tile takes once it is stepped on or walked into.
    pub changes: BTreeMap<i32, i32>,
    /// The room and cell that stepping on a tile leads to.
    pub passages: BTreeMap<i32, (IVec2, IVec2)>,
}

impl Board {
    /// The least corner of a room. Rooms lie side by side, as they are walked.
    pub fn origin(&self, room: IVec2) -> Vec2 {
        room.as_vec2() * self.room_size.as_vec2() * self.tile_size
    }
}

#[derive(Clone, Debug)]
pub(super) struct Walker {
    board: Arc<Board>,
    walker: GridWalker,
    /// Ticks until it may step again.
    wait: u32,
    /// The map and the value of the tile that it met in the last tick.
    pub found: Option<(TileMapId, i32)>,
    /// Where it was drawn before the last tick.
    previous: Option<Vec2>,
}

/// Refuses a `step_time` that a grid cannot have.
pub(super) fn check_step_time(seconds: f32) -> Result<f32, String> {
    let refusal = || format!("step_time must be from 0 to 60, not {seconds}");
    (0.0..=60.0).contains(&seconds).then_some(seconds).ok_or_else(refusal)
}

impl Walker {
    pub fn new(board: Board, walker: GridWalker) -> Self {
        Self { board: Arc::new(board), walker, wait: 0, found: None, previous: None }
    }

    /// Takes one step and acts on the tile that it meets. Rooms that were removed are not walked.
    fn walk(&mut self, world: &mut World, direction: IVec2) -> Option<(TileMapId, i32)> {
        let Board { rooms, changes, passages, room_size, .. } = &*self.board;
        let map_of = |room: IVec2| rooms.get(&room.to_array()).copied();
        let (room, wanted) = (self.walker.room, self.walker.cell.wrapping_add(direction));
        let step =
            self.walker.step_in_rooms(|room| world.tiles(map_of(room)?).ok(), direction).ok()?;
        let found = step.found?;
        // What blocks may lie just inside the next room, unless the edge wraps.
        let edge = if direction.x != 0 { self.walker.x_edges } else { self.walker.y_edges };
        let leaves = i32::from(edge == Edge::Leave);
        let map = map_of(room.wrapping_add(wanted.div_euclid(*room_size) * leaves))?;
        if let Some(&value) = changes.get(&found.value) {
            world.set_tile(map, found.cell, value).ok()?;
        }
        if let Some(&(room, cell)) = passages.get(&found.value).filter(|_| step.moved()) {
            (self.walker.room, self.walker.cell) = (room, cell);
            self.walker.glide(f32::MAX);
        }
        Some((map, found.value))
    }

    pub fn room_bounds(&self) -> Rect {
        let size = self.board.room_size.as_vec2() * self.board.tile_size;
        Rect { min: self.board.origin(self.walker.room), size }
    }

    pub fn rect(&self) -> Rect {
        let (corner, tile) = (self.board.origin(self.walker.room), self.board.tile_size);
        Rect::from_centre(corner + (self.walker.position() + 0.5) * tile, tile * SIZE.x)
    }

    /// Where it is drawn between ticks. It does not glide through a passage or a wrapping edge.
    pub fn blended_rect(&self, blend: f32) -> Rect {
        let now = self.rect();
        let back = self.previous.map(|it| it - now.centre());
        let back = back.filter(|it| it.abs().cmple(self.board.tile_size).all()).unwrap_or_default();
        Rect { min: now.min + back * (1.0 - blend), ..now }
    }

    /// The cell that it is in, or is gliding into.
    pub fn cell_rect(&self) -> Rect {
        let (corner, size) = (self.board.origin(self.walker.room), self.board.tile_size);
        Rect { min: corner + self.walker.cell.as_vec2() * size, size }
    }
}

impl Part for Walker {
    fn step(&mut self, world: &mut World, &Controls { input, .. }: &Controls, _: &Controls) {
        self.previous = Some(self.rect().centre());
        let along = |lean: f32| i32::from(lean > LEAN) - i32::from(lean < -LEAN);
        // One axis at a time, so that it cannot slip between two walls that meet at a corner.
        let direction = match along(input.x) {
            0 => IVec2::new(0, along(input.y)),
            x => IVec2::new(x, 0),
        };
        (self.wait, self.found) = (self.wait.saturating_sub(1), None);
        if self.wait == 0 && direction != IVec2::ZERO {
            self.wait = (f64::from(self.walker.glide_time) * world.rate()).round() as u32;
            self.found = self.walk(world, direction);
        }
        self.walker.glide((1.0 / world.rate()) as f32);
    }

    fn tune(&mut self, _: &mut World, turn: Turn) -> Outcome {
        let step_time = self.walker.glide_time;
        let set = |seconds| check_step_time(seconds).map(|it| self.walker.glide_time = it);
        if turn.first_key() == "step_time" { turn.inward().on(step_time, set) } else { fixed() }
    }

    saves!(walker, wait, found);

    fn forget(&mut self) {
        self.previous = None;
    }
}
