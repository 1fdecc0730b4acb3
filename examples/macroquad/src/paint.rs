//! Paints a draw list with macroquad.

use macroquad::prelude::*;
use ressort::{Camera, DrawList};

pub fn paint(list: &DrawList, camera: &Camera) {
    // Macroquad has another version of glam, so vectors cross as arrays.
    let at = |point: ressort::Vec2| Vec2::from(camera.to_screen(point).to_array());
    clear_background(ressort::Color::BACKGROUND.0.into());
    for layer in list.layers() {
        for (rect, color) in &layer.boxes {
            let (corner, size) = (at(rect.min), rect.size * camera.zoom());
            draw_rectangle(corner.x, corner.y, size.x, size.y, color.0.into());
        }
        for ([a, b, c], color) in layer.triangles() {
            draw_triangle(at(a), at(b), at(c), color.0.into());
        }
        for &(centre, radius, color) in &layer.discs {
            draw_circle(at(centre).x, at(centre).y, radius * camera.zoom(), color.0.into());
        }
        for (from, to, color) in layer.strokes(4.0) {
            draw_line(at(from).x, at(from).y, at(to).x, at(to).y, 2.0, color.0.into());
        }
    }
}
