//! What acts on a body as a whole: its shape, its area, its settling and its driver.
//!
//! Each substep finds the body's rigid motion, and the turned copy of its shape at rest that fits
//! it best. Particles are drawn toward that copy, and their motion apart from the rigid one is
//! damped. Neither changes the body's momentum or its angular momentum.

use super::Tick;
use super::members::Members;
use super::near::refill;
use super::nodes::{Motion, Nodes};
use super::strands::Response;
use super::touches::Touch;
use crate::handle::Id;
use crate::particle::SoftKind;
use crate::particle::link::NONE;
use crate::particle::soft::{Driver, Soft};
use crate::scalar::{Bounded, approach};
use glam::Vec2;
use std::f32::consts::PI;
use std::ops::Range;

/// A body that touches something, and is slower than a fall of this many seconds, loses speed at
/// the rate `BRAKE`, as to rolling resistance. Without it a tower would sway for minutes.
const CREEP: f32 = 0.012;
const BRAKE: f32 = 8.0;
/// The share of the error in a rigid shape, or in an area, that a substep puts right.
const MENDING: f32 = 0.3;

#[derive(Clone, Copy)]
struct Point {
    node: u32,
    /// Its share of the body's mass.
    share: f32,
    give: f32,
    /// From the centre, as the tick begins.
    origin: Vec2,
    /// From the centre, at rest.
    place: Vec2,
    /// Scratch: where it is now, and the direction in which it adds area fastest.
    at: Vec2,
    outward: Vec2,
}

struct Body {
    points: Range<usize>,
    /// The share of its own motion that a particle keeps, and its speed for each unit from its place.
    keep: f32,
    pull: f32,
    /// It is put back in shape, and not pulled: contacts then have no spring to fight.
    rigid: bool,
    /// The area to be kept; zero for none.
    area: f32,
    /// The spin that its driver wants, and how much of that a substep may add.
    spin: (f32, f32),
    /// The share of its rigid motion that a substep takes.
    brake: f32,
}

#[derive(Default)]
pub struct Bodies {
    all: Vec<Body>,
    points: Vec<Point>,
    /// For each soft body, whether something pressed on it in the last tick.
    resting: Vec<bool>,
    /// The indices of the bodies that have jumped.
    pub jumped: Vec<usize>,
}

impl Bodies {
    pub fn fill(&mut self, tick: Tick, members: &Members, nodes: &mut Nodes, touches: &[Touch]) {
        refill(&mut self.resting, tick.store.softs.all.len(), false);
        for touch in touches.iter().filter(|touch| touch.impulse != Vec2::ZERO) {
            let bodies =
                touch.who.map(|who| members.all.get(who as usize).map_or(NONE, |it| it.body));
            for body in bodies.into_iter().filter(|&body| body != NONE && bodies[0] != bodies[1]) {
                self.resting[body as usize] = true;
            }
        }
        self.all.clear();
        self.points.clear();
        self.jumped.clear();
        for (index, soft) in tick.store.softs.all.iter().enumerate().filter(|it| it.1.is_closed()) {
            let (form, first) = (&*soft.form, members.of_slot(soft.form.particles[0].slot()));
            if first.asleep {
                continue;
            }
            let start = self.points.len();
            let typical = tick.store.materials[first.index as usize].mass;
            // A pinned particle outweighs the rest, which then turn about it.
            let pinned = 1e3 * typical * form.places.len() as f32;
            self.points.extend(form.particles.iter().zip(&form.places).map(|(id, &place)| {
                let member = members.of_slot(id.slot());
                let (node, give, origin) = (member.node, member.give, member.origin - first.origin);
                let share = if give > 0.0 { 1.0 / give } else { pinned };
                Point { node, share, give, origin, place, at: origin, outward: Vec2::ZERO }
            }));
            let points = &mut self.points[start..];
            let mass: f32 = points.iter().map(|point| point.share).sum();
            points.iter_mut().for_each(|point| point.share /= mass);
            let origin: Vec2 = points.iter().map(|point| point.origin * point.share).sum();
            let place: Vec2 = points.iter().map(|point| point.place * point.share).sum();
            for point in points.iter_mut() {
                (point.origin, point.place) = (point.origin - origin, point.place - place);
            }

            let (stiffness, damping) = firmness(soft, points, typical);
            let Response { softness, pull, .. } =
                Response::new(stiffness, damping, 1.0, 1.0, tick.h);
            let keep = if stiffness.is_some() { softness / (1.0 + softness) } else { 0.0 };
            let speed =
                |it: &Point| nodes.motions[it.node as usize].velocity().length_squared() * it.share;
            let creeps = self.resting[index]
                && soft.input().x == 0.0
                && points.iter().map(speed).sum::<f32>() < (tick.gravity * CREEP).length_squared();
            let mut body = Body {
                points: start..start + points.len(),
                keep,
                rigid: soft.is_rigid(),
                pull: pull / (1.0 + softness),
                area: if form.kind == SoftKind::Blob { form.area } else { 0.0 },
                spin: (0.0, 0.0),
                brake: if creeps { (BRAKE * tick.h).at_most(1.0) } else { 0.0 },
            };
            if let Some(driver) = &soft.driver
                && body.drive(tick, driver, (form.area / PI).sqrt() + first.radius, points, nodes)
            {
                self.jumped.push(index);
            }
            self.all.push(body);
        }
    }

    pub fn solve(&mut self, motions: &mut [Motion], h: f32) {
        for body in &self.all {
            body.solve(&mut self.points[body.points.clone()], motions, h);
        }
    }
}

/// The stiffness and damping that hold a body in shape, for each unit of mass.
fn firmness(soft: &Soft, points: &[Point], mass: f32) -> (Option<f32>, f32) {
    let (stiffness, damping) = (soft.stiffness().map(|it| it / mass), 2.0 * soft.form.settling);
    if soft.form.kind != SoftKind::Lattice {
        return (stiffness, damping);
    }
    // Springs alone are content with a square that is inside out.
    let inverted = soft.form.cells.iter().any(|cell| {
        let [a, b, c, d] = cell.map(|rank| points[rank as usize].origin);
        let sides = [b - a, c - b, d - c, a - d];
        (0..4).any(|side| sides[side].perp_dot(sides[(side + 1) % 4]) <= 0.0)
    });
    let rescue = if inverted { 16.0 * stiffness.unwrap_or(0.0) } else { 0.0 };
    (Some(rescue), damping + 2.0 * rescue.sqrt())
}

impl Body {
    /// Says whether it jumps.
    fn drive(
        &mut self,
        tick: Tick,
        driver: &Driver,
        radius: f32,
        points: &[Point],
        nodes: &mut Nodes,
    ) -> bool {
        let Driver { controller, input, jump_wanted, footing: (way_out, footing) } = *driver;
        let (up, right) = (tick.stage.setting.up.as_vec2(), tick.stage.setting.right.as_vec2());
        let speed = controller.roll_speed.unwrap_or(7.0 * radius);
        let vigour = tick.gravity.length().at_least(2.0 * speed);
        if input.x != 0.0 || footing > 0.0 {
            let spin = input.x * speed / radius * up.perp().dot(right);
            self.spin = (spin, 2.5 * vigour / radius * tick.h);
        }
        let of = |point: &Point| nodes.motions[point.node as usize].velocity() * point.share;
        let velocity: Vec2 = points.iter().map(of).sum();
        let steers = velocity.dot(right) * input.x.signum() < speed * input.x.abs();
        let push = right * if steers { 0.4 * vigour * input.x * tick.h } else { 0.0 };
        let jumps = jump_wanted > 0.0 && footing > 0.0;
        let way = (way_out.normalize_or_zero() * 1.1 + up).normalize_or_zero();
        let leap = (2.0 * vigour * controller.jump_height.unwrap_or(3.0 * radius)).sqrt();
        let kick = if jumps && leap > 0.0 { (leap - velocity.dot(way)).at_least(0.0) } else { 0.0 };
        for point in points.iter().filter(|point| point.give > 0.0) {
            nodes.pushes[point.node as usize].kick(push);
            nodes.motions[point.node as usize].kick(way * kick);
        }
        jumps
    }

    fn solve(&self, points: &mut [Point], motions: &mut [Motion], h: f32) {
        let (mut centre, mut velocity, mut fit) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        let (mut moment, mut inertia) = (0.0, 0.0);
        // Measured from one particle, so that the body's own speed costs no precision.
        let base = motions[points[0].node as usize];
        for point in points.iter_mut() {
            let motion = motions[point.node as usize];
            point.at = point.origin + (motion.moved() - base.moved());
            let (weighted, own) = (point.at * point.share, motion.velocity() - base.velocity());
            centre += weighted;
            velocity += own * point.share;
            fit += Vec2::new(point.place.dot(weighted), point.place.perp_dot(weighted));
            moment += weighted.perp_dot(own);
            inertia += weighted.dot(point.at);
        }
        let inertia = (inertia - centre.length_squared()).at_least(1e-30);
        let spin = (moment - centre.perp_dot(velocity)) / inertia;
        let (turn, velocity) = (fit.try_normalize().unwrap_or(Vec2::X), velocity + base.velocity());

        let (mut stray, mut stray_moment) = (Vec2::ZERO, 0.0);
        let (mut area, mut swelling, mut give) = (0.0, 0.0, 0.0);
        let mut before = points[points.len() - 1].at;
        for rank in 0..points.len() {
            let after = points.get(rank + 1).unwrap_or(&points[0]).at;
            let point = &mut points[rank];
            let (motion, arm) = (&mut motions[point.node as usize], point.at - centre);
            let own = motion.velocity() - velocity - arm.perp() * spin;
            let astray = turn.rotate(point.place) - arm;
            let change = match self.rigid {
                // Along the chord of its circle, not the tangent.
                true => arm * -(0.5 * spin * spin * h).at_most(0.5 * spin.abs()) - own,
                false => own * (self.keep - 1.0) + astray * self.pull,
            };
            stray += change * point.share;
            stray_moment += arm.perp_dot(change) * point.share;
            if point.give > 0.0 {
                motion.kick(change);
                motion.shift(if self.rigid { astray * MENDING } else { Vec2::ZERO });
            }
            point.outward = 0.5 * (std::mem::replace(&mut before, point.at) - after).perp();
            area += 0.5 * arm.dot(point.outward);
            swelling += (own + change).dot(point.outward);
            give += point.give * point.outward.length_squared();
        }

        let excess = (area - self.area).at_least(-0.1 * self.area).at_most(0.1 * self.area);
        let presses = self.area > 0.0 && give > 0.0;
        let pressure = if presses { -(swelling + excess * MENDING / h) / give } else { 0.0 };
        // What rounding has added to the momenta is taken out again.
        let twist = approach(spin, self.spin.0, self.spin.1)
            - spin * (1.0 + self.brake)
            - stray_moment / inertia;
        let stray = stray + velocity * self.brake;
        for point in points.iter().filter(|point| point.give > 0.0) {
            let change =
                point.outward * (pressure * point.give) + (point.at - centre).perp() * twist;
            motions[point.node as usize].kick(change - stray);
        }
    }
}
