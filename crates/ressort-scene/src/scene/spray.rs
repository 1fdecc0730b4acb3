//! Sprays: many particles, placed at random in free space.

use super::limits::MAX_PARTICLES;
use super::{Scene, player};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use ressort::{Color, Error, Filter, ParticleDef, ParticleId, Rect, Shape, Vec2, World};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A number, or a least and a greatest between which one is drawn.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or a least and a greatest such as [1, 3]")]
pub(super) enum Spread {
    Exactly(f32),
    Between(f32, f32),
}

#[derive(Clone, Debug)]
pub(super) struct Spray {
    pub count: u64,
    pub seed: u64,
    pub area: Rect,
    pub radius: Spread,
    pub speed: Spread,
    /// In degrees, from +x toward +y.
    pub direction: Spread,
    pub colors: Vec<Color>,
    /// All else about each particle. Its velocity is added to the one drawn.
    pub particle: ParticleDef,
}

/// A seed must give the same scene in every release, so the only thing taken from a library is the
/// PCG32 sequence, which is fixed.
pub(super) struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 0))
    }

    pub fn share(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn draw(&mut self, spread: Spread) -> f32 {
        let share = self.share();
        match spread {
            Spread::Exactly(value) => value,
            Spread::Between(least, most) => least + (most - least) * share,
        }
    }
}

/// What a try that met so many walls counts for. One that covers a whole map is slow, and is not
/// made thousands of times.
pub(super) fn miss_cost(walls: usize) -> usize {
    walls.div_ceil(16)
}

fn invalid(field: &'static str, problem: impl ToString) -> Error {
    Error::Invalid { object: "spray", field, problem: problem.to_string() }
}

impl Spray {
    pub const ANY_DIRECTION: Spread = Spread::Between(0.0, 360.0);

    /// Refuses a count that, with the particles before it, is past the limit.
    fn check_count(count: u64, before: u64) -> ressort::Result<()> {
        if count.saturating_add(before) > MAX_PARTICLES {
            let problem =
                format!("{count} takes the scene past the limit of {MAX_PARTICLES} particles");
            return Err(invalid("count", problem));
        }
        Ok(())
    }

    pub fn add_to(&self, world: &mut World) -> ressort::Result<Arc<[ParticleId]>> {
        if !(self.area.min.is_finite() && self.area.size.cmpge(Vec2::ZERO).all()) {
            return Err(invalid("area", "must be finite, with no side below zero"));
        }
        let mut dice = Dice::new(self.seed);
        let filter = Filter { mask: self.particle.mask, one_ways: true, ..Filter::WALLS };
        let (mut particles, mut misses) = (Vec::new(), 0);
        while (particles.len() as u64) < self.count {
            let radius = dice.draw(self.radius);
            let position = self.area.min + self.area.size * Vec2::new(dice.share(), dice.share());
            let walls =
                world.query_shape(&Shape::circle(position, radius), filter).map_err(ours)?;
            if !walls.is_empty() {
                misses += miss_cost(walls.len());
                if misses > 10_000 + 50 * particles.len() {
                    return Err(invalid("area", "has too little free space for this radius"));
                }
                continue;
            }
            let (sin, cos) = libm::sincosf(dice.draw(self.direction).to_radians());
            let velocity = self.particle.velocity + Vec2::new(cos, sin) * dice.draw(self.speed);
            let turn = particles.len().checked_rem(self.colors.len());
            let color = turn.map(|turn| self.colors[turn]).or(self.particle.color);
            particles.push(ParticleDef { position, velocity, radius, color, ..self.particle });
        }
        world.add_particles(particles).map(Arc::from)
    }
}

/// The user wrote a spray, and knows of no query.
fn ours(error: Error) -> Error {
    match error {
        Error::Invalid { field: "radius", problem, .. } => invalid("radius", problem),
        Error::Invalid { problem, .. } => invalid("area", problem),
        other => other,
    }
}

impl Scene {
    /// Scatters bouncing particles through the free space of the whole scene, at a size and a speed
    /// that suit it. The same count always gives the same particles.
    pub fn scatter_particles(&mut self, count: u64) -> ressort::Result<()> {
        Spray::check_count(count, self.world.particles().len() as u64)?;
        let area = self.bounds();
        let of_player = self.player_rect().map(|rect| rect.size.min_element() / player::SIZE.x);
        let tile = of_player.unwrap_or(area.size.max_element() / 40.0);
        let spray = Spray {
            count,
            seed: 0,
            area,
            radius: Spread::Between(0.04 * tile, 0.09 * tile),
            speed: Spread::Between(2.0 * tile, 12.0 * tile),
            direction: Spray::ANY_DIRECTION,
            colors: [0x8fd3ffc0, 0x5a9cf0c0, 0xb9a2f5c0].map(Color::hex).into(),
            // With no loss they are still in the air, however long the run.
            particle: ParticleDef {
                solid: false,
                bounce: 1.0,
                friction: 0.0,
                ..ParticleDef::default()
            },
        };
        spray.add_to(&mut self.world).map(drop)
    }
}
