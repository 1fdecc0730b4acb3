//! The look of the interface, in the colours of the engine's palette.

use eframe::egui::style::{HandleShape, ScrollStyle, Selection};
use eframe::egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Frame, Margin, RichText,
    Stroke, Style, TextStyle, Theme, Vec2, vec2,
};
use ressort::Color;

pub const ACCENT: Color32 = opaque(Color::CHARACTER);
pub const NIGHT: Color32 = opaque(Color::BACKGROUND);
pub const ALARM: Color32 = opaque(Color::ALARM);
pub const PANEL: Color32 = Color32::from_rgb(0x19, 0x21, 0x47);
pub const WIDGET: Color32 = Color32::from_rgb(0x2a, 0x35, 0x68);
pub const LIT: Color32 = Color32::from_rgb(0x3d, 0x4c, 0x8f);
pub const TEXT: Color32 = Color32::from_rgb(0xee, 0xf1, 0xff);
pub const FAINT: Color32 = Color32::from_rgb(0xaf, 0xb9, 0xe4);

/// The interface grows with a window that is larger than this, as on a projector.
const ROOMY: Vec2 = vec2(1440.0, 810.0);

const fn opaque(Color([red, green, blue, _]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn color32(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn install(ctx: &Context) {
    // The monospace font has the Greek and the signs that laws are written in.
    let mut fonts = FontDefinitions::default();
    let monospace = fonts.families[&FontFamily::Monospace][0].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().push(monospace);
    ctx.set_fonts(fonts);
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, restyle);
}

fn restyle(style: &mut Style) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(12.5)),
        (TextStyle::Body, FontId::proportional(15.0)),
        (TextStyle::Button, FontId::proportional(15.0)),
        (TextStyle::Heading, FontId::proportional(21.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 6.0), vec2(10.0, 5.0));
    (spacing.interact_size, spacing.slider_rail_height) = (vec2(32.0, 28.0), 5.0);

    // A bar that is always there shows that there is more below.
    spacing.scroll = ScrollStyle { foreground_color: false, ..ScrollStyle::solid() };

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, NIGHT);
    (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, WIDGET), Some(FAINT));
    visuals.selection = Selection { bg_fill: ACCENT, stroke: Stroke::new(1.0, NIGHT) };
    (visuals.slider_trailing_fill, visuals.handle_shape) = (true, HandleShape::Circle);
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    for (look, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, WIDGET),
        (&mut widgets.hovered, LIT),
        (&mut widgets.active, LIT),
        (&mut widgets.open, LIT),
    ] {
        (look.bg_fill, look.weak_bg_fill, look.bg_stroke) = (fill, fill, Stroke::NONE);
        (look.fg_stroke, look.corner_radius) = (Stroke::new(1.5, TEXT), CornerRadius::same(6));
        look.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, WIDGET);
}

/// How much to magnify the interface in a window of this size.
pub fn magnification(window: Vec2) -> f32 {
    ((window / ROOMY).min_elem().clamp(1.0, 3.0) * 8.0).round() / 8.0
}

pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 7))
}

/// A dark box, for what stands apart from the text round it.
pub fn inset() -> Frame {
    Frame::new().fill(NIGHT).corner_radius(6).inner_margin(Margin::symmetric(10, 7))
}

pub fn caption(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).small().color(ACCENT).extra_letter_spacing(1.2)
}
