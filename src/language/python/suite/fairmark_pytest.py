"""Lists or runs a suite of pytest's, as a plug-in."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Generator
from typing import Any

import fairmark_failures as failures
import fairmark_sources as sources
from fairmark_guards import Guards, watch_comparisons
from fairmark_records import Records

# The folders of the libraries are known only now.
import pytest  # isort: skip
from _pytest.assertion import rewrite  # isort: skip

SETTINGS = ["pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]
SECTION = re.compile(r"^\[(?:tool[.:])?pytest", re.MULTILINE)

Wrapper = Generator[None, Any, None]


class Plugin:
    def __init__(self) -> None:
        self.records, self.guards = Records(), Guards()
        self.guards.protect(pytest, "approx", "raises", "fail", "warns")
        self.ids: dict[Any, str] = {}
        self.failure: dict[str, Any] | None = None
        self.compared: tuple[Any, Any] | None = None
        self.has_succeeded = False
        self.is_judged = False

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Wrapper:
        sources.open_to_imports(watch_comparisons)
        self.records.prepare(self.records.wanted)
        outcome = yield
        if outcome.excinfo is not None:
            self.cannot_load("conftest.py", self.records.wanted, outcome.excinfo[1])

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        file = collector.nodeid.split("::")[0]
        ids = self.records.wanted_in(file)
        if isinstance(collector, pytest.Module):
            self.records.prepare(ids)

        outcome = yield
        if outcome.excinfo is not None:
            self.cannot_load(file, ids, outcome.excinfo[1])
        elif outcome.get_result().skipped:
            self.records.failed(ids, {"kind": "skip", "loading": file})

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            file = node.nodeid.split("::")[0]
            ids = [test_id for test_id in self.records.wanted if test_id.startswith(node.nodeid.lstrip("."))]
            self.cannot_load(file, ids, call.excinfo.value)

    def cannot_load(self, file: str, ids: list[str], error: BaseException) -> None:
        # pytest wraps the error in one of its own.
        while type(error).__module__.startswith("_pytest") and (error.__cause__ or error.__context__):
            error = error.__cause__ or error.__context__ or error
        self.records.failed(ids, {**failures.describe(error), "loading": file})

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        for item in items:
            file, _, short_name = item.nodeid.partition("::")
            function, owner = getattr(item, "function", None), getattr(item, "cls", None)
            if sources.file_of(owner or function) in sources.CODE:
                continue

            # The rounds of a test go by their numbers, since their names may come from the code under test.
            self.ids[item] = self.records.new_id(file, short_name.partition("[")[0])
            if self.records.is_listing:
                places = sources.places_of(owner, getattr(item, "originalname", item.name), function)
                facts = {"name": item.nodeid, "short_name": short_name, "file": file, "places": places}
                self.records.found(id=self.ids[item], **facts, **sources.terms_of(function))

        items[:] = [item for item in items if self.records.wants(self.ids.get(item, ""))]

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        self.failure, self.compared, self.has_succeeded, self.is_judged = None, None, False, False
        self.guards.forget()
        self.records.begin(self.ids[item])

        outcome = yield
        if outcome.excinfo is not None:
            self.failure = failures.describe(outcome.excinfo[1])

        failure = self.failure or self.guards.breach()
        if failure is not None:
            self.records.failed([self.ids[item]], failure)
        elif self.has_succeeded:
            self.records.passed(self.ids[item], sources.share_of(getattr(item, "function", None)))

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_teardown(self, item: Any) -> Wrapper:
        """The test's own fixtures end first. One of a whole class or module is not its last test's fault."""
        if hasattr(pytest, "version_tuple"):
            try:
                item.session._setupstate.teardown_exact(item.parent)
            except BaseException as error:
                self.failure = self.failure or failures.describe(error, getattr(item, "function", None))
            self.is_judged = True
        yield

    def pytest_assertrepr_compare(self, op: str, left: Any, right: Any) -> None:
        self.compared = (left, right) if op == "==" else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Wrapper:
        report = (yield).get_result()
        if report.passed:
            self.has_succeeded |= call.when == "call"
        elif self.failure is None and not self.is_judged:
            self.failure = self.describe(item, call, report)

    def describe(self, item: Any, call: Any, report: Any) -> dict[str, Any]:
        if call.excinfo is None:
            return {"message": str(report.longrepr)}

        error = call.excinfo.value
        failure = failures.describe(error, getattr(item, "function", None))
        if report.skipped:
            return {**failure, "kind": "skip", "message": getattr(report, "wasxfail", "") or str(error)}
        if failure["kind"] == "error" and isinstance(error, pytest.fail.Exception):
            return {**failure, "kind": "assertion", "message": str(error)}

        if failure["kind"] == "assertion" and self.compared is not None and "compared" not in failure:
            remark, separator, _ = failure["message"].partition("\nassert ")
            failure.update(compared=failures.compared(*self.compared), remark=remark if separator else None)
        return failure

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """So that pytest prints nothing between the tests' own lines."""
        return "", "", ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self) -> Wrapper:
        yield
        self.records.finish()


def watch_rewritten_comparisons() -> None:
    """The watcher is put in after pytest's own rewriting, so that no message shows it."""
    usual = rewrite.rewrite_asserts

    def rewrite_asserts(mod: ast.Module, source: bytes, module_path: str | None = None, config: Any = None) -> None:
        usual(mod, source, module_path, config)
        if sources.relative(module_path or "") in sources.SUITE:
            watch_comparisons(mod)

    rewrite.rewrite_asserts = rewrite_asserts


def settings_file() -> str:
    """The course's, and never one that lies above the work folder."""
    found = [name for name in sources.SUITE if os.path.basename(name) in SETTINGS]
    found.sort(key=lambda name: (name.count("/"), SETTINGS.index(os.path.basename(name))))
    meant = [name for name in found if "pytest" in name or SECTION.search(sources.text_of(name))]
    return meant[0] if meant else os.devnull


def main() -> None:
    plugin = Plugin()
    watch_rewritten_comparisons()

    arguments = ["-c", settings_file(), "--rootdir", sources.TOP, "--confcutdir", sources.TOP]
    arguments += ["-p", "no:cacheprovider", "-p", "no:randomly", "-p", "no:faulthandler"]
    arguments += ["--capture=no", "--quiet", "--no-header", "--color=no", "--tb=no", "--maxfail=0"]
    arguments += ["--continue-on-collection-errors", "-o", "console_output_style=classic"]
    files = [os.path.join(sources.TOP, file) for file in sources.ROOTS if plugin.records.needs(file)]
    raise SystemExit(int(pytest.main(arguments + files, plugins=[plugin])))


if __name__ == "__main__":
    main()
