"""A short course. `python -m ressort.examples` lists it, and runs any lesson by name."""

#: In the order in which to read them.
NAMES = (
    "projectile",
    "slingshot",
    "platformer",
    "rooms",
    "spring",
    "blob",
    "planets",
    "water",
    "crossing",
    "flock",
    "sweep",
)
