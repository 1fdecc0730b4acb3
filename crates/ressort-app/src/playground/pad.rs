//! A stick and buttons over the picture, for a touch screen.

use super::keys::offers;
use super::theme::{ACCENT, NIGHT, TEXT};
use eframe::egui::{Align2, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use ressort::Input;
use ressort_scene::{About, Control};

const STICK_RADIUS: f32 = 44.0;
const BUTTON_RADIUS: f32 = 32.0;
const MARGIN: f32 = 8.0;
/// The stick is at rest within this share of its radius, and fully over at twice as much.
const SLACK: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Stick,
    Jump,
    Dash,
}

/// The parts that a scene has a use for, each with its centre and radius.
#[derive(Default)]
pub struct Pad(Vec<(Part, Pos2, f32)>);

impl Pad {
    pub fn new(about: &About, stage: Rect) -> Self {
        let stage = stage.shrink(MARGIN);
        let stick = stage.left_bottom() + vec2(1.0, -1.0) * STICK_RADIUS;
        let button = |x, y| stage.right_bottom() - vec2(x, y) * BUTTON_RADIUS;
        let moves = offers(about, Control::MoveX) || offers(about, Control::MoveY);
        let parts = [
            moves.then_some((Part::Stick, stick, STICK_RADIUS)),
            offers(about, Control::Jump).then_some((Part::Jump, button(1.0, 1.6), BUTTON_RADIUS)),
            offers(about, Control::Dash).then_some((Part::Dash, button(3.3, 1.0), BUTTON_RADIUS)),
        ];
        Self(parts.into_iter().flatten().collect())
    }

    /// The height of a strip that would hold it.
    pub fn height(&self) -> f32 {
        if self.0.is_empty() { 0.0 } else { 2.0 * (STICK_RADIUS + MARGIN) }
    }

    pub fn part_at(&self, point: Pos2) -> Option<Part> {
        let mut parts = self.0.iter();
        parts.find(|(_, centre, radius)| centre.distance(point) < 1.15 * radius).map(|it| it.0)
    }

    /// Adds a finger that came down on `part` and is now at `point`.
    pub fn press(&self, input: &mut Input, part: Part, point: Pos2) {
        let Some(&(_, centre, radius)) = self.0.iter().find(|it| it.0 == part) else { return };
        let axis = |way: f32| (way.abs() / (SLACK * radius) - 1.0).clamp(0.0, 1.0) * way.signum();
        match part {
            Part::Stick => {
                (input.x, input.y) = (axis(point.x - centre.x), axis(point.y - centre.y))
            }
            Part::Jump => input.jump = true,
            Part::Dash => input.dash = true,
        }
    }

    pub fn paint(&self, painter: &Painter, input: Input) {
        let (veil, rim) = (NIGHT.gamma_multiply(0.55), Stroke::new(1.5, TEXT.gamma_multiply(0.5)));
        for &(part, centre, radius) in &self.0 {
            painter.circle(centre, radius, veil, rim);
            let (label, is_held) = match part {
                Part::Stick => {
                    let lean = vec2(input.x, input.y);
                    let color = if lean == Vec2::ZERO { rim.color } else { ACCENT };
                    painter.circle_filled(centre + lean * 0.45 * radius, 0.4 * radius, color);
                    continue;
                }
                Part::Jump => ("jump", input.jump),
                Part::Dash => ("dash", input.dash),
            };
            let color = if is_held { ACCENT } else { TEXT };
            painter.text(centre, Align2::CENTER_CENTER, label, FontId::proportional(16.0), color);
        }
    }
}
