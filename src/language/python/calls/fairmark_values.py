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
    names = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
    getters = _getters_of(type(value))
    unpaired = [name for name in getters if name not in map(_public, names)]
    for name in names:
        public = _public(name)
        if public == name:
            fields[name] = getattr(value, name, None)
        elif public in getters:
            fields[public] = _ask(getters[public], value)
        elif public and hasattr(type(value), public):
            # A method such as `next()` may change the object, and so is not called.
            fields[public] = getattr(value, name, None)
        elif label := next((it for it in unpaired if _is_getter_of(name, getters[it], value)), None):
            fields[label] = getattr(value, name)
    return fields


def _is_getter_of(name: str, getter: Any, value: Any) -> bool:
    """As `get_x` is of `_x_coord`: it gives whatever that attribute holds."""
    own, other = getattr(value, name, None), object()
    if _ask(getter, value) is not own:
        return False
    object.__setattr__(value, name, other)
    try:
        return _ask(getter, value) is other
    finally:
        object.__setattr__(value, name, own)


def _public(name: str) -> str:
    return name.rpartition("__")[2].lstrip("_")


def _getters_of(kind: type) -> dict[str, Any]:
    """Its properties and its methods such as `get_x` and `getX`, each under the name `x`."""
    getters = {}
    for base in reversed(kind.__mro__):
        for name, member in vars(base).items():
            rest = name[3:].lstrip("_")
            if isinstance(member, property):
                getters[name] = member.fget
            elif name.startswith("get") and rest and getattr(getattr(member, "__code__", None), "co_argcount", 0) == 1:
                getters[rest[:1].lower() + rest[1:]] = member
    return getters


def _ask(getter: Any, value: Any) -> Any:
    try:
        return getter(value)
    except Exception:
        return object()
