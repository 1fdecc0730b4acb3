//! Bounces and impact events.
//!
//! Contacts only stop things. One that may be struck is watched, and in the substep in which it
//! first presses, its two sides are sent apart at their share of the speed that they came with.

use super::Tick;
use super::colours::Seat;
use super::members::Members;
use super::memory::ContactKey;
use super::patch::Patch;
use super::touch::Touch;
use crate::event::{Event, Hit};
use crate::handle::Collider;
use crate::scalar::Bounded;
use glam::Vec2;

/// Things that bounce this well pass a blow along a row, so they are watched even when still.
pub const LIVELY_BOUNCE: f32 = 0.75;

#[derive(Clone, Copy)]
pub enum Source {
    Discs(Seat),
    /// With what its two sides are.
    Touch(Seat, [Collider; 2]),
}

#[derive(Clone, Copy)]
pub struct Strike {
    source: Source,
    /// Nodes.
    who: [u32; 2],
    /// Of the first side, from the second, before this substep.
    velocity: Vec2,
    bounce: f32,
    /// Anything slower is resting, not striking.
    least: f32,
}

impl Strike {
    /// No strike is slower than this.
    #[inline]
    pub fn least(tick: &Tick) -> f32 {
        1.01 * tick.gravity.length() * tick.dt
    }

    pub fn new(
        tick: &Tick,
        members: &Members,
        source: Source,
        who: [u32; 2],
        (velocity, normal): (Vec2, Vec2),
        mut bounce: f32,
    ) -> Option<Self> {
        let mut least = Self::least(tick);
        for (node, member) in who.into_iter().filter_map(|it| Some((it, members.particle(it)?))) {
            bounce = bounce.at_least(member.material(tick).bounce);
            least = least.at_least(1e-3 * members.spot(node).radius() / tick.dt);
        }
        let watched = -velocity.dot(normal) > 0.5 * least || bounce > LIVELY_BOUNCE;
        watched.then_some(Self { source, who, velocity, bounce, least })
    }
}

impl Patch {
    fn impulse_in(&self, strike: &Strike) -> Vec2 {
        match strike.source {
            Source::Discs(seat) => self.discs.get(&self.kept.pairs, seat).1,
            Source::Touch(seat, _) => self.touching.felt(seat).impulse,
        }
    }

    fn touch_in(&self, strike: &Strike) -> Touch {
        let ([a, b], _) = match strike.source {
            Source::Touch(seat, _) => return self.touching.get(seat, &self.members),
            Source::Discs(seat) => self.discs.get(&self.kept.pairs, seat),
        };
        let normal = self.members.offset(&self.nodes, [a, b]).normalize_or_zero();
        let touch = Touch::new(ContactKey::default(), normal, 0.0, 0.0);
        touch.with_point(&self.members, a).with_ends(&self.members, [b; 2])
    }

    fn tell(&mut self, tick: &Tick, strike: &Strike, touch: &Touch) {
        let id = |who: u32| tick.store.ids()[self.members.get(who).index as usize];
        let speed = -strike.velocity.dot(touch.normal);
        for (side, normal) in [touch.normal, -touch.normal].into_iter().enumerate() {
            let who = strike.who[side];
            if !self.members.particle(who).is_some_and(|it| it.material(tick).report_impacts) {
                continue;
            }
            let collider = match strike.source {
                Source::Touch(_, colliders) => colliders[1 - side],
                Source::Discs(..) => Collider::Particle(id(strike.who[1 - side])),
            };
            let (spot, moved) = (self.members.spot(who), self.nodes.moved(who));
            let along = touch.edge * (side as f32 * touch.along);
            let point = spot.origin() + moved + along - normal * spot.radius();
            let hit = Hit { collider, point, normal, distance: moved.length() };
            self.events.push(Event::Impact { particle: id(who), hit, speed });
        }
    }

    pub fn rebound(&mut self, tick: &Tick) {
        let mut strikes = std::mem::take(&mut self.strikes);
        strikes.retain(|strike| {
            if self.impulse_in(strike) == Vec2::ZERO {
                return true;
            }
            let touch = self.touch_in(strike);
            let speed = -strike.velocity.dot(touch.normal);
            if speed <= strike.least {
                return strike.bounce > LIVELY_BOUNCE;
            }
            if strike.bounce * speed > strike.least {
                let motions = &mut self.nodes.motions;
                let lacking =
                    strike.bounce * speed - touch.relative_velocity(motions).dot(touch.normal);
                touch.kick(motions, touch.normal * (lacking.at_least(0.0) * touch.mass()));
            }
            self.tell(tick, strike, &touch);
            false
        });
        for strike in &mut strikes {
            strike.velocity = match strike.source {
                Source::Discs(..) => {
                    self.nodes.velocity(strike.who[0]) - self.nodes.velocity(strike.who[1])
                }
                Source::Touch(seat, _) => {
                    self.touching.get(seat, &self.members).relative_velocity(&self.nodes.motions)
                }
            };
        }
        self.strikes = strikes;
    }
}
