//! TMX, TSX and TX files into the same documents as their JSON twins.

use std::mem::take;

use serde_json::Value;

use super::document::{
    ChunkDoc, Data, LayerDoc, MapDoc, ObjectDoc, PointDoc, ShapesDoc, TemplateDoc, TextDoc,
    TileDoc, TilesetDoc,
};
use super::element::Element;
use crate::error::{Result, quoted};
use crate::level::model::Properties;

pub(super) fn map_file(text: &str) -> Result<MapDoc<'_>> {
    let mut map = Element::parse(text, "map")?;
    Ok(MapDoc {
        orientation: map.string("orientation")?,
        width: map.number_or_zero("width")?,
        height: map.number_or_zero("height")?,
        tilewidth: map.required("tilewidth")?,
        tileheight: map.required("tileheight")?,
        infinite: map.flag("infinite")?.unwrap_or(false),
        properties: properties(&map)?,
        tilesets: map.each("tileset", tileset)?,
        layers: layers(&mut map)?,
    })
}

pub(super) fn tileset_file(text: &str) -> Result<TilesetDoc> {
    tileset(&Element::parse(text, "tileset")?)
}

pub(super) fn template_file(text: &str) -> Result<TemplateDoc> {
    let template = Element::parse(text, "template")?;
    let missing = || template.error("the template has no object");
    Ok(TemplateDoc {
        tileset: template.child("tileset").map(tileset).transpose()?,
        object: object(template.child("object").ok_or_else(missing)?)?,
    })
}

fn layers<'a>(parent: &mut Element<'a>) -> Result<Vec<LayerDoc<'a>>> {
    let kinds = ["layer", "objectgroup", "imagelayer", "group"];
    parent.children.iter_mut().filter(|child| kinds.contains(&child.name())).map(layer).collect()
}

fn layer<'a>(element: &mut Element<'a>) -> Result<LayerDoc<'a>> {
    let mut layer = LayerDoc {
        kind: if element.name() == "layer" { "tilelayer" } else { element.name() }.to_owned(),
        name: element.string_or_empty("name")?,
        class: element.string_or_empty("class")?,
        visible: element.flag("visible")?,
        opacity: element.number("opacity")?,
        x: element.number_or_zero("x")?,
        y: element.number_or_zero("y")?,
        offsetx: element.number_or_zero("offsetx")?,
        offsety: element.number_or_zero("offsety")?,
        parallaxx: element.number("parallaxx")?,
        parallaxy: element.number("parallaxy")?,
        properties: properties(element)?,
        objects: element.each("object", object)?,
        image: image(element)?.0.unwrap_or_default(),
        layers: layers(element)?,
        ..LayerDoc::default()
    };
    let Some(index) = element.children.iter().position(|child| child.name() == "data") else {
        return Ok(layer);
    };
    (layer.width, layer.height) = (element.number("width")?, element.number("height")?);
    let holder = &mut element.children[index];
    let encoding = holder.string_or_empty("encoding")?;
    layer.compression = holder.string("compression")?;
    for chunk in holder.children.iter_mut().filter(|child| child.name() == "chunk") {
        layer.chunks.push(ChunkDoc {
            x: chunk.number_or_zero("x")?,
            y: chunk.number_or_zero("y")?,
            width: chunk.required("width")?,
            height: chunk.required("height")?,
            data: data(chunk, &encoding)?,
        });
    }
    // An empty layer of an infinite map has neither chunks nor ids.
    if holder.child("tile").is_some() || !holder.text.trim().is_empty() {
        layer.data = Some(data(holder, &encoding)?);
    }
    Ok(layer)
}

fn data<'a>(holder: &mut Element<'a>, encoding: &str) -> Result<Data<'a>> {
    match encoding {
        "csv" => Ok(Data::Csv(take(&mut holder.text))),
        "base64" => Ok(Data::Base64(take(&mut holder.text))),
        "" => holder.each("tile", |tile| tile.number_or_zero("gid")).map(Data::Ids),
        _ => Err(holder.error(format!("the encoding {} is not csv or base64", quoted(encoding)))),
    }
}

fn object(element: &Element) -> Result<ObjectDoc> {
    let text = |text: &Element| TextDoc { text: text.text.to_string() };
    Ok(ObjectDoc {
        id: element.number("id")?,
        template: element.string("template")?,
        name: element.string("name")?,
        kind: element.string("type")?,
        class: element.string("class")?,
        x: element.number_or_zero("x")?,
        y: element.number_or_zero("y")?,
        width: element.number("width")?,
        height: element.number("height")?,
        rotation: element.number("rotation")?,
        gid: element.number("gid")?,
        visible: element.flag("visible")?,
        point: element.child("point").is_some(),
        ellipse: element.child("ellipse").is_some(),
        capsule: element.child("capsule").is_some(),
        polygon: element.child("polygon").map(points).transpose()?,
        polyline: element.child("polyline").map(points).transpose()?,
        text: element.child("text").map(text),
        properties: properties(element)?,
    })
}

fn points(element: &Element) -> Result<Vec<PointDoc>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        let (x, y) = (x.parse::<f32>().ok()?, y.parse::<f32>().ok()?);
        (x.is_finite() && y.is_finite()).then_some(PointDoc { x, y })
    };
    let bad = |pair| element.error(format!("{} is not a point", quoted(pair)));
    let text = element.string_or_empty("points")?;
    text.split_whitespace().map(|pair| point(pair).ok_or_else(|| bad(pair))).collect()
}

/// The source, width and height of an element's picture.
fn image(parent: &Element) -> Result<(Option<String>, Option<f32>, Option<f32>)> {
    let Some(image) = parent.child("image") else { return Ok((None, None, None)) };
    Ok((Some(image.string_or_empty("source")?), image.number("width")?, image.number("height")?))
}

fn tileset(element: &Element) -> Result<TilesetDoc> {
    let (image, imagewidth, _) = image(element)?;
    let offset =
        |e: &Element| Ok(PointDoc { x: e.number_or_zero("x")?, y: e.number_or_zero("y")? });
    Ok(TilesetDoc {
        firstgid: element.number("firstgid")?,
        source: element.string("source")?,
        name: element.string_or_empty("name")?,
        image,
        imagewidth: imagewidth.unwrap_or(0.0),
        tilewidth: Some(element.number_or_zero("tilewidth")?),
        tileheight: element.number_or_zero("tileheight")?,
        columns: element.number_or_zero("columns")?,
        margin: element.number_or_zero("margin")?,
        spacing: element.number_or_zero("spacing")?,
        tileoffset: element.each("tileoffset", offset)?.pop().unwrap_or_default(),
        objectalignment: element.string_or_empty("objectalignment")?,
        tilerendersize: element.string_or_empty("tilerendersize")?,
        fillmode: element.string_or_empty("fillmode")?,
        properties: properties(element)?,
        tiles: element.each("tile", tile)?,
        ..TilesetDoc::default()
    })
}

fn tile(element: &Element) -> Result<TileDoc> {
    let (image, imagewidth, imageheight) = image(element)?;
    let shapes = |group: &Element| Ok(ShapesDoc { objects: group.each("object", object)? });
    Ok(TileDoc {
        id: element.required("id")?,
        kind: element.string("type")?,
        class: element.string("class")?,
        image,
        imagewidth,
        imageheight,
        x: element.number_or_zero("x")?,
        y: element.number_or_zero("y")?,
        width: element.number("width")?,
        height: element.number("height")?,
        properties: properties(element)?,
        objectgroup: element.each("objectgroup", shapes)?.pop(),
    })
}

fn properties(parent: &Element) -> Result<Properties> {
    let named = |property: &Element| Ok((property.string_or_empty("name")?, value(property)?));
    let lists = parent.each("properties", |list| list.each("property", named))?;
    Ok(lists.into_iter().flatten().collect())
}

/// A property's value, of the type that JSON would give it.
fn value(property: &Element) -> Result<Value> {
    let text = property.string("value")?.unwrap_or_else(|| property.text.replace("\r\n", "\n"));
    Ok(match &property.string_or_empty("type")?[..] {
        "class" => Value::Object(properties(property)?.into_iter().collect()),
        "list" => Value::Array(property.each("item", value)?),
        "bool" => Value::Bool(text.eq_ignore_ascii_case("true") || text == "1"),
        "int" | "float" | "object" => text.parse().map_or(Value::String(text), Value::Number),
        _ => Value::String(text),
    })
}
