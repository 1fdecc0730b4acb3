//! The parts of a scene that show a field, and that push a body with the stick.

use crate::scene::controls::Controls;
use crate::scene::parts::{Part, saves};
use crate::scene::sliders::{Outcome, Turn, fixed};
use ressort::{Body, DrawList, FieldMap, Vec2, World};
use std::sync::{Arc, Mutex};

/// A field map. It is sampled when it is drawn, so a run with no pictures pays nothing for it. It
/// checks its sources each time, so snapshots can share it.
#[derive(Clone, Debug)]
pub(super) struct Arrows(Arc<Mutex<FieldMap>>);

impl Arrows {
    pub fn new(map: FieldMap) -> Self {
        Self(Arc::new(Mutex::new(map)))
    }
}

impl Part for Arrows {
    fn draw(&self, world: &World, list: &mut DrawList) {
        if let Ok(mut map) = self.0.lock()
            && world.sample_field(&mut map).is_ok()
        {
            map.draw(&mut list.back);
        }
    }
}

/// Holds a force on a body, along the stick.
#[derive(Clone, Debug)]
pub(super) struct Thrust {
    pub body: Body,
    pub force: f32,
}

impl Thrust {
    pub fn check(force: f32) -> Result<f32, &'static str> {
        let is_within = force.abs() <= ressort::MAX_MAGNITUDE;
        is_within.then_some(force).ok_or("thrust: force must be finite and within ±1e9")
    }
}

impl Part for Thrust {
    fn step(&mut self, world: &mut World, held: &Controls, _: &Controls) {
        let stick = Vec2::new(held.input.x, held.input.y).clamp_length_max(1.0);
        // The body may have crashed, and be gone.
        world.set_force(self.body, stick * self.force).ok();
    }

    fn tune(&mut self, _: &mut World, turn: Turn) -> Outcome {
        match turn.first_key() {
            "force" => turn.inward().on(self.force, |it| Self::check(it).map(|it| self.force = it)),
            _ => fixed(),
        }
    }

    saves!(force);
}
