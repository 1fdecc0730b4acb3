//! The playground: one interface for the desktop and the browser. All that differs between the two
//! is in `host`.

mod bars;
mod bodies;
mod energy;
mod gallery;
mod hands;
mod history;
pub mod host;
mod icons;
mod keys;
mod mesh;
mod notice;
mod overlays;
mod pad;
mod panel;
mod plots;
mod session;
mod theme;
mod timeline;
mod view;

use crate::paint::{ring, ring_small_player};
use eframe::egui::{self, Align, Align2, Context, FontId, Frame, Key, Layout, Sense, Shape, Ui};
use gallery::Gallery;
use hands::{Hands, Stage};
use host::{Host, News};
use keys::Action;
use mesh::Mesher;
use notice::Notice;
use overlays::Overlays;
use panel::Panel;
use ressort::{Camera, Color, DrawList, Vec2};
use ressort_scene::{Overlay, Scene};
use session::Session;
use std::time::Duration;
use view::View;

/// In a window narrower than this, in points, the tools get a row of their own.
const NARROW: f32 = 800.0;
const PANEL_WIDTH: f32 = 310.0;
/// In an upright window the panel lies below the picture, and takes this share of the height.
const PANEL_SHARE: f32 = 0.36;
/// How often a paused playground looks for news.
const IDLE: Duration = Duration::from_millis(250);

/// A scene, with all that it takes to play, tune and study it.
pub struct Playground {
    session: Session,
    view: View,
    hands: Hands,
    overlays: Overlays,
    panel: Panel,
    gallery: Gallery,
    notice: Notice,
    host: Host,
    list: DrawList,
    /// Made in the first frame, which brings the context.
    mesher: Option<Mesher>,
    magnification: f32,
}

impl Playground {
    /// Plays a scene. On a desktop it is read again whenever one of its files is saved.
    pub fn new(scene: Scene) -> Self {
        Self {
            view: View::new(),
            hands: Hands::new(&scene),
            overlays: Overlays::new(&scene),
            panel: Panel::new(&scene, true),
            gallery: Gallery::new(),
            notice: Notice::default(),
            host: Host::new(&scene),
            list: DrawList::default(),
            mesher: None,
            magnification: 1.0,
            session: Session::new(scene),
        }
    }

    /// The scene that is being played.
    #[doc(hidden)]
    pub fn scene(&self) -> &Scene {
        &self.session.scene
    }

    /// The camera, whose pixels count from the corner of the picture.
    #[doc(hidden)]
    pub fn camera(&self) -> &Camera {
        &self.view.camera
    }

    /// What the last frame showed of the scene, overlays included.
    #[doc(hidden)]
    pub fn picture(&self) -> &DrawList {
        &self.list
    }

    /// Plays and shows one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let Some(mut mesher) = self.mesher.take() else {
            // Fonts and styles hold from the next frame on.
            theme::install(&ctx);
            self.mesher = Some(Mesher::new(&ctx));
            return ctx.request_repaint();
        };
        self.magnify(&ctx);
        self.take_news(&ctx);
        if self.gallery.is_open {
            self.show_gallery(ui, &mut mesher);
        } else {
            self.show_scene(ui, &mut mesher);
        }
        self.mesher = Some(mesher);
        ctx.request_repaint_after(IDLE);
    }

    fn show_gallery(&mut self, ui: &mut Ui, mesher: &mut Mesher) {
        let mut leaves = ui.input(|it| it.key_pressed(Key::Escape) || it.key_pressed(Key::G));
        egui::Panel::top("gallery bar").frame(theme::bar()).show(ui, |ui| {
            ui.horizontal(|ui| {
                leaves |= ui.button("Back").clicked();
                ui.add_space(4.0);
                ui.heading("Scenes");
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.weak("ressort"));
            });
        });
        let chosen = egui::CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::NIGHT))
            .show(ui, |ui| self.gallery.show(ui, self.session.scene.name(), mesher));
        self.gallery.is_open = !leaves;
        if let Some(scene) = chosen.inner.as_deref().and_then(Scene::built_in) {
            self.host.chose(&scene);
            self.open(scene);
        }
    }

    fn show_scene(&mut self, ui: &mut Ui, mesher: &mut Mesher) {
        let window = ui.available_size();
        let is_narrow = window.x < NARROW;
        egui::Panel::top("top").frame(theme::bar()).show(ui, |ui| self.top_bar(ui, is_narrow));
        let panel = match window.x < window.y {
            true => egui::Panel::bottom("panel below").exact_size(PANEL_SHARE * window.y),
            false => egui::Panel::right("panel").exact_size(PANEL_WIDTH.min(0.4 * window.x)),
        };
        // A phone has no room for both.
        if self.panel.is_open && !(is_narrow && self.session.history.keeps_samples) {
            let panel = panel.resizable(false).frame(Frame::new().fill(theme::PANEL));
            panel.show(ui, |ui| self.side_panel(ui));
        }
        let bottom = egui::Panel::bottom("bottom").frame(theme::bar());
        bottom.show(ui, |ui| self.bottom_bar(ui, is_narrow));
        if self.session.history.keeps_samples {
            let strip = egui::Panel::bottom("plots").frame(theme::bar()).resizable(false);
            let rows = if window.x < window.y { 1.6 } else { 1.0 };
            let strip = strip.exact_size((rows * plots::ROW_HEIGHT).min(PANEL_SHARE * window.y));
            strip.show(ui, |ui| plots::plots(ui, &self.session));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| self.stage(ui, mesher, is_narrow));
    }

    fn stage(&mut self, ui: &mut Ui, mesher: &mut Mesher, is_narrow: bool) {
        // It takes no focus, or the arrow keys would move that.
        let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "World"));
        let (whole, scale) = (response.rect, ui.pixels_per_point());
        let (seconds, has_pad) = ui.input(|it| (it.stable_dt, it.has_touch_screen() || is_narrow));

        let Self { session, view, .. } = self;
        let actions =
            self.hands.read(&mut Stage { ui, response: &response, session, view }, has_pad);
        actions.into_iter().for_each(|action| self.act(action));
        self.session.history.keeps_trails = self.overlays.shown.contains(&Overlay::Trails);
        self.session.advance(seconds, self.hands.held(&self.session.scene, &self.view));

        // An upright window has room to keep the thumbs off the picture.
        let is_upright = ui.ctx().content_rect().aspect_ratio() < 1.0;
        let rect = whole.with_max_y(whole.max.y - f32::from(is_upright) * self.hands.pad.height());
        let (pixels, camera) = (Vec2::new(rect.width(), rect.height()), self.view.camera.centre());
        // A window with no room for the picture keeps the camera as it was.
        _ = self.view.update(&self.session, (pixels * scale).round(), seconds);
        if !self.session.paused || camera != self.view.camera.centre() {
            ui.ctx().request_repaint();
        }

        self.draw();
        ui.painter().rect_filled(whole, 0, theme::PANEL);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0, theme::NIGHT);
        painter.add(Shape::Mesh(mesher.mesh(&self.list, &self.view.camera, rect.min, scale)));
        self.hands.paint_pad(ui, &self.session.scene, whole);
        if ui.input(|it| !it.raw.hovered_files.is_empty()) {
            painter.rect_filled(rect, 0, theme::NIGHT.gamma_multiply(0.8));
            let (text, font) = ("Drop a level or a scene", FontId::proportional(28.0));
            painter.text(rect.center(), Align2::CENTER_CENTER, text, font, theme::ACCENT);
        }
        self.camera_buttons(ui, rect);
        self.notice.show(ui.ctx(), rect);
    }

    fn draw(&mut self) {
        let (camera, list) = (&self.view.camera, &mut self.list);
        self.session.scene.draw(list, Some(camera.view()));
        self.overlays.draw(&mut self.session, camera, list);
        let Session { scene, history, .. } = &self.session;
        ring_small_player(scene, camera, &mut list.overlay);
        // The body that is selected from the start is marked only when it is plotted.
        let is_marked = |&it: &_| history.keeps_samples || Some(it) != bodies::named(scene).next();
        let marked = history.selected.filter(is_marked);
        if let Some(it) = marked.and_then(|body| bodies::motion(scene.world(), body)) {
            let radius = it.radius + 0.008 * camera.view().size.max_element();
            ring(&mut list.overlay, it.drawn_at, radius, Color::MARK);
        }
    }

    fn act(&mut self, action: Action) {
        let Self { session, view, .. } = self;
        match action {
            Action::Pause => session.paused = !session.paused,
            Action::Step => session.step(self.hands.held(&session.scene, view)),
            Action::StepBack => session.step_back(),
            Action::Reset => session.reset(),
            Action::Follow => view.set_following(!view.is_following(&session.scene)),
            Action::Fit => *view = View::new(),
            Action::Gallery => {
                self.gallery.is_open = true;
                self.hands.let_go();
            }
            Action::Panel => self.panel.is_open = !self.panel.is_open,
            Action::Plots => session.history.keeps_samples = !session.history.keeps_samples,
        }
    }

    fn open(&mut self, scene: Scene) {
        (self.view, self.hands) = (View::new(), Hands::new(&scene));
        (self.overlays, self.panel) =
            (Overlays::new(&scene), Panel::new(&scene, self.panel.is_open));
        (self.notice, self.gallery.is_open) = (Notice::default(), false);
        let is_plotted = self.session.history.keeps_samples;
        self.session = Session::new(scene);
        self.session.history.keeps_samples = is_plotted;
    }

    fn take_news(&mut self, ctx: &Context) {
        match self.host.news(ctx, &self.session.scene) {
            Some(News::Opened(scene)) => self.open(scene),
            Some(News::Reloaded(scene)) => {
                self.notice.say(ctx, format!("Reloaded {}", scene.name()));
                self.overlays = Overlays::showing(self.overlays.shown.clone());
                self.view.reframe();
                self.session = self.session.carried_to(scene);
            }
            Some(News::Failed(error)) => {
                self.notice.complain(format!("{error:#}"));
                self.gallery.is_open = false;
            }
            None => {}
        }
    }

    /// Only when the window calls for another size, so that the user's own zoom lasts.
    fn magnify(&mut self, ctx: &Context) {
        let wanted = theme::magnification(ctx.content_rect().size() * ctx.zoom_factor());
        if wanted != std::mem::replace(&mut self.magnification, wanted) {
            ctx.set_zoom_factor(wanted);
        }
    }
}

impl eframe::App for Playground {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::NIGHT.to_normalized_gamma_f32()
    }
}
