//! Saving, restoring and comparing a world's state.
//!
//! A snapshot is a clone of the state, in which what seldom changes is shared behind `Arc`. A hash
//! is the same state serialised straight into XXH3, a part at a time.

use super::{State, World, WorldDef};
use crate::error::Result;
use crate::event::Event;
use crate::handle::{Body, Lineage};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// A world as it was. It shares with the world all that has not changed since, so it costs about
/// as much as the things that move.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) state: State,
    pub(super) lineage: Lineage,
    pub(super) waiting_events: Vec<Event>,
}

impl World {
    /// Saves everything: bodies, terrain, held input, and which handles come next.
    pub fn snapshot(&self) -> Snapshot {
        let waiting_events = self.reports.all.events.clone();
        Snapshot { state: self.state.clone(), lineage: self.lineage.clone(), waiting_events }
    }

    /// A new world that goes on from a snapshot.
    pub fn from_snapshot(snapshot: &Snapshot) -> Self {
        let mut world = Self::of(State::empty(snapshot.state.setting));
        world.restore(snapshot);
        world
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
        let hasher = &mut Hasher::default();
        [
            ("settings", hasher.of(&(ticks, setting, terrain.room(), terrain.changed))),
            ("tiles", hasher.of(&terrain.maps)),
            ("solids", hasher.of(&terrain.solids)),
            ("zones", hasher.of(&terrain.zones)),
            ("characters", hasher.of(characters)),
            ("particles", hasher.of(particles)),
            ("emitters", hasher.of(emitters)),
            ("fields", hasher.of(fields)),
            ("agents", hasher.of(&agents.crowd)),
            ("flocks", hasher.of(&agents.flocks)),
            ("occupancy", hasher.of(occupancy)),
            ("events", hasher.of(&(&self.reports.all.events, strays))),
        ]
    }
}

impl State {
    /// Checks a state that has been loaded, and works out what was not saved.
    pub(super) fn revive(&mut self) -> Result<()> {
        let Self { setting, terrain, characters, particles, emitters, fields, agents, .. } = self;
        let def = WorldDef {
            gravity: setting.gravity.as_vec2(),
            rate: setting.rate,
            up: setting.chosen_up,
        };
        *setting = def.setting()?;
        crate::saving::ensure("ticks", self.ticks < 1 << 62)?;
        terrain.revive()?;
        characters.revive(setting)?;
        particles.revive(setting)?;
        emitters.revive(setting.dt)?;
        fields.revive()?;
        let exists = |body| match body {
            Body::Character(id) => characters.index_of(id).is_ok(),
            Body::Particle(id) => particles.index_of(id).is_ok(),
        };
        agents.crowd.revive(exists)?;
        agents.flocks.revive(exists)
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
