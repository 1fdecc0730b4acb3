//! What the stores share to be saved, hashed and loaded.
//!
//! One `Serialize` serves both the state hash and the bytes of a snapshot. The hash takes only
//! what the future depends on, so it leaves out colours and the like; a snapshot takes those too.
//! What can be worked out is in neither: after loading, each store's `revive` checks that its
//! arrays agree, and works that out again.

use crate::error::{Check, Result};
#[cfg(feature = "serde")]
use serde::{Serialize, Serializer};

pub(crate) const CHECK: Check = Check("snapshot");

/// Whether the state is being hashed, which alone goes through `postcard`, and not saved.
///
/// A serializer need not be `'static`, so it has no `TypeId`. Rust does not promise what a type's name
/// is, but the two names come from one compiler, and the golden hashes would show a difference.
#[inline(always)]
#[cfg(feature = "serde")]
pub(crate) fn is_hash<S: Serializer>(_: &S) -> bool {
    std::any::type_name::<S::Error>() == std::any::type_name::<postcard::Error>()
}

/// For `serialize_with`, on a field that is saved but changes no later tick.
#[inline]
#[cfg(feature = "serde")]
pub(crate) fn unhashed<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
    if is_hash(&to) { to.serialize_unit() } else { value.serialize(to) }
}

/// Refuses a snapshot whose `part` contradicts itself.
pub(crate) fn ensure(part: &'static str, holds: bool) -> Result<()> {
    CHECK.that(part, holds, "do not agree with each other")
}
