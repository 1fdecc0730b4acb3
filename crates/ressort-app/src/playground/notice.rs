//! A message over the picture. News fades; an error stays until it is mended or dismissed.

use super::theme::{self, ALARM, LIT};
use eframe::egui::{Align2, Area, Context, Id, Order, Rect, Stroke, vec2};

const NEWS_SECONDS: f64 = 4.0;

#[derive(Default)]
pub struct Notice {
    text: String,
    /// When it fades. An error does not.
    until: Option<f64>,
}

impl Notice {
    pub fn say(&mut self, ctx: &Context, text: String) {
        *self = Self { text, until: Some(ctx.time() + NEWS_SECONDS) };
    }

    pub fn complain(&mut self, text: String) {
        *self = Self { text, until: None };
    }

    pub fn show(&mut self, ctx: &Context, stage: Rect) {
        if self.text.is_empty() || self.until.is_some_and(|until| ctx.time() > until) {
            return;
        }
        let area = Area::new(Id::unique("notice").with(&self.text)).order(Order::Foreground);
        let area = area.pivot(Align2::CENTER_TOP).fixed_pos(stage.center_top() + vec2(0.0, 46.0));
        area.interactable(self.until.is_none()).show(ctx, |ui| {
            ui.set_max_width((stage.width() - 48.0).clamp(100.0, 640.0));
            let rim = Stroke::new(1.5, if self.until.is_some() { LIT } else { ALARM });
            theme::inset().stroke(rim).show(ui, |ui| {
                ui.label(&self.text);
                if self.until.is_none() && ui.button("Dismiss").clicked() {
                    self.text.clear();
                }
            });
        });
    }
}
