//! What a player holds down, and the presses that no tick has seen yet.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// The controls that are held now. Set it every frame; a tap between two ticks still counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    /// From −1 to 1, along the world's x.
    pub x: f32,
    /// From −1 to 1, along the world's y: with y down, −1 climbs a ladder.
    pub y: f32,
    /// Jumps; with down held, drops through a one-way floor.
    pub jump: bool,
    /// Dashes.
    pub dash: bool,
}

/// One control, with what happened to it since the last tick.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Latch(u8);

impl Latch {
    const HELD: u8 = 1;
    const PRESSED: u8 = 2;

    #[inline]
    fn set(&mut self, held: bool) {
        let press = u8::from(held & !self.held()) * Self::PRESSED;
        self.0 = self.0 & Self::PRESSED | press | u8::from(held);
    }

    #[inline]
    fn held(self) -> bool {
        self.0 & Self::HELD != 0
    }

    #[inline]
    fn pressed(self) -> bool {
        self.0 & Self::PRESSED != 0
    }

    #[inline]
    fn take_press(&mut self) -> bool {
        let pressed = self.pressed();
        self.0 &= Self::HELD;
        pressed
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Pad {
    /// On each axis, the last value that was not zero.
    lean: Vec2,
    axes: [Latch; 2],
    jump: Latch,
    dash: Latch,
}

/// The controls as one tick sees them.
pub(super) struct Controls {
    pub stick: Vec2,
    pub jump_held: bool,
    pub jump_pressed: bool,
    pub dash_pressed: bool,
}

impl Pad {
    #[inline]
    pub fn set(&mut self, input: Input) {
        let stick = Vec2::new(input.x, input.y).clamp(Vec2::NEG_ONE, Vec2::ONE);
        self.lean = Vec2::select(stick.cmpne(Vec2::ZERO), stick, self.lean);
        self.axes[0].set(stick.x != 0.0);
        self.axes[1].set(stick.y != 0.0);
        self.jump.set(input.jump);
        self.dash.set(input.dash);
    }

    #[inline]
    pub fn take(&mut self) -> Controls {
        let [x, y] = self.axes.each_mut().map(|axis| axis.take_press() | axis.held());
        Controls {
            stick: self.lean * Vec2::new(u8::from(x).into(), u8::from(y).into()),
            jump_held: self.jump.held(),
            jump_pressed: self.jump.take_press(),
            dash_pressed: self.dash.take_press(),
        }
    }

    /// The way along x that was last asked for: 1 or −1.
    pub fn facing(&self) -> f32 {
        if self.lean.x < 0.0 { -1.0 } else { 1.0 }
    }
}
