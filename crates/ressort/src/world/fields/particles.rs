//! The kicks that fields give particles, before their move and after it.

use crate::field::{
    Attractor, Batch, Encounter, Fields, Floater, Hull, Kick, Orbiter, PARTY, Pulls, Swing,
    at_same_energy,
};
use crate::parallel::{Workers, dispatch};
use crate::particle::Particle;
use crate::scalar::Bounded;
use crate::world::State;
use fearless_simd::Simd;
use glam::{DVec2, Vec2};

/// Particles to a job.
pub(super) const JOB: usize = 4096;
/// An encounter is given up if something moves the particle off it by this share of its way.
const KNOCKED_OFF: f64 = 0.1;
/// The least grip that a floor is taken to have: about that of ice.
const SLIPPERIEST: f64 = 0.1;

/// What is left with less than this share of its weight may be afloat, with nothing under it.
const AFLOAT: f64 = 0.05;

impl State {
    /// A particle as fields see it.
    #[inline]
    pub(super) fn orbiter(&self, particle: &Particle) -> Orbiter {
        let def = particle.def();
        Orbiter {
            at: def.position.as_dvec2(),
            velocity: def.velocity.as_dvec2(),
            fall: self.setting.gravity * f64::from(def.gravity_scale),
            radius: def.radius.into(),
            mask: def.mask,
            ..Orbiter::default()
        }
    }

    pub(super) fn first_kicks(&mut self, workers: &Workers) {
        let mut scratch = std::mem::take(&mut self.fields.scratch);
        let (count, dt, fields) = (self.particles.ids().len(), self.setting.dt, &self.fields);
        let (kicks, swings) = (&mut scratch.kicks, &mut scratch.swings);
        // The solver writes every kick.
        if fields.mutual.is_none() || count <= PARTY {
            kicks.clear();
        }
        kicks.reserve_exact(count.saturating_sub(kicks.len()));
        kicks.resize(count, Kick::default());
        swings.resize_with(count.div_ceil(JOB), Vec::new);
        swings.iter_mut().for_each(Vec::clear);

        let one_party = fields.mutual.is_some() && (2..=PARTY).contains(&count);
        if let Some(gravity) = fields.mutual.as_ref().filter(|_| count > PARTY) {
            let midway = |index: usize| {
                let (id, it) = (self.particles.ids()[index], self.particles.at(index));
                let at = it.position().as_dvec2() + it.velocity().as_dvec2() * (0.5 * dt);
                (at, fields.mass_of(id, it.mass()))
            };
            scratch.solver.solve((gravity, dt), count, midway, workers, |index, pull| {
                let half = pull * (0.5 * dt) as f32;
                kicks[index] = Kick { before: half, after: half };
            });
        }
        let attractors = if one_party { &[] } else { &fields.attractors[..] };
        if fields.has_medium() || !attractors.is_empty() {
            let jobs = kicks.chunks_mut(JOB).zip(swings.iter_mut()).enumerate();
            workers.run(jobs, |(job, (kicks, swings))| {
                dispatch!(workers.simd, simd => self.add_kicks(simd, attractors, job * JOB, kicks, swings));
            });
        }
        if one_party {
            self.swing(0, kicks, &mut swings[0]);
        }

        if !fields.waters.is_empty() {
            self.float_outlines(kicks, &mut scratch.ring);
        }

        let gravity = self.setting.gravity * dt;
        self.wake_hanging(kicks);
        self.particles.each_mut(workers, |index, mut particle| {
            let (kick, it) = (kicks[index], particle.get());
            if kick != Kick::default() && !(it.is_resting() && stays_put(&it, kick, gravity)) {
                particle.set_velocity(it.velocity() + kick.before);
            }
        });
        self.fields.scratch = scratch;
    }

    /// Adds all else to the kicks that the particles from `first` on have from each other.
    #[cfg_attr(optimised, inline(always))]
    fn add_kicks<S: Simd>(
        &self,
        simd: S,
        attractors: &[Attractor],
        first: usize,
        kicks: &mut [Kick],
        swings: &mut Vec<Swing>,
    ) {
        let (dt, has_medium) = (self.setting.dt as f32, self.fields.has_medium());
        for (first, kicks) in (first..).step_by(Batch::SIZE).zip(kicks.chunks_mut(Batch::SIZE)) {
            let mut pulls = Pulls::default();
            if !attractors.is_empty() {
                let mut batch = Batch::default();
                for lane in 0..kicks.len() {
                    let def = self.particles.at(first + lane).def();
                    batch.set(lane, def.position, def.velocity, def.mask);
                }
                pulls = batch.pulls(simd, attractors, dt);
            }
            for (lane, kick) in kicks.iter_mut().enumerate() {
                let half = kick.before + pulls.get(lane).unwrap_or_default() * (0.5 * dt);
                *kick = Kick { before: half, after: half };
                if has_medium {
                    *kick = self.through_medium(first + lane, *kick);
                }
                if pulls.get(lane).is_none() {
                    self.swing(first + lane, std::slice::from_mut(kick), swings);
                }
            }
        }
    }

    /// A particle's kick, with regions, water and its held force added.
    #[inline]
    fn through_medium(&self, index: usize, kick: Kick) -> Kick {
        let (fields, dt, particle) = (&self.fields, self.setting.dt, self.particles.at(index));
        let (body, mass) = (self.orbiter(&particle), f64::from(particle.mass()));
        let mut medium = fields.air_at(body.at + body.velocity * (0.5 * dt), body.mask, dt);
        medium.push += kick.total().as_dvec2() * self.setting.rate;
        if let Some(force) = fields.particle_forces.get(self.particles.ids()[index]) {
            medium.push += force.as_dvec2() / mass;
        }
        let Orbiter { at, velocity, fall, radius, mask, .. } = body;
        let floated = (!fields.waters.is_empty() && !self.is_within_outline(index)).then(|| {
            let hull = Hull::Disc { radius };
            let floater =
                Floater { hull, at, velocity, fall, density: mass / hull.area(), mask, lead: 0.5 };
            floater.float(&fields.waters, &self.terrain, medium, dt)
        });
        floated.flatten().map_or_else(|| medium.kick(velocity, fall, dt), |it| it.kick)
    }

    /// Works out an encounter among the particles from `first` on that have these kicks.
    #[inline(never)]
    fn swing(&self, first: usize, kicks: &mut [Kick], swings: &mut Vec<Swing>) {
        let (fields, dt) = (&self.fields, self.setting.dt);
        let gravity = fields.mutual.filter(|_| kicks.len() > 1);
        let start = |(index, kick): (usize, &Kick)| {
            let particle = self.particles.at(index);
            let mass = fields.mass_of(self.particles.ids()[index], particle.mass());
            let strength = gravity.map_or(0.0, |it| f64::from(it.strength) * f64::from(mass));
            let tick_length = crate::field::tick_length(strength, dt);
            let body = self.orbiter(&particle);
            Orbiter {
                velocity: body.velocity + kick.before.as_dvec2(),
                strength,
                tick_length,
                ..body
            }
        };
        let starts: smallvec::SmallVec<[Orbiter; PARTY]> =
            (first..).zip(&*kicks).map(start).collect();
        let mut party = starts.clone();
        let softening = f64::from(gravity.and_then(|it| it.softening).unwrap_or(0.0));
        let (attractors, softening_squared) = (&fields.attractors, softening * softening);
        let mut encounter = Encounter { party: &mut party, attractors, softening_squared };
        let tame: smallvec::SmallVec<[DVec2; PARTY]> =
            (0..kicks.len()).map(|it| encounter.tame_pull(it)).collect();
        encounter.run(dt);
        for (member, kick) in kicks.iter_mut().enumerate() {
            let (start, end) = (&starts[member], party[member]);

            let mean = (end.at - start.at) / dt - start.velocity;
            let own = Kick::giving(mean, end.velocity - start.velocity, start.fall * dt);
            swings.push(Swing { index: first + member, end, after: kick.after + own.after });
            *kick = *kick + Kick { after: (tame[member] * (0.5 * dt)).as_vec2(), ..own };
        }
    }

    /// What hangs from a link has no floor to take a change in a field, so it may not sleep in one.
    fn wake_hanging(&mut self, kicks: &[Kick]) {
        let count = if self.particles.links().len() == 0 { 0 } else { self.particles.ids().len() };
        for (index, _) in
            kicks.iter().enumerate().take(count).filter(|(_, it)| **it != Kick::default())
        {
            let particle = self.particles.at(index);
            if particle.is_resting()
                && self.particles.is_linked(index)
                && !self.is_within_outline(index)
            {
                self.particles.at_mut(index).set_velocity(Vec2::ZERO);
            }
        }
    }

    pub(super) fn second_kicks(&mut self, workers: &Workers) {
        let kicks = std::mem::take(&mut self.fields.scratch.kicks);
        self.wake_hanging(&kicks);
        self.fields.scratch.kicks = kicks;
        let Fields { scratch, attractors, .. } = &mut self.fields;
        let (particles, kicks) = (&mut self.particles, &mut scratch.kicks);
        for swings in &mut scratch.swings {
            swings.retain(|&Swing { index, end, after }| {
                let it = particles.at(index);
                let (from, at) = (it.previous().as_dvec2(), it.position().as_dvec2());
                let rounding = crate::geometry::rounding_at(at.abs().max_element());
                let kept =
                    at.distance(end.at) <= KNOCKED_OFF * from.distance(end.at) + 2.0 * rounding;
                // Near a centre, even the rounding of a place is worth much energy.
                let amends = at_same_energy(attractors, &end, at) - end.velocity;
                let tame = kicks[index].after;
                kicks[index].after = match kept {
                    true => after + amends.as_vec2(),
                    // After a mild knock the true kick still serves, and it keeps a party's momentum.
                    false if after.distance(tame) <= 0.5 * tame.length() => after,
                    false => tame,
                };
                kept
            });
        }
        let gravity = self.setting.gravity * self.setting.dt;
        particles.each_mut(workers, |index, mut particle| {
            let (kick, it) = (kicks.get(index).copied().unwrap_or_default(), particle.get());
            if !it.is_resting() {
                particle.set_velocity(it.velocity() + kick.after);
            } else if kick != Kick::default() && !stays_put(&it, kick, gravity) {
                // It must be awake to notice if the field that holds it goes.
                particle.set_velocity(Vec2::ZERO);
            }
        });
    }
}

/// Whether a particle at rest is still pressed down, and too little aside to slide on any floor.
fn stays_put(particle: &Particle, kick: Kick, fallen: DVec2) -> bool {
    let def = particle.def();
    let fallen = fallen * f64::from(def.gravity_scale);
    let net = fallen + kick.total().as_dvec2();
    let grip = (SLIPPERIEST * f64::from(def.friction)).at_least(1e-5);
    net.perp_dot(fallen).abs() < grip * net.dot(fallen)
        && net.dot(fallen) > AFLOAT * fallen.length_squared()
}
