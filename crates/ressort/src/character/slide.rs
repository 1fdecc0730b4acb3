//! Move and slide, among anything.
//!
//! A move is swept to its first contact, turned, and swept on. It is always the *original* wish
//! that is turned, so a body pressed into a corner has nowhere to go and holds still, where turning
//! what was left would rock it from wall to wall.

use super::def::{Profile, Response};
use super::gait::{Gait, Sides};
use super::surroundings::Surroundings;
use crate::handle::Collider;
use crate::scalar::Bounded;
use crate::terrain::{Contact, Obstacles, Probe};
use glam::DVec2;
use smallvec::SmallVec;

/// The most surfaces that one move can meet; what is left of it after that is dropped.
const MAX_TURNS: usize = 16;

/// The help that a move gets at an obstacle which it nearly clears, and how far that reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Assist {
    None,
    /// Up a step.
    Step(f64),
    /// Sideways, at once, round a corner overhead.
    Corner(f64),
    /// Sideways, at walking pace, toward an opening.
    Ease(f64),
}

/// A surface that turned a move.
pub(super) struct Bump<'a> {
    pub contact: Contact<'a>,
    pub side: Sides,
    /// The share of its speed with which the body comes off again.
    pub rebound: f64,
    /// How far into the surface the rest of the move would have gone.
    pub overshoot: f64,
}

pub(super) struct Slid<'a> {
    pub end: DVec2,
    /// The last floor that was touched, which may have been left since.
    pub floor: Option<Contact<'a>>,
    /// The move ended between surfaces that leave it no way on.
    pub wedged: bool,
}

pub(super) struct Slider<'s, 'a> {
    pub scene: &'s mut Surroundings<'a>,
    pub probe: Probe<'s>,
    pub gait: Gait,
    pub response: Response,
    pub assist: Assist,
    /// What [`Response::Bounce`] keeps.
    pub bounce: f64,
    /// A rebound shorter than this is no rebound: gravity would undo it within the tick.
    pub least_rebound: f64,
    /// A solid is behind this move, so it pushes any character, not only crates.
    pub forced: bool,
}

impl<'s, 'a> Slider<'s, 'a> {
    /// A plain slide, with no help and no bounce.
    pub fn new(scene: &'s mut Surroundings<'a>, profile: &'s Profile, at: DVec2) -> Self {
        Self {
            scene,
            probe: profile.probe(at),
            gait: profile.gait,
            response: Response::Slide,
            assist: Assist::None,
            bounce: 0.0,
            least_rebound: f64::MAX,
            forced: false,
        }
    }

    pub fn sweep(&self, from: DVec2, delta: DVec2) -> Option<Contact<'a>> {
        self.scene.sweep(&self.probe, from, delta).first
    }

    /// `first` is the sweep of the whole move, which the caller has needed already.
    pub fn slide(
        &mut self,
        from: DVec2,
        mut wish: DVec2,
        first: Option<Contact<'a>>,
        feel: &mut dyn FnMut(&Bump<'a>),
    ) -> Slid<'a> {
        let mut slid = Slid { end: from, floor: None, wedged: false };
        let (mut way, mut left, mut next) = (wish, 1.0, first);
        // The surfaces met since the body last got anywhere.
        let mut pins = SmallVec::<[Contact; 3]>::new();
        for _ in 0..MAX_TURNS {
            let Some(contact) = next else {
                slid.end += way * left;
                break;
            };
            let (normal, side) = (contact.touch.normal, self.gait.side(&contact.touch));
            if (way * left * contact.touch.time).abs().max_element() > self.probe.slop / 64.0 {
                pins.clear();
            }
            (slid.end, left) = (contact.at, left * (1.0 - contact.touch.time));
            if pins.iter().any(|pin| pin.touch.normal.dot(normal) > 1.0 - 1e-12) {
                slid.wedged = true;
                slid.floor = self.cradle(&pins, wish).or(slid.floor);
                break;
            }
            if self.shove(&contact, side, way * left) {
                // The way is clearer now; try the same again.
            } else if let Some((to, used)) = self.get_round(&contact, side, wish * left) {
                (slid.end, way, left) = (to, wish, left * (1.0 - used));
            } else {
                let own = if self.response == Response::Bounce { self.bounce } else { 0.0 };
                let elastic = own.at_least(contact.piece.traits.surface.bounce.into());
                let bounces = -elastic * way.dot(normal) > self.least_rebound;
                let rebound =
                    if bounces && self.response != Response::Stop { elastic } else { 0.0 };
                feel(&Bump { contact, side, rebound, overshoot: -way.dot(normal) * left });
                if rebound > 0.0 {
                    wish = way - normal * ((1.0 + rebound) * way.dot(normal));
                    slid.floor = None;
                } else {
                    pins.push(contact);
                    slid.floor = if side == Sides::FLOOR { Some(contact) } else { slid.floor };
                }
                way = self.gait.turn(wish, normal, side);
                if self.response == Response::Stop {
                    break;
                }
            }
            if way * left == DVec2::ZERO {
                break;
            }
            next = self.sweep(slid.end, way * left);
        }
        slid
    }

    /// Slides with nothing to report.
    pub fn slide_quietly(&mut self, from: DVec2, wish: DVec2) -> DVec2 {
        let first = self.sweep(from, wish);
        self.slide(from, wish, first, &mut |_| {}).end
    }

    /// Two slopes too steep to stand on make a floor where they meet, or nothing could jump out.
    fn cradle(&self, pins: &[Contact<'a>], wish: DVec2) -> Option<Contact<'a>> {
        let Gait { up, right, .. } = self.gait;
        let holds = |a: &Contact, b: &Contact| {
            let (a, b) = (a.touch.normal, b.touch.normal);
            a.dot(right) * b.dot(right) < 0.0
                && a.dot(up) * b.dot(right).abs() + b.dot(up) * a.dot(right).abs() > 0.0
        };
        let on_floor = pins.iter().any(|pin| self.gait.side(&pin.touch) == Sides::FLOOR);
        let last =
            pins.last().filter(|_| self.gait.side_view && !on_floor && wish.dot(up) < 0.0)?;
        let touch = crate::geometry::Touch { normal: up, ..last.touch };
        pins.iter().any(|pin| holds(pin, last)).then_some(Contact { touch, ..*last })
    }

    /// Pushes a character out of the way of what is left of a move, and says whether it gave.
    pub fn shove(&mut self, contact: &Contact<'a>, side: Sides, rest: DVec2) -> bool {
        let (Collider::Character(id), Some(company)) = (contact.piece.collider, self.scene.company)
        else {
            return false;
        };
        let Ok(index) = company.handles.index(id) else { return false };
        let (profile, normal) = (&*company.bodies[index].profile, contact.touch.normal);
        let sideways = self.gait.side_view && side.has(Sides::WALLS);
        let may_push =
            self.forced || (profile.def.pushable && !(self.gait.side_view && side == Sides::FLOOR));
        // A little further than needed, so that the pusher does not end its move against it.
        let depth = self.probe.slop / 16.0 - rest.dot(normal);
        if !may_push
            || self.scene.effort == 0
            || contact.touch.starts_inside()
            || rest.dot(normal) >= 0.0
        {
            return false;
        }
        let way = if sideways { self.gait.right } else { normal };
        let (from, push) = (contact.piece.origin, way * (-depth / way.dot(normal)));
        self.scene.effort -= 1;
        let pusher = std::mem::replace(&mut self.scene.mover, index);
        let mut slider = Slider { forced: self.forced, ..Slider::new(self.scene, profile, from) };
        slider.probe.skip_moving = self.probe.skip_moving;
        let mut end = slider.slide_quietly(from, push);
        if let Some(floor) =
            company.bodies[index].state.floor.filter(|_| sideways && profile.gait.side_view)
        {
            end = slider
                .ground(from, end, floor.normal(&profile.gait), 0.0)
                .map_or(end, |floor| floor.at);
        }
        self.scene.mover = pusher;
        let gave = (from - end).dot(normal) > self.probe.slop / 32.0;
        if gave {
            self.scene.shoves.retain(|(shoved, _)| *shoved != index);
            self.scene.shoves.push((index, end));
        }
        gave
    }
}
