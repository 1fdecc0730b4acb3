//! Contacts between two particles, eight at a time.
//!
//! Contacts are coloured so that no two of a colour share a particle. A contact that is still open
//! allows just the approach that closes it, so nothing fast is missed.

use super::Tick;
use super::members::Members;
use super::memory::Key;
use super::near::refill;
use super::nodes::{GROUND, Motion, Nodes};
use super::strikes::{Source, Strike};
use super::wide::{Lanes, TINY, Wide, at_least, at_most, gather, load, scatter, within};
use crate::particle::link::WIDTH;
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

/// Of the radii: overlap that is left, so that a resting contact stays closed.
pub const SLOP: f32 = 0.002;
/// The share of an overlap that a substep takes out, and the most, as a share of the radii.
pub const EASING: f32 = 0.4;
pub const MOST_EASING: f32 = 0.1;
/// Contacts that find no colour go here, one to a batch.
const OVERFLOW: usize = u32::BITS as usize;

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
struct Colour {
    batches: Vec<Batch>,
    /// The members of each lane that is filled.
    pairs: Vec<[u32; 2]>,
}

#[derive(Default)]
pub struct Discs {
    colours: Vec<Colour>,
    /// For each member, the colours of its contacts.
    used: Vec<u32>,
}

#[inline]
fn read(pair: &[Lanes; 2], lane: usize) -> Vec2 {
    Vec2::new(pair[0][lane], pair[1][lane])
}

impl Discs {
    pub fn is_empty(&self) -> bool {
        self.colours.iter().all(|colour| colour.pairs.is_empty())
    }

    pub fn fill(
        &mut self,
        tick: Tick,
        members: &Members,
        pairs: &[[u32; 2]],
        strikes: &mut Vec<Strike>,
    ) {
        self.colours.resize_with(OVERFLOW + 1, Colour::default);
        for colour in &mut self.colours {
            colour.batches.clear();
            colour.pairs.clear();
        }
        refill(&mut self.used, if pairs.is_empty() { 0 } else { members.all.len() }, 0);
        for &pair in pairs {
            let [i, j] = pair.map(|number| number as usize);
            let (a, b) = (&members.all[i], &members.all[j]);
            if a.node == GROUND || a.give + b.give == 0.0 {
                continue;
            }
            let hue = (self.used[i] | self.used[j]).trailing_ones();
            let bit = 1u32.checked_shl(hue).unwrap_or(0);
            self.used[i] |= bit;
            self.used[j] |= bit;
            let (hue, colour) = (hue as usize, &mut self.colours[hue as usize]);
            let at = colour.pairs.len();
            let (batch, lane) = place(hue, at);
            colour.pairs.push(pair);
            if lane == 0 {
                colour.batches.push(Batch::default());
            }
            let (batch, reach) = (&mut colour.batches[batch], a.radius + b.radius);
            let mut offset = a.origin - b.origin;
            if offset == Vec2::ZERO {
                // Any direction will do, if it is not the same for all.
                offset = Vec2::new((i % 7) as f32 - 2.5, (j % 5) as f32 - 2.0) * (1e-3 * reach);
            }
            let impulse = tick.store.memory.force(a.slot, Key::new(Key::PARTICLE, b.slot)) * tick.h;
            (batch.nodes[0][lane], batch.nodes[1][lane]) = (a.node, b.node);
            (batch.give[0][lane], batch.give[1][lane]) = (a.give, b.give);
            (batch.offset[0][lane], batch.offset[1][lane]) = offset.into();
            (batch.impulse[0][lane], batch.impulse[1][lane]) = impulse.into();
            (batch.reach[lane], batch.friction[lane]) = (reach, (a.friction * b.friction).sqrt());
            if (a.strikes | b.strikes) && impulse == Vec2::ZERO {
                let way = offset.normalize_or_zero();
                let source = Source::Discs(hue as u32, at as u32);
                strikes.extend(Strike::between(&tick, members, source, pair, way));
            }
        }
    }

    /// Visits the members and the impulse of each contact that has one.
    #[inline]
    pub fn each_impulse(&self, mut visit: impl FnMut([u32; 2], Vec2)) {
        for (hue, colour) in self.colours.iter().enumerate() {
            for (at, &pair) in colour.pairs.iter().enumerate() {
                let (batch, lane) = place(hue, at);
                let impulse = read(&colour.batches[batch].impulse, lane);
                if impulse != Vec2::ZERO {
                    visit(pair, impulse);
                }
            }
        }
    }

    /// The impulse of one contact, and its offset as the tick began.
    #[inline]
    pub fn get(&self, hue: u32, at: u32) -> (Vec2, Vec2) {
        let (batch, lane) = place(hue as usize, at as usize);
        let batch = &self.colours[hue as usize].batches[batch];
        (read(&batch.impulse, lane), read(&batch.offset, lane))
    }

    #[inline(always)]
    pub fn warm<S: Simd>(&self, simd: S, nodes: &mut Nodes) {
        for batch in self.colours.iter().flat_map(|colour| &colour.batches) {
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
        for colour in &mut self.colours {
            for batch in &mut colour.batches {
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

/// The batch and the lane of a colour's contact.
#[inline]
fn place(hue: usize, at: usize) -> (usize, usize) {
    if hue == OVERFLOW { (at, 0) } else { (at / WIDTH, at % WIDTH) }
}
