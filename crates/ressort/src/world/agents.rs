//! A world's agents, groups and flocks.

use super::World;
use crate::draw::DrawList;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::handle::{Body, FlockId, GroupId};

impl World {
    pub(super) fn has_group(&self, _: GroupId) -> bool {
        false
    }
    pub(super) fn has_flock(&self, _: FlockId) -> bool {
        false
    }
    pub(super) fn remove_group(&mut self, _: GroupId) -> Result<()> {
        Err(Error::Removed { object: "group" })
    }
    pub(super) fn remove_flock(&mut self, _: FlockId) -> Result<()> {
        Err(Error::Removed { object: "flock" })
    }

    /// Forgets a body that is about to be removed.
    pub(super) fn dismiss(&mut self, _: Body) {}

    /// Agents decide, from the world as it stands.
    pub(super) fn steer(&mut self) {}

    /// What agents do once everything has moved.
    pub(super) fn settle_agents(&mut self) {}

    pub(super) fn draw_agents(&self, _: &mut DrawList, _: &Bounds, _: f32) {}
}
