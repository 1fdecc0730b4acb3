//! The trace: a row for each named object and each agent at each step.

use anyhow::Result;
use ressort::{Body, Vec2};
use ressort_scene::{Scene, Tracked};
use std::collections::HashMap;
use std::io::Write;

pub struct Trace<'a> {
    output: Output<'a>,
    /// Agents are numbered from 1, in the order in which they appear.
    numbers: HashMap<Body, usize>,
}

enum Output<'a> {
    Table(Box<csv::Writer<&'a mut dyn Write>>),
    Trajectories(&'a mut dyn Write),
}

impl<'a> Trace<'a> {
    pub fn table(file: &'a mut dyn Write) -> Result<Self> {
        let mut rows = csv::Writer::from_writer(file);
        rows.write_record(["step", "time", "name", "x", "y", "vx", "vy", "on_floor"])?;
        Ok(Self { output: Output::Table(rows.into()), numbers: HashMap::new() })
    }

    /// The agents alone, as the text from whose comments PedPy reads the frame rate and the unit.
    pub fn trajectories(file: &'a mut dyn Write, rate: f64) -> Result<Self> {
        writeln!(file, "# framerate: {rate}\n# id frame x/m y/m")?;
        Ok(Self { output: Output::Trajectories(file), numbers: HashMap::new() })
    }

    pub fn write(&mut self, scene: &Scene) -> Result<()> {
        let step = scene.world().ticks();
        let time = step as f64 / scene.world().rate();
        let agents = scene.world().agents().map(|(body, agent)| {
            let next = self.numbers.len() + 1;
            (*self.numbers.entry(body).or_insert(next), body, agent)
        });
        match &mut self.output {
            Output::Trajectories(file) => {
                for (number, _, agent) in agents {
                    let Vec2 { x, y } = agent.position();
                    writeln!(file, "{number} {step} {x} {y}")?;
                }
            }
            Output::Table(rows) => {
                let mut row = |name: &str, at: Vec2, velocity: Vec2, on_floor: bool| {
                    // Adding zero turns −0 into 0.
                    let (name, Vec2 { x: vx, y: vy }) = (as_text(name), velocity + 0.0);
                    rows.serialize((step, time, name, at.x, at.y, vx, vy, u8::from(on_floor)))
                };
                for Tracked { name, position, velocity, on_floor, .. } in scene.tracked() {
                    row(name, position, velocity, on_floor)?;
                }
                for (number, _, agent) in agents.filter(|it| scene.name_of_object(it.1).is_none()) {
                    row(&format!("agent {number}"), agent.position(), agent.velocity(), false)?;
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        match self.output {
            Output::Table(mut rows) => Ok(rows.flush()?),
            Output::Trajectories(file) => Ok(file.flush()?),
        }
    }
}

/// A spreadsheet would run a name that begins like a formula; an apostrophe keeps it text. Some
/// begin a cell after each semicolon too.
fn as_text(name: &str) -> String {
    let guarded = |cell: &str| {
        let start = cell.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    name.split_inclusive([';', '\t', '\n', '\r']).map(guarded).collect()
}
