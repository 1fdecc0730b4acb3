//! `ressort render`.

use super::canvas::Canvas;
use super::film::Film;
use super::output::write_whole;
use super::progress::step_through;
use super::source::Source;
use crate::paint::{PlayerTrail, ring_small_player};
use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use ressort::{Camera, DrawList, UVec2, Vec2};
use ressort_scene::Scene;
use std::io::Write;
use std::path::PathBuf;

/// The most pixels along a side.
const MAX_SIDE: u32 = 8192;
const MAX_FILM_SIDE: u32 = 4096;
const MAX_FRAMES: u64 = 10_000;
const FRAMES_A_SECOND: f64 = 30.0;
/// What a picture is fitted into when no size is given.
const STILL_FRAME: Vec2 = Vec2::new(1600.0, 1000.0);
const FILM_FRAME: Vec2 = Vec2::new(800.0, 500.0);
/// The seconds of trail behind the player in a film.
const FILM_TRAIL: f64 = 1.5;
/// The most steps of trail in a still picture.
const STILL_TRAIL: usize = 20_000;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    source: Source,
    /// The file to write: a PNG of the last step, or a GIF of the whole run
    #[arg(short, long, value_name = "FILE.png|.gif")]
    output: PathBuf,
    /// The size in pixels, such as 1280x720; a width alone keeps the scene's proportions
    #[arg(long, value_name = "WIDTH[xHEIGHT]", value_parser = parse_size)]
    size: Option<(u32, Option<u32>)>,
    /// What to show [default: whole for a PNG, camera for a GIF]
    #[arg(long)]
    view: Option<View>,
    /// Leave out the player's trail and the ring round it
    #[arg(long)]
    no_trail: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum View {
    /// All of the scene
    Whole,
    /// What the scene's camera sees as it follows the player
    Camera,
}

fn parse_size(text: &str) -> Result<(u32, Option<u32>), String> {
    let side = |text: &str| {
        let side = text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        side.ok_or(format!("write WIDTH or WIDTHxHEIGHT, each from 1 to {MAX_SIDE}"))
    };
    match text.split_once(['x', 'X', '×']) {
        Some((width, height)) => Ok((side(width)?, Some(side(height)?))),
        None => Ok((side(text)?, None)),
    }
}

/// All that it takes to turn a scene into pixels.
struct Studio {
    camera: Camera,
    trail: Option<PlayerTrail>,
    list: DrawList,
    canvas: Canvas,
}

impl Studio {
    /// Keeps the camera and the trail up with a scene, at its start and after each step.
    fn watch(&mut self, scene: &Scene) -> Result<()> {
        self.trail.iter_mut().for_each(|trail| trail.record(scene));
        Ok(scene.aim(&mut self.camera, (1.0 / scene.world().rate()) as f32)?)
    }

    fn shoot(&mut self, scene: &Scene) -> &Canvas {
        scene.draw(&mut self.list, Some(self.camera.view()));
        if let Some(trail) = &self.trail {
            trail.draw(&mut self.list.back);
            ring_small_player(scene, &self.camera, &mut self.list.overlay);
        }
        self.canvas.paint(&self.list, &self.camera);
        &self.canvas
    }
}

impl Render {
    pub fn execute(&self, out: &mut impl Write) -> Result<()> {
        let path = self.output.display();
        let is_film = match self.output.extension().unwrap_or_default().to_ascii_lowercase() {
            ending if ending == "png" => false,
            ending if ending == "gif" => true,
            _ => bail!("{path}: the name of a picture must end in .png or .gif"),
        };
        let (mut scene, steps) = self.source.open()?;
        let rate = scene.world().rate();
        let stride = (rate / FRAMES_A_SECOND).round().max(1.0) as u64;
        if is_film && steps / stride > MAX_FRAMES {
            let most = MAX_FRAMES * stride;
            bail!("{path}: a GIF is limited to {MAX_FRAMES} frames; give --steps {most} or fewer");
        }
        let studio = self.studio(&scene, is_film);
        let mut studio = studio.with_context(|| self.source.path.display().to_string())?;
        let size = studio.canvas.size();

        write_whole(&self.output, &self.source.files(&scene), |file| {
            self.source.warn(&scene);
            if !is_film {
                step_through(&mut scene, steps, |scene| studio.watch(scene))?;
                return Ok(file.write_all(&studio.shoot(&scene).to_png()?)?);
            }
            let mut film = Film::new(file, size, stride as f64 / rate)?;
            step_through(&mut scene, steps, |scene| {
                studio.watch(scene)?;
                let step = scene.world().ticks();
                let is_due = step.is_multiple_of(stride) || step == steps;
                if is_due { film.add(studio.shoot(scene)) } else { Ok(()) }
            })?;
            film.finish()
        })?;
        Ok(writeln!(out, "wrote {path}: {}×{} pixels, {steps} steps", size.x, size.y)?)
    }

    fn studio(&self, scene: &Scene, is_film: bool) -> Result<Studio> {
        let view = self.view.unwrap_or(if is_film { View::Camera } else { View::Whole });
        let shown = if view == View::Whole { scene.bounds().size } else { scene.view_size() };
        let frame = if is_film { FILM_FRAME } else { STILL_FRAME };
        let fitted = |scale: f32| (shown * scale).round().as_uvec2();
        let size = match self.size {
            Some((width, Some(height))) => UVec2::new(width, height),
            Some((width, None)) => fitted(width as f32 / shown.x),
            // A long thin level gets more pixels, and a margin, so that it can still be read.
            None if !is_film && shown.max_element() > 4.0 * shown.min_element() => {
                fitted(2.0 * frame.x / shown.max_element()).max(UVec2::splat(64))
            }
            None => fitted((frame / shown).min_element()),
        };
        let (size, most) = (size.max(UVec2::ONE), if is_film { MAX_FILM_SIDE } else { MAX_SIDE });
        if size.max_element() > most {
            bail!(
                "{}×{} pixels is past the limit of {most} a side for this picture",
                size.x,
                size.y
            );
        }
        let camera = match view {
            View::Whole => scene.overview(size.as_vec2())?,
            View::Camera => scene.camera(size.as_vec2())?,
        };
        let steps =
            if is_film { (FILM_TRAIL * scene.world().rate()) as usize } else { STILL_TRAIL };
        let trail = (!self.no_trail).then(|| PlayerTrail::new(steps));
        Ok(Studio { camera, trail, list: DrawList::default(), canvas: Canvas::new(size)? })
    }
}
