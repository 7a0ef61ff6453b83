"""Makes the calls that fairmark asks for, and says what came of them. It holds no expected value."""

from __future__ import annotations

import builtins
import os
import sys
from typing import Any

from fairmark_loader import Loader, flush, message_of, places_of
from fairmark_values import make, read, write

MARK = b"\x1e\x1f\x1e\n"


class Verdict(BaseException):
    """Ends a case with its arguments as the reply."""


class Driver:
    def __init__(self) -> None:
        with open(3, encoding="ascii") as requests:
            opening, *self.cases = [read(iter(line.split())) for line in requests]
        self.answers, self.stdout, self.stderr = os.dup(4), os.dup(1), os.dup(2)
        self.process = os.getpid()
        os.close(4)

        entries, skipped = make(opening)
        self.files = list(dict.fromkeys(entry.rpartition(":")[0] for entry in entries))
        self.loader = Loader(skipped)

    def run(self) -> None:
        self.send(write(["started"]))
        self.loader.load([file for file in self.files if file])
        self.reply(write(["ready", *(it.report for it in self.loader.worth_telling())]))

        for case in self.cases:
            self.reply(self.perform([step.items for step in case.items]))
        # It waits for no thread that the hand-in has left running.
        os._exit(0)

    def perform(self, steps: list[list[Any]]) -> str:
        slots: list[Any] = []
        shown = []
        try:
            for word, *details in steps:
                if word == "set":
                    slots.append(make(details[0], slots))
                elif word == "call":
                    slots.append(self.call(slots, *map(make, details)))
                else:
                    shown.append(slots[details[0]])
                    slots.append(None)
            return write(["shown", *shown])
        except Verdict as verdict:
            return write(list(verdict.args))
        except BaseException as error:
            return write(self.report(len(slots), error))

    def call(self, slots: list[Any], entry: str, numbers: list[int], labels: list[str]) -> Any:
        step, arguments = len(slots), [slots[number] for number in numbers]
        file, colon, path = entry.rpartition(":")
        if not colon:
            target, path = arguments.pop(0), entry[1:]
        else:
            target = self.loader.modules[file] if file else builtins

        for name in path.split("."):
            if not hasattr(target, name):
                cause = self.loader.would_have_made(name) or self.loader.guard_around(name, is_function=True)
                others = [other for other in dir(target) if not other.startswith("_")]
                raise Verdict("unloaded", cause.report) if cause else Verdict("missing", step, others)
            target = getattr(target, name)

        positional = len(arguments) - len(labels)
        try:
            return target(*arguments[:positional], **dict(zip(labels, arguments[positional:])))
        except TypeError as error:
            # No code of the hand-in's has run.
            if not places_of(error) and (file or not colon):
                raise Verdict("unfit", step) from None
            raise

    def report(self, step: int, error: BaseException) -> list[Any]:
        if type(error) is NameError and "'" in str(error):
            name = str(error).split("'")[1]
            cause = self.loader.would_have_made(name) or self.loader.guard_around(name, is_function=False)
            if cause:
                return ["unloaded", cause.report]
        classes = [kind.__name__ for kind in type(error).__mro__]
        return ["raised", step, classes, message_of(error), places_of(error)]

    def reply(self, line: str) -> None:
        flush(sys.stdout)
        flush(sys.__stdout__)
        os.write(self.stdout, MARK)
        flush(sys.stderr)
        os.write(self.stderr, MARK)
        self.send(line)

    def send(self, line: str) -> None:
        # A child of a fork has returned, and would answer the other cases twice.
        if os.getpid() != self.process:
            os._exit(0)

        data = memoryview(f"{line}\n".encode())
        while data:
            data = data[os.write(self.answers, data) :]


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    Driver().run()
