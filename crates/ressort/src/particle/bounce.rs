//! One particle's tick near terrain: bounces, sliding with friction, and coming to rest.
//!
//! Each leg of the flight is swept along its chord. The chord lies below the true arc, so a bounce
//! can lose a trace of height and never gains any.

use super::def::Material;
use super::flight::FlightArc;
use crate::event::Event;
use crate::geometry::{Convex, rounding_at};
use crate::handle::ParticleId;
use crate::report::Report;
use crate::scalar::Bounded;
use crate::terrain::{Contact, Hold, Obstacles, Probe, Pushed, Roles, Stage};
use glam::DVec2;

/// The most surfaces that a particle can meet in a tick; what is left of the tick is dropped.
const MAX_BOUNCES: usize = 16;
/// A particle is moved out of what it overlaps by at most this many radii; deeper, it stays.
const ESCAPE_REACH: f64 = 8.0;

/// The disc that stands for a particle. It is never so small that rounding its position to `f32`
/// could put it on the far side of a segment.
#[inline]
pub(super) fn disc(radius: f32, at: DVec2) -> Convex {
    let radius = f64::from(radius).at_least(4.0 * rounding_at(at.abs().max_element()));
    Convex::Disc { centre: DVec2::ZERO, radius }
}

#[inline]
pub(super) fn probe<'a>(shape: &'a Convex, at: DVec2, mask: u32, up: DVec2) -> Probe<'a> {
    let radius = shape.reach(DVec2::X);
    let slop = Probe::slop_for(radius, at.abs().max_element() + radius);
    Probe { shape, mask, roles: Roles::BLOCKING, up, slop, skip_moving: true }
}

/// A stretch of flight or of sliding.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub delta: DVec2,
    pub first_velocity: DVec2,
    pub last_velocity: DVec2,
}

pub(super) struct Flyer<'a> {
    pub id: ParticleId,
    pub material: &'a Material,
    pub probe: Probe<'a>,
    pub stage: Stage<'a>,
    pub report: &'a mut Report,
    pub start: DVec2,
    pub at: DVec2,
    pub velocity: DVec2,
    /// What fields add to its velocity before its flight, and again after.
    pub nudge: DVec2,
    pub resting: bool,
}

impl Flyer<'_> {
    #[inline]
    fn gravity(&self) -> DVec2 {
        self.stage.setting.gravity * f64::from(self.material.gravity_scale)
    }

    #[inline]
    pub fn flight(&self, seconds: f64) -> Leg {
        let (FlightArc { keep, reach, fall }, velocity) =
            (FlightArc::over(seconds, self.material.drag), self.velocity);
        Leg {
            delta: velocity * reach + self.gravity() * fall,
            first_velocity: velocity,
            last_velocity: velocity * keep + self.gravity() * reach,
        }
    }

    /// Follows a tick's flight, and then gives way to the solids that move.
    pub fn fly(&mut self, leg: Leg) {
        self.follow(leg);
        let (terrain, probe) = (self.stage.terrain, self.probe);
        if terrain.solids.has_movers() {
            self.at = terrain.give_way(&probe, self.start, self.at, self).at;
        }
    }

    /// Follows a tick's flight among the terrain that is still.
    fn follow(&mut self, mut leg: Leg) {
        let terrain = self.stage.terrain;
        let mut swept = terrain.sweep(&self.probe, self.at, leg.delta);
        if swept.overlapped {
            let reach = ESCAPE_REACH * self.probe.shape.reach(DVec2::X);
            let Some(shift) = terrain.way_out(&self.probe, self.at, reach) else {
                return self.rest();
            };
            self.at += shift;
            swept = terrain.sweep(&self.probe, self.at, leg.delta);
        }
        let mut left = self.stage.setting.dt;
        // The surface that the particle is sliding on.
        let mut support = None::<DVec2>;
        for _ in 0..MAX_BOUNCES {
            let Some(contact) = swept.first else {
                (self.at, self.velocity) = (self.at + leg.delta, leg.last_velocity);
                return;
            };
            let (normal, time) = (contact.touch.normal, contact.touch.time);
            (self.at, left) = (contact.at, left * (1.0 - time));
            self.velocity = leg.first_velocity.lerp(leg.last_velocity, time);
            self.report.bend(self.id, self.at, false);
            self.strike(&contact);
            leg = self.flight(left);
            if leg.delta.dot(normal) < 0.0 {
                leg = self.slide(leg, &contact, left);
                let pressed = self.gravity().dot(normal) < 0.0;
                let cornered = support.is_some_and(|other| {
                    leg.delta.dot(other) < 0.0 && cradle(other, normal, self.gravity())
                });
                if cornered
                    || (pressed && leg.delta == DVec2::ZERO && leg.last_velocity == DVec2::ZERO)
                {
                    return self.rest();
                }
                support = Some(normal);
            } else {
                support = None;
            }
            swept = terrain.sweep(&self.probe, self.at, leg.delta);
        }
    }

    fn rest(&mut self) {
        (self.velocity, self.resting) = (DVec2::ZERO, true);
    }

    fn surface_velocity(&self, Contact { piece, touch, .. }: &Contact) -> DVec2 {
        piece.shift * self.stage.setting.rate
            + piece.traits.surface.belt(touch.normal, self.probe.up)
    }

    fn friction(&self, contact: &Contact) -> f64 {
        f64::from(self.material.friction) * f64::from(contact.piece.traits.surface.friction)
    }

    /// The impulse of a hit.
    fn strike(&mut self, contact: &Contact) {
        let (normal, relative) =
            (contact.touch.normal, self.velocity - self.surface_velocity(contact));
        let speed = -relative.dot(normal);
        if speed <= 0.0 {
            return;
        }
        // A hop shorter than two ticks cannot be shown, and would never end.
        let least = 1.01 * -self.gravity().dot(normal) * self.stage.setting.dt;
        let rebound =
            speed * f64::from(self.material.bounce.at_least(contact.piece.traits.surface.bounce));
        let impulse = speed + if rebound > least { rebound } else { 0.0 };
        let (grip, slip) = (self.friction(contact) * impulse, relative.dot(normal.perp()));
        self.velocity += normal * impulse - normal.perp() * slip.at_least(-grip).at_most(grip);
        if self.material.report_impacts
            && speed > least.at_least(self.probe.slop * self.stage.setting.rate)
        {
            let hit = contact.hit(self.probe.shape, self.start);
            self.report.events.push(Event::Impact { particle: self.id, hit, speed: speed as f32 });
        }
    }

    /// A leg that would go into a surface, as a slide along it under Coulomb friction.
    fn slide(&self, free: Leg, contact: &Contact, seconds: f64) -> Leg {
        let (normal, along) = (contact.touch.normal, contact.touch.normal.perp());
        let belt = self.surface_velocity(contact).dot(along);
        let (first, last) =
            (free.first_velocity.dot(along) - belt, free.last_velocity.dot(along) - belt);
        let braking =
            self.friction(contact) * (-self.gravity().dot(normal)).at_least(0.0) * seconds;
        let unseen = |speed: f64| speed.abs() * seconds < self.probe.slop * 1e-3;
        let (last, slid) = if last.abs() <= braking || (last.abs() <= first.abs() && unseen(last)) {
            // A speed that is all from fields was never gained, if friction is a match for them.
            let pushed = 2.0 * self.nudge.dot(along);
            let gripped =
                first.abs() <= 1.1 * pushed.abs() && (last - first + pushed).abs() <= braking;
            (0.0, (belt + if gripped || unseen(first) { 0.0 } else { 0.5 * first }) * seconds)
        } else {
            let braking = braking.copysign(last);
            (last - braking, free.delta.dot(along) - 0.5 * braking * seconds)
        };
        Leg {
            delta: along * slid,
            first_velocity: along * (first + belt),
            last_velocity: along * (last + belt),
        }
    }
}

/// Whether two surfaces between them hold up a body under this gravity.
fn cradle(a: DVec2, b: DVec2, gravity: DVec2) -> bool {
    let turn = a.perp_dot(b);
    gravity.perp_dot(a) * turn > 0.0 && gravity.perp_dot(b) * turn < 0.0
}

impl Pushed for Flyer<'_> {
    fn way(&self, normal: DVec2) -> DVec2 {
        normal
    }

    fn shift(&mut self, probe: &Probe, from: DVec2, delta: DVec2) -> (DVec2, Option<Hold>) {
        let first = self.stage.terrain.sweep(probe, from, delta).first;
        first.map_or((from + delta, None), |contact| (contact.at, Some(Hold::from(&contact))))
    }

    fn feel(&mut self, contact: &Contact) {
        self.resting = false;
        self.strike(contact);
    }
}
