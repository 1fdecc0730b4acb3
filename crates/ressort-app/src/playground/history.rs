//! What is noted at every tick, for trails, plots and timings.

use super::bodies;
use super::energy::Energies;
use crate::paint::PlayerTrail;
use ressort::{Body, Color, DrawLayer, Trail, Vec2, World};
use ressort_scene::Scene;
use std::collections::VecDeque;

const TRAIL_SECONDS: f64 = 3.0;
pub const PLOT_SECONDS: f64 = 8.0;
/// Bounds a trail and a plot, whatever the scene's rate.
const MOST_POINTS: usize = 4000;
/// The share of the newest tick in the timings, which are running means.
const TIMING_WEIGHT: f64 = 0.05;

pub struct Sample {
    pub seconds: f64,
    pub energies: Energies,
    /// The position, velocity and acceleration of the selected body.
    pub motion: [Option<Vec2>; 3],
}

#[derive(Default)]
pub struct History {
    pub selected: Option<Body>,
    /// Trails and samples cost time, so they are kept only while they are shown.
    pub keeps_trails: bool,
    pub keeps_samples: bool,
    pub samples: VecDeque<Sample>,
    pub phase_seconds: Vec<(&'static str, f64)>,
    player_trail: Option<PlayerTrail>,
    trails: Vec<(Body, Trail)>,
}

impl History {
    pub fn select(&mut self, body: Option<Body>) {
        if body != std::mem::replace(&mut self.selected, body) {
            self.samples.iter_mut().for_each(|sample| sample.motion = [None; 3]);
        }
    }

    /// Takes in a tick that was played.
    pub fn note(&mut self, scene: &Scene) {
        self.note_phases(scene.world());
        if self.keeps_trails {
            self.note_trails(scene)
        } else {
            self.forget_trails()
        }
        if self.keeps_samples { self.note_sample(scene) } else { self.samples.clear() }
    }

    pub fn forget_trails(&mut self) {
        (self.player_trail, self.trails) = (None, Vec::new());
    }

    pub fn draw_trails(&self, layer: &mut DrawLayer) {
        for (body, trail) in &self.trails {
            let is_selected = Some(*body) == self.selected;
            trail.draw(layer, if is_selected { Color::MARK } else { Color::CALM.with_alpha(200) });
        }
        self.player_trail.iter().for_each(|trail| trail.draw(layer));
    }

    fn note_phases(&mut self, world: &World) {
        let phases = world.phase_seconds();
        if phases.len() != self.phase_seconds.len() {
            self.phase_seconds = phases.to_vec();
        }
        for ((_, mean), (_, seconds)) in self.phase_seconds.iter_mut().zip(phases) {
            *mean += (seconds - *mean) * TIMING_WEIGHT;
        }
    }

    fn note_trails(&mut self, scene: &Scene) {
        let world = scene.world();
        let length = ((TRAIL_SECONDS * world.rate()) as usize).min(MOST_POINTS);
        self.player_trail.get_or_insert_with(|| PlayerTrail::new(length)).record(scene);
        let mut watched = bodies::watched(scene, self.selected);
        watched.retain(|&body| scene.player().map(Body::from) != Some(body));
        // A body keeps its trail while it lasts, though others come and go.
        self.trails.retain(|(body, _)| world.contains(*body));
        let room = watched.len();
        for body in watched {
            let is_wanted = self.trails.len() < room || Some(body) == self.selected;
            if is_wanted && self.trails.iter().all(|(known, _)| *known != body) {
                self.trails.push((body, Trail::new(body, length)));
            }
        }
        self.trails.iter_mut().for_each(|(_, trail)| trail.record(world));
    }

    fn note_sample(&mut self, scene: &Scene) {
        let (world, rate) = (scene.world(), scene.world().rate());
        let seconds = world.ticks() as f64 / rate;
        let span = PLOT_SECONDS.min(MOST_POINTS as f64 / rate);
        while self.samples.pop_back_if(|it| it.seconds >= seconds).is_some() {}
        while self.samples.pop_front_if(|it| it.seconds < seconds - span).is_some() {}

        let now = self.selected.and_then(|body| bodies::motion(world, body));
        let before = self.samples.back().and_then(|it| Some((it.seconds, it.motion[1]?)));
        let acceleration = now
            .zip(before)
            .map(|(now, (then, velocity))| (now.velocity - velocity) / (seconds - then) as f32);
        let depth = |corner: &Vec2| world.gravity().dot(*corner);
        let corners = scene.bounds().corners().into_iter();
        let ground = corners.max_by(|a, b| depth(a).total_cmp(&depth(b))).unwrap_or_default();
        self.samples.push_back(Sample {
            seconds,
            energies: Energies::of(world, ground),
            motion: [now.map(|it| it.position), now.map(|it| it.velocity), acceleration],
        });
    }
}
