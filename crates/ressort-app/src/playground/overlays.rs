//! What the picture does not show by itself: motion, forces and intentions. Each overlay draws a
//! bounded number of marks, and none changes the scene's state.

use super::bodies;
use super::session::Session;
use crate::paint::ring;
use ressort::{
    Body, Camera, Color, DrawLayer, DrawList, FieldMap, Rect, Trail, UVec2, Vec2, World,
};
use ressort_scene::{Overlay, Scene};
use std::collections::BTreeSet;

const MOST_MARKS: usize = 2000;
/// A velocity is drawn as the way that it would go in this long.
const ARROW_SECONDS: f32 = 0.15;
const PREDICTED_SECONDS: f64 = 1.5;
/// A world with more bodies and links than this is too slow to run ahead as a whole.
const MOST_RUN_AHEAD: usize = 300;
/// A prediction is made again after this many ticks.
const PREDICTION_TICKS: u64 = 4;
/// A field has from this many arrows along the longer side of the view to twice as many.
const FIELD_ARROWS: f32 = 20.0;

pub fn name_of(overlay: Overlay) -> &'static str {
    match overlay {
        Overlay::Trails => "Trails",
        Overlay::PredictedPath => "Predicted path",
        Overlay::Velocities => "Velocities",
        Overlay::Contacts => "Contacts",
        Overlay::Tension => "Link tension",
        Overlay::ForceField => "Force field",
        Overlay::FlowField => "Flow field",
        Overlay::NeighbourRadius => "Neighbours",
    }
}

/// Whether the world has anything for an overlay to show.
pub fn applies(overlay: Overlay, world: &World) -> bool {
    match overlay {
        Overlay::Tension => world.links().len() > 0,
        Overlay::FlowField => world.agents().len() > 0,
        Overlay::NeighbourRadius => world.flocks().len() + world.agents().len() > 0,
        _ => true,
    }
}

#[derive(Default)]
pub struct Overlays {
    pub shown: BTreeSet<Overlay>,
    field: Option<FieldMap>,
    /// The tick at which the paths were predicted, with the selection and the sliders of that time.
    predicted_at: Option<u64>,
    predicted_for: (Option<Body>, Vec<f32>),
    paths: Vec<Vec<(Vec2, Vec2)>>,
    /// The tension that is drawn in full colour. It follows the greatest, slowly.
    full_tension: f32,
}

impl Overlays {
    pub fn new(scene: &Scene) -> Self {
        Self::showing(scene.about().overlays.iter().copied().collect())
    }

    pub fn showing(shown: BTreeSet<Overlay>) -> Self {
        Self { shown, ..Self::default() }
    }

    pub fn draw(&mut self, session: &mut Session, camera: &Camera, list: &mut DrawList) {
        let (view, selected) = (camera.view(), session.history.selected);
        for overlay in self.shown.clone() {
            let (scene, over) = (&session.scene, &mut list.overlay);
            match overlay {
                Overlay::Trails => session.history.draw_trails(&mut list.back),
                Overlay::PredictedPath => self.predicted_paths(session, over),
                Overlay::Velocities => velocities(scene.world(), view, over),
                Overlay::Contacts => contacts(scene.world(), view, over),
                Overlay::Tension => self.tension(scene.world(), view, over),
                Overlay::ForceField => {
                    // A view beyond the engine's range has no field.
                    _ = self.force_field(scene.world(), selected, view, &mut list.back);
                }
                Overlay::FlowField => {
                    flow_field(session.scene.world_mut(), selected, view, &mut list.back);
                }
                Overlay::NeighbourRadius => neighbours(scene.world(), selected, over),
            }
        }
    }

    fn predicted_paths(&mut self, session: &Session, layer: &mut DrawLayer) {
        let (now, selected) = (session.scene.world().ticks(), session.history.selected);
        let lasts = if session.paused { 1 } else { PREDICTION_TICKS };
        let wanted = (selected, session.scene.sliders().iter().map(|it| it.value).collect());
        let is_fresh = self.predicted_at.is_some_and(|then| (then..then + lasts).contains(&now));
        if !is_fresh || wanted != self.predicted_for {
            self.paths = predict(session);
            (self.predicted_at, self.predicted_for) = (Some(now), wanted);
        }
        // Dashes are tied to ticks, so they stand still while the body eats them up.
        let then = self.predicted_at.unwrap_or(now);
        for path in &self.paths {
            let dashes = (then..).zip(path).filter(|(tick, _)| *tick >= now && tick % 4 < 2);
            layer.lines.extend(dashes.map(|(_, &(a, b))| (a, b, Color::MARK.with_alpha(170))));
        }
    }

    fn tension(&mut self, world: &World, view: Rect, layer: &mut DrawLayer) {
        let greatest = world.links().map(|(_, link)| link.tension().abs()).fold(0.0, f32::max);
        self.full_tension = greatest.max(0.98 * self.full_tension);
        let place = |anchor: ressort::Anchor| match anchor.particle() {
            Some(id) => bodies::motion(world, id.into()).map(|it| it.drawn_at),
            None => world.anchor_position(anchor).ok(),
        };
        for (_, link) in world.links() {
            if let [Some(a), Some(b)] = link.anchors().map(place)
                && (view.contains(a) || view.contains(b) || view.contains(a.midpoint(b)))
            {
                let full = link.def().strength.unwrap_or(self.full_tension);
                let share = (link.tension().abs() / full.max(f32::MIN_POSITIVE)).min(1.0);
                let loaded = if link.tension() > 0.0 { Color::ALARM } else { Color::CALM };
                layer.lines.push((a, b, Color::LINK.mix(loaded, share.sqrt())));
            }
        }
    }

    fn force_field(
        &mut self,
        world: &World,
        selected: Option<Body>,
        view: Rect,
        layer: &mut DrawLayer,
    ) -> ressort::Result<()> {
        let (area, cells) = grid_over(view);
        let map = match self.field.take().filter(|map| map.area() == area) {
            Some(map) => self.field.insert(map),
            None => self.field.insert(FieldMap::new(area, cells)?),
        };
        map.subject = match selected {
            Some(Body::Particle(id)) if world.contains(id) => Some(id),
            _ => None,
        };
        world.sample_field(map)?;
        map.draw(layer);
        Ok(())
    }
}

/// Square cells that cover the view, and keep their places in the world as it moves.
fn grid_over(view: Rect) -> (Rect, UVec2) {
    let cell = libm::exp2f(libm::log2f(view.size.max_element() / FIELD_ARROWS).floor());
    let (first, last) = ((view.min / cell).floor(), (view.max() / cell).ceil());
    (Rect::from_corners(first * cell, last * cell), (last - first).as_uvec2().min(UVec2::splat(64)))
}

/// A small world is run ahead whole, with the controls as they are held. In a large one, a particle
/// is flown alone.
fn predict(session: &Session) -> Vec<Vec<(Vec2, Vec2)>> {
    let Session { scene, history, held, .. } = session;
    let (world, watched) = (scene.world(), bodies::watched(scene, history.selected));
    let ticks = (PREDICTED_SECONDS * world.rate()).min(240.0) as u32;
    if bodies::count(world) + world.links().len() > MOST_RUN_AHEAD {
        let alone = watched.iter().take(4).filter_map(|&body| match body {
            Body::Particle(id) if world.mutual_gravity().is_none() => {
                world.predict(world.particle(id).ok()?.def(), ticks).ok()
            }
            Body::Character(id) => {
                let (it, def) = world.character(id).map(|it| (it, it.def())).ok()?;
                let particle = ressort::ParticleDef {
                    velocity: it.velocity(),
                    gravity_scale: def.gravity_scale,
                    radius: 0.5 * it.rect().size.min_element(),
                    bounce: 0.0,
                    ..ressort::ParticleDef::at(it.position())
                };
                world.predict(particle, ticks).ok()
            }
            _ => None,
        });
        return alone.map(|path| path.array_windows().map(|&[a, b]| (a, b)).collect()).collect();
    }
    let mut ahead = scene.clone();
    let mut trails: Vec<_> = watched.iter().map(|&body| Trail::new(body, usize::MAX)).collect();
    for _ in 0..ticks {
        ahead.step_with(*held);
        trails.iter_mut().for_each(|trail| trail.record(ahead.world()));
    }
    trails.iter().map(|trail| trail.segments().collect()).collect()
}

/// At most [`MOST_MARKS`] of them, evenly spread.
fn some_of<T>(all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let all: Vec<_> = all.collect();
    let stride = all.len().div_ceil(MOST_MARKS).max(1);
    all.into_iter().step_by(stride)
}

fn velocities(world: &World, view: Rect, layer: &mut DrawLayer) {
    let longest = 0.2 * view.size.min_element();
    let motions = bodies::all(world).filter_map(|body| bodies::motion(world, body));
    for it in some_of(motions.filter(|it| view.contains(it.drawn_at))) {
        let way = (it.velocity * ARROW_SECONDS).clamp_length_max(longest);
        if way.length() > 0.01 * longest {
            layer.arrows.push((it.drawn_at, it.drawn_at + way, Color::GOAL));
        }
    }
}

fn contacts(world: &World, view: Rect, layer: &mut DrawLayer) {
    let of_characters = world.characters().flat_map(|(_, it)| {
        let (centre, half) = (it.blended_position(world.blend()), 0.5 * it.rect().size);
        let (up, wall) = (world.up(), Vec2::X * it.wall_side() as f32);
        let floor = it.floor_normal().map(|normal| (centre - up * half, normal));
        let ceiling = it.on_ceiling().then_some((centre + up * half, -up));
        [floor, ceiling, (wall != Vec2::ZERO).then_some((centre + wall * half, -wall))]
    });
    let all = of_characters.flatten().chain(world.contacts().map(|it| (it.point, it.normal)));
    let length = 0.02 * view.size.max_element();
    for (point, normal) in some_of(all.filter(|(point, _)| view.contains(*point))) {
        layer.discs.push((point, 0.14 * length, Color::ALARM));
        layer.arrows.push((point, point + normal * length, Color::ALARM));
    }
}

/// The field of the selected agent's group, or else of the first. An agent with a goal of its own
/// has no field, and its way is shown.
fn flow_field(world: &mut World, selected: Option<Body>, view: Rect, layer: &mut DrawLayer) {
    let chosen = selected.and_then(|body| world.agent(body).ok());
    let Some(agent) = chosen.or_else(|| world.agents().next().map(|(_, it)| it)) else { return };
    let (from, radius, goal, group) =
        (agent.position(), agent.radius(), agent.goal(), agent.group());
    let color = Color::GOAL.with_alpha(110);
    let Some(group) = group else {
        let way = goal.and_then(|goal| world.shortest_path(from, goal, radius).ok()?);
        let way = way.unwrap_or_default();
        return layer.arrows.extend(way.array_windows().map(|&[a, b]| (a, b, color)));
    };
    let (area, cells) = grid_over(view);
    let cell = area.size / cells.as_vec2();
    for index in 0..cells.element_product() {
        let at = area.min + (UVec2::new(index % cells.x, index / cells.x).as_vec2() + 0.5) * cell;
        if let Ok(Some(way)) = world.way_to_goal(group, at, radius) {
            let half = (way.aim - at).normalize_or_zero() * 0.3 * cell;
            layer.arrows.push((at - half, at + half, color));
        }
    }
}

/// What the selected body sees, and the first of each flock and crowd: a ring, and a line to each
/// neighbour.
fn neighbours(world: &World, selected: Option<Body>, layer: &mut DrawLayer) {
    let mut show = |body: Body,
                    radius: f32,
                    degrees: f32,
                    others: &mut dyn Iterator<Item = Body>| {
        let Some(it) = bodies::motion(world, body) else { return };
        ring(layer, it.drawn_at, radius, Color::CHARACTER);
        let (ahead, least) =
            (it.velocity.normalize_or_zero(), libm::cosf(degrees.to_radians() / 2.0));
        for other in others.filter_map(|other| bodies::motion(world, other)) {
            let way = other.drawn_at - it.drawn_at;
            if way.length() < radius && way.dot(ahead) >= least * way.length() {
                layer.lines.push((it.drawn_at, other.drawn_at, Color::CHARACTER.with_alpha(130)));
            }
        }
    };
    for (id, flock) in world.flocks() {
        let boids = || world.boids(id).into_iter().flatten().map(|(id, _)| Body::from(id));
        if let Some(boid) = boids().find(|&it| Some(it) == selected).or_else(|| boids().next()) {
            show(boid, flock.def().radius, flock.def().field_of_view, &mut boids());
        }
    }
    let agents = || world.agents().map(|(body, _)| body);
    if let Some(agent) = agents().find(|&it| Some(it) == selected).or_else(|| agents().next())
        && let Ok(sight) = world.agent_sight(agent)
    {
        show(agent, sight, 360.0, &mut agents());
    }
}
