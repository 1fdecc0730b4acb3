//! What a player holds.

use ressort::{Input, Vec2};
use serde::{Deserialize, Serialize};

/// Everything that is held in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// The stick and its buttons.
    pub input: Input,
    /// Where the pointer is, in the world. It counts only while a button is held.
    pub pointer: Vec2,
    /// The pointer's left button.
    pub left: bool,
    /// Its right button.
    pub right: bool,
    /// What the left button does.
    pub tool: Tool,
}

/// What the pointer's left button does. Every tool works in every scene.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    /// Whatever the scene uses it for.
    #[default]
    Scene,
    /// Drags a particle, a soft body, a character or an attractor.
    Grab,
    /// Cuts the links that it crosses.
    Cut,
    /// Fills cells with solid tiles.
    Paint,
    /// Empties cells.
    Erase,
}

impl Tool {
    /// Every tool.
    pub const ALL: [Self; 5] = [Self::Scene, Self::Grab, Self::Cut, Self::Paint, Self::Erase];

    /// Its name in an input script.
    pub fn name(self) -> &'static str {
        ["scene", "grab", "cut", "paint", "erase"][self as usize]
    }
}

/// One axis or button of the [`Controls`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Control {
    /// Left and right.
    MoveX,
    /// Up and down.
    MoveY,
    /// The jump button.
    Jump,
    /// The dash button.
    Dash,
    /// The pointer's left button.
    LeftClick,
    /// Its right button.
    RightClick,
}

impl Control {
    /// Every control.
    pub const ALL: [Self; 6] =
        [Self::MoveX, Self::MoveY, Self::Jump, Self::Dash, Self::LeftClick, Self::RightClick];
}

/// A button, as a scene file names it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Button {
    Jump,
    Dash,
    LeftClick,
    RightClick,
}

impl From<Input> for Controls {
    fn from(input: Input) -> Self {
        Self { input, ..Self::default() }
    }
}

impl Controls {
    pub(super) fn holds(&self, button: Button) -> bool {
        match button {
            Button::Jump => self.input.jump,
            Button::Dash => self.input.dash,
            Button::LeftClick => self.uses(Tool::Scene),
            Button::RightClick => self.right,
        }
    }

    pub(super) fn uses(&self, tool: Tool) -> bool {
        self.left && self.tool == tool
    }

    /// The controls within the ranges that the engine takes, and with no trace of what cannot
    /// matter, so that a pointer that only hovers changes no hash and fills no recording.
    pub(super) fn tamed(self) -> Self {
        // Adding zero turns −0 into 0.
        let within = |value: f32, most: f32| match value.is_finite() {
            true => value.clamp(-most, most) + 0.0,
            false => 0.0,
        };
        let input =
            Input { x: within(self.input.x, 1.0), y: within(self.input.y, 1.0), ..self.input };
        let is_pressed = input.jump || input.dash || self.left || self.right;
        let pointer = if is_pressed { self.pointer } else { Vec2::ZERO };
        Self {
            input,
            pointer: pointer.map(|axis| within(axis, ressort::MAX_MAGNITUDE)),
            tool: if self.left { self.tool } else { Tool::Scene },
            ..self
        }
    }
}

/// Carries controls from frames to ticks. The first change of each control since the last tick is
/// kept for the next one, so a tap is held for a tick however short it was.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Latch {
    ticked: Controls,
    next: Controls,
    latest: Controls,
}

impl Latch {
    pub fn hold(&mut self, now: Controls) {
        let Self { ticked, next, .. } = *self;
        let lean = |axis: f32| axis.partial_cmp(&0.0);
        let axis = |of: fn(&Controls) -> f32| {
            let is_kept = lean(of(&next)) != lean(of(&ticked)) && lean(of(&next)) != lean(of(&now));
            of(if is_kept { &next } else { &now })
        };
        let button =
            |of: fn(&Controls) -> bool| of(if of(&next) == of(&ticked) { &now } else { &next });
        // A click acts where it was made.
        let clicked = (next.left && !ticked.left) || (next.right && !ticked.right);
        let Controls { pointer, tool, .. } = if clicked { next } else { now };
        let input = Input {
            x: axis(|it| it.input.x),
            y: axis(|it| it.input.y),
            jump: button(|it| it.input.jump),
            dash: button(|it| it.input.dash),
        };
        let (left, right) = (button(|it| it.left), button(|it| it.right));
        (self.next, self.latest) = (Controls { input, pointer, left, right, tool }, now);
    }

    /// With only numbers that can be written.
    pub fn tamed(self) -> Self {
        let [ticked, next, latest] = [self.ticked, self.next, self.latest].map(Controls::tamed);
        Self { ticked, next, latest }
    }

    /// The controls for the next tick.
    pub fn take(&mut self) -> Controls {
        self.ticked = std::mem::replace(&mut self.next, self.latest);
        self.ticked
    }
}
