"""A platformer on a Tiled level. The arrows run and climb, and space jumps."""

from pathlib import Path

import ressort as rs

world = rs.World(gravity=(0, 900))
level = rs.load_level(Path(__file__).with_name("hills.tmx"))
world.add_level(level)
world.set_room(level.bounds)
hero = world.add_character(rs.Box(*level.spawn, 12, 14), controller=rs.Platformer(jump_height=56))
coins = {
    world.add_zone(it.shape, color="#ffa63b") for it in level.layer("Coins").objects if it.shape
}

window = rs.pygame.Window(world, title="Platformer", follow=hero, zoom=2)
while window.next_frame():
    hero.input(x=window.x, y=window.y, jump=window.held("space"))
    for event in window.advance():
        match event:
            case rs.Entered(body, tag=rs.Meaning.HAZARD) if body is hero:
                hero.teleport(level.start((12, 14)).centre)
            case rs.Entered(body, rs.Zone() as coin) if body is hero and coin in coins:
                coins.remove(coin)
                world.remove(coin)
    window.draw(text=f"{len(coins)} coins to go" if coins else "You have them all!")
