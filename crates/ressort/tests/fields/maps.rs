//! Fields sampled on a grid, and their equilibria.

use crate::mutual::{cloud, world_of};
use crate::rig::*;
use glam::DVec2;
use ressort::*;

fn sampled(rig: &Rig, subject: Option<ParticleId>) -> FieldMap {
    let mut map = FieldMap::new(rig.rect(-300.0, -200.0, 600.0, 400.0), (30, 20)).unwrap();
    map.subject = subject;
    assert_eq!(rig.world.sample_field(&mut map), Ok(true));
    map
}

#[test]
fn samples_follow_the_law_and_two_planets_have_one_saddle() {
    from_above(|rig| {
        let planets = [(DVec2::new(-150.0, 0.0), 4e6), (DVec2::new(150.0, 0.0), 1e6)];
        for (at, strength) in planets {
            rig.attract(rig.planet(at.into(), strength, 0.0));
        }
        let map = sampled(rig, None);
        assert_eq!(map.samples().len(), 600);
        for (place, field) in map.samples() {
            let offsets = planets.map(|(at, strength)| (at - rig.read_point(place), strength));
            let expected: DVec2 =
                offsets.iter().map(|(to, strength)| to * strength / to.length().powi(3)).sum();
            assert!(rig.read_vector(field).distance(expected) < 1e-4 * expected.length());
        }
        let [Equilibrium { position, stable: false }] = *map.equilibria() else {
            panic!("{:?}", map.equilibria())
        };
        rig.near(rig.read_point(position).distance(DVec2::new(50.0, 0.0)), 0.0, 1e-3);

        let mut list = DrawList::default();
        map.draw(&mut list.back);
        assert_eq!((list.back.arrows.len(), list.back.lines.len()), (600, 2));
    });
}

#[test]
fn a_map_is_worked_out_again_only_when_a_source_changes() {
    from_above(|rig| {
        let planet = rig.attract(rig.planet((0.0, 0.0), 1e6, 20.0));
        let probe = rig.throw((100.0, 0.0), (0.0, 100.0));
        let mut map = sampled(rig, Some(probe));
        rig.steps(10);
        assert_eq!(rig.world.sample_field(&mut map), Ok(false));
        rig.world.redefine_attractor(planet, rig.planet((5.0, 0.0), 1e6, 20.0)).unwrap();
        assert_eq!(rig.world.sample_field(&mut map), Ok(true));
        rig.world
            .add_region(RegionDef { wind: rig.vector((0.0, 7.0)), ..RegionDef::default() })
            .unwrap();
        assert_eq!(rig.world.sample_field(&mut map), Ok(true));
        assert_eq!(rig.world.sample_field(&mut map), Ok(false));
        rig.near(
            rig.read_vector(map.at(rig.point((105.0, 0.0)))).distance(DVec2::new(-100.0, 7.0)),
            0.0,
            0.01,
        );
    });
}

#[test]
fn many_bodies_are_mapped_by_their_clumps() {
    let (world, _) = world_of(&cloud("disc", 5000), MutualGravity::new(2.0));
    let mut map = FieldMap::new(Rect::from_centre((0.0, 0.0), (4000.0, 4000.0)), (8, 8)).unwrap();
    world.sample_field(&mut map).unwrap();
    assert!((map.at((20_000.0, 0.0)).x / (-1e4 / 4e8) - 1.0).abs() < 0.01);
    assert!(FieldMap::new(map.area(), (0, 600)).is_err());
}
