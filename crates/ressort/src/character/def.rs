//! The definition of a character, and the form of it that the step uses.

use super::gait::{Gait, Sides};
use super::platformer::{self, Platformer};
use super::top_down::{self, TopDown};
use crate::draw::Color;
use crate::error::{Check, Result};
use crate::geometry::{Bounds, Convex, Rect, Shape};
use crate::scalar::Bounded;
use crate::setting::Setting;
use crate::terrain::{Probe, Reach, Role, Roles};
use glam::{DVec2, Vec2};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(super) const CHECK: Check = Check("character");

/// What a character does on meeting something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Response {
    /// Goes on along it, and loses its speed into it.
    #[default]
    Slide,
    /// Ends its move there, and loses all its speed.
    Stop,
    /// Goes through it, and reports it.
    Cross,
    /// Bounces off it.
    Bounce,
}

/// What turns a character's [`Input`](crate::Input) into motion.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Controller {
    /// Runs and jumps.
    Platformer(Platformer),
    /// Walks in any direction, and ignores gravity.
    TopDown(TopDown),
}

impl From<Platformer> for Controller {
    fn from(platformer: Platformer) -> Self {
        Self::Platformer(platformer)
    }
}

impl From<TopDown> for Controller {
    fn from(top_down: TopDown) -> Self {
        Self::TopDown(top_down)
    }
}

/// A character: a box or a disc that moves by sweeps and never turns. A [`Shape`] or [`Rect`]
/// converts to one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct CharacterDef {
    /// Its shape and place: a box or a circle.
    pub shape: Shape,
    /// With none, it falls, keeps its velocity and slides.
    pub controller: Option<Controller>,
    /// Its velocity at the start.
    pub velocity: Vec2,
    /// Multiplies the world's gravity. 1 by default.
    pub gravity_scale: f32,
    /// The fastest it falls. By default a platformer falls at up to 1.5 times the speed of its
    /// jump, and other characters at any speed.
    pub max_fall_speed: Option<f32>,
    /// The steepest slope that it can stand on, in degrees. 45 by default.
    pub max_slope: f32,
    /// The tallest step that it walks up or down. By default a quarter of a platformer's height,
    /// and 0 for other characters.
    pub step_height: Option<f32>,
    /// What it does on meeting something.
    pub response: Response,
    /// The share of its speed that [`Response::Bounce`] keeps. 1 by default.
    pub bounce: f32,
    /// What it weighs on ropes, grains and soft bodies, whose particles have a mass of 1 each by
    /// default. 20 by default.
    pub mass: f32,
    /// It and every other character block each other. Other characters pass through each other.
    pub solid: bool,
    /// It is solid, and characters that walk into it push it along: a crate.
    pub pushable: bool,
    /// Its density, against that of water, which is usually 1. It floats with this share under.
    /// 0.75 by default.
    pub density: f32,
    /// Attractors and regions act on it. Off by default; water always does.
    pub feels_fields: bool,
    /// The layers that it is on, for other characters and for queries. 1 by default.
    pub layers: u32,
    /// The layers that it meets. Particles and links count as layer 1. All by default.
    pub mask: u32,
    /// Its colour in the draw list, if not the usual.
    pub color: Option<Color>,
}

impl CharacterDef {
    /// This character with a controller.
    pub fn with_controller(self, controller: impl Into<Controller>) -> Self {
        Self { controller: Some(controller.into()), ..self }
    }

    /// A character of this shape, with all else at its default.
    pub fn new(shape: impl Into<Shape>) -> Self {
        Self {
            shape: shape.into(),
            controller: None,
            velocity: Vec2::ZERO,
            gravity_scale: 1.0,
            max_fall_speed: None,
            max_slope: 45.0,
            step_height: None,
            response: Response::Slide,
            bounce: 1.0,
            mass: 20.0,
            solid: false,
            pushable: false,
            density: 0.75,
            feels_fields: false,
            layers: 1,
            mask: u32::MAX,
            color: None,
        }
    }

    /// Checks the definition, and parts it into its place and what many characters can share.
    pub(super) fn split(mut self) -> Result<(DVec2, Vec2, Self)> {
        let centred = match self.shape {
            Shape::Box(rect) => Shape::Box(Rect::from_centre(Vec2::ZERO, rect.size)),
            Shape::Circle { radius, .. } => Shape::circle(Vec2::ZERO, radius),
            _ => return Err(CHECK.error("shape", "must be a box or a circle")),
        };
        let position = self.shape.parts(CHECK)?[0].bounds().centre();
        CHECK.vector("velocity", self.velocity)?;
        CHECK.number("gravity_scale", self.gravity_scale)?;
        CHECK.not_negative("max_fall_speed", self.max_fall_speed.unwrap_or(0.0))?;
        CHECK.positive("mass", self.mass)?;
        CHECK.within("max_slope", self.max_slope, 0.0, 85.0)?;
        CHECK.not_negative("step_height", self.step_height.unwrap_or(0.0))?;
        CHECK.within("bounce", self.bounce, 0.0, 1.0)?;
        CHECK.positive("density", self.density)?;
        match &self.controller {
            Some(Controller::Platformer(platformer)) => {
                CHECK.that(
                    "gravity_scale",
                    self.gravity_scale >= 0.0,
                    "must not be negative for a platformer",
                )?;
                platformer.validate()?;
            }
            Some(Controller::TopDown(top_down)) => top_down.validate()?,
            None => {}
        }
        self.shape = centred;
        Ok((position, std::mem::take(&mut self.velocity), self))
    }
}

impl Default for CharacterDef {
    fn default() -> Self {
        Self::new(Shape::default())
    }
}

impl From<Shape> for CharacterDef {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}

impl From<Rect> for CharacterDef {
    fn from(rect: Rect) -> Self {
        Self::new(rect)
    }
}

#[derive(Debug)]
pub(super) enum Drive {
    Free { pull: DVec2, max_fall: f64 },
    Platformer(platformer::Tuning),
    TopDown(top_down::Tuning),
}

/// A definition with every default worked out for its world. Like characters share one.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "CharacterDef"))]
pub(super) struct Profile {
    /// With its shape about the origin.
    pub def: CharacterDef,
    pub shape: Convex,
    pub half: DVec2,
    pub gait: Gait,
    pub step_height: f64,
    pub drive: Drive,
    pub solid: bool,
    /// The sides on which a contact is reported as a wall.
    pub walls: Sides,
    /// It is a box whose floors are level rows of tiles, which is what the tile slide needs.
    pub fits_grid: bool,
    /// Its own response is to slide. No other has a leeway.
    pub slides: bool,
}

#[cfg(feature = "serde")]
impl Serialize for Profile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let color = self.def.color.filter(|_| !crate::saving::is_hash(&serializer));
        CharacterDef { color, ..self.def.clone() }.serialize(serializer)
    }
}

impl TryFrom<CharacterDef> for Profile {
    type Error = crate::Error;

    /// A loaded profile does not know its world yet: `Characters::revive` tunes it.
    fn try_from(def: CharacterDef) -> Result<Self> {
        Ok(Self::new(def.split()?.2, &Setting::new(Vec2::ZERO, None, 1.0)))
    }
}

impl Profile {
    pub fn new(def: CharacterDef, setting: &Setting) -> Self {
        let size = def.shape.bounds().size;
        let half = size.as_dvec2() * 0.5;
        let is_box = matches!(def.shape, Shape::Box(_));
        let shape = match is_box {
            true => Convex::Box { centre: DVec2::ZERO, half },
            false => Convex::Disc { centre: DVec2::ZERO, radius: half.x },
        };
        let (drive, side_view, usual_step) = match &def.controller {
            Some(Controller::Platformer(platformer)) => {
                (Drive::Platformer(platformer.tune(&def, setting)), true, size.y / 4.0)
            }
            Some(Controller::TopDown(top_down)) => {
                (Drive::TopDown(top_down.tune(size)), false, 0.0)
            }
            None => {
                let pull = setting.gravity * f64::from(def.gravity_scale) * setting.dt;
                let max_fall = def.max_fall_speed.map_or(f64::MAX, f64::from);
                (Drive::Free { pull, max_fall }, setting.is_side_view(), 0.0)
            }
        };
        let step_height = f64::from(def.step_height.unwrap_or(usual_step));
        // A slope given as exactly the limit arrives rounded, so the limit is a little generous.
        let floor = libm::cos((f64::from(def.max_slope) + 0.1).to_radians());
        // A disc stands on any corner that is no higher on it than a step.
        let corner_floor =
            if is_box { floor } else { (1.0 - step_height / half.x).at_least(0.2).at_most(floor) };
        let gait = Gait { up: setting.up, right: setting.right, side_view, floor, corner_floor };
        let walls = if matches!(drive, Drive::TopDown(_)) { Sides::ALL } else { Sides::WALLS };
        let (solid, fits_grid) = (def.solid || def.pushable, is_box && setting.up.x == 0.0);
        let slides = def.response == Response::Slide;
        Self { def, shape, half, gait, step_height, drive, solid, walls, fits_grid, slides }
    }

    pub fn controller_in_effect(&self, setting: &Setting) -> Option<Controller> {
        self.def.controller.as_ref().map(|controller| match controller {
            Controller::Platformer(it) => it.filled(&self.def, setting).into(),
            Controller::TopDown(it) => it.filled(self.def.shape.bounds().size).into(),
        })
    }

    /// The speed that gravity adds in a tick.
    pub fn pull(&self, dt: f64) -> f64 {
        match &self.drive {
            Drive::Free { pull, .. } => pull.length(),
            Drive::Platformer(tuning) => f64::from(tuning.gravity) * dt,
            Drive::TopDown(_) => 0.0,
        }
    }

    #[inline]
    pub fn slop(&self, at: DVec2) -> f64 {
        Probe::slop_for(self.half.min_element(), at.abs().max_element() + self.half.x + self.half.y)
    }

    #[inline(always)]
    pub fn reach(&self, centre: DVec2, delta: DVec2) -> Reach {
        Reach { centre, half: self.half, delta, slop: self.slop(centre) }
    }

    /// All that a free move could touch, or feel for under its feet.
    pub fn vicinity(&self, centre: DVec2, delta: DVec2) -> Bounds {
        Bounds::around(centre, self.half + 4.0 * self.slop(centre)).swept(delta)
    }

    #[inline]
    pub fn probe(&self, at: DVec2) -> Probe<'_> {
        Probe {
            shape: &self.shape,
            mask: self.def.mask,
            roles: Roles::BLOCKING.with(Role::Ladder, self.gait.side_view),
            up: self.gait.up,
            slop: self.slop(at),
            skip_moving: false,
        }
    }
}
