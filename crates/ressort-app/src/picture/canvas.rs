//! Paints a draw list into pixels.
//!
//! Level and upright edges are put on whole pixels, since two smoothed edges that meet let the
//! background through as a seam. All other edges are smoothed.

use super::clip;
use anyhow::{Context, Result};
use ressort::{Camera, Color, DrawLayer, DrawList, Rect, UVec2, Vec2};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

/// A pixel is given to one side or the other of an edge here. Tiles often meet at exactly a half,
/// where rounding errors would send the two sides different ways.
const EDGE_THRESHOLD: f32 = 0.5137;
/// The shades in the rim of a disc. More cannot be seen, and would crowd a GIF's palette.
const RIM_SHADES: f32 = 8.0;
/// A disc is never drawn smaller than this many pixels in radius.
const LEAST_RADIUS: f32 = 0.6;
/// Lines widen with the picture, up to this many pixels.
const WIDEST_LINE: f32 = 8.0;

pub struct Canvas {
    /// Opaque everywhere, so its premultiplied colours are plain ones.
    pixmap: Pixmap,
}

impl Canvas {
    pub fn new(size: UVec2) -> Result<Self> {
        Ok(Self { pixmap: Pixmap::new(size.x, size.y).context("the picture has no pixels")? })
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.pixmap.width(), self.pixmap.height())
    }

    /// Red, green, blue and alpha, row after row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.pixmap.data().as_chunks().0
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        Ok(self.pixmap.encode_png()?)
    }

    pub fn paint(&mut self, list: &DrawList, camera: &Camera) {
        self.pixmap.data_mut().as_chunks_mut().0.fill(Color::BACKGROUND.0);
        for layer in list.layers() {
            for &(rect, color) in &layer.boxes {
                let corners = (camera.to_screen(rect.min), camera.to_screen(rect.max()));
                self.fill_box(corners.0.min(corners.1), corners.0.max(corners.1), color);
            }
            for (corners, color) in &layer.polygons {
                let corners = layer.points[corners.clone()].iter();
                self.fill_polygon(corners.map(|&at| camera.to_screen(at)).collect(), *color);
            }
            for &(centre, radius, color) in &layer.discs {
                self.fill_disc(camera.to_screen(centre), radius * camera.zoom(), color);
            }
            self.stroke_lines(layer, camera);
        }
    }

    /// The picture, with a margin in which cut edges are not seen.
    fn surroundings(&self) -> Rect {
        Rect { min: Vec2::ZERO, size: self.size().as_vec2() }.grown(WIDEST_LINE)
    }

    /// Calls `shade` with the centre and the colour of each pixel between two whole corners.
    fn each_pixel(&mut self, min: Vec2, max: Vec2, shade: impl Fn(Vec2, &mut [u8; 4])) {
        let size = self.size();
        let (min, max) = (min.as_uvec2().min(size), max.as_uvec2().min(size));
        let pixels = self.pixmap.data_mut().as_chunks_mut().0;
        for y in min.y..max.y {
            let row = &mut pixels[(y * size.x) as usize..][min.x as usize..max.x as usize];
            for (x, pixel) in (min.x..).zip(row) {
                shade(UVec2::new(x, y).as_vec2() + 0.5, pixel);
            }
        }
    }

    fn fill_box(&mut self, min: Vec2, max: Vec2, color: Color) {
        let min = snapped(min);
        self.each_pixel(min, snapped(max).max(min + 1.0), |_, pixel| blend(pixel, color, 1.0));
    }

    /// By hand, since building and filling a path for each of a million discs is far slower.
    fn fill_disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        let reach = radius.max(LEAST_RADIUS) + 0.5;
        self.each_pixel((centre - reach).round(), (centre + reach).round(), |at, pixel| {
            let cover = (reach - at.distance(centre)).clamp(0.0, 1.0);
            blend(pixel, color, f32::from((cover * RIM_SHADES + 0.5) as u8) / RIM_SHADES);
        });
    }

    fn fill_polygon(&mut self, corners: Vec<Vec2>, color: Color) {
        let corners = clip::polygon(corners, self.surroundings());
        let mut path = PathBuilder::new();
        for (index, &corner) in corners.iter().enumerate() {
            let neighbour = |offset: usize| corners[(index + offset) % corners.len()];
            let squared = corner.cmpeq(neighbour(1)) | corner.cmpeq(neighbour(corners.len() - 1));
            let Vec2 { x, y } = if squared.any() { snapped(corner) } else { corner };
            if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        path.close();
        if let Some(path) = path.finish() {
            let unmoved = Transform::identity();
            self.pixmap.fill_path(&path, &paint(color), FillRule::Winding, unmoved, None);
        }
    }

    fn stroke_lines(&mut self, layer: &DrawLayer, camera: &Camera) {
        let width =
            (self.size().as_vec2().element_product().sqrt() / 400.0).clamp(1.5, WIDEST_LINE);
        let on_screen = |&(a, b, color): &(Vec2, Vec2, Color)| {
            (camera.to_screen(a), camera.to_screen(b), color)
        };
        let arrows = layer.arrows.iter().map(on_screen).flat_map(|(tail, head, color)| {
            let back = (tail - head).clamp_length_max(12.0 * width) / 3.0;
            [tail - head, back + back.perp() * 0.5, back - back.perp() * 0.5]
                .map(|stroke| (head + stroke, head, color))
        });
        let lines = layer.lines.iter().map(on_screen).chain(arrows).filter_map(|(a, b, color)| {
            clip::line(a, b, self.surroundings()).map(|(a, b)| (a, b, color))
        });
        let lines: Vec<_> = lines.collect();
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        // Lines that join are one path, so that their joints are not painted twice.
        for chain in lines.chunk_by(|one, next| one.1 == next.0 && one.2 == next.2) {
            let (start, _, color) = chain[0];
            let mut path = PathBuilder::new();
            path.move_to(start.x, start.y);
            chain.iter().for_each(|(_, end, _)| path.line_to(end.x, end.y));
            if let Some(path) = path.finish() {
                self.pixmap.stroke_path(&path, &paint(color), &stroke, Transform::identity(), None);
            }
        }
    }
}

fn snapped(point: Vec2) -> Vec2 {
    (point + EDGE_THRESHOLD).floor()
}

fn blend(pixel: &mut [u8; 4], Color(color): Color, cover: f32) {
    let alpha = (cover * f32::from(color[3])) as u32;
    for (under, over) in pixel[..3].iter_mut().zip(color) {
        *under = ((u32::from(over) * alpha + u32::from(*under) * (255 - alpha) + 127) / 255) as u8;
    }
}

fn paint(Color([red, green, blue, alpha]): Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}
