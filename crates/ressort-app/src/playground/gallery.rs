//! The gallery: a card for each built-in scene, by theme.

use super::mesh::Mesher;
use super::theme::{self, ACCENT, FAINT, NIGHT, PANEL, WIDGET};
use super::{bodies, keys};
use eframe::egui::{
    Align, CursorIcon, Frame, Layout, Rect, RichText, Role, ScrollArea, Sense, Shape, Stroke,
    StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};
use ressort::{Camera, DrawList, Vec2};
use ressort_scene::{About, Scene};
use std::collections::HashMap;

const CARD_WIDTH: f32 = 290.0;
const GAP: f32 = 14.0;
/// The height of a picture, as a share of its width.
const PICTURE_SHAPE: f32 = 9.0 / 16.0;
/// A picture is taken a third of the way through the scene, or after this many ticks of one body.
const WORK: u64 = 300_000;
const MOST_DISCS: usize = 20_000;

pub struct Gallery {
    pub is_open: bool,
    scenes: Vec<About>,
    /// They are taken one in a frame, as their cards come into view.
    pictures: HashMap<String, Option<Picture>>,
    has_taken_one: bool,
}

struct Picture {
    list: DrawList,
    camera: Camera,
}

impl Picture {
    fn take(name: &str) -> Option<Self> {
        let mut scene = Scene::built_in(name)?;
        let size = bodies::count(scene.world()) + scene.world().links().len();
        for _ in 0..(scene.steps() / 3).min(WORK / (size as u64 + 500)) {
            scene.step();
        }
        let camera = scene.camera(Vec2::new(1.0, PICTURE_SHAPE) * CARD_WIDTH).ok()?;
        let mut list = DrawList::default();
        scene.draw(&mut list, Some(camera.view()));
        let discs = &mut list.particles.discs;
        *discs = discs.iter().copied().step_by(discs.len().div_ceil(MOST_DISCS).max(1)).collect();
        Some(Self { list, camera })
    }

    fn paint(&mut self, ui: &Ui, rect: Rect, mesher: &mut Mesher) -> ressort::Result<()> {
        let (view, scale) = (self.camera.view(), ui.pixels_per_point());
        self.camera.resize(Vec2::new(rect.width(), rect.height()) * scale)?;
        self.camera.set_zoom(self.camera.size().x / view.size.x)?;
        ui.painter_at(rect).add(Shape::Mesh(mesher.mesh(
            &self.list,
            &self.camera,
            rect.min,
            scale,
        )));
        Ok(())
    }
}

impl Gallery {
    pub fn new() -> Self {
        let scenes = Scene::gallery();
        Self { is_open: false, scenes, pictures: HashMap::new(), has_taken_one: false }
    }

    /// Gives the name of the scene that is chosen.
    pub fn show(&mut self, ui: &mut Ui, playing: &str, mesher: &mut Mesher) -> Option<String> {
        self.has_taken_one = false;
        let mut chosen = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(GAP).show(ui, |ui| {
                let columns = ((ui.available_width() + GAP) / (CARD_WIDTH + GAP)).max(1.0) as usize;
                for of_theme in self.scenes.clone().chunk_by(|one, next| one.theme == next.theme) {
                    ui.label(theme::caption(&of_theme[0].theme).size(16.0));
                    let columns = if of_theme.len() == 1 { 1 } else { columns };
                    for row in of_theme.chunks(columns) {
                        chosen = chosen.take().or(self.row(ui, row, columns, playing, mesher));
                        ui.add_space(GAP - ui.spacing().item_spacing.y);
                    }
                    ui.add_space(GAP / 2.0);
                }
            });
        });
        chosen
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        row: &[About],
        columns: usize,
        playing: &str,
        mesher: &mut Mesher,
    ) -> Option<String> {
        let pitch = (ui.available_width() + GAP) / columns as f32;
        let corner = ui.cursor().min;
        // The cards of a row are as tall as the tallest, which is known only afterward.
        let cards = row.iter().enumerate().map(|(column, about)| {
            let backdrop = ui.painter().add(Shape::Noop);
            let corner = corner + vec2(column as f32 * pitch, 0.0);
            let space = Rect::from_min_size(corner, vec2(pitch - GAP, f32::INFINITY));
            let builder = UiBuilder::new().max_rect(space).layout(Layout::top_down(Align::Min));
            let mut card = ui.new_child(builder.id_salt(&about.name));
            Frame::new().inner_margin(10).show(&mut card, |ui| self.card(ui, about, mesher));
            (about, backdrop, card.min_rect())
        });
        let cards: Vec<_> = cards.collect();
        let bottom = cards.iter().map(|it| it.2.bottom()).fold(corner.y, f32::max);
        let mut chosen = None;
        for (about, backdrop, rect) in cards {
            let rect = rect.with_max_y(bottom);
            let card = ui.allocate_rect(rect, Sense::click());
            card.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, format!("Open {}", about.name))
            });
            let fill = if card.hovered() || card.has_focus() { WIDGET } else { PANEL };
            ui.painter().set(backdrop, Shape::rect_filled(rect, 10, fill));
            if about.name == playing {
                ui.painter().rect_stroke(rect, 10, Stroke::new(1.5, ACCENT), StrokeKind::Inside);
            }
            if card.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                chosen = Some(about.name.clone());
            }
        }
        chosen
    }

    /// A wide card has its words beside its picture.
    fn card(&mut self, ui: &mut Ui, about: &About, mesher: &mut Mesher) {
        let width = ui.available_width();
        ui.set_width(width);
        if width < 2.0 * CARD_WIDTH {
            self.picture(ui, about, width, mesher);
            return words(ui, about);
        }
        ui.horizontal_top(|ui| {
            self.picture(ui, about, (width / 2.0).min(1.25 * CARD_WIDTH), mesher);
            ui.add_space(GAP);
            ui.vertical(|ui| words(ui, about));
        });
    }

    fn picture(&mut self, ui: &mut Ui, about: &About, width: f32, mesher: &mut Mesher) {
        let (_, rect) = ui.allocate_space(vec2(1.0, PICTURE_SHAPE) * width);
        if ui.is_rect_visible(rect) {
            ui.painter().rect_filled(rect, 0, NIGHT);
            if let Some(Some(picture)) = self.pictures.get_mut(&about.name) {
                // A card too small to have pixels has no picture.
                _ = picture.paint(ui, rect, mesher);
            } else if !self.pictures.contains_key(&about.name) && !self.has_taken_one {
                self.pictures.insert(about.name.clone(), Picture::take(&about.name));
                self.has_taken_one = true;
                ui.ctx().request_repaint();
            }
        }
    }
}

fn words(ui: &mut Ui, about: &About) {
    ui.label(RichText::new(&about.title).size(19.0));
    ui.label(&about.description);
    ui.label(RichText::new(&about.law).small().color(ACCENT));
    // Lines break only between controls.
    let controls = about.controls.iter().map(|(control, meaning)| {
        format!("{}: {meaning}", keys::name_of(*control)).replace(' ', "\u{a0}")
    });
    ui.label(RichText::new(controls.collect::<Vec<_>>().join("     ")).small().color(FAINT));
}
