//! Links as they are hashed and saved, and the checks on those that have been loaded.

use super::graph::Graph;
use super::plan::Plan;
use super::{Anchor, Entry, LinkDef, Links, MAX_LINKS, NONE, Style, check_surface};
use crate::error::Result;
use crate::handle::{Handles, Key, ParticleId};
use crate::particle::shelf::{runs, unrolled};
use crate::saving::{CHECK, ensure, is_hash};
use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};

/// A slot's two ends, length, tension and generation.
type Slot = (u32, u32, f32, f32, u32);

#[derive(Deserialize)]
pub(super) struct Saved {
    slots: Vec<Slot>,
    /// Of the slots that have a link, each with the number in a row that have it.
    styles: Vec<(u32, Style)>,
    free: Vec<u32>,
    plan: Plan,
}

struct Slots<'a>(&'a Links);

impl Serialize for Slots<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let links = self.0;
        to.collect_seq(links.ends.iter().enumerate().map(|(at, &[a, b])| -> Slot {
            (a, b, links.lengths[at], links.tensions[at], links.generations.get(at as u32))
        }))
    }
}

impl Serialize for Links {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let saved = !is_hash(&to);
        let kept = |Entry { style: &style, .. }| Style {
            def: LinkDef { color: style.def.color.filter(|_| saved), ..style.def },
            ..style
        };
        let mut fields = to.serialize_struct("Links", 4)?;
        fields.serialize_field("slots", &Slots(self))?;
        fields.serialize_field("styles", &runs(self.all().map(kept)))?;
        fields.serialize_field("free", &self.free)?;
        fields.serialize_field("plan", &self.plan)?;
        fields.end()
    }
}

impl TryFrom<Saved> for Links {
    type Error = crate::Error;

    fn try_from(Saved { slots, styles, free, plan }: Saved) -> Result<Self> {
        let count = slots.iter().filter(|slot| slot.0 != NONE).count();
        ensure("links", slots.len() <= MAX_LINKS + MAX_LINKS / 2 && count <= MAX_LINKS)?;
        let mut styles = unrolled(styles, count)
            .ok_or_else(|| CHECK.error("styles", "must be as many as the links"))?;
        let mut graph = Graph::default();
        let mut style = Style { def: LinkDef::default(), anchor: None, body: None };
        let mut open = Vec::new();
        for &(a, b, length, _, generation) in &slots {
            let spent = generation >= Key::LAST_GENERATION;
            ensure("links", if a == NONE { b == NONE } else { !spent })?;
            style = if a == NONE { style } else { styles.next().unwrap_or(style) };
            let slot = graph.add_slot(style);
            (graph.ends[slot as usize], graph.lengths[slot as usize]) = ([a, b], length);
            graph.generations.set(slot, generation);
            open.extend((a == NONE && !spent).then_some(slot));
        }
        let mut listed = free.clone();
        listed.sort_unstable();
        ensure("links", listed == open)?;
        (graph.free, graph.plan) = (free, plan);
        Ok(Self { graph: graph.into(), tensions: slots.iter().map(|slot| slot.3).collect() })
    }
}

impl Links {
    pub fn revive(&mut self, particles: &Handles<ParticleId>) -> Result<()> {
        let (graph, lives) = (self.edit(), |slot| particles.find_slot(slot).is_some());
        for slot in 0..graph.ends.len() as u32 {
            let Some(Entry { ends: [a, b], length, style: &style, .. }) = graph.find(slot) else {
                continue;
            };
            style.def.validate()?;
            check_surface(&style.def, style.anchor.is_none())?;
            let far = match style.anchor {
                None => lives(b) && a != b,
                Some(anchor) => b == NONE && !matches!(anchor, Anchor::Particle(_)),
            };
            ensure("links", lives(a) && far && (0.0..f32::INFINITY).contains(&length))?;
            graph.set_style(slot, style);
            graph.enrol(slot, true);
        }
        ensure("links", graph.plan_is_sound())
    }
}
