//! Paints a draw list into pixels.

use crate::paint::{Surface, paint};
use anyhow::{Context, Result};
use ressort::{Camera, Color, DrawList, UVec2, Vec2};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

/// The shades in the rim of a disc. More cannot be seen, and would crowd a GIF's palette.
const RIM_SHADES: f32 = 8.0;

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
        paint(list, camera, self);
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
}

impl Surface for Canvas {
    fn fill_box(&mut self, min: Vec2, max: Vec2, color: Color) {
        self.each_pixel(min, max, |_, pixel| blend(pixel, color, 1.0));
    }

    fn fill_polygon(&mut self, corners: &[Vec2], color: Color) {
        if let Some(path) = path_through(corners) {
            let unmoved = Transform::identity();
            self.pixmap.fill_path(&path, &ink(color), FillRule::Winding, unmoved, None);
        }
    }

    /// By hand, since building and filling a path for each of a million discs is far slower.
    fn fill_disc(&mut self, centre: Vec2, reach: f32, color: Color) {
        self.each_pixel((centre - reach).round(), (centre + reach).round(), |at, pixel| {
            let cover = (reach - at.distance(centre)).clamp(0.0, 1.0);
            blend(pixel, color, f32::from((cover * RIM_SHADES + 0.5) as u8) / RIM_SHADES);
        });
    }

    fn stroke(&mut self, chain: &[Vec2], width: f32, color: Color) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = path_through(chain) {
            self.pixmap.stroke_path(&path, &ink(color), &stroke, Transform::identity(), None);
        }
    }
}

fn path_through(points: &[Vec2]) -> Option<Path> {
    let (first, mut path) = (points.first()?, PathBuilder::new());
    path.move_to(first.x, first.y);
    points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
    path.finish()
}

fn blend(pixel: &mut [u8; 4], Color(color): Color, cover: f32) {
    let alpha = (cover * f32::from(color[3])) as u32;
    for (under, over) in pixel[..3].iter_mut().zip(color) {
        *under = ((u32::from(over) * alpha + u32::from(*under) * (255 - alpha) + 127) / 255) as u8;
    }
}

fn ink(Color([red, green, blue, alpha]): Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}
