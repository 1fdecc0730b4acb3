//! The end of a tick: results go back to the store, links yield and break, and what is still sleeps.

use super::islands::PATIENCE;
use super::members::{Member, outside};
use super::memory::Key;
use super::nodes::GROUND;
use super::{MOST_REFINEMENT, Solver};
use crate::event::Event;
use crate::handle::LinkId;
use crate::particle::Particles;
use crate::particle::bounce::{Flyer, Leg, disc, probe};
use crate::particle::def::Material;
use crate::particle::flight::LANES;
use crate::particle::link::{Entry, NONE};
use crate::report::Report;
use crate::scalar::Bounded;
use crate::terrain::Stage;
use glam::Vec2;
use smallvec::SmallVec;
use std::sync::Arc;

/// Substeps are added until no strand bears more than this share of its greatest load.
const EASY_LOAD: f32 = 0.3;
/// The seconds after leaving the ground for which a driven body can still jump.
const COYOTE: f32 = 0.1;

impl Solver {
    pub fn finish(&mut self, store: &mut Particles, stage: Stage, report: &mut Report) {
        self.remember(store, stage.setting.dt as f32);
        self.shove_visitors(store, stage.setting.up.as_vec2());
        let broken = self.strain(store, stage);
        if store.memory.refinement > 0.0 {
            self.govern(store, stage);
        }
        let drowsy = self.place(store, stage, report);
        if drowsy && broken.is_empty() && !store.memory.sleepless {
            self.islands.lull(store, &self.members, &self.near);
        }
        for (_, _, link, point) in broken {
            let Ok(index) = store.links.handles.index(link) else { continue };
            let particle = store.id_of_slot(store.links.all()[index].ends[0]);
            report.events.push(Event::Broke { link, particle, point });
            drop(store.remove_link(link));
        }
    }

    /// Keeps the contacts' forces, and what each driven body stands on.
    fn remember(&mut self, store: &mut Particles, dt: f32) {
        let (members, rate) = (&mut self.members, 1.0 / self.h);
        let Particles { memory, softs, .. } = store;
        memory.keep_forces(|owner| members.any_asleep && members.sleeps(owner));
        self.discs.each_impulse(|[a, b], impulse| {
            memory.add_force(a, Key::new(Key::PARTICLE, b), impulse * rate);
        });
        for (index, soft) in softs.all.iter_mut().enumerate() {
            if let Some(driver) = &mut soft.driver {
                let spent = if self.bodies.jumped.contains(&index) { f32::MAX } else { dt };
                driver.jump_wanted = (driver.jump_wanted - spent).at_least(0.0);
                driver.footing.1 = (driver.footing.1 - spent).at_least(0.0);
            }
        }
        for touch in self.touches.iter().filter(|touch| touch.impulse != Vec2::ZERO) {
            if touch.name.0 != NONE {
                memory.add_force(touch.name.0, touch.name.1, touch.impulse * rate);
            }
            let bodies =
                touch.who.map(|who| members.all.get(who as usize).map_or(NONE, |it| it.body));
            for (side, normal) in [touch.normal, -touch.normal].into_iter().enumerate() {
                let Some(member) = members.all.get_mut(touch.who[side] as usize) else { continue };
                member.supported |= touch.who[1 - side] == NONE;
                let soft =
                    softs.all.get_mut(bodies[side] as usize).filter(|_| bodies[0] != bodies[1]);
                if let Some(driver) = soft.and_then(|soft| soft.driver.as_mut()) {
                    let so_far =
                        if driver.footing.1 == COYOTE { driver.footing.0 } else { Vec2::ZERO };
                    driver.footing = (so_far + normal, COYOTE);
                }
            }
        }
    }

    /// Says whether some particle has just been still for long enough, once more.
    fn place(&self, store: &mut Particles, stage: Stage, report: &mut Report) -> bool {
        let (dt, gravity) = (stage.setting.dt as f32, stage.setting.gravity.length() as f32);
        let mut drowsy = false;
        for member in
            self.members.all[..self.members.particles].iter().filter(|it| it.node != GROUND)
        {
            let (motion, index) = (self.nodes.motions[member.node as usize], member.index as usize);
            let (moved, mut velocity) = (motion.moved(), motion.velocity());
            let mut position = member.origin + moved;
            let mut residue = moved - (position - member.origin);
            if member.give > 0.0 && moved.abs().max_element() > member.room {
                let planned = position;
                (position, velocity) = sweep(store, member, (position, velocity), stage, report);
                residue = if position == planned { residue } else { Vec2::ZERO };
            }
            let (block, lane) = (&mut store.blocks[index / LANES], index % LANES);
            block.set_motion(lane, position, velocity - member.half_kick);
            (block.pull[lane], block.room[lane]) = (store.materials[index].gravity_scale, -1.0);

            // Slow by the measure of its size, and of gravity, in case that size means nothing.
            let slow =
                (0.25 * member.radius).at_most(0.002 * gravity).at_least(1e-3 * member.radius);
            let trace = store.memory.trace_mut(member.slot);
            let still = (position - member.origin + residue - trace.residue).length_squared()
                < (slow * dt) * (slow * dt);
            (trace.residue, trace.calm) = (residue, if still { trace.calm + dt } else { 0.0 });
            drowsy |= trace.calm >= PATIENCE;
        }
        // Finding islands costs a tenth of a tick, so it is done only now and then.
        store.memory.since_lull += dt;
        let due = drowsy && store.memory.since_lull >= 0.25 * PATIENCE;
        if due {
            store.memory.since_lull = 0.0;
        }
        due
    }

    /// Sets tensions and lengths, and gives the links that break: the worst of each strand, with
    /// its strand, its overload and its middle.
    fn strain(
        &self,
        store: &mut Particles,
        stage: Stage,
    ) -> SmallVec<[(usize, f32, LinkId, Vec2); 8]> {
        let (members, dt) = (&self.members, stage.setting.dt as f32);
        let (mut tensions, mut lengths) = (std::mem::take(&mut store.links.tensions), Vec::new());
        let mut broken = SmallVec::<[(usize, f32, LinkId, Vec2); 8]>::new();
        let ends = |link: &Entry| {
            let end =
                |member: &Member| member.origin + self.nodes.motions[member.node as usize].moved();
            let far = members.far_number(link).map(|far| end(&members.all[far as usize]));
            let (outside, _) = outside(stage, link.style.anchor);
            (end(members.of_slot(link.ends[0])), far.unwrap_or_default() + outside)
        };
        let mut visit = |index: usize, strand: usize, impulse: f32| {
            let (link, tension) = (&store.links.all()[index], impulse / dt);
            tensions[index] = tension;
            let def = &link.style.def;
            if let Some(strength) = def.strength.filter(|&strength| tension.abs() > strength) {
                let (a, b) = ends(link);
                let id = store.links.handles.ids()[index];
                let found = (strand, tension.abs() - strength, id, 0.5 * (a + b));
                match broken.iter_mut().rev().take(8).find(|it| it.0 == strand) {
                    Some(worst) if worst.1 < found.1 => *worst = found,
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
                    lengths.push((index, length));
                }
            }
        };
        let load = self.strands.each_impulse(&store.links.graph.plan, &mut visit);
        self.pins
            .0
            .iter()
            .for_each(|pin| visit(pin.link, usize::MAX - pin.link, pin.total.length()));
        for (index, pin) in store.links.specials().filter(|(_, link)| link.style.nails()) {
            let particle = store.at_slot(pin.ends[0]);
            let weight =
                stage.setting.gravity.as_vec2() * particle.material.gravity_scale * particle.mass();
            let pulls =
                store.links.around(pin.ends[0]).filter(|&other| other != index).map(|other| {
                    let (link, (a, b)) =
                        (&store.links.all()[other], ends(&store.links.all()[other]));
                    let away = if link.ends[0] == pin.ends[0] { b - a } else { a - b };
                    away.normalize_or_zero() * tensions[other]
                });
            tensions[index] = (pulls.sum::<Vec2>() + weight).length();
        }
        store.links.tensions = tensions;
        for (index, length) in lengths {
            Arc::make_mut(&mut store.links.graph).entries[index].length = length;
        }

        // The load falls with the square of the substeps. They are added at once, and dropped slowly.
        let now = 1.0 + store.memory.refinement;
        let wanted = now * (load * (self.h / dt) / EASY_LOAD).sqrt();
        store.memory.refinement =
            wanted.at_least(0.98 * now).at_least(1.0).at_most(MOST_REFINEMENT) - 1.0;
        broken
    }
}

/// Where a particle ends, and at what velocity, once its move has been swept against terrain.
fn sweep(
    store: &Particles,
    member: &Member,
    (position, velocity): (Vec2, Vec2),
    stage: Stage,
    report: &mut Report,
) -> (Vec2, Vec2) {
    let (from, velocity, index) =
        (member.origin.as_dvec2(), velocity.as_dvec2(), member.index as usize);
    // The solver has applied gravity and drag, and what is merely pressed on terrain has not hit it.
    let mut material = Material { gravity_scale: 0.0, drag: 0.0, ..store.materials[index] };
    if velocity.length() < 2.0 * stage.setting.gravity.length() * stage.setting.dt {
        (material.bounce, material.report_impacts) = (0.0, false);
    }
    let (material, shape) = (&material, disc(member.radius, from));
    let probe = probe(&shape, from, material.mask, stage.setting.up);
    let id = store.ids()[index];
    let mut flyer = Flyer {
        id,
        material,
        probe,
        stage,
        report,
        start: from,
        at: from,
        velocity,
        resting: false,
    };
    flyer.fly(Leg {
        delta: position.as_dvec2() - from,
        first_velocity: velocity,
        last_velocity: velocity,
    });
    (flyer.at.as_vec2(), flyer.velocity.as_vec2())
}
