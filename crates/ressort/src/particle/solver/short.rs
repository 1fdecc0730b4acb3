//! A number in two bytes.

/// The upper half of an `f32`: its whole range, to one part in 256.
#[derive(Clone, Copy, Debug, Default)]
pub struct Short(u16);

impl Short {
    #[inline]
    pub const fn toward_zero(value: f32) -> Self {
        Self((value.to_bits() >> 16) as u16)
    }

    #[inline]
    pub fn nearest(value: f32) -> Self {
        Self((value.to_bits().wrapping_add(1 << 15) >> 16) as u16)
    }

    #[inline]
    pub fn get(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}
