//! Finds every pair of overlapping boxes.
//!
//! The plane is cut into strips where a sample shows that few boxes cross (`cuts`), and each box is
//! dealt to the strips it touches (`deal`). A strip fits the cache: its boxes are ordered along it,
//! and each is tested against the next few at once (`sweep`). A strip that would still take too
//! many tests is cut again, along either axis (`search`), so clusters, outliers and long boxes cost
//! a further pass, not a square. Two boxes may meet in several strips. They are reported only in
//! the one where their overlap starts, which two bits of a box's tag tell (`strip`).
//!
//! Every choice depends on the boxes alone, and strips are joined in order. So the pairs come in
//! one order, whatever the threads and the SIMD width.

mod cuts;
mod deal;
mod sample;
mod search;
mod strip;
mod sweep;

use crate::error::{Check, Error, Result};
use crate::geometry::Rect;
use crate::parallel::{Workers, dispatch};
use cuts::Cuts;
use deal::Deal;
use search::Search;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

const MOST_BOXES: usize = strip::INDEX_BITS as usize + 1;
/// Up to this many boxes start as a single strip.
const ONE_STRIP: usize = 768;
/// The least boxes worth a job: fewer are done before another thread wakes.
const BOXES_PER_JOB: usize = 8192;
/// The most pieces that the input is dealt in. Each strip has to visit every piece.
const MOST_DEALS: usize = 32;

/// Finds the overlapping pairs among any number of boxes. It needs no world.
///
/// Time and memory follow the number of boxes plus the number of pairs, in any units and for any
/// mix of sizes. No answer depends on an earlier call, so boxes may move, come and go freely. Keep
/// the finder between calls: once its buffers have grown, it allocates nothing but the few small
/// tasks that rayon needs when threads help, from 16,384 boxes up.
///
/// ```
/// use ressort::{PairFinder, Rect};
///
/// let boxes = [
///     Rect::new(0.0, 0.0, 10.0, 10.0),
///     Rect::new(10.0, 0.0, 10.0, 10.0), // Only shares an edge with the first.
///     Rect::new(15.0, 5.0, 10.0, 10.0),
/// ];
/// let mut finder = PairFinder::new();
/// assert_eq!(finder.find(&boxes)?, [[1, 2]]);
/// # Ok::<(), ressort::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct PairFinder {
    workers: Workers,
    cuts: Cuts,
    deals: Vec<Deal>,
    searchers: Vec<Searcher>,
    pairs: Vec<[u32; 2]>,
    thins: bool,
}

impl PairFinder {
    /// Lets a box stop looking once it has met a crowd of its own size, so that any number of them
    /// on one spot cost no square.
    pub(crate) fn thin_crowds(&mut self) {
        self.thins = true;
    }

    pub(crate) fn set_workers(&mut self, workers: &Workers) {
        self.workers.clone_from(workers);
    }

    /// A finder on the default [`Workers`].
    pub fn new() -> Self {
        Self::default()
    }

    /// A finder on these threads and this SIMD level.
    pub fn with_workers(workers: Workers) -> Self {
        Self { workers, ..Self::default() }
    }

    /// Each pair `[a, b]` of indices, with `a < b`, for which [`Rect::overlaps`] holds.
    ///
    /// The same boxes give the same pairs in the same order on any machine. That order is not
    /// sorted.
    ///
    /// # Errors
    ///
    /// Names the first box that has a negative size or a corner that is not finite. More than
    /// 2³⁰ boxes are refused too.
    pub fn find(&mut self, boxes: &[Rect]) -> Result<&[[u32; 2]]> {
        CHECK.that("boxes", boxes.len() <= MOST_BOXES, "must number at most 2^30")?;
        if boxes.len() > ONE_STRIP && self.cuts.choose(boxes) {
            self.deal(boxes)?;
            return Ok(self.search_strips(boxes.len()));
        }
        if !all_sound(boxes) {
            return Err(refusal(boxes));
        }
        let search = &mut grown_to(&mut self.searchers, 1)[0].search;
        search.clear(self.thins);
        search.run(self.workers.simd, |strip| {
            strip.rects.extend_from_slice(boxes);
            strip.tags.extend(0..boxes.len() as u32);
        });
        Ok(&search.pairs)
    }

    /// Checks the boxes and deals them to the strips, a piece of the input to each job.
    fn deal(&mut self, boxes: &[Rect]) -> Result<()> {
        let Self { workers, cuts, deals, .. } = self;
        let length = piece_length(boxes.len());
        let deals = grown_to(deals, boxes.len().div_ceil(length));
        let sound = AtomicBool::new(true);
        workers.run(boxes.chunks(length).zip(deals).enumerate(), |(number, (piece, deal))| {
            if dispatch!(workers.simd, _ => all_sound(piece)) {
                let index = |source| (number * length + source) as u32;
                dispatch!(workers.simd, _ => deal.fill(&cuts.plan, piece, index));
            } else {
                sound.store(false, Relaxed);
            }
        });
        if sound.into_inner() { Ok(()) } else { Err(refusal(boxes)) }
    }

    /// Searches the dealt strips. Each thread takes the next strip as it comes free.
    fn search_strips(&mut self, boxes: usize) -> &[[u32; 2]] {
        let Self { workers, cuts, deals, searchers, pairs, thins } = self;
        let deals = &deals[..boxes.div_ceil(piece_length(boxes))];
        let strips = cuts.plan.strip_count();
        let searchers = grown_to(searchers, workers.threads_for(deals.len().min(strips)));
        let next = AtomicUsize::new(0);
        workers.run(searchers.iter_mut(), |Searcher { search, taken }| {
            search.clear(*thins);
            taken.clear();
            while let Some(number) = Some(next.fetch_add(1, Relaxed)).filter(|&it| it < strips) {
                let start = search.pairs.len();
                search.run(workers.simd, |strip| {
                    deals.iter().for_each(|deal| strip.push(deal.strip(number)));
                });
                taken.push((number, start..search.pairs.len()));
            }
        });
        match searchers {
            [only] => &only.search.pairs,
            several => join(workers, several, strips, pairs),
        }
    }
}

/// One thread's search, and where in its pairs are those of each strip that it took.
#[derive(Clone, Default)]
struct Searcher {
    search: Search,
    taken: Vec<(usize, Range<usize>)>,
}

/// Copies the pairs into the order of their strips.
fn join<'a>(
    workers: &Workers,
    searchers: &[Searcher],
    strips: usize,
    pairs: &'a mut Vec<[u32; 2]>,
) -> &'a [[u32; 2]] {
    let pairs = grown_to(pairs, searchers.iter().map(|it| it.search.pairs.len()).sum());
    let mut unfilled = &mut *pairs;
    let copies = (0..strips).map(|number| {
        let found = searchers.iter().find_map(|Searcher { search, taken }| {
            let at = taken.binary_search_by_key(&number, |(number, _)| *number).ok()?;
            Some(&search.pairs[taken[at].1.clone()])
        });
        let found = found.expect("every strip was taken");
        (found, unfilled.split_off_mut(..found.len()).expect("there is room for every pair"))
    });
    workers.run(copies, |(found, room)| room.copy_from_slice(found));
    pairs
}

impl std::fmt::Debug for PairFinder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PairFinder").field("workers", &self.workers).finish_non_exhaustive()
    }
}

const CHECK: Check = Check("pair finder");

/// The pieces set the order within a strip, so their length must not follow the thread count.
fn piece_length(boxes: usize) -> usize {
    boxes.div_ceil((boxes / BOXES_PER_JOB).clamp(1, MOST_DEALS))
}

/// The first `count` items of a buffer that only ever grows. They hold what they last held.
#[inline(always)]
fn grown_to<T: Default>(buffer: &mut Vec<T>, count: usize) -> &mut [T] {
    if buffer.len() < count {
        buffer.resize_with(count, T::default);
    }
    &mut buffer[..count]
}

/// Turns the size of each group into the place where it starts, and gives the total.
#[inline(always)]
fn counts_to_starts<T: Copy + Default + std::ops::AddAssign>(counts: &mut [T]) -> T {
    let mut total = T::default();
    for count in counts {
        let size = std::mem::replace(count, total);
        total += size;
    }
    total
}

#[inline(always)]
fn is_sound(rect: &Rect) -> bool {
    // A corner or a size that is not finite leaves the far corner so too.
    let max = rect.max();
    (rect.size.x >= 0.0) & (rect.size.y >= 0.0) & max.x.is_finite() & max.y.is_finite()
}

/// Has no early exit, so that it vectorises.
#[inline(always)]
fn all_sound(boxes: &[Rect]) -> bool {
    boxes.iter().fold(true, |sound, rect| sound & is_sound(rect))
}

#[cold]
fn refusal(boxes: &[Rect]) -> Error {
    let index = boxes.iter().take_while(|rect| is_sound(rect)).count();
    let found = <[f32; 4]>::from(boxes[index]);
    CHECK.error("boxes", format!("must be finite with no negative size; box {index} is {found:?}"))
}
