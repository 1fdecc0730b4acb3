//! Characters, as the solver sees them.
//!
//! A character has already made its move among the terrain. The solver plays that move again, with
//! the character as a mass that does not turn, and tells it how far it was held back or pushed on.
//! What is underfoot only bears it straight up, so it neither slips down a sagging bridge nor
//! stumbles at the joints; it is then carried as far sideways as its floor has gone.

use super::division::Address;
use super::members::{ASLEEP, Edge, LINKED, MARGIN, Member, SOLID, Spot, VISITOR};
use super::memory::ContactKey;
use super::near::Near;
use super::nodes::Motion;
use super::patch::Patch;
use super::touch::{Contacts, Touch};
use super::{Solver, Tick};
use crate::event::Hit;
use crate::geometry::{Convex, Pair};
use crate::handle::{CharacterId, Collider, Id};
use crate::particle::link::NONE;
use crate::particle::soft::Soft;
use crate::particle::{Anchor, Particles};
use glam::{DVec2, Vec2};

/// Anything that looks up this much is underfoot.
const UNDERFOOT: f64 = 0.5;
/// The least speed of a shot, in half widths of its shooter a second.
const SHOT: f32 = 6.0;
/// What a character's mask must have, for it to meet particles and links.
const PARTICLE_LAYER: u32 = 1;

pub(crate) struct Visitor {
    pub id: CharacterId,
    pub shape: Convex,
    /// Its own move, at an even speed.
    pub from: DVec2,
    pub to: DVec2,
    pub mass: f32,
    pub layers: u32,
    pub mask: u32,
    /// It has a floor to stand on, as against being seen from above.
    pub stands: bool,
    /// The solver sets these two. It makes no move, and is as it was in the last tick.
    pub still: bool,
    /// Where it was before any move between the ticks.
    pub last_seen: DVec2,
}

/// What soft things did to a character.
pub(crate) struct Shove {
    pub index: usize,
    pub shift: DVec2,
    /// The velocity that it ended with, and the change that gave it.
    pub velocity: Vec2,
    pub change: Vec2,
    pub floor: Option<Hit>,
    /// It did not stand on anything soft in the tick before.
    pub lands: bool,
}

impl Visitor {
    pub(super) fn half(&self) -> Vec2 {
        self.shape.bounds().max.as_vec2()
    }

    /// Its part in a patch, and its velocity.
    pub(super) fn enlist(&self, index: u32, dt: f32) -> (Member, Spot, Vec2) {
        let marks = SOLID | VISITOR | if self.still { ASLEEP } else { 0 };
        let spot = Spot::new(self.from.as_vec2(), self.half().min_element(), 1.0 / self.mass);
        (Member { index, marks, ..Member::GROUND }, spot, self.velocity(dt))
    }

    pub(super) fn velocity(&self, dt: f32) -> Vec2 {
        (self.to - self.from).as_vec2() / dt
    }

    /// The normal toward it, the gap, and the place on an edge from the origin, were it `at` here.
    /// `None` if an end of the edge is nearer.
    fn against_edge(&self, at: DVec2, edge: DVec2, normal: DVec2) -> Option<(DVec2, f64, f64)> {
        let nearest = match self.shape {
            Convex::Box { half, .. } => at - half * normal.signum(),
            _ => at - normal * self.shape.reach(normal),
        };
        let along = nearest.dot(edge) / edge.length_squared();
        (0.0..=1.0).contains(&along).then_some((normal, nearest.dot(normal), along))
    }
}

impl Contacts<'_, '_> {
    pub fn add_visitors(&mut self, near: &Near) {
        let (tick, store) = (self.tick, self.tick.store);
        for &[number, point] in &near.visits {
            let Some(visitor) = tick.visitor(self.members.get(number)) else { continue };
            let radius = self.members.spot(point).radius().into();
            let obstacle = &Convex::Disc { centre: DVec2::ZERO, radius };
            let measure = |at| {
                let (normal, gap) = Pair { mover: &visitor.shape, at, obstacle }.separation();
                Some((normal, gap, 0.0))
            };
            if self.is_shot_from(number, point, visitor, obstacle) {
                continue;
            }
            let key = ContactKey::new(ContactKey::CHARACTER, visitor.id.slot());
            let collider = Collider::Particle(store.ids()[self.members.get(point).index as usize]);
            self.add_visit(number, [point; 2], (key, collider), measure);
        }
        for &[number, edge] in &near.edge_visits {
            let edge @ &Edge { ends, link, ring, .. } = &self.members.edges[edge as usize];
            let radius = self.members.thickness(edge);
            let Some(visitor) = tick.visitor(self.members.get(number)) else { continue };
            let [a, b] = ends.map(|end| self.members.spot(end).origin().as_dvec2());
            let Some(outward) = (a - b).perp().try_normalize() else { continue };
            let side = outward.dot(visitor.from - a).signum();
            let measure = |at| {
                let (normal, gap, along) = visitor.against_edge(at, b - a, outward * side)?;
                Some((normal, gap - f64::from(radius), along))
            };
            let key = ContactKey::new(ContactKey::CHARACTER_ON_EDGE, visitor.id.slot());
            let collider = Collider::Link(store.links.id(link));
            if side > 0.0 || ring == NONE {
                self.add_visit(number, ends, (key, collider), measure);
            }
        }
    }

    /// Whether a loose particle is flying from within a visitor, as its bullet does. One that the
    /// visitor has been moved onto between two ticks is not.
    fn is_shot_from(&self, number: u32, point: u32, visitor: &Visitor, obstacle: &Convex) -> bool {
        let (spot, size) = (self.members.spot(point), self.members.spot(number).radius());
        let is_within = |place: DVec2| {
            let pair =
                Pair { mover: &visitor.shape, at: place - spot.origin().as_dvec2(), obstacle };
            pair.separation().1 < -0.5 * f64::from(spot.radius())
        };
        !self.members.get(point).is(LINKED)
            && self.nodes.velocity(point).length() > SHOT * size
            && is_within(visitor.from)
            && is_within(visitor.last_seen)
    }

    /// `measure` takes the visitor's place from the first end.
    fn add_visit(
        &mut self,
        number: u32,
        ends: [u32; 2],
        (key, collider): (ContactKey, Collider),
        measure: impl Fn(DVec2) -> Option<(DVec2, f64, f64)>,
    ) {
        let (tick, members) = (self.tick, &*self.members);
        let (member, first) = (members.get(ends[0]), members.spot(ends[0]));
        let Some(visitor) = tick.visitor(members.get(number)) else { return };
        if !member.works()
            || member.material(tick).mask & visitor.layers == 0
            || visitor.mask & PARTICLE_LAYER == 0
            || holds(tick, visitor, member, members.soft(tick, ends[0]))
        {
            return;
        }
        let (up, size) = (tick.stage.setting.up, members.spot(number).radius());
        let start = visitor.from - first.origin().as_dvec2();
        let delta = visitor.to - visitor.from - (self.nodes.velocity(ends[0]) * tick.dt).as_dvec2();
        let level = start + delta - up * delta.dot(up);
        let underfoot = measure(level).filter(|it| visitor.stands && it.0.dot(up) >= UNDERFOOT);
        let found =
            underfoot.map(|(normal, gap, along)| (up, gap / normal.dot(up), along)).or_else(|| {
                // The first place on its way at which it is close gives the plane.
                let steps = (delta.length() / f64::from(size)).ceil().clamp(1.0, 32.0);
                (0..=steps as u32).find_map(|step| {
                    let moved = delta * (f64::from(step) / steps);
                    let (normal, gap, along) = measure(start + moved)?;
                    let beneath = visitor.stands
                        && normal.dot(up) >= UNDERFOOT
                        && delta.dot(up) > -f64::from(size);
                    (gap < f64::from(MARGIN * first.radius()) && !beneath).then(|| {
                        let (normal, gap, along) = measure(start)
                            .filter(|_| step == 1)
                            .unwrap_or((normal, gap - moved.dot(normal), along));
                        (normal, gap, along)
                    })
                })
            });
        if let Some((normal, gap, along)) = found {
            let touch = Touch::new(key, normal.as_vec2(), gap as f32, size);
            let edge = members.spot(ends[1]).origin() - first.origin();
            let touch = Touch { along: along as f32, edge, ..touch };
            let touch = touch.with_point(members, number).with_ends(members, ends);
            let seat = self.add(touch, || [Collider::Character(visitor.id), collider], 0.0);
            self.visits.extend(seat.map(|seat| (seat, collider)));
        }
    }
}

/// Whether a visitor is tied to this particle or to its rope, which would only get in its way.
fn holds(tick: &Tick, visitor: &Visitor, member: &Member, soft: Option<&Soft>) -> bool {
    let (links, slot) = (&tick.store.links, member.slot(tick));
    let rope = soft.is_some_and(|soft| !soft.is_closed());
    let body = |slot| tick.store.softs.part(slot).body;
    member.is(LINKED)
        && links.specials().any(|link| {
            matches!(link.style.anchor, Some(Anchor::Character(id, _)) if id == visitor.id)
                && (link.ends[0] == slot || (rope && body(link.ends[0]) == body(slot)))
        })
}

impl Patch {
    /// How far what a visitor stands on has moved. A body counts as a whole, or each dent in it
    /// would roll its rider off; loose grains carry no one.
    fn drift(&self, touch: &Touch) -> Vec2 {
        let ([_, a, b], nodes) = (touch.nodes, &self.nodes);
        match self.members.ring_of(a).map(|ring| self.members.rings[ring].corners()) {
            Some(all) => {
                all.clone().map(|it| nodes.moved(it as u32)).sum::<Vec2>() / all.len() as f32
            }
            None if !self.members.get(a).is(LINKED) => Vec2::ZERO,
            None => nodes.moved(a) + (nodes.moved(b) - nodes.moved(a)) * touch.along,
        }
    }
}

impl Solver {
    /// How a visitor moves, and the member that it is.
    pub(super) fn guest(&self, visitor: &Visitor) -> (Motion, Member) {
        let Address { home, number } = self.directory.guests[visitor.id.slot() as usize];
        let patch = &self.patches[home as usize];
        (patch.nodes.motions[number as usize], *patch.members.get(number))
    }

    pub(super) fn shove_visitors(&mut self, store: &mut Particles, up: Vec2, dt: f32) {
        for (index, visitor) in self.directory.visitors.iter().enumerate() {
            let (motion, member) = self.guest(visitor);
            if member.works() {
                let velocity = motion.velocity();
                let shift = visitor.from + motion.moved().as_dvec2() - visitor.to;
                let lands = store.memory.riders.binary_search(&visitor.id).is_err();
                let change = velocity - visitor.velocity(dt);
                self.shoves.push(Shove { index, shift, velocity, change, floor: None, lands });
            }
        }
        store.memory.riders.clear();
        let Self { patches, directory, shoves, .. } = self;
        for patch in patches.iter() {
            let (members, nodes) = (&patch.members, &patch.nodes);
            for &(seat, collider) in &patch.visits {
                let touch = patch.touching.get(seat, members);
                let [rider, under] = touch.sides();
                let index = members.get(rider).index as usize;
                let visitor = &directory.visitors[index];
                let found = shoves.binary_search_by_key(&index, |shove| shove.index);
                if let (Ok(at), true) = (
                    found,
                    patch.touching.felt(seat).pressed && touch.normal == up && visitor.stands,
                ) {
                    let (spot, moved) = (members.spot(under), nodes.moved(under));
                    let point =
                        spot.origin() + moved + touch.edge * touch.along + up * spot.radius();
                    let distance = nodes.moved(rider).length();
                    if shoves[at].floor.is_none() {
                        let carried = patch.drift(&touch);
                        shoves[at].shift += (carried - up * carried.dot(up)).as_dvec2();
                    }
                    shoves[at].floor = Some(Hit { collider, point, normal: up, distance });
                    store.memory.riders.push(visitor.id);
                }
            }
        }
        store.memory.riders.sort_unstable();
    }
}
