//! The velocity that an agent's goal and behaviours ask for, before it looks at anyone else.

use super::journey::Journey;
use super::{Behaviour, Brief, Mind, Progress, Target, Weighted};
use crate::scalar::Bounded;
use crate::steering::avoidance::{AIMLESS, AT_REST, RETURNING};
use crate::steering::walls::Walls;
use crate::steering::{Bodies, Pose, Scenery, any_direction};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The share of its acceleration that an agent plans to brake with.
const BRAKING: f32 = 0.8;
/// The most seconds ahead that a pursuer or an evader guesses.
const FORESIGHT: f32 = 2.0;
/// The radians a second at which a wanderer can turn.
const WANDER_RATE: f32 = 3.0;
/// The seconds for which one that is stalled keeps its rank, or gives it up.
const SPELL: f64 = 2.0;

/// What the behaviours remember.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Habits {
    /// Drawn from where the agent started, so that it does not depend on the order of the agents.
    pub seed: u32,
    /// The point of its path that it is making for.
    pub waypoint: u32,
    wandering: Vec2,
    leader_heading: Vec2,
}

impl Habits {
    pub fn new(start: Vec2) -> Self {
        let seed = xxh3_64_with_seed(start.to_array().map(f32::to_le_bytes).as_flattened(), 0);
        Self { seed: seed as u32, waypoint: 0, wandering: Vec2::ZERO, leader_heading: Vec2::X }
    }

    pub fn is_sound(&self) -> bool {
        self.wandering.length() < 2.0 && self.leader_heading.length() < 2.0
    }
}

pub(super) struct Wish {
    pub velocity: Vec2,
    /// Whoever has the lower goes first. It is the distance left, for an agent that has one.
    pub rank: f32,
}

/// An agent, as it makes its wish.
pub(super) struct Wisher<'a, B> {
    pub mind: &'a Mind,
    pub brief: &'a Brief,
    pub pose: Pose,
    pub bodies: &'a B,
    pub scenery: &'a Scenery<'a>,
}

impl<B: Bodies> Wisher<'_, B> {
    /// What settles ties of rank: a factor from 1 to 2, and a short distance.
    #[inline(always)]
    fn luck(&self, habits: &Habits) -> (f32, f32) {
        let share = 1.0 + (habits.seed >> 8) as f32 / (1 << 24) as f32;
        (share, 0.25 * share * self.brief.radius)
    }

    #[inline(always)]
    pub fn wish(&self, journey: &Journey, habits: &mut Habits) -> Wish {
        let (share, tie) = self.luck(habits);
        let (mut sum, mut weights, mut rank) = (Vec2::ZERO, 0.0, AT_REST * share);
        if let Some((offset, left)) = journey.course(self.pose.position) {
            (sum, weights) = (self.arrive(offset, left), 1.0);
            rank = match journey.progress {
                Progress::Arrived if left < self.brief.radius => rank,
                Progress::Arrived => RETURNING * share,
                _ if journey.is_stalled() && self.stands_down(habits) => AIMLESS * share,
                _ => left + tie,
            };
        }
        let wish = Wish { velocity: sum, rank };
        if self.brief.has_behaviours { self.behave(wish, weights, habits) } else { wish }
    }

    /// Adds its behaviours to a wish that has this weight.
    #[inline(never)]
    fn behave(&self, wish: Wish, mut weights: f32, habits: &mut Habits) -> Wish {
        let (Wish { velocity: mut sum, mut rank }, (share, tie)) = (wish, self.luck(habits));
        for Weighted { behaviour, weight } in &self.mind.behaviours {
            if let Some((velocity, left)) = self.ask(behaviour, habits).filter(|_| *weight > 0.0) {
                (sum, weights) = (sum + velocity * *weight, weights + weight);
                let far = left.filter(|&left| left > self.brief.radius);
                rank = rank.at_most(far.map_or(AIMLESS * share, |left| left + tie));
            }
        }
        let mut velocity = sum / weights.at_least(1.0);
        for Weighted { behaviour, weight } in &self.mind.behaviours {
            if let Behaviour::AvoidObstacles { seconds } = *behaviour {
                velocity += self.swerve(seconds) * *weight;
            }
        }
        Wish { velocity, rank }
    }

    /// Whoever has the right of way may be pinning another against a wall, and so blocking itself.
    /// One that is stalled therefore gives up its rank for half of the time, by the toss of a coin.
    fn stands_down(&self, habits: &Habits) -> bool {
        let spell = (self.scenery.ticks as f64 * f64::from(self.scenery.dt) / SPELL) as u64;
        xxh3_64_with_seed(&spell.to_le_bytes(), habits.seed.into()).is_multiple_of(2)
    }

    /// The velocity that a behaviour asks for, and how far it has to go.
    fn ask(&self, behaviour: &Behaviour, habits: &mut Habits) -> Option<(Vec2, Option<f32>)> {
        let target = match behaviour.target() {
            Some(&Target::Body(body)) => self.bodies.pose(body)?,
            Some(&Target::Point(position)) => Pose { position, velocity: Vec2::ZERO },
            None => self.pose,
        };
        let (offset, speed) = (self.offset_to(target.position), self.brief.max_speed);
        let distance = offset.length();
        let lead = target.velocity * (distance / speed).at_most(FORESIGHT);
        let away = |offset: Vec2, radius: Option<f32>| {
            let direction =
                offset.try_normalize().unwrap_or_else(|| any_direction(habits.seed as usize));
            radius.is_none_or(|radius| distance < radius).then_some((-direction * speed, None))
        };
        Some(match *behaviour {
            Behaviour::Accelerate(_) => (self.pose.velocity + self.seek(offset), Some(distance)),
            Behaviour::Seek(_) => (self.seek(offset), Some(distance)),
            Behaviour::Arrive(_) => (self.arrive(offset, distance), Some(distance)),
            Behaviour::Pursue(_) => (self.seek(offset + lead), Some(distance)),
            Behaviour::Flee { radius, .. } => away(offset, radius)?,
            // Guessing past the point where the two would meet would send it toward its hunter.
            Behaviour::Evade { radius, .. } => {
                away(offset + lead.clamp_length_max(0.9 * distance), radius)?
            }
            Behaviour::Cruise(direction) => (self.seek(direction), None),
            Behaviour::Wander { seed } => (self.wander(seed, habits) * speed, None),
            Behaviour::FollowPath { ref points, looped } => {
                self.follow_path(points, looped, habits)
            }
            Behaviour::Follow { offset: place, .. } => {
                if target.velocity.length() > 0.05 * speed {
                    habits.leader_heading = target.velocity.normalize();
                }
                let offset = offset + habits.leader_heading.rotate(place);
                let velocity = target.velocity + self.arrive(offset, offset.length());
                (velocity.clamp_length_max(speed), None)
            }
            Behaviour::AvoidObstacles { .. } | Behaviour::Separate { .. } => return None,
        })
    }

    fn offset_to(&self, point: Vec2) -> Vec2 {
        self.scenery.wrap.shortest(point - self.pose.position)
    }

    fn seek(&self, offset: Vec2) -> Vec2 {
        offset.normalize_or_zero() * self.brief.max_speed
    }

    /// Along `offset`, at the greatest speed from which it can stop within `left`.
    #[inline(always)]
    fn arrive(&self, offset: Vec2, left: f32) -> Vec2 {
        let (braking, dt) = (BRAKING * self.brief.max_acceleration, self.scenery.dt);
        // The speed is held for a tick before the braking starts.
        let (lag, top) = (2.0 * braking * dt, self.brief.max_speed);
        let speed = match 2.0 * braking * left {
            _ if left < 1e-4 * self.brief.radius => 0.0,
            room if room >= top * (top + 2.0 * lag) => top,
            room => (lag * lag + room).sqrt() - lag,
        };
        offset * (speed / offset.length().at_least(1e-20))
    }

    fn follow_path(
        &self,
        points: &[Vec2],
        looped: bool,
        habits: &mut Habits,
    ) -> (Vec2, Option<f32>) {
        let at = (habits.waypoint as usize).min(points.len() - 1);
        let offset = self.offset_to(points[at]);
        let distance = offset.length();
        if at + 1 == points.len() && !looped {
            return (self.arrive(offset, distance), Some(distance));
        }
        // It turns from as far before a corner as it needs to come out on the next leg.
        let next = (at + 1) % points.len();
        let leg = self.scenery.wrap.shortest(points[next] - points[at]);
        let turn = (self.seek(leg) - self.pose.velocity).length() / self.brief.max_acceleration;
        if distance
            <= (0.5 * turn + self.scenery.dt) * self.pose.velocity.length()
                + 0.25 * self.brief.radius
        {
            habits.waypoint = next as u32;
        }
        let legs = points[at..].windows(2).take(64).map(|leg| leg[0].distance(leg[1]));
        match looped {
            true => (self.seek(offset), None),
            false => {
                let left = distance + legs.sum::<f32>();
                (self.arrive(offset, left), Some(left))
            }
        }
    }

    /// A heading that turns at a rate drawn anew each second, and that gives way to walls.
    fn wander(&self, seed: u64, habits: &mut Habits) -> Vec2 {
        let draw = |second: u64| {
            let bits =
                xxh3_64_with_seed(&(second << 32 | u64::from(habits.seed)).to_le_bytes(), seed);
            (bits >> 40) as f32 / (1 << 23) as f32 - 1.0
        };
        let (dt, mut heading) = (self.scenery.dt, habits.wandering);
        if heading == Vec2::ZERO {
            let any = any_direction((1000.0 * draw(u32::MAX.into()).abs()) as usize);
            heading = self.pose.velocity.try_normalize().unwrap_or(any);
        }
        let time = self.scenery.ticks as f64 * f64::from(dt);
        let (second, share) = (time as u64, time.fract() as f32);
        let rate = WANDER_RATE * (draw(second) * (1.0 - share) + draw(second + 1) * share);
        let drift = self.pose.velocity / self.brief.max_speed;
        habits.wandering =
            (heading + (heading.perp() * rate + drift * 2.0) * dt).normalize_or(heading);
        habits.wandering
    }

    /// Away from the first wall on its way and along it, the more the nearer that is.
    fn swerve(&self, seconds: f32) -> Vec2 {
        let Pose { position, velocity } = self.pose;
        let (walls, heading) =
            (Walls::all(self.scenery.terrain, self.mind.mask), velocity.normalize_or_zero());
        let ahead = position + heading * (seconds * self.brief.max_speed);
        walls.ahead(position, ahead, 1.25 * self.brief.radius).map_or(
            Vec2::ZERO,
            |(share, normal)| {
                let along =
                    if normal.perp().dot(heading) >= 0.0 { normal.perp() } else { -normal.perp() };
                (normal + along) * (self.brief.max_speed * (1.0 - share))
            },
        )
    }
}
