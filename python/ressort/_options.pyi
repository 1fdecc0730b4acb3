"""The keyword arguments. Their defaults and their checks are the engine's."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict

from ._ressort import Character as _Character
from ._ressort import Controller, Group
from ._types import Behaviours, Color, Edge, Numbers, Point, Rect, Response, Role, ShapeLike

class Data(TypedDict, total=False):
    data: Any

class _Colored(TypedDict, total=False):
    color: Color | None

class _Layered(_Colored, total=False):
    layers: int

class World(TypedDict, total=False):
    rate: float
    up: Point | None
    threads: int | None

class Platformer(TypedDict, total=False):
    run_speed: float | None
    acceleration: float | None
    air_acceleration: float | None
    jump_height: float | None
    jump_time: float | None
    min_jump_height: float | None
    fall_gravity: float
    coyote_time: float
    jump_buffer: float
    corner_correction: float | None
    air_jumps: int
    wall_slide: bool
    wall_slide_speed: float | None
    wall_jump: bool
    wall_jump_reach: float | None
    wall_jump_speed: float | None
    dashes: int
    dash_speed: float | None
    dash_time: float
    climb_speed: float | None
    swim_speed: float | None

class TopDown(TypedDict, total=False):
    speed: float | None
    acceleration: float | None
    eight_way: bool
    corner_ease: float | None

class Surface(TypedDict, total=False):
    friction: float
    bounce: float
    speed: float

class TileKind(Surface, _Colored, total=False):
    role: Role
    shapes: Sequence[ShapeLike]
    separate: bool
    tag: int | None
    surface: Surface

class Tiles(Data, total=False):
    origin: Point
    size: Point
    kinds: Mapping[int, Role | TileKind]
    layers: int
    flip_y: bool

class Solid(Surface, _Layered, Data, total=False):
    one_way: bool
    velocity: Point
    motion: Any
    surface: Surface

class Zone(_Layered, Data, total=False):
    tag: int
    ladder: bool

class Room(TypedDict, total=False):
    edges: Edge
    x: Edge
    y: Edge

class Character(_Layered, Data, total=False):
    controller: Controller | None
    velocity: Point
    gravity_scale: float
    max_fall_speed: float | None
    max_slope: float
    step_height: float | None
    response: Response
    bounce: float
    mass: float
    solid: bool
    pushable: bool
    density: float
    feels_fields: bool
    mask: int

class _Material(_Colored, total=False):
    bounce: float
    friction: float
    drag: float
    gravity_scale: float
    solid: bool
    mask: int
    report_impacts: bool

class Launch(_Material, total=False):
    velocity: Point
    radius: float
    mass: float

class Particle(Launch, Data): ...

class Particles(_Material, total=False):
    velocity: Point
    radius: float | Numbers
    mass: float | Numbers

class Emitter(Data, total=False):
    particle: Launch
    velocity: Point
    rate: float
    lifetime: float
    spread: float
    speed_spread: float
    solid: bool
    seed: int

class Spring(_Colored, Data, total=False):
    kind: Literal["rod", "rope", "strut", "pin"]
    damping: float
    length: float | None
    strength: float | None
    yield_force: float | None
    solid: bool

class Link(Spring, total=False):
    stiffness: float | None

class Matter(_Material, total=False):
    mass: float
    density: float | None
    radius: float | None

class _Soft(Matter, Data, total=False):
    matter: Matter
    stiffness: float | None

class Rope(_Soft, total=False):
    links: int
    length: float | None
    loose_end: bool
    damping: float
    strength: float | None
    max_bend: float | None

class Cloth(_Soft, total=False):
    points: Point
    spacing: float
    pins: int | None
    damping: float
    strength: float | None

class Lattice(_Soft, total=False):
    velocity: Point
    points: Point
    spacing: float
    settling: float
    strength: float | None
    yield_force: float | None

class Blob(_Soft, total=False):
    velocity: Point
    points: int
    settling: float
    strength: float | None

class Shaped(_Soft, total=False):
    velocity: Point
    spacing: float | None
    settling: float

class BlobController(TypedDict, total=False):
    roll_speed: float | None
    jump_height: float | None

class Orbit(TypedDict):
    centre: Point
    period: float

class Attractor(_Layered, Data, total=False):
    radius: float
    crash: Literal["stop", "bounce", "remove"]
    bounce: float
    velocity: Point
    orbit: Orbit | None

class Region(_Layered, Data, total=False):
    wind: Point
    spin: float
    drag: float | None
    acceleration: Point

class Liquid(TypedDict, total=False):
    density: float
    drag: float
    current: Point

class Water(Liquid, _Layered, Data, total=False):
    tag: int

class MutualGravity(TypedDict, total=False):
    tolerance: float
    softening: float | None
    merge: bool

class _Steering(TypedDict, total=False):
    max_acceleration: float | None
    group: Group | None
    behaviours: Behaviours
    avoid: bool
    time_gap: float
    jam_density: float | None
    patience: float

class Steering(_Steering, total=False):
    max_speed: float | None
    goal: Point | None

class _Walking(_Colored, total=False):
    pedestrian: bool
    velocity: Point
    solid: bool
    mask: int

class Agent(Steering, _Walking, Data, total=False):
    radius: float
    mass: float

class Agents(_Steering, _Walking, total=False):
    radius: float | Numbers
    mass: float | Numbers
    max_speed: float | Numbers | None
    goal: Numbers | None

class Gathering(_Colored, Data, total=False):
    exits: Sequence[Rect]
    remove_on_arrival: bool

class Flock(_Colored, Data, total=False):
    radius: float
    field_of_view: float
    alignment: float
    cohesion: float
    separation: float
    separation_radius: float | None
    max_speed: float | None
    min_speed: float | None
    max_acceleration: float | None
    size: float | None
    mask: int

class Filter(TypedDict, total=False):
    mask: int
    one_ways: bool
    characters: bool
    ignore: _Character | None
    zones: bool

class Camera(TypedDict, total=False):
    centre: Point
    zoom: float
    y_up: bool
    limits: Rect | None
    dead_zone: Point
    half_life: float
    pixel_snap: bool

class Walker(TypedDict, total=False):
    room: Point
    edges: Edge
    x_edges: Edge
    y_edges: Edge
    y_up: bool
    exceptions: Sequence[int]
    glide_time: float

_Selectors: TypeAlias = str | int | Sequence[str | int]

class Level(TypedDict, total=False):
    solid: _Selectors
    one_way: _Selectors
    ladder: _Selectors
    water: _Selectors
    hazard: _Selectors
    empty: _Selectors
    slopes: Mapping[Any, Point]
    spawn: str | int | None
    tile_size: float | Point | None
    view: Literal["side", "top-down"] | None
    level: str | int | None
    y_up: bool
    read: Callable[[Path], bytes]

class Scene(Level, total=False):
    inputs: str | PathLike[str]
    threads: int | None

class Controls(TypedDict, total=False):
    x: float
    y: float
    jump: bool
    dash: bool
    pointer: Point
    left: bool
    right: bool
    tool: Literal["scene", "grab", "cut", "paint", "erase"]
