//! A scene's state as bytes.

use crate::support::{affordable, built_in, history, play_at_random, read_among, run, scene};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use ressort::Input;
use ressort_scene::Scene;

fn assert_goes_on_alike(mut scene: Scene, steps: u64) {
    let mut loaded = Scene::built_in(scene.name()).unwrap();
    loaded.load_state(&scene.save_state()).unwrap();
    assert_eq!((loaded.state_hash(), loaded.sliders()), (scene.state_hash(), scene.sliders()));
    assert!(history(&mut loaded, steps) == history(&mut scene, steps), "{}", scene.name());
    let next_handle = |scene: &mut Scene| scene.world_mut().add_particle(Default::default());
    assert_eq!(next_handle(&mut loaded), next_handle(&mut scene));
}

#[test]
fn every_scene_goes_on_from_its_bytes() {
    for mut scene in built_in() {
        let steps = if scene.world().particles().len() < 10_000 { 700 } else { 3u64 };
        run(&mut scene, steps.div_ceil(7));
        assert_goes_on_alike(scene, steps - steps.div_ceil(7));
    }
}

#[test]
fn so_it_does_amid_tools_and_sliders() {
    let dice = &mut Pcg32::seed_from_u64(3);
    for mut scene in built_in().filter(|scene| scene.world().particles().len() < 10_000) {
        let steps = affordable(&scene, 160) / 2;
        play_at_random(&mut scene, dice, steps);
        let waiting = scene.sliders()[0].clone();
        scene.set_slider(&waiting.label, *waiting.range.end()).unwrap();
        assert_goes_on_alike(scene, steps);
    }
}

#[test]
fn damaged_or_cut_bytes_change_nothing() {
    let mut scene = Scene::built_in("dungeon").unwrap();
    let bytes = scene.save_state();
    run(&mut scene, 50);
    let hash = scene.state_hash();
    for at in (0..bytes.len()).step_by(7) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        assert!(scene.load_state(&damaged).is_err() && scene.load_state(&bytes[..at]).is_err());
    }
    assert!(scene.load_state(&scene.world().snapshot().to_bytes()).is_err());
    assert_eq!(scene.state_hash(), hash);
}

#[test]
fn a_state_fits_its_scene_however_that_is_written_and_no_other() {
    let bytes = scene("[[particle]]\nposition = [1, 2]\nmass = 3").save_state();
    let same = "title = 'New'\r\n# A remark.\r\nparticle = [{ mass = 3.0, position = [1, 2] }]";
    scene(same).load_state(&bytes).unwrap();
    let error = scene("[[particle]]\nposition = [2, 1]\nmass = 3").load_state(&bytes).unwrap_err();
    assert!(error.cause.contains("another scene"));

    let [a, mut b] = ["#P.#.\n#####", "#P..#\n#####"]
        .map(|level| read_among("format = 1\nlevel.file = 'a.txt'", &[("a.txt", level)]).unwrap());
    assert!(b.load_state(&a.save_state()).is_err());
}

#[test]
fn a_state_outlives_a_change_of_sliders() {
    let slider = |label, key| {
        format!("[[slider]]\nlabel = '{label}'\ntunes = 'particle.{key}'\nrange = [1, 9]\n")
    };
    let (ball, mass) = ("[[particle]]\nposition = [1, 2]\n", slider("mass", "mass"));
    let mut before = scene(&format!("{ball}{mass}"));
    before.set_slider("mass", 5.0).unwrap();
    let mut after = scene(&format!("{ball}{}{mass}", slider("size", "radius")));
    after.load_state(&before.save_state()).unwrap();
    assert_eq!(after.sliders().iter().map(|it| it.value).collect::<Vec<_>>(), [4.0, 5.0]);
}

#[test]
fn the_state_of_a_built_in_scene_outlives_an_edit_of_that_scene() {
    let text =
        format!("{}\n[[particle]]\nposition = [9, 9]", Scene::built_in_text("sand").unwrap());
    let mut earlier = read_among(&text, &[]).unwrap();
    let (world, saved) =
        ressort::Snapshot::from_bytes_with::<String>(&earlier.save_state()).unwrap();
    let mut saved: serde_json::Value = serde_json::from_str(&saved).unwrap();
    saved["built_in"] = serde_json::json!(["sand", text]);
    let mut now = Scene::built_in("sand").unwrap();
    now.load_state(&world.to_bytes_with(&saved.to_string()).unwrap()).unwrap();
    (0..3).for_each(|_| {
        [&mut now, &mut earlier].iter_mut().for_each(|it| it.step_with(Input::default()))
    });
    assert_eq!(now.state_hash(), earlier.state_hash());
}

#[test]
fn a_snapshot_of_another_scene_is_refused() {
    let [mut scene, twin, other] =
        ["platformer", "platformer", "springs"].map(|name| Scene::built_in(name).unwrap());
    scene.step();
    let before = scene.state_hash();
    assert!(scene.restore(&other.snapshot()).is_err());
    assert_eq!(scene.state_hash(), before);
    scene.restore(&twin.snapshot()).unwrap();
    assert_eq!(scene.state_hash(), twin.state_hash());
}
