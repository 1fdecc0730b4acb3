//! The options that say what to make of a level file. `docs/levels.md` is the manual.

use clap::Args;
use ressort::Vec2;
use ressort_scene::LevelOptions;
use ressort_scene::level::{Selector, View};

/// Set on each option, since one set on the whole would also take in the options that follow.
const HEADING: &str = "Level files";

#[derive(Args, Clone, Default)]
pub struct LevelFlags {
    /// What blocks: layers, objects, classes, tile ids (7, 5-24) or characters, between commas
    #[arg(long, help_heading = HEADING, value_name = "WHAT")]
    solid: Vec<String>,
    /// What blocks only from above
    #[arg(long, help_heading = HEADING, value_name = "WHAT")]
    one_way: Vec<String>,
    /// What can be climbed
    #[arg(long, help_heading = HEADING, value_name = "WHAT")]
    ladder: Vec<String>,
    /// What is water
    #[arg(long, help_heading = HEADING, value_name = "WHAT")]
    water: Vec<String>,
    /// What hurts
    #[arg(long, help_heading = HEADING, value_name = "WHAT")]
    hazard: Vec<String>,
    /// What never collides
    #[arg(long, help_heading = HEADING, value_name = "WHAT")]
    empty: Vec<String>,
    /// Make tiles ramps, with heights from 0 to 1; negative heights hang from the ceiling
    #[arg(long, help_heading = HEADING, value_name = "WHAT=LEFT,RIGHT", value_parser = slope)]
    slope: Vec<(Selector, [f32; 2])>,
    /// The object, layer or tile that marks the player's start
    #[arg(long, help_heading = HEADING, value_name = "WHAT")]
    spawn: Option<String>,
    /// The size of a tile, such as 16 or 40x32 [default: the file's, or 16]
    #[arg(long, help_heading = HEADING, value_name = "SIZE", value_parser = tile_size)]
    tile_size: Option<Vec2>,
    /// Set the level's view to top-down [default: judged from the file]
    #[arg(long, help_heading = HEADING, conflicts_with = "side")]
    top_down: bool,
    /// Set the level's view to the side
    #[arg(long, help_heading = HEADING)]
    side: bool,
    /// One LDtk level or world, or one map of a .world file: a name, or a number from 0
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    level: Option<String>,
    /// Mirror the level, for a world in which y points up
    #[arg(long, help_heading = HEADING)]
    y_up: bool,
}

impl LevelFlags {
    pub fn options(&self) -> LevelOptions {
        LevelOptions {
            solid: selectors(&self.solid),
            one_way: selectors(&self.one_way),
            ladder: selectors(&self.ladder),
            water: selectors(&self.water),
            hazard: selectors(&self.hazard),
            empty: selectors(&self.empty),
            slopes: self.slope.iter().cloned().collect(),
            spawn: self.spawn.clone().map(Selector::from),
            tile_size: self.tile_size,
            view: self.top_down.then_some(View::TopDown).or(self.side.then_some(View::Side)),
            level: self.level.clone().map(Selector::from),
            y_up: self.y_up,
        }
    }
}

fn selectors(lists: &[String]) -> Vec<Selector> {
    // A lone comma is a character of an ASCII map.
    let items = lists.iter().flat_map(|list| list.split(move |c| c == ',' && list != ","));
    items.map(|item| item.trim().into()).collect()
}

fn two_numbers(text: &str, separators: &[char]) -> Option<[f32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn slope(text: &str) -> Result<(Selector, [f32; 2]), &'static str> {
    let parts = text.rsplit_once('=');
    let slope =
        parts.and_then(|(what, heights)| Some((what.into(), two_numbers(heights, &[','])?)));
    slope.ok_or("write the tiles and their left and right heights, such as 5=0,1")
}

fn tile_size(text: &str) -> Result<Vec2, &'static str> {
    let pair = || two_numbers(text, &['x', 'X', '×']).map(Vec2::from);
    text.parse().ok().map(Vec2::splat).or_else(pair).ok_or("write a size such as 16 or 40x32")
}
