//! The store of links.
//!
//! Links name particles by slot, which removing another particle does not change. The links of a
//! particle form a list threaded through the links themselves, so no edit visits any others.

mod def;
mod plan;
mod saved;

pub use def::{Anchor, LinkDef, LinkKind};
pub(crate) use def::{CHECK, check_force};
pub(super) use plan::Run;

use super::Particles;
use crate::error::Result;
use crate::handle::{Handles, Id, LinkId, Maker, ParticleId, SoftId};
use crate::lists::{append, resize};
use crate::saving::is_hash;
use glam::Vec2;
use plan::Plan;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// No slot, index or place.
pub(super) const NONE: u32 = u32::MAX;
/// The most links that a world holds.
pub const MAX_LINKS: usize = 1 << 26;

/// What many links have in common.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Style {
    /// With no length.
    #[serde(serialize_with = "color_unhashed")]
    pub def: LinkDef,
    /// The second end, if that is not a particle.
    pub anchor: Option<Anchor>,
    pub body: Option<SoftId>,
}

fn color_unhashed<S: serde::Serializer>(def: &LinkDef, to: S) -> Result<S::Ok, S::Error> {
    LinkDef { color: def.color.filter(|_| !is_hash(&to)), ..*def }.serialize(to)
}

impl Style {
    /// Whether it is a pin that nothing can move its particle away from.
    pub fn nails(&self) -> bool {
        let LinkDef { kind, stiffness, strength, yield_force, .. } = self.def;
        kind == LinkKind::Pin
            && stiffness.or(strength).or(yield_force).is_none()
            && matches!(self.anchor, Some(Anchor::Point(_) | Anchor::Solid(..)))
    }

    fn is_special(&self) -> bool {
        self.anchor.is_some() || self.def.kind == LinkKind::Pin
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Particle slots. The second is `NONE` if the style has an anchor.
    pub ends: [u32; 2],
    /// At each end, the slot of that particle's next link.
    next: [u32; 2],
    pub length: f32,
    /// Where the plan holds it.
    place: u32,
    pub style: Arc<Style>,
}

impl Entry {
    fn side(&self, particle: u32) -> usize {
        usize::from(self.ends[0] != particle)
    }

    pub fn other(&self, particle: u32) -> u32 {
        self.ends[1 - self.side(particle)]
    }
}

/// What a particle is part of.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Tie {
    first: u32,
    pub degree: u32,
    /// The slot of its soft body, and its place among that body's particles.
    pub body: u32,
    pub rank: u32,
}

impl Tie {
    const LOOSE: Self = Self { first: NONE, degree: 0, body: NONE, rank: 0 };
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Graph {
    pub entries: Vec<Entry>,
    /// By particle slot, as far as any is tied.
    ties: Vec<Tie>,
    /// The slots of pins and of links with an anchor.
    pub specials: BTreeSet<u32>,
    pub surfaces: usize,
    pub plan: Plan,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Links {
    pub handles: Handles<LinkId>,
    pub graph: Arc<Graph>,
    pub tensions: Vec<f32>,
}

impl Graph {
    #[inline]
    pub fn tie(&self, particle: u32) -> Tie {
        self.ties.get(particle as usize).copied().unwrap_or(Tie::LOOSE)
    }

    pub fn tie_mut(&mut self, particle: u32) -> &mut Tie {
        let count = self.ties.len().max(particle as usize + 1);
        resize(&mut self.ties, count, Tie::LOOSE);
        &mut self.ties[particle as usize]
    }

    /// The indices of a particle's links.
    #[inline]
    fn around(&self, handles: &Handles<LinkId>, particle: u32) -> impl Iterator<Item = usize> {
        let index = move |slot| (slot != NONE).then(|| handles.index_of_slot(slot));
        std::iter::successors(index(self.tie(particle).first), move |&at| {
            index(self.entries[at].next[self.entries[at].side(particle)])
        })
    }
}

impl Links {
    #[inline]
    pub fn all(&self) -> &[Entry] {
        &self.graph.entries
    }

    #[inline]
    pub fn around(&self, particle: u32) -> impl Iterator<Item = usize> {
        self.graph.around(&self.handles, particle)
    }

    /// The link in this slot, if there is one.
    pub fn at_slot(&self, slot: u32) -> Option<&Entry> {
        self.handles.find_slot(slot).map(|index| &self.all()[index])
    }

    pub fn specials(&self) -> impl Iterator<Item = (usize, &Entry)> {
        let indices = self.graph.specials.iter().map(|&slot| self.handles.index_of_slot(slot));
        indices.map(|index| (index, &self.all()[index]))
    }

    pub fn joins(&self, a: u32, b: u32) -> bool {
        let (a, b) =
            if self.graph.tie(a).degree <= self.graph.tie(b).degree { (a, b) } else { (b, a) };
        self.around(a).any(|index| self.all()[index].other(a) == b)
    }

    fn insert(&mut self, ends: [u32; 2], length: f32, style: Style, maker: Maker) -> LinkId {
        let (id, graph) = (self.handles.insert(maker), Arc::make_mut(&mut self.graph));
        let next = ends.map(|end| {
            if end == NONE {
                return NONE;
            }
            let tie = graph.tie_mut(end);
            tie.degree += 1;
            std::mem::replace(&mut tie.first, id.slot())
        });
        if style.is_special() {
            graph.specials.insert(id.slot());
        }
        graph.surfaces += usize::from(style.def.solid);
        let style = shared(&graph.entries, style);
        append(&mut graph.entries, Entry { ends, next, length, place: NONE, style });
        graph.plan.await_link(id);
        append(&mut self.tensions, 0.0);
        id
    }

    pub fn restyle(&mut self, index: usize, style: Style) {
        let (id, graph) = (self.handles.ids()[index], Arc::make_mut(&mut self.graph));
        let new = shared(&graph.entries[..index], style);
        let old = std::mem::replace(&mut graph.entries[index].style, new);
        graph.surfaces = graph.surfaces + usize::from(style.def.solid) - usize::from(old.def.solid);
        if style.is_special() {
            graph.specials.insert(id.slot());
        } else {
            graph.specials.remove(&id.slot());
        }
        if plan::class(&old) != plan::class(&style) {
            graph.plan.vacate(std::mem::replace(&mut graph.entries[index].place, NONE));
            graph.plan.await_link(id);
        }
    }

    fn remove(&mut self, id: LinkId) -> Result<Entry> {
        let (index, graph) = (self.handles.index(id)?, Arc::make_mut(&mut self.graph));
        let Entry { ends, next, .. } = graph.entries[index];
        for (end, next) in ends.into_iter().zip(next).filter(|&(end, _)| end != NONE) {
            match graph.around(&self.handles, end).take_while(|&at| at != index).last() {
                Some(before) => {
                    let before = &mut graph.entries[before];
                    before.next[before.side(end)] = next;
                }
                None => graph.tie_mut(end).first = next,
            }
            graph.tie_mut(end).degree -= 1;
        }
        self.handles.remove(id)?;
        self.tensions.swap_remove(index);
        let entry = graph.entries.swap_remove(index);
        graph.specials.remove(&id.slot());
        graph.surfaces -= usize::from(entry.style.def.solid);
        graph.plan.vacate(entry.place);
        if let Some(moved) = graph.entries.get(index) {
            graph.plan.renumber(moved.place, index);
        }
        Ok(entry)
    }
}

/// The style of one of the last few links, if it is the same.
fn shared(before: &[Entry], style: Style) -> Arc<Style> {
    let mut recent = before.iter().rev().take(4).map(|entry| &entry.style);
    recent.find(|it| ***it == style).cloned().unwrap_or_else(|| style.into())
}

/// A view of a link.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    store: &'a Particles,
    index: usize,
}

impl Link<'_> {
    fn entry(&self) -> &Entry {
        &self.store.links.all()[self.index]
    }

    /// What it ties together. The first is always a particle.
    pub fn anchors(&self) -> [Anchor; 2] {
        let Entry { ends, style, .. } = self.entry();
        let particle = |slot| Anchor::Particle(self.store.id_of_slot(slot));
        [particle(ends[0]), style.anchor.unwrap_or_else(|| particle(ends[1]))]
    }

    /// A definition that gives this link as it is now. It always has a length.
    pub fn def(&self) -> LinkDef {
        LinkDef { length: Some(self.entry().length), ..self.entry().style.def }
    }

    /// The force with which it pulled, as a mean over the last tick. A push is negative.
    pub fn tension(&self) -> f32 {
        self.store.links.tensions[self.index]
    }

    /// The soft body that it is part of.
    pub fn soft_body(&self) -> Option<SoftId> {
        self.entry().style.body
    }
}

impl Particles {
    #[inline]
    pub(super) fn id_of_slot(&self, slot: u32) -> ParticleId {
        self.ids()[self.handles.index_of_slot(slot)]
    }

    pub fn link(&self, id: LinkId) -> Result<Link<'_>> {
        self.links.handles.index(id).map(|index| Link { store: self, index })
    }

    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, Link<'_>)> {
        let ids = self.links.handles.ids().iter().enumerate();
        ids.map(|(index, &id)| (id, Link { store: self, index }))
    }

    pub fn check_room_for_links(&self, count: usize) -> Result<()> {
        let fits = count <= MAX_LINKS - self.links.all().len();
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
        let style = Style { def: LinkDef { length: None, ..def }, anchor, body };
        self.links.insert(ends, length, style, maker)
    }

    pub fn redefine_link(&mut self, id: LinkId, def: LinkDef) -> Result<()> {
        let index = self.links.handles.index(id)?;
        def.validate()?;
        let Entry { ends, length, ref style, .. } = self.links.all()[index];
        check_surface(&def, style.anchor.is_none())?;
        self.links.restyle(index, Style { def: LinkDef { length: None, ..def }, ..**style });
        Arc::make_mut(&mut self.links.graph).entries[index].length =
            if def.kind == LinkKind::Pin { 0.0 } else { def.length.unwrap_or(length) };
        self.wake_ends(ends);
        Ok(())
    }

    pub fn move_anchor(&mut self, id: LinkId, point: Vec2) -> Result<()> {
        let index = self.links.handles.index(id)?;
        CHECK.vector("point", point)?;
        let Entry { ends, ref style, .. } = self.links.all()[index];
        let on_world = matches!(style.anchor, Some(Anchor::Point(_)));
        CHECK.that("anchor", on_world, "must be a point in the world, to be moved")?;
        self.links.restyle(index, Style { anchor: Some(Anchor::Point(point)), ..**style });
        self.wake(self.handles.index_of_slot(ends[0]));
        Ok(())
    }

    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        let entry = self.links.remove(id)?;
        self.wake_ends(entry.ends);
        self.tear(&entry);
        Ok(())
    }

    /// Removes the links whose anchor is gone.
    pub fn drop_anchors(&mut self, is_gone: impl Fn(Anchor) -> bool) {
        let lost = self.links.specials().filter(|(_, it)| it.style.anchor.is_some_and(&is_gone));
        let lost: Vec<LinkId> = lost.map(|(index, _)| self.links.handles.ids()[index]).collect();
        lost.into_iter().for_each(|id| drop(self.remove_link(id)));
    }

    /// Removes the links of a particle.
    pub(super) fn untie(&mut self, particle: u32) {
        while let Some(index) = { self.links.around(particle).next() } {
            drop(self.remove_link(self.links.handles.ids()[index]));
        }
    }

    /// A link between these has been added, changed or removed.
    fn wake_ends(&mut self, ends: [u32; 2]) {
        self.scratch.outdate();
        for end in ends.into_iter().filter(|&end| end != NONE) {
            let index = self.handles.index_of_slot(end);
            self.memory.unsettle(index);
            self.wake(index);
        }
    }
}

pub(crate) fn check_surface(def: &LinkDef, between_particles: bool) -> Result<()> {
    CHECK.that("solid", !def.solid || between_particles, "needs a particle at each end")
}
