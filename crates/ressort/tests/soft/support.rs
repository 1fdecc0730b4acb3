//! Builds and reads soft things in a rig's pixels.

pub use crate::rig::*;
pub use glam::DVec2;
pub use ressort::*;

impl Rig {
    pub fn mass(&mut self, at: Point, mass: f32) -> ParticleId {
        self.grain(at, 2.0, |def| def.mass = mass)
    }

    pub fn grain(
        &mut self,
        at: Point,
        radius: f64,
        edit: impl FnOnce(&mut ParticleDef),
    ) -> ParticleId {
        let mut def =
            ParticleDef { radius: self.length(radius), ..ParticleDef::at(self.point(at)) };
        edit(&mut def);
        self.world.add_particle(def).unwrap()
    }

    pub fn blob(&mut self, at: Point, velocity: Point) -> SoftId {
        let (position, velocity, radius) =
            (self.point(at), self.vector(velocity), self.length(32.0));
        self.world.add_blob(BlobDef { position, velocity, radius, ..BlobDef::default() }).unwrap()
    }

    pub fn lattice(&mut self, at: Point, points: u32, stiffness: Option<f32>) -> SoftId {
        let (position, points, spacing) = (self.point(at), UVec2::splat(points), self.length(16.0));
        let def = LatticeDef { position, points, spacing, stiffness, ..LatticeDef::default() };
        self.world.add_lattice(def).unwrap()
    }

    pub fn rigid(&mut self, x: f64, y: f64, width: f64, height: f64) -> SoftId {
        self.world.add_shaped(self.rect(x, y, width, height)).unwrap()
    }

    /// A floor at 0, with walls this far to each side.
    pub fn bin(&mut self, half: f64) {
        self.block(-half - 50.0, 0.0, 2.0 * half + 100.0, 50.0);
        self.block(-half - 50.0, -4000.0, 50.0, 4000.0);
        self.block(half, -4000.0, 50.0, 4000.0);
    }

    pub fn at(&self, id: ParticleId) -> DVec2 {
        self.read_point(self.world.particle(id).unwrap().position())
    }

    pub fn speed(&self, id: ParticleId) -> DVec2 {
        self.read_vector(self.world.particle(id).unwrap().velocity())
    }

    pub fn body(&self, id: SoftId) -> SoftBody<'_> {
        self.world.soft_body(id).unwrap()
    }

    pub fn parts(&self, id: SoftId) -> Vec<ParticleId> {
        self.body(id).particles().collect()
    }

    pub fn middle(&self, id: SoftId) -> DVec2 {
        self.read_point(self.body(id).position())
    }

    /// The least and the greatest corner of a body's surface.
    pub fn extent(&self, id: SoftId) -> (DVec2, DVec2) {
        let points = self.body(id).outline().map(|point| self.read_point(point));
        points.fold((DVec2::MAX, DVec2::MIN), |(min, max), it| (min.min(it), max.max(it)))
    }

    pub fn tension(&self, id: LinkId) -> f64 {
        f64::from(self.world.link(id).unwrap().tension() / self.length(1.0))
    }

    /// In pixel units.
    pub fn energy(&self) -> f64 {
        self.world.energy().total() / f64::from(self.length(1.0)).powi(2)
    }

    pub fn all_rest(&self) -> bool {
        self.world.particles().all(|(_, particle)| particle.is_resting())
    }

    /// By brute force: no two edges of any outlines cross, and none is inside out or inside another.
    #[track_caller]
    pub fn assert_untangled(&self) {
        let ring = |body: SoftBody| -> Vec<Vec2> {
            body.outline_particles()
                .iter()
                .map(|&id| self.world.particle(id).unwrap().position())
                .collect()
        };
        let rings: Vec<_> = self.world.soft_bodies().map(|(_, body)| ring(body)).collect();
        let edges =
            rings.iter().flat_map(|it| (0..it.len()).map(|at| (it[at], it[(at + 1) % it.len()])));
        let edges: Vec<_> = edges.collect();
        for (at, &(a, b)) in edges.iter().enumerate() {
            for &(c, d) in edges[..at].iter().filter(|(c, d)| *d != a && *c != b) {
                assert_eq!(geometry::segment_crossing(a, b, c, d), None, "two edges cross");
            }
        }
        for (number, (_, body)) in self.world.soft_bodies().enumerate() {
            assert!(body.area() > 0.0, "a body is inside out");
            let within = |(other, ring): (usize, &Vec<Vec2>)| {
                other != number && ring.iter().all(|&it| body.contains(it))
            };
            assert!(!rings.iter().enumerate().any(within), "a body is inside another");
        }
    }
}

/// For tests that are too long to run in every frame.
pub fn in_three_frames(mut test: impl FnMut(&mut Rig)) {
    in_every_frame(|rig| {
        if ["plain", "far", "metres"].contains(&rig.name) {
            test(rig);
        }
    });
}
