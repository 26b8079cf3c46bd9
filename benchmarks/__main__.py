"""Every speed figure beside its baseline from the same run, as a Markdown table.

python -m benchmarks                   everything
python -m benchmarks labs neuron       one group, and optionally some labs or assignments
"""

import argparse

from benchmarks import (
    coming_back,
    commands,
    copying,
    first_start,
    grading,
    labs,
    latency,
    routes,
    sweeps,
)
from benchmarks.large_class import again, term
from course.assignments import find_assignment
from tests.notebooks import ASSIGNMENTS


def _assignments(names):
    return [find_assignment(name) for name in names] or ASSIGNMENTS


GROUPS = {
    "first-start": lambda _: first_start.measure(),
    "start-up": lambda _: latency.measure_start_up(),
    "notebooks": lambda names: latency.measure_notebooks(_assignments(names)),
    "coming-back": lambda names: coming_back.measure(_assignments(names)),
    "commands": lambda _: commands.measure(),
    "labs": labs.measure,
    "endurance": lambda names: labs.measure_endurance(*names),
    "sweeps": lambda _: sweeps.measure(),
    "grading": lambda names: grading.measure(_assignments(names)),
    "project": lambda _: grading.measure_against_released(),
    "plain": lambda _: grading.measure_plain(),
    "routes": lambda _: routes.measure(),
    "copying": lambda _: copying.measure(),
    "scale": lambda _: grading.scale(),
    "large-class": lambda names: again.measure(*map(int, names)),
    "term": lambda _: term.measure(),
}


def _figure(value, unit):
    return f"{value:,.{1 if value < 20 else 0}f} {unit}"


def table_row(work, ours, unit, baseline=None, note=""):
    against = f"{_figure(baseline, unit)} | {baseline / ours:.1f}x" if baseline else "|"
    return f"| {work} | {_figure(ours, unit)} | {against} | {note} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("group", nargs="?", choices=GROUPS)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    print("| Work | Course | Baseline | Speed-up | Notes |\n|---|--:|--:|--:|---|")
    for group in [arguments.group] if arguments.group else GROUPS:
        for row in GROUPS[group](arguments.names):
            print(table_row(**row), flush=True)
