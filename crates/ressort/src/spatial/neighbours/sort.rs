//! A stable counting sort in two stages, so that threads can share it and each stays in its cache.
//!
//! The cells are cut into bands. First each hand of items, as they were given, is ordered by band.
//! Then each band collects its items from all the hands, and orders them by cell.

use super::{Layout, NeighbourGrid, Placed};
use crate::lists;
use crate::parallel::Workers;
use crate::sorting::sort_by;
use glam::Vec2;
use std::cmp::Ordering;
use std::ops::Range;

/// Items to a hand. No more than two hands are sorted in one stage.
const HAND: usize = 8192;
const MOST_BANDS: usize = 256;

/// How the items have moved.
#[derive(Debug, Default)]
pub(super) struct Moves {
    hands: Vec<Hand>,
    /// Each item's place in its hand after the first stage. That place is its slot.
    dealt: Vec<u16>,
    /// The cell of the item in each slot.
    cells: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Hand {
    bounds: (Vec2, Vec2),
    /// Where each band starts.
    cuts: [u16; MOST_BANDS + 1],
}

impl Moves {
    /// The places that a band has in the hands.
    #[inline]
    fn of_band(&self, band: usize) -> impl Iterator<Item = Range<usize>> {
        self.hands.iter().enumerate().map(move |(number, Hand { cuts, .. })| {
            number * HAND + usize::from(cuts[band])..number * HAND + usize::from(cuts[band + 1])
        })
    }
}

impl<T: Placed> NeighbourGrid<T> {
    /// Sorts the items for searches that reach about this far. `given` keeps its length, but not
    /// what it holds. Each stretch of it is first shown to `fill`, with the index of its start.
    pub fn sort(
        &mut self,
        given: &mut Vec<T>,
        fill: &(dyn Fn(usize, &mut [T]) + Sync),
        reach: f32,
        workers: &Workers,
    ) {
        let (count, hands) = (given.len(), &mut self.moves.hands);
        let empty = Hand { bounds: (Vec2::MAX, Vec2::MIN), cuts: [0; MOST_BANDS + 1] };
        hands.resize(count.div_ceil(HAND), empty.clone());
        workers.run(given.chunks_mut(HAND).zip(&mut *hands).enumerate(), |(at, (items, hand))| {
            fill(at * HAND, items);
            hand.bounds = bounds_of(items);
        });
        let union = |all: (Vec2, Vec2), Hand { bounds, .. }: &Hand| {
            (all.0.min(bounds.0), all.1.max(bounds.1))
        };
        self.layout = Layout::new(reach, hands.iter().fold(empty.bounds, union), count);
        lists::resize(&mut self.items, count, T::default());
        lists::resize(&mut self.moves.cells, count, 0);
        lists::resize(&mut self.moves.dealt, count, 0);
        lists::resize(&mut self.slots, if T::ORDERED { 0 } else { count }, 0);
        self.starts.clear();
        lists::make_room(&mut self.starts, count + 1025);
        if !self.layout.has_table() {
            return self.sort_by_comparison(given);
        }
        let cells = self.layout.size.element_product() as usize;
        let bands = if count > 2 * HAND { count.div_ceil(HAND).min(MOST_BANDS) } else { 1 };
        let width = cells.div_ceil(bands).next_power_of_two();
        match bands {
            1 => self.leave_in_one_band(given),
            _ => self.deal(given, width.trailing_zeros(), workers),
        }
        self.starts.resize(cells + 1, 0);
        self.collect(given, width, workers);
    }

    /// For each stretch of the items as they were given: its start, and their slots from there.
    pub fn slots_as_given(&self) -> impl Iterator<Item = (usize, &[u16])> {
        (0..).step_by(HAND).zip(self.moves.dealt.chunks(HAND))
    }

    fn leave_undealt(&mut self) {
        for hand in self.moves.dealt.chunks_mut(HAND).filter(|_| !T::ORDERED) {
            hand.iter_mut().zip(0..).for_each(|(slot, index)| *slot = index);
        }
    }

    fn leave_in_one_band(&mut self, given: &[T]) {
        self.leave_undealt();
        let (layout, cells) = (self.layout, &mut self.moves.cells);
        cells.iter_mut().zip(given).for_each(|(cell, item)| *cell = layout.cell(item.position()));
        for (hand, items) in self.moves.hands.iter_mut().zip(given.chunks(HAND)) {
            hand.cuts[1] = items.len() as u16;
        }
    }

    /// Orders each hand by band, which is what is left of a cell after a shift.
    fn deal(&mut self, given: &mut Vec<T>, shift: u32, workers: &Workers) {
        let (layout, Moves { hands, dealt, cells }) = (self.layout, &mut self.moves);
        let notes = hands.iter_mut().zip(dealt.chunks_mut(HAND)).zip(cells.chunks_mut(HAND));
        let jobs = given.chunks(HAND).zip(self.items.chunks_mut(HAND)).zip(notes);
        workers.run(jobs, |((from, to), ((hand, dealt), dealt_cells))| {
            let (mut cells, mut next) = ([0; HAND], [0; MOST_BANDS]);
            let band = |cell: u32| (cell >> shift) as usize % MOST_BANDS;
            cells.iter_mut().zip(from).for_each(|(cell, it)| *cell = layout.cell(it.position()));
            cells[..from.len()].iter().for_each(|&cell| next[band(cell)] += 1);
            for (band, next) in next.iter_mut().enumerate() {
                (hand.cuts[band + 1], *next) = (hand.cuts[band] + *next, hand.cuts[band]);
            }
            let dealt_cells = &mut dealt_cells[..to.len()];
            for ((item, &cell), dealt) in from.iter().zip(&cells).zip(dealt) {
                let at = next[band(cell)];
                (next[band(cell)], *dealt) = (at + 1, at);
                (to[usize::from(at)], dealt_cells[usize::from(at)]) = (*item, cell);
            }
        });
        std::mem::swap(given, &mut self.items);
    }

    /// Orders each band of `width` cells.
    fn collect(&mut self, given: &[T], width: usize, workers: &Workers) {
        let (moves, mut rest, mut first) = (&self.moves, &mut self.items[..], 0);
        let mut slots = &mut self.slots[..];
        let jobs = self.starts[1..].chunks_mut(width).enumerate().map(move |(band, ends)| {
            let count = moves.of_band(band).map(|range| range.len()).sum();
            first += count;
            let items = rest.split_off_mut(..count).unwrap_or_default();
            (band, ends, first - count, items, slots.split_off_mut(..count).unwrap_or_default())
        });
        workers.run(jobs, |(band, ends, first, items, slots)| {
            let own = |cell: &u32| *cell as usize & (width - 1);
            for range in moves.of_band(band) {
                moves.cells[range].iter().for_each(|cell| ends[own(cell)] += 1);
            }
            let mut total = first as u32;
            for end in &mut *ends {
                (*end, total) = (total, total + *end);
            }
            // Handing out a cell's places moves its entry on to where the next cell starts.
            for range in moves.of_band(band) {
                let dealt = given[range.clone()].iter().zip(&moves.cells[range.clone()]);
                for (slot, (item, cell)) in range.zip(dealt) {
                    let at = ends[own(cell)] as usize - first;
                    ends[own(cell)] += 1;
                    items[at] = *item;
                    if !T::ORDERED {
                        slots[at] = slot as u32;
                    }
                }
            }
            if T::ORDERED {
                order_cells(items, ends, first);
            }
        });
    }

    fn sort_by_comparison(&mut self, given: &[T]) {
        self.leave_undealt();
        let key = |item: &T| self.layout.key_in_the_open(item.position());
        self.starts.extend(0..given.len() as u32);
        self.starts.sort_unstable_by(|&a, &b| {
            let (first, second) = (&given[a as usize], &given[b as usize]);
            let in_cell = || if T::ORDERED { by_position(first, second) } else { Ordering::Equal };
            key(first).cmp(&key(second)).then_with(in_cell).then(a.cmp(&b))
        });
        for (&index, item) in self.starts.iter().zip(&mut self.items) {
            *item = given[index as usize];
        }
        self.slots.iter_mut().zip(&self.starts).for_each(|(slot, &index)| *slot = index);
    }
}

fn bounds_of(items: &[impl Placed]) -> (Vec2, Vec2) {
    // Several running bounds, so that none waits for the last.
    let (mut least, mut most) = ([Vec2::MAX; 4], [Vec2::MIN; 4]);
    let (fours, rest) = items.as_chunks::<4>();
    let fours = fours.iter().map(|four| four.each_ref().map(Placed::position));
    for four in fours.chain(rest.iter().map(|one| [one.position(); 4])) {
        for (lane, position) in four.into_iter().enumerate() {
            (least[lane], most[lane]) = (position.min(least[lane]), position.max(most[lane]));
        }
    }
    (least.into_iter().fold(Vec2::MAX, Vec2::min), most.into_iter().fold(Vec2::MIN, Vec2::max))
}

#[inline]
fn by_position(a: &impl Placed, b: &impl Placed) -> Ordering {
    let (a, b) = (a.position(), b.position());
    a.x.total_cmp(&b.x).then_with(|| a.y.total_cmp(&b.y))
}

/// `ends` has where each cell ends, in a list in which these items start at `first`.
fn order_cells<T: Placed>(items: &mut [T], ends: &[u32], first: usize) {
    let mut start = 0;
    for ends in ends.chunks(256) {
        // Listed first and swapped by index, since no processor could guess such branches.
        let (mut shared, mut count) = ([(0, 0); 256], 0);
        for end in ends.iter().map(|&end| end as usize - first) {
            shared[count % 256] = (start as u32, end as u32);
            (start, count) = (end, count + usize::from(end > start + 1));
        }
        for &(start, end) in &shared[..count] {
            match &mut items[start as usize..end as usize] {
                pair @ [_, _] if pair[0].position().x != pair[1].position().x => {
                    let least = usize::from(pair[1].position().x < pair[0].position().x);
                    (pair[0], pair[1]) = (pair[least], pair[1 - least]);
                }
                // Those on one spot keep their order, as they might not in an unstable sort.
                cell => sort_by(cell, by_position),
            }
        }
    }
}
