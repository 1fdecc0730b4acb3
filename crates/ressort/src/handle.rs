//! Typed, generational handles, and the table that turns them into array indices.
//!
//! Stores keep their objects in dense arrays. A handle names a slot, the slot names the object's
//! place in those arrays, and the slot's generation goes up when the object is removed, so an old
//! handle never names a new object. The list of free slots is part of the state: after a rollback
//! the same calls give the same handles.

use crate::error::{Error, Result};
use crate::lists::append;
use glam::IVec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Which world made a handle. It differs from run to run, so comparisons and hashes ignore it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Maker(u32);

impl Default for Maker {
    /// That of a handle that has been through serde. Every world takes it.
    fn default() -> Self {
        Self(UNKNOWN)
    }
}

const UNKNOWN: u32 = u32::MAX;

impl PartialEq for Maker {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
impl Eq for Maker {}
impl PartialOrd for Maker {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
impl Ord for Maker {
    fn cmp(&self, _: &Self) -> std::cmp::Ordering {
        std::cmp::Ordering::Equal
    }
}
impl std::hash::Hash for Maker {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

/// The makers whose handles a world takes: itself, and the worlds it has restored a snapshot of.
#[derive(Clone, Debug)]
pub(crate) struct Lineage {
    own: u32,
    adopted: Vec<u32>,
}

impl Lineage {
    pub fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self { own: NEXT.fetch_add(1, Ordering::Relaxed), adopted: Vec::new() }
    }

    /// That of a world that has been through bytes: any world may have made its handles.
    pub fn unknown() -> Self {
        Self { own: UNKNOWN, adopted: Vec::new() }
    }

    pub fn maker(&self) -> Maker {
        Maker(self.own)
    }

    pub fn adopt(&mut self, other: &Lineage) {
        for &maker in other.adopted.iter().chain([&other.own]) {
            if maker != self.own && !self.adopted.contains(&maker) {
                self.adopted.push(maker);
            }
        }
    }

    #[inline]
    pub fn check<I: Id>(&self, id: I) -> Result<I> {
        if self.knows(id.key().maker.0) { Ok(id) } else { Err(Error::Foreign { object: I::NAME }) }
    }

    #[inline]
    fn knows(&self, maker: u32) -> bool {
        maker == self.own || self.has_adopted(maker)
    }

    #[cold]
    fn has_adopted(&self, maker: u32) -> bool {
        maker == UNKNOWN || self.adopted.iter().any(|&it| it == maker || it == UNKNOWN)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub(crate) struct Key {
    slot: u32,
    generation: u32,
    maker: Maker,
}

impl From<u64> for Key {
    fn from(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32, maker: Maker::default() }
    }
}

impl From<Key> for u64 {
    fn from(key: Key) -> Self {
        Self::from(key.generation) << 32 | Self::from(key.slot)
    }
}

pub(crate) trait Id: Copy {
    const NAME: &'static str;
    fn from_key(key: Key) -> Self;
    fn key(self) -> Key;

    /// A small number that no other living object of this kind has.
    fn slot(self) -> u32 {
        self.key().slot
    }
}

macro_rules! handles {
    ($($id:ident $variant:ident $name:literal),*) => {$(
        #[doc = concat!("Names one ", $name, " of one world. It goes stale when that is removed.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $id(Key);

        impl Id for $id {
            const NAME: &'static str = $name;
            #[inline]
            fn from_key(key: Key) -> Self {
                Self(key)
            }
            #[inline]
            fn key(self) -> Key {
                self.0
            }
        }

        impl $id {
            /// The handle as a number, the same in every run that makes the same calls.
            pub fn to_bits(self) -> u64 {
                self.0.into()
            }
        }

        impl From<$id> for Handle {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }

        impl std::fmt::Debug for $id {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({}v{})", stringify!($id), self.0.slot, self.0.generation)
            }
        }
    )*};
}

handles!(
    TileMapId TileMap "tile map", SolidId Solid "solid", ZoneId Zone "zone",
    CharacterId Character "character", ParticleId Particle "particle",
    EmitterId Emitter "emitter", LinkId Link "link", SoftId Soft "soft body", AttractorId Attractor "attractor",
    RegionId Region "region", GroupId Group "group", FlockId Flock "flock"
);

/// Something that can be hit, stood on or entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Collider {
    /// One cell of a tile map.
    Cell {
        /// The map.
        map: TileMapId,
        /// The cell's column and row.
        cell: IVec2,
    },
    /// A solid.
    Solid(SolidId),
    /// A character.
    Character(CharacterId),
    /// A particle.
    Particle(ParticleId),
    /// A link that has a surface: an edge of a soft body, or a plank of a bridge.
    Link(LinkId),
    /// A zone. Only queries that ask for zones report one.
    Zone(ZoneId),
    /// A side of the world's [`Room`](crate::Room).
    RoomEdge,
}

impl Collider {
    /// The column and row, if this is a cell.
    pub fn cell(self) -> Option<IVec2> {
        if let Self::Cell { cell, .. } = self { Some(cell) } else { None }
    }

    /// Settles ties, so that no result depends on the order in which things were found.
    pub(crate) fn rank(self) -> (u8, u32, i32, i32) {
        match self {
            Self::Cell { map, cell } => (0, map.slot(), cell.y, cell.x),
            Self::Solid(id) => (1, id.slot(), 0, 0),
            Self::Character(id) => (2, id.slot(), 0, 0),
            Self::Zone(id) => (3, id.slot(), 0, 0),
            Self::RoomEdge => (4, 0, 0, 0),
            Self::Particle(id) => (5, id.slot(), 0, 0),
            Self::Link(id) => (6, id.slot(), 0, 0),
        }
    }
}

/// Anything that the world moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Body {
    /// A character.
    Character(CharacterId),
    /// A particle.
    Particle(ParticleId),
}

impl From<CharacterId> for Body {
    fn from(id: CharacterId) -> Self {
        Self::Character(id)
    }
}

impl From<ParticleId> for Body {
    fn from(id: ParticleId) -> Self {
        Self::Particle(id)
    }
}

/// A handle of any kind. Each kind converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Handle {
    TileMap(TileMapId),
    Solid(SolidId),
    Zone(ZoneId),
    Character(CharacterId),
    Particle(ParticleId),
    Emitter(EmitterId),
    Link(LinkId),
    Soft(SoftId),
    Attractor(AttractorId),
    Region(RegionId),
    Group(GroupId),
    Flock(FlockId),
}

impl From<Body> for Handle {
    fn from(body: Body) -> Self {
        match body {
            Body::Character(id) => id.into(),
            Body::Particle(id) => id.into(),
        }
    }
}

/// The handles of one store. Snapshots share it until something is added or removed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Table<I>", bound(deserialize = "I: Id + Deserialize<'de>"))]
pub(crate) struct Handles<I>(Arc<Table<I>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Table<I> {
    slots: Vec<Slot>,
    free: Vec<u32>,
    ids: Vec<I>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
struct Slot {
    generation: u32,
    index: u32,
}

impl From<[u32; 2]> for Slot {
    fn from([generation, index]: [u32; 2]) -> Self {
        Self { generation, index }
    }
}

impl From<Slot> for [u32; 2] {
    fn from(slot: Slot) -> Self {
        [slot.generation, slot.index]
    }
}

impl<I: Id> TryFrom<Table<I>> for Handles<I> {
    type Error = Error;

    fn try_from(table: Table<I>) -> Result<Self> {
        let handles = Self(table.into());
        let Table { slots, free, ids } = &*handles.0;
        let mut free = free.clone();
        free.sort_unstable();
        let vacant = (0..).zip(slots).filter(|(_, slot)| slot.index == u32::MAX).map(|(at, _)| at);
        let named = ids.iter().enumerate().all(|(index, &id)| handles.index(id) == Ok(index));
        let counted = ids.len() + free.len() == slots.len();
        crate::saving::ensure("handles", named && counted && vacant.eq(free))?;
        Ok(handles)
    }
}

impl<I> Default for Handles<I> {
    fn default() -> Self {
        Self(Arc::new(Table { slots: Vec::new(), free: Vec::new(), ids: Vec::new() }))
    }
}

impl<I: Id> Handles<I> {
    /// The handle for an object that the store is about to push onto its arrays.
    pub fn insert(&mut self, maker: Maker) -> I {
        let table = Arc::make_mut(&mut self.0);
        let slot = table.free.pop().unwrap_or_else(|| {
            append(&mut table.slots, Slot { generation: 0, index: 0 });
            table.slots.len() as u32 - 1
        });
        let entry = &mut table.slots[slot as usize];
        entry.index = table.ids.len() as u32;
        let id = I::from_key(Key { slot, generation: entry.generation, maker });
        append(&mut table.ids, id);
        id
    }

    /// Forgets the handle, and gives the index that the store must `swap_remove`.
    pub fn remove(&mut self, id: I) -> Result<usize> {
        let index = self.index(id)?;
        let table = Arc::make_mut(&mut self.0);
        table.ids.swap_remove(index);
        if let Some(moved) = table.ids.get(index) {
            table.slots[moved.slot() as usize].index = index as u32;
        }
        let slot = &mut table.slots[id.slot() as usize];
        *slot = Slot { generation: slot.generation.wrapping_add(1), index: u32::MAX };
        table.free.push(id.slot());
        Ok(index)
    }

    #[inline]
    pub fn index(&self, id: I) -> Result<usize> {
        match self.0.slots.get(id.slot() as usize) {
            Some(slot) if slot.generation == id.key().generation && slot.index != u32::MAX => {
                Ok(slot.index as usize)
            }
            _ => Err(Error::Removed { object: I::NAME }),
        }
    }

    /// The index of the living object in this slot.
    #[inline]
    pub fn index_of_slot(&self, slot: u32) -> usize {
        self.0.slots[slot as usize].index as usize
    }

    /// As `index_of_slot`, for any number.
    #[inline]
    pub fn find_slot(&self, slot: u32) -> Option<usize> {
        let index = self.0.slots.get(slot as usize)?.index;
        (index != u32::MAX).then_some(index as usize)
    }

    /// Every handle, in the order of the store's arrays.
    #[inline]
    pub fn ids(&self) -> &[I] {
        &self.0.ids
    }
}
