//! Ressort's side of the walkers: a character for each, driven in one of three ways.

use super::walkers::{Bodies, FALL_SPEED, GRAVITY, JUMP_SPEED, Met, SIZE, Walker};
use ressort::{Character, CharacterDef, CharacterId, Input, Platformer, Rect, Result, World};

/// The top speed of a platformer. Each walker leans on the stick as far as its own speed asks.
const RUN_SPEED: f32 = 180.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Drive {
    /// One `move_character` for each, and no step.
    Moves,
    /// `set_velocity` at a turn or a jump, and `step`.
    Velocities,
    /// `set_input` for each `Platformer`, and `step`.
    Inputs,
}

pub struct Characters {
    pub world: World,
    ids: Vec<CharacterId>,
    drive: Drive,
}

impl Characters {
    /// `solid` ones block each other.
    pub fn new(mut world: World, walkers: &[Walker], drive: Drive, solid: bool) -> Self {
        let platformer = Platformer {
            run_speed: Some(RUN_SPEED),
            jump_height: Some(JUMP_SPEED * JUMP_SPEED / (2.0 * GRAVITY)),
            ..Platformer::default()
        };
        let ids = walkers.iter().map(|walker| {
            world.add_character(CharacterDef {
                controller: (drive == Drive::Inputs).then(|| platformer.clone().into()),
                velocity: walker.velocity.into(),
                max_fall_speed: Some(FALL_SPEED),
                solid,
                ..CharacterDef::new(Rect { min: walker.start.into(), size: SIZE.into() })
            })
        });
        let ids = ids.collect::<Result<_>>().expect("the characters are sound");
        Self { world, ids, drive }
    }

    fn by_moves(&mut self, walkers: &mut [Walker]) -> Result<()> {
        for (walker, &id) in walkers.iter_mut().zip(&self.ids) {
            self.world.move_character(id, walker.stride())?;
            walker.react(met(self.world.character(id)?));
        }
        Ok(())
    }

    fn by_velocities(&mut self, walkers: &mut [Walker]) -> Result<()> {
        self.world.step();
        for (walker, &id) in walkers.iter_mut().zip(&self.ids) {
            let character = self.world.character(id)?;
            let met = met(character);
            let jumps = walker.decide(met);
            if jumps || met.wall {
                let fall = if jumps { -JUMP_SPEED } else { character.velocity().y };
                self.world.set_velocity(id, (walker.velocity[0], fall))?;
            }
        }
        Ok(())
    }

    fn by_inputs(&mut self, walkers: &mut [Walker]) -> Result<()> {
        self.world.step();
        for (walker, &id) in walkers.iter_mut().zip(&self.ids) {
            let character = self.world.character(id)?;
            // One that has just turned may still touch the wall behind it.
            let wall = character.wall_side() as f32 * walker.velocity[0] > 0.0;
            walker.decide(Met { wall, ..met(character) });
            let (x, jump) = (walker.velocity[0] / RUN_SPEED, walker.holds_jump());
            self.world.set_input(id, Input { x, jump, ..Input::default() })?;
        }
        Ok(())
    }
}

impl Bodies for Characters {
    fn tick(&mut self, walkers: &mut [Walker]) {
        let done = match self.drive {
            Drive::Moves => self.by_moves(walkers),
            Drive::Velocities => self.by_velocities(walkers),
            Drive::Inputs => self.by_inputs(walkers),
        };
        done.expect("the handles and the values are sound");
    }

    fn least_corner(&self, index: usize) -> [f32; 2] {
        self.world.character(self.ids[index]).expect("none is removed").rect().min.into()
    }

    /// A platformer takes some ticks to get up to speed.
    fn least_pace(&self) -> f32 {
        if self.drive == Drive::Inputs { 0.0 } else { 0.5 }
    }
}

#[inline]
fn met(character: &Character) -> Met {
    Met { floor: character.on_floor(), ceiling: character.on_ceiling(), wall: character.on_wall() }
}
