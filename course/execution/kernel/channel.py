"""The socket between a kernel and its judge. An end answers requests even as it waits."""

import os
import socket
import struct
import threading
from collections.abc import Callable

from course.checking.link.notebook import GarbledError
from course.checking.link.plain import LARGEST_MESSAGE

REQUEST, REPLY, INTERRUPTED, DONE = b"?", b"=", b"!", b"."
BUFFER = 2**18
HEADER = struct.Struct("cQ")
"""A message's kind and length."""


class ClosedError(BaseException):
    """The other end has gone. No check can catch this and carry on."""


class Channel:
    answer: Callable[[bytes], bytes]
    """Gives the reply to a request from the other end."""

    def __init__(self, descriptor: int) -> None:
        self._stream = socket.socket(fileno=descriptor).makefile("rwb", BUFFER)
        self._process = os.getpid()
        # An answer may call a stand-in from a thread of its own, as `tf.data` does.
        self._lock = threading.RLock()

    def ask(self, request: bytes) -> bytes:
        with self._lock:
            self._send(REQUEST, request)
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
            kind, content = REPLY, self.answer(request)
        except KeyboardInterrupt:
            kind, content = INTERRUPTED, b""
        self._send(kind, content)

    def _send(self, kind: bytes, content: bytes = b"") -> None:
        if os.getpid() != self._process:
            os._exit(0)  # The answer forked, and only one of us may speak.
        try:
            self._stream.writelines([HEADER.pack(kind, len(content)), content])
            self._stream.flush()
        except OSError:
            raise ClosedError from None

    def _receive(self) -> tuple[bytes, bytes]:
        kind, length = HEADER.unpack(self._read(HEADER.size))
        if length > LARGEST_MESSAGE + 1:
            raise GarbledError
        return kind, self._read(length)

    def _read(self, length: int) -> bytes:
        try:
            content = self._stream.read(length)
        except OSError:
            raise ClosedError from None
        if len(content) < length:
            raise ClosedError
        return content
