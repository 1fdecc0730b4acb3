//! Bounces and impact events.
//!
//! Contacts only stop things. One that may be struck is watched, and in the substep in which it
//! first presses, its two sides are sent apart at their share of the speed that they came with.

use super::Tick;
use super::colours::Seat;
use super::discs::Discs;
use super::members::Members;
use super::memory::Key;
use super::nodes::Nodes;
use super::touches::Touch;
use super::touching::Touching;
use crate::event::{Event, Hit};
use crate::handle::Collider;
use crate::report::Report;
use crate::scalar::Bounded;
use glam::Vec2;

/// Things that bounce this well pass a blow along a row, so they are watched even when still.
const LIVELY: f32 = 0.75;

#[derive(Clone, Copy)]
pub enum Source {
    Discs(Seat),
    /// An index, and what its two sides are.
    Touch(u32, [Collider; 2]),
}

pub struct Strike {
    source: Source,
    who: [u32; 2],
    /// Of the first side, from the second, before this substep.
    velocity: Vec2,
    bounce: f32,
    /// Anything slower is resting, not striking.
    least: f32,
}

impl Strike {
    pub fn new(
        tick: &Tick,
        members: &Members,
        source: Source,
        who: [u32; 2],
        (velocity, normal): (Vec2, Vec2),
        mut bounce: f32,
    ) -> Option<Self> {
        let mut least = 1.01 * tick.gravity.length() * tick.dt;
        for member in who.iter().filter_map(|&it| members.all[..members.particles].get(it as usize))
        {
            bounce = bounce.at_least(tick.store.materials[member.index as usize].bounce);
            least = least.at_least(1e-3 * member.radius / tick.dt);
        }
        let watched = -velocity.dot(normal) > 0.5 * least || bounce > LIVELY;
        watched.then_some(Self { source, who, velocity, bounce, least })
    }

    #[inline]
    pub fn between(
        tick: &Tick,
        members: &Members,
        source: Source,
        who: [u32; 2],
        normal: Vec2,
    ) -> Option<Self> {
        let [a, b] = who.map(|it| members.all[it as usize].velocity);
        Self::new(tick, members, source, who, (a - b, normal), 0.0)
    }

    fn touch(&self, members: &Members, discs: &Discs, touches: &[Touch], nodes: &Nodes) -> Touch {
        let seat = match self.source {
            Source::Touch(index, _) => return touches[index as usize],
            Source::Discs(seat) => seat,
        };
        let (impulse, offset) = discs.get(seat);
        let moved = |who: u32| nodes.motions[members.all[who as usize].node as usize].moved();
        let normal = (offset + moved(self.who[0]) - moved(self.who[1])).normalize_or_zero();
        let touch = Touch { impulse, ..Touch::new((0, Key::new(0, 0)), normal, 0.0, 0.0) };
        touch.with_point(members, self.who[0]).with_ends(members, [self.who[1]; 2])
    }

    fn tell(
        &self,
        tick: &Tick,
        members: &Members,
        touch: &Touch,
        nodes: &Nodes,
        report: &mut Report,
    ) {
        let id = |who: u32| tick.store.ids()[members.all[who as usize].index as usize];
        let speed = -self.velocity.dot(touch.normal);
        for (side, normal) in [touch.normal, -touch.normal].into_iter().enumerate() {
            let member = members.all[..members.particles].get(self.who[side] as usize);
            let Some(member) =
                member.filter(|it| tick.store.materials[it.index as usize].report_impacts)
            else {
                continue;
            };
            let collider = match self.source {
                Source::Touch(_, colliders) => colliders[1 - side],
                Source::Discs(..) => Collider::Particle(id(self.who[1 - side])),
            };
            let moved = nodes.motions[member.node as usize].moved();
            let along = touch.edge * (side as f32 * touch.along);
            let point = member.origin + moved + along - normal * member.radius;
            let hit = Hit { collider, point, normal, distance: moved.length() };
            report.events.push(Event::Impact { particle: id(self.who[side]), hit, speed });
        }
    }
}

pub fn rebound(
    strikes: &mut Vec<Strike>,
    tick: Tick,
    members: &Members,
    (discs, touching, touches): (&Discs, &Touching, &mut [Touch]),
    nodes: &mut Nodes,
    report: &mut Report,
) {
    strikes.retain(|strike| {
        let impulse = match strike.source {
            Source::Discs(seat) => discs.get(seat).0,
            Source::Touch(index, _) => {
                let touch = &mut touches[index as usize];
                touching.update(index as usize, touch);
                touch.impulse
            }
        };
        if impulse == Vec2::ZERO {
            return true;
        }
        let touch = strike.touch(members, discs, touches, nodes);
        let speed = -strike.velocity.dot(touch.normal);
        if speed <= strike.least {
            return strike.bounce > LIVELY;
        }
        if strike.bounce * speed > strike.least {
            let lacking =
                strike.bounce * speed - touch.relative_velocity(&nodes.motions).dot(touch.normal);
            touch.kick(&mut nodes.motions, touch.normal * (lacking.at_least(0.0) * touch.mass()));
        }
        strike.tell(&tick, members, &touch, nodes, report);
        false
    });
    let velocity = |who: u32| nodes.motions[members.all[who as usize].node as usize].velocity();
    for strike in strikes {
        strike.velocity = match strike.source {
            Source::Discs(..) => velocity(strike.who[0]) - velocity(strike.who[1]),
            Source::Touch(index, _) => touches[index as usize].relative_velocity(&nodes.motions),
        };
    }
}
