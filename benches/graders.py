"""One assignment, written out for fairmark and for each baseline, with the same flags and checks."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FAIRMARK = ROOT / "target/release/fairmark"
CORES = len(os.sched_getaffinity(0))


@dataclass
class Run:
    seconds: float
    peak: int  # of the process itself, in bytes, without its children
    stdout: str


def timed(command: list[str | Path], cwd: Path, codes: tuple[int, ...] = (0,), watch_memory: bool = False) -> Run:
    peak = 0
    with open(cwd / ".stdout", "w+") as out, open(cwd / ".stderr", "w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=out, stderr=errors, stdin=subprocess.DEVNULL)
        while watch_memory and process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1]) * 1024
            time.sleep(0.002)
        process.wait()
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if process.returncode not in codes:
            sys.exit(f"{command} failed:\n{out.read()[-2000:]}{errors.read()[-2000:]}")
        return Run(seconds, peak, out.read())


def show(work: str, ours: float, theirs: float, against: str, target: str = "") -> None:
    print(
        f"{work}: {ours / theirs:.3g}× {against} ({ours:.3g} s / {theirs:.3g} s){target and '; target ' + target}",
        flush=True,
    )


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def fairmark(cwd: Path, *args: str | Path, watch_memory: bool = False) -> Run:
    """Runs `grade`, and makes sure that every hand-in got full marks with every layer on."""
    run = timed([FAIRMARK, "grade", *args, "--format", "json"], cwd, watch_memory=watch_memory)
    results = json.loads(run.stdout)
    assert all(own["score"] >= own["max_score"] for own in results["submissions"]), run.stdout[:2000]
    assert {"namespaces", "landlock", "seccomp"} <= set(results["sandbox"]), results["sandbox"]
    return run


@dataclass
class Check:
    command: list[str]
    stdin: Path
    expected: Path


@dataclass
class Assignment:
    """What the baselines do for each hand-in: run the build commands, then each check."""

    builds: list[str]
    checks: list[Check]

    def shell(self, cwd: Path, hand_ins: list[Path], jobs: int) -> float:
        runs = [f"{shlex.join(c.command)} < {c.stdin} > got && diff -q got {c.expected}" for c in self.checks]
        write(cwd / "one.sh", "\n".join(['cd "$1" || exit 1', *(f"{line} || exit 1" for line in self.builds + runs)]))
        return self._each(cwd, hand_ins, jobs, f"bash {cwd}/one.sh {{}}")

    def gradescope_utils(self, cwd: Path, hand_ins: list[Path], jobs: int) -> float:
        lines = [
            "import subprocess, sys, unittest",
            "from gradescope_utils.autograder_utils.decorators import weight",
            "from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner",
            f"for line in {self.builds!r}: subprocess.run(line, shell=True, check=True)",
            "class Tests(unittest.TestCase):",
        ]
        for i, check in enumerate(self.checks):
            got = f"subprocess.run({check.command!r}, stdin=open('{check.stdin}'), capture_output=True).stdout"
            lines.append(
                f"  @weight(1)\n  def test_{i}(self): self.assertTrue({got} == open('{check.expected}', 'rb').read())"
            )
        lines.append(
            "sys.exit(not JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(Tests)).wasSuccessful())"
        )
        write(cwd / "run_tests.py", "\n".join(lines))
        return self._each(cwd, hand_ins, jobs, f"cd {{}} && {sys.executable} {cwd}/run_tests.py")

    def check50(self, cwd: Path, hand_ins: list[Path], jobs: int) -> float:
        lines = ["import check50", "@check50.check(timeout=600)\ndef built():\n  'built'"]
        lines += [f"  check50.run({line!r}).exit(0, timeout=600)" for line in self.builds]
        for i, check in enumerate(self.checks):
            line = f"{shlex.join(check.command)} < {check.stdin} | cmp - {check.expected}"
            lines.append(
                f"@check50.check(built, timeout=600)\ndef check_{i}():\n  'check'\n  check50.run({line!r}).exit(0, timeout=600)"
            )
        write(cwd / "checks/__init__.py", "\n".join(lines))
        write(cwd / "checks/.cs50.yaml", "check50: true\n")
        tool = Path(sys.executable).with_name("check50")
        # It has no flag for jobs, and uses every core by itself.
        pin = f"taskset -c {min(os.sched_getaffinity(0))} " if jobs == 1 else ""
        return self._each(cwd, hand_ins, jobs, f"cd {{}} && {pin}{tool} --dev {cwd}/checks -o json")

    @staticmethod
    def _each(cwd: Path, hand_ins: list[Path], jobs: int, template: str) -> float:
        if len(hand_ins) == 1:
            return timed(["sh", "-c", template.format(hand_ins[0])], cwd).seconds
        write(cwd / "list", "\n".join(map(str, hand_ins)))
        return timed(["xargs", "-a", "list", "-P", str(jobs), "-I{}", "sh", "-c", template], cwd).seconds
