"""A kernel and its judge in one process, with no sandbox, for work that the user trusts."""

import json
import os
import sys
from functools import partial
from typing import Any

from course.checking.link.notebook import Notebook
from course.execution.kernel.agent import Agent
from course.execution.kernel.judge import Judge
from course.support.garbage import kept_until_exit


def main() -> None:
    """Serve one notebook over standard input and output."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    settings = json.loads(sys.argv[1])
    with kept_until_exit():
        agent, judge = Agent(settings["modules"]), Judge(**settings["judge"])
    notebook = Notebook(agent.answer, judge.given)

    def check(**request: Any) -> dict[str, Any]:
        return agent.interruptible(partial(judge.mark, notebook, **request))

    agent.serve(requests, replies, notebook.answer, check)


if __name__ == "__main__":
    main()
