//! Water: zones that have a density, a drag and a current.

mod float;
mod mingle;
mod overlap;
mod raft;

pub(crate) use float::Floater;
pub(crate) use overlap::Hull;
pub(crate) use raft::Turning;

use super::region::check_filled;
use crate::draw::Color;
use crate::error::{Check, Result};
use crate::event::Zone;
use crate::geometry::{Bounds, Convex, Corridor, Rect, Shape};
use crate::handle::Collider;
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use crate::terrain::{Obstacles, Piece, Role, Roles, Terrain, ZoneDef};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;

const CHECK: Check = Check("water");
const ZONES: Roles = Roles::only(Role::Zone);

/// What a body of water is like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Water {
    /// Its mass for a unit of area. What is less dense floats. 1 by default.
    pub density: f32,
    /// The rate at which a body of the same density, wholly under, takes up the current. The force
    /// follows the water displaced, so lighter bodies are slowed sooner. 2 by default.
    pub drag: f32,
    /// Its velocity.
    pub current: Vec2,
}

impl Default for Water {
    fn default() -> Self {
        Self { density: 1.0, drag: 2.0, current: Vec2::ZERO }
    }
}

impl Water {
    /// The usual colour of water in the draw list.
    pub const COLOR: Color = Color::hex(0x3d8bfd88);

    pub(crate) fn validate(&self) -> Result<()> {
        CHECK.positive("density", self.density)?;
        CHECK.not_negative("drag", self.drag)?;
        CHECK.vector("current", self.current)
    }
}

/// A zone of water. A [`Shape`] or [`Rect`] converts to one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct WaterDef {
    /// Its shape and place: a box, a circle or a polygon.
    pub shape: Shape,
    /// See [`Water::density`].
    pub density: f32,
    /// See [`Water::drag`].
    pub drag: f32,
    /// See [`Water::current`].
    pub current: Vec2,
    /// Any number; its events carry it.
    pub tag: i64,
    /// It acts on the bodies whose mask shares a bit with this. 1 by default.
    pub layers: u32,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl From<Shape> for WaterDef {
    fn from(shape: Shape) -> Self {
        let Water { density, drag, current } = Water::default();
        Self { shape, density, drag, current, tag: 0, layers: 1, color: None }
    }
}

impl From<Rect> for WaterDef {
    fn from(rect: Rect) -> Self {
        Shape::Box(rect).into()
    }
}

impl Default for WaterDef {
    fn default() -> Self {
        Shape::default().into()
    }
}

impl WaterDef {
    /// Checks the definition, and parts it into a zone and what fills that.
    pub(crate) fn split(self) -> Result<(ZoneDef, Water)> {
        let Self { shape, density, drag, current, tag, layers, color } = self;
        let water = Water { density, drag, current };
        water.validate()?;
        check_filled(CHECK, &shape)?;
        shape.parts(CHECK)?;
        Ok((
            ZoneDef { shape, tag, ladder: false, layers, color: color.or(Some(Water::COLOR)) },
            water,
        ))
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Waters {
    all: Arc<BTreeMap<Zone, Water>>,
    /// Some of it exists. Every level has a value for water, and a dry one must not pay for that.
    wet: bool,
    /// `all` has changed since `wet` was worked out.
    stale: bool,
}

/// How a body lies in water. All but `share` are sums over the waters, weighted by what each has of
/// `displaced`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Immersion {
    pub share: f64,
    /// The mass of the water displaced, over the body's whole area.
    pub displaced: f64,
    pub drag: f64,
    pub current: DVec2,
    /// Where the push acts, from the body's centre.
    pub centre: DVec2,
}

impl Immersion {
    /// Adds this share of a body, with this first moment, that lies in water which would give it
    /// `whole`. Such sums are still to be divided by `displaced`.
    #[inline]
    fn add(&mut self, whole: &Self, share: f64, moment: DVec2) {
        self.share += whole.share * share;
        self.displaced += whole.displaced * share;
        self.drag += whole.drag * share;
        self.current += whole.current * share;
        self.centre += moment * whole.displaced;
    }
}

/// A convex piece of water.
#[derive(Clone, Copy)]
struct Pool<'a> {
    bounds: Bounds,
    /// Its shape and the origin of that; none if it fills its bounds.
    shape: Option<(&'a Convex, DVec2)>,
    water: &'a Water,
    rank: (u8, u32, i32, i32),
}

impl Pool<'_> {
    /// The sums for a body that is wholly in it.
    #[inline]
    fn whole(&self) -> Immersion {
        let (displaced, Water { drag, current, .. }) = (f64::from(self.water.density), *self.water);
        let (drag, current) = (displaced * f64::from(drag), displaced * current.as_dvec2());
        Immersion { share: 1.0, displaced, drag, current, centre: DVec2::ZERO }
    }

    /// Takes in a box of the same water that adjoins this one along an axis.
    fn absorb(&mut self, next: &Self, axis: usize) -> bool {
        let (ours, theirs, across) = (self.bounds, next.bounds, 1 - axis);
        let joins = self.shape.or(next.shape).is_none()
            && self.water == next.water
            && (self.rank.0, self.rank.1) == (next.rank.0, next.rank.1)
            && (ours.max[axis] - theirs.min[axis]).abs() <= 1e-6 * theirs.size()[axis]
            && (ours.min[across], ours.max[across]) == (theirs.min[across], theirs.max[across]);
        self.bounds = if joins { ours.union(&theirs) } else { ours };
        joins
    }
}

/// The pieces of water near a body.
#[derive(Default)]
pub(crate) struct Nearby<'a> {
    pools: SmallVec<[Pool<'a>; 32]>,
    overlap: bool,
}

impl Waters {
    pub fn validate(&self) -> Result<()> {
        self.all.values().try_for_each(Water::validate)
    }
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.wet
    }

    pub fn get(&self, zone: Zone) -> Option<Water> {
        self.all.get(&zone).copied()
    }

    pub fn set(&mut self, zone: Zone, water: Option<Water>) {
        self.stale = true;
        let all = Arc::make_mut(&mut self.all);
        match water {
            Some(water) => all.insert(zone, water),
            None => all.remove(&zone),
        };
    }

    /// Catches up with edits. Call it before each tick.
    #[inline]
    pub fn review(&mut self, terrain: &Terrain) {
        if self.stale || (!self.all.is_empty() && terrain.changed != Bounds::EMPTY) {
            self.look_again(terrain);
        }
    }

    fn look_again(&mut self, terrain: &Terrain) {
        let exists = |zone: &Zone| match *zone {
            Zone::Shape(id) => terrain.zones.get(id).is_ok(),
            Zone::Tiles { map, .. } | Zone::Cell { map, .. } => terrain.maps.get(map).is_ok(),
        };
        if !self.all.keys().all(exists) {
            Arc::make_mut(&mut self.all).retain(|zone, _| exists(zone));
            self.stale = true;
        }
        if self.stale || !self.wet {
            let area = if self.stale { Bounds::EVERYWHERE } else { terrain.changed };
            let mut wet = self.all.keys().any(|zone| matches!(zone, Zone::Shape(_)));
            if !wet {
                terrain.visit(&mut Corridor::still(area), u32::MAX, ZONES, &mut |piece, _| {
                    wet |= self.filling(piece).is_some()
                });
            }
            (self.wet, self.stale) = (wet, false);
        }
    }

    #[inline]
    fn filling(&self, piece: &Piece) -> Option<&Water> {
        self.all.get(&match piece.collider {
            Collider::Cell { map, .. } => Zone::Tiles { map, value: piece.traits.tag as i32 },
            Collider::Zone(id) => Zone::Shape(id),
            _ => return None,
        })
    }

    /// Fills `nearby` with the water that may touch `bounds`.
    #[inline]
    fn find<'a>(
        &'a self,
        terrain: &'a Terrain,
        bounds: Bounds,
        mask: u32,
        nearby: &mut Nearby<'a>,
    ) {
        let pools = &mut nearby.pools;
        pools.clear();
        terrain.visit(&mut Corridor::still(bounds), mask, ZONES, &mut |piece, _| {
            if let Some(water) = self.filling(piece) {
                let is_box = matches!(piece.convex, Convex::Box { .. });
                let shape = (!is_box).then_some((piece.convex, piece.origin));
                let bounds = piece.convex.bounds().moved(piece.origin);
                pools.push(Pool { bounds, shape, water, rank: piece.collider.rank() });
            }
        });
        if pools.len() > 1 {
            // Sums must not depend on the order in which a search finds things.
            let corners = |pool: &Pool| {
                [pool.bounds.min, pool.bounds.max].map(|at| at.to_array().map(f64::to_bits))
            };
            sort_by(pools, |a, b| a.rank.cmp(&b.rank).then_with(|| corners(a).cmp(&corners(b))));
            // Tiles join into rows and those into blocks, which are far cheaper to clip against.
            for axis in 0..2 {
                pools.dedup_by(|next, kept| kept.absorb(next, axis));
            }
        }
        nearby.overlap = mingle::any_overlap(pools);
    }
}

impl Nearby<'_> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pools.is_empty()
    }

    fn densest(&self) -> f64 {
        self.pools.iter().fold(0.0, |most, pool| f64::from(pool.water.density).at_least(most))
    }

    /// The sums of [`Immersion::add`], if no two pools overlap.
    #[inline]
    fn immerse(&self, hull: &Hull, at: DVec2) -> Immersion {
        let (whole, own, mut sum) = (hull.whole(), hull.bounds(), Immersion::default());
        let per_area = whole.area.recip();
        for pool in &self.pools {
            let bounds = pool.bounds.moved(-at);
            let patch = match pool.shape {
                None if bounds.holds(&own) => whole,
                shape => {
                    hull.within(&own, &bounds, shape.map(|(convex, origin)| (convex, origin - at)))
                }
            };
            sum.add(&pool.whole(), patch.area * per_area, patch.moment * per_area);
        }
        sum
    }

    pub fn immersion(&self, hull: &Hull, at: DVec2) -> Immersion {
        let sum = if self.overlap {
            mingle::immerse(&self.pools, hull, at)
        } else {
            self.immerse(hull, at)
        };
        // A flat outline gives no number at all.
        if sum.share.is_nan() || sum.share < 1e-12 {
            return Immersion::default();
        }
        Immersion {
            share: sum.share.at_most(1.0),
            // The shapes of one kind of tile may overlap.
            displaced: sum.displaced / sum.share.at_least(1.0),
            drag: sum.drag / sum.displaced,
            current: sum.current / sum.displaced,
            centre: sum.centre / sum.displaced,
        }
    }
}
