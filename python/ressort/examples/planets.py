"""Planets and asteroids go round a sun. The arrows steer a ship, and F shows the field.

An attractor pulls with strength / distance², so a circle needs the speed √(strength / distance).
"""

import numpy as np

import ressort as rs

world = rs.World()
sun = world.add_attractor((0, 0), strength=1e6, radius=16, crash="remove", color="#ffd93b")


def orbiter(distance: float, color: str, pace: float = 1) -> rs.Particle:
    speed = pace * (sun.strength / distance) ** 0.5
    return world.add_particle((distance, 0), velocity=(0, -speed), solid=False, color=color)


planet, comet = orbiter(64, "#e0a878"), orbiter(380, "#c9f4ff", pace=0.45)
ship = orbiter(120, "#5fe08a")
trails = [rs.Trail(body, 500, color=body.color or "#ffffff") for body in (planet, comet, ship)]

# Whatever comes in numbers goes in and out as arrays.
rng = np.random.default_rng(1)
distances, angles = rng.uniform(170, 210, (1500, 1)), rng.uniform(0, 2 * np.pi, (1500, 1))
outward = np.hstack([np.cos(angles), np.sin(angles)])
onward = np.hstack([np.sin(angles), -np.cos(angles)])
speeds = np.sqrt(sun.strength / distances)
belt = world.add_particles(distances * outward, speeds * onward, radius=0.8, solid=False)

field = rs.FieldMap((-400, -225, 800, 450), (32, 18))
window = rs.pygame.Window(world, title="Planets", view=field.area)
while window.next_frame():
    if ship.alive:
        ship.set_force((40 * window.x, 40 * window.y))
    window.advance()
    for trail in trails:
        trail.record()
    field.sample(world)
    fields = [field] if window.held("f") else []
    text = "arrows: thrust   F: the field" if ship.alive else "Into the sun!"
    window.draw(*fields, *trails, text=text)
