//! Scenes: worlds that come with a player, controls and a script.

use crate::camera::Camera;
use crate::error::{Error, OrRaise, guarded, unreadable};
use crate::give::{Give, Given, json};
use crate::source::{Source, Stored, refused};
use crate::take::{Keywords, Options, Point, Stray, Truth, parsed};
use crate::world::{Stage, World};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use ressort::{Event, Input, Result};
use ressort_scene::{Controls, InputScript};
use std::path::PathBuf;
use std::sync::Arc;

/// A scene as it runs.
#[derive(Clone)]
pub struct Show {
    pub scene: ressort_scene::Scene,
    /// With none, it follows its script.
    pub held: Option<Controls>,
    pub source: Arc<Source>,
}

/// All that a pickle needs besides the scene's state: its source, its script, the held controls, and
/// what is being played.
pub type Origin = (Stored, String, Option<String>, String);

impl Show {
    pub fn step(&mut self) -> &[Event] {
        match self.held {
            Some(held) => {
                self.scene.hold(held);
                self.scene.step_held();
            }
            None => self.scene.step(),
        }
        self.scene.world().events()
    }

    pub fn hold(&mut self, held: Controls) {
        self.scene.hold(held);
        self.held = Some(held);
    }

    pub fn advance(&mut self, seconds: f64) -> Result<&[Event]> {
        self.scene.advance(seconds, self.held)
    }

    pub fn origin(&self) -> PyResult<Origin> {
        let held = self.held.map(|held| InputScript::from_iter([held]).to_csv());
        Ok((self.source.stored()?, self.scene.script().to_csv(), held, self.scene.save_play()))
    }

    pub fn revive((source, script, held, play): Origin, state: &[u8]) -> PyResult<Self> {
        let read = |text: &str| InputScript::from_bytes("script", text.as_bytes()).map_err(refused);
        let (source, script) = (Arc::new(Source::revive(source)?), read(&script)?);
        let mut show = Self { scene: source.load()?, held: None, source };
        if *show.scene.script() != script {
            show.scene.set_script(script).map_err(refused)?;
        }
        show.held = held.map(|text| read(&text)).transpose()?.map(|it| it.controls_at(1));
        guarded(|| Ok(show.scene.load_state(state)))?.map_err(refused)?;
        show.scene.load_play(&play).map_err(refused)?;
        Ok(show)
    }
}

/// A world from a built-in scene's name, a scene file or a level file, as `ressort run` takes them.
///
/// Its steps follow its input script, until `input` is called. `inputs=` is the path of another
/// script, and it takes the options of `load_level`.
///
/// >>> scene = rs.Scene("platformer")
/// >>> events = scene.step(scene.steps)
/// >>> scene.player.on_floor
/// True
#[pyclass(frozen, extends = World, module = "ressort")]
pub struct Scene;

fn with_show<T>(slf: &Bound<'_, Scene>, work: impl FnOnce(&mut Show) -> T) -> PyResult<T> {
    let done = slf.as_super().get().with(slf.py(), |core| {
        core.revision += 1;
        Ok(if let Stage::Scene(show) = &mut core.stage { Some(work(show)) } else { None })
    })?;
    done.ok_or_else(|| Error::new_err("the scene has not been opened"))
}

macro_rules! readings {
    (|$scene:ident| $($(#[$doc:meta])* $name:ident: $value:expr,)*) => {
        #[pymethods]
        impl Scene {$(
            $(#[$doc])*
            #[getter]
            fn $name<'py>(slf: &Bound<'py, Self>) -> Given<'py> {
                with_show(slf, |Show { scene: $scene, .. }| $value)?.give(slf.as_super())
            }
        )*}
    };
}

readings! { |scene|
    /// The name of its file, without the ending.
    name: scene.name().to_string(),
    /// A dict of its `title`, `theme`, `description`, `law`, `controls` and `overlays`.
    about: json(scene.about()),
    /// Guesses about its level that may be wrong.
    warnings: scene.warnings().to_vec(),
    /// The length of a run, in ticks.
    steps: scene.steps(),
    /// The character that input drives, or None.
    player: scene.player(),
    /// The box that the player fills, be it a character or a walker on a grid; or None.
    player_rect: scene.player_rect(),
    /// The (x, y, width, height) of the whole scene.
    extent: scene.bounds(),
    /// The names of what the player stood on, ran into or entered in the last tick.
    touched: scene.touched().map(String::from).collect::<Vec<_>>(),
    /// A dict for each of its sliders, with its `label`, `unit`, `range` and `value`.
    sliders: json(&scene.sliders()),
    /// What has been played since `start_recording`, as the text of an input script; or None.
    recording: scene.recording().map(|script| script.to_csv()),
}

#[pymethods]
impl Scene {
    #[new]
    #[pyo3(signature = (*_args, **_options), text_signature = "(*args, **options)")]
    fn new(
        _args: &Bound<'_, PyTuple>,
        _options: Option<&Keywords>,
    ) -> PyResult<PyClassInitializer<Self>> {
        Ok(PyClassInitializer::from(World::empty()?).add_subclass(Self))
    }

    #[pyo3(signature = (source, **options))]
    fn __init__(
        slf: &Bound<'_, Self>,
        source: PathBuf,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let mut options = Options::new("scene", options);
        let (threads, inputs) =
            (options.take_as("threads")?, options.take_as::<PathBuf>("inputs")?);
        let (scene, source) = Source::open(slf.py(), source, options)?;
        let mut show = Show { scene, held: None, source: source.into() };
        if let Some(path) = inputs {
            let script = InputScript::open(&path).map_err(|error| unreadable(&path, error))?;
            show.scene.set_script(script).map_err(refused)?;
        }
        slf.as_super().get().install(slf.py(), Stage::Scene(Box::new(show)), threads)
    }

    /// The names of the built-in scenes.
    #[staticmethod]
    fn names() -> Vec<&'static str> {
        ressort_scene::Scene::built_in_names().collect()
    }

    /// The `about` of each built-in scene.
    #[staticmethod]
    fn gallery(py: Python<'_>) -> Given<'_> {
        json(&ressort_scene::Scene::gallery()).give(py)
    }

    /// The text of a built-in scene's file, or None.
    #[staticmethod]
    #[pyo3(signature = (name, **_others))]
    fn built_in_text(name: &str, _others: Option<Stray>) -> Option<&'static str> {
        ressort_scene::Scene::built_in_text(name)
    }

    /// The object with this name, or None.
    #[pyo3(signature = (name, **_others))]
    fn find<'py>(slf: &Bound<'py, Self>, name: &str, _others: Option<Stray>) -> Given<'py> {
        with_show(slf, |show| show.scene.find(name))?.give(slf.as_super())
    }

    /// The name of an object, or None.
    #[pyo3(signature = (view, **_others))]
    fn name_of(
        slf: &Bound<'_, Self>,
        view: &Bound<'_, PyAny>,
        _others: Option<Stray>,
    ) -> PyResult<Option<String>> {
        let handle = slf.as_super().get().handle_of(view)?;
        with_show(slf, |show| show.scene.name_of_object(handle).map(String::from))
    }

    /// Takes over from the script, and sets all the controls that are held, the player's too.
    ///
    /// They are those of `Character.input`; the `pointer`, in the world; its buttons `left` and
    /// `right`; and the `tool` on the left one: "scene", "grab", "cut", "paint" or "erase".
    /// A tap between two ticks counts.
    #[pyo3(signature = (**options))]
    fn input(slf: &Bound<'_, Self>, options: Option<&Keywords>) -> PyResult<()> {
        let (mut options, mut held) = (Options::new("input", options), Controls::default());
        let Controls { input: Input { x, y, jump, dash }, pointer, left, right, tool, .. } =
            &mut held;
        for (name, axis) in [("x", x), ("y", y)] {
            *axis = options.take_as(name)?.unwrap_or_default();
        }
        for (name, button) in [("jump", jump), ("dash", dash), ("left", left), ("right", right)] {
            Truth(*button) = options.take_as(name)?.unwrap_or_default();
        }
        Point(*pointer) = options.take_as("pointer")?.unwrap_or_default();
        if let Some(name) = options.take_as::<String>("tool")? {
            *tool = parsed("input: tool", name.into())?;
        }
        options.finish()?;
        with_show(slf, |show| show.hold(held))
    }

    /// Has it follow its script again.
    fn follow_script(slf: &Bound<'_, Self>) -> PyResult<()> {
        with_show(slf, |show| show.held = None)
    }

    /// Moves a slider, within its range. The world gets the value as the next tick starts.
    #[pyo3(signature = (label, value, **_others))]
    fn set_slider(
        slf: &Bound<'_, Self>,
        label: &str,
        value: f32,
        _others: Option<Stray>,
    ) -> PyResult<()> {
        let done = with_show(slf, |show| show.scene.set_slider(label, value))?;
        done.map_err(|error| Error::new_err(error.to_string()))
    }

    /// Starts to keep all that is played. Call it before the first step.
    fn start_recording(slf: &Bound<'_, Self>) -> PyResult<()> {
        with_show(slf, |show| show.scene.start_recording())
    }

    /// After a `restore`, steps along the recording to this tick without cutting it short.
    #[pyo3(signature = (tick, **_others))]
    fn replay_to(slf: &Bound<'_, Self>, tick: u64, _others: Option<Stray>) -> PyResult<()> {
        with_show(slf, |show| show.scene.replay_to(tick))?;
        World::release_all(slf.as_super()).map(drop)
    }

    /// The text of its scene file with the sliders' values, to be saved at this path.
    #[pyo3(signature = (destination, **_others))]
    fn to_toml(
        slf: &Bound<'_, Self>,
        destination: PathBuf,
        _others: Option<Stray>,
    ) -> PyResult<String> {
        with_show(slf, |show| show.scene.to_toml(&destination))
    }

    /// Its state as portable, checksummed bytes.
    fn save_state(slf: &Bound<'_, Self>) -> PyResult<Vec<u8>> {
        with_show(slf, |show| show.scene.save_state())
    }

    /// Goes on from what `save_state` gave for the same scene.
    #[pyo3(signature = (data, **_others))]
    fn load_state(slf: &Bound<'_, Self>, data: &[u8], _others: Option<Stray>) -> PyResult<()> {
        with_show(slf, |show| show.scene.load_state(data))?.map_err(refused)?;
        World::release_all(slf.as_super()).map(drop)
    }

    /// A dict of the flow meters and censuses that its file asks for, with nothing recorded yet.
    fn measures<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(slf.py());
        for (name, measure) in with_show(slf, |show| show.scene.measures())? {
            dict.set_item(name, measure.give(slf.py())?)?;
        }
        Ok(dict)
    }

    /// Its own camera, for a screen of this many pixels. Move it with `aim_camera`.
    #[pyo3(signature = (size, **_others))]
    fn camera(slf: &Bound<'_, Self>, size: Point, _others: Option<Stray>) -> PyResult<Camera> {
        with_show(slf, |show| show.scene.camera(size.0))?.or_raise().map(Camera)
    }

    /// Moves a camera after the player, for a frame of this many seconds.
    #[pyo3(signature = (camera, seconds, **_others))]
    fn aim_camera(
        slf: &Bound<'_, Self>,
        camera: &mut Camera,
        seconds: f32,
        _others: Option<Stray>,
    ) -> PyResult<()> {
        with_show(slf, |show| show.scene.aim(&mut camera.0, seconds))?.or_raise()
    }
}
