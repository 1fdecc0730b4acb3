//! Overlays, plots and timings.

use crate::Window;
use eframe::egui::Key;
use ressort::Vec2;
use ressort_scene::Scene;

const THROW: &str = "world.gravity = [0, 100]\ncamera.bounds = [0, 0, 400, 400]\n\
    [[particle]]\nname = 'ball'\nposition = [50, 100]\nvelocity = [30, -60]\nradius = 5\nmass = 2\n\
    [[particle]]\nname = 'buoy'\nposition = [300, 100]\ngravity_scale = 0\nradius = 5";

fn marks(window: &Window) -> usize {
    let layers = window.0.state().picture().layers();
    layers.iter().map(|layer| layer.lines.len() + layer.arrows.len()).sum()
}

#[test]
fn each_overlay_is_switched_and_leaves_the_scene_as_it_would_have_been() {
    for (overlay, name) in [
        ("Trails", "orbits"),
        ("Predicted path", "orbits"),
        ("Force field", "orbits"),
        ("Velocities", "flock"),
        ("Neighbours", "flock"),
        ("Contacts", "slingshot"),
        ("Link tension", "bridge"),
        ("Flow field", "evacuation"),
    ] {
        let mut window = Window::built_in(name);
        let starts_on = window.is_on(overlay);
        if !starts_on {
            window.click(overlay);
        }
        window.wait(10);
        window.tap(Key::P);
        let with = marks(&window);
        window.click(overlay);
        assert!(marks(&window) < with, "{overlay}");

        let mut plain = Scene::built_in(name).unwrap();
        plain.set_script(window.scene().recording().unwrap()).unwrap();
        (0..window.ticks()).for_each(|_| plain.step());
        assert_eq!(window.scene().state_hash(), plain.state_hash(), "{overlay}");
    }
}

#[test]
fn the_predicted_path_is_the_one_that_is_then_flown() {
    let mut window = Window::of_text(THROW);
    window.click("Predicted path");
    let lines = window.0.state().picture().overlay.lines.clone();
    window.wait(40);
    let passes = (0..4).any(|_| {
        window.wait(1);
        lines.iter().any(|line| line.1 == window.place_of("ball"))
    });
    assert!(passes);
}

#[test]
fn plots_read_the_energy_and_the_motion_of_the_selected_body() {
    let mut window = Window::of_text(THROW);
    window.click("Plots");
    window.wait(3);
    // ½ × 2 × (30² + 60²), and 2 × 100 × 300 of height.
    assert!(window.says("total 64.5k") && window.says("Acceleration of ball"));
    assert!(window.says("x 30") && window.says("y 100"));
    window.click("Look");
    window.drag_on_screen(&[window.on_screen(Vec2::new(300.0, 100.0))]);
    assert!(window.says("Position of buoy") && window.says("x 300"));
}

#[test]
fn every_phase_of_the_tick_is_timed() {
    let mut window = Window::of_text(THROW);
    window.unfold("Time per tick");
    let phases = window.scene().world().phase_seconds();
    assert!(phases.len() > 3 && phases.iter().all(|(phase, _)| window.says(phase)));
}
