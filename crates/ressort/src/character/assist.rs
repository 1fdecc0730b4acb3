//! Forgiveness: steps, corners overhead, door frames, and keeping to the ground.
//!
//! The first three are one idea in different directions: go aside by just enough, then forward.

use super::gait::Sides;
use super::slide::{Assist, Slider};
use crate::scalar::Bounded;
use crate::terrain::Contact;
use glam::DVec2;

/// A surface faces a move squarely if their directions agree by this much (about 8°).
const SQUARELY: f64 = 0.99;

impl<'a> Slider<'_, 'a> {
    /// A way round what `rest` of a move has met: where it leads, and the share of `rest` it uses.
    pub fn get_round(
        &self,
        contact: &Contact<'a>,
        side: Sides,
        rest: DVec2,
    ) -> Option<(DVec2, f64)> {
        let (at, normal) = (contact.at, contact.touch.normal);
        let (up, right) = (self.gait.up, self.gait.right);
        // Less than this would not carry a body onto anything.
        let foothold = 4.0 * self.probe.slop;
        match self.assist {
            Assist::Step(height)
                if side.has(Sides::WALLS) && rest.dot(right) * normal.dot(right) < 0.0 =>
            {
                let run = rest.dot(right).abs().at_least(foothold).copysign(rest.dot(right));
                // The least lift fits a low opening; the others clear a lip with a ramp behind.
                let least = self.clearance(contact, at, up).at_most(height);
                let others = [
                    (least < height).then_some(height),
                    contact.touch.corner.then_some(height / 2.0),
                ];
                [least]
                    .into_iter()
                    .chain(others.into_iter().flatten())
                    .find_map(|lift| self.step_up(at, up * lift, right * run, foothold))
            }
            Assist::Corner(reach) if normal.dot(up) < -SQUARELY && rest.dot(up) >= 0.0 => {
                let ways = [right, -right].into_iter().filter(|way| way.dot(rest) >= 0.0);
                let shift =
                    self.opening(contact, ways, reach, up * rest.dot(up).at_least(foothold))?;
                Some((at + shift, 0.0))
            }
            Assist::Ease(reach) if normal.dot(rest) < -SQUARELY * rest.length() => {
                let depth = self.probe.shape.reach(normal) * 0.5;
                let ways = [normal.perp(), -normal.perp()].into_iter();
                let shift = self.opening(contact, ways, reach, normal * -depth)?;
                let used = shift.length() / rest.length();
                Some((at + shift / used.at_least(1.0), used.at_most(1.0)))
            }
            _ => None,
        }
    }

    /// How far a body at `at` must go in this direction to be wholly past what it has met.
    fn clearance(&self, Contact { piece, .. }: &Contact, at: DVec2, way: DVec2) -> f64 {
        piece.convex.reach(way) + self.probe.shape.reach(-way) + (piece.origin - at).dot(way)
    }

    /// The least shift along one of `ways`, up to `reach`, after which `forward` is free.
    fn opening(
        &self,
        contact: &Contact<'a>,
        ways: impl Iterator<Item = DVec2>,
        reach: f64,
        forward: DVec2,
    ) -> Option<DVec2> {
        let shifts = ways.filter_map(|way| {
            let (mut shift, mut obstacle) = (0.0, Some(*contact));
            while let Some(met) = obstacle {
                let further = self.clearance(&met, contact.at, way);
                if further <= shift || further > reach + self.probe.slop {
                    return None;
                }
                (shift, obstacle) = (further, self.sweep(contact.at + way * further, forward));
            }
            let stopped =
                self.sweep(contact.at, way * shift).is_some_and(|side| side.touch.order < 1.0);
            (!stopped).then_some(way * shift)
        });
        shifts.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    /// Up, forward, and down onto a floor: where that is, and the share of `forward` that was free.
    fn step_up(
        &self,
        at: DVec2,
        lift: DVec2,
        forward: DVec2,
        foothold: f64,
    ) -> Option<(DVec2, f64)> {
        let raised = self.sweep(at, lift).map_or(at + lift, |contact| contact.at);
        let ahead = self.sweep(raised, forward);
        let (beyond, progress) =
            ahead.map_or((raised + forward, 1.0), |wall| (wall.at, wall.touch.time));
        if progress * forward.length() < foothold * 0.5 {
            return None;
        }
        let landing = self.sweep(beyond, at - raised)?;
        (self.gait.side(&landing.touch) == Sides::FLOOR).then_some((landing.at, progress))
    }

    /// The floor under a body that has gone from `from`, on a floor with this normal, to `to`,
    /// if the ground has fallen away no faster than a slope or a step does.
    pub fn ground(&self, from: DVec2, to: DVec2, normal: DVec2, step: f64) -> Option<Contact<'a>> {
        let gait = &self.gait;
        let (run, rise) = ((to - from).dot(gait.right), (to - from).dot(gait.up));
        let descent =
            |normal: DVec2| (run * normal.dot(gait.right) / normal.dot(gait.up)).at_least(0.0);
        let allowed = |descent: f64| descent + rise.at_least(0.0) + step + 2.0 * self.probe.slop;
        let steepest = (1.0 - gait.corner_floor * gait.corner_floor).sqrt() / gait.corner_floor;
        let floor = self.sweep(to, gait.up * -allowed(run.abs() * steepest))?;
        let near = (to - floor.at).dot(gait.up)
            <= allowed(descent(normal).at_least(descent(floor.touch.normal)));
        (near && gait.side(&floor.touch) == Sides::FLOOR).then_some(floor)
    }
}
