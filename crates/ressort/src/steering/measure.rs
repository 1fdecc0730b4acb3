//! What a study of a crowd measures: flow across a line, density in an area, and time to empty.
//!
//! A measure belongs to its user, not to the world, and reads the agents after each tick.

use super::Agent;
use crate::error::{Check, Result};
use crate::geometry::Rect;
use crate::handle::Body;
use crate::spatial::Wrap;
use glam::Vec2;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// Counts the agents that cross a line. Show it the world with
/// [`World::measure_flow`](crate::World::measure_flow).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct FlowMeter {
    ends: [Vec2; 2],
    /// The last tick that it was shown, and where each agent then was, in the order of the bodies.
    seen: (Option<u64>, Vec<(Body, Vec2)>),
    /// Crossings one way, less those the other way.
    net: i64,
    /// The most that `net` has been from zero, and when it first and last went further.
    count: u64,
    first: f64,
    last: f64,
}

impl FlowMeter {
    /// A meter on the line between two points.
    pub fn new(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Result<Self> {
        let (check, ends) = (Check("flow meter"), [a.into(), b.into()]);
        ends.iter().try_for_each(|&end| check.vector("line", end))?;
        check.that("line", ends[0] != ends[1], "must have two different ends")?;
        Ok(Self { ends, seen: Default::default(), net: 0, count: 0, first: 0.0, last: 0.0 })
    }

    pub(crate) fn record<'a>(
        &mut self,
        agents: impl Iterator<Item = (Body, Agent<'a>)>,
        (tick, seconds): (u64, f64),
        wrap: Wrap,
    ) {
        let ([a, b], (last_tick, places)) = (self.ends, &mut self.seen);
        let skipped = match last_tick.replace(tick) {
            Some(last) if last == tick => return,
            last => last.is_some_and(|last| last + 1 < tick),
        };
        let known = places.len();
        for (body, agent) in agents {
            let to = agent.position();
            let earlier = skipped.then(|| places[..known].binary_search_by_key(&body, |it| it.0));
            let from = match earlier {
                Some(Ok(at)) => to - wrap.shortest(to - places[at].1),
                _ => agent.previous,
            };
            places.push((body, to));
            let (before, after) = ((b - a).perp_dot(from - a), (b - a).perp_dot(to - a));
            if (before > 0.0) != (after > 0.0) {
                let along = (from.lerp(to, before / (before - after)) - a).dot(b - a);
                let within = (0.0..=a.distance_squared(b)).contains(&along);
                self.net += i64::from(within) * if after > 0.0 { 1 } else { -1 };
            }
        }
        places.drain(..known);
        places.sort_unstable_by_key(|it| it.0);
        if self.net.unsigned_abs() > self.count {
            self.first = if self.count == 0 { seconds } else { self.first };
            (self.count, self.last) = (self.net.unsigned_abs(), seconds);
        }
    }

    /// The line's ends.
    pub fn line(&self) -> [Vec2; 2] {
        self.ends
    }

    /// How many have got across. One that crosses the other way cancels one, so an agent that is
    /// jostled to and fro counts once.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Agents a second, from the first crossing to the last. None until there are two.
    pub fn flow(&self) -> Option<f64> {
        (self.last > self.first).then(|| (self.count - 1) as f64 / (self.last - self.first))
    }

    /// The flow for each unit of the line's length.
    pub fn specific_flow(&self) -> Option<f64> {
        Some(self.flow()? / f64::from(self.ends[0].distance(self.ends[1])))
    }
}

/// Counts the agents whose centres are in an area. Give it each tick with
/// [`World::take_census`](crate::World::take_census).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Census {
    area: Rect,
    count: usize,
    most: usize,
    speeds: f64,
    emptied: Option<f64>,
}

impl Census {
    /// A census of this area.
    pub fn new(area: Rect) -> Result<Self> {
        Check("census").vector("area", area.min)?;
        Check("census").size("area", area.size)?;
        Ok(Self { area, count: 0, most: 0, speeds: 0.0, emptied: None })
    }

    pub(crate) fn record<'a>(&mut self, agents: impl Iterator<Item = Agent<'a>>, seconds: f64) {
        (self.count, self.speeds) = (0, 0.0);
        for agent in agents.filter(|agent| self.area.contains(agent.position())) {
            self.count += 1;
            self.speeds += f64::from(agent.velocity().length());
        }
        self.most = self.most.max(self.count);
        self.emptied = self.emptied.or(Some(seconds)).filter(|_| self.count == 0 && self.most > 0);
    }

    /// The area.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// How many are in it.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many are in it, for each unit of area.
    pub fn density(&self) -> f64 {
        self.count as f64 / self.area.size.as_dvec2().element_product()
    }

    /// The greatest density so far.
    pub fn peak_density(&self) -> f64 {
        self.most as f64 / self.area.size.as_dvec2().element_product()
    }

    /// The mean speed of those in it, if there are any.
    pub fn mean_speed(&self) -> Option<f64> {
        (self.count > 0).then(|| self.speeds / self.count as f64)
    }

    /// The world's time, in seconds, at which the last one left. None while anyone is in it.
    pub fn time_to_empty(&self) -> Option<f64> {
        self.emptied
    }
}
