//! Agents find their way round tiles and solids, with room for their radius, or say that they cannot.

use crate::rig::{Rig, from_above, seeded};
use crate::support::*;
use rand::RngExt;
use ressort::*;
use std::collections::VecDeque;

const MAZE: [&str; 7] = [
    "###########",
    "#.#.....#.#",
    "#.#.###.#.#",
    "#.#...#.#.#",
    "#.###.#.#.#",
    "#.....#...#",
    "###########",
];

/// Runs a test for an agent with a goal of its own, and for one in a group.
fn both_ways(
    mut test: impl FnMut(&mut Rig, &dyn Fn(&mut Rig, (f64, f64), (f64, f64), f64) -> Body),
) {
    from_above(|rig| {
        test(&mut rig.fork(), &|rig, from, to, radius| rig.send(from, to, radius).into());
        test(rig, &|rig, from, to, radius| {
            let group = rig.world.add_group(GroupDef::toward(rig.point(to))).unwrap();
            rig.agent(rig.walker(from, radius).in_group(group)).into()
        });
    });
}

fn length(path: &[Vec2]) -> f32 {
    path.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

#[test]
fn a_maze_is_solved_even_by_an_agent_as_wide_as_its_passages() {
    for radius in [2.0, 6.0, 8.0] {
        both_ways(|rig, send| {
            rig.tiles(&MAZE);
            send(rig, (24.0, 24.0), (152.0, 24.0), radius);
            run(&mut rig.world, 12.0);
        });
    }
}

#[test]
fn a_wide_agent_passes_by_the_gap_that_is_too_narrow() {
    for tiled in [true, false] {
        both_ways(|rig, send| {
            rig.world.set_room(Room::new(rig.rect(0.0, 0.0, 208.0, 160.0), Edge::Block)).unwrap();
            if tiled {
                let rows = (0..10).map(|y| {
                    if [1, 8, 9].contains(&y) { "............." } else { "......#......" }
                });
                rig.tiles(&rows.collect::<Vec<_>>());
            } else {
                rig.block(96.0, 0.0, 16.0, 16.0);
                rig.block(96.0, 32.0, 16.0, 96.0);
            }
            for (radius, seconds) in [(7.5, 2.5..3.5), (10.0, 4.0..6.0), (15.5, 4.0..6.5)] {
                let mut rig = rig.fork();
                send(&mut rig, (24.0, 24.0), (184.0, 40.0), radius);
                assert!(seconds.contains(&run(&mut rig.world, 10.0).seconds), "radius {radius}");
            }
            let body = send(rig, (24.0, 24.0), (184.0, 40.0), 18.0);
            assert_eq!(rig.steps(60), [Event::Unreachable { body }]);
        });
    }
}

#[test]
fn an_unreachable_goal_is_reported_once_and_an_edit_opens_the_way() {
    both_ways(|rig, send| {
        let map = rig.tiles(&MAZE);
        let body = send(rig, (24.0, 24.0), (152.0, 24.0), 6.0);
        rig.steps(30);
        rig.world.set_tile(map, rig.cell(map, (88.0, 24.0)), 1).unwrap();
        assert_eq!(rig.steps(600), [Event::Unreachable { body }]);
        assert_eq!(rig.pace_of(body).length(), 0.0);
        rig.world.set_tile(map, rig.cell(map, (104.0, 88.0)), 0).unwrap();
        assert_eq!(rig.steps(360), [Event::Arrived { body }]);
    });
}

#[test]
fn a_gate_that_slides_open_lets_an_agent_through() {
    both_ways(|rig, send| {
        rig.tiles(&MAZE);
        let gate = rig.block(84.0, 16.0, 8.0, 16.0);
        let body = send(rig, (24.0, 24.0), (152.0, 24.0), 6.0);
        assert_eq!(rig.steps(10), [Event::Unreachable { body }]);
        let open =
            Motion::Target { position: rig.point((88.0, 8.0)), speed: Some(rig.length(30.0)) };
        rig.world.set_motion(gate, open).unwrap();
        assert_eq!(rig.steps(720), [Event::Arrived { body }]);
    });
}

#[test]
fn a_goal_against_a_wall_is_reached_and_one_inside_it_is_not() {
    both_ways(|rig, send| {
        rig.tiles(&MAZE);
        let mut other = rig.fork();
        let body = send(rig, (24.0, 24.0), (94.0, 94.0), 6.0);
        assert_eq!(rig.steps(300), [Event::Arrived { body }]);
        let body = send(&mut other, (24.0, 24.0), (104.0, 56.0), 6.0);
        assert_eq!(other.steps(300), [Event::Unreachable { body }]);
    });
}

#[test]
fn a_trap_is_left_for_a_goal_far_beyond_the_terrain() {
    both_ways(|rig, send| {
        rig.solid(Shape::chain(rig.points(&[
            (-60.0, -50.0),
            (40.0, -50.0),
            (40.0, 50.0),
            (-60.0, 50.0),
        ])));
        send(rig, (0.0, 0.0), (600.0, 30.0), 8.0);
        run(&mut rig.world, 15.0);
    });
}

#[test]
fn each_takes_the_exit_that_is_nearest_on_foot() {
    from_above(|rig| {
        rig.tiles(&MAZE);
        let exits = [rig.rect(16.0, 16.0, 16.0, 16.0), rig.rect(144.0, 16.0, 16.0, 16.0)];
        let group =
            rig.world.add_group(GroupDef { exits: exits.into(), ..GroupDef::default() }).unwrap();
        // The first is nearer to the left exit as the crow flies.
        let agents =
            [(72.0, 24.0), (88.0, 88.0)].map(|at| rig.agent(rig.walker(at, 6.0).in_group(group)));
        let way = rig
            .world
            .way_to_goal(group, rig.point((72.0, 24.0)), rig.length(6.0))
            .unwrap()
            .unwrap();
        rig.near((way.distance / rig.length(1.0)).into(), 195.0, 15.0);
        run(&mut rig.world, 6.0);
        assert_eq!(agents.map(|id| rig.place_of(id).x > 100.0), [true, false]);
    });
}

#[test]
fn a_path_round_a_disc_is_near_the_closed_form() {
    from_above(|rig| {
        rig.solid(rig.disc((0.0, 0.0), 42.0));
        let (from, to) = (rig.point((-100.0, 0.0)), rig.point((100.0, 0.0)));
        let path = rig.world.shortest_path(from, to, rig.length(8.0)).unwrap().unwrap();
        // Two tangents, and a sixth of the circle of radius 50.
        let shortest = 2.0 * 7500f32.sqrt() + 50.0 * std::f32::consts::FRAC_PI_3;
        assert!((0.99..1.08).contains(&(length(&path) / rig.length(1.0) / shortest)), "{path:?}");
        assert_eq!((path[0], path[path.len() - 1]), (from, to));
    });
}

#[test]
fn paths_on_edited_maps_agree_with_a_flood_of_the_cells() {
    const SIDE: i32 = 24;
    let (mut rng, mut world) = (seeded(4), empty_world());
    let map = world.add_tiles(TileMapDef::empty((24, 24), (16.0, 16.0))).unwrap();
    world.set_room(Room::new(world.tiles(map).unwrap().bounds(), Edge::Block)).unwrap();
    let mut outcomes = [0; 2];
    for round in 0..400 {
        let mut any_cell = || IVec2::new(rng.random_range(0..SIDE), rng.random_range(0..SIDE));
        (0..20).for_each(|n| world.set_tile(map, any_cell(), i32::from(n < 7)).unwrap());
        let (from, to) = (any_cell(), any_cell());
        [from, to].into_iter().for_each(|cell| world.set_tile(map, cell, 0).unwrap());

        let (mut seen, mut queue) =
            (std::collections::HashMap::from([(from, 0.0)]), VecDeque::from([from]));
        while let Some(cell) = queue.pop_front() {
            for next in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step) {
                let within = next.min_element() >= 0 && next.max_element() < SIDE;
                if within && world.tiles(map).unwrap().get(next) == 0 && !seen.contains_key(&next) {
                    seen.insert(next, seen[&cell] + 16.0);
                    queue.push_back(next);
                }
            }
        }
        let [start, end] = [from, to].map(|cell| cell.as_vec2() * 16.0 + 8.0);
        let (hash, path) = (world.state_hash(), world.shortest_path(start, end, 6.0).unwrap());
        assert_eq!((path.is_some(), world.state_hash()), (seen.contains_key(&to), hash));
        outcomes[usize::from(path.is_some())] += 1;
        if let Some(path) = path {
            assert!(length(&path) <= 1.1 * seen[&to] + 1e-3, "{path:?}");
            for leg in path.windows(2) {
                let hit =
                    world.cast_shape(&Shape::circle(leg[0], 5.7), leg[1] - leg[0], Filter::WALLS);
                assert_eq!(hit, Ok(None), "{path:?}");
            }
        }
        world.steps(round % 2);
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}

#[test]
fn a_goal_that_keeps_moving_over_a_large_terrain_is_caught_and_the_chase_replays() {
    let mut world = empty_world();
    for (x, y) in [(0.0, 0.0), (200.0, 100.0), (400.0, 0.0), (600.0, 100.0)] {
        world.add_solid(Rect::new(x, y, 10.0, 400.0)).unwrap();
    }
    let group = world.add_group(GroupDef::default()).unwrap();
    let def = AgentDef { radius: 4.0, max_speed: Some(200.0), ..AgentDef::at((100.0, 300.0)) };
    let hunter = world.add_agent(def.in_group(group)).unwrap();
    // It runs to and fro along a wall, too near it for the hunter to follow in its track.
    let prey = |tick: u64| Vec2::new(598.0, 200.0 + (tick % 300).abs_diff(150) as f32);
    let chase = |world: &mut World| {
        world.set_group_goal(group, prey(world.ticks())).unwrap();
        world.step();
        world.agent(hunter).unwrap().position().distance(prey(world.ticks()))
    };
    (0..100).for_each(|_| _ = chase(&mut world));
    let mut loaded =
        World::from_snapshot(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    let ticks = (0..300).position(|_| chase(&mut world) < 12.0).expect("it is caught");
    (0..=ticks).for_each(|_| _ = chase(&mut loaded));
    assert_eq!(loaded.state_hash(), world.state_hash());
}

#[test]
fn the_way_to_a_goal_that_has_stopped_is_that_to_one_that_never_moved() {
    let mut world = empty_world();
    world.add_solid(Rect::new(0.0, 0.0, 10.0, 300.0)).unwrap();
    world.add_solid(Rect::new(1000.0, 1000.0, 10.0, 10.0)).unwrap();
    let (goal, from) = (Vec2::new(75.0, 130.0), (-50.0, 150.0));
    let [still, moved] =
        [goal, goal + 1.0].map(|at| world.add_group(GroupDef::toward(at)).unwrap());
    world.set_group_goal(moved, goal).unwrap();
    let best = world.way_to_goal(still, from, 8.0).unwrap();
    assert_ne!(world.way_to_goal(moved, from, 8.0).unwrap(), best);
    world.steps(61);
    assert_eq!(world.way_to_goal(moved, from, 8.0).unwrap(), best);
}

/// Top-down characters of one size that make for a room by a door one tile wide.
fn send_through_a_door(size: f32, count: u8, def: AgentDef) {
    let rows = ["####.####", "#.......#"];
    let lines: Vec<_> = (0..13).map(|y| rows[usize::from(y != 5)]).collect();
    for start in [20.0, 37.0, 64.0] {
        let mut world = empty_world();
        world.add_tiles(TileMapDef::from_text(&lines, (16.0, 16.0)).unwrap()).unwrap();
        let group = world.add_group(GroupDef::toward((36.0, 16.0))).unwrap();
        for place in lattice(count.into(), 3, 20.0) {
            let body = Rect::from_centre(place + Vec2::new(start, 130.0), (size, size));
            let legs = TopDown { speed: Some(55.0), ..TopDown::default() };
            let id = world.add_character(CharacterDef::new(body).with_controller(legs)).unwrap();
            world.set_agent(id, def.clone().in_group(group)).unwrap();
        }
        world.steps(1800);
        let places: Vec<_> = world.agents().map(|(_, agent)| agent.position()).collect();
        assert!(places.iter().all(|place| place.y < 80.0), "from {start}: {places:?}");
    }
}

#[test]
fn agents_that_only_separate_do_not_keep_each_other_out_of_a_door() {
    for (count, radius) in [(2, 20.0), (4, 20.0), (8, 12.0)] {
        let def = AgentDef { avoid: false, ..AgentDef::default() };
        send_through_a_door(12.0, count, def.with_behaviour(Behaviour::Separate { radius }));
    }
}

#[test]
fn agents_as_wide_as_a_door_take_turns() {
    for count in [2, 4, 6] {
        send_through_a_door(16.0, count, AgentDef::default());
    }
}
