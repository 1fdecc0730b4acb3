//! Contacts between two particles, eight at a time.
//!
//! A contact that is still open allows just the approach that closes it, so nothing fast is missed.
//! Pairs are kept from tick to tick, with their impulses, until some member has used up its margin.

use super::Tick;
use super::colours::{Colours, Seat};
use super::members::{LIVELY, MARGIN, Member, Members, PAIRED, STRIKES, Spot, Survey, VISITOR};
use super::memory::{ContactKey, Kept, Pairs, name_pair};
use super::nodes::{GROUND, Motion, Nodes};
use super::recall::Recall;
use super::strikes::{Source, Strike};
use super::wide::{
    Lanes, TINY, WIDTH, Wide, at_least, at_most, gather, lanes_of, load, read, scatter,
    scatter_add, sums, within, write,
};
use crate::lists::{append, replace};
use crate::particle::link::NONE;
use crate::scalar::Bounded;
use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;

/// Of the radii: overlap that is left, so that a resting contact stays closed.
pub const SLOP: f32 = 0.002;
/// The share of an overlap that a substep takes out, and the most, as a share of the radii.
pub const EASING: f32 = 0.4;
pub const MOST_EASING: f32 = 0.1;
/// The share of its radius that a member may move before pairs are found again.
const LEEWAY: f32 = 0.8 * MARGIN;
/// A load is spread over at least this many members, so that one heavy ball slows no large world.
const LEAST_PILE: usize = 256;

#[derive(Clone, Copy)]
struct Batch {
    pairs: u32,
    friction: u32,
}

/// The pairs that are awake. All else about them is read from their members in each substep, which
/// costs less than the memory to keep it would.
#[derive(Default)]
pub struct Discs {
    batches: Vec<Batch>,
    /// Batches in a row share one, if their discs are alike.
    frictions: Vec<Lanes>,
    /// How far the impulses of a substep would move their discs, in diameters, for each disc.
    pub load: f32,
}

impl Kept {
    /// Whether its pairs are still all that could meet.
    pub(super) fn is_settled(&self, tick: &Tick, members: &Members, nodes: &Nodes) -> bool {
        let mut all = self.searched.iter().zip(&members.spots).zip(&nodes.motions);
        self.searched.len() == members.particles
            && all.all(|((&searched, spot), motion)| {
                let (moved, travel) = (spot.origin() - searched, motion.velocity() * tick.dt);
                let leeway = LEEWAY * spot.radius();
                moved.length_squared().at_least((moved + travel).length_squared())
                    <= leeway * leeway
            })
    }

    pub(super) fn forget_pairs(&mut self) {
        self.slots.clear();
        self.searched.clear();
        self.pairs.clear();
        self.presses.retain(|press| press.1.kind() != ContactKey::PARTICLE);
    }

    /// Takes these pairs for its own. Those that it had before keep their impulses.
    pub(super) fn seat(
        &mut self,
        tick: &Tick,
        members: &Members,
        pairs: &[[u32; 2]],
        (recall, colours): (&mut Recall, &mut Colours),
    ) {
        // A patch with edges is searched in every tick anyway.
        if pairs.is_empty() && !members.edges.is_empty() {
            return self.forget_pairs();
        }
        let handed_on = self.presses.iter().filter(|press| press.1.kind() == ContactKey::PARTICLE);
        recall.clear(WIDTH * self.pairs.len() + handed_on.clone().count());
        self.each_pair(|press| recall.insert(press));
        handed_on.for_each(|&press| recall.insert(press));
        self.presses.retain(|press| press.1.kind() != ContactKey::PARTICLE);

        let particles = &members.all[..members.particles];
        let slot = |it: &Member| {
            if it.index == NONE || it.is(VISITOR) { NONE } else { it.slot(tick) }
        };
        replace(&mut self.slots, particles.iter().map(slot));
        replace(&mut self.searched, members.spots[..particles.len()].iter().map(|it| it.origin()));
        colours.clear(particles.len());
        colours.seat_pairs(pairs, &mut self.pairs);
        let slots = &self.slots[..];
        for Pairs { nodes: [first, second], impulse } in &mut self.pairs {
            for lane in 0..WIDTH {
                let (owner, key, sign) =
                    name_pair(slots[first[lane] as usize], slots[second[lane] as usize]);
                write(impulse, lane, recall.get(owner, key) * sign);
            }
        }
    }

    pub(super) fn mark_paired(&self, members: &mut Members) {
        members.all.iter_mut().for_each(|member| member.marks &= !PAIRED);
        for &node in self.pairs.iter().flat_map(|pairs| pairs.nodes.as_flattened()) {
            members.all[node as usize].marks |= PAIRED;
        }
        members.all[GROUND as usize].marks &= !PAIRED;
    }

    /// The two members of each pair.
    pub(super) fn members(&self) -> impl Iterator<Item = [u32; 2]> {
        let lanes = |it: &Pairs| it.nodes[0].into_iter().zip(it.nodes[1]).map(<[u32; 2]>::from);
        self.pairs.iter().flat_map(lanes).filter(|pair| pair[0] != GROUND)
    }
}

impl Discs {
    pub fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    pub fn clear(&mut self) {
        self.batches.clear();
        self.frictions.clear();
        self.load = 0.0;
    }

    /// Measures the pairs, and starts the nodes from their impulses. Lists in `doubtful` those that
    /// `look_closer` must see.
    #[cfg_attr(optimised, inline(always))]
    pub fn fill<S: Simd>(
        &mut self,
        simd: S,
        (tick, members, survey): (&Tick, &Members, &Survey),
        all: &[Pairs],
        nodes: &mut Nodes,
        doubtful: &mut Vec<Seat>,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let (strikes, least) = (survey.marks & STRIKES != 0, 0.5 * Strike::least(tick));
        let (alike, mut loads) = (members.frictions.stored().is_empty(), zero);
        for (number, pairs) in (0..).zip(all) {
            let [first, second] = &pairs.nodes;
            let (a, Wide(a_radius, a_give)) = gather(simd, &members.spots, first);
            let (b, Wide(b_radius, b_give)) = gather(simd, &members.spots, second);
            let (offset, reach, give) = (a - b, a_radius + b_radius, a_give + b_give);
            let movable = give.simd_gt(zero);
            if movable.all_false() {
                continue;
            }
            if !alike || self.frictions.is_empty() {
                let [a, b] = pairs.nodes.map(|side| side.map(|it| members.frictions.get(it)));
                let friction = (load(simd, &a) * load(simd, &b)).sqrt().to_array();
                if self.frictions.last() != Some(&friction) {
                    append(&mut self.frictions, friction);
                }
            }
            let impulse = Wide::load(simd, &pairs.impulse);
            loads += movable.select(impulse.dot(impulse).sqrt() * give / reach, zero);
            scatter_add(&mut nodes.pushes, first, impulse * a_give);
            scatter_add(&mut nodes.pushes, second, impulse * -b_give);

            let closing =
                gather(simd, &nodes.motions, second).1 - gather(simd, &nodes.motions, first).1;
            let (squared, approach) = (offset.dot(offset), closing.dot(offset));
            let fast = (closing.dot(closing) * (tick.h * tick.h)).simd_gt(reach * reach);
            let mut odd = fast | squared.simd_eq(zero);
            if strikes {
                let strike = (approach * approach.abs()).simd_ge(squared * (0.99 * least * least));
                let lively = f32x8::splat(simd, f32::from(survey.marks & LIVELY != 0));
                odd |= impulse.dot(impulse).simd_eq(zero) & (strike | lively.simd_gt(zero));
            }
            let lanes = lanes_of((odd & movable).to_bitmask());
            doubtful.extend(lanes.map(|lane| Seat::new(self.batches.len(), lane)));
            let friction = self.frictions.len() as u32 - 1;
            append(&mut self.batches, Batch { pairs: number, friction });
        }
        let discs = members.all.iter().filter(|it| it.is(PAIRED) & it.works()).count();
        let discs = discs.max(members.all.len().min(LEAST_PILE));
        self.load = sums([loads, zero, zero, zero])[0] * tick.h / discs as f32;
    }

    /// Sees to a pair that is fast, that may strike, or that lies on one point.
    pub fn look_closer(
        &self,
        seat: Seat,
        (tick, members): (&Tick, &Members),
        all: &[Pairs],
        nodes: &mut Nodes,
    ) -> Option<Strike> {
        let (pair @ [i, j], impulse) = self.get(all, seat);
        let mut offset = members.offset(nodes, pair);
        let reach = members.spot(i).radius() + members.spot(j).radius();
        if offset.length_squared() == 0.0 {
            // Any direction will do, if it is not the same for all.
            offset = Vec2::new((i % 7) as f32 - 2.5, (j % 5) as f32 - 2.0) * (1e-3 * reach);
            let (free, way) = if members.spot(i).give() > 0.0 { (i, offset) } else { (j, -offset) };
            nodes.motions[free as usize].shift(way);
        }
        // The first half drift is unchecked, and must not take one through the other.
        let velocity = nodes.velocity(i) - nodes.velocity(j);
        let closing = velocity * (-0.5 * tick.h);
        if closing.length_squared() > 0.25 * reach * reach
            && closing.dot(offset) > offset.length_squared() - reach * offset.length()
        {
            for node in pair.into_iter().filter(|&it| members.spot(it).give() > 0.0) {
                let velocity = nodes.velocity(node);
                nodes.motions[node as usize] = Motion::new(velocity * (-0.5 * tick.h), velocity);
            }
        }
        let strikes = members.get(i).is(STRIKES) | members.get(j).is(STRIKES);
        let motion =
            (strikes && impulse == Vec2::ZERO).then(|| (velocity, offset.normalize_or_zero()));
        Strike::new(tick, members, Source::Discs(seat), pair, motion?, 0.0)
    }

    /// The members of one contact and its impulse.
    #[inline]
    pub fn get(&self, all: &[Pairs], seat: Seat) -> ([u32; 2], Vec2) {
        let (batch, lane) = (&self.batches[seat.batch()], seat.lane());
        let Pairs { nodes, impulse } = &all[batch.pairs as usize];
        ([nodes[0][lane], nodes[1][lane]], read(impulse, lane))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn solve<S: Simd>(
        &self,
        simd: S,
        all: &mut [Pairs],
        (spots, motions): (&[Spot], &mut [Motion]),
        h: f32,
    ) {
        // Of one length, so that a node is checked against it once.
        let count = spots.len().min(motions.len());
        let (spots, motions) = (&spots[..count], &mut motions[..count]);
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (tiny, rate) = (f32x8::splat(simd, TINY), 1.0 / h);
        for batch in &self.batches {
            let pairs = &mut all[batch.pairs as usize];
            let (a, Wide(a_radius, a_give)) = gather(simd, spots, &pairs.nodes[0]);
            let (a_moved, a_velocity) = gather(simd, motions, &pairs.nodes[0]);
            let (b, Wide(b_radius, b_give)) = gather(simd, spots, &pairs.nodes[1]);
            let (b_moved, b_velocity) = gather(simd, motions, &pairs.nodes[1]);
            let (give, reach) = (a_give + b_give, a_radius + b_radius);
            let mass = give.simd_gt(zero).select(one / give, zero);
            let offset = (a - b) + (a_moved - b_moved);
            let distance = at_least(offset.dot(offset), tiny).sqrt();
            let normal = offset * (one / distance);
            let (gap, old) = (distance - reach, Wide::load(simd, &pairs.impulse));

            let stopping = old - (a_velocity - b_velocity) * mass;
            let press = stopping.dot(normal) - at_least(gap, zero) * mass * rate;
            let press = at_least(press, zero);
            let friction = load(simd, &self.frictions[batch.friction as usize]);
            let grip = within(normal.cross(stopping), press * friction);
            let impulse =
                Wide(normal.0 * press - normal.1 * grip, normal.1 * press + normal.0 * grip);
            pairs.impulse = impulse.lanes();

            let depth = at_least(reach * (1.0 - SLOP) - distance, zero);
            let ease = normal * (at_most(depth * EASING, reach * MOST_EASING) * mass);
            let change = impulse - old;
            scatter(
                motions,
                &pairs.nodes[0],
                a_moved + ease * a_give,
                a_velocity + change * a_give,
            );
            scatter(
                motions,
                &pairs.nodes[1],
                b_moved - ease * b_give,
                b_velocity - change * b_give,
            );
        }
    }
}
