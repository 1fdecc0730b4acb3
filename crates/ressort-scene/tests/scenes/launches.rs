//! The scenes and sections that launch particles.

use crate::support::run;
use ressort::{DrawList, Handle, Vec2};
use ressort_scene::Scene;

#[test]
fn the_projectile_reaches_its_apex_and_is_kicked_once() {
    let mut scene = Scene::built_in("projectile").unwrap();
    let flight: Vec<_> = (0..scene.steps())
        .map(|_| {
            scene.step();
            scene.tracked().map(|ball| (ball.position.y, ball.velocity.y)).next().unwrap()
        })
        .collect();
    assert!((flight.iter().map(|at| at.0).fold(0.0, f32::max) - 138.9).abs() < 0.1);
    assert_eq!(
        flight.windows(2).filter(|pair| pair[0].0 > 5.0 && pair[1].1 > pair[0].1).count(),
        1
    );
}

#[test]
fn the_slingshot_shows_the_arc_that_topples_the_tower() {
    let (mut scene, mut list) = (Scene::built_in("slingshot").unwrap(), DrawList::default());
    let Some(Handle::Soft(crown)) = scene.find("crown") else { panic!("the tower has a crown") };
    let crown = |scene: &Scene| scene.world().soft_body(crown).unwrap().position();
    run(&mut scene, 89);
    assert!(crown(&scene).distance(Vec2::new(465.0, 193.0)) < 1.0, "the tower stands by itself");

    // After the shot in its pouch comes a dot for every fourth tick.
    scene.draw(&mut list, None);
    run(&mut scene, 20);
    let (_, shot) = scene.world().particles().last().unwrap();
    assert!(shot.position().distance(list.overlay.discs[6].0) < 0.01);
    run(&mut scene, 220);
    assert!(crown(&scene).y > 270.0);
}

#[test]
fn an_emitter_keeps_its_rate_times_its_lifetime_alive() {
    let open = |text: &str| Scene::from_bytes("a.toml", text.as_bytes(), |_| unreachable!());
    let mut scene = open("format = 1\n[[emitter]]\nrate = 120\nlifetime = 0.5").unwrap();
    run(&mut scene, 90);
    assert_eq!(scene.world().particles().len(), 60);
    let error = open("format = 1\n[[emitter]]\nrate = 1e9").unwrap_err().to_string();
    assert!(error.contains("line 3") && error.contains("rate"), "{error}");
}
