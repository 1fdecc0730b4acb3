//! Rust's side of `python-move`: steps the snapshot on standard input, as Python does.
//!
//! It prints the nanoseconds that the ticks took, and the hash after them.

use ressort::{Snapshot, Workers, World};
use std::io::Read;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ticks: u32 = std::env::args().nth(1).ok_or("give the number of ticks")?.parse()?;
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let snapshot = Snapshot::from_bytes(&bytes)?;
    let mut world = World::from_snapshot(&snapshot);
    world.set_workers(Workers::with_threads(1)?);

    // Only the second run counts, as Python's process is warm too.
    let mut spent = std::time::Duration::ZERO;
    for _ in 0..2 {
        world.restore(&snapshot);
        world.step();
        let start = cpu_time::ProcessTime::now();
        (0..ticks).for_each(|_| _ = std::hint::black_box(world.step()));
        spent = start.elapsed();
    }
    println!("{} {}", spent.as_nanos(), world.state_hash());
    Ok(())
}
