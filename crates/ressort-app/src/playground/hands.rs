//! All that the user does to the picture, with keys, a mouse or fingers.
//!
//! Events are taken one at a time, and the scene is told after each, so a tap that begins and ends
//! within a frame still counts. A mouse button is a finger like any other: it keeps the job that it
//! was given when it came down.

use super::bodies;
use super::keys::{Action, Keys, offers};
use super::pad::{Pad, Part};
use super::session::{Session, is_idle};
use super::view::View;
use eframe::egui::{Event, PointerButton, Pos2, Rect, Response, TouchId, TouchPhase, Ui};
use ressort::{Input, Vec2};
use ressort_scene::{Control, Controls, Scene, Tool};

/// The points of scrolling that zoom by a factor of e.
const WHEEL: f32 = 300.0;
/// A press picks a body within this many points.
const REACH: f32 = 14.0;

/// What the left button or one finger does.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Tool(Tool),
    /// The scene's right button, which a touch screen lacks.
    Right,
    /// Pans and selects.
    Look,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Mouse(PointerButton),
    Touch(TouchId),
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Pad(Part),
    Picture(Mode),
}

#[derive(Clone, Copy)]
struct Finger {
    source: Source,
    job: Job,
    at: Pos2,
}

/// The picture on the screen, and what is behind it.
pub struct Stage<'a> {
    pub ui: &'a Ui,
    pub response: &'a Response,
    pub session: &'a mut Session,
    pub view: &'a mut View,
}

impl Stage<'_> {
    fn pixel(&self, point: Pos2) -> Vec2 {
        let offset = (point - self.response.rect.min) * self.ui.pixels_per_point();
        Vec2::new(offset.x, offset.y)
    }

    fn shows(&self, point: Pos2) -> bool {
        let layer = self.ui.ctx().layer_id_at(point);
        self.response.rect.contains(point) && layer.is_none_or(|it| it == self.ui.layer_id())
    }
}

pub struct Hands {
    pub mode: Mode,
    keys: Keys,
    fingers: Vec<Finger>,
    pub pad: Pad,
    /// Where the pointer last was in the world.
    pointer: Vec2,
}

impl Hands {
    pub fn new(scene: &Scene) -> Self {
        let is_clickable = offers(scene.about(), Control::LeftClick);
        Self {
            mode: Mode::Tool(if is_clickable { Tool::Scene } else { Tool::Grab }),
            keys: Keys::default(),
            fingers: Vec::new(),
            pad: Pad::default(),
            pointer: scene.script().controls_at(1).pointer,
        }
    }

    /// Takes in a frame's events, and gives the shortcuts among them.
    pub fn read(&mut self, stage: &mut Stage, has_pad: bool) -> Vec<Action> {
        let (events, about) = (stage.ui.input(|it| it.events.clone()), stage.session.scene.about());
        self.pad = if has_pad { Pad::new(about, stage.response.rect) } else { Pad::default() };
        let is_typing = stage.ui.ctx().egui_wants_keyboard_input();
        // The first finger is reported as a mouse too.
        let is_touched = self.fingers.iter().any(|it| matches!(it.source, Source::Touch(_)))
            || events.iter().any(|event| matches!(event, Event::Touch { .. }));
        let mut actions = Vec::new();
        for event in &events {
            match *event {
                Event::Touch { id, phase, pos, .. } => match phase {
                    TouchPhase::Start => self.press(stage, Source::Touch(id), pos),
                    TouchPhase::Move => self.slide(stage, |it| it == Source::Touch(id), pos),
                    TouchPhase::End | TouchPhase::Cancel => self.lift(Source::Touch(id)),
                },
                Event::PointerButton { button, pressed: false, .. } => {
                    self.lift(Source::Mouse(button));
                }
                Event::PointerButton { button, pos, .. } if !is_touched => {
                    self.press(stage, Source::Mouse(button), pos);
                }
                Event::PointerMoved(pos) if !is_touched => {
                    self.slide(stage, |it| matches!(it, Source::Mouse(_)), pos);
                }
                _ if is_typing => self.keys.release(),
                _ => actions.extend(self.keys.note(event)),
            }
            self.tell(stage);
        }
        if !is_touched {
            self.read_wheel(stage);
        }
        // The world moves under a pointer that is still, as the camera follows.
        let hover = stage.response.hover_pos().filter(|_| !is_touched);
        self.point(stage, hover);
        actions
    }

    pub fn held(&self, scene: &Scene, view: &View) -> Controls {
        let mut held = Controls::from(self.input(scene));
        held.input.y *= if view.camera.y_up { -1.0 } else { 1.0 };
        // Adding zero turns −0 into 0.
        (held.input.x, held.input.y) = (held.input.x + 0.0, held.input.y + 0.0);
        held.pointer = self.pointer;
        if let Mode::Tool(tool) = self.mode {
            held.tool = tool;
        }
        for finger in &self.fingers {
            held.left |= matches!(finger.job, Job::Picture(Mode::Tool(_)));
            held.right |= finger.job == Job::Picture(Mode::Right);
        }
        held
    }

    /// For when it will not hear of keys and buttons that come up.
    pub fn let_go(&mut self) {
        self.keys.release();
        self.fingers.clear();
    }

    pub fn paint_pad(&self, ui: &Ui, scene: &Scene, stage: Rect) {
        self.pad.paint(&ui.painter_at(stage), self.input(scene));
    }

    fn input(&self, scene: &Scene) -> Input {
        let mut input = self.keys.input(scene.about());
        for finger in &self.fingers {
            if let Job::Pad(part) = finger.job {
                self.pad.press(&mut input, part, finger.at);
            }
        }
        input
    }

    fn tell(&mut self, stage: &mut Stage) {
        self.point(stage, None);
        let Stage { session, view, .. } = stage;
        let held = self.held(&session.scene, view);
        session.demo &= is_idle(&held);
        let player = session.scene.player().map(Into::into);
        let moves = held.input.x != 0.0 || held.input.y != 0.0;
        // Who zooms out and runs on expects the camera to come along.
        view.follows |= moves && player.is_some() && session.history.selected == player;
        if !session.paused && !session.demo {
            session.scene.hold(held);
        }
    }

    fn point(&mut self, stage: &Stage, hover: Option<Pos2>) {
        let is_acting = |it: &&Finger| matches!(it.job, Job::Picture(Mode::Tool(_) | Mode::Right));
        if let Some(at) = self.fingers.iter().find(is_acting).map(|it| it.at).or(hover) {
            self.pointer = stage.view.camera.to_world(stage.pixel(at));
        }
    }

    fn press(&mut self, stage: &mut Stage, source: Source, at: Pos2) {
        self.lift(source);
        if !stage.shows(at) {
            return;
        }
        let has_right = offers(stage.session.scene.about(), Control::RightClick);
        let is_on_picture = |it: &Finger| matches!(it.job, Job::Picture(_));
        let job = match (source, self.pad.part_at(at)) {
            (Source::Mouse(PointerButton::Secondary), _) if has_right => Job::Picture(Mode::Right),
            (Source::Mouse(button), _) if button != PointerButton::Primary => {
                Job::Picture(Mode::Look)
            }
            (_, Some(part)) => Job::Pad(part),
            (Source::Touch(_), _) if self.fingers.iter().any(is_on_picture) => {
                let pinching = self.fingers.iter_mut().filter(|it| is_on_picture(it));
                pinching.for_each(|finger| finger.job = Job::Picture(Mode::Look));
                Job::Picture(Mode::Look)
            }
            _ => {
                self.select(stage, at);
                Job::Picture(self.mode)
            }
        };
        self.fingers.push(Finger { source, job, at });
    }

    fn select(&self, stage: &mut Stage, at: Pos2) {
        if matches!(self.mode, Mode::Look | Mode::Tool(Tool::Grab)) {
            let camera = &stage.view.camera;
            let reach = REACH * stage.ui.pixels_per_point() / camera.zoom();
            let point = camera.to_world(stage.pixel(at));
            let found = bodies::nearest(stage.session.scene.world(), point, reach);
            stage.session.history.select(found.or(stage.session.history.selected));
        }
    }

    fn lift(&mut self, source: Source) {
        self.fingers.retain(|finger| finger.source != source);
    }

    fn slide(&mut self, stage: &mut Stage, has_moved: impl Fn(Source) -> bool, to: Pos2) {
        let before = self.grip(stage);
        self.fingers.iter_mut().filter(|it| has_moved(it.source)).for_each(|it| it.at = to);
        if let (Some((from, span)), Some((to, new_span))) = (before, self.grip(stage))
            && from != to
        {
            stage.view.pan(to - from);
            if span > 0.0 {
                stage.view.zoom_at(&stage.session.scene, to, new_span / span);
            }
        }
    }

    /// The middle of the fingers that move the view, and the distance between them, in pixels.
    fn grip(&self, stage: &Stage) -> Option<(Vec2, f32)> {
        let gripping = self.fingers.iter().filter(|it| it.job == Job::Picture(Mode::Look));
        let mut places = gripping.map(|finger| stage.pixel(finger.at));
        let first = places.next()?;
        let second = places.next().unwrap_or(first);
        Some((first.midpoint(second), first.distance(second)))
    }

    fn read_wheel(&self, stage: &mut Stage) {
        let factor =
            stage.ui.input(|it| it.zoom_delta() * libm::expf(it.smooth_scroll_delta.y / WHEEL));
        if let Some(at) = stage.response.hover_pos().filter(|_| factor != 1.0) {
            let pixel = stage.pixel(at);
            stage.view.zoom_at(&stage.session.scene, pixel, factor);
        }
    }
}
