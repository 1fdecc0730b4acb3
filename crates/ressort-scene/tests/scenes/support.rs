use ressort::Character;
use ressort_scene::{Scene, SceneError};
use std::io::ErrorKind;
use std::path::Path;

/// Reads `scenes/test.toml`, with these files beside it.
pub fn read_among(text: &str, files: &[(&str, &str)]) -> Result<Scene, SceneError> {
    Scene::from_bytes("scenes/test.toml", text.as_bytes(), |path| {
        let file = files.iter().find(|(name, _)| Path::new("scenes").join(name) == path);
        Ok(file.ok_or(ErrorKind::NotFound)?.1.into())
    })
}

/// The scene whose first line is `format = 1`, followed by this.
pub fn scene(body: &str) -> Scene {
    read_among(&format!("format = 1\n{body}"), &[]).unwrap()
}

pub fn run(scene: &mut Scene, steps: u64) {
    (0..steps).for_each(|_| scene.step());
}

pub fn player(scene: &Scene) -> &Character {
    scene.world().character(scene.player().unwrap()).unwrap()
}
