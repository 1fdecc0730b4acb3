//! Reading an agent.

use super::{AgentDef, Memory, Mind, Progress, Weighted};
use crate::handle::GroupId;
use crate::steering::Pose;
use glam::Vec2;

/// A view of an agent.
#[derive(Clone, Copy, Debug)]
pub struct Agent<'a> {
    pub(super) mind: &'a Mind,
    pub(super) memory: &'a Memory,
    pub(super) pose: Pose,
    pub(in crate::steering) previous: Vec2,
}

impl<'a> Agent<'a> {
    /// Its centre.
    pub fn position(&self) -> Vec2 {
        self.pose.position
    }

    /// Its velocity.
    pub fn velocity(&self) -> Vec2 {
        self.pose.velocity
    }

    /// The radius that it keeps clear.
    pub fn radius(&self) -> f32 {
        self.mind.radius
    }

    /// Its own goal, if it has one.
    pub fn goal(&self) -> Option<Vec2> {
        self.mind.goal
    }

    /// Its group, if it is in one.
    pub fn group(&self) -> Option<GroupId> {
        self.mind.group
    }

    /// Its behaviours.
    pub fn behaviours(&self) -> &'a [Weighted] {
        &self.mind.behaviours
    }

    /// How it is getting on toward its goal, or the end of its path.
    pub fn progress(&self) -> Progress {
        match self.memory.journey.progress {
            Progress::Idle if self.memory.path_done => Progress::Arrived,
            progress => progress,
        }
    }

    pub(crate) fn reach(&self, dt: f32) -> f32 {
        self.mind.gait(dt).reach()
    }

    /// Leaves out of a new definition the limits that were left out before, and are not changed.
    pub(crate) fn unfreeze(&self, def: &mut AgentDef) {
        let &Mind { max_speed, max_acceleration, left_out, .. } = self.mind;
        def.max_speed.take_if(|new| left_out.max_speed && *new == max_speed);
        def.max_acceleration.take_if(|new| left_out.max_acceleration && *new == max_acceleration);
    }

    /// How it steers. What belongs to its body alone is left at the default.
    pub(crate) fn def(&self) -> AgentDef {
        AgentDef { position: self.position(), velocity: self.velocity(), ..self.mind.def() }
    }
}
