//! The characters' two phases of a step, over the whole store.

use super::body::State;
use super::def::Drive;
use super::gait::Sides;
use super::leeway::Leeway;
use super::travel::Actor;
use super::{Character, Characters};
use crate::handle::{CharacterId, Collider};
use crate::parallel::Workers;
use crate::report::{Report, Reports};
use crate::setting::Setting;
use crate::terrain::{Stage, Terrain};
use glam::DVec2;

/// Characters to a job: enough work to be worth waking a thread for.
const JOB: usize = 1024;
/// Characters to a [`Batch`]: one for each bit of a word.
const BATCH: usize = 64;

impl State {
    #[inline(always)]
    fn begin_tick(&mut self, solids_moved: bool) {
        (self.previous, self.wrapped) = (self.position, false);
        self.crushed &= solids_moved;
    }
}

impl Character {
    #[inline(always)]
    pub(crate) fn report_if_astray(&self, id: CharacterId, report: &mut Report) {
        if !crate::error::in_range(self.position(), self.velocity()) {
            report.strays.push(id.into());
        }
    }

    /// The commonest end of a tick, with nothing set up for the others.
    #[inline(always)]
    fn strides(&mut self, delta: DVec2, leeway: &Leeway, terrain: &Terrain) -> bool {
        let Self { state, profile } = self;
        let plain = !state.floor_is_special & (state.drift == 0.0) & (state.pushed == Sides::NONE);
        plain && state.stride(delta, leeway, profile, terrain, drop)
    }
}

/// Some characters that cannot affect each other. They are sorted by what they do next, a bit for
/// each, so that the processor need not guess and can overlap their work.
struct Batch<'a> {
    bodies: &'a mut [Character],
    ids: &'a [CharacterId],
    leeways: &'a mut [Leeway],
    stage: Stage<'a>,
    report: &'a mut Report,
}

#[inline(always)]
fn each_bit(mut bits: u64, mut visit: impl FnMut(usize)) {
    while bits != 0 {
        visit(bits.trailing_zeros() as usize % BATCH);
        bits &= bits - 1;
    }
}

impl Batch<'_> {
    fn step(&mut self, solids_moved: bool) {
        let (everyone, mut deltas) = (u64::MAX >> (BATCH - self.ids.len()), [DVec2::ZERO; BATCH]);
        if solids_moved {
            self.bodies.iter_mut().for_each(|body| body.state.begin_tick(true));
            each_bit(everyone, |index| self.act(index, |actor| actor.ride(true)));
        }
        let (undecided, standing) = self.decide(!solids_moved, &mut deltas);
        each_bit(undecided, |index| self.act(index, |actor| deltas[index] = actor.decide()));
        let strode = self.stride(standing, &deltas) | self.stride(everyone & !standing, &deltas);
        each_bit(everyone & !strode, |index| {
            self.act(index, |actor| actor.carry_out(deltas[index]));
            self.bodies[index].report_if_astray(self.ids[index], self.report);
        });
    }

    /// Finds the moves that need no look at the terrain. Gives the others, and all who may stand.
    #[inline(never)]
    fn decide(&mut self, begins_tick: bool, deltas: &mut [DVec2; BATCH]) -> (u64, u64) {
        let (Setting { up, dt, .. }, mut undecided, mut standing) = (*self.stage.setting, 0, 0);
        let all = self.bodies.iter_mut().zip(&*self.leeways).zip(deltas);
        for (index, ((Character { state, profile }, leeway), delta)) in all.enumerate() {
            if begins_tick {
                state.begin_tick(false);
            }
            // Asking the leeway has it fetched along with the body.
            standing |= u64::from(!leeway.is_in_the_air()) << index;
            let decided = match &profile.drive {
                &Drive::Free { pull, max_fall } => Some(state.fall_freely(pull, max_fall, up, dt)),
                Drive::Platformer(tuning) => state.run_on(tuning),
                Drive::TopDown(tuning) => Some(tuning.walk(state, dt as f32)),
            };
            match decided {
                Some(decided) => *delta = decided,
                None => undecided |= 1 << index,
            }
        }
        (undecided, standing)
    }

    /// Gives those of `who` whose move was a mere stride, and is done.
    #[inline(never)]
    fn stride(&mut self, who: u64, deltas: &[DVec2; BATCH]) -> u64 {
        let (terrain, mut strode) = (self.stage.terrain, 0);
        each_bit(
            if terrain.room().is_some() { 0 } else { who },
            #[inline(always)]
            |index| {
                let done = self.bodies[index].strides(deltas[index], &self.leeways[index], terrain);
                strode |= u64::from(done) << index;
            },
        );
        strode
    }

    #[inline(always)]
    fn act(&mut self, index: usize, action: impl FnOnce(&mut Actor)) {
        let who = (self.ids[index], &mut self.leeways[index]);
        self.bodies[index].act_alone(who, self.stage, self.report, None, action);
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
            let batches =
                bodies.chunks_mut(BATCH).zip(ids.chunks(BATCH)).zip(leeways.chunks_mut(BATCH));
            for ((bodies, ids), leeways) in batches {
                Batch { bodies, ids, leeways, stage, report }.step(solids_moved);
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
        // What was moved by hand takes its riders along before they can fall.
        if !self.hand_moved.is_empty() {
            for (id, moved) in std::mem::take(&mut self.hand_moved) {
                self.handles.index(id).into_iter().for_each(|index| starts[index] -= moved);
            }
            self.carry_stacks(&mut starts, stage, report);
        }
        for index in everyone {
            self.act(index, stage, report, None, |actor: &mut Actor| actor.tick());
        }
        self.carry_stacks(&mut starts, stage, report);
        self.starts = starts;
        let all = self.bodies.iter().zip(self.ids());
        all.for_each(|(body, &id)| body.report_if_astray(id, report));
    }

    /// Moves each character as those under it have moved since `starts`, which then becomes now.
    fn carry_stacks(&mut self, starts: &mut [DVec2], stage: Stage, report: &mut Report) {
        for index in 0..self.bodies.len() {
            let run = self.run_of_stack(index, starts);
            if run != DVec2::ZERO {
                self.act(index, stage, report, None, |actor| actor.be_carried(run, false));
                // Those above count this with the run of what carried it, not twice.
                starts[index] += run;
            }
        }
        starts.iter_mut().zip(&self.bodies).for_each(|(start, body)| *start = body.state.position);
    }

    /// Starts a frame's worth of moves by hand, which [`blend_from`](Self::blend_from) then has drawn.
    pub fn mark_places(&mut self) {
        self.bodies.iter_mut().for_each(|body| {
            (body.state.previous, body.state.wrapped) = (body.state.position, false)
        });
    }

    /// Those that have been moved by hand since they were marked, and from where.
    pub fn moved_since_marked(&self) -> impl Iterator<Item = (CharacterId, DVec2)> {
        let all = self.ids().iter().zip(&self.bodies);
        all.filter(|(_, body)| body.state.previous != body.state.position && !body.state.wrapped)
            .map(|(&id, body)| (id, body.state.previous))
    }

    /// Has a character's last tick drawn as if it began here.
    pub fn blend_from(&mut self, id: CharacterId, from: DVec2) {
        self.handles
            .index(id)
            .into_iter()
            .for_each(|index| self.bodies[index].state.previous = from);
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
