"""A blob rolls with the arrows, jumps with space, sticks with shift and goes limp with down.

It is a ring of particles that keeps its area, so it meets crates and bridges with no more code.
"""

import ressort as rs

world = rs.World(gravity=(0, 900))
world.set_room((0, 0, 800, 450))
world.add_solid(rs.Polygon([(0, 450), (0, 240), (90, 240), (240, 320), (300, 320), (300, 450)]))
world.add_solid(rs.Box(500, 320, 300, 130))
world.add_bridge((300, 323), (500, 323), links=16, mass=3, color="#c8955a")
crates = [world.add_shaped(rs.Box(600, 288 - 32 * n, 32, 32), mass=0.3) for n in range(3)]
blob = world.add_blob((50, 200), radius=28, points=24, color="#b9a2f5")

window = rs.pygame.Window(world, title="Blob")
while window.next_frame():
    blob.input(
        x=window.x,
        jump=window.held("space"),
        stick=window.held("left shift", "right shift"),
        limp=window.y > 0,
    )
    window.advance()
    window.draw(text="arrows: roll   space: jump   shift: stick   down: go limp")
