//! The ways in which graders go wrong over builds, limits and points.

use crate::harness::*;

const PRINTS_OK: &str = "stdout = \"ok\\n\"";

#[test]
fn a_missing_semicolon_is_reported_once_and_costs_only_the_tests_that_need_the_file() {
    let lab = Lab::new();
    let head = C_SPEC.replace(
        "[\"p.c\"]\n",
        "[\"p.c\", \"q.c\"]\nprograms.q = { sources = [\"q.c\"] }\n",
    );
    let on_q = output_test("c", PRINTS_OK).replace("\"p\"", "\"q\"");
    lab.write(
        "spec/spec.toml",
        [
            head,
            output_test("a", PRINTS_OK),
            output_test("b", PRINTS_OK),
            on_q,
        ]
        .concat(),
    );
    lab.write("ada/p.c", "int main(void) {\n  return 0\n}\n")
        .write("ada/q.c", c_main("puts(\"ok\");"));
    let before = files_under(&lab.path("ada"));
    assert_eq!(
        statuses(&lab.grade()),
        ["build-failed", "build-failed", "passed"]
    );
    let report = lab
        .run("grade spec ada")
        .exits(0)
        .says(&["1/3", "p.c does not compile: a `;` is missing (line 2)"])
        .stdout;
    assert_eq!(report.matches("error: expected").count(), 1);
    assert!(!report.contains('\x1b'), "colour is for terminals");
    assert_eq!(files_under(&lab.path("ada")), before);
}

#[test]
fn a_loop_or_a_sleep_costs_its_own_test_and_stdin_is_closed() {
    let test = |name: &str, limits: &str| {
        output_test(
            name,
            &format!("args = [\"{name}\"]\nlimits = {{ {limits} }}\n{PRINTS_OK}"),
        )
    };
    let tests = [
        test("first", ""),
        test("loop", "cpu = \"300ms\""),
        test("sleep", "wall = \"400ms\""),
        test("read", ""),
    ];
    let body = "if (*argv[1] == 'l') for (;;); if (*argv[1] == 's') sleep(50); if (getchar() == \
        EOF) puts(\"ok\");";
    let ada = Lab::c(&tests.concat(), body).grade();
    assert_eq!(
        statuses(&ada),
        ["passed", "cpu-limit", "wall-limit", "passed"]
    );
    has(feedback(&ada, 1), &["300 ms of CPU time"]);
    has(feedback(&ada, 2), &["waited, and did not compute"]);
}

#[test]
fn a_missing_or_broken_compiler_withholds_the_mark_and_keeps_the_earlier_one() {
    let lab = Lab::c(&output_test("a", PRINTS_OK), "puts(\"ok\");");
    lab.run("grade spec ada --out out").exits(0);
    lab.write("broken-cc", "#!/bin/sh\n[ \"$1\" = --version ]\n");
    Outcome::of(lab.program("chmod").args(["+x", "broken-cc"])).exits(0);
    for (variable, value) in [("PATH", lab.path("nowhere")), ("CC", lab.path("broken-cc"))] {
        let outcome = Outcome::of(
            lab.command("grade spec ada --format json --out out")
                .env_remove("CC")
                .env(variable, value),
        )
        .exits(3);
        let ada = &outcome.json()["submissions"][0];
        assert_eq!(
            (
                statuses(ada),
                ada["score"].is_null(),
                ada["withheld"].is_string()
            ),
            (vec!["grader-error"], true, true)
        );
        has(&lab.read("out/results.json"), &["\"score\": 1,"]);
    }
}

#[test_with::root()]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
#[test]
fn a_full_disk_withholds_the_mark() {
    let lab = Lab::c(&output_test("a", PRINTS_OK), "puts(\"ok\");");
    lab.grade_on_disk_of("24k").exits(3).says(&["withheld"]);
}

#[test]
fn points_are_exact() {
    let tenths: String = (0..10)
        .map(|i| output_test(&format!("t{i}"), PRINTS_OK).replace("points = 1", "points = 0.1"))
        .collect();
    assert_eq!(
        Lab::c(&tenths, "puts(\"ok\");").grade()["score"].to_string(),
        "1"
    );
    let thirds = |name: &str, points: &str, args: &str| {
        output_test(name, &format!("each_args = {args}\n{PRINTS_OK}")).replace(
            "points = 1",
            &format!("points = {points}\ncredit = \"proportional\""),
        )
    };
    let tests = [
        thirds("all", "2", "[[], [], []]"),
        thirds("one", "1", "[[], ['x'], ['x']]"),
        thirds("two", "1", "[[], [], ['x']]"),
        thirds("tiny", "0.001", "[['x']]"),
    ];
    let lab = Lab::c(&tests.concat(), "if (argc == 1) puts(\"ok\");");
    assert_eq!(lab.grade()["score"].to_string(), "3");
    lab.run("grade spec ada")
        .says(&["ada  3/4.001", "2/2", "0.33/1", "0.66/1"]);
}

#[test]
fn extra_credit_and_needs_shape_the_score() {
    let with = |name: &str, keys: &str, expected: &str| {
        output_test(name, expected).replace("points = 1", &format!("points = 1\n{keys}"))
    };
    let tests = [
        with("a", "", "stdout = \"no\""),
        with("b", "needs = [\"a\"]", PRINTS_OK),
        with("c", "needs = [\"b\"]", PRINTS_OK),
        with("d", "extra = true", PRINTS_OK),
    ];
    let lab = Lab::c(&tests.concat(), "puts(\"ok\");");
    let ada = lab.grade();
    assert_eq!(
        (statuses(&ada), &ada["score"], &ada["max_score"]),
        (
            vec!["wrong", "skipped", "skipped", "passed"],
            &1.into(),
            &3.into()
        )
    );
    has(feedback(&ada, 1), &["until a passes"]);
    assert_eq!(
        statuses(&lab.run("grade spec ada --test b --format json").json()["submissions"][0]),
        ["wrong", "skipped"]
    );
}

#[test]
fn the_courses_copy_of_a_provided_file_wins_and_the_report_says_so() {
    let lab = Lab::c(
        &output_test("a", PRINTS_OK),
        "\n#include \"word.h\"\nputs(WORD);",
    );
    lab.edit(
        "spec/spec.toml",
        "programs.p",
        "provided = \"given\"\nprograms.p",
    );
    lab.write("spec/given/word.h", "#define WORD \"ok\"\n")
        .write("ada/word.h", "#define WORD \"mine\"\n");
    lab.run("grade spec ada")
        .exits(0)
        .says(&["1/1", "your word.h differs from the course's"]);
}

#[test]
fn a_fault_in_the_courses_own_files_withholds_the_mark() {
    let lab = Lab::c(&output_test("a", PRINTS_OK), "puts(\"ok\");");
    lab.edit(
        "spec/spec.toml",
        "files = [\"p.c\"]",
        "files = [\"p.c\"]\noptional = [\"*.h\"]\nprovided = \"given\"",
    )
    .edit(
        "spec/spec.toml",
        "sources = [\"p.c\"]",
        "sources = [\"p.c\", \"lib.c\"]",
    );
    lab.write("spec/given/lib.c", "int z")
        .run("grade spec ada")
        .exits(3)
        .says(&["course's does not compile", "lib.c:1", "a  -/1"]);
    lab.write("spec/given/lib.c", "#include \"own.h\"")
        .run("grade spec ada")
        .exits(0)
        .says(&["0/1"]);
    // Only the reference can show that a fault in linking is not the student's.
    lab.write(
        "spec/given/lib.c",
        "int f(void); int g(void) { return f(); }",
    )
    .run("grade spec ada")
    .exits(0);
    lab.edit(
        "spec/spec.toml",
        "name = \"t\"",
        "name = \"t\"\nreference = \"model\"",
    )
    .write("spec/model/p.c", c_main(""));
    for hand_in in ["ada", "ada", "spec/model"] {
        lab.run(&format!("grade spec {hand_in}"))
            .exits(3)
            .says(&["reference fails in the same way", "f is not defined"]);
    }
    lab.edit(
        "spec/spec.toml",
        "[\"*.h\"]",
        "[\"include/*.h\", \"bonus.h\"]",
    );
    lab.write("spec/given/lib.c", "#include \"bonus.h\"")
        .run("grade spec ada")
        .exits(0)
        .says(&["bonus.h is missing"]);
    lab.write("spec/model/include/own.h", "")
        .write("spec/given/lib.c", "#include \"include/own.h\"");
    lab.run("grade spec ada").exits(0).says(&["0/1"]);
    lab.write(
        "spec/given/lib.c",
        "int f(void); int g(void) { return f(); }",
    );
    lab.write("spec/model/p.c", c_main("") + "int f(void) { return 0; }")
        .run("grade spec ada")
        .exits(0)
        .says(&["0/1"]);
}

#[test_with::executable(python3)]
#[test]
fn a_python_probe_that_does_not_compile_withholds_the_mark() {
    let lab = Lab::new();
    lab.copy("specs/bag", "bag")
        .edit("bag/spec.toml", "reference = \"reference\"", "");
    let head = lab
        .read("bag/spec.toml")
        .split("[[test]]")
        .next()
        .unwrap()
        .to_owned();
    lab.write(
        "bag/spec.toml",
        head + &output_test("a", PRINTS_OK).replace("\"p\"", "\"probe\""),
    );
    lab.write("bag/probes/probe.py", "def f(:")
        .run("grade bag bag/reference")
        .exits(3)
        .says(&["probe.py"]);
}

#[test]
fn a_fallback_stands_in_for_a_program_that_does_not_build_also_in_a_handout() {
    let lab = Lab::c(&output_test("a", PRINTS_OK), "puts(WORD);");
    let programs = "programs.p = { sources = [\"p.c\"], fallback = \"q\" }\nprobes = \"probes\"\n\
        programs.q = { sources = [\"p.c\"], flags = [\"-include\", \"word.h\"] }";
    lab.edit(
        "spec/spec.toml",
        "programs.p = { sources = [\"p.c\"] }",
        programs,
    );
    assert_eq!(
        statuses(
            &lab.write("spec/probes/word.h", "#define WORD \"no\"")
                .grade()
        ),
        ["wrong"]
    );
    assert_eq!(
        statuses(
            &lab.write("spec/probes/word.h", "#define WORD \"ok\"")
                .grade()
        ),
        ["passed"]
    );
    lab.run("pack spec --for student --out home").exits(0);
    lab.write("home/p.c", lab.read("ada/p.c"))
        .run("check home")
        .exits(0);
    assert_eq!(
        statuses(&lab.write("ada/p.c", "int main(").grade()),
        ["build-failed"]
    );
    lab.edit("spec/spec.toml", "fallback = \"q\"", "fallback = \"p\"")
        .run("grade spec ada")
        .exits(2);
}

#[test]
fn an_allocation_that_passes_both_limits_is_told_by_its_memory() {
    let limits = "limits = { cpu = \"200ms\", memory = \"64MiB\", disk = \"2MiB\" }";
    let test =
        |name: &str| output_test(name, &format!("args = [\"{name}\"]\n{limits}\n{PRINTS_OK}"));
    let body = "char *volatile p = memset(malloc(24 << 20), 1, 24 << 20); while (clock() < \
        CLOCKS_PER_SEC / 3) {}\n\
        if (*argv[1] == 'm') for (int i = 0; i < 99; i++) p = memset(malloc(1 << 20), 1, 1 << \
        20);\n\
        for (char n[] = \"a\"; *argv[1] == 'd' && *n < 'e'; ++*n) fwrite(p, 1, 1 << 20, fopen(n, \
        \"w\"));\nfor (;;);";
    let lab = Lab::c(&["memory", "disk", "cpu"].map(test).concat(), body);
    lab.write(
        "ada/p.c",
        format!("#include <time.h>\n{}", lab.read("ada/p.c")),
    );
    assert_eq!(
        statuses(&lab.grade()),
        ["memory-limit", "disk-limit", "cpu-limit"]
    );
}
