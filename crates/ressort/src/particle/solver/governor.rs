//! The last defence against gaining energy.
//!
//! Links that are loaded past what a substep can follow stretch, and may give back more than they
//! took. While any is, each island's energy is summed before and after the tick, and a gain that
//! nothing outside could have supplied is taken out of its motion.

use super::Tick;
use super::division::Address;
use super::islands::Islands;
use super::members::{FIXED, RESTED, SUPPORTED, VISITOR};
use super::nodes::GROUND;
use super::pace::is_followed;
use super::patch::Patch;
use crate::lists::refill;
use crate::particle::link::Entry;
use crate::particle::{Anchor, LinkKind};
use glam::{DVec2, Vec2};

/// The two places of a [course](Patch::course).
const START: usize = 0;
const END: usize = 1;

/// The sums of one island. Places are from its first member's.
#[derive(Clone, Copy, Default)]
pub struct Ledger {
    gain: f64,
    /// Something outside works on it.
    powered: bool,
    origin: Option<Vec2>,
    /// Something outside can take its momentum.
    held: bool,
    mass: f64,
    moment: DVec2,
    momentum: DVec2,
    spin: f64,
    inertia: f64,
    kinetic: f64,
}

impl Ledger {
    /// A velocity at a place, once the gain is paid for from all but the motion of a free whole.
    fn settle(&self, at: DVec2, velocity: DVec2) -> DVec2 {
        let (centre, drift) = (self.moment / self.mass, self.momentum / self.mass);
        let inertia = self.inertia - self.moment.dot(centre);
        let spin = if inertia > 0.0 {
            (self.spin - centre.perp_dot(self.momentum)) / inertia
        } else {
            0.0
        };
        let of_whole = 0.5 * (self.momentum.dot(drift) + inertia * spin * spin);
        let (kept, spare) = match self.held {
            true => (DVec2::ZERO, self.kinetic),
            false => (drift + (at - centre).perp() * spin, self.kinetic - of_whole),
        };
        let share = if spare > self.gain { (1.0 - self.gain / spare).sqrt() } else { 0.0 };
        kept + (velocity - kept) * share
    }
}

/// Sums all that it can while the links still have the tensions of the last tick.
pub fn open(patches: &[Patch], islands: &mut Islands, ledgers: &mut Vec<Ledger>, tick: &Tick) {
    refill(ledgers, islands.count_off(tick, patches), Ledger::default());
    for patch in &patches[1..] {
        patch.count_motion(tick, islands, ledgers);
        patch.count_bodies(tick, islands, ledgers);
    }
    count_links(patches, tick, islands, ledgers, START);
}

/// Once they have their new tensions, takes out what each island has gained.
pub fn close(patches: &mut [Patch], islands: &Islands, ledgers: &mut [Ledger], tick: &Tick) {
    count_links(patches, tick, islands, ledgers, END);
    for Patch { members, nodes, .. } in &mut patches[1..] {
        let columns = members.spots.iter().zip(&mut nodes.motions);
        for (member, (spot, motion)) in members.all.iter().zip(columns) {
            if !member.works() || member.is(FIXED | VISITOR) {
                continue;
            }
            let ledger = &ledgers[islands.of(member)];
            if let Some(origin) = ledger.origin.filter(|_| ledger.gain > 0.0 && !ledger.powered) {
                let at = (spot.origin() - origin + motion.moved()).as_dvec2();
                let velocity = ledger.settle(at, motion.velocity().as_dvec2());
                motion.kick(velocity.as_vec2() - motion.velocity());
            }
        }
    }
}

impl Patch {
    /// Where a particle began the tick, and where it ends it.
    fn course(&self, tick: &Tick, number: u32) -> [DVec2; 2] {
        let residue = tick.store.memory.traces[self.members.get(number).index as usize].residue();
        [residue, self.nodes.moved(number)]
            .map(|by| self.members.spot(number).origin().as_dvec2() + by.as_dvec2())
    }

    fn count_motion(&self, tick: &Tick, islands: &Islands, ledgers: &mut [Ledger]) {
        for (number, member) in (0..).zip(&self.members.all).filter(|(_, it)| it.works()) {
            let (ledger, index) = (&mut ledgers[islands.of(member)], member.index as usize);
            ledger.held |= member.is(SUPPORTED);
            ledger.powered |= member.is(FIXED) && self.nodes.velocity(number) != Vec2::ZERO;
            if let Some(visitor) = tick.visitor(member) {
                let [before, now] = [visitor.velocity(tick.dt), self.nodes.velocity(number)]
                    .map(|it| it.as_dvec2().length_squared());
                ledger.gain += 0.5 * f64::from(visitor.mass) * (now - before);
                ledger.held = true;
                continue;
            }
            if member.is(FIXED) || ledger.powered {
                continue;
            }
            let (material, [start, end]) = (member.material(tick), self.course(tick, number));
            let origin = *ledger.origin.get_or_insert(self.members.spot(number).origin());
            let (mass, at) = (f64::from(material.mass), end - origin.as_dvec2());
            let half_kick = tick.half_kick.map_or(Vec2::ZERO, |of| of(index));
            let first_half = if member.is(RESTED) { Vec2::ZERO } else { half_kick };
            let before = (tick.store.at(index).velocity() - first_half).as_dvec2();
            let velocity = self.nodes.velocity(number).as_dvec2();
            let pull = tick.stage.setting.gravity * f64::from(material.gravity_scale)
                + half_kick.as_dvec2() * (2.0 * tick.stage.setting.rate);
            let fall = pull.dot(end - start);
            let kinetic = 0.5 * mass * velocity.length_squared();
            ledger.gain += kinetic - mass * (0.5 * before.length_squared() + fall);
            ledger.kinetic += kinetic;
            ledger.mass += mass;
            ledger.moment += at * mass;
            ledger.momentum += velocity * mass;
            ledger.spin += mass * at.perp_dot(velocity);
            ledger.inertia += mass * at.length_squared();
        }
        self.touching.each_felt(|touch| {
            let [point, end] = touch.sides;
            let (member, terrain) = match [point, end].map(|node| self.members.at_node(node)) {
                [Some(member), None] => (member, end),
                [None, Some(member)] => (member, point),
                _ => return,
            };
            let ledger = &mut ledgers[islands.of(member)];
            ledger.held |= touch.pressed;
            ledger.powered |= terrain != GROUND || touch.on_belt;
        });
    }

    /// Counts the energy in each body's shape, and allows for the most that its driver can add.
    fn count_bodies(&self, tick: &Tick, islands: &Islands, ledgers: &mut [Ledger]) {
        for (numbers, effort) in self.bodies.efforts() {
            let first = self.members.get(numbers.start);
            let Some(soft) = self.members.soft(tick, numbers.start) else { continue };
            let (ledger, mass) = (&mut ledgers[islands.of(first)], first.material(tick).mass);
            let courses = numbers.map(|number| self.course(tick, number));
            let [before, after] =
                [START, END].map(|at| soft.strain(courses.clone().map(|it| it[at])));
            let stiffness = soft.shape_stiffness().filter(|&it| is_followed(it, 1.0 / mass));
            ledger.gain += f64::from(stiffness.unwrap_or(0.0)) * (after - before);
            let way: f64 = courses.map(|[start, end]| start.distance(end)).sum();
            ledger.powered |= effort.is_infinite();
            ledger.gain -= f64::from(mass) * f64::from(effort) * way;
        }
    }
}

/// Takes away the energy in the links at the start, or adds that at the end.
fn count_links(
    patches: &[Patch],
    tick: &Tick,
    islands: &Islands,
    ledgers: &mut [Ledger],
    when: usize,
) {
    let links = &tick.store.links;
    let elastic = |link: &Entry| link.style.def.stiffness.is_some() || link.style.is_special();
    for link in links.all().filter(elastic) {
        let Address { home, number } = tick.directory.of_slot(tick.store, link.ends[0]);
        let patch = &patches[home as usize];
        let ledger = &mut ledgers[islands.of(patch.members.get(number))];
        let give = |number| 1.0 / patch.members.get(number).material(tick).mass;
        let (far, far_give) = match link.style.anchor {
            None => {
                let far = tick.number(link.ends[1]);
                (patch.course(tick, far)[when], give(far))
            }
            Some(Anchor::Point(point)) => (point.as_dvec2(), 0.0),
            _ => {
                ledger.powered = true;
                continue;
            }
        };
        // It may be a hand that drags.
        ledger.powered |= link.style.def.kind == LinkKind::Pin && !link.style.nails();
        let distance = patch.course(tick, number)[when].distance(far);
        let stored = links.stored_in(link, distance, give(number) + far_give);
        ledger.gain += if when == START { -stored } else { stored };
    }
}
