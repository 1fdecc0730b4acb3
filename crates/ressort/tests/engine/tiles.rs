//! Moving against tiles: contact is flush, seams do not exist, and nothing tunnels.

use crate::rig::*;
use glam::DVec2;
use rand::RngExt;
use ressort::*;

/// Each expected row comes from a resolver that works by penetration depth, not by sweeps.
fn tutorial_walk(rate: f64) {
    in_every_frame_at(rate, 2.0 * rate * rate, |rig| {
        rig.tiles_at(&include_str!("data/level.txt").lines().collect::<Vec<_>>(), 25.0, (0.0, 0.0));
        let def = CharacterDef::new(rig.rect(25.0, 100.0, 25.0, 25.0));
        let hero = rig.add(CharacterDef { max_fall_speed: Some(rig.length(20.0 * rate)), ..def });
        let rows = include_str!("data/walk.csv").lines().skip(1);
        assert_eq!(rows.clone().count(), 900);
        for row in rows {
            let row: Vec<f64> = row.split(',').map(|field| field.parse().unwrap()).collect();
            let fall = if row[2] == 1.0 { -20.0 * rate } else { rig.velocity(hero).y };
            rig.launch(hero, (5.0 * rate * row[1], fall));
            rig.world.step();
            let error = rig.centre(hero) - 12.5 - DVec2::new(row[3], row[4]);
            assert!(error.abs().max_element() <= 0.01, "step {} is off by {error}", row[0]);
        }
    });
}

#[test]
fn the_tutorial_walk_matches_at_one_tick_a_second() {
    tutorial_walk(1.0);
}

#[test]
fn the_tutorial_walk_matches_at_thirty_ticks_a_second() {
    tutorial_walk(30.0);
}

#[test]
fn walking_a_floor_never_catches_on_a_seam() {
    for (discs, solids) in [(false, false), (true, false), (false, true), (true, true)] {
        in_every_frame(|rig| {
            if solids {
                (0..200).for_each(|i| _ = rig.block(f64::from(i) * 16.0, 100.0, 16.0, 16.0));
            } else {
                rig.tiles_at(&["#".repeat(200)], 16.0, (0.0, 100.0));
            }
            let offsets = if discs || solids { 4 } else { 64 };
            for (speed, offset) in
                [30.0, 61.7, 240.0].into_iter().flat_map(|s| (0..offsets).map(move |o| (s, o)))
            {
                let x = 8.0 + f64::from(offset) / f64::from(offsets);
                let def =
                    if discs { rig.disc((x, 93.0), 7.0).into() } else { rig.standing(x, 100.0) };
                let hero = rig.add(def);
                rig.launch(hero, (speed, 0.0));
                rig.world.step();
                let (height, velocity) = (rig.get(hero).position().y, rig.get(hero).velocity());
                rig.same(rig.feet(hero), 100.0);
                while rig.x(hero) < 3180.0 {
                    assert_eq!(rig.world.step(), []);
                    let now = rig.get(hero);
                    assert_eq!(
                        (now.position().y, now.velocity(), now.on_wall()),
                        (height, velocity, false)
                    );
                    assert_eq!(now.floor_normal(), Some(rig.world.up()));
                }
                rig.world.remove(hero).unwrap();
            }
        });
    }
}

#[test]
fn pushing_into_a_wall_does_not_shorten_a_jump_or_find_a_floor() {
    in_every_frame(|rig| {
        rig.tiles(&[["..#"; 10].as_slice(), &["###"]].concat());
        let def = CharacterDef::new(rig.rect(16.0, 144.0, 16.0, 16.0));
        let hero = rig.add(def.with_controller(rig.runner(100.0)));
        rig.hold(hero, (1.0, 0.0), true);
        let mut peak = f64::MAX;
        for _ in 0..60 {
            rig.world.step();
            peak = peak.min(rig.feet(hero));
            assert!(rig.get(hero).on_wall());
            assert_eq!(rig.get(hero).on_floor(), rig.feet(hero) > 159.99);
        }
        rig.near(peak, 110.0, 0.01);
        assert!(rig.get(hero).on_floor());
    });
}

#[test]
fn a_box_fits_a_shaft_and_a_tunnel_of_its_own_size() {
    in_every_frame(|rig| {
        rig.tiles(&[
            "#..#######",
            "#..#######",
            "#..#######",
            "#..#######",
            "#........#",
            "#........#",
            "##########",
        ]);
        let hero = rig.add(rig.rect(16.0, -40.0, 32.0, 32.0));
        rig.steps(60);
        rig.same(rig.feet(hero), 96.0);
        for _ in 0..90 {
            rig.walk(hero, 100.0);
            rig.world.step();
        }
        rig.same(rig.x(hero), 128.0);
        rig.same(rig.feet(hero), 96.0);
    });
}

#[test]
fn a_fast_launch_stops_at_a_thin_ceiling() {
    in_every_frame(|rig| {
        let map = rig.tiles(&["####"]);
        let hero = rig.add(rig.standing(24.0, 70.0));
        rig.launch(hero, (0.0, -5000.0));
        let events = rig.steps(1);
        rig.same(rig.feet(hero), 30.0);
        assert!(rig.get(hero).on_ceiling());
        assert_eq!(rig.velocity(hero).y, 0.0);
        let [Event::Hit { hit, speed, .. }] = events[..] else { panic!("{events:?}") };
        assert_eq!(hit.cell(), Some(rig.cell(map, (24.0, 8.0))));
        rig.near(f64::from(speed / rig.length(1.0)), 4985.0, 0.01);
    });
}

#[test]
fn a_spawn_in_the_floor_rises_out_with_no_launch() {
    in_every_frame(|rig| {
        rig.floor(100.0);
        let hero = rig.add(rig.standing(31.0, 103.0));
        for _ in 0..3 {
            rig.world.step();
            rig.same(rig.feet(hero), 100.0);
            rig.same(rig.x(hero), 31.0);
            assert!(rig.get(hero).on_floor() && rig.velocity(hero) == DVec2::ZERO);
        }
    });
}

#[test]
fn a_spawn_deep_in_a_block_is_reported_once_and_stays_slow() {
    in_every_frame(|rig| {
        rig.tiles(&["##########"; 10]);
        let hero = rig.add(rig.standing(80.0, 87.0));
        assert_eq!(rig.steps(600), [Event::Embedded { character: hero }]);
        assert!(rig.get(hero).is_embedded() && rig.velocity(hero).length() < 16.0);
        rig.same(rig.feet(hero), 87.0);
    });
}

#[test]
fn feet_a_rounding_error_inside_the_floor_are_grounded() {
    in_every_frame(|rig| {
        rig.floor(144.0);
        let hero = rig.add(rig.rect(3.0, 144.0 - 13.3 + rig.rounding() / 2.0, 12.0, 13.3));
        for _ in 0..60 {
            rig.walk(hero, 50.0);
            assert_eq!(rig.world.step(), []);
            assert!(rig.get(hero).on_floor());
        }
        rig.near(rig.x(hero), 59.0, 0.001);
    });
}

#[test]
fn standing_still_is_grounded_on_every_tick() {
    in_every_frame(|rig| {
        rig.floor(100.0);
        let hero = rig.add(rig.standing(0.0, 100.0));
        for _ in 0..600 {
            rig.world.step();
            assert!(rig.get(hero).on_floor());
            rig.launch(hero, (0.0, 0.0));
        }
    });
}

#[test]
fn every_border_of_a_map_holds() {
    in_every_frame(|rig| {
        let (wall, inside) = ("#".repeat(20), format!("#{}#", ".".repeat(18)));
        rig.tiles(&[vec![wall.clone()], vec![inside; 8], vec![wall]].concat());
        let hero = rig.add(rig.standing(100.0, 100.0));
        for (delta, end) in
            [((9e3, 0.0), (298.0, 93.0)), ((0.0, -9e3), (298.0, 23.0)), ((-9e3, 0.0), (22.0, 23.0))]
        {
            assert_eq!(rig.shift(hero, delta).hits().len(), 1);
            rig.same(rig.centre(hero).distance(end.into()), 0.0);
        }
        rig.steps(60);
        rig.same(rig.feet(hero), 144.0);
    });
}

#[test]
fn leaving_a_map_with_no_border_is_no_error() {
    in_every_frame(|rig| {
        rig.tiles(&["...", "###"]);
        let hero = rig.add(rig.standing(24.0, 16.0));
        rig.launch(hero, (-200.0, 0.0));
        rig.steps(600);
        rig.near(rig.x(hero), -1976.0, 0.01);
        assert!(rig.feet(hero) > 40_000.0);
    });
}

#[test]
fn an_edit_counts_at_once_on_a_map_of_any_size() {
    for side in [32, 1024, 1 << 20] {
        let mut world = World::new(WorldDef::default()).unwrap();
        let mut map = None;
        let memory = allocation_counter::measure(|| {
            map = world.add_tiles(TileMapDef::empty((side, side), (1.0, 2.0))).ok();
        });
        assert!(memory.bytes_max < 10 << 20);
        let (map, last) = (map.unwrap(), side as i32 - 1);
        let hero = world.add_character(Rect::new(last as f32 - 5.0, 0.5, 1.0, 1.0)).unwrap();
        for value in [1, 0, 7] {
            world.set_tile(map, (last, 0), value).unwrap();
            let moved = world.check_move(hero, (9.0, 0.0), None).unwrap();
            assert_eq!(
                moved.hits().first().and_then(Hit::cell),
                (value > 0).then_some(IVec2::new(last, 0))
            );
            assert_eq!(world.tiles(map).unwrap().get((last, 0)), value);
        }
    }
}

#[test]
fn a_map_holds_what_was_put_in_it() {
    let mut rng = seeded(3);
    let mut rows: Vec<Vec<i32>> =
        (0..70).map(|_| (0..90).map(|_| rng.random_range(-1..3)).collect()).collect();
    let mut world = World::new(WorldDef::default()).unwrap();
    let map = world.add_tiles(TileMapDef::from_rows(&rows, (2.0, 3.0))).unwrap();
    for _ in 0..20_000 {
        let (x, y, value) =
            (rng.random_range(0..90), rng.random_range(0..70), rng.random_range(-9..3).max(0));
        rows[y as usize][x as usize] = value;
        world.set_tile(map, (x, y), value).unwrap();
    }
    let (tiles, mut listed) = (world.tiles(map).unwrap(), vec![vec![0; 90]; 70]);
    tiles
        .each_tile(tiles.bounds(), |cell, value| listed[cell.y as usize][cell.x as usize] += value);
    assert_eq!(listed, rows);
    let solid = world.query_box(tiles.bounds(), Filter::default()).unwrap();
    assert_eq!(solid.len(), rows.concat().iter().filter(|&&value| value > 0).count());
}

#[test]
fn each_response_ends_where_it_should_and_a_dry_run_changes_nothing() {
    from_above(|rig| {
        let map = rig.tiles(&["..#.#"; 8]);
        let ends = [
            (Response::Slide, (26.0, 68.0), 1),
            (Response::Stop, (26.0, 16.0), 1),
            (Response::Bounce, (-78.0, 68.0), 1),
            (Response::Cross, (130.0, 68.0), 6),
        ];
        for (response, end, hits) in ends {
            let hero = rig.add(rig.standing(10.0, 15.0));
            let (delta, hash) = (rig.vector((120.0, 60.0)), rig.world.state_hash());
            let rehearsed = rig.world.check_move(hero, delta, Some(response)).unwrap();
            assert_eq!(rig.world.state_hash(), hash);
            let moved = rig.world.move_character_as(hero, delta, response).unwrap();
            assert_eq!(moved, rehearsed);
            rig.near(rig.centre(hero).distance(end.into()), 0.0, rig.rounding());
            assert_eq!(moved.hits().len(), hits);
            let first = moved.hits()[0];
            assert_eq!(rig.read_normal(first.normal), DVec2::NEG_X);
            rig.same(rig.read_point(first.point).x, 32.0);
            assert_eq!(first.cell().unwrap().x, rig.cell(map, (40.0, 8.0)).x);
        }
    });
}

#[test]
fn masks_choose_which_maps_and_solids_block() {
    let mut world = World::new(WorldDef::default()).unwrap();
    let wall = |x: f32, layers| TileMapDef {
        origin: Vec2::new(x, -5.0),
        layers,
        ..TileMapDef::from_rows(&[[1]], (3.0, 40.0))
    };
    world.add_tiles(wall(20.0, 1)).unwrap();
    world.add_tiles(wall(30.5, 2)).unwrap();
    let solid =
        world.add_solid(SolidDef { layers: 4, ..Rect::new(40.0, -5.0, 1.0, 40.0).into() }).unwrap();
    for (mask, stop) in [(7, 20.0), (6, 30.5), (4, 40.0), (8, 102.0)] {
        let hero = world
            .add_character(CharacterDef { mask, ..Rect::new(0.0, 0.0, 2.0, 2.0).into() })
            .unwrap();
        let hits: Vec<_> = (0..50)
            .flat_map(|_| world.move_character(hero, (2.0, 0.0)).unwrap().hits().to_vec())
            .collect();
        assert_eq!(world.character(hero).unwrap().rect().max().x, stop);
        assert_eq!(hits.iter().any(|hit| hit.collider == Collider::Solid(solid)), mask == 4);
    }
}

/// The same blocks as tiles and as solids go through different code.
#[test]
fn tiles_and_solids_agree_and_nothing_enters_or_crosses_them() {
    for seed in 0..60 {
        let mut rng = seeded(seed);
        let cell = Vec2::new(rng.random_range(3.0..30.0), rng.random_range(3.0..30.0));
        let origin = Vec2::new(rng.random_range(-900.0..900.0), rng.random_range(-900.0..900.0));
        let wall = |x, y| x % 23 == 0 || y % 23 == 0;
        let rows: Vec<Vec<i32>> = (0..24)
            .map(|y| (0..24).map(|x| i32::from(wall(x, y) || rng.random_bool(0.12))).collect())
            .collect();
        let [mut tiled, mut built] = [(); 2].map(|()| World::new(WorldDef::default()).unwrap());
        let map =
            tiled.add_tiles(TileMapDef { origin, ..TileMapDef::from_rows(&rows, cell) }).unwrap();
        let (map, mut blocks) = (tiled.tiles(map).unwrap().clone(), Vec::new());
        map.each_tile(map.bounds(), |at, _| blocks.push(map.cell_rect(at)));
        blocks.iter().for_each(|&block| _ = built.add_solid(block).unwrap());
        let size = cell * Vec2::new(rng.random_range(0.05..1.8), rng.random_range(0.05..1.8));
        let is_free = |rect: Rect| !blocks.iter().any(|block| block.overlaps(&rect.grown(-0.004)));
        let start = std::iter::repeat_with(|| Rect {
            min: origin
                + cell * Vec2::new(rng.random_range(1.0..21.0), rng.random_range(1.0..21.0)),
            size,
        })
        .find(|&rect| is_free(rect.grown(0.1)))
        .unwrap();
        let (a, b) = (tiled.add_character(start).unwrap(), built.add_character(start).unwrap());
        for _ in 0..400 {
            let reach = 10f32.powf(rng.random_range(-2.0..1.3));
            let delta =
                cell * reach * Vec2::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0));
            let from = tiled.character(a).unwrap().position();
            built.teleport(b, from).unwrap();
            let (ours, theirs) =
                (tiled.move_character(a, delta).unwrap(), built.move_character(b, delta).unwrap());
            assert!(
                is_free(Rect::from_centre(ours.position, size))
                    && is_free(Rect::from_centre(theirs.position, size))
            );
            let first = ours.hits().first().map_or(delta.length(), |hit| hit.distance);
            for sample in 0..40 {
                let at = from + delta.normalize() * first * sample as f32 / 40.0;
                assert!(is_free(Rect::from_centre(at, size)), "seed {seed} crosses a block");
            }
            // After a second contact the two may choose differently between equal ways on.
            if ours.hits().len() < 2 && theirs.hits().len() < 2 {
                assert!(
                    ours.position.distance(theirs.position) < 0.02,
                    "seed {seed}: {ours:?} {theirs:?}"
                );
            }
        }
    }
}

#[test]
fn rooms_block_wrap_or_report_their_sides() {
    from_above(|rig| {
        for edge in [Edge::Block, Edge::Wrap, Edge::Leave] {
            let mut rig = rig.fork();
            rig.world.set_room(Room::new(rig.rect(0.0, 0.0, 100.0, 100.0), edge)).unwrap();
            let hero = rig.add(rig.standing(50.0, 57.0));
            rig.launch(hero, (120.0, 0.0));
            let events = rig.steps(40);
            let side = if rig.vector((1.0, 0.0)).x > 0.0 { Side::Right } else { Side::Left };
            match (edge, &events[..]) {
                (Edge::Block, [Event::Hit { hit, .. }]) => {
                    assert_eq!(hit.collider, Collider::RoomEdge)
                }
                _ => assert_eq!(events, [Event::LeftRoom { character: hero, side }]),
            }
            rig.near(rig.x(hero), [94.0, 30.0, 130.0][edge as usize], 0.001);
        }
    });
    in_every_frame(|rig| {
        rig.world.set_room(Room::new(rig.rect(0.0, 0.0, 100.0, 100.0), Edge::Leave)).unwrap();
        let character = rig.add(rig.standing(50.0, 50.0));
        assert_eq!(rig.steps(60), [Event::LeftRoom { character, side: Side::Bottom }]);
    });
}

#[test]
fn wrapping_never_puts_a_character_in_a_wall() {
    from_above(|rig| {
        rig.tiles(&["#....."; 4]);
        rig.world.set_room(Room::new(rig.rect(0.0, 0.0, 96.0, 64.0), Edge::Wrap)).unwrap();
        let hero = rig.add(rig.standing(50.0, 30.0));
        for _ in 0..60 {
            rig.launch(hero, (120.0, 0.0));
            assert_eq!(rig.world.step(), []);
        }
        rig.near(rig.x(hero), 96.0, 2.0);
    });
}
