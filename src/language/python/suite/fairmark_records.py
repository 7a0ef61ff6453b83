"""Reads fairmark's request, and tells it how each test goes."""

from __future__ import annotations

import json
import os
import sys
from typing import Any, NoReturn

MARK = b"\x1e\x1f\x1e\n"


class Records:
    """It is made before any code under test is loaded."""

    def __init__(self) -> None:
        with open(3, encoding="utf-8", newline="\n") as request:
            self._secret, verb, *ids = request.read().split("\n")[:-1]
            os.ftruncate(3, 0)

        self.is_listing = verb == "list"
        self.wanted = ids
        self._is_wanted = set(ids)
        self._seen: dict[str, int] = {}
        self._process = os.getpid()

        # A test may replace or close any of these.
        self._answers, *self._streams = (os.dup(number) for number in (4, 1, 2))
        self._write, self._encode, self._exit = os.write, json.JSONEncoder().encode, os._exit
        os.close(4)
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]

    def wants(self, test_id: str) -> bool:
        return test_id in self._is_wanted

    def wanted_in(self, file: str) -> list[str]:
        return [test_id for test_id in self.wanted if test_id.startswith(file + "::")]

    def needs(self, file: str) -> bool:
        return self.is_listing or bool(self.wanted_in(file))

    def new_id(self, file: str, name: str) -> str:
        """A second test of one name gets a number."""
        test_id = f"{file}::{name}".replace("\n", " ")
        self._seen[test_id] = count = self._seen.get(test_id, 0) + 1
        return test_id if count == 1 else f"{test_id}#{count}"

    def found(self, **facts: Any) -> None:
        self._send("found", **facts)

    def prepare(self, ids: list[str]) -> None:
        self._mark()
        self._send("prepare", ids=ids)

    def begin(self, test_id: str) -> None:
        self._mark()
        self._send("begin", id=test_id)

    def passed(self, test_id: str, share: float | None = None) -> None:
        self._send("passed", id=test_id, share=share)

    def failed(self, ids: list[str], failure: dict[str, Any]) -> None:
        self._send("failed", ids=ids, failure=failure)

    def finish(self) -> NoReturn:
        """It waits for no thread that the code under test has left running."""
        self._flush()
        self._send("done")
        self._exit(0)

    def _flush(self) -> None:
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream is not None and not stream.closed:
                stream.flush()

    def _mark(self) -> None:
        self._flush()
        for stream in self._streams:
            self._write(stream, MARK)

    def _send(self, event: str, **facts: Any) -> None:
        # A child of a fork has returned into the framework, and would run the other tests twice.
        if os.getpid() != self._process:
            self._exit(0)

        line = f"\n{self._secret} {self._encode({'event': event, **facts})}\n".encode()
        while line:
            line = line[self._write(self._answers, line) :]
