//! The playground in a window, with the files of the disk.

use super::{News, principal, title};
use crate::playground::Playground;
use anyhow::{Context as _, Result, anyhow};
use eframe::egui::{Context, ViewportBuilder, ViewportCommand};
use ressort_scene::{FileError, InputScript, Scene, write_whole};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

/// How often the files are looked at. A change counts once it has held from one look to the next,
/// so that a file is not read while an editor writes it.
const LOOK_SECONDS: f64 = 0.2;

type Opener = Box<dyn Fn() -> Result<Scene>>;
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Plays until the window is closed. `reopen` reads the scene again when its files change.
pub fn open_window(scene: Scene, demo: bool, reopen: Opener) -> Result<()> {
    let viewport = ViewportBuilder::default()
        .with_app_id("ressort")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([320.0, 320.0]);
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let mut playground = Playground::new(scene);
    playground.session.demo = demo;
    playground.host.watch.iter_mut().zip([reopen]).for_each(|(watch, it)| watch.open = it);
    eframe::run_native("ressort", options, Box::new(|_| Ok(Box::new(playground))))
        .map_err(|error| anyhow!("{error}"))
}

pub struct Host {
    watch: Option<Watch>,
    /// A dropped file that was refused. It takes over once it is mended.
    refused: Option<Watch>,
    title: String,
}

struct Watch {
    open: Opener,
    /// Its scene is the one being played, and not one that has only ever been refused.
    is_playing: bool,
    files: Vec<PathBuf>,
    read: Stamps,
    seen: Stamps,
    next_look: f64,
}

impl Watch {
    fn new(path: &Path) -> Self {
        let (files, path) = (vec![path.to_owned()], path.to_owned());
        let open = Box::new(move || Ok(Scene::open(&path)?));
        Self { open, is_playing: false, files, read: vec![], seen: vec![], next_look: 0.0 }
    }

    fn stamps(&self) -> Stamps {
        let stamp = |path| fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok();
        self.files.iter().map(stamp).collect()
    }

    fn follow(&mut self, scene: &Scene) {
        self.is_playing = true;
        if self.files != scene.files() || self.read.is_empty() {
            self.files = scene.files().to_vec();
            self.read = self.stamps();
        }
    }

    fn load(&mut self) -> News {
        self.read = self.stamps();
        match (self.open)() {
            Ok(scene) => {
                let news = if self.is_playing { News::Reloaded } else { News::Opened };
                self.follow(&scene);
                news(scene)
            }
            Err(error) => {
                // The file at fault may be one that the last good scene did not refer to, or one
                // that is yet to appear in its folder.
                let faulty = error.downcast_ref::<FileError>().map(|it| &it.file);
                let faulty = faulty.and_then(|file| std::path::absolute(file).ok());
                for path in faulty.iter().flat_map(|file| file.ancestors().take(2)) {
                    if !self.files.iter().any(|known| known == path) {
                        self.files.push(path.to_owned());
                        self.read = self.stamps();
                    }
                }
                News::Failed(error)
            }
        }
    }

    fn look(&mut self, now: f64) -> Option<News> {
        if now < self.next_look {
            return None;
        }
        self.next_look = now + LOOK_SECONDS;
        let stamps = self.stamps();
        let has_settled = std::mem::replace(&mut self.seen, stamps) == self.seen;
        (has_settled && self.seen != self.read).then(|| self.load())
    }
}

impl Host {
    pub fn new(scene: &Scene) -> Self {
        let mut watch = scene.files().first().map(|path| Watch::new(path));
        watch.iter_mut().for_each(|watch| watch.follow(scene));
        Self { watch, refused: None, title: String::new() }
    }

    /// A scene was chosen in the gallery.
    pub fn chose(&mut self, _: &Scene) {
        (self.watch, self.refused) = (None, None);
    }

    pub fn news(&mut self, ctx: &Context, playing: &Scene) -> Option<News> {
        if self.title != title(playing) {
            self.title = title(playing);
            ctx.send_viewport_cmd(ViewportCommand::Title(self.title.clone()));
        }
        let dropped = ctx.input(|input| input.raw.dropped_files.clone());
        let news = match principal(dropped.iter().map(|file| file.path())) {
            Some(path) if InputScript::open(path).is_ok_and(|script| script.is_recording()) => {
                let advice = "it is a recording; play it with: ressort play SOURCE --inputs FILE";
                Some(News::Failed(anyhow!("{}: {advice}", path.display())))
            }
            Some(path) => Some(self.refused.insert(Watch::new(path)).load()),
            None => self.refused.as_mut().and_then(|watch| watch.look(ctx.time())),
        };
        if let Some(News::Opened(_)) = news {
            self.watch = self.refused.take();
        }
        let reloaded = self.watch.as_mut().filter(|_| news.is_none());
        let reloaded = reloaded.and_then(|watch| watch.look(ctx.time()));
        // Who saves this scene has gone back to it.
        self.refused.take_if(|_| reloaded.is_some());
        news.or(reloaded)
    }

    pub fn has_file(&self, path: &Path) -> bool {
        path.exists()
    }

    /// Gives the place that it went to.
    pub fn save(&mut self, path: &Path, text: &str) -> Result<String> {
        let path = std::path::absolute(path).context("the file needs a name")?;
        write_whole(&path, |file| file.write_all(text.as_bytes()))
            .with_context(|| format!("{}: cannot write it", path.display()))?;
        // A save of its own is no news: play goes on.
        self.watch.iter_mut().for_each(|watch| watch.read = watch.stamps());
        Ok(path.display().to_string())
    }
}
