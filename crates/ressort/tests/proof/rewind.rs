//! A world that is rewound, in memory or through bytes, repeats its hashes, events and handles.

use crate::calls::{self, Outcome};
use crate::dice::Dice;
use crate::for_seeds;
use ressort::*;

type Record = (Vec<Outcome>, Vec<Event>, [(&'static str, u64); 12]);

/// One tick, with calls that depend only on the seed, the tick and the world. Every fourth second
/// has none, so that things fall asleep.
pub fn play(world: &mut World, seed: u64) -> Record {
    let mut dice = Dice::new(seed << 32 | world.ticks(), 0.0);
    let busy = world.ticks() % 240 < 120;
    let count = if busy { dice.below(4) } else { 0 };
    let outcomes = (0..count).map(|_| calls::any(world, &mut dice)).collect();
    (outcomes, world.step().to_vec(), world.part_hashes())
}

fn picture(world: &World) -> String {
    let mut list = DrawList::default();
    world.draw(&mut list, None);
    format!("{list:?}")
}

#[test]
fn random_calls_and_rewinds_repeat_exactly() {
    for_seeds(12, |seed| {
        let (mut world, mut dice) = (calls::arena(seed % 3 != 0), Dice::new(seed, 0.0));
        while world.ticks() < 400 {
            // Some changes wait in the snapshot, with their events.
            calls::any(&mut world, &mut dice);
            let (saved, drawn, ticks) = (world.snapshot(), picture(&world), 1 + dice.below(40));
            let first: Vec<_> = (0..ticks).map(|_| play(&mut world, seed)).collect();
            let way = dice.below(3);
            match way {
                0 => world.restore(&saved),
                1 => world.restore(&Snapshot::from_bytes(&saved.to_bytes()).unwrap()),
                _ => {
                    world = World::from_snapshot(&Snapshot::from_bytes(&saved.to_bytes()).unwrap())
                }
            }
            assert!(picture(&world) == drawn, "seed {seed}: the picture differs");
            for expected in first {
                let (tick, again) = (world.ticks(), play(&mut world, seed));
                assert_eq!(again, expected, "seed {seed}, way {way}, tick {tick}");
            }
        }
    });
}

#[test]
fn the_random_calls_reach_tearing_sleep_and_zones() {
    let (mut broke, mut entered, mut rested) = (false, false, false);
    for seed in 0..4 {
        let mut world = calls::arena(true);
        for _ in 0..240 {
            let (_, events, _) = play(&mut world, seed);
            broke |= events.iter().any(|event| matches!(event, Event::Broke { .. }));
            entered |= events.iter().any(|event| matches!(event, Event::Entered { .. }));
            rested |= world.particles().any(|(_, particle)| particle.is_resting());
        }
    }
    assert!(broke && entered && rested);
}

#[test]
fn part_hashes_say_where_two_worlds_differ() {
    let mut world = calls::arena(true);
    let ball = world.add_particle(ParticleDef::default()).unwrap();
    let (mut other, map) = (world.clone(), world.tile_maps().next().unwrap().0);
    other.apply_impulse(ball, (1e-3, 0.0)).unwrap();
    other.set_tile(map, (5, 5), 1).unwrap();
    for world in [&mut world, &mut other] {
        world.step();
    }
    let parts = world.part_hashes().into_iter().zip(other.part_hashes());
    let differing: Vec<_> = parts.filter(|(a, b)| a != b).map(|((name, _), _)| name).collect();
    assert_eq!(differing, ["tiles", "particles"]);
}
