import os
import runpy
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"

import pygame
import pytest

import ressort as rs


@pytest.fixture
def world():
    """Pixels with y down, and a floor whose top is at y = 100."""
    world = rs.World(gravity=(0, 900))
    world.add_solid(rs.Box(-1000, 100, 2000, 20), data="floor")
    return world


def _event(action):
    """ "+space" presses a key and "-space" lets it go; ("+", button, place) is for the mouse."""
    if isinstance(action, str):
        kind = pygame.KEYDOWN if action[0] == "+" else pygame.KEYUP
        return pygame.event.Event(kind, key=pygame.key.key_code(action[1:]))
    sign, button, place = action
    kind = pygame.MOUSEBUTTONDOWN if sign == "+" else pygame.MOUSEBUTTONUP
    return pygame.event.Event(kind, button=button, pos=place)


@pytest.fixture
def script(monkeypatch):
    """Makes pygame's clock run at once, post the actions of each frame, and quit after the last."""

    def install(frames, actions=None):
        class Clock:
            frame = 0

            def tick(self, _fps=0):
                for action in (actions or {}).get(self.frame, []):
                    pygame.event.post(_event(action))
                if self.frame >= frames:
                    pygame.event.post(pygame.event.Event(pygame.QUIT))
                self.frame += 1
                return 1000 / 60

        monkeypatch.setattr(pygame.time, "Clock", Clock)

    return install


@pytest.fixture
def play(script, monkeypatch, request):
    """Runs an example to a script, and gives its variables.

    If RESSORT_FRAMES names a folder, the last frame is saved there.
    """

    def run(name, frames, actions=None):
        script(frames, actions)
        draw, drawn = rs.pygame.Window.draw, iter(range(frames + 1))

        def draw_some(window, *marks, **options):
            if (frames - 1 - next(drawn)) % 10 == 0:
                draw(window, *marks, **options)

        monkeypatch.setattr(rs.pygame.Window, "draw", draw_some)
        variables = runpy.run_module(f"ressort.examples.{name}", run_name="__main__")
        if folder := os.environ.get("RESSORT_FRAMES"):
            pygame.image.save(variables["window"].screen, Path(folder, f"{request.node.name}.png"))
        return type("Example", (), variables)

    return run
