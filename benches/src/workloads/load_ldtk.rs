//! Loading an LDtk project from memory, against only parsing its JSON into a tree.
//!
//! The project is made here, in LDtk's own layout. `RESSORT_BENCH_LDTK` names a file to use instead.

use crate::harness::{Case, Clock, Goal, Trial, Value, Verdict, Workload, json};
use rand::RngExt;

pub const WORKLOAD: Workload = Workload {
    name: "load-ldtk",
    about: "load an LDtk project of 2.4 MB",
    item: "byte",
    sizes: &[2_400_000, 240_000, 24_000_000],
    variants: &["auto-tiled rooms"],
    peers: &["serde_json 1, parse only"],
    goal: Goal::Faster(0.5),
    rounds: 20,
    threaded: false,
    judge,
    #[cfg(feature = "ours")]
    ours: |case| Box::new(Run { text: project_text(case), load: ours::load, rooms: ours::rooms }),
    #[cfg(feature = "peers")]
    peer: Some(|case| {
        let load = |text: &str| serde_json::from_str::<Value>(text).expect("the JSON is sound");
        let rooms = |project: &Value| project["levels"].as_array().map_or(0, Vec::len);
        Box::new(Run { text: project_text(case), load, rooms })
    }),
};

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    match peers.iter().find(|&peer| peer != ours) {
        Some(peer) => Err(format!("ressort found {ours} levels, the peer {peer}")),
        None => Ok(format!("{ours} levels")),
    }
}

fn project_text(case: &Case) -> String {
    if let Some(path) = std::env::var_os("RESSORT_BENCH_LDTK") {
        return std::fs::read_to_string(path).expect("RESSORT_BENCH_LDTK names a text file");
    }
    let mut rng = case.rng();
    let mut rooms: Vec<String> = Vec::new();
    while rooms.iter().map(String::len).sum::<usize>() < case.size {
        rooms.push(room_text(rooms.len(), &mut rng));
    }
    let values =
        r#"[{ "value": 1, "identifier": "walls" }, { "value": 2, "identifier": "water" }]"#;
    format!(
        r#"{{ "worldLayout": "GridVania", "defs": {{ "layers": [{{ "uid": 1, "intGridValues": {values} }}] }}, "levels": [{}] }}"#,
        rooms.join(",\n")
    )
}

/// A room of 32×32 cells, most of whose bytes are auto-layer tiles, as in a real project.
fn room_text(index: usize, rng: &mut rand_pcg::Pcg32) -> String {
    let values: Vec<u32> = (0..1024).map(|_| [0, 0, 1, 1, 1, 2][rng.random_range(0..6)]).collect();
    let mut layer = |name: &str, kind: &str, values: &[u32]| {
        let tile = |cell: usize| {
            let (x, y, id) = (cell % 32 * 16, cell / 32 * 16, rng.random_range(0..400));
            let (u, v) = (id % 23 * 16, id / 23 * 16);
            format!(
                r#"{{ "px": [{x},{y}], "src": [{u},{v}], "f": 0, "t": {id}, "d": [14,{cell}], "a": 1 }}"#
            )
        };
        let tiles: Vec<_> = (0..1024).filter(|cell| cell % 3 > 0).map(tile).collect();
        format!(
            r#"{{ "__identifier": "{name}", "__type": "{kind}", "__cWid": 32, "__cHei": 32, "__gridSize": 16, "layerDefUid": 1, "intGridCsv": {}, "autoLayerTiles": [{}] }}"#,
            json!(values),
            tiles.join(",\n\t\t\t\t\t\t")
        )
    };
    let layers = [layer("Collisions", "IntGrid", &values), layer("Background", "AutoLayer", &[])];
    format!(
        r#"{{ "identifier": "Room_{index}", "worldX": {}, "worldY": 0, "pxWid": 512, "pxHei": 512, "layerInstances": [{}] }}"#,
        index * 512,
        layers.join(",\n")
    )
}

struct Run<Project> {
    text: String,
    load: fn(&str) -> Project,
    rooms: fn(&Project) -> usize,
}

impl<Project> Trial for Run<Project> {
    fn round(&mut self, clock: &mut Clock) {
        clock.time(self.text.len(), || (self.load)(&self.text));
    }

    fn answer(&mut self) -> Value {
        (self.rooms)(&(self.load)(&self.text)).into()
    }
}

#[cfg(feature = "ours")]
mod ours {
    use ressort_scene::level::{Level, load_level_from_bytes};

    pub fn load(text: &str) -> Level {
        let from_disk = |path: &std::path::Path| std::fs::read(path);
        load_level_from_bytes("world.ldtk", text.as_bytes(), &Default::default(), from_disk)
            .expect("the project is sound")
    }

    pub fn rooms(level: &Level) -> usize {
        level.rooms.len() + level.other_rooms.len()
    }
}
