//! The bug behind a failure is named where it can be shown, and not where it cannot.

use crate::calls::{cases, lab_with};
use crate::harness::*;

/// The first line of the feedback on a program that should print `7`.
fn headline(main: &str) -> String {
    let lab = Lab::c(
        &output_test("a", "stdin = \"3 4\\n\"\nstdout = \"7\\n\""),
        main,
    );
    lab.edit(
        "spec/spec.toml",
        "programs.p",
        "flags = ['-ftrivial-auto-var-init=pattern']\nprograms.p",
    );
    feedback(&lab.grade(), 0).lines().next().unwrap().to_owned()
}

#[test]
fn an_unset_variable_is_blamed_only_if_it_matters() {
    for (main, words) in [
        (
            "int sum, n;\nwhile (scanf(\"%d\", &n) == 1) sum += n;\nprintf(\"%d\\n\", sum);",
            "`sum` is used before it is set, line 7",
        ),
        (
            "int a, b, n;\nif (argc > 5) a = getchar();\nif (argc) b = 7;\nn = a + \
             b;\nprintf(\"%d\\n\", n);",
            "`a` is used before it is set",
        ),
        (
            "char s[9]; s[0] = '7';\nputs(s);",
            "the string `s` has no '\\0' at its end, line 7",
        ),
        (
            "int c; while (c != EOF) c = getchar();\nputs(\"8\");",
            "`8` where `7` should be",
        ),
    ] {
        has(&headline(main), &[words]);
    }
}

#[test]
fn a_public_check_is_diagnosed_from_public_checks_alone() {
    let secret = "[[test.check]]\nkind = 'output'\nprogram = 'p'\nvisibility = 'secret'\n";
    let tests = output_test("a", "stdin = '1'\nstdout = 'x'")
        + &output_test("b", "stdin = '1'\nstdout = 'no'")
        + &format!("{secret}stdin = '2'\nstdout = 'y'\n");
    let lab = Lab::c(&tests, "printf(\"no\");");

    let same = "the same for every input";
    assert!(!feedback(&lab.grade(), 0).contains(same));
    lab.run("grade spec ada").says(&[same]);
    let seen = lab
        .run("grade spec ada --audience student --reveal --format json")
        .stdout;
    assert!(
        !seen.contains(same) && seen.matches("\"size\"").count() == 1,
        "{seen}"
    );
}

#[test]
fn each_rerun_is_made_once_however_many_checks_fail() {
    let tests =
        ["a", "b", "c"].map(|name| output_test(name, &format!("stdin = '{name}'\nstdout = '1'")));
    let main =
        "char line[9]; int n = 0; while ((line[n] = getchar()) != '\\n') n++; printf(\"1\");";
    let log = Lab::c(&tests.concat(), main).run("grade spec ada -v");

    assert_eq!(
        log.stderr
            .matches("with a line end after its input")
            .count(),
        1
    );
    assert_eq!(log.stdout.matches("✗").count(), 3);
    assert_eq!(
        log.stdout
            .matches("your loop does not stop at the end of input")
            .count(),
        3
    );
    assert_eq!(log.stdout.matches("What went wrong").count(), 1);
}

#[test]
fn a_slip_in_one_function_is_not_blamed_for_anothers_answer() {
    let keys = cases(&[
        "odd(1) -> 1",
        "twice(2) -> 4",
        "half(5) -> 2.5",
        "id(1) -> 1",
        "id(2) -> 2",
        "id(3) -> 3",
    ]);
    let code = "int odd(int n) { if (n = 0) return 1; return 0; }\nint twice(int n) { return n; }\n\
                double half(int n) { return n / 2; }\nint id(int n) { return 0; }\n";
    let ada = lab_with("c", &keys, code).grade();

    has(
        feedback_on(&ada, "1"),
        &["a condition has `=`, which assigns, line 1"],
    );
    assert!(feedback_on(&ada, "2").starts_with("twice(2) gives 2"));
    has(feedback_on(&ada, "3"), &["lost its fraction", "line 3"]);
    has(
        feedback_on(&ada, "4"),
        &["`id` gives the same answer in every case that was tried, in the function at line 4"],
    );
}
