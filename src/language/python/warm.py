"""Turns a Python that has just started into one that forks for each run.

Python loads this as `sitecustomize`, before it opens its script. Each child returns from here, and Python then goes on
as it always does: no frame of ours is in a traceback, and the program ends in the usual way.
"""

import os
import sys

HERE = os.path.dirname(__file__)

# The sockets to the supervisor. This process reads only the first, so it never holds anything of a run's.
ORDERS, RUNS = 3, 4
MAX_ARGUMENT_BYTES = 1 << 16


def lines_of(name: str) -> "list[str]":
    with open(os.path.join(HERE, name), encoding="utf-8") as file:
        return file.read().splitlines()


def cover_tracks() -> None:
    sys.path.remove(HERE)
    sys.path_importer_cache.pop(HERE, None)
    del sys.modules[__name__]

    _, _, others = os.environ["PYTHONPATH"].partition(":")
    if others:
        os.environ["PYTHONPATH"] = others
    else:
        del os.environ["PYTHONPATH"]


def load_the_systems_own() -> bool:
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
        return False
    return True


def load_libraries() -> None:
    """Those that a driver loads in any case, before any of the student's code."""
    usual = sys.path[:]
    sys.path.extend(folder for folder in lines_of("folders") if folder not in usual)
    for module in lines_of("modules"):
        __import__(module)
    sys.path[:] = usual


def let_go_of_streams() -> None:
    """One run could otherwise leave something in them for the next, through /proc."""
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in range(3):
        os.dup2(nothing, number)
    os.close(nothing)


def fork_for_each_order() -> None:
    """Returns in each grandchild, which is an orphan by then, and so the supervisor's own child."""
    os.write(ORDERS, b".")
    while os.read(ORDERS, 1):
        if not os.fork():
            orphan = os.fork()
            if not orphan:
                return
            os.write(ORDERS, orphan.to_bytes(4, "little"))
            os._exit(0)
        if os.wait()[1]:
            break
        os.write(ORDERS, b".")
    os._exit(0)


def serve() -> None:
    usual = set(sys.modules)
    import _socket
    import resource

    for name in {"_socket", "resource"} - usual:
        del sys.modules[name]
    runs = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, RUNS)
    if len(os.listdir("/proc/self/task")) > 1:
        raise RuntimeError("a fork would lose a thread")
    let_go_of_streams()
    fork_for_each_order()

    os.setpgid(0, 0)
    text, [(_, _, numbers)], _, _ = runs.recvmsg(MAX_ARGUMENT_BYTES, _socket.CMSG_SPACE(64))
    limits, *arguments = os.fsdecode(text).split("\0")
    for line in limits.splitlines():
        kind, soft, hard = map(int, line.split())
        resource.setrlimit(kind, (soft, hard))
    runs.send(b".")
    runs.close()
    os.close(ORDERS)
    for number, received in enumerate(memoryview(numbers).cast("i")):
        os.dup2(received, number)
        os.close(received)

    sys.argv.extend(arguments)
    getattr(sys, "orig_argv", []).extend(arguments)


try:
    cover_tracks()
    has_its_own = load_the_systems_own()
    load_libraries()
    serve()
except BaseException:  # noqa: BLE001
    # Python would go on to its script, in a process that is no run.
    os._exit(1)
if not has_its_own:
    raise ModuleNotFoundError(name=__name__)
