//! In the showcase's own run, each thing acts on the others. Most are shown by a run without it.

use crate::support::{player, read_among, run};
use ressort::{Body, Event, Handle, SoftBody, Vec2};
use ressort_scene::Scene;

const SURFACE: f32 = 272.0;
/// The last step before the script cuts the bridge.
const CUT: u64 = 300;

fn showcase() -> Scene {
    Scene::built_in("showcase").unwrap()
}

fn edited(old: &str, new: &str) -> Scene {
    let text = Scene::built_in_text("showcase").unwrap();
    assert!(text.contains(old));
    read_among(&text.replace(old, new), &[]).unwrap()
}

fn without(name: &str) -> Scene {
    let mut scene = showcase();
    let handle = scene.find(name).unwrap();
    scene.world_mut().remove(handle).unwrap();
    scene
}

fn after(mut scene: Scene, steps: u64) -> Scene {
    run(&mut scene, steps);
    scene
}

fn soft<'a>(scene: &'a Scene, name: &str) -> SoftBody<'a> {
    let Some(Handle::Soft(id)) = scene.find(name) else { panic!("no {name}") };
    scene.world().soft_body(id).unwrap()
}

fn sand(scene: &Scene) -> Vec<Vec2> {
    let grains = scene.world().particles().filter(|(_, it)| it.mass() == 26.0);
    grains.map(|(_, it)| it.position()).collect()
}

fn birds(scene: &Scene) -> Vec<Vec2> {
    let Some(Handle::Flock(id)) = scene.find("birds") else { panic!("no birds") };
    scene.world().boids(id).unwrap().map(|(_, it)| it.position()).collect()
}

fn fish(scene: &Scene) -> Vec<Vec2> {
    scene.world().agents().map(|(_, it)| it.position()).collect()
}

fn crate_at(scene: &Scene, name: &str) -> Vec2 {
    scene.tracked().find(|it| it.name == name).unwrap().position
}

/// The height of the bridge's plank that is nearest to this x.
fn deck(scene: &Scene, x: f32) -> f32 {
    let planks = soft(scene, "bridge").particles();
    let places = planks.map(|id| scene.world().particle(id).unwrap().position());
    places.min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs())).unwrap().y
}

#[test]
fn it_comes_first() {
    assert_eq!(Scene::built_in_names().next(), Some("showcase"));
}

#[test]
fn the_bridge_carries_the_sand_the_blob_and_the_player_and_sags() {
    let mut scene = showcase();
    let (mut carried, mut sag) = (0, [0.0; 2]);
    let mut bare = edited("points = [15, 8]", "points = [1, 1]");
    for step in 1..=CUT {
        scene.step();
        bare.step();
        let at = player(&scene).position();
        carried += usize::from(player(&scene).on_floor() && (170.0..440.0).contains(&at.x));
        if step > 200 {
            sag = [sag[0] + deck(&scene, 310.0) / 100.0, sag[1] + deck(&bare, 310.0) / 100.0];
        }
    }
    assert!(carried > 30 && sag[0] > sag[1] + 2.0, "{carried} {sag:?}");
    let held = sand(&scene).iter().filter(|at| (150.0..deck(&scene, at.x)).contains(&at.y)).count();
    assert!(held > 110, "{held}");
    let blob = soft(&scene, "blob").position();
    assert!((150.0..deck(&scene, blob.x)).contains(&blob.y));
}

#[test]
fn the_player_runs_into_the_blob_and_moves_it() {
    let (mut scene, mut alone) = (showcase(), without("player"));
    let (mut touches, mut moved) = (0, 0.0f32);
    for _ in 0..200 {
        scene.step();
        alone.step();
        let (blob, skin) = (soft(&scene, "blob"), player(&scene).rect().grown(4.0));
        touches += usize::from(blob.outline().any(|point| skin.contains(point)));
        moved = moved.max(blob.position().distance(soft(&alone, "blob").position()));
    }
    assert!(touches > 5 && moved > 10.0, "{touches} {moved}");
}

#[test]
fn the_flock_scatters_from_the_player() {
    let [wary, tame] = [showcase(), edited("weight = 2.5", "weight = 0")].map(|mut scene| {
        let near = (0..CUT).map(|_| {
            scene.step();
            let at = player(&scene).position();
            birds(&scene).iter().filter(|bird| bird.distance(at) < 45.0).count()
        });
        near.sum::<usize>()
    });
    assert!(3 * wary < 2 * tame, "{wary} {tame}");
}

#[test]
fn once_the_bridge_is_cut_the_water_sorts_all_by_density() {
    let mut scene = after(showcase(), CUT);
    let crates = ["crate", "small crate"].map(|name| (name, crate_at(&scene, name)));
    let swimmer = Body::from(scene.player().unwrap());
    let (mut has_dived, mut knocked) = (false, [0.0f32; 2]);
    for _ in CUT..scene.steps() {
        scene.step();
        let mut events = scene.world().events().iter();
        has_dived |= events.any(|it| matches!(it, Event::Entered { body, .. } if *body == swimmer))
            && player(&scene).position().y > SURFACE - 20.0;
        if !has_dived {
            knocked = crates.map(|(name, at)| crate_at(&scene, name).distance(at));
        }
    }
    assert!(has_dived && knocked[0].max(knocked[1]) > 10.0, "{knocked:?}");
    assert!(sand(&scene).iter().filter(|at| at.y > SURFACE + 40.0).count() > 110);
    assert!((soft(&scene, "blob").position().y - SURFACE).abs() < 17.0);
    assert!(crates.iter().all(|(name, _)| (crate_at(&scene, name).y - SURFACE).abs() < 14.0));
}

#[test]
fn the_fish_pass_each_other_and_are_borne_down_by_the_sand() {
    let mut scene = showcase();
    for _ in 0..CUT {
        scene.step();
        let all = fish(&scene);
        let gaps =
            all.iter().enumerate().flat_map(|(n, a)| all[..n].iter().map(|b| a.distance(*b)));
        assert!(gaps.fold(f32::MAX, f32::min) > 6.0 && all.iter().all(|at| at.y > SURFACE));
    }
    let mut calm = scene.clone();
    (0..70).for_each(|_| calm.step_with(ressort::Input::default()));
    run(&mut scene, 70);
    let deepest = |scene| fish(scene).iter().map(|at| at.y).fold(0.0, f32::max);
    assert!(deepest(&scene) > deepest(&calm) + 5.0, "{} {}", deepest(&scene), deepest(&calm));
}
