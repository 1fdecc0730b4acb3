//! How a spring of any stiffness answers in one substep.

use crate::scalar::Bounded;

/// The greatest θ: a rigid thing loses its error over this many substeps.
const LAG: f32 = 6.0;

/// `softness × impulse = rate + pull × stretch`.
pub struct Response {
    pub softness: f32,
    pub pull: f32,
    pub lag: f32,
}

impl Response {
    /// `give` is one over the mass that it moves; `crowding` is that, for all its ends' links.
    #[inline]
    pub fn new(stiffness: Option<f32>, damping: f32, give: f32, crowding: f32, h: f32) -> Self {
        // A strand that is taut between two pins would have no solution without this.
        let least = 1e-5 * give;
        let Some(stiffness) = stiffness else {
            return Self { softness: least, pull: 1.0 / (LAG * h), lag: LAG };
        };
        let speed = stiffness * h * h * crowding;
        // The first term takes away just what the leapfrog would show as a gain within a swing.
        let lag = (0.25 * speed.sqrt() + speed * speed).at_most(LAG);
        let softness = (1.0 / (h * (lag * h * stiffness + damping))).at_most(1e6 * give);
        Self { softness: softness.at_least(least), pull: h * stiffness * softness, lag }
    }
}
