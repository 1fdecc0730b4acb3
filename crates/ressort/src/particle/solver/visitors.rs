//! Characters, as the solver sees them.
//!
//! A character has already made its move among the terrain. The solver plays that move again, with
//! the character as a mass that does not turn, and tells it how far it was held back or pushed on.
//! What is underfoot only bears it straight up, so it neither slips down a sagging bridge nor
//! stumbles at the joints.

use super::members::{Member, Members};
use super::memory::Key;
use super::near::{Edge, MARGIN, Near};
use super::nodes::GROUND;
use super::touches::{Contacts, Touch};
use super::{Solver, Tick};
use crate::event::Hit;
use crate::geometry::{Convex, Pair};
use crate::handle::{CharacterId, Collider, Id};
use crate::particle::link::NONE;
use crate::particle::{Anchor, Particles};
use glam::{DVec2, Vec2};

/// Anything that looks up this much is underfoot.
const UNDERFOOT: f64 = 0.5;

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

    pub(super) fn is_still(&self) -> bool {
        self.from == self.to
    }

    pub(super) fn member(&self, index: usize, dt: f32) -> Member {
        Member {
            half_kick: Vec2::ZERO,
            origin: self.from.as_vec2(),
            velocity: (self.to - self.from).as_vec2() / dt,
            give: 1.0 / self.mass,
            node: GROUND,
            radius: self.half().min_element(),
            friction: 0.0,
            room: -1.0,
            index: index as u32,
            slot: self.id.slot(),
            body: NONE,
            degree: 1,
            solid: true,
            asleep: self.is_still(),
            engaged: false,
            supported: false,
            strikes: false,
        }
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

impl Contacts<'_> {
    pub fn add_visitors(&mut self, members: &Members, near: &Near) {
        let store = self.tick.store;
        for &[number, point] in &near.visits {
            let (Some(visitor), member) = (members.visitor(number), &members.all[point as usize])
            else {
                continue;
            };
            let obstacle = &Convex::Disc { centre: DVec2::ZERO, radius: member.radius.into() };
            let measure = |at| {
                let (normal, gap) = Pair { mover: &visitor.shape, at, obstacle }.separation();
                Some((normal, gap, 0.0))
            };
            let key = Key::new(Key::CHARACTER, visitor.id.slot());
            let collider = Collider::Particle(store.ids()[member.index as usize]);
            self.add_visit(members, number, [point; 2], (key, collider), measure);
        }
        for &[number, edge] in &near.edge_visits {
            let Edge { ends, link, radius, encloses } = near.edges[edge as usize];
            let Some(visitor) = members.visitor(number) else { continue };
            let [a, b] = ends.map(|end| members.all[end as usize].origin.as_dvec2());
            let Some(outward) = (a - b).perp().try_normalize() else { continue };
            let side = outward.dot(visitor.from - a).signum();
            let measure = |at| {
                let (normal, gap, along) = visitor.against_edge(at, b - a, outward * side)?;
                Some((normal, gap - f64::from(radius), along))
            };
            let key = Key::new(Key::CHARACTER_ON_EDGE, visitor.id.slot());
            let collider = Collider::Link(store.links.handles.ids()[link as usize]);
            if side > 0.0 || encloses == NONE {
                self.add_visit(members, number, ends, (key, collider), measure);
            }
        }
    }

    /// `measure` takes the visitor's place from the first end.
    fn add_visit(
        &mut self,
        members: &Members,
        number: u32,
        ends: [u32; 2],
        (key, collider): (Key, Collider),
        measure: impl Fn(DVec2) -> Option<(DVec2, f64, f64)>,
    ) {
        let (Some(visitor), first) = (members.visitor(number), &members.all[ends[0] as usize])
        else {
            return;
        };
        let mask = self.tick.store.materials[first.index as usize].mask;
        if first.node == GROUND
            || mask & visitor.layers == 0
            || holds(&self.tick, members, visitor, first)
        {
            return;
        }
        let (up, size) = (self.tick.stage.setting.up, members.all[number as usize].radius);
        let start = visitor.from - first.origin.as_dvec2();
        let delta = visitor.to - visitor.from - (first.velocity * self.tick.dt).as_dvec2();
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
                    (gap < f64::from(MARGIN * first.radius) && !beneath).then(|| {
                        let (normal, gap, along) = measure(start)
                            .filter(|_| step == 1)
                            .unwrap_or((normal, gap - moved.dot(normal), along));
                        (normal, gap, along)
                    })
                })
            });
        if let Some((normal, gap, along)) = found {
            let touch = Touch::new((first.slot, key), normal.as_vec2(), gap as f32, size);
            let edge = members.all[ends[1] as usize].origin - first.origin;
            let touch = Touch { along: along as f32, edge, ..touch };
            let colliders = [Collider::Character(visitor.id), collider];
            self.visits.push((self.touches.len(), collider));
            self.add(
                members,
                touch.with_point(members, number).with_ends(members, ends),
                colliders,
                0.0,
            );
        }
    }
}

/// Whether a visitor is tied to this particle or to its rope, which would only get in its way.
fn holds(tick: &Tick, members: &Members, visitor: &Visitor, member: &Member) -> bool {
    member.degree > 0
        && tick.store.links.specials().any(|(_, link)| {
            let tied = members.of_slot(link.ends[0]);
            let rope = tied.soft(tick).is_some_and(|soft| !soft.is_closed());
            matches!(link.style.anchor, Some(Anchor::Character(id, _)) if id == visitor.id)
                && (tied.slot == member.slot || (rope && tied.body == member.body))
        })
}

impl Solver {
    pub(super) fn shove_visitors(&mut self, store: &mut Particles, up: Vec2) {
        let Self { members, nodes, touches, visits, shoves, .. } = self;
        for (visitor, member) in members.visitors.iter().zip(&members.all[members.particles..]) {
            if member.node != GROUND {
                let motion = nodes.motions[member.node as usize];
                let (index, velocity) = (member.index as usize, motion.velocity());
                let shift = visitor.from + motion.moved().as_dvec2() - visitor.to;
                let lands = store.memory.riders.binary_search(&visitor.id).is_err();
                let change = velocity - member.velocity;
                shoves.push(Shove { index, shift, velocity, change, floor: None, lands });
            }
        }
        store.memory.riders.clear();
        for (touch, collider) in visits.iter().map(|&(index, collider)| (&touches[index], collider))
        {
            let [rider, under] = touch.who.map(|who| &members.all[who as usize]);
            let visitor = &members.visitors[rider.index as usize];
            let found = shoves.binary_search_by_key(&(rider.index as usize), |shove| shove.index);
            if let (Ok(at), true) = (found, touch.pressed && touch.normal == up && visitor.stands) {
                let moved = nodes.motions[under.node as usize].moved();
                let point = under.origin + moved + touch.edge * touch.along + up * under.radius;
                let distance = nodes.motions[rider.node as usize].moved().length();
                shoves[at].floor = Some(Hit { collider, point, normal: up, distance });
                store.memory.riders.push(visitor.id);
            }
        }
        store.memory.riders.sort_unstable();
    }
}
