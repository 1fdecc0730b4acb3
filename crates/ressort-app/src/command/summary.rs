//! What a run came to, as text and as JSON.

use ressort::{Event, Vec2};
use ressort_scene::{Measure, Scene};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

#[derive(Default)]
pub struct Summary {
    jumps: u64,
    /// The step at which the player first touched each named thing.
    touched: BTreeMap<String, u64>,
    /// The most agents at any step, and how often they have arrived, been stuck and been cut off.
    agents: usize,
    arrived: u64,
    stuck: u64,
    unreachable: u64,
    measures: BTreeMap<String, Measure>,
}

impl Summary {
    pub fn new(scene: &Scene) -> Self {
        Self { measures: scene.measures(), ..Self::default() }
    }

    /// Takes in the step that has just run.
    pub fn note(&mut self, scene: &Scene) {
        let jump = scene.player().map(|character| Event::Jumped { character });
        self.jumps += u64::from(jump.is_some_and(|jump| scene.world().events().contains(&jump)));
        self.agents = self.agents.max(scene.world().agents().len());
        for event in scene.world().events() {
            self.arrived += u64::from(matches!(event, Event::Arrived { .. }));
            self.stuck += u64::from(matches!(event, Event::Stuck { .. }));
            self.unreachable += u64::from(matches!(event, Event::Unreachable { .. }));
        }
        self.measures.values_mut().for_each(|measure| measure.record(scene.world()));
        for name in scene.touched() {
            if !self.touched.contains_key(name) {
                self.touched.insert(name.to_owned(), scene.world().ticks());
            }
        }
    }

    /// It holds no timing, so two runs of one scene give the same text.
    pub fn json(&self, scene: &Scene) -> Value {
        let world = scene.world();
        let player = scene.player_rect().and(scene.tracked().next()).map(|player| {
            json!({
                "position": pair(player.position),
                "velocity": pair(player.velocity),
                "on_floor": player.on_floor,
                "jumps": self.jumps,
                "touched": self.touched,
            })
        });
        let agents = (self.agents > 0).then(|| {
            json!({
                "count": self.agents,
                "arrived": self.arrived,
                "stuck": self.stuck,
                "unreachable": self.unreachable,
            })
        });
        let measures: BTreeMap<_, _> =
            self.measures.iter().map(|(name, it)| (name, figures(it))).collect();
        json!({
            "scene": scene.name(),
            "steps": world.ticks(),
            "seconds": world.ticks() as f64 / world.rate(),
            "hash": hex(scene.state_hash()),
            "part_hashes": BTreeMap::from(world.part_hashes().map(|(part, it)| (part, hex(it)))),
            "characters": world.characters().len(),
            "particles": world.particles().len(),
            "solids": world.solids().len(),
            "player": player,
            "agents": agents,
            "measures": measures,
        })
    }

    pub fn write_text(
        &self,
        scene: &Scene,
        time: Duration,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let world = scene.world();
        let mut row = |label: &str, text: String| {
            writeln!(out, "{label:8} {}", text.replace(char::is_control, " "))
        };
        row("scene", format!("{}  {}", scene.name(), scene.about().description).trim_end().into())?;
        let (steps, seconds) = (world.ticks(), world.ticks() as f64 / world.rate());
        row("steps", format!("{steps} ({seconds:.1} s of play, computed in {time:.1?})"))?;
        let (characters, particles) = (world.characters().len(), world.particles().len());
        row("bodies", format!("characters: {characters}, particles: {particles}"))?;
        if let Some(Vec2 { x, y }) = scene.player_rect().map(|rect| rect.centre()) {
            row("player", format!("ends at ({x:.2}, {y:.2}), jumps: {}", self.jumps))?;
        }
        let mut touched: Vec<_> = self.touched.iter().collect();
        touched.sort_by_key(|&(_, step)| step);
        let touched: Vec<_> =
            touched.iter().map(|(name, step)| format!("{name} at {step}")).collect();
        if !touched.is_empty() {
            row("touched", touched.join(", "))?;
        }
        if let Self { agents: count @ 1.., arrived, stuck, unreachable, .. } = self {
            row(
                "agents",
                format!("{count}; arrived: {arrived}, stuck: {stuck}, cut off: {unreachable}"),
            )?;
        }
        for (name, measure) in &self.measures {
            row("measure", format!("{name}: {}", describe(measure)))?;
        }
        row("hash", hex(scene.state_hash()))
    }
}

fn figures(measure: &Measure) -> Value {
    match measure {
        Measure::Line(meter) => json!({
            "count": meter.count(),
            "flow": meter.flow(),
            "specific_flow": meter.specific_flow(),
        }),
        Measure::Area(census) => json!({
            "count": census.count(),
            "density": census.density(),
            "peak_density": census.peak_density(),
            "mean_speed": census.mean_speed(),
            "time_to_empty": census.time_to_empty(),
        }),
    }
}

fn describe(measure: &Measure) -> String {
    match measure {
        Measure::Line(meter) => match meter.flow() {
            Some(flow) => format!("{} crossed, {flow:.2} a second", meter.count()),
            None => format!("{} crossed", meter.count()),
        },
        Measure::Area(census) => match census.time_to_empty() {
            Some(seconds) => format!("empty after {seconds:.1} s"),
            None => format!("{} inside, a density of {:.3}", census.count(), census.density()),
        },
    }
}

/// Text, since JSON's readers round numbers of 64 bits.
fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

/// Through the shortest decimals that give each `f32`, so that 0.1 is not 0.10000000149.
pub fn pair(vector: Vec2) -> [Option<f64>; 2] {
    vector.to_array().map(|value| value.to_string().parse().ok())
}
