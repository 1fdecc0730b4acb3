//! Painting on the pixels of a pygame surface, since a call to pygame costs more than a small shape.
//!
//! Boxes and polygons take the pixels whose middles they hold, so that those that meet leave no seam.
//! Discs and lines have smooth edges.

use super::{LEAST_RADIUS, LONGEST_BARB, transform};
use crate::camera::Camera;
use crate::error::{Error, guarded};
use crate::world::World;
use numpy::PyReadwriteArray2;
use pyo3::prelude::*;
use ressort::{Color, DrawLayer, Rect, Vec2};
use std::ops::Range;

/// Tiles often meet at exactly half a pixel, where rounding errors would open a seam.
const ROUNDING: f64 = 0.5137;
/// The inside of a disc of a greater radius is worth filling a row at a time.
const LARGE_RADIUS: f64 = 6.0;
/// The weight with which an ink replaces a pixel.
const FULL: u32 = 256;

/// A colour as a pixel, and its weight.
#[derive(Clone, Copy)]
struct Ink {
    pixel: u32,
    weight: u32,
    /// The bits of a pixel's alpha, if it has any.
    alpha: u32,
}

impl Ink {
    /// Lays it over a pixel of which it covers this share. A share past 0 or 1 counts as that.
    #[inline]
    fn cover(self, pixel: &mut u32, share: f32) {
        self.lay(pixel, (share.clamp(0.0, 1.0) * self.weight as f32) as u32);
    }

    #[inline]
    fn lay(self, pixel: &mut u32, weight: u32) {
        let mixed = mix(*pixel, self.pixel, weight);
        *pixel = if !*pixel & self.alpha == 0 { mixed } else { self.on_glass(*pixel, weight) };
    }

    /// The colour of a pixel that is not opaque counts only as far as it shows.
    #[cold]
    fn on_glass(self, pixel: u32, weight: u32) -> u32 {
        let alpha = mix(pixel, self.pixel, weight) & self.alpha;
        let share = (255 * weight).checked_div(alpha >> self.alpha.trailing_zeros());
        mix(pixel, self.pixel, share.unwrap_or(0).min(FULL)) & !self.alpha | alpha
    }

    fn fill(self, pixels: &mut [u32]) {
        match self.weight {
            FULL => pixels.fill(self.pixel),
            weight => pixels.iter_mut().for_each(|pixel| self.lay(pixel, weight)),
        }
    }
}

/// Mixes two channels with each multiplication.
#[inline]
fn mix(under: u32, over: u32, weight: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    let pair = |under: u32, over: u32| (under & EVEN) * (FULL - weight) + (over & EVEN) * weight;
    (pair(under, over) >> 8 & EVEN) | (pair(under >> 8, over >> 8) & !EVEN)
}

/// The first pixel whose middle is past this coordinate. All below zero are as good as -1.
#[inline]
fn boundary(coordinate: impl Into<f64>) -> i32 {
    (coordinate.into() + (ROUNDING + 1.0)).max(0.0) as i32 - 1
}

/// The pixels that a stretch reaches into, of so many.
#[inline]
fn touched(from: f64, to: f64, count: usize) -> Range<usize> {
    let end = ((to + 1.0) as i32).clamp(0, count as i32);
    (from as i32).clamp(0, end) as usize..end as usize
}

/// The pixels whose middles a stretch holds, of so many.
#[inline]
fn held(from: f64, to: f64, count: usize) -> Range<usize> {
    touched(from + ROUNDING, to + (ROUNDING - 1.0), count)
}

/// The pixels between two boundaries, of so many; and one if they are the same.
#[inline]
fn between(from: i32, to: i32, count: usize) -> Range<usize> {
    let within = |at: i32| at.clamp(0, count as i32) as usize;
    within(from)..within(to.max(from + 1))
}

struct Canvas<'a> {
    rows: Vec<&'a mut [u32]>,
    width: usize,
    /// The bits of a pixel's red, green, blue and alpha.
    masks: [u32; 4],
    /// The row and the column of each place where a polygon's edge crosses the middle of a row.
    crossings: Vec<(u32, i32)>,
}

impl Canvas<'_> {
    fn ink(&self, Color([red, green, blue, opacity]): Color) -> Ink {
        let [r, g, b, alpha] = self.masks;
        let spread = |channel: u8| u32::from_ne_bytes([channel; 4]);
        let pixel = spread(red) & r | spread(green) & g | spread(blue) & b | alpha;
        Ink { pixel, weight: u32::from(opacity) + u32::from(opacity >> 7), alpha }
    }

    fn paint(&mut self, layer: &DrawLayer, line_width: f64) {
        for &(rect, color) in &layer.boxes {
            self.rect(rect, self.ink(color));
        }
        for (corners, color) in &layer.polygons {
            self.polygon(&layer.points[corners.clone()], self.ink(*color));
        }
        for &(centre, radius, color) in &layer.discs {
            self.disc(centre, radius.max(LEAST_RADIUS).into(), self.ink(color));
        }
        for (from, to, color) in layer.strokes(LONGEST_BARB) {
            self.line(from, to, line_width, self.ink(color));
        }
    }

    fn rect(&mut self, rect: Rect, ink: Ink) {
        let columns = between(boundary(rect.min.x), boundary(rect.max().x), self.width);
        let rows = between(boundary(rect.min.y), boundary(rect.max().y), self.rows.len());
        for row in &mut self.rows[rows] {
            ink.fill(&mut row[columns.clone()]);
        }
    }

    fn polygon(&mut self, corners: &[Vec2], ink: Ink) {
        let Some(&last) = corners.last() else { return };
        self.crossings.clear();
        for (a, b) in [&last].into_iter().chain(corners).zip(corners) {
            let [top, bottom] = if a.y < b.y { [a, b] } else { [b, a] }.map(|it| it.as_dvec2());
            let slope = (bottom.x - top.x) / (bottom.y - top.y);
            self.crossings.extend(held(top.y, bottom.y, self.rows.len()).map(|row| {
                (row as u32, boundary(top.x + slope * (row as f64 + 1.0 - ROUNDING - top.y)))
            }));
        }
        self.crossings.sort_unstable();
        for &[(row, from), (_, to)] in self.crossings.as_chunks().0 {
            ink.fill(&mut self.rows[row as usize][between(from, to, self.width)]);
        }
        // One that lies between the middles of two rows still shows.
        if self.crossings.is_empty() {
            let extreme = |pick: fn(Vec2, Vec2) -> Vec2| corners.iter().copied().fold(last, pick);
            let (least, most) = (extreme(Vec2::min), extreme(Vec2::max));
            if boundary(least.y) == boundary(most.y) {
                self.rect(Rect::from_corners(least, most), ink);
            }
        }
    }

    /// Across the rim, a pixel's share falls with the square of its distance, which needs no root.
    fn disc(&mut self, centre: Vec2, radius: f64, ink: Ink) {
        let (centre, outer, inner) = (centre.as_dvec2(), radius + 0.5, radius - 0.5);
        let columns = touched(centre.x - radius, centre.x + radius, self.width);
        let fade = 0.5 / radius;
        for y in touched(centre.y - radius, centre.y + radius, self.rows.len()) {
            let down = y as i32 as f64 + 0.5 - centre.y;
            let room = outer * outer - down * down;
            let shade = |row: &mut [u32], columns: Range<usize>| {
                let mut across = columns.start as i32 as f64 + 0.5 - centre.x;
                for pixel in &mut row[columns] {
                    ink.cover(pixel, ((room - across * across) * fade) as f32);
                    across += 1.0;
                }
            };
            let row = &mut *self.rows[y];
            if radius < LARGE_RADIUS {
                shade(row, columns.clone());
                continue;
            }
            let (wide, narrow) = (room.sqrt(), (inner * inner - down * down).max(0.0).sqrt());
            let rim = touched(centre.x - wide, centre.x + wide, self.width);
            let core = held(centre.x - narrow, centre.x + narrow, self.width);
            let (from, to) =
                (core.start.clamp(rim.start, rim.end), core.end.clamp(rim.start, rim.end));
            shade(row, rim.start..from);
            ink.fill(&mut row[from..to]);
            shade(row, to..rim.end);
        }
    }

    /// It goes a pixel at a time along its longer axis, and covers a few across that.
    fn line(&mut self, from: Vec2, to: Vec2, width: f64, ink: Ink) {
        let is_steep = (to.y - from.y).abs() > (to.x - from.x).abs();
        let turned = |it: Vec2| if is_steep { Vec2::new(it.y, it.x) } else { it }.as_dvec2();
        let size = turned(Vec2::new(self.width as f32, self.rows.len() as f32));
        let (a, b) = (turned(from), turned(to));
        let slope = (b.y - a.y) / (b.x - a.x);
        let half = 0.5 * width * (1.0 + slope * slope).sqrt();
        for along in held(a.x.min(b.x), a.x.max(b.x), size.x as usize) {
            let middle = a.y + slope * (along as i32 as f64 + 0.5 - a.x);
            for across in touched(middle - half, middle + half, size.y as usize) {
                let (x, y) = if is_steep { (across, along) } else { (along, across) };
                let share = half + 0.5 - (across as i32 as f64 + 0.5 - middle).abs();
                ink.cover(&mut self.rows[y][x], share as f32);
            }
        }
    }
}

/// Paints what a camera sees on rows of pixels, whose first is at `corner` on the camera's screen.
#[pyfunction]
pub fn _paint(
    mut pixels: PyReadwriteArray2<'_, u32>,
    masks: [i64; 4],
    corner: [f32; 2],
    world: &Bound<'_, World>,
    camera: Camera,
    marks: &Bound<'_, PyAny>,
) -> PyResult<()> {
    let mut list = world.get().picture(world.py(), Some(&camera.0), Some(marks))?;
    let mut pixels = pixels.as_array_mut();
    let width = pixels.ncols();
    let rows: Option<_> = pixels.outer_iter_mut().map(|row| row.into_slice()).collect();
    let rows = rows.ok_or_else(|| Error::new_err("the pixels of a row must lie side by side"))?;
    let masks = masks.map(|mask| mask as u32);
    let mut canvas = Canvas { rows, width, masks, crossings: Vec::new() };
    let line_width = f64::from(camera.0.size().min_element() / 300.0).max(1.0);
    guarded(|| {
        if corner != [0.0; 2] {
            transform(&mut list, 1.0, |point| point - Vec2::from(corner));
        }
        list.layers().into_iter().for_each(|layer| canvas.paint(layer, line_width));
        Ok(())
    })
}
