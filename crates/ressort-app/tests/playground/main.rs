//! The playground, driven as a user drives it: by keys, a mouse, fingers and files.

mod files;
mod play;
mod study;
mod time;
mod view;

use eframe::egui::accesskit::Toggled;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, TouchPhase, vec2};
use eframe::egui::{TouchDeviceId, TouchId};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use ressort::Vec2;
use ressort_app::Playground;
use ressort_scene::Scene;

/// A frame lasts as long as a tick.
struct Window(Harness<'static, Playground>);

impl Window {
    /// Tall enough for all of the panel.
    fn on(scene: Scene) -> Self {
        Self::of_size(scene, 1400.0, 1390.0)
    }

    fn built_in(name: &str) -> Self {
        Self::on(Scene::built_in(name).unwrap())
    }

    fn of_text(text: &str) -> Self {
        let (text, no_files) = (format!("format = 1\n{text}"), |_: &_| unreachable!());
        Self::on(Scene::from_bytes("a.toml", text.as_bytes(), no_files).unwrap())
    }

    fn of_size(scene: Scene, width: f32, height: f32) -> Self {
        let builder = Harness::builder().with_size(vec2(width, height)).with_step_dt(1.0 / 60.0);
        let show = |ui: &mut _, playground: &mut Playground| playground.show(ui);
        let mut window = Self(builder.build_ui_state(show, Playground::new(scene)));
        window.wait(2);
        window
    }

    fn scene(&self) -> &Scene {
        self.0.state().scene()
    }

    fn ticks(&self) -> u64 {
        self.scene().world().ticks()
    }

    fn player(&self) -> Vec2 {
        self.scene().player_rect().unwrap().centre()
    }

    fn place_of(&self, name: &str) -> Vec2 {
        self.scene().tracked().find(|it| it.name == name).unwrap().position
    }

    fn wait(&mut self, frames: usize) {
        self.0.run_steps(frames);
    }

    /// All in one frame.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.0.input_mut().events.extend(events);
        self.wait(1);
    }

    fn hold(&mut self, held: Key, frames: usize) {
        self.send([key(held, held, true)]);
        self.wait(frames - 1);
        self.send([key(held, held, false)]);
    }

    fn tap(&mut self, tapped: Key) {
        self.send([key(tapped, tapped, true), key(tapped, tapped, false)]);
    }

    #[track_caller]
    fn rect(&self, label: &str) -> Rect {
        self.0.get_all_by_label(label).last().unwrap().rect()
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.drag_on_screen(&[self.rect(label).center()]);
    }

    /// Opens a section of the panel, and waits while it unfolds.
    #[track_caller]
    fn unfold(&mut self, title: &str) {
        self.click(&title.to_uppercase());
        self.wait(15);
    }

    /// Puts a slider at a share of its range.
    #[track_caller]
    fn slide(&mut self, label: &str, share: f32) {
        self.drag_on_screen(&[self.rect(label).shrink(1.0).lerp_inside(vec2(share, 0.5))]);
    }

    fn is_on(&self, label: &str) -> bool {
        self.0.get_by_label(label).accesskit_node().toggled() == Some(Toggled::True)
    }

    fn says(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn on_screen(&self, point: impl Into<Vec2>) -> Pos2 {
        let Vec2 { x, y } = self.0.state().camera().to_screen(point);
        self.rect("World").min + vec2(x, y)
    }

    /// From one point of the world to another, in ten frames.
    fn drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        let path = (0..=10_u8).map(|at| from.lerp(to, f32::from(at) / 10.0));
        self.drag_on_screen(&path.collect::<Vec<_>>());
    }

    fn drag_on_screen(&mut self, path: &[Pos2]) {
        self.send([Event::PointerMoved(path[0])]);
        self.send([button(path[0], true)]);
        path[1..].iter().for_each(|&at| self.send([Event::PointerMoved(at)]));
        self.send([button(path[path.len() - 1], false)]);
        self.wait(1);
    }
}

/// The key that has this letter on it, and stands in this place of an American keyboard.
fn key(letter: Key, place: Key, pressed: bool) -> Event {
    let modifiers = Modifiers::NONE;
    Event::Key { key: letter, physical_key: Some(place), pressed, repeat: false, modifiers }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    let modifiers = Modifiers::NONE;
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }
}

fn touch(finger: u64, phase: TouchPhase, pos: Pos2) -> Event {
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(finger), phase, pos, force: None }
}

/// A long floor, with the player standing on it.
fn corridor() -> Scene {
    let (air, floor) = (".".repeat(199), "#".repeat(200));
    let map = format!("{}{}P{}\n{floor}\n", format!("{air}.\n").repeat(30), &air[..99], &air[99..]);
    Scene::from_bytes("corridor.txt", map.as_bytes(), |_| unreachable!()).unwrap()
}
