//! A flow field: for each node of a chart, how far the nearest goal is, and the next node.
//!
//! Steps have small whole costs, so Dijkstra's search needs no heap: the nodes wait in a ring of
//! buckets, one for each cost. Led toward one node by the distance left, the same search is A*.
//! A path of nodes zigzags, so an agent aims at the furthest node along it that it can see.

use super::chart::{Chart, Lattice};
use super::{Goal, SHORT_OF_GOAL, Way};
use crate::sorting::sort_by_key;
use crate::steering::walls::Walls;
use glam::{IVec2, Vec2};
use std::sync::Arc;

/// The cost of a step along the lattice's shorter side.
const UNIT: f32 = 12.0;
/// More than twice the cost of the dearest step, which is how far A* can look ahead.
const BUCKETS: usize = 64;
/// The four sides, and then each corner between a side and the next.
const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::new(1, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
];
/// An entry is a cost, above four bits that hold the step that led to the node, or else `SOURCE`.
const SOURCE: u32 = 8;
const UNREACHED: u32 = u32::MAX;
/// A blocked node has the least entry, so no step ever improves on it.
const BLOCKED: u32 = 0;
/// How many nodes from a place a field can be joined.
const ENTRANCE: i32 = 2;
/// How many nodes along its path an agent looks.
const FURTHEST_LOOK: usize = 256;
/// A field of up to this many nodes is flooded anew for any move of its goal.
const FLOODED_AT_ONCE: usize = 1 << 15;
/// The radii between the nodes that can stand in for a goal.
const STAND_INS_APART: f32 = 10.0;

#[derive(Debug)]
pub(super) struct Field {
    lattice: Lattice,
    /// What it was made from.
    open: Arc<Vec<bool>>,
    sources: Vec<(u32, usize)>,
    entries: Vec<u32>,
}

impl Field {
    /// A field with its sources, and as yet no entries.
    fn unflooded(chart: &Chart, walls: Walls, goal: Goal) -> Self {
        let (lattice, open) = (chart.lattice, chart.open.clone());
        let mut field = Self { lattice, open, sources: Vec::new(), entries: Vec::new() };
        field.sources = field.sources(walls, goal, chart.girth.radius);
        field
    }

    fn clear(&mut self) {
        self.entries =
            self.open.iter().map(|&open| if open { UNREACHED } else { BLOCKED }).collect();
    }

    /// The whole field of a goal.
    pub fn flood(chart: &Chart, walls: Walls, goal: Goal) -> Self {
        let mut field = Self::unflooded(chart, walls, goal);
        field.clear();
        field.spread(field.sources.clone(), |_| 0, usize::MAX);
        field
    }

    /// As much of the field as leads to the goal from one place, unless it is known that none does.
    pub fn search(chart: &Chart, walls: Walls, goal: Goal, from: Vec2) -> Option<Self> {
        let (mut field, lattice) = (Self::unflooded(chart, walls, goal), chart.lattice);
        if let Some(regions) = chart.regions() {
            let middle = lattice.nearest(from);
            let near = lattice.nodes(middle - ENTRANCE, middle + ENTRANCE);
            let mut own: Vec<_> = near.flat_map(|it| regions.of_node(lattice.index(it))).collect();
            own.dedup();
            let mut theirs = field.sources.iter().flat_map(|source| regions.of_node(source.1));
            theirs.find(|region| own.contains(region))?;
        }
        field.clear();
        let start = field.entrance(walls, from, chart.girth.radius, |it| it != BLOCKED)?;
        let [across, down, _, _, corner, ..] = field.costs();
        let least_cost = |index| {
            let apart = (lattice.node(index) - start).abs().as_uvec2();
            let corners = apart.min_element();
            (apart.x - corners) * across + (apart.y - corners) * down + corners * corner
        };
        field.spread(field.sources.clone(), least_cost, lattice.index(start));
        if field.entries[lattice.index(start)] == UNREACHED {
            chart.find_regions();
        }
        Some(field)
    }

    /// Whether a new flood would give the same. An edit can hide the goal and yet block no node.
    pub fn is_fresh(&self, chart: &Chart, walls: Walls, goal: Goal) -> bool {
        Arc::ptr_eq(&self.open, &chart.open)
            && self.sources == self.sources(walls, goal, chart.girth.radius)
    }

    fn unit_length(&self) -> f32 {
        self.lattice.spacing.min_element() as f32 / UNIT
    }

    fn costs(&self) -> [u32; 8] {
        let spacing = self.lattice.spacing.as_vec2() / self.unit_length();
        STEPS.map(|step| (step.as_vec2() * spacing).length().round() as u32)
    }

    /// The open nodes from which the goal is in plain sight, and their costs.
    fn sources(&self, walls: Walls, goal: Goal, radius: f32) -> Vec<(u32, usize)> {
        let (lattice, mut sources) = (&self.lattice, Vec::new());
        let around = (2.0 * radius / lattice.spacing.min_element() as f32) as i32 + 1;
        let rim = (lattice.point(IVec2::ONE), lattice.point(lattice.size - 2));
        for area in goal.areas() {
            let (first, last) = (lattice.nearest(area.min), lattice.nearest(area.max()));
            let near = lattice.nodes(first - around, last + around);
            // A goal beyond the lattice may be best reached from anywhere on its rim.
            let beyond = area.min.cmplt(rim.0).any() || area.max().cmpgt(rim.1).any();
            let (a, b) = (IVec2::ONE, lattice.size - 2);
            let sides =
                [(a, a.with_x(b.x)), (a, a.with_y(b.y)), (a.with_x(b.x), b), (a.with_y(b.y), b)];
            let sides = sides.into_iter().filter(|_| beyond).flat_map(|(a, b)| lattice.nodes(a, b));
            for node in near.chain(sides).filter(|&node| self.open[lattice.index(node)]) {
                let from = lattice.point(node);
                let to = from.max(area.min).min(area.max());
                if from == to || walls.can_pass(from, to, radius, SHORT_OF_GOAL * radius) {
                    let cost = (from.distance(to) / self.unit_length()) as u32;
                    sources.push((cost.min(1 << 24), lattice.index(node)));
                }
            }
        }
        match self.stand_in(walls, goal, &sources, radius) {
            Some(node) => vec![(0, lattice.index(node))],
            None => sources,
        }
    }

    /// A large field cannot be flooded in every tick. So for a goal that is on the move, it leads to
    /// one of a few fixed nodes from which that is in plain sight, and which serves for many ticks.
    fn stand_in(
        &self,
        walls: Walls,
        goal: Goal,
        sources: &[(u32, usize)],
        radius: f32,
    ) -> Option<IVec2> {
        let (lattice, spacing) = (&self.lattice, self.lattice.spacing.min_element() as f32);
        let apart = ((STAND_INS_APART * radius / spacing) as i32).clamp(2, 64);
        let is_chased = goal.stride? < 0.5 * apart as f32 * spacing && goal.exits.is_empty();
        let point = goal.point.filter(|_| is_chased && self.open.len() > FLOODED_AT_ONCE)?;
        let nearest = lattice.node(sources.iter().min()?.1);
        // It must reach all that the goal's own sources would, and nothing else.
        let is_joined = |node: IVec2| {
            (node - nearest).abs().max_element() <= apart && self.is_open_between(nearest, node)
        };
        sources.iter().all(|source| is_joined(lattice.node(source.1))).then_some(())?;
        let mut nodes = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|corner| ((nearest / apart + corner) * apart).min(lattice.size - 1));
        sort_by_key(&mut nodes, |node| node.distance_squared(nearest));
        nodes.into_iter().find(|&node| {
            is_joined(node)
                && walls.can_pass(lattice.point(node), point, radius, SHORT_OF_GOAL * radius)
        })
    }

    /// Whether a straight flight of open nodes leads from one node to another.
    fn is_open_between(&self, from: IVec2, to: IVec2) -> bool {
        let steps = (to - from).abs().max_element();
        (0..steps).all(|step| {
            let [last, next] = [step, step + 1].map(|step| from + (to - from) * step / steps);
            [last.with_x(next.x), next].iter().all(|&node| self.open[self.lattice.index(node)])
        })
    }

    /// How far the goal is beyond the node that stands in for it, if one does.
    pub fn shortfall(&self, goal: Goal) -> f32 {
        match (&self.sources[..], goal.point.filter(|_| goal.exits.is_empty())) {
            (&[(0, index)], Some(point)) => self.point(self.lattice.node(index)).distance(point),
            _ => 0.0,
        }
    }

    #[inline(always)]
    fn spread(
        &mut self,
        mut sources: Vec<(u32, usize)>,
        least_cost: impl Fn(usize) -> u32,
        end: usize,
    ) {
        let costs = self.costs();
        let offsets = STEPS.map(|step| (step.y * self.lattice.size.x + step.x) as isize);
        let rank = |&(cost, index): &(u32, usize)| cost + least_cost(index);
        sort_by_key(&mut sources, |source| std::cmp::Reverse((rank(source), source.1)));
        let mut buckets: [Vec<u32>; BUCKETS] = std::array::from_fn(|_| Vec::new());
        let (entries, mut waiting, mut level) = (&mut self.entries[..], 0, 0);
        while waiting > 0 || !sources.is_empty() {
            level = if waiting == 0 { sources.last().map_or(0, rank) } else { level + 1 };
            while let Some((cost, index)) = sources.pop_if(|source| rank(source) == level) {
                if cost < entries[index] >> 4 {
                    entries[index] = cost << 4 | SOURCE;
                    buckets[level as usize % BUCKETS].push(index as u32);
                    waiting += 1;
                }
            }
            while let Some(index) = buckets[level as usize % BUCKETS].pop() {
                waiting -= 1;
                let index = index as usize;
                let cost = entries[index] >> 4;
                if rank(&(cost, index)) != level {
                    continue;
                } else if index == end {
                    return;
                }
                let next = offsets.map(|offset| index.wrapping_add_signed(offset));
                let found = next.map(|next| entries[next]);
                for step in 0..8 {
                    let cost = cost + costs[step];
                    let cuts_corner = step >= 4
                        && (found[step - 4] == BLOCKED || found[(step - 3) % 4] == BLOCKED);
                    if cost < found[step] >> 4 && !cuts_corner {
                        entries[next[step]] = cost << 4 | step as u32;
                        let bucket = rank(&(cost, next[step])) as usize % BUCKETS;
                        buckets[bucket].push(next[step] as u32);
                        waiting += 1;
                    }
                }
            }
        }
    }

    /// The nearest node with a suitable entry that can be walked to from a point.
    fn entrance(
        &self,
        walls: Walls,
        point: Vec2,
        radius: f32,
        suits: impl Fn(u32) -> bool,
    ) -> Option<IVec2> {
        let (lattice, middle) = (&self.lattice, self.lattice.nearest(point));
        let serves = |&node: &IVec2| {
            suits(self.entries[lattice.index(node)])
                && walls.ahead(point, lattice.point(node), 0.6 * radius).is_none()
        };
        let distance = |node: &IVec2| lattice.point(*node).distance_squared(point);
        (0..=ENTRANCE).find_map(|ring| {
            let nodes = lattice.nodes(middle - ring, middle + ring).filter(serves);
            nodes.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        })
    }

    /// The node at which a disc here joins the field, if that leads to the goal.
    pub fn join(&self, walls: Walls, point: Vec2, radius: f32) -> Option<IVec2> {
        self.entrance(walls, point, radius, |entry| entry != BLOCKED && entry != UNREACHED)
    }

    /// The next node toward the goal; None at the last.
    #[inline]
    fn next(&self, node: IVec2) -> Option<IVec2> {
        let step = self.entries[self.lattice.index(node)] & 15;
        STEPS.get(step as usize).map(|&step| node - step)
    }

    pub fn is_last(&self, node: IVec2) -> bool {
        self.next(node).is_none()
    }

    /// The node furthest along the path from `start` that a disc at `from` can go straight to; at
    /// the least, the next.
    pub fn furthest_in_sight(&self, walls: Walls, from: Vec2, start: IVec2, radius: f32) -> IVec2 {
        let along = |node: IVec2, steps: usize| {
            std::iter::successors(Some(node), |&node| self.next(node))
                .take(steps + 1)
                .last()
                .unwrap_or(node)
        };
        let in_sight = |node| walls.can_pass(from, self.lattice.point(node), radius, 0.0);
        let (mut best, mut stride, mut growing) = (start, 2, true);
        while (1..=FURTHEST_LOOK / 2).contains(&stride) && !self.is_last(best) {
            let further = along(best, stride);
            let seen = in_sight(further);
            growing &= seen;
            (best, stride) =
                (if seen { further } else { best }, if growing { stride * 2 } else { stride / 2 });
        }
        let spacing = self.lattice.spacing.min_element() as f32;
        let at_start = best == start && from.distance(self.lattice.point(start)) < 0.8 * spacing;
        if at_start { along(start, 1) } else { best }
    }

    /// The way from a point through a node.
    pub fn way_through(&self, from: Vec2, node: IVec2) -> Way {
        let aim = self.lattice.point(node);
        let beyond = (self.entries[self.lattice.index(node)] >> 4) as f32 * self.unit_length();
        Way { aim, distance: from.distance(aim) + beyond }
    }

    pub fn point(&self, node: IVec2) -> Vec2 {
        self.lattice.point(node)
    }
}
