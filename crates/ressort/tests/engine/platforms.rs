//! Solids that move, and characters that block and push each other.

use crate::rig::*;
use ressort::*;

fn drive(rig: &mut Rig, solid: SolidId, velocity: Point) {
    rig.world.set_motion(solid, Motion::Velocity(rig.vector(velocity))).unwrap();
}

fn place(rig: &Rig, solid: SolidId) -> glam::DVec2 {
    rig.read_point(rig.world.solid(solid).unwrap().position())
}

fn add_crate(rig: &mut Rig, x: f64, feet: f64) -> CharacterId {
    rig.add(CharacterDef { pushable: true, ..rig.rect(x, feet - 16.0, 16.0, 16.0).into() })
}

#[test]
fn an_idle_rider_keeps_its_place_on_a_platform_that_reverses() {
    in_every_frame(|rig| {
        let platform = rig.block(0.0, 100.0, 64.0, 8.0);
        let riders = [rig.add(rig.standing(20.0, 100.0)), rig.hero(20.0, 100.0, rig.runner(100.0))];
        for tick in 0..3600 {
            drive(rig, platform, (if tick / 30 % 2 == 0 { 300.0 } else { -300.0 }, 0.0));
            assert_eq!(rig.world.step(), []);
            riders
                .iter()
                .for_each(|&rider| rig.near(rig.x(rider) - place(rig, platform).x, -12.0, 0.001));
        }
    });
}

#[test]
fn a_rider_stays_on_a_swinging_lift() {
    for (one_way, lift_first) in [(false, false), (false, true), (true, false), (true, true)] {
        in_every_frame(|rig| {
            let def = SolidDef { one_way, ..rig.rect(-32.0, -4.0, 64.0, 8.0).into() };
            let early = lift_first.then(|| rig.solid(def.clone()));
            let rider = rig.add(rig.standing(0.0, -4.0));
            let lift = early.unwrap_or_else(|| rig.solid(def));
            for tick in 1..=12_567 {
                let y = 64.0 * (3.0 * f64::from(tick) / 60.0).sin();
                rig.world
                    .set_motion(lift, Motion::Target { position: rig.point((0.0, y)), speed: None })
                    .unwrap();
                rig.world.step();
                rig.same(rig.feet(rider), y - 4.0);
                assert_eq!(rig.get(rider).floor(), Some(Collider::Solid(lift)));
            }
        });
    }
}

#[test]
fn a_teleported_platform_leaves_its_rider_behind_with_no_speed() {
    in_every_frame(|rig| {
        let platform = rig.block(0.0, 100.0, 64.0, 8.0);
        let rider = rig.add(rig.standing(20.0, 100.0));
        drive(rig, platform, (60.0, 0.0));
        rig.steps(10);
        rig.world.teleport_solid(platform, rig.point((542.0, 104.0))).unwrap();
        rig.steps(10);
        rig.near(rig.x(rider), 30.0, 0.001);
        rig.near(rig.velocity(rider).distance((0.0, 150.0).into()), 0.0, 0.001);
    });
}

#[test]
fn a_rider_on_two_platforms_is_carried_once() {
    in_every_frame(|rig| {
        for x in [0.0, 32.0] {
            let platform = rig.block(x, 100.0, 32.0, 8.0);
            drive(rig, platform, (60.0, -30.0));
        }
        let rider = rig.add(rig.standing(32.0, 100.0));
        rig.steps(60);
        rig.near(rig.centre(rider).distance((92.0, 63.0).into()), 0.0, 0.001);
    });
}

#[test]
fn a_jump_takes_the_speed_of_the_platform_along() {
    in_every_frame(|rig| {
        let platform = rig.block(0.0, 100.0, 64.0, 8.0);
        drive(rig, platform, (200.0, -60.0));
        let hero = rig.hero(32.0, 100.0, rig.runner(100.0));
        rig.steps(5);
        rig.hold(hero, (0.0, 0.0), true);
        rig.steps(2);
        rig.near(rig.velocity(hero).distance((200.0, -330.0).into()), 0.0, 0.01);
        rig.until(|rig| rig.get(hero).on_floor());
        rig.steps(10);
        rig.near(rig.x(hero) - place(rig, platform).x, 0.0, 0.01);
    });
}

#[test]
fn a_wall_pushes_at_any_speed_without_disturbing_a_fall() {
    for speed in [90.0, 9000.0] {
        in_every_frame(|rig| {
            let wall = rig.block(-20.0, -500.0, 1.0, 2000.0);
            drive(rig, wall, (speed, 45.0));
            let [pushed, free] = [0.0, -100.0].map(|x| rig.add(rig.standing(x, 0.0)));
            rig.steps(30);
            rig.near(rig.x(pushed), -13.0 + speed / 2.0, 0.001);
            rig.same(rig.feet(pushed), rig.feet(free));
            assert!(rig.get(pushed).on_wall());
        });
    }
}

#[test]
fn waypoints_are_followed_with_pauses_and_turns() {
    for (repeat, ends) in [
        (Repeat::Reverse, (60.0, 30.0)),
        (Repeat::Loop, (42.0, 56.0)),
        (Repeat::Stop, (60.0, 80.0)),
    ] {
        from_above(|rig| {
            let points = rig.points(&[(60.0, 0.0), (60.0, 80.0)]);
            let points = if repeat == Repeat::Loop {
                [points, rig.points(&[(0.0, 0.0)])].concat()
            } else {
                points
            };
            let motion = Motion::Waypoints { points, speed: rig.length(20.0), pause: 0.5, repeat };
            let solid = rig.solid(SolidDef { motion, ..rig.rect(-4.0, -4.0, 8.0, 8.0).into() });
            rig.steps(if repeat == Repeat::Loop { 570 } else { 630 });
            rig.near(place(rig, solid).distance(ends.into()), 0.0, 0.001 + rig.rounding());
        });
    }
}

#[test]
fn a_row_of_crates_is_pushed_up_against_a_wall() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        rig.block(200.0, -64.0, 16.0, 64.0);
        let crates = [0.0, 1.0, 2.0, 3.0, 4.0].map(|i| add_crate(rig, 40.0 + 16.0 * i, 0.0));
        let rider = rig.add(rig.standing(64.0, -16.0));
        let pusher = rig.hero(20.0, 0.0, rig.runner(100.0));
        rig.hold(pusher, (1.0, 0.0), false);
        rig.steps(30);
        rig.near(rig.velocity(pusher).x, 100.0, 0.001);
        rig.steps(90);
        for (id, left) in crates.into_iter().zip([120.0, 136.0, 152.0, 168.0, 184.0]) {
            rig.same(rig.x(id) - 8.0, left);
        }
        rig.same(rig.x(pusher), 114.0);
        rig.near(rig.x(rider), 144.0, 0.01);
        assert!(rig.get(pusher).on_wall() && rig.velocity(pusher).x == 0.0);
    });
}

#[test]
fn a_dry_run_pushes_crates_as_the_move_does() {
    from_above(|rig| {
        let pushed = add_crate(rig, 20.0, 8.0);
        let hero = rig.add(rig.standing(0.0, 7.0));
        let rehearsed = rig.world.check_move(hero, rig.vector((30.0, 0.0)), None).unwrap();
        rig.same(rig.x(pushed), 28.0);
        assert_eq!(rig.shift(hero, (30.0, 0.0)), rehearsed);
        rig.near(rig.x(pushed), 44.0, 0.001);
    });
}

#[test]
fn a_stack_rides_a_lift_and_a_row_is_pushed_by_a_wall() {
    in_every_frame(|rig| {
        let lift = rig.block(0.0, 0.0, 64.0, 8.0);
        let stack = [0.0, -16.0, -32.0].map(|feet| add_crate(rig, 20.0, feet));
        rig.floor(500.0);
        let (wall, row) = (
            rig.block(0.0, 400.0, 8.0, 100.0),
            [50.0, 30.0, 10.0].map(|x| add_crate(rig, x, 500.0)),
        );
        drive(rig, wall, (60.0, 0.0));
        for velocity in [(40.0, -120.0), (-40.0, 120.0)] {
            drive(rig, lift, velocity);
            assert_eq!(landings(&rig.steps(60)), 0);
            for (id, above) in stack.into_iter().zip([12.0, 28.0, 44.0]) {
                rig.near(
                    (place(rig, lift) - rig.centre(id)).distance((4.0, above).into()),
                    0.0,
                    0.01,
                );
            }
        }
        for (id, x) in row.into_iter().zip([168.0, 152.0, 136.0]) {
            rig.near(rig.x(id), x, 0.01);
        }
    });
}

#[test]
fn a_descending_block_crushes_and_never_pushes_into_the_floor() {
    in_every_frame(|rig| {
        let floor = rig.solid(Shape::segment(rig.point((-99.0, 0.0)), rig.point((99.0, 0.0))));
        let block = rig.block(-32.0, -50.2, 64.0, 32.0);
        drive(rig, block, (0.0, 30.0));
        let hero = rig.add(rig.standing(0.0, 0.0));
        rig.until(|rig| rig.get(hero).on_ceiling());
        assert!(rig.get(hero).on_floor());
        let mut events = rig.world.events().to_vec();
        for _ in 0..24 {
            events.extend(rig.steps(1));
            rig.same(rig.feet(hero), 0.0);
        }
        assert_eq!(
            events,
            [Event::Crushed { character: hero, by: block, against: Collider::Solid(floor) }]
        );
    });
}

#[test]
fn a_one_way_lift_leaves_its_rider_at_a_ceiling_unharmed() {
    in_every_frame(|rig| {
        rig.floor(-66.0);
        let lift = rig.solid(SolidDef { one_way: true, ..rig.rect(0.0, 0.0, 64.0, 8.0).into() });
        drive(rig, lift, (0.0, -60.0));
        let hero = rig.add(rig.standing(20.0, 0.0));
        let peak = rig.peak(hero, 90);
        rig.near(peak, -36.0, 0.3);
        assert!(rig.feet(hero) > 0.0 && !rig.get(hero).is_crushed());
    });
}
