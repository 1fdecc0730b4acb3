//! Agents never overlap, never enter a wall, and never jam, with no noise from the user.

use crate::rig::{FRAMES, Rig, from_above, in_every_frame_at, seeded};
use crate::support::*;
use rand::RngExt;
use ressort::*;

#[track_caller]
fn all_arrive_apart(rig: &mut Rig, limit: f64) {
    let overlap = run(&mut rig.world, limit).overlap;
    rig.near((overlap / rig.length(1.0)).into(), 0.0, 1e-3);
}

#[test]
fn two_that_meet_head_on_swap_places() {
    from_above(|rig| {
        let first = rig.send((-100.0, 0.0), (100.0, 0.0), 8.0);
        rig.send((100.0, 0.0), (-100.0, 0.0), 8.0);
        all_arrive_apart(rig, 5.0);
        rig.steps(60);
        rig.near(rig.place_of(first).distance((100.0, 0.0).into()), 0.0, 0.2);
    });
}

fn ring(rig: &mut Rig, count: u32, radius: f64, size: f64) {
    for place in 0..count {
        let (x, y) = on_circle(radius, f64::from(place) / f64::from(count));
        rig.send((x, y), (-x, -y), size);
    }
}

#[test]
fn a_ring_of_32_crosses_its_circle() {
    from_above(|rig| {
        ring(rig, 32, 200.0, 8.0);
        all_arrive_apart(rig, 20.0);
    });
}

#[test]
fn rings_of_any_size_cross_at_any_tick_rate() {
    for (count, rate) in [(3, 60.0), (4, 10.0), (8, 240.0), (16, 20.0), (48, 30.0), (64, 60.0)] {
        let world = World::new(WorldDef { rate, ..WorldDef::default() }).unwrap();
        let mut rig = Rig { world, frame: FRAMES[0] };
        ring(&mut rig, count, 200.0, 8.0);
        all_arrive_apart(&mut rig, 25.0);
    }
}

#[test]
fn a_ring_of_250_people_crosses_in_90_seconds() {
    in_four_frames(|rig| {
        for place in 0..250 {
            let (x, y) = on_circle(40.0 * METRE, f64::from(place) / 250.0);
            let max_speed = Some(rig.length(1.3 * METRE));
            let def = AgentDef { max_speed, ..rig.walker((x, y), 0.25 * METRE) };
            rig.agent(def.with_goal(rig.point((-x, -y))));
        }
        all_arrive_apart(rig, 90.0);
    });
}

/// Two rooms, 304 px square, joined at x = 320 to 336 by a door of this many tiles.
fn two_rooms(rig: &mut Rig, door: usize) {
    let row = |y: usize| {
        let wall = if (10..10 + door).contains(&y) { '.' } else { '#' };
        if y.is_multiple_of(21) {
            "#".repeat(41)
        } else {
            format!("#{0}{wall}{0}#", ".".repeat(19))
        }
    };
    rig.tiles(&(0..22).map(row).collect::<Vec<_>>());
}

/// A block of agents of radius 6 in one room, with the way that it is to be sent to the other.
fn block(count: u32, from_left: bool) -> impl Iterator<Item = ((f64, f64), (f64, f64))> {
    (0..count).map(move |n| {
        let (x, y) = (260.0 - f64::from(n / 10) * 20.0, 86.0 + f64::from(n % 10) * 20.0);
        let (left, right) = ((x, y), (656.0 - x, y));
        if from_left { (left, right) } else { (right, left) }
    })
}

fn send_as_group(rig: &mut Rig, count: u32, from_left: bool) {
    let goal = rig.point((if from_left { 520.0 } else { 136.0 }, 176.0));
    let group = rig.world.add_group(GroupDef::toward(goal)).unwrap();
    for (start, _) in block(count, from_left) {
        rig.agent(rig.walker(start, 6.0).in_group(group));
    }
}

#[test]
fn a_hundred_pass_through_a_door() {
    from_above(|rig| {
        two_rooms(rig, 2);
        send_as_group(rig, 100, true);
        all_arrive_apart(rig, 90.0);
        assert!(rig.world.agents().all(|(body, _)| rig.place_of(body).x > 336.0));
    });
}

#[test]
fn fifty_each_way_pass_through_a_door() {
    from_above(|rig| {
        two_rooms(rig, 2);
        send_as_group(rig, 50, true);
        send_as_group(rig, 50, false);
        all_arrive_apart(rig, 90.0);
    });
}

#[test]
fn fifty_each_way_with_goals_of_their_own_pass_through_a_door() {
    from_above(|rig| {
        two_rooms(rig, 2);
        for (from, to) in block(50, true).chain(block(50, false)) {
            rig.send(from, to, 6.0);
        }
        all_arrive_apart(rig, 90.0);
    });
}

#[test]
fn a_door_for_one_is_taken_in_turns() {
    from_above(|rig| {
        two_rooms(rig, 1);
        send_as_group(rig, 20, true);
        send_as_group(rig, 20, false);
        all_arrive_apart(rig, 90.0);
    });
}

#[test]
fn of_two_in_a_long_passage_one_backs_out() {
    from_above(|rig| {
        let (wall, open) = ("....########....", "................");
        rig.tiles(&[wall, wall, open, wall, wall]);
        rig.world.set_room(Room::new(rig.rect(0.0, 0.0, 256.0, 80.0), Edge::Block)).unwrap();
        rig.send((24.0, 40.0), (232.0, 40.0), 6.0);
        rig.send((232.0, 40.0), (24.0, 40.0), 6.0);
        all_arrive_apart(rig, 15.0);
    });
}

#[test]
fn those_who_have_arrived_make_way_and_come_back() {
    from_above(|rig| {
        rig.world.set_room(Room::new(rig.rect(-200.0, 0.0, 400.0, 54.0), Edge::Block)).unwrap();
        let spots = [9.0, 27.0, 45.0].map(|y| (0.0, y));
        let standing = spots.map(|spot| rig.send(spot, spot, 8.0));
        assert_eq!(rig.steps(1).len(), 3);
        let walker = rig.send((-150.0, 27.0), (150.0, 27.0), 8.0);
        assert_eq!(rig.steps(600), [Event::Arrived { body: walker.into() }]);
        for (id, spot) in standing.into_iter().zip(spots) {
            rig.near(rig.place_of(id).distance(spot.into()), 0.0, 0.5);
        }
    });
}

#[test]
fn a_group_gathers_round_its_goal_rests_and_follows_when_it_moves() {
    in_every_frame_at(60.0, 900.0, |rig| {
        let group = rig.world.add_group(GroupDef::default()).unwrap();
        for (start, _) in block(60, true) {
            rig.agent(rig.walker(start, 6.0).in_group(group));
        }
        for goal in [(500.0, 100.0), (300.0, 400.0)] {
            rig.world.set_group_goal(group, rig.point(goal)).unwrap();
            all_arrive_apart(rig, 20.0);
            assert_eq!(rig.steps(600), []);
            for (body, _) in rig.world.agents() {
                assert!(rig.place_of(body).distance(goal.into()) < 70.0);
                assert!(rig.pace_of(body).length() < 3.0, "{}", rig.pace_of(body));
            }
        }
    });
}

#[test]
fn agents_of_mixed_sizes_and_speeds_arrive_among_pillars() {
    for seed in 0..6 {
        let (mut rng, mut world) = (seeded(seed), empty_world());
        for pillar in [(150.0, 150.0), (350.0, 200.0), (220.0, 370.0)] {
            world.add_solid(Shape::circle(pillar, 25.0)).unwrap();
        }
        let mut taken: [Vec<(Vec2, f32)>; 2] = Default::default();
        for n in 0..80 {
            let radius = if n < 2 { 40.0 } else { rng.random_range(2.0..12.0) };
            let [from, to] = taken.each_mut().map(|taken| {
                loop {
                    let at = Vec2::new(rng.random_range(0.0..500.0), rng.random_range(0.0..500.0));
                    let walls =
                        world.query_shape(&Shape::circle(at, radius), Filter::WALLS).unwrap();
                    if walls.is_empty()
                        && taken.iter().all(|it| it.0.distance(at) > 1.1 * (radius + it.1))
                    {
                        taken.push((at, radius));
                        break at;
                    }
                }
            });
            let max_speed = Some(rng.random_range(40.0..160.0));
            world
                .add_agent(AgentDef { radius, max_speed, ..AgentDef::at(from).with_goal(to) })
                .unwrap();
        }
        assert!(run(&mut world, 40.0).overlap < 1e-3);
    }
}

#[test]
fn agents_put_on_one_spot_part() {
    let mut world = empty_world();
    for _ in 0..40 {
        world.add_agent(AgentDef::at((5.0, 5.0))).unwrap();
    }
    world.steps(600);
    assert!(deepest_overlap(&world) < 0.01, "{}", deepest_overlap(&world));
    assert!(world.agents().all(|(_, agent)| agent.position().length() < 150.0));
}

#[test]
fn an_agent_pushes_a_ball_and_a_blob_unless_it_is_not_solid() {
    for def in [AgentDef::default(), AgentDef { solid: false, ..AgentDef::default() }] {
        let [mut first, mut second] = [(); 2].map(|()| empty_world());
        let ball = first.add_particle(ParticleDef::at((50.0, 0.0))).unwrap();
        let blob =
            second.add_blob(BlobDef { position: Vec2::X * 60.0, ..BlobDef::default() }).unwrap();
        for world in [&mut first, &mut second] {
            world.add_agent(def.clone().with_goal((200.0, 0.0))).unwrap();
            world.steps(180);
        }
        assert_eq!(first.particle(ball).unwrap().position().x > 60.0, def.solid);
        assert_eq!(second.soft_body(blob).unwrap().position().x > 65.0, def.solid);
    }
}

#[test]
fn a_character_that_is_faster_than_an_agent_shoves_it() {
    let mut world = empty_world();
    let slow = AgentDef { max_speed: Some(5.0), ..AgentDef::at((60.0, 0.0)) };
    let agent = world.add_agent(slow).unwrap();
    let hero = world.add_character(Shape::circle((0.0, 0.0), 10.0)).unwrap();
    for _ in 0..60 {
        world.set_velocity(hero, (120.0, 0.0)).unwrap();
        world.step();
        let at = world.character(hero).unwrap().position();
        assert!(world.agent(agent).unwrap().position().distance(at) > 16.0);
    }
}

#[test]
fn a_crowd_passes_a_door_as_well_in_a_world_with_something_to_push() {
    let mut rig = Rig { world: empty_world(), frame: FRAMES[0] };
    two_rooms(&mut rig, 2);
    rig.world.add_particle(ParticleDef::at((328.0, 176.0))).unwrap();
    send_as_group(&mut rig, 50, true);
    send_as_group(&mut rig, 50, false);
    assert!(run(&mut rig.world, 90.0).overlap < 0.3);
}

#[test]
fn a_crowd_walks_round_a_character() {
    from_above(|rig| {
        rig.add(CharacterDef::new(rig.disc((0.0, 0.0), 10.0)));
        let agent = rig.send((-100.0, 0.0), (100.0, 0.0), 8.0);
        let frame = rig.frame;
        run_watching(&mut rig.world, 5.0, |world| {
            assert!(frame.read_point(world.agent(agent).unwrap().position()).length() > 17.99);
        });
    });
}

#[test]
fn an_agent_that_is_held_up_is_stuck_once_and_then_goes_on() {
    from_above(|rig| {
        rig.world.set_room(Room::new(rig.rect(-100.0, -10.0, 200.0, 20.0), Edge::Block)).unwrap();
        let guard = rig.add(CharacterDef::new(rig.disc((0.0, 0.0), 9.0)));
        let body = rig.send((-60.0, 0.0), (60.0, 0.0), 8.0).into();
        assert_eq!(
            (rig.steps(900), rig.progress(body)),
            (vec![Event::Stuck { body }], Progress::Stuck)
        );
        rig.world.remove(guard).unwrap();
        assert_eq!(rig.steps(180), [Event::Arrived { body }]);
    });
}

#[test]
fn an_agent_steers_by_the_size_and_speed_that_its_body_is_given() {
    let mut world = empty_world();
    for x in [-100.0, 100.0] {
        let def = AgentDef { radius: 2.0, max_speed: Some(60.0), ..AgentDef::at((x, 0.0)) };
        let id = world.add_agent(def.with_goal((-x, 0.0))).unwrap();
        let grown = ParticleDef { radius: 16.0, ..world.particle(id).unwrap().def() };
        world.redefine_particle(id, grown).unwrap();
        assert_eq!(world.agent(id).unwrap().radius(), 16.0);
        assert_eq!(world.agent_sight(id), Ok(96.0));
    }
    assert!(run(&mut world, 6.0).overlap < 1e-3);
}
