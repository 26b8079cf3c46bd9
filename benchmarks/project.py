"""Run the final project's solution on a source, and print each score beside its baselines.

python -m benchmarks.project [scenes|aerial|PATH] [--seeds 1] [--aerial-files ZIP JSON]
"""

import argparse
import contextlib
import io
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

from course.assignments import find_assignment
from course.authoring.solutions import run_code
from course.data import aerial
from course.lessons.final_project.caption_scores import caption_scores
from tests.notebooks import code_cells, grade_id, is_check, tags, with_seed


def solve(source, seed):
    """The namespace that the set-up and answer cells leave."""
    namespace = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()):
        for cell in code_cells(find_assignment("final-project")):
            if not is_check(cell) and not tags(cell) & {"demo", "lab"}:
                run_code(with_seed(cell.source, seed), namespace)
            if grade_id(cell) == "setup-imports":
                namespace["SOURCE"] = source
    return namespace


def measure(solved):
    train, test = solved["train"], solved["test"]
    predictions = {
        "commonest class": np.bincount(train.labels).argmax(),
        "CNN from scratch": solved["classify_scratch"](test.images),
        "head on the pretrained base": solved["classify_transfer"](test.images),
    }
    figures = {
        ("accuracy (%)", name): 100 * np.mean(predicted == test.labels)
        for name, predicted in predictions.items()
    }
    written = solved["write_captions"](test.images)
    rows = caption_scores(written, predictions["head on the pretrained base"], train, test)
    for score in rows["captioner"]:
        figures |= {(score, name): row[score] for name, row in rows.items()}
    return pd.Series(figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default="scenes")
    parser.add_argument("--seeds", type=int, default=1, help="how many, counting from 1")
    parser.add_argument(
        "--aerial-files",
        nargs=2,
        type=Path,
        metavar=("ZIP", "JSON"),
        help="copies of the photographs and captions, to use in place of the download",
    )
    arguments = parser.parse_args()
    runs = {}
    with contextlib.ExitStack() as stack:
        if arguments.aerial_files:
            files = arguments.aerial_files
            stack.enter_context(mock.patch.object(aerial, "fetch_aerial", return_value=files))
        for seed in range(1, arguments.seeds + 1):
            start = time.perf_counter()
            solved = solve(arguments.source, seed)
            print(f"seed {seed}: solved in {time.perf_counter() - start:.0f} s", flush=True)
            runs[f"seed {seed}"] = measure(solved)
    print(f"\n{len(solved['test']):,} test pictures from {arguments.source}")
    table = pd.DataFrame(runs)
    print(table.assign(mean=table.mean(axis=1)).round(1).to_string())


if __name__ == "__main__":
    main()
