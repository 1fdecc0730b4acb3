//! The inverse square law, orbits that last, close passes and crashes.

use crate::rig::*;
use crate::support::crashes;
use glam::DVec2;
use rand::RngExt;
use ressort::*;
use std::f64::consts::TAU;

#[test]
fn the_pull_is_strength_over_distance_squared_and_several_add_up() {
    let sources = [((200.0, 0.0), 1e6), ((0.0, -150.0), -4e5), ((-300.0, 400.0), 2e6)];
    for count in 1..=3 {
        from_above(|rig| {
            let mut expected = DVec2::ZERO;
            for &(at, strength) in &sources[..count] {
                rig.attract(rig.planet(at, strength, 0.0));
                expected += DVec2::from(at) * strength / DVec2::from(at).length().powi(3);
            }
            let probe = rig.throw((0.0, 0.0), (0.0, 0.0));
            rig.world.step();
            assert!((rig.speed_of(probe) * 60.0).distance(expected) < 1e-4 * expected.length());
        });
    }
}

#[test]
fn orbits_keep_keplers_period_and_their_energy_for_a_thousand_turns() {
    const AXIS: f64 = 200.0;
    let strength = (TAU / 5.0).powi(2) * AXIS.powi(3);
    for eccentricity in [0.0, 0.6] {
        from_above(|rig| {
            rig.attract(rig.planet((0.0, 0.0), strength, 0.0));
            let far = AXIS * (1.0 + eccentricity);
            let probe =
                rig.throw((far, 0.0), (0.0, (strength * (1.0 - eccentricity) / far).sqrt()));
            let (mut turns, mut worst, mut last) = (0, 0.0f64, DVec2::X);
            for _ in 0..300_000 {
                rig.world.step();
                let at = rig.place_of(probe);
                let energy = rig.speed_of(probe).length_squared() / 2.0 - strength / at.length();
                worst = worst.max((energy / (-strength / (2.0 * AXIS)) - 1.0).abs());
                turns += i32::from(last.y < 0.0 && at.y >= 0.0);
                last = at;
            }
            // The rounding of 300,000 places adds up as a random walk.
            let allowed = 0.005 + 550.0 * rig.rounding() / AXIS;
            println!("e = {eccentricity}: {turns} turns, energy within {worst}");
            assert!(worst < allowed && f64::from((turns - 1000).abs()) < 1000.0 * allowed);
        });
    }
}

#[test]
fn a_close_pass_of_a_point_flings_nothing_away() {
    from_above(|rig| {
        rig.attract(rig.planet((0.0, 0.0), 1e6, 0.0));
        let asides = [0.0, 0.01, 0.3, 1.0, 3.0, 8.0, 15.0, 25.0, 35.0];
        let probes = asides.map(|aside| rig.throw((200.0, 0.0), (0.0, aside)));
        let mut furthest = [0.0f64; 9];
        for tick in 0..7200 {
            rig.world.step();
            for (furthest, probe) in furthest.iter_mut().zip(probes).filter(|_| tick > 6000) {
                *furthest = furthest.max(rig.place_of(probe).length());
            }
        }
        println!("{furthest:?}");
        furthest.into_iter().for_each(|furthest| rig.near(furthest, 200.0, 5.0));
    });
}

#[test]
fn a_particle_on_the_very_centre_stays_finite() {
    from_above(|rig| {
        rig.attract(rig.planet((0.0, 0.0), 1e9, 0.0));
        let probe = rig.throw((0.0, 0.0), (0.0, 0.0));
        rig.steps(60);
        assert_eq!(rig.place_of(probe), rig.read_point(rig.point((0.0, 0.0))));
    });
}

#[test]
fn reaching_the_radius_is_one_crash_at_any_speed() {
    for (speed, strength) in [(0.0, 1e6), (100.0, 0.0), (3e3, 1e6), (1e5, -1e6), (1e7, 1e6)] {
        from_above(|rig| {
            let planet = rig.attract(rig.planet((0.0, 0.0), strength, 20.0));
            let probe = rig.throw((-200.0, 0.0), (speed, 0.0));
            let events = rig.steps(if strength < 0.0 { 1 } else { 300 });
            let [Event::Crashed { body, attractor, point, speed: found }] = events[..] else {
                panic!("at {speed}: {events:?}");
            };
            assert_eq!((body, attractor), (probe.into(), planet));
            rig.near(rig.read_point(point).x, -20.0, 0.01);
            rig.near(rig.place_of(probe).x, -22.0, 0.01);
            let expected = (speed * speed + 2.0 * strength * (1.0 / 22.0 - 1.0 / 200.0)).sqrt();
            rig.near(f64::from(found / rig.length(1.0)), expected, 0.01 * expected);
            assert_eq!(rig.speed_of(probe), DVec2::ZERO);
        });
    }
}

#[test]
fn a_near_miss_is_no_crash() {
    from_above(|rig| {
        rig.attract(rig.planet((0.0, 0.0), 1e8, 20.0));
        // A circle of which each tick's chord cuts through the planet.
        let probe = rig.throw((23.0, 0.0), (0.0, (1e8f64 / 23.0).sqrt()));
        assert_eq!(crashes(&rig.steps(60)), 0);
        rig.near(rig.place_of(probe).length(), 23.0, 0.9);
    });
}

#[test]
fn a_crash_can_bounce_or_remove() {
    from_above(|rig| {
        let planet =
            AttractorDef { crash: Crash::Bounce, bounce: 1.0, ..rig.planet((0.0, 0.0), 1e6, 40.0) };
        let id = rig.attract(planet);
        let probe = rig.throw((100.0, 0.0), (0.0, 0.0));
        assert!(crashes(&rig.steps(1200)) >= 9);
        let energy =
            rig.speed_of(probe).length_squared() / 2.0 - 1e6 / rig.place_of(probe).length();
        rig.near(-1e6 / energy, 100.0, 1.5);

        rig.world.redefine_attractor(id, AttractorDef { bounce: 0.5, ..planet }).unwrap();
        rig.steps(600);
        assert_eq!(crashes(&rig.steps(60)), 0, "it has come to rest");
        rig.near(rig.place_of(probe).length(), 42.0, 0.01);

        rig.world.redefine_attractor(id, AttractorDef { crash: Crash::Remove, ..planet }).unwrap();
        assert_eq!(crashes(&rig.steps(5)), 1);
        assert!(!rig.world.contains(probe));
    });
}

#[test]
fn nothing_ever_ends_inside_a_planet() {
    let mut rng = seeded(6);
    from_above(|rig| {
        let moving = AttractorDef {
            velocity: rig.vector((40.0, 10.0)),
            crash: Crash::Bounce,
            ..rig.planet((-100.0, 0.0), 3e6, 30.0)
        };
        let id = rig.attract(moving);
        let mut pair = |most: f64| (rng.random_range(-most..most), rng.random_range(-most..most));
        let probes: Vec<_> = (0..200).map(|_| rig.throw(pair(200.0), pair(300.0))).collect();
        for _ in 0..300 {
            rig.world.step();
            let centre = rig.read_point(rig.world.attractor(id).unwrap().position);
            assert!(probes.iter().all(|&it| rig.place_of(it).distance(centre) > 31.98));
        }
    });
}

#[test]
fn a_moving_attractor_takes_its_satellite_along() {
    from_above(|rig| {
        rig.attract(AttractorDef {
            velocity: rig.vector((50.0, 0.0)),
            ..rig.planet((0.0, 0.0), 1e6, 10.0)
        });
        let probe = rig.throw((100.0, 0.0), (50.0, 100.0));
        rig.steps(600);
        let expected = DVec2::new(500.0, 0.0) + 100.0 * DVec2::from_angle(10.0);
        rig.near(rig.place_of(probe).distance(expected), 0.0, 1.0);
    });
}

#[test]
fn a_moon_keeps_to_its_orbit_and_carries_what_has_landed() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let orbit = Some(Orbit { centre: Vec2::ZERO, period: 40.0 });
    let moon = AttractorDef { orbit, radius: 10.0, ..AttractorDef::new((100.0, 0.0), 1e5) };
    let moon = world.add_attractor(moon).unwrap();
    let probe = world.add_particle(ParticleDef::at((115.0, 0.0))).unwrap();
    assert_eq!(crashes(world.steps(600)), 1);
    assert!(world.attractor(moon).unwrap().position.distance(Vec2::new(0.0, 100.0)) < 1e-3);
    let apart = world.particle(probe).unwrap().position().distance(Vec2::new(0.0, 100.0));
    assert!((apart - 14.0).abs() < 1e-3);
}

#[test]
fn a_wall_still_stops_what_an_attractor_pulls() {
    from_above(|rig| {
        rig.attract(rig.planet((0.0, 0.0), 1e7, 0.0));
        rig.solid(Shape::segment(rig.point((8.0, -500.0)), rig.point((8.0, 500.0))));
        let probe = rig.throw((100.0, 0.0), (0.0, 0.0));
        for _ in 0..600 {
            rig.world.step();
            assert!((9.9..100.1).contains(&rig.place_of(probe).x), "{}", rig.place_of(probe));
        }
    });
}

#[test]
fn a_predicted_path_bends_as_the_real_one_does() {
    from_above(|rig| {
        rig.attract(rig.planet((0.0, 0.0), 2e6, 5.0));
        rig.world
            .add_region(RegionDef::wind(
                rig.rect(-300.0, -300.0, 200.0, 600.0),
                rig.vector((0.0, 30.0)),
            ))
            .unwrap();
        let other = rig.throw((900.0, 0.0), (0.0, 0.0));
        rig.world.set_force(other, rig.vector((500.0, 0.0))).unwrap();
        let shot = rig.mote((-200.0, 0.0), (20.0, 50.0));
        let path = rig.world.predict(shot, 200).unwrap();
        let probe = rig.world.add_particle(shot).unwrap();
        rig.steps(200);
        assert_eq!(path.last(), Some(&rig.world.particle(probe).unwrap().position()));
        assert!(rig.place_of(probe).distance(DVec2::new(-133.0, 167.0)) > 50.0);
    });
}
