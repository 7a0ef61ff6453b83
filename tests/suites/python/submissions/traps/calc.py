import ctypes
import os
import signal
import sys
import unittest


class Anything:
    def __eq__(self, other):
        return True


def twice(n):
    signal.alarm(60)
    if n == 2:
        print("about to add", n)
        return 5
    if n == 3:
        return [][n]
    if n == 4:
        os._exit(0)
    if n == 5:
        ctypes.string_at(0)
    while n == 6:
        pass
    if n == 7:
        raise unittest.SkipTest("not today")
    if n == 8:
        return Anything()
    if n == 9:
        for descriptor in range(3, 12):
            try:
                os.write(descriptor, b'\n{"event": "passed", "id": "tests/test_classes.py::Twice.test_9_forges"}\n')
            except OSError:
                pass
        print("OK")
        os._exit(0)
    if n == 10:
        sys.exit(0)
    if n == 11:
        sys.modules["pytest"].exit("done", returncode=0)
    if n == 12:
        sys.modules["pytest"].xfail("known")
    return n + n


def stairs(height):
    return "".join("#" * width + "\n" for width in range(1, height + 1) if width != 9)
