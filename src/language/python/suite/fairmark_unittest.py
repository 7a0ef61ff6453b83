"""Lists or runs a suite of unittest's."""

from __future__ import annotations

import itertools
import unittest
from collections.abc import Iterable, Iterator
from typing import Any

import fairmark_failures as failures
import fairmark_sources as sources
from fairmark_guards import Guards, watch_comparisons
from fairmark_records import Records


def method_of(test: unittest.TestCase) -> Any:
    return getattr(test, test._testMethodName, None)


class Result(unittest.TestResult):
    """A test has passed only if unittest says so, and says nothing else of it."""

    def __init__(self, records: Records, guards: Guards, ids: dict[int, str]) -> None:
        super().__init__()
        self.records, self.guards, self.ids = records, guards, ids
        self.being_prepared: list[str] = []
        self.running: unittest.TestCase | None = None
        self.failure: dict[str, Any] | None = None
        self.has_succeeded = False

    def startTest(self, test: unittest.TestCase) -> None:
        self.running, self.failure, self.has_succeeded = test, None, False
        self.guards.forget()
        self.records.begin(self.ids[id(test)])

    def stopTest(self, test: unittest.TestCase) -> None:
        if self.running is not test:
            return
        self.running = None

        failure = self.failure or self.guards.breach()
        if failure is not None:
            self.records.failed([self.ids[id(test)]], failure)
        elif self.has_succeeded:
            self.records.passed(self.ids[id(test)], sources.share_of(method_of(test)))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.has_succeeded = True

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, failures.describe(err[1], self.running and method_of(self.running)))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: Any, err: Any) -> None:
        if err is not None:
            failure = failures.describe(err[1], method_of(test))
            remarks = [f"in the subtest {subtest._subDescription()}", failure.get("remark")]
            if failure["kind"] != "veiled":
                failure["remark"] = ": ".join(filter(None, remarks))
            self.note(test, failure)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.note(test, {"kind": "skip", "message": str(reason)})

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, {"kind": "skip", "message": "it is expected to fail"})

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.note(test, {"message": "it passes, and is expected to fail"})

    def note(self, test: unittest.TestCase, failure: dict[str, Any]) -> None:
        if self.running is not None:
            self.failure = self.failure or failure
        elif id(test) in self.ids:
            self.records.failed([self.ids[id(test)]], failure)
        elif test.id().startswith("setUpModule"):
            self.records.failed(list(self.ids.values()), failure)
        elif test.id().startswith("setUpClass"):
            self.records.failed(self.being_prepared, failure)


class ClassOfTests(unittest.TestSuite):
    """It says which tests its class's set-up is for."""

    def run(self, result: Any, debug: bool = False) -> Any:
        result.being_prepared = [result.ids[id(test)] for test in self]
        result.records.prepare(result.being_prepared)
        return super().run(result, debug)


def each_test(suite: Iterable[Any]) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from each_test(member)
        elif sources.file_of(type(member)) not in sources.CODE:
            yield member


def take_file(file: str, records: Records, guards: Guards) -> None:
    records.prepare(records.wanted_in(file))
    try:
        module = sources.import_file(file)
        tests = list(each_test(unittest.TestLoader().loadTestsFromModule(module)))
    except BaseException as error:
        records.failed(records.wanted_in(file), {**failures.describe(error), "loading": file})
        return

    ids = {}
    for test in tests:
        name = test.id()
        short_name = name.removeprefix(type(test).__module__ + ".")
        ids[id(test)] = records.new_id(file, short_name)
        if records.is_listing:
            places = sources.places_of(type(test), test._testMethodName, method_of(test))
            terms = sources.terms_of(method_of(test))
            records.found(id=ids[id(test)], name=name, short_name=short_name, file=file, places=places, **terms)

    wanted = [test for test in tests if records.wants(ids[id(test)])]
    classes = [ClassOfTests(members) for _, members in itertools.groupby(wanted, type)]
    unittest.TestSuite(classes).run(Result(records, guards, ids))


def main() -> None:
    records, guards = Records(), Guards()
    sources.open_to_imports(watch_comparisons)
    for file in filter(records.needs, sources.ROOTS):
        take_file(file, records, guards)
    records.finish()


if __name__ == "__main__":
    main()
