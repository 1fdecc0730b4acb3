//! Sliders. Each names numbers of the scene's file, and changes them in the running world.
//!
//! A move waits for the next tick. However often a slider is dragged between two ticks, the world
//! then sees one change, which is the one that a recording holds.

mod target;
mod turn;

pub(super) use target::Target;
pub(super) use turn::{Found, Outcome, Turn, fixed, index_of};

use super::state::State;
use super::text::refusal;
use super::{Result, Scene};
use ressort::World;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use turn::Miss;

/// A number of a scene that can be changed as it runs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Slider {
    /// Its name, which no other slider of the scene has in any letter case.
    pub label: String,
    /// The unit to show after its value.
    pub unit: String,
    /// Its least and greatest values.
    pub range: RangeInclusive<f32>,
    /// It takes only whole numbers.
    pub whole: bool,
    /// It is best shown on a scale of ratios.
    pub logarithmic: bool,
    /// Its value when the scene was opened.
    pub start: f32,
    /// Its value now.
    pub value: f32,
}

/// One number that a slider tunes.
#[derive(Clone, Debug)]
pub(super) struct Binding {
    /// In the file: the section, which of its tables, and the keys within that.
    pub section: String,
    pub rank: usize,
    pub keys: Arc<[String]>,
    /// The array that the number is in, for a file that leaves it out.
    pub row: Vec<f32>,
    pub target: Target,
}

impl Binding {
    pub fn turn(&self, to: Option<f32>, is_trial: bool) -> Turn<'_> {
        Turn { keys: &self.keys, to, is_trial }
    }
}

/// The state of one slider.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Knob {
    /// What the world was last given.
    given: Option<f32>,
    waiting: Option<f32>,
}

impl Knob {
    pub fn is_finite(&self) -> bool {
        self.given.into_iter().chain(self.waiting).all(f32::is_finite)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sliders {
    shown: Vec<Slider>,
    bindings: Vec<Arc<[Binding]>>,
    pub knobs: Vec<Knob>,
}

impl Sliders {
    pub fn add(&mut self, slider: Slider, bindings: Vec<Binding>) {
        self.shown.push(slider);
        self.bindings.push(bindings.into());
        self.knobs.push(Knob::default());
    }

    pub fn all(&self) -> &[Slider] {
        &self.shown
    }

    pub fn index_of(&self, label: &str) -> Result<usize, String> {
        self.shown.iter().position(|it| it.label.eq_ignore_ascii_case(label)).ok_or_else(|| {
            let labels: Vec<_> = self.shown.iter().map(|it| format!("{:?}", it.label)).collect();
            let known = if labels.is_empty() { "none".to_owned() } else { labels.join(", ") };
            format!("no slider has the label {label:?}; the scene has {known}")
        })
    }

    pub fn queue(&mut self, index: usize, value: f32) {
        let slider = &mut self.shown[index];
        let value = value.clamp(*slider.range.start(), *slider.range.end());
        slider.value = if slider.whole { value.round() } else { value } + 0.0;
        self.knobs[index].waiting = Some(slider.value);
    }

    /// The moves that wait for the next tick.
    pub fn waiting(&self) -> impl Iterator<Item = (&str, f32)> {
        let all = self.shown.iter().zip(&self.knobs);
        all.filter_map(|(slider, knob)| Some((slider.label.as_str(), knob.waiting?)))
    }

    pub fn drop_waiting(&mut self) {
        self.knobs.iter_mut().for_each(|knob| knob.waiting = None);
    }

    /// The knobs that have been turned, by label, so that a scene can gain or lose sliders.
    pub fn save(&self) -> BTreeMap<String, Knob> {
        let turned = |(_, knob): &(_, &Knob)| knob.given.or(knob.waiting).is_some();
        let all = self.shown.iter().zip(&self.knobs).filter(turned);
        all.map(|(slider, knob)| (slider.label.clone(), *knob)).collect()
    }

    pub fn knobs_from(&self, saved: &BTreeMap<String, Knob>) -> Vec<Knob> {
        self.shown.iter().map(|it| saved.get(&it.label).copied().unwrap_or_default()).collect()
    }

    /// Each number that has been moved, and its value.
    pub fn moved(&self) -> impl Iterator<Item = (&Binding, f32)> {
        self.bindings.iter().zip(&self.knobs).flat_map(|(bindings, knob)| {
            bindings.iter().filter_map(|binding| Some((binding, knob.waiting.or(knob.given)?)))
        })
    }

    /// Makes the moves that wait. One that the engine refuses is dropped, and the last such is told.
    pub fn apply(
        &mut self,
        world: &mut World,
        state: &mut State,
        is_trial: bool,
    ) -> Result<(), String> {
        let mut result = Ok(());
        for (knob, bindings) in self.knobs.iter_mut().zip(&self.bindings) {
            let Some(to) = knob.waiting.take() else { continue };
            let mut refusal = None;
            for binding in bindings.iter() {
                let outcome = binding.target.visit(world, state, binding.turn(Some(to), is_trial));
                if let Err(Miss::Refused(cause)) = outcome {
                    refusal = Some(cause);
                }
            }
            match refusal {
                Some(cause) => result = Err(cause),
                None => knob.given = Some(to),
            }
        }
        result
    }

    /// Brings the values that are shown up to date. A character's defaults follow its other numbers.
    pub fn show(&mut self, world: &mut World, state: &mut State) {
        for ((slider, knob), bindings) in self.shown.iter_mut().zip(&self.knobs).zip(&self.bindings)
        {
            let derived = || {
                let first = bindings.first().filter(|it| it.keys[0] == "controller")?;
                let Target::Object(_) = first.target else { return None };
                first.target.visit(world, state, first.turn(None, true)).ok()?.value
            };
            slider.value = knob.waiting.or(knob.given).or_else(derived).unwrap_or(slider.start);
        }
    }
}

impl Scene {
    /// Its sliders, in the order of its file.
    pub fn sliders(&self) -> &[Slider] {
        self.sliders.all()
    }

    /// Moves a slider, no further than its range. The world takes the value as the next tick starts.
    ///
    /// ```
    /// # let mut scene = ressort_scene::Scene::built_in("platformer").unwrap();
    /// scene.set_slider("gravity", 900.0)?;
    /// scene.step();
    /// assert_eq!(scene.world().gravity().y, 900.0);
    /// # Ok::<(), ressort_scene::FileError>(())
    /// ```
    pub fn set_slider(&mut self, label: &str, value: f32) -> Result<()> {
        let refused = |cause| refusal(&self.source.path, cause);
        let index = self.sliders.index_of(label).map_err(refused)?;
        if value.is_nan() {
            return Err(refused(format!("slider {label:?}: the value must be a number")));
        }
        let mut moved = self.sliders.clone();
        moved.queue(index, value);
        // Values that are each in range may still not go together.
        let trial = moved.clone().apply(&mut self.world.clone(), &mut self.state.clone(), true);
        trial.map_err(|cause| refused(format!("slider {label:?}: {cause}")))?;
        self.sliders = moved;
        Ok(())
    }
}
