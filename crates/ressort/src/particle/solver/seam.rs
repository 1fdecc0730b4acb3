//! The contacts between patches.
//!
//! Whatever comes within the bounds of another patch is copied to the seam. That is searched and
//! solved as any patch is, but only for contacts between members of different homes. In each substep
//! it follows the patches: it takes the motions of the members that it needs, and hands them back.

use super::Tick;
use super::division::Address;
use super::extent::Extent;
use super::members::{
    ASLEEP, EDGED, ENGAGED, Edge, Member, PAIRED, PRESSED, Ring, SOLID, Spot, Survey,
};
use super::nodes::{GROUND, Motion};
use super::patch::Patch;
use crate::lists::{append, refill};
use crate::particle::link::NONE;
use glam::Vec2;
use smallvec::SmallVec;

/// Whether a member is left out of a border, is in it for an edge or a ring, or may be touched.
const UNSEEN: u32 = 0;
const NEEDED: u32 = 1;
const EXPOSED: u32 = 2;

/// What a patch has that others may touch.
#[derive(Default)]
pub struct Border {
    /// The numbers of members, in order, each with whether it may be touched itself.
    members: Vec<(u32, bool)>,
    /// These name members by their place in the list above, and edges name rings likewise.
    edges: Vec<Edge>,
    rings: Vec<Ring>,
}

/// Buffers for finding a border.
#[derive(Default)]
pub struct Marking {
    /// For each member and each ring, its place in the border.
    places: Vec<u32>,
    rings: Vec<u32>,
}

impl Patch {
    /// All that its members may touch in this tick.
    pub fn measure(&self, tick: &Tick) -> Extent {
        let extent = self.members.extents(tick, &self.nodes);
        let solid = self.members.all.iter().enumerate().filter(|it| it.1.is(SOLID | EDGED));
        solid.fold(Extent::NOWHERE, |all, it| all.union(extent(it.0)))
    }

    /// `bounds` are those of every patch.
    pub fn find_border(&mut self, tick: &Tick, bounds: &[Extent], buffers: &mut Marking) {
        let (Self { members, nodes, border, home, .. }, Marking { places, rings }) =
            (self, buffers);
        border.members.clear();
        border.edges.clear();
        border.rings.clear();
        let others = bounds.iter().enumerate().filter(|it| it.0 != *home).map(|it| *it.1);
        let others: SmallVec<[Extent; 16]> = others.filter(|&it| it.meets(bounds[*home])).collect();
        if others.is_empty() {
            return;
        }
        let others = &others[..];
        let exposed = |extent| others.iter().fold(false, |any, other| any | other.meets(extent));
        let extent = members.extents(tick, nodes);
        refill(places, members.all.len(), UNSEEN);
        for (number, (place, member)) in places.iter_mut().zip(&members.all).enumerate() {
            *place = EXPOSED * u32::from(member.is(SOLID) & exposed(extent(number)));
        }
        refill(rings, members.rings.len(), NONE);
        for (ring, place) in members.rings.iter().zip(&mut *rings).filter(|it| it.0.solid) {
            if exposed(ring.corners().map(extent).fold(Extent::NOWHERE, Extent::union)) {
                places[ring.corners()].iter_mut().for_each(|it| *it = NEEDED.max(*it));
                *place = border.rings.len() as u32;
                border.rings.push(*ring);
            }
        }
        for edge in &members.edges {
            let [a, b] = edge.ends.map(|end| end as usize);
            let ring = rings.get(edge.ring as usize).copied();
            if ring != Some(NONE) && exposed(extent(a).union(extent(b))) {
                (places[a], places[b]) = (NEEDED.max(places[a]), NEEDED.max(places[b]));
                border.edges.push(Edge { ring: ring.unwrap_or(NONE), ..*edge });
            }
        }
        for (number, place) in (0..).zip(&mut *places).filter(|(_, place)| **place != UNSEEN) {
            border.members.push((number, *place == EXPOSED));
            *place = border.members.len() as u32 - 1;
        }
        for edge in &mut border.edges {
            edge.ends = edge.ends.map(|end| places[end as usize]);
            edge.before = if edge.before == GROUND { NONE } else { places[edge.before as usize] };
        }
        border.rings.iter_mut().for_each(|it| it.first = places[it.first as usize]);
    }

    /// Makes this the seam of the patches.
    pub fn stitch(&mut self, patches: &[Patch]) {
        let Self { members, nodes, survey, kept, .. } = self;
        members.clear();
        kept.searched.clear();
        *survey = Survey { least_radius: f32::MAX, ..Survey::default() };
        members.spots.push(Spot::default());
        members.sources.push(Address::default());
        refill(&mut nodes.motions, 1, Motion::default());
        for Patch { members: theirs, nodes: their_nodes, border, home, .. } in patches {
            let (first, first_ring) = (members.all.len() as u32, members.rings.len() as u32);
            for &(number, exposed) in &border.members {
                let member = theirs.get(number);
                let marks = member.marks & !(ENGAGED | PAIRED | if exposed { 0 } else { SOLID });
                survey.marks |= marks;
                survey.least_radius = survey.least_radius.min(theirs.spot(number).radius());
                let (body, friction) = (theirs.bodies.get(number), theirs.frictions.get(number));
                members.push(Member { marks, ..*member }, body, friction);
                append(&mut members.spots, *theirs.spot(number));
                append(&mut members.sources, Address { home: *home as u32, number });
                append(&mut nodes.motions, Motion::new(Vec2::ZERO, their_nodes.velocity(number)));
            }
            members
                .rings
                .extend(border.rings.iter().map(|it| Ring { first: first + it.first, ..*it }));
            members.edges.extend(border.edges.iter().map(|edge| Edge {
                ends: edge.ends.map(|end| first + end),
                before: if edge.before == NONE { GROUND } else { first + edge.before },
                ring: edge.ring.saturating_add(first_ring),
                ..*edge
            }));
        }
        members.particles = members.all.len();
        refill(&mut nodes.pushes, members.all.len(), Vec2::ZERO);
        (survey.any_awake, survey.any_asleep) = (true, survey.marks & ASLEEP != 0);
    }

    /// Visits each member of the seam that has a contact in it, with its original.
    fn each_copy(
        &mut self,
        patches: &mut [Patch],
        mut visit: impl FnMut(&mut Member, &mut Member),
    ) {
        let copies = self.members.all.iter_mut().zip(&self.members.sources);
        for (copy, &Address { home, number }) in copies.filter(|it| it.0.is(ENGAGED | PAIRED)) {
            visit(copy, &mut patches[home as usize - 1].members.all[number as usize]);
        }
    }

    pub fn engage_originals(&mut self, patches: &mut [Patch]) {
        self.each_copy(patches, |_, original| original.marks |= ENGAGED);
    }

    pub fn wake_copies(&mut self, patches: &mut [Patch]) {
        self.each_copy(patches, |copy, original| copy.set(ASLEEP, original.is(ASLEEP)));
    }

    /// Hands on what filling the seam has done to its members, and lists those that it will move.
    pub fn join_in(&mut self, patches: &mut [Patch], shared: &mut Vec<(u32, Address)>) {
        shared.clear();
        let copies = (0..).zip(&self.members.all).zip(&self.members.sources);
        for ((node, copy), &source) in copies.filter(|it| it.0.1.works()) {
            shared.push((node, source));
            let (patch, number) = (&mut patches[source.home as usize - 1], source.number as usize);
            patch.members.all[number].marks |= copy.marks & PRESSED;
            patch.nodes.pushes[number] += std::mem::take(&mut self.nodes.pushes[node as usize]);
            if self.nodes.moved(node) != Vec2::ZERO {
                let motion = &mut patch.nodes.motions[number];
                *motion = Motion::new(self.nodes.moved(node), motion.velocity());
            }
        }
    }

    pub fn borrow_motions(&mut self, patches: &[Patch], shared: &[(u32, Address)]) {
        for &(node, Address { home, number }) in shared {
            self.nodes.motions[node as usize] =
                patches[home as usize - 1].nodes.motions[number as usize];
        }
    }

    pub fn return_motions(&mut self, patches: &mut [Patch], shared: &[(u32, Address)]) {
        for &(node, Address { home, number }) in shared {
            let theirs = &mut patches[home as usize - 1].nodes;
            theirs.motions[number as usize] = self.nodes.motions[node as usize];
            theirs.pushes[number as usize] += std::mem::take(&mut self.nodes.pushes[node as usize]);
        }
    }
}
