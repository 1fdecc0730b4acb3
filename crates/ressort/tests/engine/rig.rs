//! Runs a test, written once in pixels with y down, in every frame that users work in.

use glam::DVec2;
use rand::SeedableRng;
use ressort::*;

pub type Point = (f64, f64);

pub fn seeded(seed: u64) -> rand_pcg::Pcg64 {
    rand_pcg::Pcg64::seed_from_u64(seed)
}

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub name: &'static str,
    /// World units to a pixel, with a sign for each axis.
    scale: DVec2,
    origin: DVec2,
}

pub const FRAMES: [Frame; 7] = [
    Frame::new("plain", (1.0, 1.0), (0.0, 0.0)),
    Frame::new("mirrored", (-1.0, 1.0), (0.0, 0.0)),
    Frame::new("y up", (1.0, -1.0), (0.0, 0.0)),
    Frame::new("negative", (1.0, 1.0), (-4001.0, -3003.0)),
    Frame::new("far", (1.0, 1.0), (50_000.0, 50_000.0)),
    Frame::new("metres", (0.0625, -0.0625), (0.0, 0.0)),
    Frame::new("odd units", (0.01, -0.01), (1.3, -0.7)),
];

impl Frame {
    const fn new(name: &'static str, scale: Point, origin: Point) -> Self {
        Self { name, scale: DVec2::new(scale.0, scale.1), origin: DVec2::new(origin.0, origin.1) }
    }

    pub fn point(&self, point: Point) -> Vec2 {
        (DVec2::from(point) * self.scale + self.origin).as_vec2()
    }

    pub fn vector(&self, vector: Point) -> Vec2 {
        (DVec2::from(vector) * self.scale).as_vec2()
    }

    pub fn length(&self, length: f64) -> f32 {
        (length * self.scale.x.abs()) as f32
    }

    pub fn rect(&self, x: f64, y: f64, width: f64, height: f64) -> Rect {
        let min = self.point((x, y)).min(self.point((x + width, y + height)));
        Rect { min, size: self.vector((width, height)).abs() }
    }

    pub fn disc(&self, centre: Point, radius: f64) -> Shape {
        Shape::circle(self.point(centre), self.length(radius))
    }

    pub fn points(&self, points: &[Point]) -> Vec<Vec2> {
        points.iter().map(|&point| self.point(point)).collect()
    }

    pub fn read_point(&self, point: Vec2) -> DVec2 {
        (point.as_dvec2() - self.origin) / self.scale
    }

    pub fn read_vector(&self, vector: Vec2) -> DVec2 {
        vector.as_dvec2() / self.scale
    }

    pub fn read_normal(&self, normal: Vec2) -> DVec2 {
        normal.as_dvec2() * self.scale.signum()
    }

    /// What `f32` cannot tell apart here, in pixels.
    pub fn rounding(&self) -> f64 {
        2.0 * f64::from(f32::EPSILON)
            * (self.origin.abs().max_element() / self.scale.x.abs() + 512.0)
    }

    /// A map whose cell (0, 0) has its least corner at this pixel.
    pub fn place(&self, mut def: TileMapDef, corner: Point) -> TileMapDef {
        let size = def.tile_size.as_dvec2() * def.size.as_dvec2();
        def.origin = self.rect(corner.0, corner.1, size.x, size.y).min;
        def.tile_size *= self.length(1.0);
        if self.scale.x < 0.0 {
            let width = def.size.x as usize;
            match &mut def.cells {
                TileValues::Dense(values) => values.chunks_mut(width).for_each(<[i32]>::reverse),
                TileValues::Sparse(cells) => {
                    cells.iter_mut().for_each(|(at, _)| at.x = width as i32 - 1 - at.x)
                }
            }
            for kind in def.kinds.values_mut() {
                kind.surface.speed = -kind.surface.speed;
                kind.shapes
                    .iter_mut()
                    .for_each(|s| *s = s.scaled((-1.0, 1.0)).translated((1.0, 0.0)));
            }
        }
        if self.scale.y < 0.0 { def.flipped_y() } else { def }
    }
}

pub struct Rig {
    pub world: World,
    pub frame: Frame,
}

impl std::ops::Deref for Rig {
    type Target = Frame;

    fn deref(&self) -> &Frame {
        &self.frame
    }
}

pub fn in_every_frame_at(rate: f64, gravity: f64, mut test: impl FnMut(&mut Rig)) {
    for frame in FRAMES {
        println!("frame: {}", frame.name);
        let def = WorldDef { gravity: frame.vector((0.0, gravity)), rate, up: None };
        test(&mut Rig { world: World::new(def).unwrap(), frame });
    }
}

pub fn in_every_frame(test: impl FnMut(&mut Rig)) {
    in_every_frame_at(60.0, 900.0, test);
}

pub fn from_above(test: impl FnMut(&mut Rig)) {
    in_every_frame_at(60.0, 0.0, test);
}

impl Rig {
    /// A rig with the same frame and a copy of the world.
    pub fn fork(&self) -> Rig {
        Rig { world: self.world.clone(), frame: self.frame }
    }

    pub fn tiles(&mut self, lines: &[impl AsRef<str>]) -> TileMapId {
        self.tiles_at(lines, 16.0, (0.0, 0.0))
    }

    pub fn tiles_at(&mut self, lines: &[impl AsRef<str>], size: f32, corner: Point) -> TileMapId {
        let def = TileMapDef::from_text(lines, (size, size)).unwrap();
        self.world.add_tiles(self.frame.place(def, corner)).unwrap()
    }

    /// A long floor of tiles with its top at this height.
    pub fn floor(&mut self, top: f64) -> TileMapId {
        self.tiles_at(&["#".repeat(200)], 16.0, (-800.0, top))
    }

    /// The cell of a map that holds this pixel.
    pub fn cell(&self, map: TileMapId, point: Point) -> IVec2 {
        self.world.tiles(map).unwrap().cell_at(self.point(point)).unwrap()
    }

    pub fn solid(&mut self, def: impl Into<SolidDef>) -> SolidId {
        self.world.add_solid(def).unwrap()
    }

    pub fn block(&mut self, x: f64, y: f64, width: f64, height: f64) -> SolidId {
        self.solid(self.rect(x, y, width, height))
    }

    pub fn add(&mut self, def: impl Into<CharacterDef>) -> CharacterId {
        self.world.add_character(def).unwrap()
    }

    /// A character of 12×14 with the middle of its feet here.
    pub fn standing(&self, x: f64, feet: f64) -> CharacterDef {
        CharacterDef::new(self.rect(x - 6.0, feet - 14.0, 12.0, 14.0))
    }

    /// A platformer that runs at this speed and jumps 50.
    pub fn runner(&self, speed: f64) -> Platformer {
        Platformer {
            run_speed: Some(self.length(speed)),
            jump_height: Some(self.length(50.0)),
            ..Platformer::default()
        }
    }

    pub fn hero(&mut self, x: f64, feet: f64, platformer: Platformer) -> CharacterId {
        self.add(self.standing(x, feet).with_controller(platformer))
    }

    pub fn get(&self, id: CharacterId) -> &Character {
        self.world.character(id).unwrap()
    }

    pub fn centre(&self, id: CharacterId) -> DVec2 {
        self.read_point(self.get(id).position())
    }

    pub fn half(&self, id: CharacterId) -> DVec2 {
        self.read_vector(self.get(id).rect().size).abs() / 2.0
    }

    pub fn x(&self, id: CharacterId) -> f64 {
        self.centre(id).x
    }

    pub fn feet(&self, id: CharacterId) -> f64 {
        self.centre(id).y + self.half(id).y
    }

    pub fn velocity(&self, id: CharacterId) -> DVec2 {
        self.read_vector(self.get(id).velocity())
    }

    pub fn launch(&mut self, body: impl Into<Body>, velocity: Point) {
        self.world.set_velocity(body, self.vector(velocity)).unwrap();
    }

    /// Sets the run, and leaves the fall alone.
    pub fn walk(&mut self, id: CharacterId, speed: f64) {
        self.launch(id, (speed, self.velocity(id).y));
    }

    pub fn shift(&mut self, id: CharacterId, delta: Point) -> Move {
        self.world.move_character(id, self.vector(delta)).unwrap()
    }

    pub fn input(&self, stick: Point, jump: bool) -> Input {
        let stick = self.vector(stick) / self.length(1.0);
        Input { x: stick.x, y: stick.y, jump, dash: false }
    }

    pub fn hold(&mut self, id: CharacterId, stick: Point, jump: bool) {
        self.world.set_input(id, self.input(stick, jump)).unwrap();
    }

    pub fn steps(&mut self, count: u32) -> Vec<Event> {
        self.world.steps(count).to_vec()
    }

    /// Steps until `done`, and gives the number of ticks that took.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Rig) -> bool) -> u32 {
        let found = (1..=3000).find(|_| {
            self.world.step();
            done(self)
        });
        found.expect("it should happen within 3,000 ticks")
    }

    /// The highest that the feet get in this many ticks.
    pub fn peak(&mut self, id: CharacterId, ticks: u32) -> f64 {
        let feet = (0..ticks).map(|_| {
            self.world.step();
            self.feet(id)
        });
        feet.fold(f64::MAX, f64::min)
    }

    #[track_caller]
    pub fn near(&self, found: f64, expected: f64, tolerance: f64) {
        let allowed = tolerance + self.rounding();
        assert!((found - expected).abs() <= allowed, "{found} is not {expected} ± {allowed}");
    }

    #[track_caller]
    pub fn same(&self, found: f64, expected: f64) {
        self.near(found, expected, 0.0);
    }
}

pub fn landings(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Landed { .. })).count()
}

pub fn jumps(events: &[Event]) -> usize {
    events.iter().filter(|event| matches!(event, Event::Jumped { .. })).count()
}
