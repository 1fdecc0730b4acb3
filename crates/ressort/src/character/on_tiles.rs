//! The short way for a box among plain tiles.

use super::body::Floor;
use super::gait::Sides;
use super::leeway::{Leeway, Scope};
use super::slide::Assist;
use super::travel::Actor;
use crate::event::Hit;
use crate::geometry::Bounds;
use crate::handle::Collider;
use crate::terrain::{BlockSlide, Neighbourhood, Reach};
use glam::{BVec2, DVec2, Vec2};

impl Actor<'_, '_> {
    /// It changes nothing unless it returns true.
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
            if self.profile.slides && (gait.side_view || floor.is_none()) {
                // What has been stopped can only go on the other way.
                let stopped = BVec2::new(slide.stopped(0), slide.stopped(1) & floor.is_none());
                let delta = DVec2::select(stopped, -reach.delta, reach.delta);
                let body = Reach { centre: slide.end, delta, ..reach };
                let (flush, cell) =
                    (stopped & BVec2::new(true, rise > 0.0), floor.and_then(Collider::cell));
                let opening = tiles.opening(terrain, (&body, flush), cell, self.profile.def.mask);
                let scope = match (opening, floor) {
                    (None, _) => Scope::Nowhere,
                    (Some(Bounds { min, max }), Some(Collider::Cell { map, cell })) => Scope::Row {
                        map: terrain.maps.index_of(map) as u32,
                        row: cell.y,
                        y: slide.end.y,
                        span: [min.x, max.x],
                    },
                    (Some(centres), _) => Scope::Air(centres),
                };
                *self.leeway = Leeway::new(scope, terrain);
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
