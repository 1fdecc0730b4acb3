//! Carries poses from the bodies' stores to steering, and its decisions back.

use crate::character::{Character, Characters, Input};
use crate::draw::{Color, DrawList};
use crate::geometry::Bounds;
use crate::handle::{Body, CharacterId, ParticleId};
use crate::particle::Particles;
use crate::report::Bend;
use crate::spatial::Wrap;
use crate::steering::{Bodies, Driven, Pose, Scenery, wrap_of};
use crate::world::{State, World};
use glam::Vec2;

/// The boids of a larger flock are drawn as plain discs.
const MOST_NOSES: usize = 4096;

pub(super) struct Stores<'a> {
    pub characters: &'a Characters,
    pub particles: &'a Particles,
}

impl Stores<'_> {
    /// Where a body's last tick began.
    pub fn previous(&self, body: Body) -> Option<Vec2> {
        Some(match body {
            Body::Character(id) => {
                self.characters.all()[self.characters.index_of(id).ok()?].blended_position(0.0)
            }
            Body::Particle(id) => self.particles.at(self.particles.index_of(id).ok()?).previous(),
        })
    }
}

impl Bodies for Stores<'_> {
    #[inline(always)]
    fn pose(&self, body: Body) -> Option<Pose> {
        Some(match body {
            Body::Character(id) => {
                pose_of(&self.characters.all()[self.characters.index_of(id).ok()?])
            }
            Body::Particle(id) => self.pose_in_seat(self.seat(id)?),
        })
    }

    #[inline(always)]
    fn seat(&self, id: ParticleId) -> Option<u32> {
        Some(self.particles.index_of(id).ok()? as u32)
    }

    #[inline(always)]
    fn pose_in_seat(&self, seat: u32) -> Pose {
        let particle = self.particles.at(seat as usize);
        Pose { position: particle.position(), velocity: particle.velocity() }
    }

    fn read_seats<T>(&self, seats: &[u32], to: &mut [T], make: impl Fn(Vec2, Vec2) -> T) {
        self.particles.read_motions(seats, to, make);
    }

    #[inline(always)]
    fn is_solid(&self, seat: u32) -> bool {
        self.particles.at(seat as usize).is_solid()
    }

    fn blocks_others(&self, body: Body) -> bool {
        let Self { characters, .. } = self;
        match body {
            Body::Character(id) => {
                characters.index_of(id).is_ok_and(|at| characters.all()[at].is_solid())
            }
            Body::Particle(id) => self.seat(id).is_some_and(|seat| self.is_solid(seat)),
        }
    }

    fn each_character(&self, mut visit: impl FnMut(Body, Pose, f32)) {
        for (&id, character) in self.characters.ids().iter().zip(self.characters.all()) {
            if character.touchable_layers() != 0 {
                visit(id.into(), pose_of(character), radius_of(character));
            }
        }
    }
}

struct StoresMut<'a> {
    characters: &'a mut Characters,
    particles: &'a mut Particles,
}

impl Driven for StoresMut<'_> {
    fn drive_seats<T>(&mut self, seats: &[u32], from: &[T], velocity: impl Fn(&T) -> Vec2) {
        self.particles.set_velocities(seats, from, velocity);
    }

    fn drive_character(&mut self, id: CharacterId, velocity: Vec2) {
        let Self { characters, .. } = self;
        let speed =
            characters.index_of(id).ok().and_then(|at| characters.all()[at].top_down_speed());
        if let Some(Vec2 { x, y }) =
            speed.filter(|&speed| speed > 0.0).map(|speed| velocity / speed)
        {
            characters.set_input(id, Input { x, y, ..Input::default() }).ok();
        }
    }
}

fn pose_of(character: &Character) -> Pose {
    Pose { position: character.position(), velocity: character.velocity() }
}

/// The disc that stands for a character fits wherever its box does along a corridor.
pub(super) fn radius_of(character: &Character) -> f32 {
    0.5 * character.rect().size.max_element()
}

impl World {
    /// Forgets a body that is about to be removed.
    pub(in crate::world) fn dismiss(&mut self, body: Body) {
        self.state.agents.crowd.dismiss(body);
        self.state.agents.flocks.unseat();
    }

    /// Agents and boids decide, from the world as it stands.
    pub(in crate::world) fn steer(&mut self) {
        while let Some(body) = self.state.agents.crowd.next_to_leave() {
            // The user may have removed it already.
            self.remove_body(body).ok();
        }
        let State { terrain, setting, ticks, characters, particles, agents, .. } = &mut self.state;
        let (wrap, dt) = (wrap_of(terrain), setting.dt as f32);
        let scenery = Scenery { terrain, wrap, dt, ticks: *ticks, workers: &self.workers };
        let bodies = Stores { characters, particles };
        let aloof = agents.crowd.decide(&bodies, scenery, &mut self.reports);
        agents.flocks.decide(&bodies, scenery);

        particles.aloof = aloof;
        let bodies = &mut StoresMut { characters, particles };
        agents.flocks.drive(bodies);
        agents.crowd.drive(bodies);
    }

    /// What agents and boids do once everything has moved.
    pub(in crate::world) fn settle_agents(&mut self) {
        let State { terrain, setting, ticks, characters, particles, agents, .. } = &mut self.state;
        let (wrap, bends) = (wrap_of(terrain), &mut self.reports.all.bends);
        if !wrap.is_none() {
            let bodies = Stores { characters, particles };
            let (flocks, crowd) =
                (agents.flocks.seats(&bodies), agents.crowd.seats(&bodies, setting.dt as f32));
            for seats in flocks.iter().map(Vec::as_slice).chain([crowd]) {
                particles.each_outside(seats, wrap.corners(), &mut |particles, index| {
                    bring_back(particles, index, &wrap, bends);
                });
            }
        }
        let scenery =
            Scenery { terrain, wrap, dt: setting.dt as f32, ticks: *ticks, workers: &self.workers };
        agents.crowd.review(&Stores { characters, particles }, scenery, &mut self.reports);
    }

    /// Draws the exits, and the noses of boids. The bodies are drawn as any others are.
    pub(in crate::world) fn draw_agents(&self, list: &mut DrawList, view: &Bounds, blend: f32) {
        for (id, _) in self.flocks().filter(|(_, flock)| flock.members().len() <= MOST_NOSES) {
            for (_, boid) in self.boids(id).into_iter().flatten() {
                let (at, ahead) = (
                    boid.blended_position(blend),
                    boid.velocity().normalize_or_zero() * boid.radius(),
                );
                if view.grown(3.0 * f64::from(boid.radius())).distance_squared(at.as_dvec2()) == 0.0
                {
                    let (layer, color) =
                        (&mut list.particles, boid.def().color.unwrap_or(Color::PARTICLE));
                    layer.polygons.push((layer.points.len()..layer.points.len() + 3, color));
                    layer.points.extend([at + ahead.perp(), at + 3.0 * ahead, at - ahead.perp()]);
                }
            }
        }
        for (_, group) in self.groups() {
            let color = group.color.unwrap_or(Color::GOAL).with_alpha(0x50);
            let seen = group.exits.iter().filter(|&&exit| view.meets(&exit.into()));
            list.back.boxes.extend(seen.map(|&exit| (exit, color)));
        }
    }
}

/// Brings a particle that has left by an edge that wraps back in by the opposite one.
fn bring_back(particles: &mut Particles, index: usize, wrap: &Wrap, bends: &mut [Bend]) {
    let (position, previous) = (particles.at(index).position(), particles.at(index).previous());
    let (folded, body) = (wrap.fold(position), particles.ids()[index].into());
    particles.at_mut(index).place(previous + (folded - position), folded);
    for bend in bends.iter_mut().filter(|bend| bend.body == body) {
        bend.at += (folded - position).as_dvec2();
    }
}
