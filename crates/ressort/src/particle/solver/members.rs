//! The particles and characters that may take part in a tick.

use super::nodes::{GROUND, Nodes};
use super::{Tick, Visitor};
use crate::geometry::Bounds;
use crate::handle::Id;
use crate::particle::link::{Anchor, Entry, NONE};
use crate::particle::soft::Soft;
use crate::terrain::Stage;
use glam::{DVec2, Vec2};

#[derive(Clone, Copy)]
pub struct Member {
    /// Where it is as the tick begins.
    pub origin: Vec2,
    pub velocity: Vec2,
    /// What fields will add to its velocity after the move.
    pub half_kick: Vec2,
    /// One over its mass; zero if it is pinned.
    pub give: f32,
    pub node: u32,
    pub radius: f32,
    pub friction: f32,
    /// How far it can move along either axis and touch no terrain.
    pub room: f32,
    /// Its index and slot among the particles, or among the characters.
    pub index: u32,
    pub slot: u32,
    /// The index of its soft body.
    pub body: u32,
    /// The number of its links.
    pub degree: u16,
    pub solid: bool,
    pub asleep: bool,
    /// It has a link or a neighbour, and so cannot just fly.
    pub engaged: bool,
    /// It is held by something outside the solver, so stillness is rest and not a slow drift.
    pub supported: bool,
    /// It bounces, or reports its impacts.
    pub strikes: bool,
}

impl Member {
    /// How far it may go in the tick, if nothing hits it.
    #[inline]
    pub fn travel(&self, tick: &Tick) -> Vec2 {
        if self.asleep { Vec2::ZERO } else { (self.velocity + tick.gravity * tick.dt) * tick.dt }
    }

    #[inline]
    pub fn soft<'a>(&self, tick: &Tick<'a>) -> Option<&'a Soft> {
        tick.store.softs.all.get(self.body as usize)
    }
}

#[derive(Default)]
pub struct Members {
    /// The particles, then the visitors.
    pub all: Vec<Member>,
    pub particles: usize,
    pub visitors: Vec<Visitor>,
    /// By particle slot. Only the entries of members mean anything.
    numbers: Vec<u32>,
    /// By character slot.
    visitor_numbers: Vec<u32>,
    pub any_asleep: bool,
    /// The indices of the particles that were asleep until this tick.
    pub woken: Vec<u32>,
}

/// The second end of a link.
pub struct Far {
    pub origin: Vec2,
    pub node: u32,
    pub give: f32,
    pub degree: u16,
}

fn note(numbers: &mut Vec<u32>, slot: u32, number: usize) {
    if numbers.len() <= slot as usize {
        numbers.resize(slot as usize + 1, NONE);
    }
    numbers[slot as usize] = number as u32;
}

impl Members {
    #[inline]
    pub fn number(&self, slot: u32) -> u32 {
        self.numbers[slot as usize]
    }

    #[inline]
    pub fn of_slot(&self, slot: u32) -> &Member {
        &self.all[self.number(slot) as usize]
    }

    /// Whether the particle in this slot, which need not be a member, sleeps on.
    pub fn sleeps(&self, slot: u32) -> bool {
        let member = self
            .numbers
            .get(slot as usize)
            .and_then(|&it| self.all[..self.particles].get(it as usize));
        member.is_some_and(|member| member.slot == slot && member.asleep)
    }

    #[inline]
    pub fn visitor(&self, number: u32) -> Option<&Visitor> {
        self.visitors.get((number as usize).wrapping_sub(self.particles))
    }

    /// The member at a link's second end.
    #[inline]
    pub fn far_number(&self, link: &Entry) -> Option<u32> {
        if link.ends[1] != NONE {
            return Some(self.number(link.ends[1]));
        }
        let Some(Anchor::Character(id, _)) = link.style.anchor else { return None };
        Some(self.visitor_numbers[id.slot() as usize])
    }

    #[inline]
    pub fn far(&self, tick: &Tick, link: &Entry, nodes: &mut Nodes) -> Far {
        let of = |&Member { origin, node, give, degree, .. }, offset: Vec2| Far {
            origin: origin + offset,
            node,
            give,
            degree,
        };
        match (self.far_number(link), link.style.anchor) {
            (Some(number), Some(Anchor::Character(_, offset))) => {
                of(&self.all[number as usize], offset)
            }
            (Some(number), _) => of(&self.all[number as usize], Vec2::ZERO),
            (None, anchor) => {
                let (end, shift) = outside(tick.stage, anchor);
                Far {
                    origin: end - shift,
                    node: nodes.driven(shift / tick.dt),
                    give: 0.0,
                    degree: 0,
                }
            }
        }
    }

    /// Says whether anything is awake that could need the solver.
    pub fn enlist(&mut self, tick: Tick, visitors: impl Iterator<Item = Visitor>) -> bool {
        self.all.clear();
        self.woken.clear();
        self.enlist_particles(tick);
        self.particles = self.all.len();
        self.visitors.clear();
        self.visitors.extend(visitors);
        for (index, visitor) in self.visitors.iter().enumerate() {
            note(&mut self.visitor_numbers, visitor.id.slot(), self.all.len());
            self.all.push(visitor.member(index, tick.dt));
        }
        for (_, link) in tick.store.links.specials() {
            self.anchor(tick, link);
        }
        self.any_asleep = self.all.iter().any(|member| member.asleep);
        self.all.iter().any(|member| !member.asleep)
    }

    fn enlist_particles(&mut self, tick: Tick) {
        let (store, terrain) = (tick.store, tick.stage.terrain);
        let edited = terrain.changed.union(&store.memory.disturbed);
        let calm = edited == Bounds::EMPTY && !terrain.solids.has_movers();
        let stirred = |at: Vec2, reach: f32| {
            let near = Bounds::around(at.as_dvec2(), DVec2::splat(f64::from(reach)));
            edited.meets(&near) || terrain.solids.any_moved_near(&near)
        };
        for (index, (material, id)) in store.materials.iter().zip(store.ids()).enumerate() {
            let (slot, tie) = (id.slot(), store.links.graph.tie(id.slot()));
            if !material.solid && tie.degree == 0 {
                continue;
            }
            let particle = store.at(index);
            let (origin, radius) = (particle.position(), particle.radius());
            let mut asleep = particle.is_resting();
            if asleep && !calm {
                // What holds a body up may touch an edge, and no particle.
                let edges = store.links.around(slot).map(|link| &store.links.all()[link]);
                let edges = edges.filter(|link| link.style.def.solid).map(|link| link.length);
                if stirred(origin, 1.5 * radius + edges.fold(0.0, f32::max)) {
                    asleep = false;
                    self.woken.push(index as u32);
                }
            }
            let body = if tie.body == NONE {
                NONE
            } else {
                store.softs.handles.index_of_slot(tie.body) as u32
            };
            let input = store.softs.all.get(body as usize).map(Soft::input).unwrap_or_default();
            let friction = match material.friction {
                friction if input.stick => friction + 2.0,
                friction if input.limp => friction * 0.02,
                friction => friction,
            };
            note(&mut self.numbers, slot, self.all.len());
            self.all.push(Member {
                half_kick: Vec2::ZERO,
                origin,
                velocity: particle.velocity(),
                give: 1.0 / material.mass,
                node: GROUND,
                radius,
                friction,
                room: -1.0,
                index: index as u32,
                slot,
                body,
                degree: tie.degree.min(u16::MAX.into()) as u16,
                solid: material.solid,
                asleep,
                engaged: tie.degree > 0,
                supported: false,
                strikes: material.bounce > 0.0 || material.report_impacts,
            });
        }
    }

    fn anchor(&mut self, tick: Tick, link: &Entry) {
        if let Some(far) = self.far_number(link) {
            self.all[far as usize].engaged = true;
            return;
        }
        let (number, (end, shift)) =
            (self.number(link.ends[0]), outside(tick.stage, link.style.anchor));
        let member = &mut self.all[number as usize];
        member.supported = true;
        let mut moves = shift != Vec2::ZERO;
        if link.style.nails() {
            (member.give, member.velocity) = (0.0, (end - member.origin) / tick.dt);
            moves |= end != member.origin;
        } else if let Some(Anchor::Solid(..)) = link.style.anchor {
            // It may have been put elsewhere.
            moves |= tick.stage.terrain.changed != Bounds::EMPTY;
        }
        if moves && std::mem::take(&mut member.asleep) {
            self.woken.push(member.index);
        }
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
