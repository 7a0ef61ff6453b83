"""The rows that grade a cold class in each common language, against a plain shell loop."""

from __future__ import annotations

import io
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median

from graders import CORES, FAIRMARK, ROOT, Assignment, Check, fairmark, show, timed, write

FIRST_RELEASE = "1bf17b6"

# For each language: its file, a program that adds two numbers, and how the loop builds and runs that.
SUMS = {
    "c": (
        "sum.c",
        '#include <stdio.h>\nint id = ID;\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n',
        ["cc sum.c -lm -o sum"],
        ["./sum"],
    ),
    "cpp": (
        "sum.cpp",
        "#include <iostream>\nint id = ID;\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n",
        ["c++ sum.cpp -lm -o sum"],
        ["./sum"],
    ),
    "python": ("sum.py", "own = ID\na, b = map(int, input().split())\nprint(a + b)\n", [], [sys.executable, "sum.py"]),
    "java": (
        "Sum.java",
        (
            "import java.util.Scanner;\npublic class Sum { static int id = ID; public static void main(String[] words) {\n"
            "  Scanner in = new Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }\n"
        ),
        ["javac Sum.java"],
        ["java", "Sum"],
    ),
}


def sums(cwd: Path, checks: int, students: int, language: str = "c") -> tuple[Assignment, list[Path]]:
    """A spec in cwd/spec, and a class in cwd/class whose hand-ins all differ in their code."""
    file, code, builds, command = SUMS[language]
    write(
        cwd / "spec/spec.toml",
        f'format = 1\nname = "sum"\n[language.{language}]\nfiles = ["{file}"]\nprograms.sum.sources = ["{file}"]\n'
        '[[test]]\nname = "adds"\npoints = 1\n[[test.check]]\nkind = "output"\nprogram = "sum"\npairs = "*.in"\n',
    )
    for i in range(checks):
        write(cwd / f"spec/{i}.in", f"{i} 1\n")
        write(cwd / f"spec/{i}.out", f"{i + 1}\n")
    for i in range(students):
        write(cwd / f"class/s{i}" / file, code.replace("ID", str(i)))
    cases = [Check(command, cwd / f"spec/{i}.in", cwd / f"spec/{i}.out") for i in range(checks)]
    return Assignment(builds, cases), [cwd / f"class/s{i}" for i in range(students)]


def race(cwd: Path, work: str, assignment: Assignment, hand_ins: list[Path], target: float) -> tuple[float, float]:
    """Three rounds in turn, each with an empty cache. The loop works on copies, so it leaves nothing in the class."""
    copies = [shutil.copytree(folder, cwd / "loop" / folder.name) for folder in hand_ins]
    rounds = []
    for i in range(3):
        ours = fairmark(cwd, "spec", "--class", "class", "--cache-dir", f"c{i}").seconds
        rounds.append((ours, assignment.shell(cwd, copies, CORES)))
    ours, loop = median(ours for ours, _ in rounds), median(loop for _, loop in rounds)
    show(f"a cold class of {work} on {CORES} cores", ours, loop, "the shell loop", f"≤ {target}")
    return ours, loop


def short_c(cwd: Path) -> None:
    race(cwd, "100 short C programs with 3 checks", *sums(cwd, 3, 100), 0.7)


def short_cpp(cwd: Path) -> None:
    race(cwd, "40 short C++ programs with 10 checks", *sums(cwd, 10, 40, "cpp"), 0.7)


def python(cwd: Path) -> None:
    race(cwd, "40 Python programs with 10 checks", *sums(cwd, 10, 40, "python"), 0.5)


def java(cwd: Path) -> None:
    race(cwd, "10 Java programs with 10 checks", *sums(cwd, 10, 10, "java"), 0.5)


def write_suite(cwd: Path, language: str, framework: str, own: str, tests: str) -> None:
    write(
        cwd / "spec/spec.toml",
        f'format = 1\nname = "add"\nreference = "reference"\n[language.{language}]\nfiles = {own}\n[[test]]\n'
        f'name = "adds"\npoints = 1\n[[test.check]]\nkind = "suite"\nframework = "{framework}"\nsources = ["{tests}"]\n',
    )


def pytest(cwd: Path) -> None:
    write_suite(cwd, "python", "pytest", '["calc.py"]', "test_calc.py")
    tests = "".join(f"def test_{i}():\n    assert add({i}, 1) == {i + 1}\n" for i in range(10))
    write(cwd / "spec/test_calc.py", f"from calc import add\n{tests}")
    hand_ins = [cwd / f"class/s{i}" for i in range(40)]
    for i, folder in enumerate([cwd / "spec/reference", *hand_ins]):
        write(folder / "calc.py", f"own = {i}\ndef add(a, b):\n    return a + b\n")

    loop = Assignment([f"cp {cwd}/spec/test_calc.py .", f"{sys.executable} -B -m pytest -q test_calc.py"], [])
    race(cwd, "40 hand-ins on a pytest suite of 10", loop, hand_ins, 0.5)


def catch2(cwd: Path) -> None:
    """The header is the student's too, so the tests are compiled for each hand-in."""
    write_suite(cwd, "cpp", "catch2", '["calc.h", "calc.cpp"]', "tests.cpp")
    tests = "".join(f'TEST_CASE("adds {i}") {{ REQUIRE(add({i}, 1) == {i + 1}); }}\n' for i in range(10))
    write(cwd / "spec/tests.cpp", f'#include <catch2/catch.hpp>\n#include "calc.h"\n{tests}')
    hand_ins = [cwd / f"class/s{i}" for i in range(10)]
    for i, folder in enumerate([cwd / "spec/reference", *hand_ins]):
        write(folder / "calc.h", f"int add(int a, int b);\nint own_{i}();\n")
        write(folder / "calc.cpp", '#include "calc.h"\nint add(int a, int b) { return a + b; }\n')

    write(cwd / "main.cpp", "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
    main = timed(["c++", "-c", "main.cpp"], cwd).seconds
    assignment = Assignment([f"c++ -I. {cwd}/spec/tests.cpp calc.cpp {cwd}/main.o -lm -o tests", "./tests"], [])
    ours, loop = race(cwd, "10 hand-ins on a Catch2 suite of 10", assignment, hand_ins, 0.7)
    show("  the same", ours, loop + main, "the loop and the building of its main")

    for i, folder in enumerate(hand_ins):
        write(folder / "calc.h", f"int add(int a, int b);\nint later_{i}();\n")
    later = fairmark(cwd, "spec", "--class", "class", "--cache-dir", "c0").seconds
    show("  10 new hand-ins, once fairmark has built its main too", later, loop, "the shell loop")


def first_release() -> Path:
    """Its checkout, built as its README says."""
    folder = ROOT / "target/first-release"
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=folder, check=True)
    return folder


def sample(cwd: Path) -> None:
    first = first_release()
    seconds: list[float] = []
    scores = []
    for binary, checkout in ((FAIRMARK, ROOT), (first / "target/release/fairmark", first)):
        grade: list[str | Path] = [binary, "grade", checkout / "specs/virtuoso", "--format", "json"]
        run = timed([*grade, "--class", ROOT / "submissions/virtuoso", "--cache-dir", f"c{len(seconds)}"], cwd)
        seconds.append(run.seconds)
        scores.append([own["score"] for own in json.loads(run.stdout)["submissions"]])
    assert scores[0] == scores[1], scores
    show(f"the README's sample class on {CORES} cores", seconds[0], seconds[1], "the first release", "≤ 0.5")
