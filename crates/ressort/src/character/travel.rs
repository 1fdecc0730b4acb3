//! One move of one character: which way it is swept, and what the character learns from it.

use super::body::{Floor, State};
use super::def::{Drive, Profile, Response};
use super::gait::Sides;
use super::slide::{Assist, Bump, Slider};
use super::surroundings::Surroundings;
use crate::event::{Event, Hit};
use crate::geometry::Bounds;
use crate::handle::{CharacterId, Collider};
use crate::report::Report;
use crate::scalar::Bounded;
use crate::setting::Setting;
use crate::terrain::{BlockSlide, Contact, Neighbourhood, Obstacles, Roles, Surface};
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// A character is moved out of what it overlaps by at most this many times its own size.
const ESCAPE_REACH: f64 = 1.5;

pub(super) type Hits = SmallVec<[Hit; 2]>;

/// A character at work, with all that it reads and writes.
pub(super) struct Actor<'s, 'a> {
    pub id: CharacterId,
    pub state: &'s mut State,
    pub profile: &'s Profile,
    pub scene: &'s mut Surroundings<'a>,
    pub setting: &'s Setting,
    pub report: &'s mut Report,
    /// Where the hits of an immediate move go. In a step, new contacts are events instead.
    pub hits: Option<&'s mut Hits>,
}

impl<'a> Actor<'_, 'a> {
    /// Moves by `delta`, as far as the surroundings allow.
    #[inline(always)]
    pub fn travel(&mut self, delta: DVec2, response: Response) {
        if !(self.profile.fits_grid && response == Response::Slide && self.slide_on_tiles(delta)) {
            self.travel_anywhere(delta, response);
        }
    }

    #[inline(always)]
    fn assist(&self, rising: bool) -> Assist {
        match &self.profile.drive {
            Drive::TopDown(tuning) if tuning.ease > 0.0 && self.hits.is_none() => {
                Assist::Ease(tuning.ease)
            }
            Drive::Platformer(tuning) if rising && tuning.corner > 0.0 => {
                Assist::Corner(tuning.corner)
            }
            _ if rising || self.state.floor.is_none() || self.profile.step_height == 0.0 => {
                Assist::None
            }
            _ if self.profile.gait.side_view => Assist::Step(self.profile.step_height),
            _ => Assist::None,
        }
    }

    /// The short way, for a box among plain tiles. It changes nothing unless it returns true.
    #[inline(always)]
    fn slide_on_tiles(&mut self, delta: DVec2) -> bool {
        let (start, Profile { half, gait, .. }) = (self.state.position, self.profile);
        let (slop, rise) = (self.profile.slop(start), delta.y * gait.up.y);
        let reach = Bounds::around(start, *half + slop).swept(delta);
        let Some(tiles) = self.scene.terrain.plain_tiles(&reach, self.profile.def.mask) else {
            return false;
        };
        // A level move still has to feel its floor.
        let level = (rise == 0.0) & gait.side_view;
        let tried = DVec2::new(delta.x, if level { gait.up.y * slop * -1e-3 } else { delta.y });
        let Some(mut slide) = tiles.slide(start, *half, tried, slop, rise <= 0.0) else {
            return false;
        };
        if self.scene.has_company_in(&reach) || self.may_be_helped(&tiles, &slide, delta, rise) {
            return false;
        }
        let lands = slide.stopped(1) & (rise <= 0.0);
        if level && !lands {
            slide.end.y = start.y;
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
            self.state.floor = floor.map(|collider| Floor { collider, normal: gait.up.as_vec2() });
            self.state.sides.set(Sides::FLOOR, floor.is_some());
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

    #[inline(always)]
    fn listener(&mut self, before: Sides) -> Listener<'_> {
        Listener {
            character: self.id,
            known: before,
            lands: self.profile.gait.side_view,
            report: self.report,
            hits: self.hits.as_deref_mut(),
        }
    }

    #[inline(never)]
    fn travel_anywhere(&mut self, delta: DVec2, response: Response) {
        let before = std::mem::replace(&mut self.state.sides, self.state.pushed);
        if response == Response::Cross {
            return self.cross(delta);
        }
        let (origin, gait) = (self.state.position, self.profile.gait);
        let (start, delta, first) = self.get_clear(delta);
        let (rise, dt) = (delta.dot(gait.up), self.setting.dt);
        let assist =
            if response == Response::Slide { self.assist(rise > 0.0) } else { Assist::None };
        let Self { id, state, profile, scene, report, hits, .. } = self;
        let mut listener = Listener {
            character: *id,
            known: before,
            lands: gait.side_view,
            report,
            hits: hits.as_deref_mut(),
        };
        let mut slider = Slider {
            response,
            assist,
            bounce: profile.def.bounce.into(),
            least_rebound: 1.5 * profile.pull(dt) * dt,
            ..Slider::new(scene, profile, start)
        };
        let mut bounced = false;
        let slid = slider.slide(start, delta, first, &mut |&Bump { contact, side, rebound }| {
            let (normal, velocity) = (contact.touch.normal, state.velocity.as_dvec2());
            let speed = -velocity.dot(normal);
            listener.report.bend(*id, contact.at, false);
            // Brushing a slope on the way up is not landing on it.
            let brushes =
                side == Sides::FLOOR && rise > 0.0 && gait.side_view && listener.hits.is_none();
            if !brushes && !state.embedded {
                listener.note(side, rebound > 0.0, speed as f32, || {
                    contact.hit(&profile.shape, origin)
                });
            }
            state.sides.set(side, true);
            bounced |= rebound > 0.0;
            state.velocity = match response {
                Response::Stop => Vec2::ZERO,
                _ if rebound > 0.0 && speed > 0.0 => {
                    (velocity + normal * ((1.0 + rebound) * speed)).as_vec2()
                }
                _ => gait.arrest(velocity, normal, side).as_vec2(),
            };
        });
        state.position = slid.end;
        if slid.wedged {
            state.velocity = Vec2::ZERO;
        }

        let floor = slid.floor.filter(|_| rise <= 0.0 || !gait.side_view);
        let left_it = floor.is_none_or(|floor| {
            floor.at.distance_squared(slid.end) > slider.probe.slop * slider.probe.slop
        });
        let was_down = state.floor.is_some() || floor.is_some() || rise == 0.0;
        if gait.side_view && left_it && was_down && rise <= 0.0 && !bounced {
            self.keep_to_ground(start, floor);
        } else {
            self.stand_on(floor.filter(|_| !left_it || !gait.side_view));
        }
    }

    /// Moves the character out of anything that it is in, and sweeps its move from there.
    fn get_clear(&mut self, mut delta: DVec2) -> (DVec2, DVec2, Option<Contact<'a>>) {
        let (mut start, gait) = (self.state.position, &self.profile.gait);
        let probe = self.profile.probe(start);
        let swept = self.scene.sweep(&probe, start, delta);
        let was_embedded = std::mem::take(&mut self.state.embedded);
        if !swept.overlapped {
            return (start, delta, swept.first);
        }
        let reach = ESCAPE_REACH * 2.0 * self.profile.half.max_element();
        let way_out =
            if self.state.crushed { None } else { self.scene.way_out(&probe, start, reach) };
        if let Some(shift) = way_out {
            start += shift;
            self.report.bend(self.id, start, false);
        } else {
            self.state.embedded = true;
            if !was_embedded && !self.state.crushed {
                self.report.events.push(Event::Embedded { character: self.id });
            }
            // It may walk out if there is a way, but it does not sink.
            if gait.side_view {
                delta = gait.right * delta.dot(gait.right);
                self.state.velocity =
                    self.state.velocity.project_onto_normalized(gait.right.as_vec2());
            }
        }
        (start, delta, self.scene.sweep(&probe, start, delta).first)
    }

    /// Passes through everything, and reports each thing once.
    fn cross(&mut self, delta: DVec2) {
        let (start, shape) = (self.state.position, &self.profile.shape);
        let probe = self.profile.probe(start);
        let mut met = SmallVec::<[Contact; 4]>::new();
        self.scene.visit(
            &mut probe.corridor(start, delta),
            probe.mask,
            probe.roles,
            &mut |piece, _| {
                // What is only touched at the very end is reported by the move that enters it.
                let touch = piece
                    .against(shape, start)
                    .sweep(delta, probe.slop)
                    .filter(|touch| touch.order <= 1.0);
                met.extend(
                    touch.map(|touch| Contact::new(touch, *piece, start, delta, probe.slop)),
                );
            },
        );
        let earlier = |a: &Contact, b: &Contact| b.precedes(a).cmp(&a.precedes(b));
        met.sort_by(|a, b| {
            a.piece.collider.rank().cmp(&b.piece.collider.rank()).then(earlier(a, b))
        });
        met.dedup_by_key(|contact| contact.piece.collider);
        met.retain(|contact| {
            !contact.touch.starts_inside() && self.scene.blocks(&probe, contact, delta)
        });
        met.sort_by(earlier);
        for contact in met {
            let speed = -self.state.velocity.dot(contact.touch.normal.as_vec2());
            self.listener(Sides::NONE).note(Sides::NONE, true, speed, || contact.hit(shape, start));
        }
        (self.state.position, self.state.floor, self.state.embedded) = (start + delta, None, false);
    }

    /// After a move from `start` that has left its floor: down onto the next, if that is near.
    #[inline(never)]
    pub fn keep_to_ground(&mut self, start: DVec2, last: Option<Contact>) {
        let (end, gait) = (self.state.position, &self.profile.gait);
        let normal = last
            .map(|floor| floor.touch.normal)
            .or(self.state.floor.map(|floor| floor.normal.as_dvec2()));
        let slider = Slider::new(self.scene, self.profile, end);
        let floor = match normal {
            Some(normal) => {
                slider.ground(start, end, gait.steepness(normal), self.profile.step_height)
            }
            None => slider.ground(end, end, 0.0, 0.0),
        };
        if let Some(floor) = floor {
            self.state.position = floor.at;
            self.state.velocity =
                gait.arrest(self.state.velocity.as_dvec2(), gait.up, Sides::FLOOR).as_vec2();
        }
        self.stand_on(floor);
    }

    fn stand_on(&mut self, floor: Option<Contact>) {
        self.state.floor = floor.map(|Contact { piece, touch, .. }| Floor {
            collider: piece.collider,
            normal: touch.normal.as_vec2(),
        });
        self.state.floor_is_special = floor.is_some_and(|Contact { piece, .. }| {
            piece.traits.surface != Surface::PLAIN || matches!(piece.collider, Collider::Solid(_))
        });
        self.state.sides.set(Sides::FLOOR, floor.is_some());
    }

    /// Steps down into a one-way floor, which then no longer holds. Says whether there was one.
    pub fn drop_through(&mut self) -> bool {
        let (at, up) = (self.state.position, self.profile.gait.up);
        let mut probe = self.profile.probe(at);
        probe.roles = Roles::SOLID;
        let down = up * -(self.profile.shape.reach(up) / 8.0).at_least(4.0 * probe.slop);
        let drops =
            self.state.floor.is_some() && self.scene.sweep(&probe, at, down).first.is_none();
        if drops {
            // Or a lift that is going down would catch it again.
            let sinking = self.footing().velocity.dot(up).at_most(0.0);
            self.state.velocity += (up * sinking).as_vec2();
            self.state.position += down;
            self.state.memory.coyote = 0;
            self.stand_on(None);
        }
        drops
    }
}

/// Turns contacts into the hits of an immediate move, or the events of a step.
struct Listener<'r> {
    character: CharacterId,
    /// The sides on which contact is no news.
    known: Sides,
    lands: bool,
    report: &'r mut Report,
    hits: Option<&'r mut Hits>,
}

impl Listener<'_> {
    #[inline(always)]
    fn note(&mut self, side: Sides, always: bool, speed: f32, hit: impl FnOnce() -> Hit) {
        if let Some(hits) = &mut self.hits {
            hits.push(hit());
        } else if always || !self.known.has(side) {
            let (character, hit) = (self.character, hit());
            self.known.set(side, true);
            self.report.events.push(match side == Sides::FLOOR && self.lands && !always {
                true => Event::Landed { character, hit, speed },
                false => Event::Hit { character, hit, speed },
            });
        }
    }
}
