//! The keyboard. Keys that play are known by their place, so WASD is ZQSD on an AZERTY keyboard;
//! shortcuts are known by their letter.

use eframe::egui::{Event, Key};
use ressort::Input;
use ressort_scene::{About, Control};
use std::collections::BTreeSet;

const LEFT: [Key; 2] = [Key::ArrowLeft, Key::A];
const RIGHT: [Key; 2] = [Key::ArrowRight, Key::D];
const UP: [Key; 2] = [Key::ArrowUp, Key::W];
const DOWN: [Key; 2] = [Key::ArrowDown, Key::S];
const JUMP: [Key; 2] = [Key::Space, Key::Z];
const DASH: [Key; 2] = [Key::ShiftLeft, Key::X];

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Pause,
    Step,
    StepBack,
    Reset,
    Follow,
    Fit,
    Gallery,
    Panel,
    Plots,
}

impl Action {
    const KEYS: [(Key, Self); 9] = [
        (Key::P, Self::Pause),
        (Key::N, Self::Step),
        (Key::B, Self::StepBack),
        (Key::R, Self::Reset),
        (Key::F, Self::Follow),
        (Key::V, Self::Fit),
        (Key::G, Self::Gallery),
        (Key::H, Self::Panel),
        (Key::L, Self::Plots),
    ];

    pub fn key_name(self) -> &'static str {
        Self::KEYS.iter().find(|(_, action)| *action == self).map_or("", |(key, _)| key.name())
    }
}

pub fn offers(about: &About, control: Control) -> bool {
    about.controls.iter().any(|(offered, _)| *offered == control)
}

pub fn name_of(control: Control) -> &'static str {
    match control {
        Control::MoveX => "←→ A D",
        Control::MoveY => "↑↓ W S",
        Control::Jump => "Space",
        Control::Dash => "Shift",
        Control::LeftClick => "Click",
        Control::RightClick => "Right click",
    }
}

/// The keys that are down, by their places.
#[derive(Default)]
pub struct Keys(BTreeSet<Key>);

impl Keys {
    /// Takes in an event, and gives the shortcut that it is, if any.
    pub fn note(&mut self, event: &Event) -> Option<Action> {
        let &Event::Key { key, physical_key, pressed, repeat, modifiers } = event else {
            if *event == Event::WindowFocused(false) {
                self.release();
            }
            return None;
        };
        let place = physical_key.unwrap_or(key);
        if !pressed || modifiers.command || modifiers.alt {
            self.0.remove(&place);
            return None;
        }
        if [LEFT, RIGHT, UP, DOWN, JUMP, DASH].as_flattened().contains(&place) {
            self.0.insert(place);
            return None;
        }
        let (_, action) = Action::KEYS.into_iter().find(|(shortcut, _)| *shortcut == key)?;
        (!repeat || matches!(action, Action::Step | Action::StepBack)).then_some(action)
    }

    pub fn release(&mut self) {
        self.0.clear();
    }

    /// With y down, as on the screen. Up jumps in a scene that has no other use for it.
    pub fn input(&self, about: &About) -> Input {
        let holds = |keys: [Key; 2]| keys.iter().any(|key| self.0.contains(key));
        let axis = |less, more| f32::from(holds(more)) - f32::from(holds(less));
        let jump = holds(JUMP) || (holds(UP) && !offers(about, Control::MoveY));
        Input { x: axis(LEFT, RIGHT), y: axis(UP, DOWN), jump, dash: holds(DASH) }
    }
}
