//! Gravity among particles: the law, its accuracy, and what it conserves.

use crate::rig::*;
use glam::DVec2;
use rand::RngExt;
use ressort::*;
use std::f64::consts::TAU;

pub type Bodies = Vec<(Vec2, f32)>;

pub fn world_of(bodies: &Bodies, gravity: MutualGravity) -> (World, Vec<ParticleId>) {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.set_mutual_gravity(gravity).unwrap();
    let defs = bodies.iter().map(|&(at, mass)| ParticleDef {
        mass: mass.abs().max(1e-9),
        radius: 0.01,
        solid: false,
        ..ParticleDef::at(at)
    });
    let ids = world.add_particles(defs).unwrap().to_vec();
    for (&id, &(_, mass)) in ids.iter().zip(bodies).filter(|(_, body)| body.1 <= 0.0) {
        world.set_gravitational_mass(id, mass).unwrap();
    }
    (world, ids)
}

pub fn cloud(shape: &str, count: usize) -> Bodies {
    let mut rng = seeded(count as u64);
    let body = |index: usize| {
        let (share, way): (f64, _) = (rng.random(), DVec2::from_angle(rng.random_range(0.0..TAU)));
        let disc = way * 1000.0 * share.sqrt();
        let (at, mass) = match shape {
            "disc" => (disc, 1.0),
            "plummer" => (way * 100.0 * (share / (1.0 - share)).sqrt(), 1.0),
            "ring" => (way * (1000.0 + 20.0 * share), 1.0),
            "line" => (DVec2::new(disc.x, 0.3 * disc.x + 0.01 * disc.y), 1.0),
            "clumps" => (
                disc / 30.0 + DVec2::from_angle((index % 7) as f64) * 90.0 * (index % 7) as f64,
                1.0,
            ),
            "signs" => (disc, if index.is_multiple_of(2) { 1.0 } else { -1.0 }),
            "sun" if index == 0 => (DVec2::ZERO, 100.0 * count as f32),
            "sun" => (disc, 1.0),
            "masses" => (disc, 10f32.powf(rng.random_range(-3.0..3.0))),
            "tracers" => (disc, f32::from(index.is_multiple_of(100))),
            "stray" => (if index == 0 { DVec2::new(1e9, -3e8) } else { disc }, 1.0),
            "tiny" => (disc * 1e-6, 1e-9),
            "vast" => (disc * 5e5, 1e9),
            _ => unreachable!(),
        };
        (at.as_vec2(), mass)
    };
    (0..count).map(body).collect()
}

/// The root mean square of the bodies' relative errors, against a direct sum.
fn error(bodies: &Bodies, tolerance: f32, softening: f32) -> f64 {
    let gravity =
        MutualGravity { tolerance, softening: Some(softening), ..MutualGravity::new(3.0) };
    let (mut world, ids) = world_of(bodies, gravity);
    world.step();
    let checked = (1..bodies.len()).step_by(bodies.len().div_ceil(600));
    let squares = checked.clone().map(|index| {
        let offsets = bodies
            .iter()
            .map(|&(at, mass)| (at.as_dvec2() - bodies[index].0.as_dvec2(), f64::from(mass)));
        let pulls = offsets.filter(|(offset, _)| *offset != DVec2::ZERO).map(|(offset, mass)| {
            let squared = offset.length_squared() + f64::from(softening).powi(2);
            offset * 3.0 * mass / (squared * squared.sqrt())
        });
        let exact: DVec2 = pulls.sum();
        let found = world.particle(ids[index]).unwrap().velocity().as_dvec2() * 60.0;
        found.distance_squared(exact) / exact.length_squared()
    });
    (squares.sum::<f64>() / checked.len() as f64).sqrt()
}

#[test]
fn the_error_stays_within_the_tolerance_for_any_shape() {
    let shapes = "disc plummer ring line clumps signs sun masses tracers stray tiny vast";
    let mut worst = 0.0f64;
    for shape in shapes.split(' ') {
        for (count, tolerance) in
            [(700, 0.01), (4097, 0.01), (20_000, 0.01), (5000, 0.001), (5000, 0.1)]
        {
            let error = error(&cloud(shape, count), tolerance, 0.0) / f64::from(tolerance);
            print!("{error:6.2}");
            worst = worst.max(error);
        }
        println!(" {shape}");
    }
    assert!(worst < 1.0);
}

#[test]
fn few_bodies_or_no_tolerance_give_the_exact_sum() {
    for (count, tolerance) in [(17, 0.01), (33, 0.01), (300, 0.01), (3000, 0.0)] {
        assert!(error(&cloud("signs", count), tolerance, 0.0) < 1e-4);
    }
    assert!(error(&cloud("disc", 5), 0.01, 0.0) < 1e-5);
}

#[test]
fn softening_follows_plummers_law() {
    for count in [10, 100, 5000] {
        assert!(error(&cloud("plummer", count), 0.01, 30.0) < 0.01);
    }
}

#[test]
fn three_equal_masses_hold_the_figure_eight_for_twenty_periods() {
    const PERIOD: f64 = 6.325_913_98;
    let (end, pace) = (DVec2::new(97.000_436, -24.308_753), DVec2::new(-93.240_737, -86.473_146));
    from_above(|rig| {
        rig.world.set_mutual_gravity(MutualGravity::new(rig.strength(1e6))).unwrap();
        let starts = [(end, pace / -2.0), (-end, pace / -2.0), (DVec2::ZERO, pace)];
        let ids = starts.map(|(at, velocity)| rig.throw(at.into(), velocity.into()));
        for period in 1..=20 {
            let ticks = (f64::from(period) * PERIOD * 60.0).round() as u64 - rig.world.ticks();
            rig.steps(ticks as u32);
            for (id, (at, _)) in ids.into_iter().zip(starts) {
                rig.near(rig.place_of(id).distance(at), 0.0, 1.5 + 4000.0 * rig.rounding());
            }
        }
    });
}

#[test]
fn a_close_pass_of_two_bodies_flings_neither_away() {
    // Alone they are one encounter; among many, their pull fades within a core.
    for (bystanders, allowed) in [(0, 2.0), (30, 30.0), (700, 30.0)] {
        for aside in [0.0, 0.5, 5.0] {
            let mut bodies = vec![(Vec2::new(-100.0, 0.0), 1e6), (Vec2::new(100.0, 0.0), 1e6)];
            bodies.extend(cloud("ring", bystanders).into_iter().map(|(at, _)| (at * 50.0, 1e-3)));
            let (mut world, ids) = world_of(&bodies, MutualGravity::default());
            world.set_velocity(ids[0], (0.0, aside)).unwrap();
            let apart = (0..1500).map(|_| {
                world.step();
                let [a, b] = [0, 1].map(|it| world.particle(ids[it]).unwrap().position());
                a.distance(b)
            });
            let furthest = apart.skip(1000).fold(0.0, f32::max);
            assert!((furthest - 200.0).abs() < allowed, "{bystanders} {aside}: {furthest}");
        }
    }
}

#[test]
fn bodies_on_one_point_stay_there() {
    for (count, softening) in
        [(2, None), (2, Some(0.0)), (40, None), (20_000, None), (20_000, Some(0.0))]
    {
        let bodies = vec![(Vec2::new(5.0, 7.0), 1e3); count];
        let (mut world, _) =
            world_of(&bodies, MutualGravity { softening, ..MutualGravity::new(1e3) });
        world.steps(5);
        assert!(world.particles().all(|(_, it)| it.position() == Vec2::new(5.0, 7.0)));
    }
}

#[test]
fn a_clump_too_dense_for_a_tick_does_not_burst() {
    for count in [300, 2000] {
        let bodies = cloud("disc", count).into_iter().map(|(at, _)| (at / 100.0, 1e6)).collect();
        let (mut world, _) = world_of(&bodies, MutualGravity::default());
        world.steps(200);
        let furthest = world.particles().map(|(_, it)| it.position().length()).fold(0.0, f32::max);
        assert!(furthest < 40.0, "{furthest}");
    }
}

#[test]
fn a_body_flung_to_a_billion_changes_neither_memory_nor_the_rest() {
    let mut bodies = cloud("disc", 5000);
    let (mut world, ids) = world_of(&bodies, MutualGravity::default());
    world.set_workers(Workers::with_threads(1).unwrap());
    world.steps(2);
    world.teleport(ids[0], (1e9, 1e9)).unwrap();
    world.set_velocity(ids[0], (1e9, 1e9)).unwrap();
    world.steps(2);
    assert!(world.is_set_aside(ids[0]));
    assert_eq!(allocation_counter::measure(|| _ = world.steps(10)).count_total, 0);
    assert!(
        world.particles().all(|(_, it)| it.position().is_finite() && it.velocity().is_finite())
    );
    bodies[0].0 = Vec2::splat(1e9);
    assert!(error(&bodies, 0.01, 0.0) < 0.01);
}

#[test]
fn a_body_takes_under_two_hundred_bytes() {
    let (bodies, mut kept) = (cloud("plummer", 100_000), None);
    let used = allocation_counter::measure(|| {
        let (mut world, _) = world_of(&bodies, MutualGravity::default());
        world.set_workers(Workers::with_threads(1).unwrap());
        world.steps(2);
        kept = Some(world);
    });
    println!("{used:?}");
    assert!(used.bytes_current < 200 * 100_000, "{used:?}");
}

#[test]
fn a_cluster_keeps_its_energy_and_momentum() {
    let bodies: Bodies = cloud("disc", 1500).into_iter().map(|(at, _)| (at / 5.0, 1.0)).collect();
    let (mut world, ids) =
        world_of(&bodies, MutualGravity { softening: Some(8.0), ..MutualGravity::new(1e3) });
    for (&id, (at, _)) in ids.iter().zip(&bodies) {
        world.set_velocity(id, at.perp() * 0.5).unwrap();
    }
    let totals = |world: &World| {
        let all: Vec<_> = world
            .particles()
            .map(|(_, it)| (it.position().as_dvec2(), it.velocity().as_dvec2()))
            .collect();
        let energies = all.iter().enumerate().map(|(index, (at, velocity))| {
            let bound = all[..index]
                .iter()
                .map(|(other, _)| 1e3 / (at.distance_squared(*other) + 64.0).sqrt());
            velocity.length_squared() / 2.0 - bound.sum::<f64>()
        });
        (energies.sum::<f64>(), all.iter().map(|it| it.1).sum::<DVec2>() / all.len() as f64)
    };
    let before = totals(&world);
    world.steps(600);
    let after = totals(&world);
    assert!(
        (after.0 / before.0 - 1.0).abs() < 0.005 && after.1.distance(before.1) < 0.2,
        "{before:?} {after:?}"
    );
}

#[test]
fn merging_keeps_mass_momentum_and_area() {
    from_above(|rig| {
        let mut rng = seeded(2);
        rig.world
            .set_mutual_gravity(MutualGravity {
                merge: true,
                ..MutualGravity::new(rig.strength(3e3))
            })
            .unwrap();
        for solid in [true, false].repeat(60) {
            let mut pair =
                |most: f64| (rng.random_range(-most..most), rng.random_range(-most..most));
            let def = rig.mote(pair(60.0), pair(20.0));
            rig.world
                .add_particle(ParticleDef { solid, mass: rng.random_range(1.0..4.0), ..def })
                .unwrap();
        }
        let totals = |rig: &Rig| {
            let each = rig.world.particles().map(|(id, it)| {
                let (mass, radius) =
                    (f64::from(it.mass()), f64::from(it.radius() / rig.length(1.0)));
                (rig.speed_of(id) * mass).extend(mass).extend(radius * radius)
            });
            each.sum::<glam::DVec4>()
        };
        let before = totals(rig);
        let merges = rig.steps(600).iter().filter(|it| matches!(it, Event::Merged { .. })).count();
        assert!(merges > 90 && rig.world.particles().len() == 120 - merges, "{merges}");
        assert!(
            (totals(rig) - before).abs().max_element() < 0.1 + 1e3 * rig.rounding(),
            "{before} {}",
            totals(rig)
        );
    });
}

#[test]
fn bodies_merge_however_fast_they_cross() {
    from_above(|rig| {
        rig.world
            .set_mutual_gravity(MutualGravity { merge: true, ..MutualGravity::new(0.0) })
            .unwrap();
        let light = rig.throw((-100.0, 0.0), (3e4, 0.0));
        let heavy = rig
            .world
            .add_particle(ParticleDef { mass: 2.0, ..rig.mote((100.0, 3.0), (0.0, 0.0)) })
            .unwrap();
        rig.world.set_gravitational_mass(light, -5.0).unwrap();
        assert_eq!(rig.steps(1), [Event::Merged { particle: light, into: heavy }]);
        rig.near(rig.speed_of(heavy).x, 1e4, 0.01);
        assert_eq!(rig.world.gravitational_mass(heavy), Ok(-3.0));
    });
}
