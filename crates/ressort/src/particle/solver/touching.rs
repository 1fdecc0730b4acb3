//! Solves touches, eight at a time.

use super::colours::{Colours, Seat};
use super::discs::{EASING, MOST_EASING, SLOP};
use super::nodes::Nodes;
use super::touches::{Profile, Touch};
use super::wide::{
    Lanes, TINY, Wide, at_least, at_most, gather, load, read, scatter, within, write,
};
use crate::particle::link::NONE;
use fearless_simd::{f32x8, prelude::*};

/// The widest gap, as a share of the radii, across which a contact goes on pressing.
const CLOSED: f32 = 0.25;

/// The fields of [`Touch`]. Those that are true or false are 1 or 0.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Batch {
    nodes: [Lanes<u32>; 3],
    give: [Lanes; 3],
    offset: [Lanes; 2],
    edge: [Lanes; 2],
    normal: [Lanes; 2],
    impulse: [Lanes; 2],
    reach: Lanes,
    along: Lanes,
    friction: Lanes,
    belt: Lanes,
    glue: Lanes,
    leak: Lanes,
    curved: Lanes,
    endless: Lanes,
    pressed: Lanes,
}

#[derive(Default)]
pub struct Touching {
    /// Terrain's faces come second, so that they have the last word.
    groups: [Colours<Batch>; 2],
    seats: Vec<Seat>,
}

fn group(touch: &Touch) -> usize {
    usize::from(touch.who[1] == NONE)
}

impl Touching {
    pub fn fill(&mut self, touches: &[Touch], nodes: &mut Nodes) {
        let count = if touches.is_empty() { 0 } else { nodes.motions.len() };
        self.groups.iter_mut().for_each(|group| group.clear(count));
        self.seats.clear();
        for touch in touches {
            let (seat, batch, lane) = self.groups[group(touch)].seat(touch.nodes, touch.give);
            self.seats.push(seat);
            for end in 0..3 {
                (batch.nodes[end][lane], batch.give[end][lane]) =
                    (touch.nodes[end], touch.give[end]);
            }
            write(&mut batch.offset, lane, touch.offset);
            write(&mut batch.edge, lane, touch.edge);
            write(&mut batch.normal, lane, touch.normal);
            write(&mut batch.impulse, lane, touch.impulse);
            (batch.reach[lane], batch.along[lane]) = (touch.reach, touch.along);
            (batch.friction[lane], batch.belt[lane]) = (touch.friction, touch.belt);
            (batch.glue[lane], batch.leak[lane]) = (touch.glue, touch.leak);
            batch.curved[lane] = f32::from(touch.profile != Profile::Flat);
            batch.endless[lane] = f32::from(touch.profile == Profile::Middle);
            touch.warm(nodes);
        }
    }

    /// Brings one of the touches up to date.
    #[inline]
    pub fn update(&self, index: usize, touch: &mut Touch) {
        let (batch, lane) = self.groups[group(touch)].get(self.seats[index]);
        (touch.normal, touch.impulse) = (read(&batch.normal, lane), read(&batch.impulse, lane));
        (touch.along, touch.pressed) = (batch.along[lane], batch.pressed[lane] > 0.0);
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, nodes: &mut Nodes, h: f32) {
        for (flush, group) in [false, true].into_iter().zip(&mut self.groups) {
            for batches in group.each_mut() {
                for batch in batches {
                    batch.solve(simd, nodes, flush, 1.0 / h);
                }
            }
        }
    }
}

/// What an impulse on the point does to it and to each end.
#[inline(always)]
fn shares<S: Simd>(simd: S, give: &[Lanes; 3], along: f32x8<S>) -> [f32x8<S>; 3] {
    [load(simd, &give[0]), (along - 1.0) * load(simd, &give[1]), -along * load(simd, &give[2])]
}

impl Batch {
    /// Brings the normal and the place on the edge up to date, and gives the gap.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, point: Wide<S>, end: Wide<S>) -> f32x8<S> {
        let (zero, one, tiny) =
            (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), f32x8::splat(simd, TINY));
        let (curved, last) =
            (load(simd, &self.curved).simd_gt(zero), Wide::load(simd, &self.normal));
        let (offset, edge) =
            (Wide::load(simd, &self.offset) + point, Wide::load(simd, &self.edge) + end);
        let nearest =
            at_most(at_least(offset.dot(edge) / at_least(edge.dot(edge), tiny), zero), one);
        let along = curved.select(nearest, load(simd, &self.along));
        let away = offset - Wide::select(curved, edge, end) * along;
        let inner = along.simd_gt(zero) & along.simd_lt(one);
        let way = Wide::select(inner, edge.perp() * one.copysign(edge.perp().dot(last)), away);
        let squared = way.dot(way);
        let way = way * (one / at_least(squared, tiny).sqrt());
        let normal = Wide::select(curved & squared.simd_gt(tiny), way, last);
        (self.normal, self.along) = (normal.lanes(), along.to_array());
        let passed = load(simd, &self.endless).simd_gt(zero) & !inner;
        passed.select(f32x8::splat(simd, 1e12), normal.dot(away) - load(simd, &self.reach))
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, nodes: &mut Nodes, flush: bool, rate: f32) {
        let (zero, reach) = (f32x8::splat(simd, 0.0), load(simd, &self.reach));
        let (old, old_shares) =
            (Wide::load(simd, &self.impulse), shares(simd, &self.give, load(simd, &self.along)));
        let all @ [point, a, b] = [
            gather(simd, &nodes.motions, &self.nodes[0]),
            gather(simd, &nodes.motions, &self.nodes[1]),
            gather(simd, &nodes.motions, &self.nodes[2]),
        ];
        let gap = self.measure(simd, point.0 - a.0, b.0 - a.0);
        let (normal, along, leak) =
            (Wide::load(simd, &self.normal), load(simd, &self.along), load(simd, &self.leak));
        let shares = shares(simd, &self.give, along);
        let give = shares[0] + shares[1] * (along - 1.0) - shares[2] * along;
        let mass = f32x8::splat(simd, 1.0) / at_least(give, f32x8::splat(simd, 1e-12));

        // While it presses it is closed: a gap that fed back into its impulse would make it chatter.
        let closed =
            leak.simd_eq(zero) & old.dot(normal).simd_gt(zero) & gap.simd_lt(reach * CLOSED);
        let leeway = closed.select(zero, at_least(gap, zero));
        let glue = gap.simd_lt(reach).select(load(simd, &self.glue), zero);
        let stopping = old - (point.1 - a.1 - (b.1 - a.1) * along) * mass;
        let press = at_least(stopping.dot(normal) - leeway * mass * rate, zero - glue);
        let grip = stopping.dot(normal.perp()) + load(simd, &self.belt) * mass;
        let grip = within(grip, load(simd, &self.friction) * (press + glue));
        let impulse = normal * press + normal.perp() * grip;
        self.pressed = at_least(press, load(simd, &self.pressed)).to_array();

        let out = match flush {
            true => at_most(-gap, reach * 0.5),
            false => at_most((-gap - reach * SLOP) * EASING, reach * MOST_EASING),
        };
        let drawn = closed & press.simd_gt(zero) & gap.simd_gt(zero);
        let ease = normal * (drawn.select(-gap * EASING, at_least(out, zero)) * mass);
        let forgotten = impulse * leak;
        self.impulse = (impulse - forgotten).lanes();
        // Backward, since an edge whose ends are one node has it all at the first.
        for end in (0..if flush { 1 } else { 3 }).rev() {
            let (at, share, (moved, velocity)) = (&self.nodes[end], shares[end], all[end]);
            let change = impulse * share - old * old_shares[end];
            scatter(&mut nodes.motions, at, moved + ease * share, velocity + change);
            let (unused, push) = gather(simd, &nodes.pushes, at);
            scatter(&mut nodes.pushes, at, unused, push - forgotten * share);
        }
    }
}
