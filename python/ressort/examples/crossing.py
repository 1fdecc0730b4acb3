"""Two groups cross a square without touching. A left or a right click gives each a new goal.

The agents of a group share one field that leads round the walls, and each avoids its neighbours.
"""

import numpy as np

import ressort as rs

world = rs.World()
world.set_room((0, 0, 800, 450))
world.add_solid(rs.Box(380, 0, 40, 110))
world.add_solid(rs.Box(380, 340, 40, 110))
world.add_solid(rs.Circle((400, 225), 22))

pink = world.add_group(goal=(680, 225), color="#ff7f9f")
blue = world.add_group(goal=(120, 225), color="#6fc3ff")
block = np.array([(x, y) for x in range(0, 160, 20) for y in range(135, 335, 20)])
pinks = world.add_agents(np.add(block, (50, 0)), group=pink, radius=6, max_speed=70)
blues = world.add_agents(np.add(block, (610, 0)), group=blue, radius=6, max_speed=70)

window = rs.pygame.Window(world, title="Crossing")
while window.next_frame():
    if window.pressed("left click"):
        pink.goal = window.pointer
    if window.pressed("right click"):
        blue.goal = window.pointer
    window.advance()
    arrived = sum(agent.progress == "arrived" for agent in world.agents)
    window.draw(text=f"{arrived} of {len(world.agents)} have arrived")
