//! Every built-in scene gives the same bits on any workers, and after a rewind.

use crate::support::{affordable, built_in, history, run};
use ressort::{Input, Workers};
use ressort_scene::Scene;

fn affordable_steps(scene: &Scene) -> u64 {
    affordable(scene, scene.steps())
}

fn assert_same_on_all_workers(scene: &Scene, steps: u64) {
    let hash_on = |workers: Workers| {
        let mut scene = scene.clone();
        scene.world_mut().set_workers(workers);
        run(&mut scene, steps);
        scene.state_hash()
    };
    let on_threads = |count| Workers::with_threads(count).unwrap();
    let expected = hash_on(on_threads(1));
    assert_ne!(expected, scene.state_hash());
    for workers in [2, 7].map(on_threads).into_iter().chain(on_threads(1).at_each_simd_level()) {
        assert_eq!(hash_on(workers.clone()), expected, "{} on {workers:?}", scene.name());
    }
}

#[test]
fn threads_and_simd_levels_change_no_hash() {
    built_in().for_each(|scene| assert_same_on_all_workers(&scene, affordable_steps(&scene)));
}

#[test]
fn nor_do_they_with_enough_particles_to_share_out() {
    for mut scene in built_in().take(5) {
        scene.scatter_particles(20_000).unwrap();
        assert_same_on_all_workers(&scene, 12);
    }
}

#[test]
fn a_restored_scene_repeats_its_hashes_and_events() {
    for mut scene in built_in() {
        // In the middle of the walker's glide, and before it opens its last chests.
        let (steps, start) = (affordable_steps(&scene), 104.min(affordable_steps(&scene) / 2));
        run(&mut scene, start);
        let (saved, hash, rest) = (scene.snapshot(), scene.state_hash(), steps - start);
        let first = history(&mut scene, rest);
        scene.restore(&saved).unwrap();
        assert_eq!(scene.state_hash(), hash, "{}", scene.name());
        assert!(history(&mut scene, rest) == first, "{}", scene.name());

        let mut other = Scene::built_in(scene.name()).unwrap();
        other.restore(&saved).unwrap();
        assert!(history(&mut other, rest) == first, "{} in another scene", scene.name());
    }
}

#[test]
fn the_hash_holds_the_walker() {
    let [left, right] = [-1.0, 1.0].map(|x| {
        let mut scene = Scene::built_in("dungeon").unwrap();
        scene.step_with(Input { x, ..Input::default() });
        scene
    });
    assert_eq!(left.world().state_hash(), right.world().state_hash());
    assert_ne!(left.state_hash(), right.state_hash());
}

#[test]
fn a_recording_replays_to_the_same_hash() {
    let pressed = |step: u32| Input { x: 1.0, jump: step % 40 < 9, ..Input::default() };
    let mut played = Scene::built_in("parkour").unwrap();
    let mut replayed = played.clone();
    (0..300).for_each(|step| played.step_with(pressed(step)));
    replayed.set_script((0..300).map(pressed).collect()).unwrap();
    assert_eq!(replayed.steps(), 300);
    run(&mut replayed, 300);
    assert_eq!(replayed.state_hash(), played.state_hash());
}
