//! Any value in any call is either refused, with the world as it was, or simulated soundly.

use crate::dice::Dice;
use crate::{calls, for_seeds};
use ressort::*;

pub fn assert_sound(world: &World, context: &str) {
    let characters = world.characters().map(|(_, it)| (it.position(), it.velocity()));
    let particles = world.particles().map(|(_, it)| (it.position(), it.velocity()));
    for (position, velocity) in characters.chain(particles) {
        let in_range = position.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all();
        assert!(in_range && velocity.is_finite(), "{context}: at {position}, moving {velocity}");
    }
    assert!(world.links().all(|(_, link)| link.tension().is_finite()), "{context}: a tension");
}

#[test]
fn extreme_and_illegal_values_break_nothing() {
    for_seeds(48, |seed| {
        let (mut world, mut dice) = (calls::arena(seed % 3 != 0), Dice::new(seed, 0.04));
        for tick in 0..100 {
            let context = format!("seed {seed}, tick {tick}");
            for _ in 0..3 {
                let before = world.state_hash();
                dice.poisoned = None;
                match calls::any(&mut world, &mut dice) {
                    Some(Err(error)) => {
                        assert_eq!(world.state_hash(), before, "{context}: {error}")
                    }
                    Some(Ok(_)) => {
                        assert!(dice.poisoned.is_none(), "{context}: {:?} was taken", dice.poisoned)
                    }
                    None => {}
                }
            }
            world.step();
            assert_sound(&world, &context);
        }
        world.draw(&mut DrawList::default(), None);
        let loaded = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
        assert_eq!(World::from_snapshot(&loaded).part_hashes(), world.part_hashes());
    });
}
