//! Characters among soft things: what those need to know of one, and what they can do to it.

use super::body::{Character, Floor};
use super::gait::Sides;
use super::{Characters, Response};
use crate::event::Hit;
use crate::geometry::Convex;
use crate::report::Report;
use crate::scalar::Bounded;
use crate::terrain::Stage;
use glam::{DVec2, Vec2};

/// A character's part in the tick that it has just moved in.
pub(crate) struct Presence<'a> {
    pub shape: &'a Convex,
    pub from: DVec2,
    pub to: DVec2,
    pub mass: f32,
    pub layers: u32,
    pub mask: u32,
    pub stands: bool,
}

impl Character {
    /// The layers on which it is in the way of particles and agents.
    #[inline]
    pub(crate) fn touchable_layers(&self) -> u32 {
        let def = &self.profile.def;
        if def.response == Response::Cross { 0 } else { def.layers }
    }

    pub(crate) fn presence(&self, dt: f64) -> Presence<'_> {
        let (state, def) = (&self.state, &self.profile.def);
        // In free flight it is the speed at the end that a rope must stop, not the mean.
        let free = state.wrapped
            || (state.floor.is_none()
                && !state.sides.has(Sides::WALLS)
                && !state.sides.has(Sides::CEILING));
        let from =
            if free { state.position - state.velocity.as_dvec2() * dt } else { state.previous };
        Presence {
            shape: &self.profile.shape,
            from,
            to: state.position,
            mass: def.mass,
            layers: self.touchable_layers(),
            mask: def.mask,
            stands: self.profile.gait.side_view,
        }
    }
}

impl Characters {
    /// Moves a character by `shift` as far as it can go, and gives it as much of `change` as takes
    /// it toward `velocity`. Says whether it had no floor of its own.
    pub fn give_way_to_soft(
        &mut self,
        index: usize,
        shift: DVec2,
        (velocity, change): (Vec2, Vec2),
        floor: Option<Hit>,
        stage: Stage,
        report: &mut Report,
    ) -> bool {
        let mut aloft = false;
        self.act(index, stage, report, None, |actor| {
            let slop = actor.profile.slop(actor.state.position);
            if change != Vec2::ZERO || shift.length() > slop {
                actor.be_carried(shift, false);
            }
            let (state, way) = (&mut *actor.state, change.normalize_or_zero());
            state.velocity +=
                way * (velocity - state.velocity).dot(way).at_least(0.0).at_most(change.length());
            if shift.dot(actor.profile.gait.up) > slop && actor.profile.gait.side_view {
                state.floor = None;
            }
            aloft = state.floor.is_none();
            if let Some(Hit { collider, normal, .. }) = floor.filter(|_| aloft) {
                let tilt = normal.dot(actor.profile.gait.right.as_vec2());
                (state.floor, state.floor_is_special) = (Some(Floor { collider, tilt }), false);
                state.sides.set(Sides::FLOOR, true);
                actor.leeway.forget();
                // A platformer falls harder than it rises, which would pump up anything springy.
                state.velocity -= normal * state.velocity.dot(normal).at_least(0.0);
            }
        });
        aloft
    }
}
