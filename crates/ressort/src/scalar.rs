//! Arithmetic on single numbers that gives the same bits on every target.

/// `min` and `max` may return either of two zeros, depending on the target. These may not.
pub(crate) trait Bounded: PartialOrd + Sized {
    #[inline(always)]
    fn at_least(self, least: Self) -> Self {
        if self > least { self } else { least }
    }

    #[inline(always)]
    fn at_most(self, most: Self) -> Self {
        if self < most { self } else { most }
    }
}

impl Bounded for f32 {}
impl Bounded for f64 {}

/// Rounds down a value within ±2³¹. Baseline x86-64 has no instruction for `floor`, and the
/// library call would cost more than the tile lookup that it serves.
#[inline(always)]
pub(crate) fn floor(value: f64) -> i32 {
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let rounded = value + ROUNDER;
    (rounded.to_bits() as i32).wrapping_sub(i32::from(rounded - ROUNDER > value))
}

/// Moves `value` toward `target` by at most `step`.
#[inline]
pub(crate) fn approach(value: f32, target: f32, step: f32) -> f32 {
    target.at_least(value - step).at_most(value + step)
}

/// The unit vector at this angle.
pub(crate) fn unit(radians: f64) -> glam::DVec2 {
    let (sin, cos) = libm::sincos(radians);
    glam::DVec2::new(cos, sin)
}
