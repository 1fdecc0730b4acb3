//! The game: all that ggrs asks of it is to save, load and step.

use ggrs::{Config, GgrsRequest, PredictRepeatLast};
use ressort::{CharacterId, Input};
use ressort_scene::{Scene, SceneSnapshot};
use std::collections::BTreeMap;

/// The stick, from -1 to 1, and the jump button.
pub type Pad = (i8, bool);

pub struct Netplay;

impl Config for Netplay {
    type Input = Pad;
    type InputPredictor = PredictRepeatLast;
    type State = SceneSnapshot;
    type Address = usize;
}

pub struct Game {
    scene: Scene,
    guest: CharacterId,
    /// The hash after each tick, as it was last run.
    pub hashes: BTreeMap<u64, u64>,
    pub rollbacks: u32,
}

impl Game {
    /// The `showcase` scene, with a twin of its player for the second peer.
    pub fn new() -> Self {
        let mut scene = Scene::built_in("showcase").expect("it is built in");
        let player = scene.player().and_then(|id| scene.world().character(id).ok());
        let twin = player.expect("it has a player").def();
        let guest = scene.world_mut().add_character(twin).expect("the twin is as sound");
        Self { scene, guest, hashes: BTreeMap::new(), rollbacks: 0 }
    }

    pub fn serve(&mut self, requests: Vec<GgrsRequest<Netplay>>) {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = self.scene.state_hash().into();
                    cell.save(frame, Some(self.scene.snapshot()), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let saved = cell.load().expect("ggrs loads only what was saved");
                    self.scene.restore(&saved).expect("it is of this scene");
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => self.step(inputs[0].0, inputs[1].0),
            }
        }
    }

    pub fn step(&mut self, host: Pad, guest: Pad) {
        let input = |(x, jump): Pad| Input { x: x.into(), jump, ..Input::default() };
        self.scene.world_mut().set_input(self.guest, input(guest)).expect("the guest stays");
        self.scene.step_with(input(host));
        self.hashes.insert(self.scene.world().ticks(), self.scene.state_hash());
    }
}
