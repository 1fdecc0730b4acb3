//! Deals boxes to the strips that they touch, by a counting sort.

use super::at_least;
use super::cuts::Cuts;
use crate::geometry::Rect;

/// A box in a strip: its index, and a bit for each axis on which it is a guest.
///
/// A guest started in an earlier strip. Two guests on one axis have met before, so a pair counts
/// only where its entries share no guest bit.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry(pub u32);

impl Entry {
    pub const LIMIT: usize = 1 << 30;
    pub const INDEX_BITS: u32 = Self::LIMIT as u32 - 1;

    #[inline(always)]
    pub fn range(first: usize, count: usize) -> impl Iterator<Item = Self> {
        (first as u32..(first + count) as u32).map(Self)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & Self::INDEX_BITS) as usize
    }

    fn guest_on(self, axis: usize) -> Self {
        Self(self.0 | (Self::LIMIT as u32) << axis)
    }
}

/// Some boxes, grouped by strip.
#[derive(Clone, Default)]
pub(super) struct Deal {
    entries: Vec<Entry>,
    /// Where each strip ends in `entries`.
    ends: Vec<usize>,
    /// The first and last slot of each box.
    spans: Vec<[u32; 2]>,
    /// Each box and the strip it starts in.
    homes: Vec<(Entry, u32)>,
    /// The boxes in more than one strip.
    crossers: Vec<(Entry, [u32; 2])>,
}

impl Deal {
    /// Deals `entries`, whose boxes are `rects`.
    #[inline(always)]
    pub fn fill<'a>(
        &mut self,
        cuts: &Cuts,
        rects: impl ExactSizeIterator<Item = &'a Rect>,
        entries: impl Iterator<Item = Entry>,
    ) {
        let (axis, ruler) = (cuts.plan.axis, cuts.plan.ruler);
        let spans = at_least(&mut self.spans, rects.len());
        for (span, rect) in spans.iter_mut().zip(rects) {
            let ends =
                if axis == 0 { [rect.min.x, rect.max().x] } else { [rect.min.y, rect.max().y] };
            *span = [ruler.slot(ends[0]), ruler.slot(ends[1])];
        }

        self.ends.clear();
        self.ends.resize(cuts.strip_count(), 0);
        let (cursors, strip_of_slot) = (&mut self.ends[..], &cuts.plan.strip_of_slot[..]);
        let crossers = at_least(&mut self.crossers, spans.len());
        let mut crosser_count = 0;
        let homes = at_least(&mut self.homes, spans.len());
        for ((span, entry), home) in spans.iter().zip(entries).zip(&mut *homes) {
            let [first, last] = span.map(|slot| u32::from(strip_of_slot[slot as usize]));
            *home = (entry, first);
            cursors[first as usize] += 1;
            // Always written and sometimes kept: a branch here could not be predicted.
            crossers[crosser_count] = (entry, [first, last]);
            crosser_count += usize::from(last > first);
        }
        let crossers = &crossers[..crosser_count];
        for &(_, [first, last]) in crossers {
            (first + 1..last + 1).for_each(|strip| cursors[strip as usize] += 1);
        }

        let mut total = 0;
        for cursor in &mut *cursors {
            total += std::mem::replace(cursor, total);
        }
        let dealt = at_least(&mut self.entries, total);
        let mut place = |entry, strip: u32| {
            let cursor = &mut cursors[strip as usize];
            dealt[*cursor] = entry;
            *cursor += 1;
        };
        homes.iter().for_each(|&(entry, strip)| place(entry, strip));
        for &(entry, [first, last]) in crossers {
            (first + 1..last + 1).for_each(|strip| place(entry.guest_on(axis), strip));
        }
    }

    pub fn strip(&self, number: usize) -> &[Entry] {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start..self.ends[number]]
    }

    pub fn strips(&self) -> impl Iterator<Item = &[Entry]> {
        (0..self.ends.len()).map(|number| self.strip(number))
    }
}
