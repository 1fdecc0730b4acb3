//! Tilesets and templates, each read once, from either syntax.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;
use ressort::Rect;

use super::document::{ObjectDoc, TemplateDoc, TileDoc, TilesetDoc};
use super::{is_xml, object, xml};
use crate::error::{Result, quoted, refuse};
use crate::level::files::Files;
use crate::level::model::{Tile, TileInfo, Tileset};

/// An object with its template filled in.
#[derive(Clone)]
pub(super) struct Filled {
    pub object: ObjectDoc,
    /// If the tile comes from a template: its set, and its index there.
    pub template_tile: Option<(Arc<Tileset>, Tile)>,
}

#[derive(Default)]
pub(super) struct Library {
    tilesets: BTreeMap<PathBuf, Arc<Tileset>>,
    templates: BTreeMap<PathBuf, Rc<Filled>>,
}

impl Library {
    /// The tileset that `doc` holds or refers to.
    pub fn tileset(&mut self, files: &mut Files, doc: TilesetDoc) -> Result<Arc<Tileset>> {
        let Some(source) = &doc.source else { return self.embedded(files, doc).map(Arc::new) };
        let path = files.locate(source);
        if let Some(known) = self.tilesets.get(&path) {
            return Ok(known.clone());
        }
        let tileset = files.follow("tileset", &path, |files, text| {
            let doc: TilesetDoc =
                if is_xml(text) { xml::tileset_file(text)? } else { serde_json::from_str(text)? };
            if doc.source.is_none() && doc.tilewidth.is_none() {
                refuse!("this is not a Tiled tileset: it has no tilewidth");
            }
            self.tileset(files, doc)
        })?;
        self.tilesets.insert(path, tileset.clone());
        Ok(tileset)
    }

    fn embedded(&mut self, files: &mut Files, doc: TilesetDoc) -> Result<Tileset> {
        let tile_size = Vec2::new(doc.tilewidth.unwrap_or(0.0), doc.tileheight);
        let mut tiles = BTreeMap::<u32, TileInfo>::new();
        for tile in doc.tiles {
            let id = tile.id;
            let place = || format!("tile {id} of the tileset {}", quoted(&doc.name));
            tiles.insert(id, self.tile(files, tile, tile_size).map_err(|e| e.at(place()))?);
        }
        for (id, properties) in doc.tileproperties {
            tiles.entry(id).or_default().properties.extend(properties);
        }
        let fitting = (doc.imagewidth - doc.margin + doc.spacing) / (tile_size.x + doc.spacing);
        Ok(Tileset {
            name: doc.name,
            image: doc.image.map(|image| files.locate(&image)),
            tile_size,
            columns: if doc.columns > 0 { doc.columns } else { fitting as u32 },
            margin: doc.margin,
            spacing: doc.spacing,
            offset: doc.tileoffset.into(),
            properties: doc.properties,
            tiles,
            anchor: anchor(&doc.objectalignment),
            fits_grid: doc.tilerendersize == "grid",
            keeps_aspect: doc.fillmode == "preserve-aspect-fit",
        })
    }

    fn tile(&mut self, files: &mut Files, doc: TileDoc, usual_size: Vec2) -> Result<TileInfo> {
        let width = doc.width.or(doc.imagewidth).unwrap_or(usual_size.x);
        let height = doc.height.or(doc.imageheight).unwrap_or(usual_size.y);
        let part = Rect::new(doc.x, doc.y, width, height);
        let mut shapes = Vec::new();
        for shape in doc.objectgroup.into_iter().flat_map(|group| group.objects) {
            let filled = self.fill(files, shape)?;
            let tile = filled.template_tile.as_ref().map(|(set, tile)| (&**set, tile.id(), *tile));
            shapes.push(object::place(filled.object, tile, Vec2::ZERO, &mut files.budget)?);
        }
        Ok(TileInfo {
            class: doc.class.or(doc.kind).unwrap_or_default(),
            properties: doc.properties,
            shapes,
            image: doc.image.map(|image| (files.locate(&image), part)),
        })
    }

    /// Fills in what an object leaves to its template.
    pub fn fill(&mut self, files: &mut Files, own: ObjectDoc) -> Result<Filled> {
        let Some(reference) = &own.template else {
            return Ok(Filled { object: own, template_tile: None });
        };
        let Filled { object: mut base, template_tile } =
            Filled::clone(&*self.template(files, &files.locate(reference))?);
        base.properties.extend(own.properties);
        Ok(Filled {
            template_tile: template_tile.filter(|_| own.gid.is_none()),
            object: ObjectDoc {
                name: own.name.or(base.name),
                class: own.class.or(own.kind).or(base.class).or(base.kind),
                kind: None,
                width: own.width.or(base.width),
                height: own.height.or(base.height),
                rotation: own.rotation.or(base.rotation),
                visible: own.visible.or(base.visible),
                point: own.point || base.point,
                ellipse: own.ellipse || base.ellipse,
                capsule: own.capsule || base.capsule,
                polygon: own.polygon.or(base.polygon),
                polyline: own.polyline.or(base.polyline),
                text: own.text.or(base.text),
                properties: base.properties,
                ..own
            },
        })
    }

    fn template(&mut self, files: &mut Files, path: &Path) -> Result<Rc<Filled>> {
        if let Some(known) = self.templates.get(path) {
            return Ok(known.clone());
        }
        let template = Rc::new(files.follow("template", path, |files, text| {
            let doc: TemplateDoc =
                if is_xml(text) { xml::template_file(text)? } else { serde_json::from_str(text)? };
            let mut filled = self.fill(files, doc.object)?;
            let tile = filled.object.gid.take().and_then(|gid| Tile::from_gid(gid).present());
            if let (Some(tile), Some(tileset)) = (tile, doc.tileset) {
                let index = tile.id().saturating_sub(tileset.firstgid.unwrap_or(1));
                filled.template_tile = Some((self.tileset(files, tileset)?, tile.with_id(index)));
            }
            Ok(filled)
        })?);
        self.templates.insert(path.to_owned(), template.clone());
        Ok(template)
    }
}

/// The point of the unit square that an `objectalignment` names.
fn anchor(alignment: &str) -> Vec2 {
    let (x, y) = match alignment {
        "topleft" => (0.0, 0.0),
        "top" => (0.5, 0.0),
        "topright" => (1.0, 0.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottom" => (0.5, 1.0),
        "bottomright" => (1.0, 1.0),
        _ => (0.0, 1.0),
    };
    Vec2::new(x, y)
}
