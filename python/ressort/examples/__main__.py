"""Lists the examples, or runs one."""

import argparse
import ast
import runpy
from pathlib import Path

import ressort as rs

from . import NAMES

FOLDER = Path(__file__).parent


def catalogue() -> str:
    """A line for each example, from its docstring."""
    lines = []
    for name in NAMES:
        about = ast.get_docstring(ast.parse((FOLDER / f"{name}.py").read_bytes())) or ""
        lines.append(f"{name:12}{about.splitlines()[0]}")
    ending = f"Run one with `python -m ressort.examples NAME`. Read and copy them in {FOLDER}"
    return "\n".join([*lines, "", ending])


def close_after(seconds: float) -> None:
    """Has any window close by itself."""
    import pygame

    pygame.init()
    pygame.time.set_timer(pygame.QUIT, max(1, round(1000 * seconds)))


def main() -> None:
    parser = argparse.ArgumentParser("python -m ressort.examples", description=__doc__)
    parser.add_argument("name", nargs="?", choices=NAMES, metavar="NAME")
    parser.add_argument("--seconds", type=float, help="close the window after so long")
    arguments = parser.parse_args()
    if arguments.name is None:
        print(catalogue())
        return
    try:
        if arguments.seconds is not None and rs.pygame:
            close_after(arguments.seconds)
        runpy.run_module(f"{__package__}.{arguments.name}", run_name="__main__", alter_sys=True)
    except ModuleNotFoundError as error:
        if error.name != "pygame":
            raise
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
