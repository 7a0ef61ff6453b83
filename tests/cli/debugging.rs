//! `fairmark debug`, and the folders that it writes.

use crate::calls::{cases, lab_with};
use crate::harness::*;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::Stdio;

impl Lab {
    /// Packs `spec` into `home`, and puts the files of `ada` there.
    fn with_handout(&self, spec: &str) -> &Lab {
        self.run(&format!("pack {spec} --for student --out home"))
            .exits(0);
        for (name, bytes) in files_under(&self.path("ada")) {
            self.write(&format!("home/{name}"), bytes);
        }
        self
    }

    fn debug(&self, args: &str) -> Outcome {
        let mut command = self.command(format!("debug {args}").trim());
        Outcome::of(command.current_dir(self.path("home")))
    }

    fn make(&self, target: &str) -> Outcome {
        Outcome::of(
            self.program("make")
                .args(["-s", "-C", "home/debug", target]),
        )
    }
}

#[test_with::executable(gdb, valgrind)]
#[test]
fn two_commands_lead_from_a_virtuoso_check_to_the_students_line() {
    let lab = Lab::new();
    lab.copy("submissions/virtuoso/shallow-copy", "ada")
        .with_handout("ROOT/specs/virtuoso");

    lab.debug("pub2").exits(0).says(&["debug/case.cpp"]);
    let backtrace = lab.make("gdb").exits(0).stdout;
    let innermost = backtrace.lines().find(|line| line.starts_with("#0"));
    has(innermost.unwrap(), &["BoardState::", "at BoardState.cpp:"]);

    let case = lab.read("home/debug/case.cpp");
    has(&case, &["  BoardState a(2);\n", "  a = b;\n"]);
    assert!(case.lines().count() < 50 && !case.contains("fairmark"));
    lab.make("valgrind")
        .says(&["Invalid free", "(BoardState.cpp:"]);
}

#[test]
fn make_run_shows_the_failure_until_the_students_own_file_is_mended() {
    let hidden = "[[test.check]]\nkind = 'output'\nprogram = 'p'\nvisibility = 'secret'\nstdin = \
        'MARKER'\nstdout = 'MARKER'\n";
    let keys =
        "args = ['$(x) `y`', \"it's\\n#two\"]\nstdin = '20'\nstdout = \"$(x) `y`|it's\\n#two|40\"";
    let main = "int n; scanf(\"%d\", &n); printf(\"%s|%s|%d\", argv[1], argv[2], n + 2);";
    let lab = Lab::c(&(output_test("a", keys) + hidden), main);
    lab.with_handout("spec").debug("a/1 --out debug").exits(0);

    let failing = lab
        .make("run")
        .exits(2)
        .says(&["`22` where `40` should be"]);
    assert!(
        failing.stdout.starts_with("$(x) `y`|it's\n#two|22"),
        "{}",
        failing.stdout
    );
    for (name, bytes) in files_under(&lab.path("home/debug")) {
        assert!(
            !String::from_utf8_lossy(&bytes).contains("MARKER"),
            "{name}"
        );
    }
    lab.debug("a/2").exits(2).says(&["a hidden check"]);

    lab.edit("home/debug/p.c", "n + 2", "n * 2");
    lab.make("run").exits(0).says(&["|40"]);
    lab.debug("a").exits(2).says(&["nothing to debug"]);
    lab.run("submit home").says(&["with p.c."]);
}

#[test]
fn nothing_of_the_students_is_overwritten() {
    let lab = Lab::c(&output_test("a", "stdout = 'x'"), "");
    lab.with_handout("spec")
        .write("home/mine/notes.txt", "mine");
    for out in ["mine", ".", "p.c"] {
        lab.debug(&format!("a --out {out}"))
            .exits(2)
            .says(&["did not write it"]);
    }

    lab.debug("").exits(0);
    lab.write("home/debug/notes.txt", "mine").debug("").exits(0);
    assert_eq!(lab.read("home/debug/notes.txt"), "mine");

    std::fs::remove_file(lab.path("home/debug/p.c")).unwrap();
    lab.write("home/debug/p.c", "edited")
        .debug("")
        .exits(2)
        .says(&["p.c", "a copy"]);
}

#[test_with::executable(python3, javac)]
#[test]
fn a_call_becomes_a_program_in_each_language() {
    for (language, file, code) in [
        (
            "c",
            "case.c",
            "static long sum(long *xs, int n) { return xs[0] + 7; }\nint main(void) { return 0; }",
        ),
        (
            "cpp",
            "case.cpp",
            "#include <vector>\nlong sum(std::vector<long> xs) { return xs[0] + 7; }",
        ),
        ("python", "case.py", "def sum(xs):\n    return xs[0] + 7\n"),
        ("rust", "case.rs", "fn sum(xs: &[i64]) -> i64 { xs[0] + 7 }"),
        (
            "java",
            "Case.java",
            "class Lab { static long sum(java.util.List<Long> xs) { return xs.get(0) + 7; } }",
        ),
    ] {
        let lab = lab_with(
            language,
            &cases(&["sum([5000000000, 1]) -> 5000000001"]),
            code,
        );
        lab.with_handout("spec").debug("a").exits(0).says(&[file]);
        let run = lab.make("run").exits(2);
        assert!(
            run.stdout.starts_with("5000000007\n"),
            "{language}: {}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test_with::executable(python3)]
#[test]
fn a_probes_steps_become_code_by_the_specs_calls_and_pdb_stops_in_the_students() {
    let lab = Lab::new();
    lab.copy("specs/bag/reference", "ada");
    let broken = lab.read("ada/bag.py") + "\n\nBag.__len__ = lambda self: 99\n";
    lab.write("ada/bag.py", broken)
        .with_handout("ROOT/specs/bag");

    lab.debug("basics").exits(0);
    has(
        &lab.read("home/debug/case.py"),
        &[
            "from bag import Bag\n",
            "bag = Bag()\n",
            "result = len(bag)\n",
        ],
    );
    lab.make("run").exits(2).says(&["99\n"]);
    lab.make("pdb").says(&["bag.py(", "<lambda>"]);
}

#[test_with::executable(python3)]
#[test]
fn pdb_stops_in_a_loop_that_goes_on_and_on() {
    let keys = "files = ['p.py']\nprograms.p.sources = ['p.py']";
    let test = output_test("a", "stdout = 'x'\nlimits.cpu = '200ms'");
    let lab = Lab::with_language("python", keys, &test);
    let source = "def spin():\n    n = 0\n    while n < 10**9: n += 1\nspin()\n";

    lab.write("ada/p.py", source)
        .with_handout("spec")
        .debug("a")
        .exits(0);
    lab.make("pdb").says(&["p.py(3)spin()"]);
}

#[test_with::executable(jdb)]
#[test]
fn jdb_stops_in_a_loop_and_leaves_no_program_behind() {
    let keys = "files = ['P.java']\nprograms.p.sources = ['P.java']";
    let test = output_test("a", "stdout = 'x'\nlimits.cpu = '1s'");
    let lab = Lab::with_language("java", keys, &test);
    let source = "class P { public static void main(String[] a) {\n\
        long end = System.nanoTime() + 60_000_000_000L;\n\
        while (System.nanoTime() < end);\n} }";
    lab.write("ada/P.java", source)
        .with_handout("spec")
        .debug("a")
        .exits(0);

    let mut make = lab.program("timeout");
    make.args(["90", "make", "-C", "home/debug", "jdb"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut jdb = make.spawn().unwrap();
    let mut lines = BufReader::new(jdb.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("P.main(), line=")));

    drop(jdb.stdin.take());
    jdb.wait().unwrap();
    eventually("the port is free", || {
        TcpListener::bind("127.0.0.1:5005").is_ok()
    });

    lab.write("home/P.java", source.replace("60_000_000_000L", "0"));
    lab.make("jdb").says(&["\nThe program has ended"]);
}

#[test_with::executable(gdb)]
#[test]
fn gdb_stops_in_a_loop_that_never_ends_and_in_a_build_of_the_specs_own() {
    let keys = "files = ['p.c', 'Makefile']\nprograms.p = { build = 'make', run = ['./p'] }";
    let lab = Lab::with_language(
        "c",
        keys,
        &output_test("a", "stdout = 'x'\nlimits.cpu = '200ms'"),
    );
    lab.write("ada/p.c", c_main("\nfor (;;) argc++;"))
        .write("ada/Makefile", "p: p.c\n\tgcc p.c -o p\n");

    lab.with_handout("spec").debug("a").exits(0);
    lab.make("gdb").says(&["#0", "at p.c:7"]);
}

#[test_with::executable(python3, gdb)]
#[test]
fn a_dialogue_and_a_suite_can_be_run_too() {
    for (style, language, target, words) in [
        ("dialogue", "python", "pdb", "largest.py("),
        ("suite", "python", "run", "FAILED (errors=1)"),
        ("suite", "rust", "gdb", "at src/lib.rs:2"),
    ] {
        let lab = Lab::new();
        lab.run(&format!("new spec --style {style} --language {language}"))
            .exits(0);
        lab.run("pack spec --for student --out home").exits(0);
        lab.debug("").exits(0);
        lab.make(target).says(&[words]);
    }
}

#[test]
fn a_source_with_windows_line_ends_is_linked_and_each_run_gets_the_checks_own_files() {
    let keys = "files = { 'log.txt' = 'log.txt' }\nstdout = 'right'";
    let main = "FILE *log = fopen(\"log.txt\", \"a\"); fputs(\"b\", log); fclose(log);";
    let lab = Lab::c(&output_test("a", keys), main);
    lab.write("ada/p.c", lab.read("ada/p.c").replace('\n', "\r\n"));
    lab.write("spec/log.txt", "a");
    lab.with_handout("spec").debug("a").exits(0);

    assert!(lab.path("home/debug/p.c").is_symlink());
    lab.make("run").exits(2);
    lab.make("run").exits(2);
    assert_eq!(lab.read("home/debug/log.txt"), "ab");
}
