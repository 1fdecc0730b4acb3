//! A world's attractors, regions, mutual gravity and water.

use super::World;
use crate::draw::DrawList;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::handle::{AttractorId, Body, RegionId};

impl World {
    pub(super) fn has_attractor(&self, _: AttractorId) -> bool {
        false
    }
    pub(super) fn has_region(&self, _: RegionId) -> bool {
        false
    }
    pub(super) fn remove_attractor(&mut self, _: AttractorId) -> Result<()> {
        Err(Error::Removed { object: "attractor" })
    }
    pub(super) fn remove_region(&mut self, _: RegionId) -> Result<()> {
        Err(Error::Removed { object: "region" })
    }

    /// Forgets a body that is about to be removed.
    pub(super) fn leave_fields(&mut self, _: Body) {}

    /// What fields do to characters before those move.
    pub(super) fn pull_characters(&mut self) {}

    /// What fields do to particles before those move.
    pub(super) fn pull_particles(&mut self) {}

    /// What fields do once everything has moved.
    pub(super) fn settle_fields(&mut self) {}

    pub(super) fn draw_fields(&self, _: &mut DrawList, _: &Bounds, _: f32) {}
}
