//! The built-in toolchains, custom commands, globs and sanitized builds.

use crate::harness::*;

fn try_new_assignment(language: &str) {
    let lab = Lab::new();
    lab.run(&format!("new demo --language {language}")).exits(0);
    lab.run("grade demo --class demo/submissions")
        .exits(0)
        .says(&["ada  10/10", "bob  8/10"]);
    assert_eq!(lab.run("verify demo").exits(0).stderr, "");

    for style in ["dialogue", "probe"] {
        try_new_style(language, style);
    }
}

fn try_new_style(language: &str, style: &str) {
    let lab = Lab::new();
    lab.run(&format!("new demo --language {language} --style {style}"))
        .exits(0);
    assert_eq!(lab.run("verify demo").exits(0).stderr, "");
}

#[test_with::path(/usr/include/gtest, /usr/share/java/junit-jupiter-api.jar)]
#[test]
fn a_new_suite_verifies_in_each_language() {
    for language in ["c", "cpp", "java", "python", "rust"] {
        try_new_style(language, "suite");
    }
}

#[test]
fn a_new_c_assignment_grades_and_verifies() {
    try_new_assignment("c");
}

#[test_with::executable("c++")]
#[test]
fn a_new_cpp_assignment_grades_and_verifies() {
    try_new_assignment("cpp");
}

#[test]
fn a_new_rust_assignment_grades_and_verifies() {
    try_new_assignment("rust");
}

#[test_with::executable(python3)]
#[test]
fn a_new_python_assignment_grades_and_verifies() {
    try_new_assignment("python");
}

#[test_with::executable(javac)]
#[test]
fn a_new_java_assignment_grades_and_verifies() {
    try_new_assignment("java");
}

fn lab_for(language: &str, files: &str, program: &str) -> Lab {
    let lab = Lab::new();
    let head = format!(
        "format = 1\nname = \"t\"\n[language.{language}]\nfiles = {files}\nprograms.p = {program}\n"
    );
    lab.write(
        "spec/spec.toml",
        head + &output_test("a", "stdout = \"ok\\n\""),
    );
    lab
}

#[track_caller]
fn fails_at_line_two(language: &str, file: &str, text: &str, status: &str) {
    let lab = lab_for(
        language,
        &format!("[{file:?}]"),
        &format!("{{ sources = [{file:?}] }}"),
    );
    let ada = lab.write(&format!("ada/{file}"), text).grade();

    assert_eq!(statuses(&ada), [status], "{ada}");
    assert_eq!(
        ada["tests"][0]["checks"][0]["location"],
        serde_json::json!({"file": file, "line": 2})
    );
}

#[test]
fn rusts_errors_name_the_students_own_line() {
    fails_at_line_two(
        "rust",
        "p.rs",
        "fn main() {\nNone::<u8>.unwrap(); }",
        "crashed",
    );
    fails_at_line_two(
        "rust",
        "p.rs",
        "fn main() {\nlet x: u8 = \"\"; }",
        "build-failed",
    );
}

#[test_with::executable(python3)]
#[test]
fn pythons_errors_name_the_students_own_line() {
    fails_at_line_two("python", "p.py", "def f():\n  return [][0]\nf()", "crashed");
    fails_at_line_two("python", "p.py", "pass\ndef f(:", "build-failed");
}

#[test_with::executable(javac)]
#[test]
fn javas_errors_name_the_students_own_line() {
    let crash = "class P { public static void main(String[] a) {\nSystem.out.print(a[0]); } }";
    fails_at_line_two("java", "P.java", crash, "crashed");
    fails_at_line_two(
        "java",
        "P.java",
        "class P {\nint x = \"\"; }",
        "build-failed",
    );
}

#[test]
fn a_spec_can_forbid_rusts_warnings() {
    let lab = lab_for("rust", "[\"p.rs\"]", "{ sources = [\"p.rs\"], flags = [] }");
    assert_eq!(
        statuses(
            &lab.write("ada/p.rs", "fn main() { let x = 1; println!(\"ok\") }")
                .grade()
        ),
        ["passed"]
    );
    assert_eq!(
        statuses(
            &lab.edit("spec/spec.toml", "flags = []", "flags = [\"-Dwarnings\"]")
                .grade()
        ),
        ["build-failed"]
    );
}

#[test_with::executable(javac)]
#[test]
fn javas_heap_follows_the_memory_limit() {
    let lab = lab_for("java", "[\"P.java\"]", "{ sources = [\"P.java\"] }");
    let main = "byte[] kept = new byte[60 << 20]; for (int i = 0; i < 900; i++) a[0] = \"\" + new \
        byte[1 << 20];";
    lab.write(
        "ada/P.java",
        format!(
            "class P {{ public static void main(String[] a) {{ a = new String[1]; {main} }} }}"
        ),
    );
    for (limit, status) in [("256MiB", "wrong"), ("64MiB", "memory-limit")] {
        let spec = lab.read("spec/spec.toml");
        let ada = lab
            .write("spec/spec.toml", format!("{spec}limits.memory = {limit:?}"))
            .grade();
        assert_eq!(statuses(&ada), [status]);
        assert!(feedback(&ada, 0).ends_with("  java P"), "{ada}");
        lab.write("spec/spec.toml", spec);
    }
}

#[test]
fn a_library_that_was_missing_is_looked_for_again() {
    let lab = lab_for("c", "[\"p.c\"]", "{ sources = [\"p.c\"] }");
    let header = lab.path("tools/include/late.h");
    lab.write("tools/bin/cc", "#!/bin/sh\nexec /usr/bin/cc \"$@\"\n")
        .write("tools/include/other.h", "");
    Outcome::of(lab.program("chmod").args(["+x", "tools/bin/cc"])).exits(0);
    lab.write(
        "ada/p.c",
        format!("#include {header:?}\n{}", c_main("puts(\"ok\");")),
    );
    let grade = || {
        Outcome::of(
            lab.command("grade spec ada")
                .env("CC", lab.path("tools/bin/cc")),
        )
        .exits(0)
    };
    grade().says(&["0/1", "No such file"]);
    lab.write("tools/include/late.h", "");
    grade().says(&["1/1"]);
}

#[test]
fn a_glob_takes_a_file_of_any_name_and_flags_are_per_program() {
    let lab = lab_for(
        "c",
        "[\"*.c\"]",
        "{ sources = [\"*.c\"], flags = ['-DWORD=\"ok\"'] }",
    );
    assert_eq!(
        statuses(&lab.write("ada/notes.txt", "").grade()),
        ["build-failed"]
    );
    assert_eq!(
        statuses(&lab.write("ada/-my lab; ü.c", c_main("puts(WORD);")).grade()),
        ["passed"]
    );
}

#[test]
fn a_cargo_project_works() {
    let lab = lab_for(
        "rust",
        "[\"Cargo.toml\", \"src/**/*.rs\"]",
        "{ build = \"cargo build\", keep = [\"target/debug/app\"], run = [\"target/debug/app\"] }",
    );
    lab.write(
        "ada/Cargo.toml",
        "[package]\nname = \"app\"\nedition = \"2021\"\n",
    )
    .write("ada/src/main.rs", "fn main() { println!(\"ok\") }");
    assert_eq!(statuses(&lab.grade()), ["passed"]);
}

#[test_with::executable(make)]
#[test]
fn a_make_project_works() {
    let lab = lab_for(
        "c",
        "[\"Makefile\", \"*.c\"]",
        "{ build = \"make\", run = [\"./app\"] }",
    );
    lab.write("ada/Makefile", "app: a.c\r\n\t$(CC) a.c -o app\r\n")
        .write("ada/a.c", c_main("puts(\"ok\");"));
    assert_eq!(statuses(&lab.grade()), ["passed"]);
    has(
        feedback(&lab.edit("ada/Makefile", "-o app", "-o other").grade(), 0),
        &["did not make app"],
    );
    lab.edit("spec/spec.toml", "\"make\"", "\"no-such-tool\"")
        .run("grade spec ada")
        .exits(3)
        .says(&["`no-such-tool` is not installed"]);
}

#[test]
fn a_source_is_compiled_once_for_all_programs_that_use_it() {
    let lab = lab_for(
        "c",
        "[\"lib.c\", \"p.c\", \"q.c\"]",
        "{ sources = [\"lib.c\", \"p.c\"] }\nprograms.q = { sources = [\"lib.c\", \"q.c\"] }",
    );
    lab.write(
        "spec/spec.toml",
        lab.read("spec/spec.toml")
            + &output_test("b", "stdout = \"ok\\n\"").replace("\"p\"", "\"q\""),
    );
    lab.write("ada/lib.c", "int one = 1;")
        .write("ada/p.c", c_main(""))
        .write("ada/q.c", c_main(""));
    lab.write(
        "cc",
        format!(
            "#!/bin/sh\necho \"$@\" >> {}\nexec cc \"$@\"\n",
            lab.path("log").display()
        ),
    );
    let script = "chmod +x cc && CC=$PWD/cc exec \"$0\" grade spec ada --no-cache --jobs 2 \
        --without all --unconfined";
    Outcome::of(lab.program("sh").args(["-c", script, FAIRMARK])).exits(0);
    assert_eq!(lab.read("log").matches("-c lib.c").count(), 1);
}

#[test]
fn a_sanitized_run_names_the_students_line_and_runs_under_a_small_limit() {
    let test = |name: &str| {
        output_test(
            name,
            &format!(
                "args = [\"{name}\"]\nsanitize = true\nstdout = \"\"\n\
                 limits = {{ memory = \"256MiB\" }}"
            ),
        )
    };
    let body = "char *volatile p; for (int i = 0; i < 400; i++) free(memset(p = malloc(1 << 20), \
        1, 1 << 20));\n\
        for (int i = 0; i < 9; i++) { p = malloc(4); if (*argv[1] != 'l') free(p); }\n\
        if (*argv[1] == 'd') free(p);\nif (*argv[1] == 'u') return argc + 2147483647;";
    let ada = Lab::c(
        &["fine", "leak", "double", "undefined"].map(test).concat(),
        body,
    )
    .grade();
    assert_eq!(
        statuses(&ada),
        ["passed", "memory-error", "memory-error", "memory-error"]
    );
    for (test, words, line) in [
        (1, "leaks", 7),
        (2, "freed twice", 8),
        (3, "signed integer overflow", 9),
    ] {
        has(feedback(&ada, test), &[words]);
        assert_eq!(ada["tests"][test]["checks"][0]["location"]["line"], line);
        assert!(
            !feedback(&ada, test).contains("0x"),
            "the dump itself is not shown"
        );
    }
}

#[test]
fn a_precompiled_header_changes_no_verdict() {
    let lab = lab_for("cpp", "[\"p.cpp\"]", "{ sources = [\"p.cpp\"] }");
    // What it prints depends on where its code and data lie, so that any change in the program
    // shows.
    let source = |includes: &str| {
        format!(
            "{includes}\nint main() {{ std::vector<int> v(3); std::cout << (void *)main << &v << \
             v.data(); }}\n"
        )
    };
    let (whole, forgetful) = (
        source("#include <iostream>\n#include <vector>"),
        source("#include <iostream>"),
    );
    (0..6).for_each(|i| {
        _ = lab
            .write(&format!("class/a{i}/p.cpp"), format!("{whole}// {i}"))
            .write(&format!("class/b{i}/p.cpp"), format!("{forgetful}// {i}"))
    });
    let results = lab
        .run("grade spec --class class --format json --jobs 1")
        .exits(0)
        .json();
    assert!(
        files_under(&lab.path(".cache"))
            .iter()
            .any(|(_, bytes)| bytes.starts_with(b"gpch")),
        "none was made"
    );
    let all = results["submissions"].as_array().unwrap();
    assert_eq!(
        [statuses(&all[5]), statuses(&all[11])],
        [["wrong"], ["build-failed"]]
    );
    assert_eq!(
        [&all[0]["tests"], &all[6]["tests"]],
        [&all[5]["tests"], &all[11]["tests"]]
    );
}
