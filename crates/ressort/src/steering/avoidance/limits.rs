//! Bounds on the speed toward the nearest neighbours and walls.
//!
//! The soft bounds come from a cone or from a time gap, and a velocity is slid along them. They may
//! conflict. The hard bounds, which forbid overlap, never do, since standing still meets them all:
//! the velocity is shortened until it meets them too.

use super::batch::Batch;
use super::figure::{Figure, Gait};
use super::neighbours::Others;
use super::press::FELT;
use crate::scalar::Bounded;
use crate::spatial::Placed;
use crate::steering::Scenery;
use crate::steering::lanes::{LANES, Row, TINY, Vectors, columns, greater, lesser, only};
use crate::steering::walls::{Wall, Walls};
use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;
use smallvec::SmallVec;

/// The soft bounds that an agent heeds: as many as there are neighbours that can touch it.
const TIGHTEST: usize = 6;
const FAR: f32 = 1e18;
/// Halving its gaps in each tick, an agent would never get into a door that it just fits. So between
/// walls that face each other this squarely, and leave it this share of its radius, it may brush
/// them at this share of its top speed.
const OPPOSITE: f32 = 0.9;
const TIGHT: f32 = 0.02;
const SQUEEZE: f32 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Bound<S: Simd> {
    pub toward: Vectors<S>,
    /// The speed that is allowed that way. From a cone, it is on top of the present speed.
    pub room: f32x16<S>,
}

impl<S: Simd> Bound<S> {
    /// Takes off what a velocity has of more than the room.
    #[cfg_attr(optimised, inline(always))]
    fn slide(&self, velocity: Vectors<S>) -> Vectors<S> {
        velocity - self.toward * greater(velocity.dot(self.toward) - self.room, 0.0)
    }

    /// The share of a velocity that stays within the room, which is not negative.
    #[cfg_attr(optimised, inline(always))]
    fn share_of(&self, velocity: Vectors<S>, rounding: f32x16<S>) -> f32x16<S> {
        let wanted = velocity.dot(self.toward) - rounding;
        let whole = f32x16::splat(wanted.simd, 1.0);
        wanted.simd_gt(self.room).select(self.room / (wanted + TINY), whole)
    }
}

/// The hard bounds from all who could be touched in two ticks.
pub(super) type Close<S> = SmallVec<[Bound<S>; 64]>;

pub(super) struct Limits<S: Simd> {
    /// Tightest first.
    soft: [Bound<S>; TIGHTEST],
    /// How many of them any lane may have.
    noted: usize,
    pub walls: Option<[Bound<S>; 2]>,
}

impl<S: Simd> Limits<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(batch: &Batch<S>) -> Self {
        let simd = batch.radius.simd;
        let none =
            Bound { toward: Vectors::splat(simd, Vec2::ZERO), room: f32x16::splat(simd, FAR) };
        let mut limits = Self { soft: [none; TIGHTEST], noted: 0, walls: None };
        if Walls::exist(batch.job.scenery.terrain)
            && let Some(found) = walls_beside(batch.figures, batch.gaits, &batch.job.scenery)
        {
            for (which, wall) in limits.walls.insert([none; 2]).iter_mut().enumerate() {
                let [x, y, room, _] = columns(simd, |lane| &found[lane][which]);
                *wall = Bound { toward: Vectors { x, y }, room };
            }
        }
        limits
    }

    /// Keeps a soft bound in those of these lanes where it is among the tightest.
    #[cfg_attr(optimised, inline(always))]
    pub fn note(&mut self, lanes: mask32x16<S>, mut new: Bound<S>) {
        new.room = lanes.select(new.room, f32x16::splat(new.room.simd, FAR));
        self.noted = TIGHTEST.min(self.noted + 1);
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

    #[cfg_attr(optimised, inline(always))]
    pub fn along_walls(&self, velocity: Vectors<S>) -> Vectors<S> {
        match &self.walls {
            Some([first, second]) => first.slide(second.slide(first.slide(velocity))),
            None => velocity,
        }
    }

    /// The nearest velocity within the soft bounds, by Hildreth's method: each bound in turn takes
    /// off what is too much, or gives back what it took before and no longer needs.
    #[cfg_attr(optimised, inline(always))]
    pub fn soften(&self, batch: &Batch<S>, mut velocity: Vectors<S>) -> Vectors<S> {
        if self.noted == 0 {
            return self.along_walls(velocity);
        }
        let mut taken = [f32x16::splat(velocity.x.simd, 0.0); TIGHTEST];
        for _ in 0..3 {
            for (bound, taken) in self.soft[..self.noted].iter().zip(&mut taken).rev() {
                let room = bound.room + only(!batch.jostling, batch.velocity.dot(bound.toward));
                let excess = greater(velocity.dot(bound.toward) - room, -*taken);
                *taken += only(!batch.jostling, excess);
                velocity = velocity - bound.toward * excess;
            }
            velocity = self.along_walls(velocity);
        }
        velocity
    }

    /// Adds the bound of half the gap, in these lanes.
    #[cfg_attr(optimised, inline(always))]
    pub fn keep_clear(
        batch: &Batch<S>,
        others: &Others<S>,
        lanes: mask32x16<S>,
        to: &mut Close<S>,
    ) {
        let (distance, touching) = (others.squared.sqrt(), others.touching);
        // Those that were put on top of each other must be free to part.
        let lanes = lanes & distance.simd_gt(touching * 0.9);
        if lanes.any_true() {
            let scale = only(lanes, f32x16::splat(distance.simd, 1.0) / (distance + TINY));
            let room = greater(distance - touching, 0.0) * (0.5 / batch.job.scenery.dt);
            to.push(Bound { toward: others.offset * scale, room });
        }
    }

    /// The velocity that is left within the hard bounds.
    #[cfg_attr(optimised, inline(always))]
    pub fn harden(
        &self,
        batch: &Batch<S>,
        mut velocity: Vectors<S>,
        close: &[Bound<S>],
    ) -> Vectors<S> {
        for &bound in close {
            velocity = Bound { room: bound.room * 0.9, ..bound }.slide(velocity);
        }
        velocity = self.along_walls(velocity);
        let (simd, rounding) = (velocity.x.simd, batch.max_speed * 1e-4);
        let mut share = f32x16::splat(simd, 1.0);
        for wall in self.walls.iter().flatten() {
            share = lesser(share, wall.share_of(velocity, rounding));
        }
        for bound in close {
            share = lesser(share, bound.share_of(velocity, f32x16::splat(simd, 0.0)));
        }
        velocity * share
    }
}

/// For each agent, the way toward its two nearest walls and the room that they leave; None if no
/// agent is near any.
#[inline(never)]
fn walls_beside(
    figures: &[Figure],
    gaits: &[&Gait; LANES],
    scenery: &Scenery,
) -> Option<[[Row; 2]; LANES]> {
    let bound = |Wall { normal, gap }| {
        [-normal.x, -normal.y, (gap.at_least(0.0) * (0.5 / scenery.dt)).at_most(FAR), 0.0]
    };
    let mut found = None;
    for (lane, (figure, gait)) in figures.iter().zip(gaits).enumerate() {
        let (walls, at) = (Walls::all(scenery.terrain, gait.mask), figure.position());
        let ([radius, _, pressure, _], [max_speed, ..]) = (figure.state, gait.powers);
        let least = if pressure > 0.0 { 0.5 * FELT } else { 0.25 };
        let reach = (2.0 * max_speed * scenery.dt).at_least(least * radius);
        if pressure >= 0.0 && !walls.none_within((at - (radius + reach), at + (radius + reach))) {
            let all = found.get_or_insert_with(|| [[bound(Wall::NONE); 2]; LANES]);
            let beside = walls.beside(at, radius, reach);
            let is_tight = beside[0].normal.dot(beside[1].normal) < -OPPOSITE
                && beside[0].gap + beside[1].gap < TIGHT * radius;
            all[lane] = beside.map(bound);
            for [_, _, room, _] in all[lane].iter_mut().filter(|_| is_tight) {
                *room += SQUEEZE * max_speed;
            }
        }
    }
    found
}
