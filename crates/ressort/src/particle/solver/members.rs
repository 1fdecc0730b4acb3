//! The particles and characters of one patch.
//!
//! A member's number is also that of its node. Number 0 is the ground, and visitors come last.

use super::Tick;
use super::division::Address;
use super::nodes::{Motion, Nodes};
use super::short::Short;
use super::wide::Quad;
use crate::error::MAX_MAGNITUDE;
use crate::geometry::Bounds;
use crate::handle::Id;
use crate::lists::{Sparse, append, resize};
use crate::particle::def::Material;
use crate::particle::flight::LANES;
use crate::particle::link::{Anchor, Entry, NONE, Run};
use crate::particle::soft::Soft;
use crate::scalar::Bounded;
use crate::terrain::Stage;
use glam::{DVec2, Vec2};

/// Things count as near when they are this share of their radii apart.
pub const MARGIN: f32 = 0.1;

pub const SOLID: u16 = 1;
/// It is an end of an edge.
pub const EDGED: u16 = 1 << 1;
pub const VISITOR: u16 = 1 << 2;
/// It bounces, or reports its impacts.
pub const STRIKES: u16 = 1 << 3;
/// It has links that give.
pub const SPRINGY: u16 = 1 << 4;
/// It is one of a pair of discs.
pub const PAIRED: u16 = 1 << 5;
/// Nothing could move it, when the nodes were last settled.
pub const FIXED: u16 = 1 << 6;
/// It bounces well enough to pass a blow along a row, so it is watched even when still.
pub const LIVELY: u16 = 1 << 7;
pub const DRAGGED: u16 = 1 << 8;
pub const LINKED: u16 = 1 << 9;
/// The marks above outlast a tick.
const LASTING: u16 = (1 << 10) - 1;
/// It was asleep as the tick began.
pub const RESTED: u16 = 1 << 10;
pub const ASLEEP: u16 = 1 << 11;
/// It has a link or a neighbour.
pub const ENGAGED: u16 = 1 << 12;
/// It is held by something outside the solver, so stillness is rest and not a slow drift.
pub const SUPPORTED: u16 = 1 << 13;
/// Something other than its own body pressed on it in the last tick.
pub const PRESSED: u16 = 1 << 14;
/// It would leave the range of the world, and is held where it is.
pub const STRAY: u16 = 1 << 15;

#[derive(Clone, Copy)]
pub struct Member {
    /// Its index among the particles, or among the characters.
    pub index: u32,
    /// How far it can move along either axis and touch no terrain; negative if it is near some.
    pub room: Short,
    pub marks: u16,
}

impl Member {
    pub const GROUND: Self = Self { index: NONE, room: Short::toward_zero(-1.0), marks: FIXED };

    /// Whether it has any of these marks.
    #[inline]
    pub fn is(&self, marks: u16) -> bool {
        self.marks & marks != 0
    }

    #[inline]
    pub fn set(&mut self, mark: u16, on: bool) {
        self.marks = self.marks & !mark | if on { mark } else { 0 };
    }

    /// Whether the solver moves it in this tick. All others sleep, or just fly.
    #[inline]
    pub fn works(&self) -> bool {
        self.is(ENGAGED | PAIRED) & !self.is(ASLEEP)
    }

    #[inline]
    pub fn material<'a>(&self, tick: &Tick<'a>) -> &'a Material {
        &tick.store.materials[self.index as usize]
    }

    #[inline]
    pub fn slot(&self, tick: &Tick) -> u32 {
        tick.store.ids()[self.index as usize].slot()
    }
}

/// Where a node is as the tick begins, its radius, and one over its mass: zero if it is fixed.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Spot([f32; 4]);

impl Spot {
    #[inline]
    pub fn new(origin: Vec2, radius: f32, give: f32) -> Self {
        Self([origin.x, origin.y, radius, give])
    }

    #[inline]
    pub fn origin(&self) -> Vec2 {
        Vec2::new(self.0[0], self.0[1])
    }

    #[inline]
    pub fn radius(&self) -> f32 {
        self.0[2]
    }

    #[inline]
    pub fn give(&self) -> f32 {
        self.0[3]
    }

    #[inline]
    pub fn fix(&mut self) {
        self.0[3] = 0.0;
    }
}

impl Quad for Spot {
    #[inline(always)]
    fn floats(&self) -> &[f32; 4] {
        &self.0
    }
}

/// A solid link.
#[derive(Clone, Copy)]
pub struct Edge {
    pub ends: [u32; 2],
    pub link: u32,
    /// If it is one of a closed chain, the member at which the edge before it starts.
    pub before: u32,
    /// The ring that it goes round, whose inside is toward its `perp`.
    pub ring: u32,
}

/// A body with an inside. Its particles are members in a row, the outline first.
#[derive(Clone, Copy)]
pub struct Ring {
    pub soft: u32,
    pub first: u32,
    pub outline: u32,
    /// It has edges.
    pub solid: bool,
}

impl Ring {
    #[inline]
    pub fn corners(&self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.outline) as usize
    }
}

#[derive(Default)]
pub struct Members {
    pub all: Vec<Member>,
    pub spots: Vec<Spot>,
    /// The index of each particle's soft body.
    pub bodies: Sparse<u32>,
    pub frictions: Sparse<f32>,
    /// No two of its particles can meet as discs.
    pub unpaired: bool,
    /// The number of the first visitor.
    pub particles: usize,
    /// In the order of their first ends.
    pub edges: Vec<Edge>,
    pub rings: Vec<Ring>,
    /// The slots of its pins, and of its links that have an anchor.
    pub specials: Vec<u32>,
    pub runs: Vec<Run>,
    /// In the seam, where each member is a copy from.
    pub sources: Vec<Address>,
}

/// What a look at all of a patch's members shows.
#[derive(Clone, Copy)]
pub struct Survey {
    pub least_radius: f32,
    pub any_awake: bool,
    pub any_asleep: bool,
    /// Every mark that one has.
    pub marks: u16,
}

impl Default for Survey {
    fn default() -> Self {
        Self { least_radius: f32::MAX, any_awake: false, any_asleep: false, marks: 0 }
    }
}

/// The second end of a link.
pub struct Far {
    /// The member, if it is one.
    pub number: Option<u32>,
    pub origin: Vec2,
    pub velocity: Vec2,
}

impl Members {
    pub fn clear(&mut self) {
        (self.particles, self.unpaired) = (1, false);
        self.all.clear();
        self.all.push(Member::GROUND);
        self.bodies.fill(NONE);
        self.spots.clear();
        self.edges.clear();
        self.rings.clear();
        self.specials.clear();
        self.runs.clear();
        self.sources.clear();
    }

    /// Gives the number of the new member.
    #[inline]
    pub fn push(&mut self, member: Member, body: u32, friction: f32) -> u32 {
        let number = self.all.len() as u32;
        if number == 1 {
            self.frictions.fill(friction);
        }
        append(&mut self.all, member);
        self.bodies.set(number, body);
        self.frictions.set(number, friction);
        number
    }

    #[inline]
    pub fn soft<'a>(&self, tick: &Tick<'a>, number: u32) -> Option<&'a Soft> {
        tick.store.softs.all.get(self.bodies.get(number) as usize)
    }

    #[inline]
    pub fn get(&self, number: u32) -> &Member {
        &self.all[number as usize]
    }

    #[inline]
    pub fn spot(&self, number: u32) -> &Spot {
        &self.spots[number as usize]
    }

    /// The member at a node, unless that is the ground or is driven.
    #[inline]
    pub fn at_node(&self, node: u32) -> Option<&Member> {
        self.all[1..].get((node as usize).wrapping_sub(1))
    }

    #[inline]
    pub fn particle(&self, node: u32) -> Option<&Member> {
        self.at_node(node).filter(|member| !member.is(VISITOR))
    }

    #[inline]
    pub fn thickness(&self, edge: &Edge) -> f32 {
        self.spot(edge.ends[0]).radius().at_most(self.spot(edge.ends[1]).radius())
    }

    /// From the second to the first, as they stand.
    #[inline]
    pub fn offset(&self, nodes: &Nodes, [a, b]: [u32; 2]) -> Vec2 {
        (self.spot(a).origin() - self.spot(b).origin()) + (nodes.moved(a) - nodes.moved(b))
    }

    /// How far a member may go in the tick, if nothing hits it.
    #[inline]
    pub fn travel(&self, tick: &Tick, nodes: &Nodes, number: u32) -> Vec2 {
        let fall = if self.get(number).is(ASLEEP) { Vec2::ZERO } else { tick.gravity * tick.dt };
        (nodes.velocity(number) + fall) * tick.dt
    }

    pub fn far(&self, tick: &Tick, link: Entry) -> Far {
        let (end, shift) = outside(tick.stage, link.style.anchor);
        let number = tick.directory.far(tick.store, link).map(|it| it.number);
        let origin = number.map_or(Vec2::ZERO, |number| self.spot(number).origin()) + (end - shift);
        Far { number, origin, velocity: shift / tick.dt }
    }

    /// Reads where the members are, and how they move. `guests` are the indices of the visitors.
    pub fn enlist(&mut self, tick: &Tick, nodes: &mut Nodes, guests: &[u32]) -> Survey {
        self.all.truncate(self.particles);
        resize(&mut self.spots, self.particles, Spot::default());
        resize(&mut nodes.motions, self.particles, Motion::default());
        resize(&mut nodes.pushes, self.particles, Vec2::ZERO);
        let mut survey = self.enlist_particles(tick, nodes);
        if survey.marks & RESTED != 0 {
            self.stir(tick);
        }
        for &index in guests {
            let (member, spot, velocity) =
                tick.directory.visitors[index as usize].enlist(index, tick.dt);
            survey.least_radius = survey.least_radius.at_most(spot.radius());
            survey.marks |= member.marks;
            append(&mut self.all, member);
            append(&mut self.spots, spot);
            nodes.add(velocity);
        }
        for at in 0..self.specials.len() {
            self.anchor(tick, tick.store.links.get(self.specials[at]), nodes);
        }
        let any = |asleep| self.all[1..].iter().any(|member| member.is(ASLEEP) == asleep);
        Survey {
            any_awake: any(false),
            any_asleep: survey.marks & ASLEEP != 0 && any(true),
            ..survey
        }
    }

    fn enlist_particles(&mut self, tick: &Tick, nodes: &mut Nodes) -> Survey {
        let (store, count) = (tick.store, self.particles);
        let (traces, blocks) = (&store.memory.traces[..], &store.blocks[..]);
        let (members, spots) = (&mut self.all[..count], &mut self.spots[..count]);
        let (motions, pushes) = (&mut nodes.motions[..count], &mut nodes.pushes[..count]);
        let (mut least_radius, mut all_marks, materials) = (f32::MAX, 0, &*store.materials);
        for number in 1..count {
            let member = &mut members[number];
            let index = member.index as usize;
            let (block, lane, material) =
                (&blocks[index / LANES], index % LANES, &materials[index]);
            let (origin, mut velocity) = (block.position(lane), block.velocity(lane));
            let sleep = (RESTED | ASLEEP) * u16::from(block.rests(lane));
            let link = ENGAGED * u16::from(member.is(LINKED));
            let mut marks = member.marks & LASTING | sleep | link;
            let mut give = 1.0 / material.mass;
            let end = (origin + velocity * tick.dt).abs();
            if !(end.x <= MAX_MAGNITUDE && end.y <= MAX_MAGNITUDE) {
                (give, velocity, marks) = (0.0, Vec2::ZERO, marks & !ASLEEP | STRAY | ENGAGED);
            }
            spots[number] = Spot::new(origin, block.radius[lane], give);
            motions[number] = Motion::new(traces[index].residue(), velocity);
            pushes[number] = tick.gravity * material.gravity_scale;
            (member.marks, member.room) = (marks, Short::toward_zero(block.room[lane]));
            (least_radius, all_marks) =
                (least_radius.at_most(block.radius[lane]), all_marks | marks);
        }
        Survey { least_radius, marks: all_marks, ..Survey::default() }
    }

    /// Wakes those by which terrain has changed or moved.
    fn stir(&mut self, tick: &Tick) {
        let (store, terrain) = (tick.store, tick.stage.terrain);
        let edited = terrain.changed.union(&store.memory.disturbed);
        if edited == Bounds::EMPTY && !terrain.solids.has_movers() {
            return;
        }
        for (member, spot) in self.all.iter_mut().zip(&self.spots).filter(|it| it.0.is(ASLEEP)) {
            // What holds a body up may touch an edge, and no particle.
            let slot = if member.is(EDGED) { member.slot(tick) } else { NONE };
            let edges = store.links.links_of(slot);
            let edges = edges.filter(|link| link.style.def.solid).map(|link| link.length);
            let reach = 1.5 * spot.radius() + edges.fold(0.0, f32::max);
            let near = Bounds::around(spot.origin().as_dvec2(), DVec2::splat(f64::from(reach)));
            member.set(ASLEEP, !(edited.meets(&near) || terrain.solids.any_moved_near(&near)));
        }
    }

    fn anchor(&mut self, tick: &Tick, link: Entry, nodes: &mut Nodes) {
        if let Some(far) = tick.directory.far(tick.store, link) {
            self.all[far.number as usize].marks |= ENGAGED;
            return;
        }
        let (number, (end, shift)) =
            (tick.number(link.ends[0]) as usize, outside(tick.stage, link.style.anchor));
        let (member, spot) = (&mut self.all[number], &mut self.spots[number]);
        member.marks |= SUPPORTED;
        let mut moves = shift != Vec2::ZERO;
        if link.style.nails() {
            spot.fix();
            nodes.motions[number] = Motion::new(Vec2::ZERO, (end - spot.origin()) / tick.dt);
            moves |= end != spot.origin();
        } else if let Some(Anchor::Solid(..)) = link.style.anchor {
            // It may have been put elsewhere.
            moves |= tick.stage.terrain.changed != Bounds::EMPTY;
        }
        member.marks &= if moves { !ASLEEP } else { !0 };
    }
}

/// Where an anchor ends the tick, and how far it moved. One on a character gives only its offset.
pub fn outside(stage: Stage, anchor: Option<Anchor>) -> (Vec2, Vec2) {
    match anchor {
        Some(Anchor::Solid(id, offset)) => (stage.terrain.solids.get(id))
            .map_or(Default::default(), |solid| (solid.position() + offset, solid.last_move())),
        Some(Anchor::Point(point) | Anchor::Character(_, point)) => (point, Vec2::ZERO),
        _ => Default::default(),
    }
}
