//! The marks that make the player easy to find: where it has been, and a ring when it is small.

use ressort::{Camera, Color, DrawLayer, Rect, Shape, Vec2};
use ressort_scene::Scene;
use std::collections::VecDeque;
use std::f32::consts::TAU;

/// The most points that are kept, however long the run.
const MOST_POINTS: usize = 20_000;
/// A move in one step of this many times the player's size is a teleport, and leaves no line.
const TELEPORT: f32 = 3.0;
/// A player smaller than this share of the picture's longer side gets a ring.
const HARD_TO_FIND: f32 = 1.0 / 80.0;
/// The trail fades toward its start, in this many steps.
const SHADES: usize = 8;

pub struct Trail {
    /// How many steps a point lasts; with none, the whole run.
    lifetime: Option<u64>,
    /// The step at which the player came to each point.
    points: VecDeque<(u64, Vec2)>,
    player: Option<Rect>,
}

impl Trail {
    pub fn new(lifetime: Option<u64>) -> Self {
        Self { lifetime, points: VecDeque::new(), player: None }
    }

    /// Takes in where the player is now.
    pub fn extend(&mut self, scene: &Scene) {
        let (now, player) = (scene.world().ticks(), scene.player_rect());
        if player != std::mem::replace(&mut self.player, player) {
            self.points.extend(player.map(|player| (now, player.centre())));
        }
        let expired =
            |&(step, _): &(u64, Vec2)| self.lifetime.is_some_and(|life| now - step > life);
        if self.points.len() > MOST_POINTS || self.points.front().is_some_and(expired) {
            self.points.pop_front();
        }
    }

    pub fn draw(&self, layer: &mut DrawLayer, camera: &Camera) {
        let Some(player) = self.player else { return };
        let (size, Color([red, green, blue, _])) = (player.size.max_element(), Color::CHARACTER);
        let faintest = if self.lifetime.is_some() { 30 } else { 150 };
        let points = || self.points.iter().map(|&(_, point)| point);
        for (index, (from, to)) in points().zip(points().skip(1)).enumerate() {
            let shade = index * SHADES / self.points.len();
            let alpha = faintest + (255 - faintest) * shade / SHADES;
            if from.distance(to) < TELEPORT * size {
                layer.lines.push((from, to, Color([red, green, blue, alpha as u8])));
            }
        }
        let least = HARD_TO_FIND * camera.view().size.max_element();
        if size < least {
            let spokes = (0..48_u8).map(|spoke| libm::sincosf(f32::from(spoke) * TAU / 48.0));
            let ring = Shape::closed_chain(spokes.map(|spoke| Vec2::from(spoke) * 1.25 * least));
            layer.add(&ring, player.centre(), Color::hex(0xffffffff));
        }
    }
}
