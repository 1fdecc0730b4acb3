//! Finds what may touch in this tick.
//!
//! One box stands for a solid link and the particle at its first end, one for any other solid
//! particle or character, and one for the whole of each body with an inside. Boxes that overlap
//! give candidates, which are then tested eight at a time.

use super::Tick;
use super::extent::Extent;
use super::members::{ENGAGED, Edge, LINKED, MARGIN, Member, Members, SOLID, VISITOR};
use super::nodes::{GROUND, Nodes};
use super::sift;
use crate::geometry::Rect;
use crate::lists::{append, refill, replace, resize, trim};
use crate::parallel::dispatch;
use crate::particle::link::NONE;
use crate::particle::soft::surrounds;
use crate::scalar::Bounded;
use crate::spatial::PairFinder;
use glam::Vec2;

/// Candidates are sifted before they can take up much memory.
const PAIRS_AT_A_TIME: usize = 1024;

/// Where along an edge a point is nearest, and the way from there to the point.
#[inline(always)]
pub fn nearest(offset: Vec2, edge: Vec2) -> (f32, Vec2) {
    let along =
        (offset.dot(edge) / edge.length_squared().at_least(1e-30)).at_least(0.0).at_most(1.0);
    (along, offset - edge * along)
}

/// All that is near, but for pairs of discs.
#[derive(Default)]
pub struct Near {
    /// A particle and an edge.
    pub on_edges: Vec<[u32; 2]>,
    /// A particle that is inside a body, and the edge by which it is to leave.
    pub trapped: Vec<[u32; 2]>,
    /// A visitor and a particle, and a visitor and an edge.
    pub visits: Vec<[u32; 2]>,
    pub edge_visits: Vec<[u32; 2]>,
}

impl Near {
    pub fn clear(&mut self) {
        let Self { on_edges, trapped, visits, edge_visits } = self;
        trim(on_edges);
        [on_edges, trapped, visits, edge_visits].into_iter().for_each(Vec::clear);
    }

    /// Every two members that are near each other.
    pub fn pairs<'a>(&'a self, edges: &'a [Edge]) -> impl Iterator<Item = [u32; 2]> {
        let on_edges = self.on_edges.iter().chain(&self.trapped).chain(&self.edge_visits);
        let on_edges = on_edges.map(|&[point, edge]| [point, edges[edge as usize].ends[0]]);
        self.visits.iter().copied().chain(on_edges)
    }
}

/// A search's buffers, and the pairs of discs that it has found.
#[derive(Default)]
pub struct Search {
    finder: PairFinder,
    /// Those of edges, of other particles, of visitors and of rings, in that order.
    boxes: Vec<Rect>,
    /// For each box, the member that it holds, or the ground; for a ring's, the ring.
    points: Vec<u32>,
    /// For each member, whether an edge's box holds it.
    carried: Vec<bool>,
    ring_extents: Vec<Extent>,
    /// Candidates: a particle and an edge, a particle and a ring, and two edges of one ring.
    on_edges: Vec<[u32; 2]>,
    in_rings: Vec<[u32; 2]>,
    own_edges: Vec<[u32; 2]>,
    /// For each member, the ring that it is trapped in. Until then it serves for counting.
    captors: Vec<u32>,
    /// For each ring, whether its outline crosses itself. Its own contacts would keep it so.
    tangled: Vec<bool>,
    pub discs: Vec<[u32; 2]>,
}

/// The numbers of the first box of a particle, of a visitor and of a ring.
type Firsts = [u32; 3];

impl Search {
    pub fn run(&mut self, tick: &Tick, members: &mut Members, nodes: &Nodes, near: &mut Near) {
        let firsts = self.list(tick, members, nodes);
        let mut finder = std::mem::take(&mut self.finder);
        finder.set_workers(tick.workers);
        finder.thin_crowds();
        let Self { discs, on_edges, in_rings, own_edges, .. } = self;
        [discs, on_edges, in_rings, own_edges].into_iter().for_each(Vec::clear);
        for pairs in finder.find(&self.boxes).unwrap_or_default().chunks(PAIRS_AT_A_TIME) {
            let sifted = [self.discs.len(), self.on_edges.len()];
            self.sort(members, pairs, firsts, near);
            dispatch!(narrow tick.workers.simd, simd => {
                let (motions, dt) = (&nodes.motions, tick.dt);
                sift::discs(simd, (&mut self.discs, sifted[0]), &members.spots, motions, dt);
                sift::on_edges(simd, (&mut self.on_edges, sifted[1]), members, motions, dt);
            });
        }
        self.finder = finder;
        self.thin(tick, members);
        if !members.edges.is_empty() {
            self.find_trapped(members, near);
            self.keep_on_edges(tick, members, near);
        }
        for [a, b] in near.pairs(&members.edges) {
            members.all[a as usize].marks |= ENGAGED;
            members.all[b as usize].marks |= ENGAGED;
        }
    }

    #[inline(never)]
    fn list(&mut self, tick: &Tick, members: &Members, nodes: &Nodes) -> Firsts {
        let Self { boxes, points, carried, ring_extents, .. } = self;
        let (count, edged) = (members.all.len() as u32, !members.edges.is_empty());
        let extent = members.extents(tick, nodes);
        refill(carried, count as usize, false);
        let ends = members.edges.iter().map(|edge| edge.ends);
        replace(boxes, ends.map(|[a, b]| extent(a as usize).union(extent(b as usize)).rect()));
        let point = |edge: &Edge| {
            let (first, carried) = (edge.ends[0], &mut carried[edge.ends[0] as usize]);
            let fits = members.spot(first).radius() == members.thickness(edge);
            let carries = members.get(first).is(SOLID) & fits & !*carried;
            *carried |= carries;
            if carries { first } else { GROUND }
        };
        replace(points, members.edges.iter().map(point));
        let mut firsts = [boxes.len() as u32; 3];
        for (kind, marks) in [SOLID, SOLID | VISITOR].into_iter().enumerate() {
            let first = if kind == 1 && members.sources.is_empty() { members.particles } else { 0 };
            for (number, member) in (0..).zip(&members.all).skip(first) {
                if member.marks & (SOLID | VISITOR) == marks && !carried[number as usize] {
                    append(points, number);
                    append(boxes, extent(number as usize).rect());
                }
            }
            firsts[kind + 1] = boxes.len() as u32;
        }
        refill(ring_extents, members.rings.len(), Extent::NOWHERE);
        for (number, ring) in members.rings.iter().enumerate().filter(|it| it.1.solid && edged) {
            ring_extents[number] = ring.corners().map(extent).fold(Extent::NOWHERE, Extent::union);
            append(points, number as u32);
            append(boxes, ring_extents[number].rect());
        }
        firsts
    }

    /// Turns pairs of boxes into candidates. Each is written, and then kept or not: a branch could
    /// not be predicted.
    #[inline(never)]
    fn sort(&mut self, members: &Members, pairs: &[[u32; 2]], firsts: Firsts, near: &mut Near) {
        let Self { points, discs, on_edges, in_rings, own_edges, .. } = self;
        let ([particles, visitors, rings], edges) = (firsts, &members.edges[..]);
        let home = |at: u32| {
            let member = match edges.get(at as usize) {
                Some(edge) => edge.ends[0],
                None if at >= rings => members.rings[points[at as usize] as usize].first,
                None => points[at as usize],
            };
            members.sources[member as usize].home
        };
        let room = if edges.is_empty() { 0 } else { pairs.len() };
        let mut counts = [in_rings.len(), discs.len(), on_edges.len(), own_edges.len()];
        resize(in_rings, counts[0] + room, [0; 2]);
        resize(discs, counts[1] + if particles < visitors { pairs.len() } else { 0 }, [0; 2]);
        resize(on_edges, counts[2] + 2 * room, [0; 2]);
        resize(own_edges, counts[3] + room, [0; 2]);
        let mut offer = |list: &mut [[u32; 2]], which: usize, pair, keep: bool| {
            list[counts[which]] = pair;
            counts[which] += usize::from(keep);
        };
        let seam = !members.sources.is_empty();
        for &[a, b] in pairs {
            if seam && home(a) == home(b) {
                continue;
            }
            let (p, q) = (points[a as usize], points[b as usize]);
            if b >= rings {
                let own = members.rings[q as usize].corners().contains(&(p as usize));
                if a < visitors && room > 0 {
                    offer(in_rings, 0, [p, q], (p != GROUND) & !own);
                }
            } else if b >= visitors {
                near.visits.extend((a < visitors && p != GROUND).then_some([q, p]));
                near.edge_visits.extend((a < particles).then_some([q, a]));
            } else if a >= particles {
                offer(discs, 1, [p, q], true);
            } else if b >= particles {
                offer(on_edges, 2, [q, a], !edges[a as usize].ends.contains(&q));
            } else {
                let (Edge { ends: [i, j], ring, .. }, Edge { ends: [k, l], ring: other, .. }) =
                    (edges[a as usize], edges[b as usize]);
                let apart = (i != k) & (i != l) & (j != k) & (j != l);
                offer(on_edges, 2, [q, a], apart & (q != GROUND));
                offer(on_edges, 2, [p, b], apart & (p != GROUND));
                offer(own_edges, 3, [a, b], apart & (ring == other) & (ring != NONE));
            }
        }
        for (list, count) in [in_rings, discs, on_edges, own_edges].into_iter().zip(counts) {
            list.truncate(count);
        }
    }

    /// Drops the candidates that are linked, or that are more than can be needed.
    fn thin(&mut self, tick: &Tick, members: &Members) {
        let Self { discs, on_edges, in_rings, captors: counts, .. } = self;
        let store = tick.store;
        if !(store.links.is_empty() && store.softs.all.is_empty()) {
            discs.retain(|pair| {
                let [a, b] = pair.map(|number| members.get(number));
                let linked = || store.links.joins(a.slot(tick), b.slot(tick));
                let [body, other] = pair.map(|number| members.bodies.get(number));
                (body == NONE || body != other) && !(a.is(LINKED) && b.is(LINKED) && linked())
            });
        }
        sift::thin_discs(discs, members, counts);
        sift::thin_on_edges(on_edges, members, counts);
        sift::thin_in_rings(in_rings, members, counts);
    }

    #[inline(never)]
    fn find_trapped(&mut self, members: &Members, near: &mut Near) {
        refill(&mut self.captors, members.all.len(), NONE);
        for &[point, number] in &self.in_rings {
            let (ring, origin) = (&members.rings[number as usize], members.spot(point).origin());
            let (min, max) = self.ring_extents[number as usize].corners();
            let (corners, skin) =
                (&members.spots[ring.corners()], members.spot(ring.first).radius());
            let corner = |rank: usize| corners[rank].origin() - origin;
            let all = corners.iter().map(|spot| spot.origin() - origin);
            if !((origin.cmpgt(min + skin) & origin.cmplt(max - skin)).all()
                && surrounds(corner(corners.len() - 1), all)
                && members.bodies.get(point) != ring.soft)
            {
                continue;
            }
            // A part of another body leaves on that body's side, so that the two come apart.
            let theirs = members.ring_of(point).map(|ring| self.ring_extents[ring].corners());
            let theirs = theirs.filter(|(min, max)| min.x <= max.x);
            let side = theirs.map_or(Vec2::ZERO, |theirs| theirs.0 + theirs.1 - min - max);
            let cost = |edge: usize| {
                let [from, to] =
                    members.edges[edge].ends.map(|it| members.spot(it).origin() - origin);
                let faces_away = (to - from).perp_dot(side) > 0.0;
                nearest(-from, to - from).1.length_squared() * if faces_away { 16.0 } else { 1.0 }
            };
            let [first, last] = [ring.first, ring.first + ring.outline]
                .map(|number| members.edges.partition_point(|edge| edge.ends[0] < number));
            let edges = (first..last).filter(|&edge| members.edges[edge].ring == number);
            if let Some((_, edge)) =
                edges.map(|it| (cost(it), it)).min_by(|a, b| a.0.total_cmp(&b.0))
            {
                self.captors[point as usize] = number;
                near.trapped.push([point, edge as u32]);
            }
        }
    }

    #[inline(never)]
    fn keep_on_edges(&mut self, tick: &Tick, members: &Members, near: &mut Near) {
        refill(&mut self.tangled, members.rings.len(), false);
        let straddles = |[p, q]: [Vec2; 2], [r, s]: [Vec2; 2]| {
            (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0
        };
        for pair in &self.own_edges {
            let (ours, theirs) =
                (&members.edges[pair[0] as usize], &members.edges[pair[1] as usize]);
            let ends = |[a, b]: [u32; 2]| [members.spot(a).origin(), members.spot(b).origin()];
            let (a, b) = (ends(ours.ends), ends(theirs.ends));
            self.tangled[ours.ring as usize] |= straddles(a, b) & straddles(b, a);
        }
        for &[point, number] in &self.on_edges {
            let (edge, member) = (&members.edges[number as usize], members.get(point));
            let [a, b] = edge.ends.map(|end| members.get(end));
            let soft = members.soft(tick, point);
            let own =
                edge.ends.map(|end| members.bodies.get(end)) == [members.bodies.get(point); 2];
            let outlines = edge.ring != NONE && soft.is_some_and(|soft| soft.is_closed());
            let joined = |end| tick.store.links.joins(member.slot(tick), Member::slot(end, tick));
            let caught = edge.ring != NONE && self.captors[point as usize] == edge.ring;
            if let Some(soft) = soft.filter(|_| own) {
                if soft.is_rigid() || self.tangled.get(edge.ring as usize) == Some(&true) {
                    continue;
                }
                // Parts that were made touching are not in each other's way.
                let rank = |it: &Member| tick.store.softs.part(it.slot(tick)).rank;
                let [place, from, to] =
                    [member, a, b].map(|it| soft.form.places[rank(it) as usize]);
                let apart = 2.0 * (1.0 + MARGIN) * members.spot(point).radius();
                if nearest(place - from, to - from).1.length_squared() <= apart * apart {
                    continue;
                }
            }
            if !caught && (outlines || !member.is(LINKED) || !(joined(a) || joined(b))) {
                append(&mut near.on_edges, [point, number]);
            }
        }
    }
}
