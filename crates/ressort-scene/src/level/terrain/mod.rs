//! Putting a level's collision into a world.
//!
//! A layer of tiles becomes one tile map, whose values say what each cell means and which shape it
//! has. Objects, and tiles that stick out of their cells, become solids and zones.

mod shapes;
mod start;
mod tile_map;

use ressort::{Color, Handle, Role, Shape, SolidDef, TileMapId, Water, World, Zone, ZoneDef};

use super::limits::MAX_OBJECTS;
use super::model::{Layer, Level, Meaning, Outline};
use crate::allowance::Allowance;
use crate::error::{FileError, Result};

/// Gives [`World`] the method `add_level`.
pub trait AddLevel {
    /// Adds a level's collision: a tile map for each layer with tiles that mean something, and a
    /// solid or a zone for each such object. Water is filled with the default [`Water`]. If any of
    /// it is refused, none of it is added.
    ///
    /// ```
    /// # use ressort_scene::level::*;
    /// # let level = load_level_from_bytes("a.txt", b".P.\n#^#", &Default::default(), |_| unreachable!())?;
    /// let mut world = ressort::World::new(ressort::WorldDef::with_gravity((0.0, 900.0)))?;
    /// world.add_level(&level)?;
    /// world.add_character(level.start((12.0, 14.0)).unwrap())?;
    /// let hurt = world.steps(30).iter().any(|event| match event {
    ///     ressort::Event::Entered { tag, .. } => Meaning::from_tag(*tag) == Meaning::Hazard,
    ///     _ => false,
    /// });
    /// assert!(hurt);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn add_level(&mut self, level: &Level) -> Result<LevelHandles>;
}

/// What [`AddLevel::add_level`] put into a world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LevelHandles {
    /// Every tile map, solid and zone, in the order of the layers.
    pub pieces: Vec<Piece>,
}

/// One tile map, solid or zone, and where in the level it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// Its handle in the world.
    pub handle: Handle,
    /// Its layer, as an index into [`Level::layers`].
    pub layer: usize,
    /// Its object, as an index into [`Layer::objects`]; none if it came from tiles.
    pub object: Option<usize>,
}

impl LevelHandles {
    /// The tile map made from a layer, given as an index into [`Level::layers`].
    pub fn tile_map(&self, layer: usize) -> Option<TileMapId> {
        self.pieces.iter().find_map(|piece| match piece.handle {
            Handle::TileMap(map) if piece.layer == layer => Some(map),
            _ => None,
        })
    }

    /// Takes the level out of the world again. What is gone already is passed over.
    pub fn remove_from(&self, world: &mut World) {
        for piece in &self.pieces {
            _ = world.remove(piece.handle);
        }
    }
}

impl AddLevel for World {
    fn add_level(&mut self, level: &Level) -> Result<LevelHandles> {
        let before = self.snapshot();
        let mut builder = Builder {
            world: self,
            handles: LevelHandles::default(),
            shapes: Allowance::new(MAX_OBJECTS, "solids and zones outside tile maps"),
        };
        for (index, layer) in level.layers.iter().enumerate() {
            if let Err(error) = builder.add_layer(index, layer) {
                self.restore(&before);
                return Err(error.at_layer(&layer.path()).in_file(&level.path));
            }
        }
        Ok(builder.handles)
    }
}

struct Builder<'a> {
    world: &'a mut World,
    handles: LevelHandles,
    shapes: Allowance,
}

impl Builder<'_> {
    fn add_layer(&mut self, layer: usize, from: &Layer) -> Result<()> {
        if let Some(grid) = from.tiles() {
            let tile_map::Built { map, oversized } =
                tile_map::build(grid, &from.tilesets, &mut self.shapes)?;
            if let Some(map) = map {
                let is_water = |value: &i32| value % Meaning::VALUES == Meaning::Water.value();
                let wet: Vec<_> = map.kinds.keys().copied().filter(is_water).collect();
                let map = self.world.add_tiles(map).map_err(FileError::new)?;
                wet.into_iter().try_for_each(|value| self.flood(Zone::Tiles { map, value }))?;
                self.handles.pieces.push(Piece { handle: map.into(), layer, object: None });
            }
            for (shape, meaning) in oversized {
                self.add_shape(shape, meaning, layer, None)?;
            }
        }
        let objects = from.objects().iter().enumerate();
        for (index, object) in objects.filter(|(_, object)| object.meaning != Meaning::Empty) {
            self.shapes.spend(object.collision().len() as u64)?;
            for shape in object.collision().iter().filter_map(Outline::shape) {
                let added = self.add_shape(shape, object.meaning, layer, Some(index));
                added.map_err(|error| error.at(format_args!("object {}", object.id)))?;
            }
        }
        Ok(())
    }

    fn add_shape(
        &mut self,
        shape: Shape,
        meaning: Meaning,
        layer: usize,
        object: Option<usize>,
    ) -> Result<()> {
        let handle = if meaning.blocks() {
            let one_way = meaning == Meaning::OneWay;
            self.world.add_solid(SolidDef { one_way, ..shape.into() }).map(Handle::from)
        } else {
            let (tag, ladder) = (meaning.value().into(), meaning == Meaning::Ladder);
            let zone = ZoneDef { tag, ladder, color: meaning.color(), ..shape.into() };
            self.world.add_zone(zone).map(Handle::from)
        };
        let handle = handle.map_err(FileError::new)?;
        self.handles.pieces.push(Piece { handle, layer, object });
        match (handle, meaning) {
            (Handle::Zone(id), Meaning::Water) => self.flood(Zone::Shape(id)),
            _ => Ok(()),
        }
    }

    fn flood(&mut self, zone: Zone) -> Result<()> {
        self.world.set_water(zone, Water::default()).map_err(FileError::new)
    }
}

impl Meaning {
    /// Every meaning, from `Empty` on.
    pub const ALL: [Self; 6] =
        [Self::Empty, Self::Solid, Self::OneWay, Self::Ladder, Self::Water, Self::Hazard];
    /// A tile with a shape has its meaning's value plus a multiple of this.
    const VALUES: i32 = 8;

    /// The value of a whole cell with this meaning in a level's tile maps, for
    /// [`World::set_tile`], and the tag of a level's zones, whatever their shapes.
    pub fn value(self) -> i32 {
        self as i32
    }

    /// The meaning of the tag in an event from a level's zone, or of a cell's
    /// [`TileMap::tag_of`](ressort::TileMap::tag_of). Any other tag is `Empty`.
    pub fn from_tag(tag: impl Into<i64>) -> Self {
        let tag = tag.into();
        Self::ALL.into_iter().find(|meaning| i64::from(meaning.value()) == tag).unwrap_or_default()
    }

    fn role(self) -> Role {
        match self {
            Self::Empty => Role::Empty,
            Self::Solid => Role::Solid,
            Self::OneWay => Role::OneWay,
            Self::Ladder => Role::Ladder,
            Self::Water | Self::Hazard => Role::Zone,
        }
    }

    fn color(self) -> Option<Color> {
        match self {
            Self::Water => Some(Water::COLOR),
            Self::Hazard => Some(Color::hex(0xf0484899)),
            _ => None,
        }
    }
}
