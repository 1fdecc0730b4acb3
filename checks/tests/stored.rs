//! What every build must give, and what every later release must open.
//!
//! The files in `fixtures` were written by the first release of their format. Never write them again:
//! add files for a new format, and migrate the old.

use ressort::{Snapshot, World};
use ressort_scene::{InputScript, Scene};

fn fixture(name: &str) -> String {
    format!("{}/fixtures/format-1.{name}", env!("CARGO_MANIFEST_DIR"))
}

/// How many there are of each kind of thing.
fn census(world: &World) -> [usize; 12] {
    [
        world.tile_maps().len(),
        world.solids().len(),
        world.zones().len(),
        world.characters().len(),
        world.particles().len(),
        world.links().len(),
        world.soft_bodies().len(),
        world.emitters().len(),
        world.attractors().len(),
        world.regions().len(),
        world.agents().len(),
        world.flocks().len(),
    ]
}

#[test]
fn every_scene_gives_its_golden_hashes_on_any_threads_and_simd_level() {
    assert_eq!(ressort_checks::hashes(false), include_str!("../golden.txt"));
}

#[test]
fn a_scene_and_a_recording_of_format_1_play() {
    let mut scene = Scene::open(fixture("toml")).unwrap();
    assert!(census(scene.world()).iter().all(|&count| count > 0), "{:?}", census(scene.world()));
    scene.set_script(InputScript::open(fixture("csv")).unwrap()).unwrap();
    let links_of_bodies =
        |scene: &Scene| scene.world().links().filter(|(_, it)| it.soft_body().is_some()).count();
    let (start, links) = (scene.player_rect().unwrap(), links_of_bodies(&scene));
    assert_eq!(scene.steps(), 60);
    (0..60).for_each(|_| scene.step());

    assert!(scene.player_rect().unwrap().min.x > start.min.x + 30.0);
    // One link has been cut, and the pointer holds another.
    assert_eq!(links_of_bodies(&scene), links - 1);
    assert_eq!(scene.world().tile_maps().next().unwrap().1.role((10, 1)), ressort::Role::Solid);
    assert_eq!(scene.world().gravity().y, 600.0);
}

#[test]
fn a_snapshot_of_format_1_opens_whole_and_goes_on() {
    let bytes = std::fs::read(fixture("state")).unwrap();
    let mut scene = Scene::open(fixture("toml")).unwrap();
    scene.load_state(&bytes).unwrap();
    let mut world = World::from_snapshot(&Snapshot::from_bytes(&bytes).unwrap());
    assert_eq!((world.ticks(), scene.sliders()[0].value), (60, 600.0));

    // The places and speeds of all bodies, as the release that wrote the file read them.
    let particles = world.particles().map(|(_, it)| (it.position(), it.velocity()));
    let bodies = world.characters().map(|(_, it)| (it.position(), it.velocity())).chain(particles);
    let lines = bodies.map(|(at, velocity)| format!("{at} {velocity}\n"));
    let found = format!("{:?}\n{}", census(&world), lines.collect::<String>());
    assert_eq!(found, std::fs::read_to_string(fixture("txt")).unwrap());

    world.steps(120);
    let room = world.room().unwrap().bounds;
    assert!(world.particles().all(|(_, it)| room.contains(it.position())));
}
