//! The keys of a scene file that a gallery shows.

use super::{Reader, Table};
use crate::scene::{About, Control, Result};
use ressort::Controller;
use std::collections::BTreeMap;
use std::path::Path;

pub(super) fn take(root: &mut Table, path: &Path) -> Result<About> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(About {
        title: root.take("title")?.unwrap_or_else(|| name.clone()),
        name,
        theme: root.take("theme")?.unwrap_or_default(),
        description: root.take("description")?.unwrap_or_default(),
        law: root.take("law")?.unwrap_or_default(),
        overlays: root.take("overlays")?.unwrap_or_default(),
        controls: Vec::from_iter(root.take::<BTreeMap<_, _>>("controls")?.unwrap_or_default()),
    })
}

impl Reader<'_> {
    /// The controls of a scene that does not list its own: those of its player.
    pub(super) fn usual_controls(&self) -> Vec<(Control, String)> {
        use Control::*;
        let controls: &[_] = match self.player_controller() {
            Some(Controller::Platformer(_)) => {
                &[(MoveX, "run"), (MoveY, "climb or swim"), (Jump, "jump"), (Dash, "dash")]
            }
            _ if self.scene.player_rect().is_some() => &[(MoveX, "walk"), (MoveY, "walk")],
            _ => &[],
        };
        controls.iter().map(|&(control, action)| (control, action.to_owned())).collect()
    }

    pub(super) fn player_controller(&self) -> Option<Controller> {
        self.scene.world.character(self.scene.player?).ok()?.def().controller
    }
}
