//! One patch's part of a tick: all that a thread can do with no look at any other.

use super::Tick;
use super::bends::{self, Bend};
use super::bodies::Bodies;
use super::colours::{Colours, Seat};
use super::discs::Discs;
use super::extent::Extent;
use super::members::{ASLEEP, DRAGGED, Members, RESTED, SUPPORTED, Survey, VISITOR};
use super::memory::{Kept, Press};
use super::near::{Near, Search};
use super::nodes::Nodes;
use super::pins::Pins;
use super::recall::Recall;
use super::seam::{Border, Marking};
use super::strand_rows::{Burden, Strands};
use super::strikes::Strike;
use super::touch::Contacts;
use super::touch_kernel::Touching;
use crate::event::Event;
use crate::handle::Collider;
use crate::lists::{append, trim};
use crate::parallel::dispatch;
use crate::particle::link::NONE;
use glam::Vec2;

#[derive(Default)]
pub struct Patch {
    /// Its place among the patches.
    pub home: usize,
    /// Its state, lent by the store for the tick.
    pub kept: Kept,
    pub members: Members,
    /// The indices of its visitors.
    pub guests: Vec<u32>,
    pub survey: Survey,
    pub bounds: Extent,
    pub border: Border,
    pub near: Near,
    /// Its members have been marked from its pairs.
    marked: bool,
    pub stirred: bool,
    /// It has a member to move.
    pub busy: bool,
    pub nodes: Nodes,
    pub strands: Strands,
    pub pins: Pins,
    pub bends: Vec<Bend>,
    pub bodies: Bodies,
    pub discs: Discs,
    pub touching: Touching,
    pub strikes: Vec<Strike>,
    /// The touches of visitors, and what they touch.
    pub visits: Vec<(Seat, Collider)>,
    pub events: Vec<Event>,
    /// The indices of the particles that were asleep until this tick.
    pub woken: Vec<u32>,
    /// The driven bodies that something presses on, each with the way out of that.
    pub footings: Vec<(u32, Vec2)>,
    pub burden: Burden,
}

/// The buffers of one thread.
#[derive(Default)]
pub struct Desk {
    pub marking: Marking,
    search: Search,
    recall: Recall,
    colours: Colours,
    doubtful: Vec<Seat>,
    before: Vec<Vec2>,
}

impl Patch {
    /// Forgets all that was worked out from the store.
    pub fn clear(&mut self) {
        self.members.clear();
        self.bends.clear();
        (self.marked, self.strands.made_for) = (false, None);
    }

    pub fn search(&mut self, tick: &Tick, desk: &mut Desk) {
        let Self { kept, members, nodes, near, .. } = self;
        near.clear();
        if members.unpaired {
            kept.forget_pairs();
        }
        let settled = members.unpaired || kept.is_settled(tick, members, nodes);
        if !(settled && members.edges.is_empty() && self.survey.marks & VISITOR == 0) {
            desk.search.run(tick, members, nodes, near);
        }
        if !settled {
            kept.seat(tick, members, &desk.search.discs, (&mut desk.recall, &mut desk.colours));
        }
        if !(settled & std::mem::replace(&mut self.marked, true)) {
            kept.mark_paired(members);
        }
        self.stirred = self.is_stirred(tick);
    }

    /// Sets up all that the substeps will solve.
    pub fn prepare(&mut self, tick: &Tick, desk: &mut Desk) {
        let seam = !self.members.sources.is_empty();
        self.discs.clear();
        self.touching.clear();
        self.bodies.clear();
        self.strikes.clear();
        self.visits.clear();
        self.woken.clear();
        if self.survey.marks & RESTED != 0 && !seam {
            let woken = self.members.all.iter().filter(|it| it.is(RESTED) && !it.is(ASLEEP));
            self.woken.extend(woken.map(|member| member.index));
        }
        self.kept.rescale(tick.h);
        self.busy = self.members.all.iter().any(|member| member.works());
        if !self.busy {
            return;
        }
        let Self { kept, members, nodes, near, strands, discs, touching, strikes, visits, .. } =
            self;
        if nodes.settle(members, tick.h) {
            strands.made_for = None;
        }
        if !seam {
            if tick.half_kick.is_some() || self.survey.marks & DRAGGED != 0 {
                nodes.load(tick, members);
            }
            strands.fill(tick, members, nodes);
            self.bends.iter_mut().for_each(|bend| bend.total = 0.0);
            self.pins.fill(tick, members, nodes);
        }
        let Desk { recall, colours, doubtful, .. } = desk;
        recall.clear(kept.presses.len());
        kept.presses.iter().for_each(|&press| recall.insert(press));
        colours.clear(members.all.len());
        let mut contacts =
            Contacts { tick, members, nodes, touching, strikes, visits, recall, colours };
        contacts.add_edges(near);
        contacts.add_visitors(near);
        if !seam {
            contacts.add_terrain();
        }
        colours.order(&mut touching.order);
        doubtful.clear();
        dispatch!(narrow tick.workers.simd, simd => {
            discs.fill(simd, (tick, members, &self.survey), &kept.pairs, nodes, doubtful);
            touching.warm(simd, &members.spots, nodes);
        });
        for &seat in &*doubtful {
            strikes.extend(discs.look_closer(seat, (tick, members), &kept.pairs, nodes));
        }
    }

    pub fn substep(&mut self, tick: &Tick, desk: &mut Desk, number: u32) {
        let Self { members, nodes, bodies, .. } = self;
        let (h, level) = (tick.h, tick.workers.simd);
        // By now the seam has told what presses on them.
        if number == 0 && !members.rings.is_empty() {
            dispatch!(narrow level, simd => bodies.fill(simd, tick, members, nodes));
        }
        nodes.advance(if number == 0 { 0.5 * h } else { h });
        // Pins first, so that a hand that pulls on a rope cannot stretch it.
        self.pins.solve(&mut nodes.motions);
        bends::solve(&mut self.bends, members, &mut nodes.motions, h);
        let (spots, motions) = (&members.spots[..], &mut nodes.motions[..]);
        self.strands.solve(tick.workers, (spots, motions), h);
        if !bodies.is_empty() {
            dispatch!(narrow level, simd => bodies.solve(simd, (spots, motions), h));
        }
        self.solve_contacts(tick, desk);
    }

    pub fn has_contacts(&self) -> bool {
        !(self.discs.is_empty() && self.touching.is_empty())
    }

    pub fn solve_contacts(&mut self, tick: &Tick, Desk { before, .. }: &mut Desk) {
        if !self.has_contacts() {
            return;
        }
        let Self { kept, members, nodes, discs, touching, .. } = self;
        dispatch!(narrow tick.workers.simd, simd => {
            nodes.note(before);
            discs.solve(simd, &mut kept.pairs, (&members.spots, &mut nodes.motions), tick.h);
            touching.solve(simd, &members.spots, nodes, tick.h);
            nodes.learn(before);
        });
        self.rebound(tick);
    }

    /// Ends the last substep, and keeps the contacts' impulses.
    pub fn conclude(&mut self, tick: &Tick) {
        let Self { kept, members, nodes, footings, .. } = self;
        let store = tick.store;
        let sleeps =
            |slot| store.handles.find_slot(slot).is_some_and(|it| store.at(it).is_resting());
        trim(&mut kept.presses);
        match self.survey.any_asleep {
            true => kept.presses.retain(|press| sleeps(press.0)),
            false => kept.presses.clear(),
        }
        footings.clear();
        self.burden = Burden::default();
        if !self.busy {
            return;
        }
        let (level, strands) = (tick.workers.simd, &self.strands);
        self.burden = dispatch!(narrow level, simd => strands.burden(simd, &members.spots));
        let driven =
            |body: u32| store.softs.all.get(body as usize).is_some_and(|it| it.driver.is_some());
        self.touching.each_felt(|touch| {
            if touch.impulse == Vec2::ZERO {
                return;
            }
            let owner = members.owner(tick, touch.sides);
            if owner != NONE {
                append(&mut kept.presses, Press(owner, touch.key, touch.impulse));
            }
            let bodies = touch.sides.map(|it| members.at_node(it).map(|_| members.bodies.get(it)));
            for (side, normal) in [touch.normal, -touch.normal].into_iter().enumerate() {
                let Some(body) = bodies[side] else { continue };
                if bodies[1 - side].is_none() {
                    members.all[touch.sides[side] as usize].marks |= SUPPORTED;
                }
                if driven(body) && bodies[0] != bodies[1] {
                    footings.push((body, normal));
                }
            }
        });
        nodes.motions.iter_mut().for_each(|it| it.shift(it.velocity() * (0.5 * tick.h)));
    }
}

impl Kept {
    /// Makes its impulses those of a substep of this length.
    fn rescale(&mut self, h: f32) {
        if self.substep != h && self.substep > 0.0 {
            let scale = h / self.substep;
            let impulses = self.pairs.iter_mut().flat_map(|it| it.impulse.as_flattened_mut());
            impulses.for_each(|it| *it *= scale);
            self.presses.iter_mut().for_each(|press| press.2 *= scale);
        }
        self.substep = h;
    }
}
