//! Files that are dropped, reloaded and saved.

use crate::Window;
use eframe::egui::accesskit::Role;
use eframe::egui::{DroppedFile, Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;
use ressort::Vec2;
use ressort_scene::Scene;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use tempfile::TempDir;

const CAVE: &str = "#..........#\n#..........#\n#..........#\n#P.........#\n############\n";

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.wait(2);
    }

    fn save(&mut self, button: &str, path: &Path) {
        self.0.get_by_role_and_label(Role::TextInput, button).focus();
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(path.display().to_string()));
        self.wait(1);
        self.drag_on_screen(&[self.0.get_by_role_and_label(Role::Button, button).rect().center()]);
    }
}

fn write(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    fs::write(folder.path().join(name), text).unwrap();
    folder.path().join(name)
}

fn replayed_hash(source: &Path, inputs: &Path) -> serde_json::Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ressort"));
    let output =
        command.args(["run", "--json", "--inputs"]).args([inputs, source]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["hash"].take()
}

#[test]
fn a_dropped_scene_reloads_when_it_or_its_level_is_saved_and_outlives_a_broken_save() {
    let (folder, mut window) = (TempDir::new().unwrap(), Window::built_in("platformer"));
    write(&folder, "cave.txt", CAVE);
    let scene = "format = 1\nlevel.file = 'cave.txt'\n";
    window.drop_file(&write(&folder, "mine.toml", scene));
    assert_eq!((window.scene().name(), window.player().x), ("mine", 24.0));

    window.slide("jump height", 0.9);
    let tuning = window.scene().sliders().to_vec();
    window.drop_file(&write(&folder, "stray.tmx", "<map"));
    write(&folder, "cave.txt", &format!("{}\n", CAVE.replace("P.", ".P")));
    window.wait(40);
    assert_eq!(window.player().x, 40.0);
    assert!(window.scene().sliders().iter().zip(tuning).all(|(now, then)| now.value == then.value));

    write(&folder, "mine.toml", &format!("{scene}world.gravty = [0, 9]"));
    window.wait(40);
    assert!(window.says("line 3") && window.says("gravty"));
    window.hold(Key::D, 10);
    assert!(window.player().x > 40.0);

    write(&folder, "mine.toml", &format!("{scene}world.gravity = [0, 9.5]"));
    window.wait(40);
    assert_eq!((window.scene().world().gravity().y, window.says("gravty")), (9.5, false));
}

#[test]
fn a_broken_file_that_is_dropped_opens_once_it_is_mended() {
    let (folder, mut window) = (TempDir::new().unwrap(), Window::built_in("platformer"));
    window.drop_file(&write(&folder, "mine.toml", "format = 1\nlevel.file = 'cave.txt'"));
    assert!(window.says("cave.txt") && window.scene().name() == "platformer");
    write(&folder, "cave.txt", CAVE);
    window.wait(40);
    assert_eq!(window.scene().name(), "mine");
}

#[test]
fn a_recording_replays_to_the_hash_of_a_session_with_sliders_tools_and_scrubbing() {
    let folder = TempDir::new().unwrap();
    for source in [write(&folder, "cave.txt", CAVE), "bridge".into(), "showcase".into()] {
        let mut window = Window::on(Scene::open(&source).unwrap());
        let sliders: Vec<_> = window.scene().sliders().iter().map(|it| it.label.clone()).collect();
        let view = window.0.state().camera().view();
        let spot = |x: f32, y: f32| view.min + view.size * Vec2::new(x, y);
        window.hold(Key::D, 12);
        window.slide(&sliders[0], 0.7);
        window.tap(Key::Space);
        for (tool, x) in [("Paint", 0.3), ("Grab", 0.5), ("Cut", 0.6), ("Erase", 0.3)] {
            window.click(tool);
            window.drag(spot(x, 0.45), spot(x + 0.1, 0.55));
        }
        window.slide(&sliders[1], 0.2);
        window.slide("Timeline", 0.6);
        window.slide(&sliders[1], 0.6);
        window.click("Step");
        window.click("Play");
        window.click("1×");
        window.hold(Key::A, 15);
        window.unfold("Files");
        window.slide("Timeline", 0.95);

        let inputs = folder.path().join(format!("{}.csv", window.scene().name()));
        window.save("Save inputs", &inputs);
        assert_eq!(
            replayed_hash(&source, &inputs),
            format!("{:016x}", window.scene().state_hash())
        );
    }
}

#[test]
fn a_save_never_replaces_the_level() {
    let folder = TempDir::new().unwrap();
    let level = write(&folder, "map.csv", "0,0,0\n0,0,0\n1,1,1\n");
    let mut window = Window::on(Scene::open(&level).unwrap());
    window.unfold("Files");
    window.save("Save inputs", &level);
    assert!(window.says("the scene is read from this file"));
    window.save("Save scene", &level);
    assert!(Scene::open(folder.path().join("map.csv.toml")).is_ok());
}

#[test]
fn a_tuned_level_is_saved_as_a_scene_and_replaces_a_file_only_when_asked_to() {
    let folder = TempDir::new().unwrap();
    let mut window = Window::on(Scene::open(write(&folder, "cave.txt", CAVE)).unwrap());
    let (label, path) =
        (window.scene().sliders()[1].label.clone(), write(&folder, "a.toml", "mine"));
    window.slide(&label, 0.8);
    window.unfold("Files");
    window.save("Save scene", &folder.path().join("no/a.toml"));
    assert!(window.says("cannot write it"));
    window.save("Save scene", &path);
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");

    let replace = window.0.get_by_role_and_label(Role::Button, "Replace it").rect();
    window.drag_on_screen(&[replace.center()]);
    let values = |scene: &Scene| scene.sliders().iter().map(|it| it.value).collect::<Vec<_>>();
    assert_eq!(values(&Scene::open(&path).unwrap()), values(window.scene()));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
