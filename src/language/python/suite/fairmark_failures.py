"""Describes an exception for fairmark, with none of the framework's frames."""

from __future__ import annotations

import traceback
import unittest
from typing import Any

import fairmark_sources as sources
from fairmark_guards import EqualsAnything

MOST_CHARACTERS = 100_000
MOST_FRAMES = 200

# The assertions of unittest that compare two values, and what they call those.
COMPARED = {
    "assertEqual": ("first", "second"),
    "assertMultiLineEqual": ("first", "second"),
    "assertSequenceEqual": ("seq1", "seq2"),
    "assertDictEqual": ("d1", "d2"),
}


def describe(error: BaseException, test: Any = None) -> dict[str, Any]:
    """`test` is the function of the test that raised it."""
    veil = getattr(test, "__hide_errors__", None)
    share = sources.share_of(test)
    if veil:
        return {"kind": "veiled", "message": str(veil), "share": share}

    failure: dict[str, Any] = {"kind": "error", "message": _with_type(error), "frames": _frames(error)}
    if isinstance(error, EqualsAnything):
        return {**failure, "kind": "equals-anything", "message": str(error)}

    failure["share"] = share
    if isinstance(error, unittest.SkipTest):
        failure.update(kind="skip", message=_text(error))
    elif isinstance(error, AssertionError):
        failure.update(kind="assertion", message=_text(error), **_compared_by_unittest(error))
    elif isinstance(error, MemoryError):
        failure["kind"] = "out-of-memory"
    elif isinstance(error, ModuleNotFoundError) and error.name:
        failure.update(kind="missing-module", message=error.name)
    elif isinstance(error, SyntaxError) and sources.relative(error.filename or "") in sources.CODE | sources.SUITE:
        shown = traceback.format_exception_only(type(error), error)
        failure.update(kind="syntax", message="".join(shown[1:]))
        failure["frames"].insert(0, {"file": sources.relative(error.filename or ""), "line": error.lineno or 1})
    return failure


def compared(left: Any, right: Any) -> dict[str, Any]:
    return {"left": _value(left), "right": _value(right)}


def _value(value: Any) -> dict[str, Any]:
    try:
        shown = repr(value)
    except Exception:
        shown = object.__repr__(value)
    return {"shown": _clean(shown), "text": _clean(value) if isinstance(value, str) else None}


def _clean(text: str) -> str:
    """JSON cannot hold half of a surrogate pair."""
    return str.encode(text[:MOST_CHARACTERS], errors="backslashreplace").decode()


def _text(error: BaseException) -> str:
    try:
        return _clean(str(error))
    except Exception:
        return ""


def _with_type(error: BaseException) -> str:
    text = _text(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _frames(error: BaseException) -> list[dict[str, Any]]:
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = sources.relative(frame.f_code.co_filename)
        if file in sources.CODE or file in sources.SUITE:
            frames.append({"file": file, "line": line or 1})

    # Of an endless recursion, both ends matter.
    del frames[MOST_FRAMES // 2 : -MOST_FRAMES // 2]
    return frames[::-1]


def _compared_by_unittest(error: BaseException) -> dict[str, Any]:
    for frame, _ in traceback.walk_tb(error.__traceback__):
        names = COMPARED.get(frame.f_code.co_name)
        if names and "__unittest" in frame.f_globals:
            left, right = (frame.f_locals[name] for name in names)
            remark = frame.f_locals.get("msg")
            is_own_remark = remark is not None and frame.f_code.co_name == "assertEqual"
            return {"compared": compared(left, right), "remark": _clean(str(remark)) if is_own_remark else None}
    return {}
