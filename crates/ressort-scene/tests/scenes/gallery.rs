//! What scenes say of themselves.

use crate::support::{built_in, scene};
use ressort_scene::{Control, Overlay, Scene};

#[test]
fn every_built_in_scene_explains_itself_and_has_sliders() {
    let gallery = Scene::gallery();
    for (about, scene) in gallery.iter().zip(built_in()) {
        assert_eq!(about, scene.about());
        assert!(about.title != about.name && !about.theme.is_empty(), "{}", about.name);
        assert!(about.description.ends_with('.') && about.law.ends_with('.'), "{}", about.name);
        assert!(!scene.sliders().is_empty() && scene.files().is_empty(), "{}", about.name);
    }
    let mut themes: Vec<_> = gallery.iter().map(|about| &about.theme).collect();
    themes.dedup();
    assert_eq!(themes.len(), themes.iter().collect::<std::collections::BTreeSet<_>>().len());
}

#[test]
fn a_scene_of_ones_own_says_as_much() {
    let own = scene(
        "title = 'Mine'\nlaw = 'F = ma'\noverlays = ['flow_field']\n\
         [controls]\nleft_click = 'poke'\nmove_x = 'tilt'",
    );
    let about = own.about();
    assert_eq!([&about.name, &about.title, &about.law], ["test", "Mine", "F = ma"]);
    assert_eq!(about.overlays, [Overlay::FlowField]);
    let controls = [(Control::MoveX, "tilt".into()), (Control::LeftClick, "poke".into())];
    assert_eq!(about.controls, controls);

    let silent = scene("world.gravity = [0, 9]\n[player]\nshape.box = [0, 0, 1, 1]");
    assert_eq!(silent.about().title, "test");
    assert!(silent.about().controls.contains(&(Control::Jump, "jump".into())));
}
