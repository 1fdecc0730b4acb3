//! Reading many positions or all outlines at once, a run of neighbours at a time.

use super::Particles;
use super::flight::{Block, LANES};
use super::soft::outline::{mitre, outward};
use crate::handle::{Id, Lineage, ParticleId};
use glam::Vec2;

/// Outlines are worked on in batches of about this many corners, which stay in the nearest cache.
const BATCH: usize = 512;
/// Particles that lie side by side are copied this many at a time.
const STRIDE: usize = 8;

#[cfg_attr(optimised, inline(always))]
fn centres<P: From<Vec2>>(block: &Block) -> impl Iterator<Item = P> {
    (0..LANES).map(|lane| block.position(lane).into())
}

impl Particles {
    #[cfg_attr(optimised, inline(always))]
    pub fn positions<P: From<Vec2>>(&self) -> Vec<P> {
        let mut all = Vec::with_capacity(self.blocks.len() * LANES);
        for block in self.blocks.iter() {
            all.extend(centres(block));
        }
        all.truncate(self.ids().len());
        all
    }

    /// Those that are not here are left out.
    #[cfg_attr(optimised, inline(always))]
    pub fn positions_of<P: From<Vec2>>(&self, mut ids: &[ParticleId], lineage: &Lineage) -> Vec<P> {
        let mut all = Vec::with_capacity(ids.len());
        while let Some(&first) = ids.first() {
            let index = lineage.check(first).and_then(|id| self.handles.index(id)).ok();
            match index.filter(|index| index % LANES == 0).zip(ids.first_chunk::<LANES>()) {
                Some((index, run)) if self.lie_in_a_row(run, index) => {
                    all.extend(centres(&self.blocks[index / LANES]));
                    ids = &ids[LANES..];
                }
                _ => {
                    all.extend(index.map(|index| self.at(index).position().into()));
                    ids = &ids[1..];
                }
            }
        }
        all
    }

    #[cfg_attr(optimised, inline(always))]
    fn lie_in_a_row(&self, ids: &[ParticleId], first: usize) -> bool {
        let differences =
            |all, (a, b): (&ParticleId, &ParticleId)| all | (a.to_bits() ^ b.to_bits());
        let stored = self.ids().get(first..first + ids.len());
        stored.is_some_and(|stored| stored.iter().zip(ids).fold(0, differences) == 0)
    }

    /// Fills the columns with the x, y and radius of particles that are all alive.
    #[cfg_attr(optimised, inline(always))]
    fn gather(&self, ids: &[ParticleId], [x, y, radius]: [&mut [f32]; 3]) {
        let first = self.handles.index_of_slot(ids[0].slot());
        let in_a_row = self.lie_in_a_row(ids, first);
        let mut at = 0;
        while at < ids.len() {
            let index =
                if in_a_row { first + at } else { self.handles.index_of_slot(ids[at].slot()) };
            let (block, lane) = (&self.blocks[index / LANES], index % LANES);
            if in_a_row && lane + STRIDE <= LANES && at + STRIDE <= ids.len() {
                x[at..at + STRIDE].copy_from_slice(&block.position[0][lane..lane + STRIDE]);
                y[at..at + STRIDE].copy_from_slice(&block.position[1][lane..lane + STRIDE]);
                radius[at..at + STRIDE].copy_from_slice(&block.radius[lane..lane + STRIDE]);
                at += STRIDE;
            } else {
                Vec2 { x: x[at], y: y[at] } = block.position(lane);
                radius[at] = block.radius[lane];
                at += 1;
            }
        }
    }

    /// Each ring is laid out between copies of its last and its first corner, so that one plain
    /// loop serves a whole batch.
    #[cfg_attr(optimised, inline(always))]
    pub fn outlines<P: From<Vec2>>(&self) -> (Vec<P>, Vec<usize>) {
        let rings: Vec<_> = self.soft_bodies().map(|(_, body)| body.outline_particles()).collect();
        let mut starts = vec![0; rings.len() + 1];
        for (index, ring) in rings.iter().enumerate() {
            starts[index + 1] = starts[index] + ring.len();
        }
        let mut corners = Vec::with_capacity(starts[rings.len()]);
        let room = BATCH + rings.iter().map(|ring| ring.len() + 2).max().unwrap_or(0);
        let [mut x, mut y, mut radius, mut out_x, mut out_y] = [(); 5].map(|()| vec![0.0; room]);
        let (mut rings, mut spans) = (rings.iter().filter(|ring| !ring.is_empty()), Vec::new());
        loop {
            let mut end = 0;
            while end < BATCH
                && let Some(ids) = rings.next()
            {
                let (first, last) = (end + 1, end + ids.len());
                self.gather(ids, [&mut x[first..], &mut y[first..], &mut radius[first..]]);
                (x[first - 1], x[last + 1]) = (x[last], x[first]);
                (y[first - 1], y[last + 1]) = (y[last], y[first]);
                spans.push(first..last + 1);
                end = last + 2;
            }
            if end == 0 {
                return (corners, starts);
            }
            move_out(&mut x[..end], &mut y, &radius, &mut out_x, &mut out_y);
            for span in spans.drain(..) {
                let pairs = x[span.clone()].iter().zip(&y[span]);
                corners.extend(pairs.map(|(&x, &y)| P::from(Vec2::new(x, y))));
            }
        }
    }
}

/// Moves every corner but the first and the last out by its radius.
#[cfg_attr(optimised, inline(always))]
fn move_out(x: &mut [f32], y: &mut [f32], radius: &[f32], out_x: &mut [f32], out_y: &mut [f32]) {
    let count = x.len();
    let (y, radius) = (&mut y[..count], &radius[..count]);
    let (out_x, out_y) = (&mut out_x[..count], &mut out_y[..count]);
    for at in 1..count {
        let [from, to] = [Vec2::new(x[at - 1], y[at - 1]), Vec2::new(x[at], y[at])];
        Vec2 { x: out_x[at - 1], y: out_y[at - 1] } = outward(from, to);
    }
    for at in 1..count.max(1) - 1 {
        let [a, b] = [Vec2::new(out_x[at - 1], out_y[at - 1]), Vec2::new(out_x[at], out_y[at])];
        Vec2 { x: x[at], y: y[at] } = Vec2::new(x[at], y[at]) + mitre(a, b, radius[at]);
    }
}
