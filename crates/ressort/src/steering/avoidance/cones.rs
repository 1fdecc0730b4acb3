//! Optimal reciprocal collision avoidance (ORCA), for agents that are getting on well.
//!
//! The relative velocities that would bring two discs together within a horizon form a cone with a
//! rounded tip. The nearest point of its edge gives a bound on the velocity of each of the two.

use super::batch::Batch;
use super::limits::{Bound, Limits};
use super::neighbours::Others;
use crate::steering::lanes::{TINY, Vectors, greater, lesser, only};
use fearless_simd::{f32x16, prelude::*};

/// The room that two agents keep, as a share of the sum of their radii.
const ROOM: f32 = 0.007;
/// The share of the way to a cone's edge that each of the two takes. More than half, since the
/// other may be hemmed in.
const SHARE: f32 = 0.7;
/// An agent that has lately been turned aside heeds the cones within this share of its top speed.
/// Any other heeds only those that its own steering could take it into, which is far quicker.
const HEED: f32 = 0.25;
/// The share of its top speed by which even one that is on course may come to steer.
const LEAST_STEERING: f32 = 0.04;
/// A course that is within this share of the radii of head-on is turned, and not merely slowed.
const HEAD_ON: f32 = 0.15;

pub(super) struct Cones<S: Simd> {
    pub horizon: f32x16<S>,
    per_horizon: f32x16<S>,
    heed: f32x16<S>,
    parting_rate: f32,
}

impl<S: Simd> Cones<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(batch: &Batch<S>, wish: Vectors<S>) -> Self {
        let wanted = greater((wish - batch.velocity).length(), batch.max_speed * LEAST_STEERING);
        let horizon = batch.sight / (batch.max_speed + 1e-12);
        Self {
            horizon,
            per_horizon: batch.max_speed / batch.sight,
            heed: only(batch.vexation.simd_gt(0.0), batch.max_speed * HEED)
                + lesser(batch.most_change, wanted) * 1.5,
            parting_rate: 0.4 / batch.job.scenery.dt,
        }
    }

    /// The gap within which one that keeps its distance may still matter.
    #[cfg_attr(optimised, inline(always))]
    pub fn range(&self) -> f32x16<S> {
        self.heed * self.horizon
    }

    /// Adds the bound that each neighbour sets, in the lanes where it may matter.
    #[cfg_attr(optimised, inline(always))]
    pub fn consider(&self, batch: &Batch<S>, others: &Others<S>, limits: &mut Limits<S>) {
        let &Others { offset, squared, touching, .. } = others;
        let (one, closing) = (f32x16::splat(squared.simd, 1.0), batch.velocity - others.velocity);
        let lanes = others.lanes & !batch.jostling & squared.simd_gt(0.0);
        if !lanes.any_true() {
            return;
        }
        let (radius, per_squared) = (touching * (1.0 + ROOM), one / (squared + TINY));
        let (aside, outside) = (offset.cross(closing), squared - radius * radius);
        let leg = greater(outside, 0.0).sqrt();
        let leg = aside.simd_gt(0.0).select(-leg, leg);
        let side = (offset * radius + offset.perp() * leg) * per_squared;

        let to_tip = offset * self.per_horizon - closing;
        let (along, distance) = (to_tip.dot(offset), to_tip.length());
        let tip_slack = distance - radius * self.per_horizon;
        let head_on = tip_slack.simd_lt(0.0)
            & (aside * aside).simd_lt(closing.dot(closing) * radius * radius * (HEAD_ON * HEAD_ON));
        let at_tip = along.simd_gt(radius * distance) & !head_on;
        let mut toward = (to_tip * (one / (distance + TINY))).or(at_tip, side);
        let mut slack = at_tip.select(tip_slack, -closing.dot(side));

        let too_near = lanes & outside.simd_le(0.0);
        if too_near.any_true() {
            toward = offset.direction().or(too_near, toward);
            let parting = (squared.sqrt() - radius) * self.parting_rate;
            slack = too_near.select(parting - closing.dot(toward), slack);
        }
        let lanes = lanes & slack.simd_lt(self.heed);
        if lanes.any_true() {
            limits.note(lanes, Bound { toward, room: slack * SHARE });
        }
    }
}
