//! The pull of far groups near a point, as a Taylor series.
//!
//! The potential 1/r is not harmonic in the plane, so the complex series of the usual planar
//! method do not apply. These are plain derivatives in x and y, up to the fourth.

use super::tree::Cell;
use fearless_simd::{f32x16, mask32x16, prelude::*};

const ORDERS: usize = 4;

/// Row n holds the n + 2 derivatives of order n + 1, from all in x to all in y. Row 0 is the pull.
#[derive(Clone, Copy, Default)]
pub(super) struct Series<T = f32> {
    pub rows: [[T; ORDERS + 1]; ORDERS],
    /// The sum of mass / distance³.
    pub stiffness: T,
}

/// The way from a group's centre to sixteen points.
pub(super) struct Reach<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    /// With the softening, and faded within the core.
    pub distance: f32x16<S>,
    pub core: f32x16<S>,
}

impl Series {
    /// The same series about sixteen other points, at these offsets.
    #[cfg_attr(optimised, inline(always))]
    pub fn moved<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Series<f32x16<S>> {
        let simd = x.simd;
        let mut rows = [[f32x16::splat(simd, 0.0); ORDERS + 1]; ORDERS];
        for (order, row) in rows.iter_mut().enumerate() {
            for (term, &top) in row.iter_mut().zip(&self.rows[ORDERS - 1]) {
                *term = f32x16::splat(simd, top);
            }
            for lower in (order..ORDERS - 1).rev() {
                let share = 1.0 / (lower - order + 1) as f32;
                for k in 0..lower + 2 {
                    row[k] = (x * row[k] + y * row[k + 1]) * share + self.rows[lower][k];
                }
            }
        }
        Series { rows, stiffness: f32x16::splat(simd, self.stiffness) }
    }
}

impl<S: Simd> Series<f32x16<S>> {
    /// Adds the pull of a group to the chosen lanes.
    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, source: &Cell, reach: &Reach<S>, lanes: mask32x16<S>) {
        let simd = reach.x.simd;
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let inverse = lanes.select(one / reach.distance, zero);
        let cubed = inverse * inverse * inverse;
        // Within a core the pull is nearly linear, so its higher derivatives vanish.
        let outer = reach.distance.simd_lt(reach.core * 0.85).select(zero, inverse);
        let (x, y) = (reach.x * outer, reach.y * outer);
        let (xx, xy, yy) = (x * x, x * y, y * y);

        let first = [-reach.x * cubed, -reach.y * cubed];
        let thrice = cubed * 3.0;
        let second = [xx * thrice - cubed, xy * thrice, yy * thrice - cubed];
        let scale = cubed * outer;
        let (sx, sy, fx, fy) = (x * scale, y * scale, xx * -15.0, yy * -15.0);
        let third = [sx * (fx + 9.0), sy * (fx + 3.0), sx * (fy + 3.0), sy * (fy + 9.0)];
        let scale = scale * outer;
        let (gx, gy, sxy) = (xx * 105.0, yy * 105.0, xy * scale);
        let fourth = [
            (xx * (gx - 90.0) + 9.0) * scale,
            (gx - 45.0) * sxy,
            (gx * yy + fx + fy + 3.0) * scale,
            (gy - 45.0) * sxy,
            (yy * (gy - 90.0) + 9.0) * scale,
        ];

        let Cell { mass, dipole: [dx, dy], quadrupole: [qxx, qxy, qyy], octupole: o, .. } = *source;
        for k in 0..2 {
            self.rows[0][k] += first[k] * mass - (second[k] * dx + second[k + 1] * dy)
                + (third[k] * qxx + third[k + 1] * qxy + third[k + 2] * qyy)
                - (fourth[k] * o[0]
                    + fourth[k + 1] * o[1]
                    + (fourth[k + 2] * o[2] + fourth[k + 3] * o[3]));
        }
        for k in 0..3 {
            self.rows[1][k] += second[k] * mass - (third[k] * dx + third[k + 1] * dy)
                + (fourth[k] * qxx + fourth[k + 1] * qxy + fourth[k + 2] * qyy);
        }
        for k in 0..4 {
            self.rows[2][k] += third[k] * mass - (fourth[k] * dx + fourth[k + 1] * dy);
        }
        for (term, fourth) in self.rows[3].iter_mut().zip(fourth) {
            *term += fourth * mass;
        }
        self.stiffness += cubed * mass;
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn lane(&self, lane: usize) -> Series {
        let mut one = Series { stiffness: self.stiffness[lane], ..Series::default() };
        for order in 0..ORDERS {
            for k in 0..order + 2 {
                one.rows[order][k] = self.rows[order][k][lane];
            }
        }
        one
    }
}
