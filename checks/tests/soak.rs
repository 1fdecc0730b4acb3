//! `showcase` under random input: memory stays flat, and nothing is lost through a wall.
//!
//! `RESSORT_SOAK_TICKS` sets the length; the default is a short form.

use rand::{RngExt, SeedableRng};
use ressort::{Filter, Input, Vec2, Workers};
use ressort_scene::{Controls, Scene, Tool};

fn assert_nothing_lost(scene: &Scene, bodies: usize, context: &str) {
    let (world, room) = (scene.world(), scene.world().room().unwrap().bounds);
    // The ends of the bridge are pinned on the faces of cliffs.
    let is_pin = |place: &Vec2| [160.0, 448.0].contains(&place.x) && place.y == 179.0;
    let particles = world.particles().map(|(_, it)| it.position());
    let places = particles.chain(world.characters().map(|(_, it)| it.position()));
    let mut count = 0;
    for place in places {
        let inside = place.cmpgt(room.min).all() && place.cmplt(room.max()).all();
        let walls = world.query_point(place, Filter::WALLS).unwrap();
        assert!(
            inside && (walls.is_empty() || is_pin(&place)),
            "{context}: a body at {place} is in {walls:?}"
        );
        count += 1;
    }
    assert_eq!(count, bodies, "{context}");
}

#[test]
fn showcase_runs_on_with_flat_memory_and_loses_nothing() {
    let ticks = std::env::var("RESSORT_SOAK_TICKS").map_or(10_000, |it| it.parse().unwrap());
    let mut scene = Scene::built_in("showcase").unwrap();
    // Only this thread's memory is counted.
    scene.world_mut().set_workers(Workers::with_threads(1).unwrap());
    let bodies = scene.world().particles().len() + scene.world().characters().len();
    let (bounds, mut held) = (scene.bounds(), Controls::default());
    let (mut dice, mut tick) = (rand_pcg::Pcg32::seed_from_u64(1), 0);
    let mut play = |scene: &mut Scene| {
        if dice.random_ratio(1, 15) {
            let [x, y] = [(); 2].map(|()| dice.random_range(-1..=1) as f32);
            held.input = Input { x, y, jump: dice.random(), dash: dice.random_ratio(1, 8) };
            // Cuts are for good, so they are rare.
            let cuts = dice.random_ratio(1, (ticks / 200).max(1) as u32);
            (held.left, held.right) = (dice.random_ratio(1, 3), cuts);
            held.tool = if dice.random() { Tool::Grab } else { Tool::Scene };
        }
        if dice.random_ratio(1, 10) {
            held.pointer = bounds.min + bounds.size * Vec2::new(dice.random(), dice.random());
        }
        scene.step_with(held);
        tick += 1;
        assert_nothing_lost(scene, bodies, &format!("tick {tick}"));
    };
    let tenths: Vec<i64> = (0..10)
        .map(|_| allocation_counter::measure(|| (0..ticks / 10).for_each(|_| play(&mut scene))))
        .map(|memory| memory.bytes_current)
        .collect();
    println!("bytes gained in each tenth of {ticks} ticks: {tenths:?}");
    assert!(tenths[1..].iter().sum::<i64>() < 200_000, "{tenths:?}");
}
