//! Snapshots as bytes.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | `ressort` and a zero |
//! | 4 | the format, little-endian |
//! | any | the world, as CBOR |
//! | any | the caller's own data, as CBOR |
//! | 8 | the XXH3-64 of all the above, little-endian |
//!
//! Fields are stored under their names, so that a store can gain one, with a default, and older
//! snapshots still open. The first two rows and the last stay the same in every format.

use super::{Snapshot, State, WorldDef};
use crate::error::Result;
use crate::event::Event;
use crate::handle::{Body, Lineage};
use crate::saving::CHECK;
use minicbor_serde::{Deserializer, Serializer};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8; 8] = b"ressort\0";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved<S, E> {
    state: S,
    waiting_events: E,
}

impl Snapshot {
    /// The snapshot as bytes that any machine, and any later release, can load.
    ///
    /// Bytes need the crate's feature `serde`.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_with(&()).expect("nothing is easy to write")
    }

    /// [`to_bytes`](Self::to_bytes), with data of your own, which may hold handles.
    pub fn to_bytes_with(&self, own: &impl Serialize) -> Result<Vec<u8>> {
        let mut bytes = self.unsealed();
        write(own, &mut bytes)?;
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Bytes that are damaged, cut short or from a
    /// newer format are refused.
    ///
    /// Bytes do not say which world made a handle, so a world that restores this snapshot can no
    /// longer tell when it is given a handle of another.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with::<IgnoredAny>(bytes).map(|(snapshot, _)| snapshot)
    }

    /// Reads what [`to_bytes_with`](Self::to_bytes_with) wrote.
    pub fn from_bytes_with<T: DeserializeOwned>(bytes: &[u8]) -> Result<(Self, T)> {
        let mut body = Deserializer::new(unseal(bytes)?);
        Ok((Self::read(&mut body)?, read(&mut body)?))
    }

    fn unsealed(&self) -> Vec<u8> {
        let mut bytes = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
        write(&Saved { state: &self.state, waiting_events: &self.waiting_events }, &mut bytes)
            .expect("the state is plain data, and memory takes all that is written");
        bytes
    }

    fn read(body: &mut Deserializer) -> Result<Self> {
        let Saved::<State, Vec<Event>> { mut state, waiting_events } = read(body)?;
        state.revive()?;
        Ok(Self { state, lineage: Lineage::unknown(), waiting_events })
    }
}

impl State {
    /// Checks a state that has been loaded, and works out what was not saved.
    fn revive(&mut self) -> Result<()> {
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

fn write(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<()> {
    value.serialize(&mut Serializer::new(bytes)).map_err(|cause| CHECK.error("data", cause))
}

fn read<T: DeserializeOwned>(body: &mut Deserializer) -> Result<T> {
    T::deserialize(body).map_err(|cause| CHECK.error("bytes", format!("cannot be read: {cause}")))
}

/// What lies between the format and the checksum.
fn unseal(bytes: &[u8]) -> Result<&[u8]> {
    let damaged = || CHECK.error("bytes", "are damaged or cut short");
    let starts_right = bytes.iter().zip(MAGIC).all(|(a, b)| a == b);
    CHECK.that("bytes", starts_right, "are not a ressort snapshot")?;
    let (sealed, sum) = bytes.split_last_chunk().ok_or_else(damaged)?;
    let (format, body) =
        sealed.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
    if xxh3_64(sealed) != u64::from_le_bytes(*sum) {
        return Err(damaged());
    }
    match u32::from_le_bytes(*format) {
        FORMAT => Ok(body),
        format => {
            let problem = format!("is {format}, and this release reads {FORMAT}: update ressort");
            Err(CHECK.error("format", problem))
        }
    }
}
