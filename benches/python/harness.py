"""Runs a workload's contenders in turn, and prints what the Rust harness would.

They take turns at short rounds, timed in processor time, and each keeps its best round.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

OURS = "ressort"


class WrongAnswerError(Exception):
    """A contender's answer is not good enough for its time to count."""


@dataclass
class Row:
    """A contender that is set up and warm. `round` gives the nanoseconds for an item."""

    contender: str
    size: int
    round: Callable[[], float]
    nanoseconds: float = float("inf")


def timed(items: int, work: Callable[[], object], repeats: int = 1) -> Callable[[], float]:
    """A round that does `work`, which handles so many items, so many times."""

    def run() -> float:
        start = time.process_time_ns()
        for _ in range(repeats):
            work()
        return (time.process_time_ns() - start) / (items * repeats)

    return run


@dataclass
class Variant:
    """Ressort at the main size comes first. `judge` gives the quality in words, or raises."""

    name: str
    rows: list[Row]
    judge: Callable[[], str]
    #: A goal of its own, which keeps it out of the workload's ratio.
    goal: float | None = None
    quality: str = field(init=False, default="")

    def measure(self, rounds: int) -> None:
        for _ in range(rounds):
            for row in self.rows:
                row.nanoseconds = min(row.nanoseconds, row.round())
        try:
            self.quality = self.judge()
        except WrongAnswerError as fault:
            self.quality = f"WRONG: {fault}"

    def relative(self, row: Row) -> float:
        return row.nanoseconds / self.rows[0].nanoseconds

    def ratio(self) -> tuple[float, str]:
        """The time of the fastest peer over ours, and its name."""
        return min((self.relative(it), it.contender) for it in self.rows if it.contender != OURS)

    def growth(self) -> float | None:
        ours = [row for row in self.rows if row.contender == OURS]
        rises = [b.nanoseconds / a.nanoseconds for a in ours for b in ours if b.size > a.size]
        return round(max(rises), 3) if rises else None


@dataclass
class Report:
    name: str
    about: str
    item: str
    goal: float
    seed: int
    variants: list[Variant]

    def is_right(self) -> bool:
        return not any(variant.quality.startswith("WRONG") for variant in self.variants)

    def outcomes(self) -> list[tuple[float, str, float]]:
        """Each ratio with its peer and its goal. The workload's own comes first."""
        worst = min(variant.ratio() for variant in self.variants if variant.goal is None)
        others = [(*it.ratio(), it.goal) for it in self.variants if it.goal is not None]
        return [(*worst, self.goal), *others]

    def json(self) -> dict[str, Any]:
        ratio, peer, _ = self.outcomes()[0]
        growths = [growth for variant in self.variants if (growth := variant.growth())]
        return {
            "workload": self.name,
            "peer": peer if self.is_right() else None,
            "ratio": round(ratio, 3) if self.is_right() else None,
            "growth": max(growths, default=None),
            "goal_met": self.is_right() and all(it >= goal for it, _, goal in self.outcomes()),
            "answers_right": self.is_right(),
            "seed": self.seed,
            "item": self.item,
            "variants": [
                {
                    "variant": variant.name,
                    "ratio": round(variant.ratio()[0], 3),
                    "growth": variant.growth(),
                    "two_threads": None,
                    "quality": variant.quality,
                    "times": [
                        {
                            "contender": row.contender,
                            "size": row.size,
                            "threads": 1,
                            "ns": round(row.nanoseconds, 3),
                        }
                        for row in variant.rows
                    ],
                }
                for variant in self.variants
            ],
        }

    def table(self) -> str:
        lines = [
            f"{self.name}: {self.about} (seed {self.seed})",
            f"{'':32}{'size':>9}{'threads':>9}{'ns/' + self.item:>14}{'relative':>10}",
        ]
        for variant in self.variants:
            lines.append(f"  {variant.name}: {variant.quality}")
            for row in variant.rows:
                figures = f"{row.size:9}{1:9}{row.nanoseconds:14.1f}{variant.relative(row):9.2f}×"
                lines.append(f"    {row.contender:28}{figures}")
        if not self.is_right():
            return "\n".join([*lines, "  MISSED: the answers are wrong", ""])
        for ratio, peer, goal in self.outcomes():
            verdict = "met" if ratio >= goal else "MISSED"
            lines.append(f"  {verdict}: {ratio:.2f}× the speed of {peer}; the goal is {goal:.3g}×")
        return "\n".join([*lines, ""])
