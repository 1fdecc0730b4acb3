//! The scenes and sections for force fields and water.

use crate::support::{player, read_among, run, scene};
use ressort::{DrawList, Event, Handle, Vec2};
use ressort_scene::Scene;

fn place(scene: &Scene, name: &str) -> Vec2 {
    scene.tracked().find(|it| it.name == name).unwrap().position
}

fn play(scene: &mut Scene) -> Vec<Event> {
    (0..scene.steps()).flat_map(|_| (scene.step(), scene.world().events().to_vec()).1).collect()
}

#[test]
fn the_probe_of_planets_swings_past_the_others_and_lands_at_home() {
    let mut scene = Scene::built_in("planets").unwrap();
    let [Event::Crashed { attractor, .. }] = play(&mut scene)[..] else { panic!("one crash") };
    assert_eq!(scene.find("home"), Some(Handle::from(attractor)));
    let mut list = DrawList::default();
    scene.draw(&mut list, None);
    assert!(list.back.arrows.len() > 500);
}

#[test]
fn the_planets_of_orbits_keep_their_circles_and_the_burn_raises_the_ship() {
    let mut scene = Scene::built_in("orbits").unwrap();
    assert_eq!(play(&mut scene), []);
    assert!((place(&scene, "inner").length() - 64.0).abs() < 0.1);
    assert!((place(&scene, "outer").length() - 156.25).abs() < 0.1);
    assert!(place(&scene, "ship").length() > 200.0);
    let belt = scene.world().particles().skip(4).map(|(_, it)| it.position().length());
    assert!(belt.into_iter().all(|distance| (165.0..270.0).contains(&distance)));
}

#[test]
fn the_mass_of_field_settles_on_a_stable_point_of_its_map() {
    let mut scene = Scene::built_in("field").unwrap();
    let Some(Handle::Particle(mass)) = scene.find("mass") else { panic!("it is a particle") };
    let mut map = ressort::FieldMap::new(scene.bounds(), (32, 18)).unwrap();
    map.subject = Some(mass);
    scene.world().sample_field(&mut map).unwrap();
    play(&mut scene);
    let (stable, unstable): (Vec<&ressort::Equilibrium>, _) =
        map.equilibria().iter().partition(|it| it.stable);
    assert_eq!((stable.len(), unstable.len()), (2, 3));
    assert!(stable.iter().any(|it| it.position.distance(place(&scene, "mass")) < 5.0));
}

#[test]
fn the_galaxy_turns_and_neither_falls_in_nor_flies_apart() {
    let mut scene = Scene::built_in("galaxy").unwrap();
    let places =
        |scene: &Scene| scene.world().particles().map(|(_, it)| it.position()).collect::<Vec<_>>();
    let before = places(&scene);
    assert_eq!(before.len(), 100_000);
    run(&mut scene, 40);
    let after = places(&scene);
    let spread = |places: &[Vec2]| places.iter().map(|at| f64::from(at.length())).sum::<f64>();
    assert!((spread(&after) / spread(&before) - 1.0).abs() < 0.02);
    let outer = before.iter().zip(&after).filter(|(from, _)| from.length() > 60.0);
    assert!(outer.into_iter().all(|(from, to)| from.perp_dot(*to) > 0.0));
}

#[test]
fn in_the_pool_things_float_by_their_density_and_the_player_swims_across() {
    let mut scene = Scene::built_in("pool").unwrap();
    play(&mut scene);
    assert!(player(&scene).on_floor() && player(&scene).position().x > 448.0);
    for (name, y) in [("cork", 118.4), ("crate", 128.0), ("stone", 229.0), ("ball", 123.15)] {
        assert!((place(&scene, name).y - y).abs() < 0.5, "{name} is at {}", place(&scene, name));
    }
}

#[test]
fn regions_water_and_signed_masses_are_read() {
    let mut scene = scene(
        r#"
        region = { name = "breeze", shape.box = [900, -50, 200, 100], acceleration = [0, 60] }
        water = { shape.box = [1900, -50, 200, 100], current = [0, 30], drag = 1e4 }
        mutual_gravity = { strength = 1e4, masses = { anti = -2 } }
        particle = [
            { name = "anti", position = [0, 0] }, { name = "pushed", position = [100, 0] },
            { name = "leaf", position = [1000, 0] }, { name = "twig", position = [2000, 0] },
        ]
        "#,
    );
    run(&mut scene, 60);
    assert!(place(&scene, "anti").x > 0.4 && place(&scene, "pushed").x > 100.9);
    assert!(
        (place(&scene, "leaf").y - 30.0).abs() < 0.01
            && (place(&scene, "twig").y - 30.0).abs() < 0.01
    );
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let cases = [
        ("attractor = { position = [0, 0] }", "needs the key `strength`"),
        ("attractor = { strength = 1, crash = 'explode' }", "unknown choice"),
        ("region = { drag = -1 }", "region: drag"),
        ("water = { density = 1 }", "needs the key `shape`"),
        ("water = { tiles = 'lake' }", "no tile of a legend"),
        ("mutual_gravity = { tolerance = 2 }", "tolerance"),
        ("mutual_gravity = { masses = { sun = 1 } }", "no particle has the name"),
        ("galaxy = { count = 5000000000, radius = 1 }", "past the limit"),
        ("galaxy = { count = 5, radius = nan }", "galaxy: radius"),
        ("galaxy = { count = 5, radius = 1, position = [nan, 0] }", "position"),
        ("field_map = { area = [0, 0, 9, 9], size = [9000, 9] }", "size must be"),
        (
            "particle = { name = 'a', position = [0, 0] }\nthrust = { body = 'a', force = inf }",
            "force",
        ),
    ];
    for (body, cause) in cases {
        let error = read_among(&format!("format = 1\n{body}"), &[]).unwrap_err().to_string();
        assert!(error.contains(cause), "{body}: {error}");
    }
}
