"""The process beside each kernel that holds the checks, their seeds and their results."""

import json
import select
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from course.catalogue import find_exercise
from course.checking.judge import judge, judge_unseen
from course.checking.link.notebook import GarbledError, Notebook
from course.execution.job import ENDED, INTRUSION
from course.execution.kernel.channel import Channel, ClosedError


class Judge:
    def __init__(
        self,
        exercises: Sequence[str],
        given: Sequence[Sequence[str]],
        preload: Sequence[str],
        lesson_folder: str,
    ) -> None:
        folder = Path(lesson_folder)
        self._exercises = {name: find_exercise(name, folder) for name in exercises}
        self.given = {
            f"{exercise}/{name}": find_exercise(exercise, folder).stand_ins[name]
            for exercise, name in given
        }
        """The stand-ins that the release itself hands out, for exercises that it has dropped."""
        for module in preload:
            with suppress(ImportError):  # The check that needs it reports that.
                import_module(module)

    def mark(
        self, notebook: Notebook, exercise: str, seed: int | None, assisted: bool, copy: str
    ) -> dict[str, Any]:
        wanted = self._exercises[exercise]
        try:
            if seed is None:
                result = judge(wanted, notebook, assisted=assisted, copy=copy)
            else:
                result = judge_unseen(wanted, notebook, seed, assisted, copy)
        except KeyboardInterrupt:
            return {}
        return {"record": result.to_record()}

    def serve(self, requests: IO[bytes], replies: IO[bytes], link: int) -> None:
        """Mark what the grader asks for. Between checks, serve the stand-ins that are given."""
        channel = Channel(link)
        notebook = Notebook(channel.ask, self.given)
        channel.answer = notebook.answer
        trouble = ""
        while True:
            try:
                both = [requests.fileno(), link]
                if not trouble and select.select(both, [], [])[0] == [link]:
                    channel.serve_one()
                    continue
            except (GarbledError, ClosedError) as fault:
                trouble = _trouble(fault)
            request = json.loads(requests.readline())
            token, reply = request.pop("token"), {}
            try:
                if not trouble:
                    reply = self.mark(notebook, **request)
                    channel.say_done()
            except (GarbledError, ClosedError) as fault:
                trouble, reply = _trouble(fault), {}
            replies.write(json.dumps({"token": token, "lost": trouble, **reply}).encode() + b"\n")
            replies.flush()


def _trouble(fault: BaseException) -> str:
    return ENDED if isinstance(fault, ClosedError) else INTRUSION
