//! Water: zones that have a density, a drag and a current.

mod float;
mod overlap;

pub(crate) use float::Floater;
pub(crate) use overlap::Hull;

use super::region::check_filled;
use crate::draw::Color;
use crate::error::{Check, Result};
use crate::event::Zone;
use crate::geometry::{Bounds, Convex, Corridor, Rect, Shape};
use crate::handle::Collider;
use crate::scalar::Bounded;
use crate::terrain::{Obstacles, Piece, Role, Roles, Terrain, ZoneDef};
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;

const CHECK: Check = Check("water");
const ZONES: Roles = Roles::only(Role::Zone);

/// What a body of water is like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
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

#[derive(Clone, Debug, Default, Serialize)]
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

/// The pieces of water near a body.
pub(crate) struct Nearby<'a>(SmallVec<[(&'a Convex, DVec2, &'a Water); 12]>);

impl Waters {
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

    #[inline]
    pub fn near<'a>(&'a self, terrain: &'a Terrain, bounds: Bounds, mask: u32) -> Nearby<'a> {
        let mut found = SmallVec::<[(Piece, &Water); 12]>::new();
        terrain.visit(&mut Corridor::still(bounds), mask, ZONES, &mut |piece, _| {
            found.extend(self.filling(piece).map(|water| (*piece, water)));
        });
        // Sums must not depend on the order in which a search finds things.
        found.sort_unstable_by(|(a, _), (b, _)| {
            let by_address = std::ptr::from_ref(a.convex).cmp(&std::ptr::from_ref(b.convex));
            a.collider.rank().cmp(&b.collider.rank()).then(by_address)
        });
        Nearby(found.iter().map(|(piece, water)| (piece.convex, piece.origin, *water)).collect())
    }
}

impl Nearby<'_> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn densest(&self) -> f64 {
        self.0.iter().fold(0.0, |most, (.., water)| f64::from(water.density).at_least(most))
    }

    /// The water that holds all of a box, if that is plain to see. It spares clipping a body
    /// against each of the tiles that it is deep among.
    fn covering(&self, bounds: &Bounds) -> Option<&Water> {
        let (first, mut covered) = (self.0.first()?.2, 0.0);
        for &(convex, origin, water) in &self.0 {
            if water != first || !matches!(convex, Convex::Box { .. }) {
                return None;
            }
            covered += overlap::shared(bounds, &convex.bounds().moved(origin));
        }
        (covered >= bounds.size().element_product() * (1.0 - 1e-9)).then_some(first)
    }

    pub fn immersion(&self, hull: &Hull, at: DVec2) -> Immersion {
        let (whole, mut sum) = (hull.whole(), Immersion::default());
        let mut add = |patch: overlap::Patch, water: &Water| {
            let displaced = f64::from(water.density) * patch.area / whole.area;
            sum.share += patch.area / whole.area;
            sum.displaced += displaced;
            sum.drag += displaced * f64::from(water.drag);
            sum.current += displaced * water.current.as_dvec2();
            sum.centre += patch.moment * (f64::from(water.density) / whole.area);
        };
        match self.covering(&hull.bounds().moved(at)) {
            Some(water) => add(whole, water),
            None => self
                .0
                .iter()
                .for_each(|&(convex, origin, water)| add(hull.within(convex, origin - at), water)),
        }
        // A flat outline gives no number at all.
        if sum.share.is_nan() || sum.share < 1e-12 {
            return Immersion::default();
        }
        Immersion {
            share: sum.share.at_most(1.0),
            // Waters that overlap must not lift twice.
            displaced: sum.displaced / sum.share.at_least(1.0),
            drag: sum.drag / sum.displaced,
            current: sum.current / sum.displaced,
            centre: sum.centre / sum.displaced,
        }
    }
}
