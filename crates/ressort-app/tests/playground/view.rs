//! The camera, and what a frame costs.

use crate::{Window, corridor, touch};
use eframe::egui::{Event, Key, TouchPhase, vec2};
use ressort::Vec2;
use ressort_scene::Scene;

fn zoom(window: &Window) -> f32 {
    window.0.state().camera().zoom()
}

#[test]
fn zooming_keeps_the_point_under_the_cursor_and_fit_undoes_it() {
    let mut window = Window::on(corridor());
    let (point, before) = (window.player() + Vec2::new(60.0, -90.0), zoom(&window));
    let cursor = window.on_screen(point);
    window.send([Event::PointerMoved(cursor)]);
    window.send([Event::Zoom(2.0)]);
    assert_eq!(zoom(&window), 2.0 * before);
    assert!(window.on_screen(point).distance(cursor) < 0.5);
    window.click("Fit");
    assert_eq!(zoom(&window), before);
}

#[test]
fn two_fingers_carry_the_points_that_they_came_down_on() {
    let mut window = Window::on(corridor());
    let points = [-60.0, 60.0].map(|x| window.player() + Vec2::new(x, -100.0));
    let [left, right] = points.map(|point| window.on_screen(point));
    let ends = [left + vec2(-90.0, 40.0), right + vec2(20.0, 40.0)];
    window.send([touch(1, TouchPhase::Start, left), touch(2, TouchPhase::Start, right)]);
    window.send([touch(1, TouchPhase::Move, ends[0]), touch(2, TouchPhase::Move, ends[1])]);
    assert!(points.iter().zip(ends).all(|(&it, end)| window.on_screen(it).distance(end) < 8.0));
}

#[test]
fn a_panned_view_stays_until_the_player_moves() {
    let mut window = Window::on(corridor());
    let (player, before) = (window.player(), window.on_screen(window.player()));
    window.click("Look");
    window.drag_on_screen(&[before - vec2(0.0, 200.0), before - vec2(300.0, 200.0)]);
    window.wait(10);
    assert!(window.on_screen(player).distance(before - vec2(300.0, 0.0)) < 0.5);
    window.hold(Key::ArrowLeft, 90);
    window.wait(40);
    assert!((window.on_screen(window.player()).x - before.x).abs() < 100.0);
}

#[test]
fn a_huge_map_draws_no_more_than_a_small_one() {
    let boxes = [128, 1024].map(|side| {
        let row = |y: usize| (0..side).map(move |x: usize| if (x + 3 * y).is_multiple_of(7) { '#' } else { '.' });
        let mut map: String = (0..side).flat_map(|y| row(y).chain(['\n'])).collect();
        map.replace_range(64 * (side + 1) + 64..=64 * (side + 1) + 64, "P");
        let text = format!(
            "format = 1\ncamera.follow = [512, 288]\nplayer.size = [8, 8]\n[tiles]\npicture = '''\n{map}'''"
        );
        let window = Window::on(Scene::from_bytes("a.toml", text.as_bytes(), |_| unreachable!()).unwrap());
        window.0.state().picture().terrain.boxes.len()
    });
    assert!(boxes[0] == boxes[1] && (50..200).contains(&boxes[0]), "{boxes:?}");
}

#[test]
fn a_window_of_any_size_shows_its_frame() {
    for (width, height) in [(40.0, 40.0), (320.0, 320.0), (844.0, 390.0), (3840.0, 2160.0)] {
        let mut window = Window::of_size(corridor(), width, height);
        window.tap(Key::G);
        window.tap(Key::Escape);
        let before = window.ticks();
        window.wait(3);
        assert_eq!(window.ticks(), before + 3);
    }
}
