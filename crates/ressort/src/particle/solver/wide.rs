//! Eight vectors at once, and how they are read from nodes and written back.

use super::nodes::Motion;
use crate::particle::link::WIDTH;
use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

pub type Lanes<T = f32> = [T; WIDTH];

/// A squared length below this gives no direction.
pub const TINY: f32 = 1e-30;

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline]
pub fn read(pair: &[Lanes; 2], lane: usize) -> Vec2 {
    Vec2::new(pair[0][lane], pair[1][lane])
}

#[inline]
pub fn write(pair: &mut [Lanes; 2], lane: usize, value: Vec2) {
    (pair[0][lane], pair[1][lane]) = value.into();
}

/// As `scalar::Bounded`: of two zeros, the same one on every target.
#[inline(always)]
pub fn at_least<S: Simd>(value: f32x8<S>, least: f32x8<S>) -> f32x8<S> {
    value.simd_gt(least).select(value, least)
}

#[inline(always)]
pub fn at_most<S: Simd>(value: f32x8<S>, most: f32x8<S>) -> f32x8<S> {
    value.simd_lt(most).select(value, most)
}

#[inline(always)]
pub fn within<S: Simd>(value: f32x8<S>, limit: f32x8<S>) -> f32x8<S> {
    at_most(at_least(value, -limit), limit)
}

#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub f32x8<S>, pub f32x8<S>);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y]: &[Lanes; 2]) -> Self {
        Self(load(simd, x), load(simd, y))
    }

    #[inline(always)]
    pub fn lanes(self) -> [Lanes; 2] {
        [self.0.to_array(), self.1.to_array()]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.0 * other.0 + self.1 * other.1
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, a: Self, b: Self) -> Self {
        Self(mask.select(a.0, b.0), mask.select(a.1, b.1))
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self(-self.1, self.0)
    }
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Simd> Sub for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl<S: Simd> Mul<f32x8<S>> for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self(self.0 * scale, self.1 * scale)
    }
}

/// Zips each half of `a` with that half of `b`: one instruction a result, where a whole zip is two.
#[inline(always)]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let (simd, a, b) = (a.simd, a.to_array(), b.to_array());
    let low = [a[0], b[0], a[1], b[1], a[4], b[4], a[5], b[5]];
    let high = [a[2], b[2], a[3], b[3], a[6], b[6], a[7], b[7]];
    (f32x8::load_array(simd, low), f32x8::load_array(simd, high))
}

/// Transposes the 4×4 block in each half.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((p, q), (r, s)) = (zip_halves(a, c), zip_halves(b, d));
    let ((a, b), (c, d)) = (zip_halves(p, r), zip_halves(q, s));
    [a, b, c, d]
}

#[inline(always)]
fn two<S: Simd>(simd: S, motions: &[Motion], low: u32, high: u32) -> f32x8<S> {
    let low = f32x4::load_array_ref(simd, &motions[low as usize].0);
    low.combine(f32x4::load_array_ref(simd, &motions[high as usize].0))
}

/// The displacements and velocities of eight nodes.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, motions: &[Motion], at: &Lanes<u32>) -> (Wide<S>, Wide<S>) {
    let [x, y, u, v] = transpose([
        two(simd, motions, at[0], at[4]),
        two(simd, motions, at[1], at[5]),
        two(simd, motions, at[2], at[6]),
        two(simd, motions, at[3], at[7]),
    ]);
    (Wide(x, y), Wide(u, v))
}

#[inline(always)]
pub fn scatter<S: Simd>(
    motions: &mut [Motion],
    at: &Lanes<u32>,
    moved: Wide<S>,
    velocity: Wide<S>,
) {
    let rows = transpose([moved.0, moved.1, velocity.0, velocity.1]);
    for lane in 0..4 {
        let (low, high) = rows[lane].split();
        low.store_array(&mut motions[at[lane] as usize].0);
        high.store_array(&mut motions[at[lane + 4] as usize].0);
    }
}
