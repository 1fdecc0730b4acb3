//! Lists the members of each patch. A patch's lists serve until something in it is edited.

use super::Solver;
use super::bends::Bend;
use super::division::{Address, Directory, SEAM};
use super::members::{
    DRAGGED, EDGED, Edge, LINKED, LIVELY, Member, Members, Ring, SOLID, SPRINGY, STRIKES,
};
use super::nodes::GROUND;
use super::patch::Patch;
use super::strikes::LIVELY_BOUNCE;
use crate::handle::Id;
use crate::lists::{append, make_room, resize};
use crate::particle::Particles;
use crate::particle::link::{Anchor, Entry, NONE};
use crate::particle::soft::Soft;

impl Solver {
    pub(super) fn call_roll(&mut self, store: &mut Particles) {
        store.house(&mut self.weights);
        self.patches.resize_with(store.memory.patches.len(), Default::default);
        if self.patches.len() == 2 {
            (self.patches[SEAM], store.memory.patches[SEAM]) = Default::default();
        }
        for (home, patch) in self.patches.iter_mut().enumerate().skip(1) {
            if store.scratch.is_stale(home) {
                patch.clear();
                make_room(&mut patch.members.all, store.memory.patches[home].weight as usize);
            }
        }
        self.list_particles(store);
        self.list_links(store);
        let patches = self.patches.iter_mut().zip(&mut store.memory.patches).enumerate().skip(1);
        for (_, (patch, kept)) in patches.filter(|it| store.scratch.is_stale(it.0)) {
            patch.put_in_order();
            let slots = patch.members.all[1..]
                .iter()
                .map(|it| store.handles.ids()[it.index as usize].slot());
            if !slots.eq(kept.slots.iter().copied().skip(1)) {
                kept.searched.clear();
            }
        }
        store.scratch.stale.clear();
        (store.scratch.current, store.scratch.tied) = (true, false);
    }

    fn list_particles(&mut self, store: &Particles) {
        let numbers = &mut self.directory.numbers;
        resize(numbers, store.ids().len(), 0);
        for (index, trace) in store.memory.traces.iter().enumerate() {
            let home = usize::from(trace.home);
            if home != SEAM && !store.scratch.is_stale(home) {
                continue;
            }
            if !store.is_member(index) {
                numbers[index] = 0;
                continue;
            }
            let members = &mut self.patches[home].members;
            let part = store.softs.part(store.ids()[index].slot());
            let body = store.softs.handles.find_slot(part.body).map_or(NONE, |it| it as u32);
            let Some(soft) = store.softs.all.get(body as usize).filter(|soft| soft.is_closed())
            else {
                numbers[index] = members.add(store, index, body);
                continue;
            };
            if part.rank == 0 {
                let (first, outline) = (members.all.len() as u32, soft.form.outline as u32);
                append(&mut members.rings, Ring { soft: body, first, outline, solid: false });
                for index in
                    soft.form.particles.iter().map(|id| store.handles.index_of_slot(id.slot()))
                {
                    numbers[index] = members.add(store, index, body);
                }
            }
        }
    }

    fn list_links(&mut self, store: &Particles) {
        let (Self { patches, directory, .. }, links) = (self, &store.links);
        let stale_home = |link: Entry| {
            let home = directory.of_slot(store, link.ends[0]).home as usize;
            store.scratch.is_stale(home).then_some(home)
        };
        for link in links.specials() {
            let Some(home) = stale_home(link) else { continue };
            append(&mut patches[home].members.specials, link.slot);
        }
        links.plan.each_run(|first, run| {
            let Some(home) = stale_home(links.get(first)) else { return };
            append(&mut patches[home].members.runs, run);
            for slot in links.plan.slots(run) {
                patches[home].add_link(store, directory, links.get(slot));
            }
        });
    }

    /// Puts each character in the patch that it is tied to, or else in the nearest.
    pub(super) fn receive(&mut self, store: &Particles) {
        let directory = &mut self.directory;
        let slots = directory.visitors.iter().map(|visitor| visitor.id.slot() as usize + 1);
        directory.guests.clear();
        resize(&mut directory.guests, slots.max().unwrap_or(0), Address::default());
        if !directory.visitors.is_empty() {
            for link in store.links.specials() {
                if let Some(Anchor::Character(id, _)) = link.style.anchor {
                    directory.guests[id.slot() as usize] = directory.of_slot(store, link.ends[0]);
                }
            }
        }
        self.patches.iter_mut().for_each(|patch| patch.guests.clear());
        for (index, visitor) in (0..).zip(&directory.visitors) {
            let address = &mut directory.guests[visitor.id.slot() as usize];
            if address.home as usize == SEAM {
                address.home = store.memory.nearest_patch(visitor.from.as_vec2()).into();
            }
            let patch = &mut self.patches[address.home as usize];
            address.number = (patch.members.particles + patch.guests.len()) as u32;
            patch.guests.push(index);
        }
    }
}

impl Patch {
    /// Lists what a link is, beyond part of a strand.
    #[inline]
    fn add_link(&mut self, store: &Particles, directory: &Directory, link: Entry) {
        let number = |slot| directory.numbers[store.handles.index_of_slot(slot)];
        if let Some(mut bend) = Bend::of(&store.links, link) {
            bend.nodes = bend.nodes.map(number);
            append(&mut self.bends, bend);
        }
        if link.style.def.solid {
            let (members, ends) = (&mut self.members, link.ends.map(number));
            let [a, b] = ends.map(|end| members.bodies.get(end));
            let ring = members.ring_of(ends[0]).filter(|_| link.style.body.is_some() && a == b);
            ring.into_iter().for_each(|ring| members.rings[ring].solid = true);
            ends.into_iter().for_each(|end| members.all[end as usize].marks |= EDGED);
            let ring = ring.map_or(NONE, |it| it as u32);
            append(&mut members.edges, Edge { ends, link: link.slot, before: GROUND, ring });
        }
    }

    fn put_in_order(&mut self) {
        let members = &mut self.members;
        members.particles = members.all.len();
        members.edges.sort_unstable_by_key(|edge| (edge.ends[0], edge.link));
        members.close_rings();
        members.runs.sort_unstable_by_key(|run| (run.colour, !run.length, run.first));
        let solid = (0..).zip(&members.all).filter(|it| it.1.is(SOLID));
        let mut bodies = solid.map(|it| members.bodies.get(it.0));
        let first = bodies.next();
        members.unpaired = bodies.all(|body| body != NONE && Some(body) == first);
    }
}

impl Members {
    fn add(&mut self, store: &Particles, index: usize, body: u32) -> u32 {
        let (material, soft) = (&store.materials[index], store.softs.all.get(body as usize));
        let input = soft.map(Soft::input).unwrap_or_default();
        let friction = match material.friction {
            friction if input.stick => friction + 2.0,
            friction if input.limp => friction * 0.02,
            friction => friction,
        };
        let mut member = Member { index: index as u32, marks: 0, ..Member::GROUND };
        member.set(LINKED, store.is_linked(index));
        member.set(SOLID, material.solid);
        member.set(STRIKES, material.bounce > 0.0 || material.report_impacts);
        member.set(DRAGGED, material.drag > 0.0);
        member.set(LIVELY, material.bounce > LIVELY_BOUNCE);
        member.set(SPRINGY, member.is(LINKED) && !soft.is_some_and(Soft::is_rigid));
        self.push(member, body, friction)
    }

    /// Tells each edge of a whole ring where the one before it starts.
    fn close_rings(&mut self) {
        for edges in self.edges.chunk_by_mut(|a, b| a.ring == b.ring) {
            let follows = |at: usize| edges[at].ends[1] == edges[(at + 1) % edges.len()].ends[0];
            if edges[0].ring != NONE && (0..edges.len()).all(follows) {
                let last = edges[edges.len() - 1].ends[0];
                edges.iter_mut().fold(last, |before, edge| {
                    edge.before = before;
                    edge.ends[0]
                });
            }
        }
    }

    /// The ring whose outline a member is on.
    pub fn ring_of(&self, number: u32) -> Option<usize> {
        let ring = self.rings.partition_point(|ring| ring.first <= number).checked_sub(1)?;
        self.rings[ring].corners().contains(&(number as usize)).then_some(ring)
    }
}
