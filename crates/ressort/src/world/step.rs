//! The step.

use super::stopwatch::Phase;
use super::{CHECK, State, World};
use crate::error::Result;
use crate::event::Event;
use crate::geometry::Bounds;
use crate::handle::Body;
use crate::report::{Report, SortedBends};
use crate::terrain::{Probe, Stage};
use glam::DVec2;

/// Bodies to a job, when they are tested against zones.
const ZONE_JOB: usize = 4096;

impl World {
    /// Runs one tick, and gives its events, after any from changes made since the last.
    pub fn step(&mut self) -> &[Event] {
        self.steps(1)
    }

    /// Runs this many ticks, and gives their events.
    pub fn steps(&mut self, count: u32) -> &[Event] {
        self.clock.stepped_by_hand();
        self.run(count)
    }

    /// Runs the ticks that fall due in a frame of this length, and gives their events. After a
    /// stall it catches up by at most a quarter of a second.
    pub fn advance(&mut self, seconds: impl Into<f64>) -> Result<&[Event]> {
        let due = self.ticks_due(seconds.into())?;
        Ok(self.run(due))
    }

    /// [`advance`](Self::advance), for a game that must act before every tick: one that replays its
    /// input, or moves characters by hand. Such moves are then blended in drawing too.
    pub fn advance_with(
        &mut self,
        seconds: impl Into<f64>,
        mut before_tick: impl FnMut(&mut World),
    ) -> Result<&[Event]> {
        let due = self.ticks_due(seconds.into())?;
        self.run(0);
        for _ in 0..due {
            self.state.characters.mark_places();
            before_tick(self);
            let moved: Vec<_> = self.state.characters.moved_since_marked().collect();
            self.events.append(&mut self.reports.all.events);
            self.tick();
            moved.into_iter().for_each(|(id, from)| self.state.characters.blend_from(id, from));
        }
        Ok(&self.events)
    }

    /// The first half of [`advance`](Self::advance), for a loop that runs the ticks itself: how many
    /// fall due in a frame of this length. Run each with [`step_due`](Self::step_due).
    #[doc(hidden)]
    pub fn ticks_due(&mut self, seconds: f64) -> Result<u32> {
        CHECK.not_negative("seconds", seconds as f32)?;
        Ok(self.clock.ticks_due(seconds, self.state.setting.rate))
    }

    /// [`step`](Self::step), for a tick that [`ticks_due`](Self::ticks_due) counted: it keeps the blend.
    #[doc(hidden)]
    pub fn step_due(&mut self) -> &[Event] {
        self.run(1)
    }

    /// Where the present frame lies between the last two ticks, from 0 to 1. It is 1 after `step`.
    pub fn blend(&self) -> f32 {
        self.clock.blend()
    }

    /// The events that the last step or advance gave. Unlike its result, this leaves the world free
    /// to be read while they are.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The events of changes made since the last step, which the next one will give first.
    #[doc(hidden)]
    pub fn waiting_events(&self) -> &[Event] {
        &self.reports.all.events
    }

    fn run(&mut self, ticks: u32) -> &[Event] {
        self.events.clear();
        self.events.append(&mut self.reports.all.events);
        for _ in 0..ticks {
            self.tick();
        }
        &self.events
    }

    fn tick(&mut self) {
        self.stopwatch.start();
        self.watch_zones();
        self.steer();
        self.stopwatch.lap(Phase::Agents);
        self.pull_characters();
        self.move_solids_and_characters();
        // Now, so that a character that has flown off shoves no particle.
        self.hold_strays();
        self.stopwatch.lap(Phase::Characters);
        self.pull_particles();
        self.stopwatch.lap(Phase::Fields);
        self.move_particles();
        self.stopwatch.lap(Phase::Particles);
        self.settle_fields();
        self.stopwatch.lap(Phase::Fields);
        self.settle_agents();
        self.stopwatch.lap(Phase::Agents);
        self.hold_strays();
        self.emit();
        self.stopwatch.lap(Phase::Emitters);
        self.sweep_zones();
        self.state.terrain.changed = Bounds::EMPTY;
        self.state.ticks += 1;
        self.reports.drain_by_body(&mut self.events);
        self.stopwatch.lap(Phase::Zones);
    }

    fn move_solids_and_characters(&mut self) {
        let State { setting, terrain, characters, .. } = &mut self.state;
        characters.seat_newcomers(Stage { terrain, setting });
        let solids_moved = terrain.solids.advance(setting.dt);
        characters.step(Stage { terrain, setting }, solids_moved, &self.workers, &mut self.reports);
    }

    /// Has paths recorded while there is a zone to enter or to leave.
    pub(super) fn watch_zones(&mut self) {
        self.reports.all.keeps_bends =
            self.state.terrain.has_zones() || !self.state.occupancy.is_empty();
    }

    fn sweep_zones(&mut self) {
        if !self.reports.all.keeps_bends {
            return;
        }
        let (bends, first, state) =
            (self.reports.take_bends(), self.reports.all.events.len(), &self.state);
        let count = state.characters.ids().len() + state.particles.ids().len();
        self.reports.run(&self.workers, (0..count).step_by(ZONE_JOB), |start, report| {
            (start..count.min(start + ZONE_JOB))
                .for_each(|body| state.sweep_zones(body, None, &bends, report));
        });
        self.state.occupancy.apply(&self.reports.all.events[first..]);
        self.reports.return_bends(bends);
    }

    /// Sweeps the zones for one body that has been moved from `from` between ticks.
    #[inline]
    pub(super) fn sweep_zones_now(&mut self, body: usize, from: DVec2) {
        if self.reports.all.keeps_bends {
            let (bends, first) = (self.reports.take_bends(), self.reports.all.events.len());
            self.state.sweep_zones(body, Some(from), &bends, &mut self.reports.all);
            self.state.occupancy.apply(&self.reports.all.events[first..]);
            self.reports.return_bends(bends);
        }
    }
}

impl State {
    /// Bodies are numbered characters first, then particles.
    #[inline]
    fn sweep_zones(
        &self,
        number: usize,
        from: Option<DVec2>,
        bends: &SortedBends,
        report: &mut Report,
    ) {
        let mut track = |body: Body, start, end, probe: &Probe| {
            let path = (from.unwrap_or(start), bends.of(body), end);
            // A character may have been pushed or resized out of a zone between ticks.
            let changed = from.is_some() || matches!(body, Body::Character(_));
            self.occupancy.track(&self.terrain, (body, probe, changed), path, &mut report.events);
        };
        if let Some(index) = number.checked_sub(self.characters.ids().len()) {
            let body = self.particles.ids()[index].into();
            self.particles
                .at(index)
                .track(self.setting.up, |start, end, probe| track(body, start, end, probe));
        } else {
            let (start, end, probe) = self.characters.all()[number].track();
            track(self.characters.ids()[number].into(), start, end, &probe);
        }
    }
}
