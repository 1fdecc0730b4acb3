//! A scene file, run for two ticks unless it is large.
#![no_main]

use ressort_scene::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let resolver = |_: &_| Ok(b"#P..#\n#####".to_vec());
    let Ok(mut scene) = Scene::from_bytes("a.toml", bytes, resolver) else { return };
    if scene.world().particles().len() < 1000 {
        (0..2).for_each(|_| scene.step());
        scene.draw(&mut Default::default(), None);
    }
    scene.to_toml("b.toml".as_ref());
});
