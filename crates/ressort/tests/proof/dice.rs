//! Random values for a world of about 300×300 pixels, with some that are extreme or illegal.

use rand::{RngExt, SeedableRng};
use ressort::*;
use std::backtrace::Backtrace;

const EXTREME: [f32; 12] = [0.0, -0.0, 1e-30, 1e-9, 1e-4, -1.0, 1e4, 1e6, 9e8, 1e9, -1e9, 3e38];

pub struct Dice {
    rng: rand_pcg::Pcg64,
    /// The chance that a number is extreme, or not finite.
    wildness: f64,
    /// Where a number that is not finite was given.
    pub poisoned: Option<Backtrace>,
}

impl Dice {
    pub fn new(seed: u64, wildness: f64) -> Self {
        Self { rng: rand_pcg::Pcg64::seed_from_u64(seed), wildness, poisoned: None }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count as u32) as usize
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.rng.random_bool(chance)
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// The handle of one of these.
    pub fn one<I, T>(&mut self, all: impl Iterator<Item = (I, T)>) -> Option<I> {
        self.pick(all.map(|(id, _)| id))
    }

    pub fn number(&mut self, least: f32, most: f32) -> f32 {
        if !self.chance(self.wildness) {
            self.rng.random_range(least..most)
        } else if self.chance(0.75) {
            EXTREME[self.below(EXTREME.len())]
        } else {
            self.poisoned = Some(Backtrace::capture());
            [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][self.below(3)]
        }
    }

    pub fn maybe(&mut self, least: f32, most: f32) -> Option<f32> {
        self.chance(0.5).then(|| self.number(least, most))
    }

    pub fn count(&mut self, least: u32, most: u32) -> u32 {
        match self.chance(self.wildness) {
            true => [0, 1, 2, 1_000_000_000, u32::MAX][self.below(5)],
            false => self.rng.random_range(least..most),
        }
    }

    pub fn vector(&mut self, most: f32) -> Vec2 {
        Vec2::new(self.number(-most, most), self.number(-most, most))
    }

    pub fn point(&mut self) -> Vec2 {
        self.vector(130.0)
    }

    pub fn points(&mut self, count: usize) -> Vec<Vec2> {
        (0..count).map(|_| self.point()).collect()
    }

    pub fn color(&mut self) -> Option<Color> {
        self.chance(0.5).then(|| Color(self.rng.random()))
    }

    pub fn rect(&mut self, most: f32) -> Rect {
        Rect { min: self.point(), size: Vec2::new(self.number(6.0, most), self.number(6.0, most)) }
    }

    /// A box or a disc.
    pub fn plain_shape(&mut self, most: f32) -> Shape {
        match self.chance(0.6) {
            true => self.rect(most).into(),
            false => Shape::circle(self.point(), self.number(3.0, most / 2.0)),
        }
    }

    pub fn polygon(&mut self) -> Shape {
        let (centre, corners) = (self.point(), 3 + self.below(4));
        let turn = std::f32::consts::TAU / corners as f32;
        let corner = |at| centre + Vec2::from_angle(at as f32 * turn) * self.number(12.0, 30.0);
        Shape::polygon((0..corners).map(corner).collect::<Vec<_>>())
    }

    pub fn filled_shape(&mut self) -> Shape {
        if self.chance(0.3) { self.polygon() } else { self.plain_shape(90.0) }
    }

    pub fn shape(&mut self) -> Shape {
        match self.below(5) {
            0 => Shape::segment(self.point(), self.point()),
            1 => Shape::chain(self.points(3)),
            2 => self.polygon(),
            _ => self.plain_shape(50.0),
        }
    }

    pub fn surface(&mut self) -> Surface {
        let (friction, bounce) = (self.number(0.0, 2.0), self.number(0.0, 1.0));
        Surface { friction, bounce, speed: self.number(-50.0, 50.0) }
    }

    pub fn motion(&mut self) -> Motion {
        match self.below(5) {
            0 => Motion::Velocity(self.vector(30.0)),
            1 => Motion::Target { position: self.point(), speed: self.maybe(10.0, 200.0) },
            2 => Motion::Waypoints {
                points: self.points(3),
                speed: self.number(20.0, 200.0),
                pause: self.number(0.0, 0.2),
                repeat: [Repeat::Loop, Repeat::Reverse, Repeat::Stop][self.below(3)],
            },
            _ => Motion::Still,
        }
    }

    pub fn character(&mut self) -> CharacterDef {
        let controller = match self.below(3) {
            0 => None,
            1 => Some(Controller::from(TopDown {
                speed: self.maybe(20.0, 200.0),
                acceleration: self.maybe(100.0, 2000.0),
                corner_ease: self.maybe(0.0, 6.0),
                eight_way: self.chance(0.5),
            })),
            _ => Some(Controller::from(Platformer {
                run_speed: self.maybe(50.0, 200.0),
                jump_height: self.maybe(20.0, 80.0),
                jump_time: self.maybe(0.2, 0.5),
                dash_speed: self.maybe(200.0, 500.0),
                corner_correction: self.maybe(0.0, 6.0),
                wall_jump_reach: self.maybe(0.0, 6.0),
                wall_jump: self.chance(0.5),
                ..Platformer::default()
            })),
        };
        CharacterDef {
            controller,
            velocity: self.vector(200.0),
            gravity_scale: self.number(0.5, 1.5),
            step_height: self.maybe(0.0, 5.0),
            mass: self.number(1.0, 50.0),
            density: self.number(0.2, 2.0),
            solid: self.chance(0.1),
            pushable: self.chance(0.05),
            feels_fields: self.chance(0.5),
            response: [Response::Slide, Response::Slide, Response::Bounce][self.below(3)],
            color: self.color(),
            ..self.plain_shape(20.0).into()
        }
    }

    pub fn particle(&mut self) -> ParticleDef {
        ParticleDef {
            velocity: self.vector(200.0),
            radius: self.number(1.0, 8.0),
            mass: self.number(0.1, 10.0),
            bounce: self.number(0.0, 0.9),
            friction: self.number(0.0, 1.0),
            drag: self.number(0.0, 3.0),
            gravity_scale: self.number(0.5, 1.5),
            solid: self.chance(0.7),
            report_impacts: self.chance(0.5),
            color: self.color(),
            ..ParticleDef::at(self.point())
        }
    }

    pub fn link(&mut self) -> LinkDef {
        LinkDef {
            kind: [LinkKind::Rod, LinkKind::Rope, LinkKind::Strut][self.below(3)],
            stiffness: self.maybe(10.0, 1e4),
            damping: self.number(0.0, 5.0),
            length: self.maybe(10.0, 80.0),
            strength: self.maybe(1e3, 1e5),
            yield_force: self.maybe(1e3, 1e5),
            solid: self.chance(0.2),
            color: self.color(),
        }
    }

    pub fn matter(&mut self) -> Matter {
        Matter {
            mass: self.number(0.2, 5.0),
            radius: self.maybe(1.0, 3.0),
            friction: self.number(0.0, 1.0),
            drag: self.number(0.0, 1.0),
            color: self.color(),
            ..Matter::default()
        }
    }

    pub fn rope(&mut self) -> RopeDef {
        RopeDef {
            links: self.count(3, 12),
            stiffness: self.maybe(1e3, 1e5),
            strength: self.maybe(1e4, 1e5),
            max_bend: self.maybe(20.0, 90.0),
            matter: self.matter(),
            ..RopeDef::default()
        }
    }

    pub fn attractor(&mut self) -> AttractorDef {
        AttractorDef {
            radius: self.number(0.0, 20.0),
            crash: [Crash::Stop, Crash::Bounce, Crash::Remove][self.below(3)],
            velocity: self.vector(10.0),
            orbit: self.maybe(1.0, 5.0).map(|period| Orbit { centre: self.point(), period }),
            color: self.color(),
            ..AttractorDef::new(self.point(), self.number(-1e5, 1e6))
        }
    }

    pub fn region(&mut self) -> RegionDef {
        RegionDef {
            shape: self.chance(0.8).then(|| self.filled_shape()),
            wind: self.vector(100.0),
            spin: self.number(-2.0, 2.0),
            drag: self.maybe(0.0, 3.0),
            acceleration: self.vector(300.0),
            color: self.color(),
            ..RegionDef::default()
        }
    }

    pub fn water(&mut self) -> Water {
        let (density, drag) = (self.number(0.01, 2.0), self.number(0.0, 4.0));
        Water { density, drag, current: self.vector(40.0) }
    }

    pub fn emitter(&mut self) -> EmitterDef {
        EmitterDef {
            position: self.point(),
            velocity: self.vector(40.0),
            // The rate stays tame, since millions of particles are legal.
            rate: self.rng.random_range(5.0..60.0),
            lifetime: self.number(0.1, 0.6),
            spread: self.number(0.0, 360.0),
            speed_spread: self.number(0.0, 1.0),
            solid: self.chance(0.5),
            seed: self.rng.random(),
        }
    }

    pub fn flock(&mut self) -> FlockDef {
        FlockDef {
            radius: self.number(20.0, 60.0),
            field_of_view: self.number(90.0, 360.0),
            alignment: self.number(0.0, 2.0),
            cohesion: self.number(0.0, 2.0),
            separation: self.number(0.0, 2.0),
            max_speed: self.maybe(80.0, 150.0),
            max_acceleration: self.maybe(100.0, 500.0),
            color: self.color(),
            ..FlockDef::default()
        }
    }
}
