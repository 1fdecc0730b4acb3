//! The draw list: all that a painter needs to show a world, as plain shapes in bulk.
//!
//! Each store adds what it has in view to one of five layers. A layer keeps a list for each kind of
//! shape, so a painter needs five loops and no knowledge of physics.

use crate::geometry::{Rect, Shape};
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Red, green, blue and alpha, in sRGB. Files write it `"#rrggbb"` or `"#rrggbbaa"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "String", into = "String"))]
pub struct Color(pub [u8; 4]);

impl Color {
    /// The night blue behind everything.
    pub const BACKGROUND: Self = Self::hex(0x0f1533ff);
    /// Solid tiles and solids.
    pub const SOLID: Self = Self::hex(0x3fa65bff);
    /// One-way tiles and solids.
    pub const ONE_WAY: Self = Self::hex(0x9bd77aff);
    /// Solids that move.
    pub const MOVING: Self = Self::hex(0x56b8c9ff);
    /// Ladders.
    pub const LADDER: Self = Self::hex(0xc8955aff);
    /// Zones.
    pub const ZONE: Self = Self::hex(0xb07cf066);
    /// Characters.
    pub const CHARACTER: Self = Self::hex(0xffd93bff);
    /// Characters that can be pushed.
    pub const CRATE: Self = Self::hex(0xe08a3cff);
    /// Particles.
    pub const PARTICLE: Self = Self::hex(0x8fd3ffff);

    /// Links that belong to no soft body.
    pub const LINK: Self = Self::hex(0xc9d1f0ff);
    /// Ropes and bridges.
    pub const ROPE: Self = Self::hex(0xd9a86cff);
    /// Blobs.
    pub const BLOB: Self = Self::hex(0xe86a9aff);
    /// Agents and cloth.
    pub const AGENT: Self = Self::hex(0xff9bb3ff);
    /// Boids.
    pub const BOID: Self = Self::hex(0xd8e6ffff);
    /// Attractors, lattices, and links that push.
    pub const CALM: Self = Self::hex(0x5a9cf0ff);
    /// Exits, ways to them, and stable points.
    pub const GOAL: Self = Self::hex(0x7ee0a0ff);
    /// Repellers, unstable points, and links that pull hard.
    pub const ALARM: Self = Self::hex(0xff5f6dff);
    /// Pointers, aims and selections.
    pub const MARK: Self = Self::hex(0xffffffff);

    /// A colour from `0xrrggbbaa`.
    pub const fn hex(rgba: u32) -> Self {
        Self(rgba.to_be_bytes())
    }

    /// The same colour, from clear at 0 to opaque at 255.
    pub const fn with_alpha(self, alpha: u8) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, alpha])
    }

    /// The colour that lies this share of the way to `other`, from 0 to 1.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let mix = |from: u8, to: u8| f32::from(from) * (1.0 - share) + f32::from(to) * share;
        Self([0, 1, 2, 3].map(|at| mix(self.0[at], other.0[at]).round() as u8))
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()));
        match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => Ok(Self::hex(rgb << 8 | 0xff)),
            Some((8, Ok(rgba))) => Ok(Self::hex(rgba)),
            _ => Err(format!("{text:?} is not a colour; write \"#rrggbb\" or \"#rrggbbaa\"")),
        }
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        format!("#{:08x}", u32::from_be_bytes(color.0))
    }
}

/// Everything to paint, in world units. Paint the [`layers`](Self::layers) in order.
///
/// Keep one list and hand it to [`World::draw`](crate::World::draw) every frame; it then
/// allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// Zones and ladders.
    pub back: DrawLayer,
    /// Tiles and solids.
    pub terrain: DrawLayer,
    /// Particles.
    pub particles: DrawLayer,
    /// Characters.
    pub characters: DrawLayer,
    /// Left empty by the world, for the caller's own marks.
    pub overlay: DrawLayer,
}

impl DrawList {
    /// The layers from back to front.
    pub fn layers(&self) -> [&DrawLayer; 5] {
        [&self.back, &self.terrain, &self.particles, &self.characters, &self.overlay]
    }

    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        let Self { back, terrain, particles, characters, overlay } = self;
        for layer in [back, terrain, particles, characters, overlay] {
            layer.boxes.clear();
            layer.polygons.clear();
            layer.points.clear();
            layer.discs.clear();
            layer.lines.clear();
            layer.arrows.clear();
        }
    }
}

/// Shapes that may be painted in any order.
#[derive(Clone, Debug, Default)]
pub struct DrawLayer {
    /// Filled boxes.
    pub boxes: Vec<(Rect, Color)>,
    /// Filled polygons, which may be concave, as ranges of [`points`](Self::points). See also
    /// [`triangles`](Self::triangles).
    pub polygons: Vec<(Range<usize>, Color)>,
    /// The corners of the polygons.
    pub points: Vec<Vec2>,
    /// Filled discs: centre and radius.
    pub discs: Vec<(Vec2, f32, Color)>,
    /// Lines, of whatever width reads well on the screen.
    pub lines: Vec<(Vec2, Vec2, Color)>,
    /// Arrows: tail and head.
    pub arrows: Vec<(Vec2, Vec2, Color)>,
}

impl DrawLayer {
    /// The [`polygons`](Self::polygons) cut into triangles, for a painter that fills nothing else.
    ///
    /// ```
    /// use ressort::{Color, DrawLayer, Shape, Vec2};
    ///
    /// let dart = Shape::polygon([(0.0, 0.0), (4.0, 2.0), (0.0, 4.0), (1.0, 2.0)]);
    /// let mut layer = DrawLayer::default();
    /// layer.add(&dart, Vec2::ZERO, Color::SOLID);
    /// let area = |([a, b, c], _): ([Vec2; 3], Color)| (b - a).perp_dot(c - a).abs() / 2.0;
    /// assert_eq!(layer.triangles().into_iter().map(area).collect::<Vec<_>>(), [3.0, 3.0]);
    /// ```
    pub fn triangles(&self) -> Vec<([Vec2; 3], Color)> {
        let (mut earcut, mut flat, mut indices) = (earcut::Earcut::new(), vec![], vec![]);
        let mut triangles = Vec::new();
        for (range, color) in &self.polygons {
            let corners = &self.points[range.clone()];
            flat.clear();
            flat.extend(corners.iter().map(|corner| corner.as_dvec2().to_array()));
            earcut.earcut_slice(&flat, &[], &mut indices);
            let triangle = |indices: &[u32; 3]| (indices.map(|at| corners[at as usize]), *color);
            triangles.extend(indices.as_chunks().0.iter().map(triangle));
        }
        triangles
    }

    /// The [`lines`](Self::lines), and each arrow as three more, with barbs of at most this length.
    pub fn strokes(&self, longest_barb: f32) -> impl Iterator<Item = (Vec2, Vec2, Color)> {
        let barbed = move |&(tail, head, color): &(Vec2, Vec2, Color)| {
            let back = ((tail - head) / 3.0).clamp_length_max(longest_barb);
            let aside = back.perp() / 2.0;
            [tail, head + back + aside, head + back - aside].map(|from| (from, head, color))
        };
        self.lines.iter().copied().chain(self.arrows.iter().flat_map(barbed))
    }

    /// Adds a shape, moved by `offset`.
    pub fn add(&mut self, shape: &Shape, offset: Vec2, color: Color) {
        match shape {
            Shape::Box(rect) => self.boxes.push((Rect { min: rect.min + offset, ..*rect }, color)),
            Shape::Circle { centre, radius } => self.discs.push((*centre + offset, *radius, color)),
            Shape::Polygon { points } => {
                let start = self.points.len();
                self.points.extend(points.iter().map(|&point| point + offset));
                self.polygons.push((start..self.points.len(), color));
            }
            Shape::Segment { .. } | Shape::Chain { .. } => {
                self.lines.extend(shape.edges().map(|(a, b)| (a + offset, b + offset, color)));
            }
        }
    }
}
