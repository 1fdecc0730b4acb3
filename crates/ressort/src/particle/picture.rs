//! How particles, links and soft bodies are drawn.

use super::link::{Anchor, Entry, LinkKind};
use super::{Particles, SoftKind};
use crate::draw::{Color, DrawLayer};
use crate::geometry::Bounds;
use glam::Vec2;

/// The turns in the coil that stands for a spring.
const TURNS: u16 = 8;

fn usual_color(kind: SoftKind) -> Color {
    match kind {
        SoftKind::Rope | SoftKind::Bridge => Color::ROPE,
        SoftKind::Cloth => Color::AGENT,
        SoftKind::Lattice => Color::CALM,
        SoftKind::Blob => Color::BLOB,
        SoftKind::Shaped => Color::CRATE,
    }
}

fn polygon(layer: &mut DrawLayer, points: impl IntoIterator<Item = Vec2>, color: Color) {
    let start = layer.points.len();
    layer.points.extend(points);
    layer.polygons.push((start..layer.points.len(), color));
}

impl Particles {
    /// `locate` finds an anchor that is not a particle.
    pub fn draw(
        &self,
        layer: &mut DrawLayer,
        view: &Bounds,
        blend: f32,
        locate: impl Fn(Anchor) -> Option<Vec2>,
    ) {
        let (min, max) = (view.min.as_vec2(), view.max.as_vec2());
        let shows = |least: Vec2, most: Vec2| (most.cmpge(min) & least.cmple(max)).all();
        for (soft, (_, body)) in self.softs.all.iter().zip(self.soft_bodies()) {
            let Color([r, g, b, a]) = soft.form.color.unwrap_or(usual_color(soft.form.kind));
            // A lattice shows its springs.
            let alpha = if soft.form.kind == SoftKind::Lattice { a / 3 } else { a };
            let start = layer.points.len();
            polygon(layer, body.blended_outline(blend), Color([r, g, b, alpha]));
            if !Bounds::of_points(layer.points[start..].iter().map(|it| it.as_dvec2())).meets(view)
            {
                layer.polygons.pop();
                layer.points.truncate(start);
            }
        }
        for link in self.links.all() {
            let place = |slot| self.at_slot(slot).blended_position(blend);
            let a = place(link.ends[0]);
            if let Some(b) = link.style.anchor.map_or_else(|| Some(place(link.ends[1])), &locate)
                && shows(a.min(b), a.max(b))
            {
                self.draw_link(layer, link, a, b);
            }
        }
        for (index, particle) in self.all().enumerate() {
            let (at, radius) = (particle.blended_position(blend), particle.radius());
            if shows(at - radius, at + radius) {
                let body = self.soft_of(index).and_then(|id| self.soft_body(id).ok());
                let usual = match body.map(|body| body.kind()) {
                    None => Color::PARTICLE,
                    Some(kind @ (SoftKind::Rope | SoftKind::Bridge)) => usual_color(kind),
                    Some(_) => continue,
                };
                layer.discs.push((at, radius, particle.material().color.unwrap_or(usual)));
            }
        }
    }

    fn draw_link(&self, layer: &mut DrawLayer, link: Entry, a: Vec2, b: Vec2) {
        let (def, across) = (&link.style.def, (b - a).perp().normalize_or_zero());
        let body = link.style.body.and_then(|id| self.softs.handles.index(id).ok());
        let body = body.map(|index| &self.softs.all[index]);
        let usual =
            body.map_or(Color::LINK, |it| it.form.color.unwrap_or(usual_color(it.form.kind)));
        let color = def.color.unwrap_or(usual);
        let closed = body.is_some_and(|body| body.is_closed());
        let filled = closed && body.is_some_and(|body| body.form.kind != SoftKind::Lattice);
        if filled || (def.kind == LinkKind::Strut && def.stiffness.is_none()) || a == b {
            return;
        }
        if def.solid && !closed {
            let [from, to] = link.ends.map(|end| self.at_slot(end).radius());
            let half = across * from.min(to);
            polygon(layer, [a - half, b - half, b + half, a + half], color);
        } else if body.is_none() && def.kind == LinkKind::Rod && def.stiffness.is_some() {
            let half = across * (0.07 * link.length);
            let point = |at: u16| match at {
                0 => a,
                _ if at == 2 * TURNS + 1 => b,
                _ => {
                    let share = (f32::from(at) + 1.0) / f32::from(2 * TURNS + 3);
                    a + (b - a) * share + if at.is_multiple_of(2) { half } else { -half }
                }
            };
            layer.lines.extend((0..=2 * TURNS).map(|at| (point(at), point(at + 1), color)));
        } else {
            layer.lines.push((a, b, color));
        }
    }
}
