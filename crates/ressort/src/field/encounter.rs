//! Close passes, which a tick is too long for.
//!
//! The bodies of an encounter are followed through the tick in `f64`, by fourth-order symplectic
//! steps that shorten as they close in. The caller then sends each along the chord to where it
//! ended, so that it still meets terrain, and gives it the velocity that it ended with.

use super::attractor::Attractor;
use crate::scalar::Bounded;
use glam::DVec2;

/// Up to this many particles under mutual gravity are all one encounter.
pub(crate) const PARTY: usize = 16;
/// The radians that the tightest pair may turn through in a whole tick, and in a shortened step.
pub(super) const TICK_TURN: f64 = 0.2;
const STEP_TURN: f64 = 0.04;
const MAX_STEPS: usize = 2000;
/// The pull of a point is rounded off within this share of its tick length, which bounds the steps.
const CORE: f64 = 0.25;
/// Three leapfrog steps of these lengths cancel each other's error of second order.
const STAGES: [f64; 3] =
    [1.351_207_191_959_657_8, -1.702_414_383_919_315_3, 1.351_207_191_959_657_8];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orbiter {
    pub at: DVec2,
    pub velocity: DVec2,
    /// Its uniform gravity.
    pub fall: DVec2,
    /// G times its mass, and the tick length of that.
    pub strength: f64,
    pub tick_length: f64,
    pub radius: f64,
    pub mask: u32,
    /// It has ended just inside an attractor.
    pub crashed: bool,
}

/// The potential is −1 / ⁴√(r⁴ + core⁴): smooth everywhere, and soon the same as −1 / r.
#[inline]
fn rounded_distance(squared: f64, tick_length: f64) -> f64 {
    let core_squared = CORE * CORE * tick_length * tick_length;
    (squared * squared + core_squared * core_squared).sqrt().sqrt()
}

#[inline]
fn unit_pull(offset: DVec2, softening_squared: f64, tick_length: f64) -> DVec2 {
    let squared = offset.length_squared() + softening_squared;
    let distance = rounded_distance(squared, tick_length);
    offset * (-squared / (distance * distance * distance * distance * distance))
}

/// The square of the rate at which a pair turns about each other, or could.
#[inline]
fn turning(squared: f64, velocity: DVec2, strength: f64, tick_length: f64) -> f64 {
    let squared = squared + CORE * CORE * tick_length * tick_length;
    if strength == 0.0 {
        0.0
    } else {
        (velocity.length_squared() + strength / squared.sqrt()) / squared
    }
}

/// The velocity that a body would have at `to`, with the energy that it has at `from`, among the
/// attractors as they are at the end of the tick.
pub(crate) fn at_same_energy(attractors: &[Attractor], from: &Orbiter, to: DVec2) -> DVec2 {
    let gain = attractors.iter().filter(|it| it.acts_on(from.mask)).map(|it| {
        let depth =
            |at: DVec2| it.strength / rounded_distance(at.distance_squared(it.to), it.tick_length);
        depth(to) - depth(from.at)
    });
    let (gain, squared) =
        (gain.sum::<f64>() + from.fall.dot(to - from.at), from.velocity.length_squared());
    // The direction of a body that is nearly still means nothing.
    from.velocity * (1.0 + 2.0 * gain / squared).at_least(0.0).at_most(4.0).sqrt()
}

pub(crate) struct Encounter<'a> {
    pub party: &'a mut [Orbiter],
    pub attractors: &'a [Attractor],
    pub softening_squared: f64,
}

impl Encounter<'_> {
    /// Takes the party to the end of the tick.
    pub fn run(&mut self, dt: f64) {
        let mut time = 0.0;
        for step in 1..=MAX_STEPS {
            let turn = self.fastest_turning(time).sqrt() * (dt - time);
            let last = step == MAX_STEPS || turn <= if step == 1 { TICK_TURN } else { STEP_TURN };
            let length = if last { dt - time } else { (dt - time) / (turn / STEP_TURN).ceil() };
            for stage in STAGES {
                self.drift(0.5 * stage * length);
                self.kick(time + 0.5 * stage * length, stage * length);
                self.drift(0.5 * stage * length);
                time += stage * length;
            }
            if self.land(time, dt) || last {
                return;
            }
        }
    }

    /// The pull on one of the party as things stand, faded where whole ticks could not follow it.
    pub fn tame_pull(&self, index: usize) -> DVec2 {
        let body = &self.party[index];
        let attractors = self.attractors.iter().filter(|it| it.acts_on(body.mask));
        let others = self.party.iter().filter(|other| other.strength != 0.0).map(|other| {
            let tick_length = body.tick_length.at_least(other.tick_length) / CORE;
            unit_pull(body.at - other.at, self.softening_squared, tick_length) * other.strength
        });
        attractors.map(|it| it.tame_pull(body.at - it.from)).chain(others).sum()
    }

    fn fastest_turning(&self, time: f64) -> f64 {
        let mut fastest = 0.0;
        for (index, body) in self.party.iter().enumerate().filter(|(_, body)| !body.crashed) {
            for it in self.attractors.iter().filter(|it| it.acts_on(body.mask)) {
                let (squared, velocity) =
                    (body.at.distance_squared(it.at(time)), body.velocity - it.velocity);
                // Even one with no pull must not be stepped over, if it has a surface.
                let strength =
                    it.strength.abs() + it.surface(0.0).map_or(0.0, |_| f64::MIN_POSITIVE);
                fastest = turning(squared, velocity, strength, it.tick_length).at_least(fastest);
            }
            for other in &self.party[..index] {
                let squared = body.at.distance_squared(other.at) + self.softening_squared;
                let (velocity, strength) =
                    (body.velocity - other.velocity, body.strength.abs() + other.strength.abs());
                let tick_length = body.tick_length.at_least(other.tick_length);
                fastest = turning(squared, velocity, strength, tick_length).at_least(fastest);
            }
        }
        fastest
    }

    fn drift(&mut self, seconds: f64) {
        for body in self.party.iter_mut().filter(|body| !body.crashed) {
            body.at += body.velocity * seconds;
        }
    }

    fn kick(&mut self, time: f64, seconds: f64) {
        for index in 0..self.party.len() {
            let (earlier, [body, ..]) = self.party.split_at_mut(index) else { return };
            let own = if body.crashed { 0.0 } else { seconds };
            body.velocity += body.fall * own;
            for it in self.attractors.iter().filter(|it| it.acts_on(body.mask)) {
                body.velocity +=
                    unit_pull(body.at - it.at(time), 0.0, it.tick_length) * (it.strength * own);
            }
            for other in earlier {
                let tick_length = body.tick_length.at_least(other.tick_length);
                let pull = unit_pull(body.at - other.at, self.softening_squared, tick_length);
                body.velocity += pull * (other.strength * own);
                other.velocity -= pull * if other.crashed { 0.0 } else { body.strength * seconds };
            }
        }
    }

    /// Leaves those who are inside an attractor to ride with it. Says whether that is everyone.
    fn land(&mut self, time: f64, dt: f64) -> bool {
        for body in self.party.iter_mut().filter(|body| !body.crashed) {
            let holds = |it: &&Attractor| {
                let inside =
                    |surface: f64| body.at.distance_squared(it.at(time)) < surface * surface;
                it.acts_on(body.mask) && it.surface(body.radius).is_some_and(inside)
            };
            if let Some(attractor) = self.attractors.iter().find(holds) {
                (body.at, body.crashed) = (body.at + attractor.velocity * (dt - time), true);
            }
        }
        self.party.iter().all(|body| body.crashed)
    }
}
