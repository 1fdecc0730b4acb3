//! `[[slider]]`: from a path in the file to the objects that were made of what it names.

use super::{Reader, Table};
use crate::allowance::Allowance;
use crate::scene::Result;
use crate::scene::limits::MAX_TUNED;
use crate::scene::sliders::{Binding, Found, Slider, Target};
use crate::scene::state::State;
use ressort::{Controller, Vec2, World};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

const LONGEST_LABEL: usize = 80;
/// The range of a slider that gives none, in multiples of its value.
const USUAL_RANGE: [f32; 2] = [0.25, 3.0];

/// A label, a key of the controller, a unit, and a range if not the usual.
type Usual = (&'static str, &'static str, &'static str, Option<[f32; 2]>);

const PLATFORMER: &[Usual] = &[
    ("run speed", "run_speed", "/s", None),
    ("acceleration", "acceleration", "/s²", None),
    ("air acceleration", "air_acceleration", "/s²", None),
    ("jump height", "jump_height", "", None),
    ("fall gravity", "fall_gravity", "×", Some([0.5, 4.0])),
    ("coyote time", "coyote_time", "s", Some([0.0, 0.4])),
    ("jump buffer", "jump_buffer", "s", Some([0.0, 0.4])),
    ("air jumps", "air_jumps", "", Some([0.0, 3.0])),
];
const TOP_DOWN: &[Usual] = &[
    ("speed", "speed", "/s", None),
    ("acceleration", "acceleration", "/s²", None),
    ("corner ease", "corner_ease", "", None),
];

/// What was made of each table, by its section and its place in that.
#[derive(Default)]
pub(super) struct Made(BTreeMap<String, BTreeMap<usize, Target>>);

impl Made {
    pub fn note(&mut self, section: &str, rank: usize, target: Target) {
        self.0.entry(section.to_owned()).or_default().insert(rank, target);
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a path such as \"world.gravity.y\", or a list of them")]
enum Paths {
    One(String),
    Many(Vec<String>),
}

struct Declared {
    label: String,
    paths: Vec<String>,
    unit: String,
    range: Option<[f32; 2]>,
    logarithmic: bool,
}

/// The key at fault, and the cause.
type Fault = (&'static str, String);

/// A copy of the scene, on which each slider is tried from end to end.
struct Bench {
    world: World,
    state: State,
    tuned: Allowance,
}

impl Bench {
    fn visit(&mut self, binding: &Binding, to: Option<f32>) -> Result<Found, String> {
        let outcome =
            binding.target.visit(&mut self.world, &mut self.state, binding.turn(to, true));
        outcome.map_err(|miss| miss.to_string())
    }
}

impl Reader<'_> {
    /// A file with no `slider` key gets those that suit its player.
    pub(super) fn sliders(&mut self, tables: Vec<Table>, root: &Table) -> Result<()> {
        let usual = if root.has("slider") { Vec::new() } else { self.usual_sliders() };
        if tables.is_empty() && usual.is_empty() {
            return Ok(());
        }
        let tuned = Allowance::new(MAX_TUNED, "numbers that sliders tune");
        let bench =
            &mut Bench { world: self.scene.world.clone(), state: self.scene.state.clone(), tuned };
        // One that does not fit this player is left out.
        usual.into_iter().for_each(|declared| drop(self.slider(declared, root, bench)));
        for mut table in tables {
            let declared = Declared {
                label: table.need::<String>("label")?.trim().to_owned(),
                paths: match table.need("tunes")? {
                    Paths::One(path) => vec![path],
                    Paths::Many(paths) => paths,
                },
                unit: table.take("unit")?.unwrap_or_default(),
                range: table.take("range")?,
                logarithmic: table.take("logarithmic")?.unwrap_or(false),
            };
            table.finish()?;
            let added = self.slider(declared, root, bench);
            added.map_err(|(key, cause)| table.error(key, format!("slider: {cause}")))?;
        }
        Ok(())
    }

    fn usual_sliders(&self) -> Vec<Declared> {
        let declare = |label: &str, path: String, unit: &str, range| Declared {
            label: label.into(),
            paths: vec![path],
            unit: unit.into(),
            range,
            logarithmic: false,
        };
        let (kind, usual) = match self.player_controller() {
            Some(Controller::Platformer(_)) => ("platformer", PLATFORMER),
            Some(_) => ("top_down", TOP_DOWN),
            None => return Vec::new(),
        };
        let own = usual.iter().map(|&(label, key, unit, range)| {
            declare(label, format!("player.controller.{kind}.{key}"), unit, range)
        });
        let falls = self.scene.world.gravity() != Vec2::ZERO;
        own.chain(falls.then(|| declare("gravity", "world.gravity.y".into(), "/s²", None)))
            .collect()
    }

    fn slider(&mut self, declared: Declared, root: &Table, bench: &mut Bench) -> Result<(), Fault> {
        let Declared { label, paths, unit, range, logarithmic } = declared;
        if !(1..=LONGEST_LABEL).contains(&label.chars().count())
            || label.contains(|it: char| it.is_control() || it == ';')
        {
            // A spreadsheet would cut a recording's header at a semicolon.
            let cause =
                format!("label must be one line of up to {LONGEST_LABEL} characters, with no `;`");
            return Err(("label", cause));
        } else if self.scene.sliders.index_of(&label).is_ok() {
            return Err(("label", format!("the label {label:?} is taken")));
        }
        let (mut bindings, mut first) = (Vec::new(), None);
        for path in &paths {
            let fault = |cause: String| ("tunes", format!("{path}: {cause}"));
            for mut binding in self.bindings(path).map_err(fault)? {
                bench.tuned.spend(1).map_err(|error| fault(error.cause))?;
                let found = bench.visit(&binding, None).map_err(fault)?;
                let written = root.number_at(&binding.section, binding.rank, &binding.keys);
                let unstated = || fault("write a value there, for the slider to start from".into());
                if first.is_none() {
                    first = Some((written.or(found.value).ok_or_else(unstated)?, found.whole));
                }
                binding.row = found.row;
                bindings.push(binding);
            }
        }
        let (start, whole) = first.ok_or(("tunes", "tunes must name something".to_owned()))?;
        let [a, b] = range.unwrap_or(USUAL_RANGE.map(|share| share * start));
        // A value that was edited by hand may have left the range.
        let ends = [a.min(b).min(start), a.max(b).max(start)];
        let [least, most] = if whole { ends.map(f32::round) } else { ends };
        if !(a.is_finite() && b.is_finite() && least < most) {
            return Err(("range", "range must be two different, finite numbers".into()));
        } else if logarithmic && least <= 0.0 {
            return Err(("range", "a logarithmic range must be above zero".into()));
        }
        for binding in &bindings {
            let tried = [least, most].into_iter().try_for_each(|end| {
                let tried = bench.visit(binding, Some(end)).map(drop);
                tried.map_err(|cause| ("range", format!("range reaches {end}, but {cause}")))
            });
            bench.visit(binding, Some(start)).ok();
            tried?;
            self.allow_for_emitter(binding, most).map_err(|cause| ("range", cause))?;
        }
        let slider =
            Slider { label, unit, range: least..=most, whole, logarithmic, start, value: start };
        self.scene.sliders.add(slider, bindings);
        Ok(())
    }

    /// A path is a section; then the name or the number of one of its tables, or else it means them
    /// all; then keys.
    fn bindings(&self, path: &str) -> Result<Vec<Binding>, String> {
        let (section, rest) = path.split_once('.').unwrap_or((path, ""));
        let Some(made) = self.made.0.get(section) else {
            return Err(format!("the scene has no `{section}` that a slider can tune"));
        };
        let chosen = rest.match_indices('.').take(8).find_map(|(dot, _)| {
            let named = self.ranks.get(&rest[..dot]).filter(|(own, _)| own == section);
            let numbered = || rest[..dot].parse::<usize>().ok()?.checked_sub(1);
            Some((named.map(|&(_, rank)| rank).or_else(numbered)?, &rest[dot + 1..]))
        });
        let keys: Arc<[String]> =
            chosen.map_or(rest, |it| it.1).split('.').map(Into::into).collect();
        let ranks = chosen.map_or(0..=usize::MAX, |(rank, _)| rank..=rank);
        let bind = |(&rank, target): (&usize, &Target)| Binding {
            section: section.to_owned(),
            rank,
            keys: keys.clone(),
            row: Vec::new(),
            target: target.clone(),
        };
        match made.range(ranks).map(bind).collect::<Vec<_>>() {
            none if none.is_empty() => Err(format!("the scene has no such `{section}`")),
            bindings => Ok(bindings),
        }
    }
}
