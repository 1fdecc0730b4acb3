//! What avoidance is told of a body, in rows that turn into lanes quickly.

use crate::scalar::Bounded;
use crate::spatial::Placed;
use crate::steering::lanes::Row;
use crate::steering::{AgentDef, Behaviour, Pose, Weighted};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// An agent sees as far as it goes in this many seconds, but within these many radii.
const FORESIGHT: f32 = 1.5;
const SIGHT: (f32, f32) = (6.0, 12.0);
/// Ranks that are worse than any distance: of an agent with nowhere to be, of one that has arrived
/// and been pushed aside, and of one at rest.
pub(in crate::steering) const AIMLESS: f32 = 1e12;
pub(in crate::steering) const RETURNING: f32 = 1e13;
pub(in crate::steering) const AT_REST: f32 = 1e14;
/// The vexation from which an agent jostles.
pub(super) const JOSTLING: f32 = 0.5;

/// What an agent shows to the others: where it is trying to go, and by what right.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(in crate::steering) struct Sign {
    pub(super) intent: Vec2,
    pub(super) rank: f32,
    /// How much it has been held up of late, from 0 to 1.
    pub(super) vexation: f32,
    /// As a speed.
    pub(super) pressure: f32,
}

impl Sign {
    pub const NONE: Self =
        Self { intent: Vec2::ZERO, rank: f32::MAX, vexation: 0.0, pressure: 0.0 };

    pub fn is_sound(&self) -> bool {
        let within = |value: f32, most: f32| (0.0..=most).contains(&value);
        within(self.intent.length(), 1e12)
            && within(self.rank, f32::MAX)
            && within(self.vexation, 1.0)
            && within(self.pressure, 1e18)
    }
}

/// How a body moves, which seldom changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::steering) struct Gait {
    /// Top speed, acceleration, the least time in which it closes a gap, and how far beyond its rim
    /// it sees the rims of others.
    pub(super) powers: Row,
    /// The area that each one has in a jam, or zero; and the radius and weight of its separation.
    pub(super) manners: Row,
    pub(super) radius: f32,
    pub(super) mask: u32,
}

impl Gait {
    pub fn of_agent(def: &AgentDef, behaviours: &[Weighted], dt: f32) -> Self {
        let (mut personal_radius, mut separation) = (0.0, 0.0);
        for Weighted { behaviour, weight } in behaviours {
            if let Behaviour::Separate { radius } = *behaviour {
                personal_radius = radius.at_least(personal_radius);
                separation += weight;
            }
        }
        let (&AgentDef { radius, mask, .. }, speed) = (def, def.top_speed());
        let closing_time = def.time_gap.at_least(2.5 * dt);
        let ahead = (FORESIGHT * speed).at_least(SIGHT.0 * radius).at_most(SIGHT.1 * radius);
        let needed = (speed * closing_time).at_least(personal_radius);
        let sight = (ahead - 2.0 * radius).at_least(needed);
        Self {
            powers: [speed, def.acceleration(), closing_time, sight],
            manners: [def.jam_density.map_or(0.0, f32::recip), personal_radius, separation, 0.0],
            radius,
            mask,
        }
    }

    /// That of a body that is avoided, and is not steered.
    pub fn of_bystander(radius: f32) -> Self {
        let powers = [0.0, 0.0, 1.0, (SIGHT.0 - 2.0) * radius];
        Self { powers, manners: [0.0; 4], radius, mask: 0 }
    }

    /// How far from its centre it sees the centre of another of its size.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.powers[3] + 2.0 * self.radius
    }
}

/// The gait of each body. Like bodies share one, so that it stays in the cache.
#[derive(Debug, Default)]
pub(super) struct Gaits {
    pub kinds: Vec<Gait>,
    numbers: Vec<u32>,
}

impl Gaits {
    /// A new gait is compared with this many kinds before it.
    const RECENT: usize = 8;

    pub fn push(&mut self, gait: Gait) {
        let mut recent = (0..self.kinds.len()).rev().take(Self::RECENT);
        let number = recent.find(|&number| self.kinds[number] == gait).unwrap_or_else(|| {
            self.kinds.push(gait);
            self.kinds.len() - 1
        });
        self.numbers.push(number as u32);
    }

    /// How many bodies there are, and how many kinds.
    pub fn counts(&self) -> (usize, usize) {
        (self.numbers.len(), self.kinds.len())
    }

    /// Goes back to what [`counts`](Self::counts) gave.
    pub fn truncate(&mut self, (bodies, kinds): (usize, usize)) {
        self.numbers.truncate(bodies);
        self.kinds.truncate(kinds);
    }

    #[inline(always)]
    pub fn of(&self, figure: &Figure) -> &Gait {
        &self.kinds[self.numbers[figure.index()] as usize]
    }
}

/// The bits of 1.0. Counting on from them gives each index a number of its own.
const ONE: u32 = 0x3f80_0000;

/// A body in this tick.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(in crate::steering) struct Figure {
    /// Position and velocity.
    pub(super) motion: Row,
    /// Radius, vexation, pressure and a number of its own. One that does not avoid has a pressure
    /// below zero.
    pub(super) state: Row,
    /// Intent, rank and party.
    pub(super) claim: Row,
    /// The velocity that it wants now, the rank by which it claims the way, and its party again.
    pub(super) will: Row,
}

impl Figure {
    /// Too far away to matter to anyone.
    pub(super) const NOBODY: Self =
        Self { motion: [1e18, 1e18, 0.0, 0.0], state: [0.0; 4], claim: [0.0; 4], will: [0.0; 4] };

    /// `sign` is what it showed in the last tick; None if it does not avoid. `party` is the same
    /// for all who are going to the same place.
    #[inline(always)]
    pub fn new(index: usize, pose: Pose, radius: f32, sign: Option<Sign>, party: f32) -> Self {
        let Pose { position, velocity } = pose;
        let Sign { intent, rank, vexation, pressure } =
            sign.unwrap_or(Sign { intent: velocity, rank: 0.0, vexation: 1.0, pressure: -1.0 });
        Self {
            motion: [position.x, position.y, velocity.x, velocity.y],
            state: [radius, vexation, pressure, f32::from_bits(ONE + index as u32)],
            claim: [intent.x, intent.y, rank, party],
            will: [0.0, 0.0, 0.0, party],
        }
    }

    #[inline(always)]
    pub fn wanting(self, wish: Vec2, rank: f32) -> Self {
        Self { will: [wish.x, wish.y, rank, self.will[3]], ..self }
    }

    #[inline(always)]
    pub(super) fn index(&self) -> usize {
        (self.state[3].to_bits() - ONE) as usize
    }
}

impl Placed for Figure {
    const ORDERED: bool = true;

    #[inline(always)]
    fn position(&self) -> Vec2 {
        Vec2::new(self.motion[0], self.motion[1])
    }
}
