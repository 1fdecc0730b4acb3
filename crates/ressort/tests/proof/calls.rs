//! Random calls, drawn from all that can change a world.

use crate::dice::Dice;
use ressort::*;

/// What a call made, if it made anything. `None` if the world has nothing to call it on.
pub type Outcome = Option<Result<Option<Handle>>>;

fn made(result: Result<impl Into<Handle>>) -> Outcome {
    Some(result.map(|id| Some(id.into())))
}

fn done<T>(result: Result<T>) -> Outcome {
    Some(result.map(|_| None))
}

/// A walled room with some ledges, ramps, coins and water.
pub fn arena(gravity: bool) -> World {
    let gravity = (0.0, if gravity { 900.0 } else { 0.0 });
    let mut world = World::new(WorldDef::with_gravity(gravity)).unwrap();
    let mut rows = vec![format!("#{}#", ".".repeat(18)); 20];
    rows[9] = r"#..---....H...../\.#".into();
    (rows[0], rows[19]) = ("#".repeat(20), "#".repeat(20));
    let map = TileMapDef::from_text(&rows, (16.0, 16.0)).unwrap();
    let map = world.add_tiles(TileMapDef { origin: Vec2::splat(-160.0), ..map }).unwrap();
    world.set_tile_kind(map, 6, TileKind { separate: true, ..Role::Zone.into() }).unwrap();
    world.flood_tiles(map, 7, Water::default()).unwrap();
    (1..9).for_each(|x| world.set_tile(map, (x, 18), 6 + x % 5 / 2).unwrap());
    world
}

pub fn any(world: &mut World, dice: &mut Dice) -> Outcome {
    [terrain, bodies, bodies, soft, fields, agents, remove][dice.below(7)](world, dice)
}

fn body(world: &World, dice: &mut Dice) -> Option<Body> {
    match dice.chance(0.4) {
        true => dice.one(world.characters()).map(Body::from),
        false => dice.one(world.particles()).map(Body::from),
    }
}

fn terrain(world: &mut World, dice: &mut Dice) -> Outcome {
    let map = dice.one(world.tile_maps())?;
    let (solid, zone) = (dice.one(world.solids()), dice.one(world.zones()));
    match dice.below(14) {
        0 => made(world.add_solid(SolidDef {
            one_way: dice.chance(0.3),
            surface: dice.surface(),
            motion: dice.motion(),
            color: dice.color(),
            ..dice.shape().into()
        })),
        1 => made(world.add_zone(ZoneDef { ladder: dice.chance(0.2), ..dice.shape().into() })),
        2 => done(world.set_motion(solid?, dice.motion())),
        3 => done(world.teleport_solid(solid?, dice.point())),
        4 => done(world.teleport_zone(zone?, dice.point())),
        5 => done(world.set_surface(solid?, dice.surface())),
        6 => {
            let role = dice.pick([Role::Solid, Role::OneWay, Role::Zone, Role::Empty])?;
            let kind = TileKind { surface: dice.surface(), color: dice.color(), ..role.into() };
            done(world.set_tile_kind(map, 8, kind))
        }
        7 if dice.chance(0.3) => {
            let edge = dice.pick([Edge::Block, Edge::Wrap, Edge::Leave])?;
            let size = Vec2::new(dice.number(200.0, 300.0), dice.number(200.0, 300.0));
            let room = Room::new(Rect::from_centre(Vec2::ZERO, size), edge);
            done(
                world
                    .set_room(room)
                    .and_then(|()| world.set_room(dice.chance(0.7).then_some(room))),
            )
        }
        8 if dice.chance(0.3) => done(world.set_gravity(dice.vector(900.0))),
        9 if dice.chance(0.2) => {
            let size = (dice.number(8.0, 24.0), dice.number(8.0, 24.0));
            let map = TileMapDef::from_rows(&[[1, 0, 1], [0, 1, 1]], size);
            made(world.add_tiles(TileMapDef { origin: dice.point(), ..map }))
        }
        _ => {
            let cell = (1 + dice.below(18) as i32, 1 + dice.below(18) as i32);
            done(world.set_tile(map, cell, dice.pick([0, 0, 0, 0, 1, 2, 4, 6, 7, 8])?))
        }
    }
}

fn bodies(world: &mut World, dice: &mut Dice) -> Outcome {
    let (character, particle) = (dice.one(world.characters()), dice.one(world.particles()));
    let body = body(world, dice);
    match dice.below(15) {
        0 => made(world.add_character(dice.character())),
        1 => made(world.add_particle(dice.particle())),
        2 => done(world.add_particles([(); 5].map(|()| dice.particle()))),
        3 => done(world.set_velocity(body?, dice.vector(400.0))),
        4 => done(world.teleport(body?, dice.point())),
        5 => done(world.move_character(character?, dice.vector(30.0))),
        6 => done(world.drop_through(character?)),
        7 => done(world.redefine_character(character?, dice.character())),
        8 => done(world.redefine_particle(particle?, dice.particle())),
        9 => done(world.apply_impulse(particle?, dice.vector(300.0))),
        10 if dice.chance(0.2) && world.particles().len() < 60 => {
            let particle = ParticleDef { velocity: dice.vector(99.0), ..ParticleDef::default() };
            made(world.add_emitter(dice.emitter(), particle))
        }
        11 => {
            world.set_sleeping(dice.chance(0.9));
            done(Ok(()))
        }
        _ => {
            let (character, Vec2 { x, y }) = (character?, dice.vector(1.0));
            let (jump, dash) = (dice.chance(0.4), dice.chance(0.1));
            done(world.set_input(character, Input { x, y, jump, dash }))
        }
    }
}

fn anchor(world: &World, dice: &mut Dice) -> Option<Anchor> {
    Some(match dice.below(5) {
        0 => Anchor::Point(dice.point()),
        1 => Anchor::Solid(dice.one(world.solids())?, dice.vector(5.0)),
        2 => Anchor::Character(dice.one(world.characters())?, dice.vector(5.0)),
        _ => dice.one(world.particles())?.into(),
    })
}

fn soft(world: &mut World, dice: &mut Dice) -> Outcome {
    let (particle, link) = (dice.one(world.particles()), dice.one(world.links()));
    let soft = dice.one(world.soft_bodies());
    match dice.below(15) {
        0 | 1 => made(world.add_link(particle?, anchor(world, dice)?, dice.link())),
        2 => made(world.pin(particle?)),
        3 => done(world.redefine_link(link?, dice.link())),
        4 => done(world.cut(dice.point(), dice.point())),
        5 => done(world.grab(dice.point(), dice.number(10.0, 80.0))),
        6 => done(world.drag(link?, dice.point())),
        7 => done(world.set_stiffness(soft?, dice.number(100.0, 1e4))),
        8 => {
            let (soft, x) = (soft?, dice.number(-1.0, 1.0));
            let [jump, stick, limp] = [(); 3].map(|()| dice.chance(0.3));
            done(world.set_blob_input(soft, BlobInput { x, jump, stick, limp }))
        }
        _ if world.particles().len() > 150 => None,
        9 => made(world.add_rope(anchor(world, dice)?, dice.point(), dice.rope())),
        10 => made(world.add_bridge(dice.point(), dice.point(), dice.rope())),
        11 => made(world.add_cloth(ClothDef {
            position: dice.point(),
            points: UVec2::new(dice.count(3, 6), dice.count(3, 6)),
            spacing: dice.number(5.0, 10.0),
            strength: dice.maybe(5e3, 5e4),
            matter: dice.matter(),
            ..ClothDef::default()
        })),
        12 => made(world.add_lattice(LatticeDef {
            position: dice.point(),
            points: UVec2::new(dice.count(2, 4), dice.count(2, 4)),
            spacing: dice.number(8.0, 16.0),
            stiffness: dice.maybe(1e3, 1e5),
            strength: dice.maybe(1e4, 1e5),
            matter: dice.matter(),
            ..LatticeDef::default()
        })),
        13 => made(world.add_blob(BlobDef {
            position: dice.point(),
            velocity: dice.vector(200.0),
            radius: dice.number(12.0, 30.0),
            points: dice.count(8, 16),
            stiffness: dice.maybe(1e2, 1e4),
            matter: dice.matter(),
            ..BlobDef::default()
        })),
        _ => made(world.add_shaped(ShapedDef {
            stiffness: dice.maybe(1e2, 1e4),
            matter: dice.matter(),
            ..dice.polygon().into()
        })),
    }
}

fn fields(world: &mut World, dice: &mut Dice) -> Outcome {
    let (attractor, region) = (dice.one(world.attractors()), dice.one(world.regions()));
    let (particle, zone) = (dice.one(world.particles()), dice.one(world.zones()));
    match dice.below(24) {
        0 => made(world.add_attractor(dice.attractor())),
        1 => done(world.redefine_attractor(attractor?, dice.attractor())),
        2 => made(world.add_region(dice.region())),
        3 => done(world.redefine_region(region?, dice.region())),
        4 => {
            let Water { density, drag, current } = dice.water();
            made(world.add_water(WaterDef { density, drag, current, ..dice.filled_shape().into() }))
        }
        5 => done(world.set_water(Zone::Shape(zone?), dice.chance(0.7).then(|| dice.water()))),
        6 => done(world.set_force(body(world, dice)?, dice.vector(500.0))),
        7 => done(world.set_gravitational_mass(particle?, dice.maybe(0.0, 100.0))),
        8 => done(world.set_mutual_gravity(dice.chance(0.4).then(|| MutualGravity {
            strength: dice.number(10.0, 1e4),
            softening: dice.maybe(1.0, 5.0),
            merge: dice.chance(0.5),
            ..MutualGravity::default()
        }))),
        9 => {
            world.clear_forces();
            done(Ok(()))
        }
        10 => done(world.predict(dice.particle(), 3)),
        11 => done(world.cast_ray(dice.point(), dice.point())),
        12 => done(world.cast_shape(&dice.shape(), dice.vector(99.0), Filter::default())),
        13 => done(world.query_shape(&dice.shape(), Filter::default())),
        14 => done(world.query_particles(dice.rect(99.0))),
        15 => done(world.aim(ParticleDef::default(), dice.point(), dice.number(50.0, 600.0))),
        _ => None,
    }
}

fn behaviour(world: &World, dice: &mut Dice) -> Behaviour {
    let target = |dice: &mut Dice| match body(world, dice).filter(|_| dice.chance(0.5)) {
        Some(body) => Target::Body(body),
        None => Target::Point(dice.point()),
    };
    match dice.below(10) {
        0 => Behaviour::Seek(target(dice)),
        1 => Behaviour::Arrive(target(dice)),
        2 => Behaviour::Pursue(target(dice)),
        3 => Behaviour::Evade { from: target(dice), radius: dice.maybe(20.0, 90.0) },
        4 => Behaviour::Follow { leader: target(dice), offset: dice.vector(20.0) },
        5 => Behaviour::FollowPath { points: dice.points(3), looped: dice.chance(0.5) },
        6 => Behaviour::AvoidObstacles { seconds: dice.number(0.2, 1.0) },
        7 => Behaviour::Separate { radius: dice.number(10.0, 40.0) },
        8 => Behaviour::Cruise(dice.vector(50.0)),
        _ => Behaviour::Wander { seed: 3 },
    }
}

fn agents(world: &mut World, dice: &mut Dice) -> Outcome {
    let (agent, group) = (dice.one(world.agents()), dice.one(world.groups()));
    let flock = dice.one(world.flocks());
    let mind = |dice: &mut Dice| AgentDef {
        radius: dice.number(3.0, 8.0),
        max_speed: dice.maybe(30.0, 120.0),
        max_acceleration: dice.maybe(100.0, 900.0),
        goal: (group.is_none() || dice.chance(0.3)).then(|| dice.point()),
        group,
        time_gap: dice.number(0.1, 1.0),
        patience: dice.number(0.2, 3.0),
        ..AgentDef::default()
    };
    match dice.below(14) {
        0..=2 => made(world.add_agent(AgentDef { position: dice.point(), ..mind(dice) })),
        3 => {
            let (body, def) = (body(world, dice)?, mind(dice));
            // The radius is the body's own, and this one is not read.
            done(world.set_agent(body, Some(def).filter(|def| def.radius.is_finite())?))
        }
        4 => done(world.release_agent(agent?)),
        5 => done(world.set_goal(agent?, dice.point())),
        6 => {
            let (agent, behaviour) = (agent?, behaviour(world, dice));
            done(
                world
                    .set_behaviours(agent, [Weighted { behaviour, weight: dice.number(0.1, 2.0) }]),
            )
        }
        7 => made(world.add_group(GroupDef {
            goal: dice.chance(0.5).then(|| dice.point()),
            exits: vec![dice.rect(40.0)],
            remove_on_arrival: dice.chance(0.5),
            color: dice.color(),
        })),
        8 => done(world.set_group_goal(group?, dice.point())),
        9 if world.particles().len() < 150 => {
            let velocities = [(); 6].map(|()| dice.vector(80.0));
            made(world.add_flock(dice.flock(), &dice.points(6), &velocities))
        }
        10 => done(world.redefine_flock(flock?, dice.flock())),
        11 => {
            let (flock, subject) = (flock?, Subject::Body(body(world, dice)?));
            let (weight, radius) = (dice.number(-3.0, 3.0), dice.number(20.0, 90.0));
            done(world.set_reactions(flock, [Reaction { subject, weight, radius }]))
        }
        12 => done(world.shortest_path(dice.point(), dice.point(), dice.number(2.0, 8.0))),
        _ => done(world.way_to_goal(group?, dice.point(), dice.number(2.0, 8.0))),
    }
}

fn remove(world: &mut World, dice: &mut Dice) -> Outcome {
    let handle: Handle = match dice.below(16) {
        0 => dice.one(world.tile_maps().skip(1))?.into(),
        1 => dice.one(world.solids())?.into(),
        2 => dice.one(world.zones())?.into(),
        3 => dice.one(world.links())?.into(),
        4 => dice.one(world.soft_bodies())?.into(),
        5 => dice.one(world.attractors())?.into(),
        6 => dice.one(world.regions())?.into(),
        7 => dice.one(world.groups())?.into(),
        8 => dice.one(world.flocks())?.into(),
        9 => dice.one(world.emitters())?.into(),
        10..=12 => body(world, dice)?.into(),
        _ => return None,
    };
    done(world.remove(handle))
}
