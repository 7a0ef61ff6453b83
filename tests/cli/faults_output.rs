//! The ways in which graders go wrong over what a program prints.

use crate::harness::*;
use serde_json::Value;

const COPY: &str =
    "char b[65536]; for (size_t n; (n = fread(b, 1, sizeof b, stdin));) fwrite(b, 1, n, stdout);";

/// A lab in which the program prints each `got` where its `expected` is wanted, in a test of its
/// own.
fn printing(cases: &[(&[u8], &[u8])], keys: &str) -> Lab {
    let test = |i| {
        output_test(
            &format!("t{i}"),
            &format!(
                "stdin_file = \"{i}.got\"\nstdout_file = \"{i}.want\"\nverbatim = true\n{keys}"
            ),
        )
    };
    let lab = Lab::c(&(0..cases.len()).map(test).collect::<String>(), COPY);
    for (i, (expected, got)) in cases.iter().enumerate() {
        lab.write(&format!("spec/{i}.want"), expected)
            .write(&format!("spec/{i}.got"), got);
    }
    lab
}

fn is_near_miss(submission: &Value, test: usize) -> bool {
    submission["tests"][test]["checks"][0]["near_miss"] == true
}

#[test]
fn one_wrong_character_in_a_long_line_gets_a_short_report_in_bounded_memory() {
    for (length, place) in [
        (1000, "line 2, column 501"),
        (23_000_000, "line 2, column 11,500,001"),
    ] {
        let line =
            |middle: &str| format!("first\n{0}{middle}{0}\n", "a".repeat(length / 2)).into_bytes();
        let lab = printing(&[(&line("é"), &line("è"))], "");
        // The harness may allocate 32 MB. The compiler gets its own limit back.
        lab.write("cc", "#!/bin/sh\nulimit -S -d unlimited\nexec cc \"$@\"\n");
        let script =
            "chmod +x cc && ulimit -S -d 31000 && CC=$PWD/cc exec \"$0\" grade spec ada --jobs 1";
        let report = Outcome::of(lab.program("sh").args(["-c", script, FAIRMARK]))
            .exits(0)
            .says(&[place, "⟦cut⟧aaa", "U+00E8"])
            .stdout;
        let column = |mark: char, start: &str| {
            report
                .lines()
                .find(|line| line.trim_start().starts_with(start))
                .unwrap()
                .chars()
                .position(|c| c == mark)
        };
        assert_eq!(column('è', "got:"), column('^', "^"));
        assert!(report.len() < 4000);
    }
}

#[test]
fn differences_are_explained() {
    let cases: [(&[u8], &[u8]); 7] = [
        (b"42\n", b"junk\n42\njunk\n"),
        (b"a\nb\nc\nd\n", b"a\nc\nd\n"),
        (b"a\nb\n", b"a\n"),
        (b"a\n", b""),
        (b"a\n", b"a\\n"),
        (b"ok\n", b"\xff\0\x1b[2Jok\n"),
        (b"Hello\n", b"hello\n"),
    ];
    let lab = printing(&cases, "");
    assert_eq!(statuses(&lab.grade()), ["wrong"; 7]);
    insta::assert_snapshot!(lab.run("grade spec ada").stdout);
}

#[test]
fn invisible_differences_fail_as_near_misses_and_are_named() {
    let got: [(&[u8], &str); 5] = [
        (b"a", "the last line needs a line end"),
        (b"a \n", "a space is extra at the end of the line"),
        (b"a\n\n", "a line end is extra"),
        (b"a\r\n", "carriage return"),
        (b"a,\x08\n", "backspace"),
    ];
    let ada = printing(&got.map(|(got, _)| (&b"a\n"[..], got)), "").grade();
    assert_eq!(ada["score"], 0);
    for (i, (_, name)) in got.iter().enumerate() {
        has(feedback(&ada, i), &[name]);
        assert!(is_near_miss(&ada, i));
    }
    let ada = printing(&[(b"a\n", b"a \n"), (b"a\n", b"b\n")], "near_miss = 0.5").grade();
    assert_eq!(
        (ada["score"].as_f64(), is_near_miss(&ada, 1)),
        (Some(0.5), false)
    );
}

#[test]
fn opt_in_modes_let_their_own_differences_through() {
    type Bytes = &'static [u8];
    let modes: [(&str, Bytes, Bytes, Bytes); 3] = [
        (
            "ignore = [\"trailing-space\", \"line-ends\", \"case\"]",
            b"a b\n",
            b"A b \r\n\n",
            b"a  b\n",
        ),
        (
            "compare = \"tokens\"\ntolerance = 1e-3",
            b"pi 3.1416\n",
            b"pi\n3.141",
            b"pi 3.13\n",
        ),
        (
            "compare = \"pattern\"",
            b"took \\d+ ms\n",
            b"took 12 ms\n",
            b"it took 12 ms\n",
        ),
    ];
    for (keys, expected, right, wrong) in modes {
        assert_eq!(
            statuses(&printing(&[(expected, right), (expected, wrong)], keys).grade()),
            ["passed", "wrong"],
            "{keys}"
        );
    }
}

#[test]
fn a_crash_after_some_output_names_the_signal() {
    let tests = [
        output_test("a", "stdout = \"half\\nrest\\n\""),
        output_test("b", "args = [\"x\"]\nstdout = \"half\\n\""),
    ];
    let ada = Lab::c(
        &tests.concat(),
        "puts(\"half\"); fflush(stdout); if (argc > 1) abort(); *(volatile int *)0 = 1;",
    )
    .grade();
    assert_eq!(statuses(&ada), ["crashed", "crashed"]);
    has(feedback(&ada, 0), &["segmentation fault", "half"]);
    has(feedback(&ada, 1), &["aborted"]);
    assert_eq!(
        ada["tests"][0]["checks"][0]["location"],
        serde_json::json!({"file": "p.c", "line": 6})
    );
}

#[test]
fn pairs_saved_on_windows_pass_with_a_warning() {
    let lab = Lab::c(&output_test("a", "pairs = \"t/*.in\""), COPY);
    lab.write("spec/t/2.in", "a\r\n")
        .write("spec/t/2.out", "\u{feff}a\r\n")
        .write("spec/t/10.in", "b\n")
        .write("spec/t/10.ans", "b\n");
    let outcome = lab.run("grade spec ada --format json").exits(0).says(&[
        "2.out was saved with a byte-order mark",
        "2.in was saved with CRLF",
    ]);
    let test = &outcome.json()["submissions"][0]["tests"][0];
    assert_eq!(
        [
            &test["status"],
            &test["checks"][0]["name"],
            &test["checks"][1]["name"]
        ],
        ["passed", "a/1/2", "a/1/10"]
    );
    lab.write("spec/t/3.in", "")
        .run("grade spec ada")
        .exits(2)
        .says(&["3.in has no 3.out or 3.ans"]);
}

#[test]
fn the_input_is_shown_with_a_command_that_repeats_the_run() {
    let lab = Lab::c(
        &output_test(
            "a",
            "args = [\"it's\"]\nstdin = \"-Ada 'x' 5%\\n\"\nstdout = \"Hi\"",
        ),
        &format!("printf(\"Name: %s\", argv[1]); {COPY}"),
    );
    let ada = lab.grade();
    has(feedback(&ada, 0), &["input:\n  -Ada 'x' 5%"]);
    let script = format!(
        "cc ada/p.c -o p && {}",
        feedback(&ada, 0).lines().last().unwrap()
    );
    assert_eq!(
        Outcome::of(lab.program("sh").args(["-c", &script])).stdout,
        "Name: it's-Ada 'x' 5%\n"
    );
}

#[test]
fn endless_output_is_stopped_at_a_cap_that_scales() {
    let lab = Lab::c(
        &[
            output_test("a", "stdout = \"x\""),
            output_test("b", "stdout_file = \"big\""),
        ]
        .concat(),
        "for (;;) putchar('\\n');",
    );
    let ada = lab.write("spec/big", vec![b'\n'; 2 << 20]).grade();
    assert_eq!(statuses(&ada), ["output-limit", "output-limit"]);
    has(feedback(&ada, 0), &["its 1 MiB of output"]);
    has(feedback(&ada, 1), &["its 5 MiB of output"]);
    let ada = lab
        .write(
            "ada/p.c",
            c_main("for (;;) fprintf(stderr, \"%9999d\", 1);"),
        )
        .grade();
    has(feedback(&ada, 0), &["its 128 MiB on stderr"]);
}

#[test]
fn stderr_exit_codes_and_files_are_checked() {
    let keys = [
        "stderr = \"oops\"\nexit_code = 3",
        "stdout = \"fine\"",
        "exit_code = \"any\"\nwrites.\"b.txt\" = { text = \"7\" }",
        "exit_code = 3\nwrites.\"c.txt\" = { text = \"7\" }",
    ];
    let tests: String = keys
        .iter()
        .zip(0..)
        .map(|(keys, i)| {
            output_test(
                &format!("t{i}"),
                &format!("files.\"a.txt\" = \"seven\"\n{keys}"),
            )
        })
        .collect();
    let ada = Lab::c(
        &tests,
        "rename(\"a.txt\", \"b.txt\"); fputs(\"oops\", stderr); return 3;",
    )
    .write("spec/seven", "7")
    .grade();
    assert_eq!(statuses(&ada), ["passed", "wrong", "passed", "wrong"]);
    has(
        feedback(&ada, 1),
        &[
            "the exit code is 3, and should be 0",
            "it printed on stderr:\n  oops",
        ],
    );
    has(feedback(&ada, 3), &["did not write c.txt"]);
}

#[test]
fn a_checker_gives_marks_or_shares_and_its_own_faults_withhold_the_mark() {
    let lab = Lab::c(
        &output_test("a", "checker = \"check.c\"\nstdin = \"6\"")
            .replace("\"output\"", "\"checker\""),
        "puts(\"3\");",
    );
    let read = "int n, d; fscanf(fopen(argv[1], \"r\"), \"%d\", &n); fscanf(fopen(argv[2], \
        \"r\"), \"%d\", &d);";
    let checkers = [
        ("puts(n % d ? \"fail\" : \"pass\");", "passed", Some(1.0)),
        (
            "printf(\"0.25\\n%d is not the least\\n\", d);",
            "wrong",
            Some(0.25),
        ),
        (
            "puts(\"pass\"); fflush(stdout); abort();",
            "grader-error",
            None,
        ),
        ("puts(\"pass\"); return 1;", "grader-error", None),
        ("puts(\"1.5\");", "grader-error", None),
        ("does not compile", "grader-error", None),
    ];
    for (body, status, score) in checkers {
        let results = lab
            .write("spec/check.c", c_main(&format!("{read}{body}")))
            .run("grade spec ada --format json")
            .exits(if score.is_some() { 0 } else { 3 })
            .json();
        assert_eq!(
            (
                statuses(&results["submissions"][0]),
                results["submissions"][0]["score"].as_f64()
            ),
            (vec![status], score),
            "{body}"
        );
    }
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn long_outputs_do_not_pile_up_on_the_disk() {
    let keys = "each_args = [['1'], ['2'], ['3'], ['4'], ['5'], ['6'], ['7'], ['8']]\n\
        stdout = \"x\"\nlimits.output = \"20MiB\"";
    let lab = Lab::c(
        &output_test("a", keys),
        "printf(\"%*s\", 10 << 20, argv[1]);",
    );
    lab.grade_on_disk_of("60m").exits(0).says(&["0/1"]);
}

#[test]
fn a_crash_is_not_pinned_on_a_line_that_may_be_harmless() {
    let lab = Lab::c(
        &output_test("a", "stdout = \"\""),
        "argc += 2147483647;\n*(volatile int *)0 = 1;",
    );
    let ada = lab.grade();
    has(
        feedback(&ada, 0),
        &[
            "segmentation fault",
            "stops at p.c:6: undefined behaviour: signed integer overflow",
        ],
    );
    assert!(ada["tests"][0]["checks"][0]["location"].is_null());
}

#[test]
fn a_tolerance_does_not_cover_a_name_that_looks_like_a_number() {
    for (expected, got, status) in [
        ("5e10ab", "50e9ab", "wrong"),
        ("id1e5", "id100001", "wrong"),
        ("item120", "item120.5", "wrong"),
        ("1e-3m", "0.001m", "passed"),
        ("USD3.14", "USD3.141", "passed"),
    ] {
        let keys = format!("stdout = '{expected}'\ncompare = 'tokens'\ntolerance = 0.01");
        let lab = Lab::c(&output_test("a", &keys), &format!("puts({got:?});"));
        assert_eq!(statuses(&lab.grade()), [status], "{got}");
    }
}
