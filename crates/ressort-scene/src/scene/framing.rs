//! What a scene's camera shows.

use super::Scene;
use ressort::{Camera, Rect, Vec2};
use serde::{Deserialize, Serialize};

/// The `[camera]` of a scene file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Framing {
    /// The whole of the scene. Loading fills it in, so that it does not move with the bodies.
    pub bounds: Option<Rect>,
    /// The size of a view that follows the player.
    pub follow: Option<Vec2>,
    pub dead_zone: Option<Vec2>,
    pub half_life: Option<f32>,
    #[serde(skip)]
    pub y_up: bool,
}

impl Scene {
    /// The whole of the scene: what its file says, else its room, its terrain or its first bodies.
    pub fn bounds(&self) -> Rect {
        let found = self.framing.bounds.or_else(|| {
            let terrain =
                self.world.room().map(|room| room.bounds).or_else(|| self.world.bounds())?;
            let all = self.player_rect().map_or(terrain, |player| terrain.union(&player));
            // A lone level segment has no height.
            Some(if all.size.min_element() > 0.0 {
                all
            } else {
                all.grown(all.size.length() / 4.0)
            })
        });
        found.unwrap_or(Rect::new(0.0, 0.0, 640.0, 360.0))
    }

    /// The size of the part of the world that the scene's camera shows.
    pub fn view_size(&self) -> Vec2 {
        let whole = self.bounds().size;
        self.framing.follow.map_or(whole, |follow| follow.min(whole))
    }

    /// A camera for a screen of this many pixels that shows the whole scene.
    pub fn overview(&self, pixels: Vec2) -> ressort::Result<Camera> {
        let mut camera = Camera::new(pixels)?;
        camera.y_up = self.is_y_up();
        camera.limits = Some(self.bounds());
        camera.fit(self.bounds())?;
        Ok(camera)
    }

    /// The scene's own camera, for a screen of this many pixels. Move it with [`aim`](Self::aim).
    pub fn camera(&self, pixels: Vec2) -> ressort::Result<Camera> {
        let mut camera = self.overview(pixels)?;
        camera.dead_zone = self.framing.dead_zone.unwrap_or(camera.dead_zone);
        camera.half_life = self.framing.half_life.unwrap_or(camera.half_life);
        camera.fit(Rect::from_centre(self.focus(), self.view_size()))?;
        Ok(camera)
    }

    /// Moves a camera after the player, for a frame of this many seconds.
    pub fn aim(&self, camera: &mut Camera, seconds: f32) -> ressort::Result<()> {
        camera.follow(self.focus(), seconds)
    }

    /// Kept within the bounds, since a player may fall for ever.
    fn focus(&self) -> Vec2 {
        let (bounds, blend) = (self.bounds(), self.world.blend());
        let player = self.player.and_then(|id| self.world.character(id).ok());
        let room = self.state.walker.as_ref().map(|walker| walker.room_bounds().centre());
        let target = room.or(player.map(|it| it.blended_position(blend)));
        target.unwrap_or(bounds.centre()).min(bounds.max()).max(bounds.min)
    }
}
