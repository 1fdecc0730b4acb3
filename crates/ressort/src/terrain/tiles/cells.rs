//! Sparse storage for the cells of a map.
//!
//! Cells lie in chunks of 32×32, and chunks in pages of 32×32. Only those in use exist, and
//! snapshots share them until they are edited.
//!
//! Searches seldom need a cell's value, only whether it blocks. So a chunk also holds *windows*:
//! 8×8 bits in a word, starting at every fourth row and column. As the windows overlap, any 5×5
//! cells lie inside one of them, and a body's whole neighbourhood costs a single lookup.

use glam::{IVec2, UVec2};
use std::array::from_fn;
use std::sync::Arc;

const CHUNK: i32 = 32;
const PAGE: i32 = 32;
const STRIDE: i32 = 4;
/// Stored coordinates are shifted by this, to make room for the windows that hang over the least
/// edges.
const SHIFT: i32 = STRIDE;

/// Which of a window's four words a cell sets a bit in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plane {
    /// A whole cell, solid, with a plain surface.
    Block,
    /// The same, one-way.
    Ledge,
    /// Anything else that a body can stand on.
    Shaped,
    /// What never blocks.
    Open,
}

/// Bit `8y + x` of each word is the cell at (x, y) from the window's corner.
pub(super) type Window = [u64; 4];

/// The bits of a window from `lo` to `hi` inclusive, which are both within it.
#[inline(always)]
pub(super) fn patch(lo: IVec2, hi: IVec2) -> u64 {
    columns(lo.x, hi.x) & rows(lo.y, hi.y)
}

#[inline(always)]
pub(super) fn columns(lo: i32, hi: i32) -> u64 {
    const FROM: [u64; 9] = bits_from(1, 0xff, 0x0101_0101_0101_0101);
    FROM[(lo & 7) as usize] & !FROM[(hi & 7) as usize + 1]
}

#[inline(always)]
pub(super) fn rows(lo: i32, hi: i32) -> u64 {
    const FROM: [u64; 9] = bits_from(8, u64::MAX, 1);
    FROM[(lo & 7) as usize] & !FROM[(hi & 7) as usize + 1]
}

/// For each line of a window, its bits and those of all later lines.
const fn bits_from(step: usize, run: u64, copies: u64) -> [u64; 9] {
    let (mut masks, mut line) = ([0; 9], 0);
    while line < 8 {
        masks[line] = (run << (step * line) & run) * copies;
        line += 1;
    }
    masks
}

/// The place in its window of the lowest bit that is set.
#[inline(always)]
pub(super) fn first_of(bits: u64) -> IVec2 {
    let bit = bits.trailing_zeros() as i32;
    IVec2::new(bit & 7, bit >> 3)
}

/// The corner of the window in whose first quarter this cell lies.
#[inline(always)]
pub(super) fn corner_of(cell: IVec2) -> IVec2 {
    cell & !(STRIDE - 1)
}

/// A cell's index in its map's palette, and its plane. Index 0 is in none.
pub(super) type Content = (u16, Plane);

#[derive(Clone, Debug)]
struct Chunk {
    windows: [Window; 64],
    indices: [u16; 1024],
}

/// A cell in a chunk, or just outside it, as one number: a step is then a single addition.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    indices: &'a [u16; 1024],
    corner: IVec2,
    place: i32,
}

impl Cursor<'_> {
    /// What moves a cursor by one cell along x, and along y.
    pub const STEPS: IVec2 = IVec2::new(1, 256);
    /// Added to a place, so that neither coordinate is negative just outside the chunk.
    const BIAS: i32 = CHUNK * 257;

    /// The palette index here, or `None` outside the chunk.
    #[inline(always)]
    pub fn index(&self) -> Option<u16> {
        let index = (self.place >> 8 & (CHUNK - 1)) * CHUNK + (self.place & (CHUNK - 1));
        (self.place & Self::BIAS == Self::BIAS).then(|| self.indices[index as usize])
    }

    #[inline(always)]
    pub fn step(&mut self, by: i32) {
        self.place += by;
    }

    #[inline(always)]
    pub fn cell(&self) -> IVec2 {
        self.corner + IVec2::new(self.place & 255, self.place >> 8) - CHUNK
    }
}

type Page = [Option<Arc<Chunk>>; 1024];

#[derive(Clone, Debug)]
pub(super) struct Cells {
    pages: Vec<Option<Arc<Page>>>,
    extent: UVec2,
}

impl Chunk {
    const EMPTY: Self = Self { windows: [[0; 4]; 64], indices: [0; 1024] };

    /// Writes a cell of this chunk, or of the strip beyond it that its last windows see.
    #[inline]
    fn put(&mut self, at: IVec2, (index, plane): Content) {
        if at.max_element() < CHUNK {
            self.indices[(at.y * CHUNK + at.x) as usize] = index;
        }
        let last = at / STRIDE;
        for y in (last.y - 1).max(0)..=last.y.min(7) {
            for x in (last.x - 1).max(0)..=last.x.min(7) {
                let bit = 1 << (8 * (at.y - y * STRIDE) + at.x - x * STRIDE);
                let window = &mut self.windows[(8 * y + x) as usize];
                *window = window.map(|word| word & !bit);
                window[plane as usize] |= if index == 0 { 0 } else { bit };
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.windows.iter().all(|window| *window == [0; 4])
    }
}

impl Cells {
    pub fn new(size: UVec2) -> Self {
        let extent = (size + SHIFT as u32).map(|side| side.div_ceil((CHUNK * PAGE) as u32));
        Self { pages: vec![None; extent.element_product() as usize], extent }
    }

    /// Fills a new store from a function of every cell.
    pub fn fill(&mut self, size: IVec2, content: impl Fn(IVec2) -> Content) {
        let last = (size - 1 + SHIFT) / CHUNK;
        for place in area(IVec2::ZERO, last) {
            let (corner, mut chunk) = (place * CHUNK - SHIFT, Chunk::EMPTY);
            // For each plane, a word of bits for each row that the chunk's windows see.
            let mut lines = [[0u64; 4]; (CHUNK + STRIDE) as usize];
            let (first, end) = (corner.max(IVec2::ZERO), (corner + CHUNK + STRIDE).min(size));
            for y in first.y..end.y {
                for x in first.x..end.x {
                    let ((index, plane), at) =
                        (content(IVec2::new(x, y)), IVec2::new(x, y) - corner);
                    lines[at.y as usize][plane as usize] |= u64::from(index != 0) << at.x;
                    if at.max_element() < CHUNK {
                        chunk.indices[(at.y * CHUNK + at.x) as usize] = index;
                    }
                }
            }
            for (number, window) in chunk.windows.iter_mut().enumerate() {
                let [x, y] = [number % 8, number / 8].map(|it| it * STRIDE as usize);
                let row = |row: usize, plane: usize| (lines[y + row][plane] >> x) as u8;
                *window = from_fn(|plane| u64::from_le_bytes(from_fn(|it| row(it, plane))));
            }
            if !chunk.is_empty() {
                *self.slot(place) = Some(chunk.into());
            }
        }
    }

    /// Writes a cell that is on the map.
    pub fn set(&mut self, cell: IVec2, content: Content) {
        let stored = cell + SHIFT;
        for place in area((stored - STRIDE) / CHUNK, stored / CHUNK) {
            let slot = self.slot(place);
            let chunk = Arc::make_mut(slot.get_or_insert_with(|| Chunk::EMPTY.into()));
            chunk.put(stored - place * CHUNK, content);
            if content.0 == 0 && chunk.is_empty() {
                *slot = None;
            }
        }
    }

    fn slot(&mut self, chunk: IVec2) -> &mut Option<Arc<Chunk>> {
        let (page, within) = ((chunk / PAGE).as_uvec2(), chunk % PAGE);
        let page = &mut self.pages[(page.y * self.extent.x + page.x) as usize];
        let page = Arc::make_mut(page.get_or_insert_with(|| Arc::new([const { None }; 1024])));
        &mut page[(within.y * PAGE + within.x) as usize]
    }

    #[inline(always)]
    fn page(&self, stored: UVec2) -> Option<&Page> {
        let page = stored / (CHUNK * PAGE) as u32;
        if page.x >= self.extent.x {
            return None;
        }
        self.pages.get(page.y as usize * self.extent.x as usize + page.x as usize)?.as_deref()
    }

    /// The chunk that holds any cell, on the map or off it, and the cell's place in it.
    #[inline(always)]
    fn chunk(&self, cell: IVec2) -> Option<(&Chunk, UVec2)> {
        let stored = cell.wrapping_add(IVec2::splat(SHIFT)).as_uvec2();
        let within = stored / CHUNK as u32 % PAGE as u32;
        let chunk = self.page(stored)?[(within.y * PAGE as u32 + within.x) as usize].as_deref()?;
        Some((chunk, stored % CHUNK as u32))
    }

    #[inline]
    pub fn index(&self, cell: IVec2) -> u16 {
        self.cursor(cell).index().unwrap_or(0)
    }

    /// A cursor on any cell, on the map or off it.
    #[inline(always)]
    pub fn cursor(&self, cell: IVec2) -> Cursor<'_> {
        static NONE: [u16; 1024] = [0; 1024];
        let within = cell.wrapping_add(IVec2::splat(SHIFT)) & (CHUNK - 1);
        let indices = self.chunk(cell).map_or(&NONE, |(chunk, _)| &chunk.indices);
        Cursor {
            indices,
            corner: cell.wrapping_sub(within),
            place: within.dot(Cursor::STEPS) + Cursor::BIAS,
        }
    }

    /// The window at [`corner_of`] this cell.
    #[inline(always)]
    pub fn window(&self, cell: IVec2) -> &Window {
        let Some((chunk, at)) = self.chunk(cell) else { return &[0; 4] };
        let at = at / STRIDE as u32;
        &chunk.windows[(8 * at.y + at.x) as usize]
    }

    /// Visits the cells from `lo` to `hi`, both on the map, whose bits `choose` keeps.
    #[inline(always)]
    pub fn each(
        &self,
        lo: IVec2,
        hi: IVec2,
        choose: impl Fn(&Window) -> u64,
        mut visit: impl FnMut(IVec2),
    ) {
        let corner = corner_of(lo);
        if (hi - corner).max_element() >= 8 {
            return self.each_widely(lo, hi, &choose, &mut visit);
        }
        each_bit(corner, choose(self.window(lo)) & patch(lo - corner, hi - corner), visit);
    }

    fn each_widely(
        &self,
        lo: IVec2,
        hi: IVec2,
        choose: &dyn Fn(&Window) -> u64,
        visit: &mut dyn FnMut(IVec2),
    ) {
        let mut scan = |lo: IVec2, hi: IVec2| {
            let first = corner_of(lo);
            for corner in area(IVec2::ZERO, (hi - first) >> 3).map(|step| first + step * 8) {
                let wanted =
                    patch((lo - corner).max(IVec2::ZERO), (hi - corner).min(IVec2::splat(7)));
                each_bit(corner, choose(self.window(corner)) & wanted, &mut *visit);
            }
        };
        if (hi - lo).max_element() < CHUNK {
            return scan(lo, hi);
        }
        for (lo, hi) in tiling(lo, hi, CHUNK * PAGE) {
            if self.page((lo + SHIFT).as_uvec2()).is_some() {
                let chunks = tiling(lo, hi, CHUNK).filter(|&(lo, _)| self.chunk(lo).is_some());
                chunks.for_each(|(lo, hi)| scan(lo, hi));
            }
        }
    }
}

#[inline(always)]
fn each_bit(corner: IVec2, mut bits: u64, mut visit: impl FnMut(IVec2)) {
    while bits != 0 {
        visit(corner + first_of(bits));
        bits &= bits - 1;
    }
}

/// The points from `lo` to `hi` inclusive, row by row.
#[inline]
fn area(lo: IVec2, hi: IVec2) -> impl Iterator<Item = IVec2> {
    let mut next = lo;
    std::iter::from_fn(move || {
        let here = Some(next).filter(|here| here.cmple(hi).all())?;
        next = if here.x < hi.x { here + IVec2::X } else { IVec2::new(lo.x, here.y + 1) };
        Some(here)
    })
}

/// The range from `lo` to `hi`, cut at the borders of stored squares of this side.
fn tiling(lo: IVec2, hi: IVec2, side: i32) -> impl Iterator<Item = (IVec2, IVec2)> {
    area((lo + SHIFT) / side, (hi + SHIFT) / side).map(move |square| {
        let corner = square * side - SHIFT;
        (corner.max(lo), (corner + side - 1).min(hi))
    })
}
