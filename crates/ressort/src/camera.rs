//! A camera: world to screen and back, and smooth following.
//!
//! Following is exponential decay, solved exactly over each frame, so the lag is the same at any
//! frame rate. Snapping counts the centre from the target's pixel, so that the target never shivers.

use crate::error::{Check, Result};
use crate::geometry::Rect;
use crate::scalar::Bounded;
use glam::Vec2;

/// A view of the world on a screen whose y runs down: `screen = size / 2 + (point − centre) × zoom`.
///
/// ```
/// use ressort::{Camera, Vec2};
///
/// let mut camera = Camera::new((640.0, 360.0))?;
/// camera.zoom_at((320.0, 180.0), 2.0)?;
/// assert_eq!(camera.to_screen((10.0, 0.0)), Vec2::new(340.0, 180.0));
/// # Ok::<(), ressort::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The world's y runs up, so the picture is flipped.
    pub y_up: bool,
    /// The view stays inside this box, and centres it if it is smaller than the view.
    pub limits: Option<Rect>,
    /// The size of a box about the centre, in world units, in which a target moves unfollowed.
    pub dead_zone: Vec2,
    /// The seconds in which [`follow`](Self::follow) closes half of the gap. Zero closes it all.
    pub half_life: f32,
    /// Every point lands on a whole pixel, and a followed target keeps its pixel.
    pub pixel_snap: bool,
    size: Vec2,
    centre: Vec2,
    zoom: f32,
    target: Option<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Target {
    position: Vec2,
    velocity: Vec2,
    /// Whole pixels from the centre to the target.
    pixels: Vec2,
    /// The centre that is shown when snapping, in whole pixels from the origin.
    shown: Vec2,
}

const CHECK: Check = Check("camera");

impl Camera {
    /// A camera on the origin, at zoom 1, for a screen of this many pixels.
    pub fn new(size: impl Into<Vec2>) -> Result<Self> {
        let mut camera = Self {
            y_up: false,
            limits: None,
            dead_zone: Vec2::ZERO,
            half_life: 0.1,
            pixel_snap: false,
            size: Vec2::ONE,
            centre: Vec2::ZERO,
            zoom: 1.0,
            target: None,
        };
        camera.resize(size)?;
        Ok(camera)
    }

    /// The screen's size in pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Changes the screen's size.
    pub fn resize(&mut self, size: impl Into<Vec2>) -> Result<()> {
        let size = size.into();
        CHECK.size("size", size)?;
        self.size = size;
        Ok(())
    }

    /// The point of the world in the middle of the screen.
    pub fn centre(&self) -> Vec2 {
        let Some(limits) = self.limits else { return self.centre };
        let play = (limits.size - self.size / self.zoom).max(Vec2::ZERO) * 0.5;
        self.centre.max(limits.centre() - play).min(limits.centre() + play)
    }

    /// Cuts to this centre, or as near as the limits allow.
    pub fn set_centre(&mut self, centre: impl Into<Vec2>) -> Result<()> {
        let centre = centre.into();
        CHECK.vector("centre", centre)?;
        self.centre = centre;
        self.target = None;
        Ok(())
    }

    /// Pixels to a world unit.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// Changes the zoom about the middle of the screen.
    pub fn set_zoom(&mut self, zoom: f32) -> Result<()> {
        CHECK.positive("zoom", zoom)?;
        self.zoom = zoom;
        Ok(())
    }

    /// Multiplies the zoom, keeping the point of the world under `cursor` where it is.
    pub fn zoom_at(&mut self, cursor: impl Into<Vec2>, factor: f32) -> Result<()> {
        CHECK.positive("zoom", self.zoom * factor)?;
        let offset = (cursor.into() - self.size * 0.5) / self.scale();
        self.set_centre(self.centre() + offset * (1.0 - 1.0 / factor))?;
        self.set_zoom(self.zoom * factor)
    }

    /// Moves the centre by this much of the world.
    pub fn pan(&mut self, by: impl Into<Vec2>) -> Result<()> {
        self.set_centre(self.centre() + by.into())
    }

    /// Centres on `area`, at the greatest zoom that shows all of it.
    pub fn fit(&mut self, area: Rect) -> Result<()> {
        CHECK.vector("centre", area.centre())?;
        self.set_zoom((self.size / area.size).min_element())?;
        self.set_centre(area.centre())
    }

    /// Moves toward `target` for a frame of `seconds`. Give it the position that is drawn
    /// ([`Character::blended_position`](crate::Character::blended_position)), once a frame.
    pub fn follow(&mut self, target: impl Into<Vec2>, seconds: f32) -> Result<()> {
        let position = target.into();
        CHECK.vector("target", position)?;
        CHECK.not_negative("seconds", seconds)?;
        CHECK.not_negative("half_life", self.half_life)?;
        CHECK.not_negative("dead_zone", self.dead_zone.x)?;
        CHECK.not_negative("dead_zone", self.dead_zone.y)?;
        if seconds == 0.0 {
            return Ok(());
        }
        if let Some(limits) = self.limits {
            CHECK.vector("limits", limits.min)?;
            CHECK.size("limits", limits.size)?;
        }
        let shown = (self.centre() * self.scale()).round();
        let last = self.target.unwrap_or(Target {
            position,
            velocity: Vec2::ZERO,
            pixels: Vec2::ZERO,
            shown,
        });
        let velocity = (position - last.position) / seconds;

        // The exact answer for a target that glides through the frame: its lag is then the same
        // however long the frames are. Motion that the last frame did not have counts as a jump.
        let halvings = seconds * std::f32::consts::LN_2 / self.half_life;
        let closed = -libm::expm1f(-halvings);
        let steady = velocity.clamp(last.velocity.min(Vec2::ZERO), last.velocity.max(Vec2::ZERO));
        let glide = steady * seconds;
        let centre = self.centre();
        let beyond = |point: Vec2| {
            let offset = point - centre;
            offset - offset.clamp(self.dead_zone * -0.5, self.dead_zone * 0.5)
        };
        let (before, after) = (beyond(position - glide), beyond(position));
        let glided = 1.0 - closed / halvings.at_least(f32::MIN_POSITIVE);
        self.centre = centre + before * closed + (after - before) * glided;
        self.centre = self.centre();

        // Rounding alone would flicker where the lag falls near half a pixel.
        let lag = (position - self.centre) * self.scale();
        let holds = (lag - last.pixels).abs().cmplt(Vec2::splat(0.75));
        let pixels = Vec2::select(holds, last.pixels, lag.round());
        // The scenery never steps against the way that the view is going.
        let (going, wanted) =
            ((self.centre - centre) * self.scale(), self.snapped_centre(position, pixels));
        let back = ((wanted - last.shown) * going).cmplt(Vec2::ZERO)
            & (wanted - last.shown).abs().cmple(Vec2::splat(2.0));
        let shown = Vec2::select(back, last.shown, wanted);
        self.target = Some(Target { position, velocity, pixels, shown });
        Ok(())
    }

    /// Where a point of the world is on the screen.
    pub fn to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        let point = point.into();
        if self.pixel_snap {
            return (point * self.scale()).round() + self.snapped_origin();
        }
        self.size * 0.5 + (point - self.centre()) * self.scale()
    }

    /// The point of the world at this place on the screen.
    pub fn to_world(&self, pixel: impl Into<Vec2>) -> Vec2 {
        let pixel = pixel.into();
        if self.pixel_snap {
            return (pixel - self.snapped_origin()) / self.scale();
        }
        self.centre() + (pixel - self.size * 0.5) / self.scale()
    }

    /// The part of the world that is on the screen.
    pub fn view(&self) -> Rect {
        Rect::from_corners(self.to_world(Vec2::ZERO), self.to_world(self.size))
    }

    fn scale(&self) -> Vec2 {
        Vec2::new(self.zoom, if self.y_up { -self.zoom } else { self.zoom })
    }

    /// The pixel of the world's origin.
    fn snapped_origin(&self) -> Vec2 {
        let centre = (self.centre() * self.scale()).round();
        // The zoom or the limits may have changed since the last `follow`.
        let shown =
            self.target.map(|target| target.shown).filter(|shown| shown.distance(centre) < 4.0);
        (self.size * 0.5).floor() - shown.unwrap_or(centre)
    }

    /// On an axis where the view travels with its target, the centre is counted from the target;
    /// elsewhere it is rounded, so that still scenery stays still.
    fn snapped_centre(&self, target: Vec2, lag: Vec2) -> Vec2 {
        let outside = (target - self.centre).abs().cmpge(self.dead_zone * 0.5);
        let free = self.limits.map_or(glam::BVec2::TRUE, |limits| {
            let play = (limits.size - self.size / self.zoom) * 0.5;
            self.centre.cmpgt(limits.centre() - play) & self.centre.cmplt(limits.centre() + play)
        });
        Vec2::select(
            outside & free,
            (target * self.scale()).round() - lag,
            (self.centre * self.scale()).round(),
        )
    }
}
