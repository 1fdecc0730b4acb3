"""Times the Python package against its peers. Run it through `scripts/bench`."""

import argparse
import json
import sys

import move
import read

WORKLOADS = {"python-move": move.report, "python-read": read.report}
ROUNDS = 12


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="all, if none is named")
    parser.add_argument("--json", action="store_true", help="one line of JSON a workload")
    parser.add_argument("--seed", type=int, default=1, help="changes the input")
    parser.add_argument("--quick", action="store_true", help="only the main size")
    parser.add_argument("--rust", required=True, help="the program built from step.rs")
    settings = parser.parse_args()
    if unknown := set(settings.workloads) - set(WORKLOADS):
        parser.error(f"no workload is named {min(unknown)}; there are {', '.join(WORKLOADS)}")

    all_right = True
    for name in settings.workloads or WORKLOADS:
        report = WORKLOADS[name](settings)
        for variant in report.variants:
            variant.measure(ROUNDS)
        print(json.dumps(report.json()) if settings.json else report.table(), flush=True)
        all_right &= report.is_right()
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
