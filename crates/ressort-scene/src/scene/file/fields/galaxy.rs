//! Galaxies: discs of particles, each set going at the speed that keeps it on a circle.

use super::{Reader, Table};
use crate::scene::Result;
use crate::scene::file::spend;
use crate::scene::sliders::Target;
use crate::scene::spray::Dice;
use ressort::{Color, MutualGravity, ParticleDef, ParticleId, Vec2, World, WorldDef};
use std::f32::consts::TAU;
use std::sync::Arc;

/// The density falls by e over this share of the radius.
const SCALE_LENGTH: f32 = 0.25;
/// The pull is averaged over this many rings, since each body's own is mostly its neighbours'.
const RINGS: usize = 64;

struct Galaxy {
    count: u64,
    seed: u64,
    radius: f32,
    /// Its stars fill the ring from here out.
    hole: f32,
    /// 1 turns from +x toward +y at the speed of a circle; −1 the other way.
    spin: f32,
    /// The random part of each velocity, as a share of it.
    heat: f32,
    /// From the middle outward.
    colors: Vec<Color>,
    position: Vec2,
    velocity: Vec2,
    star: ParticleDef,
}

/// All are read before any is placed, so that too many particles are refused at once.
pub(super) fn read(tables: Vec<Table>, reader: &mut Reader) -> Result<()> {
    let mut galaxies = Vec::new();
    for (number, mut table) in (1..).zip(tables) {
        let galaxy = Galaxy::read(&mut table, number)?;
        spend(&mut reader.budget.particles, galaxy.count, &table, "count")?;
        galaxies.push((galaxy, table));
    }
    for (galaxy, table) in galaxies {
        let stars = galaxy.add_to(&mut reader.scene.world).map_err(|error| table.refused(error))?;
        reader.made(&table, Target::Particles(stars));
    }
    Ok(())
}

impl Galaxy {
    fn read(table: &mut Table, number: u64) -> Result<Self> {
        let radius: f32 = table.need("radius")?;
        let mut star =
            ParticleDef { radius: radius / 400.0, solid: false, ..ParticleDef::default() };
        star.mass = table.take("mass")?.unwrap_or(star.mass);
        star.radius = table.take("star_radius")?.unwrap_or(star.radius);
        star.solid = table.take("solid")?.unwrap_or(star.solid);
        let galaxy = Self {
            count: table.need("count")?,
            seed: table.take("seed")?.unwrap_or(number),
            radius,
            hole: table.take("hole")?.unwrap_or(0.0),
            spin: table.take("spin")?.unwrap_or(1.0),
            heat: table.take("heat")?.unwrap_or(0.1),
            colors: table.take("colors")?.unwrap_or_default(),
            position: table.take("position")?.unwrap_or_default(),
            velocity: table.take("velocity")?.unwrap_or_default(),
            star,
        };
        table.finish()?;
        let ranges = [
            ("radius", radius, 1e-6..=1e8),
            ("hole", galaxy.hole, 0.0..=radius),
            ("spin", galaxy.spin, -10.0..=10.0),
            ("heat", galaxy.heat, 0.0..=10.0),
        ];
        match ranges.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((key, _, range)) => Err(table.error(
                key,
                format!("galaxy: {key} must be from {} to {}", range.start(), range.end()),
            )),
            None => Ok(galaxy),
        }
    }

    /// A distance from the middle. The sum of two exponential draws gives an exponential disc.
    fn distance(&self, dice: &mut Dice) -> f32 {
        loop {
            let share = -SCALE_LENGTH * libm::logf((1.0 - dice.share()) * (1.0 - dice.share()));
            // The edge fades out, or it would show as a rim.
            if share < 1.0 - 0.3 * dice.share() * dice.share() {
                return self.hole + (self.radius - self.hole) * share;
            }
        }
    }

    fn add_to(&self, world: &mut World) -> ressort::Result<Arc<[ParticleId]>> {
        let mut dice = Dice::new(self.seed);
        let star = |_| {
            let (distance, (sin, cos)) =
                (self.distance(&mut dice), libm::sincosf(TAU * dice.share()));
            let outward = (distance / self.radius + 0.3 * (dice.share() - 0.5)).max(0.0);
            let shade = ((outward * self.colors.len() as f32) as usize)
                .min(self.colors.len().saturating_sub(1));
            let position = self.position + Vec2::new(cos, sin) * distance;
            ParticleDef { position, color: self.colors.get(shade).copied(), ..self.star }
        };
        let mut stars: Vec<_> = (0..self.count).map(star).collect();
        let rates = self.squared_turn_rates(world, &stars)?;
        for star in &mut stars {
            let offset = star.position - self.position;
            let circling = offset.perp() * rates(offset.length()).max(0.0).sqrt();
            // The sum of three draws is near enough to a normal one.
            let mut stray = || 2.0 * (dice.share() + dice.share() + dice.share() - 1.5);
            let random = Vec2::new(stray(), stray()) * self.heat * circling.length();
            star.velocity = self.velocity + circling * self.spin + random;
        }
        world.add_particles(stars).map(Arc::from)
    }

    /// The inward pull over the distance, at any distance. It is measured by letting the stars fall
    /// for a moment, among themselves and whatever pulls from within their disc.
    fn squared_turn_rates(
        &self,
        world: &World,
        stars: &[ParticleDef],
    ) -> ressort::Result<impl Fn(f32) -> f32 + use<>> {
        let mut trial = World::new(WorldDef { rate: world.rate(), ..WorldDef::default() })?;
        // The rings average the error out, and an exact sum could take hours.
        let rough = |it: MutualGravity| MutualGravity {
            merge: false,
            tolerance: it.tolerance.max(MutualGravity::default().tolerance),
            ..it
        };
        trial.set_mutual_gravity(world.mutual_gravity().map(rough))?;
        let is_central = |at: Vec2| at.distance(self.position) <= self.hole.max(0.05 * self.radius);
        for (_, attractor) in world.attractors().filter(|(_, it)| is_central(it.position)) {
            trial.add_attractor(ressort::AttractorDef::new(
                attractor.position,
                attractor.strength,
            ))?;
        }
        trial.add_particles(stars.iter().map(|&star| ParticleDef { solid: false, ..star }))?;
        for (id, sun) in world.particles().filter(|(_, it)| is_central(it.position())) {
            let copy = trial
                .add_particle(ParticleDef { solid: false, ..ParticleDef::at(sun.position()) })?;
            trial.set_gravitational_mass(copy, world.gravitational_mass(id)?)?;
        }
        trial.step();

        // Each ring holds the sums of distance and of pull × distance², and a count. That product is
        // level round a point, so it is safe to interpolate.
        let mut rings = [[0.0f64; 3]; RINGS];
        for (star, (_, fallen)) in stars.iter().zip(trial.particles()) {
            let offset = star.position - self.position;
            let held = -fallen.velocity().dot(offset) * offset.length() * world.rate() as f32;
            let ring = &mut rings
                [((offset.length() / self.radius * RINGS as f32) as usize).min(RINGS - 1)];
            *ring =
                [ring[0] + f64::from(offset.length()), ring[1] + f64::from(held), ring[2] + 1.0];
        }
        let filled = rings.into_iter().filter(|ring| ring[2] > 0.0);
        let means: Vec<_> = filled
            .map(|[distance, held, count]| ((distance / count) as f32, (held / count) as f32))
            .collect();
        Ok(move |distance: f32| {
            let next = means.partition_point(|ring| ring.0 < distance);
            let (inner, outer) = (means[next.saturating_sub(1)], means[next.min(means.len() - 1)]);
            let share =
                if outer.0 > inner.0 { (distance - inner.0) / (outer.0 - inner.0) } else { 0.0 };
            let reach = distance.max(means[0].0);
            (inner.1 + (outer.1 - inner.1) * share) / (reach * reach * reach)
        })
    }
}
