"""A thrown ball follows a parabola. Up and down aim, and space throws.

A world has no units of its own. Here they are metres, and y points up, as in a physics class.
"""

from math import cos, radians, sin

import ressort as rs

world = rs.World(gravity=(0, -9.81))
world.add_solid(rs.Box(-5, -2, 70, 2))
speed, angle = 20.0, 55.0
ball = world.add_particle((0, 0.4), radius=0.4, bounce=0.5, report_impacts=True)
trail = rs.Trail(ball, 600)
flying, reach = False, 0.0

window = rs.pygame.Window(world, title="Projectile", view=(-4, -2, 64, 36))
while window.next_frame():
    angle = min(max(angle + 40 * window.y * window.seconds, 5), 85)
    if window.pressed("space") or world.ticks == 0:
        ball.position = (0, 0.4)
        ball.velocity = (speed * cos(radians(angle)), speed * sin(radians(angle)))
        flying = True

    # `advance` runs the ticks that are due in this frame, and gives what happened in them.
    for event in window.advance():
        if isinstance(event, rs.Impact) and flying:
            flying, reach = False, event.hit.point[0]

    trail.record()
    theory = speed**2 * sin(radians(2 * angle)) / 9.81
    window.draw(
        trail, text=f"{angle:.0f}°: v² sin 2θ / g = {theory:.1f} m\nlanded at {reach:.1f} m"
    )
