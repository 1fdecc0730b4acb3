//! Keys, the mouse and fingers reach the scene.

use crate::{Window, corridor, key, touch};
use eframe::egui::{Event, Key, TouchPhase, vec2};
use ressort::Vec2;
use ressort_scene::Scene;

const PENDULUM: &str = "world.gravity = [0, 500]\ncamera.bounds = [0, 0, 400, 400]\n\
    [[particle]]\nname = 'bob'\nposition = [200, 200]\nradius = 8\n\
    [[link]]\na = 'bob'\nb = [200, 50]";

#[test]
fn arrows_and_wasd_by_their_place_move_the_player() {
    let mut window = Window::on(corridor());
    // On an AZERTY keyboard, Q is where A is, and A is where Q is.
    for (letter, place, way) in [
        (Key::ArrowRight, Key::ArrowRight, 1),
        (Key::D, Key::D, 1),
        (Key::Q, Key::A, -1),
        (Key::A, Key::Q, 0),
    ] {
        let before = window.player().x;
        window.send([key(letter, place, true)]);
        window.wait(10);
        window.send([key(letter, place, false)]);
        window.wait(20);
        assert_eq!(window.player().x.total_cmp(&before) as i32, way, "{letter:?}");
    }
}

#[test]
fn a_tap_within_one_frame_jumps() {
    let mut window = Window::on(corridor());
    let before = window.player().y;
    window.tap(Key::Space);
    window.wait(2);
    assert!(window.player().y < before - 1.0);
}

#[test]
fn keys_come_up_when_the_window_loses_the_focus() {
    let mut window = Window::on(corridor());
    window.send([key(Key::D, Key::D, true)]);
    window.send([Event::WindowFocused(false)]);
    window.wait(20);
    let stopped = window.player();
    window.wait(5);
    assert_eq!(window.player(), stopped);
}

#[test]
fn up_goes_up_the_screen_whichever_way_y_runs() {
    for up in [-1, 1] {
        let mut window = Window::of_text(&format!(
            "world.up = [0, {up}]\ncamera.bounds = [-99, -99, 198, 198]\n\
             [[particle]]\nname = 'it'\nposition = [0, 0]\n[[thrust]]\nbody = 'it'\nforce = 500"
        ));
        window.hold(Key::ArrowUp, 10);
        assert!(window.on_screen(window.place_of("it")).y < window.on_screen((0.0, 0.0)).y);
    }
}

#[test]
fn two_thumbs_run_and_jump_on_a_phone() {
    let mut window = Window::of_size(corridor(), 390.0, 800.0);
    let (stage, before) = (window.rect("World"), window.player());
    window.send([
        touch(1, TouchPhase::Start, stage.left_bottom() + vec2(90.0, -52.0)),
        touch(2, TouchPhase::Start, stage.right_bottom() + vec2(-40.0, -60.0)),
    ]);
    window.wait(12);
    assert!(((window.player() - before) * Vec2::new(1.0, -1.0)).min_element() > 8.0);
}

#[test]
fn the_slingshot_is_pulled_and_let_go() {
    let mut window = Window::built_in("slingshot");
    let before = window.scene().world().particles().len();
    window.drag((100.0, 250.0), (45.0, 275.0));
    let mut particles = window.scene().world().particles();
    assert_eq!(particles.len(), before + 1);
    assert!(particles.any(|(_, it)| it.velocity().x > 200.0 && it.velocity().y < 0.0));
}

#[test]
fn a_body_is_grabbed_and_a_link_is_cut() {
    let mut window = Window::of_text(PENDULUM);
    window.drag((200.0, 200.0), (300.0, 160.0));
    assert!(window.place_of("bob").x > 240.0);
    window.click("Reset");
    window.click("Cut");
    window.drag((20.0, 80.0), (380.0, 80.0));
    assert_eq!(window.scene().world().links().len(), 0);
}

#[test]
fn tiles_are_painted_and_erased() {
    let mut window = Window::on(corridor());
    let spot = window.player() + Vec2::new(50.0, -50.0);
    for (tool, is_solid) in [("Paint", true), ("Erase", false)] {
        window.click(tool);
        window.drag(spot, spot + Vec2::X * 20.0);
        let found = window.scene().world().query_point(spot, ressort::Filter::WALLS).unwrap();
        assert_eq!(!found.is_empty(), is_solid, "{tool}");
    }
}

#[test]
fn the_script_plays_until_a_key_takes_over() {
    let mut window = Window::built_in("platformer");
    window.click("Watch it played");
    window.wait(60);
    let mut scripted = Scene::built_in("platformer").unwrap();
    (0..window.ticks()).for_each(|_| scripted.step());
    assert_eq!(window.scene().state_hash(), scripted.state_hash());
    window.hold(Key::ArrowLeft, 60);
    (0..61).for_each(|_| scripted.step());
    assert_ne!(window.scene().state_hash(), scripted.state_hash());
}

#[test]
fn the_gallery_describes_every_scene_and_opens_one() {
    let mut window = Window::of_size(corridor(), 1000.0, 500.0);
    window.click("Scenes");
    let gallery = Scene::gallery();
    for about in &gallery {
        let texts = [&about.theme.to_uppercase(), &about.title, &about.description, &about.law];
        assert!(texts.iter().all(|text| window.says(text)), "{}", about.name);
    }
    window.click(&format!("Open {}", gallery[0].name));
    assert_eq!(window.scene().name(), gallery[0].name);
}
