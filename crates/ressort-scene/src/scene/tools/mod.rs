//! The pointer's tools, which every scene has.

mod brush;
mod hand;

pub(super) use hand::Hand;

use super::controls::{Button, Controls, Tool};
use super::parts::Part;
use brush::Brush;
use ressort::{DrawList, Rect, Vec2, World};
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub(super) struct Tools {
    hand: Hand,
    brush: Brush,
}

impl Default for Tools {
    fn default() -> Self {
        Self::new(Rect::default(), Vec2::ZERO)
    }
}

impl Tools {
    /// Tools of a size to suit a scene with these bounds, of which a camera shows `view`.
    pub fn new(bounds: Rect, view: Vec2) -> Self {
        let hand = Hand::new(Button::LeftClick, Button::RightClick, Hand::usual_reach(view));
        Self { hand, brush: Brush::new(bounds) }
    }

    /// `walker` is the place of a player that the world does not know of.
    pub fn step(
        &mut self,
        world: &mut World,
        held: &Controls,
        before: &Controls,
        walker: Option<Rect>,
    ) {
        let for_hand = |it: &Controls| Controls {
            left: it.uses(Tool::Grab),
            right: it.uses(Tool::Cut),
            tool: Tool::Scene,
            ..*it
        };
        self.hand.step(world, &for_hand(held), &for_hand(before));
        self.brush.spared = walker;
        self.brush.step(world, held, before);
    }

    pub fn draw(&self, world: &World, list: &mut DrawList) {
        self.hand.draw(world, list);
    }

    /// Whether neither they nor what was last `held` with them bears on the future.
    pub fn are_idle(&self, held: &Controls) -> bool {
        held.tool == Tool::Scene && self.hand.is_empty() && self.brush.canvas.is_none()
    }

    pub fn save(&self) -> Value {
        json!({ "hand": self.hand.save(), "brush": self.brush.save() })
    }

    pub fn load(&mut self, saved: &Value) -> serde_json::Result<()> {
        self.hand.forget();
        self.hand.load(&saved["hand"])?;
        self.brush.load(&saved["brush"])
    }
}
