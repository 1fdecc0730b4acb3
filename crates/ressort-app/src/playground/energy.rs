//! The energy of all that moves: the engine's own figures for particles, with characters, attractors
//! and mutual gravity added.

use ressort::{Vec2, World};

/// Beyond this many pairs of a body and what pulls it, the potential would cost more than the step.
const MOST_PAIRS: usize = 250_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Energies {
    pub kinetic: f64,
    pub potential: Option<f64>,
    pub elastic: f64,
}

impl Energies {
    /// Heights count from `ground`.
    pub fn of(world: &World, ground: Vec2) -> Self {
        let particles = world.energy();
        let characters = world.characters().map(|(_, it)| {
            0.5 * f64::from(it.def().mass) * it.velocity().as_dvec2().length_squared()
        });
        Self {
            kinetic: particles.kinetic + characters.sum::<f64>(),
            potential: potential(world, ground),
            elastic: particles.elastic,
        }
    }

    pub fn total(&self) -> Option<f64> {
        Some(self.kinetic + self.potential? + self.elastic)
    }
}

fn potential(world: &World, ground: Vec2) -> Option<f64> {
    let count = world.particles().len();
    let pulling = world.attractors().len() + world.mutual_gravity().map_or(0, |_| count / 2);
    if count.saturating_mul(pulling) > MOST_PAIRS {
        return None;
    }
    let attractors: Vec<_> = world.attractors().map(|(_, def)| def).collect();
    let of_body = |at: Vec2, mass: f32, gravity_scale: f32, mask: u32| {
        let wells = attractors.iter().filter(|it| it.layers & mask != 0);
        let depth: f32 = wells.map(|it| it.strength / it.position.distance(at)).sum();
        f64::from(mass) * f64::from(gravity_scale * world.gravity().dot(ground - at) - depth)
    };
    let characters = world.characters().map(|(_, it)| {
        let def = it.def();
        let mask = if def.feels_fields { def.mask } else { 0 };
        of_body(it.position(), def.mass, def.gravity_scale, mask)
    });
    let particles = world.particles().map(|(_, it)| {
        let def = it.def();
        of_body(def.position, def.mass, def.gravity_scale, def.mask)
    });
    Some(characters.chain(particles).sum::<f64>() + mutual_potential(world))
        .filter(|sum| sum.is_finite())
}

fn mutual_potential(world: &World) -> f64 {
    let Some(gravity) = world.mutual_gravity() else { return 0.0 };
    let softening = f64::from(gravity.softening.unwrap_or(0.0));
    let bodies = world.particles().map(|(id, it)| {
        (it.position().as_dvec2(), f64::from(world.gravitational_mass(id).unwrap_or(0.0)))
    });
    let bodies: Vec<_> = bodies.collect();
    let pairs = bodies.iter().enumerate().flat_map(|(index, &(at, mass))| {
        bodies[..index].iter().map(move |&(other_at, other_mass)| {
            mass * other_mass / (at.distance_squared(other_at) + softening * softening).sqrt()
        })
    });
    -f64::from(gravity.strength) * pairs.sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use ressort::{AttractorDef, CharacterDef, MutualGravity, ParticleDef, Rect, WorldDef};

    #[test]
    fn the_total_holds_while_energy_changes_form() {
        let moving = |x: f32, vy: f32| ParticleDef {
            velocity: Vec2::new(0.0, vy),
            mass: 3.0,
            ..ParticleDef::at((x, 0.0))
        };
        let mut worlds = [0.0, 0.0, 10.0]
            .map(|gravity| World::new(WorldDef::with_gravity((0.0, gravity))).unwrap());
        let [orbit, pair, fall] = &mut worlds;
        orbit.add_attractor(AttractorDef::new((0.0, 0.0), 1e6)).unwrap();
        orbit.add_particle(moving(100.0, 75.0)).unwrap();
        pair.set_mutual_gravity(MutualGravity::new(3e5)).unwrap();
        pair.add_particles([moving(50.0, 50.0), moving(-50.0, -50.0)]).unwrap();
        fall.add_character(CharacterDef::new(Rect::new(0.0, 0.0, 10.0, 10.0))).unwrap();
        for mut world in worlds {
            let before = Energies::of(&world, Vec2::ZERO);
            world.steps(100);
            let after = Energies::of(&world, Vec2::ZERO);
            let drift = after.total().unwrap() - before.total().unwrap();
            assert!(drift.abs() < 0.02 * (after.kinetic - before.kinetic), "{before:?} {after:?}");
        }
    }
}
