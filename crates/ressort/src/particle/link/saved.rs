//! The checks on links that have been loaded.

use super::{Anchor, Entry, Links, NONE, Style, check_surface};
use crate::error::Result;
use crate::handle::{Handles, Id, ParticleId};
use crate::saving::ensure;
use std::sync::Arc;

impl Links {
    pub fn revive(&mut self, particles: &Handles<ParticleId>) -> Result<()> {
        let count = self.all().len();
        ensure("links", self.handles.ids().len() == count && self.tensions.len() == count)?;
        let mut last: Option<Arc<Style>> = None;
        for entry in &mut Arc::make_mut(&mut self.graph).entries {
            let shared = last.take().filter(|style| *style == entry.style);
            entry.style = last.insert(shared.unwrap_or_else(|| entry.style.clone())).clone();
            entry.style.def.validate()?;
            check_surface(&entry.style.def, entry.style.anchor.is_none())?;
        }
        let lives = |slot| particles.find_slot(slot).is_some();
        let sound = |Entry { ends: [a, b], length, style, .. }: &Entry| {
            let far = match style.anchor {
                None => lives(*b) && a != b,
                Some(anchor) => *b == NONE && !matches!(anchor, Anchor::Particle(_)),
            };
            lives(*a) && far && (0.0..f32::INFINITY).contains(length)
        };
        let specials =
            self.all().iter().zip(self.handles.ids()).filter(|it| it.0.style.is_special());
        let surfaces = self.all().iter().filter(|entry| entry.style.def.solid).count();
        ensure(
            "links",
            self.all().iter().all(sound)
                && specials.map(|it| it.1.slot()).collect::<std::collections::BTreeSet<_>>()
                    == self.graph.specials
                && surfaces == self.graph.surfaces
                && (0..).zip(&self.graph.ties).all(|(slot, tie)| lives(slot) || tie.body == NONE)
                && self.lists_are_whole()
                && self.plan_is_sound(),
        )
    }

    /// Whether each particle's list has just the links that end at it.
    fn lists_are_whole(&self) -> bool {
        let ends =
            self.all().iter().flat_map(|entry| entry.ends).filter(|&end| end != NONE).count();
        let degrees: u64 = self.graph.ties.iter().map(|tie| u64::from(tie.degree)).sum();
        degrees == ends as u64
            && (0..).zip(&self.graph.ties).all(|(slot, tie)| {
                let next = |link, _| {
                    let entry = self.at_slot(link).filter(|entry| entry.ends.contains(&slot))?;
                    Some(entry.next[entry.side(slot)])
                };
                (0..tie.degree).try_fold(tie.first, next) == Some(NONE)
            })
    }
}
