//! Alignment, cohesion and separation, for sixteen boids at once. `docs/crowds.md` has the formula.

use super::{FlockDef, Reaction};
use crate::scalar::Bounded;
use crate::spatial::NeighbourGrid;
use crate::steering::lanes::{LANES, TINY, Vectors, greater, lesser, only};
use crate::steering::walls::Walls;
use crate::steering::{Pose, Scenery, any_direction};
use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

/// What each rule gives at a weight of 1, as a share of the greatest acceleration.
const ALIGNMENT: f32 = 1.0;
const COHESION: f32 = 0.25;
const SEPARATION: f32 = 0.125;
/// A boid that has less than the top speed gains this share of what it lacks.
const THRUST: f32 = 0.125;

/// What a flock reacts to, as it is now.
pub(super) enum Stimulus<'a> {
    Many(&'a NeighbourGrid<Pose>),
    One(Vec2),
}

pub(super) struct Rules<'a> {
    def: &'a FlockDef,
    grid: &'a NeighbourGrid<Pose>,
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

impl<'a> Rules<'a> {
    pub fn new(
        def: &'a FlockDef,
        grid: &'a NeighbourGrid<Pose>,
        stimuli: &'a [(Stimulus<'a>, &'a Reaction)],
        scenery: Scenery<'a>,
    ) -> Self {
        let cosine = libm::cosf((0.5 * def.field_of_view).to_radians());
        let (radius, view) = (scenery.wrap.limit(def.radius), cosine * cosine.abs());
        Self { def, grid, stimuli, scenery, radius, view }
    }

    /// Gives the new velocities of the grid's boids from `first` on.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, first: usize, velocities: &mut [Vec2]) {
        let (def, top_speed) = (self.def, self.def.top_speed());
        for batch in self.grid.batches(first..first + velocities.len(), LANES) {
            let boids = &self.grid.items()[batch.clone()];
            let position = Vectors::of(simd, boids, |boid| boid.position);
            let velocity = Vectors::of(simd, boids, |boid| boid.velocity);
            let heading = heading_of(velocity, batch.start);
            let sums = match def.field_of_view < 360.0 {
                true => self.look::<S, true>(position, heading),
                false => self.look::<S, false>(position, heading),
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
                    + any_directions(simd, batch.start)
                        * only(has_twin, f32x16::splat(simd, def.separation));
            }
            urge = urge.no_longer_than(1.0);
            for (stimulus, reaction) in self.stimuli {
                urge = urge + self.react(position, stimulus, reaction);
            }
            urge = (urge + self.shun_walls(position, boids)).no_longer_than(1.0);

            let velocity = velocity + urge * (def.acceleration() * self.scenery.dt);
            let speed = lesser(greater(velocity.length(), def.least_speed()), top_speed);
            let velocity = (heading_of(velocity, batch.start) * speed).to_array();
            velocities[batch.start - first..batch.end - first]
                .copy_from_slice(&velocity[..batch.len()]);
        }
    }

    #[inline(always)]
    fn look<S: Simd, const NARROW: bool>(
        &self,
        position: Vectors<S>,
        heading: Vectors<S>,
    ) -> Sums<S> {
        let simd = position.x.simd;
        let (none, one) = (Vectors::splat(simd, Vec2::ZERO), f32x16::splat(simd, 1.0));
        let mut sums =
            Sums { count: none.x, offset: none, velocity: none, crowding: none, twins: none.x };
        let personal = self.def.personal_radius();
        let (sight, edge) = (self.radius * self.radius, 1.0 / (personal * personal));
        // Nearer than this, a boid is the one that is looking.
        let itself = (1e-12 * sight).at_least(TINY);
        self.grid.each_run(
            position.surroundings(self.radius),
            &self.scenery.wrap,
            #[inline(always)]
            |run| {
                let position = position - Vectors::splat(simd, run.shift);
                let stands_for = f32x16::splat(simd, run.stride as f32);
                for other in run.items() {
                    let offset = Vectors::splat(simd, other.position) - position;
                    let squared = offset.dot(offset);
                    let apart = squared.simd_gt(itself);
                    sums.twins = apart.select(sums.twins, sums.twins + one);
                    let mut seen = squared.simd_lt(sight) & apart;
                    if NARROW {
                        let ahead = offset.dot(heading);
                        seen &= (ahead * ahead.abs()).simd_ge(squared * self.view);
                    }
                    let weight = only(seen, stands_for);
                    let weighted = offset * weight;
                    sums.count += weight;
                    sums.offset = sums.offset + weighted;
                    sums.velocity = sums.velocity + Vectors::splat(simd, other.velocity) * weight;
                    let nearness = greater(one / (squared + itself) - edge, 0.0);
                    sums.crowding = sums.crowding + weighted * nearness;
                }
            },
        );
        sums
    }

    #[inline(always)]
    fn react<S: Simd>(
        &self,
        position: Vectors<S>,
        stimulus: &Stimulus,
        reaction: &Reaction,
    ) -> Vectors<S> {
        let (simd, wrap) = (position.x.simd, &self.scenery.wrap);
        let mut sum = Vectors::splat(simd, Vec2::ZERO);
        match stimulus {
            Stimulus::One(point) => {
                let offsets = position.to_array().map(|own| wrap.shortest(*point - own));
                sum = attraction(Vectors::of(simd, &offsets, |&it| it), reaction.radius);
            }
            Stimulus::Many(grid) => {
                let radius = wrap.limit(reaction.radius);
                grid.each_run(
                    position.surroundings(radius),
                    wrap,
                    #[inline(always)]
                    |run| {
                        for other in run.items() {
                            let other = Vectors::splat(simd, other.position + run.shift);
                            sum = sum + attraction(other - position, radius);
                        }
                    },
                );
            }
        }
        (sum * 3.0).no_longer_than(1.0) * reaction.weight
    }

    /// A push away from each wall that a boid is too near to turn before.
    #[inline(always)]
    fn shun_walls<S: Simd>(&self, position: Vectors<S>, boids: &[Pose]) -> Vectors<S> {
        let (def, mut pushes) = (self.def, [Vec2::ZERO; LANES]);
        let (walls, size) = (Walls::all(self.scenery.terrain, def.mask), def.body_radius());
        let reach =
            (def.top_speed() * def.top_speed() / def.acceleration()).at_most(2.0 * def.radius);
        if walls.none_within(position.surroundings(size + reach)) {
            return Vectors::splat(position.x.simd, Vec2::ZERO);
        }
        for (push, boid) in pushes.iter_mut().zip(boids) {
            for wall in walls.beside(boid.position, size, reach) {
                *push += wall.normal * (3.0 * (1.0 - wall.gap / reach).at_least(0.0));
            }
        }
        Vectors::of(position.x.simd, &pushes, |&push| push)
    }
}

/// The way to something, fading with its distance to nothing at `radius`.
#[inline(always)]
fn attraction<S: Simd>(offset: Vectors<S>, radius: f32) -> Vectors<S> {
    let closeness = f32x16::splat(offset.x.simd, 1.0) / (offset.length() + 1e-6 * radius);
    offset * greater(closeness - 1.0 / radius, 0.0)
}

/// The direction of each velocity. Boids at rest get one each, so that they part.
#[inline(always)]
fn heading_of<S: Simd>(velocity: Vectors<S>, first: usize) -> Vectors<S> {
    let still = velocity.dot(velocity).simd_lt(TINY);
    if !still.any_true() {
        return velocity.direction();
    }
    any_directions(velocity.x.simd, first).or(still, velocity.direction())
}

#[inline(always)]
fn any_directions<S: Simd>(simd: S, first: usize) -> Vectors<S> {
    let directions: [_; LANES] = std::array::from_fn(|lane| any_direction(first + lane));
    Vectors::of(simd, &directions, |&it| it)
}
