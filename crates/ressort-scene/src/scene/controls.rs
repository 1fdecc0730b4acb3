//! What a player holds, and the parts of a scene that answer to it.

use ressort::{DrawList, Input, Vec2, World};
use std::fmt::Debug;

/// Everything that is held in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// The stick and its buttons.
    pub input: Input,
    /// Where the pointer is, in the world.
    pub pointer: Vec2,
    /// The pointer's left button.
    pub left: bool,
    /// Its right button.
    pub right: bool,
}

/// A button, as a scene file names it.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
            Button::LeftClick => self.left,
            Button::RightClick => self.right,
        }
    }
    /// The controls within the ranges that the engine takes. What is not finite counts as 0.
    pub(super) fn tamed(self) -> Self {
        let within =
            |value: f32, most: f32| if value.is_finite() { value.clamp(-most, most) } else { 0.0 };
        let input =
            Input { x: within(self.input.x, 1.0), y: within(self.input.y, 1.0), ..self.input };
        Self {
            input,
            pointer: self.pointer.map(|axis| within(axis, ressort::MAX_MAGNITUDE)),
            ..self
        }
    }
}

/// Something in a scene, besides its player, that answers to the controls or adds to the picture.
pub(super) trait Part: CloneBox + Debug + Send + Sync {
    /// Runs before each tick. `before` is what was held in the one before.
    fn step(&mut self, _world: &mut World, _held: &Controls, _before: &Controls) {}

    /// Runs after each tick, whose events the world still has.
    fn follow(&mut self, _world: &mut World) {}

    /// Adds to a list that the world has filled.
    fn draw(&self, _world: &World, _list: &mut DrawList) {}

    /// A hash of whatever it holds that its future steps depend on.
    fn state_hash(&self) -> u64 {
        0
    }
}

pub(super) trait CloneBox {
    fn clone_box(&self) -> Box<dyn Part>;
}

impl<P: Part + Clone + 'static> CloneBox for P {
    fn clone_box(&self) -> Box<dyn Part> {
        Box::new(self.clone())
    }
}

/// A scene's parts, and what was held in its last step.
#[derive(Debug, Default)]
pub(super) struct Parts {
    all: Vec<Box<dyn Part>>,
    before: Controls,
}

impl Clone for Parts {
    fn clone(&self) -> Self {
        Self { all: self.all.iter().map(|part| part.clone_box()).collect(), before: self.before }
    }
}

impl Parts {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn add(&mut self, part: impl Part + 'static) {
        self.all.push(Box::new(part));
    }

    /// One tick of the world, with the parts round it.
    pub fn step(&mut self, world: &mut World, held: Controls) {
        self.all.iter_mut().for_each(|part| part.step(world, &held, &self.before));
        self.before = held;
        world.step();
        self.all.iter_mut().for_each(|part| part.follow(world));
    }

    pub fn draw(&self, world: &World, list: &mut DrawList) {
        self.all.iter().for_each(|part| part.draw(world, list));
    }

    /// `seed` itself if there are no parts.
    pub fn state_hash(&self, seed: u64) -> u64 {
        let Controls { input, pointer, left, right } = self.before;
        let held = [input.x, input.y, pointer.x, pointer.y].map(f32::to_le_bytes);
        let buttons = [input.jump, input.dash, left, right].map(u8::from);
        self.all.iter().fold(seed, |seed, part| {
            let bytes = [held.as_flattened(), &buttons, &part.state_hash().to_le_bytes()].concat();
            xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, seed)
        })
    }
}
