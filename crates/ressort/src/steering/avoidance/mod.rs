//! Crowd avoidance: from the velocity that each agent wishes for to one that is safe.
//!
//! - An agent that is getting on well changes course as little as it can (`cones`).
//! - That jams in doorways, so one that is held up begins to `jostle`. It steps aside, always to
//!   the same hand, and claims the right of way over whoever has further to go. Such a one backs off
//!   and borrows its rank, so that those behind back off too, and the first in rank gets on.
//! - Two dense crowds that meet would pack too tightly for that. They build up a pressure, which
//!   keeps them loose, and makes them flow through each other as two liquids do (`press`).
//! - Whichever it does, no agent uses more than half of a gap in one tick, so two that avoid each
//!   other never overlap (`limits`).
//!
//! A `batch` of sixteen is steered at once, each lane meeting its own `neighbours`. Agents of very
//! different sizes go into different grids, so that one giant does not make everyone search as
//! widely as it does.
//!
//! Of each body it is told a `Figure`, which is how it stands and what it wants, and a `Gait`, its
//! limits. A `Sign` is the part of a figure that is kept from tick to tick, and a *party* is all
//! who are going to one place.

mod batch;
mod cones;
mod crowding;
mod figure;
mod jostle;
mod limits;
mod neighbours;
mod press;

pub(super) use figure::{AIMLESS, AT_REST, Figure, Gait, RETURNING, Sign};

use super::lanes::Row;
use super::{Driven, Pose, Scenery};
use crate::scalar::Bounded;
use crate::spatial::{NeighbourGrid, Placed, Wrap};
use batch::Job;
use figure::Gaits;
use glam::Vec2;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Agents to a job.
const JOB: usize = 512;
/// The sights in one grid differ by no more than this factor.
const TIER: f32 = 3.0;

/// The least and the greatest of some agents' reaches, and of their radii.
#[derive(Clone, Copy, Debug, Default)]
struct Extremes {
    least: Vec2,
    most: Vec2,
}

impl Extremes {
    const NONE: Self = Self { least: Vec2::MAX, most: Vec2::ZERO };

    fn with<'a>(self, gaits: impl IntoIterator<Item = &'a Gait>) -> Self {
        gaits.into_iter().fold(self, |Self { least, most }, gait| {
            let own = Vec2::new(gait.reach(), gait.radius);
            Self { least: own.min(least), most: own.max(most) }
        })
    }
}

/// Agents that see about equally far.
#[derive(Debug, Default)]
struct Tier {
    grid: NeighbourGrid<Figure>,
    least_radius: f32,
    greatest_radius: f32,
}

/// An agent's new velocity and intent; and its rank, vexation and pressure.
type Outcome = [Row; 2];

#[derive(Debug, Default)]
pub(super) struct Avoidance {
    /// One of each for every agent, and then for every bystander.
    figures: Vec<Figure>,
    gaits: Gaits,
    /// The counts of the agents' gaits alone, and their extremes.
    agents: ((usize, usize), Extremes),
    tiers: Vec<Tier>,
    /// Tier by tier, in the order of the grids.
    outcomes: Vec<Outcome>,
    /// Where each body's outcome is.
    places: Vec<AtomicU32>,
    members: Vec<Figure>,
}

impl Avoidance {
    /// Says who the agents are, from now on.
    pub fn enrol(&mut self, gaits: impl Iterator<Item = Gait>) {
        self.gaits.truncate((0, 0));
        gaits.for_each(|gait| self.gaits.push(gait));
        self.agents = (self.gaits.counts(), Extremes::NONE.with(&self.gaits.kinds));
    }

    /// Starts a tick, and gives what is to be filled in for each agent.
    pub fn begin(&mut self) -> &mut [Figure] {
        self.gaits.truncate(self.agents.0);
        self.figures.resize(self.gaits.counts().0, Figure::default());
        &mut self.figures
    }

    pub fn add_bystander(&mut self, pose: Pose, radius: f32) {
        self.figures.push(Figure::new(self.figures.len(), pose, radius, None, 0.0));
        self.gaits.push(Gait::of_bystander(radius));
    }

    pub fn resolve(&mut self, scenery: Scenery) {
        self.sort(scenery);
        let Self { gaits, tiers, outcomes, places, .. } = self;
        outcomes.resize(gaits.counts().0, Outcome::default());
        places.resize_with(gaits.counts().0, AtomicU32::default);
        let mut start = 0;
        for Tier { grid, .. } in &*tiers {
            let outcomes = &mut outcomes[start..start + grid.items().len()];
            scenery.workers.run(outcomes.chunks_mut(JOB).enumerate(), |(job, outcomes)| {
                let first = job * JOB;
                Job { grid, first, gaits, tiers, scenery }.run(outcomes);
                for (figure, place) in grid.items()[first..].iter().zip(start + first..).take(JOB) {
                    places[figure.index()].store(place as u32, Relaxed);
                }
            });
            start += grid.items().len();
        }
    }

    fn sort(&mut self, scenery: Scenery) {
        let Self { figures, gaits, tiers, members, agents, .. } = self;
        let (mut count, mut left) = (0, agents.1.with(&gaits.kinds[agents.0.1..]));
        while left.least.x <= left.most.x {
            let reaches = left.least.x..=TIER * left.least.x;
            let (own, given) = if count == 0 && reaches.contains(&left.most.x) {
                (left, &mut *figures)
            } else {
                let belongs = |gait: &&Gait| reaches.contains(&gait.reach());
                members.clear();
                members.extend(figures.iter().filter(|it| belongs(&gaits.of(it))));
                (Extremes::NONE.with(gaits.kinds.iter().filter(belongs)), &mut *members)
            };
            tiers.resize_with(tiers.len().max(count + 1), Tier::default);
            let tier = &mut tiers[count];
            (tier.least_radius, tier.greatest_radius) = (own.least.y, own.most.y);
            tier.grid.sort(given, &|_, _| {}, scenery.wrap.limit(own.most.x), scenery.workers);
            count += 1;
            if own.most.x == left.most.x {
                break;
            }
            left = Extremes::NONE.with(gaits.kinds.iter().filter(|it| it.reach() > own.most.x));
        }
        tiers.truncate(count);
    }

    /// The new velocity and sign of the body at this index.
    #[inline(always)]
    pub fn outcome(&self, index: usize) -> (Vec2, Sign) {
        let [[x, y, intent_x, intent_y], [rank, vexation, pressure, _]] =
            self.outcomes[self.places[index].load(Relaxed) as usize];
        (Vec2::new(x, y), Sign { intent: Vec2::new(intent_x, intent_y), rank, vexation, pressure })
    }

    /// Gives the bodies in these seats, which are the first, their new velocities.
    pub fn drive(&self, seats: &[u32], bodies: &mut impl Driven) {
        bodies.drive_seats(seats, &self.places, |place| {
            Vec2::from_slice(&self.outcomes[place.load(Relaxed) as usize][0])
        });
    }

    /// Whether any body whose index `counts` could reach a disc in this tick.
    pub fn any_near(
        &self,
        (centre, radius): (Vec2, f32),
        dt: f32,
        counts: impl Fn(usize) -> bool,
    ) -> bool {
        let reaches = |figure: &Figure| {
            let index = figure.index();
            let reach = self.gaits.of(figure).radius + self.outcome(index).0.length() * dt;
            figure.position().distance(centre) < radius + reach && counts(index)
        };
        self.tiers.iter().any(|Tier { grid, greatest_radius, .. }| {
            let (reach, mut found) = (radius + greatest_radius.at_least(grid.reach()), false);
            grid.each_run((centre - reach, centre + reach), &Wrap::default(), |figures, _| {
                found = found || figures.iter().any(reaches);
            });
            found
        })
    }
}
