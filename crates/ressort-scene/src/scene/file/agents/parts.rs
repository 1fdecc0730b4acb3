//! What a player does to agents and flocks, and the marks that show it.

use crate::scene::controls::{Button, Controls};
use crate::scene::parts::{Part, saves};
use ressort::{Body, Color, DrawList, FlockId, GroupId, Target, Vec2, Weighted, World};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;

const MARK: Color = Color::MARK.with_alpha(0xc0);

#[derive(Clone, Copy, Debug)]
pub(super) enum Led {
    Group(GroupId),
    Agent(Body),
}

/// Shows a goal, and moves it to the pointer while a button is held.
#[derive(Clone, Debug)]
pub(super) struct Beacon {
    pub led: Led,
    pub button: Option<Button>,
}

fn point_of(weighted: &Weighted) -> Option<Vec2> {
    if let Some(&Target::Point(point)) = weighted.behaviour.target() { Some(point) } else { None }
}

/// Moves the points that an agent's behaviours are aimed at; if there are none, its goal.
fn redirect(world: &mut World, body: Body, to: Vec2) -> ressort::Result<()> {
    let behaviours = world.agent(body)?.behaviours();
    if behaviours.iter().all(|it| point_of(it).is_none()) {
        return world.set_goal(body, to);
    }
    let moved = behaviours.iter().cloned().map(|Weighted { behaviour, weight }| {
        let aim = |target| if let Target::Point(_) = target { to.into() } else { target };
        let Ok(behaviour) = behaviour.try_map(|target| Ok::<_, Infallible>(aim(target)));
        behaviour.weighted(weight)
    });
    world.set_behaviours(body, moved.collect::<Vec<_>>())
}

impl Beacon {
    /// Where the goal is, the radius of those who make for it, and its colour.
    fn mark(&self, world: &World) -> Option<(Vec2, f32, Color)> {
        Some(match self.led {
            Led::Group(id) => {
                let (group, mut agents) = (world.group(id).ok()?, world.agents());
                let goal = group.goal?;
                let (_, member) = agents.find(|(_, agent)| agent.group() == Some(id))?;
                (goal, member.radius(), group.color.unwrap_or(MARK))
            }
            Led::Agent(body) => {
                let agent = world.agent(body).ok()?;
                let goal = agent.behaviours().iter().find_map(point_of).or(agent.goal())?;
                (goal, agent.radius(), MARK)
            }
        })
    }
}

impl Part for Beacon {
    fn step(&mut self, world: &mut World, held: &Controls, _: &Controls) {
        if self.button.is_some_and(|button| held.holds(button)) {
            // This is refused only if what it led has been removed.
            _ = match self.led {
                Led::Group(id) => world.set_group_goal(id, held.pointer),
                Led::Agent(body) => redirect(world, body, held.pointer),
            };
        }
    }

    fn draw(&self, world: &World, list: &mut DrawList) {
        let Some((at, radius, color)) = self.mark(world) else {
            return;
        };
        list.back.discs.push((at, 2.5 * radius, color.with_alpha(0x30)));
        let arms = [Vec2::X, Vec2::Y].map(|arm| arm * (1.5 * radius));
        list.overlay.lines.extend(arms.map(|arm| (at - arm, at + arm, color)));
    }
}

/// The button that turns off each of a flock's rules.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Muted {
    alignment: Option<Button>,
    cohesion: Option<Button>,
    separation: Option<Button>,
}

/// Holds a rule's weight at zero while its button is down.
#[derive(Clone, Debug)]
pub(super) struct Mute {
    pub flock: FlockId,
    pub buttons: Muted,
    /// What each weight was when its button went down.
    pub weights: [f32; 3],
}

impl Part for Mute {
    fn step(&mut self, world: &mut World, held: &Controls, before: &Controls) {
        let Ok(mut def) = world.flock(self.flock).map(|flock| flock.def()) else { return };
        let buttons = [self.buttons.alignment, self.buttons.cohesion, self.buttons.separation];
        let weights = [&mut def.alignment, &mut def.cohesion, &mut def.separation];
        for ((button, weight), kept) in buttons.into_iter().zip(weights).zip(&mut self.weights) {
            match button.map(|button| (before.holds(button), held.holds(button))) {
                Some((false, true)) => *kept = std::mem::take(weight),
                // A slider may have given it a weight meanwhile.
                Some((true, false)) if *weight == 0.0 => *weight = *kept,
                _ => {}
            }
        }
        world.redefine_flock(self.flock, def).ok();
    }

    saves!(weights);
}

/// Shows the line of a measure.
#[derive(Clone, Debug)]
pub(super) struct Tape(pub [Vec2; 2]);

impl Part for Tape {
    fn draw(&self, _: &World, list: &mut DrawList) {
        list.back.lines.push((self.0[0], self.0[1], MARK));
    }
}
