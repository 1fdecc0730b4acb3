"""Painting a world with pygame or pygame-ce, and a window for a first program."""

try:
    import pygame as _pygame  # noqa: F401
except ModuleNotFoundError as error:
    message = "ressort.pygame needs pygame or pygame-ce: pip install pygame-ce"
    raise ModuleNotFoundError(message, name="pygame") from error

from ._paint import draw
from ._window import Window

__all__ = ["Window", "draw"]
