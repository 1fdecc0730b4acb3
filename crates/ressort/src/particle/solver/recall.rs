//! Finds the impulse that a contact ended the last tick with.

use super::memory::{ContactKey, Press};
use crate::lists::{append, refill};
use glam::Vec2;

#[derive(Clone, Copy, Default)]
struct Entry {
    name: [u32; 2],
    impulse: Vec2,
    next: u32,
}

/// A hash table with chains. Entry 0 ends every chain, and has no impulse.
#[derive(Default)]
pub struct Recall {
    heads: Vec<u32>,
    entries: Vec<Entry>,
}

impl Recall {
    /// Empties it, for about this many entries.
    pub fn clear(&mut self, count: usize) {
        refill(&mut self.heads, 2 * count + 1, 0);
        refill(&mut self.entries, 1, Entry::default());
    }

    #[inline]
    fn bucket(&self, owner: u32, key: ContactKey) -> usize {
        let mixed = (u64::from(owner) << 32 | u64::from(key.0)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (((mixed >> 32) * self.heads.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn insert(&mut self, Press(owner, key, impulse): Press) {
        let bucket = self.bucket(owner, key);
        let next = std::mem::replace(&mut self.heads[bucket], self.entries.len() as u32);
        append(&mut self.entries, Entry { name: [owner, key.0], impulse, next });
    }

    #[inline]
    pub fn get(&self, owner: u32, key: ContactKey) -> Vec2 {
        let (mut at, name) = (self.heads[self.bucket(owner, key)], [owner, key.0]);
        // Most chains are this short, and going on regardless costs less than guessing their end.
        for _ in 0..2 {
            let entry = &self.entries[at as usize];
            at = std::hint::select_unpredictable(entry.name == name, at, entry.next);
        }
        loop {
            let entry = &self.entries[at as usize];
            if (entry.name == name) | (at == 0) {
                return entry.impulse;
            }
            at = entry.next;
        }
    }
}
