//! Running a scene: tick by tick or in real time, and recording what was played.

use super::parts::Part;
use super::{Controls, InputScript, Scene};
use ressort::{Event, World};

/// What has been played, and for how many ticks.
#[derive(Clone, Debug, Default)]
pub(super) struct Tape {
    script: InputScript,
    end: u64,
}

impl Scene {
    /// Runs one tick with the script's input. [`World::events`] then has its events.
    pub fn step(&mut self) {
        let held = self.cue_script();
        self.play(held, World::step);
    }

    /// Runs one tick with these controls. An axis that is not finite counts as 0.
    pub fn step_with(&mut self, controls: impl Into<Controls>) {
        self.play(controls.into(), World::step);
    }

    /// Runs one tick with the controls given to [`hold`](Self::hold), a tap among them included.
    pub fn step_held(&mut self) {
        let held = self.latch.take();
        self.play(held, World::step);
    }

    /// Tells [`advance`](Self::advance) or [`step_held`](Self::step_held) of controls that were held
    /// within a frame. A press and a release that both come before the next tick count as a press of
    /// one tick.
    pub fn hold(&mut self, controls: impl Into<Controls>) {
        self.latch.hold(controls.into());
    }

    /// Runs the ticks that fall due in a frame of this length, and gives their events. With no
    /// `controls` they follow the script. [`draw`](Self::draw) then blends between ticks.
    pub fn advance(
        &mut self,
        seconds: f64,
        controls: Option<Controls>,
    ) -> ressort::Result<&[Event]> {
        self.advance_with(seconds, controls, |_| {})
    }

    /// [`advance`](Self::advance), with a look at the scene after each tick.
    pub fn advance_with(
        &mut self,
        seconds: f64,
        controls: Option<Controls>,
        mut after_tick: impl FnMut(&Scene),
    ) -> ressort::Result<&[Event]> {
        let due = self.world.ticks_due(seconds)?;
        self.frame_events.clear();
        controls.into_iter().for_each(|held| self.hold(held));
        for _ in 0..due {
            let held = if controls.is_some() { self.latch.take() } else { self.cue_script() };
            self.play(held, World::step_due);
            self.frame_events.extend_from_slice(self.world.events());
            after_tick(self);
        }
        Ok(&self.frame_events)
    }

    /// Records the controls and the sliders from here on, in place of any recording so far. Call it
    /// before the first tick, since a replay starts there.
    pub fn start_recording(&mut self) {
        self.tape = Some(Tape::default());
    }

    /// All that was played up to the present tick, if it is being recorded. As the script of a
    /// freshly opened scene, it leads to the same hash.
    pub fn recording(&self) -> Option<InputScript> {
        self.tape
            .as_ref()
            .map(|tape| tape.script.recorded_until(self.world.ticks(), self.state_hash()))
    }

    /// The last tick that is recorded. [`restore`](Self::restore) keeps it; the next step cuts the
    /// recording there, and goes on from it.
    pub fn recorded_ticks(&self) -> u64 {
        self.tape.as_ref().map_or(0, |tape| tape.end)
    }

    /// Steps along the recording to a later tick, or to its end, and leaves the recording whole.
    pub fn replay_to(&mut self, tick: u64) {
        let Some(tape) = self.tape.take() else { return };
        for step in self.world.ticks() + 1..=tick.min(tape.end) {
            self.sliders.drop_waiting();
            let held = tape.script.cue(step, &mut self.sliders);
            self.play(held, World::step);
        }
        self.tape = Some(tape);
        self.sliders.show(&mut self.world, &mut self.state);
    }

    fn cue_script(&mut self) -> Controls {
        self.script.cue(self.world.ticks() + 1, &mut self.sliders)
    }

    fn play(&mut self, held: Controls, tick: fn(&mut World) -> &[Event]) {
        let (held, player) = (held.tamed(), self.player());
        let Self { world, state, sliders, .. } = self;
        if let Some(tape) = &mut self.tape {
            tape.end = world.ticks() + 1;
            tape.script.record(tape.end, held, sliders.waiting());
        }
        if sliders.waiting().next().is_some() {
            // A script's move that the engine refuses is dropped, alike in every run.
            sliders.apply(world, state, false).ok();
            sliders.show(world, state);
        }
        if let Some(player) = player {
            world.set_input(player, held.input).expect("the player exists and the input is finite");
        }
        let before = std::mem::replace(&mut state.held, held);
        state.walker.iter_mut().for_each(|walker| walker.step(world, &held, &before));
        state.parts.iter_mut().for_each(|part| part.step(world, &held, &before));
        state.tools.step(world, &held, &before, state.walker.as_ref().map(|it| it.cell_rect()));
        tick(world);
        state.parts.iter_mut().for_each(|part| part.follow(world));
    }
}
