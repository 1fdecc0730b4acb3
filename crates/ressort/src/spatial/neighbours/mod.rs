//! Points sorted by cell, so that all that is near a place lies in a few runs of one array.
//!
//! Rows are as high as the reach of a search and columns are narrow, so a run holds little that is
//! out of reach. A counting `sort` fills a table of where each cell starts. Points that are spread
//! too thinly for a table are sorted by comparison instead, and their cells found by bisection.

mod sort;

use crate::scalar::Bounded;
use glam::{IVec2, Vec2};
use std::ops::Range;

/// Columns to a reach, finest first. The first whose table is small enough is taken.
const FINENESS: [f32; 3] = [4.0, 1.5, 0.5];
/// The most rows or columns of a table.
const LONGEST_SIDE: f32 = (1 << 22) as f32;
/// A batch is no wider than this many reaches, so that its neighbours are mostly shared.
const WIDEST_BATCH: f32 = 10.0;

/// Something that has a place in a [`NeighbourGrid`].
pub(crate) trait Placed: Copy + Default + Send + Sync {
    /// Each cell is ordered by position, so that nothing depends on the order in which the items
    /// were given. There are then no [`NeighbourGrid::slots`].
    const ORDERED: bool;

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

    /// The least and the greatest point that need no folding.
    pub fn corners(&self) -> (Vec2, Vec2) {
        let open = self.size.cmpeq(Vec2::ZERO);
        let max = Vec2::select(open, Vec2::MAX, self.min + self.size);
        (Vec2::select(open, Vec2::MIN, self.min), max)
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

/// How the plane is cut into cells.
#[derive(Clone, Copy, Debug, Default)]
struct Layout {
    reach: f32,
    /// The bounds of the points.
    min: Vec2,
    max: Vec2,
    per_unit: Vec2,
    /// Columns and rows of the table; zero if there is none.
    size: IVec2,
}

impl Layout {
    fn new(reach: f32, (min, max): (Vec2, Vec2), count: usize) -> Self {
        let scales = FINENESS.map(|fineness| Vec2::new(fineness, 1.0) / reach);
        let size_at = |scale: Vec2| ((max - min) * scale).floor() + 1.0;
        let fits = |&scale: &Vec2| {
            let size = size_at(scale);
            size.cmpge(Vec2::ONE).all()
                && size.max_element() <= LONGEST_SIDE
                && size.element_product() <= (count + 1024) as f32
        };
        let (per_unit, size) = match scales.into_iter().find(fits) {
            Some(scale) => (scale, size_at(scale).as_ivec2()),
            None => (scales[0], IVec2::ZERO),
        };
        Self { reach, min, max, per_unit, size }
    }

    #[inline(always)]
    fn has_table(&self) -> bool {
        self.size.x > 0
    }

    /// A point's row and column, which never fall as its coordinates rise.
    #[inline(always)]
    fn key(&self, point: Vec2) -> (i32, i32) {
        if self.has_table() { self.key_in_table(point) } else { self.key_in_the_open(point) }
    }

    #[inline(always)]
    fn key_in_table(&self, point: Vec2) -> (i32, i32) {
        // Adding this leaves a whole number in the low bits, far more cheaply than a cast.
        const ROUNDER: f32 = (1 << 23) as f32;
        let (place, last) = ((point - self.min) * self.per_unit - 0.5, (self.size - 1).as_vec2());
        let whole = |place: f32, last: f32| {
            ((place.at_least(0.0).at_most(last) + ROUNDER).to_bits() & 0x7f_ffff) as i32
        };
        (whole(place.y, last.y), whole(place.x, last.x))
    }

    #[inline(always)]
    fn key_in_the_open(&self, point: Vec2) -> (i32, i32) {
        let cell = (point * self.per_unit).as_ivec2();
        (cell.y, cell.x)
    }

    #[inline(always)]
    fn cell(&self, point: Vec2) -> u32 {
        let (row, column) = self.key_in_table(point);
        (row * self.size.x + column) as u32
    }
}

#[derive(Debug, Default)]
pub(crate) struct NeighbourGrid<T> {
    items: Vec<T>,
    slots: Vec<u32>,
    layout: Layout,
    starts: Vec<u32>,
    moves: sort::Moves,
}

impl<T: Placed> NeighbourGrid<T> {
    #[inline]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// For each item, a place at which to leave a result for it. Those of near items lie close
    /// together, and so do those of items that were given together, which spares the cache both ways.
    #[inline]
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// The height of a row.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.layout.reach
    }

    /// Cuts a range of the items into batches of at most `most` that lie close together in a row.
    #[inline(always)]
    pub fn batches(&self, range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        std::iter::from_fn(move || {
            let count = self.side_by_side(&self.items[start..range.end.min(start + most)])?;
            start += count;
            Some(start - count..start)
        })
    }

    #[inline(never)]
    fn side_by_side(&self, items: &[T]) -> Option<usize> {
        let (first, layout) = (items.first()?.position(), &self.layout);
        let (row, right) = (layout.key(first).0, first.x + WIDEST_BATCH * layout.reach);
        let belongs = |item: &T| layout.key(item.position()).0 == row && item.position().x <= right;
        Some(match items.last().is_some_and(belongs) {
            true => items.len(),
            false => 1 + items[1..].iter().take_while(|item| belongs(item)).count(),
        })
    }

    /// Visits runs that between them hold every point in the box, and some that are outside it.
    /// With each goes what to add to its positions, if they are seen across a wrap.
    #[inline]
    pub fn each_run<'a>(
        &'a self,
        (min, max): (Vec2, Vec2),
        wrap: &Wrap,
        mut visit: impl FnMut(&'a [T], Vec2),
    ) {
        let layout = &self.layout;
        let turns = |axis: usize| {
            let size = wrap.size[axis];
            let before = size > 0.0 && min[axis] <= layout.max[axis] - size;
            let after = size > 0.0 && max[axis] >= layout.min[axis] + size;
            -i8::from(before)..1 + i8::from(after)
        };
        for down in turns(1) {
            for across in turns(0) {
                let shift = wrap.size * Vec2::new(across.into(), down.into());
                let (min, max) = ((min - shift).max(layout.min), (max - shift).min(layout.max));
                if !min.cmple(max).all() {
                    continue;
                }
                let ((mut row, first), (last_row, last)) = (layout.key(min), layout.key(max));
                loop {
                    let (items, next_row) = self.in_row(row, first, last);
                    if !items.is_empty() {
                        visit(items, shift);
                    }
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
        if !self.layout.has_table() {
            return self.in_row_by_bisection(row, first, last);
        }
        let start = |column| self.starts[(row * self.layout.size.x + column) as usize] as usize;
        (&self.items[start(first)..start(last + 1)], Some(row + 1))
    }

    #[inline(never)]
    fn in_row_by_bisection(&self, row: i32, first: i32, last: i32) -> (&[T], Option<i32>) {
        let key = |item: &T| self.layout.key_in_the_open(item.position());
        let after = |items: &[T], bound| items.partition_point(|it| key(it) <= bound);
        let start = self.items.partition_point(|it| key(it) < (row, first));
        let (run, rest) = self.items[start..].split_at(after(&self.items[start..], (row, last)));
        (run, rest.get(after(rest, (row, i32::MAX))).map(|it| key(it).0))
    }
}
