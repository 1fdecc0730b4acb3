//! An agent's way to its goal: where it aims, and whether it has arrived or is stuck.

use super::{Brief, Mind};
use crate::geometry::Bounds;
use crate::handle::GroupId;
use crate::scalar::Bounded;
use crate::steering::navigation::{Atlas, Goal, SHORT_OF_GOAL, Uncharted, Way};
use crate::steering::walls::Walls;
use crate::terrain::Terrain;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The seconds between two looks at the way ahead.
const LOOK_EVERY: f32 = 0.25;
/// The seconds in which an agent that is not stalled comes a radius nearer.
const STALLED_AFTER: f32 = 3.0;
/// `n` agents at one goal stand within this many radii of it, times the root of `n`.
const PACKING: f32 = 1.35;

/// How an agent is getting on. Each change but to `Idle` or `Going` is also an event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Progress {
    /// It has no goal.
    #[default]
    Idle,
    /// It is on its way.
    Going,
    /// It has reached its goal, or those who stand round it. It stays near, and makes way.
    Arrived,
    /// It has made no headway for as long as its patience. It keeps trying.
    Stuck,
    /// There is no way to its goal. It waits for the terrain or the goal to change.
    Unreachable,
}

/// How many agents have arrived at each point that is a goal.
#[derive(Clone, Debug, Default)]
pub(super) struct Gatherings(BTreeMap<[u32; 2], u32>);

impl Gatherings {
    fn key(point: Vec2) -> [u32; 2] {
        (point + 0.0).to_array().map(f32::to_bits)
    }

    fn count(&self, point: Vec2) -> u32 {
        self.0.get(&Self::key(point)).copied().unwrap_or(0)
    }

    pub fn join(&mut self, point: Vec2) {
        *self.0.entry(Self::key(point)).or_default() += 1;
    }

    fn leave(&mut self, point: Vec2) {
        match self.count(point) {
            0 | 1 => self.0.remove(&Self::key(point)),
            count => self.0.insert(Self::key(point), count - 1),
        };
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub(super) struct Journey {
    pub progress: Progress,
    aim: Vec2,
    /// How far the goal is beyond the aim.
    beyond: f32,
    /// How far from the goal those who have arrived reach.
    throng: f32,
    /// Seconds to the next look.
    wait: f32,
    /// The least distance left so far, and the seconds since that fell by a radius.
    best: f32,
    idle: f32,
    /// The greatest distance left of late, and the seconds since it came a radius nearer than that.
    /// One that has been pushed back is getting on again long before it betters its best.
    worst: f32,
    stalled: f32,
    /// The point among whose gathering it is counted.
    pub gathered_at: Option<Vec2>,
    /// The corners on the way to a goal of its own, and the first that is still ahead.
    path: Option<Arc<Vec<Vec2>>>,
    corner: u32,
}

/// What a look at the way ahead needs.
pub(super) struct Guide<'a> {
    pub terrain: &'a Terrain,
    pub atlas: &'a Atlas,
    pub gatherings: &'a Gatherings,
    pub edited: bool,
    pub dt: f32,
}

impl Journey {
    /// Sets out anew, for a goal or for none.
    pub fn restart(&mut self, has_goal: bool, gatherings: &mut Gatherings) {
        self.gathered_at.into_iter().for_each(|point| gatherings.leave(point));
        let progress = if has_goal { Progress::Going } else { Progress::Idle };
        // A goal that is moved in every tick is mostly served by the path that it had.
        let (path, corner) = (self.path.take().filter(|_| has_goal), self.corner);
        *self = Self { progress, best: f32::MAX, path, corner, ..Self::default() };
    }

    /// Whether one that has been loaded holds what a step could have left in it.
    pub fn is_sound(&self) -> bool {
        let mut points = self.path.iter().flat_map(|it| it.iter()).chain(&self.gathered_at);
        let Self { aim, beyond, throng, wait, idle, worst, stalled, .. } = *self;
        [aim.x, aim.y, beyond, throng, wait, idle, worst, stalled].iter().all(|it| it.abs() < 1e15)
            && self.best >= 0.0
            && points.all(|it| it.length() < 1e15)
    }

    /// Whether it has of late come no nearer, even from where it was pushed back to.
    pub fn is_stalled(&self) -> bool {
        self.stalled > STALLED_AFTER
    }

    /// The offset to its aim, and the distance that it has left to go.
    #[inline]
    pub fn course(&self, position: Vec2) -> Option<(Vec2, f32)> {
        let offset = self.aim - position;
        let left = offset.length() + self.beyond;
        match self.progress {
            Progress::Idle | Progress::Unreachable => None,
            Progress::Arrived => Some((offset, (left - self.throng).at_least(0.0))),
            Progress::Going | Progress::Stuck => Some((offset, left)),
        }
    }

    /// Counts a tick, and says whether it is time to look.
    #[inline]
    pub fn is_due(&mut self, mind: &Mind, brief: &Brief, position: Vec2, guide: &Guide) -> bool {
        self.wait -= guide.dt;
        if guide.edited {
            self.heed_edit(mind, position, guide.terrain);
        }
        let near = brief.radius.at_least(2.0 * brief.max_speed * guide.dt);
        let is_near_aim = || position.distance_squared(self.aim) < near * near;
        match self.progress {
            Progress::Idle => false,
            Progress::Unreachable => guide.edited || !is_near_aim(),
            _ => self.wait <= 0.0 || (self.beyond > 0.0 && is_near_aim()),
        }
    }

    /// Drops a path that passes near what has changed.
    #[cold]
    fn heed_edit(&mut self, mind: &Mind, position: Vec2, terrain: &Terrain) {
        self.path.take_if(|path| {
            let points = path.iter().chain([&position]).chain(&mind.goal);
            let area = Bounds::of_points(points.map(|point| point.as_dvec2()));
            area.grown(2.0 * f64::from(mind.radius)).meets(&terrain.changed)
        });
    }

    /// Chooses its aim. `phase`, from 0 to 1, spreads a crowd's looks over the ticks. One that
    /// `keeps_apart` from others stops at the edge of their gathering. If the atlas lacks something,
    /// it can be called again once that is there. Says whether it has just found that there is no way.
    pub fn look(
        &mut self,
        brief: &Brief,
        (position, phase): (Vec2, f32),
        keeps_apart: bool,
        (group, goal): (Option<GroupId>, Goal),
        guide: &Guide,
    ) -> Result<bool, Uncharted> {
        let walls = Walls::still(guide.terrain, brief.mask);
        let way = match (group, goal.point) {
            (Some(group), _) => guide.atlas.way(walls, (group, goal), position, brief.radius)?,
            (None, Some(point)) => {
                self.own_way(walls, position, point, brief.radius, guide.atlas)?
            }
            (None, None) => return Ok(false),
        };
        self.wait = LOOK_EVERY * (0.75 + 0.5 * phase);
        let was_cut_off = self.progress == Progress::Unreachable;
        let Some(Way { aim, distance }) = way else {
            self.aim = position;
            self.progress = if self.progress == Progress::Arrived {
                self.progress
            } else {
                Progress::Unreachable
            };
            return Ok(self.progress == Progress::Unreachable && !was_cut_off);
        };
        let before = self.left_from(position);
        if was_cut_off || distance > before + 8.0 * brief.radius {
            // The way has become longer, which is no lack of headway.
            (self.best, self.idle) = (distance, 0.0);
        }
        self.progress = if was_cut_off { Progress::Going } else { self.progress };
        (self.aim, self.beyond) = (aim, (distance - position.distance(aim)).at_least(0.0));
        let others = goal.point.map_or(0, |point| guide.gatherings.count(point));
        let others = others.saturating_sub(self.gathered_at.is_some().into());
        let gathers = keeps_apart && (goal.exits.is_empty() || goal.point == Some(aim));
        self.throng = if gathers { PACKING * brief.radius * (others as f32).sqrt() } else { 0.0 };
        Ok(false)
    }

    fn own_way(
        &mut self,
        walls: Walls,
        from: Vec2,
        goal: Vec2,
        radius: f32,
        atlas: &Atlas,
    ) -> Result<Option<Way>, Uncharted> {
        if let Some(way) = Goal::at(goal).straight_from(from, radius, walls) {
            self.path = None;
            return Ok(Some(way));
        }
        if !self.follow_path(walls, from, goal, radius) {
            self.path = atlas.path(walls, from, goal, radius)?.map(|mut corners| {
                corners.pop();
                corners.into()
            });
            self.corner = 0;
            self.follow_path(walls, from, goal, radius);
        }
        Ok(self.way_along_path(from, goal, radius))
    }

    fn way_along_path(&self, from: Vec2, goal: Vec2, radius: f32) -> Option<Way> {
        let corners = self.path.as_ref()?.get(self.corner as usize..)?;
        let is_there = corners.len() == 1 && from.distance(corners[0]) < 0.5 * radius;
        let mut points = corners.iter().skip(is_there.into()).chain([&goal]);
        let aim = *points.next()?;
        let add = |(sum, last): (f32, Vec2), &point: &Vec2| (sum + last.distance(point), point);
        Some(Way { aim, distance: points.fold((from.distance(aim), aim), add).0 })
    }

    /// Moves on along its path, and says whether that still serves.
    fn follow_path(&mut self, walls: Walls, from: Vec2, goal: Vec2, radius: f32) -> bool {
        let Some(corners) = self.path.as_deref() else { return false };

        let leads_to_goal =
            |&last: &Vec2| walls.can_pass(last, goal, 0.93 * radius, SHORT_OF_GOAL * radius);
        while let Some(&[this, next, ..]) = corners.get(self.corner as usize..)
            && (from.distance(this) < 0.5 * radius || walls.can_pass(from, next, radius, 0.0))
        {
            self.corner += 1;
        }
        let in_sight = |&corner: &Vec2| walls.can_pass(from, corner, 0.6 * radius, 0.0);
        corners.get(self.corner as usize).is_some_and(in_sight)
            && corners.last().is_some_and(leads_to_goal)
    }

    #[inline]
    pub fn left_from(&self, position: Vec2) -> f32 {
        position.distance(self.aim) + self.beyond
    }

    /// Whether it may be at a point that is its goal.
    #[inline]
    pub fn is_near_end(&self, left: f32, radius: f32) -> bool {
        left <= self.throng + SHORT_OF_GOAL * radius
    }

    /// For one that is on its way, and has this far left: whether it has arrived in this tick.
    #[inline]
    pub fn arrives(
        &mut self,
        mind: &Mind,
        (position, left): (Vec2, f32),
        goal: Goal,
        terrain: &Terrain,
    ) -> bool {
        let radius = mind.radius;
        let is_at = |&point: &Vec2| {
            let against_wall =
                || Walls::all(terrain, mind.mask).beside(point, radius, 0.0)[0].gap < 0.0;
            self.beyond == 0.0
                && point == self.aim
                && (left <= self.throng + 0.25 * radius
                    || (left <= SHORT_OF_GOAL * radius && against_wall()))
        };
        self.gathered_at =
            if self.is_near_end(left, radius) { goal.point.filter(is_at) } else { None };
        let arrives =
            self.gathered_at.is_some() || goal.exits.iter().any(|exit| exit.contains(position));
        if arrives {
            (self.progress, self.wait) = (Progress::Arrived, 0.0);
        }
        arrives
    }

    /// Counts a tick's headway, and says whether its patience has just run out.
    #[inline]
    pub fn gets_stuck(
        &mut self,
        &Brief { radius, patience, .. }: &Brief,
        left: f32,
        dt: f32,
    ) -> bool {
        (self.idle, self.stalled) = (self.idle + dt, self.stalled + dt);
        self.worst = self.worst.at_least(left);
        if left < self.worst - radius {
            (self.worst, self.stalled) = (left, 0.0);
        }
        if left < self.best - radius {
            (self.progress, self.best, self.idle) = (Progress::Going, left, 0.0);
        } else if self.idle >= patience && self.progress == Progress::Going {
            self.progress = Progress::Stuck;
            return true;
        }
        false
    }
}
