//! The loop that steps a scene, with a progress bar if it takes long.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ressort_scene::Scene;
use std::time::{Duration, Instant};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

/// Runs the steps, showing the scene to `watch` at the start and after each. Gives the time that
/// the steps alone took.
pub fn step_through(
    scene: &mut Scene,
    steps: u64,
    mut watch: impl FnMut(&Scene) -> Result<()>,
) -> Result<Duration> {
    // It draws on standard error, and only if that is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} step {pos} of {len}, {eta} left")?;
    let bar = ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear);
    let (start, mut stepping) = (Instant::now(), Duration::ZERO);
    watch(scene)?;
    for step in 1..=steps {
        let before = Instant::now();
        scene.step();
        stepping += before.elapsed();
        watch(scene)?;
        if before - start > PATIENCE {
            bar.set_position(step);
        }
    }
    Ok(stepping)
}
