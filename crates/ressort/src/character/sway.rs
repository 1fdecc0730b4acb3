//! How fields and water take hold of a character.
//!
//! One with no controller is simply accelerated. A controller would undo that at once, so instead
//! the velocity that it aims for is shifted: it leans into a wind, and is slowed or carried.

use super::Characters;
use super::body::Character;
use super::def::Drive;

use crate::geometry::Convex;
use crate::handle::CharacterId;
use crate::parallel::Workers;
use crate::setting::Setting;
use glam::{DVec2, Vec2};

/// Characters to a job.
const JOB: usize = 1024;
/// A controller resists a push as a drag of this rate would.
const FOOTHOLD: f64 = 3.0;

/// What fields need to know of a character.
#[derive(Clone, Copy)]
pub(crate) struct Exposure {
    pub at: DVec2,
    pub velocity: DVec2,
    /// Its own gravity.
    pub fall: DVec2,
    pub half: DVec2,
    pub is_disc: bool,
    pub density: f64,
    pub mass: f64,
    pub mask: u32,
    pub feels_fields: bool,
}

/// What they do to it in a tick.
pub(crate) struct Sway {
    /// The change in its velocity from everything.
    pub change: Vec2,
    /// Outside water, its acceleration is `push − drag × velocity`.
    pub push: DVec2,
    pub drag: f64,
    pub immersed: f64,
    pub current: DVec2,
}

impl Character {
    #[inline]
    pub(crate) fn exposure(&self, setting: &Setting) -> Exposure {
        let (profile, def) = (&self.profile, &self.profile.def);
        let fall = match &profile.drive {
            Drive::Free { pull, .. } => *pull * setting.rate,
            Drive::Platformer(tuning) => setting.up * -f64::from(tuning.gravity),
            Drive::TopDown(_) => DVec2::ZERO,
        };
        Exposure {
            at: self.state.position,
            velocity: self.state.velocity.as_dvec2(),
            fall,
            half: profile.half,
            is_disc: matches!(profile.shape, Convex::Disc { .. }),
            density: def.density.into(),
            mass: def.mass.into(),
            mask: def.mask,
            feels_fields: def.feels_fields,
        }
    }

    #[inline]
    fn give_way_to(&mut self, sway: &Sway, setting: &Setting) {
        let state = &mut self.state;
        // The steady velocity of a body that the air drags and its own feet hold to `wanted`.
        let carried = |wanted: Vec2| {
            let in_air = (sway.push - wanted.as_dvec2() * sway.drag) / (FOOTHOLD + sway.drag);
            in_air + sway.current * sway.immersed
        };
        match &self.profile.drive {
            Drive::Free { .. } => state.velocity += sway.change,
            Drive::TopDown(tuning) => {
                state.carry = carried(tuning.wanted(state.pad.stick())).as_vec2()
            }
            Drive::Platformer(tuning) => {
                let run = carried(state.pad.stick() * tuning.run_speed).dot(setting.right);
                state.carry = Vec2::new(run as f32, sway.change.dot(setting.up.as_vec2()));
                let rise = state.velocity.as_dvec2().dot(setting.up) as f32;
                state.memory.immerse(sway.immersed, rise, state.pad.holds_jump(), tuning);
            }
        }
    }
}

impl Characters {
    /// Has each character take what `sway` gives it, for the coming tick.
    pub fn sway(
        &mut self,
        setting: &Setting,
        workers: &Workers,
        sway: impl Fn(CharacterId, &Exposure) -> Sway + Sync,
    ) {
        let jobs = self.bodies.chunks_mut(JOB).zip(self.handles.ids().chunks(JOB));
        workers.run(jobs, |(bodies, ids)| {
            for (body, &id) in bodies.iter_mut().zip(ids) {
                body.give_way_to(&sway(id, &body.exposure(setting)), setting);
            }
        });
    }
}
