//! Sixteen vectors at once.
//!
//! Flocks and crowds put sixteen bodies that lie side by side into the lanes, and show them the
//! nearby bodies in turn. So every lane adds up its own sums in the grid's order, whatever the width
//! of the processor. Each operation is a `piece!`, so that it is simplified once and not at every use.

use crate::parallel::piece;
use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*};
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

pub(super) const LANES: usize = 16;
/// Added to a divisor that may be zero.
pub(super) const TINY: f32 = 1e-30;

/// Four numbers that are stored together, so that sixteen of them turn into lanes quickly.
pub(super) type Row = [f32; 4];

/// The four columns of a row for each lane.
#[cfg_attr(optimised, inline(always))]
pub(super) fn columns<'a, S: Simd>(simd: S, row: impl Fn(usize) -> &'a Row) -> [f32x16<S>; 4] {
    piece!(simd, transposed(simd, row))
}

#[cfg_attr(optimised, inline(always))]
fn transposed<'a, S: Simd>(simd: S, row: impl Fn(usize) -> &'a Row) -> [f32x16<S>; 4] {
    let mut fours = [f32x16::splat(simd, 0.0); 4];
    for (number, four) in fours.iter_mut().enumerate() {
        let first = 4 * number;
        let (a, b) = (load(simd, row(first)), load(simd, row(first + 1)));
        let (c, d) = (load(simd, row(first + 2)), load(simd, row(first + 3)));
        *four = a.combine(b).combine(c.combine(d));
    }
    let (low, high) = (fours[0].deinterleave(fours[1]), fours[2].deinterleave(fours[3]));
    let ((first, third), (second, fourth)) =
        (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
    [first, second, third, fourth]
}

#[cfg_attr(optimised, inline(always))]
fn load<S: Simd>(simd: S, row: &Row) -> f32x4<S> {
    f32x4::load_array_ref(simd, row)
}

/// The reverse of [`columns`].
#[cfg_attr(optimised, inline(always))]
pub(super) fn rows<S: Simd>([first, second, third, fourth]: [f32x16<S>; 4]) -> [Row; LANES] {
    piece!(first.simd, {
        let (even, odd) = (first.interleave(third), second.interleave(fourth));
        let ((a, b), (c, d)) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        let mut rows = [[0.0; 4]; LANES];
        for (four, rows) in [a, b, c, d].into_iter().zip(rows.as_chunks_mut::<4>().0) {
            four.store_slice(rows.as_flattened_mut());
        }
        rows
    })
}

/// An item for each lane; the last fills those that are left over.
#[cfg_attr(optimised, inline(always))]
pub(super) fn spread<T>(items: &[T]) -> [&T; LANES] {
    std::array::from_fn(|lane| &items[lane.min(items.len() - 1)])
}

/// An even sample of at most `most`, so that a dense ball costs no square, and how many each of
/// those stands for.
#[cfg_attr(optimised, inline(always))]
pub(super) fn sample<T>(items: &[T], most: usize) -> (impl Iterator<Item = &T>, usize) {
    let stride = if items.len() > most { items.len().div_ceil(most) } else { 1 };
    let mut next = 0;
    let each = move || items.get(next).inspect(|_| next += stride);
    (std::iter::from_fn(each), stride)
}

/// The greater of two numbers, with the same zero on every target.
#[cfg_attr(optimised, inline(always))]
pub(super) fn greater<S: Simd>(a: f32x16<S>, b: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    let b = b.simd_into(a.simd);
    piece!(a.simd, a.simd_gt(b).select(a, b))
}

/// The lesser of two numbers, with the same zero on every target.
#[cfg_attr(optimised, inline(always))]
pub(super) fn lesser<S: Simd>(a: f32x16<S>, b: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    let b = b.simd_into(a.simd);
    piece!(a.simd, a.simd_lt(b).select(a, b))
}

/// The number where the mask is set, and zero elsewhere.
#[cfg_attr(optimised, inline(always))]
pub(super) fn only<S: Simd>(mask: mask32x16<S>, value: f32x16<S>) -> f32x16<S> {
    piece!(value.simd, mask.select(value, f32x16::splat(value.simd, 0.0)))
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn splat(simd: S, value: Vec2) -> Self {
        Self { x: f32x16::splat(simd, value.x), y: f32x16::splat(simd, value.y) }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn of(simd: S, vectors: &[Vec2; LANES]) -> Self {
        let (x, y) = (vectors.map(|it| it.x), vectors.map(|it| it.y));
        Self { x: f32x16::load_array(simd, x), y: f32x16::load_array(simd, y) }
    }

    /// The first two columns, and the last two.
    #[cfg_attr(optimised, inline(always))]
    pub fn pair([a, b, c, d]: [f32x16<S>; 4]) -> (Self, Self) {
        (Self { x: a, y: b }, Self { x: c, y: d })
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn to_array(self) -> [Vec2; LANES] {
        let (x, y) = (self.x.to_array(), self.y.to_array());
        std::array::from_fn(|lane| Vec2::new(x[lane], y[lane]))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> f32x16<S> {
        piece!(self.x.simd, self.x * other.x + self.y * other.y)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn cross(self, other: Self) -> f32x16<S> {
        piece!(self.x.simd, self.x * other.y - self.y * other.x)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn length(self) -> f32x16<S> {
        piece!(self.x.simd, self.dot(self).sqrt())
    }

    /// Of length one, or zero.
    #[cfg_attr(optimised, inline(always))]
    pub fn direction(self) -> Self {
        piece!(self.x.simd, self * (f32x16::splat(self.x.simd, 1.0) / (self.length() + TINY)))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn no_longer_than(self, most: impl SimdInto<f32x16<S>, S>) -> Self {
        let most = most.simd_into(self.x.simd);
        piece!(most.simd, self * lesser(most / (self.length() + TINY), 1.0))
    }

    /// These where the mask is set, and the others elsewhere.
    #[cfg_attr(optimised, inline(always))]
    pub fn or(self, mask: mask32x16<S>, other: Self) -> Self {
        let (x, y) = (self.x, self.y);
        piece!(x.simd, Self { x: mask.select(x, other.x), y: mask.select(y, other.y) })
    }

    /// The least and greatest corners of a box that holds all that is within `reach` of any.
    #[cfg_attr(optimised, inline(always))]
    pub fn surroundings(self, reach: f32) -> (Vec2, Vec2) {
        piece!(self.x.simd, {
            let min = Vec2::new(self.x.reduce_min(), self.y.reduce_min());
            (min - reach, Vec2::new(self.x.reduce_max(), self.y.reduce_max()) + reach)
        })
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        piece!(self.x.simd, Self { x: self.x + other.x, y: self.y + other.y })
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn sub(self, other: Self) -> Self {
        piece!(self.x.simd, Self { x: self.x - other.x, y: self.y - other.y })
    }
}

impl<S: Simd, Factor: SimdInto<f32x16<S>, S>> Mul<Factor> for Vectors<S> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn mul(self, factor: Factor) -> Self {
        let factor = factor.simd_into(self.x.simd);
        piece!(self.x.simd, Self { x: self.x * factor, y: self.y * factor })
    }
}
