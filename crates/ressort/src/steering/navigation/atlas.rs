//! The charts and fields that are in use, and the ways that are read from them.
//!
//! Many agents read the atlas at once, so reading makes nothing. It says what is lacking, and the
//! reader tries again once that has been made.

use super::chart::{Chart, Girth};
use super::field::Field;
use super::{Goal, Way};
use crate::geometry::Bounds;
use crate::handle::GroupId;
use crate::steering::walls::Walls;
use crate::terrain::Terrain;
use glam::Vec2;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What has not been used for this many ticks is dropped.
const KEPT_FOR: u64 = 600;
/// Only this many charts of parts are kept, the newest.
const MOST_PARTS: usize = 32;

/// Names a chart: of the whole terrain, or of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Sheet {
    girth: Girth,
    part: Option<Bounds>,
}

/// A chart that is lacking, or a group's field over it.
pub(in crate::steering) struct Uncharted(Sheet, Option<GroupId>);

#[derive(Clone, Debug)]
struct Kept<T> {
    sheet: Sheet,
    it: T,
    last_used: Arc<AtomicU64>,
}

#[derive(Clone, Debug)]
struct GroupField {
    group: GroupId,
    field: Arc<Field>,
    /// The terrain or the goal has changed since it was made.
    doubted: bool,
}

/// The charts and fields of a world.
#[derive(Clone, Debug, Default)]
pub(in crate::steering) struct Atlas {
    charts: Vec<Kept<Chart>>,
    fields: Vec<Kept<GroupField>>,
    now: u64,
}

impl Atlas {
    /// Keeps up with the terrain. It must be called in every tick.
    pub fn refresh(&mut self, terrain: &Terrain, now: u64) {
        self.now = now;
        let is_recent = |last_used: &AtomicU64| last_used.load(Relaxed).abs_diff(now) < KEPT_FOR;
        self.charts.retain(|kept| is_recent(&kept.last_used));
        let wholes = self.charts.iter_mut().filter(|kept| kept.sheet.part.is_none());
        if wholes.fold(false, |edited, kept| kept.it.refresh(terrain) | edited) {
            self.charts.retain(|kept| kept.sheet.part.is_none());
            self.fields.iter_mut().for_each(|kept| kept.it.doubted = true);
        }
        let is_charted = |sheet: Sheet| self.charts.iter().any(|kept| kept.sheet == sheet);
        self.fields.retain(|kept| is_recent(&kept.last_used) && is_charted(kept.sheet));
    }

    pub fn forget(&mut self, group: GroupId) {
        self.fields.retain(|kept| kept.it.group != group);
    }

    /// Must follow any change of a group's goal.
    pub fn doubt(&mut self, group: GroupId) {
        self.fields.iter_mut().for_each(|kept| kept.it.doubted |= kept.it.group == group);
    }

    /// Reads a way to this goal, making whatever that lacks.
    pub fn insist<T>(
        &mut self,
        walls: Walls,
        goal: Goal,
        mut read: impl FnMut(&Self) -> Result<T, Uncharted>,
    ) -> T {
        let parts = self.charts.iter().filter(|kept| kept.sheet.part.is_some()).count();
        let mut spare = parts.saturating_sub(MOST_PARTS);
        self.charts.retain(|kept| {
            let goes = spare > 0 && kept.sheet.part.is_some();
            spare -= usize::from(goes);
            !goes
        });
        loop {
            match read(self) {
                Ok(found) => return found,
                Err(lack) => self.supply(lack, walls, goal),
            }
        }
    }

    fn supply(&mut self, Uncharted(sheet, group): Uncharted, walls: Walls, goal: Goal) {
        let last_used = Arc::new(self.now.into());
        match (self.chart(sheet), group) {
            (Ok(chart), Some(group)) => {
                let is_ours =
                    |kept: &Kept<GroupField>| (kept.sheet, kept.it.group) == (sheet, group);
                let old = self.fields.iter().find(|kept| is_ours(kept)).map(|kept| &kept.it.field);
                let old = old.filter(|field| field.is_fresh(chart, walls, goal)).cloned();
                let field = old.unwrap_or_else(|| Field::flood(chart, walls, goal).into());
                self.fields.retain(|kept| !is_ours(kept));
                let it = GroupField { group, field, doubted: false };
                self.fields.push(Kept { sheet, it, last_used });
            }
            _ => {
                let it = match sheet.part.zip(self.chart(Sheet { part: None, ..sheet }).ok()) {
                    Some((part, whole)) => whole.of_part(walls.terrain, part),
                    None => Chart::new(sheet.girth, walls.terrain),
                };
                self.charts.push(Kept { sheet, it, last_used });
            }
        }
    }

    fn open<'a, T>(&self, kept: &'a Kept<T>) -> &'a T {
        if kept.last_used.load(Relaxed) != self.now {
            kept.last_used.store(self.now, Relaxed);
        }
        &kept.it
    }

    fn chart(&self, sheet: Sheet) -> Result<&Chart, Uncharted> {
        let kept = self.charts.iter().find(|kept| kept.sheet == sheet);
        kept.map(|kept| self.open(kept)).ok_or(Uncharted(sheet, None))
    }

    fn field(&self, sheet: Sheet, group: GroupId) -> Result<&Field, Uncharted> {
        self.chart(sheet)?;
        let serves = |it: &GroupField| it.group == group && !it.doubted;
        let kept = self.fields.iter().find(|kept| kept.sheet == sheet && serves(&kept.it));
        kept.map(|kept| &*self.open(kept).field).ok_or(Uncharted(sheet, Some(group)))
    }

    /// What `find` gives on the first chart on which it finds anything. Parts come before the
    /// whole, smallest first, so that following a way never leads back to a later chart.
    fn search<T>(
        &self,
        (walls, goal): (Walls, Goal),
        (from, radius): (Vec2, f32),
        find: impl Fn(Sheet) -> Result<Option<T>, Uncharted>,
    ) -> Result<Option<T>, Uncharted> {
        let whole = Sheet { girth: Girth::new(radius, walls.mask), part: None };
        let parts = self.chart(whole)?.parts_round(goal.bounds());
        let parts = parts.filter(|part| part.distance_squared(from.as_dvec2()) == 0.0);
        let sheets = parts.map(|part| Sheet { part: Some(part), ..whole }).chain([whole]);
        sheets.map(find).find_map(Result::transpose).transpose()
    }

    /// The way to a group's goal, by its field; None if there is none.
    pub fn way(
        &self,
        walls: Walls,
        (group, goal): (GroupId, Goal),
        from: Vec2,
        radius: f32,
    ) -> Result<Option<Way>, Uncharted> {
        if let Some(way) = goal.straight_from(from, radius, walls) {
            return Ok(Some(way));
        }
        self.search((walls, goal), (from, radius), |sheet| {
            let field = self.field(sheet, group)?;
            Ok(field.join(walls, from, radius).map(|start| {
                let node = field.furthest_in_sight(walls, from, start, radius);
                let mut way = field.way_through(from, node);
                way.distance += field.shortfall(goal);
                let end = goal.nearest(way.aim, radius);
                let is_there = from.distance(way.aim) < radius;
                let last_leg =
                    field.is_last(node) && (is_there || walls.can_pass(from, end, radius, radius));
                if last_leg { Way { aim: end, distance: from.distance(end) } } else { way }
            }))
        })
    }

    /// The corners of a shortest path, without its start; None if there is none.
    pub fn path(
        &self,
        walls: Walls,
        from: Vec2,
        to: Vec2,
        radius: f32,
    ) -> Result<Option<Vec<Vec2>>, Uncharted> {
        let goal = Goal::at(to);
        if goal.straight_from(from, radius, walls).is_some() {
            return Ok(Some(vec![to]));
        }
        self.search((walls, goal), (from, radius), |sheet| {
            let Some(field) = Field::search(self.chart(sheet)?, walls, goal, from) else {
                return Ok(None);
            };
            let Some(mut node) = field.join(walls, from, radius) else { return Ok(None) };
            let (mut at, mut corners) = (from, Vec::new());
            loop {
                node = field.furthest_in_sight(walls, at, node, radius);
                at = field.point(node);
                corners.push(at);
                if field.is_last(node) || goal.straight_from(at, radius, walls).is_some() {
                    corners.push(to);
                    return Ok(Some(corners));
                }
            }
        })
    }
}
