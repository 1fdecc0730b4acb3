//! A box sliding among plain tiles, worked out on the bits of one window.
//!
//! The box's leading edges cross grid lines in time order. At each crossing the cells newly
//! covered are tested at once with a mask, and if any is set that axis stops, flush, while the
//! other goes on. This is the general slide's answer for this case, many times sooner.

use super::cells::{columns, first_of, patch, rows};
use super::map::{TileMap, floor_each};
use super::{Neighbourhood, Reach};
use crate::handle::Collider;
use crate::scalar::{Bounded, floor};
use glam::{DVec2, IVec2};

/// The outcome of a slide.
pub(crate) struct BlockSlide {
    start: DVec2,
    pub end: DVec2,
    /// For each axis, the cells that stopped it; none if it went all the way.
    stops: [u64; 2],
    /// When it stopped, as a share of the move.
    pub times: DVec2,
    /// The cells that the box is still against, across y, at its end.
    resting_on: u64,
}

impl BlockSlide {
    #[inline]
    pub fn stopped(&self, axis: usize) -> bool {
        self.stops[axis] != 0
    }
}

/// The box along one axis, in cells from the window's corner, shrunk by the slop.
#[derive(Clone, Copy)]
struct Lane {
    delta: f64,
    step: i32,
    /// The last line of cells that the leading edge has been let into.
    lead: i32,
    trail: f64,
    /// How far the leading edge is from the next line, and how near counts as touching.
    gap: f64,
    slop: f64,
    /// The share of the move for which it moves.
    until: f64,
    stop: u64,
}

impl Lane {
    #[inline(always)]
    fn new(lo: f64, hi: f64, (first, last): (i32, i32), delta: f64, slop: f64) -> Self {
        let forward = delta > 0.0;
        let pick = |a, b| std::hint::select_unpredictable(forward, a, b);
        let gaps = [lo - f64::from(first), f64::from(last + 1) - hi];
        let (gap, trail) = (gaps[usize::from(forward)], [hi, lo][usize::from(forward)]);
        Self {
            delta,
            step: pick(1, -1),
            lead: pick(last, first),
            trail,
            gap,
            slop,
            until: 1.0,
            stop: 0,
        }
    }

    #[inline(always)]
    fn reaches_line(&self) -> bool {
        (self.gap - self.slop <= self.delta.abs()) & (self.delta != 0.0) & (self.stop == 0)
    }

    /// The first and last lines of cells covered at this share of the move.
    #[inline(always)]
    fn cover(&self, time: f64) -> (i32, i32) {
        let trail = floor(self.trail + self.delta * time.at_most(self.until));
        (trail.min(self.lead), trail.max(self.lead))
    }

    /// Enters the next line, unless these cells of it are in the way.
    #[inline(always)]
    fn cross(&mut self, in_the_way: u64) {
        if in_the_way == 0 {
            self.lead += self.step;
            self.gap += 1.0;
        } else {
            self.stop = in_the_way;
            // A box that was flush is stopped at once, not after a rounding error.
            let way = self.gap - self.slop;
            self.until = if way > self.slop * 1e-4 { way / self.delta.abs() } else { 0.0 };
        }
    }
}

impl TileMap {
    /// The column or the row that holds a point near the map.
    #[inline(always)]
    fn line_at(&self, point: DVec2, axis: usize) -> i32 {
        floor((point[axis] - self.origin[axis]) * self.per_unit[axis])
    }

    /// For a box that stands on a row: the cell under its centre, and the middle of what they share.
    #[inline(always)]
    pub(crate) fn under(&self, row: i32, centre: DVec2, half: DVec2) -> (Collider, DVec2) {
        self.contact(IVec2::new(self.line_at(centre, 0), row), centre, half)
    }

    /// Half the height of a cell.
    #[inline(always)]
    pub(crate) fn half_depth(&self) -> f64 {
        0.5 * self.tile_size.y
    }

    /// A cell that a box touches, and the middle of what they share.
    #[inline(always)]
    fn contact(&self, cell: IVec2, centre: DVec2, half: DVec2) -> (Collider, DVec2) {
        let point =
            (self.corner(cell).max(centre - half) + self.corner(cell + 1).min(centre + half)) * 0.5;
        (Collider::Cell { map: self.id, cell }, point)
    }
}

impl Neighbourhood<'_> {
    pub fn cell_size(&self) -> DVec2 {
        self.map.tile_size
    }

    /// Slides the box. `None` if it starts inside a block.
    #[inline(always)]
    pub fn slide(&self, reach: &Reach, ledges_hold: bool) -> Option<BlockSlide> {
        let Reach { centre, half, delta, slop } = *reach;
        let mut slide = BlockSlide {
            start: centre,
            end: centre + delta,
            stops: [0; 2],
            times: DVec2::ONE,
            resting_on: 0,
        };
        if self.is_empty() {
            return Some(slide);
        }
        let (per_unit, origin) = (self.map.per_unit, self.map.corner(self.corner));
        let (middle, shrunk) = ((centre - origin) * per_unit, (half - slop) * per_unit);
        let (lo, hi, cells, slop) =
            (middle - shrunk, middle + shrunk, delta * per_unit, slop * per_unit);
        let (first, last) = (floor_each(lo), floor_each(hi));
        if self.blocks & patch(first, last) != 0 {
            return None;
        }
        let mut x = Lane::new(lo.x, hi.x, (first.x, last.x), cells.x, slop.x);
        let mut y = Lane::new(lo.y, hi.y, (first.y, last.y), cells.y, slop.y);
        let floors = self.blocks | if ledges_hold { self.ledges } else { 0 };
        loop {
            let (x_reaches, y_reaches) = (x.reaches_line(), y.reaches_line());
            // On a tie x goes first, into the free cell above a corner, and the box lands.
            if x_reaches && (!y_reaches || x.gap * y.delta.abs() <= y.gap * x.delta.abs()) {
                let ((from, to), line) = (y.cover(x.gap / x.delta.abs()), x.lead + x.step);
                x.cross(self.blocks & columns(line, line) & rows(from, to));
            } else if y_reaches {
                let ((from, to), line) = (x.cover(y.gap / y.delta.abs()), y.lead + y.step);
                y.cross(floors & rows(line, line) & columns(from, to));
            } else {
                break;
            }
        }
        for (axis, lane) in [x, y].into_iter().enumerate() {
            if lane.stop != 0 {
                let surface = self.map.corner(self.corner + lane.lead + lane.step.max(0))[axis];
                slide.end[axis] = surface - half[axis] * f64::from(lane.step);
                (slide.stops[axis], slide.times[axis]) = (lane.stop, lane.until);
            }
        }
        if y.stop != 0 {
            let ((from, to), line) = (x.cover(1.0), y.lead + y.step);
            slide.resting_on = floors & rows(line, line) & columns(from, to);
        }
        Some(slide)
    }

    /// Whether shifting the box by up to `reach` across `axis` might clear what stopped it there.
    pub fn may_pass(&self, slide: &BlockSlide, axis: usize, half: DVec2, reach: f64) -> bool {
        let (other, stops) = (1 - axis, slide.stops[axis]);
        let lo = self.map.corner(self.corner + first_of(stops))[other];
        let hi = self.map.corner(self.corner + first_of(1 << stops.ilog2()) + 1)[other];
        let overlap = half[other] + (hi - slide.end[other]).at_most(slide.end[other] - lo);
        overlap <= reach * 1.01 + (slide.end[other] - slide.start[other]).abs()
    }

    /// The cell that stopped an axis, for a box whose centre was then at `centre`, and the middle
    /// of what they shared of it.
    #[inline]
    pub fn stop(
        &self,
        slide: &BlockSlide,
        axis: usize,
        centre: DVec2,
        half: DVec2,
    ) -> (Collider, DVec2) {
        self.map.contact(self.nearest(slide.stops[axis], axis, centre), centre, half)
    }

    /// The cell that the box ends against across y, if it has not slid off it.
    #[inline(always)]
    pub fn support(&self, slide: &BlockSlide) -> Option<Collider> {
        let cell = || self.nearest(slide.resting_on, 1, slide.end);
        (slide.resting_on != 0).then(|| Collider::Cell { map: self.map.id, cell: cell() })
    }

    /// Of some cells in a line across `axis`: the one opposite `centre`, or else the first.
    #[inline(always)]
    fn nearest(&self, cells: u64, axis: usize, centre: DVec2) -> IVec2 {
        let line = self.map.line_at(centre, 1 - axis) - self.corner[1 - axis];
        let opposite = cells & if axis == 0 { rows(line, line) } else { columns(line, line) };
        self.corner + first_of(std::hint::select_unpredictable(opposite != 0, opposite, cells))
    }
}
