//! Steady pushes and drag, and what they do to a velocity over one tick.

use glam::{DVec2, Vec2};

/// Changes of velocity that fields give a body before its move and after it. Equal halves make a
/// leapfrog step, which is symplectic when the pull is taken in the middle of the tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Kick {
    pub before: Vec2,
    pub after: Vec2,
}

impl Kick {
    /// The kick under which a body that also falls moves at `velocity + mean` over the tick, and
    /// ends with `velocity + change`. `fallen` is the velocity that gravity alone would add.
    #[inline]
    pub fn giving(mean: DVec2, change: DVec2, fallen: DVec2) -> Self {
        let (before, after) = (mean - 0.5 * fallen, change - mean - 0.5 * fallen);
        Self { before: before.as_vec2(), after: after.as_vec2() }
    }

    #[inline]
    pub fn total(&self) -> Vec2 {
        self.before + self.after
    }
}

impl std::ops::Add for Kick {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { before: self.before + other.before, after: self.after + other.after }
    }
}

/// All that acts on a body but gravity: its acceleration is `push − drag × velocity`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Medium {
    pub push: DVec2,
    pub drag: f64,
}

impl Medium {
    /// Adds a drag toward the velocity of a flow.
    #[inline]
    pub fn flow(&mut self, drag: f64, velocity: DVec2) {
        self.push += velocity * drag;
        self.drag += drag;
    }

    /// The exponential decay, as a ratio of polynomials that overshoots at no drag however great.
    #[inline]
    pub fn kick(&self, velocity: DVec2, fall: DVec2, dt: f64) -> Kick {
        if self.drag == 0.0 {
            let half = (self.push * (0.5 * dt)).as_vec2();
            return Kick { before: half, after: half };
        }
        let z = self.drag * dt;
        let series = 1.0 + z * (0.5 + z / 6.0);
        let start = (self.push + fall - velocity * self.drag) * (dt / (1.0 + z * series));
        Kick::giving(start * (0.5 + z * (1.0 / 3.0 + z / 6.0)), start * series, fall * dt)
    }
}
