//! Random use of the whole interface: rollback is exact, and no input breaks a world.
//!
//! `RESSORT_SEEDS` sets how many seeds each property is tried on, and `RESSORT_SEED` picks one.

// Tests may use the platform's own trigonometry, minima and maxima.
#![allow(clippy::disallowed_methods)]

mod bytes;
mod calls;
mod degenerate;
mod dice;
mod hostile;
mod rewind;

/// Tries a property on every seed, and names all that fail.
fn for_seeds(usual: u64, property: impl Fn(u64) + std::panic::RefUnwindSafe) {
    let seeds = std::env::var("RESSORT_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap());
    let fails = |&seed: &u64| std::panic::catch_unwind(|| property(seed)).is_err();
    let only: Option<u64> = std::env::var("RESSORT_SEED").ok().map(|seed| seed.parse().unwrap());
    let failed: Vec<_> = only.map_or(0..seeds, |seed| seed..seed + 1).filter(fails).collect();
    assert!(failed.is_empty(), "seeds {failed:?} failed");
}
