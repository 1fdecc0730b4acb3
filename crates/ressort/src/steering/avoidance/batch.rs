//! Steering sixteen agents that stand close together.

use super::cones::Cones;
use super::figure::{Figure, Gait, Gaits, JOSTLING};
use super::jostle::{Encounter, Jostle};
use super::limits::{Close, Limits};
use super::neighbours::{Nearby, PAGE, Sieve};
use super::press::Press;
use super::{Outcome, Tier, crowding};
use crate::parallel::{dispatch, piece};
use crate::spatial::NeighbourGrid;
use crate::steering::Scenery;
use crate::steering::lanes::{LANES, Vectors, columns, greater, lesser, only, rows, spread};
use fearless_simd::{f32x16, mask32x16, prelude::*};

/// An agent that makes less than this share of the speed that it intends is held up.
const HELD_UP: f32 = 0.25;
/// The seconds in which vexation rises to its height, and in which it falls from there.
const VEXED_IN: f32 = 0.4;
const CALM_IN: f32 = 2.0;
/// The vexation of an agent that has merely been turned aside.
const WARY: f32 = 0.08;
/// In a press it can change its velocity by this share of its top speed in a tick, on top of steering.
const AGILITY: f32 = 0.3;

/// Some agents of one grid, from `first` on.
pub(super) struct Job<'a> {
    pub grid: &'a NeighbourGrid<Figure>,
    pub first: usize,
    pub gaits: &'a Gaits,
    pub tiers: &'a [Tier],
    pub scenery: Scenery<'a>,
}

pub(super) struct Batch<'a, S: Simd> {
    pub job: &'a Job<'a>,
    pub figures: &'a [Figure],
    pub gaits: &'a [&'a Gait; LANES],
    pub number: f32x16<S>,
    pub position: Vectors<S>,
    pub velocity: Vectors<S>,
    pub radius: f32x16<S>,
    pub max_speed: f32x16<S>,
    /// By how much it can steer in a tick.
    pub most_change: f32x16<S>,
    pub closing_time: f32x16<S>,
    pub sight: f32x16<S>,
    pub rank: f32x16<S>,
    pub party: f32x16<S>,
    pub vexation: f32x16<S>,
    pub pressure: f32x16<S>,
    pub jostling: mask32x16<S>,
}

impl Job<'_> {
    /// Never inlined, so that it is compiled once for each SIMD level.
    #[inline(never)]
    pub fn run(&self, outcomes: &mut [Outcome]) {
        dispatch!(self.scenery.workers.simd, simd => self.run_with(simd, outcomes));
    }

    #[cfg_attr(optimised, inline(always))]
    fn run_with<S: Simd>(&self, simd: S, outcomes: &mut [Outcome]) {
        let (nearby, close) = (&mut Nearby::new(), &mut Close::new());
        for range in self.grid.batches(self.first..self.first + outcomes.len(), LANES) {
            let figures = &self.grid.items()[range.clone()];
            let lanes = spread(figures);
            let gaits = &std::array::from_fn(|lane| self.gaits.of(lanes[lane]));
            let (position, velocity) = Vectors::pair(columns(simd, |lane| &lanes[lane].motion));
            let [radius, vexation, pressure, number] = columns(simd, |lane| &lanes[lane].state);
            let [x, y, rank, party] = columns(simd, |lane| &lanes[lane].will);
            let [max_speed, acceleration, closing_time, sight] =
                columns(simd, |lane| &gaits[lane].powers);
            let batch = Batch {
                job: self,
                figures,
                gaits,
                number,
                position,
                velocity,
                radius,
                max_speed,
                most_change: acceleration * self.scenery.dt,
                closing_time,
                sight,
                rank,
                party,
                vexation,
                pressure,
                jostling: vexation.simd_gt(JOSTLING),
            };
            self.gather(position.surroundings(0.0), (radius + sight).reduce_max(), nearby);
            let [moves, signs] = batch.steer(Vectors { x, y }, nearby, close);
            let outcomes = &mut outcomes[range.start - self.first..][..figures.len()];
            for ((outcome, moves), sign) in outcomes.iter_mut().zip(rows(moves)).zip(rows(signs)) {
                *outcome = [moves, sign];
            }
        }
    }
}

impl<S: Simd> Batch<'_, S> {
    /// Gives the columns of the outcomes.
    #[cfg_attr(optimised, inline(always))]
    fn steer(
        &self,
        wish: Vectors<S>,
        nearby: &[Figure],
        close: &mut Close<S>,
    ) -> [[f32x16<S>; 4]; 2] {
        let simd = wish.x.simd;
        let (zero, avoids) = (f32x16::splat(simd, 0.0), self.pressure.simd_ge(0.0));
        let manners = columns(simd, |lane| &self.gaits[lane].manners);
        let mut press = Press::new(self);
        let (wish, pace) = piece!(simd, crowding::feel(self, manners, wish, press.share, nearby));
        // An agent that has been knocked past its top speed loses the excess by braking.
        let top_speed = greater(self.velocity.length() - self.most_change, self.max_speed);
        let two_steps = top_speed * (2.0 * self.job.scenery.dt);

        let (cones, mut limits) = (Cones::new(self, wish), piece!(simd, Limits::new(self)));
        let mut jostle = Jostle::new(self, wish);
        let gap = self.jostling.select(self.sight, greater(cones.range(), two_steps));
        let sieve = piece!(simd, Sieve::new(self, [gap, jostle.near], cones.horizon));
        let (any_jostle, all_jostle) = (self.jostling.any_true(), self.jostling.all_true());
        let (mut overlapped, mut jostled) = (zero, false);
        close.clear();
        for page in nearby.chunks(PAGE) {
            let mut marks = piece!(simd, sieve.mark(self, page));
            while let Some(others) = piece!(simd, marks.next(self)) {
                if !all_jostle {
                    piece!(simd, cones.consider(self, &others, &mut limits));
                }
                if any_jostle || others.jostling.any_true() {
                    let encounter = Encounter::new(self, &others);
                    piece!(
                        simd,
                        jostle.consider(self, &others, &encounter, press.share, &mut limits)
                    );
                    piece!(simd, press.consider(self, &others, &encounter, jostle.wish));
                    jostled = true;
                }
                let (squared, touching) = (others.squared, others.touching);
                let is_close =
                    others.lanes & squared.simd_lt((touching + two_steps) * (touching + two_steps));
                if is_close.any_true() {
                    piece!(simd, Limits::keep_clear(self, &others, is_close, close));
                    // Cones cannot part two that are on one spot.
                    let is_deep = is_close & squared.simd_lt(touching * touching * 0.9);
                    overlapped = is_deep.select(zero + 1.0, overlapped);
                }
            }
        }

        let (own, (push, pressure)) = match jostled {
            true => (
                piece!(simd, jostle.adjust(self, wish, pace)),
                piece!(simd, press.finish(self, jostle.wish, &limits)),
            ),
            false => (wish, (Vectors { x: zero, y: zero }, zero)),
        };
        let intent = piece!(simd, limits.along_walls(own + push)).or(avoids, wish);
        let most_change = self.most_change + press.share * self.max_speed * AGILITY;
        let change = (intent - self.velocity).no_longer_than(most_change);
        let free = (self.velocity + change).no_longer_than(top_speed);
        let soft = piece!(simd, limits.soften(self, free)).no_longer_than(top_speed);
        let velocity = piece!(simd, limits.harden(self, soft, close)).or(avoids, free);
        // Speeds too small to move anything would decay into denormal numbers.
        let moves = velocity.dot(velocity).simd_gt(self.max_speed * self.max_speed * 1e-12);

        let intent = piece!(simd, limits.along_walls(own)).no_longer_than(self.max_speed);
        let vexation =
            greater(piece!(simd, self.next_vexation(velocity, free, intent)), press.share);
        // Those who slow for a crowd always jostle.
        let vexation = manners[0].simd_gt(0.0).select(zero + 1.0, vexation);
        [
            [only(moves, velocity.x), only(moves, velocity.y), intent.x, intent.y],
            [jostle.rank, greater(vexation, overlapped), only(avoids, pressure), zero],
        ]
    }

    /// Rises while an agent is held well below the speed that it intends, and falls otherwise.
    #[cfg_attr(optimised, inline(always))]
    fn next_vexation(
        &self,
        velocity: Vectors<S>,
        free: Vectors<S>,
        intent: Vectors<S>,
    ) -> f32x16<S> {
        let (one, dt) = (f32x16::splat(velocity.x.simd, 1.0), self.job.scenery.dt);
        let held_up = velocity.dot(intent).simd_lt(intent.dot(intent) * HELD_UP)
            & (free - velocity).dot(intent).simd_gt(self.max_speed * self.most_change * 1e-3);
        let (before, turn) = (self.vexation, free - velocity);
        let is_turned = turn.dot(turn).simd_gt(self.most_change * self.most_change * 0.01);
        let after = held_up.select(before + dt / VEXED_IN, before - dt / CALM_IN);
        greater(lesser(after, 1.0), only(is_turned, one * WARY))
    }
}
