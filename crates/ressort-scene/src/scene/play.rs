//! Running a scene: tick by tick or in real time, and recording what was played.

use super::controls::Latch;
use super::parts::Part;
use super::text::refusal;
use super::{Controls, InputScript, Result, Scene};
use ressort::{Event, World};
use serde::{Deserialize, Serialize};

/// What has been played, and for how many ticks.
#[derive(Clone, Debug, Default)]
pub(super) struct Tape {
    script: InputScript,
    end: u64,
}

/// What a pickle holds of play in progress, as JSON.
#[derive(Serialize, Deserialize)]
struct Playing {
    latch: Latch,
    /// Its script, and its last tick.
    tape: Option<(String, u64)>,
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
    #[doc(hidden)]
    pub fn step_held(&mut self) {
        let held = self.latch.take();
        self.play(held, World::step);
    }

    /// Tells [`advance`](Self::advance) of controls that were held within a frame. A press and a
    /// release that both come before the next tick count as a press of one tick.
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
    #[doc(hidden)]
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

    /// What [`save_state`](Self::save_state) leaves out: a tap that is waiting, and the recording.
    #[doc(hidden)]
    pub fn save_play(&self) -> String {
        let tape = self.tape.as_ref().map(|tape| (tape.script.to_csv(), tape.end));
        let latch = self.latch.tamed();
        serde_json::to_string(&Playing { latch, tape }).expect("it is plain data")
    }

    #[doc(hidden)]
    pub fn load_play(&mut self, text: &str) -> Result<()> {
        let Playing { latch, tape } =
            serde_json::from_str(text).map_err(|cause| refusal(&self.source.path, cause))?;
        let read = |(script, end): (String, u64)| {
            InputScript::from_bytes("recording", script.as_bytes())
                .map(|script| Tape { script, end })
        };
        (self.tape, self.latch) = (tape.map(read).transpose()?, latch);
        Ok(())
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
