//! Solves touches, eight at a time.

use super::colours::Seat;
use super::discs::{EASING, MOST_EASING, SLOP};
use super::memory::Key;
use super::nodes::Nodes;
use super::touches::{Profile, Touch};
use super::wide::{
    Lanes, TINY, Wide, at_least, at_most, gather, lanes_of, load, read, scatter, scatter_add,
    within, write,
};
use crate::lists::append;
use fearless_simd::{f32x8, prelude::*};

/// The widest gap, as a share of the radii, across which a contact goes on pressing.
const CLOSED: f32 = 0.25;

/// The fields of [`Touch`].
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
    /// 0, 1 or 2, in the order of [`Profile`].
    profile: Lanes,
    /// Its greatest impulse so far.
    pressed: Lanes,
    name: [Lanes<u32>; 2],
}

#[derive(Default)]
pub struct Touching {
    batches: Vec<Batch>,
    pub order: Vec<u32>,
    /// The first batch of terrain's faces. They come second, so that they have the last word.
    faces: usize,
}

impl Touching {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.order.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub fn begin_faces(&mut self) {
        self.faces = self.batches.len();
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn put(&mut self, seat: Seat, touch: &Touch) {
        if seat.lane() == 0 {
            self.add_batch();
        }
        let (batch, lane) = (&mut self.batches[seat.batch()], seat.lane());
        for end in 0..3 {
            (batch.nodes[end][lane], batch.give[end][lane]) = (touch.nodes[end], touch.give[end]);
        }
        write(&mut batch.offset, lane, touch.offset);
        write(&mut batch.edge, lane, touch.edge);
        write(&mut batch.normal, lane, touch.normal);
        write(&mut batch.impulse, lane, touch.impulse);
        (batch.reach[lane], batch.along[lane]) = (touch.reach, touch.along);
        (batch.friction[lane], batch.belt[lane]) = (touch.friction, touch.belt);
        (batch.glue[lane], batch.leak[lane]) = (touch.glue, touch.leak);
        batch.profile[lane] = f32::from(touch.profile as u8);
        (batch.name[0][lane], batch.name[1][lane]) = (touch.name.0, touch.name.1.0);
    }

    #[inline(never)]
    fn add_batch(&mut self) {
        append(&mut self.batches, Batch::default());
    }

    /// A touch as it is now.
    #[cfg_attr(optimised, inline(always))]
    pub fn get(&self, seat: Seat) -> Touch {
        let (batch, lane) = (&self.batches[seat.batch()], seat.lane());
        Touch {
            nodes: [batch.nodes[0][lane], batch.nodes[1][lane], batch.nodes[2][lane]],
            give: [batch.give[0][lane], batch.give[1][lane], batch.give[2][lane]],
            offset: read(&batch.offset, lane),
            edge: read(&batch.edge, lane),
            reach: batch.reach[lane],
            normal: read(&batch.normal, lane),
            along: batch.along[lane],
            friction: batch.friction[lane],
            belt: batch.belt[lane],
            glue: batch.glue[lane],
            impulse: read(&batch.impulse, lane),
            name: (batch.name[0][lane], Key(batch.name[1][lane])),
            profile: match batch.profile[lane] {
                0.0 => Profile::Flat,
                1.0 => Profile::Round,
                _ => Profile::Middle,
            },
            leak: batch.leak[lane],
            pressed: batch.pressed[lane] > 0.0,
        }
    }

    /// Visits the touches that have an impulse, or have pressed in some substep.
    #[inline]
    pub fn each_felt(&self, mut visit: impl FnMut(Touch)) {
        for (number, Batch { impulse: [x, y], pressed, .. }) in self.batches.iter().enumerate() {
            let felt = |lane: usize| (x[lane] != 0.0) | (y[lane] != 0.0) | (pressed[lane] > 0.0);
            let bits = (0..x.len()).fold(0, |bits, lane| bits | u64::from(felt(lane)) << lane);
            lanes_of(bits).for_each(|lane| visit(self.get(Seat::new(number, lane))));
        }
    }

    /// Starts the nodes from the impulses.
    #[cfg_attr(optimised, inline(always))]
    pub fn warm<S: Simd>(&self, simd: S, nodes: &mut Nodes) {
        for batch in &self.batches {
            let shares = shares(simd, &batch.give, load(simd, &batch.along));
            for (at, share) in batch.nodes.iter().zip(shares) {
                scatter_add(&mut nodes.pushes, at, Wide::load(simd, &batch.impulse) * share);
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn solve<S: Simd>(&mut self, simd: S, nodes: &mut Nodes, h: f32) {
        for &batch in &self.order {
            let flush = batch as usize >= self.faces;
            self.batches[batch as usize].solve(simd, nodes, flush, 1.0 / h);
        }
    }
}

/// What an impulse on the point does to it and to each end.
#[cfg_attr(optimised, inline(always))]
fn shares<S: Simd>(simd: S, give: &[Lanes; 3], along: f32x8<S>) -> [f32x8<S>; 3] {
    [load(simd, &give[0]), (along - 1.0) * load(simd, &give[1]), -along * load(simd, &give[2])]
}

impl Batch {
    /// Brings the normal and the place on the edge up to date, and gives the gap.
    #[cfg_attr(optimised, inline(always))]
    fn measure<S: Simd>(&mut self, simd: S, point: Wide<S>, end: Wide<S>) -> f32x8<S> {
        let (zero, one, tiny) =
            (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), f32x8::splat(simd, TINY));
        let (curved, last) =
            (load(simd, &self.profile).simd_gt(zero), Wide::load(simd, &self.normal));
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
        let passed = load(simd, &self.profile).simd_gt(one) & !inner;
        passed.select(f32x8::splat(simd, 1e12), normal.dot(away) - load(simd, &self.reach))
    }

    #[cfg_attr(optimised, inline(always))]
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
        let forgets = leak.simd_gt(zero).any_true();
        let Nodes { motions, pushes, .. } = nodes;
        let (motions, pushes) = (&mut motions[..], &mut pushes[..]);
        macro_rules! push_on {
            ($end:literal) => {
                let (at, share, (moved, velocity)) = (&self.nodes[$end], shares[$end], all[$end]);
                let change = impulse * share - old * old_shares[$end];
                scatter(motions, at, moved + ease * share, velocity + change);
                if forgets {
                    scatter_add(pushes, at, forgotten * -share);
                }
            };
        }
        // Backward, since an edge whose ends are one node has it all at the first.
        if !flush {
            push_on!(2);
            push_on!(1);
        }
        push_on!(0);
    }
}
