//! A platformer on a Tiled level. `docs/first-game.md` walks through it.

mod game;
mod paint;

use game::{Game, Result};
use macroquad::prelude::*;
use ressort::{DrawList, Input};

#[macroquad::main("Coins")]
async fn main() -> Result<()> {
    let level = ressort_scene::load_level(concat!(env!("CARGO_MANIFEST_DIR"), "/level.tmx"))?;
    let (mut game, mut list) = (Game::new(&level)?, DrawList::default());
    loop {
        let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let (x, y) = (axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
        let jump = is_key_down(KeyCode::Space) || is_key_pressed(KeyCode::Space);
        game.camera.resize((screen_width().max(1.0), screen_height().max(1.0)))?;
        game.frame(Input { x, y, jump, dash: false }, get_frame_time())?;

        game.world.draw(&mut list, Some(game.camera.view()));
        paint::paint(&list, &game.camera);
        draw_text(format!("Coins: {}", game.coins), 16.0, 32.0, 32.0, WHITE);
        next_frame().await;
    }
}
