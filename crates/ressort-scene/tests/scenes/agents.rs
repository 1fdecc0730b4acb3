//! The scenes of agents and flocks show what they say, and their sections refuse mistakes by line.

use crate::support::{read_among, run, scene};
use ressort::{Event, Handle, ParticleId, Progress, Vec2};
use ressort_scene::{Measure, Scene};

fn particle(scene: &Scene, name: &str) -> ParticleId {
    let Some(Handle::Particle(id)) = scene.find(name) else { panic!("{name} is no particle") };
    id
}

fn boids(scene: &Scene, name: &str) -> Vec<(Vec2, Vec2)> {
    let Some(Handle::Flock(id)) = scene.find(name) else { panic!("{name} is no flock") };
    scene.world().boids(id).unwrap().map(|(_, it)| (it.position(), it.velocity())).collect()
}

/// How alike the headings of near boids are, from 0 to 1, around the first few.
fn local_order(boids: &[(Vec2, Vec2)]) -> f32 {
    let around = boids.iter().step_by(boids.len() / 100).take(100).map(|&(at, _)| {
        let near = boids.iter().filter(|it| it.0.distance(at) < 40.0);
        near.clone().map(|it| it.1.normalize()).sum::<Vec2>().length() / near.count() as f32
    });
    around.sum::<f32>() / 100.0
}

#[test]
fn in_seek_one_stops_on_the_moved_goal_and_the_other_never_does() {
    let mut scene = Scene::built_in("seek").unwrap();
    run(&mut scene, 420);
    let [steers, accelerates] =
        ["steers", "accelerates"].map(|name| scene.world().agent(particle(&scene, name)).unwrap());
    assert!(steers.position().distance(Vec2::new(420.0, 230.0)) < 0.1);
    assert!(steers.velocity().length() < 0.1 && accelerates.velocity().length() > 30.0);
}

#[test]
fn in_crossing_both_groups_arrive_and_then_follow_the_clicks() {
    let mut scene = Scene::built_in("crossing").unwrap();
    for (until, pink) in [(1990, Vec2::new(820.0, 300.0)), (scene.steps(), Vec2::new(130.0, 130.0))]
    {
        let steps = until - scene.world().ticks();
        run(&mut scene, steps);
        assert!(
            scene.world().agents().all(|(_, agent)| agent.progress() == Progress::Arrived),
            "at {until}"
        );
        let mut first_crowd = scene.world().agents().take(150);
        assert!(first_crowd.all(|(_, agent)| agent.position().distance(pink) < 120.0));
    }
}

#[test]
fn in_flock_order_comes_and_goes_with_alignment() {
    let mut scene = Scene::built_in("flock").unwrap();
    let orders = [299, 240, 300].map(|steps| {
        run(&mut scene, steps);
        local_order(&boids(&scene, "starlings"))
    });
    assert!(orders[0] > 0.92 && orders[1] < 0.8 && orders[2] > 0.85, "{orders:?}");
}

#[test]
fn in_murmuration_a_hundred_thousand_begin_to_fly_together() {
    let mut scene = Scene::built_in("murmuration").unwrap();
    let before = local_order(&boids(&scene, "starlings"));
    run(&mut scene, 60);
    let after = boids(&scene, "starlings");
    assert_eq!(after.len(), 100_000);
    let after = local_order(&after);
    assert!(after > 2.0 * before, "{before} and {after}");
}

#[test]
fn in_evacuation_everyone_leaves_at_the_rate_of_real_doors() {
    let mut scene = Scene::built_in("evacuation").unwrap();
    let (mut measures, mut crossed) = (scene.measures(), 0);
    for _ in 0..scene.steps() {
        scene.step();
        measures.values_mut().for_each(|measure| measure.record(scene.world()));
        assert!(!scene.world().events().iter().any(|it| matches!(it, Event::Unreachable { .. })));
    }
    for measure in measures.values() {
        match measure {
            Measure::Line(door) => {
                assert!((1.5..2.3).contains(&door.specific_flow().unwrap()), "{door:?}");
                crossed += door.count();
            }
            Measure::Area(hall) => assert!((100.0..150.0).contains(&hall.time_to_empty().unwrap())),
        }
    }
    assert_eq!((crossed, scene.world().agents().len()), (1000, 0));
}

#[test]
fn a_named_character_can_pursue_an_agent_that_is_named_later() {
    let mut scene = scene(
        "[[character]]\nname = 'guard'\nshape.box = [0, 0, 12, 14]\ncontroller.top_down = {}\n\
         [[agent]]\nbody = 'guard'\nbehaviours = [{ pursue = 'thief', weight = 2 }]\n\
         [[agent]]\nname = 'thief'\nposition = [200, 0]\nmax_speed = 20\n\
         behaviours = [{ flee = { from = 'guard' } }]",
    );
    run(&mut scene, 240);
    let [guard, thief] = [0, 1].map(|n| scene.world().agents().nth(n).unwrap().1.position());
    assert!(thief.x > 260.0 && guard.distance(thief) < 30.0, "{guard} and {thief}");
}

#[test]
fn mistakes_are_refused_on_their_line() {
    for (body, expected) in [
        ("[[crowd]]\ncount = 1000000000", "line 3: crowd: it is past the limit"),
        ("[[flock]]\ncount = 3000000\n[[flock]]\ncount = 3000000", "line 5: flock: it is past"),
        ("[[crowd]]\ncount = 500\narea = [0, 0, 99, 99]", "line 3: the area has too little free"),
        ("[[crowd]]\ncount = 5\nradius = -1", "line 4: agent: radius must be above zero"),
        ("[[crowd]]\ncount = 5\nspeed_deviation = 50", "line 4: speed_deviation must be"),
        ("[[crowd]]\ncount = 5\ngroup = 'nobody'", "line 4: no group has the name"),
        ("[[agent]]\nradius = 3", "an agent needs `position` or `body`"),
        (
            "[[agent]]\nposition = [0, 0]\nbehaviours = [{ seek = 'it' }]",
            "line 4: no character or particle",
        ),
        ("[[agent]]\nposition = [0, 0]\nbehaviours = [{ sek = [1, 2] }]", "line 4: "),
        ("[[flock]]\ncount = 5\ncohesion = -1", "line 4: flock: cohesion must be"),
        ("[[flock]]\ncount = 5\nreactions = [{ radius = 5 }]", "line 4: a reaction needs"),
        ("[[measure]]\nname = 'a'", "a measure needs `line` or `area`"),
    ] {
        let error = read_among(&format!("format = 1\n{body}"), &[]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_crowd_with_no_area_fills_the_bounds_of_the_camera() {
    let scene = scene(
        "[camera]\nbounds = [0, 0, 2000, 1000]\n[[agent]]\nposition = [5, 5]\n[[crowd]]\ncount = 50",
    );
    let size = scene.world().bounds().unwrap().size;
    assert!(size.x > 1500.0 && size.y > 700.0, "{size}");
}
