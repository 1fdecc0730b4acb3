//! Finding the way round walls, with room for a radius.
//!
//! A goal in plain sight needs nothing more. Otherwise the terrain is put on a `chart`, over which
//! a group shares one flow `field`; an agent with a goal of its own searches for a path. Charts and
//! fields follow from the terrain and the groups, so the `atlas` keeps them only while they are
//! used, unhashed.

mod atlas;
mod chart;
mod field;
mod regions;

pub(super) use atlas::{Atlas, Uncharted};

use super::walls::Walls;
use crate::geometry::{Bounds, Rect};
use glam::Vec2;

/// A goal beside a wall counts as reached from this many radii away.
pub(super) const SHORT_OF_GOAL: f32 = 1.5;

/// The way to a goal from some place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Way {
    /// The point to go straight toward.
    pub aim: Vec2,
    /// The length of the whole way. Round walls it can be up to a tenth too long; and on a large
    /// terrain, while the goal is on the move, up to some thirty radii more.
    pub distance: f32,
}

/// A point, some areas, or both. The nearest counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal<'a> {
    pub point: Option<Vec2>,
    pub exits: &'a [Rect],
    /// How far the point went when it was last moved, if it is on the move.
    pub stride: Option<f32>,
}

impl Goal<'_> {
    pub fn at(point: Vec2) -> Self {
        Self::own(Some(point))
    }

    /// That of an agent that follows no group.
    pub fn own(point: Option<Vec2>) -> Self {
        Self { point, exits: &[], stride: None }
    }

    pub fn exists(&self) -> bool {
        self.point.is_some() || !self.exits.is_empty()
    }

    fn areas(&self) -> impl Iterator<Item = Rect> {
        let point = self.point.map(|min| Rect { min, size: Vec2::ZERO });
        point.into_iter().chain(self.exits.iter().copied())
    }

    fn bounds(&self) -> Bounds {
        self.areas().fold(Bounds::EMPTY, |all, area| all.union(&area.into()))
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
