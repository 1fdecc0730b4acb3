//! Finding a free place for a character to start in.

use glam::{IVec2, Vec2};
use ressort::{Filter, Rect, Shape, World, WorldDef};

use super::AddLevel;
use crate::level::model::{Level, View};

/// How many cells from its spawn a character may be put, to get it out of a wall.
const REACH: i32 = 8;
/// The most columns and rows that are searched when there is no spawn.
const MOST_SEARCHED: IVec2 = IVec2::new(256, 1024);

impl Level {
    /// A box of this size in which a character can start, clear of everything solid.
    ///
    /// It is at the [`spawn`](Self::spawn), or as near as it fits. With no spawn it is in the
    /// largest open space of the first room: on the leftmost safe ground from the side, and near
    /// the middle from above. There is none if the box fits nowhere.
    pub fn start(&self, size: impl Into<Vec2>) -> Option<Rect> {
        let mut world = World::new(WorldDef::with_gravity(self.down())).ok()?;
        world.add_level(self).ok()?;
        let search = Search { level: self, world, size: size.into() };
        self.spawn.and_then(|spawn| search.near(spawn)).or_else(|| search.anywhere())
    }

    fn down(&self) -> Vec2 {
        if self.y_up { Vec2::NEG_Y } else { Vec2::Y }
    }
}

struct Search<'a> {
    level: &'a Level,
    world: World,
    size: Vec2,
}

impl Search<'_> {
    fn near(&self, spawn: Rect) -> Option<Rect> {
        let wanted = self.placed_in(spawn);
        let step = self.size.min(self.level.tile_size).max(self.level.tile_size / 4.0) / 2.0;
        let steps = (REACH as f32 * self.level.tile_size / step).as_ivec2();
        let offsets =
            (-steps.y..=steps.y).flat_map(|y| (-steps.x..=steps.x).map(move |x| IVec2::new(x, y)));
        let mut offsets: Vec<IVec2> = offsets.collect();
        // Upwards is the likeliest way out, since spawns are placed on the ground.
        offsets.sort_by_key(|offset| 2 * offset.length_squared() + offset.y.signum());
        let to_level = step * (Vec2::X + self.level.down());
        let mut places = offsets.iter().map(|offset| moved(wanted, offset.as_vec2() * to_level));
        let free = places.find(|&place| self.is_free(place))?;
        Some(self.slid(free, wanted.min - free.min).unwrap_or(wanted))
    }

    fn anywhere(&self) -> Option<Rect> {
        let (room, tile) = (self.level.rooms.first()?.bounds, self.level.tile_size);
        // Much of a large map may be void, so the search keeps to the part that has terrain.
        let terrain = self.world.bounds().filter(|terrain| terrain.overlaps(&room)).unwrap_or(room);
        let skipped =
            ((terrain.min - room.min - self.size) / tile - 1.0).floor().max(Vec2::ZERO) * tile;
        let lattice =
            ((room.size - skipped) / tile).ceil().as_ivec2().clamp(IVec2::ONE, MOST_SEARCHED);
        let place = |cell: IVec2| {
            let row = if self.level.y_up { lattice.y - 1 - cell.y } else { cell.y };
            let min = room.min + skipped + IVec2::new(cell.x, row).as_vec2() * tile;
            self.placed_in(Rect { min, size: tile })
        };
        let mut space = largest_space(lattice, |cell| self.is_free(place(cell)));
        if self.level.view == View::Side {
            space.sort_by_key(|cell| (cell.x, -cell.y));
            let standing = |&cell| self.slid(place(cell), self.level.down() * tile);
            if let Some(found) = space.iter().filter_map(standing).find(|&r| self.is_safe(r)) {
                return Some(found);
            }
        }
        let middle = space.iter().sum::<IVec2>() / space.len().max(1) as i32;
        space.sort_by_key(|cell| cell.distance_squared(middle));
        let mut places = space.into_iter().map(place);
        places.clone().find(|&place| self.is_safe(place)).or(places.next())
    }

    /// Stands on the bottom of a box seen from the side, and is centred on anything else.
    fn placed_in(&self, area: Rect) -> Rect {
        let stands = self.level.view == View::Side && area.size.y > 0.0;
        let sink = if stands { (area.size.y - self.size.y) / 2.0 } else { 0.0 };
        Rect::from_centre(area.centre() + self.level.down() * sink, self.size)
    }

    /// Where a box stops on its way, if anything stops it.
    fn slid(&self, from: Rect, way: Vec2) -> Option<Rect> {
        let hit = self.world.cast_shape(&Shape::Box(from), way, Filter::default()).ok()??;
        let stopped = moved(from, way.normalize_or_zero() * hit.distance);
        // Rounding may leave it a hair inside a slope.
        Some(if self.is_free(stopped) { stopped } else { from })
    }

    fn is_free(&self, place: Rect) -> bool {
        self.world.query_box(place, Filter::WALLS).is_ok_and(|found| found.is_empty())
    }

    /// Whether it is in the level and clear of water and hazards too.
    fn is_safe(&self, place: Rect) -> bool {
        let found = self.world.query_box(place, Filter { zones: true, ..Filter::WALLS });
        self.level.bounds.contains(place.centre()) && found.is_ok_and(|found| found.is_empty())
    }
}

fn moved(rect: Rect, by: Vec2) -> Rect {
    Rect { min: rect.min + by, ..rect }
}

/// The largest set of open cells that are joined by their sides.
fn largest_space(size: IVec2, is_open: impl Fn(IVec2) -> bool) -> Vec<IVec2> {
    let all = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
    let mut unvisited: Vec<bool> = all.clone().map(is_open).collect();
    let mut take = |cell: IVec2| {
        let inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all();
        inside && std::mem::take(&mut unvisited[(cell.y * size.x + cell.x) as usize])
    };
    let mut largest = Vec::new();
    for seed in all {
        let mut space = Vec::from_iter(take(seed).then_some(seed));
        let mut next = 0;
        while let Some(&cell) = space.get(next) {
            let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|side| cell + side);
            space.extend(sides.into_iter().filter(|&side| take(side)));
            next += 1;
        }
        if space.len() > largest.len() {
            largest = space;
        }
    }
    largest
}
