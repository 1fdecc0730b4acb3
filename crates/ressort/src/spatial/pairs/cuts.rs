//! Chooses where to cut a set of boxes into strips.
//!
//! A sample is counted into the slots of a ruler laid along each axis. Walking up the ruler, a cut
//! is made once the strip is full enough and few boxes cross, which bounds the copies: strips grow
//! wide where boxes are long. The axis whose strips hold the fewest possible pairs wins.

use super::at_least;
use crate::geometry::Rect;

/// Boxes that must start in a strip for each that crosses its end: the aim, then the least.
const STARTS_PER_CROSSING: [f32; 2] = [4.0, 1.5];
/// Cuts that leave more than this share of the possible pairs are not worth a pass.
const WORTHWHILE: f64 = 0.95;
/// A strip aims at this many times the root of the count: a few rows of a square crowd.
const ROWS_PER_STRIP: usize = 6;
const SAMPLES_PER_STRIP: usize = 16;
const SLOTS_PER_SAMPLE: usize = 2;

/// Equal slots along an axis. A greater coordinate never gets a lesser slot, whatever the range.
#[derive(Clone, Copy, Default)]
pub(super) struct Ruler {
    start: f32,
    scale: f32,
    last: f32,
}

impl Ruler {
    /// The most slots that `slot` can tell apart.
    pub const MOST_SLOTS: usize = 1 << 22;

    pub fn new(start: f32, end: f32, slots: usize) -> Self {
        let last = (slots - 1) as f32;
        Self { start, scale: last / (end - start).abs(), last }
    }

    /// The nearest slot. Unlike a cast, these steps vectorise, and they send NaN to slot zero.
    #[inline(always)]
    pub fn slot(&self, coordinate: f32) -> u32 {
        /// From here up, an `f32` holds whole numbers in its low bits.
        const WHOLE: f32 = (1 << 23) as f32;
        let slot = (coordinate - self.start) * self.scale;
        let slot = if slot > 0.0 { slot } else { 0.0 };
        let slot = if slot < self.last { slot } else { self.last };
        (slot + WHOLE).to_bits() - WHOLE.to_bits()
    }
}

/// Cuts across one axis.
#[derive(Clone, Default)]
pub(super) struct Plan {
    pub axis: usize,
    pub ruler: Ruler,
    pub strip_of_slot: Vec<u16>,
}

/// The chosen cuts, and the buffers for choosing them.
#[derive(Clone, Default)]
pub(super) struct Cuts {
    pub plan: Plan,
    trial: Plan,
    sample: Vec<Rect>,
    starts: Vec<f32>,
    /// How many sampled boxes start and end in each slot.
    tally: Vec<[u32; 2]>,
}

impl Cuts {
    /// Plans cuts for `count` boxes, which need not be sound. False if no cut would help.
    pub fn choose<'a>(&mut self, count: usize, rect: impl Fn(usize) -> &'a Rect) -> bool {
        let samples = (count.isqrt() / ROWS_PER_STRIP).max(4) * SAMPLES_PER_STRIP;
        self.sample.clear();
        self.sample.extend((0..samples).map(|draw| *rect(scattered(draw, count))));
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

    pub fn strip_count(&self) -> usize {
        self.plan.strip_of_slot.last().map_or(0, |&last| usize::from(last) + 1)
    }

    /// Plans `trial`, and gives the share of the sample's possible pairs left within its strips.
    fn try_axis(&mut self, axis: usize, thrift: f32) -> f64 {
        let slots = self.sample.len() * SLOTS_PER_SAMPLE;
        let ruler = self.ruler(axis, slots);
        let tally = at_least(&mut self.tally, slots);
        tally.fill([0; 2]);
        for rect in &self.sample {
            let first = ruler.slot(rect.min[axis]);
            tally[first as usize][0] += 1;
            tally[ruler.slot(rect.max()[axis]).max(first) as usize][1] += 1;
        }

        (self.trial.axis, self.trial.ruler) = (axis, ruler);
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
        (pairs + square(guests + started)) / square(self.sample.len() as u32)
    }

    /// A ruler over the bulk of the sample, so that an outlier cannot squeeze it into one slot.
    fn ruler(&mut self, axis: usize, slots: usize) -> Ruler {
        self.starts.clear();
        self.starts.extend(self.sample.iter().map(|rect| rect.min[axis]));
        let tail = self.starts.len() / 32;
        let (_, &mut low, above) = self.starts.select_nth_unstable_by(tail, f32::total_cmp);
        let (_, &mut high, _) = above.select_nth_unstable_by(above.len() - tail, f32::total_cmp);
        let margin = (high - low) / 8.0;
        Ruler::new(low - margin, high + margin, slots)
    }
}

/// An index below `count` that follows no period the input might have.
fn scattered(draw: usize, count: usize) -> usize {
    let mixed = (draw as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    (((mixed >> 32) * count as u64) >> 32) as usize
}
