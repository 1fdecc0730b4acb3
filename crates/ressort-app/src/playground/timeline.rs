//! The past of a scene, within a fixed amount of memory.
//!
//! A snapshot is kept every half second, and the oldest go when they outgrow the budget. Any tick
//! between two is reached by running the scene's recording on from the earlier one.

use ressort::World;
use ressort_scene::{Scene, SceneSnapshot};
use std::collections::VecDeque;

const BUDGET_BYTES: usize = 128 << 20;
const SECONDS_APART: f64 = 0.5;

pub struct Timeline {
    /// Oldest first, each with its size. There is always one.
    kept: VecDeque<(SceneSnapshot, usize)>,
    bytes: usize,
    /// Since the last snapshot, a tile or a goal may have changed, and with it the agents' maps.
    pub may_replan: bool,
}

impl Timeline {
    pub fn new(scene: &Scene) -> Self {
        let mut timeline = Self { kept: VecDeque::new(), bytes: 0, may_replan: false };
        timeline.keep(scene);
        timeline
    }

    /// The earliest tick that can be reached.
    pub fn first_tick(&self) -> u64 {
        self.kept[0].0.ticks()
    }

    /// Takes in a tick that was played, which ends any future that came before a scrub.
    pub fn note(&mut self, scene: &Scene) {
        let (now, rate) = (scene.world().ticks(), scene.world().rate());
        while let Some((_, bytes)) = self.kept.pop_back_if(|(kept, _)| kept.ticks() >= now) {
            self.bytes -= bytes;
        }
        let is_recent = |kept: &SceneSnapshot| ((now - kept.ticks()) as f64) < SECONDS_APART * rate;
        if !self.kept.back().is_some_and(|(kept, _)| is_recent(kept)) {
            self.keep(scene);
        }
    }

    /// Takes the scene to a tick from [`first_tick`](Self::first_tick) to the end of its recording.
    pub fn seek(&self, scene: &mut Scene, tick: u64) {
        let after = self.kept.partition_point(|(kept, _)| kept.ticks() <= tick);
        let (nearest, _) = &self.kept[after.saturating_sub(1)];
        if !(nearest.ticks()..tick).contains(&scene.world().ticks()) {
            scene.restore(nearest).expect("the timeline is of this scene");
        }
        scene.replay_to(tick);
    }

    fn keep(&mut self, scene: &Scene) {
        let maps = if std::mem::take(&mut self.may_replan) { agents_map_bytes(scene) } else { 0 };
        let bytes = snapshot_bytes(scene.world()) + maps;
        self.bytes += bytes;
        while let Some((_, freed)) = self.kept.pop_front_if(|_| self.bytes > BUDGET_BYTES) {
            self.bytes -= freed;
        }
        self.kept.push_back((scene.snapshot(), bytes));
    }
}

/// A bound on what a snapshot holds besides what it shares with the one before.
fn snapshot_bytes(world: &World) -> usize {
    let counts = [
        (1, 64 << 10),
        (world.particles().len(), 160),
        (world.links().len(), 200),
        (world.agents().len(), 400),
        (world.characters().len(), 600),
        (world.solids().len() + world.zones().len(), 200),
    ];
    counts.iter().map(|(count, each)| count * each).sum()
}

/// About what a chart of the scene and a flow field for each group hold: a node to an agent's radius.
fn agents_map_bytes(scene: &Scene) -> usize {
    let radii = scene.world().agents().map(|(_, agent)| agent.radius());
    let nodes = (scene.bounds().size / radii.fold(f32::INFINITY, f32::min)).element_product();
    (nodes as usize).min(1 << 23) * 5 * (1 + scene.world().groups().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_by<T>(make: impl FnOnce() -> T) -> usize {
        let mut made = None;
        allocation_counter::measure(|| made = Some(make())).bytes_current as usize
    }

    #[test]
    fn a_snapshot_of_any_built_in_scene_is_within_its_bound() {
        for mut scene in Scene::built_in_names().filter_map(Scene::built_in) {
            (0..2).for_each(|_| scene.step());
            let (held, bound) = (held_by(|| scene.snapshot()), snapshot_bytes(scene.world()));
            assert!(held <= bound, "{}: {held} of {bound}", scene.name());
        }
    }

    #[test]
    fn the_oldest_past_is_given_up_to_stay_within_the_budget() {
        let mut scene = Scene::built_in("platformer").unwrap();
        scene.start_recording();
        let mut timeline = Timeline::new(&scene);
        let most = BUDGET_BYTES / snapshot_bytes(scene.world());
        for _ in 0..(most + 10) * 60 {
            scene.step();
            timeline.note(&scene);
        }
        assert_eq!(timeline.kept.len(), most);
        let first = timeline.first_tick();
        timeline.seek(&mut scene, first + 7);
        assert!(first > 0 && scene.world().ticks() == first + 7);
    }
}
