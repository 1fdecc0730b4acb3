//! Alignment, cohesion and separation, for sixteen boids at once. `docs/crowds.md` has the formula.

use super::{Boid, FlockDef, Mailbox, Reaction};
use crate::parallel::{dispatch, piece};
use crate::scalar::Bounded;
use crate::spatial::{NeighbourGrid, Placed};
use crate::steering::lanes::{
    LANES, TINY, Vectors, columns, greater, lesser, only, sample, spread,
};
use crate::steering::walls::Walls;
use crate::steering::{Scenery, any_direction};
use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;
use smallvec::SmallVec;
use std::ops::Range;

/// What each rule gives at a weight of 1, as a share of the greatest acceleration.
const ALIGNMENT: f32 = 1.0;
const COHESION: f32 = 0.25;
const SEPARATION: f32 = 0.125;
/// A boid that has less than the top speed gains this share of what it lacks.
const THRUST: f32 = 0.125;

/// Of more boids than this in a row of a neighbourhood, an even sample stands for them.
const LONGEST_RUN: usize = 256;

/// The boids near a batch, row by row, and their shift across a wrap.
type Runs<'a> = SmallVec<[(&'a [Boid], Vec2); 64]>;

/// What a flock reacts to, as it is now.
pub(super) enum Stimulus<'a> {
    Many(&'a NeighbourGrid<Boid>),
    One(Vec2),
}

pub(super) struct Rules<'a> {
    def: &'a FlockDef,
    grid: &'a NeighbourGrid<Boid>,
    stimuli: &'a [(Stimulus<'a>, &'a Reaction)],
    scenery: Scenery<'a>,
    radius: f32,
    /// The cosine of half the field of view, times its own size.
    view: f32,
}

/// What the boids of a batch see.
struct Sums<S: Simd> {
    count: f32x16<S>,
    offset: Vectors<S>,
    velocity: Vectors<S>,
    crowding: Vectors<S>,
    /// How many are on the very same spot, itself among them.
    twins: f32x16<S>,
}

impl<S: Simd> Sums<S> {
    /// Scaled down before a sample is added and up after, each of those stands for several.
    #[cfg_attr(optimised, inline(always))]
    fn scale(&mut self, factor: f32) {
        self.count *= factor;
        (self.offset, self.velocity, self.crowding) =
            (self.offset * factor, self.velocity * factor, self.crowding * factor);
    }
}

impl<'a> Rules<'a> {
    pub fn new(
        def: &'a FlockDef,
        grid: &'a NeighbourGrid<Boid>,
        stimuli: &'a [(Stimulus<'a>, &'a Reaction)],
        scenery: Scenery<'a>,
    ) -> Self {
        let cosine = libm::cosf((0.5 * def.field_of_view).to_radians());
        let (radius, view) = (scenery.wrap.limit(def.radius), cosine * cosine.abs());
        Self { def, grid, stimuli, scenery, radius, view }
    }

    /// Gives the new velocities of the grid's boids in a range, each in its slot.
    #[inline(never)]
    pub fn apply(&self, range: Range<usize>, steered: &[Mailbox]) {
        dispatch!(self.scenery.workers.simd, simd => self.apply_with(simd, range, steered));
    }

    #[cfg_attr(optimised, inline(always))]
    fn apply_with<S: Simd>(&self, simd: S, range: Range<usize>, steered: &[Mailbox]) {
        let (def, top_speed, runs) = (self.def, self.def.top_speed(), &mut Runs::new());
        for batch in self.grid.batches(range, LANES) {
            let boids = &self.grid.items()[batch.clone()];
            let lanes = spread(boids);
            let (position, velocity) = Vectors::pair(columns(simd, |lane| &lanes[lane].0));
            let heading = heading_of(velocity, batch.start);
            self.find_runs(self.grid, position.surroundings(self.radius), runs);
            let sums = match def.field_of_view < 360.0 {
                true => self.look::<S, true>(position, heading, runs),
                false => self.look::<S, false>(position, heading, runs),
            };
            let share = f32x16::splat(simd, 1.0) / greater(sums.count, 1.0);
            let mismatch = (sums.velocity - velocity * sums.count) * share;
            let mut urge = mismatch * (ALIGNMENT * def.alignment / top_speed)
                + sums.offset * (share * (COHESION * def.cohesion / self.radius))
                - sums.crowding * (SEPARATION * def.separation * def.personal_radius())
                + (heading - velocity * (1.0 / top_speed)) * THRUST;
            let has_twin = sums.twins.simd_gt(1.0);
            if has_twin.any_true() {
                urge = urge
                    + Vectors::of(simd, &any_directions(batch.start))
                        * only(has_twin, f32x16::splat(simd, def.separation));
            }
            urge = urge.no_longer_than(1.0);
            for (stimulus, reaction) in self.stimuli {
                urge = urge + piece!(simd, self.react(position, stimulus, reaction, runs));
            }
            if let Some(pushes) = self.shun_walls(position.surroundings(0.0), boids) {
                urge = urge + Vectors::of(simd, &pushes);
            }
            urge = urge.no_longer_than(1.0);

            let velocity = velocity + urge * (def.acceleration() * self.scenery.dt);
            let speed = lesser(greater(velocity.length(), def.least_speed()), top_speed);
            let velocity = heading_of(velocity, batch.start) * speed;
            let lanes = velocity.x.to_array().into_iter().zip(velocity.y.to_array());
            for (&slot, (x, y)) in self.grid.slots()[batch].iter().zip(lanes) {
                steered[slot as usize].put(x, y);
            }
        }
    }

    #[inline(never)]
    fn find_runs(&self, grid: &'a NeighbourGrid<Boid>, area: (Vec2, Vec2), runs: &mut Runs<'a>) {
        runs.clear();
        grid.each_run(area, &self.scenery.wrap, |items, shift| runs.push((items, shift)));
    }

    #[cfg_attr(optimised, inline(always))]
    fn look<S: Simd, const NARROW: bool>(
        &self,
        position: Vectors<S>,
        heading: Vectors<S>,
        runs: &Runs,
    ) -> Sums<S> {
        let simd = position.x.simd;
        let (none, one) = (Vectors::splat(simd, Vec2::ZERO), f32x16::splat(simd, 1.0));
        let mut sums =
            Sums { count: none.x, offset: none, velocity: none, crowding: none, twins: none.x };
        let personal = self.def.personal_radius();
        let (sight, edge) = (self.radius * self.radius, 1.0 / (personal * personal));
        // Nearer than this, a boid is the one that is looking.
        let itself = (1e-12 * sight).at_least(TINY);
        for &(run, shift) in runs {
            let position = position - Vectors::splat(simd, shift);
            let (others, stride) = sample(run, LONGEST_RUN);
            if stride > 1 {
                sums.scale(1.0 / stride as f32);
            }
            for other in others {
                let offset = Vectors::splat(simd, other.position()) - position;
                let squared = offset.dot(offset);
                let apart = squared.simd_gt(itself);
                sums.twins = apart.select(sums.twins, sums.twins + one);
                let mut seen = squared.simd_lt(sight) & apart;
                if NARROW {
                    let ahead = offset.dot(heading);
                    seen &= (ahead * ahead.abs()).simd_ge(squared * self.view);
                }
                sums.count = seen.select(sums.count + one, sums.count);
                sums.offset = (sums.offset + offset).or(seen, sums.offset);
                let velocity = sums.velocity + Vectors::splat(simd, other.velocity());
                sums.velocity = velocity.or(seen, sums.velocity);
                let nearness = one / squared - edge;
                sums.crowding =
                    sums.crowding + offset * only(seen & nearness.simd_gt(0.0), nearness);
            }
            if stride > 1 {
                sums.scale(stride as f32);
            }
        }
        sums
    }

    #[cfg_attr(optimised, inline(always))]
    fn react<S: Simd>(
        &self,
        position: Vectors<S>,
        stimulus: &Stimulus<'a>,
        reaction: &Reaction,
        runs: &mut Runs<'a>,
    ) -> Vectors<S> {
        let (simd, wrap) = (position.x.simd, &self.scenery.wrap);
        let mut sum = Vectors::splat(simd, Vec2::ZERO);
        match stimulus {
            Stimulus::One(point) => {
                let offsets = position.to_array().map(|own| wrap.shortest(*point - own));
                sum = attraction(Vectors::of(simd, &offsets), reaction.radius);
            }
            Stimulus::Many(grid) => {
                let radius = wrap.limit(reaction.radius);
                self.find_runs(grid, position.surroundings(radius), runs);
                for &(run, shift) in &*runs {
                    for other in sample(run, LONGEST_RUN).0 {
                        let other = Vectors::splat(simd, other.position() + shift);
                        sum = sum + attraction(other - position, radius);
                    }
                }
            }
        }
        (sum * 3.0).no_longer_than(1.0) * reaction.weight
    }

    /// A push away from each wall that a boid is too near to turn before.
    #[inline(never)]
    fn shun_walls(&self, (min, max): (Vec2, Vec2), boids: &[Boid]) -> Option<[Vec2; LANES]> {
        let (def, mut pushes) = (self.def, [Vec2::ZERO; LANES]);
        let (walls, size) = (Walls::all(self.scenery.terrain, def.mask), def.body_radius());
        let reach =
            (def.top_speed() * def.top_speed() / def.acceleration()).at_most(2.0 * def.radius);
        if walls.none_within((min - (size + reach), max + (size + reach))) {
            return None;
        }
        for (push, boid) in pushes.iter_mut().zip(boids) {
            for wall in walls.beside(boid.position(), size, reach) {
                *push += wall.normal * (3.0 * (1.0 - wall.gap / reach).at_least(0.0));
            }
        }
        Some(pushes)
    }
}

/// The way to something, fading with its distance to nothing at `radius`.
#[cfg_attr(optimised, inline(always))]
fn attraction<S: Simd>(offset: Vectors<S>, radius: f32) -> Vectors<S> {
    let closeness = f32x16::splat(offset.x.simd, 1.0) / (offset.length() + 1e-6 * radius);
    offset * greater(closeness - 1.0 / radius, 0.0)
}

/// The direction of each velocity. Boids at rest get one each, so that they part.
#[cfg_attr(optimised, inline(always))]
fn heading_of<S: Simd>(velocity: Vectors<S>, first: usize) -> Vectors<S> {
    let still = velocity.dot(velocity).simd_lt(TINY);
    if !still.any_true() {
        return velocity.direction();
    }
    Vectors::of(velocity.x.simd, &any_directions(first)).or(still, velocity.direction())
}

#[inline(never)]
fn any_directions(first: usize) -> [Vec2; LANES] {
    std::array::from_fn(|lane| any_direction(first + lane))
}
