//! Chooses where to cut a set of boxes into strips.
//!
//! A sample is counted into the slots of a ruler laid along each axis. Walking up the ruler, a cut
//! is made once the strip is full enough and few boxes cross, which bounds the copies: strips grow
//! wide where boxes are long. The axis whose strips hold the fewest possible pairs wins.

use super::grown_to;
use super::sample::{Ruler, Sample};
use crate::geometry::Rect;

/// Boxes that must start in a strip for each that crosses its end: the aim, then the least.
const STARTS_PER_CROSSING: [f32; 2] = [4.0, 1.5];
/// Cuts that leave more than this share of the possible pairs are not worth a pass.
const WORTHWHILE: f64 = 0.95;
/// A strip aims at this many times the root of the count: a few rows of a square crowd.
const ROWS_PER_STRIP: usize = 6;
const SAMPLES_PER_STRIP: usize = 16;
const SLOTS_PER_SAMPLE: usize = 2;

/// Cuts across one axis.
#[derive(Clone, Default)]
pub(super) struct Plan {
    pub ruler: Ruler,
    pub strip_of_slot: Vec<u16>,
}

impl Plan {
    pub fn strip_count(&self) -> usize {
        self.strip_of_slot.last().map_or(0, |&last| usize::from(last) + 1)
    }
}

/// The chosen cuts, and the buffers for choosing them.
#[derive(Clone, Default)]
pub(super) struct Cuts {
    pub plan: Plan,
    trial: Plan,
    sample: Sample,
    /// How many sampled boxes start and end in each slot.
    tally: Vec<[u32; 2]>,
}

impl Cuts {
    /// Plans cuts for these boxes, which need not be sound. False if no cut would help.
    pub fn choose(&mut self, rects: &[Rect]) -> bool {
        let strips = (rects.len().isqrt() / ROWS_PER_STRIP).max(4);
        self.sample.draw(rects, strips * SAMPLES_PER_STRIP);
        STARTS_PER_CROSSING.into_iter().any(|thrift| {
            let mut best = WORTHWHILE;
            for axis in [1, 0] {
                let share = self.try_axis(axis, thrift);
                if share < best {
                    best = share;
                    std::mem::swap(&mut self.plan, &mut self.trial);
                }
            }
            best < WORTHWHILE
        })
    }

    /// Plans `trial`, and gives the share of the sample's possible pairs left within its strips.
    fn try_axis(&mut self, axis: usize, thrift: f32) -> f64 {
        let slots = self.sample.rects.len() * SLOTS_PER_SAMPLE;
        let ruler = self.sample.ruler(axis, slots);
        let tally = grown_to(&mut self.tally, slots);
        tally.fill([0; 2]);
        for rect in &self.sample.rects {
            let [first, last] = ruler.span(rect);
            tally[first as usize][0] += 1;
            tally[last.max(first) as usize][1] += 1;
        }

        self.trial.ruler = ruler;
        self.trial.strip_of_slot.clear();
        let square = |count: u32| f64::from(count) * f64::from(count);
        let (mut strip, mut guests, mut started, mut crossing, mut pairs) = (0, 0, 0, 0, 0.0);
        self.trial.strip_of_slot.extend(tally.iter().map(|&[starts, ends]| {
            let full = started >= SAMPLES_PER_STRIP as u32;
            if full && starts > 0 && started as f32 >= thrift * crossing as f32 {
                pairs += square(guests + started);
                (strip, guests, started) = (strip + 1, crossing, 0);
            }
            started += starts;
            crossing = crossing + starts - ends;
            strip
        }));
        (pairs + square(guests + started)) / square(self.sample.rects.len() as u32)
    }
}
