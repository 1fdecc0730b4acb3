//! Gives the solver's results to the particles, a run of blocks at a time.

use super::Solver;
use super::ground::is_clear;
use super::islands::PATIENCE;
use super::members::{FIXED, Member, PAIRED, STRAY};
use super::memory::Trace;
use super::patch::Patch;
use crate::error::in_range;
use crate::handle::ParticleId;
use crate::particle::bounce::{Flyer, Leg, disc, probe};
use crate::particle::def::Material;
use crate::particle::flight::{Block, LANES};
use crate::particle::step::Job;
use crate::report::Report;
use crate::scalar::Bounded;
use crate::terrain::Stage;
use glam::{DVec2, Vec2};

/// Grains that are slower than a fall of this many seconds lose `HUSH` times the speed that they are
/// losing anyway.
const HUSHED_FALL: f32 = 0.06;
const HUSH: f32 = 3.0;
/// Those that are slower than a fall of this many lose theirs at the rate `BRAKE`.
const CREEP: f32 = 0.006;
const BRAKE: f32 = 6.0;

/// The ticks for which all of an island must be still.
pub fn patience(stage: Stage) -> u16 {
    (f64::from(PATIENCE) * stage.setting.rate).ceil() as u16
}

impl Solver {
    /// The patch and the number of a particle, if the solver has moved it.
    #[inline(always)]
    fn find(&self, index: usize, trace: &Trace) -> Option<(&Patch, u32, &Member)> {
        let (patch, number) =
            (&self.patches[usize::from(trace.home)], self.directory.numbers[index]);
        let member = patch.members.all.get(number as usize)?;
        member.works().then_some((patch, number, member))
    }

    /// Sets in `held` the lanes of each block that it has moved. Says whether some particle has been
    /// still for long enough.
    pub fn land(
        &self,
        job: &Job,
        (blocks, traces, held): (&mut [Block], &mut [Trace], &mut [u16]),
        report: &mut Report,
    ) -> bool {
        let (stage, patience) = (job.stage, patience(job.stage));
        let (dt, gravity) = (stage.setting.dt as f32, stage.setting.gravity.length() as f32);
        let (mut drowsy, materials) = (false, job.materials.view());
        for (at, trace) in traces.iter_mut().enumerate() {
            let index = job.first + at;
            let Some((patch, number, member)) = self.find(index, trace) else { continue };
            let (spot, material) = (patch.members.spot(number), materials(index));
            let (origin, moved) = (spot.origin(), patch.nodes.moved(number));
            let half = job.half_kick.map_or(Vec2::ZERO, |of| of(index));
            let (mut position, mut velocity) = (origin + moved, patch.nodes.velocity(number));
            let (block, lane) = (&mut blocks[at / LANES], at % LANES);
            if member.is(PAIRED) && member.degree == 0 {
                velocity = hush(velocity, velocity - (block.velocity(lane) - half), gravity, dt);
            }
            let mut residue = moved - (position - origin);
            let travel = (position - origin).abs();
            let mut room = member.room - (travel.x + travel.y);
            if !(room > 0.0 && velocity.is_finite()) {
                let planned = position;
                if !member.is(STRAY) && !member.is(FIXED) && in_range(position, velocity) {
                    let particle = (job.ids[index], material, spot.radius());
                    (position, velocity) =
                        sweep(particle, origin, (position, velocity), stage, report);
                }
                if member.is(STRAY) || !in_range(position, velocity) {
                    report.strays.push(job.ids[index].into());
                    (position, velocity, residue) = (origin, Vec2::ZERO, Vec2::ZERO);
                }
                (residue, room) = (if position == planned { residue } else { Vec2::ZERO }, -1.0);
            }
            held[at / LANES] |= 1 << lane;
            block.set_previous(lane, origin);
            block.set_motion(
                lane,
                position,
                if member.is(STRAY) { velocity } else { velocity - half },
            );
            (block.pull[lane], block.room[lane]) = (material.gravity_scale, room);

            // Slow by the measure of its size, and of gravity, in case that size means nothing.
            let slow =
                (0.25 * spot.radius()).at_most(0.002 * gravity).at_least(1e-3 * spot.radius());
            let still = (position - origin + residue - trace.residue).length_squared()
                < (slow * dt) * (slow * dt);
            (trace.residue, trace.calm) =
                (residue, trace.calm.saturating_add(1) * u16::from(still));
            drowsy |= trace.calm >= patience;
        }
        drowsy
    }
}

/// A deep pile rings like a spring, and its contacts hardly damp that. This does, and leaves alone
/// grains that fall, that are fast, or that are carried along. `change` is that of this tick.
#[inline]
fn hush(velocity: Vec2, change: Vec2, gravity: f32, dt: f32) -> Vec2 {
    let (speed, under) =
        (velocity.length_squared(), |seconds: f32| gravity * seconds * (gravity * seconds));
    let slowing = (-HUSH * change.dot(velocity)).at_least(0.0) / speed.at_least(1e-30);
    let lost = slowing + BRAKE * dt * f32::from(speed < under(CREEP));
    let borne = (speed < under(HUSHED_FALL)) & (change.length_squared() < under(0.5 * dt));
    velocity * (1.0 - lost.at_most(f32::from(borne)))
}

/// Where a particle ends, and at what velocity, once its move has been swept against terrain.
#[inline(never)]
fn sweep(
    (id, material, radius): (ParticleId, &Material, f32),
    origin: Vec2,
    (position, velocity): (Vec2, Vec2),
    stage: Stage,
    report: &mut Report,
) -> (Vec2, Vec2) {
    let (from, delta) = (origin.as_dvec2(), position.as_dvec2() - origin.as_dvec2());
    let shape = disc(radius, from);
    let probe = probe(&shape, from, material.mask, stage.setting.up);
    if is_clear(
        stage.terrain,
        &shape.bounds().grown(probe.slop).moved(from).swept(delta),
        material.mask,
    ) {
        return (position, velocity);
    }
    // The solver has applied gravity and drag, and what is merely pressed on terrain has not hit it.
    let (mut material, velocity) =
        (Material { gravity_scale: 0.0, drag: 0.0, ..*material }, velocity.as_dvec2());
    if velocity.length() < 2.0 * stage.setting.gravity.length() * stage.setting.dt {
        (material.bounce, material.report_impacts) = (0.0, false);
    }
    let mut flyer = Flyer {
        id,
        material: &material,
        probe,
        stage,
        report,
        start: from,
        at: from,
        velocity,
        nudge: DVec2::ZERO,
        resting: false,
    };
    flyer.fly(Leg { delta, first_velocity: velocity, last_velocity: velocity });
    (flyer.at.as_vec2(), flyer.velocity.as_vec2())
}
