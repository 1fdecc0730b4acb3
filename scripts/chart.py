"""Draws docs/speed.svg from the table of ratios in docs/performance.md."""

import math
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
LEFT, RIGHT, TOP, ROW, WIDTH = 110, 600, 44, 22, 820
#: The ends of the logarithmic axis, and its marks.
LEAST, MOST, MARKS = 1, 100, (1, 2, 5, 10, 20, 50, 100)


@dataclass
class Bar:
    workload: str
    peer: str
    ratio: float
    goal: float


def bars(page: str) -> list[Bar]:
    """The worst variant of each workload, the fastest first."""
    table = page.partition("### Against peers")[2].partition("| Quality")[0]
    worst: dict[str, Bar] = {}
    for name, rest in re.findall(r"^\| `([\w-]+)`[^|]*\|(.*)$", table, re.MULTILINE):
        _, _, peers, *figures = rest.split("|")
        ratio, goal = (float(re.findall(r"[\d.]+", cell)[0]) for cell in figures[:2])
        peer = re.split(r",| [\d,.]+(?:,| *$)", peers.strip())[0].replace("`", "")
        if name not in worst or ratio < worst[name].ratio:
            worst[name] = Bar(name, peer, ratio, goal)
    return sorted(worst.values(), key=lambda bar: -bar.ratio)


def place(ratio: float) -> int:
    share = math.log(max(ratio, LEAST) / LEAST) / math.log(MOST / LEAST)
    return round(LEFT + share * (RIGHT - LEFT))


def text(x: int, y: int, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def chart(rows: list[Bar]) -> str:
    bottom = TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 28}"'
        ' font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(LEFT, 24, "Times as fast as the fastest peer, on one thread. A tick marks the goal."),
    ]
    for mark in MARKS:
        parts.append(f'<path d="M{place(mark)} {TOP - 4}V{bottom}" stroke="#ddd"/>')
        parts.append(text(place(mark), bottom + 16, f"{mark}\N{MULTIPLICATION SIGN}", "middle"))
    for y, bar in zip(range(TOP, bottom, ROW), rows, strict=True):
        end = place(bar.ratio)
        label = f"{bar.ratio:g}\N{MULTIPLICATION SIGN} {bar.peer}"
        parts += [
            text(LEFT - 8, y + 13, bar.workload, "end"),
            f'<path d="M{LEFT} {y}H{end}v16H{LEFT}z" fill="#5a9cf0"/>',
            f'<path d="M{place(bar.goal)} {y - 1}v18" stroke="#222" stroke-width="2"/>',
            text(max(end, place(bar.goal)) + 6, y + 13, label),
        ]
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    (DOCS / "speed.svg").write_text(chart(bars(page)), encoding="utf-8")
