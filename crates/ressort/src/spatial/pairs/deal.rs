//! Deals boxes to the strips that they touch, by a counting sort.

use super::cuts::Plan;
use super::strip::{Strip, Strips, guest_bit};
use super::{counts_to_starts, grown_to};
use crate::geometry::Rect;

/// Some boxes, grouped by strip.
#[derive(Clone, Default)]
pub(super) struct Deal {
    dealt: Strips,
    /// Where each strip ends in `dealt`.
    ends: Vec<usize>,
    /// The first and last slot of each box, and then its first and last strip.
    spans: Vec<[u32; 2]>,
    /// Which boxes are in more than one strip.
    crossers: Vec<u32>,
}

impl Deal {
    #[inline(always)]
    pub fn fill(&mut self, plan: &Plan, rects: &[Rect], tag: impl Fn(usize) -> u32) {
        let (ruler, strip_of_slot) = (plan.ruler, &plan.strip_of_slot[..]);
        let spans = grown_to(&mut self.spans, rects.len());
        spans.iter_mut().zip(rects).for_each(|(span, rect)| *span = ruler.span(rect));

        let cursors = &mut self.ends;
        cursors.clear();
        cursors.resize(plan.strip_count(), 0);
        let cursors = &mut cursors[..];
        let crossers = grown_to(&mut self.crossers, rects.len());
        let mut crosser_count = 0;
        for (source, span) in spans.iter_mut().enumerate() {
            let [first, last] = span.map(|slot| u32::from(strip_of_slot[slot as usize]));
            *span = [first, last];
            cursors[first as usize] += 1;
            // Always written and sometimes kept: a branch here could not be predicted.
            crossers[crosser_count] = source as u32;
            crosser_count += usize::from(last > first);
        }
        let crossers = crossers[..crosser_count].iter().map(|&source| source as usize);
        let visited = |source: usize| spans[source][0] + 1..spans[source][1] + 1;
        for source in crossers.clone() {
            visited(source).for_each(|strip| cursors[strip as usize] += 1);
        }

        let total = counts_to_starts(cursors);
        let dealt_rects = grown_to(&mut self.dealt.rects, total);
        let dealt_tags = grown_to(&mut self.dealt.tags, total);
        let mut place = |rect: Rect, tag: u32, strip: u32| {
            let cursor = cursors[strip as usize];
            cursors[strip as usize] += 1;
            (dealt_rects[cursor], dealt_tags[cursor]) = (rect, tag);
        };
        for (source, (&rect, &[first, _])) in rects.iter().zip(&*spans).enumerate() {
            place(rect, tag(source), first);
        }
        let guest = guest_bit(ruler.axis());
        for source in crossers {
            visited(source).for_each(|strip| place(rects[source], tag(source) | guest, strip));
        }
    }

    pub fn strip(&self, number: usize) -> Strip<'_> {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.dealt.get(start..self.ends[number])
    }

    pub fn strips(&self) -> impl Iterator<Item = Strip<'_>> {
        (0..self.ends.len()).map(|number| self.strip(number))
    }
}
