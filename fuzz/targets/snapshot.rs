//! A snapshot. Its checksum is made right, or no change would get past it.
#![no_main]

use ressort::{Snapshot, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes[..bytes.len().saturating_sub(8)].to_vec();
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    if let Ok(saved) = Snapshot::from_bytes(&bytes) {
        let mut world = World::from_snapshot(&saved);
        world.steps(2);
        world.draw(&mut Default::default(), None);
        world.state_hash();
    }
});
