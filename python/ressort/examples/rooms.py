"""Rooms from above, as in Zelda. The key in the east opens the door to the north.

With no gravity, a world is seen from above. A room's edges report the side that was left by.
"""

import ressort as rs

PLANS = {
    (0, 0): """
        #######DD#######
        #..............#
        #..##......##..#
        #..............#
        #...............
        #...............
        #..##......##..#
        #..............#
        ################""",
    (1, 0): """
        ################
        #..............#
        #....#######...#
        #..........#...#
        .........k.#...#
        ...........#...#
        #....#######...#
        #..............#
        ################""",
    (0, -1): """
        ################
        #..............#
        #..#...$$...#..#
        #..............#
        #..#........#..#
        #..............#
        #..#........#..#
        #..............#
        #######..#######""",
}
WALL, DOOR, KEY, GOLD = 1, 2, 3, 4
VALUES = {".": 0, "#": WALL, "D": DOOR, "k": KEY, "$": GOLD}
STEPS = {"left": (-1, 0), "right": (1, 0), "top": (0, -1), "bottom": (0, 1)}

world = rs.World()
rooms = {
    (x, y): world.add_tiles(
        [[VALUES[symbol] for symbol in row] for row in plan.split()],
        tile_size=16,
        origin=(256 * x, 144 * y),
        kinds={
            DOOR: {"color": "#c8955a"},
            KEY: {"role": "zone", "color": "#8fd3ff", "shapes": [rs.Box(0.2, 0.35, 0.6, 0.3)]},
            GOLD: {"role": "zone", "separate": True, "shapes": [rs.Circle((0.5, 0.5), 0.3)]},
        },
    )
    for (x, y), plan in PLANS.items()
}
here, bag = (0, 0), list[int]()
world.set_room(rooms[here].bounds, edges="leave")
hero = world.add_character(rs.Box(122, 66, 12, 12), controller=rs.TopDown(speed=90))

window = rs.pygame.Window(world, title="Rooms", view=rooms[here].bounds)
while window.next_frame():
    hero.input(x=window.x, y=window.y)
    for event in window.advance():
        match event:
            case rs.LeftRoom(side=side):
                here = (here[0] + STEPS[side][0], here[1] + STEPS[side][1])
                world.set_room(rooms[here].bounds, edges="leave")
                window.camera.fit(rooms[here].bounds)
            case rs.Entered(zone=rs.Cell(tiles) | rs.TileZone(tiles), tag=item, cell=(column, row)):
                tiles[column, row] = 0
                bag.append(item)
            case rs.Hit(hit=rs.Contact(collider=rs.Cell() as cell)):
                if cell.value == DOOR and KEY in bag:
                    cell.map.set_kind(DOOR, "empty")
    window.draw(text=f"keys: {bag.count(KEY)}   gold: {bag.count(GOLD)}")
