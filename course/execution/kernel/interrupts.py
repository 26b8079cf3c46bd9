"""Letting the grader interrupt a student's code, but never a message that is half sent."""

import signal
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Interrupts:
    _allowed = _waiting = False

    def reset(self) -> None:
        """Forget one that came too late, and take back the signal if a cell has claimed it."""
        self._allowed = self._waiting = False
        signal.signal(signal.SIGINT, self._arrive)

    def allowing(self, work: Callable[..., T], *arguments: Any) -> T:
        return self._run(True, work, *arguments)

    def holding(self, work: Callable[..., T], *arguments: Any) -> T:
        return self._run(False, work, *arguments)

    def _run(self, allowed: bool, work: Callable[..., T], *arguments: Any) -> T:
        before = self._allowed
        try:
            self._switch(allowed)
            return work(*arguments)
        finally:
            self._switch(before)

    def _arrive(self, *_: Any) -> None:
        self._waiting = True
        self._switch(self._allowed)

    def _switch(self, allowed: bool) -> None:
        self._allowed = allowed
        if allowed and self._waiting:
            self._waiting = False
            raise KeyboardInterrupt
