//! The pedestrian preset against the RiMEA guideline's tests, and what is measured of real crowds.
//! Lengths are written in metres, and the preset is scaled to each frame's units.

use crate::rig::{Rig, from_above, seeded};
use crate::support::*;
use rand::{Rng, RngExt};
use ressort::*;

fn metre(rig: &Rig) -> f32 {
    rig.length(METRE)
}

fn place(rig: &Rig, at: impl Into<Vec2>) -> Vec2 {
    rig.point((at.into().as_dvec2() * METRE).into())
}

fn area(rig: &Rig, area: Rect) -> Rect {
    let (a, b) = (place(rig, area.min), place(rig, area.max()));
    Rect { min: a.min(b), size: area.size * metre(rig) }
}

fn wall(rig: &mut Rig, points: &[(f32, f32)]) {
    rig.solid(Shape::chain(points.iter().map(|&point| place(rig, point))));
}

fn person(rig: &Rig, at: impl Into<Vec2>, speed: f32) -> AgentDef {
    let (def, metre) = (AgentDef::pedestrian(place(rig, at)), metre(rig));
    AgentDef {
        radius: def.radius * metre,
        max_speed: Some(speed * metre),
        max_acceleration: def.max_acceleration.map(|it| it * metre),
        jam_density: def.jam_density.map(|it| it / (metre * metre)),
        ..def
    }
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
fn people(rig: &mut Rig, start: Rect, count: usize, exits: &[Rect]) {
    let def = GroupDef::leaving_by(exits.iter().map(|&exit| area(rig, exit)));
    let (mut rng, group) = (seeded(9), rig.world.add_group(def).unwrap());
    for at in spots(start, count, &mut rng) {
        let normal = 2.0 * (0..3).map(|_| rng.random_range(-0.5..0.5)).sum::<f32>();
        rig.agent(person(rig, at, 1.34 + 0.26 * normal).in_group(group));
    }
}

#[test]
fn one_walks_40_metres_of_corridor_at_its_speed() {
    from_above(|rig| {
        let room = Room::new(area(rig, Rect::new(-1.0, 0.0, 42.0, 2.0)), Edge::Block);
        rig.world.set_room(room).unwrap();
        rig.agent(person(rig, (0.0, 1.0), 1.33).with_goal(place(rig, (40.0, 1.0))));
        assert!((29.5..31.0).contains(&run(&mut rig.world, 34.0).seconds));
    });
}

#[test]
fn twenty_go_round_a_corner_without_crossing_a_wall() {
    from_above(|rig| {
        wall(rig, &[(10.0, 12.0), (10.0, 2.0), (0.0, 2.0), (0.0, 0.0), (12.0, 0.0), (12.0, 12.0)]);
        people(rig, Rect::new(0.0, 0.0, 6.0, 2.0), 20, &[Rect::new(10.0, 11.5, 2.0, 0.5)]);
        let legs = [Rect::new(0.0, 0.0, 12.0, 2.0), Rect::new(10.0, 0.0, 2.0, 12.0)];
        let legs = legs.map(|leg| area(rig, leg));
        run_watching(&mut rig.world, 45.0, |world| {
            let is_inside = |at: Vec2| legs.iter().any(|leg| leg.contains(at));
            assert!(world.agents().all(|(_, it)| is_inside(it.position())));
        });
    });
}

fn time_to_empty_a_hall(rig: &mut Rig, doors: &[(f32, f32)]) -> f64 {
    wall(rig, &[(7.0, 0.0), (0.0, 0.0), (0.0, 20.0), (7.0, 20.0)]);
    wall(rig, &[(23.0, 0.0), (30.0, 0.0), (30.0, 20.0), (23.0, 20.0)]);
    for y in [0.0, 20.0] {
        wall(rig, &[(8.0, y), (22.0, y)]);
        for x in [7.0, 22.0].into_iter().filter(|&x| !doors.contains(&(x, y))) {
            wall(rig, &[(x, y), (x + 1.0, y)]);
        }
    }
    let exit = |&(x, y): &(f32, f32)| Rect::new(x, if y > 0.0 { 20.5 } else { -1.5 }, 1.0, 1.0);
    let hall = Rect::new(0.0, 0.0, 30.0, 20.0);
    people(rig, hall.grown(-0.1), 1000, &doors.iter().map(exit).collect::<Vec<_>>());
    let (mut census, metre) = (Census::new(area(rig, hall)).unwrap(), metre(rig));
    let outcome = run_watching(&mut rig.world, 400.0, |world| world.take_census(&mut census));
    assert!(outcome.overlap < 0.012 * metre);
    assert!((census.peak_density() * f64::from(metre * metre) - 1000.0 / 600.0).abs() < 1e-6);
    census.time_to_empty().unwrap()
}

#[test]
fn a_thousand_take_twice_as_long_by_two_doors_as_by_four() {
    in_four_frames(|rig| {
        let doors = [(7.0, 0.0), (22.0, 0.0), (7.0, 20.0), (22.0, 20.0)];
        let by_two = time_to_empty_a_hall(&mut rig.fork(), &doors[..2]);
        let ratio = by_two / time_to_empty_a_hall(rig, &doors);
        println!("two doors take {ratio:.2} times as long");
        assert!((1.6..=2.2).contains(&ratio));
    });
}

/// People a second through a door in a wall of this thickness, who leave this far beyond it.
fn door_flow(rig: &mut Rig, width: f32, (thickness, beyond): (f32, f32)) -> f64 {
    for y in [-6.0, width / 2.0] {
        rig.solid(area(rig, Rect::new(0.0, y, thickness, 6.0 - width / 2.0)));
    }
    wall(rig, &[(0.0, -6.0), (-8.0, -6.0), (-8.0, 6.0), (0.0, 6.0)]);
    let exit = Rect::new(thickness + beyond, -3.0, 1.0, 6.0);
    people(rig, Rect::new(-7.0, -4.0, 6.5, 8.0), 150, &[exit]);
    let [from, to] = [-0.5, 0.5].map(|side| place(rig, (0.0, side * width)));
    let mut meter = FlowMeter::new(from, to).unwrap();
    run_watching(&mut rig.world, 200.0, |world| world.measure_flow(&mut meter));
    let specific = meter.specific_flow().unwrap() * f64::from(metre(rig));
    println!(
        "a door {width} wide and {thickness} deep, exit {beyond} on: {specific:.2} people/m/s"
    );
    assert!(meter.count() == 150 && (1.5..=2.2).contains(&specific));
    meter.flow().unwrap()
}

#[test]
fn flow_through_a_door_rises_with_its_width_at_the_measured_rate() {
    in_four_frames(|rig| {
        for wall in [(0.2, 0.0), (0.2, 2.0), (1.0, 0.5)] {
            let flows = [0.8, 1.0, 1.2].map(|width| door_flow(&mut rig.fork(), width, wall));
            assert!(flows.is_sorted(), "{flows:?}");
        }
    });
}

/// The mean speed in a looped corridor, once that is steady.
fn speed_in_a_loop(rig: &mut Rig, width: f32, density: f64) -> f64 {
    let bounds = Rect::new(0.0, 0.0, 20.0, width);
    rig.world.set_room(Room { bounds: area(rig, bounds), x: Edge::Wrap, y: Edge::Block }).unwrap();
    let onward = Behaviour::Cruise(rig.vector((1.0, 0.0)));
    for at in spots(bounds, (density * 20.0 * f64::from(width)) as usize, &mut seeded(1)) {
        rig.agent(person(rig, at, 1.34).with_behaviour(onward.clone()));
    }
    rig.steps(900);
    let mut meter = FlowMeter::new(place(rig, (10.0, 0.0)), place(rig, (10.0, width))).unwrap();
    let mut speeds = 0.0;
    for _ in 0..900 {
        rig.world.step();
        rig.world.measure_flow(&mut meter);
        speeds += rig.world.agents().map(|(_, it)| rig.read_vector(it.velocity()).x).sum::<f64>();
    }
    let speed = speeds / METRE / 900.0 / rig.world.agents().len() as f64;
    let flow = meter.count() as f64 / 15.0 / f64::from(width);
    assert!((flow - density * speed).abs() < 0.25, "flow is density times speed: {flow}");
    speed
}

#[test]
fn speed_in_a_looped_corridor_falls_with_density_as_weidmann_found() {
    in_four_frames(|rig| {
        for width in [1.8, 4.0] {
            for density in [0.5, 1.0, 1.5, 2.0, 3.0, 4.0] {
                let speed = speed_in_a_loop(&mut rig.fork(), width, density);
                let expected = 1.34 * (1.0 - libm::exp(-1.913 * (1.0 / density - 1.0 / 5.4)));
                println!("{width} m wide, {density}/m²: {speed:.2} m/s, for {expected:.2}");
                assert!((speed - expected).abs() < 0.2);
            }
        }
    });
}

#[test]
fn a_meter_counts_the_same_however_often_it_is_shown_the_world() {
    for frame in [1.0 / 144.0, 1.0 / 60.0, 0.2] {
        let (mut world, mut meter) =
            (empty_world(), FlowMeter::new((2.0, -1.0), (2.0, 9.0)).unwrap());
        for y in [0.0, 2.0, 4.0, 6.0, 8.0, 10.0] {
            world.add_agent(AgentDef::pedestrian((-0.13 * y, y)).with_goal((5.0, y))).unwrap();
        }
        while world.ticks() < 400 {
            world.advance(frame).unwrap();
            world.measure_flow(&mut meter);
        }
        assert_eq!(meter.count(), 5);
    }
}
