//! The last defence against gaining energy.
//!
//! Links that are loaded past what a substep can follow stretch, and may give back more than they
//! took. While any is, each island's energy is summed before and after the tick, and a gain that
//! nothing outside could have supplied is taken out of its motion.

use super::members::Member;
use super::near::refill;
use super::nodes::GROUND;
use super::{SUBSTEPS_A_SECOND, Solver};
use crate::particle::link::NONE;
use crate::particle::{Anchor, LinkKind, Particles};

use crate::terrain::Stage;
use glam::{DVec2, Vec2};

/// The sums of one island. Places are from its first member's.
#[derive(Clone, Copy, Default)]
pub struct Ledger {
    gain: f64,
    /// Something outside works on it.
    powered: bool,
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

impl Solver {
    pub(super) fn govern(&mut self, store: &Particles, stage: Stage) {
        let Self { members, islands, nodes, ledgers, near, touches, .. } = self;
        islands.find(store, members, near, |_| 0);
        refill(ledgers, members.all.len(), Ledger::default());
        let start = |it: &Member| it.origin.as_dvec2() + store.memory.residue(it).as_dvec2();
        let end =
            |it: &Member| it.origin.as_dvec2() + nodes.motions[it.node as usize].moved().as_dvec2();
        for (number, member) in (0..).zip(&members.all).filter(|(_, it)| it.node != GROUND) {
            let root = islands.root(number);
            let ledger = &mut ledgers[root];
            let soft = store.softs.all.get(member.body as usize);
            ledger.held |= member.supported;
            // The energy in a body's shape and area is not counted here.
            ledger.powered |= members.visitor(number).is_some()
                || soft.is_some_and(|soft| soft.is_closed())
                || member.half_kick != Vec2::ZERO
                || (member.give == 0.0 && member.velocity != Vec2::ZERO);
            if member.give == 0.0 || ledger.powered {
                continue;
            }
            let material = &store.materials[member.index as usize];
            let (mass, at) =
                (f64::from(material.mass), end(member) - members.all[root].origin.as_dvec2());
            let velocity = nodes.motions[member.node as usize].velocity().as_dvec2();
            let fall = stage.setting.gravity.dot(end(member) - start(member))
                * f64::from(material.gravity_scale);
            let kinetic = 0.5 * mass * velocity.length_squared();
            ledger.gain +=
                kinetic - mass * (0.5 * member.velocity.as_dvec2().length_squared() + fall);
            ledger.kinetic += kinetic;
            ledger.mass += mass;
            ledger.moment += at * mass;
            ledger.momentum += velocity * mass;
            ledger.spin += mass * at.perp_dot(velocity);
            ledger.inertia += mass * at.length_squared();
        }
        for touch in touches.iter().filter(|touch| touch.who.contains(&NONE)) {
            let (who, terrain) =
                if touch.who[0] == NONE { (touch.who[1], 0) } else { (touch.who[0], 1) };
            let ledger = &mut ledgers[islands.root(who)];
            ledger.held |= touch.pressed;
            ledger.powered |= touch.nodes[terrain] != GROUND || touch.belt != 0.0;
        }
        for link in store.links.all() {
            let (a, def) = (members.of_slot(link.ends[0]), &link.style.def);
            let ledger = &mut ledgers[islands.root(members.number(link.ends[0]))];
            let (from, to, give) = match (link.style.anchor, members.far_number(link)) {
                (None, Some(far)) => {
                    let b = &members.all[far as usize];
                    (start(b), end(b), a.give + b.give)
                }
                (Some(Anchor::Point(point)), _) => (point.as_dvec2(), point.as_dvec2(), a.give),
                _ => {
                    ledger.powered = true;
                    continue;
                }
            };
            let stored = |distance: f64| {
                let stretch = def.kind.resisted(distance - f64::from(link.length));
                0.5 * stretch * stretch
            };
            // What a link too stiff for the usual substep is stretched by is error, not energy.
            let most = SUBSTEPS_A_SECOND * SUBSTEPS_A_SECOND / f64::from(give);
            let stiffness = def.stiffness.map(f64::from).filter(|&it| it < most).unwrap_or(0.0);
            ledger.powered |= def.kind == LinkKind::Pin && !link.style.nails();
            if a.node != GROUND && give > 0.0 {
                ledger.gain +=
                    stiffness * (stored(end(a).distance(to)) - stored(start(a).distance(from)));
            }
        }
        for (number, member) in
            (0..).zip(&members.all).filter(|(_, it)| it.node != GROUND && it.give > 0.0)
        {
            let root = islands.root(number);
            if ledgers[root].gain > 0.0 && !ledgers[root].powered {
                let motion = &mut nodes.motions[member.node as usize];
                let at = (member.origin - members.all[root].origin + motion.moved()).as_dvec2();
                let velocity = ledgers[root].settle(at, motion.velocity().as_dvec2());
                motion.kick(velocity.as_vec2() - motion.velocity());
            }
        }
    }
}
