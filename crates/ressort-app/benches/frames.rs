//! What a frame of the playground costs beside a tick: `cargo bench -p ressort-app`.
//!
//! A frame is all that comes before the graphics card: the interface, the draw list, the mesh, and
//! egui's tessellation, in a window of 1920×1080. Both run on one thread.

use eframe::egui::{Context, Event, Key, Modifiers, RawInput, Rect, pos2};
use ressort::Workers;
use ressort_app::Playground;
use ressort_scene::Scene;
use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 120;

fn main() {
    let built_in = ["murmuration", "galaxy", "showcase"].map(|it| Scene::built_in(it).unwrap());
    println!("{:14} {:>10} {:>10}", "", "tick", "frame");
    for mut scene in built_in.into_iter().chain([64, 1024].map(map)) {
        scene.world_mut().set_workers(Workers::with_threads(1).unwrap());
        let (name, tick) = (scene.name().to_owned(), least(|| scene.step()));
        println!("{name:14} {tick:10.2?} {:10.2?}", frame(scene));
    }
}

/// Other work on the machine only ever adds time.
fn least(mut work: impl FnMut()) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    (0..ROUNDS).map(timed).min().unwrap()
}

fn frame(scene: Scene) -> Duration {
    let (ctx, mut playground) = (Context::default(), Playground::new(scene));
    let mut show = |events| {
        let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1080.0)));
        let input = RawInput { screen_rect, events, ..RawInput::default() };
        let mut output = ctx.run_ui(input, |ui| playground.show(ui));
        output.textures_delta.clear();
        black_box(ctx.tessellate(output.shapes, output.pixels_per_point));
    };
    let (key, modifiers) = (Key::P, Modifiers::NONE);
    show(Vec::new());
    show(vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }]);
    least(|| show(Vec::new()))
}

/// A square map of which a fifth is solid.
fn map(side: usize) -> Scene {
    let cell = |x: usize, y: usize| match (x, y) {
        (32, 32) => 'P',
        _ if (x + 3 * y).is_multiple_of(5) => '#',
        _ => '.',
    };
    let rows = (0..side).flat_map(|y| (0..side).map(move |x| cell(x, y)).chain(['\n']));
    let (name, text): (_, String) = (format!("map {side}×{side}.txt"), rows.collect());
    Scene::from_bytes(name, text.as_bytes(), |_| unreachable!("it refers to no file")).unwrap()
}
