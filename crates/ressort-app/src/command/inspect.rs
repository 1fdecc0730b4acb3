//! `ressort inspect`: what a level was taken for, and by which rules.

use super::level_flags::LevelFlags;
use super::summary::pair;
use anyhow::Result;
use clap::Args;
use ressort::Rect;
use ressort_scene::level::{Content, Layer, Meaning, Room};
use ressort_scene::{Level, load_level_with};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(Args)]
pub struct Inspect {
    /// A level file (Tiled, LDtk, CSV or ASCII)
    #[arg(value_name = "LEVEL")]
    path: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: LevelFlags,
}

impl Inspect {
    pub fn execute(self, out: &mut impl Write) -> Result<()> {
        let level = load_level_with(&self.path, &self.flags.options())?;
        if self.json {
            writeln!(out, "{}", report(&level))?;
        } else {
            write_text(&level, out)?;
        }
        super::warn(&self.path, &level.warnings);
        Ok(())
    }
}

fn report(level: &Level) -> Value {
    let room = |room: &Room| json!({"name": room.name, "bounds": quad(room.bounds)});
    let report = json!({
        "format": level.format,
        "bounds": quad(level.bounds),
        "tile_size": pair(level.tile_size),
        "view": level.view,
        "view_rule": level.view_rule,
        "spawn": level.spawn.map(|spawn| pair(spawn.centre())),
        "spawn_box": level.spawn.map(quad),
        "spawn_rule": level.spawn_rule,
        "rooms": level.rooms.iter().map(room).collect::<Value>(),
        "other_rooms": level.other_rooms,
        "layers": level.layers.iter().map(layer_report).collect::<Value>(),
        "warnings": level.warnings,
    });
    with_counts(report, &level.layers)
}

fn layer_report(layer: &Layer) -> Value {
    let (kind, count) = match &layer.content {
        Content::Tiles(grid) => ("tiles", grid.count()),
        Content::Objects(objects) => ("objects", objects.len()),
        Content::Image(_) => ("image", 0),
    };
    let report = json!({
        "name": layer.path(),
        "room": layer.room,
        "kind": kind,
        "count": count,
        "visible": layer.visible,
        "rule": layer.rule,
    });
    with_counts(report, std::slice::from_ref(layer))
}

/// Adds `solid_cells`, `solid_shapes`, `one_way_cells` and so on.
fn with_counts(mut report: Value, layers: &[Layer]) -> Value {
    for &meaning in &Meaning::ALL[1..] {
        let name = meaning.to_string().replace('-', "_");
        let total = |count: fn(&Layer, Meaning) -> usize| -> usize {
            layers.iter().map(|layer| count(layer, meaning)).sum()
        };
        report[format!("{name}_cells")] = total(Layer::count_cells).into();
        report[format!("{name}_shapes")] = total(Layer::count_shapes).into();
    }
    report
}

fn quad(rect: Rect) -> Vec<Option<f64>> {
    [pair(rect.min), pair(rect.size)].concat()
}

fn write_text(level: &Level, out: &mut impl Write) -> io::Result<()> {
    // Names come from the file, and may hold anything.
    let mut line = |text: String| writeln!(out, "{}", text.replace(char::is_control, " "));
    let word = |value: Value| value.as_str().unwrap_or_default().to_owned();
    let (Rect { min, size }, tile) = (level.bounds, level.tile_size);
    line(format!("format   {}", word(json!(level.format))))?;
    line(format!(
        "size     {}×{} from ({}, {}), in tiles of {}×{}",
        size.x, size.y, min.x, min.y, tile.x, tile.y
    ))?;
    line(format!("view     {}: {}", word(json!(level.view)), level.view_rule))?;
    line(match level.spawn.map(|spawn| spawn.centre()) {
        Some(at) => format!("spawn    ({}, {}): {}", at.x, at.y, level.spawn_rule),
        None => "spawn    none is marked; --spawn names one".into(),
    })?;
    for &meaning in &Meaning::ALL[1..] {
        let (cells, shapes) = (level.count_cells(meaning), level.count_shapes(meaning));
        if cells + shapes > 0 || meaning == Meaning::Solid {
            line(format!("{meaning:8} cells: {cells}, shapes: {shapes}"))?;
        }
    }
    if !level.other_rooms.is_empty() {
        line(format!("left out {}; --level loads one", level.other_rooms.join(", ")))?;
    }
    let width = level.layers.iter().map(|layer| layer.path().chars().count()).max().unwrap_or(0);
    for layers in level.layers.chunk_by(|a, b| a.room == b.room) {
        line(String::new())?;
        line(format!("layers of {}, from back to front", level.rooms[layers[0].room].name))?;
        for layer in layers {
            line(format!("  {:1$}  {2}", layer.path(), width.min(40), layer.rule))?;
        }
    }
    Ok(())
}
