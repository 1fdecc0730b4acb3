//! A scene's state: hashing it, saving it, and going back to it.
//!
//! The world looks after its own. The rest is made into one JSON value, which is both hashed and
//! stored as the snapshot's own data, so the two cannot drift apart.

use super::parts::Part;
use super::sliders::Knob;
use super::source::Source;
use super::text::refusal;
use super::tools::Tools;
use super::walker::Walker;
use super::{Controls, Result, Scene};
use ressort::Snapshot;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// What changes in a scene besides its world and its sliders.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    /// The player of a scene that is played on a grid.
    pub walker: Option<Walker>,
    pub parts: Vec<Box<dyn Part>>,
    pub tools: Tools,
    /// What was held in the last step.
    pub held: Controls,
}

/// A [`Scene`] as it was.
#[derive(Clone, Debug)]
pub struct SceneSnapshot {
    source: Arc<Source>,
    world: Snapshot,
    ticks: u64,
    state: State,
    knobs: Vec<Knob>,
}

impl SceneSnapshot {
    /// The ticks that had been run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }
}

/// What is stored beside the world, as JSON. Its names, and those within it, are part of the file format.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    /// Tells its scene from others.
    scene: u64,
    held: Controls,
    walker: Value,
    /// Those that have any state.
    parts: Vec<Value>,
    tools: Value,
    sliders: BTreeMap<String, Knob>,
    /// The name and the file of a built-in scene, which a later release may have edited.
    built_in: Option<(String, String)>,
}

/// A hash of a value that depends on neither the order of its keys nor how a number was written.
pub(super) fn digest(value: &Value, seed: u64) -> u64 {
    let of_text = |text: &str| xxh3_64_with_seed(text.as_bytes(), 0);
    let (kind, word) = match value {
        Value::Null => (0, 0),
        Value::Bool(truth) => (1, u64::from(*truth)),
        Value::Number(number) => match (number.as_u64(), number.as_f64().unwrap_or_default()) {
            (Some(whole), near) if near as u64 != whole => (2, whole),
            (_, exact) => (3, exact.to_bits()),
        },
        Value::String(text) => (4, of_text(text)),
        Value::Array(all) => (5, all.iter().fold(0, |seed, value| digest(value, seed))),
        Value::Object(all) => {
            let entries = all.iter().map(|(key, value)| digest(value, of_text(key)));
            (6, entries.fold(0, u64::wrapping_add))
        }
    };
    xxh3_64_with_seed([kind, word].map(u64::to_le_bytes).as_flattened(), seed)
}

impl State {
    fn saved(&self) -> Saved {
        Saved {
            held: self.held,
            walker: self.walker.as_ref().map(Walker::save).unwrap_or_default(),
            parts: self.parts.iter().map(|part| part.save()).filter(|it| !it.is_null()).collect(),
            tools: self.tools.save(),
            ..Saved::default()
        }
    }

    fn load(&mut self, saved: &Saved) -> serde_json::Result<()> {
        self.held = saved.held.tamed();
        self.walker.iter_mut().try_for_each(|walker| walker.load(&saved.walker))?;
        let mut values = saved.parts.iter();
        for part in &mut self.parts {
            part.forget();
            if !part.save().is_null() {
                part.load(values.next().unwrap_or(&Value::Null))?;
            }
        }
        self.tools.load(&saved.tools)
    }
}

impl Scene {
    /// A hash of all that the scene's future depends on. With only a player to control, it is the
    /// world's own.
    pub fn state_hash(&self) -> u64 {
        let State { walker, parts, tools, held } = &self.state;
        if walker.is_none() && parts.is_empty() && tools.are_idle(held) {
            return self.world.state_hash();
        }
        // What a slider has done is in the world, or in a part.
        digest(&json!(self.state.saved()), self.world.state_hash())
    }

    /// Saves the scene's state in memory, sharing all that does not change.
    pub fn snapshot(&self) -> SceneSnapshot {
        SceneSnapshot {
            source: self.source.clone(),
            world: self.world.snapshot(),
            ticks: self.world.ticks(),
            state: self.state.clone(),
            knobs: self.sliders.knobs.clone(),
        }
    }

    /// Goes back to a snapshot, sliders and all. One of another scene is refused.
    pub fn restore(&mut self, snapshot: &SceneSnapshot) -> Result<()> {
        let SceneSnapshot { source, world, state, knobs, .. } = snapshot;
        let is_ours = Arc::ptr_eq(source, &self.source)
            || source.identity() == self.source.identity()
                && knobs.len() == self.sliders.knobs.len();
        if !is_ours {
            return Err(refusal(&self.source.path, "this snapshot is of another scene"));
        }
        self.go_to(world, state, knobs);
        Ok(())
    }

    fn go_to(&mut self, world: &Snapshot, state: &State, knobs: &[Knob]) {
        self.world.restore(world);
        self.state.clone_from(state);
        knobs.clone_into(&mut self.sliders.knobs);
        self.sliders.show(&mut self.world, &mut self.state);
        self.latch = Default::default();
    }

    /// The scene's state as bytes that are portable, versioned and checksummed. Trails are left out.
    pub fn save_state(&self) -> Vec<u8> {
        let Source { files, text, .. } = &*self.source;
        let built_in = files.is_empty().then(|| (self.name().to_owned(), text.clone()));
        let (scene, sliders) = (self.source.identity(), self.sliders.save());
        let saved = json!(Saved { scene, sliders, built_in, ..self.state.saved() });
        self.world.snapshot().to_bytes_with(&saved.to_string()).expect("text can be written")
    }

    /// Goes on from what [`save_state`](Self::save_state) gave, in this process or another, and
    /// ends any recording. Bytes that are damaged, newer or of another scene change nothing.
    pub fn load_state(&mut self, bytes: &[u8]) -> Result<()> {
        let refused = |cause: String| refusal(&self.source.path, cause);
        let damaged = |error: serde_json::Error| refused(format!("snapshot: {error}"));
        let (world, saved): (_, String) =
            Snapshot::from_bytes_with(bytes).map_err(|error| refused(error.to_string()))?;
        let saved: Saved = serde_json::from_str(&saved).map_err(damaged)?;
        let is_ours =
            |(name, _): &&(String, _)| self.source.files.is_empty() && name == self.name();
        let edited = saved.built_in.as_ref().filter(is_ours).filter(|it| it.1 != self.source.text);
        let as_it_was = edited.map(|(name, text)| Self::built_in_from(name, text)).transpose()?;
        let scene = as_it_was.as_ref().unwrap_or(self);
        if saved.scene != scene.source.identity() {
            return Err(refused(
                "this state was saved from another scene, or before an edit".into(),
            ));
        } else if !saved.sliders.values().all(Knob::is_finite) {
            return Err(refused("snapshot: a slider is not a number".into()));
        }
        let (mut state, knobs) = (scene.state.clone(), scene.sliders.knobs_from(&saved.sliders));
        state.load(&saved).map_err(damaged)?;
        if let Some(Self { source, framing, names, player, sliders, .. }) = as_it_was {
            (self.source, self.framing, self.names) = (source, framing, names);
            (self.player, self.sliders) = (player, sliders);
        }
        self.go_to(&world, &state, &knobs);
        self.tape = None;
        Ok(())
    }
}
