//! What was played is written as a file that replays to the same hash.

use crate::support::{affordable, built_in, play_at_random, run, scene};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use ressort::Input;
use ressort_scene::{Controls, InputScript, Scene};

fn replayed(mut fresh: Scene, csv: &str) -> Scene {
    fresh.set_script(InputScript::from_bytes("played.csv", csv.as_bytes()).unwrap()).unwrap();
    let steps = fresh.steps();
    run(&mut fresh, steps);
    fresh
}

#[test]
fn random_play_with_a_rewind_replays_in_every_scene() {
    let dice = &mut Pcg32::seed_from_u64(1);
    for fresh in built_in() {
        let (mut scene, steps) = (fresh.clone(), affordable(&fresh, 240) / 3);
        scene.start_recording();
        play_at_random(&mut scene, dice, steps);
        let saved = scene.snapshot();
        play_at_random(&mut scene, dice, steps);
        scene.restore(&saved).unwrap();
        scene.replay_to(steps + steps / 2);
        play_at_random(&mut scene, dice, steps);
        let again = replayed(fresh, &scene.recording().unwrap().to_csv());
        assert_eq!(again.state_hash(), scene.state_hash(), "{}", scene.name());
        assert_eq!(again.sliders(), scene.sliders());
    }
}

#[test]
fn scrubbing_keeps_the_future_until_play_goes_on() {
    let mut scene = Scene::built_in("bridge").unwrap();
    let start = scene.snapshot();
    scene.start_recording();
    play_at_random(&mut scene, &mut Pcg32::seed_from_u64(2), 100);
    let end = scene.state_hash();
    scene.restore(&start).unwrap();
    scene.replay_to(40);
    assert_eq!((scene.recorded_ticks(), scene.recording().unwrap().last_step()), (100, 40));
    scene.replay_to(1000);
    assert_eq!(scene.state_hash(), end);
    scene.restore(&start).unwrap();
    scene.step();
    assert_eq!(scene.recorded_ticks(), 1);
}

#[test]
fn the_shortest_recordings_keep_their_length_and_a_hover_adds_nothing() {
    for steps in [0, 1, 500] {
        let fresh = Scene::built_in("platformer").unwrap();
        let mut scene = fresh.clone();
        scene.start_recording();
        for step in 0..steps {
            scene.step_with(Controls { pointer: (step as f32, 0.0).into(), ..Controls::default() });
        }
        let csv = scene.recording().unwrap().to_csv();
        assert!(csv.lines().count() <= 4);
        assert_eq!(replayed(fresh, &csv).world().ticks(), steps);
    }
}

#[test]
fn odd_labels_and_numbers_come_back_as_they_were() {
    let labels = ["=1+1", "a,b", "\"quoted\"", "# step", "é|x"];
    let sliders =
        labels.map(|it| format!("[[slider]]\nlabel = '{it}'\ntunes = 'world.gravity.y'\n"));
    let mut scene = scene(&format!("world.gravity = [0, 1]\n{}", sliders.concat()));
    scene.start_recording();
    // The last of these is misread by way of a double.
    for (label, x) in labels.into_iter().zip([0.1, -1e-45, 1.0 / 3.0, -0.0, 7.038531e-26]) {
        scene.set_slider(label, 1.1 + x).unwrap();
        scene.step_with(Input { x, ..Input::default() });
    }
    let recording = scene.recording().unwrap();
    let csv = recording.to_csv();
    assert!(
        csv.starts_with("# ressort recording format 1\n# ends on hash ")
            && csv.contains(",slider:=1+1,")
    );
    assert_eq!(InputScript::from_bytes("a.csv", csv.as_bytes()).unwrap(), recording);
}

#[test]
fn a_newer_recording_or_one_of_another_scene_is_refused() {
    let newer = InputScript::from_bytes("a.csv", b"# ressort recording format 2,,\nstep,warp\n1,1");
    assert!(newer.unwrap_err().cause.contains("needs a newer ressort"));
    let other = InputScript::from_bytes("a.csv", b"step, Slider: cohesion\n1, 2").unwrap();
    let mut scene = Scene::built_in("platformer").unwrap();
    let own = scene.script().clone();
    assert!(scene.set_script(other).unwrap_err().cause.contains("\"cohesion\""));
    assert_eq!(*scene.script(), own);
}

#[test]
fn a_recording_holds_the_hash_that_it_ends_on() {
    let mut scene = Scene::built_in("platformer").unwrap();
    scene.start_recording();
    (0..30).for_each(|_| scene.step());
    let csv = scene.recording().unwrap().to_csv();
    let read = ressort_scene::InputScript::from_bytes("played.csv", csv.as_bytes()).unwrap();
    assert_eq!(read.end_hash(), Some(scene.state_hash()));
}
