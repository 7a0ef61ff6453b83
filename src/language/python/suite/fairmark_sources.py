"""Knows whose each file is, and sets up how they are imported."""

from __future__ import annotations

import ast
import importlib
import importlib.machinery
import inspect
import json
import os
import sys
import types
from collections.abc import Callable
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
TOP = os.getcwd()

with open(os.path.join(HERE, "suite.json"), encoding="utf-8") as _file:
    _SETTINGS = json.load(_file)

ROOTS: list[str] = _SETTINGS["roots"]
SUITE: set[str] = set(_SETTINGS["suite"])
CODE: set[str] = set(_SETTINGS["code"])

sys.path.extend(folder for folder in _SETTINGS["libraries"] if folder not in sys.path)


def relative(path: str) -> str:
    return os.path.relpath(os.path.join(TOP, path), TOP)


def file_of(thing: Any) -> str | None:
    """The file in which a function or a class is written."""
    if isinstance(thing, type):
        path = getattr(sys.modules.get(thing.__module__), "__file__", None)
    else:
        path = getattr(getattr(thing, "__code__", None), "co_filename", None)
    return relative(path) if isinstance(path, str) else None


def places_of(owner: type | None, name: str, function: Any) -> list[dict[str, Any]]:
    """Where a test is written: its method, and before that its own class if it inherits the method."""
    places: list[dict[str, Any]] = []
    if owner is not None and name not in vars(owner):
        places.append({"file": file_of(owner) or "", "names": owner.__qualname__.split(".")})
        owner = next((base for base in owner.__mro__ if name in vars(base)), owner)

    if owner is None:
        places.append({"file": file_of(inspect.unwrap(function)) or "", "names": [name]})
    else:
        places.append({"file": file_of(owner) or "", "names": [*owner.__qualname__.split("."), name]})
    return places


def terms_of(function: Any) -> dict[str, Any]:
    """What the decorators of gradescope-utils, and a docstring, say of a test."""
    is_for_leaderboard = hasattr(function, "__leaderboard_column__")
    weight = 0 if is_for_leaderboard else getattr(function, "__weight__", None)
    docstring = (getattr(function, "__doc__", None) or "").strip()
    return {
        "weight": None if weight is None else float(weight),
        "visibility": getattr(function, "__visibility__", None),
        "title": docstring.splitlines()[0] if docstring else None,
    }


def share_of(function: Any) -> float | None:
    """What a test with `@partial_credit` gave itself."""
    score, weight = getattr(function, "__score__", None), getattr(function, "__weight__", None)
    return None if score is None or not weight else max(0.0, min(1.0, float(score) / float(weight)))


def open_to_imports(change_test: Callable[[ast.Module], ast.Module]) -> None:
    """Lets the tests import the code. The framework is loaded by now, so no file can pass for it."""
    sys.path.remove(HERE)
    folders = {os.path.dirname(name) for name in _SETTINGS["named"]} | ({"src"} if os.path.isdir("src") else set())
    folders = {name for name in folders if name and not os.path.exists(os.path.join(name, "__init__.py"))}
    sys.path[:0] = [TOP, *(os.path.join(TOP, name) for name in sorted(folders))]

    # A file that the spec asks for may have the name of a module that the framework uses.
    for name in _SETTINGS["named"]:
        sys.modules.pop(name[: -len(".py")], None)

    _install_loader(change_test)
    if any("check_submitted_files" in text_of(name) for name in SUITE if name.endswith(".py")):
        _point_gradescope_utils_here()


def import_file(file: str) -> types.ModuleType:
    """As a member of its package if it has one, and with the modules beside it in reach."""
    folder, name = os.path.split(os.path.join(TOP, file[: -len(".py")]))
    if folder not in sys.path:
        sys.path.append(folder)
    while folder != TOP and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"

    # An earlier test file, in another folder, may have had the same name.
    earlier = getattr(sys.modules.get(name), "__file__", None)
    if earlier is not None and relative(earlier) != file:
        del sys.modules[name]
    sys.path.insert(0, folder)
    return importlib.import_module(name)


def text_of(name: str) -> str:
    with open(os.path.join(TOP, name), encoding="utf-8", errors="replace") as file:
        return file.read()


def _point_gradescope_utils_here() -> None:
    try:
        files = importlib.import_module("gradescope_utils.autograder_utils.files")
    except ImportError:
        return  # The test that imports it will say so.
    files.check_submitted_files.__defaults__ = (TOP,)


def _install_loader(change_test: Callable[[ast.Module], ast.Module]) -> None:
    concealed = _conceal_code() if _SETTINGS["disguise"] is not None else {}
    usual = importlib.machinery.SourceFileLoader.get_code

    def get_code(loader: Any, module: str) -> types.CodeType | None:
        path = loader.get_filename(module)
        name = relative(path)
        if name in concealed:
            return concealed[name]
        if name in SUITE:
            return compile(change_test(ast.parse(loader.get_data(path), path)), path, "exec", dont_inherit=True)
        return usual(loader, module)

    importlib.machinery.SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]


def _conceal_code() -> dict[str, types.CodeType]:
    """Compiles each file under test with a statement more in each function, and empties the file."""
    compiled = {}
    for name in CODE:
        path = os.path.join(TOP, name)
        with open(path, "r+b") as file:
            tree = ast.parse(file.read(), path)
            file.truncate(0)

        for node in ast.walk(tree):
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                place = 0 if ast.get_docstring(node) is None else 1
                node.body.insert(place, ast.parse(f"_disguise = {_SETTINGS['disguise']}").body[0])
        compiled[name] = compile(tree, path, "exec", dont_inherit=True)
    return compiled
