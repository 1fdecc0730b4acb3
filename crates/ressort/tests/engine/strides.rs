//! What a character remembers of the way ahead changes no bit: a copy of a world, which remembers
//! nothing, does just the same.

use crate::geometry::random_point;
use crate::random_play::{build_level, free_place};
use crate::rig::*;
use rand::RngExt;
use ressort::*;

/// Runs of ground that slope this way and that, or hardly at all, between two walls.
fn build_hills(rig: &mut Rig, rng: &mut impl RngExt) {
    let mut ground = vec![(0.0, 370.0)];
    while let Some(&(x, y)) = ground.last().filter(|it| it.0 < 384.0) {
        let (run, slopes) = (rng.random_range(8.0..90.0), [0.0, 0.0, 1e-4, -1e-3, 0.3, -0.5, -1.0]);
        ground.push((x + run, f64::max(y + run * slopes[rng.random_range(0..7)], 200.0)));
    }
    if rng.random() {
        rig.solid(Shape::Chain { points: rig.points(&ground), closed: false });
    } else {
        for &[a, b] in ground.array_windows() {
            rig.solid(Shape::polygon(rig.points(&[a, b, (b.0, 600.0), (a.0, 600.0)])));
        }
    }
    for x in [-16.0, 384.0] {
        rig.solid(rig.rect(x, -500.0, 16.0, 1100.0));
    }
}

fn build_storeys(rig: &mut Rig, rng: &mut impl RngExt) {
    let mut symbol =
        |x: usize, y: usize| match (x.is_multiple_of(23) || y.is_multiple_of(23), y % 4 == 3) {
            (true, _) => '#',
            (_, true) => b"######--.."[rng.random_range(0..10)] as char,
            _ => *b"###/\\".get(rng.random_range(0..60)).unwrap_or(&b'.') as char,
        };
    let lines: Vec<String> = (0..24).map(|y| (0..24).map(|x| symbol(x, y)).collect()).collect();
    rig.tiles(&lines);
}

fn play(seed: u64) {
    let (mut rng, frame) = (seeded(seed), FRAMES[seed as usize % FRAMES.len()]);
    let gravity = if seed % 5 == 4 { 0.0 } else { 900.0 };
    let world = World::new(WorldDef::with_gravity(frame.vector((0.0, gravity)))).unwrap();
    let rig = &mut Rig { world, frame };
    match seed % 4 {
        0 => build_hills(rig, &mut rng),
        1 => build_storeys(rig, &mut rng),
        kind => build_level(rig, &mut rng, kind == 3),
    }
    let mut walkers = Vec::new();
    for number in 0..12 {
        let (at, size) = (free_place(rig, &mut rng), random_point(&mut rng, 4.0).round() + 12.0);
        let shape = match number % 2 {
            0 => Shape::circle(at, 0.5 * size.x * rig.length(1.0)),
            _ => Rect::from_centre(at, size * rig.length(1.0)).into(),
        };
        let controller = (number % 3 == 0).then(|| rig.runner(150.0).into());
        walkers.push((rig.add(CharacterDef { controller, ..shape.into() }), (0.0, 0.0)));
    }
    for tick in 0..300 {
        let mut copy = rig.world.clone();
        for (id, (run, fall)) in &mut walkers {
            let (stands, turns) = (rig.get(*id).on_floor(), rig.get(*id).on_wall());
            if rng.random_bool(if turns { 0.7 } else { 0.04 }) {
                *run = [-*run, 0.0, 2.0, -2.0, rng.random_range(-4.0..4.0)][rng.random_range(0..5)];
            }
            let jumps = rng.random_bool(if stands { 0.03 } else { 0.003 });
            *fall = if jumps { -5.0 } else { f64::from(!stands) * *fall + gravity / 3600.0 };
            let (delta, input) = (rig.vector((*run, *fall)), rig.input((*run / 4.0, 0.0), jumps));
            let [ours, theirs] = [&mut rig.world, &mut copy].map(|world| {
                world.set_input(*id, input).unwrap();
                (!seed.is_multiple_of(3)).then(|| world.move_character(*id, delta).unwrap())
            });
            assert_eq!(ours, theirs, "seed {seed}, tick {tick}");
        }
        if seed % 3 < 2 {
            assert_eq!(rig.world.step(), copy.step(), "seed {seed}, tick {tick}");
        }
        assert_eq!(rig.world.state_hash(), copy.state_hash(), "seed {seed}, tick {tick}");
    }
}

#[test]
fn a_world_moves_as_a_fresh_copy_of_it_does() {
    (0..std::env::var("RESSORT_STRIDE_SEEDS").map_or(84, |it| it.parse().unwrap())).for_each(play);
}

#[test]
fn a_floor_that_is_first_set_moving_under_a_walker_is_not_taken_for_still() {
    in_every_frame(|rig| {
        let floor = rig.solid(rig.rect(-100.0, 0.0, 200.0, 10.0));
        rig.solid(rig.rect(10.0, -30.0, 10.0, 30.0));
        let hero = rig.add(rig.standing(0.0, 0.0));
        rig.steps(5);
        rig.world.set_motion(floor, Motion::Velocity(rig.vector((30_000.0, 0.0)))).unwrap();
        rig.steps(10);
        assert!(!rig.get(hero).on_floor() && rig.feet(hero) > 5.0);
    });
}
