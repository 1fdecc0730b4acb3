//! The manual's Rust runs, its scene files open, and its links lead somewhere.

#[path = "../../examples/macroquad/src/game.rs"]
mod game;
#[path = "support/pages.rs"]
mod pages;

use game::{Game, Result};
use ressort::Input;
use ressort_scene::{Scene, load_level};
use std::path::Path;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/macroquad");

/// See `build.rs`.
#[allow(unused, clippy::all)]
mod rust_of {
    use super::Result;

    /// Goes to a folder that has a `level.tmx`.
    fn enter() -> std::io::Result<()> {
        std::env::set_current_dir(super::EXAMPLE)
    }

    include!(concat!(env!("OUT_DIR"), "/pages.rs"));
}

#[test]
fn the_scene_files_open() {
    // What the examples that are only a part of a file refer to.
    const CAST: &str = "[[particle]]\nname = 'lantern'\nposition = [100, 50]\n\
        [[solid]]\nname = 'lift'\nshape.box = [0, 0, 40, 8]\n\
        [[blob]]\nname = 'jelly'\nposition = [0, 60]\nradius = 20\n";
    let mut count = 0;
    for (name, text) in pages::all().filter(|(name, _)| name != "first-game") {
        for block in pages::blocks(&text, "toml") {
            let format = if block.starts_with("format") { "" } else { "format = 1\n" };
            let cast = if name == "soft-bodies" { CAST } else { "" };
            let (file, level) = ([format, block, cast].concat(), |_: &_| Ok(b"#P.#\n####".into()));
            Scene::from_bytes(format!("{name}.toml"), file.as_bytes(), level).unwrap();
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn links_lead_to_files_and_headings() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let anchor = |line: &str| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (name, text) in pages::all() {
        let folder = root.join(if name == "README" { "" } else { "docs" });
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let path =
                folder.join(if file.is_empty() { format!("{name}.md") } else { file.into() });
            assert!(path.exists(), "{name}: {link}");
            if !heading.is_empty() {
                let page = std::fs::read_to_string(path).unwrap();
                let mut headings = page.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|line| anchor(line) == heading), "{name}: {link}");
            }
        }
    }
}

#[test]
fn the_first_game_quotes_the_whole_example() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let read = |file| std::fs::read_to_string(Path::new(EXAMPLE).join(file)).unwrap();
    let code = |file| words(read(file).split_once("\n\n").unwrap().1);
    let (_, page) = pages::all().find(|(name, _)| name == "first-game").unwrap();
    let blocks: Vec<_> = pages::blocks(&page, "rust").map(words).collect();
    assert_eq!(blocks, ["src/game.rs", "src/main.rs", "src/paint.rs"].map(code));
}

fn first_game() -> Game {
    Game::new(&load_level(Path::new(EXAMPLE).join("level.tmx")).unwrap()).unwrap()
}

#[test]
fn the_first_game_can_be_won() {
    let mut game = first_game();
    for frame in 0..3000 {
        let hero = game.world.character(game.hero).unwrap();
        let (x, lift) = (hero.position().x, game.world.solids().last().unwrap().1.bounds());
        let goal = match x {
            ..236.0 if lift.min.x > 241.0 => 230.0,
            ..380.0 if lift.max().x < 383.0 => lift.centre().x,
            _ => 536.0,
        };
        let held = Input {
            x: ((goal - x) / 8.0).clamp(-1.0, 1.0),
            jump: x > 430.0 && frame % 50 < 40,
            ..Input::default()
        };
        game.frame(held, 1.0 / 75.0).unwrap();
    }
    assert_eq!(game.coins, 5);
    assert!(game.camera.view().contains(game.world.character(game.hero).unwrap().position()));
}

#[test]
fn the_spikes_of_the_first_game_send_the_hero_back() {
    let mut game = first_game();
    let start = game.world.character(game.hero).unwrap().position();
    game.world.teleport(game.hero, (340.0, 150.0)).unwrap();
    (0..60).for_each(|_| game.frame(Input::default(), 1.0 / 60.0).unwrap());
    assert_eq!(game.world.character(game.hero).unwrap().position(), start);
}
