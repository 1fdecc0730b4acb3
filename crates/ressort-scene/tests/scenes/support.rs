use rand::RngExt;
use rand_pcg::Pcg32;
use ressort::{Character, Event, Input, Vec2};
use ressort_scene::{Controls, FileError, Scene, Slider, Tool};
use std::io::ErrorKind;
use std::path::Path;

/// Reads `scenes/test.toml`, with these files beside it.
pub fn read_among(text: &str, files: &[(&str, &str)]) -> Result<Scene, FileError> {
    Scene::from_bytes("scenes/test.toml", text.as_bytes(), |path| {
        let file = files.iter().find(|(name, _)| Path::new("scenes").join(name) == path);
        Ok(file.ok_or(ErrorKind::NotFound)?.1.into())
    })
}

/// The scene whose first line is `format = 1`, followed by this.
pub fn scene(body: &str) -> Scene {
    read_among(&format!("format = 1\n{body}"), &[]).unwrap()
}

pub fn run(scene: &mut Scene, steps: u64) {
    (0..steps).for_each(|_| scene.step());
}

pub fn player(scene: &Scene) -> &Character {
    scene.world().character(scene.player().unwrap()).unwrap()
}

pub fn built_in() -> impl Iterator<Item = Scene> {
    Scene::built_in_names().map(|name| Scene::built_in(name).unwrap())
}

/// As many of these steps as a test can afford: fewer, the more particles the scene has.
pub fn affordable(scene: &Scene, steps: u64) -> u64 {
    steps.min(150_000 / scene.world().particles().len().max(1) as u64).max(3)
}

/// The hash and the events of each of the next steps.
pub fn history(scene: &mut Scene, steps: u64) -> Vec<(u64, Vec<Event>)> {
    let mut step = || {
        scene.step();
        (scene.state_hash(), scene.world().events().to_vec())
    };
    (0..steps).map(|_| step()).collect()
}

/// Plays at random, with every control, tool and slider.
pub fn play_at_random(scene: &mut Scene, dice: &mut Pcg32, steps: u64) {
    let (bounds, mut held) = (scene.bounds(), Controls::default());
    for _ in 0..steps {
        if dice.random_ratio(1, 6) {
            let (x, y) = (dice.random_range(-1.0..1.0), dice.random_range(-1.0..1.0));
            held.input = Input { x, y, jump: dice.random(), dash: dice.random() };
            (held.left, held.right) = (dice.random(), dice.random_ratio(1, 4));
            held.tool = Tool::ALL[dice.random_range(0..Tool::ALL.len())];
        }
        held.pointer = bounds.min + bounds.size * Vec2::new(dice.random(), dice.random());
        while !scene.sliders().is_empty() && dice.random_ratio(1, 5) {
            let slider = scene.sliders()[dice.random_range(0..scene.sliders().len())].clone();
            scene.set_slider(&slider.label, dice.random_range(slider.range)).unwrap();
        }
        scene.step_with(held);
    }
}

pub fn slider(scene: &Scene, label: &str) -> Slider {
    scene.sliders().iter().find(|slider| slider.label == label).unwrap().clone()
}
