//! The particles' phase of a step, over the whole store.

use super::bounce::{Flyer, Leg, disc, probe};
use super::def::Materials;
use super::flight::{Air, Block, LANES, Unsettled};
use super::solver::{HalfKick, Solver};
use super::{Particles, Shove, Visitor};
use crate::error::{MAX_MAGNITUDE, in_range};
use crate::geometry::Bounds;
use crate::handle::ParticleId;
use crate::parallel::{Workers, dispatch};
use crate::report::{Report, Reports};
use crate::scalar::Bounded;
use crate::terrain::Stage;
use fearless_simd::Simd;
use glam::Vec2;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Particles to a job: enough work to be worth waking a thread for.
const JOB: usize = 4096;
/// A particle in the open asks for room for this many ticks at its present speed.
pub(super) const LOOK_AHEAD: f64 = 6.0;

/// The particles that one thread takes at a time.
pub(super) struct Job<'a> {
    /// The index of the first.
    pub first: usize,
    /// Of the whole store.
    pub materials: &'a Materials,
    airs: &'a [Air],
    pub ids: &'a [ParticleId],
    pub stage: Stage<'a>,
    pub half_kick: HalfKick<'a>,
}

/// How far something here can move along either axis, and surely stay in the world's range.
#[inline]
pub(super) fn range_left(at: Vec2) -> f32 {
    (0.5 * (MAX_MAGNITUDE - at.x.abs().at_least(at.y.abs()))).at_least(0.0)
}

impl Particles {
    /// Gives what was done to the visitors. `half_kick` is the velocity that fields have just added
    /// to a particle and will add again after its move.
    pub fn step(
        &mut self,
        stage: Stage,
        visitors: impl ExactSizeIterator<Item = Visitor>,
        half_kick: HalfKick,
        workers: &Workers,
        reports: &mut Reports,
    ) -> &[Shove] {
        let company = self.solids > self.aloof && self.solids + visitors.len() > 1;
        if !company && self.links.is_empty() {
            self.memory.forget_all();
            self.wake_disturbed();
            self.fly((stage, half_kick), None, workers, reports);
            return &[];
        }
        let mut solver = self.scratch.solver.take().unwrap_or_default();
        let solved = solver.solve(self, visitors, (stage, half_kick, workers), &mut reports.all);
        self.memory.disturbed = Bounds::EMPTY;
        let drowsy = self.fly((stage, half_kick), solved.then_some(&solver), workers, reports);
        if solved {
            solver.finish(self, stage, drowsy, &mut reports.all);
        }
        &self.scratch.solver.insert(solver).shoves
    }

    /// The last solid particle may have been asleep on the last but one.
    fn wake_disturbed(&mut self) {
        let disturbed = std::mem::replace(&mut self.memory.disturbed, Bounds::EMPTY);
        if disturbed != Bounds::EMPTY && self.solids > 0 {
            let solid = self.materials.iter().position(|material| material.solid);
            solid.into_iter().for_each(|index| self.wake(index));
        }
    }

    /// Moves every particle: as the solver has, or else by free flight. Says whether any of the
    /// solver's has been still for long enough to sleep.
    fn fly(
        &mut self,
        (stage, half_kick): (Stage, HalfKick),
        solved: Option<&Solver>,
        workers: &Workers,
        reports: &mut Reports,
    ) -> bool {
        let (unsettled, drowsy) = (Unsettled::of(stage.terrain), AtomicBool::new(false));
        let (materials, ids, mut traces) =
            (&*self.materials, self.handles.ids(), self.memory.traces.chunks_mut(JOB));
        let airs = &self.airs[..];
        let jobs = self.blocks.chunks_mut(JOB / LANES).map(move |it| (it, traces.next()));
        reports.run(workers, jobs.enumerate(), |(number, (blocks, traces)), report| {
            let (job, mut held) = (
                Job { first: number * JOB, materials, airs, ids, stage, half_kick },
                [0; JOB / LANES],
            );
            if let Some((solver, traces)) = solved.zip(traces) {
                let landed = solver.land(&job, workers, (blocks, traces, &mut held), report);
                drowsy.fetch_or(landed, Relaxed);
            }
            job.fly(workers, blocks, (&held, unsettled), report);
        });
        drowsy.into_inner()
    }
}

impl Job<'_> {
    /// `held` has the lanes of each block that the solver has moved.
    #[inline(never)]
    fn fly(
        &self,
        workers: &Workers,
        blocks: &mut [Block],
        limits: (&[u16], Unsettled),
        report: &mut Report,
    ) {
        dispatch!(workers.simd, simd => fly(simd, self, blocks, limits, report));
    }
}

#[cfg_attr(optimised, inline(always))]
fn fly<S: Simd>(
    simd: S,
    job: &Job,
    blocks: &mut [Block],
    (held, unsettled): (&[u16], Unsettled),
    report: &mut Report,
) {
    let (gravity, usual) = (job.stage.setting.gravity.as_vec2(), Air::usual(job.stage.setting.dt));
    for ((first, block), &held) in (job.first..).step_by(LANES).zip(blocks).zip(held) {
        if held == u16::MAX {
            continue;
        }
        let air = job.airs.get(first / LANES).unwrap_or(&usual);
        let mut doubtful = block.fly(simd, (air, gravity), unsettled, held);
        while doubtful.lanes != 0 {
            let lane = doubtful.lanes.trailing_zeros() as usize;
            doubtful.lanes &= doubtful.lanes - 1;
            if first + lane < job.ids.len() {
                look_closer(block, first + lane, doubtful.velocity(lane), job, report);
            }
        }
    }
}

/// Checks one particle's flight against the terrain, and finds how much room it has now.
#[inline(never)]
fn look_closer(
    block: &mut Block,
    index: usize,
    first_velocity: Vec2,
    job: &Job,
    report: &mut Report,
) {
    let (lane, id, material, stage) =
        (index % LANES, job.ids[index], &job.materials[index], job.stage);
    if strays(block, lane, id, report) {
        return;
    }
    let (from, to, terrain) =
        (block.previous(lane).as_dvec2(), block.position(lane).as_dvec2(), stage.terrain);
    let shape = disc(block.radius[lane], from);
    let probe = probe(&shape, from, material.mask, stage.setting.up);
    let own = shape.bounds().grown(probe.slop);
    let path = own.moved(from).swept(to - from);
    let was_resting = block.rests(lane);
    if was_resting {
        if !(terrain.changed.meets(&path) || terrain.solids.any_moved_near(&path)) {
            return;
        }
    } else if terrain.is_clear(&path, material.mask) {
        let ticks = if terrain.is_bare() { 1e3 } else { LOOK_AHEAD };
        let wanted = ticks * (to - from).abs().max_element();
        let roomy =
            terrain.is_clear(&own.moved(to).grown(1.01 * wanted + probe.slop), material.mask);
        block.room[lane] =
            if roomy { (wanted as f32).at_most(range_left(block.position(lane))) } else { 0.0 };
        if !terrain.solids.any_moved_near(&path) {
            return;
        }
    }

    let velocity = first_velocity.as_dvec2();
    let mut flyer = Flyer {
        id,
        material,
        probe,
        stage,
        report,
        start: from,
        at: from,
        velocity,
        nudge: job.half_kick.map_or(Vec2::ZERO, |of| of(index)).as_dvec2(),
        resting: false,
    };
    flyer.fly(match was_resting {
        true => flyer.flight(stage.setting.dt),
        false => Leg {
            delta: to - from,
            first_velocity: velocity,
            last_velocity: block.velocity(lane).as_dvec2(),
        },
    });
    block.set_motion(lane, flyer.at.as_vec2(), flyer.velocity.as_vec2());
    if flyer.resting {
        block.rest(lane)
    } else {
        block.wake(lane)
    }
    // Terrain may have pushed it out of range.
    strays(block, lane, id, report);
}

/// Puts a particle that is out of range back where its tick began, and reports it.
#[inline(always)]
fn strays(block: &mut Block, lane: usize, id: ParticleId, report: &mut Report) -> bool {
    let strayed = !in_range(block.position(lane), block.velocity(lane));
    if strayed {
        block.set_motion(lane, block.previous(lane), Vec2::ZERO);
        block.wake(lane);
        report.strays.push(id.into());
    }
    strayed
}
