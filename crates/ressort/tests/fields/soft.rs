//! Soft bodies in water and in wind, and springs in a field map.

use crate::rig::*;
use crate::water::splash;
use glam::DVec2;
use rand::RngExt;
use ressort::*;

impl Rig {
    fn soft(&self, id: SoftId) -> SoftBody<'_> {
        self.world.soft_body(id).unwrap()
    }

    /// Adds a body twice: once to measure it, and then with the mass for this density.
    fn of_density(
        &mut self,
        density: f32,
        add: impl Fn(&mut World, Matter) -> Result<SoftId>,
    ) -> SoftId {
        let mut trial = self.fork();
        let id = add(&mut trial.world, Matter::default()).unwrap();
        let mass = density * trial.soft(id).area() / trial.soft(id).mass();
        add(&mut self.world, Matter { mass, ..Matter::default() }).unwrap()
    }

    fn blob(&mut self, at: Point, density: f32) -> SoftId {
        let (position, radius) = (self.point(at), self.length(16.0));
        self.of_density(density, |world, matter| {
            world.add_blob(BlobDef { position, radius, matter, ..BlobDef::default() })
        })
    }

    fn underside(&self, id: SoftId) -> f64 {
        self.soft(id).outline().map(|at| self.read_point(at).y).fold(f64::MIN, f64::max)
    }

    /// The share of its outline below y = 0, by Green's theorem on a fine polygon.
    fn share_under(&self, id: SoftId) -> f64 {
        let ring: Vec<_> = self.soft(id).outline().map(|at| self.read_point(at)).collect();
        let edges = ring.iter().zip(ring.iter().cycle().skip(1));
        let strips = edges.flat_map(|(a, b)| {
            (0..200).map(move |n| (a.lerp(*b, (f64::from(n) + 0.5) / 200.0).y, b.x - a.x))
        });
        let (under, all) = strips
            .fold((0.0, 0.0), |(under, all), (y, dx)| (under + y.max(0.0) * dx, all + y * dx));
        under / all
    }
}

#[test]
fn dropped_blobs_come_out_slower_and_settle_by_their_density() {
    for density in [0.05, 0.5, 2.0] {
        in_every_frame(|rig| {
            rig.sea();
            let id = rig.blob((0.0, -216.0), density);
            splash(rig, density, |rig| {
                (rig.underside(id), rig.read_vector(rig.soft(id).velocity()).y)
            });
            rig.near(rig.share_under(id), f64::from(density).min(1.0), 2e-3);
        });
    }
}

#[test]
fn a_plank_dropped_on_end_falls_flat_and_lies_still() {
    for density in [0.002, 0.03, 0.1, 0.5] {
        in_every_frame(|rig| {
            rig.sea();
            let shape = Shape::from(rig.rect(-6.0, -100.0, 12.0, 80.0))
                .rotated(0.2, rig.point((0.0, -60.0)));
            let id = rig.of_density(density, |world, matter| {
                world.add_shaped(ShapedDef { matter, ..shape.clone().into() })
            });
            rig.steps(900);
            let top =
                rig.soft(id).outline().map(|at| rig.read_point(at).y).fold(f64::MAX, f64::min);
            assert!(rig.underside(id) - top < 16.0, "{density}: {top} to {}", rig.underside(id));
            rig.near(rig.share_under(id), density.into(), 2e-3);
            rig.soft(id).particles().for_each(|it| {
                rig.near(rig.speed_of(it).length(), 0.0, 0.5 + 60.0 * rig.rounding())
            });
        });
    }
}

#[test]
fn no_soft_body_of_any_shape_or_weight_is_thrown_higher_than_it_was_dropped() {
    let mut rng = seeded(8);
    for rate in [20.0, 60.0] {
        in_every_frame_at(rate, 900.0, |rig| {
            rig.sea();
            let bodies: Vec<_> = (0..8)
                .map(|place| {
                    let (x, density) = (
                        f64::from(place) * 240.0 - 840.0,
                        10f32.powf(rng.random_range(-3.5..-0.1)),
                    );
                    let size = [(); 2].map(|()| rng.random_range(4.0..90.0));
                    let shape = Shape::from(rig.rect(x, -200.0, size[0], size[1]))
                        .rotated(rng.random_range(0.0..3.0), rig.point((x, -200.0)));
                    let stiff = |world: &mut World, matter| {
                        world.add_shaped(ShapedDef {
                            matter: Matter { solid: false, ..matter },
                            ..shape.clone().into()
                        })
                    };
                    (
                        if place % 4 == 0 {
                            rig.blob((x, -200.0), density)
                        } else {
                            rig.of_density(density, stiff)
                        },
                        density,
                        size,
                    )
                })
                .collect();
            rig.steps(rate as u32);
            for _ in 0..14 * rate as u32 {
                rig.world.step();
                assert!(
                    bodies.iter().all(|it| rig.read_point(rig.soft(it.0).position()).y > -150.0)
                );
            }
            for (id, density, size) in bodies {
                let fastest = rig
                    .soft(id)
                    .particles()
                    .map(|it| rig.speed_of(it).length())
                    .fold(0.0, f64::max);
                assert!(fastest < 3.0, "{size:?} of density {density} still moves at {fastest}");
            }
        });
    }
}

#[test]
fn a_sunken_blob_sleeps_and_still_heeds_changes_to_the_water() {
    in_every_frame(|rig| {
        let sea = Zone::Shape(rig.sea());
        rig.floor(100.0);
        let id = rig.blob((0.0, 20.0), 2.0);
        rig.steps(400);
        rig.near(rig.underside(id), 100.0, 0.5);
        assert!(rig.soft(id).is_resting());
        let lying = rig.read_point(rig.soft(id).position());
        rig.steps(60);
        rig.near(rig.read_point(rig.soft(id).position()).distance(lying), 0.0, 0.2);
        rig.world.set_water(sea, Water { density: 4.0, ..Water::default() }).unwrap();
        rig.steps(600);
        rig.near(rig.share_under(id), 0.5, 0.01);
        rig.world.set_water(sea, None).unwrap();
        rig.steps(120);
        rig.near(rig.underside(id), 100.0, 5.0);
    });
}

#[test]
fn wind_leans_a_rope_by_the_ratio_of_its_push_to_the_weight() {
    in_every_frame(|rig| {
        let def = RopeDef { loose_end: true, ..RopeDef::default() };
        let rope = rig.world.add_rope(rig.point((0.0, 0.0)), rig.point((0.0, 100.0)), def).unwrap();
        rig.steps(300);
        let wind =
            RegionDef { wind: rig.vector((150.0, 0.0)), drag: Some(3.0), ..RegionDef::default() };
        let wind = rig.world.add_region(wind).unwrap();
        rig.steps(400);
        let end = rig.soft(rope).particles().last().unwrap();
        rig.near(rig.place_of(end).x / rig.place_of(end).y, 0.5, 0.01);
        rig.near(rig.speed_of(end).length(), 0.0, 1.0);
        rig.world
            .redefine_region(wind, RegionDef { drag: Some(3.0), ..RegionDef::default() })
            .unwrap();
        rig.steps(400);
        rig.near(rig.place_of(end).x, 0.0, 1.0);
    });
}

#[test]
fn a_force_stretches_a_spring_that_had_gone_to_sleep() {
    in_every_frame(|rig| {
        let bob = rig.throw((0.0, 100.0), (0.0, 0.0));
        rig.world
            .add_link(
                bob,
                rig.point((0.0, 0.0)),
                LinkDef { damping: 10.0, ..LinkDef::spring(90.0) },
            )
            .unwrap();
        rig.steps(400);
        for (force, depth) in [(450.0, 115.0), (0.0, 110.0), (9.0, 110.1), (0.0, 110.0)] {
            rig.world.set_force(bob, rig.vector((0.0, force))).unwrap();
            rig.steps(400);
            rig.near(rig.place_of(bob).y, depth, 0.06);
        }
    });
}

#[test]
fn a_blob_orbits_as_one_and_its_points_do_not_merge() {
    from_above(|rig| {
        rig.attract(rig.planet((0.0, 0.0), 8e6, 10.0));
        rig.world
            .set_mutual_gravity(MutualGravity { merge: true, ..MutualGravity::new(0.0) })
            .unwrap();
        let id = rig.blob((200.0, 0.0), 1.0);
        let points: Vec<_> = rig.soft(id).particles().collect();
        points.into_iter().for_each(|it| rig.launch(it, (0.0, 200.0)));
        assert_eq!(rig.steps(377), []);
        rig.near(
            rig.read_point(rig.soft(id).position()).distance(DVec2::new(200.0, 0.0)),
            0.0,
            15.0,
        );
    });
}

#[test]
fn a_mass_between_squeezed_springs_has_two_stable_places_and_three_unstable() {
    from_above(|rig| {
        let bob = rig
            .world
            .add_particle(ParticleDef { mass: 2.0, ..rig.mote((10.0, 30.0), (0.0, 0.0)) })
            .unwrap();
        let spring =
            LinkDef { length: Some(rig.length(100.0)), damping: 3.0, ..LinkDef::spring(20.0) };
        for x in [-80.0, 80.0] {
            rig.world.add_link(bob, rig.point((x, 0.0)), spring).unwrap();
        }
        let mut map = FieldMap::new(rig.rect(-150.0, -100.0, 300.0, 200.0), (30, 20)).unwrap();
        map.subject = Some(bob);
        rig.world.sample_field(&mut map).unwrap();
        rig.near(
            rig.read_vector(map.at(rig.point((0.0, 150.0)))).y,
            -2.0 * 10.0 * 70.0 * 150.0 / 170.0,
            0.1,
        );
        let mut found: Vec<_> = map
            .equilibria()
            .iter()
            .map(|it| (rig.read_point(it.position).round().as_ivec2().to_array(), it.stable))
            .collect();
        found.sort_unstable();
        assert_eq!(
            found,
            [
                ([-100, 0], false),
                ([0, -60], true),
                ([0, 0], false),
                ([0, 60], true),
                ([100, 0], false)
            ]
        );
        rig.steps(900);
        assert_eq!(rig.world.sample_field(&mut map), Ok(false));
        rig.near(rig.place_of(bob).distance(DVec2::new(0.0, 60.0)), 0.0, 0.5);
    });
}
