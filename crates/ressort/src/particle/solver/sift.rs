//! Keeps those candidates for contact that could meet within the tick.

use super::members::{MARGIN, Members, Spot};
use super::nodes::{GROUND, Motion};
use super::wide::{Lanes, TINY, WIDTH, Wide, at_least, at_most, gather, load};
use crate::lists::refill;
use fearless_simd::{f32x8, prelude::*, u32x8};

/// A disc is given no more contacts than this with others of its size. Only discs that overlap
/// each other, or that cross many in a tick, can be near so many.
const CROWD: u32 = 12;

/// The most corners, for each member, that tests for being inside a body may visit in a tick.
const MOST_CORNERS: u64 = 256;

/// The pairs from `first` on, as two columns. Past the end they repeat the last.
#[cfg_attr(optimised, inline(always))]
fn columns(pairs: &[[u32; 2]], first: usize) -> [Lanes<u32>; 2] {
    let eight: Lanes<[u32; 2]> = match pairs[first..].first_chunk() {
        Some(eight) => *eight,
        None => std::array::from_fn(|lane| pairs[(first + lane).min(pairs.len() - 1)]),
    };
    [eight.map(|pair| pair[0]), eight.map(|pair| pair[1])]
}

/// Moves the pairs from `first` on whose bits are set to the end of those that are `kept`.
#[cfg_attr(optimised, inline(always))]
fn keep(pairs: &mut [[u32; 2]], first: usize, bits: u64, kept: &mut usize) {
    for lane in 0..WIDTH.min(pairs.len() - first) {
        pairs[*kept] = pairs[first + lane];
        *kept += (bits >> lane & 1) as usize;
    }
}

/// Where along a line from the origin a point is nearest, from 0 to 1.
#[cfg_attr(optimised, inline(always))]
fn along<S: Simd>(point: Wide<S>, line: Wide<S>) -> f32x8<S> {
    let simd = point.0.simd;
    let along = point.dot(line) / at_least(line.dot(line), f32x8::splat(simd, TINY));
    at_most(at_least(along, f32x8::splat(simd, 0.0)), f32x8::splat(simd, 1.0))
}

/// Sifts the pairs that follow those already `sifted`.
#[cfg_attr(optimised, inline(always))]
pub fn discs<S: Simd>(
    simd: S,
    (pairs, sifted): (&mut Vec<[u32; 2]>, usize),
    spots: &[Spot],
    motions: &[Motion],
    dt: f32,
) {
    let mut kept = sifted;
    for first in (sifted..pairs.len()).step_by(WIDTH) {
        let [a, b] = columns(pairs, first);
        let ((from, first_size), (to, second_size)) =
            (gather(simd, spots, &a), gather(simd, spots, &b));
        let (u, v) = (gather(simd, motions, &a).1, gather(simd, motions, &b).1);
        // Either may be stopped dead by a third.
        let (relative, offset) = ((u - v) * f32x8::splat(simd, dt), to - from);
        let touching = (first_size.0 + second_size.0) * (1.0 + MARGIN);
        let reach = touching + at_least(u.dot(u), v.dot(v)).sqrt() * dt;
        // So the way of one past the other is known only as well as the slower is slow.
        let aside = offset - relative * along(offset, relative);
        let width = touching + at_most(u.dot(u), v.dot(v)).sqrt() * dt;
        let reach = at_least(reach, touching + relative.dot(relative).sqrt());
        let near =
            offset.dot(offset).simd_lt(reach * reach) & aside.dot(aside).simd_lt(width * width);
        keep(pairs, first, near.to_bitmask(), &mut kept);
    }
    pairs.truncate(kept);
}

/// Likewise; each pair is a particle and an edge.
#[cfg_attr(optimised, inline(always))]
pub fn on_edges<S: Simd>(
    simd: S,
    (pairs, sifted): (&mut Vec<[u32; 2]>, usize),
    members: &Members,
    motions: &[Motion],
    dt: f32,
) {
    let (zero, mut kept) = (f32x8::splat(simd, 0.0), sifted);
    for first in (sifted..pairs.len()).step_by(WIDTH) {
        let [points, edges] = columns(pairs, first);
        let (mut a, mut b, mut before) = ([0; WIDTH], [0; WIDTH], [0; WIDTH]);
        let mut foreign = [0.0; WIDTH];
        for lane in 0..WIDTH {
            let edge = &members.edges[edges[lane] as usize];
            ([a[lane], b[lane]], before[lane]) = (edge.ends, edge.before);
            foreign[lane] =
                f32::from(members.bodies.get(points[lane]) != members.bodies.get(a[lane]));
        }
        let ((point, size), velocity) =
            (gather(simd, &members.spots, &points), gather(simd, motions, &points).1);
        let ((from, a_size), u) = (gather(simd, &members.spots, &a), gather(simd, motions, &a).1);
        let ((to, b_size), v) = (gather(simd, &members.spots, &b), gather(simd, motions, &b).1);
        let (offset, edge) = (point - from, to - from);
        let along = along(offset, edge);
        let (away, theirs) = (offset - edge * along, u + (v - u) * along);
        let relative = velocity - theirs;
        let either =
            at_least(velocity.0.abs(), theirs.0.abs()) + at_least(velocity.1.abs(), theirs.1.abs());
        let (slip, stop) = ((relative.0.abs() + relative.1.abs()) * dt, either * (0.5 * dt));
        let radii = size.0 + at_most(a_size.0, b_size.0);
        let reach = radii * (1.0 + 2.0 * MARGIN) + slip + stop;

        // In a chain, a point that stays past an end is the business of the next edge. One that is
        // past both at a corner is left to the edge that starts there.
        let slide = radii * (2.0 * MARGIN) + slip + stop * load(simd, &foreign);
        let (squared, ahead) = (edge.dot(edge), offset.dot(edge));
        let (slide, back) =
            (slide * squared.sqrt(), from - gather(simd, &members.spots, &before).0);
        let early = ahead.simd_lt(-slide) & offset.dot(back).simd_lt(zero);
        let passed = (early | ahead.simd_gt(squared + slide))
            & u32x8::load_array(simd, before).simd_ne(GROUND);
        keep(
            pairs,
            first,
            (away.dot(away).simd_lt(reach * reach) & !passed).to_bitmask(),
            &mut kept,
        );
    }
    pairs.truncate(kept);
}

/// Drops pairs of discs that are in a crowd, so that contacts stay in step with members.
pub fn thin_discs(pairs: &mut Vec<[u32; 2]>, members: &Members, counts: &mut Vec<u32>) {
    if pairs.len() <= CROWD as usize / 2 * members.all.len() {
        return;
    }
    refill(counts, members.all.len(), 0);
    let mut kept = 0;
    // Those that touch already come first.
    for reach in [1.0 + MARGIN, f32::INFINITY] {
        let rest = kept..pairs.len();
        for at in rest {
            let ([a, b], [first, second]) =
                (pairs[at].map(|it| it as usize), pairs[at].map(|it| members.spot(it)));
            let reach = reach * (first.radius() + second.radius());
            if counts[a].max(counts[b]) < CROWD
                && first.origin().distance_squared(second.origin()) <= reach * reach
            {
                counts[a] += u32::from(2.0 * second.radius() >= first.radius());
                counts[b] += u32::from(2.0 * first.radius() >= second.radius());
                pairs.swap(kept, at);
                kept += 1;
            }
        }
    }
    pairs.truncate(kept);
}

/// Likewise for particles that are near a crowd of edges which are not much smaller.
pub fn thin_on_edges(pairs: &mut Vec<[u32; 2]>, members: &Members, counts: &mut Vec<u32>) {
    thin(pairs, members, counts, CROWD / 2, |point, edge| {
        4.0 * members.thickness(&members.edges[edge as usize]) >= members.spot(point).radius()
    });
}

/// Likewise for particles that are within the bounds of a crowd of bodies.
pub fn thin_in_rings(pairs: &mut Vec<[u32; 2]>, members: &Members, counts: &mut Vec<u32>) {
    thin(pairs, members, counts, CROWD / 3, |_, _| true);
    // Each test goes round a whole outline.
    let cost: u64 =
        pairs.iter().map(|pair| u64::from(members.rings[pair[1] as usize].outline)).sum();
    let (stride, mut at) = (cost.div_ceil(MOST_CORNERS * members.all.len() as u64), 0u64);
    if stride > 1 {
        pairs.retain(|_| {
            at += 1;
            at.is_multiple_of(stride)
        });
    }
}

/// If there are more than `most` pairs to a member, leaves each just so many of those that count.
fn thin(
    pairs: &mut Vec<[u32; 2]>,
    members: &Members,
    counts: &mut Vec<u32>,
    most: u32,
    counts_for: impl Fn(u32, u32) -> bool,
) {
    if pairs.len() > most as usize * members.all.len() {
        refill(counts, members.all.len(), 0);
        pairs.retain(|&[point, other]| {
            let counted = counts_for(point, other);
            counts[point as usize] += u32::from(counted);
            !counted || counts[point as usize] <= most
        });
    }
}
