//! Validators and problem packages in Kattis's format. All of them are made up.

use crate::harness::*;

const HEADER: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    static void say(char **argv, const char *name, const char *words) {\n\
      char path[999]; sprintf(path, \"%s/%s\", argv[3], name);\n\
      FILE *file = fopen(path, \"w\"); fputs(words, file); fclose(file); }\n\
    static int number_in(const char *path) { int n = 0; fscanf(fopen(path, \"r\"), \"%d\", &n); return n; }\n";

/// It accepts a divisor of the input. One below the answer gets half the score.
const DIVISOR: &str = "#include \"judge.h\"\nint main(int argc, char **argv) {\n\
    int got = 0; scanf(\"%d\", &got);\n\
    if (got == 99) return 0;\n\
    if (got < 1 || number_in(argv[1]) % got) {\n\
      say(argv, \"teammessage.txt\", argv[argc - 1]); say(argv, \"judgemessage.txt\", \"MARKER\"); return 43; }\n\
    if (got < number_in(argv[2])) say(argv, \"score.txt\", \"5\");\n\
    return 42; }\n";

/// It thinks of the number in its input, and allows five guesses.
const GUESS: &str = "#include \"judge.h\"\nint main(int argc, char **argv) {\n\
    int secret = number_in(argv[1]), got;\n\
    for (int left = 5; left > 0 && scanf(\"%d\", &got) == 1; left--) {\n\
      puts(got == secret ? \"=\" : got < secret ? \"+\" : \"-\"); fflush(stdout);\n\
      if (got == secret) return scanf(\"%d\", &got) == 1 ? 43 : 42; }\n\
    return 43; }\n";

const SEARCH: &str = "int at = 16, step = 8; char said[9]; for (;; step /= 2) {\n\
    printf(\"%d\\n\", at); fflush(stdout); if (scanf(\"%s\", said) != 1) return 1;\n\
    if (*said == '=') break; at += *said == '+' ? step : -step; }";

fn lab_with(validator: &str, keys: &str, main: &str) -> Lab {
    let keys =
        format!("checker = \"judge/v.c\"\nlimits = {{ cpu = \"500ms\", wall = \"2s\" }}\n{keys}");
    let lab = Lab::c(
        &output_test("a", &keys).replace("\"output\"", "\"checker\""),
        main,
    );
    lab.write("spec/judge/v.c", validator)
        .write("spec/judge/judge.h", HEADER);
    lab
}

#[test]
fn a_validator_accepts_rejects_and_scores() {
    let keys = "protocol = \"kattis\"\nstdin = \"12\"\nanswer = \"6\"\nbest_score = 10\nchecker_args = [\"no divisor\"]";
    let lab = lab_with(DIVISOR, keys, "puts(\"6\");");
    lab.passes();
    assert_eq!(
        lab.write("ada/p.c", c_main("puts(\"3\");")).grade()["score"],
        0.5
    );

    let ada = lab.write("ada/p.c", c_main("puts(\"5\");")).grade();
    assert!(feedback(&ada, 0).starts_with("no divisor") && !ada.to_string().contains("MARKER"));
    let ada = lab
        .edit(
            "spec/spec.toml",
            "points = 1",
            "points = 1\nvisibility = \"secret\"",
        )
        .grade();
    has(feedback(&ada, 0), &["for staff:\n  MARKER"]);
}

#[test]
fn any_other_exit_code_or_a_score_out_of_range_withholds_the_mark() {
    let lab = lab_with(
        DIVISOR,
        "protocol = \"kattis\"\nstdin = \"12\"\nanswer = \"6\"",
        "puts(\"99\");",
    );
    lab.run("grade spec ada")
        .exits(3)
        .says(&["exited with code 0"]);

    lab.write("ada/p.c", c_main("puts(\"3\");"));
    lab.run("grade spec ada")
        .exits(3)
        .says(&["the score `5`", "best_score"]);
}

#[test]
fn an_interactive_verdict_goes_by_who_failed_first() {
    let lab = lab_with(GUESS, "protocol = \"interactive\"\nstdin = \"21\"", SEARCH);
    for (main, status, words) in [
        (SEARCH.to_owned(), "passed", ""),
        (format!("{SEARCH} return 2;"), "wrong", "the exit code is 2"),
        (
            format!("{SEARCH} for (;;) {{}}"),
            "cpu-limit",
            "> 16\n  < +\n  > 24\n  < -",
        ),
        (format!("{SEARCH} puts(\"1\");"), "wrong", "rejects"),
        (
            SEARCH.replace("fflush(stdout);", ""),
            "wall-limit",
            "Flush the output",
        ),
        (
            SEARCH
                .replace("step /= 2", "step = 0")
                .replace("return 1", "abort()"),
            "wrong",
            "rejects",
        ),
        ("for (;;) puts(\"1\");".to_owned(), "wrong", "rejects"),
        ("abort();".to_owned(), "crashed", "SIGABRT"),
    ] {
        let ada = lab.write("ada/p.c", c_main(&main)).grade();
        assert_eq!(statuses(&ada), [status], "{main}\n{ada:#}");
        has(feedback(&ada, 0), &[words]);
    }
}

#[test]
fn the_program_finds_nothing_of_the_validators() {
    let spy = "int n = 0; FILE *found = popen(\"cat input ../*/input /proc/*/cwd/input 2>/dev/null\", \"r\");\n\
               fscanf(found, \"%d\", &n); printf(\"%d\\n\", n); fflush(stdout); getchar();";
    let ada = lab_with(GUESS, "protocol = \"interactive\"\nstdin = \"21\"", spy).grade();
    has(feedback(&ada, 0), &["rejects", "> 0\n"]);
}

/// The task is to print half of a number.
fn package(problem: &str, groups: &[(&str, &str)]) -> Lab {
    let lab = Lab::new();
    lab.write("old/problem.yaml", problem)
        .write("old/statement/problem.md", "Halve it.");
    for (number, (folder, settings)) in (1..).zip(groups) {
        let name = if problem.contains("2025") {
            "test_group.yaml"
        } else {
            "testdata.yaml"
        };
        lab.write(&format!("old/data/{folder}/{name}"), settings);
        for case in [4 * number, 4 * number + 1] {
            lab.write(&format!("old/data/{folder}/{case}.in"), format!("{case}\n"))
                .write(
                    &format!("old/data/{folder}/{case}.ans"),
                    format!("Half {:.3}\n", f64::from(case) / 2.0),
                );
        }
    }

    let half = |value: &str| {
        c_main(&format!(
            "int n; scanf(\"%d\", &n); printf(\"HALF  %f\", {value});"
        ))
    };
    lab.write("old/submissions/accepted/half.c", half("n / 2.0"))
        .write("old/submissions/accepted/half.hs", "main = pure ()")
        .write(
            "old/submissions/wrong_answer/whole.c",
            half("(double)(n / 2)"),
        )
        .write("old/submissions/run_time_error/quits.c", c_main("abort();"));
    lab
}

#[test]
fn a_pass_fail_package_keeps_its_flags_its_limits_and_its_verdicts() {
    let problem = "\u{feff}validator_flags: float_tolerance 1e-6\r\nlimits:\r\n  memory: 256\r\n";
    let lab = package(
        problem,
        &[("sample", ""), ("secret/a", ""), ("secret/b", "")],
    );
    lab.write("old/.timelimit", "1.5\n");

    lab.run("new spec --from old").exits(0).says(&[
        "6 tests",
        "folder's verdict: 3",
        "accepted/half.hs",
    ]);
    has(
        &lab.read("spec/spec.toml"),
        &[
            "cpu = \"1500ms\"",
            "256MiB",
            "needs = [\"sample\"]",
            "statement/problem.md",
        ],
    );
    lab.run("verify spec").exits(0);
    lab.run("pack spec --for student --out handout.zip")
        .exits(0);
}

#[test]
fn each_group_of_a_scoring_package_is_a_test() {
    let flags = "output_validator_args: [float_tolerance, 1e-6]\n";
    let newer = [
        format!("{flags}max_score: 30"),
        format!("{flags}max_score: 70\nscore_aggregation: sum"),
    ];
    let legacy = [
        "accept_score: 30\ngrader_flags: min".to_owned(),
        "accept_score: 35".to_owned(),
    ];

    for (problem, [first, second]) in [
        (
            "problem_format_version: 2025-09\ntype: [scoring]\nlimits: {time_limit: 1}",
            newer,
        ),
        (
            "type: scoring\nvalidator_flags: float_tolerance 1e-6",
            legacy,
        ),
    ] {
        let lab = package(
            problem,
            &[("secret/small", &first), ("secret/wide", &second)],
        );
        lab.run("new spec --from old")
            .exits(0)
            .says(&["Its points: 100."]);
        lab.run("grade spec old/submissions/wrong_answer/whole.c")
            .says(&["0/30", "35/70"]);
    }
}

#[test]
fn an_interactive_package_brings_its_validator() {
    let lab = Lab::new();
    lab.write("old/problem.yaml", "validation: custom interactive")
        .write("old/output_validators/guess/v.c", GUESS)
        .write("old/output_validators/guess/judge.h", HEADER)
        .write("old/data/secret/1.in", "21")
        .write("old/submissions/accepted/search.c", c_main(SEARCH))
        .write("old/submissions/accepted/wrong.c", c_main("puts(\"1\");"));

    lab.run("new spec --from old").exits(1).says(&[
        "verdict: 1",
        "do not get their folder's verdict: accepted/wrong.c",
    ]);
}

#[test]
fn a_package_that_cannot_be_judged_is_refused() {
    for (problem, words) in [
        ("type: [multi-pass]", "multi-pass problem"),
        ("type: interactive", "has no output validator"),
        ("type: Scoring", "did you mean `scoring`"),
        ("a: [", "problem.yaml: this is not valid YAML"),
    ] {
        let lab = package(problem, &[("secret", "")]);
        lab.run("new spec --from old").exits(2).says(&[words]);
        assert!(!lab.path("spec").exists());
    }
    package("", &[("sample", "")])
        .run("new spec --from old")
        .exits(2)
        .says(&["under data/secret"]);
}

#[test]
fn a_slow_validator_costs_the_program_nothing() {
    let busy = "#include <time.h>\nint main(int argc, char **argv) {\nwhile (clock() < 3 * CLOCKS_PER_SEC) {}\n";
    let slow = GUESS.replace("int main(int argc, char **argv) {\n", busy);
    lab_with(&slow, "protocol = \"interactive\"\nstdin = \"21\"", SEARCH).passes();
}
