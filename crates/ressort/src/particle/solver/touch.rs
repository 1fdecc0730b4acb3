//! Contacts between a point and a place on an edge: every kind but that of two particles.
//!
//! Terrain is an edge whose two ends are one node that cannot be moved.

use super::Tick;
use super::colours::{Colours, Seat};
use super::members::{Edge, Member, Members, PRESSED, STRIKES};
use super::memory::ContactKey;
use super::near::{Near, nearest};
use super::nodes::{GROUND, Motion, Nodes};
use super::recall::Recall;
use super::strikes::{Source, Strike};
use super::touch_kernel::Touching;
use crate::handle::Collider;
use crate::particle::link::NONE;
use crate::scalar::Bounded;
use glam::Vec2;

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
    /// Its force is remembered under this and its [owner](Members::owner).
    pub key: ContactKey,
    pub profile: Profile,
}

impl Touch {
    /// A flat contact of the ground with itself, to build on.
    #[inline]
    pub fn new(key: ContactKey, normal: Vec2, gap: f32, reach: f32) -> Self {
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
            key,
            profile: Profile::Flat,
        }
    }

    #[inline]
    pub fn with_point(mut self, members: &Members, number: u32) -> Self {
        (self.nodes[0], self.give[0]) = (number, members.spot(number).give());
        self
    }

    #[inline]
    pub fn with_ends(mut self, members: &Members, [a, b]: [u32; 2]) -> Self {
        self.nodes = [self.nodes[0], a, b];
        self.give = [self.give[0], members.spot(a).give(), members.spot(b).give()];
        self
    }

    /// The nodes at the point and at the first end.
    #[inline]
    pub fn sides(&self) -> [u32; 2] {
        [self.nodes[0], self.nodes[1]]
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
}

impl Members {
    /// The slot of the particle at a touch's point, or else at its first end.
    #[inline]
    pub fn owner(&self, tick: &Tick, [point, end]: [u32; 2]) -> u32 {
        self.particle(point).or_else(|| self.particle(end)).map_or(NONE, |it| it.slot(tick))
    }
}

/// Gathers the touches of a tick.
pub struct Contacts<'a, 'b> {
    pub tick: &'a Tick<'b>,
    pub members: &'a mut Members,
    pub nodes: &'a mut Nodes,
    pub touching: &'a mut Touching,
    pub strikes: &'a mut Vec<Strike>,
    /// The touches of visitors, and what they touch.
    pub visits: &'a mut Vec<(Seat, Collider)>,
    pub recall: &'a Recall,
    pub colours: &'a mut Colours,
}

impl Contacts<'_, '_> {
    /// `colliders` gives what the point is and what it meets; `bounce` is the surface's own.
    #[inline(always)]
    pub fn add(
        &mut self,
        mut touch: Touch,
        colliders: impl FnOnce() -> [Collider; 2],
        bounce: f32,
    ) -> Option<Seat> {
        if touch.give[0] + touch.give[1] + touch.give[2] == 0.0 {
            return None;
        }
        touch.impulse = self.recall.get(self.members.owner(self.tick, touch.sides()), touch.key);
        let member = |node| self.members.at_node(node).unwrap_or(&Member::GROUND);
        let (point, end) = (member(touch.nodes[0]), member(touch.nodes[1]));
        let (marks, bodies) = (point.marks | end.marks, &self.members.bodies);
        let strangers = bodies.get(touch.nodes[0]) != bodies.get(touch.nodes[1]);
        let presses = (touch.impulse.x != 0.0) | (touch.impulse.y != 0.0);
        for node in touch.sides() {
            if let Some(member) = self.members.all.get_mut(node as usize) {
                member.marks |= PRESSED * u16::from(presses & strangers);
            }
        }
        let moved = |end: usize| if touch.give[end] > 0.0 { touch.nodes[end] } else { GROUND };
        let seat = self.colours.seat([moved(0), moved(1), moved(2)])?;
        self.touching.put(seat, &touch, marks);
        if (bounce > 0.0 || marks & STRIKES != 0) && !presses {
            self.watch(&touch, Source::Touch(seat, colliders()), bounce);
        }
        Some(seat)
    }

    fn watch(&mut self, touch: &Touch, source: Source, bounce: f32) {
        let motion = (touch.relative_velocity(&self.nodes.motions), touch.normal);
        self.strikes.extend(Strike::new(
            self.tick,
            self.members,
            source,
            touch.sides(),
            motion,
            bounce,
        ));
    }

    /// The touches that are added from now on are solved after all that have been.
    pub fn next_round(&mut self) {
        self.colours.next_round();
        self.touching.next_round();
    }

    pub fn add_edges(&mut self, near: &Near) {
        let tick = self.tick;
        for (pairs, trapped) in [(&near.on_edges, false), (&near.trapped, true)] {
            if trapped {
                self.next_round();
            }
            for &[number, edge] in pairs {
                let members = &*self.members;
                let edge @ &Edge { ends, link, .. } = &members.edges[edge as usize];
                let reach = members.spot(number).radius() + members.thickness(edge);
                let point = members.get(number).index;
                let origin = |number| members.spot(number).origin();
                let (at, a, b) = (origin(number), origin(ends[0]), origin(ends[1]));
                let (offset, edge) = (at - a, b - a);
                let (along, away) = nearest(offset, edge);
                let outward = || -edge.perp().try_normalize().unwrap_or(Vec2::X);
                let normal = away.try_normalize().filter(|_| !trapped).unwrap_or_else(outward);
                // Friction across the thickness of its own skin would turn a body.
                let body = members.bodies.get(number);
                let own = body != NONE && body == members.bodies.get(ends[0]);
                let friction = members.frictions.get(number) * members.frictions.get(ends[0]);
                let touch = Touch {
                    offset: if trapped { away } else { offset },
                    edge,
                    along,
                    friction: if own { 0.0 } else { friction.sqrt() },
                    profile: if trapped { Profile::Flat } else { Profile::Round },
                    ..Touch::new(ContactKey::new(ContactKey::EDGE, link), normal, 0.0, reach)
                };
                let touch = touch.with_point(members, number).with_ends(members, ends);
                let particle = || Collider::Particle(tick.store.ids()[point as usize]);
                self.add(touch, || [particle(), Collider::Link(tick.store.links.id(link))], 0.0);
            }
        }
    }
}
