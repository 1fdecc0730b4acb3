//! The same calls give the same bits, whatever runs them and however often they are rewound.

use crate::geometry::random_point;
use crate::rig::*;
use rand::RngExt;
use ressort::*;

/// A bit of everything, with enough bodies for several jobs.
fn busy_world(characters: usize, particles: usize, side: usize) -> (World, TileMapId) {
    let (mut rng, mut world) =
        (seeded(1), World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap());
    let mut symbol = |x, y| {
        if x % (side - 1) == 0 || y % (side - 1) == 0 {
            '#'
        } else {
            *b"##-/\\H".get(rng.random_range(0..50)).unwrap_or(&b'.') as char
        }
    };
    let lines: Vec<String> = (0..side).map(|y| (0..side).map(|x| symbol(x, y)).collect()).collect();
    let (map, half) = (TileMapDef::from_text(&lines, (16.0, 16.0)).unwrap(), side as f32 * 8.0);
    let map = world.add_tiles(TileMapDef { origin: Vec2::splat(-half), ..map }).unwrap();
    let mut place = || random_point(&mut rng, half - 30.0);
    for _ in 0..4 {
        let motion = Motion::Waypoints {
            points: vec![place(), place()],
            speed: 90.0,
            pause: 0.1,
            repeat: Repeat::Reverse,
        };
        world
            .add_solid(SolidDef { motion, ..Rect::from_centre(place(), (48.0, 8.0)).into() })
            .unwrap();
        world.add_zone(Shape::circle(place(), 60.0)).unwrap();
    }
    for _ in 0..characters {
        world
            .add_character(
                CharacterDef::new(Rect::from_centre(place(), (12.0, 14.0)))
                    .with_controller(Platformer::default()),
            )
            .unwrap();
    }
    let spray = (0..particles).map(|i| ParticleDef {
        velocity: place(),
        drag: (i % 2) as f32,
        ..ParticleDef::at(place())
    });
    world.add_particles(spray).unwrap();
    (world, map)
}

/// One tick of inputs, edits, births and deaths, which depend only on the tick.
fn play(world: &mut World, map: TileMapId) -> (u64, Vec<Event>, Vec<Handle>) {
    let (mut rng, mut made) = (seeded(world.ticks()), Vec::new());
    let ids: Vec<_> = world.characters().map(|(id, _)| id).collect();
    for &id in &ids {
        let input = Input {
            x: rng.random_range(-1.0..1.0),
            y: rng.random_range(-1.0..1.0),
            jump: rng.random(),
            dash: rng.random_bool(0.01),
        };
        world.set_input(id, input).unwrap();
    }
    world
        .set_tile(map, (rng.random_range(1..30), rng.random_range(1..30)), rng.random_range(0..3))
        .unwrap();
    world.remove(ids[rng.random_range(0..ids.len())]).unwrap();
    made.push(
        world.add_character(Shape::circle(random_point(&mut rng, 200.0), 6.0)).unwrap().into(),
    );
    made.push(world.add_particle(ParticleDef::at(random_point(&mut rng, 200.0))).unwrap().into());
    let events = world.step().to_vec();
    (world.state_hash(), events, made)
}

#[test]
fn threads_and_simd_levels_change_nothing() {
    let (world, map) = busy_world(2500, 9000, 96);
    let run = |workers: Workers| {
        let mut world = world.clone();
        world.set_workers(workers);
        (0..40).map(|_| play(&mut world, map)).collect::<Vec<_>>()
    };
    let alone = Workers::with_threads(1).unwrap();
    let reference = run(alone.clone());
    assert!(reference.iter().map(|(_, events, _)| events.len()).sum::<usize>() > 1000);
    for workers in alone
        .at_each_simd_level()
        .into_iter()
        .chain([2, 7].map(|count| Workers::with_threads(count).unwrap()))
    {
        assert!(run(workers.clone()) == reference, "{workers:?}");
    }
}

#[test]
fn rewinding_repeats_hashes_events_and_handles() {
    for solid in [false, true] {
        let (mut world, map) = busy_world(100, 200, 32);
        for x in (0..8).filter(|_| solid) {
            world
                .add_character(CharacterDef {
                    pushable: true,
                    ..Rect::new(x as f32 * 30.0, 0.0, 16.0, 16.0).into()
                })
                .unwrap();
        }
        for _ in 0..30 {
            let saved = world.snapshot();
            let first: Vec<_> = (0..8).map(|_| play(&mut world, map)).collect();
            let mut elsewhere = World::new(WorldDef::default()).unwrap();
            for world in [&mut world, &mut elsewhere] {
                world.restore(&saved);
                // A query builds an index, which must not show.
                world.query_point((0.0, 0.0), Filter::default()).unwrap();
                assert!((0..8).map(|_| play(world, map)).eq(first.iter().cloned()));
            }
        }
    }
}

#[test]
fn the_hash_notices_each_kind_of_change() {
    let (world, map) = busy_world(2, 2, 32);
    let (hero, ball, solid) = (
        world.characters().next().unwrap().0,
        world.particles().next().unwrap().0,
        world.solids().next().unwrap().0,
    );
    type Change<'a> = &'a dyn Fn(&mut World) -> Result<()>;
    let changes: [Change; 7] = [
        &|_| Ok(()),
        &|world| world.set_tile(map, (0, 0), 0),
        &|world| world.set_tile_kind(map, 1, Role::OneWay),
        &|world| world.set_input(hero, Input { jump: true, ..Input::default() }),
        &|world| world.apply_impulse(ball, (0.001, 0.0)),
        &|world| world.set_motion(solid, Motion::Still),
        &|world| world.set_gravity((0.0, 901.0)),
    ];
    let hashes = changes.map(|change| {
        let mut world = world.clone();
        change(&mut world).unwrap();
        world.state_hash()
    });
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), changes.len());
}

#[test]
fn a_snapshot_costs_what_moves_and_not_the_map() {
    let (mut world, map) = busy_world(800, 0, 512);
    world.steps(30);
    let saving = allocation_counter::measure(|| drop(world.snapshot()));
    assert!(saving.bytes_total <= 800 * 128, "{saving:?}");
    let _saved = world.snapshot();
    let editing = allocation_counter::measure(|| world.set_tile(map, (100, 100), 9).unwrap());
    assert!(editing.bytes_total < 40_000, "{editing:?}");
}

#[test]
fn a_steady_step_allocates_nothing() {
    let mut world = World::new(WorldDef::with_gravity((0.0, 900.0))).unwrap();
    world
        .add_tiles(
            TileMapDef::from_text(&[r"#........#", r"#../##\..#", r"##########"], (16.0, 16.0))
                .unwrap(),
        )
        .unwrap();
    let bouncer = CharacterDef {
        response: Response::Bounce,
        velocity: Vec2::new(90.0, 0.0),
        ..Rect::new(20.0, 0.0, 4.0, 4.0).into()
    };
    world.add_character(bouncer).unwrap();
    world
        .add_particles((0..50).map(|i| ParticleDef {
            solid: false,
            bounce: 1.0,
            radius: 1.0,
            ..ParticleDef::at((20.0 + i as f32, 0.0))
        }))
        .unwrap();
    world.add_zone(Rect::new(-1e4, -1e4, 2e4, 1e7)).unwrap();
    let mut list = DrawList::default();
    let mut run = || {
        for _ in 0..600 {
            world.step();
            world.draw(&mut list, None);
        }
    };
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}
