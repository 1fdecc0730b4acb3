//! The characters' two phases of a step, over the whole store.

use super::Characters;
use super::body::State;
use super::travel::Actor;
use crate::handle::Collider;
use crate::parallel::Workers;
use crate::report::Reports;
use crate::terrain::Stage;
use glam::DVec2;

/// Characters to a job: enough work to be worth waking a thread for.
const JOB: usize = 1024;
const BATCH: usize = 32;

impl State {
    #[inline(always)]
    fn begin_tick(&mut self, solids_moved: bool) {
        (self.previous, self.wrapped) = (self.position, false);
        self.crushed &= solids_moved;
    }
}

impl Characters {
    /// Carries, pushes and crushes, if any solid has moved; then every character makes its move.
    pub fn step(
        &mut self,
        stage: Stage,
        solids_moved: bool,
        workers: &Workers,
        reports: &mut Reports,
    ) {
        if self.solid_count > 0 {
            return self.step_in_turn(stage, solids_moved, reports);
        }
        self.fill_leeways();
        let jobs = self
            .bodies
            .chunks_mut(JOB)
            .zip(self.handles.ids().chunks(JOB))
            .zip(self.leeways.chunks_mut(JOB));
        reports.run(workers, jobs, |((bodies, ids), leeways), report| {
            // Deciding for several and then moving them lets the processor overlap their work.
            let batches =
                bodies.chunks_mut(BATCH).zip(ids.chunks(BATCH)).zip(leeways.chunks_mut(BATCH));
            let mut deltas = [DVec2::ZERO; BATCH];
            for ((bodies, ids), leeways) in batches {
                for (((body, &id), leeway), delta) in
                    bodies.iter_mut().zip(ids).zip(&mut *leeways).zip(&mut deltas)
                {
                    body.state.begin_tick(solids_moved);
                    if solids_moved {
                        body.act_alone((id, leeway), stage, report, None, |actor| actor.ride(true));
                    }
                    body.act_alone(
                        (id, leeway),
                        stage,
                        report,
                        None,
                        #[inline(always)]
                        |actor| *delta = actor.decide(),
                    );
                }
                for (((body, &id), leeway), &delta) in
                    bodies.iter_mut().zip(ids).zip(leeways).zip(&deltas)
                {
                    body.act_alone(
                        (id, leeway),
                        stage,
                        report,
                        None,
                        #[inline(always)]
                        |actor| actor.carry_out(delta),
                    );
                }
            }
        });
        if self.index.get().is_some() {
            (0..self.bodies.len()).for_each(|index| self.reindex(index));
        }
    }

    fn step_in_turn(&mut self, stage: Stage, solids_moved: bool, reports: &mut Reports) {
        let (report, everyone) = (&mut reports.all, 0..self.bodies.len());
        self.bodies.iter_mut().for_each(|body| body.state.begin_tick(solids_moved));
        // Twice, as one that has had its turn may then be pushed into a solid by another.
        for carry in [true, false].into_iter().filter(|_| solids_moved) {
            for index in everyone.clone() {
                let state = &self.bodies[index].state;
                if carry || (state.position != state.previous && !state.crushed) {
                    self.act(index, stage, report, None, |actor| actor.ride(carry));
                }
            }
        }
        let mut starts = std::mem::take(&mut self.starts);
        starts.clear();
        starts.extend(self.bodies.iter().map(|body| body.state.position));
        for index in everyone.clone() {
            self.act(index, stage, report, None, |actor: &mut Actor| actor.tick());
        }
        for index in everyone {
            let run = self.run_of_stack(index, &starts);
            if run != DVec2::ZERO {
                self.act(index, stage, report, None, |actor| actor.be_carried(run, false));
                // Those above count this with the run of what carried it, not twice.
                starts[index] += run;
            }
        }
        self.starts = starts;
    }

    /// How far the characters under this one have moved sideways on their own in this tick.
    fn run_of_stack(&self, mut index: usize, starts: &[DVec2]) -> DVec2 {
        let (gait, mut moved) = (&self.bodies[index].profile.gait, DVec2::ZERO);
        for _ in (0..super::ride::MAX_STACK).take_while(|_| gait.side_view) {
            let Some(Collider::Character(id)) = self.bodies[index].floor() else { break };
            let Ok(under) = self.handles.index(id) else { break };
            let state = &self.bodies[under].state;
            moved += if state.wrapped { DVec2::ZERO } else { state.position - starts[under] };
            index = under;
        }
        gait.right * moved.dot(gait.right)
    }
}
