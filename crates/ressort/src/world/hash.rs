//! Comparing worlds: the state is serialised straight into XXH3, a part at a time.

use super::{State, World};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

impl World {
    /// A hash of the whole state, the same on every machine that made the same calls.
    ///
    /// It needs the crate's feature `serde`.
    pub fn state_hash(&self) -> u64 {
        xxh3_64(self.part_hashes().map(|(_, hash)| hash.to_le_bytes()).as_flattened())
    }

    /// The hashes that [`state_hash`](Self::state_hash) is made of, by name. When two worlds
    /// differ, these say where.
    pub fn part_hashes(&self) -> [(&'static str, u64); 12] {
        let State {
            ticks,
            setting,
            terrain,
            characters,
            particles,
            emitters,
            fields,
            agents,
            occupancy,
            strays,
        } = &self.state;
        let mut emitters = emitters.clone();
        emitters.all.iter_mut().for_each(|emitter| emitter.template.color = None);
        let hasher = &mut Hasher::default();
        [
            ("settings", hasher.of(&(ticks, setting, terrain.room(), terrain.changed))),
            ("tiles", hasher.of(&terrain.maps)),
            ("solids", hasher.of(&terrain.solids)),
            ("zones", hasher.of(&terrain.zones)),
            ("characters", hasher.of(characters)),
            ("particles", hasher.of(particles)),
            ("emitters", hasher.of(&emitters)),
            ("fields", hasher.of(fields)),
            ("agents", hasher.of(&agents.crowd)),
            ("flocks", hasher.of(&agents.flocks)),
            ("occupancy", hasher.of(occupancy)),
            ("events", hasher.of(&(&self.reports.all.events, strays))),
        ]
    }
}

#[derive(Default)]
struct Hasher {
    hash: Xxh3Default,
    waiting: Vec<u8>,
}

impl Hasher {
    /// The state arrives a few bytes at a time, and the hash is fast only on long runs.
    const BATCH: usize = 2048;

    fn of(&mut self, part: &impl serde::Serialize) -> u64 {
        self.hash.reset();
        self.waiting.clear();
        postcard::serialize_with_flavor(part, self)
            .expect("every sequence in the state knows its length, and hashing cannot fail")
    }
}

impl postcard::ser_flavors::Flavor for &mut Hasher {
    type Output = u64;

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.waiting.extend_from_slice(bytes);
        if self.waiting.len() >= Hasher::BATCH {
            self.hash.update(&self.waiting);
            self.waiting.clear();
        }
        Ok(())
    }

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<u64> {
        self.hash.update(&self.waiting);
        Ok(self.hash.digest())
    }
}
