//! A world's links and soft bodies.

use super::World;
use crate::error::{Error, Result};
use crate::handle::{Body, LinkId, SoftId};

impl World {
    pub(super) fn has_link(&self, _: LinkId) -> bool {
        false
    }
    pub(super) fn has_soft(&self, _: SoftId) -> bool {
        false
    }
    pub(super) fn remove_link(&mut self, _: LinkId) -> Result<()> {
        Err(Error::Removed { object: "link" })
    }
    pub(super) fn remove_soft(&mut self, _: SoftId) -> Result<()> {
        Err(Error::Removed { object: "soft body" })
    }

    /// Lets go of a body that is about to be removed.
    pub(super) fn unlink(&mut self, _: Body) {}

    /// What soft things do to characters before those move.
    pub(super) fn brace_characters(&mut self) {}
}
