//! Slopes, steps and one-way ledges.

use crate::rig::*;
use ressort::*;

/// A floor at 0, and a ramp of this angle that starts at x = 100.
fn ramp(rig: &mut Rig, degrees: f64, as_chain: bool) {
    rig.floor(0.0);
    let (sin, cos) = degrees.to_radians().sin_cos();
    let along = |length: f64| (100.0 + length * cos, -length * sin);
    rig.solid(match as_chain {
        true => Shape::chain(
            rig.points(&(0..=10).map(|i| along(f64::from(i) * 40.0)).collect::<Vec<_>>()),
        ),
        false => Shape::polygon(rig.points(&[along(0.0), along(400.0), (along(400.0).0, 0.0)])),
    });
}

/// A box and a disc, each with and without a controller.
fn walkers(rig: &Rig, x: f64, feet: f64, speed: f64) -> [CharacterDef; 4] {
    let shapes = [rig.standing(x, feet), rig.disc((x, feet - 7.0), 7.0).into()];
    let [a, b] = shapes.clone().map(|def| def.with_controller(rig.runner(speed)));
    let [c, d] = shapes;
    [a, b, c, d]
}

fn drive(rig: &mut Rig, id: CharacterId, speed: f64) -> Vec<Event> {
    if rig.get(id).def().controller.is_some() {
        rig.hold(id, (if speed == 0.0 { 0.0 } else { speed.signum() }, 0.0), false);
    } else {
        rig.walk(id, speed);
    }
    rig.steps(1)
}

#[test]
fn slopes_up_to_the_limit_are_climbed_and_stood_on_without_creep() {
    for (degrees, as_chain) in [(30.0, false), (45.0, false), (30.0, true), (45.0, true)] {
        in_every_frame(|rig| {
            ramp(rig, degrees, as_chain);
            for def in walkers(rig, 60.0, 0.0, 120.0) {
                let hero = rig.add(def);
                for _ in 0..90 {
                    assert_eq!(drive(rig, hero, 120.0), []);
                    assert!(rig.get(hero).on_floor());
                }
                assert!(rig.x(hero) > 230.0 && rig.feet(hero) < -70.0);
                (0..20).for_each(|_| _ = drive(rig, hero, 0.0));
                let rest = rig.centre(hero);
                rig.steps(600);
                rig.near(rig.centre(hero).distance(rest), 0.0, 1e-4);
                assert!(rig.get(hero).on_floor());
            }
        });
    }
}

#[test]
fn steeper_slopes_are_neither_climbed_nor_rested_on() {
    for (degrees, as_chain) in [(46.0, false), (80.0, false), (46.0, true), (80.0, true)] {
        in_every_frame(|rig| {
            ramp(rig, degrees, as_chain);
            let above = (100.0 + 150.0 / f64::tan(degrees.to_radians()) - 8.0, -155.0);
            for def in
                [walkers(rig, 60.0, 0.0, 120.0), walkers(rig, above.0, above.1, 120.0)].concat()
            {
                let hero = rig.add(def);
                for tick in 0..200 {
                    drive(rig, hero, 120.0);
                    assert!(tick < 120 || rig.feet(hero) > -0.01, "at {}", rig.centre(hero));
                    assert_eq!(
                        rig.get(hero).on_floor(),
                        rig.feet(hero) > -0.01,
                        "at {}",
                        rig.centre(hero)
                    );
                }
            }
        });
    }
}

#[test]
fn a_hill_of_tiles_is_walked_without_leaving_the_ground() {
    let hill = [
        r"####\........../####",
        r"#####\......../#####",
        r"######\....../######",
        r"#######\..../#######",
        r"####################",
    ];
    for speed in [60.0, 300.0, -300.0f64] {
        in_every_frame(|rig| {
            rig.tiles(&hill);
            let start = if speed > 0.0 { 24.0 } else { 296.0 };
            let widths = [2.0, 16.0, 40.0]
                .map(|width| CharacterDef::new(rig.rect(start - width / 2.0, -14.0, width, 14.0)));
            for def in walkers(rig, start, 0.0, speed.abs()).into_iter().chain(widths) {
                let (hero, mut lowest) = (rig.add(def), 0.0f64);
                while (rig.x(hero) - start).abs() < 272.0 {
                    assert_eq!(drive(rig, hero, speed), []);
                    assert!(rig.get(hero).on_floor(), "at {}", rig.centre(hero));
                    lowest = lowest.max(rig.feet(hero));
                }
                rig.near(lowest, 64.0, 0.001);
                rig.same(rig.feet(hero), 0.0);
                rig.world.remove(hero).unwrap();
            }
        });
    }
}

#[test]
fn a_jump_just_before_a_crest_is_as_high_as_any() {
    in_every_frame(|rig| {
        rig.tiles(&[r"....../######", r"...../#######", r"..../########", r"#############"]);
        let hero = rig.hero(8.0, 48.0, rig.runner(200.0));
        rig.hold(hero, (1.0, 0.0), false);
        rig.until(|rig| rig.feet(hero) < 5.0);
        let take_off = rig.feet(hero);
        rig.hold(hero, (1.0, 0.0), true);
        let peak = rig.peak(hero, 30);
        rig.near(take_off - peak, 50.0, 0.01);
    });
}

#[test]
fn running_off_a_ledge_is_a_fall_however_fast() {
    in_every_frame(|rig| {
        rig.tiles(&["####............", "################"]);
        let hero = rig.add(rig.standing(8.0, 0.0));
        rig.launch(hero, (1200.0, 0.0));
        rig.steps(5);
        assert!(!rig.get(hero).on_floor() && rig.feet(hero) < 2.0);
    });
}

#[test]
fn a_platformer_takes_low_steps_up_and_down_and_stops_at_high_ones() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        (1..=4).for_each(|i| {
            _ = rig.block(
                f64::from(i) * 20.0,
                f64::from(i) * -3.0,
                200.0 - f64::from(i) * 40.0,
                3.0,
            )
        });
        rig.block(240.0, -4.0, 20.0, 4.0);
        for def in &walkers(rig, 0.0, 0.0, 100.0)[..2] {
            let (hero, mut highest) = (rig.add(def.clone()), 0.0f64);
            for _ in 0..180 {
                assert_eq!(landings(&drive(rig, hero, 100.0)), 0);
                assert!(rig.get(hero).on_floor());
                highest = highest.min(rig.feet(hero));
            }
            rig.same(highest, -12.0);
            rig.near(rig.x(hero), 233.8, 0.25);
        }
    });
}

#[test]
fn two_steep_slopes_that_meet_can_be_jumped_out_of() {
    in_every_frame(|rig| {
        rig.solid(Shape::chain(rig.points(&[(-20.0, -40.0), (0.0, 0.0), (20.0, -40.0)])));
        for def in &walkers(rig, 1.0, -40.0, 100.0)[..2] {
            let hero = rig.add(def.clone());
            rig.steps(60);
            let rest = rig.feet(hero);
            assert!(rig.get(hero).on_floor());
            rig.hold(hero, (0.0, 0.0), true);
            let peak = rig.peak(hero, 30);
            rig.near(rest - peak, 50.0, 0.01);
        }
    });
}

#[test]
fn a_one_way_ledge_is_landed_on_only_from_above() {
    for (height, end) in [(52.0, 0.0), (48.0, -48.0)] {
        in_every_frame(|rig| {
            rig.floor(0.0);
            rig.tiles_at(&["----"], 16.0, (-32.0, -height));
            for def in &walkers(rig, 0.0, 0.0, 100.0)[..2] {
                let hero = rig.add(def.clone());
                rig.hold(hero, (0.0, 0.0), true);
                rig.steps(90);
                rig.same(rig.feet(hero), end);
            }
        });
    }
}

#[test]
fn dropping_through_passes_one_ledge_and_one_character() {
    for as_solids in [false, true] {
        in_every_frame(|rig| {
            if as_solids {
                for y in [100.0, 116.0] {
                    rig.solid(SolidDef {
                        one_way: true,
                        ..Shape::segment(rig.point((0.0, y)), rig.point((64.0, y))).into()
                    });
                }
            } else {
                rig.tiles_at(&["----", "----"], 16.0, (0.0, 100.0));
            }
            let [stays, asks, presses] =
                [10.0, 30.0, 50.0].map(|x| rig.hero(x, 100.0, rig.runner(100.0)));
            rig.steps(2);
            assert!(rig.world.drop_through(asks).unwrap());
            rig.hold(presses, (0.0, 1.0), true);
            assert_eq!(jumps(&rig.steps(60)), 0);
            for (id, feet) in [(stays, 100.0), (asks, 116.0), (presses, 116.0)] {
                rig.same(rig.feet(id), feet);
            }
        });
    }
}

#[test]
fn one_ways_meet_walls_and_slopes_cleanly() {
    in_every_frame(|rig| {
        rig.tiles(&[r"..........#", r"-----/----#", r"..../#....#", r"###########"]);
        let [below, above] = [48.0, 16.0].map(|feet| rig.hero(8.0, feet, rig.runner(100.0)));
        for _ in 0..120 {
            [below, above].into_iter().for_each(|id| rig.hold(id, (1.0, 0.0), false));
            assert_eq!(landings(&rig.steps(1)), 0);
        }
        for id in [below, above] {
            rig.same(rig.centre(id).distance((154.0, 9.0).into()), 0.0);
        }
        assert!(rig.world.drop_through(above).unwrap());
        rig.steps(60);
        rig.same(rig.feet(above), 48.0);
        assert!(!rig.world.drop_through(above).unwrap());
    });
}

#[test]
fn the_joints_of_a_one_way_slope_hold_nothing_that_is_passing_through() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let points: Vec<_> = (0..=20).map(|i| (f64::from(i) * 8.0, f64::from(i) * -4.0)).collect();
        rig.solid(SolidDef { one_way: true, ..Shape::chain(rig.points(&points)).into() });
        let climber = rig.hero(-20.0, 0.0, rig.runner(100.0));
        rig.hold(climber, (1.0, 0.0), false);
        rig.steps(60);
        rig.hold(climber, (0.0, 0.0), false);
        rig.steps(10);
        rig.near(rig.feet(climber), -(rig.x(climber) + 6.0) / 2.0, 0.01);
        assert!(rig.world.drop_through(climber).unwrap());
        rig.steps(60);
        rig.same(rig.feet(climber), 0.0);
    });
}

#[test]
fn surfaces_convey_slip_and_bounce() {
    in_every_frame(|rig| {
        let surfaces = [
            Surface { speed: rig.vector((30.0, 0.0)).x, ..Surface::default() },
            Surface { friction: 0.1, ..Surface::default() },
            Surface { bounce: 0.5, ..Surface::default() },
        ];
        for (i, surface) in (0..).zip(surfaces) {
            rig.solid(SolidDef {
                surface,
                ..rig.rect(-200.0, f64::from(i) * 500.0, 400.0, 16.0).into()
            });
        }
        let [carried, skater, bouncer] =
            [0.0, 500.0, 960.0].map(|feet| rig.hero(0.0, feet, rig.runner(90.0)));
        rig.launch(skater, (90.0, 0.0));
        rig.until(|rig| rig.velocity(bouncer).y < 0.0);
        let peak = rig.peak(bouncer, 30);
        rig.near(1000.0 - peak, 10.0, 1.0);
        rig.steps(120 - rig.world.ticks() as u32);
        rig.near(rig.x(carried), 60.0, 0.01);
        // It brakes at a tenth of 90 / 0.09.
        rig.near(rig.x(skater), 90.0 * 90.0 / 200.0, 0.1);
        assert!(rig.get(bouncer).on_floor());
    });
}

/// A move that bounces takes no short way along a floor, and with no bounce it slides all the same.
#[test]
fn a_plain_walk_over_any_ground_ends_as_the_general_slide_does() {
    use rand::RngExt;
    let mut rng = seeded(5);
    in_every_frame(|rig| {
        let heights =
            (0..40).map(|n| (20.0 * f64::from(n), f64::from(rng.random_range(0..3)) * 7.0));
        let line: Vec<_> = heights.collect();
        rig.solid(Shape::chain(rig.points(&line[..20])));
        for &[a, b] in line[19..].array_windows() {
            rig.solid(Shape::polygon(rig.points(&[a, b, (b.0, 50.0), (a.0, 50.0)])));
        }
        for shape in [rig.rect(10.0, -30.0, 12.0, 14.0).into(), rig.disc((16.0, -30.0), 7.0)] {
            let id = rig.add(CharacterDef { bounce: 0.0, ..CharacterDef::new(shape) });
            rig.steps(60);
            while rig.x(id) < 740.0 {
                let delta =
                    rig.vector(([-1.5, -0.3, 0.61, 2.0, 3.1][rng.random_range(0..5)], 0.25));
                let long = rig.world.check_move(id, delta, Some(Response::Bounce)).unwrap();
                let short = rig.world.move_character(id, delta).unwrap();
                rig.near(rig.read_vector(short.position - long.position).length(), 0.0, 1e-3);
                assert_eq!(short.hits().len(), long.hits().len(), "{short:?} {long:?}");
                for (a, b) in short.hits().iter().zip(long.hits()) {
                    assert!(a.normal.distance(b.normal) < 1e-5, "{short:?} {long:?}");
                }
            }
        }
    });
}
