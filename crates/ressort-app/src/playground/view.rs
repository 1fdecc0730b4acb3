//! The camera: the scene's own at first, then wherever the user takes it.

use super::bodies;
use super::session::Session;
use ressort::{Camera, Rect, Result, Vec2};
use ressort_scene::Scene;

/// How far the user may zoom out from the whole scene, and in from its own view.
const FURTHEST: f32 = 8.0;
const CLOSEST: f32 = 200.0;
/// A view that follows the player is at least this large, beside one that shows the same area.
const LEAST_SHARE: f32 = 0.9;

pub struct View {
    /// It counts the pixels of the screen, and not egui's points.
    pub camera: Camera,
    /// It keeps to the selected body, or else to the player.
    pub follows: bool,
    /// The user has not moved it, so it is framed again when the window changes.
    is_scenes_own: bool,
}

impl View {
    pub fn new() -> Self {
        let camera = Camera::new(Vec2::ONE).expect("a pixel is a size");
        Self { camera, follows: true, is_scenes_own: true }
    }

    /// Keeps up with the window and the scene, for a frame of this length.
    pub fn update(&mut self, session: &Session, pixels: Vec2, seconds: f32) -> Result<()> {
        let scene = &session.scene;
        if pixels != self.camera.size() {
            self.camera.resize(pixels)?;
            if self.is_scenes_own {
                self.camera = own_camera(scene, pixels)?;
            }
        }
        let selected = session.history.selected.and_then(|it| bodies::motion(scene.world(), it));
        match selected {
            _ if !self.follows => Ok(()),
            Some(it) if !self.is_scenes_own => self.camera.follow(it.drawn_at, seconds),
            _ if self.is_scenes_own || scene.player_rect().is_some() => {
                scene.aim(&mut self.camera, seconds)
            }
            _ => Ok(()),
        }
    }

    /// Takes in a change to the scene's own framing, unless the user has moved the view.
    pub fn reframe(&mut self) {
        if self.is_scenes_own {
            *self = Self::new();
        }
    }

    /// Whether it is after something that can leave the picture.
    pub fn is_following(&self, scene: &Scene) -> bool {
        self.follows && (!self.is_scenes_own || scene.view_size() != scene.bounds().size)
    }

    pub fn set_following(&mut self, follows: bool) {
        // The limits hold the centre that is shown away from the one that is kept.
        _ = self.camera.set_centre(self.camera.centre());
        (self.camera.limits, self.is_scenes_own, self.follows) = (None, false, follows);
    }

    /// Drags the picture by this many pixels.
    pub fn pan(&mut self, pixels: Vec2) {
        self.set_following(false);
        // It stops at the end of the engine's range.
        _ = self.camera.pan(self.camera.to_world(Vec2::ZERO) - self.camera.to_world(pixels));
    }

    pub fn zoom_at(&mut self, scene: &Scene, pixel: Vec2, factor: f32) {
        self.set_following(false);
        let (zoom, pixels) = (self.camera.zoom(), self.camera.size());
        let least = (pixels / scene.bounds().size).min_element() / FURTHEST;
        let most = (pixels / scene.view_size()).max_element() * CLOSEST;
        _ = self.camera.zoom_at(pixel, (zoom * factor).min(most).max(least) / zoom);
    }
}

fn own_camera(scene: &Scene, pixels: Vec2) -> Result<Camera> {
    let (mut camera, bounds) = (scene.camera(pixels)?, scene.bounds());
    let spare = pixels / camera.zoom() - bounds.size;
    if scene.view_size() != bounds.size && scene.player().is_some() {
        // On an upright phone, the player stays large and the sides are cut off.
        let of_equal_area = (pixels / scene.view_size()).element_product().sqrt();
        camera.set_zoom(camera.zoom().max(LEAST_SHARE * of_equal_area))?;
    } else if scene.world().gravity() != Vec2::ZERO && (0.0..bounds.size.y / 4.0).contains(&spare.y)
    {
        // A little spare height goes to the sky, so that the ground does not float.
        let raised = bounds.centre() + Vec2::Y * scene.world().up().y * spare.y;
        camera.limits = Some(bounds.union(&Rect::from_centre(raised, bounds.size)));
    }
    Ok(camera)
}
