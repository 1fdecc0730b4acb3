//! The `[grid]` of a scene file: rooms, and the walker that is the player.

use super::Reader;
use super::picture::{Legend, START, dense};
use super::table::Table;
use crate::scene::Result;
use crate::scene::limits::MAX_PICTURES;
use crate::scene::sliders::Target;
use crate::scene::walker::{Board, Walker, check_step_time};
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
        check_step_time(step_time).map_err(|cause| grid.error("step_time", cause))?;
        let mut walker = GridWalker::default();
        walker.x_edges = grid.take("x_edges")?.unwrap_or(Edge::Leave);
        walker.y_edges = grid.take("y_edges")?.unwrap_or(Edge::Leave);
        (walker.y_up, walker.glide_time) = (self.scene.is_y_up(), step_time);
        // The walker goes by a value's sign, and a legend by its role.
        let odd =
            legend.kinds.iter().filter(|&(&value, kind)| (value > 0) != (kind.role == Role::Solid));
        walker.exceptions = odd.map(|(&value, _)| value).collect();
        let rooms = grid.few_tables("room", MAX_PICTURES)?;
        grid.finish()?;

        let mut board = Board { tile_size: legend.tile_size, ..Board::default() };
        let (mut maps, mut start) = (Vec::new(), None);
        for mut room in rooms {
            let at: IVec2 = room.take("at")?.unwrap_or_default();
            let mut picture = legend.picture(&mut room, walker.y_up, &mut self.budget)?;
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
        self.scene.state.walker = Some(Walker::new(board, walker));
        self.made(&grid, Target::Walker);
        Ok(())
    }
}
