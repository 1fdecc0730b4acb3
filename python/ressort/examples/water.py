"""What is less dense than water floats, with that share of it under. Swim with the arrows.

Water is a zone, so it reports what enters it: here that makes the splashes.
"""

import numpy as np

import ressort as rs

world = rs.World(gravity=(0, 900))
world.set_room((0, 0, 400, 225))
world.add_solid(rs.Polygon([(0, 225), (0, 110), (60, 110), (90, 205), (400, 205), (400, 225)]))
pool = world.add_water(rs.Box(60, 120, 340, 85), density=1)

crates = [
    world.add_character(rs.Box(170 + 55 * n, 30, 28, 28), density=density, pushable=True)
    for n, density in enumerate([0.2, 0.5, 0.8, 2])
]
hero = world.add_character(rs.Box(20, 96, 12, 14), controller=rs.Platformer())
rng = np.random.default_rng(1)

window = rs.pygame.Window(world, title="Water", view=(0, 0, 400, 225))
while window.next_frame():
    hero.input(x=window.x, y=window.y, jump=window.held("space"))
    for event in window.advance():
        match event:
            case rs.Entered(body=rs.Character() as body) if body.velocity[1] > 100:
                places = np.full((20, 2), (body.position[0], 117))
                velocities = rng.normal((0, -150), 45, (20, 2))
                world.add_particles(places, velocities, radius=1, solid=False)
            case rs.Entered(body=rs.Particle() as drop) if drop.alive:
                world.remove(drop)
    window.draw(text="densities: " + ", ".join(f"{crate.density:g}" for crate in crates))
