//! A scene as it is played: its clock, its past, and who is at the controls.

use super::bodies;
use super::history::History;
use super::timeline::Timeline;
use ressort::Input;
use ressort_scene::{Controls, FileError, Scene, SceneSnapshot, Slider};
use std::collections::BTreeSet;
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
    /// What the user held in the last frame.
    pub held: Controls,
    /// A slider has moved since the last tick, so the future on the timeline no longer follows.
    is_retuned: bool,
    /// The labels of the sliders that the user has moved.
    tuned: BTreeSet<String>,
    start: SceneSnapshot,
    timeline: Timeline,
}

fn stopwatch() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

pub fn is_idle(held: &Controls) -> bool {
    held.input == Input::default() && !held.left && !held.right
}

impl Session {
    pub fn new(mut scene: Scene) -> Self {
        scene.world_mut().set_stopwatch(Some(stopwatch));
        scene.start_recording();
        let mut history = History::default();
        history.select(bodies::named(&scene).next());
        let (start, timeline) = (scene.snapshot(), Timeline::new(&scene));
        Self {
            scene,
            history,
            paused: false,
            speed: 1.0,
            demo: false,
            is_retuned: false,
            tuned: BTreeSet::new(),
            held: Controls::default(),
            start,
            timeline,
        }
    }

    /// Plays a frame of this length.
    pub fn advance(&mut self, seconds: f32, held: Controls) {
        self.held = held;
        self.timeline.may_replan |= self.demo || held.left || held.right;
        if !self.paused {
            let ticks = (STEPPING_SECONDS / self.tick_seconds()).max(1.0);
            let seconds = (f64::from(seconds) * self.speed).min(ticks / self.scene.world().rate());
            let Self { scene, history, timeline, demo, is_retuned, .. } = self;
            let note = |scene: &Scene| {
                *is_retuned = false;
                timeline.note(scene);
                history.note(scene);
            };
            // Only a frame of no finite length is refused, and that plays nothing.
            _ = scene.advance_with(seconds, (!*demo).then_some(held), note);
        }
    }

    /// Pauses, and goes one tick on: along the timeline, unless the user has done something new.
    pub fn step(&mut self, held: Controls) {
        let next = self.scene.world().ticks() + 1;
        if self.reachable().contains(&next) && !self.is_retuned && is_idle(&held) {
            return self.seek(next);
        }
        (self.paused, self.is_retuned) = (true, false);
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
        (self.paused, self.is_retuned) = (true, false);
        self.timeline.seek(&mut self.scene, tick.min(last).max(first));
        self.history.forget_trails();
    }

    pub fn tune(&mut self, label: &str, value: f32) -> Result<(), FileError> {
        self.scene.set_slider(label, value)?;
        self.is_retuned = true;
        self.tuned.insert(label.to_owned());
        Ok(())
    }

    /// The sliders that the user has moved. Others may move too, since they follow these.
    pub fn tuning(&self) -> Vec<Slider> {
        self.scene.sliders().iter().filter(|it| self.tuned.contains(&it.label)).cloned().collect()
    }

    pub fn undo_tuning(&mut self) -> Result<(), FileError> {
        self.tuning().iter().try_for_each(|it| self.tune(&it.label, it.start))?;
        self.tuned.clear();
        Ok(())
    }

    /// Starts again, with the sliders as they are, unless a recording is to move them.
    pub fn reset(&mut self) {
        let is_replay = self.demo && self.scene.script().is_recording();
        let tuning = if is_replay { Vec::new() } else { self.tuning() };
        self.scene.restore(&self.start).expect("it is the start of this scene");
        self.scene.start_recording();
        self.history.forget_trails();
        self.history.samples.clear();
        self.start_with(&tuning);
    }

    /// The same play, from the start of a scene whose files have changed.
    pub fn carried_to(&self, scene: Scene) -> Self {
        let Self { paused, speed, demo, .. } = *self;
        let mut next = Self { paused, speed, demo, ..Self::new(scene) };
        next.history.keeps_samples = self.history.keeps_samples;
        next.start_with(&self.tuning());
        next
    }

    /// A value that the file has changed meanwhile, or that the scene now refuses, is dropped.
    fn start_with(&mut self, tuning: &[Slider]) {
        self.tuned.clear();
        for old in tuning {
            if self.scene.sliders().iter().any(|it| it.label == old.label && it.start == old.start)
            {
                _ = self.tune(&old.label, old.value);
            }
        }
        self.timeline = Timeline::new(&self.scene);
    }

    pub fn tick_seconds(&self) -> f64 {
        self.history.phase_seconds.iter().fold(0.0, |sum, (_, seconds)| sum + seconds)
    }
}
