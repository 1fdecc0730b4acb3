//! How a player acts on soft things. Controls are finite, so a call fails only if its object is gone.

use crate::scene::controls::Controls;
use crate::scene::parts::{Part, saves};
use crate::scene::sliders::{Outcome, Turn};
use ressort::{BlobController, BlobInput, SoftId, World};

/// The stick rolls a body, and down makes it limp; jump stiffens it, and dash makes it sticky.
#[derive(Clone, Debug)]
pub(super) struct Driver {
    pub body: SoftId,
    pub controller: BlobController,
}

fn upward(world: &World, held: &Controls) -> f32 {
    held.input.y * world.up().y.signum()
}

impl Part for Driver {
    fn step(&mut self, world: &mut World, held: &Controls, _: &Controls) {
        let (input, limp) = (held.input, upward(world, held) < -0.5);
        let input = BlobInput { x: input.x, jump: input.jump, stick: input.dash, limp };
        world.set_blob_input(self.body, input).ok();
    }

    fn tune(&mut self, world: &mut World, turn: Turn) -> Outcome {
        turn.on(self.controller, |it| {
            world.set_blob_controller(self.body, it).map(|()| self.controller = it)
        })
    }

    saves!(controller);
}

/// Down softens a body little by little, and up makes it stiff at once.
#[derive(Clone, Debug)]
pub(super) struct Tuner {
    pub body: SoftId,
    pub least: f32,
    pub most: f32,
}

impl Part for Tuner {
    fn step(&mut self, world: &mut World, held: &Controls, _: &Controls) {
        /// For each second.
        const SOFTENING: f32 = 4.0;
        let Ok(body) = world.soft_body(self.body) else { return };
        let softer =
            body.stiffness().unwrap_or(self.most) / (1.0 + SOFTENING / world.rate() as f32);
        let stiffness = match upward(world, held) {
            0.5.. => self.most,
            ..-0.5 => softer.max(self.least),
            _ => return,
        };
        world.set_stiffness(self.body, stiffness).ok();
    }
}
