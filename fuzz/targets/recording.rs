//! An input script or a recording. What is read must be written and read again alike.
#![no_main]

use ressort_scene::{InputScript, Scene};
use std::sync::LazyLock;

static SCENE: LazyLock<Scene> = LazyLock::new(|| Scene::built_in("platformer").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(script) = InputScript::from_bytes("a.csv", bytes) else { return };
    let text = script.to_csv();
    assert_eq!(InputScript::from_bytes("a.csv", text.as_bytes()).unwrap().to_csv(), text);
    let mut scene = SCENE.clone();
    if scene.set_script(script).is_ok() {
        (0..8).for_each(|_| scene.step());
    }
});
