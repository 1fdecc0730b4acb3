//! Running ticks.

use super::registry::population;
use super::{Core, Engine, Stage, World, empty_engine};
use crate::error::{Error, guarded};
use crate::events::Events;
use crate::take::{Keywords, Options, Stray};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use ressort::{Event, Result};
use std::mem::take;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// How long ticks run before Ctrl-C is looked for, and other threads get at the world.
const SPELL: Duration = Duration::from_millis(50);

impl Core {
    /// Runs ticks, and notes whether they may have removed anything. Where nothing is born, the
    /// counts tell.
    fn watching<T>(&mut self, ticks: impl FnOnce(&mut Self) -> T) -> T {
        let count = |engine: &Engine| population(engine) + engine.characters().len();
        let (before, result) = (count(self.engine()), ticks(self));
        let gives_birth =
            matches!(self.stage, Stage::Scene(_)) || self.engine().emitters().len() > 0;
        self.may_have_lost |= gives_birth || count(self.engine()) != before;
        result
    }

    /// Runs some of these ticks, and gives the number that are left.
    fn run(&mut self, mut ticks: u64) -> u64 {
        let start = (ticks > 1).then(Instant::now);
        self.revision += 1;
        loop {
            let events = match &mut self.stage {
                Stage::Bare(engine) => engine.steps(ticks.min(1) as u32),
                Stage::Scene(show) if ticks > 0 => show.step(),
                Stage::Scene(_) => &[],
            };
            self.undelivered.extend_from_slice(events);
            ticks = ticks.saturating_sub(1);
            if ticks == 0 || start.is_some_and(|start| start.elapsed() > SPELL) {
                return ticks;
            }
        }
    }

    fn advance(&mut self, seconds: f64) -> Result<()> {
        self.revision += 1;
        self.undelivered.extend_from_slice(match &mut self.stage {
            Stage::Bare(engine) => engine.advance(seconds)?,
            Stage::Scene(show) => show.advance(seconds)?,
        });
        Ok(())
    }
}

impl World {
    fn deliver(slf: &Bound<'_, Self>) -> PyResult<Events> {
        let (events, may_have_lost) = slf.get().with(slf.py(), |core| {
            Ok((take(&mut core.undelivered), take(&mut core.may_have_lost)))
        })?;
        Events::new(slf, events, Self::release_after_step(slf, may_have_lost)?)
    }

    /// The engine is taken out for its ticks, and put back for each call of the user's function.
    fn advance_with(&self, seconds: f64, before_tick: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = before_tick.py();
        if self.with(py, |core| Ok(matches!(core.stage, Stage::Scene(_))))? {
            return Err(Error::new_err("a scene takes no before_tick: step it a tick at a time"));
        }
        let swap = |other: &mut Engine| {
            self.edit(py, |engine| {
                std::mem::swap(engine, other);
                Ok(())
            })
        };
        let (mut engine, mut outcome) = (empty_engine()?, Ok(()));
        swap(&mut engine)?;
        let events = guarded(|| {
            let call = |engine: &mut Engine| {
                if outcome.is_ok() {
                    outcome = swap(engine).and_then(|()| before_tick.call0().map(drop));
                    swap(engine).ok();
                }
            };
            engine.advance_with(seconds, call).map(<[Event]>::to_vec)
        });
        swap(&mut engine)?;
        let mut core = self.lock(py)?;
        core.may_have_lost = true;
        core.undelivered.extend(events?);
        outcome
    }
}

fn count(ticks: &Bound<'_, PyAny>) -> PyResult<i64> {
    let wanted = "a whole number of ticks (for seconds, use advance)";
    ticks.extract().map_err(|_| crate::error::wrong_type(wanted, ticks))
}

#[pymethods]
impl World {
    /// Runs `n` ticks, and gives their events.
    ///
    /// Other threads run meanwhile. Ctrl-C stops it between two ticks, and the events so far then
    /// come with the next step.
    #[pyo3(signature = (n=1, **others))]
    fn step(
        slf: &Bound<'_, Self>,
        #[pyo3(from_py_with = count)] n: i64,
        others: Option<&Keywords>,
    ) -> PyResult<Events> {
        Options::refuse("step", others, &["n"])?;
        let mut left = u64::try_from(n)
            .map_err(|_| Error::new_err(format!("step: n must be 0 or more, not {n}")))?;
        loop {
            left = slf.get().detached(slf.py(), |core| Ok(core.watching(|core| core.run(left))))?;
            if left == 0 {
                return Self::deliver(slf);
            }
            slf.py().check_signals()?;
        }
    }

    /// Whether each tick is timed, for `phase_seconds`. None is at first.
    #[pyo3(signature = (on, **_others))]
    fn set_stopwatch(&self, py: Python<'_>, on: bool, _others: Option<Stray>) -> PyResult<()> {
        fn now() -> f64 {
            static START: LazyLock<Instant> = LazyLock::new(Instant::now);
            START.elapsed().as_secs_f64()
        }
        self.ask(py, |engine| {
            engine.set_stopwatch(on.then_some(now));
            Ok(())
        })
    }

    /// The seconds that each phase of the last tick took, by name. See `set_stopwatch`.
    fn phase_seconds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.ask(py, |engine| Ok(engine.phase_seconds().to_vec()))?.into_py_dict(py)
    }

    /// Runs the ticks that fall due in a frame of this many seconds, and gives their events.
    ///
    /// After a stall it catches up by at most a quarter of a second. `before_tick()` is for a game
    /// that moves characters by hand: such moves are then blended in drawing too.
    #[pyo3(signature = (seconds, before_tick=None, **others))]
    fn advance(
        slf: &Bound<'_, Self>,
        seconds: f64,
        before_tick: Option<Bound<'_, PyAny>>,
        others: Option<&Keywords>,
    ) -> PyResult<Events> {
        Options::refuse("advance", others, &["seconds", "before_tick"])?;
        match before_tick {
            Some(before_tick) => slf.get().advance_with(seconds, &before_tick)?,
            None => {
                slf.get().detached(slf.py(), |core| core.watching(|core| core.advance(seconds)))?
            }
        }
        Self::deliver(slf)
    }
}
