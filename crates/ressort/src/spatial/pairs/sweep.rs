//! Finds the pairs within one strip.
//!
//! Boxes are ordered by where they start along the strip, and each learns its reach: the place
//! beyond which every box starts after it ends. A rough order by counting sort is enough, since
//! each box is tested in full against all within its reach, a vector at a time.

use super::at_least;
use super::cuts::Ruler;
use super::deal::Entry;
use crate::geometry::Rect;
use fearless_simd::prelude::*;

/// Boxes tested between two looks at the reach. A multiple of every SIMD width.
const BLOCK: usize = 16;
/// Pairs held in vector form before they are moved to the output.
const BATCH: usize = 512;

/// Least x and y, then greatest x and y.
type Corners = [f32; 4];

/// A strip's boxes in order, as columns.
#[derive(Clone, Default)]
pub(super) struct Sweep {
    /// Each part of `Corners`, padded by a block of boxes that overlap nothing.
    columns: [Vec<f32>; 4],
    entries: Vec<u32>,
    reach: Vec<u32>,
    /// The boxes as they came, with the first and last slot of each.
    loaded: Vec<Corners>,
    spans: Vec<[u32; 2]>,
    slot_ends: Vec<u32>,
    order: Vec<u32>,
    found: [Vec<u32>; 2],
}

impl Sweep {
    /// Orders the strip along the axis on which its boxes cover less. Gives the tests needed.
    #[inline(always)]
    pub fn order_roughly(&mut self, boxes: &[Rect], strip: &[Entry]) -> u64 {
        let slots = strip.len().min(Ruler::MOST_SLOTS);
        let (axis, ruler) = self.load(boxes, strip, slots);
        let spans = at_least(&mut self.spans, strip.len());
        for (span, &[left, top, right, bottom]) in spans.iter_mut().zip(&self.loaded) {
            let ends = if axis == 0 { [left, right] } else { [top, bottom] };
            *span = [ruler.slot(ends[0]), ruler.slot(ends[1])];
        }

        let cursors = at_least(&mut self.slot_ends, slots);
        cursors.fill(0);
        spans.iter().for_each(|&[first, _]| cursors[first as usize] += 1);
        let mut total = 0;
        for cursor in &mut *cursors {
            total += std::mem::replace(cursor, total);
        }
        let order = at_least(&mut self.order, strip.len());
        for (source, &[first, _]) in spans.iter().enumerate() {
            let cursor = &mut cursors[first as usize];
            order[*cursor as usize] = source as u32;
            *cursor += 1;
        }

        self.reach.resize(strip.len(), 0);
        for (reach, &source) in self.reach.iter_mut().zip(&*order) {
            *reach = cursors[spans[source as usize][1] as usize];
        }
        self.lay_out(strip);
        self.test_count()
    }

    /// Orders the loaded strip by comparison, on the better axis. This is for boxes that no cut
    /// parts: either they do overlap, or they are flat and lie on one line or point.
    pub fn order_exactly(&mut self, strip: &[Entry]) {
        let tests_along_y = self.sort_along(1);
        if self.sort_along(0) > tests_along_y {
            self.sort_along(1);
        }
        self.lay_out(strip);
    }

    /// Appends the pairs. They come by place in the order, so the SIMD width does not show.
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, pairs: &mut Vec<[u32; 2]>) {
        let padded = self.reach.len() + BLOCK;
        let [left, top, right, bottom] = self.columns.each_ref().map(|column| &column[..padded]);
        let entries = &self.entries[..padded];
        let [owners, others] = self.found.each_mut().map(|found| at_least(found, BATCH + BLOCK));
        let mut found = 0;
        for (place, &reach) in self.reach.iter().enumerate() {
            let (own_left, own_top) = (left[place], top[place]);
            let (own_right, own_bottom) = (right[place], bottom[place]);
            let owner = S::u32s::splat(simd, entries[place]);
            let guest_bits = owner & !Entry::INDEX_BITS;
            let mut block = place + 1;
            loop {
                for part in 0..BLOCK / S::u32s::LEN {
                    let lanes = block + part * S::u32s::LEN..block + (part + 1) * S::u32s::LEN;
                    let other = S::u32s::from_slice(simd, &entries[lanes.clone()]);
                    let hit = S::f32s::from_slice(simd, &left[lanes.clone()]).simd_lt(own_right)
                        & S::f32s::from_slice(simd, &top[lanes.clone()]).simd_lt(own_bottom)
                        & S::f32s::from_slice(simd, &right[lanes.clone()]).simd_gt(own_left)
                        & S::f32s::from_slice(simd, &bottom[lanes]).simd_gt(own_top)
                        & (other & guest_bits).simd_eq(0);
                    owner.store_slice(&mut owners[found..found + S::u32s::LEN]);
                    other.compress(hit).store_slice(&mut others[found..found + S::u32s::LEN]);
                    found += hit.to_bitmask().count_ones() as usize;
                }
                if found > BATCH {
                    append(&owners[..found], others, pairs);
                    found = 0;
                }
                block += BLOCK;
                if block >= reach as usize {
                    break;
                }
            }
        }
        append(&owners[..found], others, pairs);
    }

    /// Copies the strip's boxes, and picks the axis and the ruler to order them by.
    #[inline(always)]
    fn load(&mut self, boxes: &[Rect], strip: &[Entry], slots: usize) -> (usize, Ruler) {
        use glam::Vec2;
        let (mut low, mut high, mut cover) = (Vec2::MAX, Vec2::MIN, Vec2::ZERO);
        for (corners, entry) in at_least(&mut self.loaded, strip.len()).iter_mut().zip(strip) {
            let rect = &boxes[entry.index()];
            *corners = [rect.min.x, rect.min.y, rect.max().x, rect.max().y];
            (low, high, cover) = (low.min(rect.min), high.max(rect.min), cover + rect.size);
        }
        let (range, cover) = ((high - low).as_dvec2(), cover.as_dvec2());
        let (crowding_x, crowding_y) = (cover.x * range.y, cover.y * range.x);
        let axis = usize::from((crowding_y, range.x) < (crowding_x, range.y));
        (axis, Ruler::new(low[axis], high[axis], slots))
    }

    fn sort_along(&mut self, axis: usize) -> u64 {
        let (loaded, order) = (&self.loaded, &mut self.order[..self.reach.len()]);
        let start = |source: u32| loaded[source as usize][axis];
        order.sort_unstable_by(|&a, &b| start(a).total_cmp(&start(b)).then(a.cmp(&b)));
        for (reach, &source) in self.reach.iter_mut().zip(&*order) {
            let end = loaded[source as usize][axis + 2];
            *reach = order.partition_point(|&other| start(other) < end) as u32;
        }
        self.test_count()
    }

    #[inline(always)]
    fn test_count(&self) -> u64 {
        self.reach.iter().zip(1..).map(|(reach, next)| u64::from(reach.saturating_sub(next))).sum()
    }

    /// Fills the columns in `order`.
    #[inline(always)]
    fn lay_out(&mut self, strip: &[Entry]) {
        let count = strip.len();
        let [left, top, right, bottom] =
            self.columns.each_mut().map(|column| at_least(column, count + BLOCK));
        left[count..].fill(f32::INFINITY);
        let entries = at_least(&mut self.entries, count + BLOCK);
        let (loaded, order) = (&self.loaded[..count], &self.order[..count]);
        for place in 0..count {
            let source = order[place] as usize;
            [left[place], top[place], right[place], bottom[place]] = loaded[source];
            entries[place] = strip[source].0;
        }
    }
}

#[inline(always)]
fn append(owners: &[u32], others: &[u32], pairs: &mut Vec<[u32; 2]>) {
    pairs.extend(owners.iter().zip(others).map(|(owner, other)| {
        let (a, b) = (owner & Entry::INDEX_BITS, other & Entry::INDEX_BITS);
        [a.min(b), a.max(b)]
    }));
}
