//! Finding the way round walls, with room for a radius.
//!
//! A goal in plain sight needs nothing more. Otherwise the terrain is put on a `chart`, over which
//! a group shares one flow `field`; an agent with a goal of its own searches for a path. Charts and
//! fields follow from the terrain, so they are kept only while they are used, and are not hashed.

mod chart;
mod field;

pub(super) use chart::Girth;

use super::walls::Walls;
use crate::geometry::Rect;
use crate::handle::GroupId;
use crate::terrain::Terrain;
use chart::Chart;
use field::Field;
use glam::Vec2;
use std::sync::Arc;

/// A goal beside a wall counts as reached from this many radii away.
pub(super) const SHORT_OF_GOAL: f32 = 1.5;
/// What has not been used for this many ticks is dropped.
const KEPT_FOR: u64 = 600;

/// The way to a goal from some place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Way {
    /// The point to go straight toward.
    pub aim: Vec2,
    /// The length of the whole way. Round walls it can be up to a tenth too long.
    pub distance: f32,
}

/// A point, some areas, or both. The nearest counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal<'a> {
    pub point: Option<Vec2>,
    pub exits: &'a [Rect],
}

impl Goal<'_> {
    pub fn at(point: Vec2) -> Self {
        Self { point: Some(point), exits: &[] }
    }

    pub fn exists(&self) -> bool {
        self.point.is_some() || !self.exits.is_empty()
    }

    fn areas(&self) -> impl Iterator<Item = Rect> {
        let point = self.point.map(|min| Rect { min, size: Vec2::ZERO });
        point.into_iter().chain(self.exits.iter().copied())
    }

    /// The nearest point of it, as the crow flies, at which a disc is well inside an exit.
    pub fn nearest(&self, from: Vec2, radius: f32) -> Vec2 {
        let points = self.areas().map(|area| {
            let inset = (0.5 * area.size).min(Vec2::splat(radius));
            from.max(area.min + inset).min(area.max() - inset)
        });
        let distance = |point: &Vec2| point.distance_squared(from);
        points.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(from)
    }

    /// The way to the nearest point, if nothing stands between.
    pub fn straight_from(&self, from: Vec2, radius: f32, walls: Walls) -> Option<Way> {
        let aim = self.nearest(from, radius);
        let clear = !Walls::exist(walls.terrain)
            || walls.can_pass(from, aim, radius, SHORT_OF_GOAL * radius);
        clear.then(|| Way { aim, distance: from.distance(aim) })
    }
}

#[derive(Clone, Debug)]
struct Kept<T> {
    it: T,
    last_used: u64,
}

/// The charts and fields of a world.
#[derive(Clone, Debug, Default)]
pub(super) struct Atlas {
    charts: Vec<Kept<Chart>>,
    fields: Vec<Kept<(GroupId, Girth, Arc<Field>)>>,
    now: u64,
}

impl Atlas {
    /// Keeps up with the terrain. It must be called in every tick.
    pub fn refresh(&mut self, terrain: &Terrain, now: u64) {
        self.now = now;
        self.charts.retain(|kept| kept.last_used + KEPT_FOR > now);
        self.fields.retain(|kept| kept.last_used + KEPT_FOR > now);
        self.charts.iter_mut().for_each(|kept| kept.it.refresh(terrain));
    }

    pub fn forget(&mut self, group: GroupId) {
        self.fields.retain(|kept| kept.it.0 != group);
    }

    fn chart(&mut self, terrain: &Terrain, girth: Girth) -> &Chart {
        let index =
            self.charts.iter().position(|kept| kept.it.girth == girth).unwrap_or_else(|| {
                self.charts.push(Kept { it: Chart::new(girth, terrain), last_used: 0 });
                self.charts.len() - 1
            });
        self.charts[index].last_used = self.now;
        &self.charts[index].it
    }

    fn field(&mut self, walls: Walls, group: GroupId, goal: Goal, girth: Girth) -> &Field {
        let open = self.chart(walls.terrain, girth).open.clone();
        let is_ours = |kept: &Kept<(_, _, _)>| (kept.it.0, kept.it.1) == (group, girth);
        self.fields.retain(|kept| !is_ours(kept) || Arc::ptr_eq(&kept.it.2.open, &open));
        let index = self.fields.iter().position(is_ours).unwrap_or_else(|| {
            let field = Field::flood(self.chart(walls.terrain, girth), walls, goal, None);
            self.fields.push(Kept { it: (group, girth, field.into()), last_used: 0 });
            self.fields.len() - 1
        });
        self.fields[index].last_used = self.now;
        &self.fields[index].it.2
    }

    /// The way to a group's goal, by its field; None if there is none.
    pub fn way(
        &mut self,
        walls: Walls,
        (group, goal): (GroupId, Goal),
        from: Vec2,
        radius: f32,
    ) -> Option<Way> {
        goal.straight_from(from, radius, walls).or_else(|| {
            let field = self.field(walls, group, goal, Girth::new(radius, walls.mask));
            let node =
                field.furthest_in_sight(walls, from, field.join(walls, from, radius)?, radius);
            let way = field.way_through(from, node);
            let end = goal.nearest(way.aim, radius);
            let is_there = from.distance(way.aim) < radius;
            let last_leg =
                field.is_last(node) && (is_there || walls.can_pass(from, end, radius, radius));
            Some(if last_leg { Way { aim: end, distance: from.distance(end) } } else { way })
        })
    }

    /// The corners of a shortest path, without its start; None if there is none.
    pub fn path(&mut self, walls: Walls, from: Vec2, to: Vec2, radius: f32) -> Option<Vec<Vec2>> {
        let (goal, mut corners) = (Goal::at(to), Vec::new());
        if goal.straight_from(from, radius, walls).is_none() {
            let chart = self.chart(walls.terrain, Girth::new(radius, walls.mask));
            let field = Field::flood(chart, walls, goal, Some(from));
            let (mut at, mut node) = (from, field.join(walls, from, radius)?);
            loop {
                node = field.furthest_in_sight(walls, at, node, radius);
                at = field.point(node);
                corners.push(at);
                if field.is_last(node) || goal.straight_from(at, radius, walls).is_some() {
                    break;
                }
            }
        }
        corners.push(to);
        Some(corners)
    }
}
