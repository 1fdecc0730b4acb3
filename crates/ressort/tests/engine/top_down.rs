//! Walking as seen from above.

use crate::rig::*;
use glam::DVec2;
use ressort::*;

fn walker(rig: &Rig, shape: impl Into<Shape>) -> CharacterDef {
    CharacterDef::new(shape)
        .with_controller(TopDown { speed: Some(rig.length(80.0)), ..TopDown::default() })
}

fn both_shapes(rig: &Rig, (x, y): Point) -> [CharacterDef; 2] {
    [walker(rig, rig.rect(x - 6.0, y - 7.0, 12.0, 14.0)), walker(rig, rig.disc((x, y), 6.0))]
}

fn tick(rig: &mut Rig, id: CharacterId) -> DVec2 {
    let before = rig.centre(id);
    rig.world.step();
    rig.centre(id) - before
}

#[test]
fn a_diagonal_is_no_faster_and_a_half_lean_is_half_as_fast() {
    in_every_frame(|rig| {
        let eight_way =
            TopDown { speed: Some(rig.length(80.0)), eight_way: true, ..TopDown::default() };
        let cases = [
            ((1.0, 1.0), 80.0, (56.569, 56.569)),
            ((0.5, 0.0), 40.0, (80.0, 0.0)),
            ((0.2, -0.6), 50.596, (0.0, -80.0)),
        ];
        for (stick, distance, snapped) in cases {
            let free = rig.add(walker(rig, rig.disc((0.0, 0.0), 6.0)));
            let rounded = rig.add(
                CharacterDef::new(rig.disc((0.0, 0.0), 6.0)).with_controller(eight_way.clone()),
            );
            [free, rounded].into_iter().for_each(|id| rig.hold(id, stick, false));
            rig.steps(60);
            rig.near(rig.centre(free).length(), distance, 0.001);
            rig.near(rig.centre(rounded).distance(snapped.into()), 0.0, 0.001);
        }
    });
}

#[test]
fn an_idle_character_does_not_follow_one_that_backs_off() {
    for (x, y) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        from_above(|rig| {
            let [a, b] = [(-40.0 * x, -40.0 * y), (0.0, 0.0)]
                .map(|at| rig.add(CharacterDef { solid: true, ..both_shapes(rig, at)[0].clone() }));
            rig.hold(a, (x, y), false);
            rig.steps(60);
            rig.same(rig.centre(a).length(), if x == 0.0 { 14.0 } else { 12.0 });
            rig.hold(a, (-x, -y), false);
            rig.steps(60);
            rig.same(rig.centre(b).length(), 0.0);
            assert!(rig.centre(a).length() > 90.0);
        });
    }
}

#[test]
fn a_corner_holds_still_and_lets_go_at_once() {
    for (degrees, heading) in [30.0f64, 60.0, 120.0]
        .into_iter()
        .flat_map(|d| [0.0, 0.3, std::f64::consts::FRAC_PI_2].map(|h| (d, h)))
    {
        from_above(|rig| {
            let (ahead, half) = (DVec2::from_angle(heading), degrees.to_radians() / 2.0);
            let arm = |angle: f64| (DVec2::from_angle(angle).rotate(ahead) * -200.0).into();
            rig.solid(Shape::chain(rig.points(&[arm(half), (0.0, 0.0), arm(-half)])));
            for def in both_shapes(rig, (ahead * -90.0 + ahead.perp() * 9.0).into()) {
                let hero = rig.add(def);
                rig.hold(hero, ahead.into(), false);
                rig.steps(240);
                assert!(rig.centre(hero).length() < 40.0);
                for _ in 0..60 {
                    let moved = tick(rig, hero).length();
                    rig.near(moved, 0.0, 0.001);
                }
                rig.hold(hero, (-ahead).into(), false);
                let moved = tick(rig, hero).length();
                rig.near(moved, 80.0 / 60.0, 0.001);
            }
        });
    }
}

#[test]
fn the_inside_of_a_ring_of_segments_is_slid_along_and_never_left() {
    from_above(|rig| {
        let ring: Vec<Point> = (0..50)
            .map(|i| {
                (DVec2::from_angle(f64::from(i) * std::f64::consts::TAU / 50.0 + 0.01) * 100.0)
                    .into()
            })
            .collect();
        rig.solid(Shape::closed_chain(rig.points(&ring)));
        for def in both_shapes(rig, (80.0, 0.0)) {
            let (hero, mut walked) = (rig.add(def), 0.0);
            for _ in 0..1200 {
                let outward = rig.centre(hero).normalize();
                rig.hold(hero, (outward + outward.perp()).normalize().into(), false);
                let moved = tick(rig, hero).length();
                assert!(moved > 0.7 && moved < 80.0 / 60.0 + 0.01, "moved {moved}");
                assert!(rig.centre(hero).length() < 94.01);
                walked += moved;
            }
            assert!(walked > 1000.0);
        }
    });
}

#[test]
fn a_near_miss_is_eased_through_a_door_and_a_wide_one_is_not() {
    for as_solids in [false, true] {
        from_above(|rig| {
            if as_solids {
                [0.0, 48.0].into_iter().for_each(|x| _ = rig.block(x, 0.0, 32.0, 16.0));
            } else {
                rig.tiles(&["##.##"]);
            }
            for (x, passes) in [(34.0, true), (46.5, true), (28.0, false)] {
                let hero = rig.add(both_shapes(rig, (x, 40.0))[0].clone());
                rig.hold(hero, (0.0, -1.0), false);
                assert!((0..60).all(|_| tick(rig, hero).length() < 80.0 / 60.0 + 0.01));
                assert_eq!(rig.centre(hero).y < -7.0, passes, "from {x} to {}", rig.centre(hero));
                rig.near(rig.x(hero), if passes { x.clamp(38.0, 42.0) } else { x }, 0.001);
            }
        });
    }
}

#[test]
fn one_that_is_thrown_slides_as_far_as_its_braking_allows() {
    from_above(|rig| {
        let id = rig.add(walker(rig, rig.rect(-6.0, -6.0, 12.0, 12.0)));
        rig.launch(id, (400.0, 0.0));
        rig.steps(60);
        rig.near(rig.x(id), (400.0 * 400.0 - 80.0 * 80.0) / (2.0 * 720.0), 4.0);
        assert_eq!(rig.velocity(id), DVec2::ZERO);
    });
}
