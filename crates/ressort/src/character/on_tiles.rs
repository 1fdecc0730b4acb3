//! The short ways for a box among plain tiles. Each changes nothing unless it returns true.

use super::body::{Floor, State};
use super::def::Profile;
use super::gait::Sides;
use super::slide::Assist;
use super::travel::Actor;
use crate::event::Hit;
use crate::handle::Collider;
use crate::terrain::{BlockSlide, Leeway, Neighbourhood, Reach, Terrain};
use glam::{BVec2, DVec2, Vec2};

impl State {
    /// A move that stays within the leeway: nearly all of them. If it presses on a floor, that hit
    /// goes to `on_floor`.
    #[inline(always)]
    pub fn stride(
        &mut self,
        delta: DVec2,
        leeway: &Leeway,
        profile: &Profile,
        terrain: &Terrain,
        on_floor: impl FnOnce(Hit),
    ) -> bool {
        let (start, Profile { half, gait, .. }) = (self.position, profile);
        let may_meet_mover = || {
            terrain.solids.has_movers()
                && terrain
                    .solids
                    .any_mover_near(&profile.reach(start, delta).bounds().grown(half.y * 0.01))
        };
        if let Some(floor) = &mut self.floor {
            let (end, fall) = (start.with_x(start.x + delta.x), delta.y * -gait.up.y);
            if !(leeway.allows(terrain, start, end, true)
                && fall >= 0.0
                && fall < 0.5 * leeway.floor_depth(terrain))
                || may_meet_mover()
            {
                return false;
            }
            let normal = gait.up.as_vec2();
            *floor = Floor { collider: leeway.floor(terrain, end, *half).0, tilt: 0.0 };
            if fall > 0.0 {
                let (collider, point) = leeway.floor(terrain, start, *half);
                on_floor(Hit { collider, point: point.as_vec2(), normal, distance: 0.0 });
                self.velocity.y =
                    if self.velocity.y * normal.y < 0.0 { 0.0 } else { self.velocity.y };
            }
            (self.position, self.sides) = (end, self.pushed);
            self.sides.set(Sides::FLOOR, true);
        } else if leeway.allows(terrain, start, start + delta, false) && !may_meet_mover() {
            (self.position, self.sides) = (start + delta, self.pushed);
        } else {
            return false;
        }
        (self.embedded, self.floor_is_special) = (false, false);
        true
    }
}

impl Actor<'_, '_> {
    /// Any other short move.
    #[inline(always)]
    pub fn slide_on_tiles(&mut self, delta: DVec2) -> bool {
        let (start, gait, terrain) = (self.state.position, &self.profile.gait, self.scene.terrain);
        let (mut reach, rise) = (self.profile.reach(start, delta), delta.y * gait.up.y);
        // A level move still has to feel its floor.
        let level = (rise == 0.0) & gait.side_view;
        if level {
            reach.delta.y = gait.up.y * reach.slop * -1e-3;
        }
        let Some(tiles) = terrain.plain_tiles(&reach.bounds(), self.profile.def.mask) else {
            return false;
        };
        let Some(mut slide) = tiles.slide(&reach, rise <= 0.0) else { return false };
        if self.may_be_helped(&tiles, &slide, delta, rise) {
            return false;
        }
        let lands = slide.stopped(1) & (rise <= 0.0);
        if level && !lands {
            slide.end.y = start.y + delta.y;
        }

        let before = std::mem::replace(&mut self.state.sides, self.state.pushed);
        let y_first = slide.times.y < slide.times.x;
        if slide.stopped(0) && !y_first {
            self.stop_on_tiles::<0>(&tiles, &slide, delta, before);
        }
        if slide.stopped(1) && !level {
            self.stop_on_tiles::<1>(&tiles, &slide, delta, before);
        }
        if slide.stopped(0) && y_first {
            self.stop_on_tiles::<0>(&tiles, &slide, delta, before);
        }
        let was_standing = self.state.floor.is_some();
        let floor = tiles.support(&slide).filter(|_| lands);
        self.state.position = slide.end;
        (self.state.embedded, self.state.floor_is_special) = (false, false);
        if floor.is_none() && was_standing && rise <= 0.0 && gait.side_view {
            self.keep_to_ground(start, None);
        } else {
            self.state.floor = floor.map(|collider| Floor { collider, tilt: 0.0 });
            self.state.sides.set(Sides::FLOOR, floor.is_some());
            if gait.side_view || floor.is_none() {
                // What has been stopped can only go on the other way.
                let stopped = BVec2::new(slide.stopped(0), slide.stopped(1) & floor.is_none());
                let delta = DVec2::select(stopped, -reach.delta, reach.delta);
                let (body, cell) =
                    (Reach { centre: slide.end, delta, ..reach }, floor.and_then(Collider::cell));
                *self.leeway = Leeway::find(terrain, &tiles, &body, cell, self.profile.def.mask)
                    .unwrap_or_default();
            }
        }
        true
    }

    /// Whether what stopped a slide is something that the general one might find a way round.
    #[inline(always)]
    fn may_be_helped(
        &self,
        tiles: &Neighbourhood,
        slide: &BlockSlide,
        delta: DVec2,
        rise: f64,
    ) -> bool {
        if !(slide.stopped(0) | (slide.stopped(1) & ((rise > 0.0) | !self.profile.gait.side_view)))
        {
            return false;
        }
        match self.assist(rise > 0.0) {
            Assist::None => false,
            Assist::Step(height) => !slide.stopped(1) || height >= tiles.cell_size().y * 0.99,
            Assist::Corner(reach) => {
                slide.stopped(1) && tiles.may_pass(slide, 1, self.profile.half, reach)
            }
            Assist::Ease(reach) => {
                let axis = usize::from(delta.y.abs() > delta.x.abs());
                slide.stopped(axis) && tiles.may_pass(slide, axis, self.profile.half, reach)
            }
        }
    }

    #[inline(always)]
    fn stop_on_tiles<const AXIS: usize>(
        &mut self,
        tiles: &Neighbourhood,
        slide: &BlockSlide,
        delta: DVec2,
        before: Sides,
    ) {
        let (start, half) = (self.state.position, self.profile.half);
        let mut normal = Vec2::ZERO;
        normal[AXIS] = 1f32.copysign(-delta[AXIS] as f32);
        let side = match AXIS {
            0 if normal.x > 0.0 => Sides::LEFT,
            0 => Sides::RIGHT,
            _ if normal.y * self.profile.gait.up.y as f32 > 0.0 => Sides::FLOOR,
            _ => Sides::CEILING,
        };
        let at = || {
            let mut at = start + delta * slide.times.min(DVec2::splat(slide.times[AXIS]));
            at[AXIS] = slide.end[AXIS];
            at
        };
        if self.report.keeps_bends {
            self.report.bend(self.id, at(), false);
        }
        let speed = -self.state.velocity[AXIS] * normal[AXIS];
        self.listener(before).note(side, false, speed, || {
            let (collider, point) = tiles.stop(slide, AXIS, at(), half);
            Hit { collider, point: point.as_vec2(), normal, distance: at().distance(start) as f32 }
        });
        self.state.sides.set(side, true);
        if speed > 0.0 {
            self.state.velocity[AXIS] = 0.0;
        }
    }
}
