//! What acts on a body as a whole: its shape, its area, its settling and its driver.
//!
//! Each substep finds the body's rigid motion, and the turned copy of its shape at rest that fits
//! it best. Particles are drawn toward that copy, and their motion apart from the rigid one is
//! damped. Neither changes the body's momentum or its angular momentum. A body's particles are
//! nodes in a row, and are taken eight at a time.

use super::Tick;
use super::members::{ASLEEP, Members, PRESSED, Ring, Spot};
use super::nodes::{Motion, Nodes};
use super::response::Response;
use super::wide::{IN_A_ROW, Lanes, WIDTH, Wide, gather, load, read, scatter, sums, write};
use crate::lists::{append, resize};
use crate::particle::SoftKind;
use crate::particle::soft::{Driver, Soft};
use crate::scalar::{Bounded, approach};
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;
use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

/// A body that touches something, and is slower than a fall of this many seconds, loses speed at
/// the rate `BRAKE`, as to rolling resistance. Without it a tower would sway for minutes.
const CREEP: f32 = 0.012;
const BRAKE: f32 = 8.0;
/// The share of the error in a rigid shape, or in an area, that a substep puts right.
const MENDING: f32 = 0.3;
/// A lattice is rescued once a square's corner has under this share of its area: with up to this many
/// times its stiffness, and by at most this many times its error a second.
const FLAT: f32 = 0.3;
const RESCUE: f32 = 16.0;
const RESCUE_RATE: f32 = 12.0;
/// The acceleration with which a driver turns a body's rim, and pushes all of it, in gravities.
const TWIST: f32 = 2.5;
const STEERING: f32 = 0.4;

/// Eight of a body's particles. Lanes past its last have no share. Bodies in a row that are alike
/// have the same.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Points {
    /// Each one's share of the body's mass.
    share: Lanes,
    give: Lanes,
    /// From the centre, at rest.
    place: [Lanes; 2],
}

/// What one pass over a body leaves for the next.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Work {
    moved: [Lanes; 2],
    velocity: [Lanes; 2],
    /// Where each is now, and the direction in which it adds area fastest.
    at: [Lanes; 2],
    outward: [Lanes; 2],
}

struct Body {
    nodes: Range<usize>,
    first_points: usize,
    /// From its first particle, as the tick begins.
    centre: Vec2,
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
    /// The greatest acceleration that its driver gives a particle; endless in a jump.
    effort: f32,
}

#[derive(Default)]
pub struct Bodies {
    all: Vec<Body>,
    points: Vec<Points>,
    work: Vec<Work>,
    /// The indices of the bodies that have jumped.
    pub jumped: Vec<usize>,
}

impl Bodies {
    pub fn clear(&mut self) {
        self.all.clear();
        self.points.clear();
        self.jumped.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The nodes of each that is awake, and the greatest acceleration that its driver gives them.
    pub fn efforts(&self) -> impl Iterator<Item = (Range<u32>, f32)> {
        self.all.iter().map(|it| (it.nodes.start as u32..it.nodes.end as u32, it.effort))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        tick: &Tick,
        members: &mut Members,
        nodes: &mut Nodes,
    ) {
        // A body's last eight may reach past the last node.
        let count = nodes.motions.len().max(members.particles + WIDTH);
        (nodes.motions.len()..count).for_each(|_| _ = nodes.add(Vec2::ZERO));
        resize(&mut members.spots, count, Spot::default());
        let (mut first_points, mut last) = (0, None);
        for ring in members.rings.iter().filter(|ring| !members.get(ring.first).is(ASLEEP)) {
            if !last.replace(ring).is_some_and(|last| are_alike(tick, members, [last, ring])) {
                first_points = self.points.len();
                self.list(tick, members, ring);
            }
            let (first, zero) = (ring.first as usize, f32x8::splat(simd, 0.0));
            let (spots, motions) = (&members.spots[first..], &nodes.motions[first..]);
            let (base, mut centre, mut speed) =
                (Wide::splat(simd, spots[0].origin()), Wide(zero, zero), zero);
            let eights = spots.as_chunks::<WIDTH>().0.iter().zip(motions.as_chunks::<WIDTH>().0);
            for (points, (spots, motions)) in self.points[first_points..].iter().zip(eights) {
                let (share, velocity) =
                    (load(simd, &points.share), gather(simd, motions, &IN_A_ROW).1);
                centre = centre + (gather(simd, spots, &IN_A_ROW).0 - base) * share;
                speed += share.simd_gt(zero).select(velocity.dot(velocity) * share, zero);
            }
            let [x, y, speed, _] = sums([centre.0, centre.1, speed, zero]);
            self.add(tick, members, ring, nodes, (first_points, Vec2::new(x, y), speed));
        }
    }

    #[inline(never)]
    fn list(&mut self, tick: &Tick, members: &Members, ring: &Ring) {
        let places = &tick.store.softs.all[ring.soft as usize].form.places;
        let spots = &members.spots[ring.first as usize..][..places.len()];
        // A pinned particle outweighs the rest, which then turn about it.
        let pinned = 1e3 * members.get(ring.first).material(tick).mass * places.len() as f32;
        let mass = |spot: &Spot| if spot.give() > 0.0 { 1.0 / spot.give() } else { pinned };
        let whole: f32 = spots.iter().map(mass).sum();
        let moments = spots.iter().zip(&**places).map(|(spot, place)| *place * mass(spot));
        let centre = moments.sum::<Vec2>() / whole;
        for (eight, places) in spots.chunks(WIDTH).zip(places.chunks(WIDTH)) {
            let mut points = Points::default();
            for (lane, (spot, place)) in (0..WIDTH).zip(eight.iter().zip(places)) {
                (points.share[lane], points.give[lane]) = (mass(spot) / whole, spot.give());
                write(&mut points.place, lane, *place - centre);
            }
            append(&mut self.points, points);
        }
        let most = places.len().div_ceil(WIDTH).max(self.work.len());
        resize(&mut self.work, most, Work::default());
    }

    /// `speed` is the mean of its particles' speeds squared.
    #[inline(never)]
    fn add(
        &mut self,
        tick: &Tick,
        members: &Members,
        ring: &Ring,
        nodes: &mut Nodes,
        (first_points, centre, speed): (usize, Vec2, f32),
    ) {
        let soft = &tick.store.softs.all[ring.soft as usize];
        let own = ring.first as usize..ring.first as usize + soft.form.places.len();
        let (spots, typical) =
            (&members.spots[own.clone()], members.get(ring.first).material(tick).mass);
        let (stiffness, damping) = firmness(soft, spots, typical);
        let Response { softness, pull, .. } = Response::new(stiffness, damping, 1.0, 1.0, tick.h);
        let creeps = soft.input().x == 0.0
            && speed < (tick.gravity * CREEP).length_squared()
            && members.all[own.clone()].iter().any(|member| member.is(PRESSED));
        let mut body = Body {
            nodes: own,
            first_points,
            centre,
            keep: if stiffness.is_some() { softness / (1.0 + softness) } else { 0.0 },
            rigid: soft.is_rigid(),
            pull: pull / (1.0 + softness),
            area: if soft.form.kind == SoftKind::Blob { soft.form.area } else { 0.0 },
            spin: (0.0, 0.0),
            brake: if creeps { (BRAKE * tick.h).at_most(1.0) } else { 0.0 },
            effort: 0.0,
        };
        if let Some(driver) = &soft.driver {
            let radius = (soft.form.area / PI).sqrt() + spots[0].radius();
            if body.drive(tick, driver, radius, &self.points[first_points..], nodes) {
                self.jumped.push(ring.soft as usize);
            }
        }
        append(&mut self.all, body);
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn solve<S: Simd>(&mut self, simd: S, (spots, motions): (&[Spot], &mut [Motion]), h: f32) {
        for body in &self.all {
            let rows = body.nodes.len().div_ceil(WIDTH);
            let (points, work) =
                (&self.points[body.first_points..][..rows], &mut self.work[..rows]);
            body.solve(
                simd,
                points,
                work,
                (
                    &spots[body.nodes.start..].as_chunks().0[..rows],
                    &mut motions[body.nodes.start..].as_chunks_mut().0[..rows],
                ),
                h,
            );
        }
    }
}

/// Whether two bodies have one shape, and the same masses.
#[inline]
fn are_alike(tick: &Tick, members: &Members, rings: [&Ring; 2]) -> bool {
    let [ours, theirs] = rings.map(|it| &tick.store.softs.all[it.soft as usize].form.places);
    let [a, b] = rings.map(|it| &members.spots[it.first as usize..]);
    let same = |all, (a, b): (&Spot, &Spot)| all & (a.give() == b.give()) & (a.give() > 0.0);
    Arc::ptr_eq(ours, theirs) && a.iter().zip(b).take(ours.len()).fold(true, same)
}

/// The stiffness and damping that hold a body in shape, for each unit of mass.
fn firmness(soft: &Soft, spots: &[Spot], mass: f32) -> (Option<f32>, f32) {
    let (stiffness, damping) = (soft.stiffness().map(|it| it / mass), 2.0 * soft.form.settling);
    if soft.form.kind != SoftKind::Lattice {
        return (stiffness, damping);
    }
    // Springs alone are content with a square that is inside out. One that is nearly flat draws the
    // body back to its shape, by degrees and as through honey, or a steady load would make it thrash.
    let least = soft.form.cells.iter().fold(f32::MAX, |least, cell| {
        let [a, b, c, d] = cell.map(|rank| spots[rank as usize].origin());
        let sides = [b - a, c - b, d - c, a - d];
        (0..4).fold(least, |least, at| sides[at].perp_dot(sides[(at + 1) % 4]).at_most(least))
    });
    let share = least * soft.form.cells.len() as f32 / soft.form.area;
    let flatness = (1.0 - share / FLAT).at_least(0.0).at_most(1.0);
    let rescue = RESCUE * stiffness.unwrap_or(0.0);
    let honey = (2.0 * rescue.sqrt()).at_least(rescue / RESCUE_RATE);
    (Some(rescue * flatness * flatness), damping + honey * flatness)
}

impl Body {
    /// Says whether it jumps.
    fn drive(
        &mut self,
        tick: &Tick,
        driver: &Driver,
        radius: f32,
        points: &[Points],
        nodes: &mut Nodes,
    ) -> bool {
        let Driver { controller, input, jump_wanted, footing: (way_out, footing) } = *driver;
        let (up, right) = (tick.stage.setting.up.as_vec2(), tick.stage.setting.right.as_vec2());
        let speed = controller.roll_speed.unwrap_or(7.0 * radius);
        let vigour = tick.gravity.length().at_least(2.0 * speed);
        if input.x != 0.0 || footing > 0.0 {
            let spin = input.x * speed / radius * up.perp().dot(right);
            self.spin = (spin, TWIST * vigour / radius * tick.h);
        }
        let lanes = points.iter().flat_map(|points| points.share.into_iter().zip(points.give));
        let points = self.nodes.clone().zip(lanes);
        let of = |(node, (share, _)): (usize, (f32, f32))| nodes.motions[node].velocity() * share;
        let velocity: Vec2 = points.clone().map(of).sum();
        let steers = velocity.dot(right) * input.x.signum() < speed * input.x.abs();
        let push = right * if steers { STEERING * vigour * input.x * tick.h } else { 0.0 };
        let jumps = jump_wanted > 0.0 && footing > 0.0;
        self.effort =
            if jumps { f32::INFINITY } else { (TWIST + STEERING) * vigour * input.x.abs() };
        let way = (way_out.normalize_or_zero() * 1.1 + up).normalize_or_zero();
        let leap = (2.0 * vigour * controller.jump_height.unwrap_or(3.0 * radius)).sqrt();
        let kick = if jumps && leap > 0.0 { (leap - velocity.dot(way)).at_least(0.0) } else { 0.0 };
        for (node, _) in points.filter(|(_, (_, give))| *give > 0.0) {
            nodes.pushes[node] += push;
            nodes.motions[node].kick(way * kick);
        }
        jumps
    }

    #[cfg_attr(optimised, inline(always))]
    fn solve<S: Simd>(
        &self,
        simd: S,
        points: &[Points],
        work: &mut [Work],
        (spots, motions): (&[[Spot; WIDTH]], &mut [[Motion; WIDTH]]),
        h: f32,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let nothing = Wide(zero, zero);
        let (mut centre, mut velocity, mut fit) = (nothing, nothing, nothing);
        let (mut moment, mut inertia) = (zero, zero);
        // Measured from one particle, so that the body's own speed costs no precision.
        let base = motions[0][0];
        let (base_moved, base_velocity) =
            (Wide::splat(simd, base.moved()), Wide::splat(simd, base.velocity()));
        let (base_origin, first_centre) =
            (Wide::splat(simd, spots[0][0].origin()), Wide::splat(simd, self.centre));
        let eights = spots.iter().zip(&*motions);
        for ((points, work), (spots, motions)) in points.iter().zip(&mut *work).zip(eights) {
            let (share, (moved, now)) =
                (load(simd, &points.share), gather(simd, motions, &IN_A_ROW));
            // Spare lanes stand where the first particle does, which closes the outline.
            let real = share.simd_gt(zero);
            let origin = gather(simd, spots, &IN_A_ROW).0 - base_origin - first_centre;
            let at = Wide::select(real, origin + (moved - base_moved), nothing - first_centre);
            let (own, place) =
                (Wide::select(real, now - base_velocity, nothing), Wide::load(simd, &points.place));
            let weighted = at * share;
            (centre, velocity) = (centre + weighted, velocity + own * share);
            fit = fit + Wide(place.dot(weighted), place.cross(weighted));
            (moment, inertia) = (moment + weighted.cross(own), inertia + weighted.dot(at));
            (work.moved, work.velocity, work.at) = (moved.lanes(), now.lanes(), at.lanes());
        }
        let [x, y, u, v] = sums([centre.0, centre.1, velocity.0, velocity.1]);
        let [cos, sin, moment, inertia] = sums([fit.0, fit.1, moment, inertia]);
        let (centre, velocity) = (Vec2::new(x, y), Vec2::new(u, v));
        let inertia = (inertia - centre.length_squared()).at_least(1e-30);
        let spin = (moment - centre.perp_dot(velocity)) / inertia;
        let turn = Vec2::new(cos, sin).try_normalize().unwrap_or(Vec2::X);
        let velocity = velocity + base.velocity();

        // A rigid body's particles go along the chords of their circles, not the tangents.
        let (inward, pull, mending) = match self.rigid {
            true => ((0.5 * spin * spin * h).at_most(0.5 * spin.abs()), 0.0, MENDING),
            false => (0.0, self.pull, 0.0),
        };
        let [spins, inward, pull, mending, lost] = [
            f32x8::splat(simd, spin),
            f32x8::splat(simd, inward),
            f32x8::splat(simd, pull),
            f32x8::splat(simd, mending),
            f32x8::splat(simd, self.keep - 1.0),
        ];
        let (centres, velocities, turn) =
            (Wide::splat(simd, centre), Wide::splat(simd, velocity), Wide::splat(simd, turn));
        let (mut stray, mut stray_moment) = (nothing, zero);
        let (mut area, mut swelling, mut give) = (zero, zero, zero);
        let last = self.nodes.len() - 1;
        let mut before = Wide::splat(simd, read(&work[last / WIDTH].at, last % WIDTH));
        for (row, points) in points.iter().enumerate() {
            let after = Wide::load(simd, &work.get(row + 1).unwrap_or(&work[0]).at);
            let (work, share, gives) =
                (&mut work[row], load(simd, &points.share), load(simd, &points.give));
            let (at, now) = (Wide::load(simd, &work.at), Wide::load(simd, &work.velocity));
            let (arm, place, real) =
                (at - centres, Wide::load(simd, &points.place), share.simd_gt(zero));
            let own = Wide::select(real, now - velocities - arm.perp() * spins, nothing);
            let astray = place * turn.0 + place.perp() * turn.1 - arm;
            let change = own * lost + astray * pull - arm * inward;
            (stray, stray_moment) =
                (stray + change * share, stray_moment + arm.cross(change) * share);
            let (free, moved) = (gives.simd_gt(zero), Wide::load(simd, &work.moved));
            work.velocity = Wide::select(free, now + change, now).lanes();
            work.moved = Wide::select(free, moved + astray * mending, moved).lanes();
            let across = Wide(
                before.0.slide::<7>(at.0) - at.0.slide::<1>(after.0),
                before.1.slide::<7>(at.1) - at.1.slide::<1>(after.1),
            );
            let outward = across.perp() * real.select(f32x8::splat(simd, 0.5), zero);
            (work.outward, before) = (outward.lanes(), at);
            area += arm.dot(outward);
            swelling += (own + change).dot(outward);
            give += gives * outward.dot(outward);
        }
        let [x, y, stray_moment, _] = sums([stray.0, stray.1, stray_moment, zero]);
        let [area, swelling, give, _] = sums([area, swelling, give, zero]);

        let excess = (0.5 * area - self.area).at_least(-0.1 * self.area).at_most(0.1 * self.area);
        let presses = self.area > 0.0 && give > 0.0;
        let pressure = if presses { -(swelling + excess * MENDING / h) / give } else { 0.0 };
        // What rounding has added to the momenta is taken out again.
        let twist = approach(spin, self.spin.0, self.spin.1)
            - spin * (1.0 + self.brake)
            - stray_moment / inertia;
        let (twist, stray) =
            (f32x8::splat(simd, twist), Wide::splat(simd, Vec2::new(x, y) + velocity * self.brake));
        for ((points, work), motions) in points.iter().zip(&*work).zip(motions) {
            let (give, now) = (load(simd, &points.give), Wide::load(simd, &work.velocity));
            let arm = Wide::load(simd, &work.at) - centres;
            let change = Wide::load(simd, &work.outward) * (give * pressure) + arm.perp() * twist;
            let velocity = Wide::select(give.simd_gt(zero), now + (change - stray), now);
            scatter(motions, &IN_A_ROW, Wide::load(simd, &work.moved), velocity);
        }
    }
}
