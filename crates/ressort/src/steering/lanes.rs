//! Sixteen vectors at once.
//!
//! Flocks and crowds put sixteen bodies that lie side by side into the lanes, and show them each
//! nearby body in turn. So every lane adds up its own sums in the grid's order, whatever the width
//! of the processor.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

pub(super) const LANES: usize = 16;
/// Added to a divisor that may be zero.
pub(super) const TINY: f32 = 1e-30;

/// One number for each item; the last item fills the lanes that are left over.
#[inline(always)]
pub(super) fn column<S: Simd, T>(simd: S, items: &[T], field: impl Fn(&T) -> f32) -> f32x16<S> {
    let mut lanes = [0.0; LANES];
    match items.first_chunk::<LANES>() {
        Some(full) => (0..LANES).for_each(|lane| lanes[lane] = field(&full[lane])),
        None => (0..LANES).for_each(|lane| lanes[lane] = field(&items[lane.min(items.len() - 1)])),
    }
    f32x16::load_array(simd, lanes)
}

/// The greater of two numbers, with the same zero on every target.
#[inline(always)]
pub(super) fn greater<S: Simd>(a: f32x16<S>, b: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    let b = b.simd_into(a.simd);
    a.simd_gt(b).select(a, b)
}

/// The lesser of two numbers, with the same zero on every target.
#[inline(always)]
pub(super) fn lesser<S: Simd>(a: f32x16<S>, b: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    let b = b.simd_into(a.simd);
    a.simd_lt(b).select(a, b)
}

/// The number where the mask is set, and zero elsewhere.
#[inline(always)]
pub(super) fn only<S: Simd>(mask: mask32x16<S>, value: f32x16<S>) -> f32x16<S> {
    mask.select(value, f32x16::splat(value.simd, 0.0))
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec2) -> Self {
        Self { x: f32x16::splat(simd, value.x), y: f32x16::splat(simd, value.y) }
    }

    #[inline(always)]
    pub fn of<T>(simd: S, items: &[T], field: impl Fn(&T) -> Vec2) -> Self {
        Self { x: column(simd, items, |it| field(it).x), y: column(simd, items, |it| field(it).y) }
    }

    #[inline(always)]
    pub fn to_array(self) -> [Vec2; LANES] {
        let (x, y) = (self.x.to_array(), self.y.to_array());
        std::array::from_fn(|lane| Vec2::new(x[lane], y[lane]))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f32x16<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn length(self) -> f32x16<S> {
        self.dot(self).sqrt()
    }

    /// Of length one, or zero.
    #[inline(always)]
    pub fn direction(self) -> Self {
        self * (f32x16::splat(self.x.simd, 1.0) / (self.length() + TINY))
    }

    #[inline(always)]
    pub fn no_longer_than(self, most: impl SimdInto<f32x16<S>, S>) -> Self {
        self * lesser(most.simd_into(self.x.simd) / (self.length() + TINY), 1.0)
    }

    /// These where the mask is set, and the others elsewhere.
    #[inline(always)]
    pub fn or(self, mask: mask32x16<S>, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }

    /// The least and greatest corners of a box that holds all that is within `reach` of any.
    #[inline(always)]
    pub fn surroundings(self, reach: f32) -> (Vec2, Vec2) {
        let min = Vec2::new(self.x.reduce_min(), self.y.reduce_min());
        (min - reach, Vec2::new(self.x.reduce_max(), self.y.reduce_max()) + reach)
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd, Factor: SimdInto<f32x16<S>, S>> Mul<Factor> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        let factor = factor.simd_into(self.x.simd);
        Self { x: self.x * factor, y: self.y * factor }
    }
}
