//! Eight vectors at once, and how they are read from nodes and written back.

use super::nodes::Motion;
use fearless_simd::{f32x4, f32x8, mask32x8, prelude::*};
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

pub const WIDTH: usize = 8;
pub type Lanes<T = f32> = [T; WIDTH];

/// A squared length below this gives no direction.
pub const TINY: f32 = 1e-30;

#[cfg_attr(optimised, inline(always))]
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
#[cfg_attr(optimised, inline(always))]
pub fn at_least<S: Simd>(value: f32x8<S>, least: f32x8<S>) -> f32x8<S> {
    // That is just what the instruction does on x86.
    if cfg!(target_arch = "x86_64") {
        value.max(least)
    } else {
        value.simd_gt(least).select(value, least)
    }
}

#[cfg_attr(optimised, inline(always))]
pub fn at_most<S: Simd>(value: f32x8<S>, most: f32x8<S>) -> f32x8<S> {
    if cfg!(target_arch = "x86_64") {
        value.min(most)
    } else {
        value.simd_lt(most).select(value, most)
    }
}

#[cfg_attr(optimised, inline(always))]
pub fn within<S: Simd>(value: f32x8<S>, limit: f32x8<S>) -> f32x8<S> {
    at_most(at_least(value, -limit), limit)
}

#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub f32x8<S>, pub f32x8<S>);

impl<S: Simd> Wide<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn load(simd: S, [x, y]: &[Lanes; 2]) -> Self {
        Self(load(simd, x), load(simd, y))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn splat(simd: S, vector: Vec2) -> Self {
        Self(f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn cross(self, other: Self) -> f32x8<S> {
        self.0 * other.1 - self.1 * other.0
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn lanes(self) -> [Lanes; 2] {
        [self.0.to_array(), self.1.to_array()]
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.0 * other.0 + self.1 * other.1
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn select(mask: mask32x8<S>, a: Self, b: Self) -> Self {
        Self(mask.select(a.0, b.0), mask.select(a.1, b.1))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn perp(self) -> Self {
        Self(-self.1, self.0)
    }
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl<S: Simd> Sub for Wide<S> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl<S: Simd> Mul<f32x8<S>> for Wide<S> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn mul(self, scale: f32x8<S>) -> Self {
        Self(self.0 * scale, self.1 * scale)
    }
}

/// Zips each half of `a` with that half of `b`: one instruction a result, where a whole zip is two.
#[cfg_attr(optimised, inline(always))]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[cfg_attr(optimised, inline(always))]
            fn unpack(avx2: Avx2, a: __m256, b: __m256) -> [__m256; 2] {
                [_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)]
            }
        );
        let [low, high] = unpack(avx2, a.into(), b.into());
        return (low.simd_into(a.simd), high.simd_into(a.simd));
    }
    let ((a, b), (c, d)) = (a.split(), b.split());
    (a.zip_low(c).combine(b.zip_low(d)), a.zip_high(c).combine(b.zip_high(d)))
}

/// Transposes the 4×4 block in each half.
#[cfg_attr(optimised, inline(always))]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((p, q), (r, s)) = (zip_halves(a, c), zip_halves(b, d));
    let ((a, b), (c, d)) = (zip_halves(p, r), zip_halves(q, s));
    [a, b, c, d]
}

/// Two vectors that are kept together for each node.
pub trait Quad {
    fn floats(&self) -> &[f32; 4];
}

/// Unlike an index out of bounds, this needs no value kept for its message.
#[cold]
fn no_such_node() -> ! {
    unreachable!("a lane names a node that is not there")
}

#[cfg_attr(optimised, inline(always))]
fn node<'a, T>(all: &'a [T], at: &Lanes<u32>, lane: usize) -> &'a T {
    all.get(at[lane] as usize).unwrap_or_else(|| no_such_node())
}

#[cfg_attr(optimised, inline(always))]
fn node_mut<'a, T>(all: &'a mut [T], at: &Lanes<u32>, lane: usize) -> &'a mut T {
    all.get_mut(at[lane] as usize).unwrap_or_else(|| no_such_node())
}

#[cfg_attr(optimised, inline(always))]
fn two<S: Simd>(simd: S, all: &[impl Quad], at: &Lanes<u32>, lane: usize) -> f32x8<S> {
    let low = f32x4::load_array_ref(simd, node(all, at, lane).floats());
    low.combine(f32x4::load_array_ref(simd, node(all, at, lane + 4).floats()))
}

/// The two vectors of eight nodes.
#[cfg_attr(optimised, inline(always))]
pub fn gather<S: Simd>(simd: S, all: &[impl Quad], at: &Lanes<u32>) -> (Wide<S>, Wide<S>) {
    let rows = [
        two(simd, all, at, 0),
        two(simd, all, at, 1),
        two(simd, all, at, 2),
        two(simd, all, at, 3),
    ];
    let [x, y, u, v] = transpose(rows);
    (Wide(x, y), Wide(u, v))
}

#[cfg_attr(optimised, inline(always))]
pub fn scatter<S: Simd>(
    motions: &mut [Motion],
    at: &Lanes<u32>,
    moved: Wide<S>,
    velocity: Wide<S>,
) {
    let rows = transpose([moved.0, moved.1, velocity.0, velocity.1]);
    for (lane, row) in rows.into_iter().enumerate() {
        let (low, high) = row.split();
        low.store_array(&mut node_mut(motions, at, lane).0);
        high.store_array(&mut node_mut(motions, at, lane + 4).0);
    }
}

/// Lanes in order, for a gather or a scatter of eight nodes in a row.
pub const IN_A_ROW: Lanes<u32> = [0, 1, 2, 3, 4, 5, 6, 7];

#[cfg_attr(optimised, inline(always))]
pub fn scatter_add<S: Simd>(sums: &mut [Vec2], at: &Lanes<u32>, terms: Wide<S>) {
    let (low, high) = zip_halves(terms.0, terms.1);
    let (low, high) = (low.to_array(), high.to_array());
    for (lane, from) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
        *node_mut(sums, at, lane) += Vec2::new(low[from], low[from + 1]);
        *node_mut(sums, at, lane + 2) += Vec2::new(high[from], high[from + 1]);
    }
}

/// The sum of each one's lanes, taken in the same order on every target.
#[cfg_attr(optimised, inline(always))]
pub fn sums<S: Simd>(terms: [f32x8<S>; 4]) -> [f32; 4] {
    let [a, b, c, d] = transpose(terms);
    let (low, high) = ((a + b) + (c + d)).split();
    (low + high).to_array()
}

/// The lanes whose bits are set.
#[cfg_attr(optimised, inline(always))]
pub fn lanes_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % WIDTH);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
