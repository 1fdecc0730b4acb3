//! Crowd avoidance: from the velocity that each agent wishes for to one that is safe.
//!
//! - An agent that is getting on well changes course as little as it can (`cones`).
//! - That jams in doorways, so one that is held up begins to `jostle`. It steps aside, always to
//!   the same hand, and claims the right of way over whoever has further to go. Such a one backs off
//!   and borrows its rank, so that those behind back off too, and the first in rank gets on.
//! - Either way, no agent uses more than half of a gap in one tick, so two that avoid each other
//!   never overlap (`limits`).
//!
//! Agents of very different sizes go into different grids, so that one giant does not make
//! everyone search as widely as it does.

mod cones;
mod crowding;
mod jostle;
mod limits;

use super::lanes::{LANES, Vectors, column, greater, lesser, only};
use super::{Pose, Scenery};
use crate::scalar::Bounded;
use crate::spatial::{NeighbourGrid, Placed};
use cones::Cones;
use fearless_simd::{dispatch, f32x16, mask32x16, prelude::*};
use glam::Vec2;
use jostle::Jostle;
use limits::Limits;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Agents to a job.
const JOB: usize = 512;
/// An agent sees as far as it goes in this many seconds, but within these many radii.
const FORESIGHT: f32 = 1.5;
const SIGHT: (f32, f32) = (6.0, 12.0);
/// The sights in one grid differ by no more than this factor.
const TIER: f32 = 3.0;
/// An agent that makes less than this share of the speed that it intends is held up.
const HELD_UP: f32 = 0.4;
/// The seconds in which vexation rises to its height, and in which it falls from there.
const VEXED_IN: f32 = 0.4;
const CALM_IN: f32 = 3.0;
/// The vexation from which an agent jostles, and that of one that has merely been turned aside.
const JOSTLING: f32 = 0.5;
const WARY: f32 = 0.08;

/// What an agent shows to the others: where it is trying to go, and by what right.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sign {
    intent: Vec2,
    rank: f32,
    /// How much it has been held up of late, from 0 to 1.
    vexation: f32,
}

impl Sign {
    pub const NONE: Self = Self { intent: Vec2::ZERO, rank: f32::MAX, vexation: 0.0 };

    pub fn insisting_on(intent: Vec2) -> Self {
        Self { intent, rank: 0.0, vexation: 1.0 }
    }

    #[inline(always)]
    fn jostles(&self) -> bool {
        self.vexation > JOSTLING
    }
}

/// An agent, with its wish.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plan {
    pub pose: Pose,
    /// What it showed in the last tick.
    pub sign: Sign,
    pub wish: Vec2,
    pub rank: f32,
    /// The same for all who are going to the same place.
    pub party: f32,
    pub radius: f32,
    pub max_speed: f32,
    pub max_acceleration: f32,
    pub time_gap: f32,
    pub jam_area: f32,
    /// The radius and the weight of its separation.
    pub personal_radius: f32,
    pub separation: f32,
    pub avoids: bool,
    pub mask: u32,
}

impl Plan {
    /// A body that is avoided, and is not steered.
    pub fn of_bystander(pose: Pose, radius: f32) -> Self {
        Self { pose, radius, sign: Sign::insisting_on(pose.velocity), ..Self::default() }
    }

    /// The least time in which it closes a gap.
    #[inline]
    fn closing_time(&self, dt: f32) -> f32 {
        self.time_gap.at_least(2.5 * dt)
    }

    /// How far from its centre it sees the centre of another of its size.
    pub fn reach(&self, dt: f32) -> f32 {
        self.sight(dt) + 2.0 * self.radius
    }

    /// How far beyond its rim it sees the rims of others.
    #[inline]
    fn sight(&self, dt: f32) -> f32 {
        let ahead = (FORESIGHT * self.max_speed).at_least(SIGHT.0 * self.radius);
        let needed = (self.max_speed * self.closing_time(dt)).at_least(self.personal_radius);
        (ahead.at_most(SIGHT.1 * self.radius) - 2.0 * self.radius).at_least(needed)
    }
}

/// An agent, as the others see it.
#[derive(Clone, Copy, Debug, Default)]
struct Neighbour {
    pose: Pose,
    sign: Sign,
    radius: f32,
    party: f32,
    /// Of its plan.
    index: u32,
}

impl Placed for Neighbour {
    #[inline(always)]
    fn position(&self) -> Vec2 {
        self.pose.position
    }
}

/// Agents that see about equally far.
#[derive(Debug, Default)]
struct Tier {
    grid: NeighbourGrid<Neighbour>,
    greatest_radius: f32,
}

#[derive(Debug, Default)]
pub(super) struct Avoidance {
    pub plans: Vec<Plan>,
    tiers: Vec<Tier>,
    /// For each tier, in its order.
    outcomes: Vec<Vec<(Vec2, Sign)>>,
    reaches: Vec<f32>,
    members: Vec<u32>,
    positions: Vec<Vec2>,
}

impl Avoidance {
    pub fn resolve(&mut self, scenery: Scenery) {
        self.sort(scenery);
        let (plans, tiers) = (&self.plans[..], &self.tiers[..]);
        self.outcomes.resize_with(tiers.len(), Vec::new);
        for (Tier { grid, .. }, outcomes) in tiers.iter().zip(&mut self.outcomes) {
            outcomes.resize(grid.items().len(), Default::default());
            scenery.workers.run(outcomes.chunks_mut(JOB).enumerate(), |(job, outcomes)| {
                let job = Job { grid, first: job * JOB, plans, tiers, scenery };
                dispatch!(scenery.workers.simd, simd => job.run(simd, outcomes));
            });
        }
    }

    fn sort(&mut self, scenery: Scenery) {
        let Self { plans, tiers, reaches, members, positions, .. } = self;
        reaches.clear();
        reaches.extend(plans.iter().map(|plan| plan.reach(scenery.dt)));
        let (mut count, mut floor) = (0, 0.0);
        while let Some(least) =
            reaches.iter().copied().filter(|&it| it > floor).reduce(f32::at_most)
        {
            let (mut reach, mut greatest_radius) = (least, 0.0);
            members.clear();
            positions.clear();
            for ((plan, &own), index) in plans.iter().zip(&*reaches).zip(0..) {
                if own > floor && own <= TIER * least {
                    (reach, greatest_radius) =
                        (reach.at_least(own), plan.radius.at_least(greatest_radius));
                    members.push(index);
                    positions.push(plan.pose.position);
                }
            }
            tiers.resize_with(tiers.len().max(count + 1), Tier::default);
            let tier = &mut tiers[count];
            tier.greatest_radius = greatest_radius;
            tier.grid.sort(scenery.wrap.limit(reach), positions, |member| {
                let Plan { pose, sign, radius, party, .. } = plans[members[member] as usize];
                Neighbour { pose, sign, radius, party, index: members[member] }
            });
            tier.grid.order_cells();
            (count, floor) = (count + 1, TIER * least);
        }
        tiers.truncate(count);
    }

    /// Visits the index of each plan, with its new velocity and sign.
    #[inline]
    pub fn each_outcome(&self, mut visit: impl FnMut(usize, Vec2, Sign)) {
        for (tier, outcomes) in self.tiers.iter().zip(&self.outcomes) {
            for (agent, &(velocity, sign)) in tier.grid.items().iter().zip(outcomes) {
                visit(agent.index as usize, velocity, sign);
            }
        }
    }
}

struct Job<'a> {
    grid: &'a NeighbourGrid<Neighbour>,
    first: usize,
    plans: &'a [Plan],
    tiers: &'a [Tier],
    scenery: Scenery<'a>,
}

/// Up to sixteen agents that stand close together.
struct Batch<'a, S: Simd> {
    job: &'a Job<'a>,
    plans: &'a [&'a Plan],
    count: usize,
    index: f32x16<S>,
    position: Vectors<S>,
    radius: f32x16<S>,
    max_speed: f32x16<S>,
    sight: f32x16<S>,
    velocity: Vectors<S>,
    /// By how much it can steer in a tick.
    most_change: f32x16<S>,
    vexation: f32x16<S>,
    jostling: mask32x16<S>,
}

impl Job<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, outcomes: &mut [(Vec2, Sign)]) {
        let dt = self.scenery.dt;
        for range in self.grid.batches(self.first..self.first + outcomes.len(), LANES) {
            let agents = &self.grid.items()[range.clone()];
            let plans: [_; LANES] = std::array::from_fn(|lane| {
                &self.plans[agents[lane.min(agents.len() - 1)].index as usize]
            });
            let vexation = column(simd, agents, |agent| agent.sign.vexation);
            let batch = Batch {
                job: self,
                plans: &plans,
                count: agents.len(),
                index: column(simd, agents, |agent| agent.index as f32),
                position: Vectors::of(simd, &plans, |plan| plan.pose.position),
                radius: column(simd, &plans, |plan| plan.radius),
                max_speed: column(simd, &plans, |plan| plan.max_speed),
                velocity: Vectors::of(simd, &plans, |plan| plan.pose.velocity),
                most_change: column(simd, &plans, |plan| plan.max_acceleration) * dt,
                vexation,
                jostling: vexation.simd_gt(JOSTLING),
                sight: column(simd, &plans, |plan| plan.sight(dt)),
            };
            batch.steer(simd, &mut outcomes[range.start - self.first..][..agents.len()]);
        }
    }
}

impl<S: Simd> Batch<'_, S> {
    /// Gives the new velocities and signs.
    #[inline(always)]
    fn steer(&self, simd: S, outcomes: &mut [(Vec2, Sign)]) {
        let avoids = column(simd, self.plans, |plan| plan.avoids.into()).simd_gt(0.0);
        let (wish, pace) = crowding::feel(self, Vectors::of(simd, self.plans, |plan| plan.wish));
        // An agent that has been knocked past its top speed loses the excess by braking.
        let top_speed = greater(self.velocity.length() - self.most_change, self.max_speed);
        let two_steps = top_speed * (2.0 * self.job.scenery.dt);

        let (mut limits, mut jostle) = (Limits::new(self), Jostle::new(self, wish));
        let (cones, mut close) = (Cones::new(self, !self.jostling), SmallVec::<[_; 256]>::new());
        let (any_jostle, all_jostle) = (self.jostling.any_true(), self.jostling.all_true());
        let (mut overlapped, stride) = (f32x16::splat(simd, 0.0), self.radius + two_steps);
        self.each_neighbour(
            self.sight,
            #[inline(always)]
            |other, offset, shift| {
                if !all_jostle {
                    cones.consider(self, other, offset, &mut limits);
                }
                if any_jostle || other.sign.jostles() {
                    jostle.consider(self, other, offset, &mut limits);
                }
                let (squared, touching) = (offset.dot(offset), self.radius + other.radius);
                let reach = stride + other.radius;
                let is_close =
                    squared.simd_lt(reach * reach) & self.index.simd_ne(other.index as f32);
                if is_close.any_true() {
                    close.push((other.pose.position + shift, other.radius));
                    // Cones cannot part two that are on one spot.
                    let is_deep = is_close & squared.simd_lt(touching * touching * 0.9);
                    overlapped = is_deep.select(f32x16::splat(simd, 1.0), overlapped);
                }
            },
        );

        let intent = limits.along_walls(jostle.adjust(self, wish, pace)).or(avoids, wish);
        let change = (intent - self.velocity).no_longer_than(self.most_change);
        let free = (self.velocity + change).no_longer_than(top_speed);
        let soft = limits.soften(self, free).no_longer_than(top_speed);
        let velocity = limits.harden(self, soft, &close).or(avoids, free);
        // Speeds too small to move anything would decay into denormal numbers.
        let moves = velocity.dot(velocity).simd_gt(self.max_speed * self.max_speed * 1e-12);
        let velocity = Vectors { x: only(moves, velocity.x), y: only(moves, velocity.y) };

        let intent = intent.no_longer_than(self.max_speed);
        let vexation = greater(self.next_vexation(velocity, free, intent), overlapped).to_array();
        let (velocity, intent, rank) =
            (velocity.to_array(), intent.to_array(), jostle.rank.to_array());
        for (lane, outcome) in outcomes.iter_mut().enumerate() {
            let sign = Sign { intent: intent[lane], rank: rank[lane], vexation: vexation[lane] };
            *outcome = (velocity[lane], sign);
        }
    }

    /// Rises while an agent is held well below the speed that it intends, and falls otherwise.
    #[inline(always)]
    fn next_vexation(
        &self,
        velocity: Vectors<S>,
        free: Vectors<S>,
        intent: Vectors<S>,
    ) -> f32x16<S> {
        let (simd, dt) = (velocity.x.simd, self.job.scenery.dt);
        let held_up = velocity.dot(intent).simd_lt(intent.dot(intent) * HELD_UP)
            & (free - velocity).dot(intent).simd_gt(self.max_speed * self.most_change * 1e-3);
        let (before, turn) = (self.vexation, free - velocity);
        let is_turned = turn.dot(turn).simd_gt(self.most_change * self.most_change * 0.01);
        let after = held_up.select(before + dt / VEXED_IN, before - dt / CALM_IN);
        let always = column(simd, self.plans, |plan| (plan.jam_area > 0.0).into());
        greater(greater(lesser(after, 1.0), only(is_turned, f32x16::splat(simd, WARY))), always)
    }

    /// Visits everyone whose rim may be within `reach` of the rim of one of the batch, with the
    /// offsets to it and its shift across a wrap.
    #[inline(always)]
    fn each_neighbour(
        &self,
        reach: f32x16<S>,
        mut visit: impl FnMut(&Neighbour, Vectors<S>, Vec2),
    ) {
        let (simd, wrap) = (self.radius.simd, &self.job.scenery.wrap);
        let reach = (self.radius + reach).reduce_max();
        for tier in self.job.tiers {
            tier.grid.each_run(
                self.position.surroundings(wrap.limit(reach + tier.greatest_radius)),
                wrap,
                #[inline(always)]
                |run| {
                    let position = self.position - Vectors::splat(simd, run.shift);
                    for other in run.items() {
                        visit(
                            other,
                            Vectors::splat(simd, other.pose.position) - position,
                            run.shift,
                        );
                    }
                },
            );
        }
    }
}
