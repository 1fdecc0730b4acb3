//! The store of links, and the edits to it.
//!
//! `graph` holds what each link joins, and `plan` the order in which they are solved. An edit wakes
//! the link's two ends, and marks its place in the plan for the next tick to mend.

mod def;
mod graph;
mod plan;
#[cfg(feature = "serde")]
mod saved;

pub use def::{Anchor, LinkDef, LinkKind};
pub(crate) use def::{CHECK, MOST_FORCE, check_force};
pub(super) use graph::{Entry, Graph};
pub(super) use plan::Run;

use super::Particles;
use crate::error::{Error, Result};
use crate::geometry::Bounds;
use crate::handle::{Id, LinkId, Maker, ParticleId, SoftId};
use crate::lists::resize;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// No slot, index or place.
pub(super) const NONE: u32 = u32::MAX;
/// The most links that a world holds.
pub const MAX_LINKS: usize = 1 << 26;

/// What many links have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Style {
    /// With no length.
    pub def: LinkDef,
    /// The second end, if that is not a particle.
    pub anchor: Option<Anchor>,
    pub body: Option<SoftId>,
}

impl Style {
    /// With no negative zero. Styles that are equal are shared, so they must have the same bits.
    fn plain(mut self) -> Self {
        let LinkDef { stiffness, damping, strength, yield_force, .. } = &mut self.def;
        let forces = [stiffness, strength, yield_force].into_iter().flatten();
        forces.chain([damping]).for_each(|it| *it += 0.0);
        if let Some(Anchor::Point(at) | Anchor::Solid(_, at) | Anchor::Character(_, at)) =
            &mut self.anchor
        {
            *at += 0.0;
        }
        self
    }

    /// Whether it is a pin that nothing can move its particle away from.
    pub fn nails(&self) -> bool {
        let LinkDef { kind, stiffness, strength, yield_force, .. } = self.def;
        kind == LinkKind::Pin
            && stiffness.or(strength).or(yield_force).is_none()
            && matches!(self.anchor, Some(Anchor::Point(_) | Anchor::Solid(..)))
    }

    pub fn is_special(&self) -> bool {
        self.anchor.is_some() || self.def.kind == LinkKind::Pin
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "saved::Saved"))]
pub(super) struct Links {
    /// Snapshots share it until a link is edited.
    graph: Arc<Graph>,
    /// By slot.
    pub tensions: Vec<f32>,
}

impl std::ops::Deref for Links {
    type Target = Graph;

    #[inline]
    fn deref(&self) -> &Graph {
        &self.graph
    }
}

impl Links {
    pub fn edit(&mut self) -> &mut Graph {
        Arc::make_mut(&mut self.graph)
    }

    #[inline]
    pub fn named(&self, id: LinkId) -> Result<Entry<'_>> {
        match self.find(id.slot()) {
            Some(link) if self.id(link.slot) == id => Ok(link),
            _ => Err(Error::Removed { object: LinkId::NAME }),
        }
    }
}

/// A view of a link.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    store: &'a Particles,
    entry: Entry<'a>,
}

impl Link<'_> {
    /// What it ties together. The first is always a particle.
    pub fn anchors(&self) -> [Anchor; 2] {
        let Entry { ends, style, .. } = self.entry;
        let particle = |slot| Anchor::Particle(self.store.id_of_slot(slot));
        [particle(ends[0]), style.anchor.unwrap_or_else(|| particle(ends[1]))]
    }

    /// A definition that gives this link as it is now. It always has a length.
    pub fn def(&self) -> LinkDef {
        LinkDef { length: Some(self.entry.length), ..self.entry.style.def }
    }

    /// The force with which it pulled, as a mean over the last tick. A push is negative.
    pub fn tension(&self) -> f32 {
        self.store.links.tensions[self.entry.slot as usize]
    }

    /// The soft body that it is part of.
    pub fn soft_body(&self) -> Option<SoftId> {
        self.entry.style.body
    }
}

impl Particles {
    #[inline]
    pub(super) fn id_of_slot(&self, slot: u32) -> ParticleId {
        self.ids()[self.handles.index_of_slot(slot)]
    }

    pub(super) fn link_in(&self, slot: u32) -> Link<'_> {
        Link { store: self, entry: self.links.get(slot) }
    }

    pub fn link(&self, id: LinkId) -> Result<Link<'_>> {
        self.links.named(id).map(|entry| Link { store: self, entry })
    }

    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, Link<'_>)> {
        let mut all = self.links.all();
        (0..self.links.len()).map(move |_| {
            let entry = all.next().expect("the links are counted");
            (self.links.id(entry.slot), Link { store: self, entry })
        })
    }

    pub fn check_room_for_links(&self, count: usize) -> Result<()> {
        let fits = count <= MAX_LINKS - self.links.len();
        CHECK.that("count", fits, "must stay within 67,108,864")
    }

    /// Adds a link that has been checked, between ends that are `distance` apart.
    pub fn tie(
        &mut self,
        (a, b): (ParticleId, Anchor),
        distance: f32,
        def: LinkDef,
        body: Option<SoftId>,
        maker: Maker,
    ) -> LinkId {
        let ends = [a.slot(), b.particle().map_or(NONE, Id::slot)];
        let length = if def.kind == LinkKind::Pin { 0.0 } else { def.length.unwrap_or(distance) };
        let anchor = Some(b).filter(|b| b.particle().is_none());
        self.wake_ends(ends);
        self.scratch.tied = true;
        let style = Style { def: LinkDef { length: None, ..def }, anchor, body };
        let slot = self.links.edit().insert(ends, length, style, maker);
        resize(&mut self.links.tensions, self.links.graph.ends.len(), 0.0);
        self.links.id(slot)
    }

    pub fn redefine_link(&mut self, id: LinkId, def: LinkDef) -> Result<()> {
        let Entry { slot, ends, length, style: &style } = self.links.named(id)?;
        def.validate()?;
        check_surface(&def, style.anchor.is_none())?;
        let wanted = if def.kind == LinkKind::Pin { 0.0 } else { def.length.unwrap_or(length) };
        let def = LinkDef { length: None, ..def };
        // A colour is no part of the state, and wakes nothing.
        if wanted != length || def != (LinkDef { color: def.color, ..style.def }) {
            self.disturb_by(slot);
            self.wake_ends(ends);
            self.links.edit().set_length(slot, wanted);
        }
        self.links.edit().restyle(slot, Style { def, ..style });
        Ok(())
    }

    pub fn move_anchor(&mut self, id: LinkId, point: Vec2) -> Result<()> {
        let Entry { slot, ends, style: &style, .. } = self.links.named(id)?;
        CHECK.vector("point", point)?;
        let on_world = matches!(style.anchor, Some(Anchor::Point(_)));
        CHECK.that("anchor", on_world, "must be a point in the world, to be moved")?;
        self.links.edit().restyle(slot, Style { anchor: Some(Anchor::Point(point)), ..style });
        self.wake(self.handles.index_of_slot(ends[0]));
        Ok(())
    }

    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        self.vacate_link(self.links.named(id)?.slot);
        Ok(())
    }

    /// Removes the link in this slot, if it is still there.
    pub(super) fn vacate_link(&mut self, slot: u32) {
        let Some(Entry { ends, style: &style, .. }) = self.links.find(slot) else { return };
        self.disturb_by(slot);
        self.links.edit().remove(slot);
        self.links.tensions[slot as usize] = 0.0;
        self.wake_ends(ends);
        self.tear(ends, &style);
    }

    /// Removes the links whose anchor is gone.
    pub fn drop_anchors(&mut self, is_gone: impl Fn(Anchor) -> bool) {
        let lost = self.links.specials().filter(|it| it.style.anchor.is_some_and(&is_gone));
        let lost: Vec<u32> = lost.map(|it| it.slot).collect();
        lost.into_iter().for_each(|slot| self.vacate_link(slot));
    }

    /// Removes the links of a particle.
    pub(super) fn untie(&mut self, particle: u32) {
        while let Some(slot) = { self.links.around(particle).next() } {
            self.vacate_link(slot);
        }
    }

    /// Holds all that can rest on a link.
    pub(super) fn surroundings_of(&self, link: Entry) -> Bounds {
        let around = |end: usize| self.at_slot(link.ends[end]).surroundings();
        if link.style.def.solid { around(0).union(&around(1)) } else { Bounds::EMPTY }
    }

    /// Wakes whatever sleeps on the link in this slot.
    fn disturb_by(&mut self, slot: u32) {
        let place = self.surroundings_of(self.links.get(slot));
        self.memory.disturbed = self.memory.disturbed.union(&place);
    }

    /// A link between these has been added, changed or removed.
    fn wake_ends(&mut self, ends: [u32; 2]) {
        for end in ends.into_iter().filter(|&end| end != NONE) {
            let index = self.handles.index_of_slot(end);
            self.outdate_at(index);
            self.memory.unsettle(index);
            self.wake(index);
        }
    }
}

pub(crate) fn check_surface(def: &LinkDef, between_particles: bool) -> Result<()> {
    CHECK.that("solid", !def.solid || between_particles, "needs a particle at each end")
}
