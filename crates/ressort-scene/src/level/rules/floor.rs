//! Telling a floor seen from above, which is walked over, from ground seen from the side.

use glam::Vec2;

use super::table::{Mark, TOP_DOWN, VIEW_KEYS};
use super::verdicts::{Case, Verdict};
use super::words::Words;
use crate::level::error::quoted;
use crate::level::model::{Format, Layer, Level, Meaning, Object, Tile, View};
use crate::level::options::LevelOptions;

/// Ground seen from the side seldom fills more of a room than this.
const MOST_GROUND: f32 = 0.8;
/// A layer that fills more than this leaves no room to play in.
const FULL: f32 = 0.98;
/// Art that lies under the player and fills this much of a room is a floor.
const LEAST_FLOOR: f32 = 0.5;
const STARTS_INSIDE: &str = "the player starts inside it";
const FLOOR: &str = "a floor seen from above";

/// What the level's lie says about its layers.
pub(super) struct Survey<'a> {
    level: &'a Level,
    stated_view: Option<(View, String)>,
    /// False once the options name the solids.
    pub may_guess: bool,
}

impl<'a> Survey<'a> {
    pub fn new(level: &'a Level, options: &LevelOptions) -> Self {
        let by_option = options.view.map(|view| (view, "option view".to_owned()));
        let stated_view = by_option.or_else(|| {
            let mut properties = level.rooms.iter().flat_map(|room| &room.properties);
            let (key, _) = properties.find(|(key, value)| {
                let says_above = |text| Words::of(text).has(TOP_DOWN);
                let named =
                    Words::of(key).is_a(VIEW_KEYS) && value.as_str().is_some_and(says_above);
                named || says_above(key) && value.as_bool() == Some(true)
            })?;
            Some((View::TopDown, format!("property {key}")))
        });
        Self { level, stated_view, may_guess: options.solid.is_empty() }
    }

    pub fn floor(why: &str) -> Verdict {
        Verdict::empty(format!("{FLOOR}: {why}"))
    }

    /// A verdict on one tile id, overturned if it would wall the player in.
    pub fn unless_floor(&self, verdict: Verdict, layer: &Layer, id: u32) -> Verdict {
        let walls_in = verdict.meaning == Meaning::Solid && self.starts_in(layer, |t| t.id() == id);
        if walls_in { Self::floor(STARTS_INSIDE) } else { verdict }
    }

    /// Why a layer named as ground cannot be solid, if it cannot.
    pub fn why_floor(&self, layer: &Layer) -> Option<&'static str> {
        let stated = self.stated_view.as_ref().map(|(view, _)| *view);
        if stated == Some(View::TopDown) {
            return Some("the view is top-down");
        }
        self.why_only_layer_is_floor(layer).or_else(|| {
            let unknown = self.level.spawn.is_none() && stated.is_none();
            let centres = || self.level.objects().map(Object::bounds).map(|rect| rect.centre());
            let inside = || centres().filter(|&centre| tile_at(layer, centre).is_some()).count();
            if unknown && self.coverage(layer) > MOST_GROUND {
                Some("it fills most of the level")
            } else {
                let buries =
                    unknown && centres().count() >= 3 && 4 * inside() > 3 * centres().count();
                buries.then_some("the objects lie inside it")
            }
        })
    }

    pub fn why_only_layer_is_floor(&self, layer: &Layer) -> Option<&'static str> {
        if self.coverage(layer) > FULL {
            return Some("it fills the level");
        }
        let from_the_side = matches!(self.stated_view, Some((View::Side, _)));
        (!from_the_side && self.starts_in(layer, |_| true)).then_some(STARTS_INSIDE)
    }

    /// A spawn placed by hand may dip into the ground, so the place above it must be inside too.
    fn starts_in(&self, layer: &Layer, test: impl Fn(Tile) -> bool) -> bool {
        let (Some(spawn), Some(grid)) = (self.level.spawn, layer.tiles()) else { return false };
        let places = [spawn.centre(), spawn.centre() - Vec2::Y * grid.tile_size() * 0.5];
        places.into_iter().all(|place| tile_at(layer, place).is_some_and(&test))
    }

    fn coverage(&self, layer: &Layer) -> f32 {
        let filled =
            layer.tiles().map_or(0.0, |g| g.count() as f32 * g.tile_size().element_product());
        let room = self.level.rooms[layer.room].bounds.size.element_product();
        // An infinite map ends where its tiles do, so a lone slab of ground would fill it.
        let is_slab = self.level.rooms[layer.room].bounds.size.y < 4.0 * self.level.tile_size.y;
        if is_slab { 0.0 } else { filled / room }
    }

    /// The view, and the reason for it.
    pub fn view(&self, cases: &[Case]) -> (View, String) {
        if let Some(stated) = &self.stated_view {
            return stated.clone();
        }
        let verdicts = || cases.iter().flat_map(Case::decided).map(|(_, verdict)| verdict);
        let needs_gravity = |verdict: &Verdict| {
            matches!(verdict.meaning, Meaning::OneWay | Meaning::Ladder)
                || matches!(verdict.mark, Some(Mark::Slope | Mark::Platform))
        };
        if verdicts().any(needs_gravity) {
            return (View::Side, "it has platforms, ladders or slopes".into());
        }
        let is_text = matches!(self.level.format, Format::Csv | Format::Ascii);
        let has_backdrop = cases.iter().any(|case| case.layer.parallax != Vec2::ONE);
        let floor =
            cases.iter().filter(|_| !is_text && !has_backdrop).find(|case| self.is_floor(case));
        match floor {
            Some(case) => {
                (View::TopDown, format!("{} looks like a floor", quoted(&case.layer.path())))
            }
            None => (View::Side, "nothing looks like a floor".into()),
        }
    }

    /// Whether tiles that are not called a background lie, without colliding, under the player.
    fn is_floor(&self, case: &Case) -> bool {
        let Some(grid) = case.layer.tiles().filter(|grid| grid.count() > 0) else { return false };
        if case.decided().any(|(_, verdict)| verdict.why.starts_with(FLOOR)) {
            return true;
        }
        let colliding = case.ids_where(|verdict| verdict.meaning != Meaning::Empty);
        let walked_over = |tile: Tile| colliding.binary_search(&tile.id()).is_err();
        let taken: usize = colliding.iter().map(|id| grid.uses[id].count).sum();
        let coverage = self.coverage(case.layer) * (1.0 - taken as f32 / grid.count() as f32);
        let unnamed = case.mark().is_none_or(|mark| matches!(mark, Mark::Ground | Mark::Main));
        let under_player = self.starts_in(case.layer, walked_over);
        unnamed && coverage > if under_player { LEAST_FLOOR } else { MOST_GROUND }
    }
}

fn tile_at(layer: &Layer, point: Vec2) -> Option<Tile> {
    layer.tiles().and_then(|grid| grid.get(grid.cell_at(point)))
}
