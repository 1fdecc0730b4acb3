//! The store of groups, and how their goals have been moving.

use super::Mind;
use crate::error::Result;
use crate::handle::{GroupId, Handles};
use crate::steering::GroupDef;
use crate::steering::navigation::Goal;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The seconds after its last move from which a goal counts as still.
const SETTLED_AFTER: f32 = 1.0;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Groups {
    pub handles: Handles<GroupId>,
    pub defs: Arc<Vec<GroupDef>>,
    /// How far each goal that is on the move went the last time.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "BTreeMap::is_empty"))]
    strides: BTreeMap<GroupId, f32>,
    /// The seconds since then.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "BTreeMap::is_empty"))]
    pauses: BTreeMap<GroupId, f32>,
}

impl Groups {
    #[inline]
    pub fn get(&self, id: GroupId) -> Result<&GroupDef> {
        Ok(&self.defs[self.handles.index(id)?])
    }

    #[inline]
    pub fn goal(&self, id: GroupId) -> Result<Goal<'_>> {
        Ok(Goal { stride: self.strides.get(&id).copied(), ..self.get(id)?.aim() })
    }

    /// An agent's goal, and the group whose field leads there.
    #[inline(always)]
    pub fn goal_of(&self, mind: &Mind) -> (Option<GroupId>, Goal<'_>) {
        match mind.group.filter(|_| mind.goal.is_none()).and_then(|id| self.goal(id).ok()) {
            Some(goal) => (mind.group, goal),
            None => (None, Goal::own(mind.goal)),
        }
    }

    /// Says how far a goal has just moved, or with None that it is not on the move.
    pub fn set_stride(&mut self, id: GroupId, stride: Option<f32>) {
        self.pauses.remove(&id);
        self.strides.remove(&id);
        self.strides.extend(stride.map(|stride| (id, stride)));
    }

    /// Counts a tick, and tells of each goal that has come to rest.
    pub fn age(&mut self, dt: f32, mut settled: impl FnMut(GroupId)) {
        self.strides.retain(|&id, _| {
            let pause = self.pauses.entry(id).or_default();
            *pause += dt;
            let is_on_the_move = *pause < SETTLED_AFTER;
            if !is_on_the_move {
                self.pauses.remove(&id);
                settled(id);
            }
            is_on_the_move
        });
    }
}
