//! Contacts between two particles, eight at a time.
//!
//! A contact that is still open allows just the approach that closes it, so nothing fast is missed.

use super::Tick;
use super::colours::{Colours, Seat};
use super::members::Members;
use super::memory::Key;
use super::nodes::{GROUND, Motion, Nodes};
use super::strikes::{Source, Strike};
use super::wide::{
    Lanes, TINY, Wide, at_least, at_most, gather, load, read, scatter, within, write,
};

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

/// Of the radii: overlap that is left, so that a resting contact stays closed.
pub const SLOP: f32 = 0.002;
/// The share of an overlap that a substep takes out, and the most, as a share of the radii.
pub const EASING: f32 = 0.4;
pub const MOST_EASING: f32 = 0.1;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Batch {
    nodes: [Lanes<u32>; 2],
    give: [Lanes; 2],
    /// From the second to the first, as the tick begins.
    offset: [Lanes; 2],
    reach: Lanes,
    friction: Lanes,
    /// On the first.
    impulse: [Lanes; 2],
}

#[derive(Default)]
pub struct Discs {
    colours: Colours<Batch>,
    /// Each contact's seat, and the slots of its particles.
    seats: Vec<(Seat, [u32; 2])>,
}

impl Discs {
    pub fn is_empty(&self) -> bool {
        self.seats.is_empty()
    }

    pub fn fill(
        &mut self,
        tick: Tick,
        members: &Members,
        pairs: &[[u32; 2]],
        nodes: &mut Nodes,
        strikes: &mut Vec<Strike>,
    ) {
        self.colours.clear(if pairs.is_empty() { 0 } else { members.all.len() + 1 });
        self.seats.clear();
        for &pair @ [i, j] in pairs {
            let (a, b) = (&members.all[i as usize], &members.all[j as usize]);
            if a.node == GROUND || a.give + b.give == 0.0 {
                continue;
            }
            let (seat, batch, lane) = self.colours.seat([a.node, b.node], [a.give, b.give]);
            self.seats.push((seat, [a.slot, b.slot]));
            let (mut offset, reach) = (a.origin - b.origin, a.radius + b.radius);
            if offset == Vec2::ZERO {
                // Any direction will do, if it is not the same for all.
                offset = Vec2::new((i % 7) as f32 - 2.5, (j % 5) as f32 - 2.0) * (1e-3 * reach);
            }
            // The first half drift is unchecked, and must not take one through the other.
            let closing = (b.velocity - a.velocity) * (0.5 * tick.h);
            if closing.length_squared() > 0.25 * reach * reach
                && closing.dot(offset) > offset.length_squared() - reach * offset.length()
            {
                for it in [a, b].into_iter().filter(|it| it.give > 0.0) {
                    nodes.motions[it.node as usize] =
                        Motion::new(it.velocity * (-0.5 * tick.h), it.velocity);
                }
            }
            let impulse = tick.store.memory.force(a.slot, Key::new(Key::PARTICLE, b.slot)) * tick.h;
            (batch.nodes[0][lane], batch.nodes[1][lane]) = (a.node, b.node);
            (batch.give[0][lane], batch.give[1][lane]) = (a.give, b.give);
            write(&mut batch.offset, lane, offset);
            write(&mut batch.impulse, lane, impulse);
            (batch.reach[lane], batch.friction[lane]) = (reach, (a.friction * b.friction).sqrt());
            if (a.strikes | b.strikes) && impulse == Vec2::ZERO {
                let way = offset.normalize_or_zero();
                strikes.extend(Strike::between(&tick, members, Source::Discs(seat), pair, way));
            }
        }
    }

    /// Visits the slots and the impulse of each contact.
    #[inline]
    pub fn each_impulse(&self, mut visit: impl FnMut([u32; 2], Vec2)) {
        self.seats.iter().for_each(|&(seat, slots)| visit(slots, self.get(seat).0));
    }

    /// The impulse of one contact, and its offset as the tick began.
    #[inline]
    pub fn get(&self, seat: Seat) -> (Vec2, Vec2) {
        let (batch, lane) = self.colours.get(seat);
        (read(&batch.impulse, lane), read(&batch.offset, lane))
    }

    #[inline(always)]
    pub fn warm<S: Simd>(&mut self, simd: S, nodes: &mut Nodes) {
        for batch in self.colours.each_mut().flatten() {
            let impulse = Wide::load(simd, &batch.impulse);
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let (unused, push) = gather(simd, &nodes.pushes, &batch.nodes[side]);
                let push = push + impulse * (load(simd, &batch.give[side]) * sign);
                scatter(&mut nodes.pushes, &batch.nodes[side], unused, push);
            }
        }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, motions: &mut [Motion], h: f32) {
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (tiny, rate) = (f32x8::splat(simd, TINY), 1.0 / h);
        for batches in self.colours.each_mut() {
            for batch in batches {
                let (a_moved, a_velocity) = gather(simd, motions, &batch.nodes[0]);
                let (b_moved, b_velocity) = gather(simd, motions, &batch.nodes[1]);
                let (a_give, b_give) = (load(simd, &batch.give[0]), load(simd, &batch.give[1]));
                let mass = one / at_least(a_give + b_give, f32x8::splat(simd, 1e-12));
                let offset = Wide::load(simd, &batch.offset) + (a_moved - b_moved);
                let distance = at_least(offset.dot(offset), tiny).sqrt();
                let (normal, reach) = (offset * (one / distance), load(simd, &batch.reach));
                let (gap, old) = (distance - reach, Wide::load(simd, &batch.impulse));

                let stopping = old - (a_velocity - b_velocity) * mass;
                let press = stopping.dot(normal) - at_least(gap, zero) * mass * rate;
                let press = at_least(press, zero);
                let grip = within(stopping.dot(normal.perp()), press * load(simd, &batch.friction));
                let impulse = normal * press + normal.perp() * grip;
                batch.impulse = impulse.lanes();

                let depth = at_least(-gap - reach * SLOP, zero);
                let ease = normal * (at_most(depth * EASING, reach * MOST_EASING) * mass);
                let change = impulse - old;
                scatter(
                    motions,
                    &batch.nodes[0],
                    a_moved + ease * a_give,
                    a_velocity + change * a_give,
                );
                scatter(
                    motions,
                    &batch.nodes[1],
                    b_moved - ease * b_give,
                    b_velocity - change * b_give,
                );
            }
        }
    }
}
