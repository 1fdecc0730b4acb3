//! The draw list as SVG.

use super::{LEAST_RADIUS, LONGEST_BARB};
use crate::camera::Camera;
use crate::error::OrRaise;
use crate::take::{Keywords, Options};
use crate::world::{Stage, World};
use pyo3::prelude::*;
use ressort::{Color, DrawLayer, Rect, Vec2};
use std::collections::BTreeMap;

/// The most and the fewest pixels across and down, when no camera is given.
const LARGEST: Vec2 = Vec2::new(640.0, 480.0);
const SMALLEST: Vec2 = Vec2::splat(32.0);

/// A picture of what a camera sees, or of the whole world, as the text of an SVG file.
///
/// >>> world = rs.World()
/// >>> ball = world.add_particle((0, 0), color="red")
/// >>> 'fill="#ff0000"' in rs.to_svg(world)
/// True
#[pyfunction]
#[pyo3(signature = (world, camera=None, marks=None, **others))]
pub fn to_svg(
    world: &Bound<'_, World>,
    camera: Option<Camera>,
    marks: Option<&Bound<'_, PyAny>>,
    others: Option<&Keywords>,
) -> PyResult<String> {
    Options::refuse("to_svg", others, &["world", "camera", "marks"])?;
    let camera = camera.map_or_else(|| camera_on_all(world), |camera| Ok(camera.0))?;
    let Vec2 { x: width, y: height } = camera.size();
    let size = format!(r#"width="{width}" height="{height}""#);
    let mut elements = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">"#
        ),
        format!("<rect {size} fill={}/>", paint(Color::BACKGROUND)),
    ];
    for layer in world.get().picture(world.py(), Some(&camera), marks)?.layers() {
        add_layer(&mut elements, layer);
    }
    Ok(elements.join("\n") + "\n</svg>")
}

fn camera_on_all(world: &Bound<'_, World>) -> PyResult<ressort::Camera> {
    let (framed, up) = world.get().with(world.py(), |core| {
        let framed =
            if let Stage::Scene(it) = &core.stage { Some(it.scene.bounds()) } else { None };
        Ok((framed, core.engine().up()))
    })?;
    let area = framed.map_or_else(|| extent(world), Ok)?;
    let size = (area.size * (LARGEST / area.size).min_element()).round().max(SMALLEST);
    let mut camera = ressort::Camera::new(size).or_raise()?;
    camera.y_up = up.y > 0.0;
    camera.fit(area).or_raise().map(|()| camera)
}

/// A box that holds all that there is to see, with a margin.
fn extent(world: &Bound<'_, World>) -> PyResult<Rect> {
    let (mut least, mut most) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    for layer in world.get().picture(world.py(), None, None)?.layers() {
        let boxes = layer.boxes.iter().map(|(rect, _)| [rect.min, rect.max()]);
        let discs = layer.discs.iter().map(|&(at, radius, _)| [at - radius, at + radius]);
        let lines = layer.lines.iter().map(|&(a, b, _)| [a, b]);
        for point in boxes.chain(discs).chain(lines).flatten().chain(layer.points.iter().copied()) {
            (least, most) = (least.min(point), most.max(point));
        }
    }
    let margin = 0.03 * (most - least).max_element();
    Ok(match margin > 0.0 {
        true => Rect::from_corners(least - margin, most + margin),
        false => Rect::new(0.0, 0.0, 1.0, 1.0),
    })
}

fn add_layer(elements: &mut Vec<String>, layer: &DrawLayer) {
    let boxes = layer.boxes.iter().map(|&(Rect { min, size }, color)| {
        let Vec2 { x: width, y: height } = size;
        (format!("M{:.2} {:.2}h{width:.2}v{height:.2}h-{width:.2}z", min.x, min.y), color)
    });
    elements.extend(paths(boxes, r#"shape-rendering="crispEdges" fill"#));
    elements.extend(layer.polygons.iter().map(|(corners, color)| {
        let corners = layer.points[corners.clone()].iter();
        let points: Vec<_> = corners.map(|Vec2 { x, y }| format!("{x:.1},{y:.1}")).collect();
        format!(r#"<polygon points="{}" fill={}/>"#, points.join(" "), paint(*color))
    }));
    let discs = layer.discs.iter().map(|&(Vec2 { x, y }, radius, color)| {
        let radius = radius.max(LEAST_RADIUS);
        let (arc, width) = (format!("a{radius:.2} {radius:.2} 0 1 0"), 2.0 * radius);
        (format!("M{:.1} {y:.1}{arc} {width:.2} 0{arc} -{width:.2} 0", x - radius), color)
    });
    elements.extend(paths(discs, "fill"));
    let lines = layer
        .strokes(LONGEST_BARB)
        .map(|(a, b, color)| (format!("M{:.1} {:.1}L{:.1} {:.1}", a.x, a.y, b.x, b.y), color));
    elements.extend(paths(lines, r#"stroke-width="1.5" stroke-linecap="round" stroke"#));
}

/// One path for each colour, since a browser is slow with an element for each shape.
fn paths(
    shapes: impl Iterator<Item = (String, Color)>,
    attributes: &str,
) -> impl Iterator<Item = String> {
    let mut by_color = BTreeMap::<_, String>::new();
    shapes.for_each(|(shape, color)| by_color.entry(color.0).or_default().push_str(&shape));
    let path =
        move |(color, data)| format!(r#"<path {attributes}={} d="{data}"/>"#, paint(Color(color)));
    by_color.into_iter().map(path)
}

/// Not every viewer reads an alpha within a colour.
fn paint(Color([red, green, blue, alpha]): Color) -> String {
    let color = format!("\"#{red:02x}{green:02x}{blue:02x}\"");
    match alpha {
        u8::MAX => color,
        _ => format!(r#"{color} opacity="{:.2}""#, f32::from(alpha) / 255.0),
    }
}
