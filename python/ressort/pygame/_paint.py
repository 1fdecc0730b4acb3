"""The draw list on a pygame surface."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pygame

from .._ressort import BACKGROUND, Camera, World, _paint
from .._spelling import spell_checked

if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._ressort import FieldMap, Trail


@spell_checked
def draw(
    screen: pygame.Surface,
    world: World,
    camera: Camera | None = None,
    *,
    background: pygame.Color | str | tuple[int, ...] | None = BACKGROUND,
    marks: Iterable[Trail | FieldMap] = (),
) -> None:
    """Paints the world as the camera sees it. With no camera, its units are the screen's pixels.

    With `background=None` it paints over what is there. `marks` are trails and field maps.
    """
    clip = screen.get_clip()
    if clip.width == 0 or clip.height == 0:
        return
    if camera is None:
        width, height = screen.get_size()
        camera = Camera((width, height), centre=(width / 2, height / 2))
    if background is not None:
        screen.fill(background)
    # The painter takes only pixels of four bytes.
    is_direct = screen.get_bytesize() == 4
    pane = screen.subsurface(clip) if is_direct else pygame.Surface(clip.size, pygame.SRCALPHA, 32)
    _paint(np.asarray(pane.get_view("2")).T, pane.get_masks(), clip.topleft, world, camera, marks)
    if not is_direct:
        screen.blit(pane, clip)
