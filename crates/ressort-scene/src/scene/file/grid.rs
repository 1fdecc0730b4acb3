//! The `[grid]` of a scene file: rooms, and the walker that is the player.

use super::Reader;
use super::picture::{Legend, START, dense};
use super::table::Table;
use crate::scene::error::Result;
use crate::scene::limits::MAX_ROOMS;
use crate::scene::walker::{Board, Walker};
use ressort::{Edge, GridWalker, IVec2, Role};

const USUAL_STEP_TIME: f32 = 0.15;

impl Reader<'_> {
    pub(super) fn grid(&mut self, mut grid: Table) -> Result<()> {
        // These name characters that may come later in the legend.
        let mut links: Vec<(&str, i32, char, Table)> = Vec::new();
        let legend = Legend::read(&mut grid, |entry, value| {
            for key in ["becomes", "leads_to"] {
                links.extend(entry.take(key)?.map(|symbol| (key, value, symbol, entry.clone())));
            }
            Ok(())
        })?;
        let step_time = grid.take("step_time")?.unwrap_or(USUAL_STEP_TIME);
        if !(0.0..=60.0).contains(&step_time) {
            let cause = format!("step_time must be from 0 to 60, not {step_time}");
            return Err(grid.error("step_time", cause));
        }
        let mut walker = GridWalker::default();
        walker.x_edges = grid.take("x_edges")?.unwrap_or(Edge::Leave);
        walker.y_edges = grid.take("y_edges")?.unwrap_or(Edge::Leave);
        (walker.y_up, walker.glide_time) = (self.scene.is_y_up(), step_time);
        // The walker goes by a value's sign, and a legend by its role.
        let odd =
            legend.kinds.iter().filter(|&(&value, kind)| (value > 0) != (kind.role == Role::Solid));
        walker.exceptions = odd.map(|(&value, _)| value).collect();
        let rooms = grid.tables("room")?;
        grid.finish()?;
        if let Some(room) = rooms.get(MAX_ROOMS) {
            return Err(room.error("", format!("the grid is past the limit of {MAX_ROOMS} rooms")));
        }

        let ticks_per_step = (f64::from(step_time) * self.scene.world.rate()).round() as u32;
        let mut board = Board { tile_size: legend.tile_size, ticks_per_step, ..Board::default() };
        let (mut maps, mut start) = (Vec::new(), None);
        for mut room in rooms {
            let at: IVec2 = room.take("at")?.unwrap_or_default();
            let mut picture = legend.picture(&mut room, walker.y_up, &mut self.picture_cells)?;
            room.finish()?;
            let size = picture.map.size.as_ivec2();
            if !maps.is_empty() && size != board.room_size {
                let cause =
                    format!("this room's size is {size}, and the first's {}", board.room_size);
                return Err(room.error("picture", cause));
            }
            board.room_size = size;
            picture.map.origin = board.origin(at);
            let id =
                self.scene.world.add_tiles(picture.map.clone()).map_err(|e| grid.refused(e))?;
            if board.rooms.insert(at.to_array(), id).is_some() {
                return Err(room.error("at", format!("there is a room at {at} already")));
            }
            if picture.start.is_some_and(|cell| start.replace((at, cell)).is_some()) {
                return Err(room.error("picture", format!("another room has the start {START:?}")));
            }
            legend.name_tiles(id, &mut self.names);
            maps.push((at, picture.map));
        }
        let no_start = || grid.error("", format!("no [[grid.room]] has the start {START:?}"));
        (walker.room, walker.cell) = start.ok_or_else(no_start)?;

        for (key, value, symbol, entry) in links {
            let refusal = |cause| entry.error(key, format!("{key}: {symbol:?} {cause}"));
            let target =
                *legend.values.get(&symbol).ok_or_else(|| refusal("is not in the legend"))?;
            if key == "becomes" {
                board.changes.insert(value, target);
                continue;
            }
            let width = board.room_size.x;
            let mut places = maps.iter().flat_map(|(room, map)| {
                let cells = (0..).zip(dense(map)).filter(|&(_, &value)| value == target);
                cells.map(move |(index, _)| (*room, IVec2::new(index % width, index / width)))
            });
            let (Some(place), None) = (places.next(), places.next()) else {
                return Err(refusal("must stand exactly once in the rooms"));
            };
            board.passages.insert(value, place);
        }
        self.scene.walker = Some(Walker::new(board, walker));
        Ok(())
    }
}
