//! Lists the members of each patch. The lists serve until the store is edited.

use super::Solver;
use super::bends::Bend;
use super::division::{Address, SEAM};
use super::members::{
    DRAGGED, EDGED, Edge, LIVELY, Member, Members, Ring, SOLID, SPRINGY, STRIKES,
};
use super::nodes::GROUND;
use super::strikes::LIVELY_BOUNCE;
use crate::handle::Id;
use crate::lists::{append, refill, resize};
use crate::particle::Particles;
use crate::particle::link::{Anchor, NONE};
use crate::particle::soft::Soft;

impl Solver {
    pub(super) fn call_roll(&mut self, store: &mut Particles) {
        store.house(&mut self.weights);
        self.patches.resize_with(store.memory.patches.len(), Default::default);
        if self.patches.len() == 2 {
            (self.patches[SEAM], store.memory.patches[SEAM]) = Default::default();
        }
        let unused = usize::from(self.patches.len() == 2);
        self.patches[unused..].iter_mut().for_each(|patch| patch.clear());
        self.list_particles(store);
        self.list_links(store);
        for (patch, kept) in self.patches.iter_mut().zip(&mut store.memory.patches).skip(1) {
            let members = &mut patch.members;
            members.particles = members.all.len();
            members.edges.sort_unstable_by_key(|edge| (edge.ends[0], edge.link));
            members.close_rings();
            members.runs.sort_unstable_by_key(|run| (run.colour, !run.length, run.first));
            let slots =
                members.all[1..].iter().map(|it| store.handles.ids()[it.index as usize].slot());
            if !slots.eq(kept.slots.iter().copied().skip(1)) {
                kept.searched.clear();
            }
        }
    }

    fn list_particles(&mut self, store: &Particles) {
        let numbers = &mut self.directory.numbers;
        refill(numbers, store.ids().len(), 0);
        for (index, id) in store.ids().iter().enumerate().filter(|it| store.is_member(it.0)) {
            let members = &mut self.patches[usize::from(store.memory.traces[index].home)].members;
            let tie = store.links.graph.tie(id.slot());
            let body = store.softs.handles.find_slot(tie.body).map_or(NONE, |it| it as u32);
            let Some(soft) = store.softs.all.get(body as usize).filter(|soft| soft.is_closed())
            else {
                numbers[index] = members.add(store, index, body);
                continue;
            };
            if tie.rank == 0 {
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
        let (links, directory) = (&store.links, &self.directory);
        let home = |link: usize| directory.of_slot(store, links.all()[link].ends[0]).home as usize;
        let surfaces = if links.graph.surfaces > 0 { links.all() } else { &[] };
        for (link, entry) in (0..).zip(surfaces).filter(|(_, entry)| entry.style.def.solid) {
            let members = &mut self.patches[home(link as usize)].members;
            let ends = entry.ends.map(|slot| directory.of_slot(store, slot).number);
            let [a, b] = ends.map(|end| members.get(end).body);
            let own = entry.style.body.is_some() && a == b;
            let ring = members.ring_of(ends[0]).filter(|_| own);
            ring.into_iter().for_each(|ring| members.rings[ring].solid = true);
            ends.into_iter().for_each(|end| members.all[end as usize].marks |= EDGED);
            append(
                &mut members.edges,
                Edge { ends, link, before: GROUND, ring: ring.map_or(NONE, |it| it as u32) },
            );
        }
        for mut bend in (0..links.all().len() as u32).filter_map(|link| Bend::of(links, link)) {
            bend.nodes = bend.nodes.map(|slot| directory.of_slot(store, slot).number);
            append(&mut self.patches[home(bend.link as usize)].bends, bend);
        }
        for (link, _) in links.specials() {
            append(&mut self.patches[home(link)].members.specials, link as u32);
        }
        links
            .graph
            .plan
            .each_run(|link, run| append(&mut self.patches[home(link)].members.runs, run));
    }

    /// Puts each character in the patch that it is tied to, or else in the nearest.
    pub(super) fn receive(&mut self, store: &Particles) {
        let directory = &mut self.directory;
        let slots = directory.visitors.iter().map(|visitor| visitor.id.slot() as usize + 1);
        directory.guests.clear();
        resize(&mut directory.guests, slots.max().unwrap_or(0), Address::default());
        if !directory.visitors.is_empty() {
            for (_, link) in store.links.specials() {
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

impl Members {
    fn add(&mut self, store: &Particles, index: usize, body: u32) -> u32 {
        let (material, soft) = (&store.materials[index], store.softs.all.get(body as usize));
        let input = soft.map(Soft::input).unwrap_or_default();
        let friction = match material.friction {
            friction if input.stick => friction + 2.0,
            friction if input.limp => friction * 0.02,
            friction => friction,
        };
        let degree = store.links.graph.tie(store.ids()[index].slot()).degree;
        let degree = degree.min(u16::MAX.into()) as u16;
        let mut member =
            Member { index: index as u32, body, friction, room: -1.0, degree, marks: 0 };
        member.set(SOLID, material.solid);
        member.set(STRIKES, material.bounce > 0.0 || material.report_impacts);
        member.set(DRAGGED, material.drag > 0.0);
        member.set(LIVELY, material.bounce > LIVELY_BOUNCE);
        member.set(SPRINGY, degree > 0 && !soft.is_some_and(Soft::is_rigid));
        append(&mut self.all, member);
        self.all.len() as u32 - 1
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
