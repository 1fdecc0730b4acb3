//! Bounds on the speed toward the nearest neighbours and walls.
//!
//! The soft bounds come from a cone or from a time gap, and a velocity is slid along them. They may
//! conflict. The hard bounds, which forbid overlap, never do, since standing still meets them all:
//! the velocity is shortened until it meets them too.

use super::Batch;
use crate::scalar::Bounded;
use crate::steering::lanes::{LANES, TINY, Vectors, greater, lesser, only};
use crate::steering::walls::{Wall, Walls};
use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;

/// The soft bounds that an agent heeds: as many as there are neighbours that can touch it.
const TIGHTEST: usize = 6;
const FAR: f32 = 1e18;

#[derive(Clone, Copy)]
pub(super) struct Bound<S: Simd> {
    pub toward: Vectors<S>,
    /// The speed that is allowed that way. From a cone, it is on top of the present speed.
    pub room: f32x16<S>,
}

impl<S: Simd> Bound<S> {
    /// Takes off what a velocity has of more than the room.
    #[inline(always)]
    fn slide(&self, velocity: Vectors<S>) -> Vectors<S> {
        velocity - self.toward * greater(velocity.dot(self.toward) - self.room, 0.0)
    }

    /// The share of a velocity that stays within the room, which is not negative.
    #[inline(always)]
    fn share_of(&self, velocity: Vectors<S>, rounding: f32x16<S>) -> f32x16<S> {
        let wanted = velocity.dot(self.toward) - rounding;
        let whole = f32x16::splat(wanted.simd, 1.0);
        wanted.simd_gt(self.room).select(self.room / (wanted + TINY), whole)
    }
}

pub(super) struct Limits<S: Simd> {
    /// Tightest first.
    soft: [Bound<S>; TIGHTEST],
    walls: Option<[Bound<S>; 2]>,
}

impl<S: Simd> Limits<S> {
    #[inline(always)]
    pub fn new(batch: &Batch<S>) -> Self {
        let simd = batch.radius.simd;
        let none =
            Bound { toward: Vectors::splat(simd, Vec2::ZERO), room: f32x16::splat(simd, FAR) };
        Self { soft: [none; TIGHTEST], walls: Self::walls_of(batch) }
    }

    #[inline(always)]
    fn walls_of(batch: &Batch<S>) -> Option<[Bound<S>; 2]> {
        let (simd, scenery) = (batch.radius.simd, &batch.job.scenery);
        if !Walls::exist(scenery.terrain) {
            return None;
        }
        let mut found = [[Wall::NONE; 2]; LANES];
        for (found, plan) in found.iter_mut().zip(batch.plans).take(batch.count) {
            let (walls, at) = (Walls::all(scenery.terrain, plan.mask), plan.pose.position);
            let reach = (2.0 * plan.max_speed * scenery.dt).at_least(0.25 * plan.radius);
            let span = plan.radius + reach;
            if plan.avoids && !walls.none_within((at - span, at + span)) {
                *found = walls.beside(at, plan.radius, reach);
            }
        }
        let room = |which: usize| found.map(|it| it[which].gap.at_least(0.0) * (0.5 / scenery.dt));
        let (first, second) = (
            Vectors::of(simd, &found, |it| -it[0].normal),
            Vectors::of(simd, &found, |it| -it[1].normal),
        );
        Some([
            Bound { toward: first, room: f32x16::load_array(simd, room(0)) },
            Bound { toward: second, room: f32x16::load_array(simd, room(1)) },
        ])
    }

    /// Keeps a soft bound in those of these lanes where it is among the tightest.
    #[inline(always)]
    pub fn note(&mut self, lanes: mask32x16<S>, mut new: Bound<S>) {
        new.room = lanes.select(new.room, f32x16::splat(new.room.simd, FAR));
        for kept in &mut self.soft {
            let (tighter, old) = (new.room.simd_lt(kept.room), *kept);
            *kept = Bound {
                toward: new.toward.or(tighter, old.toward),
                room: tighter.select(new.room, old.room),
            };
            new = Bound {
                toward: old.toward.or(tighter, new.toward),
                room: tighter.select(old.room, new.room),
            };
        }
    }

    #[inline(always)]
    pub fn along_walls(&self, velocity: Vectors<S>) -> Vectors<S> {
        match &self.walls {
            Some([first, second]) => first.slide(second.slide(first.slide(velocity))),
            None => velocity,
        }
    }

    /// The nearest velocity within the soft bounds, by Hildreth's method: each bound in turn takes
    /// off what is too much, or gives back what it took before and no longer needs.
    #[inline(always)]
    pub fn soften(&self, batch: &Batch<S>, mut velocity: Vectors<S>) -> Vectors<S> {
        if !self.soft[0].room.simd_lt(FAR).any_true() {
            return self.along_walls(velocity);
        }
        let mut taken = [f32x16::splat(velocity.x.simd, 0.0); TIGHTEST];
        for _ in 0..3 {
            for (bound, taken) in self.soft.iter().zip(&mut taken).rev() {
                let room = bound.room + only(!batch.jostling, batch.velocity.dot(bound.toward));
                let excess = greater(velocity.dot(bound.toward) - room, -*taken);
                *taken += only(!batch.jostling, excess);
                velocity = velocity - bound.toward * excess;
            }
            velocity = self.along_walls(velocity);
        }
        velocity
    }

    /// The velocity that is left within the hard bounds. `close` has the centre and the radius of
    /// everyone who could be touched in two ticks.
    #[inline(always)]
    pub fn harden(
        &self,
        batch: &Batch<S>,
        mut velocity: Vectors<S>,
        close: &[(Vec2, f32)],
    ) -> Vectors<S> {
        for &disc in close {
            let bound = half_the_gap(batch, disc);
            velocity = Bound { room: bound.room * 0.9, ..bound }.slide(velocity);
        }
        velocity = self.along_walls(velocity);
        let (simd, rounding) = (velocity.x.simd, batch.max_speed * 1e-4);
        let mut share = f32x16::splat(simd, 1.0);
        for wall in self.walls.iter().flatten() {
            share = lesser(share, wall.share_of(velocity, rounding));
        }
        for &disc in close {
            share = lesser(
                share,
                half_the_gap(batch, disc).share_of(velocity, f32x16::splat(simd, 0.0)),
            );
        }
        velocity * share
    }
}

#[inline(always)]
fn half_the_gap<S: Simd>(batch: &Batch<S>, (centre, radius): (Vec2, f32)) -> Bound<S> {
    let offset = Vectors::splat(batch.radius.simd, centre) - batch.position;
    let (distance, touching) = (offset.length(), batch.radius + radius);
    // Those that were put on top of each other must be free to part.
    let scale = only(
        distance.simd_gt(touching * 0.9),
        f32x16::splat(distance.simd, 1.0) / (distance + TINY),
    );
    Bound {
        toward: offset * scale,
        room: greater(distance - touching, 0.0) * (0.5 / batch.job.scenery.dt),
    }
}
