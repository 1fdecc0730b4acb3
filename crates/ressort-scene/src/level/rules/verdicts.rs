//! The decisions made so far, one for each tile id or object of each layer.

use std::collections::BTreeMap;

use glam::Vec2;

use super::clues::Clue;
use super::mapping::{Part, parts};
use super::table::Mark;
use crate::level::model::{Content, Layer, Level, Meaning, Tile, TileGrid};

/// What a part means, and why.
#[derive(Clone)]
pub(super) struct Verdict {
    pub meaning: Meaning,
    pub why: String,
    /// The word that decided it, if one did.
    pub mark: Option<Mark>,
}

impl Verdict {
    pub fn new(meaning: Meaning, why: impl Into<String>) -> Self {
        Self { meaning, why: why.into(), mark: None }
    }

    pub fn empty(why: impl Into<String>) -> Self {
        Self::new(Meaning::Empty, why)
    }
}

impl From<&Clue> for Verdict {
    fn from(clue: &Clue) -> Self {
        Self { meaning: clue.mark.meaning(), why: clue.source.clone(), mark: Some(clue.mark) }
    }
}

/// A layer under judgement. The first verdict on a part stands.
pub(super) struct Case<'a> {
    pub layer: &'a Layer,
    /// What the layer's own name, class and properties say.
    pub clue: Option<Clue>,
    /// In the order of [`parts`].
    pub verdicts: Vec<Option<Verdict>>,
}

impl<'a> Case<'a> {
    pub fn new(layer: &'a Layer, clue: Option<Clue>) -> Self {
        Self { layer, clue, verdicts: parts(layer).map(|_| None).collect() }
    }

    pub fn mark(&self) -> Option<Mark> {
        self.clue.as_ref().map(|clue| clue.mark)
    }

    pub fn is_open(&self) -> bool {
        self.verdicts.iter().any(Option::is_none)
    }

    /// Puts a rule to each part that has no verdict yet.
    pub fn decide(&mut self, mut rule: impl FnMut(Part<'a>) -> Option<Verdict>) {
        for (part, verdict) in parts(self.layer).zip(&mut self.verdicts) {
            if verdict.is_none() {
                *verdict = rule(part);
            }
        }
    }

    pub fn decide_rest(&mut self, verdict: Verdict) {
        self.decide(|_| Some(verdict.clone()));
    }

    /// Gives what is left the meaning of the layer's own clue.
    pub fn follow_clue(&mut self) {
        if let Some(verdict) = self.clue.as_ref().map(Verdict::from) {
            self.decide_rest(verdict);
        }
    }

    pub fn decided(&self) -> impl Iterator<Item = (Part<'a>, &Verdict)> {
        parts(self.layer).zip(&self.verdicts).filter_map(|(part, v)| Some((part, v.as_ref()?)))
    }

    pub fn decided_mut(&mut self) -> impl Iterator<Item = (Part<'a>, &mut Verdict)> {
        parts(self.layer).zip(&mut self.verdicts).filter_map(|(part, v)| Some((part, v.as_mut()?)))
    }

    /// Withdraws the verdicts that the layer's own clue gave.
    pub fn reopen(&mut self) {
        let Some(clue) = &self.clue else { return };
        for verdict in &mut self.verdicts {
            verdict.take_if(|verdict| verdict.why == clue.source);
        }
    }

    /// The tile ids whose verdicts pass a test, in rising order.
    pub fn ids_where(&self, test: impl Fn(&Verdict) -> bool) -> Vec<u32> {
        let passing = self.decided().filter(|(_, verdict)| test(verdict));
        passing.filter_map(|(part, _)| part.id()).collect()
    }

    /// How many parts were made solid by a word for collision or for a wall.
    pub fn marked_solid(&self) -> usize {
        let marks = self.decided().map(|(_, verdict)| verdict.mark);
        marks.filter(|mark| matches!(mark, Some(Mark::Collision | Mark::Wall))).count()
    }

    pub fn has_solids(&self) -> bool {
        self.decided().any(|(_, verdict)| verdict.meaning == Meaning::Solid)
    }
}

/// The cells that block, by the verdicts so far.
pub(super) struct Blocked<'a>(Vec<(&'a TileGrid, Vec<u32>)>);

impl<'a> Blocked<'a> {
    pub fn in_cases(cases: &[Case<'a>]) -> Self {
        let ids = |case: &Case| case.ids_where(|verdict| verdict.meaning.blocks());
        let grids = cases.iter().filter_map(|case| Some((case.layer.tiles()?, ids(case))));
        Self(grids.filter(|(_, ids)| !ids.is_empty()).collect())
    }

    pub fn at(&self, point: Vec2) -> bool {
        let holds = |ids: &[u32], tile: Tile| ids.binary_search(&tile.id()).is_ok();
        self.0.iter().any(|(grid, ids)| grid.tile_at(point).is_some_and(|tile| holds(ids, tile)))
    }
}

/// Writes the verdicts into the level, and each layer's account of them.
pub(super) fn record(level: &mut Level, verdicts: &[Vec<Option<Verdict>>]) {
    for (layer, verdicts) in level.layers.iter_mut().zip(verdicts) {
        let meanings = verdicts.iter().map(|v| v.as_ref().map_or(Meaning::Empty, |v| v.meaning));
        layer.rule = match &mut layer.content {
            Content::Tiles(grid) => {
                grid.uses.values_mut().zip(meanings).for_each(|(tile, m)| tile.meaning = m);
                account(verdicts, grid.uses.values().map(|tile| tile.count), "cell")
            }
            Content::Objects(objects) => {
                objects.iter_mut().zip(meanings).for_each(|(object, m)| object.meaning = m);
                account(verdicts, objects.iter().map(|_| 1), "object")
            }
            Content::Image(_) => "empty: an image".into(),
        };
    }
}

/// Such as `solid: layer name "Ground" (120 cells); hazard: tile class "Spike" (4 cells)`.
fn account(
    verdicts: &[Option<Verdict>],
    counts: impl Iterator<Item = usize>,
    unit: &str,
) -> String {
    const MOST_REASONS: usize = 3;
    let mut groups = BTreeMap::<_, (usize, Vec<&str>)>::new();
    for (verdict, count) in verdicts.iter().zip(counts) {
        let (meaning, why) = verdict
            .as_ref()
            .map_or((Meaning::Empty, "no rule marks it"), |v| (v.meaning, &v.why[..]));
        let (total, reasons) = groups.entry((meaning == Meaning::Empty, meaning)).or_default();
        *total += count;
        if !reasons.contains(&why) && reasons.len() <= MOST_REASONS {
            reasons.push(if reasons.len() == MOST_REASONS { "and others" } else { why });
        }
    }
    if groups.is_empty() {
        return format!("empty: no {unit}s");
    }
    let lines = groups.into_iter().map(|((_, meaning), (count, reasons))| {
        let plural = if count == 1 { "" } else { "s" };
        format!("{meaning}: {} ({count} {unit}{plural})", reasons.join(", "))
    });
    lines.collect::<Vec<_>>().join("; ")
}
