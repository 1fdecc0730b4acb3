//! Characters that swim, and those that ask for fields.

use crate::rig::*;
use crate::support::crashes;
use ressort::*;

#[test]
fn a_platformer_floats_dives_swims_along_and_jumps_out() {
    in_every_frame(|rig| {
        rig.sea();
        rig.block(200.0, -16.0, 400.0, 400.0);
        let hero = rig.hero(0.0, -100.0, rig.runner(100.0));
        rig.steps(600);
        assert!(rig.get(hero).is_swimming());
        rig.near(rig.feet(hero), 10.5, 0.05);

        rig.hold(hero, (0.0, 1.0), false);
        rig.steps(60);
        rig.near(rig.velocity(hero).y, 60.0, 0.01);
        rig.hold(hero, (1.0, 0.0), false);
        rig.steps(30);
        rig.near(rig.velocity(hero).x, 60.0, 0.01);

        rig.until(|rig| rig.get(hero).on_wall());
        rig.hold(hero, (1.0, 0.0), true);
        let events = rig.steps(120);
        assert_eq!((jumps(&events), landings(&events)), (1, 1));
        assert!(!rig.get(hero).is_swimming());
        rig.near(rig.feet(hero), -16.0, 0.01);

        rig.world.teleport(hero, rig.point((0.0, 100.0))).unwrap();
        rig.hold(hero, (0.0, 0.0), true);
        assert!(rig.peak(hero, 180) < -30.0, "a held jump swims up and leaps");
    });
}

#[test]
fn a_heavy_platformer_walks_the_bottom_and_can_swim_up() {
    in_every_frame(|rig| {
        rig.sea();
        rig.floor(100.0);
        let hero = rig.add(CharacterDef {
            density: 3.0,
            ..rig.standing(0.0, 0.0).with_controller(rig.runner(100.0))
        });
        rig.steps(200);
        assert!(rig.get(hero).on_floor());
        rig.hold(hero, (0.0, -1.0), false);
        assert!(rig.peak(hero, 200) < 14.0);
    });
}

#[test]
fn wading_keeps_a_platformer_on_its_feet_and_draining_ends_a_swim() {
    in_every_frame(|rig| {
        let sea = rig.sea();
        rig.floor(4.0);
        let (wader, swimmer) =
            (rig.hero(0.0, 4.0, rig.runner(100.0)), rig.hero(0.0, 300.0, rig.runner(100.0)));
        rig.hold(wader, (1.0, 0.0), false);
        for _ in 0..30 {
            rig.world.step();
            assert!(rig.get(wader).on_floor() && !rig.get(wader).is_swimming());
        }
        assert!(rig.get(swimmer).is_swimming());
        rig.world.remove(sea).unwrap();
        rig.steps(60);
        assert!(!rig.get(swimmer).is_swimming() && rig.velocity(swimmer).y > 400.0);
    });
}

#[test]
fn a_current_carries_swimmers_and_waders() {
    in_every_frame(|rig| {
        let river = WaterDef {
            current: rig.vector((40.0, 0.0)),
            ..rig.rect(-500.0, 0.0, 1000.0, 500.0).into()
        };
        rig.world.add_water(river).unwrap();
        let swimmer = rig.hero(0.0, 400.0, rig.runner(100.0));
        let wader = rig.add(rig.standing(0.0, 100.0).with_controller(TopDown::default()));
        rig.steps(60);
        [swimmer, wader].into_iter().for_each(|id| rig.near(rig.velocity(id).x, 40.0, 0.01));
    });
}

#[test]
fn only_characters_that_ask_feel_wind_and_it_ends_with_the_region() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let wind = rig
            .world
            .add_region(RegionDef { wind: rig.vector((200.0, 0.0)), ..RegionDef::default() })
            .unwrap();
        let controllers = [Controller::from(rig.runner(100.0)), TopDown::default().into()];
        let [deaf, feeling] = [false, true].map(|feels_fields| {
            controllers.clone().map(|it| {
                rig.add(CharacterDef { feels_fields, ..rig.standing(0.0, 0.0).with_controller(it) })
            })
        });
        rig.steps(60);
        deaf.into_iter().for_each(|id| rig.same(rig.x(id), 0.0));
        feeling.into_iter().for_each(|id| rig.near(rig.velocity(id).x, 50.0, 0.01));
        rig.world.remove(wind).unwrap();
        rig.steps(30);
        feeling.into_iter().for_each(|id| rig.same(rig.velocity(id).x, 0.0));
    });
}

#[test]
fn an_updraught_lifts_a_platformer_only_if_it_beats_its_weight() {
    for (lift, rises) in [(800.0, false), (1200.0, true)] {
        in_every_frame(|rig| {
            rig.floor(0.0);
            rig.world
                .add_region(RegionDef {
                    acceleration: rig.vector((0.0, -lift)),
                    ..RegionDef::default()
                })
                .unwrap();
            let hero = rig.add(CharacterDef {
                feels_fields: true,
                ..rig.standing(0.0, 0.0).with_controller(rig.runner(100.0))
            });
            rig.steps(60);
            assert_eq!(rig.get(hero).on_floor(), !rises);
            rig.near(rig.feet(hero), if rises { -150.0 } else { 0.0 }, 0.1);
        });
    }
}

#[test]
fn a_character_that_asks_orbits_and_crashes() {
    from_above(|rig| {
        rig.attract(rig.planet((0.0, 0.0), 1e6, 20.0));
        let ship =
            rig.add(CharacterDef { feels_fields: true, ..rig.disc((100.0, 0.0), 5.0).into() });
        rig.launch(ship, (0.0, 100.0));
        assert_eq!(crashes(&rig.steps(3000)), 0);
        rig.near(rig.centre(ship).length(), 100.0, 1.0);
        rig.launch(ship, (0.0, 0.0));
        assert_eq!(crashes(&rig.steps(300)), 1);
        rig.near(rig.centre(ship).length(), 25.0, 0.01);
    });
}
