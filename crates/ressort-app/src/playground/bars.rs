//! The bars above and below the picture.

use super::Playground;
use super::hands::Mode;
use super::icons::{self, Icon};
use super::keys::{Action, offers};
use eframe::egui::{
    Align, Align2, Area, Button, Id, Label, Layout, Order, Rect, Response, RichText, Slider, Ui,
};
use ressort_scene::{Control, Tool};

const SPEEDS: [(f64, &str); 4] = [(1.0, "1×"), (0.5, "½×"), (0.25, "¼×"), (0.1, "0.1×")];

const MODES: [(Mode, &str, &str); 7] = [
    (Mode::Tool(Tool::Scene), "Use", "What the scene does with a click"),
    (Mode::Right, "Use 2", "What the scene does with a right click"),
    (Mode::Tool(Tool::Grab), "Grab", "Drag a body"),
    (Mode::Tool(Tool::Cut), "Cut", "Cut ropes, cloth and springs"),
    (Mode::Tool(Tool::Paint), "Paint", "Paint solid tiles"),
    (Mode::Tool(Tool::Erase), "Erase", "Erase tiles"),
    (Mode::Look, "Look", "Drag to pan, click to select"),
];

pub fn toggle(ui: &mut Ui, is_on: bool, name: &str) -> Response {
    ui.add(Button::new(name).selected(is_on))
}

impl Playground {
    pub(super) fn top_bar(&mut self, ui: &mut Ui, is_narrow: bool) {
        ui.horizontal(|ui| {
            self.bind(ui.button("Scenes"), Action::Gallery, "Choose a scene");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.bind(toggle(ui, self.panel.is_open, "Panel"), Action::Panel, "Show the panel");
                let plots = toggle(ui, self.session.history.keeps_samples, "Plots");
                self.bind(plots, Action::Plots, "Plot energy and motion");
                if !is_narrow {
                    ui.add_space(14.0);
                    self.tools(ui);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add_space(4.0);
                    let title = RichText::new(&self.session.scene.about().title).heading();
                    ui.add(Label::new(title).truncate());
                });
            });
        });
        if is_narrow {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                ui.spacing_mut().button_padding.x = 8.0;
                self.tools(ui);
            });
        }
    }

    fn tools(&mut self, ui: &mut Ui) {
        let mut modes = MODES;
        if ui.layout().prefer_right_to_left() {
            modes.reverse();
        }
        for (mode, name, meaning) in modes {
            let is_offered = match mode {
                Mode::Tool(Tool::Scene) => offers(self.session.scene.about(), Control::LeftClick),
                Mode::Right => offers(self.session.scene.about(), Control::RightClick),
                _ => true,
            };
            if is_offered
                && toggle(ui, self.hands.mode == mode, name).on_hover_text(meaning).clicked()
            {
                self.hands.mode = mode;
            }
        }
    }

    pub(super) fn bottom_bar(&mut self, ui: &mut Ui, is_narrow: bool) {
        ui.horizontal(|ui| {
            let (icon, name) =
                if self.session.paused { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
            let buttons = [
                (Icon::Reset, "Reset", Action::Reset),
                (Icon::StepBack, "Step back", Action::StepBack),
                (icon, name, Action::Pause),
                (Icon::Step, "Step", Action::Step),
            ];
            for (icon, name, action) in buttons {
                if !is_narrow || action != Action::StepBack {
                    self.bind(icons::button(ui, icon, name), action, name);
                }
            }
            let at = SPEEDS.iter().position(|it| it.0 == self.session.speed).unwrap_or(0);
            let speed = Button::new(SPEEDS[at].1).selected(at > 0).min_size((48.0, 0.0).into());
            if ui.add(speed).on_hover_text("Slow motion").clicked() {
                self.session.speed = SPEEDS[(at + 1) % SPEEDS.len()].0;
            }
            ui.add_space(4.0);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.timeline(ui));
        });
    }

    fn timeline(&mut self, ui: &mut Ui) {
        let world = self.session.scene.world();
        let (mut tick, seconds) = (world.ticks(), world.ticks() as f64 / world.rate());
        ui.monospace(format!("{seconds:6.2} s"));
        ui.spacing_mut().slider_width = ui.available_width().max(0.0);
        let slider = Slider::new(&mut tick, self.session.reachable()).show_value(false);
        let response = ui.add(slider.smart_aim(false));
        super::panel::name_slider(&response, "Timeline", tick as f64);
        if response.changed() || response.drag_started() {
            self.session.seek(tick);
        }
    }

    /// In the upper right corner of the picture.
    pub(super) fn camera_buttons(&mut self, ui: &mut Ui, stage: Rect) {
        let area = Area::new(Id::unique("camera")).pivot(Align2::RIGHT_TOP).order(Order::Middle);
        area.fixed_pos(stage.shrink(8.0).right_top()).show(ui.ctx(), |ui| {
            ui.set_opacity(if ui.ui_contains_pointer() { 1.0 } else { 0.8 });
            ui.horizontal(|ui| {
                let follow = toggle(ui, self.view.is_following(&self.session.scene), "Follow");
                self.bind(follow, Action::Follow, "Follow the selected body");
                self.bind(ui.button("Fit"), Action::Fit, "Back to the scene's own view");
            });
        });
    }

    /// Has a button do what a shortcut does, and say so.
    fn bind(&mut self, button: Response, action: Action, meaning: &str) {
        if button.on_hover_text(format!("{meaning} ({})", action.key_name())).clicked() {
            self.act(action);
        }
    }
}
