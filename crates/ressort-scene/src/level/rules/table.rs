//! Every word and character that the rules know. `docs/levels.md` explains the rules.

use crate::level::model::Meaning;

/// What a word says of the thing that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mark {
    /// Says outright that it does not collide.
    Passable,
    /// Moves or is picked up, so the game makes it and the level does not.
    Actor,
    Decoration,
    OneWay,
    Ladder,
    Hazard,
    Water,
    Slope,
    /// Says outright that it collides.
    Collision,
    Wall,
    /// Solid when it is all the ground there is, and one-way beside other ground.
    Platform,
    /// Solid from the side, but what one walks over from above.
    Ground,
    /// Drawn over the player, unless there is nothing else to stand on.
    Front,
    /// The usual name of the layer that is played on, when nothing says more.
    Main,
    Player,
    Start,
}

/// Words and phrases, which also match in the plural and run together (`oneway`).
/// In a name with several of them the first row wins.
#[rustfmt::skip]
pub(super) const VOCABULARY: &[(Mark, &[&str])] = &[
    (Mark::Passable, &[
        "no collision", "no collide", "non collision", "non colliding", "non collidable",
        "non solid", "not solid", "non blocking", "passable", "empty", "air", "sensor",
    ]),
    (Mark::Actor, &[
        "moving", "movable", "pushable", "dynamic", "kinematic", "enemy", "enemies", "mob",
        "monster", "npc", "spawner", "coin", "gem", "item", "pickup", "collectible",
        "collectable", "power up", "checkpoint", "exit", "goal", "portal", "camera",
    ]),
    (Mark::Decoration, &[
        "background", "bg", "bgd", "back", "backdrop", "behind", "parallax", "sky", "scenery",
        "decoration", "decorative", "decor", "deco", "decal", "detail", "shadow", "overlay",
        "overhead", "visual", "art", "fake",
    ]),
    (Mark::OneWay, &[
        "one way", "one sided", "semi solid", "uni solid", "jump through", "jump thru",
        "drop through", "pass through", "fall through",
    ]),
    (Mark::Ladder, &["ladder", "climbable", "climb"]),
    (Mark::Hazard, &[
        "hazard", "spike", "lava", "acid", "trap", "kill", "death", "deadly", "lethal",
        "danger", "dangerous", "damage", "hurt",
    ]),
    (Mark::Water, &["water", "liquid"]),
    (Mark::Slope, &["slope", "ramp"]),
    (Mark::Collision, &[
        "collision", "collide", "collider", "collidable", "collideable", "colliding", "solid",
        "blocked", "blocker", "blocking", "impassable", "unwalkable", "non walkable",
        "not walkable", "collison", "colision", "colisión", "colisione", "colisao", "colisão",
        "kollision",
    ]),
    (Mark::Wall, &["wall", "obstacle", "barrier"]),
    (Mark::Platform, &["platform"]),
    (Mark::Ground, &["ground", "terrain", "floor", "land", "block", "brick"]),
    (Mark::Front, &["foreground", "fg", "fgd", "front", "above", "over"]),
    (Mark::Main, &["main", "world", "level", "midground"]),
    (Mark::Player, &["player", "hero", "playable"]),
    (Mark::Start, &["spawn", "start", "starting"]),
];

/// Words that add nothing to a name: a `KillZone` is a kill, and a `wall_top_left` is a wall.
#[rustfmt::skip]
pub(super) const FILLERS: &[&str] = &[
    "is", "has", "can", "the", "box", "rect", "rectangle", "shape", "area", "zone", "region",
    "volume", "tile", "object", "entity", "layer", "point", "pos", "position", "location",
    "marker", "default", "initial", "character", "top", "bottom", "left", "right", "up", "down",
    "middle", "mid", "centre", "center", "corner", "edge",
];

/// Words that make another word of a `ground` after them, as in `ForeGround`.
pub(super) const GROUND_PREFIXES: &[&str] = &["fore", "mid", "under", "play"];

/// Properties whose text says what a thing is, as its class would.
pub(super) const KIND_KEYS: &[&str] =
    &["type", "kind", "class", "tag", "role", "category", "group", "data", "body"];
/// The text of such a property that marks a fixed body.
pub(super) const FIXED_BODY: &str = "static";
/// Properties that make a thing solid by being false.
pub(super) const OPEN_KEYS: &[&str] = &["walkable", "passable"];
/// Properties that make a solid thing one-way by being true.
pub(super) const ONE_WAY_KEYS: &[&str] = &["floating", "cloud"];
/// The side that alone collides in a one-way tile with a property for each side.
pub(super) const UPPER_SIDE: &[&str] = &["up", "top"];
/// With `left` or `right`, the properties that give a slope's heights.
pub(super) const HEIGHT_KEYS: &[&str] = &["top", "height"];
/// Room properties that may name the view, and the words for one from above.
pub(super) const VIEW_KEYS: &[&str] = &["view", "perspective", "type", "mode"];
pub(super) const TOP_DOWN: &[&str] = &["top down", "overhead"];

/// The characters of an ASCII map.
pub(super) const LEGEND: &[(Meaning, &str)] = &[
    (Meaning::Solid, "#█"),
    (Meaning::OneWay, "-="),
    (Meaning::Ladder, "H"),
    (Meaning::Water, "~"),
    (Meaning::Hazard, "^"),
];
/// Its ramps, with their heights on the left and on the right.
pub(super) const RAMPS: [(char, [f32; 2]); 2] = [('/', [0.0, 1.0]), ('\\', [1.0, 0.0])];
/// What is solid in a map with none of the legend's solids: the commonest of these.
pub(super) const OTHER_WALLS: &str = "XxWw1=*%B";
/// The start: the first of these that stands exactly once.
pub(super) const SPAWN_CHARACTERS: &str = "P@pS1";

impl Mark {
    /// What the mark means where nothing speaks against it.
    pub fn meaning(self) -> Meaning {
        match self {
            Self::OneWay => Meaning::OneWay,
            Self::Ladder => Meaning::Ladder,
            Self::Hazard => Meaning::Hazard,
            Self::Water => Meaning::Water,
            Self::Slope | Self::Collision | Self::Wall => Meaning::Solid,
            Self::Platform | Self::Ground | Self::Front | Self::Main => Meaning::Solid,
            _ => Meaning::Empty,
        }
    }

    /// Whether it holds whatever else the level marks.
    pub fn is_firm(self) -> bool {
        (Self::OneWay..=Self::Wall).contains(&self)
    }

    /// Whether it says that the level does not collide with the thing.
    pub fn rules_out(self) -> bool {
        self.meaning() == Meaning::Empty
    }
}
