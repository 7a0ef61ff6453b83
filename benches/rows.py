"""The rows of the benchmark. Each runs fairmark and its baselines in turn, and prints ratios from that one run."""

from __future__ import annotations

import json
import random
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from pathlib import Path
from statistics import median

from classes import catch2, java, pytest, python, sample, short_c, short_cpp, sums
from graders import CORES, FAIRMARK, ROOT, Assignment, Check, fairmark, show, timed, write
from rush import rush, slow_end

GRID_PROBE = """#include "fairmark.h"
extern long count, degree(long), successor(long, long);
static void label(void const *node) { fm_say_number((long)node); }
static long out(void const *node) { return degree((long)node); }
static void const *next(void const *node, long i) { return (void const *)successor((long)node, i); }
int main(void) {
  fm_graph graph = {label, out, next, 0};
  while (fm_next()) if (fm_is("dump")) count = fm_number(1), fm_dump(&graph, (void const *)1);
}
"""
GRID = """long count;
long degree(long n) { return (n + 1 <= count) + (n + 1000 <= count) + (2 * n + 2000 <= count); }
long successor(long n, long i) { return i == 0 ? n + 1 : i == 1 ? n + 1000 : 2 * n + 2000; }
"""


def tiny(cwd: Path) -> None:
    assignment, one = sums(cwd, 1000, 1)
    rounds = [
        (fairmark(cwd, "spec", one[0], "-j1", "--cache-dir", f"c{i}").seconds, assignment.shell(cwd, one, 1))
        for i in range(5)
    ]
    ours = median(ours for ours, _ in rounds)
    show("1,000 tiny checks on one job", ours, median(shell for _, shell in rounds), "the shell loop", "≤ 1.0")
    show("  the same", ours, assignment.gradescope_utils(cwd, one, 1), "gradescope-utils")
    show("  the same", ours, assignment.check50(cwd, one, 1), "check50")


def startup(cwd: Path) -> None:
    assignment, one = sums(cwd, 1, 1)
    assignment.shell(cwd, one, 1)
    assignment.builds = []
    rounds = []
    for i in range(22):
        # A new input each time, so that the build is in the cache and the verdict is not.
        write(cwd / "spec/0.in", f"{i} {1 - i}\n")
        rounds.append(
            (fairmark(cwd, "spec", one[0], "--cache-dir", "c").seconds, assignment.gradescope_utils(cwd, one, 1))
        )
    ours = median(ours for ours, _ in rounds[1:])
    show(
        "start-up with one check, already built",
        ours,
        median(other for _, other in rounds[1:]),
        "gradescope-utils",
        "≤ 0.25",
    )
    show("  the same", ours, assignment.check50(cwd, one, 1), "check50")


def game_tree(cwd: Path, students: int) -> tuple[Assignment, list[Path]]:
    """The game-tree assignment, built as its Makefile builds it, and a class in which every source differs."""
    spec = ROOT / "specs/game-tree"
    for i in range(students):
        for source in (ROOT / "submissions/game-tree/tidy").iterdir():
            own = f"int own_{source.stem}() {{ return {i}; }}\n" if source.suffix == ".cpp" else f"int own_{i}();\n"
            write(cwd / f"class/s{i}" / source.name, source.read_text() + own)
        shutil.copytree(cwd / f"class/s{i}", cwd / f"loop/s{i}")
        shutil.copytree(spec / "cpp/provided", cwd / f"loop/s{i}", dirs_exist_ok=True)
    assignment = Assignment(
        [f"c++ {name}.cpp tttboard.cpp -lm -o {name}" for name in ("tester1", "tester2", "tic_tac_toe")], []
    )
    shutil.copytree(cwd / "loop/s0", cwd / "model")
    timed(["sh", "-c", " && ".join(assignment.builds)], cwd / "model")
    for test in tomllib.loads((spec / "spec.toml").read_text())["test"]:
        for check in test["check"]:
            for more in check.get("each_args", [[]]):
                command = [f"./{check['program']}", *check.get("args", []), *more]
                expected = cwd / f"{len(assignment.checks)}.out"
                write(expected, timed([*command], cwd / "model").stdout)
                assignment.checks.append(Check(command, Path("/dev/null"), expected))
    return assignment, [cwd / f"loop/s{i}" for i in range(students)]


def cold(cwd: Path) -> None:
    assignment, hand_ins = game_tree(cwd, 40)
    args = (ROOT / "specs/game-tree", "--class", "class", "--cache-dir", "c", "--out", "out")
    ours = fairmark(cwd, *args).seconds
    loop = assignment.shell(cwd, hand_ins, CORES)
    show(f"a cold class of 40 game-tree hand-ins on {CORES} cores", ours, loop, "the shell loop", "≤ 0.75")
    show("  its regrade", fairmark(cwd, *args).seconds, ours, "the cold run", "≤ 0.02")
    assignment.builds = []
    show("  the loop with nothing to build", assignment.shell(cwd, hand_ins, CORES), loop, "the whole loop")


def rivals(cwd: Path) -> None:
    assignment, hand_ins = game_tree(cwd, 8)
    ours = fairmark(cwd, ROOT / "specs/game-tree", "--class", "class", "--cache-dir", "c").seconds
    show(
        "a cold class of 8 game-tree hand-ins",
        ours,
        assignment.gradescope_utils(cwd, hand_ins, CORES),
        "gradescope-utils",
    )
    show("  the same", ours, assignment.check50(cwd, hand_ins, CORES), "check50")


def regrade(cwd: Path) -> None:
    sums(cwd, 10, 500, "cpp")
    first, *again = (fairmark(cwd, "spec", "--class", "class", "--cache-dir", "c", "--out", "out") for _ in range(4))
    assert all(run.stdout == first.stdout for run in again)
    show(
        "a regrade of 500 unchanged C++ hand-ins",
        median(run.seconds for run in again),
        first.seconds,
        "the cold run",
        "≤ 0.01",
    )


def edit(cwd: Path) -> None:
    timed([FAIRMARK, "pack", ROOT / "specs/virtuoso", "--for", "student", "--out", "home", "--no-cache"], cwd)
    shutil.copytree(ROOT / "submissions/virtuoso/map-memo", cwd / "home", dirs_exist_ok=True)

    def check(cache: str, edited: str | None = None) -> float:
        if edited:
            with open(cwd / "home" / edited, "a") as source:
                source.write(f"int edit_{source.tell()} = 1;\n")
        return timed([FAIRMARK, "check", "home", "--cache-dir", cache], cwd).seconds

    first = median(check(f"c{i}") for i in range(3))
    for file in ("BoardState.cpp", "CompleteStateGraph.cpp"):
        show(
            f"`check` after editing {file}",
            median(check("c0", file) for _ in range(3)),
            first,
            "the cold check",
            "≤ 0.4",
        )
    show("`check` with no edit", check("c0"), first, "the cold check")


def scale(cwd: Path) -> None:
    runs = []
    for students in (500, 5000):
        sums(cwd, 3, students)
        runs.append(
            fairmark(
                cwd,
                "spec",
                "--class",
                "class",
                "--cache-dir",
                f"c{students}",
                "--out",
                f"o{students}",
                watch_memory=True,
            )
        )
    show(
        "5,000 small hand-ins",
        runs[1].seconds,
        runs[0].seconds,
        "500",
        f"≤ 11; the harness took {runs[1].peak / 1e6:.0f} MB, target < 300",
    )


def tables(cwd: Path) -> None:
    _, one = sums(cwd, 0, 1)
    head = (cwd / "spec/spec.toml").read_text().split("[[test]]")[0]
    check = '[[test.check]]\nkind = "output"\nprogram = "sum"\n'

    seconds = []
    for count in (300, 9000):
        tests = [
            f'[[test]]\nname = "t{i}"\npoints = 1\n{check}stdin = "{i} 0"\nstdout = "{i}\\n"\n' for i in range(count)
        ]
        write(cwd / "spec/spec.toml", head + "".join(tests))
        # The first run fills the cache, so that the others show the harness's own cost.
        runs = [fairmark(cwd, "spec", one[0], "--cache-dir", "c", "--out", f"o{count}-{i}") for i in range(6)]
        seconds.append(median(run.seconds for run in runs[1:]))
    show("a regrade with 9,000 [[test]] tables", seconds[1], seconds[0], "300", "≤ 35")


def reference(_: Path) -> None:
    command = ["cargo", "bench", "--quiet", "--package", "tictactoe", "--bench", "complete"]
    rounds = [json.loads(subprocess.check_output(command, cwd=ROOT)) for _ in range(3)]
    plain, ours = (median(one[key] for one in rounds) for key in ("hash_map", "reference"))
    show(
        "a hash-map search of the 4×4 graph",
        plain,
        ours,
        "the reference",
        f"≥ 10; the reference took {rounds[0]['peak'] / 1e6:.0f} MB, target ≤ 400",
    )


def graph(cwd: Path) -> None:
    write(cwd / "spec/probes/probe.c", GRID_PROBE)
    write(cwd / "spec/reference/grid.c", GRID)
    # The same graph, with successors in another order.
    write(cwd / "ada/grid.c", GRID.replace("{ return i ==", "{ i = degree(n) - 1 - i; return i =="))
    runs = []
    for nodes in (100_000, 1_000_000):
        write(
            cwd / "spec/spec.toml",
            'format = 1\nname = "grid"\nreference = "reference"\n[language.c]\nfiles = ["grid.c"]\nprobes = "probes"\n'
            'programs.p.sources = ["probe.c", "grid.c"]\n[[test]]\nname = "a"\npoints = 1\n[[test.check]]\nkind = "graph"\n'
            f'program = "p"\nsteps = ["dump {nodes}"]\nnodes = {nodes}\nunique = true\nacyclic = true\nsame_as_reference = true\n',
        )
        rounds = []
        for i in range(4):
            # A new limit each time, so that the builds are in the cache and neither dump is.
            with open(cwd / "spec/spec.toml", "a") as spec:
                spec.write(f"limits.{('cpu', 'wall', 'output', 'disk')[i]} = '60{('s', 's', 'MiB', 'MiB')[i]}'\n")
            rounds.append(fairmark(cwd, "spec", "ada", "--cache-dir", "c", watch_memory=True))
        runs.append(sorted(rounds[1:], key=lambda run: run.seconds)[1])
    show(
        "a graph check of 1,000,000 nodes",
        runs[1].seconds,
        runs[0].seconds,
        "100,000",
        f"≤ 13; the harness took {runs[1].peak / 1e6:.0f} MB, target < 400",
    )


def diagnosis(cwd: Path) -> None:
    sample = ROOT / "tests/first-year"
    grade: list[str | Path] = [FAIRMARK, "grade", sample, "--class", sample / "class", "--no-cache"]
    rounds = [(timed(grade, cwd).seconds, timed([*grade, "--no-diagnosis"], cwd).seconds) for _ in range(5)]
    ours, without = median(ours for ours, _ in rounds), median(without for _, without in rounds)
    show("a cold class of 72, of which 66 have a first-year bug", ours, without, "without diagnoses", "≤ 1.1")


def generated_program(seed: int) -> str:
    """300 lines of C. Programs share their idioms, as a class's do, and differ in the rest."""
    pick = random.Random(seed).choice

    def expression() -> str:
        return " ".join(f"{pick(['a', 'b', 'i', 'v[i]', '2', '7'])} {pick('+-*&|')}" for _ in range(2)) + " n"

    lines = ["#include <stdio.h>", "#include <stdlib.h>"]
    for number in range(27):
        lines += [f"int f{number}(int *v, int n) {{", "  int a = 0, b = 1, i;", "  for (i = 0; i < n; i++) {"]
        lines += [f"    if ({expression()} > b)", f"      a += {expression()};", f"    b = {expression()};", "  }"]
        lines += [f'  printf("%d {pick(["sum", "total", "is"])}\\n", b);', "  return a;", "}", ""]
    calls = " + ".join(f"f{number}(&n, 1)" for number in range(27))
    return "\n".join([*lines, f"int main(void) {{ int n = 3; return {calls}; }}", ""])


def similar(cwd: Path) -> None:
    write(cwd / "spec/spec.toml", 'format = 1\nname = "long"\n[language.c]\nfiles = ["p.c"]\n')
    for i in range(1000):
        write(cwd / f"class/s{i}/p.c", generated_program(i))
    compare: list[str | Path] = [FAIRMARK, "similar", "spec", "--class", "class", "--format", "json"]
    compile_100 = f"seq 0 99 | xargs -P{CORES} -I@ cc class/s@/p.c -o s@"

    rounds = [(timed(compare, cwd).seconds, timed(["sh", "-c", compile_100], cwd).seconds) for _ in range(5)]
    ours, theirs = median(ours for ours, _ in rounds), median(theirs for _, theirs in rounds)
    show("comparing 1,000 hand-ins of 300 lines", ours, theirs, "compiling 100 of them", "< 1")
    print(f"  it takes {timed(compare, cwd, watch_memory=True).peak / 1e6:.0f} MB; target < 1,000 MB")


def serve(cwd: Path) -> None:
    early, students = 100, 1000
    _, folders = sums(cwd, 10, early + students)
    spec = (cwd / "spec/spec.toml").read_text()
    hidden = spec[spec.index("[[test]]") :].replace('"adds"', '"more"\nvisibility = "secret"').replace("*", "[5-9]")
    write(cwd / "spec/spec.toml", spec.replace("*", "[0-4]") + hidden)
    write(cwd / "roster.csv", "id\n" + "".join(f"{folder.name}\n" for folder in folders))
    write(cwd / "course.toml", 'format = 1\nname = "c"\nroster = "roster.csv"\nstaff = ["prof"]\n')
    write(cwd / "course.toml", (cwd / "course.toml").read_text() + '[[assignment]]\nspec = "spec"\n')

    # The baseline runs before and after, since the machine's speed drifts.
    before = fairmark(cwd, "spec", *folders[early:], "--cache-dir", "before").seconds
    run = rush(cwd, {folder.name: folder / "sum.c" for folder in folders}, early, per_second=100)
    after = fairmark(cwd, "spec", *folders[early:], "--cache-dir", "after").seconds

    timed([FAIRMARK, "collect", ".", "sum", "--out", "out", "--cache-dir", "served"], cwd)
    marks = [own["score"] for own in json.loads((cwd / "out/results.json").read_text())["submissions"]]
    assert marks == [2] * len(folders)
    print(f"{students:,} students handed in within {run.seconds_to_hand_in:.1f} s, and none was refused or lost")
    show("  the queue's rate", (before + after) / 2, run.seconds_to_grade, "that of `grade`", "≥ 0.9")
    show("  a receipt's 95th percentile", slow_end(run.busy.receipts), slow_end(run.idle.receipts), "idle", "≤ 5")
    show("  a page's", slow_end(run.busy.pages), slow_end(run.idle.pages), "idle", "≤ 5")
    print(f"  the server takes {run.peak / 1e6:.0f} MB; target < 300 MB")


ROWS: dict[str, Callable[[Path], None]] = {
    row.__name__: row
    for row in (
        tiny,
        startup,
        cold,
        short_c,
        short_cpp,
        python,
        java,
        pytest,
        catch2,
        sample,
        rivals,
        regrade,
        edit,
        scale,
        tables,
        reference,
        graph,
        diagnosis,
        similar,
        serve,
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(ROWS):
        sys.exit(f"there is no row {', '.join(unknown)}. The rows are {', '.join(ROWS)}")
    for name in sys.argv[1:] or ROWS:
        with tempfile.TemporaryDirectory() as folder:
            ROWS[name](Path(folder))
