//! Typed, generational handles, and the table that turns them into array indices.
//!
//! Most stores keep their objects in dense arrays. A handle names a slot, the slot names the object's
//! place in those arrays, and the slot's generation goes up when the object is removed, so an old
//! handle never names a new object. A slot that has run out of generations is not used again. The
//! list of free slots is part of the state: after a rollback the same calls give the same handles.

use crate::error::{Error, Result};
use crate::lists::{append, make_room};
use glam::IVec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Which world made a handle. It differs from run to run, so comparisons and hashes ignore it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Maker(u16);

impl Default for Maker {
    /// That of a handle that has been through serde. Every world takes it.
    fn default() -> Self {
        Self(UNKNOWN)
    }
}

const UNKNOWN: u16 = u16::MAX;

/// The makers whose handles a world takes: itself, and the worlds it has restored a snapshot of.
#[derive(Clone, Debug)]
pub(crate) struct Lineage {
    own: u16,
    /// In order.
    adopted: Vec<u16>,
}

impl Lineage {
    pub fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let own = NEXT.fetch_add(1, Ordering::Relaxed) % u32::from(UNKNOWN);
        Self { own: own as u16, adopted: Vec::new() }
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
            if let (Err(at), true) = (self.adopted.binary_search(&maker), maker != self.own) {
                self.adopted.insert(at, maker);
            }
        }
    }

    #[inline]
    pub fn check<I: Id>(&self, id: I) -> Result<I> {
        if self.knows(id.key().0 as u16) { Ok(id) } else { Err(Error::Foreign { object: I::NAME }) }
    }

    #[inline]
    fn knows(&self, maker: u16) -> bool {
        maker == self.own || self.has_adopted(maker)
    }

    #[cold]
    fn has_adopted(&self, maker: u16) -> bool {
        maker == UNKNOWN || [maker, UNKNOWN].iter().any(|it| self.adopted.binary_search(it).is_ok())
    }
}

/// A slot, a generation and a maker, from the top bit down. It is packed so as to pad nothing.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "u64", into = "u64"))]
#[repr(Rust, packed(4))]
pub(crate) struct Key(u64);

impl Key {
    /// No living object has this slot, or this generation.
    const LAST_SLOT: u32 = (1 << 27) - 1;
    pub const LAST_GENERATION: u32 = (1 << 21) - 1;

    #[inline]
    pub fn new(slot: u32, generation: u32, maker: Maker) -> Self {
        Self(u64::from(slot) << 37 | u64::from(generation) << 16 | u64::from(maker.0))
    }

    #[inline]
    fn slot(self) -> u32 {
        (self.0 >> 37) as u32
    }

    #[inline]
    pub fn generation(self) -> u32 {
        (self.0 >> 16) as u32 & Self::LAST_GENERATION
    }

    /// All but the maker.
    #[inline]
    fn name(self) -> u64 {
        self.0 >> 16
    }
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}
impl Eq for Key {}
impl PartialOrd for Key {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}
impl Ord for Key {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.name().cmp(&other.name())
    }
}
impl std::hash::Hash for Key {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(*self));
    }
}

impl From<u64> for Key {
    fn from(bits: u64) -> Self {
        let (slot, generation) = (bits as u32, (bits >> 32) as u32);
        Self::new(slot.min(Self::LAST_SLOT), generation.min(Self::LAST_GENERATION), Maker(UNKNOWN))
    }
}

impl From<Key> for u64 {
    #[inline]
    fn from(key: Key) -> Self {
        Self::from(key.generation()) << 32 | Self::from(key.slot())
    }
}

pub(crate) trait Id: Copy {
    const NAME: &'static str;
    fn from_key(key: Key) -> Self;
    fn key(self) -> Key;

    /// A small number that no other living object of this kind has.
    fn slot(self) -> u32 {
        self.key().slot()
    }
}

macro_rules! handles {
    ($($id:ident $variant:ident $name:literal),*) => {$(
        #[doc = concat!("Names one ", $name, " of one world. It goes stale when that is removed.")]
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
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
                write!(f, "{}({}v{})", stringify!($id), self.0.slot(), self.0.generation())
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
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
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(try_from = "Table<I>", bound(deserialize = "I: Id + Deserialize<'de>"))
)]
pub(crate) struct Handles<I>(Arc<Table<I>>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Table<I> {
    /// By slot.
    indices: Vec<u32>,
    /// The handles that will be given next, from the last.
    free: Vec<I>,
    ids: Vec<I>,
}

const VACANT: u32 = u32::MAX;

impl<I: Id> TryFrom<Table<I>> for Handles<I> {
    type Error = Error;

    fn try_from(table: Table<I>) -> Result<Self> {
        let Table { indices, free, ids } = &table;
        let mut unclaimed: Vec<_> = indices.iter().copied().map(Some).collect();
        let mut claims = (0..).zip(ids).chain(free.iter().map(|id| (VACANT, id)));
        let named = claims.all(|(index, id)| {
            unclaimed.get_mut(id.slot() as usize).and_then(Option::take) == Some(index)
                && id.key().generation() < Key::LAST_GENERATION
        });
        let spent = unclaimed.into_iter().flatten().all(|index| index == VACANT);
        crate::saving::ensure("handles", named && spent && indices.len() < 1 << 26)?;
        Ok(Self(table.into()))
    }
}

impl<I> Default for Handles<I> {
    fn default() -> Self {
        Self(Arc::new(Table { indices: Vec::new(), free: Vec::new(), ids: Vec::new() }))
    }
}

impl<I: Id> Handles<I> {
    /// The handle for an object that the store is about to push onto its arrays.
    pub fn insert(&mut self, maker: Maker) -> I {
        let table = Arc::make_mut(&mut self.0);
        let free = table.free.pop().map(|id| (id.slot(), id.key().generation()));
        let (slot, generation) = free.unwrap_or_else(|| {
            assert!(table.indices.len() < Key::LAST_SLOT as usize, "too many of one kind");
            append(&mut table.indices, VACANT);
            (table.indices.len() as u32 - 1, 0)
        });
        table.indices[slot as usize] = table.ids.len() as u32;
        let id = I::from_key(Key::new(slot, generation, maker));
        append(&mut table.ids, id);
        id
    }

    pub fn make_room(&mut self, more: usize) {
        let table = Arc::make_mut(&mut self.0);
        make_room(&mut table.indices, more.saturating_sub(table.free.len()));
        make_room(&mut table.ids, more);
    }

    /// Forgets the handle, and gives the index that the store must `swap_remove`.
    pub fn remove(&mut self, id: I) -> Result<usize> {
        let index = self.index(id)?;
        let table = Arc::make_mut(&mut self.0);
        table.ids.swap_remove(index);
        if let Some(moved) = table.ids.get(index) {
            table.indices[moved.slot() as usize] = index as u32;
        }
        table.indices[id.slot() as usize] = VACANT;
        let generation = id.key().generation() + 1;
        if generation < Key::LAST_GENERATION {
            append(&mut table.free, I::from_key(Key::new(id.slot(), generation, Maker::default())));
        }
        Ok(index)
    }

    #[inline]
    pub fn index(&self, id: I) -> Result<usize> {
        let index = self.0.indices.get(id.slot() as usize).map_or(usize::MAX, |&it| it as usize);
        match self.0.ids.get(index) {
            Some(living) if living.key() == id.key() => Ok(index),
            _ => Err(Error::Removed { object: I::NAME }),
        }
    }

    /// The index of the living object in this slot.
    #[inline]
    pub fn index_of_slot(&self, slot: u32) -> usize {
        self.0.indices[slot as usize] as usize
    }

    /// As `index_of_slot`, for any number.
    #[inline]
    pub fn find_slot(&self, slot: u32) -> Option<usize> {
        let index = *self.0.indices.get(slot as usize)?;
        (index != VACANT).then_some(index as usize)
    }

    /// Every handle, in the order of the store's arrays.
    #[inline]
    pub fn ids(&self) -> &[I] {
        &self.0.ids
    }
}
