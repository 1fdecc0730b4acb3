//! From a draw list to shapes in pixels. Pictures and the playground both paint through this, so
//! they look alike.
//!
//! Level and upright edges are put on whole pixels, since two smoothed edges that meet let the
//! background through as a seam. All other edges are smoothed.

mod clip;
mod player_marks;

pub use player_marks::{PlayerTrail, ring_small_player};

use ressort::{Camera, Color, DrawLayer, DrawList, Rect, Shape, Vec2};
use std::f32::consts::TAU;

/// A pixel is given to one side or the other of an edge here. Tiles often meet at exactly a half,
/// where rounding errors would send the two sides different ways.
const EDGE_THRESHOLD: f32 = 0.5137;
/// A disc is never drawn smaller than this many pixels in radius.
const LEAST_RADIUS: f32 = 0.6;
/// Lines widen with the picture, up to this many pixels.
const WIDEST_LINE: f32 = 8.0;

/// Something to paint on. Every measure is in pixels.
pub trait Surface {
    /// The corners are whole.
    fn fill_box(&mut self, min: Vec2, max: Vec2, color: Color);
    fn fill_polygon(&mut self, corners: &[Vec2], color: Color);
    /// The colour fades to nothing over the last pixel before `reach`.
    fn fill_disc(&mut self, centre: Vec2, reach: f32, color: Color);
    fn stroke(&mut self, chain: &[Vec2], width: f32, color: Color);
}

pub fn paint(list: &DrawList, camera: &Camera, surface: &mut impl Surface) {
    let screen = Screen::of(camera);
    for layer in list.layers() {
        screen.boxes(layer, surface);
        screen.polygons(layer, surface);
        screen.lines(layer, surface);
        for &(centre, radius, color) in &layer.discs {
            let reach = (radius * screen.scale.x).max(LEAST_RADIUS) + 0.5;
            surface.fill_disc(screen.place(centre), reach, color);
        }
    }
}

pub fn ring(layer: &mut DrawLayer, centre: Vec2, radius: f32, color: Color) {
    let spokes = (0..48_u8).map(|spoke| libm::sincosf(f32::from(spoke) * TAU / 48.0));
    layer.add(&Shape::closed_chain(spokes.map(|spoke| Vec2::from(spoke) * radius)), centre, color);
}

/// What a camera works out for each point, worked out once.
struct Screen {
    size: Vec2,
    centre: Vec2,
    scale: Vec2,
}

impl Screen {
    fn of(camera: &Camera) -> Self {
        let scale = Vec2::new(1.0, if camera.y_up { -1.0 } else { 1.0 }) * camera.zoom();
        Self { size: camera.size(), centre: camera.centre(), scale }
    }

    #[inline]
    fn place(&self, point: Vec2) -> Vec2 {
        self.size * 0.5 + (point - self.centre) * self.scale
    }

    /// The screen, with a margin in which cut edges are not seen.
    fn surroundings(&self) -> Rect {
        Rect { min: Vec2::ZERO, size: self.size }.grown(WIDEST_LINE)
    }

    /// Tiles that follow each other in a row become one box.
    fn boxes(&self, layer: &DrawLayer, surface: &mut impl Surface) {
        let follows = |(one, color): &(Rect, Color), (next, next_color): &(Rect, Color)| {
            (color, one.min.y, one.size.y) == (next_color, next.min.y, next.size.y)
                && one.max().x == next.min.x
        };
        let within = self.surroundings();
        for row in layer.boxes.chunk_by(follows) {
            let ((first, color), (last, _)) = (row[0], row[row.len() - 1]);
            let [a, b] = [first.min, last.max()]
                .map(|corner| self.place(corner).clamp(within.min, within.max()));
            let min = snapped(a.min(b));
            surface.fill_box(min, snapped(a.max(b)).max(min + 1.0), color);
        }
    }

    fn polygons(&self, layer: &DrawLayer, surface: &mut impl Surface) {
        let (mut corners, mut squared) = (Vec::new(), Vec::new());
        for (range, color) in &layer.polygons {
            corners.clear();
            corners.extend(layer.points[range.clone()].iter().map(|&at| self.place(at)));
            corners = clip::polygon(corners, self.surroundings());
            squared.clear();
            squared.extend(corners.iter().enumerate().map(|(index, &corner)| {
                let neighbour = |offset: usize| corners[(index + offset) % corners.len()];
                let level = corner.cmpeq(neighbour(1)) | corner.cmpeq(neighbour(corners.len() - 1));
                if level.any() { snapped(corner) } else { corner }
            }));
            if squared.len() >= 3 {
                surface.fill_polygon(&squared, *color);
            }
        }
    }

    fn lines(&self, layer: &DrawLayer, surface: &mut impl Surface) {
        let width = (self.size.element_product().sqrt() / 400.0).clamp(1.5, WIDEST_LINE);
        let lines = layer.strokes(4.0 * width / self.scale.x).filter_map(|(a, b, color)| {
            clip::line(self.place(a), self.place(b), self.surroundings())
                .map(|(a, b)| (a, b, color))
        });
        let (lines, mut chain): (Vec<_>, _) = (lines.collect(), Vec::new());
        // Lines that join are one stroke, so that their joints are not painted twice.
        for joined in lines.chunk_by(|one, next| one.1 == next.0 && one.2 == next.2) {
            let (start, _, color) = joined[0];
            chain.clear();
            chain.push(start);
            chain.extend(joined.iter().map(|&(_, end, _)| end));
            chain.dedup();
            if chain.len() >= 2 {
                surface.stroke(&chain, width, color);
            }
        }
    }
}

fn snapped(point: Vec2) -> Vec2 {
    (point + EDGE_THRESHOLD).floor()
}
