"""Reads and writes values as lines of words. Nothing here asks an object whether it equals anything."""

from __future__ import annotations

import collections
import enum
import itertools
import sys
from collections.abc import Iterator, Sequence
from typing import Any

MAX_DEPTH = 200
MAX_VALUES = 1_000_000
SHAPES: list[tuple[type[Any], str]] = [
    (list, "l"),
    (collections.deque, "l"),
    (tuple, "u"),
    (set, "z"),
    (frozenset, "z"),
]

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


class Slot(int):
    """Stands for what an earlier step gave."""


class Group:
    """A list, tuple, set or map that has yet to be made, since it may hold slots."""

    def __init__(self, sort: str, items: list[Any]) -> None:
        self.sort, self.items = sort, items


def read(words: Iterator[str]) -> Any:
    word = next(words)
    sort, rest = word[0], word[1:]
    if sort in "ntf":
        return {"n": None, "t": True, "f": False}[sort]
    if sort == "i":
        return int(rest)
    if sort == "d":
        return float(rest)
    if sort == "s":
        return bytes.fromhex(rest).decode()
    if sort == "@":
        return Slot(rest)
    return Group(sort, [read(words) for _ in range(int(rest))])


def make(value: Any, slots: Sequence[Any] = ()) -> Any:
    if isinstance(value, Slot):
        return slots[value]
    if not isinstance(value, Group):
        return value

    items = [make(item, slots) for item in value.items]
    if value.sort == "m":
        return dict(zip(items[::2], items[1::2]))
    return {"l": list, "u": tuple, "z": set}[value.sort](items)


def write(value: Any) -> str:
    words: list[str] = []
    _write(value, words, ())
    return " ".join(words)


def _write(value: Any, words: list[str], around: tuple[int, ...]) -> None:
    if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        value = value.tolist()

    word = _word_of(value)
    if word is not None:
        words.append(word)
        return
    if id(value) in around or len(around) > MAX_DEPTH or len(words) > MAX_VALUES:
        words.append(_text("o", "..."))
        return

    sort, items = _parts_of(value)
    if sort == "r" and len(items) == 1:
        words.append(_text("o", f"<{type(value).__name__} object>"))
        return
    words.append(f"{sort}{len(items)}")
    for item in items:
        _write(item, words, (*around, id(value)))


def _word_of(value: Any) -> str | None:
    """A subclass is read as its base class would read it, whatever it overrides."""
    kind = type(value)
    if value is None or kind is bool:
        return {None: "n", True: "t", False: "f"}[value]
    if issubclass(kind, int):
        return "i" + int.__repr__(value)
    if issubclass(kind, float):
        return "d" + float.__repr__(value)
    if issubclass(kind, str):
        return _text("s", value)
    if issubclass(kind, enum.Enum):
        return _text("s", value.name)
    if kind.__module__ in ("fractions", "decimal"):
        return f"d{float(value)!r}"
    return None


def _text(sort: str, text: str) -> str:
    return sort + str.encode(text, "utf-8", "backslashreplace").hex()


def _parts_of(value: Any) -> tuple[str, list[Any]]:
    kind = type(value)
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return "r", [kind.__name__, *itertools.chain(*zip(value._fields, tuple.__iter__(value)))]
    if issubclass(kind, dict):
        return "m", list(itertools.chain(*dict.items(value)))
    for base, sort in SHAPES:
        if issubclass(kind, base):
            return sort, list(base.__iter__(value))
    return "r", [kind.__name__, *itertools.chain(*_fields_of(value).items())]


def _fields_of(value: Any) -> dict[str, Any]:
    """The public attributes, and the private ones that have a property or a getter."""
    if callable(value) or isinstance(value, type(sys)):
        return {}

    fields = {}
    for name in [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]:
        public = name.rpartition("__")[2].lstrip("_")
        getters = (public, f"get_{public}", f"get{public[:1].upper()}{public[1:]}")
        if public == name or isinstance(getattr(type(value), public, None), property):
            fields[public] = getattr(value, public, None)
        elif public and any(hasattr(type(value), getter) for getter in getters):
            fields[public] = getattr(value, name, None)
    return fields
