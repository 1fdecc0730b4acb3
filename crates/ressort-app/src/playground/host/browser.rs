//! The playground in a page. The part of the address after `#` names the scene; files come by being
//! dropped, and go as downloads.

use super::{News, principal, title};
use crate::playground::Playground;
use anyhow::{Result, anyhow};
use eframe::egui::Context;
use ressort_scene::Scene;
use std::cell::RefCell;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::{Array, futures::spawn_local};
use web_sys::{Blob, Document, HtmlAnchorElement, Location, Url};

/// Starts the playground on the page's canvas, and returns while it runs.
pub fn main() -> ExitCode {
    spawn_local(async {
        let element = |id| document().get_element_by_id(id).expect("index.html has it");
        let first = || Scene::built_in_names().next().and_then(Scene::built_in);
        let scene = Scene::built_in(&linked_name()).or_else(first).expect("scenes are built in");
        let options = eframe::WebOptions { dithering: false, ..Default::default() };
        let playground: eframe::AppCreator = Box::new(|_| Ok(Box::new(Playground::new(scene))));
        let canvas: web_sys::HtmlCanvasElement = element("playground").unchecked_into();
        match eframe::WebRunner::new().start(canvas.clone(), options, playground).await {
            Ok(()) => {
                element("status").remove();
                _ = canvas.focus();
            }
            Err(error) => {
                let cause = error.as_string().unwrap_or_default();
                let text = format!("The playground needs a browser with WebGL. {cause}");
                element("status").set_text_content(Some(&text));
            }
        }
    });
    ExitCode::SUCCESS
}

fn document() -> Document {
    web_sys::window().and_then(|window| window.document()).expect("it runs in a page")
}

fn location() -> Location {
    document().location().expect("a page has an address")
}

fn linked_name() -> String {
    location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

type Dropped = Vec<(PathBuf, Result<Vec<u8>, String>)>;

pub struct Host {
    linked: String,
    /// A browser reads files in its own time.
    arrived: Rc<RefCell<Dropped>>,
    /// All that were dropped, by their names, since a page is not told their folders.
    files: HashMap<PathBuf, Vec<u8>>,
    /// The file that was opened last, or refused. The next drop may be one that it refers to.
    source: Option<PathBuf>,
}

impl Host {
    pub fn new(scene: &Scene) -> Self {
        // A link to no scene is then reported in the first frame.
        let linked = Some(linked_name()).filter(|name| name == scene.name()).unwrap_or_default();
        Self { linked, arrived: Rc::default(), files: HashMap::new(), source: None }
    }

    /// A scene was chosen in the gallery.
    pub fn chose(&mut self, scene: &Scene) {
        self.source = None;
        self.link(scene.name());
    }

    fn link(&mut self, name: &str) {
        _ = location().set_hash(name);
        self.linked = linked_name();
    }

    pub fn news(&mut self, ctx: &Context, playing: &Scene) -> Option<News> {
        if document().title() != title(playing) {
            document().set_title(&title(playing));
        }
        let dropped = ctx.input(|input| input.raw.dropped_files.clone());
        if !dropped.is_empty() {
            let (arrived, ctx) = (self.arrived.clone(), ctx.clone());
            spawn_local(async move {
                let mut files = Vec::new();
                for file in dropped {
                    files.push((file.path().to_owned(), file.bytes_async().await));
                }
                arrived.borrow_mut().extend(files);
                ctx.request_repaint();
            });
        }
        self.open_dropped().or_else(|| self.open_linked())
    }

    fn open_linked(&mut self) -> Option<News> {
        let name = Some(linked_name()).filter(|name| *name != self.linked)?;
        (self.linked, self.source) = (name.clone(), None);
        let name = Some(name.as_str()).filter(|it| !it.is_empty());
        let name = name.or_else(|| Scene::built_in_names().next())?;
        let unknown = || News::Failed(anyhow!("No scene is called {name}. See Scenes for all."));
        Some(Scene::built_in(name).map_or_else(unknown, News::Opened))
    }

    fn open_dropped(&mut self) -> Option<News> {
        let dropped = self.arrived.take();
        let newest = principal(dropped.iter().map(|(path, _)| path.as_path()))?.to_owned();
        for (path, bytes) in dropped {
            match bytes {
                Ok(bytes) => self.files.insert(path, bytes),
                Err(cause) => return Some(News::Failed(anyhow!("{}: {cause}", path.display()))),
            };
        }
        // A tileset or a level is dropped for the sake of the file that asked for it.
        let path = self.source.take().filter(|it| self.asks_for(it, &newest)).unwrap_or(newest);
        let scene = self.open(&path, |_| {});
        self.source = Some(path);
        if scene.is_ok() {
            self.link("");
        }
        Some(scene.map_or_else(News::Failed, News::Opened))
    }

    fn asks_for(&self, path: &Path, wanted: &Path) -> bool {
        let mut asks = false;
        _ = self.open(path, |name| asks |= name == wanted);
        asks
    }

    fn open(&self, path: &Path, mut asked: impl FnMut(&Path)) -> Result<Scene> {
        let resolve = |path: &Path| {
            let name = Path::new(path.file_name().unwrap_or_default());
            asked(name);
            let missing = || io::Error::other("drop that file on the page too");
            self.files.get(name).cloned().ok_or_else(missing)
        };
        Ok(Scene::from_bytes(path, &self.files[path], resolve)?)
    }

    /// The browser itself keeps a download from replacing a file.
    pub fn has_file(&self, _: &Path) -> bool {
        false
    }

    /// Gives the place that it went to.
    pub fn save(&mut self, path: &Path, text: &str) -> Result<String> {
        let name = path.display().to_string();
        let download = || -> Result<(), JsValue> {
            let blob = Blob::new_with_str_sequence(&Array::of1(&text.into()))?;
            let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
            link.set_href(&Url::create_object_url_with_blob(&blob)?);
            link.set_download(&name);
            link.click();
            Ok(())
        };
        download().map_err(|error| anyhow!("{name}: cannot download it: {error:?}"))?;
        Ok(format!("{name} among your downloads"))
    }
}
