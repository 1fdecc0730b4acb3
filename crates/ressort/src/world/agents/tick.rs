//! Carries poses from the bodies' stores to steering, and its decisions back.

use crate::character::{Character, Characters, Input};
use crate::draw::{Color, DrawList};
use crate::geometry::Bounds;
use crate::handle::{Body, ParticleId};
use crate::particle::Particles;
use crate::report::Bend;
use crate::spatial::Wrap;
use crate::steering::{Bodies, Pose, Scenery, wrap_of};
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

    #[inline(always)]
    fn is_solid(&self, seat: u32) -> bool {
        self.particles.at(seat as usize).is_solid()
    }

    fn each_character(&self, mut visit: impl FnMut(Body, Pose, f32)) {
        for (&id, character) in self.characters.ids().iter().zip(self.characters.all()) {
            visit(id.into(), pose_of(character), radius_of(character));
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
        let mut drive = |seat, velocity| particles.at_mut(seat as usize).set_velocity(velocity);
        agents.flocks.each_decision(&mut drive);
        agents.crowd.each_decision(drive, |id, velocity| {
            let speed =
                characters.index_of(id).ok().and_then(|at| characters.all()[at].top_down_speed());
            if let Some(Vec2 { x, y }) =
                speed.filter(|&speed| speed > 0.0).map(|speed| velocity / speed)
            {
                characters.set_input(id, Input { x, y, ..Input::default() }).ok();
            }
        });
    }

    /// What agents and boids do once everything has moved.
    pub(in crate::world) fn settle_agents(&mut self) {
        let State { terrain, setting, ticks, characters, particles, agents, .. } = &mut self.state;
        let (wrap, bends) = (wrap_of(terrain), &mut self.reports.all.bends);
        if !wrap.is_none() {
            for &seat in agents.flocks.seats(&Stores { characters, particles }).iter().flatten() {
                keep_within(particles, seat as usize, &wrap, bends);
            }
            for index in 0..agents.crowd.count() {
                if let Body::Particle(id) = agents.crowd.body(index)
                    && let Ok(index) = particles.index_of(id)
                {
                    keep_within(particles, index, &wrap, bends);
                }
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
#[inline(always)]
fn keep_within(particles: &mut Particles, index: usize, wrap: &Wrap, bends: &mut [Bend]) {
    if !wrap.holds(particles.at(index).position()) {
        bring_back(particles, index, wrap, bends);
    }
}

#[cold]
fn bring_back(particles: &mut Particles, index: usize, wrap: &Wrap, bends: &mut [Bend]) {
    let (position, previous) = (particles.at(index).position(), particles.at(index).previous());
    let (folded, body) = (wrap.fold(position), particles.ids()[index].into());
    particles.at_mut(index).place(previous + (folded - position), folded);
    for bend in bends.iter_mut().filter(|bend| bend.body == body) {
        bend.at += (folded - position).as_dvec2();
    }
}
