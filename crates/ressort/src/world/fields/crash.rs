//! Bodies that reach an attractor's surface.

use super::particles::JOB;
use crate::event::Event;
use crate::field::{Attractor, Crash, Landing, Orbiter, at_same_energy};
use crate::handle::Body;
use crate::terrain::Stage;
use crate::world::{State, World};
use glam::DVec2;

/// Where a crash leaves a body that is not removed.
struct Outcome {
    at: DVec2,
    velocity: DVec2,
}

impl World {
    pub(super) fn crash_bodies(&mut self) {
        if self.state.fields.attractors.iter().all(|it| it.surface(0.0).is_none()) {
            return;
        }
        for index in 0..self.state.characters.ids().len() {
            let characters = &self.state.characters;
            let (id, character) = (characters.ids()[index], &characters.all()[index]);
            let exposure = character.exposure(&self.state.setting);
            let (from, at, _) = character.track();
            let (radius, mask) = (exposure.half.max_element(), exposure.mask);
            let body =
                Orbiter { at, velocity: exposure.velocity, radius, mask, ..Orbiter::default() };
            if exposure.feels_fields
                && let Some(Outcome { at, velocity }) = self.crash(id.into(), from, &body)
            {
                let State { characters, terrain, setting, .. } = &mut self.state;
                characters.place(index, at, Stage { terrain, setting });
                _ = characters.set_velocity(id, velocity.as_vec2(), setting);
            }
        }
        for index in 0..self.state.particles.ids().len() {
            let (id, particle) =
                (self.state.particles.ids()[index], self.state.particles.at(index));
            let (from, to, radius) =
                (particle.previous(), particle.position(), particle.radius().into());
            let meets =
                |it: &Attractor| it.landing(from.as_dvec2(), to.as_dvec2(), radius).is_some();
            if !self.state.fields.attractors.iter().any(meets) {
                continue;
            }
            let body = self.state.orbiter(&particle);
            if let Some(Outcome { at, velocity }) = self.crash(id.into(), from.as_dvec2(), &body) {
                let mut particle = self.state.particles.at_mut(index);
                particle.place(from, at.as_vec2());
                particle.set_velocity(velocity.as_vec2());
            }
        }
        while let Some(body) = self.state.fields.scratch.doomed.pop() {
            // It may have gone with another of the same soft body.
            _ = self.remove_body(body);
        }
    }

    /// Reports the crash of a body that has come from `from`, if there is one.
    #[inline]
    fn crash(&mut self, id: Body, from: DVec2, body: &Orbiter) -> Option<Outcome> {
        let attractors = self.state.fields.attractors.iter().enumerate();
        let (index, landing) = attractors
            .filter(|(_, it)| it.acts_on(body.mask))
            .filter_map(|(index, it)| Some((index, it.landing(from, body.at, body.radius)?)))
            .min_by(|(_, a), (_, b)| a.time.total_cmp(&b.time))?;
        if self.swung_clear(id) { None } else { self.land(id, index, &landing, body) }
    }

    /// The chord of a tight turn can cut through a planet that the body went round.
    fn swung_clear(&self, body: Body) -> bool {
        let Body::Particle(id) = body else { return false };
        let Ok(index) = self.state.particles.index_of(id) else { return false };
        self.state.fields.scratch.swings.get(index / JOB).is_some_and(|swings| {
            swings
                .binary_search_by_key(&index, |it| it.index)
                .is_ok_and(|at| !swings[at].end.crashed)
        })
    }

    fn land(
        &mut self,
        id: Body,
        index: usize,
        landing: &Landing,
        body: &Orbiter,
    ) -> Option<Outcome> {
        let (fields, dt) = (&mut self.state.fields, self.state.setting.dt);
        let attractor: &Attractor = &fields.attractors[index];
        let (def, surface) = (attractor.def(), attractor.surface(body.radius)?);
        // One that lies on a bouncy planet goes on sliding round it.
        let normal = match def.crash == Crash::Bounce && landing.was_touching {
            true => (body.at - attractor.to).normalize_or(landing.normal),
            false => landing.normal,
        };
        let at = attractor.to + normal * surface;
        // A fast body may have ended far beyond, where the energy is the same and the heading too.
        let relative = at_same_energy(&fields.attractors, body, at) - attractor.velocity;
        let speed = -relative.dot(normal);
        let pressing = (attractor.strength.abs() / (surface * surface) + body.fall.length()) * dt;
        let is_news = !landing.was_touching || speed > 2.0 * pressing;
        if is_news || def.crash == Crash::Remove {
            self.reports.all.events.push(Event::Crashed {
                body: id,
                attractor: fields.attractor_ids.ids()[index],
                point: (attractor.at(landing.time * dt) + normal * f64::from(def.radius)).as_vec2(),
                speed: speed.abs() as f32,
            });
        }
        let velocity = match def.crash {
            Crash::Remove => {
                fields.scratch.doomed.push(id);
                return None;
            }
            Crash::Stop => DVec2::ZERO,
            Crash::Bounce if speed <= 0.0 => relative,
            Crash::Bounce => {
                // A hop shorter than two ticks cannot be shown, and would never end.
                let rebound = Some(speed * f64::from(def.bounce)).filter(|&it| it > pressing);
                relative + normal * (speed + rebound.unwrap_or(0.0))
            }
        };
        let velocity = velocity + attractor.velocity;
        if !crate::error::in_range(at.as_vec2(), velocity.as_vec2()) {
            self.reports.all.strays.push(id);
            return None;
        }
        Some(Outcome { at, velocity })
    }
}
