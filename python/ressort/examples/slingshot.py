"""Pull the stone back with the mouse, and let go to topple the tower.

`predict` flies a particle by the ordinary step, so the dotted arc is the true one.
"""

import pygame

import ressort as rs

world = rs.World(gravity=(0, 500))
world.set_room((0, -1000, 800, 1450))
world.add_solid(rs.Box(0, 410, 800, 40))
world.add_solid(rs.Polygon([(0, 410), (0, 370), (170, 370), (240, 410)]))

# Bodies that keep their shape can tumble and stack.
for storey in (410, 340):
    world.add_shaped(rs.Box(560, storey - 56, 18, 56))
    world.add_shaped(rs.Box(626, storey - 56, 18, 56))
    world.add_shaped(rs.Box(550, storey - 70, 104, 14), color="#c8955a")
crown = world.add_shaped(rs.Box(587, 240, 30, 30), color="#ff9bb3")

sling = pygame.Vector2(130, 320)
window = rs.pygame.Window(world, title="Slingshot")
while window.next_frame():
    pull = pygame.Vector2(window.pointer) - sling
    pull *= 80 / max(pull.length(), 80)
    stone, velocity = sling + pull, -8 * pull
    if window.released("left click"):
        world.add_particle(stone, velocity=velocity, radius=8, mass=60, color="#ffd93b")

    window.advance()
    window.draw(text="Toppled!" if crown.position[1] > 300 else "Pull back, and let go")
    pygame.draw.line(window.screen, "peru", sling, (sling.x, 370), 5)
    if window.held("left click"):
        for point in world.predict(stone, 60, velocity=velocity, radius=8)[::4].tolist():
            pygame.draw.circle(window.screen, "white", point, 2)
        pygame.draw.line(window.screen, "tan", sling, stone, 3)
        pygame.draw.circle(window.screen, "gold", stone, 8)
