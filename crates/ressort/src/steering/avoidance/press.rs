//! Pressure, where dense crowds meet.
//!
//! Discs that are packed until they touch cannot pass each other. So an agent's pressure rises
//! while it has too many near it, and it moves down the slope of the pressure, which holds back
//! those behind before they close up. The crowd stays loose, and a finger of one stream can push
//! into the other. Each also drifts toward those going its own way, which widens fingers to lanes.
//!
//! Only one on its way that faces another party can have more pressure than all its neighbours. So a
//! queue or a gathering has none, and what a meeting has built up dies away once it is over.

use super::batch::Batch;
use super::figure::RETURNING;
use super::jostle::Encounter;
use super::limits::Limits;
use super::neighbours::Others;
use crate::steering::lanes::{Vectors, greater, lesser, only};
use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;

/// The gap within which a neighbour counts, in radii.
pub(super) const FELT: f32 = 1.6;
/// Pressure rises while the neighbours count for more than this. Six that touch count for 6.
const THRONG: f32 = 3.1;
/// What a wall counts for.
const WALL: f32 = 1.5;
/// How fast it rises and leaks away, in the time in which an agent goes its own width.
const RISE: f32 = 5.8;
const LEAK: f32 = 0.2;
/// How much closing in counts as being near, and how fast pressure evens out. Both damp waves.
const DAMPING: f32 = 0.4;
const EVENING: f32 = 11.0;
/// A tick counts as no more than this share of that time, or the pressure would swing.
const LONGEST_TICK: f32 = 0.06;
/// The most of its neighbours' greatest pressure that an agent has, if it faces nobody.
const FALL: f32 = 0.98;
/// The pressure, as a share of the top speed, at which an agent is wholly in the press.
const FULL: f32 = 0.2;
/// It then edges away from whatever is within this gap, in radii.
const ELBOW: f32 = 0.6;
/// Two face each other if the square of the cosine between their ways is more than this.
const OPPOSED: f32 = 0.1;
/// Its drift toward its own stream is at most this share of its wish.
const WIDEST_DRIFT: f32 = 0.9;

pub(super) struct Press<S: Simd> {
    /// How much each is in the press, from 0 to 1.
    pub share: f32x16<S>,
    per_speed: f32x16<S>,
    /// Sums over the neighbours.
    throng: f32x16<S>,
    closing: f32x16<S>,
    excess: f32x16<S>,
    slope: Vectors<S>,
    elbows: Vectors<S>,
    stream: f32x16<S>,
    greatest: f32x16<S>,
    opposed: mask32x16<S>,
}

impl<S: Simd> Press<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(batch: &Batch<S>) -> Self {
        let none = Vectors::splat(batch.radius.simd, Vec2::ZERO);
        let per_speed = f32x16::splat(none.x.simd, 1.0) / (batch.max_speed + 1e-12);
        let share = greater(batch.pressure, 0.0) * per_speed * (1.0 / FULL);
        Self {
            share: lesser(share, 1.0),
            per_speed,
            throng: none.x,
            closing: none.x,
            excess: none.x,
            slope: none,
            elbows: none,
            stream: none.x,
            greatest: none.x,
            opposed: none.x.simd_lt(0.0),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn consider(
        &mut self,
        batch: &Batch<S>,
        others: &Others<S>,
        met: &Encounter<S>,
        wish: Vectors<S>,
    ) {
        let (one, along) = (f32x16::splat(wish.x.simd, 1.0), wish.dot(met.intent));
        let aside = (wish * self.per_speed).cross(others.offset);
        self.stream += only(others.lanes, met.fade * aside * along);

        let lesser_radius = lesser(batch.radius, others.radius);
        let lanes = others.lanes & met.gap.simd_lt(lesser_radius * FELT);
        if !lanes.any_true() {
            return;
        }
        let gap = greater(met.gap, 0.0) / lesser_radius;
        // A small neighbour takes up less of the way round.
        let bulk = only(lanes, others.radius * 2.0 / others.touching);
        let weight = (one - gap * (1.0 / FELT)) * bulk;
        let excess = only(others.pressure.simd_ge(0.0), others.pressure - batch.pressure) * weight;
        self.throng += weight;
        self.closing += (batch.velocity - others.velocity).dot(met.toward) * weight;
        self.excess += excess;
        self.slope = self.slope + met.toward * excess;
        self.elbows = self.elbows + met.toward * (greater(one - gap * (1.0 / ELBOW), 0.0) * bulk);
        self.greatest = greater(only(lanes, others.pressure), self.greatest);
        // An intent that is very faint faces nobody.
        let faint = batch.max_speed * batch.max_speed * 0.02;
        let sizes = wish.dot(wish) * (met.intent.dot(met.intent) + faint);
        let faces = along.simd_lt(0.0) & (along * along).simd_gt(sizes * OPPOSED);
        self.opposed |= lanes
            & faces
            & batch.party.simd_ne(met.party)
            & batch.jostling
            & batch.rank.simd_lt(RETURNING);
    }

    /// What the press adds to each one's intent, and the new pressures.
    #[cfg_attr(optimised, inline(always))]
    pub fn finish(
        &mut self,
        batch: &Batch<S>,
        wish: Vectors<S>,
        limits: &Limits<S>,
    ) -> (Vectors<S>, f32x16<S>) {
        let (one, dt) = (f32x16::splat(wish.x.simd, 1.0), batch.job.scenery.dt);
        let per_radius = one / batch.radius;
        for wall in limits.walls.iter().flatten() {
            // The gap to its own image in the wall, whose bound allows half of the true gap.
            let gap = wall.room * (4.0 * dt) * per_radius;
            self.throng += greater(one - gap * (1.0 / FELT), 0.0) * WALL;
            self.elbows = self.elbows + wall.toward * greater(one - gap * (1.0 / ELBOW), 0.0);
        }
        let tick = lesser(batch.max_speed * per_radius * (0.5 * dt), LONGEST_TICK);
        let rise = ((self.throng - THRONG) * batch.max_speed + self.closing * DAMPING) * RISE;
        let change = rise + self.excess * EVENING / (self.throng + 1.0) - batch.pressure * LEAK;
        let pressure = batch.pressure + change * tick;
        let pressure = self.opposed.select(pressure, lesser(pressure, self.greatest * FALL));

        let stream = self.stream * self.per_speed * self.per_speed / batch.sight;
        let drift = wish.perp() * lesser(greater(stream, -WIDEST_DRIFT), WIDEST_DRIFT);
        let push = (drift - self.elbows * batch.max_speed) * self.share - self.slope;
        (push, only(pressure.simd_gt(batch.max_speed * 1e-3), lesser(pressure, 1e18)))
    }
}
