//! A scene's file, written again with the values of its sliders.

use super::Scene;
use super::sliders::{Binding, index_of};
use ressort::Controller;
use std::path::{Path, PathBuf};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Value};

/// The sections whose key `file` names another file.
const REFERRING: [&str; 2] = ["level", "inputs"];

impl Scene {
    /// The text of its file with the sliders' values put in, to be saved at `destination`.
    ///
    /// Comments and layout are kept, and references to other files are made right for that place.
    /// A bare level gives a scene file that refers to it. Painted tiles are not included.
    pub fn to_toml(&self, destination: &Path) -> String {
        let mut document: DocumentMut = self.source.text.parse().expect("it was read before");
        let gravity_moved = self.sliders.moved().any(|(binding, _)| binding.section == "world");
        if gravity_moved {
            self.state_controller(&mut document);
        }
        for (binding, value) in self.sliders.moved() {
            if let Some(place) = place_of(&mut document, binding) {
                replace(place, number(value));
            }
        }
        if gravity_moved {
            self.state_way_up(&mut document);
        }
        let (from, to) = (folder_of(&self.source.path), folder_of(destination));
        for section in REFERRING.into_iter().filter(|_| from != to) {
            let table = document.get_mut(section).and_then(Item::as_table_like_mut);
            let Some(place) = table.and_then(|it| it.get_mut("file")) else { continue };
            let file = PathBuf::from(place.as_str().unwrap_or_default().replace('\\', "/"));
            if file.is_relative() {
                let file = from.join(file);
                let file = folder_of(&file).join(file.file_name().unwrap_or_default());
                let way = pathdiff::diff_paths(&file, &to).unwrap_or(file);
                replace(place, way.to_string_lossy().replace('\\', "/").into());
            }
        }
        document.to_string()
    }

    /// A file that names no controller leaves the choice to gravity.
    fn state_controller(&self, document: &mut DocumentMut) {
        let player = self.player.and_then(|id| self.world.character(id).ok());
        let kind = match player.and_then(|it| it.def().controller) {
            Some(Controller::Platformer(_)) => "platformer",
            Some(Controller::TopDown(_)) => "top_down",
            None => return,
        };
        let table = document.entry("player").or_insert(toml_edit::table());
        if table.get("controller").is_none() {
            table["controller"][kind] = InlineTable::new().into();
        }
    }

    /// So does one that does not say which way is up.
    fn state_way_up(&self, document: &mut DocumentMut) {
        let world = &mut document["world"];
        let pull = world.get("gravity").and_then(|it| it.get(1));
        let pull = pull.and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64)));
        if world.get("up").is_none() && pull.is_some_and(|pull| (pull < 0.0) != self.is_y_up()) {
            let up = Array::from_iter([0, if self.is_y_up() { 1 } else { -1 }]);
            world["up"] = toml_edit::value(up);
        }
    }
}

/// With links followed where it exists, since `..` leads out of the real folder.
fn folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(&folder)).unwrap_or(folder);
    path_clean::clean(folder)
}

/// The number that a binding names, with whatever leads to it added if the file leaves that out.
fn place_of<'a>(document: &'a mut DocumentMut, binding: &Binding) -> Option<&'a mut Item> {
    let mut place = document.entry(&binding.section).or_insert(toml_edit::table());
    if place.is_array_of_tables() || place.is_array() {
        place = place.get_mut(binding.rank)?;
    }
    for (depth, key) in binding.keys.iter().enumerate() {
        if place.is_array() {
            place = place.get_mut(index_of(key)?)?;
            continue;
        }
        let is_row = depth + 2 == binding.keys.len() && !binding.row.is_empty();
        let filler: Value = match is_row {
            true => binding.row.iter().copied().map(number).collect::<Array>().into(),
            false => InlineTable::new().into(),
        };
        if let Some(table) = place.as_inline_table_mut().filter(|it| !it.contains_key(key)) {
            table.insert(key, filler.clone());
            table.fmt();
        }
        place = place.as_table_like_mut()?.entry(key).or_insert(filler.into());
    }
    Some(place)
}

/// Keeps the spaces and the comment round the old value.
fn replace(place: &mut Item, mut value: Value) {
    if let Some(old) = place.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *place = value.into();
}

/// The fewest digits that read back as this number.
fn number(value: f32) -> Value {
    format!("{value:?}").trim_end_matches(".0").parse().expect("TOML reads Rust's finite numbers")
}
