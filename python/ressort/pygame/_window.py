"""A ready loop: events, update and draw, at a fixed rate."""

from __future__ import annotations

from functools import cache, cached_property
from typing import TYPE_CHECKING

import pygame

from .._ressort import Camera, Scene
from .._spelling import spell_checked
from ._paint import draw

if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._ressort import Body, Events, FieldMap, SoftBody, Trail, World
    from .._types import Pair, Rect

_CLICKS = {"left click": -1, "middle click": -2, "right click": -3}


@cache
def _code(key: str | int) -> int:
    """pygame's code for a key, or for a button of the mouse its number, negated."""
    if isinstance(key, int):
        return key
    try:
        return _CLICKS.get(key) or pygame.key.key_code(key)
    except ValueError:
        examples = '"space", "a", "left", "left shift" or "left click"'
        raise ValueError(f"no key is named {key!r}; write such as {examples}") from None


class Window:
    """A window on a world, with its camera, its clock, the keys and the pointer.

    The world's units are the window's pixels, unless it is to show the box `view`, or to `follow`
    a body at a `zoom`. Paint your own things on `screen`, after `draw`.

    >>> world = rs.World(gravity=(0, 900))
    >>> hero = world.add_character(rs.Box(0, 0, 12, 14), controller=rs.Platformer())
    >>> window = rs.pygame.Window(world, follow=hero, zoom=2)
    >>> while window.next_frame():
    ...     hero.input(x=window.x, jump=window.held("space"))
    ...     events = window.advance()
    ...     window.draw()
    ...     if hero.position[1] > 20:
    ...         window.close()
    """

    @spell_checked
    def __init__(
        self,
        world: World,
        size: tuple[int, int] = (800, 450),
        *,
        title: str = "ressort",
        view: Rect | None = None,
        follow: Body | SoftBody | None = None,
        zoom: float = 1,
        fps: float = 60,
    ) -> None:
        pygame.display.init()
        pygame.display.set_caption(title)
        self.world = world
        self.screen = pygame.display.set_mode(size)
        self.follow = follow
        self.fps = fps
        self._is_scenes_camera = isinstance(world, Scene) and view is None and follow is None
        self.camera = self._first_camera(size, view, zoom)
        #: The length of the last frame.
        self.seconds = 0.0
        #: pygame's events of this frame.
        self.events: list[pygame.event.Event] = []
        self._clock = pygame.time.Clock()
        self._held: set[int] = set()
        self._pressed: set[int] = set()
        self._released: set[int] = set()
        self._cursor = pygame.mouse.get_pos()
        self._open = True

    def _first_camera(self, size: tuple[int, int], view: Rect | None, zoom: float) -> Camera:
        if self._is_scenes_camera and isinstance(self.world, Scene):
            camera = self.world.camera(size)
            camera.zoom *= zoom
            return camera
        camera = Camera(size, y_up=self.world.up[1] > 0)
        camera.fit((0, 0, size[0] / zoom, size[1] / zoom) if view is None else view)
        if self.follow is not None:
            if self.world.tile_maps or self.world.room:
                camera.limits = (self.world.room or {}).get("bounds", self.world.bounds)
            camera.centre = self.follow.position
        return camera

    def next_frame(self) -> bool:
        """Shows the last frame, waits for the next, and reads the input.

        It is False once the window has been closed, or Escape pressed.
        """
        if not self._open:
            return False
        pygame.display.flip()
        self.seconds = self._clock.tick(self.fps) / 1000
        self.events = pygame.event.get()
        self._pressed.clear()
        self._released.clear()
        for event in self.events:
            self._take(event)
        if self.pressed(pygame.K_ESCAPE) or any(it.type == pygame.QUIT for it in self.events):
            self.close()
        return self._open

    def _take(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._cursor = event.pos
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            code = event.key if event.type == pygame.KEYDOWN else -event.button
            self._held.add(code)
            self._pressed.add(code)
        elif event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP):
            code = event.key if event.type == pygame.KEYUP else -event.button
            self._held.discard(code)
            self._released.add(code)

    def held(self, *keys: str | int) -> bool:
        """Whether any of these is down, or was tapped within the frame.

        A key is a name such as "space", "a" or "left click", or a code such as `pygame.K_SPACE`.
        """
        return self._any(keys, self._held) or self.pressed(*keys)

    def pressed(self, *keys: str | int) -> bool:
        """Whether any of these went down in this frame."""
        return self._any(keys, self._pressed)

    def released(self, *keys: str | int) -> bool:
        """Whether any of these came up in this frame."""
        return self._any(keys, self._released)

    def _any(self, keys: Iterable[str | int], codes: set[int]) -> bool:
        return self._open and any(_code(key) in codes for key in keys)

    @property
    def x(self) -> int:
        """-1, 0 or 1 along the world's x, from the arrows or A and D."""
        return self.held(pygame.K_RIGHT, pygame.K_d) - self.held(pygame.K_LEFT, pygame.K_a)

    @property
    def y(self) -> int:
        """-1, 0 or 1 along the world's y, from the arrows or W and S."""
        down = self.held(pygame.K_DOWN, pygame.K_s) - self.held(pygame.K_UP, pygame.K_w)
        return -down if self.camera.y_up else down

    @property
    def pointer(self) -> Pair:
        """Where the pointer is, in the world."""
        return self.camera.to_world(self._cursor)

    def advance(self) -> Events:
        """Runs the ticks that are due in this frame, moves the camera, and gives the events."""
        events = self.world.advance(self.seconds)
        if self.follow is None and self._is_scenes_camera and isinstance(self.world, Scene):
            self.world.aim_camera(self.camera, self.seconds)
        elif self.follow is not None and self.follow.alive:
            self.camera.follow(self.follow, self.seconds)
        return events

    @spell_checked
    def draw(self, *marks: Trail | FieldMap, text: str | Iterable[str] = ()) -> None:
        """Paints the world, with any trails and field maps, and lines of text in the corner."""
        if not self._open:
            return
        draw(self.screen, self.world, self.camera, marks=marks)
        for row, line in enumerate(text.splitlines() if isinstance(text, str) else text):
            for color, shift in (("black", 1), ("white", 0)):
                place = (10 + shift, 8 + shift + row * self._font.get_linesize())
                self.screen.blit(self._font.render(line, True, color), place)

    @cached_property
    def _font(self) -> pygame.font.Font:
        pygame.font.init()
        return pygame.font.Font(None, 24)

    def close(self) -> None:
        """Closes the window, so that `next_frame` is False. `screen` keeps the last picture."""
        if self._open:
            self._open = False
            self.screen = self.screen.copy()
            pygame.display.quit()
