//! Runs every built-in scene, and lists its hashes. `golden.txt` has what every target must give.

use ressort::Workers;
use ressort_scene::Scene;
use std::fmt::Write;

/// Enough bodies for several jobs, so that threads still share the work.
const MOST_BODIES: u64 = 4500;
/// Bodies times ticks. A build with no optimisation, under an emulator, can afford only the first.
const BUDGETS: [u64; 2] = [1_000, 50_000];

/// A built-in scene, with each `count` cut down.
fn scaled_down(name: &str) -> Scene {
    let scaled = |line: &str| match line.strip_prefix("count = ").map(str::parse::<u64>) {
        Some(Ok(count)) => format!("count = {}\n", count.min(MOST_BODIES)),
        _ => format!("{line}\n"),
    };
    let text = Scene::built_in_text(name).expect("it is built in");
    let text: String = text.lines().map(scaled).collect();
    let no_files = |_: &_| Err(std::io::ErrorKind::NotFound.into());
    Scene::from_bytes(format!("{name}.toml"), text.as_bytes(), no_files).expect("it is still sound")
}

fn lines(mut scene: Scene, workers: &Workers, budgets: &[u64]) -> String {
    scene.world_mut().set_workers(workers.clone());
    let (bodies, mut text) = (scene.world().particles().len() as u64 + 20, String::new());
    for (stage, budget) in ["early", "late"].into_iter().zip(budgets) {
        while scene.world().ticks() < (budget / bodies).clamp(2, scene.steps().max(2)) {
            scene.step();
        }
        let (name, ticks, hash) = (scene.name(), scene.world().ticks(), scene.state_hash());
        writeln!(text, "{name} {stage} {ticks} {hash:016x}").expect("a string takes it");
    }
    text
}

/// A line for each scene at an early tick and at a late one. Where 1, 2 or 7 threads or a SIMD level
/// give another hash, a line says so. A `brief` run stops early, and the scenes take turns at those.
pub fn hashes(brief: bool) -> String {
    let threads = |count| Workers::with_threads(count).expect("the threads start");
    let mut all = threads(1).at_each_simd_level();
    if cfg!(not(target_family = "wasm")) {
        all.extend([2, 7].map(threads));
    }
    let of_scene = |(index, name): (usize, &str)| {
        let (scene, first) = (scaled_down(name), &all[index % all.len()]);
        if brief {
            return lines(scene, first, &BUDGETS[..1]);
        }
        let texts: Vec<_> = all.iter().map(|it| lines(scene.clone(), it, &BUDGETS)).collect();
        let odd = all.iter().zip(&texts).filter(|(_, text)| **text != texts[0]);
        odd.fold(texts[0].clone(), |text, (it, _)| format!("{text}{name} differs on {it:?}\n"))
    };
    Scene::built_in_names().enumerate().map(of_scene).collect()
}

/// For `golden.mjs`: the address of the text, which ends in a zero.
#[cfg(target_family = "wasm")]
#[unsafe(no_mangle)]
pub extern "C" fn golden_hashes(brief: bool) -> *const u8 {
    (hashes(brief) + "\0").leak().as_ptr()
}
