"""Counts the lines that a Python program runs in its tally, which plan/tally.rs describes.

A line of the student's counts. A line of a library's counts if a student's line called it, and goes to that line. A
probe's never counts, and nor does the loading of a module.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

    Tracer = Callable[[FrameType, str, Any], Any]

TALLY = 5
STATE, STOP_AT, TOTAL, COUNT_OF_COUNTS, HEADER_WORDS = range(5)
COUNTING, STOPPED, TURNED_OFF, OTHER_PROCESS = range(1, 5)
LIBRARY, PROBE = range(2)
# The most calls that the tracer adds to the program's.
OWN_FRAMES = 5
STARTS_A_COMMAND = ("os.exec", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen")


class Meter:
    def __init__(self, tally: memoryview) -> None:
        end = 8 * (HEADER_WORDS + tally[: 8 * HEADER_WORDS].cast("Q")[COUNT_OF_COUNTS])
        self.words = tally[:end].cast("Q")
        self.folder = os.getcwd()

        # By a file's path: its first number, and how many lines it has.
        self.chart: dict[str, tuple[int, int]] = {}
        for row in bytes(tally[end:]).decode().split("\n")[:-1]:
            first, lines, name = row.split(" ", 2)
            self.chart[os.path.join(self.folder, name)] = (int(first), int(lines))

        self.helper = os.path.join(self.folder, "fairmark.py")
        self.student_tracers: dict[Tracer, tuple[int, int]] = {}
        self.library_tracers: dict[int, Tracer] = {}
        # By a file's name as Python has it. `None` is for a library.
        self.on_entry: dict[str, Callable[[FrameType], Tracer | None] | None] = {}
        self.is_paused = False
        self.armings = 0

    def end_program(self, state: int) -> NoReturn:
        self.words[STATE] = state
        os._exit(70)

    def line_counter(self, first: int, lines: int) -> Tracer:
        """Counts a file's lines from the number `first` on. With one line, all go to that number."""
        words, stop_at, before_first = self.words, self.words[STOP_AT], HEADER_WORDS + first - 1

        def on_line(frame: FrameType, event: str, _: object) -> Tracer:
            if event == "line":
                words[before_first + min(frame.f_lineno or 1, lines)] += 1
                words[TOTAL] += 1
                if words[TOTAL] > stop_at:
                    self.end_program(STOPPED)
            return on_line

        return on_line

    def on_call(self, frame: FrameType, event: str, _: object) -> Tracer | None:
        if self.is_paused:
            return None
        file = frame.f_code.co_filename
        if file not in self.on_entry:
            self.on_entry[file] = self.entry_to(file)
        return (self.on_entry[file] or self.enter_library)(frame)

    def entry_to(self, file: str) -> Callable[[FrameType], Tracer | None] | None:
        path = os.path.normpath(os.path.join(self.folder, file))
        first, lines = self.chart.get(path, (LIBRARY, 0))
        if first > PROBE:
            tracer = self.line_counter(first, lines)
            self.student_tracers[tracer] = (first, lines)
            return lambda _: tracer
        if path == self.helper:
            return self.enter_helper
        if first == PROBE or file == __file__ or file.startswith("<frozen importlib"):
            return lambda _: None
        return None

    def enter_library(self, frame: FrameType) -> Tracer | None:
        caller = frame.f_back
        if caller is None or caller.f_trace not in self.student_tracers:
            # A generator keeps the tracer that it last had, unless it is taken away.
            frame.f_trace = caller and caller.f_trace
            return frame.f_trace

        first, lines = self.student_tracers[caller.f_trace]
        number = first + min(caller.f_lineno or 1, lines) - 1
        if number not in self.library_tracers:
            self.library_tracers[number] = self.line_counter(number, 1)
        return self.library_tracers[number]

    def enter_helper(self, frame: FrameType) -> Tracer | None:
        """To walk a graph for a probe is none of the student's work, though it calls their functions."""
        if frame.f_code.co_name != "dump":
            return None
        caller = frame.f_back
        while caller:
            if caller.f_trace in self.student_tracers:
                return None
            caller = caller.f_back
        self.is_paused = True
        return self.until_dumped

    def until_dumped(self, frame: FrameType, event: str, _: object) -> Tracer:
        self.is_paused = event != "return"
        return self.until_dumped

    def on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "sys.settrace" and not self.armings:
            # Python drops a tracer that fails, as at the limit of recursion, unless a hook forbids that.
            raise RecursionError("maximum recursion depth exceeded")
        if event == "sys.addaudithook":
            # Python does not trace what a hook runs.
            self.end_program(TURNED_OFF)
        if event in ("os.fork", "os.forkpty") or (event in STARTS_A_COMMAND and "python" in repr(arguments[:2])):
            self.end_program(OTHER_PROCESS)

    def start(self) -> None:
        import _thread
        import random
        import threading

        random.seed(0)
        sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
        real_settrace, real_start, on_call = sys.settrace, _thread.start_new_thread, self.on_call

        def settrace(tracer: Tracer | None) -> None:
            """A new thread sets the tracer, and doctest puts back the one that it found."""
            if tracer is not on_call:
                self.end_program(TURNED_OFF)
            self.armings += 1
            real_settrace(on_call)
            self.armings -= 1

        def setprofile(profiler: object) -> None:
            """Python does not trace what a profiler runs."""
            if profiler is not None:
                self.end_program(TURNED_OFF)

        def start_thread(work: Callable[..., object], arguments: tuple[object, ...], named: Any = None) -> int:
            def traced() -> None:
                settrace(on_call)
                work(*arguments, **(named or {}))

            return real_start(traced, ())

        vars(sys).update(settrace=settrace, setprofile=setprofile)
        vars(_thread).update(start_new_thread=start_thread, start_new=start_thread)
        threading.settrace(on_call)
        sys.addaudithook(self.on_audit)
        self.words[STATE] = COUNTING
        settrace(on_call)


def start() -> None:
    loaded = set(sys.modules)
    import mmap

    try:
        tally = mmap.mmap(TALLY, 0)
    except OSError:
        # This is a second Python, started without the tally. Its work could not be counted.
        os._exit(70)
    os.close(TALLY)
    Meter(memoryview(tally)).start()

    # The program must find its own `random.py`, and not the one that was loaded here.
    for name in set(sys.modules) - loaded:
        if os.path.exists(name + ".py"):
            del sys.modules[name]


start()
