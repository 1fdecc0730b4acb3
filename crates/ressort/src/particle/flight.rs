//! Free flight under gravity and drag, for sixteen particles at once.
//!
//! Flight is solved exactly, so a path is the same at any tick rate. Each particle also knows how
//! far it is sure to be from all terrain; only one that has used up that room is looked at alone.

use super::def::Material;
use crate::geometry::{Bounds, rounding_at};
use crate::terrain::Terrain;
use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;

pub(super) const LANES: usize = 16;
/// Drag would take a speed down into denormal numbers, which some processors are slow on.
const LEAST_SPEED: f32 = 1e-20;

/// The room of a particle at rest: a zero that no distance comes out as.
const RESTING: f32 = -0.0;

/// The exact solution over some time: `v' = keep·v + reach·g` and `x' = x + reach·v + fall·g`.
#[derive(Clone, Copy)]
pub(crate) struct FlightArc {
    pub keep: f64,
    pub reach: f64,
    pub fall: f64,
}

impl FlightArc {
    #[inline]
    pub fn over(seconds: f64, drag: f32) -> Self {
        let (drag, decay) = (f64::from(drag), f64::from(drag) * seconds);
        if decay < 1e-7 {
            return Self { keep: 1.0, reach: seconds, fall: 0.5 * seconds * seconds };
        }
        let lost = -libm::expm1(-decay);
        Self { keep: 1.0 - lost, reach: lost / drag, fall: (seconds - lost / drag) / drag }
    }
}

/// One number for each particle of a block.
type Lanes = [f32; LANES];

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Block {
    pub position: [Lanes; 2],
    previous: [Lanes; 2],
    velocity: [Lanes; 2],
    pub radius: Lanes,
    /// How far it can move along either axis and touch nothing, which never changes a result; or
    /// `RESTING`.
    pub room: Lanes,
}

impl Default for Block {
    fn default() -> Self {
        let (position, previous, velocity, radius) = Default::default();
        Self { position, previous, velocity, radius, room: [RESTING; LANES] }
    }
}

/// For each particle of a block, the [`FlightArc`] of a tick and the gravity scale.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Air([Lanes; 4]);

impl Air {
    /// With no drag, and plain gravity.
    pub fn usual(dt: f64) -> Self {
        Self(Self::numbers(dt, 0.0, 1.0).map(|number| [number; LANES]))
    }

    fn numbers(dt: f64, drag: f32, gravity_scale: f32) -> [f32; 4] {
        let FlightArc { keep, reach, fall } = FlightArc::over(dt, drag);
        [keep as f32, reach as f32, fall as f32, gravity_scale]
    }

    pub fn set(&mut self, lane: usize, dt: f64, material: &Material) {
        let numbers = Self::numbers(dt, material.drag, material.gravity_scale);
        self.0.iter_mut().zip(numbers).for_each(|(column, number)| column[lane] = number);
    }

    pub fn copy_lane(&mut self, lane: usize, from: Self, from_lane: usize) {
        self.0.iter_mut().zip(from.0).for_each(|(ours, theirs)| ours[lane] = theirs[from_lane]);
    }
}

/// The part of the world in which no particle may trust its room.
#[derive(Clone, Copy)]
pub(super) struct Unsettled {
    pub min: Vec2,
    pub max: Vec2,
}

impl Unsettled {
    pub fn of(terrain: &Terrain) -> Self {
        let all = terrain.changed.union(&terrain.solids.mover_bounds());
        let margin = if all == Bounds::EMPTY { 0.0 } else { 8.0 * rounding_at(all.magnitude()) };
        let Bounds { min, max } = all.grown(margin);
        Self { min: min.as_vec2(), max: max.as_vec2() }
    }

    /// Whether it comes within `reach` of a point, along both axes.
    #[inline]
    pub fn meets(self, at: Vec2, reach: f32) -> bool {
        ((at + 1.001 * reach).cmpge(self.min) & (at - 1.001 * reach).cmple(self.max)).all()
    }
}

/// The particles of a block that need a closer look, as bits, and the velocities they set out with.
pub(super) struct Doubtful {
    pub lanes: u32,
    velocity: [Lanes; 2],
}

#[inline]
fn read(pair: &[Lanes; 2], lane: usize) -> Vec2 {
    Vec2::new(pair[0][lane % LANES], pair[1][lane % LANES])
}

#[inline]
fn write(pair: &mut [Lanes; 2], lane: usize, value: Vec2) {
    (pair[0][lane % LANES], pair[1][lane % LANES]) = (value.x, value.y);
}

impl Doubtful {
    pub fn velocity(&self, lane: usize) -> Vec2 {
        read(&self.velocity, lane)
    }
}

impl Block {
    #[inline]
    pub fn position(&self, lane: usize) -> Vec2 {
        read(&self.position, lane)
    }

    #[inline]
    pub fn previous(&self, lane: usize) -> Vec2 {
        read(&self.previous, lane)
    }

    #[inline]
    pub fn velocity(&self, lane: usize) -> Vec2 {
        read(&self.velocity, lane)
    }

    #[inline]
    pub fn set_motion(&mut self, lane: usize, position: Vec2, velocity: Vec2) {
        write(&mut self.position, lane, position);
        write(&mut self.velocity, lane, velocity);
    }

    /// It is then looked at even if it stays still, as it would be after loading.
    #[inline]
    pub fn wake(&mut self, lane: usize) {
        self.room[lane % LANES] = -1.0;
    }

    #[inline]
    pub fn rest(&mut self, lane: usize) {
        self.room[lane % LANES] = RESTING;
    }

    #[inline]
    pub fn rests(&self, lane: usize) -> bool {
        self.room[lane % LANES].to_bits() == RESTING.to_bits()
    }

    pub fn set_previous(&mut self, lane: usize, previous: Vec2) {
        write(&mut self.previous, lane, previous);
    }

    /// Copies one particle from another block.
    pub fn copy_lane(&mut self, lane: usize, mut from: Block, from_lane: usize) {
        for (ours, theirs) in self.columns().into_iter().zip(from.columns()) {
            ours[lane] = theirs[from_lane];
        }
    }

    /// Position, previous position and velocity, each as x and y; then radius and room.
    #[inline]
    pub fn columns(&mut self) -> [&mut Lanes; 8] {
        let Self { position: [a, b], previous: [c, d], velocity: [e, f], radius, room } = self;
        [a, b, c, d, e, f, radius, room]
    }

    /// One tick of flight for every lane but those whose bits are set in `held`.
    #[cfg_attr(optimised, inline(always))]
    pub fn fly<S: Simd>(
        &mut self,
        simd: S,
        (Air([keep, reach, fall, pull]), gravity): (&Air, Vec2),
        unsettled: Unsettled,
        held: u16,
    ) -> Doubtful {
        let stays = mask32x16::from_bitmask(simd, held.into());
        let splat = |value| f32x16::splat(simd, value);
        let load = |lanes: &Lanes| f32x16::load_array_ref(simd, lanes);
        let (keep, reach, fall) = (load(keep), load(reach), load(fall));
        let room = load(&self.room);
        let pull = room.to_bits().simd_eq(RESTING.to_bits()).select(splat(0.0), load(pull));
        let trusted = (room + load(&self.radius)) * splat(1.001);
        let (velocity, mut travel, mut near) = (self.velocity, splat(0.0), u64::MAX);
        // Asked this way round, a move that is not a number does not fit.
        let mut fits = u64::MAX;
        for axis in 0..2 {
            let (x, v, g) =
                (load(&self.position[axis]), load(&velocity[axis]), pull * splat(gravity[axis]));
            let (next_x, next_v) = (x + (reach * v + fall * g), keep * v + reach * g);
            stays.select(load(&self.previous[axis]), x).store_array(&mut self.previous[axis]);
            stays.select(x, next_x).store_array(&mut self.position[axis]);
            let still = next_v.abs().simd_lt(splat(LEAST_SPEED));
            stays.select(v, still.select(splat(0.0), next_v)).store_array(&mut self.velocity[axis]);
            travel = travel.max((next_x - x).abs());
            fits &= (next_x - x).abs().simd_le(room).to_bitmask();
            let after = (x + trusted).simd_ge(splat(unsettled.min[axis]));
            near &= (after & (x - trusted).simd_le(splat(unsettled.max[axis]))).to_bitmask();
        }
        stays.select(room, room - travel).store_array(&mut self.room);
        Doubtful { lanes: u32::from((!fits | near) as u16 & !held), velocity }
    }
}
