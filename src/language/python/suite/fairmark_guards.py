"""Stops the cheap ways to pass a test: a value that equals anything, and a patched assertion."""

from __future__ import annotations

import ast
import builtins
import collections
import functools
import os
import sys
import types
import unittest
from collections.abc import Callable
from typing import Any

import fairmark_sources as sources

PLAIN = {int, float, complex, bool, str, bytes, type(None)}
HASHED = {dict, set, frozenset, collections.Counter, collections.defaultdict, collections.OrderedDict}
MOST_DEPTH = 8
WATCHER = "__fairmark_watch__"

COMPARING_METHODS = [
    "assertEqual",
    "assertEquals",
    "assertAlmostEqual",
    "assertCountEqual",
    "assertDictEqual",
    "assertIn",
    "assertListEqual",
    "assertSequenceEqual",
    "assertSetEqual",
    "assertTupleEqual",
]


class EqualsAnything(AssertionError):
    """Its argument is the name of the value's type."""


class Guards:
    def __init__(self) -> None:
        self._caught: EqualsAnything | None = None
        self._suite_uses_any = any(_mentions(name, b"ANY") for name in sources.SUITE if name.endswith(".py"))

        setattr(builtins, WATCHER, self.watch)
        for name in COMPARING_METHODS:
            if name in vars(unittest.TestCase):
                setattr(unittest.TestCase, name, self._watching(vars(unittest.TestCase)[name]))

        self._originals: list[tuple[Any, str, Any]] = [(builtins, WATCHER, self.watch)]
        self.protect(unittest.TestCase, *(name for name in vars(unittest.TestCase) if not name.startswith("__")))
        self.protect(unittest, "TestCase")

    def protect(self, owner: Any, *names: str) -> None:
        self._originals += [(owner, name, vars(owner)[name]) for name in names if callable(vars(owner).get(name))]

    def breach(self) -> dict[str, Any] | None:
        """What must fail a test that seems to have passed."""
        caught, self._caught = self._caught, None
        if caught is not None:
            return {"kind": "equals-anything", "message": str(caught)}

        for owner, name, original in self._originals:
            now = vars(owner).get(name)
            if now != original and not _is_suites_or_a_librarys(now):
                return {"kind": "tampering", "message": f"{owner.__name__}.{name}"}
        return None

    def forget(self) -> None:
        self._caught = None

    def watch(self, value: Any, is_searched: bool = False, depth: int = 0) -> Any:
        """Gives back one side of a comparison, unless it claims to equal anything."""
        kind = type(value)
        if kind in PLAIN or depth > MOST_DEPTH:
            return value
        # A search by hash gains nothing from a lying `==`, and must not come to take time for each member.
        if is_searched and kind in HASHED:
            return value

        if self._may_lie(kind) and _equals_a_stranger(value):
            self._caught = EqualsAnything(kind.__name__)
            raise self._caught
        for members in _members_of(value):
            if not PLAIN.issuperset(map(type, members)):
                for member in members:
                    self.watch(member, depth=depth + 1)
        return value

    def _may_lie(self, kind: type) -> bool:
        """A suite may well have a wildcard of its own, or use mock's."""
        if kind.__module__ == "unittest.mock":
            return kind.__name__ != "_ANY" or not self._suite_uses_any
        method = kind.__eq__
        is_built_in = isinstance(method, types.WrapperDescriptorType)
        return not is_built_in and not _is_suites_or_a_librarys(method)

    def _watching(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def watched(case: unittest.TestCase, *values: Any, **named: Any) -> Any:
            for place, value in enumerate((*values, *named.values())):
                self.watch(value, is_searched=place == 1 and method.__name__ == "assertIn")
            return method(case, *values, **named)

        return watched


def watch_comparisons(tree: ast.Module) -> ast.Module:
    """Makes a test file pass both sides of each `==`, `!=` and `in` through the watcher."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Compare) and any(isinstance(op, (ast.Eq, ast.NotEq, ast.In)) for op in node.ops):
            node.left = _watched(node.left)
            node.comparators = [_watched(side, isinstance(op, ast.In)) for op, side in zip(node.ops, node.comparators)]
    return tree


def _watched(side: ast.expr, is_searched: bool = False) -> ast.expr:
    if isinstance(side, ast.Constant):
        return side
    call = ast.copy_location(ast.Call(ast.Name(WATCHER, ast.Load()), [side, ast.Constant(is_searched)], []), side)
    return ast.fix_missing_locations(call)


def _equals_a_stranger(value: Any) -> bool:
    """An `==` that builds an expression, as in a query language, gives no plain answer and claims nothing."""
    try:
        answer = value == object()
        return (type(answer) in PLAIN or answer is value) and bool(answer)
    except Exception:
        return False


def _members_of(value: Any) -> list[Any]:
    """It uses the built-in types' own methods, so that no code under test runs."""
    if isinstance(value, dict):
        return [dict.keys(value), dict.values(value)]
    for kind in (list, tuple, set, frozenset):
        if isinstance(value, kind):
            return [value if type(value) is kind else list(kind.__iter__(value))]  # type: ignore[arg-type]
    return []


def _is_suites_or_a_librarys(function: Any) -> bool:
    file = sources.file_of(function)
    return file is not None and (file in sources.SUITE or _is_in_a_library(file))


def _is_in_a_library(file: str) -> bool:
    path = os.path.normpath(os.path.join(sources.TOP, file))
    libraries = [folder for folder in sys.path if not (folder + "/").startswith(sources.TOP + "/")]
    return any(path.startswith(folder + "/") for folder in libraries) and "/unittest/" not in path


def _mentions(file: str, word: bytes) -> bool:
    with open(file, "rb") as source:
        return word in source.read()
