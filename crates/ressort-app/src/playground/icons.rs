//! Buttons that show a sign in place of their name. The fonts have no such signs.

use super::theme::TEXT;
use eframe::egui::{Button, Pos2, Response, Role, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    Step,
    StepBack,
    Reset,
}

pub fn button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let response = ui.add(Button::new("").min_size(vec2(34.0, 28.0)));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let place = |(x, y): (f32, f32)| response.rect.center() + vec2(x, y);
    let filled = |corners: &[(f32, f32)]| {
        Shape::convex_polygon(corners.iter().copied().map(place).collect(), TEXT, Stroke::NONE)
    };
    let line = |points: Vec<Pos2>| Shape::line(points, Stroke::new(2.4, TEXT));
    let bar = |x: f32| line(vec![place((x, -6.0)), place((x, 6.0))]);
    let shapes = match icon {
        Icon::Play => vec![filled(&[(-4.5, -7.0), (7.0, 0.0), (-4.5, 7.0)])],
        Icon::Pause => vec![bar(-3.0), bar(3.0)],
        Icon::Step => vec![filled(&[(-6.0, -6.0), (3.0, 0.0), (-6.0, 6.0)]), bar(5.0)],
        Icon::StepBack => vec![filled(&[(6.0, -6.0), (6.0, 6.0), (-3.0, 0.0)]), bar(-5.0)],
        Icon::Reset => {
            let spokes = (0..16_u8).map(|at| Vec2::angled(-2.2 + 0.32 * f32::from(at)) * 6.0);
            let arc = line(spokes.map(|spoke| response.rect.center() + spoke).collect());
            vec![arc, filled(&[(-7.0, -8.5), (-0.5, -1.5), (-7.5, -1.0)])]
        }
    };
    ui.painter().extend(shapes);
    response
}
