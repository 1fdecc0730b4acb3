//! A field sampled on a grid, and the points at which it vanishes.
//!
//! Newton's method is started from every sample, and what it settles on nearby is an equilibrium.
//! That is stable if the field leads back to it from every side.

use super::{Medium, Region};
use crate::draw::{Color, DrawLayer};
use crate::error::{Check, Result};
use crate::geometry::{Bounds, Rect};
use crate::handle::ParticleId;
use crate::scalar::Bounded;
use crate::sorting::sort_by;
use glam::{DMat2, DVec2, UVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const MAX_SIDE: u32 = 512;
/// Past this many particles under mutual gravity, they are gathered on a grid of this side.
const MAX_BODIES: usize = 256;
const CLUMPS: usize = 24;
const NEWTON_STEPS: usize = 40;
const WEAK: Color = Color::hex(0x46589cff);
const STRONG: Color = Color::hex(0xbfe3ffff);

/// Something that pulls with the inverse square of the distance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Point {
    pub at: DVec2,
    pub strength: f64,
    /// Nothing can be within this of it.
    pub surface: f64,
    pub softening: f64,
}

/// A spring to an anchor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Tether {
    pub anchor: DVec2,
    pub length: f64,
    /// Its stiffness over the mass that it holds, when stretched and when squeezed.
    pub pull: f64,
    pub push: f64,
}

/// All that a field is made of. While it stays equal, so does the field.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(crate) struct Sources {
    pub uniform: DVec2,
    pub points: Vec<Point>,
    pub tethers: Vec<Tether>,
    pub regions: Arc<Vec<Region>>,
    pub mask: u32,
    pub dt: f64,
}

impl Sources {
    /// Adds the particles that pull, one by one if they are few.
    pub fn add_bodies(&mut self, area: Rect, count: usize, bodies: impl Iterator<Item = Point>) {
        if count <= MAX_BODIES {
            return self.points.extend(bodies);
        }
        let (first, area) = (self.points.len(), Bounds::from(area));
        let cell = area.size() / (CLUMPS - 2) as f64;
        // The two signs are kept apart, and the outermost cells take all that is beyond the area.
        self.points.resize(first + 2 * CLUMPS * CLUMPS, Point::default());
        for body in bodies {
            let UVec2 { x, y } =
                ((body.at - area.min) / cell + 1.0).as_uvec2().min(UVec2::splat(CLUMPS as u32 - 1));
            let index = 2 * (y as usize * CLUMPS + x as usize) + usize::from(body.strength < 0.0);
            let clump = &mut self.points[first + index];
            clump.at += body.at * body.strength;
            clump.strength += body.strength;
            clump.softening = body.softening.at_least(cell.max_element());
        }
        self.points[first..].iter_mut().for_each(|clump| clump.at /= clump.strength);
        self.points.retain(|point| point.at.is_finite());
    }

    /// The acceleration of a body at rest; `None` where none can be.
    fn at(&self, place: DVec2) -> Option<DVec2> {
        let mut medium = Medium { push: self.uniform, drag: 0.0 };
        self.regions.iter().for_each(|region| region.act(place, self.mask, self.dt, &mut medium));
        for point in &self.points {
            let offset = point.at - place;
            let squared = offset.length_squared() + point.softening * point.softening;
            if squared <= point.surface * point.surface {
                return None;
            }
            medium.push += offset * (point.strength / (squared * squared.sqrt()));
        }
        for tether in &self.tethers {
            let (way, distance) =
                ((tether.anchor - place).normalize_or_zero(), tether.anchor.distance(place));
            let stretch = distance - tether.length;
            medium.push += way * (stretch * if stretch > 0.0 { tether.pull } else { tether.push });
        }
        Some(medium.push)
    }

    /// The equilibrium within two cells of `start`, if Newton's method finds one.
    fn settle(&self, start: DVec2, cell: f64) -> Option<Equilibrium> {
        let (mut place, nudge) = (start, 1e-4 * cell);
        for _ in 0..NEWTON_STEPS {
            let slope = |axis: DVec2| {
                Some(
                    (self.at(place + axis * nudge)? - self.at(place - axis * nudge)?)
                        / (2.0 * nudge),
                )
            };
            let slopes = DMat2::from_cols(slope(DVec2::X)?, slope(DVec2::Y)?);
            let size = slopes.x_axis.length_squared() + slopes.y_axis.length_squared();
            // Where the field is flat along some line, no single point is the equilibrium.
            if slopes.determinant().abs() <= 1e-6 * size {
                return None;
            }
            let step = slopes.inverse() * self.at(place)?;
            place -= step.clamp_length_max(0.5 * cell);
            if step.length() < 1e-2 * nudge {
                let stable = slopes.determinant() > 0.0 && slopes.x_axis.x + slopes.y_axis.y < 0.0;
                return Some(Equilibrium { position: place.as_vec2(), stable });
            } else if step.length() > 8.0 * cell || place.distance(start) > 2.0 * cell {
                return None;
            }
        }
        None
    }
}

/// A point at which a body at rest feels nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Equilibrium {
    /// Where it is.
    pub position: Vec2,
    /// A body that is nudged any way is pulled back.
    pub stable: bool,
}

/// The acceleration of a body at rest, over a grid. [`World::sample_field`](crate::World::sample_field)
/// fills it in. It is no part of a world's state.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct FieldMap {
    /// The particle whose field it is: its mass, its gravity, its mask, the force held on it and
    /// its springs all count. With none, it is that of any free particle.
    pub subject: Option<ParticleId>,
    area: Rect,
    size: UVec2,
    sources: Option<Sources>,
    #[cfg_attr(feature = "serde", serde(skip))]
    spare: Sources,
    samples: Vec<Vec2>,
    equilibria: Vec<Equilibrium>,
    /// The median strength, which the arrows are drawn against.
    usual: f32,
}

impl FieldMap {
    /// A map of this area, with a sample in the middle of each of these columns and rows.
    pub fn new(area: Rect, size: impl Into<UVec2>) -> Result<Self> {
        let (check, size) = (Check("field map"), size.into());
        check.vector("area", area.min)?;
        check.size("area", area.size)?;
        let fits = size.min_element() >= 1 && size.max_element() <= MAX_SIDE;
        check.that("size", fits, "must be from 1 to 512 samples each way")?;
        let (spare, samples, equilibria) = Default::default();
        Ok(Self {
            subject: None,
            area,
            size,
            sources: None,
            spare,
            samples,
            equilibria,
            usual: 0.0,
        })
    }

    /// The area that it covers.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// Each sample's place and acceleration, row after row. Within a planet that is zero.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = (Vec2, Vec2)> {
        self.samples.iter().enumerate().map(|(index, &field)| (self.place(index).as_vec2(), field))
    }

    /// The acceleration at any point, worked out from the sources as they were last sampled.
    pub fn at(&self, point: impl Into<Vec2>) -> Vec2 {
        let field = self.sources.as_ref().and_then(|sources| sources.at(point.into().as_dvec2()));
        field.unwrap_or_default().as_vec2()
    }

    /// The equilibria in its area. Two that share a cell may be found as one, or not at all.
    pub fn equilibria(&self) -> &[Equilibrium] {
        &self.equilibria
    }

    fn cell(&self) -> DVec2 {
        self.area.size.as_dvec2() / self.size.as_dvec2()
    }

    fn place(&self, index: usize) -> DVec2 {
        let cell = UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x);
        self.area.min.as_dvec2() + (cell.as_dvec2() + 0.5) * self.cell()
    }

    /// Samples what `gather` lists, unless that is what it listed the last time.
    pub(crate) fn refresh(&mut self, gather: impl FnOnce(&mut Sources)) -> bool {
        self.spare.points.clear();
        self.spare.tethers.clear();
        gather(&mut self.spare);
        if self.sources.as_ref() == Some(&self.spare) {
            return false;
        }
        let sources = std::mem::replace(&mut self.spare, self.sources.take().unwrap_or_default());
        let cell = self.cell().max_element();
        self.samples.clear();
        self.equilibria.clear();
        for index in 0..self.size.element_product() as usize {
            let place = self.place(index);
            self.samples.push(sources.at(place).unwrap_or_default().as_vec2());
            let is_new = |found: &Equilibrium| {
                let apart = |known: &Equilibrium| {
                    f64::from(known.position.distance(found.position)) > 0.01 * cell
                };
                self.area.contains(found.position) && self.equilibria.iter().all(apart)
            };
            self.equilibria.extend(sources.settle(place, cell).filter(is_new));
        }
        let mut strengths: Vec<_> =
            self.samples.iter().map(|it| it.length()).filter(|&it| it > 0.0).collect();
        sort_by(&mut strengths, f32::total_cmp);
        self.usual = strengths.get(strengths.len() / 2).copied().unwrap_or(0.0);
        self.sources = Some(sources);
        true
    }

    /// Adds an arrow for each sample, longer and brighter where the field is stronger; a green dot
    /// for each stable equilibrium; and a red cross for each unstable one.
    pub fn draw(&self, layer: &mut DrawLayer) {
        let cell = self.cell().min_element() as f32;
        for (place, field) in
            self.samples().filter(|(_, field)| field.is_finite() && *field != Vec2::ZERO)
        {
            let share = field.length() / (field.length() + self.usual);
            let half = field.normalize_or_zero() * (0.5 * cell * share.sqrt() * 0.9);
            layer.arrows.push((place - half, place + half, WEAK.mix(STRONG, share * share)));
        }
        for &Equilibrium { position, stable } in &self.equilibria {
            if stable {
                layer.discs.push((position, 0.25 * cell, Color::GOAL));
            } else {
                let arms = [Vec2::ONE, Vec2::ONE.perp()].map(|arm| arm * 0.25 * cell);
                layer.lines.extend(arms.map(|arm| (position - arm, position + arm, Color::ALARM)));
            }
        }
    }
}
