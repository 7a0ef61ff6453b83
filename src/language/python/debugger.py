"""Runs a script or a module under pdb, which keeps the keyboard while the program reads a file.

Usage: debugger.py INPUT STOP_IN FROM_LINE (SCRIPT | -m MODULE) [ARGUMENT...]

Once the script has come to FROM_LINE, it stops at the first line that runs in one of the files STOP_IN, which commas
part. If FROM_LINE is "loop", it stops in one of those files after two seconds of work instead. It stops at any uncaught
error too.
"""

import bdb
import os
import pdb  # noqa: T100 (it is what this script is for)
import runpy
import signal
import sys
import traceback
from types import FrameType
from typing import Any

SECONDS_IN_LOOP = 2
SECONDS_BETWEEN_LOOKS = 0.01


def main() -> None:
    input_file, stop_in, from_line, *command = sys.argv[1:]
    files = {os.path.realpath(name) for name in stop_in.split(",") if name}
    debugger = pdb.Pdb(stdin=sys.stdin, stdout=sys.stdout)
    debugger.use_rawinput = False
    is_whole_program = os.path.realpath(command[0]) in files

    def stop_at_own_code(frame: FrameType, event: str, _: Any) -> Any:
        is_a_function = bool(frame.f_code.co_flags & 1)
        if os.path.realpath(frame.f_code.co_filename) not in files or not (is_a_function or is_whole_program):
            return None
        if line_of_script(frame, command[0]) < int(from_line):
            return None
        if event == "line":
            debugger.set_trace(frame)
            return debugger.trace_dispatch(frame, event, None)
        return stop_at_own_code

    def stop_in_loop(_: int, frame: "FrameType | None") -> None:
        callers = [caller for caller, _ in traceback.walk_stack(frame)]
        own = [caller for caller in callers if os.path.realpath(caller.f_code.co_filename) in files]
        if own:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            print(f"Stopped after {SECONDS_IN_LOOP} s of work.")
            debugger.set_trace(own[0])

    with open(input_file, encoding="utf-8") as sys.stdin:
        if from_line == "loop":
            signal.signal(signal.SIGVTALRM, stop_in_loop)
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_IN_LOOP, SECONDS_BETWEEN_LOOKS)
        else:
            sys.settrace(stop_at_own_code)
        try:
            run(command)
        except bdb.BdbQuit:
            pass
        except Exception as error:  # noqa: BLE001 (any error of the student's is debugged)
            sys.settrace(None)
            traceback.print_exc()
            debugger.reset()
            debugger.interaction(None, error.__traceback__)


def line_of_script(frame: FrameType, script: str) -> int:
    lines = [line for caller, line in traceback.walk_stack(frame) if caller.f_code.co_filename == script]
    return lines[-1] if lines else 0


def run(command: list[str]) -> None:
    if command[0] == "-m":
        sys.argv = command[1:]
        runpy.run_module(command[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = command
        sys.path[0] = os.path.dirname(os.path.abspath(command[0]))
        runpy.run_path(command[0], run_name="__main__")


main()
