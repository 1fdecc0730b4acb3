//! The scenes of links and soft bodies show what they say, and their sections refuse mistakes.

use crate::support::{player, read_among, run, scene};
use ressort::{Collider, Event, Handle, SoftBody, Vec2};
use ressort_scene::Scene;

fn body<'a>(scene: &'a Scene, name: &str) -> SoftBody<'a> {
    let Some(Handle::Soft(id)) = scene.find(name) else { panic!("{name} is no soft body") };
    scene.world().soft_body(id).unwrap()
}

fn place(scene: &Scene, name: &str) -> Vec2 {
    scene.tracked().find(|it| it.name == name).unwrap().position
}

/// What `read` gives after each step of a built-in scene.
fn watch<T>(name: &str, read: impl Fn(&Scene) -> T) -> Vec<T> {
    let mut scene = Scene::built_in(name).unwrap();
    let steps = (0..scene.steps()).map(|_| {
        scene.step();
        read(&scene)
    });
    steps.collect()
}

#[test]
fn the_springs_keep_their_periods_and_the_cradle_passes_its_blow_on() {
    let seen = watch("springs", |it| {
        ["quick", "slow", "damped", "third", "last"].map(|name| place(it, name))
    });
    assert!((seen[59][0].y - 190.0).abs() < 0.1 && (seen[119][1].y - 230.0).abs() < 0.1);
    assert!((seen[479][2].y - 140.1).abs() < 1.5);
    assert!(seen[..100].iter().any(|it| it[4].x > 595.0 && (it[3].x - 521.0).abs() < 2.0));
}

#[test]
fn the_lattice_sags_and_then_jumps() {
    let lowest = |it: &Scene| body(it, "jelly").outline().map(|at| at.y).fold(0.0, f32::max);
    let seen = watch("lattice", |it| (body(it, "jelly").position().y, lowest(it)));
    assert!(seen[148].0 > seen[58].0 + 5.0);
    assert!(seen[150..200].iter().any(|it| it.1 < 320.0));
}

#[test]
fn gish_climbs_the_wall_and_squeezes_through_the_funnel() {
    let seen = watch("gish", |it| body(it, "gish").position());
    assert!(seen.iter().any(|at| at.y < 140.0));
    assert!(seen[378].x > 440.0 && seen[378].y < 225.0, "{}", seen[378]);
    assert!(seen[559].x > 480.0 && seen[559].y > 260.0, "{}", seen[559]);
}

#[test]
fn the_cloth_is_torn_and_then_cut() {
    let broke =
        |it: &Scene| it.world().events().iter().any(|event| matches!(event, Event::Broke { .. }));
    let seen = watch("cloth", |it| (broke(it), body(it, "cloth").links().count()));
    assert!(!seen[..40].iter().any(|it| it.0) && seen[40..120].iter().any(|it| it.0));
    assert!(seen[235].1 + 20 < seen[175].1);
}

#[test]
fn the_player_crosses_the_bridge_and_the_crate_falls_when_it_is_cut() {
    let seen = watch("bridge", |it| {
        (player(it).floor(), player(it).position(), body(it, "crate").position())
    });
    assert!(seen.iter().any(|it| matches!(it.0, Some(Collider::Link(_))) && it.1.y > 135.0));
    assert!(seen[298].1.x > 380.0 && seen[298].2.y < 175.0 && seen[419].2.y > 220.0);
}

#[test]
fn the_sand_runs_through_and_heaps_up() {
    let mut scene = Scene::built_in("sand").unwrap();
    run(&mut scene, 600);
    let below: Vec<Vec2> =
        scene.world().particles().map(|it| it.1.position()).filter(|at| at.y > 250.0).collect();
    let near = |x: f32| below.iter().filter(|at| (at.x - x).abs() < 40.0).count();
    assert!(below.len() > 1500 && near(320.0) > 2 * near(60.0), "{}", below.len());
}

#[test]
fn links_are_tied_to_names_points_and_parts_of_bodies() {
    let mut scene = scene(
        "[world]\ngravity = [0, 900]\n[[solid]]\nname = 'beam'\nshape.box = [0, 0, 20, 2]\n\
         [[blob]]\nname = 'blob'\nposition = [15, 90]\n\
         [[link]]\na = { on = 'beam', offset = [5, 0] }\nb = { on = 'blob', particle = 18 }",
    );
    run(&mut scene, 120);
    assert!(body(&scene, "blob").position().distance(Vec2::new(15.0, 92.0)) < 8.0);
}

#[test]
fn mistakes_are_named() {
    for (text, words) in [
        ("[[link]]\na = 'nobody'\nb = [0, 0]", "nothing before this has the name"),
        (
            "[[blob]]\nname = 'x'\nposition = [0, 0]\n[[link]]\na = 'x'\nb = [0, 0]",
            "one `particle`",
        ),
        ("[[rope]]\na = [0, 0]", "needs the key `b`"),
        ("[[cloth]]\nposition = [0, 0]\npoints = [90000, 90000]", "points must be"),
        ("[[cloth]]\nposition = [0, 0]\ncontroller = {}", "to be driven"),
        ("[[grains]]\nposition = [0, 0]\npoints = [90000, 90000]", "past the limit"),
        ("[hand]\nreach = nan", "reach must be above zero"),
    ] {
        let error = read_among(&format!("format = 1\n{text}"), &[]).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
