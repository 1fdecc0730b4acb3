//! Loading a large Tiled map from memory. Ressort also decides its collision; the peer does not.

use crate::harness::{Case, Clock, Goal, Trial, Value, Verdict, Workload, json};
use base64::Engine;
use rand::RngExt;
use std::io::Write;

pub const WORKLOAD: Workload = Workload {
    name: "load-tmx",
    about: "load a Tiled map of 1000×1000 cells",
    item: "cell",
    sizes: &[1_000_000, 100_000, 10_000_000],
    variants: &["csv", "base64", "zlib"],
    peers: &["tiled 0.16"],
    goal: Goal::Faster(1.0),
    rounds: 10,
    threaded: false,
    judge,
    #[cfg(feature = "ours")]
    ours: |case| Run::start(case, ours::load, ours::tile_at),
    #[cfg(feature = "peers")]
    peer: Some(|case| Run::start(case, peers::load, peers::tile_at)),
};

fn judge(ours: &Value, peers: &[Value]) -> Verdict {
    match peers.iter().find(|&peer| peer != ours) {
        Some(peer) => Err(format!("ressort read {ours}, the peer {peer}")),
        None => Ok(format!("the same {} tiles in the same cells", ours["tiles"])),
    }
}

/// Runs of sky and of ground, whose tiles are picked at random and sometimes flipped.
fn map_text(case: &Case, side: usize) -> String {
    let (mut rng, mut in_ground) = (case.rng(), false);
    let gid = |_| {
        in_ground ^= rng.random_ratio(1, 12);
        let flip = u32::from(rng.random_ratio(1, 20)) << 31;
        if in_ground { rng.random_range(1..=256) | flip } else { 0 }
    };
    let gids: Vec<u32> = (0..side * side).map(gid).collect();
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let base64 = |bytes| base64::engine::general_purpose::STANDARD.encode(bytes);
    let (attributes, data) = match &case.variant[..] {
        "csv" => {
            let row = |row: &[u32]| row.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
            (r#"encoding="csv""#, gids.chunks(side).map(row).collect::<Vec<_>>().join(",\n"))
        }
        "base64" => (r#"encoding="base64""#, base64(bytes)),
        _ => {
            let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
            let packed = packer.write_all(&bytes).and_then(|()| packer.finish());
            (r#"encoding="base64" compression="zlib""#, base64(packed.expect("memory takes it")))
        }
    };
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="cave" tilewidth="16" tileheight="16" tilecount="256" columns="16">
  <image source="cave.png" width="256" height="256"/>
 </tileset>
 <layer id="1" name="Ground" width="{side}" height="{side}">
  <data {attributes}>
{data}
  </data>
 </layer>
</map>"#
    )
}

/// The index in its tileset and the flip of the tile in a cell.
type TileAt<Map> = fn(&Map, i32, i32) -> Option<(u32, bool)>;

struct Run<Map> {
    text: String,
    side: usize,
    load: fn(&str) -> Map,
    tile_at: TileAt<Map>,
}

impl<Map: 'static> Run<Map> {
    fn start(case: &Case, load: fn(&str) -> Map, tile_at: TileAt<Map>) -> Box<dyn Trial> {
        let side = case.size.isqrt();
        Box::new(Self { text: map_text(case, side), side, load, tile_at })
    }
}

impl<Map> Trial for Run<Map> {
    fn round(&mut self, clock: &mut Clock) {
        clock.time(self.side * self.side, || (self.load)(&self.text));
    }

    fn answer(&mut self) -> Value {
        let (map, side) = ((self.load)(&self.text), self.side as i32);
        let (mut tiles, mut checksum) = (0, 0_u32);
        for cell in 0..side * side {
            let tile = (self.tile_at)(&map, cell % side, cell / side);
            tiles += usize::from(tile.is_some());
            let code = tile.map_or(0, |(index, flipped)| 1 + 2 * index + u32::from(flipped));
            checksum = checksum.wrapping_mul(31).wrapping_add(code);
        }
        json!({"tiles": tiles, "checksum": checksum})
    }
}

#[cfg(feature = "ours")]
mod ours {
    use ressort_scene::level::{Level, load_level_from_bytes};

    pub fn load(text: &str) -> Level {
        let no_files = |_: &_| Err(std::io::ErrorKind::NotFound.into());
        load_level_from_bytes("map.tmx", text.as_bytes(), &Default::default(), no_files)
            .expect("the map is sound")
    }

    pub fn tile_at(level: &Level, x: i32, y: i32) -> Option<(u32, bool)> {
        level.layers[0].tiles()?.get((x, y)).map(|tile| (tile.id() - 1, tile.flip_x()))
    }
}

#[cfg(feature = "peers")]
mod peers {
    struct InMemory<'a>(&'a [u8]);

    impl<'a> tiled::ResourceReader for InMemory<'a> {
        type Resource = &'a [u8];
        type Error = std::io::Error;

        fn read_from(&mut self, _: &std::path::Path) -> std::io::Result<&'a [u8]> {
            Ok(self.0)
        }
    }

    pub fn load(text: &str) -> tiled::Map {
        let mut loader = tiled::Loader::with_reader(InMemory(text.as_bytes()));
        loader.load_tmx_map("map.tmx").expect("the map is sound")
    }

    pub fn tile_at(map: &tiled::Map, x: i32, y: i32) -> Option<(u32, bool)> {
        map.get_layer(0)?.as_tile_layer()?.get_tile(x, y).map(|tile| (tile.id(), tile.flip_h))
    }
}
