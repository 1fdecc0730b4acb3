//! Decides for each strip whether to sweep it or to cut it again.

use super::cuts::Cuts;
use super::deal::{Deal, Entry};
use super::sweep::Sweep;
use crate::geometry::Rect;
use fearless_simd::{Level, dispatch};

/// A longer strip has left the cache, and is cut without first trying a sweep.
const LONGEST_SWEEP: usize = 16_384;
/// Beyond this many tests a box, another cut is cheaper than the sweep.
const MOST_TESTS_PER_BOX: u64 = 96;

/// One job's buffers, and the pairs that it has found.
#[derive(Clone, Default)]
pub(super) struct Search {
    pub pairs: Vec<[u32; 2]>,
    /// The entries of the strips still to search, end to end, and where each starts.
    pending: Vec<Entry>,
    pending_starts: Vec<usize>,
    cuts: Cuts,
    deal: Deal,
    sweep: Sweep,
}

impl Search {
    /// Adds to `pairs` those of the strip that `gather` lists.
    pub fn run(&mut self, simd: Level, boxes: &[Rect], gather: impl FnOnce(&mut Vec<Entry>)) {
        gather(&mut self.pending);
        self.pending_starts.push(0);
        while let Some(start) = self.pending_starts.pop() {
            let was_cut = self.sweep_or_cut(simd, boxes, start);
            self.pending.truncate(start);
            if was_cut {
                for strip in self.deal.strips() {
                    self.pending_starts.push(self.pending.len());
                    self.pending.extend_from_slice(strip);
                }
            }
        }
    }

    /// Handles the last pending strip. True if it was cut, and its parts are in `deal`.
    fn sweep_or_cut(&mut self, simd: Level, boxes: &[Rect], start: usize) -> bool {
        let Self { pairs, pending, cuts, deal, sweep, .. } = self;
        let strip = &pending[start..];
        if strip.len() < 2 {
            return false;
        }
        let mut cut = || cut(boxes, strip, cuts, deal);
        let long = strip.len() > LONGEST_SWEEP;
        if long && cut() {
            return true;
        }
        let tests = dispatch!(simd, _ => sweep.order_roughly(boxes, strip));
        if tests > MOST_TESTS_PER_BOX * strip.len() as u64 {
            if !long && cut() {
                return true;
            }
            sweep.order_exactly(strip);
        }
        dispatch!(simd, simd => sweep.find(simd, pairs));
        false
    }
}

/// Deals a strip into narrower ones. False if that gains too little.
fn cut(boxes: &[Rect], strip: &[Entry], cuts: &mut Cuts, deal: &mut Deal) -> bool {
    if !cuts.choose(strip.len(), |place| &boxes[strip[place].index()]) {
        return false;
    }
    deal.fill(cuts, strip.iter().map(|entry| &boxes[entry.index()]), strip.iter().copied());
    // The sample only promises progress. This makes sure of it, so the search ends.
    deal.strips().all(|part| part.len() < strip.len() - strip.len() / 64)
}
