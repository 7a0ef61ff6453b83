"""The probe helper for Python.

A probe passes `serve` a function per operation. Each takes the request's arguments as strings, and returns what it
saw. A probe holds no expected value and gives no verdict.
"""

from __future__ import annotations

import os

# A student's `typing.py` or `operator.py` would be found before the library's. Python has loaded `os` by then, and so
# nothing else is imported.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
    from typing import Any, NoReturn, TypeVar

    N = TypeVar("N")
    Operation = Callable[..., object]
else:
    N = Operation = object

_counters: dict[str, int] = {}
_max_nodes = 1_000_000


def _send(text: str) -> None:
    data = text.encode("utf-8", "backslashreplace")
    while data:
        data = data[os.write(4, data) :]


def _escape(value: object) -> str:
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t")


def refuse(why: str) -> NoReturn:
    """Refuses the request, as one that this probe does not know or that makes no sense."""
    _send(f"!{_escape(why)}\n")
    os._exit(70)


def count(name: str, by: int = 1) -> None:
    """Adds to a counter. Add 0 at the start, so that the counter exists even if nothing is counted.

    A number below 0 fails the check.
    """
    if not by >= 0:
        _send(f"-{_escape(name)}\n")
        os._exit(70)
    _counters[name] = _counters.get(name, 0) + by


def _limit_nodes(most: str) -> None:
    global _max_nodes
    _max_nodes = int(most)


def serve(operations: Mapping[str, Operation], raises: tuple[type[Exception], ...] = ()) -> None:
    """Answers every request. An exception in `raises` is an answer, "raises NAME"; any other is a crash."""
    known: dict[str, Operation] = {
        "reset": lambda: None,
        **operations,
        ".live": lambda: 0,
        ".counters": lambda: "".join(f"{name}={value} " for name, value in _counters.items()),
        ".nodes": _limit_nodes,
    }
    with open(3, encoding="utf-8", newline="\n") as requests:
        lines = requests.read().split("\n")[:-1]
    for line in lines:
        name, *arguments = line.split(" ")
        if name not in known:
            refuse("unknown operation")
        try:
            answer = known[name](*arguments)
        except raises as error:
            answer = "raises " + next(kind.__name__ for kind in raises if isinstance(error, kind))
        _send(f"={_escape(answer)}\n")


def order(
    make: Callable[[str], Any],
    equal: Callable[[Any, Any], object] = lambda a, b: a == b,
    less: Callable[[Any, Any], object] = lambda a, b: a < b,
) -> dict[str, Operation]:
    """The operations of an `order` check, over the values that `make` builds from their text."""
    values: list[Any] = []

    def compare(i: str, j: str) -> str:
        a, b = values[int(i)], values[int(j)]
        return ("=" if equal(a, b) else "") + ("<" if less(a, b) else "")

    # A merge sort, since that ends whatever `less` answers, and has compared each value with the one it puts next.
    def sort(items: Sequence[int]) -> list[int]:
        if len(items) < 2:
            return list(items)
        right = sort(items[len(items) // 2 :])[::-1]
        merged = []
        for item in sort(items[: len(items) // 2]):
            while right and less(values[right[-1]], values[item]):
                merged.append(right.pop())
            merged.append(item)
        return merged + right[::-1]

    return {
        "value": lambda *words: values.append(make(" ".join(words))),
        "compare": compare,
        "sort": lambda: "".join(f"{i} " for i in sort(range(0, len(values), 2))),
    }


def dump(
    start: N | None,
    label: Callable[[N], object],
    successors: Callable[[N], Iterable[N | None]],
    tags: Callable[[N], Iterable[str]] = lambda _: (),
    identity: Callable[[N], Hashable] = id,
) -> None:
    """For `graph` checks: reports all that can be reached from `start`. It ends on a cyclic or endless graph too."""
    nodes = [] if start is None else [start]
    numbers = {identity(node): 0 for node in nodes}

    def number(node: N | None) -> int:
        if node is None:
            return -1
        if identity(node) not in numbers:
            numbers[identity(node)] = len(nodes)
            nodes.append(node)
        return numbers[identity(node)]

    # The list grows while it is walked.
    for _, node in zip(range(_max_nodes), nodes):
        edges = "".join(f"{number(child)} " for _, child in zip(range(1 << 16), successors(node)))
        _send(f"+{_escape(label(node))}\t{edges}\t{' '.join(tags(node))}\n")
