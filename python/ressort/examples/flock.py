"""A flock from three rules, and a hawk on the arrows. Hold 1, 2 or 3 to take a rule away.

No bird leads. Each matches its neighbours' velocity, heads for them, and keeps clear of them.
"""

import numpy as np

import ressort as rs

world = rs.World()
world.set_room((0, 0, 800, 450), edges="wrap")
rng = np.random.default_rng(1)
birds = world.add_flock(rng.uniform((0, 0), (800, 450), (1000, 2)), radius=30)
hawk = world.add_character(rs.Circle((400, 225), 7), controller=rs.TopDown(speed=200))
birds.reactions = [rs.flee(hawk, radius=70)]

window = rs.pygame.Window(world, title="Flock")
while window.next_frame():
    hawk.input(x=window.x, y=window.y)
    birds.alignment = 0 if window.held("1") else 1
    birds.cohesion = 0 if window.held("2") else 1
    birds.separation = 0 if window.held("3") else 1
    window.advance()

    # The length of the mean heading: 0 for a swarm, and 1 when all fly one way.
    velocities = birds.velocities
    speeds = np.linalg.norm(velocities, axis=1, keepdims=True).clip(1e-9)  # They start at rest.
    order = np.linalg.norm((velocities / speeds).mean(0))
    window.draw(text=f"order: {order:.2f}")
