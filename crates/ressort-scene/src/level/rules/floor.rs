//! Telling a floor seen from above, which is walked over, from ground seen from the side.
//!
//! Both are called ground. A layer is a floor if the player starts inside it, or if it fills so much
//! of its room that there would be nowhere to play. The view follows from that.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use ressort::Rect;

use super::mapping::choices;
use super::table::{Mark, TOP_DOWN, VIEW_KEYS};
use super::verdicts::{Blocked, Case, Verdict};
use super::words::Words;
use crate::error::{listed, quoted};
use crate::level::model::{Format, Layer, Level, Meaning, Object, Outline, Tile, TileGrid, View};
use crate::level::options::LevelOptions;

/// Ground seen from the side seldom fills more of a room than this.
const MOST_GROUND: f32 = 0.8;
/// A layer that fills more than this leaves no room to play in.
const FULL: f32 = 0.98;
/// Art that lies under the player and fills this much of a room is a floor.
const LEAST_FLOOR: f32 = 0.5;
/// A player seen from the side starts within this many cells of the ground.
const LONGEST_DROP: i32 = 2;
const STARTS_INSIDE: &str = "the player starts inside it";
const FLOOR: &str = "a floor seen from above";

/// What the lie of a level says about its layers. Layers of one name in several rooms are one.
pub(super) struct Survey<'a> {
    level: &'a Level,
    stated_view: Option<(View, String)>,
    /// For each name, the area of its tiles and that of its rooms.
    areas: BTreeMap<&'a str, (f32, f32)>,
    /// For each name, the tiles at the spawn and just above it.
    at_spawn: BTreeMap<&'a str, [Tile; 2]>,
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
        let (mut areas, mut at_spawn) = (BTreeMap::<_, (f32, f32)>::new(), BTreeMap::new());
        for layer in &level.layers {
            let Some(grid) = layer.tiles() else { continue };
            let room = level.rooms[layer.room].bounds.size;
            // An infinite map ends where its tiles do, so a lone slab of ground would fill it.
            if room.y >= 4.0 * grid.tile_size().y {
                let (filled, all) = areas.entry(&layer.name[..]).or_default();
                *filled += grid.count() as f32 * grid.tile_size().element_product();
                *all += room.element_product();
            }
            // A spawn placed by hand may dip into the ground, so the place above it counts too.
            let tile =
                |up: f32| grid.tile_at(level.spawn?.centre() - Vec2::Y * grid.tile_size() * up);
            at_spawn.extend(tile(0.0).zip(tile(0.6)).map(|pair| (&layer.name[..], pair.into())));
        }
        Self { level, stated_view, areas, at_spawn, may_guess: options.solid.is_empty() }
    }

    pub fn floor(why: &str) -> Verdict {
        Verdict::empty(format!("{FLOOR}: {why}"))
    }

    /// A verdict on one tile id, overturned if it would wall the player in.
    pub fn unless_floor(&self, verdict: Verdict, layer: &Layer, id: u32) -> Verdict {
        let walls_in = verdict.meaning == Meaning::Solid && self.starts_in(layer, |t| t.id() == id);
        if walls_in { Self::floor(STARTS_INSIDE) } else { verdict }
    }

    /// The same for an object.
    pub fn unless_object_is_floor(&self, verdict: Verdict, object: &Object) -> Verdict {
        let holds = |spawn: Rect| match object.outline {
            Outline::Box(rect) => {
                rect.grown(-self.level.tile_size.y / 2.0).contains(spawn.centre())
            }
            _ => false,
        };
        if self.level.spawn.is_some_and(holds) { Self::floor(STARTS_INSIDE) } else { verdict }
    }

    /// Why a layer named as ground cannot be solid, if it cannot.
    pub fn why_floor(&self, layer: &Layer) -> Option<&'static str> {
        let stated = self.stated_view.as_ref().map(|(view, _)| *view);
        if stated == Some(View::TopDown) {
            return Some("the view is top-down");
        }
        let surely = self.why_only_layer_is_floor(layer);
        if surely.is_some() || self.level.spawn.is_some() || stated.is_some() {
            return surely;
        }
        if self.coverage(layer) > MOST_GROUND {
            return Some("it fills most of the level");
        }
        let grid = layer.tiles()?;
        let things = self.level.objects().map(|object| object.bounds().centre());
        let (inside, outside): (Vec<_>, _) = things.partition(|&at| grid.tile_at(at).is_some());
        (inside.len() > 2 + 3 * outside.len()).then_some("the objects lie inside it")
    }

    pub fn why_only_layer_is_floor(&self, layer: &Layer) -> Option<&'static str> {
        if self.coverage(layer) > FULL {
            return Some("it fills the level");
        }
        let from_the_side = matches!(self.stated_view, Some((View::Side, _)));
        (!from_the_side && self.starts_in(layer, |_| true)).then_some(STARTS_INSIDE)
    }

    fn starts_in(&self, layer: &Layer, test: impl Fn(Tile) -> bool) -> bool {
        self.at_spawn.get(&layer.name[..]).is_some_and(|tiles| tiles.iter().copied().all(test))
    }

    fn coverage(&self, layer: &Layer) -> f32 {
        let areas = self.areas.get(&layer.name[..]).filter(|_| layer.tiles().is_some());
        areas.map_or(0.0, |(filled, all)| filled / all)
    }

    /// The view, and the reason for it.
    pub fn view(&self, cases: &[Case]) -> (View, String) {
        if let Some(stated) = &self.stated_view {
            return stated.clone();
        }
        if needs_gravity(cases) {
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
        if !case.mark().is_none_or(|mark| matches!(mark, Mark::Ground | Mark::Main)) {
            return false;
        }
        let under_player = self.starts_in(case.layer, walked_over);
        if colliding.is_empty() {
            return self.coverage(case.layer)
                > if under_player { LEAST_FLOOR } else { MOST_GROUND };
        }
        // Walls and floor in one layer look like ground and sky, unless the player is in mid-air.
        let feet = self.level.spawn.map(|s| grid.cell_at((s.centre().x, s.max().y)));
        let in_the_air = |feet: IVec2| {
            (0..=LONGEST_DROP).all(|down| grid.get(feet + IVec2::Y * down).is_some_and(walked_over))
        };
        under_player && self.coverage(case.layer) > FULL && feet.is_some_and(in_the_air)
    }

    /// Whether a layer called ground is stood on, in a level that also has a layer of walls:
    /// nothing else is a floor, and most of its top is open, whereas walls close a floor in.
    pub fn is_open_ground(&self, grid: &TileGrid, cases: &[Case]) -> bool {
        let may_be_floor = |case: &Case| case.mark() != Some(Mark::Decoration);
        if cases.iter().any(|case| may_be_floor(case) && self.coverage(case.layer) > MOST_GROUND) {
            return false;
        }
        let blocked = Blocked::in_cases(cases);
        let above = grid.cells().map(|(cell, _)| cell - IVec2::Y);
        let tops = above.filter(|&cell| grid.get(cell).is_none());
        let tops = tops.map(|cell| grid.cell_rect(cell).centre());
        let open = |top| if self.level.bounds.contains(top) && !blocked.at(top) { 1 } else { -1 };
        tops.map(open).sum::<i64>() > 0
    }

    /// Says so where a layer leaves no room to play in.
    pub fn doubt_about_room(&self, cases: &[Case]) -> Option<String> {
        let all_solid = |case: &Case| case.decided().all(|(_, v)| v.meaning == Meaning::Solid);
        let is_full = |case: &&Case| !case.is_open() && self.coverage(case.layer) > FULL;
        let layer = cases.iter().filter(is_full).find(|case| all_solid(case))?.layer;
        let ids = listed(layer.tiles()?.uses.keys().map(u32::to_string));
        let name = quoted(&layer.path());
        Some(format!(
            "all of {name} is solid; name what is not with the option empty: its ids are {ids}"
        ))
    }

    /// Says so where ground by name might as well be a floor, and nothing tells which.
    pub fn doubt_about_ground(&self, cases: &[Case]) -> Option<String> {
        let unknown = self.level.spawn.is_none() && self.stated_view.is_none();
        let is_ground = |case: &&Case| case.mark() == Some(Mark::Ground) && case.has_solids();
        let ground = cases.iter().filter(|_| unknown && !needs_gravity(cases)).find(is_ground)?;
        cases.iter().any(|case| self.coverage(case.layer) > MOST_GROUND).then(|| {
            format!(
                "{} is taken as solid ground seen from the side; if it is a floor seen from \
                 above, set the option view to top-down; {}",
                quoted(&ground.layer.path()),
                choices(self.level)
            )
        })
    }
}

fn needs_gravity(cases: &[Case]) -> bool {
    cases.iter().flat_map(Case::decided).any(|(_, verdict)| {
        matches!(verdict.meaning, Meaning::OneWay | Meaning::Ladder)
            || matches!(verdict.mark, Some(Mark::Slope | Mark::Platform))
    })
}
