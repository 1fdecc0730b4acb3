//! Pausing, stepping, slow motion, resetting and scrubbing.

use crate::{Window, corridor};
use eframe::egui::Key;

#[test]
fn pause_step_and_slow_motion_set_the_ticks_that_run() {
    let mut window = Window::on(corridor());
    let ticks_in_40_frames = |window: &mut Window| {
        let before = window.ticks();
        window.wait(40);
        window.ticks() - before
    };
    assert_eq!(ticks_in_40_frames(&mut window), 40);
    window.click("1×");
    assert_eq!(ticks_in_40_frames(&mut window), 20);
    window.click("Pause");
    assert_eq!(ticks_in_40_frames(&mut window), 0);
    let paused_at = window.ticks();
    window.click("Step");
    assert_eq!(window.ticks(), paused_at + 1);
    window.click("Step back");
    assert_eq!(window.ticks(), paused_at);
}

#[test]
fn scrubbing_shows_each_tick_as_it_was_and_keeps_the_future_until_play_goes_on() {
    let mut window = Window::on(corridor());
    window.send([crate::key(Key::D, Key::D, true)]);
    let mut hashes = std::collections::BTreeMap::new();
    for _ in 0..100 {
        window.wait(1);
        hashes.insert(window.ticks(), window.scene().state_hash());
    }
    window.tap(Key::P);
    let last = window.ticks();
    for share in [0.5, 0.2, 0.8, 0.81, 1.0] {
        window.slide("Timeline", share);
        assert!((window.ticks() as f32 / last as f32 - share).abs() < 0.03);
        assert_eq!(window.scene().state_hash(), hashes[&window.ticks()]);
    }
    window.slide("Timeline", 0.3);
    window.tap(Key::P);
    assert_eq!(window.scene().recorded_ticks(), window.ticks());
}

#[test]
fn a_reset_starts_again_and_keeps_the_tuning() {
    let mut window = Window::on(corridor());
    let (start, label) = (window.player(), window.scene().sliders()[0].label.clone());
    window.hold(Key::D, 20);
    window.slide(&label, 0.9);
    let tuned = window.scene().sliders()[0].value;
    assert_ne!(tuned, window.scene().sliders()[0].start);
    window.tap(Key::R);
    assert_eq!((window.ticks(), window.player()), (1, start));
    assert_eq!(window.scene().sliders()[0].value, tuned);
    window.slide("Timeline", 0.0);
    assert_eq!((window.ticks(), window.scene().sliders()[0].value), (0, tuned));
}

#[test]
fn a_slider_that_is_moved_in_the_past_holds_from_the_next_step() {
    let mut window = Window::on(corridor());
    window.wait(30);
    window.slide("Timeline", 0.5);
    window.slide(&window.scene().sliders()[0].label.clone(), 0.9);
    let tuned = window.scene().sliders()[0].value;
    window.click("Step");
    assert_eq!(window.scene().sliders()[0].value, tuned);
    assert_eq!(window.scene().recorded_ticks(), window.ticks());
}
