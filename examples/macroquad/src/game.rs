//! The rules of the game. Nothing here knows of macroquad, so it can be tested with no window.

use ressort::*;
use ressort_scene::{AddLevel, Level, Meaning, Outline};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The tag of a coin's zone. A level's own zones have 1 to 5, the values of [`Meaning`].
const COIN: i64 = -1;

pub struct Game {
    pub world: World,
    pub camera: Camera,
    pub coins: u32,
    pub hero: CharacterId,
    start: Vec2,
}

impl Game {
    pub fn new(level: &Level) -> Result<Self> {
        let mut world = World::new(WorldDef::with_gravity((0.0, 900.0)))?;
        world.add_level(level)?;
        world.set_room(Room::new(level.bounds, Edge::Block))?;
        add_coins_and_lifts(&mut world, level)?;

        let start = level.start((12.0, 14.0)).ok_or("the level has no room for the hero")?;
        let platformer = Platformer { jump_height: Some(54.0), ..Platformer::default() };
        let hero = world.add_character(CharacterDef::new(start).with_controller(platformer))?;

        let mut camera = Camera::new((960.0, 540.0))?;
        camera.limits = Some(level.bounds);
        camera.set_zoom(3.0)?;
        camera.set_centre(start.centre())?;
        Ok(Self { world, camera, coins: 0, hero, start: start.centre() })
    }

    pub fn frame(&mut self, held: Input, seconds: f32) -> Result<()> {
        self.world.set_input(self.hero, held)?;
        for event in self.world.advance(seconds)?.to_vec() {
            match event {
                _ if event.body() != self.hero.into() => {}
                Event::Entered { tag: COIN, zone: Zone::Shape(coin), .. } => {
                    self.coins += u32::from(self.world.remove(coin).is_ok());
                }
                Event::Entered { tag, .. } if Meaning::from_tag(tag) == Meaning::Hazard => {
                    self.world.teleport(self.hero, self.start)?;
                }
                _ => {}
            }
        }
        let hero = self.world.character(self.hero)?.blended_position(self.world.blend());
        Ok(self.camera.follow(hero, seconds)?)
    }
}

fn add_coins_and_lifts(world: &mut World, level: &Level) -> Result<()> {
    for object in level.objects() {
        match (object.class.as_str(), &object.outline) {
            ("coin", outline) => {
                let shape = outline.shape().ok_or("a coin needs a size")?;
                let color = Some(Color::hex(0xffa53bff));
                world.add_zone(ZoneDef { tag: COIN, color, ..shape.into() })?;
            }
            ("moving platform", Outline::Polyline(path)) => {
                let (points, repeat) = (path.clone(), Repeat::Reverse);
                let motion = Motion::Waypoints { points, speed: 50.0, pause: 0.5, repeat };
                let deck = Rect::from_centre(path[0], (40.0, 6.0));
                world.add_solid(SolidDef { motion, one_way: true, ..deck.into() })?;
            }
            _ => {}
        }
    }
    Ok(())
}
