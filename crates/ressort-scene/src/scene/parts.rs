//! The parts of a scene: what answers to the controls besides its player, or adds to its picture.

use super::Controls;
use super::sliders::{Outcome, Turn, fixed};
use ressort::{DrawList, World};
use serde_json::Value;
use std::fmt::Debug;

pub(super) trait Part: CloneBox + Debug + Send + Sync {
    /// Runs before each tick. `before` is what was held in the one before.
    fn step(&mut self, _world: &mut World, _held: &Controls, _before: &Controls) {}

    /// Runs after each tick, whose events the world still has.
    fn follow(&mut self, _world: &mut World) {}

    /// Adds to a list that the world has filled.
    fn draw(&self, _world: &World, _list: &mut DrawList) {}

    /// Reads or changes one of its settings, for a slider.
    fn tune(&mut self, _world: &mut World, _turn: Turn) -> Outcome {
        fixed()
    }

    /// All that can change in it and bears on its future. Both hashes and saved states are made of
    /// this. Write it, and `load`, with [`saves`].
    fn save(&self) -> Value {
        Value::Null
    }

    fn load(&mut self, _saved: &Value) -> serde_json::Result<()> {
        Ok(())
    }

    /// Drops what it shows of a past that is not saved.
    fn forget(&mut self) {}
}

/// The methods `save` and `load` of a [`Part`] whose state is these fields. Their names are part of
/// the file format.
macro_rules! saves {
    ($($field:ident),+) => {
        fn save(&self) -> serde_json::Value {
            serde_json::json!({ $(stringify!($field): self.$field),+ })
        }

        fn load(&mut self, saved: &serde_json::Value) -> serde_json::Result<()> {
            $(self.$field = serde::Deserialize::deserialize(&saved[stringify!($field)])?;)+
            Ok(())
        }
    };
}
pub(super) use saves;

pub(super) trait CloneBox {
    fn clone_box(&self) -> Box<dyn Part>;
}

impl<P: Part + Clone + 'static> CloneBox for P {
    fn clone_box(&self) -> Box<dyn Part> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Part> {
    fn clone(&self) -> Self {
        (**self).clone_box()
    }
}
