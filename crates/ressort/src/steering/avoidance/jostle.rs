//! Getting through a press: stepping aside, keeping a time gap, and making way by rank.

use super::limits::{Bound, Limits};
use super::{Batch, Neighbour};
use crate::steering::lanes::{TINY, Vectors, column, greater, lesser, only};
use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

/// Two agents plan to pass at this many times the sum of their radii.
const BERTH: f32 = 1.25;
/// Two that are set to pass within this share of a berth of head-on both turn the same way, which
/// sorts a counterflow into lanes. It is less within a party, or a queue would drift to one side.
const HANDEDNESS: (f32, f32) = (0.4, 0.01);
/// The share of the sidestep that each of the two takes.
const SHARE: f32 = 0.65;
/// The fastest sidestep, as a share of the top speed.
const WIDEST_STEP: f32 = 0.9;
/// An agent makes way from when the gap is this share of the sum of the radii.
const COURTESY: f32 = 0.7;
/// The room that two agents keep, as a share of the sum of their radii.
const ROOM: f32 = 0.04;

pub(super) struct Jostle<S: Simd> {
    wish: Vectors<S>,
    own_rank: f32x16<S>,
    party: f32x16<S>,
    per_sight: f32x16<S>,
    closing_rate: f32x16<S>,
    /// The widest gap at which it keeps a time gap or makes way.
    near: f32x16<S>,
    sidestep: Vectors<S>,
    making_way: Vectors<S>,
    /// Its own rank, or a better one that it has borrowed.
    pub rank: f32x16<S>,
}

impl<S: Simd> Jostle<S> {
    #[inline(always)]
    pub fn new(batch: &Batch<S>, wish: Vectors<S>) -> Self {
        let (simd, dt) = (wish.x.simd, batch.job.scenery.dt);
        let (none, one) = (Vectors::splat(simd, Vec2::ZERO), f32x16::splat(simd, 1.0));
        let own_rank = column(simd, batch.plans, |plan| plan.rank);
        let closing_time = column(simd, batch.plans, |plan| plan.closing_time(dt));
        let needed = batch.max_speed * closing_time + batch.radius * (2.0 * ROOM);
        Self {
            wish: wish.no_longer_than(batch.max_speed),
            own_rank,
            party: column(simd, batch.plans, |plan| plan.party),
            per_sight: one / batch.sight,
            closing_rate: one / closing_time,
            near: greater(needed, batch.radius * (2.0 * COURTESY)),
            sidestep: none,
            making_way: none,
            rank: own_rank,
        }
    }

    #[inline(always)]
    pub fn consider(
        &mut self,
        batch: &Batch<S>,
        other: &Neighbour,
        offset: Vectors<S>,
        limits: &mut Limits<S>,
    ) {
        let (simd, one) = (offset.x.simd, f32x16::splat(offset.x.simd, 1.0));
        let (distance, touching) = (offset.length(), batch.radius + other.radius);
        let gap = distance - touching;
        let closing = self.wish - Vectors::splat(simd, other.pose.velocity);
        let per_speed = one / (closing.length() + batch.max_speed * 1e-3 + TINY);
        let (ahead, aside) = (closing.dot(offset) * per_speed, closing.cross(offset) * per_speed);
        let berth = touching * BERTH;
        let hand = self.party.simd_eq(other.party).select(one * HANDEDNESS.1, one * HANDEDNESS.0);
        let side = one.copysign(aside + berth * hand);
        let lacking = greater(berth - aside * side, 0.0);
        let fade = greater(one - gap * self.per_sight, 0.0);
        // The speed aside is to the closing speed as what is lacking is to the distance.
        let slope = lacking * fade * ahead / (ahead * ahead + touching * touching * 0.25);
        let in_the_way = batch.jostling & ahead.simd_gt(0.0) & gap.simd_lt(self.own_rank);
        self.sidestep = self.sidestep - closing.perp() * only(in_the_way, slope * side);

        let is_near = gap.simd_lt(self.near) & batch.index.simd_ne(other.index as f32);
        if is_near.any_true() {
            let toward = direction_to(batch, other, offset, distance);
            let room = (gap - touching * ROOM) * self.closing_rate;
            limits.note(is_near & batch.jostling, Bound { toward, room });
            if other.sign.jostles() {
                let urgency = only(is_near, greater(one - gap / (touching * COURTESY), 0.0));
                self.make_way(other, toward, lesser(urgency, 1.0));
            }
        }
    }

    #[inline(always)]
    fn make_way(&mut self, other: &Neighbour, toward: Vectors<S>, urgency: f32x16<S>) {
        let intent = Vectors::splat(urgency.simd, other.sign.intent);
        let (theirs, ours) = (-intent.dot(toward), self.wish.dot(toward));
        let must = self.own_rank.simd_gt(other.sign.rank)
            & urgency.simd_gt(0.0)
            & theirs.simd_gt(0.0)
            & (theirs + ours).simd_gt(0.0);
        self.making_way = self.making_way - toward * only(must, (theirs + ours) * urgency);
        // A rank worsens as it is handed on, so that none can go round a ring for ever.
        let borrowed = f32x16::splat(urgency.simd, other.sign.rank * 1.001 + other.radius);
        self.rank = must.select(lesser(self.rank, borrowed), self.rank);
    }

    /// What becomes of a wish.
    #[inline(always)]
    pub fn adjust(&self, batch: &Batch<S>, wish: Vectors<S>, pace: f32x16<S>) -> Vectors<S> {
        let sidestep = (self.sidestep * SHARE).no_longer_than(batch.max_speed * pace * WIDEST_STEP);
        let speed = greater(wish.length(), sidestep.length());
        (wish + sidestep).no_longer_than(speed)
            + self.making_way.no_longer_than(batch.max_speed * 2.0)
    }
}

/// The direction to a neighbour. Two on one spot are given opposite directions.
#[inline(always)]
fn direction_to<S: Simd>(
    batch: &Batch<S>,
    other: &Neighbour,
    offset: Vectors<S>,
    distance: f32x16<S>,
) -> Vectors<S> {
    let (one, apart) = (f32x16::splat(distance.simd, 1.0), batch.index - other.index as f32);
    let direction = offset * (one / (distance + TINY));
    let same_spot = distance.simd_eq(0.0) & apart.simd_ne(0.0);
    if !same_spot.any_true() {
        return direction;
    }
    let spin = |rate: f32| ((batch.index + other.index as f32) * rate).fract() - 0.499;
    (Vectors { x: spin(0.754_877_7), y: spin(0.569_840_3) }.direction() * one.copysign(apart))
        .or(same_spot, direction)
}
