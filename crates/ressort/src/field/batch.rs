//! The pull of attractors on sixteen particles at once.

use super::Attractor;
use super::encounter::TICK_TURN;
use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::Vec2;

const LANES: usize = 16;

/// Sixteen particles. Lanes that are not set have no mask, and nothing acts on them.
#[derive(Default)]
pub(crate) struct Batch {
    position: [[f32; LANES]; 2],
    velocity: [[f32; LANES]; 2],
    mask: [u32; LANES],
}

#[derive(Default)]
pub(crate) struct Pulls {
    pull: [[f32; LANES]; 2],
    too_close: u64,
}

impl Pulls {
    /// `None` if the particle needs an encounter.
    #[cfg_attr(optimised, inline(always))]
    pub fn get(&self, lane: usize) -> Option<Vec2> {
        (self.too_close >> lane & 1 == 0).then(|| Vec2::new(self.pull[0][lane], self.pull[1][lane]))
    }
}

impl Batch {
    pub const SIZE: usize = LANES;

    #[cfg_attr(optimised, inline(always))]
    pub fn set(&mut self, lane: usize, position: Vec2, velocity: Vec2, mask: u32) {
        [self.position[0][lane], self.position[1][lane]] = position.into();
        [self.velocity[0][lane], self.velocity[1][lane]] = velocity.into();
        self.mask[lane] = mask;
    }

    /// The pull on each in the middle of its tick.
    #[cfg_attr(optimised, inline(always))]
    pub fn pulls<S: Simd>(&self, simd: S, attractors: &[Attractor], dt: f32) -> Pulls {
        let load = |lanes: &[f32; LANES]| f32x16::load_array_ref(simd, lanes);
        let (zero, mask) = (f32x16::splat(simd, 0.0), u32x16::load_array_ref(simd, &self.mask));
        let (mut pull, mut too_close) = ([zero; 2], 0);
        for attractor in attractors.iter().filter(|it| it.strength != 0.0) {
            let (from, drift) = (attractor.from.as_vec2(), attractor.velocity.as_vec2());
            let (vx, vy) = (load(&self.velocity[0]) - drift.x, load(&self.velocity[1]) - drift.y);
            let x = load(&self.position[0]) - from.x + vx * (0.5 * dt);
            let y = load(&self.position[1]) - from.y + vy * (0.5 * dt);
            let squared = x * x + y * y;
            let stiffness =
                f32x16::splat(simd, attractor.strength as f32) / (squared * squared.sqrt());
            // Judged in the middle of the tick, or the way in would differ from the way out.
            let (vx, vy) = (vx - x * stiffness * (0.5 * dt), vy - y * stiffness * (0.5 * dt));
            let turn = (vx * vx + vy * vy + stiffness.abs() * squared) * (dt * dt);
            let acts = (mask & attractor.layers()).simd_gt(0);
            // On the very centre `turn` is no number, and that must count as close.
            too_close |=
                (acts & !turn.simd_le(squared * (0.5 * TICK_TURN * TICK_TURN) as f32)).to_bitmask();
            let stiffness = acts.select(stiffness, zero);
            pull = [pull[0] - x * stiffness, pull[1] - y * stiffness];
        }
        Pulls { pull: [pull[0].to_array(), pull[1].to_array()], too_close }
    }
}
