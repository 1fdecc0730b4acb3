//! What a player holds down, and the presses that no tick has seen yet.

use glam::{BVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// The controls that are held now. Set it every frame; a tap between two ticks still counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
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

const X: u8 = 1;
const Y: u8 = 2;
const JUMP: u8 = 4;
const DASH: u8 = 8;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Pad {
    /// What the next tick sees: what is held, or else a tap that no tick has seen.
    stick: Vec2,
    /// The controls that are held, and those that have gone down since the last tick.
    held: u8,
    pressed: u8,
    /// The axes on which it last leant toward the negative.
    backward: u8,
}

/// The controls as one tick sees them.
pub(super) struct Controls {
    pub stick: Vec2,
    pub jump_held: bool,
    pub jump_pressed: bool,
    pub dash_pressed: bool,
}

impl Pad {
    /// Whether setting this input would change nothing, as it mostly would not.
    #[inline(always)]
    pub fn holds(&self, Input { x, y, jump, dash }: Input) -> bool {
        let buttons = u8::from(jump) * JUMP + u8::from(dash) * DASH;
        (self.stick.to_array().map(f32::to_bits) == [x.to_bits(), y.to_bits()])
            & (self.pressed | (self.held & (JUMP | DASH) ^ buttons) == 0)
    }

    /// Whether no control has gone down since the last tick.
    #[inline(always)]
    pub fn is_steady(&self) -> bool {
        self.pressed == 0
    }

    #[inline]
    pub fn set(&mut self, Input { x, y, jump, dash }: Input) {
        let held = u8::from(x != 0.0) * X
            + u8::from(y != 0.0) * Y
            + u8::from(jump) * JUMP
            + u8::from(dash) * DASH;
        self.pressed |= held & !self.held;
        self.held = held;
        self.backward = (self.backward & !held) | (u8::from(x < 0.0) * X + u8::from(y < 0.0) * Y);
        let stick = Vec2::new(x, y).clamp(Vec2::NEG_ONE, Vec2::ONE);
        self.stick =
            if self.tapped() == 0 { stick } else { self.on_tapped_axes(self.stick, stick) };
    }

    #[inline(always)]
    pub fn take(&mut self) -> Controls {
        let Self { stick, held, pressed, .. } = *self;
        if self.tapped() != 0 {
            self.stick = self.on_tapped_axes(Vec2::ZERO, stick);
        }
        self.pressed = 0;
        Controls {
            stick,
            jump_held: held & JUMP != 0,
            jump_pressed: pressed & JUMP != 0,
            dash_pressed: pressed & DASH != 0,
        }
    }

    /// The axes that were leant and let go again with no tick between.
    #[inline(always)]
    fn tapped(&self) -> u8 {
        self.pressed & !self.held & (X | Y)
    }

    #[cold]
    fn on_tapped_axes(&self, tapped: Vec2, other: Vec2) -> Vec2 {
        Vec2::select(BVec2::new(self.tapped() & X != 0, self.tapped() & Y != 0), tapped, other)
    }

    #[inline]
    pub fn holds_jump(&self) -> bool {
        self.held & JUMP != 0
    }

    #[inline]
    pub fn stick(&self) -> Vec2 {
        self.stick
    }

    /// The way that was last asked for along each axis: 1 or −1.
    pub fn facing(&self) -> Vec2 {
        [X, Y].map(|axis| if self.backward & axis != 0 { -1.0 } else { 1.0 }).into()
    }
}
