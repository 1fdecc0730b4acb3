//! Decides for each strip whether to sweep it or to cut it again.

use super::cuts::Cuts;
use super::deal::Deal;
use super::strip::{Strip, Strips};
use super::sweep::Sweep;
use crate::parallel::dispatch;
use fearless_simd::Level;

/// A longer strip has left the cache, and is cut without first trying a sweep.
const LONGEST_SWEEP: usize = 16_384;
/// Beyond this many tests a box, another cut is cheaper than the sweep.
const MOST_TESTS_PER_BOX: u64 = 96;

/// One job's buffers, and the pairs that it has found.
#[derive(Clone, Default)]
pub(super) struct Search {
    pub pairs: Vec<[u32; 2]>,
    /// The strips still to search, and where each starts.
    pending: Strips,
    pending_starts: Vec<usize>,
    cuts: Cuts,
    deal: Deal,
    sweep: Sweep,
}

impl Search {
    pub fn clear(&mut self, thins: bool) {
        self.pairs.clear();
        self.sweep.thins = thins;
    }

    /// Adds to `pairs` those of the strip that `gather` lists.
    pub fn run(&mut self, simd: Level, gather: impl FnOnce(&mut Strips)) {
        gather(&mut self.pending);
        self.pending_starts.push(0);
        while let Some(start) = self.pending_starts.pop() {
            let was_cut = self.sweep_or_cut(simd, start);
            self.pending.truncate(start);
            if was_cut {
                for strip in self.deal.strips() {
                    self.pending_starts.push(self.pending.len());
                    self.pending.push(strip);
                }
            }
        }
    }

    /// Handles the last pending strip. True if it was cut, and its parts are in `deal`.
    fn sweep_or_cut(&mut self, simd: Level, start: usize) -> bool {
        let Self { pairs, pending, cuts, deal, sweep, .. } = self;
        let strip = pending.get(start..pending.len());
        if strip.len() < 2 {
            return false;
        }
        let mut cut = || cut(simd, strip, cuts, deal);
        let long = strip.len() > LONGEST_SWEEP;
        if long && cut() {
            return true;
        }
        let tests = dispatch!(simd, _ => sweep.order_roughly(strip.rects));
        let affordable = MOST_TESTS_PER_BOX * strip.len() as u64;
        if tests > affordable {
            if !long && cut() {
                return true;
            }
            sweep.order_exactly(strip.rects, affordable);
        }
        dispatch!(simd, simd => sweep.find(simd, strip, pairs));
        false
    }
}

/// Deals a strip into narrower ones. False if that gains too little.
fn cut(simd: Level, strip: Strip, cuts: &mut Cuts, deal: &mut Deal) -> bool {
    if !cuts.choose(strip.rects) {
        return false;
    }
    dispatch!(simd, _ => deal.fill(&cuts.plan, strip.rects, |source| strip.tags[source]));
    // The sample only promises progress. This makes sure of it, so the search ends.
    deal.strips().all(|part| part.len() < strip.len() - strip.len() / 64)
}
