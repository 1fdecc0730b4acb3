//! The store of soft bodies: named sets of particles and links, some with an outline.
//!
//! A body has no motion of its own. `build` turns a definition into plain particles and links, and
//! the body keeps their handles and the shape that the solver draws them back to.

mod build;
mod def;
pub(super) mod outline;
mod view;

pub use build::MAX_SOFT_POINTS;
pub(crate) use build::{Blueprint, chord};
pub use def::*;
pub(super) use outline::surrounds;
pub use view::SoftBody;

use super::link::{Anchor, LinkDef, LinkKind, MOST_FORCE, NONE, Style, check_force};
use super::{Particle, Particles};
use crate::draw::Color;
use crate::error::{Check, Result};
use crate::handle::{Handles, Id, LinkId, Maker, ParticleId, SoftId};
use crate::lists::{Sparse, append};
use crate::saving::ensure;
use crate::scalar::Bounded;
use crate::setting::Setting;
use build::{End, Thread};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const CHECK: Check = Check(SoftId::NAME);
/// What jumping and going limp multiply a driven body's stiffness by.
const TENSED: f32 = 5.0;
const LIMP: f32 = 0.02;

/// Which builder made a soft body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SoftKind {
    Rope,
    Bridge,
    Cloth,
    Lattice,
    Blob,
    Shaped,
}

impl SoftKind {
    pub(crate) fn check(self) -> Check {
        Check(["rope", "bridge", "cloth", "lattice", "blob", "shaped body"][self as usize])
    }
}

/// What does not change in a body.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Form {
    pub kind: SoftKind,
    /// Some may have been removed, once the body is torn.
    pub particles: Vec<ParticleId>,
    pub links: Vec<LinkId>,
    /// Where each particle belongs, from any origin. Bodies made alike, one after another, share it.
    pub places: Arc<[Vec2]>,
    /// This many of the first particles and links go round the body.
    pub outline: usize,
    pub area: f32,
    /// The corners of a lattice's squares.
    pub cells: Vec<[u32; 4]>,
    pub settling: f32,
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::saving::unhashed"))]
    pub color: Option<Color>,
}

impl Form {
    fn new(kind: SoftKind) -> Self {
        let (particles, links, places, outline, area, cells, settling, color) = Default::default();
        Self { kind, particles, links, places, outline, area, cells, settling, color }
    }

    fn link_stiffness(&self, stiffness: Option<f32>) -> Option<f32> {
        // A skin of more links needs each to be stiffer, to feel the same.
        let of_skin = 0.12 * (self.outline as f32 * self.outline as f32);
        match self.kind {
            SoftKind::Blob | SoftKind::Shaped => {
                Some((stiffness.unwrap_or(0.0) * of_skin).at_most(MOST_FORCE))
            }
            _ => stiffness,
        }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Soft {
    pub form: Arc<Form>,
    stiffness: Option<f32>,
    /// It has lost a link or a particle, and has no inside any more.
    pub torn: bool,
    pub driver: Option<Driver>,
    /// How many of its particles are left.
    #[cfg_attr(feature = "serde", serde(skip))]
    living: u32,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Driver {
    pub controller: BlobController,
    pub input: BlobInput,
    /// Seconds for which a press of jump still counts.
    pub jump_wanted: f32,
    /// The way out of what it last touched, and the seconds for which that still counts.
    pub footing: (Vec2, f32),
}

impl Soft {
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.form.outline > 0 && !self.torn
    }

    #[inline]
    pub fn is_rigid(&self) -> bool {
        self.is_closed() && self.stiffness.is_none()
    }

    #[inline]
    pub fn input(&self) -> BlobInput {
        self.driver.map_or(BlobInput::default(), |driver| driver.input)
    }

    /// Its stiffness, as its driver has changed it.
    pub fn stiffness(&self) -> Option<f32> {
        let BlobInput { jump, limp, .. } = self.input();
        let slack = if limp { LIMP } else { 1.0 };
        self.stiffness.map(|stiffness| stiffness * if jump { TENSED } else { slack })
    }

    /// That with which each particle is drawn to its place. A lattice has only its springs.
    pub fn shape_stiffness(&self) -> Option<f32> {
        self.stiffness().filter(|_| self.form.kind != SoftKind::Lattice)
    }

    /// Half the sum of the squared distances from its particles, were they at these points, to
    /// the copy of its shape that fits them best.
    pub fn strain(&self, points: impl Iterator<Item = DVec2>) -> f64 {
        let (mut first, mut fit, mut spread) = (None, DVec2::ZERO, 0.0);
        let (mut centre, mut middle) = (DVec2::ZERO, DVec2::ZERO);
        for (point, place) in points.zip(&*self.form.places) {
            let (at, place) = (point - *first.get_or_insert(point), place.as_dvec2());
            (centre, middle) = (centre + at, middle + place);
            fit += DVec2::new(place.dot(at), place.perp_dot(at));
            spread += at.length_squared() + place.length_squared();
        }
        let count = self.form.places.len() as f64;
        fit -= DVec2::new(middle.dot(centre), middle.perp_dot(centre)) / count;
        spread -= (centre.length_squared() + middle.length_squared()) / count;
        0.5 * spread - fit.length()
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Softs {
    pub handles: Handles<SoftId>,
    pub all: Vec<Soft>,
    /// By particle slot.
    #[cfg_attr(feature = "serde", serde(skip))]
    parts: Arc<Sparse<Part>>,
}

/// The slot of a particle's soft body, and its place among that body's particles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Part {
    pub body: u32,
    pub rank: u32,
}

impl Default for Part {
    fn default() -> Self {
        Self { body: NONE, rank: 0 }
    }
}

impl Softs {
    #[inline]
    pub fn part(&self, particle: u32) -> Part {
        self.parts.get(particle)
    }

    /// Checks those that have been loaded, and tells their particles.
    pub fn revive(&mut self, particles: &Handles<ParticleId>) -> Result<()> {
        let (mut sound, parts) =
            (self.handles.ids().len() == self.all.len(), Arc::make_mut(&mut self.parts));
        for (id, soft) in self.handles.ids().iter().zip(&mut self.all) {
            let (form, count) = (&soft.form, soft.form.particles.len());
            sound &= form.places.len() == count
                && form.outline <= count
                && form.cells.as_flattened().iter().all(|&rank| (rank as usize) < count);
            for (rank, &particle) in (0..).zip(&form.particles) {
                if particles.index(particle).is_ok() {
                    sound &= parts.get(particle.slot()).body == NONE;
                    parts.set(particle.slot(), Part { body: id.slot(), rank });
                    soft.living += 1;
                } else {
                    sound &= !soft.is_closed();
                }
            }
            sound &= soft.living > 0;
        }
        ensure("soft bodies", sound)
    }
}

impl Particles {
    #[inline]
    pub(super) fn at_slot(&self, slot: u32) -> Particle<'_> {
        self.at(self.handles.index_of_slot(slot))
    }

    pub fn soft_body(&self, id: SoftId) -> Result<SoftBody<'_>> {
        Ok(SoftBody { store: self, soft: &self.softs.all[self.softs.handles.index(id)?] })
    }

    pub fn soft_bodies(&self) -> impl ExactSizeIterator<Item = (SoftId, SoftBody<'_>)> {
        let views = self.softs.all.iter().map(|soft| SoftBody { store: self, soft });
        self.softs.handles.ids().iter().copied().zip(views)
    }

    /// The soft body that the particle at this index is part of.
    #[inline]
    pub fn soft_of(&self, index: usize) -> Option<SoftId> {
        let (body, handles) = (self.softs.part(self.ids()[index].slot()).body, &self.softs.handles);
        (body != NONE).then(|| handles.ids()[handles.index_of_slot(body)])
    }

    pub fn add_soft(&mut self, plan: Blueprint, setting: &Setting, maker: Maker) -> Result<SoftId> {
        let Blueprint { mut form, stiffness, particles, links, defs, anchors } = plan;
        self.check_room_for_links(links.len())?;
        form.particles = self.add(particles.into_iter(), setting, maker)?.to_vec();
        let (id, parts) = (self.softs.handles.insert(maker), Arc::make_mut(&mut self.softs.parts));
        for (rank, particle) in (0..).zip(&form.particles) {
            parts.set(particle.slot(), Part { body: id.slot(), rank });
        }
        if let Some(last) = self.softs.all.last().filter(|it| it.form.places == form.places) {
            form.places = last.form.places.clone();
        }
        let anchor = |end| match end {
            End::Own(rank) => Anchor::Particle(form.particles[rank as usize]),
            End::Outside(at) => anchors[at as usize],
        };
        let links = links.into_iter().filter_map(|Thread { ends, length, def }| {
            let [a, b] = ends.map(anchor);
            let ends = a.particle().map(|a| (a, b)).or(b.particle().map(|b| (b, a)))?;
            Some(self.tie(ends, length, defs[def as usize], Some(id), maker))
        });
        form.links = links.collect();
        form.links.shrink_to_fit();
        let living = form.particles.len() as u32;
        let soft = Soft { form: form.into(), stiffness, torn: false, driver: None, living };
        append(&mut self.softs.all, soft);
        Ok(id)
    }

    /// Takes a particle that is about to be removed out of its body, which goes with its last.
    pub(super) fn leave_body(&mut self, particle: u32) -> Result<()> {
        let Some(index) = self.softs.handles.find_slot(self.softs.part(particle).body) else {
            return Ok(());
        };
        Arc::make_mut(&mut self.softs.parts).set(particle, Part::default());
        let soft = &mut self.softs.all[index];
        (soft.torn, soft.living) = (true, soft.living - 1);
        if soft.living == 0 {
            self.softs.handles.remove(self.softs.handles.ids()[index])?;
            self.outdate_body(self.softs.all.len() - 1);
            self.softs.all.swap_remove(index);
        }
        Ok(())
    }

    /// A link is gone: its body has no inside now, and no strut may bridge the gap in a rope.
    pub(super) fn tear(&mut self, ends: [u32; 2], style: &Style) {
        let Some(index) = style.body.and_then(|id| self.softs.handles.index(id).ok()) else {
            return;
        };
        if style.anchor.is_some() || style.def.kind == LinkKind::Strut {
            return;
        }
        self.softs.all[index].torn = true;
        if !matches!(self.softs.all[index].form.kind, SoftKind::Rope | SoftKind::Bridge) {
            return;
        }
        let rank = |slot| self.softs.part(slot).rank;
        let struts = [[ends[0], ends[1]], [ends[1], ends[0]]].map(|[from, over]| {
            let strut = self.links.links_of(from).find(|link| {
                (link.style.def.kind, link.style.body) == (LinkKind::Strut, style.body)
                    && rank(from).wrapping_add(rank(link.other(from))) == rank(over).wrapping_mul(2)
            });
            strut.map(|it| it.slot)
        });
        struts.into_iter().flatten().for_each(|slot| self.vacate_link(slot));
    }

    /// The solver must list the particles of the body at this index again.
    fn outdate_body(&mut self, index: usize) {
        for &id in &self.softs.all[index].form.clone().particles {
            self.index_of(id).into_iter().for_each(|index| self.outdate_at(index));
        }
    }

    pub fn set_stiffness(&mut self, id: SoftId, stiffness: f32) -> Result<()> {
        let index = self.softs.handles.index(id)?;
        check_force(CHECK, "stiffness", Some(stiffness))?;
        self.change_soft(index, |soft| soft.stiffness = Some(stiffness));
        Ok(())
    }

    pub fn set_blob_controller(&mut self, id: SoftId, controller: BlobController) -> Result<()> {
        CHECK.not_negative("roll_speed", controller.roll_speed.unwrap_or(0.0))?;
        CHECK.not_negative("jump_height", controller.jump_height.unwrap_or(0.0))?;
        self.change_driver(id, |driver| driver.controller = controller)
    }

    pub fn set_blob_input(&mut self, id: SoftId, input: BlobInput) -> Result<()> {
        /// A press this long before the body lands still makes it jump.
        const BUFFER: f32 = 0.12;
        CHECK.number("input", input.x)?;
        self.change_driver(id, |driver| {
            if input.jump && !driver.input.jump {
                driver.jump_wanted = BUFFER;
            }
            driver.input = BlobInput { x: input.x.clamp(-1.0, 1.0), ..input };
        })
    }

    fn change_driver(&mut self, id: SoftId, change: impl FnOnce(&mut Driver)) -> Result<()> {
        let index = self.softs.handles.index(id)?;
        let has_outline = self.softs.all[index].form.outline > 0;
        CHECK.that(
            "kind",
            has_outline,
            "must be a blob, a lattice or a shaped body, to be driven",
        )?;
        self.change_soft(index, |soft| change(soft.driver.get_or_insert_default()));
        Ok(())
    }

    /// Changes a body, and then has its links and its sleep follow.
    fn change_soft(&mut self, index: usize, change: impl FnOnce(&mut Soft)) {
        let soft = &mut self.softs.all[index];
        let before = (soft.stiffness(), soft.input());
        change(soft);
        let (form, stiffness, input) = (soft.form.clone(), soft.stiffness(), soft.input());
        if (stiffness, input) == before && input.x == 0.0 {
            return;
        }
        if (stiffness, input.stick, input.limp) != (before.0, before.1.stick, before.1.limp) {
            self.outdate_body(index);
        }
        for &id in &form.particles {
            self.index_of(id).into_iter().for_each(|index| self.wake(index));
        }
        for &id in form.links.iter().filter(|_| stiffness != before.0) {
            let Ok(&style) = self.links.named(id).map(|link| link.style) else { continue };
            if matches!(style.def.kind, LinkKind::Rod | LinkKind::Rope) {
                let def = LinkDef { stiffness: form.link_stiffness(stiffness), ..style.def };
                self.links.edit().restyle(id.slot(), Style { def, ..style });
            }
        }
    }
}
