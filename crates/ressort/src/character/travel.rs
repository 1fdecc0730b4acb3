//! One move of one character: which way it is swept, and what the character learns from it.

use super::body::{Floor, State};
use super::def::{Drive, Profile, Response};
use super::gait::Sides;
use super::leeway::Leeway;
use super::listener::{Hits, Listener};
use super::slide::{Assist, Bump, Slider};
use super::surroundings::Surroundings;
use crate::event::Event;
use crate::sorting::sort_by;

use crate::geometry::Bounds;
use crate::handle::{CharacterId, Collider};
use crate::report::Report;
use crate::scalar::Bounded;
use crate::setting::Setting;
use crate::terrain::{Contact, Obstacles, Roles, Surface};
use glam::{DVec2, Vec2};
use smallvec::SmallVec;

/// A character is moved out of what it overlaps by at most this many times its own size.
const ESCAPE_REACH: f64 = 1.5;

/// A character at work, with all that it reads and writes.
pub(super) struct Actor<'s, 'a> {
    pub id: CharacterId,
    pub state: &'s mut State,
    pub leeway: &'s mut Leeway,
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
        let Self { state, leeway, profile, scene, hits, .. } = self;
        let slides = response == Response::Slide;
        let on_tiles =
            slides & profile.fits_grid && !scene.bars_tiles(profile, state.position, delta);
        let may_stride = on_tiles | (slides & scene.company.is_none());
        let tell = |hit| hits.iter_mut().for_each(|hits| hits.push(hit));
        if !(may_stride && state.stride(delta, leeway, profile, scene.terrain, tell)) {
            self.travel_with_care(delta, response, on_tiles);
        }
    }

    #[inline(never)]
    fn travel_with_care(&mut self, delta: DVec2, response: Response, on_tiles: bool) {
        if !(on_tiles && self.slide_on_tiles(delta) || self.go_unhindered(delta, response)) {
            self.travel_anywhere(delta, response);
        }
    }

    #[inline(always)]
    pub fn assist(&self, rising: bool) -> Assist {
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

    #[inline(always)]
    pub fn listener(&mut self, before: Sides) -> Listener<'_> {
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
        // Far enough for the move, a step and a drop to the ground.
        let (pace, Profile { half, step_height, def, .. }) =
            (delta.abs().element_sum(), self.profile);
        let has_trees = self.scene.company.is_some() || !self.scene.terrain.solids.ids().is_empty();
        if has_trees && pace < 4.0 * half.max_element() {
            let margin = pace + step_height + 8.0 * self.profile.slop(origin);
            self.scene.gather(Bounds::around(origin, *half + margin), def.mask);
        }
        self.scene.ignore_any_mob(origin);
        let (start, delta, first) = self.get_clear(delta);
        let (rise, Setting { dt, rate, .. }) = (delta.dot(gait.up), *self.setting);
        let carried = self.footing().velocity;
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
        let (mut bounced, mut follows) = (false, false);
        let slid = slider.slide(
            start,
            delta,
            first,
            &mut |&Bump { contact, side, rebound, overshoot }| {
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
                // A wall that is moving away leaves the character its own speed.
                let receding = (contact.piece.shift * rate - carried).dot(normal).at_most(0.0);
                let wall = if side.has(Sides::WALLS) {
                    normal * receding.at_least(-speed.at_least(0.0))
                } else {
                    DVec2::ZERO
                };
                follows |= wall != DVec2::ZERO;
                state.velocity = match response {
                    Response::Stop => DVec2::ZERO,
                    _ if rebound > 0.0 && speed > 0.0 => {
                        velocity
                            + normal * (speed + profile.rebound(speed, rebound, normal, overshoot))
                    }
                    _ => gait.arrest(velocity - wall, normal, side) + wall,
                }
                .as_vec2();
            },
        );
        state.position = slid.end;
        if slid.wedged && !follows {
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
            self.stand_on(floor.as_ref().filter(|_| !left_it || !gait.side_view));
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
        let terrain = self.scene.terrain;
        let as_before = was_embedded
            && delta.dot(gait.right) == 0.0
            && gait.side_view
            && !(terrain.solids.has_movers() || self.scene.company.is_some())
            && !terrain.changed.meets(&Bounds::around(start, self.profile.half + reach));
        let way_out = if self.state.crushed || as_before {
            None
        } else {
            self.scene.way_out(&probe, start, reach)
        };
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
        sort_by(&mut met, |a, b| {
            a.piece.collider.rank().cmp(&b.piece.collider.rank()).then(earlier(a, b))
        });
        met.dedup_by_key(|contact| contact.piece.collider);
        met.retain(|contact| {
            !contact.touch.starts_inside() && self.scene.blocks(&probe, contact, delta)
        });
        sort_by(&mut met, earlier);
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
            .or(self.state.floor.map(|floor| floor.normal(gait)));
        let slider = Slider::new(self.scene, self.profile, end);
        let floor = match normal {
            Some(normal) => slider.ground(start, end, normal, self.profile.step_height),
            None => slider.ground(end, end, gait.up, 0.0),
        };
        if let Some(floor) = floor {
            self.state.position = floor.at;
            self.state.velocity =
                gait.arrest(self.state.velocity.as_dvec2(), gait.up, Sides::FLOOR).as_vec2();
        }
        self.stand_on(floor.as_ref());
    }

    #[inline]
    pub fn stand_on(&mut self, floor: Option<&Contact>) {
        self.leeway.forget();
        self.state.floor = floor.map(|Contact { piece, touch, .. }| Floor {
            collider: piece.collider,
            tilt: touch.normal.dot(self.profile.gait.right) as f32,
        });
        self.state.floor_is_special = floor.is_some_and(|Contact { piece, .. }| {
            piece.traits.surface != Surface::PLAIN
                || matches!(piece.collider, Collider::Solid(_) | Collider::Character(_))
        });
        self.state.sides.set(Sides::FLOOR, floor.is_some());
    }

    /// Steps down into a one-way floor, which then no longer holds. Says whether there was one.
    pub fn drop_through(&mut self) -> bool {
        let (at, up) = (self.state.position, self.profile.gait.up);
        let mut probe = self.profile.probe(at);
        probe.roles = Roles::SOLID;
        let down = up * -(self.profile.shape.reach(up) / 8.0).at_least(4.0 * probe.slop);
        // A disc could sink a little way, only to come down on the corner of a solid beside it.
        let holds = |solid: Contact| {
            solid.touch.time < 0.25
                || (solid.touch.corner && self.profile.gait.side(&solid.touch) == Sides::FLOOR)
        };
        let drops = self.state.floor.is_some()
            && !self.scene.sweep(&probe, at, down * 4.0).first.is_some_and(holds);
        if drops {
            // Or a lift that is going down, or a slope that it is running down, would catch it again.
            let normal = self.state.floor.map_or(up, |floor| floor.normal(&self.profile.gait));
            let descent = self.state.velocity.as_dvec2().dot(normal).at_least(0.0) / normal.dot(up);
            let sinking = self.footing().velocity.dot(up).at_most(0.0) - descent;
            self.state.velocity += (up * sinking).as_vec2();
            self.state.position += down;
            self.state.memory.coyote = 0;
            self.stand_on(None);
        }
        drops
    }
}

impl Profile {
    /// The speed with which a character ends a move in which it bounced. A platformer's velocity is
    /// that of the end of its tick, so gravity's work below and then above the surface is taken out.
    fn rebound(&self, speed: f64, elastic: f64, normal: DVec2, overshoot: f64) -> f64 {
        let Drive::Platformer(tuning) = &self.drive else { return elastic * speed };
        let work = 2.0 * f64::from(tuning.gravity) * normal.dot(self.gait.up) * overshoot;
        (elastic * (elastic * (speed * speed - work) - work)).at_least(0.0).sqrt()
    }
}
