//! The platformer controller, and the loop that feeds it.

use crate::rig::*;
use ressort::*;

#[test]
fn a_jump_has_its_height_and_time_at_any_tick_rate() {
    for rate in [10.0, 30.0, 60.0, 144.0, 1000.0] {
        in_every_frame_at(rate, 900.0, |rig| {
            rig.floor(0.0);
            let hero =
                rig.hero(0.0, 0.0, Platformer { jump_time: Some(0.42), ..rig.runner(100.0) });
            rig.hold(hero, (0.0, 0.0), true);
            let ticks = rig.until(|rig| rig.velocity(hero).y >= -0.01);
            rig.near(rig.feet(hero), -50.0, 0.005);
            assert!((f64::from(ticks) - 0.42 * rate).abs() <= 1.0);
        });
    }
}

#[test]
fn the_defaults_scale_with_the_character() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let hero = rig.hero(0.0, 0.0, Platformer::default());
        rig.hold(hero, (1.0, 0.0), true);
        let peak = rig.peak(hero, 60);
        rig.near(peak, -49.0, 0.005);
        rig.near(rig.velocity(hero).x, 117.6, 0.001);
    });
}

#[test]
fn a_tap_jumps_low_and_holding_longer_jumps_higher() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let heights = [0, 3, 6, 12].map(|held| {
            let hero = rig.hero(0.0, 0.0, rig.runner(100.0));
            rig.hold(hero, (0.0, 0.0), true);
            rig.steps(held);
            rig.hold(hero, (0.0, 0.0), false);
            -rig.peak(hero, 40)
        });
        rig.near(heights[0], 12.5, 0.005);
        rig.near(heights[3], 50.0, 0.005);
        assert!(heights.is_sorted_by(|a, b| a + 5.0 < *b), "{heights:?}");
    });
}

#[test]
fn a_jump_still_works_a_tenth_of_a_second_after_a_ledge() {
    for (late, works) in [(0, 1), (5, 1), (6, 0)] {
        in_every_frame(|rig| {
            rig.tiles(&["##"]);
            let hero = rig.hero(8.0, 0.0, rig.runner(100.0));
            rig.hold(hero, (1.0, 0.0), false);
            rig.until(|rig| !rig.get(hero).on_floor());
            rig.steps(late);
            rig.hold(hero, (1.0, 0.0), true);
            assert_eq!(jumps(&rig.steps(30)), works);
        });
    }
}

#[test]
fn a_press_a_tenth_of_a_second_before_landing_jumps() {
    for (early, works) in [(1, 1), (6, 1), (7, 0)] {
        in_every_frame(|rig| {
            rig.floor(0.0);
            let hero = rig.hero(0.0, -60.0, rig.runner(100.0));
            let fall = rig.fork().until(|rig| rig.get(hero).on_floor());
            rig.steps(fall - early);
            rig.hold(hero, (0.0, 0.0), true);
            assert_eq!(jumps(&rig.steps(120)), works);
        });
    }
}

#[test]
fn a_head_that_clips_a_corner_by_four_pixels_is_nudged_round_it() {
    for (overlap, clears) in [(0.5, true), (3.9, true), (4.5, false)] {
        in_every_frame(|rig| {
            rig.tiles(&["##..", "....", "....", "####"]);
            let hero = rig.hero(38.0 - overlap, 48.0, rig.runner(100.0));
            rig.hold(hero, (0.0, 0.0), true);
            let peak = rig.peak(hero, 30);
            rig.near(peak, if clears { -2.0 } else { 30.0 }, 0.005);
            rig.same(rig.x(hero), if clears { 38.0 } else { 38.0 - overlap });
        });
    }
}

#[test]
fn air_jumps_are_counted_and_given_back_on_landing() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let hero = rig.hero(0.0, 0.0, Platformer { air_jumps: 2, ..rig.runner(100.0) });
        for _ in 0..2 {
            let mut count = 0;
            for _ in 0..5 {
                rig.hold(hero, (0.0, 0.0), false);
                rig.hold(hero, (0.0, 0.0), true);
                count += jumps(&rig.steps(10));
            }
            assert_eq!(count, 3);
            rig.steps(120);
        }
    });
}

#[test]
fn a_wall_is_slid_down_slowly_and_jumped_off_from_three_pixels() {
    in_every_frame(|rig| {
        rig.tiles(&["#"; 40]);
        let agile = Platformer { wall_slide: true, wall_jump: true, ..rig.runner(100.0) };
        let [slider, near, far] = [22.0, 24.9, 25.2].map(|x| rig.hero(x, 20.0, agile.clone()));
        rig.hold(slider, (-1.0, 0.0), false);
        rig.steps(30);
        rig.near(rig.velocity(slider).y, 40.0, 0.001);
        rig.hold(slider, (-1.0, 0.0), true);
        [near, far].into_iter().for_each(|id| rig.hold(id, (0.0, 0.0), true));
        rig.steps(5);
        for id in [slider, near] {
            rig.near(rig.velocity(id).distance((125.0, -225.0).into()), 0.0, 0.01);
        }
        assert!(rig.velocity(far).y > 0.0);
    });
}

#[test]
fn a_dash_goes_straight_and_only_once_in_the_air() {
    in_every_frame(|rig| {
        let hero = rig.hero(0.0, 0.0, rig.runner(100.0));
        for dashes in [true, false] {
            rig.hold(hero, (1.0, 0.0), false);
            rig.world
                .set_input(hero, Input { dash: true, ..rig.input((1.0, 0.0), false) })
                .unwrap();
            assert_eq!(rig.steps(9).contains(&Event::Dashed { character: hero }), dashes);
            if dashes {
                rig.near(rig.centre(hero).distance((40.5, -7.0).into()), 0.0, 0.001);
            }
            rig.steps(5);
            rig.near(rig.velocity(hero).x, 100.0, 0.001);
        }
    });
}

#[test]
fn a_ladder_is_climbed_stood_on_and_gone_down() {
    for as_zones in [false, true] {
        in_every_frame(|rig| {
            let picture = ["##H##", "..H..", "..H..", "..H..", "-----"];
            rig.tiles(
                &picture
                    .map(|line| if as_zones { line.replace('H', ".") } else { line.to_owned() }),
            );
            for y in [0.0, 32.0].into_iter().filter(|_| as_zones) {
                rig.world
                    .add_zone(ZoneDef { ladder: true, ..rig.rect(32.0, y, 16.0, 32.0).into() })
                    .unwrap();
            }
            let hero = rig.hero(34.0, 64.0, rig.runner(100.0));
            rig.hold(hero, (0.0, -1.0), false);
            rig.steps(30);
            rig.hold(hero, (0.0, 0.0), false);
            rig.steps(30);
            assert!(rig.get(hero).is_climbing());
            rig.near(rig.feet(hero), 34.0, 0.001);

            rig.hold(hero, (0.0, -1.0), false);
            let peak = rig.peak(hero, 60);
            rig.near(peak, 0.0, 0.001);
            assert!(rig.get(hero).on_floor() && !rig.get(hero).is_climbing());

            rig.world.teleport(hero, rig.point((46.0, -7.0))).unwrap();
            rig.hold(hero, (0.0, 1.0), false);
            rig.steps(120);
            rig.same(rig.feet(hero), 64.0);
            assert!(rig.get(hero).on_floor() && !rig.get(hero).is_climbing());

            // One that is not holding on falls past every rung.
            let faller = rig.hero(40.0, 20.0, rig.runner(100.0));
            rig.steps(60);
            rig.same(rig.feet(faller), 64.0);
        });
    }
}

#[test]
fn every_frame_rate_gives_the_same_ticks_and_loses_no_press() {
    let play = |frames_a_second: u32| {
        let mut rig = Rig {
            world: World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap(),
            frame: FRAMES[0],
        };
        rig.floor(0.0);
        let hero = rig.hero(0.0, 0.0, Platformer::default());
        let (mut hashes, mut jumped) = (std::collections::BTreeMap::new(), 0);
        for frame in 0..4 * frames_a_second {
            // The button is down for less than any frame.
            rig.hold(hero, (1.0, 0.0), frame % frames_a_second == 0);
            rig.hold(hero, (1.0, 0.0), false);
            let before = rig.world.ticks();
            let stalls = frame == frames_a_second * 3 + 2;
            jumped += jumps(
                rig.world.advance(if stalls { 0.5 } else { 1.0 / frames_a_second as f32 }).unwrap(),
            );
            assert!(rig.world.ticks() - before <= 15 && (0.0..1.0).contains(&rig.world.blend()));
            if rig.world.ticks() > before {
                hashes.insert(rig.world.ticks(), rig.world.state_hash());
            }
        }
        assert_eq!(jumped, 4);
        hashes
    };
    let reference = play(60);
    for hashes in [30, 144, 240].map(play) {
        let shared: Vec<_> =
            hashes.iter().filter_map(|(tick, hash)| Some(hash == reference.get(tick)?)).collect();
        assert!(shared.len() > 100 && shared.iter().all(|&same| same));
    }
}

#[test]
fn drawing_blends_the_last_two_ticks() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let velocity = Vec2::new(60.0, 0.0);
    world.add_character(CharacterDef { velocity, ..Rect::new(0.0, 0.0, 2.0, 2.0).into() }).unwrap();
    world.add_particle(ParticleDef { velocity, solid: false, ..ParticleDef::default() }).unwrap();
    world
        .add_solid(SolidDef {
            motion: Motion::Velocity(velocity),
            ..Rect::new(0.0, 90.0, 2.0, 2.0).into()
        })
        .unwrap();
    world.advance(3.25 / 60.0).unwrap();
    let mut list = DrawList::default();
    world.draw(&mut list, None);
    for x in [
        list.characters.boxes[0].0.min.x,
        list.particles.discs[0].0.x,
        list.terrain.boxes[0].0.min.x,
    ] {
        assert!((x - 2.25).abs() < 1e-5);
    }
    world.draw(&mut list, Some(Rect::new(0.0, 50.0, 99.0, 99.0)));
    assert_eq!(list.layers().map(|layer| layer.boxes.len() + layer.discs.len()), [0, 1, 0, 0, 0]);
}
