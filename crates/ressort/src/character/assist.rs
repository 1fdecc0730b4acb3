//! Forgiveness: steps, corners overhead, door frames, and keeping to the ground.
//!
//! The first three are one detour (aside, forward, and back as far as will go) in different
//! directions.

use super::gait::Sides;
use super::slide::{Assist, Slider};
use crate::scalar::Bounded;
use crate::terrain::Contact;
use glam::DVec2;

/// A surface faces a move squarely if their directions agree by this much (about 8°).
const SQUARELY: f64 = 0.99;

struct Detour<'a> {
    /// The share of the way forward that was free.
    progress: f64,
    /// What stopped the way back.
    landing: Contact<'a>,
}

impl<'a> Slider<'_, 'a> {
    /// A way round what `rest` of a move has met: where it leads, and the share of `rest` it uses.
    pub fn get_round(&self, contact: &Contact, side: Sides, rest: DVec2) -> Option<(DVec2, f64)> {
        let (at, normal) = (contact.at, contact.touch.normal);
        let (up, right) = (self.gait.up, self.gait.right);
        // Less than this would not carry a body onto anything.
        let foothold = 4.0 * self.probe.slop;
        match self.assist {
            Assist::Step(height)
                if side.has(Sides::WALLS) && rest.dot(right) * normal.dot(right) < 0.0 =>
            {
                let run = rest.dot(right).abs().at_least(foothold).copysign(rest.dot(right));
                let Detour { progress, landing } = self.detour(at, up * height, right * run)?;
                let advanced = progress * run.abs() >= foothold * 0.5;
                (advanced && self.gait.side(&landing.touch) == Sides::FLOOR)
                    .then_some((landing.at, progress))
            }
            Assist::Corner(reach) if normal.dot(up) < -SQUARELY && rest.dot(up) >= 0.0 => {
                let ways = [right, -right].into_iter().filter(|way| way.dot(rest) >= 0.0);
                let shift = self.opening(at, ways, reach, up * rest.dot(up).at_least(foothold))?;
                Some((at + shift, 0.0))
            }
            Assist::Ease(reach) if normal.dot(rest) < -SQUARELY * rest.length() => {
                let depth = self.probe.shape.reach(normal) * 0.5;
                let ways = [normal.perp(), -normal.perp()].into_iter();
                let shift = self.opening(at, ways, reach, normal * -depth)?;
                let used = shift.length() / rest.length();
                Some((at + shift / used.at_least(1.0), used.at_most(1.0)))
            }
            _ => None,
        }
    }

    /// The least shift along one of `ways`, up to `reach`, after which `forward` is free.
    fn opening(
        &self,
        at: DVec2,
        ways: impl Iterator<Item = DVec2>,
        reach: f64,
        forward: DVec2,
    ) -> Option<DVec2> {
        let shifts = ways.filter_map(|way| {
            let Detour { progress, landing } = self.detour(at, way * reach, forward)?;
            // Beside a real opening the way back ends on its frame, not on a slanting wall.
            let framed = landing.touch.normal.dot(way) > std::f64::consts::FRAC_1_SQRT_2;
            let shift = way * (landing.at - at).dot(way);
            (progress == 1.0 && framed && shift != DVec2::ZERO).then_some(shift)
        });
        shifts.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    fn detour(&self, at: DVec2, aside: DVec2, forward: DVec2) -> Option<Detour<'a>> {
        let out = self.sweep(at, aside).map_or(at + aside, |contact| contact.at);
        let ahead = self.sweep(out, forward);
        let progress = ahead.map_or(1.0, |contact| contact.touch.time);
        if progress == 0.0 {
            return None;
        }
        let beyond = ahead.map_or(out + forward, |contact| contact.at);
        Some(Detour { progress, landing: self.sweep(beyond, at - out)? })
    }

    /// The floor under a body that has gone from `from`, on a floor of this steepness, to `to`,
    /// if the ground has fallen away no faster than a slope or a step does.
    pub fn ground(&self, from: DVec2, to: DVec2, steepness: f64, step: f64) -> Option<Contact<'a>> {
        let gait = &self.gait;
        let (run, rise) = ((to - from).dot(gait.right).abs(), (to - from).dot(gait.up));
        let allowed =
            |steepness: f64| run * steepness + rise.at_least(0.0) + step + 2.0 * self.probe.slop;
        let steepest = (1.0 - gait.corner_floor * gait.corner_floor).sqrt() / gait.corner_floor;
        let floor = self.sweep(to, gait.up * -allowed(steepest))?;
        let near = (to - floor.at).dot(gait.up)
            <= allowed(steepness.at_least(gait.steepness(floor.touch.normal)));
        (near && gait.side(&floor.touch) == Sides::FLOOR).then_some(floor)
    }
}
