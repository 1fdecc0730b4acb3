//! Random players on random levels are never inside a solid without a crush, never through one,
//! and never stuck. `RESSORT_PLAY_TICKS` sets the length; the default is a short form.

use crate::geometry::{random_point, random_shape};
use crate::rig::*;
use glam::DVec2;
use rand::RngExt;
use ressort::*;

const TICKS_A_LEVEL: u32 = 2000;
const SIDE: usize = 24;

pub fn build_level(rig: &mut Rig, rng: &mut impl RngExt, moving: bool) {
    let mut symbol = |x, y| match x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0 {
        true => '#',
        false => *b"###--//\\\\H".get(rng.random_range(0..70)).unwrap_or(&b'.') as char,
    };
    let lines: Vec<String> = (0..SIDE).map(|y| (0..SIDE).map(|x| symbol(x, y)).collect()).collect();
    rig.tiles(&lines);
    let (scale, origin) = (rig.vector((1.0, 1.0)), rig.point((0.0, 0.0)));
    for index in 0..if moving { 14 } else { 10 } {
        let centre = random_point(rng, 160.0) + 192.0;
        let mut def = SolidDef::from(random_shape(rng, centre).scaled(scale).translated(origin));
        def.one_way = rng.random_bool(0.25);
        if index >= 10 {
            if rng.random() {
                def.shape = rig.rect(centre.x.into(), centre.y.into(), 48.0, 6.0).into();
            }
            let points =
                (0..3).map(|_| (random_point(rng, 150.0) + 192.0) * scale + origin).collect();
            def.motion = Motion::Waypoints {
                points,
                speed: rig.length(rng.random_range(20.0..250.0)),
                pause: 0.2,
                repeat: Repeat::Loop,
            };
        }
        rig.solid(def);
    }
}

/// The shape of a body, a little smaller.
fn core(rig: &Rig, def: &CharacterDef, centre: Vec2) -> Shape {
    let margin = rig.length(0.01 + 4.0 * rig.rounding());
    match def.shape {
        Shape::Circle { radius, .. } => Shape::circle(centre, radius - margin),
        _ => Rect::from_centre(centre, def.shape.bounds().size - 2.0 * margin).into(),
    }
}

pub fn free_place(rig: &Rig, rng: &mut impl RngExt) -> Vec2 {
    let places = std::iter::repeat_with(|| {
        rig.point((rng.random_range(30.0..350.0), rng.random_range(30.0..350.0)))
    });
    let is_free = |&at: &Vec2| {
        rig.world
            .query_box(Rect::from_centre(at, Vec2::splat(rig.length(24.0))), Filter::default())
            .unwrap()
            .is_empty()
    };
    places.take(10_000).find(is_free).expect("a level has some room")
}

fn add_player(rig: &mut Rig, rng: &mut impl RngExt, top_down: bool, solid: bool) -> CharacterId {
    let (at, size) = (free_place(rig, rng), (random_point(rng, 5.5) + 14.6) * rig.length(1.0));
    let shape = if rng.random_bool(0.3) {
        Shape::circle(at, size.x / 2.0)
    } else {
        Rect::from_centre(at, size).into()
    };
    let agile = Platformer {
        wall_jump: rng.random(),
        wall_slide: rng.random(),
        air_jumps: rng.random_range(0..2),
        ..rig.runner(rng.random_range(60.0..300.0))
    };
    let controller = if top_down { TopDown::default().into() } else { Controller::from(agile) };
    rig.add(CharacterDef {
        solid,
        pushable: solid && rng.random(),
        ..CharacterDef::new(shape).with_controller(controller)
    })
}

/// Where there is room beside a box, or a floor that is not steep, walking that way gets there.
fn assert_can_walk(rig: &Rig, id: CharacterId, context: &str) {
    let (player, centre, half) = (rig.get(id), rig.centre(id), rig.half(id));
    let is_free = |(x, y): Point, width: f64| {
        let (corner, size) = (centre - half + DVec2::new(x, y - rig.rounding()), 2.0 * half);
        let area = rig.rect(corner.x, corner.y, size.x + width, size.y + rig.rounding());
        let found = rig.world.query_box(area, Filter::default()).unwrap();
        found.iter().all(|&found| found == Collider::Character(id))
    };
    let walks =
        matches!(player.def().controller, Some(Controller::Platformer(_))) && player.on_floor();
    for way in [-1.0, 1.0f64].into_iter().filter(|_| matches!(player.def().shape, Shape::Box(_))) {
        let moved = rig.world.check_move(id, rig.vector((way * 2.0, 0.0)), None).unwrap();
        let raised = rig.rect(
            centre.x + way * 2.0 - half.x,
            centre.y - half.y - 2.2,
            2.0 * half.x,
            2.0 * half.y,
        );
        let landing = rig
            .world
            .cast_shape(&raised.into(), rig.vector((0.0, 2.2)), Filter::default())
            .unwrap();
        let is_steep = |hit: &Hit| (0.001..0.707).contains(&-rig.read_normal(hit.normal).y);
        let steep = moved.hits().iter().chain(&landing).any(is_steep);
        let left = (way * 2.1).min(0.0);
        if is_free((left, 0.0), 2.1) || (walks && !steep && is_free((left, -2.2), 2.1)) {
            let gone = rig.read_vector(moved.position - player.position()).x * way;
            assert!(gone > 1.9, "{context} is stuck: {moved:?}");
        }
    }
}

fn play_level(seed: u64) {
    let (mut rng, frame) = (seeded(seed), FRAMES[seed as usize % FRAMES.len()]);
    let (top_down, moving, solid) = (seed % 5 == 4, !seed.is_multiple_of(3), seed % 4 == 3);
    let gravity = frame.vector((0.0, if top_down { 0.0 } else { 900.0 }));
    let rig = &mut Rig { world: World::new(WorldDef::with_gravity(gravity)).unwrap(), frame };
    build_level(rig, &mut rng, moving);
    let players = [(); 4].map(|()| add_player(rig, &mut rng, top_down, solid));
    let sparks = [(); 4].map(|()| {
        let def = ParticleDef {
            solid: false,
            radius: rig.length(rng.random_range(0.5..5.0)),
            bounce: rng.random(),
            ..ParticleDef::at(free_place(rig, &mut rng))
        };
        rig.world.add_particle(def).unwrap()
    });
    let inside = |at: DVec2| at.min_element() > 16.0 && at.max_element() < (SIDE - 1) as f64 * 16.0;
    for tick in 0..TICKS_A_LEVEL {
        for id in players {
            if rng.random_bool(0.08) {
                let stick =
                    (f64::from(rng.random_range(-1..=1)), f64::from(rng.random_range(-1..=1)));
                rig.world
                    .set_input(
                        id,
                        Input { dash: rng.random_bool(0.1), ..rig.input(stick, rng.random()) },
                    )
                    .unwrap();
            }
        }
        if tick % 100 == 0 {
            sparks
                .iter()
                .for_each(|&id| rig.launch(id, random_point(&mut rng, 5000.0).as_dvec2().into()));
        }
        let before = players.map(|id| rig.get(id).position());
        let events = rig.steps(1);
        for (id, from) in players.into_iter().zip(before) {
            let (player, context) =
                (rig.get(id), format!("seed {seed}, tick {tick}: {id:?} at {}", rig.centre(id)));
            assert!(inside(rig.centre(id)), "{context} is out of the level");
            if player.is_crushed() {
                assert!(events.iter().any(
                    |event| matches!(event, Event::Crushed { character, .. } if *character == id)
                ));
                rig.world.teleport(id, free_place(rig, &mut rng)).unwrap();
                continue;
            }
            let walls = Filter { characters: solid, ..Filter::WALLS };
            let mut overlapped =
                rig.world.query_shape(&core(rig, &player.def(), player.position()), walls).unwrap();
            overlapped.retain(|&found| found != Collider::Character(id));
            assert!(
                overlapped.is_empty() && !player.is_embedded(),
                "{context} is in {overlapped:?}"
            );
            // The path of a tick is straight, or bends over a crest.
            let over = |at: Vec2| at + rig.world.up() * from.distance(player.position());
            let is_still = |hit: &Hit| !matches!(hit.collider, Collider::Solid(id) if *rig.world.solid(id).unwrap().motion() != Motion::Still);
            let crosses = |path: &[Vec2]| {
                path.windows(2).any(|leg| {
                    rig.world
                        .cast_ray_with(leg[0], leg[1], Filter::WALLS)
                        .unwrap()
                        .is_some_and(|hit| is_still(&hit))
                })
            };
            let to = player.position();
            assert!(
                !crosses(&[from, to]) || !crosses(&[from, over(from.midpoint(to)), to]),
                "{context} went through something"
            );
            if tick % 8 == 0 {
                assert_can_walk(rig, id, &context);
            }
        }
        for id in sparks {
            let spark = rig.world.particle(id).unwrap();
            assert!(
                inside(rig.read_point(spark.position())),
                "seed {seed}, tick {tick}: {id:?} is out of the level"
            );
            let core = Shape::circle(spark.position(), spark.radius() * 0.8);
            assert!(
                moving || rig.world.query_shape(&core, Filter::WALLS).unwrap().is_empty(),
                "seed {seed}, tick {tick}: {id:?} is in a wall"
            );
        }
    }
}

#[test]
fn random_players_are_never_inside_through_or_stuck() {
    let ticks: u32 =
        std::env::var("RESSORT_PLAY_TICKS").map_or(120_000, |ticks| ticks.parse().unwrap());
    let failed: Vec<_> = (0..u64::from(ticks / TICKS_A_LEVEL))
        .filter(|&seed| std::panic::catch_unwind(|| play_level(seed)).is_err())
        .collect();
    assert!(failed.is_empty(), "seeds {failed:?} failed");
}
