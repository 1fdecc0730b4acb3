//! Saving, restoring and comparing a world's state.

use super::{State, World};
use crate::event::Event;
use crate::handle::Lineage;
use xxhash_rust::xxh3::Xxh3Default;

/// A world as it was. It shares with the world all that has not changed since, so it costs about
/// as much as the things that move.
#[derive(Clone, Debug)]
pub struct Snapshot {
    state: State,
    lineage: Lineage,
    waiting_events: Vec<Event>,
}

impl World {
    /// Saves everything: bodies, terrain, held input, and which handles come next.
    pub fn snapshot(&self) -> Snapshot {
        let waiting_events = self.reports.all.events.clone();
        Snapshot { state: self.state.clone(), lineage: self.lineage.clone(), waiting_events }
    }

    /// Goes back to a snapshot. The same calls then give the same results, events and handles.
    ///
    /// The snapshot may be of another world, whose handles this one then takes too.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state = snapshot.state.clone();
        self.lineage.adopt(&snapshot.lineage);
        self.reports.all.events.clone_from(&snapshot.waiting_events);
        self.events.clear();
        self.watch_zones();
    }

    /// A hash of the whole state, the same on every machine that made the same calls.
    pub fn state_hash(&self) -> u64 {
        let hasher =
            Hasher { hash: Xxh3Default::new(), waiting: Vec::with_capacity(2 * Hasher::BATCH) };
        postcard::serialize_with_flavor(&(&self.state, &self.reports.all.events), hasher)
            .expect("every sequence in the state knows its length, and hashing cannot fail")
    }
}

struct Hasher {
    hash: Xxh3Default,
    waiting: Vec<u8>,
}

impl Hasher {
    /// The state arrives a few bytes at a time, and the hash is fast only on long runs.
    const BATCH: usize = 2048;
}

impl postcard::ser_flavors::Flavor for Hasher {
    type Output = u64;

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.waiting.extend_from_slice(bytes);
        if self.waiting.len() >= Self::BATCH {
            self.hash.update(&self.waiting);
            self.waiting.clear();
        }
        Ok(())
    }

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(mut self) -> postcard::Result<u64> {
        self.hash.update(&self.waiting);
        Ok(self.hash.digest())
    }
}
