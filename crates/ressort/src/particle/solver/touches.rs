//! Contacts between a point and a place on an edge: every kind but that of two particles.
//!
//! Terrain is an edge whose two ends are one node that cannot be moved.

use super::Tick;
use super::members::{Member, Members};
use super::memory::Key;
use super::near::{Edge, Near, nearest};
use super::nodes::{GROUND, Motion, Nodes};
use super::strikes::{Source, Strike};
use crate::handle::{Collider, Id};
use crate::particle::link::NONE;
use crate::particle::soft::Soft;
use crate::scalar::Bounded;
use glam::Vec2;

/// Links turn what is left of their error into speed. A contact that went on summing that speed
/// would rock for ever, so one that presses on links forgets faster than they mend.
const LEAK: f32 = 0.4;

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// The normal and the place on the edge hold for the whole tick.
    Flat,
    /// The point keeps to its side of the edge, and goes round the ends.
    Round,
    /// As `Round`, but the ends have contacts of their own.
    Middle,
}

#[derive(Clone, Copy)]
pub struct Touch {
    /// The point, then the two ends.
    pub nodes: [u32; 3],
    pub give: [f32; 3],
    /// From the first end to the point and to the second end, as the tick begins.
    pub offset: Vec2,
    pub edge: Vec2,
    pub reach: f32,
    /// Toward the point.
    pub normal: Vec2,
    pub along: f32,
    pub friction: f32,
    /// The speed of a conveyor, along the normal's `perp`.
    pub belt: f32,
    /// The greatest impulse with which it can pull.
    pub glue: f32,
    /// On the point.
    pub impulse: Vec2,
    /// The members at the point and at the first end, or `NONE`.
    pub who: [u32; 2],
    /// The particle slot and the key under which its force is remembered.
    pub name: (u32, Key),
    pub profile: Profile,
    /// The share of its impulse that it forgets in each substep.
    pub leak: f32,
    /// It has pressed in some substep.
    pub pressed: bool,
}

impl Touch {
    /// A flat contact of the ground with itself, to build on.
    pub fn new(name: (u32, Key), normal: Vec2, gap: f32, reach: f32) -> Self {
        Self {
            nodes: [GROUND; 3],
            give: [0.0; 3],
            offset: normal * (gap + reach),
            edge: Vec2::ZERO,
            reach,
            normal,
            along: 0.0,
            friction: 0.0,
            belt: 0.0,
            glue: 0.0,
            impulse: Vec2::ZERO,
            who: [NONE; 2],
            name,
            profile: Profile::Flat,
            leak: 0.0,
            pressed: false,
        }
    }

    pub fn with_point(mut self, members: &Members, number: u32) -> Self {
        let Member { node, give, .. } = members.all[number as usize];
        (self.nodes[0], self.give[0], self.who[0]) = (node, give, number);
        self
    }

    pub fn with_ends(mut self, members: &Members, ends: [u32; 2]) -> Self {
        for (at, end) in [1, 2].into_iter().zip(ends.map(|end| &members.all[end as usize])) {
            (self.nodes[at], self.give[at]) = (end.node, end.give);
        }
        self.who[1] = ends[0];
        self
    }

    #[inline]
    fn shares(&self) -> [f32; 3] {
        [self.give[0], (self.along - 1.0) * self.give[1], -self.along * self.give[2]]
    }

    #[inline(always)]
    pub fn mass(&self) -> f32 {
        let [point, a, b] = self.shares();
        1.0 / (point + a * (self.along - 1.0) - b * self.along).at_least(1e-12)
    }

    #[inline(always)]
    pub fn relative_velocity(&self, motions: &[Motion]) -> Vec2 {
        let [point, a, b] = self.nodes.map(|node| motions[node as usize].velocity());
        point - a - (b - a) * self.along
    }

    pub fn kick(&self, motions: &mut [Motion], impulse: Vec2) {
        for (node, share) in self.nodes.into_iter().zip(self.shares()) {
            motions[node as usize].kick(impulse * share);
        }
    }

    pub fn warm(&self, nodes: &mut Nodes) {
        self.kick(&mut nodes.pushes, self.impulse);
    }
}

/// Gathers the touches of a tick.
pub struct Contacts<'a> {
    pub tick: Tick<'a>,
    pub nodes: &'a mut Nodes,
    pub touches: &'a mut Vec<Touch>,
    pub strikes: &'a mut Vec<Strike>,
    pub visits: &'a mut Vec<(usize, Collider)>,
}

impl Contacts<'_> {
    /// `colliders` are what the point is and what it meets; `bounce` is the surface's own.
    pub fn add(
        &mut self,
        members: &Members,
        mut touch: Touch,
        colliders: [Collider; 2],
        bounce: f32,
    ) {
        if touch.give == [0.0; 3] {
            return;
        }
        touch.impulse = self.tick.store.memory.force(touch.name.0, touch.name.1) * self.tick.h;
        let springy = |&who: &u32| {
            let member = members.all[..members.particles].get(who as usize);
            member
                .is_some_and(|it| it.degree > 0 && !it.soft(&self.tick).is_some_and(Soft::is_rigid))
        };
        touch.leak = if touch.who.iter().any(springy) { LEAK } else { 0.0 };
        let strikes = |&who: &u32| members.all.get(who as usize).is_some_and(|it| it.strikes);
        if touch.impulse == Vec2::ZERO && (bounce > 0.0 || touch.who.iter().any(strikes)) {
            let source = Source::Touch(self.touches.len() as u32, colliders);
            let motion = (touch.relative_velocity(&self.nodes.motions), touch.normal);
            self.strikes
                .extend(Strike::new(&self.tick, members, source, touch.who, motion, bounce));
        }
        self.touches.push(touch);
    }

    pub fn add_edges(&mut self, members: &Members, near: &Near) {
        let store = self.tick.store;
        let listed = near.on_edges.iter().map(|it| (it, false));
        for (&[number, edge], trapped) in listed.chain(near.trapped.iter().map(|it| (it, true))) {
            let Edge { ends, link, radius, encloses } = near.edges[edge as usize];
            let [point, a, b] = [number, ends[0], ends[1]].map(|it| &members.all[it as usize]);
            let own = point.body != NONE && point.body == a.body;
            let caught = encloses != NONE && near.captors[number as usize] == encloses;
            if point.node == GROUND
                || (caught && !trapped)
                || (own && near.tangled[a.body as usize])
            {
                continue;
            }
            let link = store.links.handles.ids()[link as usize];
            let (offset, edge) = (point.origin - a.origin, b.origin - a.origin);
            let (along, away) = nearest(offset, edge);
            let outward = -edge.perp().try_normalize().unwrap_or(Vec2::X);
            let normal = if trapped { outward } else { away.try_normalize().unwrap_or(outward) };
            let name = (point.slot, Key::new(Key::EDGE, link.slot()));
            let touch = Touch {
                offset: if trapped { away } else { offset },
                edge,
                along,
                // Friction across the thickness of its own skin would turn a body.
                friction: if own { 0.0 } else { (point.friction * a.friction).sqrt() },
                profile: if trapped { Profile::Flat } else { Profile::Round },
                ..Touch::new(name, normal, 0.0, point.radius + radius)
            };
            let colliders =
                [Collider::Particle(store.ids()[point.index as usize]), Collider::Link(link)];
            self.add(
                members,
                touch.with_point(members, number).with_ends(members, ends),
                colliders,
                0.0,
            );
        }
    }
}
