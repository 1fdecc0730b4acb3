//! Each behaviour does what its name says, within the limits on speed and acceleration.

use crate::rig::{Point, Rig, from_above};
use crate::support::*;
use glam::DVec2;
use ressort::Behaviour::*;
use ressort::*;

fn steered(rig: &mut Rig, at: Point, behaviour: Behaviour) -> ParticleId {
    rig.agent(rig.walker(at, 8.0).with_behaviour(behaviour))
}

/// Its place and velocity after each of these ticks.
fn track(rig: &mut Rig, id: ParticleId, ticks: u32) -> Vec<(DVec2, DVec2)> {
    let mut next = |_| {
        rig.steps(1);
        (rig.place_of(id), rig.pace_of(id))
    };
    (0..ticks).map(&mut next).collect()
}

/// A particle that crosses at 40 px/s along y.
fn passer_by(rig: &mut Rig, at: Point) -> ParticleId {
    let velocity = rig.vector((0.0, 40.0));
    let def = ParticleDef {
        velocity,
        solid: false,
        radius: rig.length(1.0),
        ..ParticleDef::at(rig.point(at))
    };
    rig.world.add_particle(def).unwrap()
}

#[test]
fn accelerating_at_a_goal_overshoots_and_steering_for_a_velocity_stops() {
    from_above(|rig| {
        let goal = Target::Point(rig.point((100.0, 0.0)));
        let mut other = rig.fork();
        let id = steered(rig, (0.0, 0.0), Accelerate(goal));
        let path = track(rig, id, 600);
        let crossings = path.windows(2).filter(|it| (it[0].0.x > 100.0) != (it[1].0.x > 100.0));
        assert!(crossings.count() > 10);
        // From 60 px/s it stops in 3 px.
        rig.near(path[480..].iter().map(|it| it.0.x).fold(0.0, f64::max), 103.0, 1.5);

        let id = steered(&mut other, (0.0, 0.0), Arrive(goal));
        let path = track(&mut other, id, 180);
        assert!(path.iter().all(|it| it.0.x < 100.0 + 0.01 + rig.rounding()));
        rig.near(path[179].0.x, 100.0, 0.05);
        rig.near(path[179].1.length(), 0.0, 0.5);
    });
}

#[test]
fn a_path_is_followed_to_its_end_with_no_reversal() {
    from_above(|rig| {
        let points = rig.points(&[(0.0, 0.0), (200.0, 0.0), (200.0, 200.0)]);
        let (max_speed, max_acceleration) = (Some(rig.length(120.0)), Some(rig.length(240.0)));
        let def = AgentDef { max_speed, max_acceleration, ..rig.walker((0.0, 0.0), 8.0) };
        let id = rig.agent(def.with_behaviour(FollowPath { points, looped: false }));
        let path = track(rig, id, 360);
        for pair in path.windows(2) {
            let (before, after) = (pair[0].1, pair[1].1);
            assert!(after.length() < 120.01 && before.distance(after) < 4.001);
            assert!(after.min_element() > -0.5 && before.dot(after) >= -0.25, "{pair:?}");
        }
        assert!(path.iter().all(|it| it.0.max_element() < 201.0));
        assert!(path.iter().any(|it| it.0.distance((200.0, 0.0).into()) < 25.0));
        rig.near(path[359].0.distance((200.0, 200.0).into()), 0.0, 0.1);
        assert_eq!(rig.progress(id), Progress::Arrived);
    });
}

#[test]
fn a_looped_path_is_patrolled() {
    from_above(|rig| {
        let points = rig.points(&[(0.0, 0.0), (100.0, 0.0), (50.0, 80.0)]);
        let id = steered(rig, (0.0, 0.0), FollowPath { points, looped: true });
        let path = track(rig, id, 900);
        assert_eq!(path.windows(2).filter(|it| it[0].0.y < 60.0 && it[1].0.y >= 60.0).count(), 3);
    });
}

#[test]
fn pursuit_catches_sooner_than_seeking() {
    from_above(|rig| {
        let quarry = passer_by(rig, (200.0, -100.0));
        let [seeking, pursuing] = [Seek(quarry.into()), Pursue(quarry.into())].map(|behaviour| {
            let mut rig = rig.fork();
            let id = steered(&mut rig, (0.0, 0.0), behaviour);
            let apart = |rig: &Rig| {
                rig.read_point(rig.world.particle(quarry).unwrap().position()) - rig.place_of(id)
            };
            rig.until(|rig| apart(rig).length() < 5.0)
        });
        assert!(pursuing + 20 < seeking, "{pursuing} and {seeking}");
    });
}

#[test]
fn fleeing_stops_at_its_radius_and_evading_leaves_the_hunters_line() {
    from_above(|rig| {
        let (from, radius) = (rig.point((0.0, 0.0)).into(), Some(rig.length(100.0)));
        let id = steered(rig, (-10.0, 0.0), Flee { from, radius });
        let (end, velocity) = track(rig, id, 300)[299];
        rig.near(end.x, -103.0, 1.5);
        rig.same(velocity.length(), 0.0);

        let from = passer_by(rig, (500.0, -100.0)).into();
        let id = steered(rig, (530.0, 0.0), Evade { from, radius: None });
        let heading = track(rig, id, 20)[19].1;
        assert!(heading.x / heading.y > 0.6, "fleeing would give 0.3: {heading}");
    });
}

#[test]
fn a_follower_keeps_its_place_and_stops_when_the_leader_is_gone() {
    from_above(|rig| {
        let leader = passer_by(rig, (0.0, 0.0));
        let offset = Vec2::new(-rig.length(30.0), 0.0);
        let id = steered(rig, (80.0, -40.0), Follow { leader: leader.into(), offset });
        let end = track(rig, id, 600)[599].0;
        let lead = rig.read_point(rig.world.particle(leader).unwrap().position());
        rig.near((lead - end).distance((0.0, 30.0).into()), 0.0, 0.5);
        rig.world.remove(leader).unwrap();
        assert_eq!(track(rig, id, 30)[29].1, DVec2::ZERO);
    });
}

#[test]
fn wandering_follows_its_seed_and_roams_a_room() {
    let roam = |seed| {
        let mut world = empty_world();
        world.set_room(Room::new(Rect::new(0.0, 0.0, 300.0, 300.0), Edge::Block)).unwrap();
        let id =
            world.add_agent(AgentDef::at((150.0, 150.0)).with_behaviour(Wander { seed })).unwrap();
        let mut next = |_| {
            world.steps(30);
            world.agent(id).unwrap().position()
        };
        (0..240).map(&mut next).collect::<Vec<_>>()
    };
    assert!(roam(1) == roam(1) && roam(1) != roam(2));
    let ninths: std::collections::HashSet<_> =
        roam(1).iter().map(|at| (at / 100.0).as_ivec2()).collect();
    assert!(ninths.len() >= 8);
}

#[test]
fn avoiding_obstacles_gets_a_seeker_past_a_pillar_untouched() {
    from_above(|rig| {
        rig.solid(rig.disc((100.0, 0.0), 30.0));
        let def = AgentDef { avoid: false, ..rig.walker((0.0, 0.0), 8.0) };
        let def = def.with_behaviour(Arrive(rig.point((200.0, 0.0)).into()));
        let id = rig.agent(def.with_behaviour(AvoidObstacles { seconds: 1.0 }));
        let path = track(rig, id, 420);
        assert!(path.iter().all(|it| it.0.distance((100.0, 0.0).into()) > 38.1));
        rig.near(path[419].0.x, 200.0, 0.1);
    });
}

#[test]
fn separation_spreads_agents_to_its_radius() {
    from_above(|rig| {
        let radius = rig.length(120.0);
        let [a, b] = [0.0, 20.0].map(|x| steered(rig, (x, 0.0), Separate { radius }));
        rig.steps(600);
        rig.near(rig.place_of(a).distance(rig.place_of(b)), 120.0, 3.0);
    });
}

#[test]
fn weights_give_the_mean_of_what_is_asked() {
    let mut world = empty_world();
    let id = world.add_agent(AgentDef::at((0.0, 0.0))).unwrap();
    for (weights, expected) in [([3.0, 1.0], (45.0, 15.0)), ([0.0, 0.5], (0.0, 30.0))] {
        let both = [Cruise(Vec2::X).weighted(weights[0]), Cruise(Vec2::Y).weighted(weights[1])];
        world.set_behaviours(id, both).unwrap();
        world.steps(30);
        assert!(world.agent(id).unwrap().velocity().distance(expected.into()) < 1e-3);
    }
}

#[test]
fn a_top_down_character_is_driven_round_walls_and_then_let_go() {
    from_above(|rig| {
        rig.tiles(&["#######", "#.#...#", "#.#.#.#", "#...#.#", "#######"]);
        let hero = rig.add(
            CharacterDef::new(rig.rect(18.0, 17.0, 12.0, 14.0)).with_controller(TopDown::default()),
        );
        rig.world.set_agent(hero, AgentDef::default().with_goal(rig.point((88.0, 56.0)))).unwrap();
        run(&mut rig.world, 5.0);
        rig.near(rig.centre(hero).distance((88.0, 56.0).into()), 0.0, 2.0);
        rig.world.release_agent(hero).unwrap();
        rig.steps(1);
        assert!(rig.world.agent(hero).is_err() && rig.velocity(hero) == DVec2::ZERO);
    });
}

#[test]
fn a_new_looped_path_starts_at_its_first_point() {
    let square = |side: f32| {
        let points = [(1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
        FollowPath { points: points.map(|it| Vec2::from(it) * side).into(), looped: true }
    };
    let mut world = empty_world();
    let id = world.add_agent(AgentDef::default().with_behaviour(square(50.0))).unwrap();
    world.steps(120);
    world.set_behaviours(id, [square(-1000.0)]).unwrap();
    world.steps(60);
    assert!(world.agent(id).unwrap().velocity().normalize().x < -0.99);
}

#[test]
fn agents_that_pass_through_each_other_all_get_right_to_their_goal() {
    let mut world = empty_world();
    for n in 0..10 {
        let def =
            AgentDef { avoid: false, solid: false, ..AgentDef::at((100.0 + 20.0 * n as f32, 0.0)) };
        world.add_agent(def.with_goal(Vec2::ZERO)).unwrap();
    }
    run(&mut world, 10.0);
    assert!(world.agents().all(|(_, agent)| agent.position().length() <= 2.0));
}

#[test]
fn a_character_that_nothing_can_touch_is_not_avoided() {
    let mut world = empty_world();
    let ghost = Rect::new(50.0, -5.0, 12.0, 12.0);
    world.add_character(CharacterDef { response: Response::Cross, ..ghost.into() }).unwrap();
    let id = world.add_agent(AgentDef::default().with_goal((120.0, 0.0))).unwrap();
    run_watching(&mut world, 3.0, |world| assert_eq!(world.agent(id).unwrap().position().y, 0.0));
}

#[test]
fn an_agent_ends_with_its_controller_and_one_that_is_released_is_not_removed() {
    let mut world = empty_world();
    let exit = world.add_group(GroupDef::leaving_by([Rect::new(50.0, -9.0, 20.0, 20.0)])).unwrap();
    let body = CharacterDef::new(Rect::new(0.0, 90.0, 12.0, 12.0));
    let hero = world.add_character(body.clone().with_controller(TopDown::default())).unwrap();
    world.set_agent(hero, AgentDef::default().in_group(exit)).unwrap();
    let walker = world.add_agent(AgentDef::default().in_group(exit)).unwrap();
    world.steps(5);
    world.redefine_character(hero, body.with_controller(Platformer::default())).unwrap();
    assert!(world.agent(hero).is_err());
    run(&mut world, 3.0);
    world.release_agent(walker).unwrap();
    world.steps(2);
    assert!(world.contains(walker));
}

#[test]
fn a_character_that_is_stunned_keeps_its_goal() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 0.0))).unwrap();
    let walking = |speed| Some(TopDown { speed: Some(speed), ..TopDown::default() }.into());
    let def = CharacterDef { controller: walking(60.0), ..Rect::new(0.0, 0.0, 12.0, 12.0).into() };
    let orc = world.add_character(def).unwrap();
    let agent = AgentDef { goal: Some(Vec2::new(500.0, 6.0)), ..AgentDef::default() };
    world.set_agent(orc, agent).unwrap();
    for (speed, way) in [(0.0, -0.1..0.1), (60.0, 50.0..61.0)] {
        let def =
            CharacterDef { controller: walking(speed), ..world.character(orc).unwrap().def() };
        world.redefine_character(orc, def).unwrap();
        world.steps(60);
        assert!(way.contains(&world.character(orc).unwrap().rect().min.x));
    }
}
