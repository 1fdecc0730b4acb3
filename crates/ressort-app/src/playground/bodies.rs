//! Characters and particles, seen alike.

use ressort::{Body, Handle, Vec2, World};
use ressort_scene::Scene;

/// The most bodies that get a trail or a predicted path.
const MOST_WATCHED: usize = 32;

#[derive(Clone, Copy)]
pub struct Motion {
    pub position: Vec2,
    /// Where it is drawn, between the last two ticks.
    pub drawn_at: Vec2,
    pub velocity: Vec2,
    /// Of a circle round it.
    pub radius: f32,
}

pub fn motion(world: &World, body: Body) -> Option<Motion> {
    let (position, drawn_at, velocity, radius) = match body {
        Body::Character(id) => {
            let it = world.character(id).ok()?;
            let radius = 0.5 * it.rect().size.length();
            (it.position(), it.blended_position(world.blend()), it.velocity(), radius)
        }
        Body::Particle(id) => {
            let it = world.particle(id).ok()?;
            (it.position(), it.blended_position(world.blend()), it.velocity(), it.radius())
        }
        _ => return None,
    };
    Some(Motion { position, drawn_at, velocity, radius })
}

pub fn count(world: &World) -> usize {
    world.characters().len() + world.particles().len()
}

pub fn all(world: &World) -> impl Iterator<Item = Body> {
    let characters = world.characters().map(|(id, _)| id.into());
    characters.chain(world.particles().map(|(id, _)| id.into()))
}

/// At most this many, spread evenly through the world's list.
pub fn sample(world: &World, most: usize) -> impl Iterator<Item = Body> {
    all(world).step_by(count(world).div_ceil(most).max(1))
}

/// The player, then the bodies that have names.
pub fn named(scene: &Scene) -> impl Iterator<Item = Body> {
    let others = scene.tracked().filter_map(|it| match scene.find(it.name)? {
        Handle::Character(id) if Some(id) != scene.player() => Some(id.into()),
        Handle::Particle(id) => Some(id.into()),
        _ => None,
    });
    scene.player().map(Body::from).into_iter().chain(others)
}

/// The bodies whose paths are worth showing: the selected one, the named ones, and some others.
pub fn watched(scene: &Scene, selected: Option<Body>) -> Vec<Body> {
    let others = scene.player().is_none().then(|| sample(scene.world(), MOST_WATCHED));
    let mut watched = Vec::new();
    for body in selected.into_iter().chain(named(scene)).chain(others.into_iter().flatten()) {
        if watched.len() < MOST_WATCHED && !watched.contains(&body) {
            watched.push(body);
        }
    }
    watched
}

/// The body whose edge is nearest to a point, if any is within reach.
pub fn nearest(world: &World, point: Vec2, reach: f32) -> Option<Body> {
    let gaps = all(world).filter_map(|body| {
        motion(world, body).map(|it| (it.drawn_at.distance(point) - it.radius, body))
    });
    let near = gaps.filter(|&(gap, _)| gap <= reach);
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, body)| body)
}
