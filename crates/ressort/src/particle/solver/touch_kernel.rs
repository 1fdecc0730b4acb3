//! Solves touches, eight at a time.

use super::colours::Seat;
use super::discs::{EASING, MOST_EASING, SLOP};
use super::members::{LINKED, Members, SPRINGY, Spot};
use super::memory::ContactKey;
use super::nodes::Nodes;
use super::touch::{Profile, Touch};
use super::wide::{
    Lanes, TINY, Wide, at_least, at_most, gather, lanes_of, load, read, scatter, scatter_add,
    within, write,
};
use crate::lists::{append, trim};
use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::Vec2;
use smallvec::SmallVec;

/// The widest gap, as a share of the radii, across which a contact goes on pressing.
const CLOSED: f32 = 0.25;

/// Links turn what is left of their error into speed. A contact that went on summing that speed
/// would rock for ever, so one that presses on links forgets this share of its impulse in each substep.
const LEAK: f32 = 0.4;
/// A contact sums the impulse that stops a rigid body over several substeps, and going on with it
/// would throw that back. So it forgets all once its sides part at this many reaches a second.
const PARTING: f32 = 5.0;

/// The fields of [`Touch`] that every kind keeps.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Batch {
    nodes: [Lanes<u32>; 3],
    normal: [Lanes; 2],
    impulse: [Lanes; 2],
    along: Lanes,
    friction: Lanes,
    key: Lanes<u32>,
}

/// A bit for each lane of a batch.
#[derive(Clone, Copy, Default)]
struct Flags {
    leaks: u8,
    /// It is on a rigid body, and on nothing springy.
    rigid: u8,
    /// It has pressed in some substep.
    pressed: u8,
}

/// The other fields. Those of a particle on an edge are read from its members instead.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Frame {
    give: [Lanes; 3],
    offset: [Lanes; 2],
    edge: [Lanes; 2],
    reach: Lanes,
    belt: Lanes,
    glue: Lanes,
    /// 0, 1 or 2, in the order of [`Profile`].
    profile: Lanes,
}

/// A [`Frame`] in registers.
struct LoadedFrame<S: Simd> {
    give: [f32x8<S>; 3],
    offset: Wide<S>,
    edge: Wide<S>,
    reach: f32x8<S>,
    belt: f32x8<S>,
    glue: f32x8<S>,
    profile: f32x8<S>,
}

/// Touches come in three rounds: particles on edges; all others but those with terrain's faces;
/// and those, which so have the last word.
#[derive(Default)]
pub struct Touching {
    batches: Vec<Batch>,
    flags: Vec<Flags>,
    /// For the batches after the first round.
    frames: Vec<Frame>,
    pub order: Vec<u32>,
    /// The first batch of each round after the first, as far as they have begun.
    rounds: SmallVec<[usize; 2]>,
}

/// What a touch has come to.
pub struct Felt {
    /// The nodes at the point and at the first end.
    pub sides: [u32; 2],
    pub key: ContactKey,
    pub normal: Vec2,
    pub impulse: Vec2,
    /// It has pressed in some substep.
    pub pressed: bool,
    pub on_belt: bool,
}

impl Touching {
    pub fn clear(&mut self) {
        trim(&mut self.batches);
        trim(&mut self.frames);
        self.batches.clear();
        self.flags.clear();
        self.frames.clear();
        self.order.clear();
        self.rounds.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub fn next_round(&mut self) {
        self.rounds.push(self.batches.len());
    }

    /// Where a batch's frame is, if it has one.
    #[inline]
    fn frame_of(&self, batch: usize) -> usize {
        batch.wrapping_sub(self.batches.len() - self.frames.len())
    }

    /// `marks` are those of its two sides.
    #[cfg_attr(optimised, inline(always))]
    pub fn put(&mut self, seat: Seat, touch: &Touch, marks: u16) {
        if seat.lane() == 0 {
            self.add_batch();
        }
        let (frame, lane) = (self.frame_of(seat.batch()), seat.lane());
        let batch = &mut self.batches[seat.batch()];
        (0..3).for_each(|end| batch.nodes[end][lane] = touch.nodes[end]);
        write(&mut batch.normal, lane, touch.normal);
        write(&mut batch.impulse, lane, touch.impulse);
        (batch.along[lane], batch.friction[lane]) = (touch.along, touch.friction);
        batch.key[lane] = touch.key.0;
        let flags = &mut self.flags[seat.batch()];
        flags.leaks |= u8::from(marks & SPRINGY != 0) << lane;
        flags.rigid |= u8::from(marks & (LINKED | SPRINGY) == LINKED) << lane;
        let Some(frame) = self.frames.get_mut(frame) else { return };
        (0..3).for_each(|end| frame.give[end][lane] = touch.give[end]);
        write(&mut frame.offset, lane, touch.offset);
        write(&mut frame.edge, lane, touch.edge);
        (frame.reach[lane], frame.belt[lane]) = (touch.reach, touch.belt);
        (frame.glue[lane], frame.profile[lane]) = (touch.glue, f32::from(touch.profile as u8));
    }

    #[inline(never)]
    fn add_batch(&mut self) {
        append(&mut self.batches, Batch::default());
        append(&mut self.flags, Flags::default());
        if !self.rounds.is_empty() {
            append(&mut self.frames, Frame::default());
        }
    }

    /// A touch as it is now, as far as a blow or a rider needs it.
    pub fn get(&self, seat: Seat, members: &Members) -> Touch {
        let (batch, lane) = (&self.batches[seat.batch()], seat.lane());
        let nodes = batch.nodes.map(|side| side[lane]);
        let (give, edge) = match self.frames.get(self.frame_of(seat.batch())) {
            Some(frame) => (frame.give.map(|side| side[lane]), read(&frame.edge, lane)),
            None => {
                let spots @ [_, a, b] = nodes.map(|node| members.spot(node));
                (spots.map(Spot::give), b.origin() - a.origin())
            }
        };
        let Felt { key, normal, impulse, .. } = self.felt(seat);
        let along = batch.along[lane];
        Touch { nodes, give, edge, along, impulse, ..Touch::new(key, normal, 0.0, 0.0) }
    }

    #[inline(always)]
    pub fn felt(&self, seat: Seat) -> Felt {
        let (batch, lane) = (&self.batches[seat.batch()], seat.lane());
        let frame = self.frames.get(self.frame_of(seat.batch()));
        Felt {
            sides: [batch.nodes[0][lane], batch.nodes[1][lane]],
            key: ContactKey(batch.key[lane]),
            normal: read(&batch.normal, lane),
            impulse: read(&batch.impulse, lane),
            pressed: self.flags[seat.batch()].pressed >> lane & 1 != 0,
            on_belt: frame.is_some_and(|frame| frame.belt[lane] != 0.0),
        }
    }

    /// Visits the touches that have an impulse, or have pressed in some substep.
    #[inline]
    pub fn each_felt(&self, mut visit: impl FnMut(Felt)) {
        for (number, Batch { impulse: [x, y], .. }) in self.batches.iter().enumerate() {
            let felt = |lane: usize| u64::from((x[lane] != 0.0) | (y[lane] != 0.0)) << lane;
            let bits =
                (0..x.len()).fold(self.flags[number].pressed.into(), |all, it| all | felt(it));
            lanes_of(bits).for_each(|lane| visit(self.felt(Seat::new(number, lane))));
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn load_frame<S: Simd>(&self, simd: S, batch: usize, spots: &[Spot]) -> LoadedFrame<S> {
        if let Some(frame) = self.frames.get(self.frame_of(batch)) {
            let [point, a, b] = &frame.give;
            return LoadedFrame {
                give: [load(simd, point), load(simd, a), load(simd, b)],
                offset: Wide::load(simd, &frame.offset),
                edge: Wide::load(simd, &frame.edge),
                reach: load(simd, &frame.reach),
                belt: load(simd, &frame.belt),
                glue: load(simd, &frame.glue),
                profile: load(simd, &frame.profile),
            };
        }
        let ([point, a, b], zero) = (&self.batches[batch].nodes, f32x8::splat(simd, 0.0));
        let (point, Wide(radius, give)) = gather(simd, spots, point);
        let (a, Wide(a_radius, a_give)) = gather(simd, spots, a);
        let (b, Wide(b_radius, b_give)) = gather(simd, spots, b);
        LoadedFrame {
            give: [give, a_give, b_give],
            offset: point - a,
            edge: b - a,
            reach: radius + at_most(a_radius, b_radius),
            belt: zero,
            glue: zero,
            profile: f32x8::splat(simd, f32::from(Profile::Round as u8)),
        }
    }

    /// Starts the nodes from the impulses.
    #[cfg_attr(optimised, inline(always))]
    pub fn warm<S: Simd>(&self, simd: S, spots: &[Spot], nodes: &mut Nodes) {
        for (number, batch) in self.batches.iter().enumerate() {
            let shares =
                shares(self.load_frame(simd, number, spots).give, load(simd, &batch.along));
            for (at, share) in batch.nodes.iter().zip(shares) {
                scatter_add(&mut nodes.pushes, at, Wide::load(simd, &batch.impulse) * share);
            }
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn solve<S: Simd>(&mut self, simd: S, spots: &[Spot], nodes: &mut Nodes, h: f32) {
        let (faces, rate) = (self.rounds.get(1).copied().unwrap_or(usize::MAX), 1.0 / h);
        for &number in &self.order {
            let number = number as usize;
            let (frame, flags) = (self.load_frame(simd, number, spots), &mut self.flags[number]);
            self.batches[number].solve(simd, (&frame, flags), nodes, number >= faces, rate);
        }
    }
}

/// What an impulse on the point does to it and to each end.
#[cfg_attr(optimised, inline(always))]
fn shares<S: Simd>([point, a, b]: [f32x8<S>; 3], along: f32x8<S>) -> [f32x8<S>; 3] {
    [point, (along - 1.0) * a, -along * b]
}

impl Batch {
    /// Brings the normal and the place on the edge up to date, and gives the gap.
    #[cfg_attr(optimised, inline(always))]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        frame: &LoadedFrame<S>,
        point: Wide<S>,
        end: Wide<S>,
    ) -> f32x8<S> {
        let (zero, one, tiny) =
            (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), f32x8::splat(simd, TINY));
        let (curved, last) = (frame.profile.simd_gt(zero), Wide::load(simd, &self.normal));
        let (offset, edge) = (frame.offset + point, frame.edge + end);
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
        let passed = frame.profile.simd_gt(one) & !inner;
        passed.select(f32x8::splat(simd, 1e12), normal.dot(away) - frame.reach)
    }

    #[cfg_attr(optimised, inline(always))]
    fn solve<S: Simd>(
        &mut self,
        simd: S,
        (frame, flags): (&LoadedFrame<S>, &mut Flags),
        nodes: &mut Nodes,
        flush: bool,
        rate: f32,
    ) {
        let (zero, one, reach) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0), frame.reach);
        let (old, old_shares) =
            (Wide::load(simd, &self.impulse), shares(frame.give, load(simd, &self.along)));
        let all @ [point, a, b] = [
            gather(simd, &nodes.motions, &self.nodes[0]),
            gather(simd, &nodes.motions, &self.nodes[1]),
            gather(simd, &nodes.motions, &self.nodes[2]),
        ];
        let gap = self.measure(simd, frame, point.0 - a.0, b.0 - a.0);
        let (normal, along) = (Wide::load(simd, &self.normal), load(simd, &self.along));
        let leaks = mask32x8::from_bitmask(simd, flags.leaks.into());
        let shares = shares(frame.give, along);
        let give = shares[0] + shares[1] * (along - 1.0) - shares[2] * along;
        let mass = one / at_least(give, f32x8::splat(simd, 1e-12));

        // While it presses it is closed: a gap that fed back into its impulse would make it chatter.
        let closed = !leaks & old.dot(normal).simd_gt(zero) & gap.simd_lt(reach * CLOSED);
        let leeway = closed.select(zero, at_least(gap, zero));
        let glue = gap.simd_lt(reach).select(frame.glue, zero);
        let relative = point.1 - a.1 - (b.1 - a.1) * along;
        let stopping = old - relative * mass;
        let press = at_least(stopping.dot(normal) - leeway * mass * rate, zero - glue);
        let grip = stopping.dot(normal.perp()) + frame.belt * mass;
        let grip = within(grip, load(simd, &self.friction) * (press + glue));
        let impulse = normal * press + normal.perp() * grip;
        flags.pressed |= press.simd_gt(zero).to_bitmask() as u8;

        let out = match flush {
            true => at_most(-gap, reach * 0.5),
            false => at_most((-gap - reach * SLOP) * EASING, reach * MOST_EASING),
        };
        let drawn = closed & press.simd_gt(zero) & gap.simd_gt(zero);
        let ease = normal * (drawn.select(-gap * EASING, at_least(out, zero)) * mass);
        let parts = relative.dot(normal).simd_gt(reach * PARTING)
            & press.simd_gt(zero)
            & mask32x8::from_bitmask(simd, flags.rigid.into());
        let forgotten = impulse * leaks.select(f32x8::splat(simd, LEAK), parts.select(one, zero));
        self.impulse = (impulse - forgotten).lanes();
        let forgets = flags.leaks != 0 || parts.any_true();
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
