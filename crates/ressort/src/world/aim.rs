//! The launch that hits a target.
//!
//! For each time of flight exactly one launch velocity arrives on the target. Its speed falls and
//! then rises with that time, so a given speed is met twice, once on each side of the least.

use super::World;
use crate::error::{Check, Result};
use crate::particle::{FlightArc, ParticleDef};
use glam::{DVec2, Vec2};

const CHECK: Check = Check("aim");
/// The times of flight that are searched, in seconds.
const TIMES: [f64; 2] = [1e-9, 1e9];
/// Enough narrowings of that range to reach the precision of `f64`.
const ROUNDS: usize = 100;

impl World {
    /// The two launch velocities of this speed with which `particle` passes through `target`: the
    /// flat one, then the high one. `None` if it is out of range.
    ///
    /// They allow for gravity and the particle's drag, and not for terrain or fields; check one
    /// with [`predict`](Self::predict).
    pub fn aim(
        &self,
        particle: ParticleDef,
        target: impl Into<Vec2>,
        speed: f32,
    ) -> Result<Option<[Vec2; 2]>> {
        let target = target.into();
        CHECK.vector("position", particle.position)?;
        CHECK.vector("target", target)?;
        CHECK.positive("speed", speed)?;
        CHECK.not_negative("drag", particle.drag)?;
        CHECK.number("gravity_scale", particle.gravity_scale)?;
        let (way, speed) = (target.as_dvec2() - particle.position.as_dvec2(), f64::from(speed));
        let gravity = self.state.setting.gravity * f64::from(particle.gravity_scale);
        let launch = |seconds: f64| {
            let arc = FlightArc::over(seconds, particle.drag);
            (way - gravity * arc.fall) / arc.reach
        };

        let [mut early, mut late] = TIMES;
        for _ in 0..ROUNDS {
            let third = libm::cbrt(late / early);
            let (a, b) = (early * third, late / third);
            (early, late) =
                if launch(a).length() < launch(b).length() { (early, b) } else { (a, late) };
        }
        let at_speed = |mut too_fast: f64| {
            let mut slow_enough = early;
            for _ in 0..ROUNDS {
                let middle = (too_fast * slow_enough).sqrt();
                *if launch(middle).length() > speed { &mut too_fast } else { &mut slow_enough } =
                    middle;
            }
            (launch(slow_enough).normalize_or(DVec2::X) * speed).as_vec2()
        };
        Ok((launch(early).length() <= speed).then(|| TIMES.map(at_speed)))
    }
}
