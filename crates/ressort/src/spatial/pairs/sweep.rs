//! Finds the pairs within one strip.
//!
//! Boxes are ordered by where they start along the strip, and each learns its reach: the place
//! beyond which every box starts after it ends. A rough order by counting sort is enough, since
//! each box is tested in full against all within its reach, a vector at a time.

use super::sample::{Ruler, Sample};
use super::strip::{INDEX_BITS, Strip};
use super::{counts_to_starts, grown_to};
use crate::geometry::Rect;
use fearless_simd::prelude::*;

/// Boxes tested between two looks at the reach. A multiple of every SIMD width.
const BLOCK: usize = 16;
/// Pairs held in vector form before they are moved to the output.
const BATCH: usize = 512;
/// Up to this many boxes are tested against each other sooner than they are ordered.
const TOO_FEW_TO_ORDER: usize = 64;
const SAMPLES: usize = 24;
/// More boxes of its own size than can meet one box, unless they overlap each other deeply.
const CROWD: usize = 24;

/// A strip's order, and the buffers for making and sweeping it.
#[derive(Clone, Default)]
pub(super) struct Sweep {
    /// The box at each place, and its reach.
    order: Vec<u32>,
    reach: Vec<u32>,
    sample: Sample,
    /// The first and last slot of each box.
    spans: Vec<[u32; 2]>,
    slot_ends: Vec<u32>,
    sorted_starts: Vec<(f32, u32)>,
    /// Left, top, right and bottom by place, padded by a block of boxes that overlap nothing.
    columns: [Vec<f32>; 4],
    tags: Vec<u32>,
    found: [Vec<u32>; 2],
    /// A box stops looking once it is in a crowd.
    pub thins: bool,
}

impl Sweep {
    /// Orders the boxes by slot, and gives the number of tests that a sweep would take.
    #[cfg_attr(optimised, inline(always))]
    pub fn order_roughly(&mut self, rects: &[Rect]) -> u64 {
        self.order.resize(rects.len(), 0);
        self.reach.resize(rects.len(), 0);
        let (order, reach) = (&mut self.order[..], &mut self.reach[..]);
        if rects.len() <= TOO_FEW_TO_ORDER {
            order.iter_mut().zip(0..).for_each(|(source, place)| *source = place);
            reach.fill(rects.len() as u32);
            return self.test_count();
        }
        let slots = rects.len().min(Ruler::MOST_SLOTS);
        self.sample.draw(rects, SAMPLES);
        let ruler = self.sample.least_crowded_ruler(slots);
        let spans = grown_to(&mut self.spans, rects.len());
        spans.iter_mut().zip(rects).for_each(|(span, rect)| *span = ruler.span(rect));

        let cursors = grown_to(&mut self.slot_ends, slots);
        cursors.fill(0);
        spans.iter().for_each(|&[first, _]| cursors[first as usize] += 1);
        counts_to_starts(cursors);
        for (source, &[first, last]) in spans.iter().enumerate() {
            let place = cursors[first as usize] as usize;
            cursors[first as usize] += 1;
            (order[place], reach[place]) = (source as u32, last);
        }
        reach.iter_mut().for_each(|last_slot| *last_slot = cursors[*last_slot as usize]);
        self.test_count()
    }

    /// Orders them again by comparison, on an axis that takes `affordable` tests or else the
    /// better one. This is for boxes that no cut parts: either they do overlap, or they are flat
    /// and lie on one line or point.
    pub fn order_exactly(&mut self, rects: &[Rect], affordable: u64) {
        let tests_along_x = self.sort_along(rects, 0);
        if tests_along_x > affordable && self.sort_along(rects, 1) > tests_along_x {
            self.sort_along(rects, 0);
        }
    }

    /// Appends the pairs. They come by place in the order, so the SIMD width does not show.
    #[cfg_attr(optimised, inline(always))]
    pub fn find<S: Simd>(&mut self, simd: S, strip: Strip, pairs: &mut Vec<[u32; 2]>) {
        self.lay_out(strip);
        let padded = self.reach.len() + BLOCK;
        let [left, top, right, bottom] = self.columns.each_ref().map(|column| &column[..padded]);
        let tags = &self.tags[..padded];
        let [owners, others] = self.found.each_mut().map(|found| grown_to(found, BATCH + BLOCK));
        let mut found = 0;
        for (place, &reach) in self.reach.iter().enumerate() {
            let (own_left, own_top) = (left[place], top[place]);
            let (own_right, own_bottom) = (right[place], bottom[place]);
            let owner = S::u32s::splat(simd, tags[place]);
            let guest_bits = owner & !INDEX_BITS;
            let (mut block, mut met) = (place + 1, 0);
            let (mut counted, mut alike) = (block, 0);
            loop {
                let before = found;
                for part in 0..BLOCK / S::u32s::LEN {
                    let lanes = block + part * S::u32s::LEN..block + (part + 1) * S::u32s::LEN;
                    let other = S::u32s::from_slice(simd, &tags[lanes.clone()]);
                    let hit = S::f32s::from_slice(simd, &left[lanes.clone()]).simd_lt(own_right)
                        & S::f32s::from_slice(simd, &top[lanes.clone()]).simd_lt(own_bottom)
                        & S::f32s::from_slice(simd, &right[lanes.clone()]).simd_gt(own_left)
                        & S::f32s::from_slice(simd, &bottom[lanes]).simd_gt(own_top)
                        & (other & guest_bits).simd_eq(0);
                    owner.store_slice(&mut owners[found..found + S::u32s::LEN]);
                    other.compress(hit).store_slice(&mut others[found..found + S::u32s::LEN]);
                    found += hit.to_bitmask().count_ones() as usize;
                }
                met += found - before;
                if found > BATCH {
                    append(&owners[..found], others, pairs);
                    found = 0;
                }
                block += BLOCK;
                if block >= reach as usize {
                    break;
                }
                if met >= CROWD && self.thins {
                    // From the first on: guests that it has met in another strip are a crowd too.
                    alike += count_alike([left, top, right, bottom], place, counted..block);
                    counted = block;
                    if alike >= CROWD {
                        break;
                    }
                }
            }
        }
        append(&owners[..found], others, pairs);
    }

    fn sort_along(&mut self, rects: &[Rect], axis: usize) -> u64 {
        let starts = &mut self.sorted_starts;
        starts.clear();
        starts.extend(rects.iter().map(|rect| rect.min[axis]).zip(0..));
        starts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (place, &(start, source)) in starts.iter().enumerate() {
            let end = rects[source as usize].max()[axis];
            let reach = if end > start { starts.partition_point(|other| other.0 < end) } else { 0 };
            (self.order[place], self.reach[place]) = (source, reach as u32);
        }
        self.test_count()
    }

    #[cfg_attr(optimised, inline(always))]
    fn test_count(&self) -> u64 {
        self.reach.iter().zip(1..).map(|(reach, next)| u64::from(reach.saturating_sub(next))).sum()
    }

    /// Fills the columns in `order`.
    #[cfg_attr(optimised, inline(always))]
    fn lay_out(&mut self, strip: Strip) {
        let count = strip.len();
        let [left, top, right, bottom] =
            self.columns.each_mut().map(|column| grown_to(column, count + BLOCK));
        left[count..].fill(f32::INFINITY);
        let tags = &mut grown_to(&mut self.tags, count + BLOCK)[..count];
        let (left, top) = (&mut left[..count], &mut top[..count]);
        let (right, bottom) = (&mut right[..count], &mut bottom[..count]);
        for (place, &source) in self.order[..count].iter().enumerate() {
            let rect = strip.rects[source as usize];
            (left[place], top[place]) = rect.min.into();
            (right[place], bottom[place]) = rect.max().into();
            tags[place] = strip.tags[..count][source as usize];
        }
    }
}

/// How many of `others` overlap the box at `own`, and are not much smaller.
#[cold]
fn count_alike(columns: [&[f32]; 4], own: usize, others: std::ops::Range<usize>) -> usize {
    let alike_along = |other: usize, axis: usize| {
        let (start, end) = (columns[axis], columns[axis + 2]);
        start[other] < end[own]
            && end[other] > start[own]
            && 3.0 * (end[other] - start[other]) > end[own] - start[own]
    };
    others.filter(|&other| alike_along(other, 0) && alike_along(other, 1)).count()
}

#[cfg_attr(optimised, inline(always))]
fn append(owners: &[u32], others: &[u32], pairs: &mut Vec<[u32; 2]>) {
    pairs.extend(owners.iter().zip(others).map(|(owner, other)| {
        let (a, b) = (owner & INDEX_BITS, other & INDEX_BITS);
        [a.min(b), a.max(b)]
    }));
}
