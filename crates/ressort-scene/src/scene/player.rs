//! The player, and the world, that suit a size of tile.

use crate::level::{Level, View};
use ressort::{Controller, Platformer, Rect, TopDown, Vec2, World, WorldDef};

/// In tiles a second squared: 900 for tiles of 16.
const GRAVITY: f32 = 56.25;
/// In tiles: 12 by 14 for tiles of 16.
pub(super) const SIZE: Vec2 = Vec2::new(0.75, 0.875);

/// Where a scene wants its player.
pub(super) enum Spawn<'a> {
    Level(&'a Level),
    /// A cell of a picture.
    Cell(Rect),
}

impl Spawn<'_> {
    /// A box of this size, or of one that suits the tiles. There is none if it fits nowhere.
    pub fn place(&self, gravity: Vec2, size: Option<Vec2>) -> Option<Rect> {
        let size = |tile: Vec2| size.unwrap_or(SIZE * tile.min_element());
        match *self {
            Self::Level(level) => level.start(size(level.tile_size)),
            Self::Cell(cell) => {
                let size = size(cell.size);
                // Where there is gravity it stands on the cell's foot.
                let lift = gravity.normalize_or_zero() * (cell.size - size) * 0.5;
                Some(Rect::from_centre(cell.centre() + lift, size))
            }
        }
    }
}

/// Gravity in proportion to a level's tiles, or none if it is seen from above.
pub(super) fn world_for(level: &Level) -> WorldDef {
    let down = if level.y_up { Vec2::NEG_Y } else { Vec2::Y };
    let pull = if level.view == View::Side { GRAVITY * level.tile_size.min_element() } else { 0.0 };
    let up = (level.y_up && level.view == View::TopDown).then_some(-down);
    WorldDef { gravity: down * pull + 0.0, up, ..WorldDef::default() }
}

/// The box round a level and its player, with room for a jump above a level seen from the side.
pub(super) fn room_for(level: &Level, player: Rect) -> Rect {
    let mut bounds = level.bounds.union(&player);
    if level.view == View::Side {
        let sky = 8.0 * level.tile_size.y;
        bounds.size.y += sky;
        bounds.min.y -= if level.y_up { 0.0 } else { sky };
    }
    bounds
}

/// A platformer where there is gravity, and otherwise a walker seen from above.
pub(super) fn controller_for(world: &World) -> Controller {
    match world.gravity() {
        Vec2::ZERO => TopDown::default().into(),
        _ => Platformer::default().into(),
    }
}
