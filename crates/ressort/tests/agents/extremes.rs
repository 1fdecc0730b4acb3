//! Degenerate but legal worlds stay quick and finite.

use crate::rig::seeded;
use crate::support::*;
use rand::RngExt;
use ressort::*;

fn is_finite(world: &World) -> bool {
    world.particles().all(|(_, it)| it.position().is_finite() && it.velocity().is_finite())
}

/// Looking at every pair would take minutes.
#[test]
fn a_hundred_thousand_boids_on_one_spot_are_stepped_and_part() {
    let mut world = empty_world();
    let flock = world.add_flock(FlockDef::default(), &vec![Vec2::ONE; 100_000], &[]).unwrap();
    world.steps(10);
    let distances =
        world.boids(flock).unwrap().map(|(_, boid)| boid.position().distance(Vec2::ONE));
    assert!((5.0..20.1).contains(&(distances.sum::<f32>() / 1e5)));
}

#[test]
fn a_hundred_thousand_agents_on_one_spot_are_stepped_and_part() {
    let mut world = empty_world();
    for _ in 0..100_000 {
        world.add_agent(AgentDef::default()).unwrap();
    }
    world.steps(4);
    let moved = world.agents().filter(|(_, it)| it.position().length() > 0.5).count();
    assert!(is_finite(&world) && moved > 90_000, "{moved}");
}

#[test]
fn a_giant_and_a_bullet_do_not_disturb_a_crowd_that_they_are_far_from() {
    let ends = [false, true].map(|with_extremes| {
        let mut world = empty_world();
        for at in lattice(2000, 50, 30.0) {
            world.add_agent(AgentDef::at(at).with_goal(at + 100.0)).unwrap();
        }
        if with_extremes {
            world.add_agent(AgentDef { radius: 8e6, ..AgentDef::at((-3e7, 0.0)) }).unwrap();
            let bullet = AgentDef { max_speed: Some(1e9), ..AgentDef::at((0.0, 1e8)) };
            world.add_agent(bullet.with_goal((0.0, 9e8))).unwrap();
        }
        world.steps(240);
        assert!(is_finite(&world) && world.agents().all(|it| it.1.progress() != Progress::Going));
        world.agents().take(2000).map(|(_, it)| it.position()).collect::<Vec<_>>()
    });
    assert!(ends[0].iter().zip(&ends[1]).all(|(a, b)| a.distance(*b) < 0.01));
}

#[test]
fn a_large_agent_runs_nobody_over_in_a_fine_crowd() {
    let mut world = empty_world();
    for at in lattice(3000, 150, 3.0) {
        world.add_agent(AgentDef { radius: 1.0, ..AgentDef::at(at) }).unwrap();
    }
    let large = AgentDef { radius: 100.0, ..AgentDef::at((225.0, -110.0)) };
    world.add_agent(large.with_goal((225.0, 300.0))).unwrap();
    for _ in 0..6 {
        world.steps(20);
        assert!(deepest_overlap(&world) < 0.01);
    }
}

#[test]
fn a_wall_is_rounded_on_the_way_to_a_goal_that_is_very_far() {
    let mut world = empty_world();
    world.add_solid(Rect::new(50.0, -100.0, 20.0, 200.0)).unwrap();
    let group = world.add_group(GroupDef::toward((1e9, 0.0))).unwrap();
    world.add_agent(AgentDef::at((0.0, 20.0)).with_goal((1e9, 0.0))).unwrap();
    world.add_agent(AgentDef::at((0.0, -20.0)).in_group(group)).unwrap();
    assert_eq!(world.steps(600), []);
    assert!(world.agents().all(|(_, it)| it.position().x > 400.0));
}

#[test]
fn a_narrow_door_is_found_on_a_huge_sparse_terrain() {
    let mut world = empty_world();
    world.add_solid(Rect::new(5e8, 5e8, 10.0, 10.0)).unwrap();
    let walls =
        [(-200.0, -200.0), (200.0, -200.0), (200.0, 200.0), (-200.0, 200.0), (-200.0, -180.0)];
    world.add_solid(Shape::chain(walls)).unwrap();
    let group = world.add_group(GroupDef::toward((0.0, 0.0))).unwrap();
    world.add_agent(AgentDef::at((-300.0, 100.0)).in_group(group)).unwrap();
    world.add_agent(AgentDef::at((-900.0, 0.0)).with_goal((100.0, 0.0))).unwrap();
    world.steps(60);
    let mut loaded =
        World::from_snapshot(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    for world in [&mut world, &mut loaded] {
        run(world, 30.0);
    }
    assert_eq!(world.state_hash(), loaded.state_hash());
}

#[test]
fn extreme_but_legal_settings_stay_finite() {
    let mut rng = seeded(2);
    for _ in 0..60 {
        let mut any = || [1e-8, 1e-3, 1.0, 50.0, 1e5, 1e8][rng.random_range(0..6)];
        let mut world = empty_world();
        for _ in 0..6 {
            let (at, goal) = (Vec2::new(any(), -any()), Vec2::new(-any(), any()));
            let (max_speed, jam_density) = (Some(any()), Some(any()));
            let def = AgentDef { radius: any(), max_speed, jam_density, ..AgentDef::at(at) };
            let def = def.with_behaviour(Behaviour::Separate { radius: any() });
            world.add_agent(def.with_goal(goal)).unwrap();
            let def = FlockDef { max_speed, ..FlockDef::seeing(20.0 * any().min(1e7)) };
            world.add_flock(def, &[at, at, goal], &[]).unwrap();
        }
        world.steps(20);
        assert!(is_finite(&world));
        Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
    }
}
