//! Groups: agents that share a goal, and the flow field that leads to it.

use super::navigation::Goal;
use crate::draw::Color;
use crate::error::{Check, Result};
use crate::geometry::Rect;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// Where the agents of a group are going. Each makes for the nearest of `goal` and `exits`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct GroupDef {
    /// A point to gather round.
    pub goal: Option<Vec2>,
    /// Areas to get into. An agent has arrived when its centre is in one.
    pub exits: Vec<Rect>,
    /// An agent is removed from the world in the tick after it arrives. Off by default.
    pub remove_on_arrival: bool,
    /// The colour of the goal, and of the agents that are added with none of their own.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::saving::unhashed"))]
    pub color: Option<Color>,
}

impl GroupDef {
    /// A group that gathers round a point.
    pub fn toward(goal: impl Into<Vec2>) -> Self {
        Self { goal: Some(goal.into()), ..Self::default() }
    }

    /// A group that leaves the world by the nearest of these exits.
    pub fn leaving_by(exits: impl IntoIterator<Item = Rect>) -> Self {
        Self { exits: exits.into_iter().collect(), remove_on_arrival: true, ..Self::default() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let check = Check("group");
        check.vector("goal", self.goal.unwrap_or_default())?;
        self.exits.iter().try_for_each(|exit| {
            check.vector("exits", exit.min)?;
            check.size("exits", exit.size)
        })
    }

    pub(super) fn aim(&self) -> Goal<'_> {
        Goal { point: self.goal, exits: &self.exits, stride: None }
    }
}
