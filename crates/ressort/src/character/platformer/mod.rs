//! The platformer controller. One tick reads from top to bottom in [`Actor::run_and_jump`].
//!
//! It works in two numbers, the *run* (to the right) and the *rise* (up), and moves by the mean of
//! their values at the two ends of the tick. That is exact under constant gravity, so a jump is the
//! same parabola at any tick rate.

mod def;
mod ladder;
mod swim;

pub use def::Platformer;
pub(super) use def::Tuning;
pub(super) use swim::Depth;

use super::body::State;
use super::gait::Sides;
use super::travel::Actor;
use crate::event::Event;
use crate::scalar::{Bounded, approach};
use crate::terrain::Obstacles;
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// The stick points up or down if it leans that way by more than this.
const LEAN: f32 = 0.5;
/// A wall can be jumped off if its normal is at least this level (within about 25°).
const WALL_LEVELNESS: f64 = 0.9;

/// What the controller carries from tick to tick. Timers are in ticks left.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Memory {
    pub coyote: u16,
    buffer: u16,
    pub dash: u16,
    /// The ticks since its last jump, and whether that was off a wall and it has not landed since.
    jump_age: u16,
    off_wall: bool,
    air_jumps_used: u8,
    dashes_used: u8,
    /// It is rising from a jump, which letting go of the button cuts short.
    pub jumping: bool,
    pub climbing: bool,
    pub depth: Depth,
}

impl State {
    /// [`Actor::run_and_jump`], if all that it would do is run and fall on a plain floor or none.
    #[inline(always)]
    pub(super) fn run_on(&mut self, tuning: &Tuning) -> Option<DVec2> {
        let (stick, memory) = (tuning.level(self.pad.stick()), &self.memory);
        let is_busy = (memory.buffer | memory.dash > 0) | memory.climbing | self.floor_is_special;
        if is_busy || memory.depth != Depth::Dry || !self.pad.is_steady() || stick.y.abs() > LEAN {
            return None;
        }
        self.count_tick(tuning, false);
        let controls = (stick.x, self.pad.holds_jump());
        let (moved, speed) = self.run(tuning, 1.0, controls, tuning.level(self.velocity));
        self.velocity = tuning.unlevel(speed);
        Some(tuning.unlevel(moved).as_dvec2())
    }

    /// Moves the timers on, and says whether it has, or has just had, something to jump from.
    #[inline(always)]
    fn count_tick(&mut self, tuning: &Tuning, jump_pressed: bool) -> bool {
        let memory = &mut self.memory;
        let held = self.floor.is_some() | memory.climbing | (memory.depth == Depth::Surface);
        let may_jump = held | (memory.coyote > 0);
        memory.coyote =
            std::hint::select_unpredictable(held, tuning.coyote, memory.coyote.saturating_sub(1));
        memory.air_jumps_used *= u8::from(!held);
        memory.dashes_used *= u8::from(!held | (memory.dash > 0));
        memory.jump_age = memory.jump_age.saturating_add(1);
        memory.off_wall &= !held & (memory.jump_age < tuning.wall_lock);
        memory.buffer =
            if jump_pressed { tuning.buffer + 1 } else { memory.buffer.saturating_sub(1) };
        may_jump
    }

    /// A tick on foot or in the air: the move, and the speed at its end.
    #[inline(always)]
    fn run(
        &mut self,
        tuning: &Tuning,
        grip: f32,
        (lean, jump_held): (f32, bool),
        speed: Vec2,
    ) -> (Vec2, Vec2) {
        let gain = tuning.gain[usize::from(self.floor.is_some())] * grip;
        let gain = if self.memory.off_wall { 0.0 } else { gain };
        let run = approach(speed.x, lean * tuning.run_speed + (self.drift + self.carry.x), gain);
        let (risen, rise) = self.fall(tuning, speed.y, lean, jump_held);
        (Vec2::new((speed.x + run) * (0.5 * tuning.dt), risen), Vec2::new(run, rise))
    }

    /// A tick under gravity: how far the character rises, and its rise at the end.
    #[inline(always)]
    fn fall(&mut self, tuning: &Tuning, mut rise: f32, lean: f32, jump_held: bool) -> (f32, f32) {
        let memory = &mut self.memory;
        memory.jumping &= rise > tuning.released_speed;
        if memory.jumping & !jump_held {
            // Only the jump's own part of the rise is cut, and not what a lift gave.
            let own = tuning.jump_speed - tuning.rising_pull * f32::from(memory.jump_age);
            rise = (rise - (own - tuning.released_speed).at_least(0.0))
                .at_least(tuning.released_speed);
            memory.jumping = false;
        }
        let pushes_on_wall =
            || lean != 0.0 && self.sides.has(if lean < 0.0 { Sides::LEFT } else { Sides::RIGHT });
        let max_fall =
            tuning.wall_slide_speed.filter(|_| pushes_on_wall()).unwrap_or(tuning.max_fall);
        let before = rise.at_least(-max_fall);
        let pull = [tuning.falling_pull, tuning.rising_pull][usize::from(rise > 0.0)];
        let after = (before - (pull - self.carry.y)).at_least(-max_fall);
        if (before > 0.0) & (after < 0.0) {
            // The tick that holds the top of the arc ends there, so the height is exact.
            return (before * before / (2.0 * tuning.gravity), 0.0);
        }
        ((before + after) * (0.5 * tuning.dt), after)
    }
}

impl Actor<'_, '_> {
    /// Sets the velocity, and gives this tick's move. In here `x` is the run and `y` the rise.
    #[inline(always)]
    pub(super) fn run_and_jump(&mut self, tuning: &Tuning, grip: f32) -> DVec2 {
        let controls = self.state.pad.take();
        let (stick, mut speed) = (tuning.level(controls.stick), tuning.level(self.state.velocity));
        let may_jump = self.state.count_tick(tuning, controls.jump_pressed);

        if controls.dash_pressed || self.state.memory.dash > 0 {
            speed = self.dash(tuning, stick, controls.dash_pressed, speed);
        }
        if self.state.memory.buffer > 0 {
            speed = self.jump(tuning, stick, may_jump, controls.jump_pressed, speed);
        }
        let (moved, speed) = if self.state.memory.dash > 0 {
            (speed * tuning.dt, speed)
        } else if let Some(climbed) = self.climb(tuning, stick, &mut speed.y) {
            (climbed, stick * tuning.climb_speed)
        } else if self.state.memory.depth != Depth::Dry {
            let speed = self.swim(tuning, stick, controls.jump_held, speed);
            (speed * tuning.dt, speed)
        } else {
            self.state.run(tuning, grip, (stick.x, controls.jump_held), speed)
        };
        self.state.velocity = tuning.unlevel(speed);
        tuning.unlevel(moved).as_dvec2()
    }

    #[inline(never)]
    fn dash(&mut self, tuning: &Tuning, stick: Vec2, pressed: bool, mut speed: Vec2) -> Vec2 {
        let memory = &mut self.state.memory;
        if memory.dash > 0 {
            memory.dash -= 1;
            if memory.dash == 0 {
                speed = speed.clamp_length_max(tuning.run_speed);
            }
        } else if pressed && memory.dashes_used < tuning.dashes {
            let dashes_used = memory.dashes_used + 1;
            *memory = Memory {
                dash: tuning.dash_ticks,
                dashes_used,
                jumping: false,
                climbing: false,
                ..*memory
            };
            speed = stick.normalize_or(Vec2::X * tuning.level(self.state.pad.facing()).x.signum())
                * tuning.dash_speed;
            self.state.drift = 0.0;
            self.report.events.push(Event::Dashed { character: self.id });
        }
        speed
    }

    /// Spends a waiting press on the first that applies: a drop, the floor, a wall, the air.
    #[inline(never)]
    fn jump(
        &mut self,
        tuning: &Tuning,
        stick: Vec2,
        may_jump: bool,
        fresh: bool,
        mut speed: Vec2,
    ) -> Vec2 {
        if stick.y < -LEAN && self.drop_through() {
            self.state.memory.buffer = 0;
            return speed.with_y(tuning.level(self.state.velocity).y);
        }
        let mut off_wall = false;
        if speed.y > tuning.jump_speed && self.state.memory.dash == 0 {
            // Something has thrown it up faster than a jump would.
            return speed;
        } else if may_jump {
            // Nothing more to spend.
        } else if let Some(away) =
            tuning.wall_reach.and_then(|reach| self.away_from_wall(reach, stick.x))
        {
            (speed.x, self.state.drift) = (away * tuning.wall_jump_speed, 0.0);
            off_wall = true;
        } else if fresh && self.state.memory.air_jumps_used < tuning.air_jumps {
            self.state.memory.air_jumps_used += 1;
        } else {
            return speed;
        }
        let memory = &mut self.state.memory;
        *memory = Memory {
            coyote: 0,
            buffer: 0,
            dash: 0,
            jump_age: 0,
            off_wall,
            jumping: true,
            climbing: false,
            ..*memory
        };
        self.report.events.push(Event::Jumped { character: self.id });
        speed.with_y(tuning.jump_speed)
    }

    /// −1 or 1, if there is a wall within reach. The one that the stick leans to is tried first.
    fn away_from_wall(&self, reach: f64, lean: f32) -> Option<f32> {
        let (at, right) = (self.state.position, self.profile.gait.right);
        let probe = self.profile.probe(at);
        let first = if lean == 0.0 { 1.0 } else { lean.signum() };
        [-first, first].into_iter().find(|&away| {
            let outward = right * f64::from(away);
            let wall = self.scene.sweep(&probe, at, outward * -(reach + probe.slop)).first;
            wall.is_some_and(|wall| wall.touch.normal.dot(outward) > WALL_LEVELNESS)
        })
    }
}
