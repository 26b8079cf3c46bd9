"""The socket between a kernel and its judge. An end answers requests even as it waits."""

import os
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection

from course.checking.link.notebook import GarbledError
from course.checking.link.plain import LARGEST_MESSAGE

REQUEST, REPLY, INTERRUPTED, DONE = b"?", b"=", b"!", b"."


class ClosedError(BaseException):
    """The other end has gone. No check can catch this and carry on."""


class Channel:
    answer: Callable[[bytes], bytes]
    """Gives the reply to a request from the other end."""

    def __init__(self, descriptor: int) -> None:
        self._connection = Connection(descriptor)
        self._process = os.getpid()
        # An answer may call a stand-in from a thread of its own, as `tf.data` does.
        self._lock = threading.RLock()

    def ask(self, request: bytes) -> bytes:
        with self._lock:
            self._send(REQUEST + request)
            kind, content = self._next()
        if kind == INTERRUPTED:
            raise KeyboardInterrupt
        if kind != REPLY:
            raise GarbledError
        return content

    def serve_until_done(self) -> None:
        self._next()

    def serve_one(self) -> None:
        kind, content = self._receive()
        if kind != REQUEST:
            raise GarbledError
        self._reply_to(content)

    def say_done(self) -> None:
        self._send(DONE)

    def _next(self) -> tuple[bytes, bytes]:
        """The next message that is not a request."""
        while (message := self._receive())[0] == REQUEST:
            self._reply_to(message[1])
        return message

    def _reply_to(self, request: bytes) -> None:
        try:
            reply = REPLY + self.answer(request)
        except KeyboardInterrupt:
            reply = INTERRUPTED
        self._send(reply)

    def _send(self, message: bytes) -> None:
        if os.getpid() != self._process:
            os._exit(0)  # The answer forked, and only one of us may speak.
        try:
            self._connection.send_bytes(message)
        except OSError:
            raise ClosedError from None

    def _receive(self) -> tuple[bytes, bytes]:
        try:
            message = self._connection.recv_bytes(LARGEST_MESSAGE + 2)
        except (EOFError, ConnectionError):
            raise ClosedError from None
        except (OSError, ValueError, MemoryError):
            raise GarbledError from None
        return message[:1], message[1:]
