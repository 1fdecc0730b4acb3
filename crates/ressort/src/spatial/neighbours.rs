//! Points sorted by cell, so that all that is near a place lies in a few runs of one array.
//!
//! Rows are as high as the reach of a search and columns are narrow, so a run holds little that is
//! out of reach. A counting sort fills a table of where each cell starts. Points that are spread
//! too thinly for a table are sorted by comparison instead, and their cells found by bisection.

use crate::scalar::Bounded;
use glam::{IVec2, Vec2};
use std::ops::Range;

/// Columns to a reach, finest first. The first whose table is small enough is taken.
const FINENESS: [f32; 3] = [4.0, 1.5, 0.5];
/// A batch is no wider than this many reaches, so that its neighbours are mostly shared.
const WIDEST_BATCH: f32 = 10.0;
/// A longer run is sampled evenly, so that a dense ball costs no more than this for each row.
const LONGEST_RUN: usize = 256;

/// Something that has a place in a [`NeighbourGrid`].
pub(crate) trait Placed: Copy + Default {
    fn position(&self) -> Vec2;
}

/// The box on whose opposite sides space joins up. An axis of size zero does not wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wrap {
    pub min: Vec2,
    pub size: Vec2,
}

impl Wrap {
    pub fn is_none(&self) -> bool {
        self.size == Vec2::ZERO
    }

    #[inline]
    pub fn holds(&self, point: Vec2) -> bool {
        let within = point.cmpge(self.min) & point.cmple(self.min + self.size);
        (within | self.size.cmpeq(Vec2::ZERO)).all()
    }

    /// The image of a point that lies in the box.
    pub fn fold(&self, point: Vec2) -> Vec2 {
        let folded = self.min + (point - self.min).rem_euclid(self.size);
        Vec2::select(self.size.cmpeq(Vec2::ZERO), point, folded)
    }

    /// The shortest of an offset's images.
    #[inline]
    pub fn shortest(&self, offset: Vec2) -> Vec2 {
        if self.is_none() {
            return offset;
        }
        let turns = (offset / self.size).round();
        Vec2::select(self.size.cmpeq(Vec2::ZERO), offset, offset - turns * self.size)
    }

    /// A reach within which no point has two images.
    pub fn limit(&self, reach: f32) -> f32 {
        let sides = self.size.to_array().into_iter().filter(|&side| side > 0.0);
        sides.fold(reach, |reach, side| reach.at_most(0.5 * side))
    }
}

/// Points that may be near a place.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a, T> {
    items: &'a [T],
    /// Each point that is given stands for this many.
    pub stride: usize,
    /// What to add to their positions, if they are seen across a wrap.
    pub shift: Vec2,
}

impl<'a, T> Run<'a, T> {
    #[inline(always)]
    pub fn items(&self) -> impl Iterator<Item = &'a T> {
        self.items.iter().step_by(self.stride)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct NeighbourGrid<T> {
    items: Vec<T>,
    /// Where each point went, in the order in which they were given.
    places: Vec<u32>,
    reach: f32,
    min: Vec2,
    max: Vec2,
    origin: Vec2,
    per_unit: Vec2,
    /// Columns and rows of the table; zero if there is none.
    size: IVec2,
    starts: Vec<u32>,
}

impl<T: Placed> NeighbourGrid<T> {
    /// Sorts the items for searches that reach about this far. `positions` are theirs, in order.
    #[inline]
    pub fn sort(&mut self, reach: f32, positions: &[Vec2], item: impl Fn(usize) -> T) {
        self.lay_out(reach, positions);
        self.items.reserve_exact(positions.len().saturating_sub(self.items.len()));
        self.items.resize(positions.len(), T::default());
        let mut places = std::mem::take(&mut self.places);
        places.clear();
        places.reserve_exact(positions.len());
        if self.size == IVec2::ZERO {
            self.place_by_comparison(positions, &mut places);
        } else {
            self.place_by_counting(positions, &mut places);
        }
        for (index, &place) in places.iter().enumerate() {
            self.items[place as usize] = item(index);
        }
        self.places = places;
    }

    fn lay_out(&mut self, reach: f32, positions: &[Vec2]) {
        // Several running bounds, so that the compiler can keep them in one vector.
        let (mut least, mut most) = ([Vec2::MAX; 4], [Vec2::MIN; 4]);
        let (fours, rest) = positions.as_chunks::<4>();
        for four in fours.iter().copied().chain(rest.iter().map(|&one| [one; 4])) {
            for (lane, position) in four.into_iter().enumerate() {
                (least[lane], most[lane]) = (position.min(least[lane]), position.max(most[lane]));
            }
        }
        self.min = least.into_iter().fold(Vec2::MAX, Vec2::min);
        self.max = most.into_iter().fold(Vec2::MIN, Vec2::max);
        let most_cells = (positions.len() + 1024) as f32;
        let scales = FINENESS.map(|fineness| Vec2::new(fineness, 1.0) / reach);
        let size_at = |scale: Vec2| ((self.max - self.min) * scale).floor() + 1.0;
        let fits = |&scale: &Vec2| (1.0..=most_cells).contains(&size_at(scale).element_product());
        (self.origin, self.per_unit, self.size) = match scales.into_iter().find(fits) {
            Some(scale) => (self.min, scale, size_at(scale).as_ivec2()),
            None => (Vec2::ZERO, scales[0], IVec2::ZERO),
        };
        self.reach = reach;
        self.starts.clear();
        self.starts.reserve_exact(most_cells as usize + 2);
    }

    fn place_by_counting(&mut self, positions: &[Vec2], places: &mut Vec<u32>) {
        let (origin, per_unit, last) = (self.origin, self.per_unit, (self.size - 1).as_vec2());
        let columns = self.size.x as u32;
        places.extend(positions.iter().map(|&position| {
            let cell = ((position - origin) * per_unit).max(Vec2::ZERO).min(last);
            cell.y as u32 * columns + cell.x as u32
        }));
        self.starts.resize(self.size.element_product() as usize + 2, 0);
        places.iter().for_each(|&cell| self.starts[cell as usize + 2] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        // Handing out a cell's places moves its entry on to where the next cell starts.
        for place in places {
            let next = &mut self.starts[*place as usize + 1];
            (*place, *next) = (*next, *next + 1);
        }
    }

    fn place_by_comparison(&mut self, positions: &[Vec2], places: &mut Vec<u32>) {
        let mut order = std::mem::take(&mut self.starts);
        order.extend(0..positions.len() as u32);
        order.sort_unstable_by_key(|&index| (self.key(positions[index as usize]), index));
        places.resize(positions.len(), 0);
        order.iter().zip(0..).for_each(|(&index, place)| places[index as usize] = place);
        self.starts = order;
    }

    /// Orders each cell by position, so that nothing depends on the order in which the items were
    /// given. [`places`](Self::places) no longer holds.
    pub fn order_cells(&mut self) {
        let (mut items, mut next) = (std::mem::take(&mut self.items), 1);
        while let Some(pair) = items.get(next - 1..=next) {
            let (a, b) = (pair[0].position(), pair[1].position());
            if a.x < b.x || self.key(a) != self.key(b) {
                next += 1;
                continue;
            }
            let in_cell = |item: &&T| self.key(item.position()) == self.key(a);
            let start = next - 1 - items[..next - 1].iter().rev().take_while(in_cell).count();
            let end = next + 1 + items[next + 1..].iter().take_while(in_cell).count();
            items[start..end].sort_unstable_by(|a, b| {
                let (a, b) = (a.position(), b.position());
                a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
            });
            next = end + 1;
        }
        self.items = items;
    }

    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub fn places(&self) -> &[u32] {
        &self.places
    }

    /// A point's row and column, which never fall as its coordinates rise.
    #[inline(always)]
    fn key(&self, point: Vec2) -> (i32, i32) {
        let cell = ((point - self.origin) * self.per_unit).as_ivec2();
        (cell.y, cell.x)
    }

    /// Cuts a range of the items into batches of at most `most` that lie close together in a row.
    #[inline(always)]
    pub fn batches(&self, range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        std::iter::from_fn(move || {
            let items = &self.items[start..range.end.min(start + most)];
            let first = items.first()?.position();
            let (row, right) = (self.key(first).0, first.x + WIDEST_BATCH * self.reach);
            let belongs =
                |item: &T| self.key(item.position()).0 == row && item.position().x <= right;
            let count = match items.last().is_some_and(belongs) {
                true => items.len(),
                false => 1 + items[1..].iter().take_while(|item| belongs(item)).count(),
            };
            start += count;
            Some(start - count..start)
        })
    }

    /// Visits runs that between them hold every point in the box, and some that are outside it.
    #[inline(always)]
    pub fn each_run<'a>(
        &'a self,
        (min, max): (Vec2, Vec2),
        wrap: &Wrap,
        mut visit: impl FnMut(Run<'a, T>),
    ) {
        let turns = |axis: usize| {
            let size = wrap.size[axis];
            let before = size > 0.0 && min[axis] <= self.max[axis] - size;
            let after = size > 0.0 && max[axis] >= self.min[axis] + size;
            -i8::from(before)..1 + i8::from(after)
        };
        for down in turns(1) {
            for across in turns(0) {
                let shift = wrap.size * Vec2::new(across.into(), down.into());
                let (min, max) = ((min - shift).max(self.min), (max - shift).min(self.max));
                if !min.cmple(max).all() {
                    continue;
                }
                let ((mut row, first), (last_row, last)) = (self.key(min), self.key(max));
                loop {
                    let (items, next_row) = self.in_row(row, first, last);
                    let stride = items.len().div_ceil(LONGEST_RUN).max(1);
                    visit(Run { items, stride, shift });
                    match next_row {
                        Some(next) if next <= last_row => row = next,
                        _ => break,
                    }
                }
            }
        }
    }

    /// The items in these columns of a row, and the next row that may hold any.
    #[inline(always)]
    fn in_row(&self, row: i32, first: i32, last: i32) -> (&[T], Option<i32>) {
        if self.size == IVec2::ZERO {
            return self.in_row_by_bisection(row, first, last);
        }
        let start = |column: i32| self.starts[(row * self.size.x + column) as usize] as usize;
        (&self.items[start(first)..start(last + 1)], Some(row + 1))
    }

    #[inline(never)]
    fn in_row_by_bisection(&self, row: i32, first: i32, last: i32) -> (&[T], Option<i32>) {
        let after = |items: &[T], key| items.partition_point(|it| self.key(it.position()) <= key);
        let start = self.items.partition_point(|it| self.key(it.position()) < (row, first));
        let (run, rest) = self.items[start..].split_at(after(&self.items[start..], (row, last)));
        (run, rest.get(after(rest, (row, i32::MAX))).map(|it| self.key(it.position()).0))
    }
}
