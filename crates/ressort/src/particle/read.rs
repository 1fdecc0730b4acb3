//! Reading many positions or all outlines at once, straight from the blocks' lanes.
//!
//! Particles that were made together nearly always still lie in a row, and are then read a block at
//! a time. Those that removals have scattered are fetched one by one.

use super::Particles;
use super::flight::{Block, LANES};
use super::soft::outline::{SHARPEST, mitre, outward};
use crate::handle::{Id, Lineage, ParticleId};
use crate::parallel::dispatch;
use fearless_simd::{Level, f32x16, prelude::*};
use glam::Vec2;

/// Outlines are worked on in batches of about this many corners, which stay in the nearest cache.
const BATCH: usize = 512;

/// The x and the y of a vector for each particle of a block.
type Pair = [[f32; LANES]; 2];

impl Particles {
    pub fn positions<P: From<Vec2>>(&self, level: Level) -> Vec<P> {
        let mut all = Vec::with_capacity(self.blocks.len() * LANES);
        dispatch!(level, simd => for block in self.blocks.iter() {
            push(&mut all, load(simd, &block.position), 0);
        });
        all.truncate(self.ids().len());
        all
    }

    /// Those that are not here are left out.
    pub fn positions_of<P: From<Vec2>>(
        &self,
        mut ids: &[ParticleId],
        lineage: &Lineage,
        level: Level,
    ) -> Vec<P> {
        let mut all = Vec::with_capacity(ids.len());
        dispatch!(level, simd => while let Some(&first) = ids.first() {
            let index = lineage.check(first).and_then(|id| self.handles.index(id)).ok();
            match index.filter(|index| index % LANES == 0).zip(ids.first_chunk::<LANES>()) {
                Some((index, run)) if self.lie_in_a_row(run, index) => {
                    push(&mut all, load(simd, &self.blocks[index / LANES].position), 0);
                    ids = &ids[LANES..];
                }
                _ => {
                    all.extend(index.map(|index| self.at(index).position().into()));
                    ids = &ids[1..];
                }
            }
        });
        all
    }

    pub fn outlines<P: From<Vec2>>(&self, level: Level) -> (Vec<P>, Vec<usize>) {
        let rings: Vec<_> = self.soft_bodies().map(|(_, body)| body.outline_particles()).collect();
        let mut starts = vec![0; rings.len() + 1];
        for (index, ring) in rings.iter().enumerate() {
            starts[index + 1] = starts[index] + ring.len();
        }
        let mut corners = Vec::with_capacity(starts[rings.len()] + LANES);
        let (mut fetched, mut normals, mut from) = (Vec::new(), Vec::new(), 0);
        dispatch!(level, simd => while let Some(ring) = rings.get(from) {
            let first = ring.first().map_or(0, |id| self.handles.index_of_slot(id.slot()));
            let mut to = from;
            while let Some(next) = rings.get(to)
                && let length @ ..BATCH = starts[to] - starts[from]
                && self.lie_in_a_row(next, first + length)
            {
                to += 1;
            }
            let (blocks, first) =
                if to > from { (&self.blocks[..], first) } else { (self.fetch(ring, &mut fetched), 0) };
            to = to.max(from + 1);
            push_outlines(simd, &mut corners, &starts[from..=to], blocks, first, &mut normals);
            from = to;
        });
        (corners, starts)
    }

    #[cfg_attr(optimised, inline(always))]
    fn lie_in_a_row(&self, ids: &[ParticleId], first: usize) -> bool {
        let stored = self.ids().get(first..first + ids.len());
        stored.is_some_and(|stored| stored.iter().zip(ids).fold(true, |all, (a, b)| all & (a == b)))
    }

    /// Lays out the centres and radii of particles that are all alive in a row.
    fn fetch<'a>(&self, ids: &[ParticleId], row: &'a mut Vec<Block>) -> &'a [Block] {
        row.resize(row.len().max(ids.len().div_ceil(LANES)), Block::default());
        for (Block { position: [x, y], radius, .. }, ids) in row.iter_mut().zip(ids.chunks(LANES)) {
            for (lane, id) in ids.iter().enumerate() {
                let particle = self.at_slot(id.slot());
                Vec2 { x: x[lane], y: y[lane] } = particle.position();
                radius[lane] = particle.radius();
            }
        }
        row
    }
}

#[cfg_attr(optimised, inline(always))]
fn load<S: Simd>(simd: S, [x, y]: &Pair) -> [f32x16<S>; 2] {
    [f32x16::load_array_ref(simd, x), f32x16::load_array_ref(simd, y)]
}

/// Adds the points in all but the first `skipped` lanes.
#[cfg_attr(optimised, inline(always))]
fn push<S: Simd, P: From<Vec2>>(all: &mut Vec<P>, [x, y]: [f32x16<S>; 2], skipped: usize) {
    let (low, high) = x.interleave(y);
    let (low, high) = (low.to_array(), high.to_array());
    let point = |&point: &[f32; 2]| P::from(Vec2::from_array(point));
    // With lengths that it knows, the compiler keeps each half in one register.
    if skipped == 0 {
        all.extend(low.as_chunks().0.iter().map(point));
        all.extend(high.as_chunks().0.iter().map(point));
    } else {
        all.extend([low, high].as_flattened().as_chunks().0[skipped..].iter().map(point));
    }
}

/// Adds the surfaces of rings that follow each other from the particle `first` on. `starts` has the
/// place of each among the corners, and of the end.
///
/// Each lane takes those beside it for its neighbours, and then the two ends of each ring are put
/// right. Short passes run faster than one long one, which would wait for its root and divisions.
/// Every corner gets the bits that `outward` and `mitre` give it.
#[cfg_attr(optimised, inline(always))]
fn push_outlines<S: Simd, P: From<Vec2>>(
    simd: S,
    corners: &mut Vec<P>,
    starts: &[usize],
    blocks: &[Block],
    first: usize,
    normals: &mut Vec<Pair>,
) {
    let (start, end, skipped) = (starts[0], starts[starts.len() - 1], first % LANES);
    let blocks = &blocks[first / LANES..(first + end - start).div_ceil(LANES)];
    let rings = starts.windows(2).filter(|ring| ring[0] < ring[1]);
    let rings = rings.map(|ring| (ring[0], [ring[0], ring[1] - 1].map(|at| at - start + skipped)));
    let centre = |at: usize| blocks[at / LANES].position(at);
    let zero = f32x16::splat(simd, 0.0);

    normals.clear();
    for (index, block) in blocks.iter().enumerate() {
        let [x, y] = load(simd, &block.position);
        let [next_x, next_y] = load(simd, &blocks.get(index + 1).unwrap_or(block).position);
        let [out_x, out_y] = [-(y - y.slide::<1>(next_y)), x - x.slide::<1>(next_x)];
        let scale = f32x16::splat(simd, 1.0) / (out_x * out_x + out_y * out_y).sqrt();
        let has_length = scale.simd_gt(0.0) & scale.simd_lt(f32::INFINITY);
        let [out_x, out_y] =
            [has_length.select(out_x * scale, zero), has_length.select(out_y * scale, zero)];
        normals.push([out_x.to_array(), out_y.to_array()]);
    }
    for (_, [head, tail]) in rings.clone() {
        let [x, y] = &mut normals[tail / LANES];
        Vec2 { x: x[tail % LANES], y: y[tail % LANES] } = outward(centre(tail), centre(head));
    }

    let (mut behind, mut skipping) = ([zero; 2], skipped);
    for (block, normal) in blocks.iter().zip(&*normals) {
        let ([x, y], [out_x, out_y]) = (load(simd, &block.position), load(simd, normal));
        let [back_x, back_y] = [behind[0].slide::<15>(out_x), behind[1].slide::<15>(out_y)];
        let flatness = ((back_x * out_x + back_y * out_y) + 1.0).max(SHARPEST);
        let reach = f32x16::load_array_ref(simd, &block.radius) / flatness;
        push(corners, [x + (back_x + out_x) * reach, y + (back_y + out_y) * reach], skipping);
        (behind, skipping) = ([out_x, out_y], 0);
    }
    corners.truncate(end);
    let normal = |at: usize| Vec2::from(normals[at / LANES].each_ref().map(|it| it[at % LANES]));
    for (place, [head, tail]) in rings {
        let radius = blocks[head / LANES].radius[head % LANES];
        corners[place] = (centre(head) + mitre(normal(tail), normal(head), radius)).into();
    }
}
