//! The pedestrian preset against the RiMEA guideline's tests, and what is measured of real crowds.

use crate::rig::seeded;
use crate::support::*;
use rand::{Rng, RngExt};
use ressort::*;

fn wall(world: &mut World, points: &[(f32, f32)]) {
    world.add_solid(Shape::chain(points.iter().copied())).unwrap();
}

/// Places in an area that are at least 0.41 m apart, from a shaken lattice.
fn spots(area: Rect, count: usize, rng: &mut impl Rng) -> Vec<Vec2> {
    let rows = (count as f32 * area.size.y / area.size.x).sqrt().round().max(1.0) as usize;
    let cell = area.size / Vec2::new(count.div_ceil(rows) as f32, rows as f32);
    let mut shake = || Vec2::new(rng.random_range(-0.5..0.5), rng.random_range(-0.5..0.5));
    let centre =
        |n: usize| area.min + cell * (Vec2::new((n / rows) as f32, (n % rows) as f32) + 0.5);
    (0..count).map(|n| centre(n) + (cell - 0.41).max(Vec2::ZERO) * shake()).collect()
}

/// People whose speeds are 1.34 ± 0.26 m/s.
fn people(world: &mut World, area: Rect, count: usize, exits: &[Rect]) {
    let (mut rng, group) =
        (seeded(9), world.add_group(GroupDef::leaving_by(exits.to_vec())).unwrap());
    for at in spots(area, count, &mut rng) {
        let normal = 2.0 * (0..3).map(|_| rng.random_range(-0.5..0.5)).sum::<f32>();
        let max_speed = Some(1.34 + 0.26 * normal);
        world
            .add_agent(AgentDef { max_speed, ..AgentDef::pedestrian(at).in_group(group) })
            .unwrap();
    }
}

#[test]
fn one_walks_40_metres_of_corridor_at_its_speed() {
    let mut world = empty_world();
    world.set_room(Room::new(Rect::new(-1.0, 0.0, 42.0, 2.0), Edge::Block)).unwrap();
    let def = AgentDef { max_speed: Some(1.33), ..AgentDef::pedestrian((0.0, 1.0)) };
    world.add_agent(def.with_goal((40.0, 1.0))).unwrap();
    assert!((30.0..31.0).contains(&run(&mut world, 34.0).seconds));
}

#[test]
fn twenty_go_round_a_corner_without_crossing_a_wall() {
    let mut world = empty_world();
    wall(
        &mut world,
        &[(10.0, 12.0), (10.0, 2.0), (0.0, 2.0), (0.0, 0.0), (12.0, 0.0), (12.0, 12.0)],
    );
    people(&mut world, Rect::new(0.0, 0.0, 6.0, 2.0), 20, &[Rect::new(10.0, 11.5, 2.0, 0.5)]);
    let legs = [Rect::new(0.0, 0.0, 12.0, 2.0), Rect::new(10.0, 0.0, 2.0, 12.0)];
    run_watching(&mut world, 45.0, |world| {
        assert!(world.agents().all(|(_, it)| legs.iter().any(|leg| leg.contains(it.position()))));
    });
}

fn time_to_empty_a_hall(doors: &[(f32, f32)]) -> f64 {
    let mut world = empty_world();
    wall(&mut world, &[(7.0, 0.0), (0.0, 0.0), (0.0, 20.0), (7.0, 20.0)]);
    wall(&mut world, &[(23.0, 0.0), (30.0, 0.0), (30.0, 20.0), (23.0, 20.0)]);
    for y in [0.0, 20.0] {
        wall(&mut world, &[(8.0, y), (22.0, y)]);
        for x in [7.0, 22.0].into_iter().filter(|&x| !doors.contains(&(x, y))) {
            wall(&mut world, &[(x, y), (x + 1.0, y)]);
        }
    }
    let exit = |&(x, y): &(f32, f32)| Rect::new(x, if y > 0.0 { 20.5 } else { -1.5 }, 1.0, 1.0);
    let hall = Rect::new(0.0, 0.0, 30.0, 20.0);
    people(&mut world, hall.grown(-0.1), 1000, &doors.iter().map(exit).collect::<Vec<_>>());
    let mut census = Census::new(hall).unwrap();
    assert!(
        run_watching(&mut world, 400.0, |world| world.take_census(&mut census)).overlap < 0.012
    );
    assert!((census.peak_density() - 1000.0 / 600.0).abs() < 1e-9);
    census.time_to_empty().unwrap()
}

#[test]
fn a_thousand_take_twice_as_long_by_two_doors_as_by_four() {
    let doors = [(7.0, 0.0), (22.0, 0.0), (7.0, 20.0), (22.0, 20.0)];
    let ratio = time_to_empty_a_hall(&doors[..2]) / time_to_empty_a_hall(&doors);
    assert!((1.6..=2.2).contains(&ratio), "{ratio}");
}

/// People a second through a door in a wall of this thickness.
fn door_flow(width: f32, thickness: f32) -> f64 {
    let mut world = empty_world();
    for y in [-6.0, width / 2.0] {
        world.add_solid(Rect::new(0.0, y, thickness, 6.0 - width / 2.0)).unwrap();
    }
    wall(&mut world, &[(0.0, -6.0), (-8.0, -6.0), (-8.0, 6.0), (0.0, 6.0)]);
    people(
        &mut world,
        Rect::new(-7.0, -4.0, 6.5, 8.0),
        150,
        &[Rect::new(thickness + 2.0, -3.0, 1.0, 6.0)],
    );
    let mut meter = FlowMeter::new((0.0, -width / 2.0), (0.0, width / 2.0)).unwrap();
    run_watching(&mut world, 200.0, |world| world.measure_flow(&mut meter));
    let specific = meter.specific_flow().unwrap();
    println!("a door {width} wide and {thickness} deep: {specific:.2} people/m/s");
    assert_eq!(meter.count(), 150);
    meter.flow().unwrap()
}

#[test]
fn flow_through_a_door_rises_with_its_width_at_the_measured_rate() {
    let widths = [0.8, 1.0, 1.2];
    for flows in [0.2, 1.0].map(|thickness| widths.map(|width| door_flow(width, thickness))) {
        assert!(flows.is_sorted(), "{flows:?}");
        for (flow, width) in flows.into_iter().zip(widths) {
            assert!((1.5..=2.2).contains(&(flow / f64::from(width))), "{flow} through {width}");
        }
    }
}

#[test]
fn speed_in_a_looped_corridor_falls_with_density_as_weidmann_found() {
    let mut worst: f64 = 0.0;
    for width in [1.8, 4.0] {
        for density in [0.5, 1.0, 1.5, 2.0, 3.0, 4.0] {
            let (mut world, bounds) = (empty_world(), Rect::new(0.0, 0.0, 20.0, width));
            world.set_room(Room { bounds, x: Edge::Wrap, y: Edge::Block }).unwrap();
            for at in spots(bounds, (density * 20.0 * f64::from(width)) as usize, &mut seeded(1)) {
                world
                    .add_agent(AgentDef::pedestrian(at).with_behaviour(Behaviour::Cruise(Vec2::X)))
                    .unwrap();
            }
            world.steps(1200);
            let mut meter = FlowMeter::new((10.0, 0.0), (10.0, width)).unwrap();
            let mut speeds = 0.0;
            for _ in 0..1200 {
                world.step();
                world.measure_flow(&mut meter);
                speeds += world.agents().map(|(_, it)| f64::from(it.velocity().x)).sum::<f64>();
            }
            let speed = speeds / 1200.0 / world.agents().len() as f64;
            let expected = 1.34 * (1.0 - libm::exp(-1.913 * (1.0 / density - 1.0 / 5.4)));
            println!("{width} m wide, {density}/m²: {speed:.2} m/s, for {expected:.2}");
            worst = worst.max((speed - expected).abs());
            let flow = meter.count() as f64 / 20.0 / f64::from(width);
            assert!((flow - density * speed).abs() < 0.25, "flow is density times speed: {flow}");
        }
    }
    assert!(worst < 0.2, "{worst}");
}
