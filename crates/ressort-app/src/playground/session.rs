//! A scene as it is played: its clock, its past, and who is at the controls.

use super::bodies;
use super::history::History;
use super::timeline::Timeline;
use ressort_scene::{Controls, Scene, SceneSnapshot};
use std::ops::RangeInclusive;
use std::sync::LazyLock;
use web_time::Instant;

/// A scene that needs longer than this for the ticks of one frame plays slowly, so that the
/// interface still answers.
const STEPPING_SECONDS: f64 = 0.02;

pub struct Session {
    pub scene: Scene,
    pub history: History,
    pub paused: bool,
    /// The seconds that are played in a second.
    pub speed: f64,
    /// The scene's own script is at the controls.
    pub demo: bool,
    start: SceneSnapshot,
    timeline: Timeline,
}

fn stopwatch() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

impl Session {
    pub fn new(mut scene: Scene) -> Self {
        scene.world_mut().set_stopwatch(Some(stopwatch));
        scene.start_recording();
        let mut history = History::default();
        history.select(bodies::named(&scene).next());
        let (start, timeline) = (scene.snapshot(), Timeline::new(&scene));
        Self { scene, history, paused: false, speed: 1.0, demo: false, start, timeline }
    }

    /// Plays a frame of this length.
    pub fn advance(&mut self, seconds: f32, held: Controls) {
        if !self.paused {
            let ticks = (STEPPING_SECONDS / self.tick_seconds()).max(1.0);
            let seconds = (f64::from(seconds) * self.speed).min(ticks / self.scene.world().rate());
            let Self { scene, history, timeline, demo, .. } = self;
            let note = |scene: &Scene| {
                timeline.note(scene);
                history.note(scene);
            };
            // Only a frame of no finite length is refused, and that plays nothing.
            _ = scene.advance_with(seconds, (!*demo).then_some(held), note);
        }
    }

    /// Pauses, and goes one tick on: along the timeline, or else as a new one.
    pub fn step(&mut self, held: Controls) {
        let next = self.scene.world().ticks() + 1;
        if self.reachable().contains(&next) {
            return self.seek(next);
        }
        self.paused = true;
        if self.demo {
            self.scene.step()
        } else {
            self.scene.step_with(held)
        }
        self.timeline.note(&self.scene);
        self.history.note(&self.scene);
    }

    pub fn step_back(&mut self) {
        self.seek(self.scene.world().ticks().saturating_sub(1));
    }

    /// The ticks that can be scrubbed to.
    pub fn reachable(&self) -> RangeInclusive<u64> {
        self.timeline.first_tick()..=self.scene.recorded_ticks()
    }

    /// Pauses at a tick of the timeline. Its future lasts until play goes on.
    pub fn seek(&mut self, tick: u64) {
        let (first, last) = self.reachable().into_inner();
        self.paused = true;
        self.timeline.seek(&mut self.scene, tick.min(last).max(first));
        self.history.forget_trails();
    }

    /// Starts again, with the sliders as they are.
    pub fn reset(&mut self) {
        let tuned = self.scene.sliders().to_vec();
        self.scene.restore(&self.start);
        self.scene.start_recording();
        self.timeline = Timeline::new(&self.scene);
        self.history.forget_trails();
        self.history.samples.clear();
        // One value may be refused until another is in place.
        for slider in tuned.iter().chain(&tuned).filter(|it| it.value != it.start) {
            _ = self.scene.set_slider(&slider.label, slider.value);
        }
    }

    pub fn tick_seconds(&self) -> f64 {
        self.history.phase_seconds.iter().fold(0.0, |sum, (_, seconds)| sum + seconds)
    }
}
