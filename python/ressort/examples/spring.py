"""A mass on a spring has the period that theory gives. Drag it, or the rope.

Up and down change the stiffness while it runs: every setting is an attribute.
"""

from math import pi, sqrt

import ressort as rs

world = rs.World(gravity=(0, 900))
world.add_solid(rs.Box(0, 60, 800, 16))
bob = world.add_particle((300, 340), radius=16, mass=5, color="#ffd93b")
spring = world.add_spring((300, 76), bob, stiffness=60, length=120)
lantern = world.add_particle((740, 120), radius=12, mass=20, color="#ff9bb3")
world.add_rope((540, 80), lantern, links=20)

stiffness, hand = 60.0, None
was_falling, last_bottom, period = False, 0.0, 0.0
window = rs.pygame.Window(world, title="Spring")
while window.next_frame():
    if window.y:
        stiffness = min(max(stiffness * 2 ** (-window.y * window.seconds), 25), 500)
        spring.stiffness = stiffness

    # A hand is a link too, from a particle to a point that moves.
    if window.pressed("left click") and not hand:
        hand = world.grab(window.pointer, reach=30)
    if hand and window.held("left click"):
        hand.drag(window.pointer)
    elif hand:
        world.remove(hand)
        hand = None

    window.advance()
    is_falling = bob.velocity[1] > 0
    if was_falling and not is_falling:
        period, last_bottom = world.time - last_bottom, world.time
    was_falling = is_falling
    theory = 2 * pi * sqrt(bob.mass / stiffness)
    window.draw(text=f"k = {stiffness:.0f}: 2π√(m/k) = {theory:.2f} s\nmeasured {period:.2f} s")
