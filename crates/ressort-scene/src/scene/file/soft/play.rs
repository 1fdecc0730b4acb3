//! How a player acts on soft things. Controls are finite, so a call fails only if its object is gone.

use crate::scene::controls::{Button, Controls, Part};
use ressort::{BlobInput, Color, DrawList, LinkId, SoftId, Vec2, World};

/// The stick rolls a body, and down makes it limp; jump stiffens it, and dash makes it sticky.
#[derive(Clone, Debug)]
pub(super) struct Driver(pub SoftId);

fn upward(world: &World, held: &Controls) -> f32 {
    held.input.y * world.up().y.signum()
}

impl Part for Driver {
    fn step(&mut self, world: &mut World, held: &Controls, _: &Controls) {
        let (input, limp) = (held.input, upward(world, held) < -0.5);
        let input = BlobInput { x: input.x, jump: input.jump, stick: input.dash, limp };
        world.set_blob_input(self.0, input).ok();
    }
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

/// The pointer grabs with one button and cuts with another.
#[derive(Clone, Debug)]
pub(super) struct Hand {
    pub grab: Button,
    pub cut: Button,
    pub reach: f32,
    pub holding: Option<LinkId>,
    /// Where it is cutting.
    pub blade: Option<Vec2>,
}

impl Part for Hand {
    fn step(&mut self, world: &mut World, held: &Controls, before: &Controls) {
        match (held.holds(self.grab), self.holding) {
            (true, Some(link)) => self.holding = world.drag(link, held.pointer).ok().map(|()| link),
            (true, None) if !before.holds(self.grab) => {
                self.holding = world.grab(held.pointer, self.reach).ok().flatten();
            }
            (false, Some(link)) => {
                world.remove(link).ok();
                self.holding = None;
            }
            _ => {}
        }
        self.blade = held.holds(self.cut).then_some(held.pointer);
        if self.blade.is_some() && before.holds(self.cut) {
            world.cut(before.pointer, held.pointer).ok();
        }
    }

    fn draw(&self, world: &World, list: &mut DrawList) {
        let grip = self
            .holding
            .and_then(|link| world.anchor_position(world.link(link).ok()?.anchors()[1]).ok());
        let marks = [(grip, Color::CHARACTER), (self.blade, Color::hex(0xffffffff))];
        let marks =
            marks.into_iter().filter_map(|(at, color)| Some((at?, 0.2 * self.reach, color)));
        list.overlay.discs.extend(marks);
    }

    fn state_hash(&self) -> u64 {
        self.holding.map_or(u64::MAX, LinkId::to_bits)
    }
}
