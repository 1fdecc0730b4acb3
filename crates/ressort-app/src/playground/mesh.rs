//! A draw list as one mesh for the graphics card.
//!
//! A small disc is a single triangle round a picture of a disc, and a line is a strip across the
//! same picture, so both get smooth edges from a few vertices. There is a picture for each size,
//! since the rim must fade over one pixel whatever the radius.

use super::theme::color32;
use crate::paint::{Surface, paint};
use earcut::Earcut;
use eframe::egui::epaint::{Vertex, WHITE_UV};
use eframe::egui::{self, Color32, ColorImage, Mesh, Pos2, TextureHandle, TextureOptions};
use ressort::{Camera, Color, DrawList, Vec2};
use std::f32::consts::TAU;
use std::sync::Arc;

/// The pictures stand in a square of this many each way, in cells of this many texels.
const CELLS: usize = 4;
const CELL: usize = 128;
/// The reach of the first picture, in pixels, and the ratio of each to the one before.
const FIRST_REACH: f32 = 1.1;
const REACH_RATIO: f32 = 1.24;
/// A disc that reaches further than this is a polygon.
const LAST_REACH: f32 = 28.0;
/// The radius of a picture, as a share of the texture.
const PICTURE_RADIUS: f32 = 0.24 / CELLS as f32;
/// The corners of the least triangle round a disc of radius 1.
const TRIANGLE: [Vec2; 3] = [Vec2::new(0.0, 2.0), Vec2::new(-1.733, -1.0), Vec2::new(1.733, -1.0)];
/// How far a slanting edge fades outward, in pixels.
const FEATHER: f32 = 0.8;

pub struct Mesher {
    discs: TextureHandle,
    /// Egui lets go of it after each frame, so its memory serves again.
    mesh: Arc<Mesh>,
}

impl Mesher {
    pub fn new(ctx: &egui::Context) -> Self {
        let discs = ctx.load_texture("discs", pictures_of_discs(), TextureOptions::LINEAR);
        Self { discs, mesh: Arc::default() }
    }

    /// The camera counts pixels from `corner`.
    pub fn mesh(
        &mut self,
        list: &DrawList,
        camera: &Camera,
        corner: Pos2,
        pixels_per_point: f32,
    ) -> Arc<Mesh> {
        if Arc::strong_count(&self.mesh) > 1 {
            self.mesh = Arc::default();
        }
        let mesh = Arc::make_mut(&mut self.mesh);
        mesh.vertices.clear();
        mesh.indices.clear();
        mesh.texture_id = self.discs.id();
        let mut builder = Builder {
            mesh,
            corner: (Vec2::new(corner.x, corner.y) * pixels_per_point).round(),
            pixel: pixels_per_point.recip(),
            last_look: (0.0, Color([0; 4]), Look::default()),
            earcut: Earcut::new(),
            triangles: Vec::new(),
        };
        paint(list, camera, &mut builder);
        self.mesh.clone()
    }
}

fn pictures_of_discs() -> ColorImage {
    let side = CELLS * CELL;
    let texel = |index: usize| {
        let (x, y) = (index % side, index / side);
        let number = y / CELL * CELLS + x / CELL;
        let at = (Vec2::new(x as f32, y as f32) + 0.5) / side as f32;
        let inside = 1.0 - at.distance(picture_centre(number)) / PICTURE_RADIUS;
        let reach = FIRST_REACH * libm::powf(REACH_RATIO, number as f32);
        // Flat colour is taken from the first texel.
        let cover = if index == 0 { 1.0 } else { (inside * reach).clamp(0.0, 1.0) };
        Color32::from_white_alpha((cover * 255.0).round() as u8)
    };
    ColorImage::new([side; 2], (0..side * side).map(texel).collect())
}

fn picture_centre(number: usize) -> Vec2 {
    (Vec2::new((number % CELLS) as f32, (number / CELLS) as f32) + 0.5) / CELLS as f32
}

#[derive(Clone, Copy, Default)]
struct Look {
    picture: Vec2,
    color: Color32,
}

struct Builder<'a> {
    mesh: &'a mut Mesh,
    corner: Vec2,
    /// The size of a pixel, in points.
    pixel: f32,
    /// Discs come in long runs of one reach and colour.
    last_look: (f32, Color, Look),
    earcut: Earcut<f32>,
    triangles: Vec<u32>,
}

impl Builder<'_> {
    #[inline]
    fn look(&mut self, reach: f32, color: Color) -> Look {
        if (reach, color) != (self.last_look.0, self.last_look.1) {
            let number = libm::log2f(reach / FIRST_REACH) / libm::log2f(REACH_RATIO);
            let picture = picture_centre(((number + 0.5) as usize).min(CELLS * CELLS - 1));
            self.last_look = (reach, color, Look { picture, color: color32(color) });
        }
        self.last_look.2
    }

    #[inline]
    fn vertex(&self, at: Vec2, uv: Vec2, color: Color32) -> Vertex {
        let pos = ((at + self.corner) * self.pixel).to_array().into();
        Vertex { pos, uv: uv.to_array().into(), color }
    }

    fn flat(&self, at: Vec2, color: Color32) -> Vertex {
        self.vertex(at, Vec2::new(WHITE_UV.x, WHITE_UV.y), color)
    }

    #[inline]
    fn add<const V: usize, const I: usize>(&mut self, vertices: [Vertex; V], indices: [u32; I]) {
        let first = self.mesh.vertices.len() as u32;
        self.mesh.vertices.extend_from_slice(&vertices);
        self.mesh.indices.extend_from_slice(&indices.map(|index| first + index));
    }

    fn add_quad(&mut self, corners: [Vertex; 4]) {
        self.add(corners, [0, 1, 2, 0, 2, 3]);
    }

    #[inline(never)]
    fn fill_large_disc(&mut self, centre: Vec2, reach: f32, color: Color) {
        // Enough sides to stay within a tenth of a pixel of the circle.
        let sides = (7.0 * reach.sqrt()).min(2048.0) as u16;
        let spoke = |side: u16| libm::sincosf(f32::from(side) * TAU / f32::from(sides)).into();
        let corner = |spoke: Vec2| centre + spoke * (reach - 0.5 - 0.5 * FEATHER);
        self.fill_polygon(&(0..sides).map(spoke).map(corner).collect::<Vec<_>>(), color);
    }
}

impl Surface for Builder<'_> {
    fn fill_box(&mut self, min: Vec2, max: Vec2, color: Color) {
        let (corners, color) = ([min, min.with_x(max.x), max, max.with_x(min.x)], color32(color));
        self.add_quad(corners.map(|at| self.flat(at, color)));
    }

    fn fill_polygon(&mut self, corners: &[Vec2], color: Color) {
        let (first, color) = (self.mesh.vertices.len() as u32, color32(color));
        if corners.len() == 3 {
            self.mesh.add_triangle(first, first + 1, first + 2);
        } else {
            self.earcut.earcut(corners.iter().map(Vec2::to_array), &[], &mut self.triangles);
            self.mesh.indices.extend(self.triangles.iter().map(|index| first + index));
        }
        for &corner in corners {
            self.mesh.vertices.push(self.flat(corner, color));
        }
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        let area: f32 = edges().map(|(&a, &b)| (a - corners[0]).perp_dot(b - a)).sum();
        for (&a, &b) in edges().filter(|(a, b)| a.cmpne(**b).all()) {
            let out = (a - b).perp().normalize_or_zero() * FEATHER.copysign(area);
            let clear = Color32::TRANSPARENT;
            let rim = [(a, color), (b, color), (b + out, clear), (a + out, clear)];
            self.add_quad(rim.map(|(at, color)| self.flat(at, color)));
        }
    }

    #[inline]
    fn fill_disc(&mut self, centre: Vec2, reach: f32, color: Color) {
        if reach > LAST_REACH {
            return self.fill_large_disc(centre, reach, color);
        }
        let Look { picture, color } = self.look(reach, color);
        let corner =
            |way: Vec2| self.vertex(centre + way * reach, picture + way * PICTURE_RADIUS, color);
        self.add([corner(TRIANGLE[0]), corner(TRIANGLE[1]), corner(TRIANGLE[2])], [0, 1, 2]);
    }

    fn stroke(&mut self, chain: &[Vec2], width: f32, color: Color) {
        let reach = 0.5 * width + 0.5;
        let Look { picture, color } = self.look(reach, color);
        // Opaque pieces overlap, which fills the joints. Others would show it.
        let overlap = if color.is_opaque() { 0.3 * width } else { 0.0 };
        for &[a, b] in chain.array_windows() {
            let along = (b - a).normalize_or_zero();
            let (a, b) = (a - along * overlap, b + along * overlap);
            self.add_quad([(a, -1.0), (a, 1.0), (b, 1.0), (b, -1.0)].map(|(end, side)| {
                let uv = picture + Vec2::X * side * PICTURE_RADIUS;
                self.vertex(end + along.perp() * side * reach, uv, color)
            }));
        }
    }
}
