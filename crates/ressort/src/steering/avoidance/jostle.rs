//! Getting through a press: stepping aside, keeping a time gap, and making way by rank.

use super::batch::Batch;
use super::figure::{AT_REST, RETURNING};
use super::limits::{Bound, Limits};
use super::neighbours::Others;
use super::press::FELT;
use crate::steering::lanes::{TINY, Vectors, greater, lesser, only};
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
/// An agent begins to make way when the gap is the first share of the sum of the radii. From the
/// second it keeps ahead of the other, so that a whole file can be backed out of a passage.
const COURTESY: (f32, f32) = (0.7, 0.15);
/// The room that two agents keep, as a share of the sum of their radii.
const ROOM: f32 = 0.04;

/// What those who jostle need to know of their neighbours.
pub(super) struct Encounter<S: Simd> {
    pub toward: Vectors<S>,
    pub gap: f32x16<S>,
    /// From 1 when they touch to 0 at the edge of sight.
    pub fade: f32x16<S>,
    pub intent: Vectors<S>,
    pub rank: f32x16<S>,
    pub party: f32x16<S>,
}

impl<S: Simd> Encounter<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(batch: &Batch<S>, others: &Others<S>) -> Self {
        let (distance, [x, y, rank, party]) = (others.squared.sqrt(), others.claims());
        let (one, gap) = (f32x16::splat(distance.simd, 1.0), distance - others.touching);
        let mut toward = others.offset * (one / (distance + TINY));
        let same_spot = others.lanes & distance.simd_eq(0.0);
        if same_spot.any_true() {
            // Two on one spot are given opposite directions.
            let sum = batch.number.to_bits() + others.number.to_bits();
            let x: f32x16<S> = ((sum * 0xc13f_a9a9).cast_signed() | 1).to_float();
            let y: f32x16<S> = (sum * 0x91e1_0da5).cast_signed().to_float();
            let side = one.copysign(batch.number - others.number);
            toward = (Vectors { x, y }.direction() * side).or(same_spot, toward);
        }
        let fade = greater(one - greater(gap, 0.0) * (one / batch.sight), 0.0);
        Self { toward, gap, fade, intent: Vectors { x, y }, rank, party }
    }
}

pub(super) struct Jostle<S: Simd> {
    /// No faster than its top speed.
    pub wish: Vectors<S>,
    /// The widest gap at which it keeps a time gap, makes way or feels a press.
    pub near: f32x16<S>,
    sidestep: Vectors<S>,
    making_way: Vectors<S>,
    /// Its own rank, or a better one that it has borrowed.
    pub rank: f32x16<S>,
}

impl<S: Simd> Jostle<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(batch: &Batch<S>, wish: Vectors<S>) -> Self {
        let none = Vectors::splat(wish.x.simd, Vec2::ZERO);
        let needed = batch.max_speed * batch.closing_time + batch.radius * (2.0 * ROOM);
        Self {
            wish: wish.no_longer_than(batch.max_speed),
            near: greater(needed, batch.radius * FELT),
            sidestep: none,
            making_way: none,
            rank: batch.rank,
        }
    }

    /// `pressed` is how much each is in a press, where it keeps no time gap.
    #[cfg_attr(optimised, inline(always))]
    pub fn consider(
        &mut self,
        batch: &Batch<S>,
        others: &Others<S>,
        met: &Encounter<S>,
        pressed: f32x16<S>,
        limits: &mut Limits<S>,
    ) {
        let (&Others { offset, touching, .. }, gap) = (others, met.gap);
        let (one, closing) = (f32x16::splat(gap.simd, 1.0), self.wish - others.velocity);
        let per_speed = one / (closing.length() + batch.max_speed * 1e-3 + TINY);
        let (ahead, aside) = (closing.dot(offset) * per_speed, closing.cross(offset) * per_speed);
        let berth = touching * BERTH;
        let hand = batch.party.simd_eq(met.party).select(one * HANDEDNESS.1, one * HANDEDNESS.0);
        let side = one.copysign(aside + berth * hand);
        let lacking = greater(berth - aside * side, 0.0);
        // The speed aside is to the closing speed as what is lacking is to the distance.
        let slope = lacking * met.fade * (ahead / (ahead * ahead + touching * touching * 0.25));
        // Those who have arrived do not step aside, or a close formation would never come to rest.
        let in_the_way = others.lanes
            & batch.jostling
            & ahead.simd_gt(0.0)
            & gap.simd_lt(batch.rank)
            & batch.rank.simd_lt(RETURNING);
        self.sidestep = self.sidestep - closing.perp() * only(in_the_way, slope * side);

        let is_near = others.lanes & gap.simd_lt(self.near);
        if is_near.any_true() {
            let room = (gap - touching * ROOM) * (one / batch.closing_time);
            let room = room + pressed * batch.max_speed;
            limits.note(is_near & batch.jostling, Bound { toward: met.toward, room });
            let urgency = (one * COURTESY.0 - gap / touching) * (1.0 / (COURTESY.0 - COURTESY.1));
            let urgency = lesser(greater(urgency, 0.0), 1.0);
            self.make_way(batch, others, met, only(is_near & others.jostling, urgency));
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn make_way(
        &mut self,
        batch: &Batch<S>,
        others: &Others<S>,
        met: &Encounter<S>,
        urgency: f32x16<S>,
    ) {
        let (theirs, ours) = (-met.intent.dot(met.toward), self.wish.dot(met.toward));
        // Nobody makes way for one that is at its place.
        let must = lesser(batch.rank, AT_REST).simd_gt(met.rank)
            & urgency.simd_gt(0.0)
            & theirs.simd_gt(0.0)
            & (theirs + ours).simd_gt(0.0);
        self.making_way = self.making_way - met.toward * only(must, (theirs + ours) * urgency);
        // A rank worsens as it is handed on, so that none can go round a ring for ever.
        self.rank = must.select(lesser(self.rank, met.rank * 1.001 + others.radius), self.rank);
    }

    /// What becomes of a wish.
    #[cfg_attr(optimised, inline(always))]
    pub fn adjust(&self, batch: &Batch<S>, wish: Vectors<S>, pace: f32x16<S>) -> Vectors<S> {
        let sidestep = (self.sidestep * SHARE).no_longer_than(batch.max_speed * pace * WIDEST_STEP);
        let speed = greater(wish.length(), sidestep.length());
        (wish + sidestep).no_longer_than(speed)
            + self.making_way.no_longer_than(batch.max_speed * 2.0)
    }
}
