//! What a report shows of a failure, and which failures it shows.

use crate::calls::{cases, lab_with};
use crate::harness::*;

/// A handout in `home`, whose test `t` fails a long case and then a short one.
fn handout() -> Lab {
    let check = |keys: &str| format!("[[test.check]]\nkind = 'output'\nprogram = 'p'\n{keys}\n");
    let tests = [
        "[[test]]\nname = 't'\npoints = 3\ncredit = 'proportional'\n",
        &check("name = 'long'\nstdin = \"1000 2000 3000\\n\"\nstdout = '6000'"),
        &check("name = 'short'\nstdin = \"1 2\\n\"\nstdout = '3'"),
        &check("name = 'one'\nstdin = \"5\\n\"\nstdout = '5'"),
        "[[test]]\nname = 'later'\npoints = 4\nvisibility = 'release'\n",
        &check("stdin = '9'\nstdout = '9'"),
    ];
    let lab = Lab::c(
        &tests.concat(),
        "int n = 0; scanf(\"%d\", &n); printf(\"%d\", n);",
    );
    lab.run("pack spec --for student --out home").exits(0);
    lab.write("home/p.c", lab.read("ada/p.c"));
    lab
}

#[test]
fn the_smallest_failure_is_shown_unless_all_or_one_is_asked_for() {
    let lab = handout();
    let (short, long) = ("`1` where `3` should be", "`1000` where `6000` should be");

    let brief = lab
        .run("check home")
        .exits(1)
        .says(&[short, "fairmark debug t/short"]);
    assert!(!brief.stdout.contains(long));
    lab.run("check home --all-failures")
        .says(&[short, long, "in t/long"]);

    for command in ["check home --test t/long", "grade spec ada --test t/long"] {
        assert!(!lab.run(command).says(&[long]).stdout.contains(short));
    }
    lab.run("check home --test t/one")
        .exits(0)
        .says(&["what you asked for passes"]);
    lab.run("grade spec ada --test t/one").says(&["ada  1/3"]);
    for command in ["check home --test t/shor", "grade spec ada --test t/shor"] {
        lab.run(command)
            .exits(2)
            .says(&["no check `t/shor`", "t/short"]);
    }
    lab.run("check home --test later")
        .exits(2)
        .says(&["a hidden test"]);
}

#[test]
fn a_request_for_a_token_is_warned_of_while_a_public_test_fails() {
    let lab = handout();
    lab.run("submit home --release")
        .exits(0)
        .says(&["public tests fail: t."]);
    assert!(lab.run("submit home").exits(0).stderr.is_empty());
}

#[test]
fn ci_is_given_the_undecided_points() {
    let lab = handout();
    let mut check = lab.command("check home --format github");
    Outcome::of(check.env("GITHUB_OUTPUT", lab.path("outputs")));
    assert_eq!(lab.read("outputs"), "score=1\nmax_score=7\nundecided=4\n");
}

#[test]
fn extra_credit_does_not_hide_a_release_test_that_fails() {
    let test = |name, terms, keys| {
        output_test(name, keys).replace("points = 1", &format!("visibility = 'release'\n{terms}"))
    };
    let tests = [
        test("a", "points = 4", "stdout = 'x'"),
        test("b", "points = 1", "stdout = 'y'"),
        test("c", "points = 2\nextra = true", "stdout = 'x'"),
    ];
    let lab = Lab::c(&tests.concat(), "printf(\"x\");");
    lab.run("release spec ada --student ada")
        .says(&["Release tests: 4/5, and 2 of extra credit"]);
    lab.run("grade spec ada")
        .says(&["6/5", "2 of that is extra credit"]);
}

#[test]
fn a_compile_error_comes_with_the_courses_command() {
    let lab = Lab::c(&output_test("a", "stdout = ''"), "int unused;");
    lab.edit(
        "spec/spec.toml",
        "programs.p",
        "flags = ['-Wall', '-Werror', '-lm']\nprograms.p",
    );
    let said = feedback(&lab.grade(), 0).to_owned();

    has(
        &said,
        &[
            "compile: unused variable",
            "warnings count as errors",
            "cc -Wall -Werror -c p.c",
        ],
    );
    assert!(!said.contains("being treated"));
}

#[test_with::executable(python3, javac)]
#[test]
fn a_call_shows_what_it_alone_printed_on_each_stream() {
    for (language, code) in [
        (
            "c",
            "#include <stdio.h>\nint f(int n) { printf(\"out%d\", n); fprintf(stderr, \"err%d\", \
             n); return n; }",
        ),
        (
            "python",
            "import sys\ndef f(n):\n    print(f'out{n}'); sys.stderr.write(f'err{n}'); return n\n",
        ),
        (
            "rust",
            "pub fn f(n: i32) -> i32 { print!(\"out{n}\"); eprint!(\"err{n}\"); n }",
        ),
        (
            "java",
            "class Lab { static int f(int n) { System.out.print(\"out\" + n); \
             System.err.print(\"err\" + n); return n; } }",
        ),
    ] {
        let ada = lab_with(
            language,
            &cases(&["f(1) -> 1", "f(2) -> 0", "f(3) -> 3"]),
            code,
        )
        .grade();
        let said = feedback_on(&ada, "2");
        assert!(
            said.ends_with("it printed:\n  out2\nit printed on stderr:\n  err2"),
            "{said}"
        );
    }
}

#[test]
fn a_sequence_shows_what_its_own_steps_printed_though_they_crash() {
    let probe = "#include \"fairmark.h\"\nvoid step(long);\n\
                 int main(void) { while (fm_next()) if (fm_is(\"step\")) step(fm_number(1)); }";
    let keys = "files = ['p.c']\nprobes = 'probes'\nprograms.p.sources = ['probe.c', 'p.c']";
    let test = "[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'sequence'\nprogram = \
        'p'\n\
                cases = [{ steps = ['step 1 ->'] }, { steps = ['step 2 ->', 'step 3 ->'] }]";
    let lab = Lab::with_language("c", keys, test);
    lab.write("spec/probes/probe.c", probe).write(
        "ada/p.c",
        "#include <stdio.h>\n#include <stdlib.h>\nvoid step(long n) { printf(\"at %ld\\n\", n); \
         if (n == 3) abort(); }",
    );

    has(feedback(&lab.grade(), 0), &["it printed:\n  at 2\n  at 3"]);
}
