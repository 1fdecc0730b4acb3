//! The walk down the tree that pairs groups.
//!
//! A cell's sixteen children are the SIMD lanes, and meet one source at a time. In each lane the
//! source is far enough to go into the child's series; or is much the larger, and is opened; or is
//! handed down to the child. A leaf's bodies take what is left, exactly if it is near.

use super::direct::{Pulled, faded};
use super::expansion::{Reach, Series};
use super::tree::{Cell, Item, Tree, side_by_side, span};
use super::{LANES, Law};
use crate::parallel::{Workers, dispatch, piece};
use crate::scalar::Bounded;
use fearless_simd::{f32x16, mask32x16, prelude::*};
use std::ops::Range;

/// A job is one cell. Each finds its own way down from the root, which leaves nothing to share but
/// costs a little, so past this many bodies they are a level larger.
const MANY: usize = 1 << 19;
/// A source is opened if it is this many times as wide as the child. Levels differ by about 4.
const MUCH_LARGER: f32 = 2.5;

/// The opening that keeps the error within `tolerance`. It aims at about a third of that, since a
/// few bodies on which the pulls nearly cancel can double the mean.
pub(super) fn opening_for(tolerance: f32) -> f32 {
    (0.33 * libm::powf(tolerance / 0.01, 0.2)).at_most(0.48)
}

/// A cell or a body whose pull some lanes have yet to take.
#[derive(Clone, Copy, Debug, Default)]
struct Source {
    index: u32,
    level: u16,
    lanes: u16,
}

/// A job's scratch.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Lists {
    /// What each cell on the way down has handed to its children.
    handed_down: Vec<Source>,
    waiting: Vec<Source>,
}

pub(super) fn sum(
    tree: &Tree,
    law: Law,
    items: &mut [Item],
    lists: &mut Vec<Lists>,
    workers: &Workers,
) {
    // Roomy from the start, so that they need not grow as the bodies move.
    let roomy =
        || Lists { handed_down: Vec::with_capacity(2048), waiting: Vec::with_capacity(1024) };
    let job_level = if items.len() > MANY { 4 } else { 3 };
    lists.resize_with(items.len().div_ceil(span(job_level)), roomy);
    workers.run(
        items.chunks_mut(span(job_level)).zip(lists).enumerate(),
        |(job, (items, lists))| {
            lists.handed_down.clear();
            lists.handed_down.push(Source { index: 0, level: tree.height() as u16, lanes: 1 });
            let mut walk =
                Walk { tree, law, job_level, first: job * span(job_level), items, lists };
            let root = Visit { level: tree.height(), index: 0, sources: 0..1 };
            dispatch!(workers.simd, simd => walk.descend(simd, root, &Series::default()));
        },
    );
}

struct Walk<'a> {
    tree: &'a Tree,
    law: Law,
    job_level: usize,
    /// The number of the job's first body.
    first: usize,
    items: &'a mut [Item],
    lists: &'a mut Lists,
}

/// A cell, and where to find what its parent has handed down.
struct Visit {
    level: usize,
    index: usize,
    sources: Range<usize>,
}

impl Walk<'_> {
    #[inline(never)]
    fn descend<S: Simd>(&mut self, simd: S, visit: Visit, series: &Series) {
        simd.vectorize(
            #[cfg_attr(optimised, inline(always))]
            || self.visit_cell(simd, visit, series),
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn visit_cell<S: Simd>(&mut self, simd: S, visit: Visit, series: &Series) {
        let (tree, level) = (self.tree, visit.level - 1);
        let (cell, children) =
            (&tree.cells(visit.level)[visit.index], tree.children(visit.level, visit.index));
        let own = match level < self.job_level {
            true => children.clone(),
            false => self.first / span(level)..self.first / span(level) + 1,
        };
        let targets = piece!(simd, side_by_side(simd, &tree.cells(level)[children.clone()]));
        let mut series = piece!(simd, series.moved(targets.x - cell.x, targets.y - cell.y));
        let start = self.lists.handed_down.len();
        self.take_over(&visit, (((1u32 << own.len()) - 1) << (own.start % LANES)) as u16);

        while let Some(next) = self.lists.waiting.pop() {
            let source = match next.level {
                0 => &tree.body(next.index as usize),
                level => &tree.cells(level.into())[next.index as usize],
            };
            let reach = self.reach(source, targets.x, targets.y, targets.core);
            let far = self.far_lanes(source, targets.radius, &reach) & next.lanes;
            if far != 0 {
                piece!(simd, series.add(source, &reach, mask32x16::from_bitmask(simd, far.into())));
            }
            let near = next.lanes & !far;
            if near != 0 {
                let small = (targets.radius * MUCH_LARGER).simd_lt(source.radius).to_bitmask();
                // Between leaves the exact sum costs less than a series for each body.
                let opened = if level == 1 && next.level == 1 { 0 } else { near & small as u16 };
                let kept = near & !opened;
                if kept != 0 {
                    self.lists.handed_down.push(Source { lanes: kept, ..next });
                }
                if opened != 0 {
                    self.open(next, opened);
                }
            }
        }

        let end = self.lists.handed_down.len();
        for index in own {
            let (visit, series) =
                (Visit { level, index, sources: start..end }, series.lane(index % LANES));
            match level {
                1 => self.visit_leaf(simd, visit, &series),
                _ => self.descend(simd, visit, &series),
            }
        }
        self.lists.handed_down.truncate(start);
    }

    #[cfg_attr(optimised, inline(always))]
    fn visit_leaf<S: Simd>(&mut self, simd: S, visit: Visit, series: &Series) {
        let tree = self.tree;
        let cell = &tree.cells(1)[visit.index];
        let mut bodies = Pulled::new(simd, &tree.leaves[visit.index], self.law);
        // Only its first row is read from here on, so no other is computed.
        let mut series = piece!(simd, series.moved(bodies.x - cell.x, bodies.y - cell.y));
        let (core, point) = (bodies.core_squared.sqrt(), f32x16::splat(simd, 0.0));
        self.take_over(&visit, u16::MAX);

        while let Some(next) = self.lists.waiting.pop() {
            let index = next.index as usize;
            if next.level == 0 {
                bodies.by_body(&tree.leaves[index / LANES], index % LANES);
                continue;
            }
            let source = &tree.cells(next.level.into())[index];
            let reach = self.reach(source, bodies.x, bodies.y, core);
            if self.far_lanes(source, point, &reach) == u16::MAX {
                piece!(simd, series.add(source, &reach, mask32x16::splat(simd, true)));
            } else if next.level == 1 {
                piece!(simd, bodies.by_leaf(&tree.leaves[index]));
            } else {
                self.open(next, u16::MAX);
            }
        }
        bodies.pull = [bodies.pull[0] + series.rows[0][0], bodies.pull[1] + series.rows[0][1]];
        bodies.stiffness += series.stiffness;
        bodies.store(&mut self.items[visit.index * LANES - self.first..]);
    }

    /// Lines up the sources that were handed down to a cell, for these of its own lanes.
    #[cfg_attr(optimised, inline(always))]
    fn take_over(&mut self, visit: &Visit, lanes: u16) {
        let Lists { handed_down, waiting } = &mut *self.lists;
        waiting.resize(visit.sources.len(), Source::default());
        let mut count = 0;
        for source in &handed_down[visit.sources.clone()] {
            waiting[count] = Source { lanes, ..*source };
            count += usize::from(source.lanes >> (visit.index % LANES) & 1);
        }
        waiting.truncate(count);
    }

    #[cfg_attr(optimised, inline(always))]
    fn open(&mut self, Source { index, level, .. }: Source, lanes: u16) {
        let children = self.tree.children(level.into(), index as usize);
        let child = |index| Source { index: index as u32, level: level - 1, lanes };
        self.lists.waiting.extend(children.map(child));
    }

    #[cfg_attr(optimised, inline(always))]
    fn reach<S: Simd>(
        &self,
        source: &Cell,
        x: f32x16<S>,
        y: f32x16<S>,
        core: f32x16<S>,
    ) -> Reach<S> {
        let (x, y) = (x - source.x, y - source.y);
        let core = core.max(source.core);
        let distance = faded(x * x + y * y + self.law.softening_squared, core * core).sqrt();
        Reach { x, y, distance, core }
    }

    /// The lanes over which a source's series holds. It does not across the edge of a core, unless
    /// both groups are small beside that.
    #[cfg_attr(optimised, inline(always))]
    fn far_lanes<S: Simd>(&self, source: &Cell, radius: f32x16<S>, reach: &Reach<S>) -> u16 {
        let (both, wary) = (radius + source.radius, radius * source.caution);
        let width = wary.max(source.radius) * 0.75 + wary.min(source.radius) * 0.5;
        let narrow = width.simd_lt(reach.distance * self.law.opening);
        let clear = (both + reach.core).simd_lt(reach.distance);
        ((narrow & clear) | width.simd_lt(reach.core * (0.5 * self.law.opening))).to_bitmask()
            as u16
    }
}
