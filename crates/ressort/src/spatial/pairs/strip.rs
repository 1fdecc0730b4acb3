//! Boxes on their way through the search.

use crate::geometry::Rect;
use std::ops::Range;

/// A tag holds a box's index in these bits, and above them a guest bit for each axis.
///
/// A guest started in an earlier strip. Two guests on one axis have met before, so a pair counts
/// only where its tags share no guest bit.
pub(super) const INDEX_BITS: u32 = (1 << 30) - 1;

pub(super) fn guest_bit(axis: usize) -> u32 {
    (INDEX_BITS + 1) << axis
}

/// Boxes with their tags. They are copies, since looking a box up would miss the cache.
#[derive(Clone, Copy)]
pub(super) struct Strip<'a> {
    pub rects: &'a [Rect],
    pub tags: &'a [u32],
}

impl Strip<'_> {
    pub fn len(&self) -> usize {
        self.rects.len()
    }
}

/// Strips, end to end.
#[derive(Clone, Default)]
pub(super) struct Strips {
    pub rects: Vec<Rect>,
    pub tags: Vec<u32>,
}

impl Strips {
    pub fn len(&self) -> usize {
        self.rects.len()
    }

    pub fn get(&self, range: Range<usize>) -> Strip<'_> {
        Strip { rects: &self.rects[range.clone()], tags: &self.tags[range] }
    }

    pub fn push(&mut self, strip: Strip) {
        self.rects.extend_from_slice(strip.rects);
        self.tags.extend_from_slice(strip.tags);
    }

    pub fn truncate(&mut self, length: usize) {
        self.rects.truncate(length);
        self.tags.truncate(length);
    }
}
