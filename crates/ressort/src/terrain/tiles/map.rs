//! A tile map: its values, what they mean, and its pieces.

use super::cells::{Cells, Content, Plane, Window, corner_of, patch};
use super::def::{CHECK, TileKind, TileMapDef, TileValues};
use crate::draw::{Color, DrawList};
use crate::error::Result;
use crate::geometry::{Bounds, Convex, Corridor, Rect, Shape};
use crate::handle::{Collider, TileMapId};
use crate::scalar::floor;
use crate::terrain::{Piece, Role, Roles, Surface, Traits};
use glam::{DVec2, IVec2, UVec2, Vec2};
use std::collections::BTreeMap;
use std::sync::Arc;

const MAX_SIDE: u32 = 1 << 20;
/// A long corridor is searched in strips of this many cells, so that it can end at its first hit.
const STRIP: i32 = 4;
/// An area of more cells across than this is taken to hold a tile, unread.
const WIDEST_GLANCE: i32 = 24;

/// A tile map in a world.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "super::saved::Saved"))]
pub struct TileMap {
    pub(super) id: TileMapId,
    pub(super) size: IVec2,
    pub(super) origin: DVec2,
    pub(super) tile_size: DVec2,
    pub(super) layers: u32,
    /// The sum of a hash of every cell. It stands for them in the state hash, so that hashing does
    /// not cost the size of the map.
    pub(super) digest: u64,
    palette: Arc<Palette>,
    pub(super) per_unit: DVec2,
    pub(super) cells: Cells,
}

#[derive(Clone, Debug, Default)]
struct Palette {
    /// The kinds that were given; other values have the usual ones.
    given: BTreeMap<i32, TileKind>,
    tiles: Vec<Tile>,
    indices: BTreeMap<i32, u16>,
    zone_kinds: u32,
}

/// A kind, made ready for cells of one size.
#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub traits: Traits,
    pub parts: Vec<Convex>,
    pub plane: Plane,
    shapes: Vec<Shape>,
    color: Color,
}

impl Tile {
    fn new(value: i32, kind: &TileKind, size: Vec2) -> Result<Self> {
        kind.surface.validate(CHECK)?;
        let (unit, mut shapes, mut parts) = (Shape::default(), Vec::new(), Vec::new());
        let whole = kind.shapes.is_empty() || kind.shapes.contains(&unit);
        for shape in if whole { std::slice::from_ref(&unit) } else { &kind.shapes } {
            shape.parts(CHECK)?;
            if !Bounds::from(unit.bounds()).grown(1e-5).holds(&shape.bounds().into()) {
                let problem =
                    format!("must stay within (0, 0) to (1, 1), and value {value} does not");
                return Err(CHECK.error("shapes", problem));
            }
            shapes.push(shape.scaled(size));
            parts.extend(shape.scaled(size).parts(CHECK)?);
        }
        let plane = match (kind.role, whole && kind.surface == Surface::PLAIN) {
            (Role::Empty | Role::Zone, _) => Plane::Open,
            (Role::Solid, true) => Plane::Block,
            (Role::OneWay, true) => Plane::Ledge,
            _ => Plane::Shaped,
        };
        let traits = Traits {
            role: kind.role,
            surface: kind.surface,
            tag: value.into(),
            separate: kind.separate,
        };
        let usual = if kind.role == Role::Empty { Color([0; 4]) } else { kind.role.color() };
        Ok(Self { traits, parts, plane, shapes, color: kind.color.unwrap_or(usual) })
    }
}

fn usual_kind(value: i32) -> TileKind {
    if value > 0 { Role::Solid } else { Role::Empty }.into()
}

fn cell_hash(cell: IVec2, value: i32) -> u64 {
    let place = (cell.y as u64) << 32 | cell.x as u64;
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(&place.to_le_bytes(), value as u64);
    if value == 0 { 0 } else { hash }
}

impl TileMap {
    pub(super) fn new(id: TileMapId, def: TileMapDef) -> Result<Self> {
        let fits = def.size.min_element() >= 1 && def.size.max_element() <= MAX_SIDE;
        CHECK.that("size", fits, "must be from 1 to 1,048,576 cells each way")?;
        CHECK.size("tile_size", def.tile_size)?;
        CHECK.vector("origin", def.origin)?;
        CHECK.vector("far corner", def.origin + def.tile_size * def.size.as_vec2())?;
        let mut map = Self {
            id,
            size: def.size.as_ivec2(),
            origin: def.origin.as_dvec2(),
            tile_size: def.tile_size.as_dvec2(),
            per_unit: def.tile_size.as_dvec2().recip(),
            layers: def.layers,
            digest: 0,
            palette: Arc::default(),
            cells: Cells::new(def.size),
        };
        map.content_of(0)?;
        def.kinds.into_iter().try_for_each(|(value, kind)| map.set_kind(value, kind))?;
        match def.cells {
            TileValues::Sparse(cells) => {
                cells.into_iter().try_for_each(|(cell, value)| map.set(cell, value))?;
            }
            TileValues::Dense(values) => map.fill(&values)?,
        }
        Ok(map)
    }

    pub(super) fn def_without_cells(&self) -> TileMapDef {
        TileMapDef {
            origin: self.origin.as_vec2(),
            kinds: self.palette.given.clone(),
            layers: self.layers,
            ..TileMapDef::empty(self.size(), self.tile_size())
        }
    }

    fn fill(&mut self, values: &[i32]) -> Result<()> {
        let width = self.size.x as usize;
        if values.len() as u64 != width as u64 * self.size.y as u64 {
            let problem = format!("hold {} values, for a map of size {}", values.len(), self.size);
            return Err(CHECK.error("cells", problem));
        }
        let mut contents = Vec::with_capacity(values.len());
        // By their lowest byte, which spares nearly every search of the palette.
        let mut recent = [(0, (0, Plane::Open)); 256];
        for (y, row) in (0..).zip(values.chunks(width)) {
            for (x, &value) in (0..).zip(row) {
                let known = &mut recent[value as u8 as usize];
                if known.0 != value {
                    *known = (value, self.content_of(value)?);
                }
                contents.push(known.1);
                self.digest = self.digest.wrapping_add(cell_hash(IVec2::new(x, y), value));
            }
        }
        self.cells.fill(self.size, |cell| contents[cell.y as usize * width + cell.x as usize]);
        Ok(())
    }

    /// The palette's entry for a value, which is made if it is new.
    fn content_of(&mut self, value: i32) -> Result<Content> {
        if let Some(&index) = self.palette.indices.get(&value) {
            return Ok((index, self.palette.tiles[usize::from(index)].plane));
        }
        let index = u16::try_from(self.palette.tiles.len())
            .map_err(|_| CHECK.error("cells", "may hold at most 65,535 different values"))?;
        let tile = Tile::new(value, &usual_kind(value), self.tile_size())?;
        let (palette, plane) = (Arc::make_mut(&mut self.palette), tile.plane);
        palette.tiles.push(tile);
        palette.indices.insert(value, index);
        Ok((index, plane))
    }

    pub(crate) fn set(&mut self, cell: IVec2, value: i32) -> Result<()> {
        if !self.has_cell(cell) {
            return Err(
                CHECK.error("cell", format!("{cell} is outside a map of size {}", self.size))
            );
        }
        let old = self.get(cell);
        if old != value {
            let content = self.content_of(value)?;
            self.cells.set(cell, content);
            let change = cell_hash(cell, value).wrapping_sub(cell_hash(cell, old));
            self.digest = self.digest.wrapping_add(change);
        }
        Ok(())
    }

    pub(crate) fn set_kind(&mut self, value: i32, kind: TileKind) -> Result<()> {
        CHECK.that(
            "kinds",
            value != 0 || kind.role == Role::Empty,
            "cannot change 0, which is empty",
        )?;
        let tile = Tile::new(value, &kind, self.tile_size())?;
        let in_use = self.palette.indices.contains_key(&value);
        let ((index, old_plane), plane) = (self.content_of(value)?, tile.plane);
        let palette = Arc::make_mut(&mut self.palette);
        palette.zone_kinds += u32::from(kind.role == Role::Zone);
        let old = std::mem::replace(&mut palette.tiles[usize::from(index)], tile);
        palette.zone_kinds -= u32::from(old.traits.role == Role::Zone);
        palette.given.insert(value, kind);
        if in_use && plane != old_plane {
            let mut found = Vec::new();
            self.each_tile(self.bounds(), |cell, held| {
                found.extend((held == value).then_some(cell))
            });
            found.into_iter().for_each(|cell| self.cells.set(cell, (index, plane)));
        }
        Ok(())
    }

    /// The value of a cell; 0 outside the map.
    pub fn get(&self, cell: impl Into<IVec2>) -> i32 {
        self.tile(cell.into()).traits.tag as i32
    }

    /// What the tile in a cell is for.
    pub fn role(&self, cell: impl Into<IVec2>) -> Role {
        self.tile(cell.into()).traits.role
    }

    /// What the cells of a value are.
    pub fn kind(&self, value: i32) -> TileKind {
        self.palette.given.get(&value).cloned().unwrap_or_else(|| usual_kind(value))
    }

    /// The [`tag`](TileKind::tag) of a value's kind, or else the value.
    pub fn tag_of(&self, value: i32) -> i64 {
        self.palette.given.get(&value).and_then(|kind| kind.tag).unwrap_or(value.into())
    }

    /// Columns and rows.
    pub fn size(&self) -> UVec2 {
        self.size.as_uvec2()
    }

    /// The width and height of a cell.
    pub fn tile_size(&self) -> Vec2 {
        self.tile_size.as_vec2()
    }

    /// The box that the whole map covers.
    pub fn bounds(&self) -> Rect {
        self.extent().to_rect()
    }

    /// The cell that holds a point, if the point is on the map.
    pub fn cell_at(&self, point: impl Into<Vec2>) -> Option<IVec2> {
        let place = (point.into().as_dvec2() - self.origin) / self.tile_size;
        Some(place.floor().as_ivec2()).filter(|&cell| place.is_finite() && self.has_cell(cell))
    }

    /// The box that a cell covers.
    pub fn cell_rect(&self, cell: impl Into<IVec2>) -> Rect {
        Rect { min: self.corner(cell.into()).as_vec2(), size: self.tile_size() }
    }

    /// Visits the cell and value of each tile in an area that is not 0.
    pub fn each_tile(&self, area: Rect, mut visit: impl FnMut(IVec2, i32)) {
        self.each_in(&area.into(), |cell| visit(cell, self.get(cell)));
    }

    pub(super) fn each_in(&self, area: &Bounds, visit: impl FnMut(IVec2)) {
        if let Some((lo, hi)) = self.range(area) {
            self.cells.each(lo, hi, |window| window.iter().fold(0, |all, word| all | word), visit);
        }
    }

    #[inline]
    pub(super) fn has_cell(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    pub(crate) fn has_zones(&self) -> bool {
        self.palette.zone_kinds > 0
    }

    #[inline]
    pub(super) fn tile(&self, cell: IVec2) -> &Tile {
        self.palette_tile(self.cells.index(cell))
    }

    #[inline(always)]
    pub(super) fn palette_tile(&self, index: u16) -> &Tile {
        &self.palette.tiles[usize::from(index)]
    }

    pub(crate) fn traits(&self, cell: IVec2) -> &Traits {
        &self.tile(cell).traits
    }

    #[inline]
    pub(super) fn corner(&self, cell: IVec2) -> DVec2 {
        self.origin + cell.as_dvec2() * self.tile_size
    }

    #[inline]
    pub(super) fn extent(&self) -> Bounds {
        Bounds { min: self.origin, max: self.corner(self.size) }
    }

    /// The first and last cells of the map that `bounds` touches.
    #[inline(always)]
    pub(super) fn range(&self, bounds: &Bounds) -> Option<(IVec2, IVec2)> {
        let lo = ((bounds.min - self.origin) * self.per_unit).max(DVec2::ZERO);
        let hi = ((bounds.max - self.origin) * self.per_unit).min(self.size.as_dvec2() - 1e-9);
        lo.cmple(hi).all().then(|| (floor_each(lo), floor_each(hi)))
    }

    /// Whether any tile with one of these roles may touch `bounds`.
    #[inline]
    pub(crate) fn any_near(&self, bounds: &Bounds, mask: u32, roles: Roles) -> bool {
        let Some((lo, hi)) = self.range(bounds).filter(|_| self.layers & mask != 0) else {
            return false;
        };
        let corner = corner_of(lo);
        if (hi - corner).max_element() < 8 {
            return bits_for(roles, self.cells.window(lo)) & patch(lo - corner, hi - corner) != 0;
        }
        let mut found = (hi - lo).max_element() > WIDEST_GLANCE;
        if !found {
            self.cells.each(lo, hi, |window| bits_for(roles, window), |_| found = true);
        }
        found
    }

    #[inline(never)]
    pub(crate) fn visit<'a>(
        &'a self,
        corridor: &mut Corridor,
        mask: u32,
        roles: Roles,
        visit: &mut dyn FnMut(&Piece<'a>, &mut Corridor),
    ) {
        let answers =
            self.layers & mask != 0 && (roles != Roles::only(Role::Zone) || self.has_zones());
        let Some((lo, hi)) = self.range(&corridor.swept).filter(|_| answers) else { return };
        let mut visit_range = |lo, hi, corridor: &mut Corridor| {
            self.cells.each(
                lo,
                hi,
                |window| bits_for(roles, window),
                |cell| {
                    let (tile, origin) = (self.tile(cell), self.corner(cell));
                    let collider = Collider::Cell { map: self.id, cell };
                    for convex in tile.parts.iter().filter(|_| roles.has(tile.traits.role)) {
                        visit(&Piece::still(convex, origin, collider, &tile.traits), corridor);
                    }
                },
            );
        };
        let cells_crossed = (corridor.delta * self.per_unit).abs();
        let axis = usize::from(cells_crossed.y > cells_crossed.x);
        let short = cells_crossed[axis] <= f64::from(STRIP);
        let strips = if short { 1 } else { (hi[axis] - lo[axis]) / STRIP + 1 };
        for count in 0..strips {
            let (mut near, mut far) = (lo, hi);
            if !short {
                let strip = if corridor.delta[axis] > 0.0 { count } else { strips - 1 - count };
                near[axis] += strip * STRIP;
                far[axis] = hi[axis].min(near[axis] + STRIP - 1);
                let area = Bounds { min: self.corner(near), max: self.corner(far + 1) };
                let (enter, exit) = corridor.span(&area);
                if enter > corridor.limit {
                    break;
                }
                let passing = corridor.start.moved(corridor.delta * enter);
                let covered = self.range(&passing.swept(corridor.delta * (exit - enter)));
                let Some((first, last)) = covered else { continue };
                (near[1 - axis], far[1 - axis]) = (first[1 - axis], last[1 - axis]);
            }
            visit_range(near, far, corridor);
        }
    }

    pub(crate) fn draw(&self, list: &mut DrawList, view: &Bounds) {
        self.each_in(view, |cell| {
            let Tile { traits: Traits { role, .. }, shapes, color, .. } = self.tile(cell);
            let layer = if Roles::BLOCKING.has(*role) { &mut list.terrain } else { &mut list.back };
            for shape in shapes.iter().filter(|_| color.0[3] > 0) {
                role.draw(layer, shape, self.corner(cell).as_vec2(), *color);
            }
        });
    }
}

#[inline(always)]
pub(super) fn floor_each(point: DVec2) -> IVec2 {
    IVec2::new(floor(point.x), floor(point.y))
}

/// The cells of a window that may have one of these roles.
#[inline(always)]
fn bits_for(roles: Roles, window: &Window) -> u64 {
    let word = |plane: Plane, wanted: bool| if wanted { window[plane as usize] } else { 0 };
    word(Plane::Block, roles.has(Role::Solid))
        | word(Plane::Ledge, roles.has(Role::OneWay))
        | word(Plane::Shaped, roles != Roles::only(Role::Zone))
        | word(Plane::Open, roles.has(Role::Zone))
}
