//! Taking hold of a ladder, climbing it, and stepping off.

use super::{LEAN, Tuning};
use crate::character::travel::Actor;
use crate::geometry::Convex;
use crate::scalar::{Bounded, approach};
use crate::terrain::{Obstacles, Probe, Role, Roles};
use glam::{DVec2, Vec2};

const LADDERS: Roles = Roles::only(Role::Ladder);
/// A climber is drawn to the middle of a ladder up to this many times its own width.
const NARROW: f64 = 3.0;

impl Actor<'_, '_> {
    /// This tick's run and rise, if the character is on a ladder or takes hold of one.
    #[inline(always)]
    pub(super) fn climb(&mut self, tuning: &Tuning, stick: Vec2, rise: &mut f32) -> Option<Vec2> {
        // Not while rising faster than it climbs, or it could never jump up a ladder.
        let reaches =
            (stick.y.abs() > LEAN) & (*rise <= tuning.climb_speed) & (tuning.climb_speed > 0.0);
        if !(reaches | self.state.memory.climbing) {
            return None;
        }
        let moved = self.follow_ladder(tuning, stick);
        if moved.is_none() && self.state.memory.climbing {
            *rise = rise.at_most(0.0);
        }
        self.state.memory.climbing = moved.is_some();
        moved
    }

    #[inline(never)]
    fn follow_ladder(&mut self, tuning: &Tuning, stick: Vec2) -> Option<Vec2> {
        let (at, up) = (self.state.position, self.profile.gait.up);
        let probe = self.profile.probe(at);
        let (height, standing) = (self.profile.shape.reach(up), self.state.floor.is_some());
        let descends = standing && stick.y < 0.0;
        // The body's spine must be on the ladder; to go down from a floor, a point under its feet.
        let (centre, reach) =
            if descends { (up * (-1.125 * height), height / 16.0) } else { (DVec2::ZERO, height) };
        let spine =
            Convex::Box { centre, half: up.abs() * reach + 2.0 * probe.slop * up.perp().abs() };
        let off_centre = self.ladder_at(&Probe { shape: &spine, ..probe }, at);

        let off_centre = off_centre.filter(|_| !standing || stick.y != 0.0)?;

        let (dt, mut moved) = (tuning.dt, stick * tuning.climb_speed * tuning.dt);
        if stick.x == 0.0 && stick.y != 0.0 {
            moved.x = approach(0.0, off_centre, tuning.climb_speed * dt);
        }
        if descends {
            self.drop_through();
        } else if moved.y > 0.0 {
            // End exactly on the top, rather than hop above it.
            let (climb, tops) = (up * f64::from(moved.y), Probe { roles: LADDERS, ..probe });
            if let Some(top) = self.scene.sweep(&tops, at + climb, -climb).first {
                moved.y = (top.at - at).dot(up) as f32;
            }
        }
        Some(moved)
    }

    /// The run to the middle of a ladder that the probe overlaps; zero if the ladder is wide.
    fn ladder_at(&self, probe: &Probe, at: DVec2) -> Option<f32> {
        let (right, mut nearest) = (self.profile.gait.right, None::<f64>);
        self.scene.overlaps(probe, at, LADDERS, |piece| {
            let bounds = piece.bounds();
            let narrow =
                bounds.size().dot(right.abs()) <= NARROW * 2.0 * self.profile.shape.reach(right);
            let run = if narrow { (bounds.centre() - at).dot(right) } else { 0.0 };
            if nearest.is_none_or(|nearest| (run.abs(), run) < (nearest.abs(), nearest)) {
                nearest = Some(run);
            }
        });
        nearest.map(|run| run as f32)
    }
}
