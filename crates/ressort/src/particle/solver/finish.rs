//! The end of a tick: links yield and break, and what is still sleeps.

use super::Solver;
use super::division::{Address, Directory};
use super::islands::PATIENCE;
use super::landing::patience;
use super::members::outside;
use super::patch::Patch;
use crate::event::Event;
use crate::handle::LinkId;
use crate::particle::Particles;
use crate::particle::link::Entry;
use crate::report::Report;
use crate::scalar::Bounded;
use crate::terrain::Stage;
use glam::Vec2;

/// The seconds after leaving the ground for which a driven body can still jump.
const COYOTE: f32 = 0.1;

/// A link that breaks, as the worst of its strand.
pub struct Break {
    strand: [usize; 2],
    overload: f32,
    link: LinkId,
    middle: Vec2,
}

impl Solver {
    /// Once the particles have landed. `drowsy` is whether any has been still for long enough.
    pub fn finish(
        &mut self,
        store: &mut Particles,
        stage: Stage,
        drowsy: bool,
        report: &mut Report,
    ) {
        // Finding islands costs a tenth of a tick, so it is done only now and then.
        store.memory.since_lull += stage.setting.dt as f32;
        if drowsy && store.memory.since_lull >= 0.25 * PATIENCE {
            store.memory.since_lull = 0.0;
            if self.broken.is_empty() && !store.memory.sleepless {
                self.islands.lull(store, &self.directory, &self.patches, patience(stage));
            }
        }
        self.trade_state(store);
        for Break { link, middle: point, .. } in self.broken.drain(..) {
            let Ok(Entry { ends, .. }) = store.links.named(link) else { continue };
            let particle = store.id_of_slot(ends[0]);
            report.events.push(Event::Broke { link, particle, point });
            drop(store.remove_link(link));
        }
    }

    /// Keeps what each driven body stands on.
    pub(super) fn find_footings(&self, store: &mut Particles, dt: f32) {
        let softs = &mut store.softs.all;
        for driver in softs.iter_mut().filter_map(|soft| soft.driver.as_mut()) {
            driver.jump_wanted = (driver.jump_wanted - dt).at_least(0.0);
            driver.footing.1 = (driver.footing.1 - dt).at_least(0.0);
        }
        for &body in self.patches.iter().flat_map(|patch| &patch.bodies.jumped) {
            let Some(driver) = &mut softs[body].driver else { continue };
            (driver.jump_wanted, driver.footing.1) = (0.0, 0.0);
        }
        for &(body, normal) in self.patches.iter().flat_map(|patch| &patch.footings) {
            let Some(driver) = &mut softs[body as usize].driver else { continue };
            let so_far = if driver.footing.1 == COYOTE { driver.footing.0 } else { Vec2::ZERO };
            driver.footing = (so_far + normal, COYOTE);
        }
    }

    /// Sets tensions and lengths, and lists the links that break.
    pub(super) fn strain(&mut self, store: &mut Particles, stage: Stage) {
        let (Self { patches, directory, broken, .. }, dt) = (self, stage.setting.dt as f32);
        let (mut tensions, mut lengths) = (std::mem::take(&mut store.links.tensions), Vec::new());
        let ends = |link: Entry| {
            let end = |Address { home, number }| {
                let patch = &patches[home as usize];
                patch.members.spot(number).origin() + patch.nodes.moved(number)
            };
            let far = directory.far(store, link).map(end).unwrap_or_default();
            (end(directory.of_slot(store, link.ends[0])), far + outside(stage, link.style.anchor).0)
        };
        let mut test = |slot: u32, strand: [usize; 2], tension: f32| {
            let link = store.links.get(slot);
            let def = &link.style.def;
            if let Some(strength) = def.strength.filter(|&strength| tension.abs() > strength) {
                let (a, b) = ends(link);
                let (link, overload) = (store.links.id(slot), tension.abs() - strength);
                let found = Break { strand, overload, link, middle: 0.5 * (a + b) };
                match broken.last_mut().filter(|it| it.strand == strand) {
                    Some(worst) if worst.overload < overload => *worst = found,
                    Some(_) => {}
                    None => broken.push(found),
                }
            }
            if let Some(force) = def.yield_force.filter(|_| tension != 0.0 && link.length > 0.0) {
                let (a, b) = ends(link);
                let (distance, stretch) =
                    (a.distance(b), def.stiffness.map_or(0.0, |it| force / it));
                let length = link.length.at_least(distance - stretch).at_most(distance + stretch);
                if length != link.length && (def.stiffness.is_some() || tension.abs() > 0.1 * force)
                {
                    lengths.push((slot, length));
                }
            }
        };
        let rate = 1.0 / dt;
        for patch in patches.iter().filter(|patch| patch.busy) {
            let idle = patch.strands.idle.iter().chain(&patch.pins.idle);
            idle.for_each(|&slot| tensions[slot as usize] = 0.0);
            patch.strands.each_impulse(&store.links, |slot, _, it| {
                tensions[slot as usize] = finite(it * rate)
            });
            if patch.strands.fragile {
                patch.strands.each_impulse(&store.links, |slot, it, impulse| {
                    test(slot, [patch.home, it], impulse * rate)
                });
            }
            for bend in patch.bends.iter().filter(|bend| bend.total > 0.0) {
                let tension = &mut tensions[bend.link as usize];
                *tension = finite(*tension - bend.total * rate);
            }
            for pin in &patch.pins.all {
                let at = pin.link as usize;
                tensions[at] = finite(pin.total.length() * rate);
                test(pin.link, [usize::MAX, at], tensions[at]);
            }
        }
        for patch in patches.iter_mut().filter(|patch| patch.busy) {
            patch.weigh_nails(store, directory, stage, &mut tensions);
        }
        store.links.tensions = tensions;
        for (slot, length) in lengths {
            store.links.edit().set_length(slot, length);
            store.outdate_at(store.handles.index_of_slot(store.links.get(slot).ends[0]));
        }
    }
}

/// The next tick starts from the tensions, and what overflows in one must not live on.
#[inline]
fn finite(tension: f32) -> f32 {
    if tension.is_finite() { tension } else { 0.0 }
}

impl Patch {
    /// A pin that nothing can move is not solved: its tension is all that acts on its particle.
    fn weigh_nails(
        &mut self,
        store: &Particles,
        directory: &Directory,
        stage: Stage,
        tensions: &mut [f32],
    ) {
        let Self { members, nodes, strands, pins, .. } = self;
        if members.specials.is_empty() {
            return;
        }
        // The pushes are spent, and those on fixed nodes are zero.
        for &[number, slot] in &strands.braces {
            let link = store.links.get(slot);
            let own = directory.of_slot(store, link.ends[0]).number;
            let far = directory.far(store, link).map_or(own, |it| it.number);
            let span = members.offset(nodes, [far, own]) + outside(stage, link.style.anchor).0;
            let pull = span.normalize_or_zero() * tensions[slot as usize];
            nodes.pushes[number as usize] += if number == own { pull } else { -pull };
        }
        for pin in &pins.all {
            let pull = pin.total * stage.setting.rate as f32;
            nodes.pushes[pin.nodes[0]] += pull;
            nodes.pushes[pin.nodes[1]] -= pull;
        }
        let specials = members.specials.iter().map(|&slot| store.links.get(slot));
        for nail in specials.filter(|link| link.style.nails()) {
            let number = directory.of_slot(store, nail.ends[0]).number;
            if members.get(number).works() {
                let material = store.at_slot(nail.ends[0]).material();
                let weight =
                    stage.setting.gravity.as_vec2() * material.gravity_scale * material.mass;
                tensions[nail.slot as usize] =
                    finite((nodes.pushes[number as usize] + weight).length());
            }
        }
    }
}
