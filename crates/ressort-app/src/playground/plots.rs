//! Plots of the last seconds, and the time that each phase of a tick takes.

use super::history::{PLOT_SECONDS, Sample};
use super::session::Session;
use super::theme::{self, FAINT, WIDGET, color32};
use eframe::egui::{Align, Label, Layout, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use egui_plot::{Line, Plot, VLine};
use ressort::Color;

/// The height of a row of plots, with their titles and readings.
pub const ROW_HEIGHT: f32 = 176.0;
const PLOT_HEIGHT: f32 = 108.0;
const LEAST_WIDTH: f32 = 200.0;

type Series<'a> = (&'a str, Color, &'a dyn Fn(&Sample) -> Option<f64>);

/// Side by side, as many as fit, with the rest below.
pub fn plots(ui: &mut Ui, session: &Session) {
    let columns = ((ui.available_width() / LEAST_WIDTH) as usize).clamp(1, 4);
    let columns = if columns == 3 { 2 } else { columns };
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for first in (0..4).step_by(columns) {
            ui.columns(columns, |cells| {
                for (index, ui) in (first..).zip(cells) {
                    if index == 0 { energy(ui, session) } else { motion(ui, session, index - 1) }
                }
            });
        }
    });
}

fn energy(ui: &mut Ui, session: &Session) {
    let has_links = session.scene.world().links().len() > 0;
    let energies: [Series; 4] = [
        ("kinetic", Color::CHARACTER, &|it| Some(it.energies.kinetic)),
        ("potential", Color::CALM, &|it| it.energies.potential),
        ("elastic", Color::BLOB, &|it| has_links.then_some(it.energies.elastic)),
        ("total", Color::MARK, &|it| it.energies.total()),
    ];
    plot(ui, session, "Energy", &energies);
}

fn motion(ui: &mut Ui, session: &Session, index: usize) {
    let Some(body) = session.history.selected.filter(|&it| session.scene.world().contains(it))
    else {
        if index == 0 {
            ui.weak("Click a body with Grab or Look to plot its motion.");
        }
        return;
    };
    let axes: [Series; 2] = [
        ("x", Color::CRATE, &|it| it.motion[index].map(|vector| vector.x.into())),
        ("y", Color::GOAL, &|it| it.motion[index].map(|vector| vector.y.into())),
    ];
    let quantity = ["Position", "Velocity", "Acceleration"][index];
    let name = session.scene.name_of_object(body).map(|name| format!(" of {name}"));
    plot(ui, session, &format!("{quantity}{}", name.unwrap_or_default()), &axes);
}

fn plot(ui: &mut Ui, session: &Session, title: &str, all_series: &[Series]) {
    let (samples, world) = (&session.history.samples, session.scene.world());
    let now = world.ticks() as f64 / world.rate();
    let present = samples.iter().rfind(|sample| sample.seconds <= now);
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (3.0, 0.0);
    ui.add(Label::new(title).truncate());
    let start = samples.front().map_or(now, |sample| sample.seconds);
    Plot::new(title)
        .height(PLOT_HEIGHT)
        .sense(Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .default_x_bounds(start, start + PLOT_SECONDS)
        .auto_bounds([false, true])
        .reset()
        .set_margin_fraction(vec2(0.0, 0.1))
        .show_axes([false, true])
        .y_axis_min_width(44.0)
        .y_axis_formatter(|mark, _| short(mark.value))
        .grid_spacing(14.0..=120.0)
        .grid_color(WIDGET)
        .show(ui, |plot| {
            for (name, color, value) in all_series {
                let points = samples.iter().filter_map(|it| Some([it.seconds, value(it)?]));
                plot.line(Line::new(*name, points.collect::<Vec<_>>()).color(color32(*color)));
            }
            if session.paused {
                plot.vline(VLine::new("now", now).color(FAINT));
            }
        });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(10.0, 0.0);
        for (name, color, value) in all_series {
            if let Some(value) = present.and_then(value) {
                let reading = RichText::new(format!("{name} {}", short(value))).small();
                ui.add(Label::new(reading.color(color32(*color))).extend());
            }
        }
    });
}

pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// About three digits, with k, M or G for the thousands.
fn short(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|it| value.abs() >= it.0).unwrap_or((1.0, ""));
    let rounded = rounded(value / unit, 3);
    match rounded.abs() {
        0.0 => "0".into(),
        0.001..1000.5 => format!("{rounded}{suffix}"),
        _ => format!("{value:.1e}"),
    }
}

pub fn timings(ui: &mut Ui, session: &Session) {
    let (world, whole) = (session.scene.world(), session.tick_seconds());
    ui.spacing_mut().interact_size.y = 0.0;
    let phases = session.history.phase_seconds.iter().copied();
    for (phase, seconds) in phases.chain([("whole tick", whole)]) {
        ui.horizontal(|ui| {
            let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), 18.0));
            let share = if whole > 0.0 { (seconds / whole) as f32 } else { 0.0 };
            ui.painter().rect_filled(row.split_left_right_at_fraction(share).0, 3, theme::LIT);
            ui.add_space(4.0);
            ui.label(phase);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add_space(4.0);
                ui.monospace(format!("{:.3} ms", seconds * 1e3));
            });
        });
    }
    let (characters, particles) = (world.characters().len(), world.particles().len());
    ui.weak(format!(
        "Characters {characters}, particles {particles}, links {}",
        world.links().len()
    ));
}
