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
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Items to a hand. No more than two hands are sorted in one stage.
const HAND: usize = 8192;
const MOST_BANDS: usize = 256;

/// Where the items went.
#[derive(Debug, Default)]
pub(super) struct Moves {
    hands: Vec<Hand>,
    /// Each item's place in its hand after the first stage; empty if there was none.
    dealt: Vec<u16>,
    /// For each of those places its item's cell, and in the end the item's place in the grid.
    places: Vec<AtomicU32>,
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
    /// what it holds.
    pub fn sort(&mut self, given: &mut Vec<T>, reach: f32, workers: &Workers) {
        let (count, hands) = (given.len(), &mut self.moves.hands);
        let empty = Hand { bounds: (Vec2::MAX, Vec2::MIN), cuts: [0; MOST_BANDS + 1] };
        hands.resize(count.div_ceil(HAND), empty.clone());
        workers.run(given.chunks(HAND).zip(&mut *hands), |(items, hand)| {
            hand.bounds = bounds_of(items);
        });
        let union = |all: (Vec2, Vec2), Hand { bounds, .. }: &Hand| {
            (all.0.min(bounds.0), all.1.max(bounds.1))
        };
        self.layout = Layout::new(reach, hands.iter().fold(empty.bounds, union), count);
        lists::resize(&mut self.items, count, T::default());
        let places = &mut self.moves.places;
        lists::make_room(places, count.saturating_sub(places.len()));
        places.resize_with(count, AtomicU32::default);
        self.moves.dealt.clear();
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

    /// Where the item that was given at this index went.
    #[inline]
    pub fn place_of(&self, index: usize) -> usize {
        let Moves { dealt, places, .. } = &self.moves;
        let dealt = dealt.get(index).map_or(index, |&at| index / HAND * HAND + usize::from(at));
        places[dealt].load(Relaxed) as usize
    }

    fn leave_in_one_band(&mut self, given: &[T]) {
        let layout = self.layout;
        for (cell, item) in self.moves.places.iter_mut().zip(given) {
            *cell.get_mut() = layout.cell(item.position());
        }
        for (hand, items) in self.moves.hands.iter_mut().zip(given.chunks(HAND)) {
            hand.cuts[1] = items.len() as u16;
        }
    }

    /// Orders each hand by band, which is what is left of a cell after a shift.
    fn deal(&mut self, given: &mut Vec<T>, shift: u32, workers: &Workers) {
        let (layout, Moves { hands, dealt, places }) = (self.layout, &mut self.moves);
        lists::resize(dealt, given.len(), 0);
        let notes = hands.iter_mut().zip(dealt.chunks_mut(HAND)).zip(places.chunks_mut(HAND));
        let jobs = given.chunks(HAND).zip(self.items.chunks_mut(HAND)).zip(notes);
        workers.run(jobs, |((from, to), ((hand, dealt), places))| {
            let (mut cells, mut next) = ([0; HAND], [0; MOST_BANDS]);
            let band = |cell: u32| (cell >> shift) as usize % MOST_BANDS;
            cells.iter_mut().zip(from).for_each(|(cell, it)| *cell = layout.cell(it.position()));
            cells[..from.len()].iter().for_each(|&cell| next[band(cell)] += 1);
            for (band, next) in next.iter_mut().enumerate() {
                (hand.cuts[band + 1], *next) = (hand.cuts[band] + *next, hand.cuts[band]);
            }
            for ((item, &cell), dealt) in from.iter().zip(&cells).zip(dealt) {
                let at = next[band(cell)];
                (next[band(cell)], *dealt) = (at + 1, at);
                (to[usize::from(at)], *places[usize::from(at)].get_mut()) = (*item, cell);
            }
        });
        std::mem::swap(given, &mut self.items);
    }

    /// Orders each band of `width` cells.
    fn collect(&mut self, given: &[T], width: usize, workers: &Workers) {
        let (moves, mut rest, mut first) = (&self.moves, &mut self.items[..], 0);
        let jobs = self.starts[1..].chunks_mut(width).enumerate().map(move |(band, ends)| {
            let count = moves.of_band(band).map(|range| range.len()).sum();
            first += count;
            (band, ends, first - count, rest.split_off_mut(..count).unwrap_or_default())
        });
        workers.run(jobs, |(band, ends, first, items)| {
            let own = |cell: &AtomicU32| cell.load(Relaxed) as usize & (width - 1);
            for range in moves.of_band(band) {
                moves.places[range].iter().for_each(|cell| ends[own(cell)] += 1);
            }
            let mut total = first as u32;
            for end in &mut *ends {
                (*end, total) = (total, total + *end);
            }
            // Handing out a cell's places moves its entry on to where the next cell starts.
            for range in moves.of_band(band) {
                for (item, place) in given[range.clone()].iter().zip(&moves.places[range]) {
                    let next = &mut ends[own(place)];
                    place.store(*next, Relaxed);
                    items[*next as usize - first] = *item;
                    *next += 1;
                }
            }
            if T::ORDERED {
                order_cells(items, ends, first);
            }
        });
    }

    fn sort_by_comparison(&mut self, given: &[T]) {
        let key = |item: &T| self.layout.key_in_the_open(item.position());
        self.starts.extend(0..given.len() as u32);
        self.starts.sort_unstable_by(|&a, &b| {
            let (first, second) = (&given[a as usize], &given[b as usize]);
            let in_cell = || if T::ORDERED { by_position(first, second) } else { Ordering::Equal };
            key(first).cmp(&key(second)).then_with(in_cell).then(a.cmp(&b))
        });
        for ((&index, item), place) in self.starts.iter().zip(&mut self.items).zip(0..) {
            (*item, *self.moves.places[index as usize].get_mut()) = (given[index as usize], place);
        }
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
