//! A lattice over the terrain, which says at each node whether a disc of one radius fits there.
//!
//! Over plain tiles the nodes are the tiles' centres, or for a wide disc their centres, edges and
//! corners, so a passage that fits exactly is found. Among other shapes they are half a radius
//! apart. Over a terrain that is too large for that they are further apart, and a chart of a part
//! has the fine lattice. A chart is a function of the terrain alone, however many edits it has been through.

use super::regions::Regions;
use crate::geometry::{Bounds, Convex, rounding_at};
use crate::handle::{Collider, SolidId};
use crate::scalar::Bounded;
use crate::steering::walls::{Walls, distance_to};
use crate::terrain::{Piece, Terrain};
use glam::{DVec2, IVec2, Vec2};
use std::sync::{Arc, OnceLock};

/// A lattice that would have more nodes than this is made coarser.
const MAX_NODES: f64 = (1 << 23) as f64;
/// How many nodes the parts of a coarse chart reach beyond a goal.
const PART_MARGINS: [f64; 3] = [96.0, 384.0, 1152.0];

/// Who a chart is for. Like radii share one: they are rounded down by up to a sixteenth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::steering) struct Girth {
    pub radius: f32,
    pub mask: u32,
}

impl Girth {
    pub fn new(radius: f32, mask: u32) -> Self {
        Self { radius: f32::from_bits(radius.to_bits() & !0x7_ffff), mask }
    }
}

/// Where the nodes are. The outermost are always blocked, so every open node has eight neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Lattice {
    origin: DVec2,
    pub spacing: DVec2,
    pub size: IVec2,
    /// The nodes lie on the lines of a tile map that is all the terrain.
    on_tiles: bool,
}

/// The lattice that a terrain calls for, however many nodes that takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Ruling {
    area: (DVec2, DVec2),
    /// The node at the least corner of the area.
    anchor: DVec2,
    spacing: DVec2,
    on_tiles: bool,
}

impl Ruling {
    fn of(terrain: &Terrain, radius: f64, plain: bool) -> Self {
        let maps = terrain.maps.all();
        let solids = terrain.solids.all().filter(|solid| solid.last_move() == Vec2::ZERO);
        let areas = maps.iter().map(|map| map.bounds()).chain(solids.map(|solid| solid.bounds()));
        let area = areas.map(Bounds::from).reduce(|all, one| all.union(&one));
        let Bounds { min, max } = area.unwrap_or(Bounds::around(DVec2::ZERO, DVec2::ZERO));
        let tile = maps.first().map_or(DVec2::ONE, |map| map.tile_size().as_dvec2());
        let on_tiles = plain && tile.max_element() <= 2.0 * tile.min_element();
        let (spacing, anchor) = match on_tiles {
            true if 2.0 * radius <= tile.min_element() => (tile, min + 0.5 * tile),
            true => (0.5 * tile, min),
            false => (DVec2::splat(0.5 * radius), min),
        };
        Self { area: (min, max), anchor, spacing, on_tiles }
    }

    fn lattice(&self, radius: f64) -> Lattice {
        let (mut spacing, mut on_tiles, (min, max)) = (self.spacing, self.on_tiles, self.area);
        loop {
            let margin = (radius / spacing).ceil() + 2.0;
            let size = ((max - min) / spacing).ceil() + 2.0 * margin + 1.0;
            if size.element_product() <= MAX_NODES {
                let origin = self.anchor - margin * spacing;
                return Lattice { origin, spacing, size: size.as_ivec2(), on_tiles };
            }
            (spacing, on_tiles) = (spacing * 1.25, false);
        }
    }
}

impl Lattice {
    #[inline]
    pub fn index(&self, node: IVec2) -> usize {
        (node.y * self.size.x + node.x) as usize
    }

    #[inline]
    pub fn node(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    #[inline]
    fn exact_point(&self, node: IVec2) -> DVec2 {
        self.origin + node.as_dvec2() * self.spacing
    }

    #[inline]
    pub fn point(&self, node: IVec2) -> Vec2 {
        self.exact_point(node).as_vec2()
    }

    /// The inner node that is nearest to a point.
    pub fn nearest(&self, point: Vec2) -> IVec2 {
        let place = (point.as_dvec2() - self.origin) / self.spacing + 0.5;
        place.as_ivec2().clamp(IVec2::ONE, self.size - 2)
    }

    /// The first and last inner nodes in an area.
    #[inline]
    fn range(&self, area: &Bounds) -> (IVec2, IVec2) {
        let place = |point: DVec2| (point - self.origin) / self.spacing;
        let first = (place(area.min).max(DVec2::splat(0.5)) + (1.0 - 1e-9)).as_ivec2();
        (first, place(area.max).as_ivec2().min(self.size - 2))
    }

    /// The inner nodes from `first` to `last`, row by row.
    #[inline]
    pub fn nodes(&self, first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let (first, last) = (first.max(IVec2::ONE), last.min(self.size - 2));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Chart {
    pub girth: Girth,
    ruling: Ruling,
    pub lattice: Lattice,
    /// A new list is made for every change, so a field can tell that it is stale.
    pub open: Arc<Vec<bool>>,
    /// Which open nodes are joined, once a search has failed.
    regions: Arc<OnceLock<Regions>>,
    revision: u64,
    /// Where there is a tile that does not fill its cell, if anywhere.
    shaped_tile: Option<Bounds>,
    /// The solids that were left out because they were moving.
    moving: Vec<SolidId>,
}

impl Chart {
    pub fn new(girth: Girth, terrain: &Terrain) -> Self {
        let (ruling, lattice, open, regions, revision, shaped_tile) = Default::default();
        let moving = moving_solids(terrain).collect();
        let mut chart =
            Self { girth, ruling, lattice, open, regions, revision, shaped_tile, moving };
        chart.redraw(terrain, Bounds::EVERYWHERE);
        chart
    }

    /// If this chart is coarse, ever larger areas round a goal that can have fine ones. Goals that
    /// lie close together share them.
    pub fn parts_round(&self, goal: Bounds) -> impl Iterator<Item = Bounds> + use<> {
        let (spacing, is_coarse) =
            (self.ruling.spacing, self.lattice.spacing != self.ruling.spacing);
        let parts = PART_MARGINS.into_iter().filter(move |_| is_coarse).map(move |margin| {
            let step = spacing * (0.25 * margin);
            let (min, max) = ((goal.min / step).floor() - 4.0, (goal.max / step).floor() + 5.0);
            Bounds { min: min * step, max: max * step }
        });
        parts.filter(move |part| (part.size() / spacing).element_product() < 0.95 * MAX_NODES)
    }

    /// A chart of one of [`parts_round`](Self::parts_round). It cannot be refreshed.
    pub fn of_part(&self, terrain: &Terrain, part: Bounds) -> Self {
        let Ruling { anchor, spacing, .. } = self.ruling;
        let anchor = anchor + ((part.min - anchor) / spacing).floor() * spacing;
        let ruling = Ruling { area: (part.min, part.max), anchor, ..self.ruling };
        let lattice = ruling.lattice(self.girth.radius.into());
        let (open, regions, moving) = Default::default();
        let mut chart = Self { ruling, lattice, open, regions, moving, ..*self };
        chart.resurvey(Walls::still(terrain, self.girth.mask), None);
        chart
    }

    /// None until [`find_regions`](Self::find_regions), which costs about as much as a flood.
    pub fn regions(&self) -> Option<&Regions> {
        self.regions.get()
    }

    pub fn find_regions(&self) {
        self.regions.get_or_init(|| Regions::of(&self.open, self.lattice.size.x as usize));
    }

    /// Takes in what has changed, and says whether anything has. It must be called at least once
    /// between two ticks.
    pub fn refresh(&mut self, terrain: &Terrain) -> bool {
        let edited = self.revision != terrain.revision();
        let mut area = if edited { terrain.changed } else { Bounds::EMPTY };
        if !moving_solids(terrain).eq(self.moving.iter().copied()) {
            let moving: Vec<_> = moving_solids(terrain).collect();
            let started = moving.iter().filter(|id| !self.moving.contains(id));
            for &id in started.chain(self.moving.iter().filter(|id| !moving.contains(id))) {
                if let Ok(solid) = terrain.solids.get(id) {
                    let bounds = Bounds::from(solid.bounds());
                    area = area.union(&bounds.swept(-solid.last_move().as_dvec2()));
                }
            }
            self.moving = moving;
        }
        if area != Bounds::EMPTY {
            self.redraw(terrain, area);
        }
        area != Bounds::EMPTY
    }

    fn redraw(&mut self, terrain: &Terrain, area: Bounds) {
        self.revision = terrain.revision();
        let (walls, radius) = (Walls::still(terrain, self.girth.mask), self.girth.radius.into());
        self.ruling = Ruling::of(terrain, radius, self.is_plain(walls, area));
        let lattice = self.ruling.lattice(radius);
        let is_same = std::mem::replace(&mut self.lattice, lattice) == lattice;
        self.resurvey(walls, is_same.then_some(area));
    }

    /// Finds which nodes are open near an area, or with None everywhere.
    fn resurvey(&mut self, walls: Walls, area: Option<Bounds>) {
        let (lattice, whole) = (self.lattice, area.is_none());
        let margin = f64::from(self.girth.radius) + 2.0 * lattice.spacing.max_element();
        let (first, last) = lattice.range(&area.map_or(Bounds::EVERYWHERE, |it| it.grown(margin)));
        if !first.cmple(last).all() {
            return;
        }
        let count = lattice.size.element_product() as usize;
        let patch = self.survey(walls, first, last);
        let rows = patch.chunks((last.x - first.x + 1) as usize).zip(first.y..);
        let rows = rows.map(|(row, y)| (row, lattice.index(IVec2::new(first.x, y))));
        if whole || rows.clone().any(|(row, start)| *row != self.open[start..start + row.len()]) {
            let mut open = if whole { vec![false; count] } else { self.open.to_vec() };
            rows.for_each(|(row, start)| open[start..start + row.len()].copy_from_slice(row));
            (self.open, self.regions) = (open.into(), Arc::default());
        }
    }

    /// Whether the terrain is one map of whole tiles, after an edit of `area`.
    fn is_plain(&mut self, walls: Walls, area: Bounds) -> bool {
        let [map] = walls.terrain.maps.all() else {
            self.shaped_tile = Some(Bounds::EVERYWHERE);
            return false;
        };
        let area = match self.shaped_tile {
            Some(tile) if tile.meets(&area) => Bounds::EVERYWHERE,
            Some(_) => return false,
            None => area,
        };
        self.shaped_tile = None;
        walls.each_in(area, |piece| {
            let whole = matches!(piece.convex, Convex::Box { half, .. } if (*half * 2.0).as_vec2() == map.tile_size());
            if !whole && matches!(piece.collider, Collider::Cell { .. }) {
                self.shaped_tile = Some(bounds_of(piece));
            }
        });
        self.shaped_tile.is_none() && walls.terrain.solids.ids().len() == self.moving.len()
    }

    /// Which of the nodes from `first` to `last` are open, row by row.
    fn survey(&self, walls: Walls, first: IVec2, last: IVec2) -> Vec<bool> {
        let (lattice, width) = (&self.lattice, last.x - first.x + 1);
        let step = lattice.spacing.max_element();
        let radius = f64::from(self.girth.radius);
        // A coarse lattice must still have a node in every wall.
        let fine = lattice.on_tiles || step <= radius;
        let clearance = if fine { radius } else { radius.at_least(0.51 * step) };
        let whole = Bounds { min: lattice.origin, max: lattice.exact_point(lattice.size) };
        let clearance =
            clearance - (1e-3 * radius + rounding_at(whole.magnitude())).at_most(0.25 * radius);
        // A passage may be wide enough and yet have no node on its middle line.
        let leeway = if fine && !lattice.on_tiles { 0.72 * step } else { 0.0 };

        let at = |node: IVec2| ((node.y - first.y) * width + node.x - first.x) as usize;
        let mut open = vec![true; at(last) + 1];
        let mut buried = vec![false; if leeway > 0.0 { open.len() } else { 0 }];
        let area = Bounds { min: lattice.exact_point(first), max: lattice.exact_point(last) };
        walls.each_in(area.grown(clearance), |piece| {
            let (from, to) = lattice.range(&bounds_of(piece).grown(clearance));
            for node in lattice.nodes(from.max(first), to.min(last)) {
                let distance = distance_to(piece, lattice.exact_point(node)).1;
                open[at(node)] &= distance >= clearance;
                if leeway > 0.0 {
                    buried[at(node)] |= distance < clearance - leeway;
                }
            }
        });
        for (node, _) in lattice.nodes(first, last).zip(buried).filter(|(_, buried)| !buried) {
            if !open[at(node)] {
                let [a, b] = walls.beside(lattice.point(node), clearance as f32, 2.0 * step as f32);
                open[at(node)] = a.normal.dot(b.normal) < -0.7 && a.gap + b.gap >= 0.0;
            }
        }
        open
    }
}

fn bounds_of(piece: &Piece) -> Bounds {
    piece.bounds()
}

fn moving_solids(terrain: &Terrain) -> impl Iterator<Item = SolidId> {
    let count = if terrain.solids.has_movers() { usize::MAX } else { 0 };
    let all = terrain.solids.ids().iter().zip(terrain.solids.all()).take(count);
    all.filter(|(_, solid)| solid.last_move() != Vec2::ZERO).map(|(&id, _)| id)
}
