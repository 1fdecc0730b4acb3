//! Crowds that are going opposite ways get past each other, however dense or hemmed in.

use crate::rig::seeded;
use crate::support::*;
use rand::{Rng, RngExt};
use ressort::*;

/// The share of their free speed at which two blocks of 600 people get on, having met head-on.
fn pace_of_blocks(spacing: f32, seconds: u32) -> f32 {
    let (mut rng, mut world, mut starts) = (seeded(3), empty_world(), Vec::new());
    let shake = (0.2 * spacing).min(0.5 * (spacing - 0.5));
    for n in 0..1200 {
        let side = if n % 2 == 0 { -1.0 } else { 1.0 };
        let [x, y] =
            [n / 60, n / 2 % 30].map(|it| it as f32 * spacing + rng.random_range(-shake..shake));
        let at = Vec2::new(side * (1.0 + x), y);
        let def = AgentDef { radius: 0.25, max_speed: Some(1.3), ..AgentDef::at(at) };
        world.add_agent(def.with_goal(at - Vec2::X * side * 70.0)).unwrap();
        starts.push(at.x);
    }
    for _ in 0..seconds {
        world.steps(60);
        assert!(deepest_overlap(&world) < 1e-4);
    }
    let gains = world.agents().zip(starts).map(|((_, it), x)| (x - it.position().x) * x.signum());
    gains.sum::<f32>() / 1200.0 / (1.3 * seconds as f32)
}

#[test]
fn loose_blocks_pass_through_each_other_at_nearly_full_speed() {
    assert!(pace_of_blocks(1.1, 10) > 0.95);
}

#[test]
fn dense_blocks_pass_through_each_other_in_lanes() {
    let paces = [0.8, 0.7, 0.6].map(|spacing| pace_of_blocks(spacing, 20));
    assert!(paces.iter().all(|&pace| pace > 0.55), "{paces:?}");
}

type Kind = fn(&mut dyn Rng) -> AgentDef;

fn walker(radius: f32, speed: f32) -> AgentDef {
    AgentDef { radius, max_speed: Some(speed), ..AgentDef::default() }
}

/// All alike; of mixed sizes and speeds; and pedestrians, at 30 px to a metre.
const KINDS: [Kind; 3] = [
    |_| walker(6.0, 60.0),
    |rng| walker(rng.random_range(3.5..8.0), rng.random_range(35.0..100.0)),
    |rng| AgentDef {
        radius: 6.0,
        max_speed: Some(rng.random_range(30.0..50.0)),
        max_acceleration: Some(66.0),
        jam_density: Some(5.4 / 900.0),
        ..AgentDef::pedestrian(Vec2::ZERO)
    },
];

/// A group that is scattered over one area, and leaves by another.
fn stream(world: &mut World, kind: Kind, count: usize, from: Rect, to: Rect) {
    let mut rng = seeded(world.agents().len() as u64);
    let group = world.add_group(GroupDef::leaving_by([to])).unwrap();
    for _ in 0..count {
        let def = kind(&mut rng);
        let room = from.grown(-def.radius);
        let position = loop {
            let at = room.min + room.size * Vec2::new(rng.random(), rng.random());
            if world.agents().all(|(_, it)| it.position().distance(at) > it.radius() + def.radius) {
                break at;
            }
        };
        world.add_agent(AgentDef { position, ..def.in_group(group) }).unwrap();
    }
}

fn turned(rect: Rect, way: Vec2) -> Rect {
    let (a, b) = (way.rotate(rect.min), way.rotate(rect.max()));
    Rect { min: a.min(b), size: (a - b).abs() }
}

/// Two corridors that cross, with a crowd coming down each of these ways.
fn corridors(kind: Kind, count: usize, width: f32, ways: &[Vec2]) -> World {
    let (mut world, half) = (empty_world(), 0.5 * width);
    let length = count as f32 * 330.0 / (width - 6.0);
    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let side = length + 200.0;
        world.add_solid(turned(Rect::new(half, half, side, side), way)).unwrap();
        if !ways.contains(&way) {
            world.add_solid(turned(Rect::new(half, -half, side, width), way)).unwrap();
        }
    }
    for &way in ways {
        let from = Rect::new(-half - length, -half, length, width);
        let to = Rect::new(half + length + 50.0, -half, 30.0, width);
        stream(&mut world, kind, count, turned(from, way), turned(to, way));
    }
    world
}

#[test]
fn full_corridors_are_passed_both_ways() {
    for (kind, count, width) in [(0, 40, 28.0), (0, 60, 40.0), (1, 60, 50.0), (2, 50, 54.0)] {
        let mut world = corridors(KINDS[kind], count, width, &[Vec2::X, Vec2::NEG_X]);
        assert!(run(&mut world, 120.0).overlap < 1e-2);
    }
}

#[test]
fn four_streams_get_through_a_crossing() {
    for kind in KINDS {
        let mut world = corridors(kind, 30, 50.0, &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
        assert!(run(&mut world, 150.0).overlap < 1e-2);
    }
}

#[test]
fn doors_and_passages_too_narrow_to_pass_in_are_shared() {
    for (width, length) in [(17.0, 200.0), (22.0, 200.0), (18.0, 10.0), (30.0, 10.0)] {
        for kind in KINDS {
            let mut world = empty_world();
            world.set_room(Room::new(Rect::new(-350.0, -80.0, 700.0, 160.0), Edge::Block)).unwrap();
            for way in [Vec2::X, Vec2::NEG_X] {
                let wall = Rect::new(-0.5 * length, 0.5 * width, length, 100.0);
                world.add_solid(turned(wall, way)).unwrap();
                let from = Rect::new(-0.5 * length - 110.0, -50.0, 100.0, 100.0);
                let to = Rect::new(300.0, -80.0, 30.0, 160.0);
                stream(&mut world, kind, 20, turned(from, way), turned(to, way));
            }
            assert!(run(&mut world, 400.0).overlap < 1e-2);
        }
    }
}

#[test]
fn a_close_formation_is_shuffled_and_comes_to_rest() {
    let (mut world, places) = (empty_world(), lattice(100, 10, 15.0).collect::<Vec<_>>());
    for (n, &position) in places.iter().enumerate() {
        let def = AgentDef { position, ..walker(6.0, 60.0) };
        world.add_agent(def.with_goal(places[(37 * n + 11) % 100])).unwrap();
    }
    run(&mut world, 60.0);
    world.steps(1200);
    assert!(world.agents().all(|(_, it)| it.velocity().length() < 3.0));
}

#[test]
fn goals_inside_and_beyond_a_crowd_that_has_arrived_are_reached() {
    let mut world = empty_world();
    let group = world.add_group(GroupDef::toward((0.0, 0.0))).unwrap();
    for position in lattice(150, 12, 20.0) {
        world.add_agent(AgentDef { position, ..walker(6.0, 60.0).in_group(group) }).unwrap();
    }
    run(&mut world, 20.0);
    for n in 0..8 {
        let (position, y) = (Vec2::new(-250.0 - 20.0 * n as f32, 0.0), 14.0 * (n - 4) as f32);
        let goal = Vec2::new(if n % 2 == 0 { 15.0 } else { 250.0 }, y);
        world.add_agent(AgentDef { position, ..walker(6.0, 60.0).with_goal(goal) }).unwrap();
    }
    assert!(run(&mut world, 40.0).overlap < 1e-2);
}
