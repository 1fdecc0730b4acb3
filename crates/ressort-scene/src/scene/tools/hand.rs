//! Grabbing and cutting. Controls are finite, so a call fails only if its object is gone.

use crate::scene::controls::{Button, Controls};
use crate::scene::parts::{Part, saves};
use ressort::{AttractorDef, AttractorId, CharacterId, Color, DrawList, LinkId, Vec2, World};
use serde::{Deserialize, Serialize};

/// A character closes this share of its gap to the pointer in each tick.
const HASTE: f32 = 0.35;
/// And goes at most this many reaches.
const LONGEST_STRIDE: f32 = 4.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Grip {
    Link(LinkId),
    Character(CharacterId),
    /// With the way from the pointer to its centre.
    Attractor(AttractorId, Vec2),
}

/// The pointer grabs with one button and cuts with another.
#[derive(Clone, Debug)]
pub(in crate::scene) struct Hand {
    grab: Button,
    cut: Button,
    reach: f32,
    grip: Option<Grip>,
    /// Where it is cutting.
    blade: Option<Vec2>,
}

impl Hand {
    pub fn new(grab: Button, cut: Button, reach: f32) -> Self {
        Self { grab, cut, reach, grip: None, blade: None }
    }

    pub fn usual_reach(view: Vec2) -> f32 {
        view.length() / 40.0
    }

    pub fn is_empty(&self) -> bool {
        self.grip.is_none()
    }

    /// What is right under the pointer comes before what is only within reach.
    fn seize(&self, world: &mut World, at: Vec2) -> Option<Grip> {
        let large = |world: &World, slack: f32| {
            let character = world.characters().find(|(_, it)| it.rect().grown(slack).contains(at));
            character.map(|(id, _)| Grip::Character(id)).or_else(|| {
                let is_near = |it: &AttractorDef| it.position.distance(at) <= it.radius + slack;
                let (id, attractor) = world.attractors().find(|(_, it)| is_near(it))?;
                Some(Grip::Attractor(id, attractor.position - at))
            })
        };
        large(world, 0.0)
            .or_else(|| world.grab(at, self.reach).ok()?.map(Grip::Link))
            .or_else(|| large(world, self.reach))
    }

    fn pull(&self, world: &mut World, grip: Grip, to: Vec2) -> ressort::Result<()> {
        match grip {
            Grip::Link(link) => world.drag(link, to),
            Grip::Character(id) => {
                let gap = to - world.character(id)?.position();
                let stride = (gap * HASTE).clamp_length_max(LONGEST_STRIDE * self.reach);
                world.move_character(id, stride)?;
                world.set_velocity(id, Vec2::ZERO)
            }
            Grip::Attractor(id, offset) => {
                let moved = AttractorDef { position: to + offset, ..world.attractor(id)? };
                world.redefine_attractor(id, moved)
            }
        }
    }
}

impl Part for Hand {
    fn step(&mut self, world: &mut World, held: &Controls, before: &Controls) {
        self.grip = match (held.holds(self.grab), self.grip) {
            (true, Some(grip)) => self.pull(world, grip, held.pointer).ok().map(|()| grip),
            (true, None) if !before.holds(self.grab) => self.seize(world, held.pointer),
            (false, Some(Grip::Link(link))) => {
                world.remove(link).ok();
                None
            }
            _ => None,
        };
        self.blade = held.holds(self.cut).then_some(held.pointer);
        if self.blade.is_some() && before.holds(self.cut) {
            world.cut(before.pointer, held.pointer).ok();
        }
    }

    fn draw(&self, world: &World, list: &mut DrawList) {
        let grip = self.grip.and_then(|grip| match grip {
            Grip::Link(link) => world.anchor_position(world.link(link).ok()?.anchors()[1]).ok(),
            _ => None,
        });
        let marks = [(grip, Color::CHARACTER), (self.blade, Color::MARK)];
        let marks =
            marks.into_iter().filter_map(|(at, color)| Some((at?, 0.2 * self.reach, color)));
        list.overlay.discs.extend(marks);
    }

    saves!(grip);

    fn forget(&mut self) {
        self.blade = None;
    }
}
