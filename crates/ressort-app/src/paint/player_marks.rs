//! The marks that make the player easy to find: where it has been, and a ring when it is small.

use ressort::{Camera, Color, DrawLayer, Trail, Vec2};
use ressort_scene::Scene;

/// A move in one step of this many times the player's size is a teleport, and leaves no line.
const TELEPORT: f32 = 3.0;
/// A player smaller than this share of the picture's longer side gets a ring.
const HARD_TO_FIND: f32 = 1.0 / 100.0;

/// Follows the box of the player, since one that walks on a grid is no body of the world.
pub struct PlayerTrail {
    trail: Trail,
    last: Option<Vec2>,
}

impl PlayerTrail {
    pub fn new(steps: usize) -> Self {
        Self { trail: Trail::unattached(steps), last: None }
    }

    /// Takes in where the player is now.
    pub fn record(&mut self, scene: &Scene) {
        let Some(player) = scene.player_rect() else { return };
        let (now, size) = (player.centre(), player.size.max_element());
        let from = self.last.replace(now).filter(|last| last.distance(now) < TELEPORT * size);
        self.trail.extend(from.unwrap_or(now), now, size);
    }

    pub fn draw(&self, layer: &mut DrawLayer) {
        self.trail.draw(layer, Color::CHARACTER);
    }
}

pub fn ring_small_player(scene: &Scene, camera: &Camera, layer: &mut DrawLayer) {
    let least = HARD_TO_FIND * camera.view().size.max_element();
    if let Some(player) = scene.player_rect().filter(|it| it.size.max_element() < least) {
        super::ring(layer, player.centre(), 1.5 * least, Color::MARK);
    }
}
