//! Showing each lane of a batch its own neighbours.
//!
//! Of the hundred bodies near a batch, few matter to any one agent. So a cheap test of each against
//! all the lanes marks those that may, a bit for each. Then, round by round, every lane takes the
//! next that it has marked, and the costly rules run with most lanes in use.

use super::Tier;
use super::batch::{Batch, Job};
use super::figure::{Figure, JOSTLING};
use crate::scalar::Bounded;
use crate::steering::lanes::{Vectors, columns, greater, lesser, sample};
use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use glam::Vec2;
use smallvec::SmallVec;

/// The words of marks that a lane holds at once.
const WORDS: usize = 4;
pub(super) const PAGE: usize = 32 * WORDS;
/// A row of a neighbourhood is sampled if it has more than this, unless its bodies far outnumber
/// those that are looking.
const LONGEST_RUN: usize = 256;

/// The bodies near a batch, moved across any wrap, and filled up to whole sixteens.
pub(super) type Nearby = SmallVec<[Figure; 4 * PAGE]>;

impl Job<'_> {
    /// Finds everyone whose rim may be within `reach` of a box.
    #[inline(never)]
    pub fn gather(&self, (min, max): (Vec2, Vec2), reach: f32, nearby: &mut Nearby) {
        let wrap = &self.scenery.wrap;
        nearby.clear();
        for Tier { grid, least_radius, greatest_radius } in self.tiers {
            let reach = wrap.limit(reach + greatest_radius);
            grid.each_run((min - reach, max + reach), wrap, |run, shift| {
                let first = nearby.len();
                if run.len() <= 48 {
                    nearby.extend_from_slice(run);
                } else {
                    // More than could stand side by side are a heap, which a few stand for.
                    let span = Vec2::new(max.x - min.x + 2.0 * reach, grid.reach()) / *least_radius;
                    let room = ((span + 4.0).element_product() / 3.0).at_least(48.0) as usize;
                    let share = (grid.items().len() / self.grid.items().len()).saturating_mul(64);
                    nearby.extend(sample(run, room.min(share.max(LONGEST_RUN))).0.copied());
                }
                if shift != Vec2::ZERO {
                    for Figure { motion: [x, y, ..], .. } in &mut nearby[first..] {
                        (*x, *y) = (*x + shift.x, *y + shift.y);
                    }
                }
            });
        }
        let spare = nearby.len().next_multiple_of(16) - nearby.len();
        nearby.extend_from_slice(&[Figure::NOBODY; 16][..spare]);
    }
}

/// Which bodies may matter to each lane.
pub(super) struct Sieve<S: Simd> {
    /// Beyond the other's radius, how near it matters whatever it does: if it walks, if it jostles.
    near: [f32x16<S>; 2],
    far: f32x16<S>,
    twice_horizon: f32x16<S>,
    /// The same for the batch as a whole.
    widest: [f32; 4],
    places: (Vec2, Vec2),
    velocities: (Vec2, Vec2),
}

impl<S: Simd> Sieve<S> {
    /// Those count that are within `gap`, or would come so near within `horizon` seconds; and
    /// those that jostle within `jostler_gap`.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(batch: &Batch<S>, [gap, jostler_gap]: [f32x16<S>; 2], horizon: f32x16<S>) -> Self {
        let near = [batch.radius + gap, batch.radius + greater(gap, jostler_gap)];
        let (far, twice_horizon) = (batch.radius + batch.sight, horizon * 2.0);
        Self {
            near,
            far,
            twice_horizon,
            widest: [
                near[0].reduce_max(),
                near[1].reduce_max(),
                far.reduce_max(),
                twice_horizon.reduce_max(),
            ],
            places: batch.position.surroundings(0.0),
            velocities: batch.velocity.surroundings(0.0),
        }
    }

    /// A bit for each of up to sixteen bodies that may matter to some lane.
    #[cfg_attr(optimised, inline(always))]
    fn shortlist(&self, simd: S, figures: &[Figure; 16]) -> u32 {
        let (place, velocity) = Vectors::pair(columns(simd, |lane| &figures[lane].motion));
        let [radius, vexation, ..] = columns(simd, |lane| &figures[lane].state);
        let [walking, jostling, far, twice_horizon] = self.widest;
        let ((least, most), (slowest, fastest)) = (self.places, self.velocities);
        let outside = Vectors {
            x: greater(greater(-place.x + least.x, place.x - most.x), 0.0),
            y: greater(greater(-place.y + least.y, place.y - most.y), 0.0),
        };
        let closing = greater(-velocity.x + fastest.x, velocity.x - slowest.x)
            + greater(-velocity.y + fastest.y, velocity.y - slowest.y);
        let near = vexation.simd_gt(JOSTLING).select(radius + jostling, radius + walking);
        let reach = lesser(near + closing * twice_horizon, radius + far);
        outside.dot(outside).simd_lt(reach * reach).to_bitmask() as u32
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn mark<'a>(&self, batch: &Batch<S>, page: &'a [Figure]) -> Marks<'a, S> {
        let simd = batch.radius.simd;
        let mut words = [u32x16::splat(simd, 0); WORDS];
        for (word, figures) in words.iter_mut().zip(page.chunks(32)) {
            let (mut marks, mut listed) = (*word, 0);
            for (half, figures) in figures.as_chunks().0.iter().enumerate() {
                listed |= self.shortlist(simd, figures) << (16 * half);
            }
            while listed != 0 {
                let bit = listed & listed.wrapping_neg();
                let Figure { motion: [x, y, vx, vy], state: [radius, vexation, _, number], .. } =
                    figures[listed.trailing_zeros() as usize];
                listed ^= bit;
                let offset = Vectors::splat(simd, Vec2::new(x, y)) - batch.position;
                let closing = batch.velocity - Vectors::splat(simd, Vec2::new(vx, vy));
                let (near, far) =
                    (self.near[usize::from(vexation > JOSTLING)] + radius, self.far + radius);
                // The square of a distance falls no faster than it does now.
                let fall = greater(closing.dot(offset) * self.twice_horizon, 0.0);
                let matters = offset.dot(offset).simd_lt(lesser(near * near + fall, far * far));
                marks = (matters & batch.number.simd_ne(number)).select(marks | bit, marks);
            }
            *word = marks;
        }
        Marks { page, words }
    }
}

/// For each lane, the bodies of a page that it has still to meet.
pub(super) struct Marks<'a, S: Simd> {
    page: &'a [Figure],
    words: [u32x16<S>; WORDS],
}

/// A neighbour for each of `lanes`. The other lanes hold anyone.
pub(super) struct Others<'a, S: Simd> {
    pub lanes: mask32x16<S>,
    pub offset: Vectors<S>,
    pub squared: f32x16<S>,
    pub velocity: Vectors<S>,
    pub radius: f32x16<S>,
    /// The sum of the two radii.
    pub touching: f32x16<S>,
    pub jostling: mask32x16<S>,
    pub pressure: f32x16<S>,
    pub number: f32x16<S>,
    page: &'a [Figure],
    places: [u32; 16],
}

impl<'a, S: Simd> Marks<'a, S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn next(&mut self, batch: &Batch<S>) -> Option<Others<'a, S>> {
        let (simd, page) = (batch.radius.simd, self.page);
        let zero = u32x16::splat(simd, 0);
        let (mut word, mut first) = (zero, zero);
        for (number, &marks) in self.words.iter().enumerate().rev() {
            let is_empty = marks.simd_eq(zero);
            word = is_empty.select(word, marks);
            first = is_empty.select(first, u32x16::splat(simd, 32 * number as u32));
        }
        let lanes = word.simd_ne(zero);
        if !lanes.any_true() {
            return None;
        }
        let bit = word & (zero - word);
        for (number, marks) in self.words.iter_mut().enumerate() {
            *marks = first.simd_eq(32 * number as u32).select(*marks ^ bit, *marks);
        }
        // As a float, a lone bit has its place in the exponent.
        let float: f32x16<S> = bit.cast_signed().to_float();
        let place = ((float.to_bits() >> 23) + 1) & 31;
        let places = lanes.select(first + place, zero).to_array();

        let figure = |lane: usize| &page[places[lane] as usize];
        let (position, velocity) = Vectors::pair(columns(simd, |lane| &figure(lane).motion));
        let [radius, vexation, pressure, number] = columns(simd, |lane| &figure(lane).state);
        let offset = position - batch.position;
        Some(Others {
            lanes,
            offset,
            squared: offset.dot(offset),
            velocity,
            radius,
            touching: batch.radius + radius,
            jostling: lanes & vexation.simd_gt(JOSTLING),
            pressure,
            number,
            page,
            places,
        })
    }
}

impl<S: Simd> Others<'_, S> {
    /// Their intents, ranks and parties.
    #[cfg_attr(optimised, inline(always))]
    pub fn claims(&self) -> [f32x16<S>; 4] {
        columns(self.radius.simd, |lane| &self.page[self.places[lane] as usize].claim)
    }
}
