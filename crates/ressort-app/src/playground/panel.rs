//! The panel beside the picture: what the scene is, and all that can be tuned, shown and saved.

use super::bars::toggle;
use super::plots::{self, rounded};
use super::theme::{self, ACCENT};
use super::{Playground, keys, overlays};
use crate::is_among;
use anyhow::{Result, ensure};
use eframe::egui::{
    Align, Button, CollapsingHeader, DragValue, Grid, Label, Layout, Response, RichText,
    ScrollArea, Slider, SliderClamping, TextEdit, Ui, WidgetInfo,
};
use ressort_scene::{About, Overlay, Scene};
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
enum Saved {
    Scene,
    Recording,
}

pub struct Panel {
    pub is_open: bool,
    scene_file: String,
    recording_file: String,
    /// The file that exists, and that a second click would replace.
    asked_about: Option<String>,
}

impl Panel {
    pub fn new(scene: &Scene, is_open: bool) -> Self {
        let name = scene.name().trim_end_matches("-tuned");
        Self {
            is_open,
            scene_file: format!("{name}-tuned.toml"),
            recording_file: format!("{}-inputs.csv", scene.name()),
            asked_about: None,
        }
    }
}

/// Gives a slider the name that screen readers and tests know it by.
pub fn name_slider(slider: &Response, name: &str, value: f64) {
    slider.widget_info(|| WidgetInfo::slider(true, value, name));
}

fn section(ui: &mut Ui, title: &str, starts_open: bool, body: impl FnOnce(&mut Ui)) {
    ui.separator();
    let header = CollapsingHeader::new(theme::caption(title)).default_open(starts_open);
    header.show_unindented(ui, body);
}

fn law(ui: &mut Ui, about: &About) {
    if !about.law.is_empty() {
        theme::inset().show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(&about.law).color(ACCENT));
        });
    }
}

fn controls(ui: &mut Ui, about: &About) {
    if about.controls.is_empty() {
        return;
    }
    Grid::new("controls").spacing([12.0, 4.0]).num_columns(2).min_row_height(0.0).show(ui, |ui| {
        for (control, meaning) in &about.controls {
            ui.weak(RichText::new(keys::name_of(*control)).monospace());
            ui.add(Label::new(meaning).wrap());
            ui.end_row();
        }
    });
}

impl Playground {
    pub(super) fn side_panel(&mut self, ui: &mut Ui) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            theme::bar().show(ui, |ui| {
                self.about(ui);
                if !self.session.scene.sliders().is_empty() {
                    section(ui, "Tune", true, |ui| self.sliders(ui));
                }
                section(ui, "Show", true, |ui| self.overlay_switches(ui));
                section(ui, "Time per tick", false, |ui| plots::timings(ui, &self.session));
                section(ui, "Files", false, |ui| self.files(ui));
            });
        });
    }

    fn about(&mut self, ui: &mut Ui) {
        let Playground { session, .. } = self;
        let about = session.scene.about();
        if !about.description.is_empty() {
            ui.label(&about.description);
        }
        law(ui, about);
        controls(ui, about);
        for warning in session.scene.warnings() {
            ui.colored_label(theme::color32(ressort::Color::CRATE), warning);
        }
        if session.scene.script().last_step() > 0 {
            let button = toggle(ui, session.demo, "Watch it played");
            if button.on_hover_text("Any control takes over").clicked() {
                session.demo = !session.demo;
                if session.demo {
                    session.reset();
                    session.paused = false;
                }
            }
        }
    }

    fn sliders(&mut self, ui: &mut Ui) {
        let sliders = self.session.scene.sliders().to_vec();
        let mut changes = Vec::new();
        ui.spacing_mut().item_spacing.y = 2.0;
        for it in &sliders {
            let mut value = it.value;
            let step = (it.range.end() - it.range.start()) / 300.0;
            ui.spacing_mut().interact_size.y = 22.0;
            ui.spacing_mut().button_padding.y = 1.0;
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let number = DragValue::new(&mut value).speed(step).update_while_editing(false);
                    let number = number.suffix(format!(" {}", it.unit).trim_end());
                    let number = number.custom_formatter(|value, _| rounded(value, 4).to_string());
                    ui.add(if it.whole { number.fixed_decimals(0) } else { number });
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(&it.label).truncate());
                    });
                });
            });
            ui.spacing_mut().slider_width = ui.available_width();
            let slider = Slider::new(&mut value, it.range.clone()).clamping(SliderClamping::Edits);
            let slider = slider.logarithmic(it.logarithmic).show_value(false);
            let response = ui.add(if it.whole { slider.integer() } else { slider });
            name_slider(&response, &it.label, value.into());
            changes.extend((value != it.value).then_some((&it.label, value)));
        }
        let mut result = changes.iter().try_for_each(|&(label, it)| self.session.tune(label, it));
        if !self.session.tuning().is_empty() && ui.button("Undo the tuning").clicked() {
            result = self.session.undo_tuning();
        }
        if let Err(error) = result {
            self.notice.say(ui.ctx(), error.to_string());
        }
    }

    fn overlay_switches(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for overlay in Overlay::ALL {
                let shown = &mut self.overlays.shown;
                if overlays::applies(overlay, self.session.scene.world())
                    && toggle(ui, shown.contains(&overlay), overlays::name_of(overlay)).clicked()
                    && !shown.remove(&overlay)
                {
                    shown.insert(overlay);
                }
            }
        });
    }

    fn files(&mut self, ui: &mut Ui) {
        ui.weak("Drop a level or a scene file on the window to play it.");
        for (saved, label) in [(Saved::Scene, "Save scene"), (Saved::Recording, "Save inputs")] {
            let Panel { scene_file, recording_file, asked_about, .. } = &mut self.panel;
            let name = if saved == Saved::Scene { scene_file } else { recording_file };
            let is_asked = asked_about.as_ref() == Some(name);
            let row = ui.horizontal(|ui| {
                let button = Button::new(if is_asked { "Replace it" } else { label });
                let button = ui.add(button.selected(is_asked).min_size((100.0, 0.0).into()));
                let field = TextEdit::singleline(name).desired_width(f32::INFINITY).margin(5.0);
                ui.add(field).labelled_by(button.id);
                button.clicked()
            });
            if row.inner {
                let ending = if saved == Saved::Scene { ".toml" } else { ".csv" };
                *name = name.trim().to_owned();
                if !name.to_lowercase().ends_with(ending) {
                    name.push_str(ending);
                }
                let name = name.clone();
                match self.save(saved, name, is_asked) {
                    Ok(news) => self.notice.say(ui.ctx(), news),
                    Err(error) => self.notice.complain(format!("{error:#}")),
                }
            }
        }
    }

    /// Gives what to tell the user.
    fn save(&mut self, saved: Saved, name: String, may_replace: bool) -> Result<String> {
        let (scene, path) = (&self.session.scene, Path::new(&name));
        self.panel.asked_about = None;
        let is_source = is_among(path, scene.files());
        ensure!(saved == Saved::Scene || !is_source, "{name}: the scene is read from this file");
        if !may_replace && self.host.has_file(path) {
            return Ok(format!("{} exists already.", self.panel.asked_about.insert(name)));
        }
        let (text, remark) = match saved {
            Saved::Scene if is_source => (
                scene.to_toml(path),
                "Inputs from before it is opened again fit its old text.".into(),
            ),
            Saved::Scene => {
                (scene.to_toml(path), "It has the sliders, and no painted tiles.".into())
            }
            Saved::Recording => {
                let (tick, hash) = (scene.world().ticks(), scene.state_hash());
                let remark = format!("It ends at step {tick}, on the hash {hash:016x}.");
                (scene.recording().unwrap_or_default().to_csv(), remark)
            }
        };
        Ok(format!("Saved {}\n{remark}", self.host.save(path, &text)?))
    }
}
