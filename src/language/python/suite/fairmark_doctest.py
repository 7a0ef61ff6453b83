"""Lists or runs doctests. As in doctest's own suites, a docstring or a text file is one test."""

from __future__ import annotations

import ast
import doctest
import importlib
import os
import sys
from typing import Any

import fairmark_failures as failures
import fairmark_sources as sources
from fairmark_guards import Guards, watch_comparisons
from fairmark_records import Records

DOCSTRING = ".docstring"


class Runner(doctest.DocTestRunner):
    """It stops at the first example that fails, and keeps the facts of that."""

    def __init__(self, file: str) -> None:
        super().__init__(verbose=False, optionflags=doctest.FAIL_FAST)
        self.file = file
        self.failure: dict[str, Any] | None = None
        self.successes = 0

    def report_success(self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        self.successes += 1

    def report_failure(self, out: Any, test: doctest.DocTest, example: doctest.Example, got: str) -> None:
        left, right = ({"shown": text.rstrip("\n") or "nothing", "text": text} for text in (example.want, got))
        self.note(test, example, {"compared": {"left": left, "right": right, "is_left_expected": True}})

    def report_unexpected_exception(
        self, out: Any, test: doctest.DocTest, example: doctest.Example, exc_info: Any
    ) -> None:
        self.note(test, example, failures.describe(exc_info[1]))

    def note(self, test: doctest.DocTest, example: doctest.Example, failure: dict[str, Any]) -> None:
        place = {"file": self.file, "line": (test.lineno or 0) + example.lineno + 1}
        frames = [*failure.get("frames", []), place]
        self.failure = {**failure, "frames": frames, "statement": ">>> " + example.source.rstrip()}


def tests_in(file: str) -> list[tuple[doctest.DocTest, dict[str, Any]]]:
    """Each test of a file, and where in it the test is written."""
    if file.endswith(".py"):
        module = sources.import_file(file)
        found = [test for test in doctest.DocTestFinder().find(module) if test.examples]
        return [(test, {"file": file, "names": names_below(module.__name__, test.name)}) for test in found]

    with open(file, encoding="utf-8-sig") as source:
        text = source.read()
    if not file.endswith(DOCSTRING):
        test = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, file, file, 0)
        return [(test, {"file": file})]

    # The docstring is the course's, and the module that it was written in is the student's.
    path, _, member = file[: -len(DOCSTRING)].rpartition("-")
    module = importlib.import_module(path.replace(os.sep, "."))
    name = f"{module.__name__}.{member}".rstrip(".")
    line = len(text) - len(text.lstrip("\n"))
    test = doctest.DocTestParser().get_doctest(ast.literal_eval(text.strip()), vars(module), name, file, line)
    return [(test, {"file": file})]


def names_below(module: str, name: str) -> list[str]:
    return [*name[len(module) :].split(".")[1:], "__doc__"]


def take_file(file: str, records: Records, guards: Guards) -> None:
    records.prepare(records.wanted_in(file))
    try:
        tests = tests_in(file)
    except BaseException as error:
        records.failed(records.wanted_in(file), {**failures.describe(error), "loading": file})
        return

    for test, place in tests:
        test_id = records.new_id(file, test.name)
        if records.is_listing:
            is_text = test.name == file
            short_name = os.path.basename(file) if is_text else test.name.partition(".")[2] or test.name
            records.found(id=test_id, name=test.name, short_name=short_name, file=file, places=[place])
        elif records.wants(test_id):
            run(test, test_id, Runner(file), records, guards)


def run(test: doctest.DocTest, test_id: str, runner: Runner, records: Records, guards: Guards) -> None:
    guards.forget()
    records.begin(test_id)
    runner.run(test, out=sys.stdout.write)

    failure = runner.failure or guards.breach()
    if failure is not None:
        records.failed([test_id], failure)
    elif runner.successes == 0:
        records.failed([test_id], {"kind": "skip"})
    else:
        records.passed(test_id)


def compile_example(source: str, file: str, mode: str, flags: int, dont_inherit: bool) -> Any:
    tree = compile(source, file, mode, flags | ast.PyCF_ONLY_AST, dont_inherit)
    return compile(watch_comparisons(tree), file, mode, flags, dont_inherit)


def main() -> None:
    records, guards = Records(), Guards()
    # doctest finds this before the built-in function.
    vars(doctest)["compile"] = compile_example
    guards.protect(doctest.OutputChecker, "check_output")
    guards.protect(doctest, "OutputChecker")

    sources.open_to_imports(watch_comparisons)
    for file in filter(records.needs, sources.ROOTS):
        take_file(file, records, guards)
    records.finish()


if __name__ == "__main__":
    main()
