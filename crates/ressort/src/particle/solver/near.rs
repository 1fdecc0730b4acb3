//! Finds what may touch in this tick.
//!
//! One box stands for a solid link and the particle at its first end, one for any other solid
//! particle or character, and one for the whole of each body with an inside.

use super::Tick;
use super::members::{Member, Members};
use crate::geometry::Rect;
use crate::handle::Id;
use crate::parallel::Workers;

use crate::particle::link::NONE;
use crate::particle::soft::surrounds;
use crate::scalar::Bounded;
use crate::spatial::PairFinder;
use glam::Vec2;

/// Things count as near when they are this share of their radii apart.
pub const MARGIN: f32 = 0.1;

/// A solid link.
#[derive(Clone, Copy)]
pub struct Edge {
    /// Members.
    pub ends: [u32; 2],
    pub link: u32,
    pub radius: f32,
    /// The body that it goes round, whose inside is toward its `perp`.
    pub encloses: u32,
}

/// A member, an edge, both; or with neither, a whole body.
#[derive(Clone, Copy)]
struct Item {
    point: u32,
    edge: u32,
    body: u32,
}

#[derive(Default)]
pub struct Near {
    finder: PairFinder,
    boxes: Vec<Rect>,
    items: Vec<Item>,
    /// For each member, whether an edge's box holds it.
    carried: Vec<bool>,
    /// For each body, its bounds.
    extents: Vec<(Vec2, Vec2)>,
    /// The edge that each link is, if any.
    edge_of_link: Vec<u32>,
    pub edges: Vec<Edge>,
    /// Two particles.
    pub discs: Vec<[u32; 2]>,
    /// A particle and an edge.
    pub on_edges: Vec<[u32; 2]>,
    /// A particle that is inside a body, and the edge by which it is to leave.
    pub trapped: Vec<[u32; 2]>,
    /// For each member, the body that it is trapped in.
    pub captors: Vec<u32>,
    /// For each body, whether its outline crosses itself. Its own contacts would keep it so.
    pub tangled: Vec<bool>,
    /// A visitor and a particle, and a visitor and an edge.
    pub visits: Vec<[u32; 2]>,
    pub edge_visits: Vec<[u32; 2]>,
}

#[inline]
fn extent(tick: &Tick, member: &Member, half: Vec2) -> (Vec2, Vec2) {
    let (end, half) = (member.origin + member.travel(tick), half * (1.0 + MARGIN));
    (member.origin.min(end) - half, member.origin.max(end) + half)
}

/// Where along an edge a point is nearest, and the way from there to the point.
#[inline(always)]
pub fn nearest(offset: Vec2, edge: Vec2) -> (f32, Vec2) {
    let along =
        (offset.dot(edge) / edge.length_squared().at_least(1e-30)).at_least(0.0).at_most(1.0);
    (along, offset - edge * along)
}

impl Near {
    /// Every two members that are near each other.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let on_edges = self.on_edges.iter().chain(&self.trapped).chain(&self.edge_visits);
        let on_edges = on_edges.map(|&[point, edge]| [point, self.edges[edge as usize].ends[0]]);
        self.discs.iter().chain(&self.visits).copied().chain(on_edges)
    }

    pub fn search(&mut self, tick: Tick, members: &mut Members, workers: &Workers) {
        self.list(tick, members);
        let Self { discs, on_edges, trapped, visits, edge_visits, .. } = self;
        [discs, on_edges, trapped, visits, edge_visits].into_iter().for_each(Vec::clear);
        let mut finder = std::mem::take(&mut self.finder);
        finder.set_workers(workers);
        for &[a, b] in finder.find(&self.boxes).unwrap_or_default() {
            self.sort(&tick, members, self.items[a as usize], self.items[b as usize]);
        }
        self.finder = finder;
        self.pairs().for_each(|pair| {
            pair.into_iter().for_each(|it| members.all[it as usize].engaged = true)
        });
    }

    fn list(&mut self, tick: Tick, members: &Members) {
        let (links, bodies) = (&tick.store.links, tick.store.softs.all.len());
        let Self { boxes, items, edges, carried, extents, .. } = self;
        boxes.clear();
        items.clear();
        edges.clear();
        let mut add = |item, (min, max): (Vec2, Vec2)| {
            items.push(item);
            boxes.push(Rect { min, size: max - min });
        };
        refill(carried, members.all.len(), false);
        refill(extents, bodies, (Vec2::MAX, Vec2::MIN));
        refill(&mut self.tangled, bodies, false);
        refill(&mut self.captors, if bodies > 0 { members.all.len() } else { 0 }, NONE);
        let surfaces = if links.graph.surfaces > 0 { links.all() } else { &[] };
        refill(&mut self.edge_of_link, surfaces.len(), NONE);
        for (link, entry) in (0..).zip(surfaces).filter(|(_, entry)| entry.style.def.solid) {
            let ends = entry.ends.map(|slot| members.number(slot));
            let [a, b] = ends.map(|end| &members.all[end as usize]);
            let (from, to) =
                (extent(&tick, a, Vec2::splat(a.radius)), extent(&tick, b, Vec2::splat(b.radius)));
            let bounds = (from.0.min(to.0), from.1.max(to.1));
            let own = entry.style.body.is_some() && a.body == b.body;
            let closed = own && a.soft(&tick).is_some_and(|soft| soft.is_closed());
            if closed {
                let all = &mut extents[a.body as usize];
                *all = (all.0.min(bounds.0), all.1.max(bounds.1));
            }
            let (radius, encloses) =
                (a.radius.at_most(b.radius), if closed { a.body } else { NONE });
            let carries = a.solid && a.radius == radius && !carried[ends[0] as usize];
            carried[ends[0] as usize] |= carries;
            let (point, edge) = (if carries { ends[0] } else { NONE }, edges.len() as u32);
            add(Item { point, edge, body: if own { a.body } else { NONE } }, bounds);
            self.edge_of_link[link as usize] = edge;
            edges.push(Edge { ends, link, radius, encloses });
        }
        for (point, member) in (0..).zip(&members.all) {
            if member.solid && !carried[point as usize] {
                let half =
                    members.visitor(point).map_or(Vec2::splat(member.radius), |it| it.half());
                add(Item { point, edge: NONE, body: member.body }, extent(&tick, member, half));
            }
        }
        for (body, &bounds) in (0..).zip(&*extents).filter(|(_, (min, max))| min.x <= max.x) {
            add(Item { point: NONE, edge: NONE, body }, bounds);
        }
    }

    /// `b` was listed after `a`.
    #[inline]
    fn sort(&mut self, tick: &Tick, members: &Members, a: Item, b: Item) {
        let kin = a.body == b.body && a.body != NONE;
        if (b.point, b.edge) == (NONE, NONE) {
            if !kin && (a.point as usize) < members.particles {
                self.test_inside(tick, members, a.point, b.body);
            }
        } else if members.visitor(b.point).is_some() {
            if (a.point as usize) < members.particles {
                self.visits.push([b.point, a.point]);
            }
            if a.edge != NONE {
                self.edge_visits.push([b.point, a.edge]);
            }
        } else if kin {
            self.test_own(tick, members, a, b);
        } else if a.edge == NONE {
            self.test_discs(tick, members, a.point, b.point);
        } else {
            self.test_edge(tick, members, b.point, a.edge);
            self.test_edge(tick, members, a.point, b.edge);
        }
    }

    #[inline]
    fn test_discs(&mut self, tick: &Tick, members: &Members, a: u32, b: u32) {
        let (first, second) = (&members.all[a as usize], &members.all[b as usize]);
        // Either may be stopped dead by a third.
        let speed = (first.velocity - second.velocity)
            .length_squared()
            .at_least(first.velocity.length_squared())
            .at_least(second.velocity.length_squared())
            .sqrt();
        let reach = (first.radius + second.radius) * (1.0 + MARGIN) + speed * tick.dt;
        let linked = first.degree > 0
            && second.degree > 0
            && tick.store.links.joins(first.slot, second.slot);
        // Half of all pairs are near, so a branch would be guessed wrong half of the time.
        let near = (first.origin.distance_squared(second.origin) < reach * reach) & !linked;
        self.discs.push([a, b]);
        self.discs.truncate(self.discs.len() - usize::from(!near));
    }

    #[inline]
    fn test_edge(&mut self, tick: &Tick, members: &Members, point: u32, edge: u32) {
        let (Some(member), Some(&Edge { ends, radius, encloses, .. })) =
            (members.all.get(point as usize), self.edges.get(edge as usize))
        else {
            return;
        };
        let [a, b] = ends.map(|end| &members.all[end as usize]);
        let (along, away) = nearest(member.origin - a.origin, b.origin - a.origin);
        let theirs = a.velocity + (b.velocity - a.velocity) * along;
        let speeds =
            (member.velocity - theirs).abs() + 0.5 * member.velocity.abs().max(theirs.abs());
        let reach =
            (member.radius + radius) * (1.0 + 2.0 * MARGIN) + speeds.element_sum() * tick.dt;
        if away.length_squared() >= reach * reach || ends.contains(&point) {
            return;
        }
        let outlines = encloses != NONE && member.soft(tick).is_some_and(|soft| soft.is_closed());
        let joined = |end: &Member| tick.store.links.joins(member.slot, end.slot);
        if outlines || member.degree == 0 || !(joined(a) || joined(b)) {
            self.on_edges.push([point, edge]);
        }
    }

    /// Two parts of one body.
    fn test_own(&mut self, tick: &Tick, members: &Members, a: Item, b: Item) {
        let Some(&Edge { ends, .. }) = self.edges.get(a.edge as usize) else { return };
        let others = self.edges.get(b.edge as usize).map_or([b.point; 2], |edge| edge.ends);
        let soft = &tick.store.softs.all[a.body as usize];
        if ends.iter().any(|end| others.contains(end)) || soft.is_rigid() {
            return;
        }
        let origin = |number: u32| members.all[number as usize].origin;
        let straddles = |[p, q]: [Vec2; 2], [r, s]: [Vec2; 2]| {
            (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0
        };
        let (ours, theirs) = (ends.map(origin), others.map(origin));
        self.tangled[a.body as usize] |=
            soft.is_closed() && straddles(ours, theirs) && straddles(theirs, ours);
        let place = |number: u32| {
            soft.form.places
                [tick.store.links.graph.tie(members.all[number as usize].slot).rank as usize]
        };
        for (point, edge, ends) in [(b.point, a.edge, ends), (a.point, b.edge, others)] {
            if point != NONE && edge != NONE {
                // Parts that were made touching are not in each other's way.
                let [from, to] = ends.map(place);
                let apart = nearest(place(point) - from, to - from).1.length();
                if apart > 2.0 * (1.0 + MARGIN) * members.all[point as usize].radius {
                    self.test_edge(tick, members, point, edge);
                }
            }
        }
    }

    fn test_inside(&mut self, tick: &Tick, members: &Members, point: u32, body: u32) {
        let (member, form) =
            (&members.all[point as usize], &tick.store.softs.all[body as usize].form);
        let (min, max) = self.extents[body as usize];
        if !(member.origin.cmpgt(min) & member.origin.cmplt(max)).all() {
            return;
        }
        let corner =
            |rank: usize| members.of_slot(form.particles[rank].slot()).origin - member.origin;
        if !surrounds(corner(form.outline - 1), (0..form.outline).map(corner)) {
            return;
        }
        // A part of another body leaves on that body's side, so that the two come apart.
        let theirs = self.extents.get(member.body as usize).filter(|(min, max)| min.x <= max.x);
        let side = theirs.map_or(Vec2::ZERO, |theirs| theirs.0 + theirs.1 - min - max);
        let cost = |rank: usize| {
            let (from, to) = (corner(rank), corner((rank + 1) % form.outline));
            let faces_away = (to - from).perp_dot(side) > 0.0;
            nearest(-from, to - from).1.length_squared() * if faces_away { 16.0 } else { 1.0 }
        };
        let best = (0..form.outline).min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        let link = best.and_then(|rank| tick.store.links.handles.index(form.links[rank]).ok());
        if let Some(edge) = link.map(|link| self.edge_of_link[link]).filter(|&edge| edge != NONE) {
            self.captors[point as usize] = body;
            self.trapped.push([point, edge]);
        }
    }
}

pub fn refill<T: Clone>(list: &mut Vec<T>, count: usize, value: T) {
    list.clear();
    list.resize(count, value);
}
