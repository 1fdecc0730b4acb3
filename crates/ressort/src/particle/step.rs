//! The particles' phase of a step, over the whole store.

use super::bounce::{Flyer, Leg, disc, probe};
use super::def::Material;
use super::flight::{Block, LANES, RESTING, Unsettled};
use super::solver::HalfKick;
use super::{Particles, Shove, Visitor};
use crate::geometry::{Bounds, rounding_at};
use crate::handle::ParticleId;
use crate::parallel::Workers;
use crate::report::{Report, Reports};
use crate::terrain::Stage;
use fearless_simd::{Simd, dispatch};
use glam::Vec2;

/// Particles to a job: enough work to be worth waking a thread for.
const JOB: usize = 4096;
/// A particle in the open asks for room for this many ticks at its present speed.
const LOOK_AHEAD: f64 = 6.0;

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
        let company = self.solids > 0 && self.solids + visitors.len() > 1;
        if !company && self.links.all().is_empty() {
            self.memory.forget_all();
            self.wake_disturbed();
            self.fly(stage, &[], workers, reports);
            return &[];
        }
        let mut solver = self.scratch.0.take().unwrap_or_default();
        let solved = solver.solve(self, stage, visitors, half_kick, workers, &mut reports.all);
        self.memory.disturbed = Bounds::EMPTY;
        solver.woken().for_each(|index| self.wake(index));
        self.fly(stage, &solver.held, workers, reports);
        if solved {
            solver.finish(self, stage, &mut reports.all);
        }
        &self.scratch.0.insert(solver).shoves
    }

    /// The last solid particle may have been asleep on the last but one.
    fn wake_disturbed(&mut self) {
        let disturbed = std::mem::replace(&mut self.memory.disturbed, Bounds::EMPTY);
        if disturbed != Bounds::EMPTY
            && self.solids > 0
            && let Some(index) = self.materials.iter().position(|material| material.solid)
        {
            self.wake(index);
        }
    }

    /// `held` has the lanes of each block that the solver moves.
    fn fly(&mut self, stage: Stage, held: &[u16], workers: &Workers, reports: &mut Reports) {
        let unsettled = stage.terrain.changed.union(&stage.terrain.solids.mover_bounds());
        let margin =
            if unsettled == Bounds::EMPTY { 0.0 } else { 8.0 * rounding_at(unsettled.magnitude()) };
        let Bounds { min, max } = unsettled.grown(margin);
        let unsettled = Unsettled { min: min.as_vec2(), max: max.as_vec2() };
        let cold = self.materials.chunks(JOB).zip(self.handles.ids().chunks(JOB));
        let jobs = self.blocks.chunks_mut(JOB / LANES).zip(cold).enumerate();
        reports.run(workers, jobs, |(job, (blocks, (materials, ids))), report| {
            let held = held.get(job * JOB / LANES..).unwrap_or_default();
            dispatch!(workers.simd, simd => fly(simd, blocks, (materials, ids, held), unsettled, stage, report));
        });
    }
}

#[inline(always)]
fn fly<S: Simd>(
    simd: S,
    blocks: &mut [Block],
    (materials, ids, held): (&[Material], &[ParticleId], &[u16]),
    unsettled: Unsettled,
    stage: Stage,
    report: &mut Report,
) {
    let gravity = stage.setting.gravity.as_vec2();
    for (first, block) in (0..).step_by(LANES).zip(blocks) {
        let mut doubtful = block.fly(simd, gravity, unsettled);
        doubtful.lanes &= !u32::from(held.get(first / LANES).copied().unwrap_or(0));
        while doubtful.lanes != 0 {
            let lane = doubtful.lanes.trailing_zeros() as usize;
            doubtful.lanes &= doubtful.lanes - 1;
            if let (Some(material), Some(&id)) =
                (materials.get(first + lane), ids.get(first + lane))
            {
                look_closer(block, lane, doubtful.velocity(lane), (id, material), stage, report);
            }
        }
    }
}

/// Checks one particle's flight against the terrain, and finds how much room it has now.
#[inline(never)]
fn look_closer(
    block: &mut Block,
    lane: usize,
    first_velocity: Vec2,
    (id, material): (ParticleId, &Material),
    stage: Stage,
    report: &mut Report,
) {
    let (from, to, terrain) =
        (block.previous(lane).as_dvec2(), block.position(lane).as_dvec2(), stage.terrain);
    let shape = disc(block.radius[lane], from);
    let probe = probe(&shape, from, material.mask, stage.setting.up);
    let own = shape.bounds().grown(probe.slop);
    let path = own.moved(from).swept(to - from);
    let was_resting = block.pull[lane].to_bits() == RESTING.to_bits();
    if was_resting {
        if !(terrain.changed.meets(&path) || terrain.solids.any_moved_near(&path)) {
            return;
        }
    } else if terrain.is_clear(&path, material.mask) {
        let wanted = LOOK_AHEAD * (to - from).abs().max_element();
        let roomy =
            terrain.is_clear(&own.moved(to).grown(1.01 * wanted + probe.slop), material.mask);
        block.room[lane] = if roomy { wanted as f32 } else { 0.0 };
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
    block.pull[lane] = if flyer.resting { RESTING } else { material.gravity_scale };
    block.room[lane] = if flyer.resting { 0.0 } else { -1.0 };
}
