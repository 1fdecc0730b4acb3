//! Where particles touch things, worked out only when that is asked.

use super::bounce::disc;
use super::solver::{ContactKey, Press, nearest};
use super::{Particle, Particles};
use crate::geometry::Corridor;
use crate::terrain::{Obstacles, Role, Roles, Stage};
use glam::Vec2;

/// A particle touches terrain that is within this share of its radius.
const CLOSE: f64 = 0.05;

/// A place at which a particle touches something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// On the particle's surface.
    pub point: Vec2,
    /// Out of what it touches, toward the particle's centre.
    pub normal: Vec2,
}

impl Particle<'_> {
    fn contact(&self, normal: Vec2) -> ContactPoint {
        ContactPoint { point: self.position() - normal * self.radius(), normal }
    }
}

impl Particles {
    pub fn contacts(&self, stage: Stage) -> Vec<ContactPoint> {
        let mut found = Vec::new();
        self.all().for_each(|particle| touch_terrain(&particle, stage, &mut found));
        self.memory.each_press(|press| found.extend(self.place_of(press)));
        found
    }

    /// For a contact with a particle or an edge, if both sides are still there.
    fn place_of(&self, Press(owner, key, _): Press) -> Option<ContactPoint> {
        let find = |slot| self.handles.find_slot(slot).map(|index| self.at(index));
        let particle = find(owner)?;
        let away = match key.kind() {
            ContactKey::PARTICLE => particle.position() - find(key.which())?.position(),
            ContactKey::EDGE => {
                let [a, b] = self.links.find(key.which())?.ends;
                let (a, b) = (find(a)?.position(), find(b)?.position());
                nearest(particle.position() - a, b - a).1
            }
            _ => return None,
        };
        Some(particle.contact(away.try_normalize()?))
    }
}

fn touch_terrain(particle: &Particle, stage: Stage, found: &mut Vec<ContactPoint>) {
    let (at, mask) = (particle.position().as_dvec2(), particle.material().mask);
    let (shape, close) = (disc(particle.radius(), at), CLOSE * f64::from(particle.radius()));
    let (bounds, first) = (shape.bounds().moved(at).grown(close), found.len());
    if particle.room() > close as f32 || stage.terrain.is_clear(&bounds, mask) {
        return;
    }
    let mut gaps = smallvec::SmallVec::<[f64; 4]>::new();
    stage.terrain.visit(&mut Corridor::still(bounds), mask, Roles::BLOCKING, &mut |piece, _| {
        let (normal, gap) = piece.against(&shape, at).separation();
        let holds = piece.traits.role == Role::Solid || normal.dot(stage.setting.up) > 0.0;
        if gap.abs() > close || !holds {
            return;
        }
        // Two tiles of one floor give one contact: that with the nearer.
        let contact = particle.contact(normal.as_vec2());
        match found[first..].iter().position(|it| it.normal.dot(contact.normal) > 0.9) {
            Some(same) if gap < gaps[same] => (found[first + same], gaps[same]) = (contact, gap),
            Some(_) => {}
            None => {
                found.push(contact);
                gaps.push(gap);
            }
        }
    });
}
