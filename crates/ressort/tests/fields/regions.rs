//! Wind, drag, vortices and held forces.

use crate::rig::*;
use glam::DVec2;
use rand::RngExt;
use ressort::*;

#[test]
fn a_body_takes_up_the_wind_at_the_rate_of_the_drag() {
    for drag in [0.5, 4.0, 200.0, 1e8] {
        from_above(|rig| {
            let wind =
                RegionDef::wind(rig.rect(-500.0, -50.0, 1000.0, 100.0), rig.vector((100.0, 0.0)));
            rig.world.add_region(RegionDef { drag: Some(drag as f32), ..wind }).unwrap();
            let [inside, outside] = [0.0, 60.0].map(|y| rig.throw((0.0, y), (0.0, 0.0)));
            rig.steps(60);
            let taken = 1.0 - f64::exp(-drag);
            rig.near(rig.speed_of(inside).x, 100.0 * taken, 0.01);
            rig.near(
                rig.place_of(inside).x,
                100.0 * (1.0 - taken / drag),
                0.02 + 20.0 * rig.rounding(),
            );
            assert_eq!(rig.speed_of(outside), DVec2::ZERO);
        });
    }
}

#[test]
fn a_fall_through_drag_ends_at_gravity_over_drag() {
    in_every_frame(|rig| {
        let air =
            rig.world.add_region(RegionDef { drag: Some(9.0), ..RegionDef::default() }).unwrap();
        let drop = rig.throw((0.0, 0.0), (0.0, 0.0));
        rig.steps(120);
        rig.near(rig.speed_of(drop).y, 100.0, 0.01);
        rig.world.remove(air).unwrap();
        rig.steps(60);
        rig.near(rig.speed_of(drop).y, 1000.0, 0.02);
    });
}

#[test]
fn a_vortex_carries_a_body_round_and_keeps_it() {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.add_region(RegionDef::vortex(Shape::circle((50.0, 20.0), 200.0), 2.0)).unwrap();
    let leaf = world.add_particle(ParticleDef::at((150.0, 20.0))).unwrap();
    world.steps(1200);
    let offset = world.particle(leaf).unwrap().position() - Vec2::new(50.0, 20.0);
    assert!(
        world.particle(leaf).unwrap().velocity().distance(offset.perp() * 2.0)
            < 0.01 * offset.length()
    );
    world.steps(1200);
    let later = world.particle(leaf).unwrap().position().distance(Vec2::new(50.0, 20.0));
    assert!(later > 20.0 && (later / offset.length() - 1.0).abs() < 0.02, "{offset} {later}");
}

#[test]
fn a_concave_region_acts_only_within_its_outline_and_on_its_layers() {
    from_above(|rig| {
        let corners =
            [(0.0, 0.0), (100.0, 0.0), (100.0, 30.0), (30.0, 30.0), (30.0, 100.0), (0.0, 100.0)];
        let shape = Some(Shape::polygon(rig.points(&corners)));
        let acceleration = rig.vector((0.0, 60.0));
        rig.world.add_region(RegionDef { shape, acceleration, ..RegionDef::default() }).unwrap();
        let [inside, notch] = [(15.0, 70.0), (70.0, 70.0)].map(|at| rig.throw(at, (0.0, 0.0)));
        let apart = rig
            .world
            .add_particle(ParticleDef { mask: 2, ..rig.mote((15.0, 15.0), (0.0, 0.0)) })
            .unwrap();
        rig.steps(10);
        rig.near(rig.speed_of(inside).y, 10.0, 1e-3);
        assert_eq!([notch, apart].map(|it| rig.speed_of(it)), [DVec2::ZERO; 2]);
    });
}

#[test]
fn held_forces_act_until_they_are_changed() {
    from_above(|rig| {
        let ids = [1.0, 4.0].map(|mass| {
            rig.world
                .add_particle(ParticleDef { mass, ..rig.mote((0.0, 0.0), (0.0, 0.0)) })
                .unwrap()
        });
        let character = rig.add(rig.standing(0.0, 100.0));
        rig.world.set_forces(&ids, &[rig.vector((80.0, 0.0)); 2]).unwrap();
        rig.world.set_force(character, rig.vector((0.0, 30.0 * 20.0))).unwrap();
        rig.steps(60);
        rig.near(rig.place_of(ids[0]).x, 40.0, 0.01 + 5.0 * rig.rounding());
        rig.near(rig.speed_of(ids[1]).x, 20.0, 0.01);
        rig.near(rig.velocity(character).y, 30.0, 0.01);

        rig.world.remove(ids[0]).unwrap();
        let heir = rig.throw((0.0, 0.0), (0.0, 0.0));
        rig.steps(60);
        assert_eq!(rig.speed_of(heir), DVec2::ZERO);
        rig.world.clear_forces();
        rig.steps(60);
        rig.near(rig.speed_of(ids[1]).x, 40.0, 0.01);
    });
}

#[test]
fn an_updraught_lifts_a_particle_from_rest() {
    in_every_frame(|rig| {
        rig.floor(0.0);
        let ball = rig.throw((0.0, -2.0), (0.0, 0.0));
        rig.until(|rig| rig.world.particle(ball).unwrap().is_resting());
        let fan = |rig: &Rig, lift: f64| RegionDef {
            acceleration: rig.vector((0.0, -lift)),
            ..RegionDef::default()
        };
        let id = rig.world.add_region(fan(rig, 800.0)).unwrap();
        rig.steps(30);
        assert!(rig.world.particle(ball).unwrap().is_resting());
        rig.world.redefine_region(id, fan(rig, 1000.0)).unwrap();
        rig.steps(60);
        rig.near(rig.speed_of(ball).y, -100.0, 1.0);
    });
}

#[test]
fn an_agent_wades_through_water_and_a_gale_blows_it_away() {
    let mut world = World::new(WorldDef::default()).unwrap();
    world.add_water(Rect::new(50.0, -500.0, 100.0, 1000.0)).unwrap();
    let agent = world.add_agent(AgentDef::at((0.0, 0.0)).with_goal((200.0, 0.0))).unwrap();
    assert!(world.steps(900).contains(&Event::Arrived { body: agent.into() }));
    world.add_region(RegionDef { wind: Vec2::new(0.0, 5000.0), ..RegionDef::default() }).unwrap();
    world.steps(120);
    assert!(world.particle(agent).unwrap().position().y > 500.0);
}

#[test]
fn among_many_regions_a_body_feels_those_that_hold_it_whatever_has_been_changed() {
    let (mut rng, mut world) = (seeded(1), World::new(WorldDef::default()).unwrap());
    let mut point = |side: f32| Vec2::new(rng.random(), rng.random()) * side;
    let mut region = || {
        let shape = Some(Rect { min: point(500.0), size: point(90.0) + 1.0 }.into());
        RegionDef { shape, acceleration: point(60.0), ..RegionDef::default() }
    };
    let ids = [(); 200].map(|()| world.add_region(region()).unwrap());
    for &[removed, moved, _] in ids.as_chunks().0 {
        world.remove(removed).unwrap();
        world.redefine_region(moved, region()).unwrap();
    }
    let places = [(); 300].map(|()| point(500.0));
    world
        .add_particles(places.map(|at| ParticleDef { solid: false, ..ParticleDef::at(at) }))
        .unwrap();
    let loaded = World::from_snapshot(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    for mut world in [world, loaded] {
        world.step();
        for ((_, particle), at) in world.particles().zip(places) {
            let holds = |def: &&RegionDef| def.shape.as_ref().unwrap().bounds().contains(at);
            let regions = world.regions().map(|(_, def)| def).filter(holds);
            let expected = regions.map(|def| def.acceleration / 60.0).sum();
            assert!(particle.velocity().distance(expected) < 1e-4, "at {at}");
        }
    }
}
