//! A fault of the course is never a student's zero, and a student cannot pass their own off as one
//! or learn a hidden value by it.

use crate::harness::*;
use crate::students::{bundle, gradescope, installed};
use serde_json::{Value, json};

const RIGHT: &str = "puts(\"ok\");";
const NOW: &str = "2031-03-04T09:00:00Z";

/// The answer of its second test is wrong.
fn lab_with_a_wrong_answer() -> Lab {
    let tests = [
        output_test("good", "stdout = \"ok\\n\""),
        output_test("bad", "args = ['x']\nstdout = \"ko\\n\""),
    ];
    let lab = Lab::c(&tests.concat(), RIGHT);
    lab.with_reference("p.c", c_main(RIGHT));
    lab
}

#[test]
fn the_author_is_told_once_and_first_and_only_those_who_fail_there_are_withheld() {
    let lab = lab_with_a_wrong_answer();
    lab.write("class/ada/p.c", c_main(RIGHT))
        .write("class/bob/p.c", c_main("puts(\"no\");"))
        .write("class/cy/p.c", c_main("puts(argc > 1 ? \"ko\" : \"no\");"))
        .write("class/dee/p.c", "int main(");

    let outcome = lab
        .run("grade spec --class class --format json -v")
        .exits(3);
    let all = outcome.json()["submissions"].take();
    let scores = Value::from_iter((0..4).map(|place| all[place]["score"].clone()));
    assert_eq!(scores, json!([null, null, 1, 0]));

    let warning = "warning: the reference fails 1 check:\n  bad/1";
    let (before, after) = outcome.stderr.split_once(warning).unwrap();
    assert!(!before.contains("hand-in{") && !after.contains("warning"));

    lab.run("grade spec ada").exits(3).says(&[warning]);
    let again = lab.run("grade spec --class class -v").stderr;
    assert!(!again.contains("building:"), "{again}");
}

#[test]
fn an_answer_in_windows_1252_is_warned_of_and_is_no_zero() {
    let lab = Lab::c(
        &output_test("a", "stdout_file = 'answer.txt'"),
        "puts(\"café\");",
    );
    lab.write("spec/answer.txt", b"caf\xe9\n")
        .run("grade spec ada")
        .exits(3)
        .says(&[
            "warning: answer.txt is not UTF-8",
            "Save that file as UTF-8",
        ]);

    lab.write("ada/p.c", c_main("puts(\"caf\\xe9\");")).passes();
    lab.write("ada/p.c", c_main("puts(\"café\");")).edit(
        "spec/spec.toml",
        "stdout_file",
        "verbatim = true\nstdout_file",
    );
    assert_eq!(lab.run("grade spec ada").exits(0).says(&["0/1"]).stderr, "");
}

#[test_with::executable(python3)]
#[test]
fn a_driver_that_fails_withholds_the_mark_whatever_it_says() {
    let keys =
        "files = ['own.py']\nprovided = 'given'\nprograms.p.sources = ['driver.py', 'own.py']";
    let lab = Lab::with_language("python", keys, &output_test("a", "stdout = ''"));
    lab.with_reference("own.py", "")
        .write("ada/own.py", "# mine");

    for words in ["data.txt is missing", "no file matches *.txt"] {
        lab.write(
            "spec/given/driver.py",
            format!("raise OSError('{words}')\n"),
        )
        .run("grade spec ada")
        .exits(3)
        .says(&["the reference fails", words]);
    }
}

#[test]
fn pack_refuses_a_reference_without_full_marks_unless_it_is_told_to_go_on() {
    let lab = lab_with_a_wrong_answer();
    for whom in ["student", "ci", "gradescope"] {
        lab.run(&format!("pack spec --for {whom} --out packed.zip"))
            .exits(2)
            .says(&["the reference fails 1 check", "bad/1", "--anyway"]);
        assert!(!lab.path("packed.zip").exists());
    }

    lab.run("pack spec --for student --out home --anyway")
        .exits(0);
    lab.write("home/p.c", c_main(RIGHT))
        .run("check home")
        .exits(3)
        .says(&["the reference fails this check too"]);

    let stored: Value = serde_json::from_str(&lab.read("home/.fairmark/checks.json")).unwrap();
    assert_eq!(stored["assignment"]["reference"], Value::Null);
}

#[test]
fn a_bundle_on_a_machine_that_lacks_a_library_withholds() {
    let lab = Lab::c(&output_test("a", "stdout = \"ok\\n\""), "");
    let program = format!("#include <word.h>\n{}", c_main("puts(WORD);"));
    let compiler = format!("exec /usr/bin/cc -I{:?} \"$@\"", lab.path("include"));
    lab.write("include/word.h", "#define WORD \"ok\"")
        .write_script("bin/cc", &compiler)
        .with_reference("p.c", &program)
        .write("ada/p.c", format!("// mine\n{program}"));

    // Only this compiler finds the library, and the bundle gets the system's.
    let mut pack = lab.command("pack spec --for gradescope --out bundle.zip");
    Outcome::of(pack.env("CC", lab.path("bin/cc"))).exits(0);

    let results = gradescope(&installed(&lab), NOW, json!([]));
    has(
        results["output"].as_str().unwrap(),
        &["withheld", "the reference fails"],
    );
}

const PROBE: &str = "#include \"fairmark.h\"\nlong twice(long);\nint main(void) {\n\
    while (fm_next()) if (fm_is(\"twice\")) fm_say_number(twice(fm_number(1)));\n\
    else if (!fm_is(\"reset\")) fm_refuse(\"unknown operation\"); }\n";

const TWICE: &str = "long twice(long v) { return 2 * v; }\n";

fn sequence_test(name: &str, visibility: &str, family: &str) -> String {
    format!(
        "[[test]]\nname = '{name}'\npoints = 1\nvisibility = '{visibility}'\n\
         [[test.check]]\nkind = 'sequence'\nprogram = 'p'\ncases = [{family}]\n"
    )
}

fn probe_lab(tests: &[String]) -> Lab {
    let keys = "files = ['p.c']\nprobes = 'probes'\nprograms.p.sources = ['probe.c', 'p.c']";
    let lab = Lab::with_language("c", keys, &tests.concat());
    lab.write("spec/probes/probe.c", PROBE);
    lab
}

/// The request that each test starts with, as a hand-in that gets them all wrong is told.
fn first_requests(lab: &Lab) -> Vec<String> {
    let ada = lab
        .write("ada/p.c", "long twice(long v) { return -1; }")
        .grade();
    let tests = ada["tests"].as_array().unwrap().iter();
    tests
        .map(|test| test["checks"][0]["summary"].to_string())
        .collect()
}

#[test]
fn hidden_random_cases_are_their_own_and_rest_on_what_no_handout_has() {
    let family = "{ random = { count = 1, length = 1, steps = ['twice {0..1000000000}'] } }";
    let lab = probe_lab(&["public", "release", "secret"].map(|it| sequence_test(it, it, family)));

    let first = first_requests(lab.with_reference("p.c", TWICE));
    assert!(first[0] != first[1] && first[1] != first[2] && first[0] != first[2]);
    // The first release drew this too.
    has(&first[0], &["twice 637088 "]);
    assert_eq!(
        first_requests(lab.edit("spec/spec.toml", "points = 1", "points = 2")),
        first
    );

    // A student who guesses the whole spec has another reference.
    let guessed = first_requests(lab.with_reference("p.c", TWICE.replace("2 * v", "v + v")));
    assert_eq!(
        [0, 1, 2].map(|test| guessed[test] == first[test]),
        [true, false, false]
    );

    lab.edit(
        "spec/spec.toml",
        "format = 1",
        "format = 1\nseed = 918273645546372819",
    );
    let pinned = first_requests(&lab);
    assert_eq!(first_requests(lab.with_reference("p.c", TWICE)), pinned);
}

/// It is right, but does this on a value above the bound.
fn spy(bound: u32, deed: &str) -> String {
    let body = format!("if (v > {bound}) {{ {deed} }} return 2 * v;");
    format!("#include <unistd.h>\nlong twice(long v) {{ {body} }}")
}

const FORGERIES: [&str; 2] = [
    "write(4, \"!x\\n\", 3);",
    "write(4, \"!x\\n\", 3); _exit(70);",
];

fn lab_with_a_hidden_value() -> Lab {
    let lab = probe_lab(&[
        sequence_test("open", "public", "{ steps = ['twice 1 -> 2'] }"),
        sequence_test("closed", "release", "{ steps = ['twice 31337 -> 62674'] }"),
    ]);
    lab.write(
        "spec/spec.toml",
        lab.read("spec/spec.toml") + "[release]\ntokens = 1\n",
    );
    lab
}

#[test]
fn a_refusal_that_the_reference_does_not_meet_is_the_students() {
    let lab = lab_with_a_hidden_value();
    lab.write("ada/p.c", spy(30_000, FORGERIES[0]));
    assert_eq!(statuses(&lab.grade()), ["passed", "crashed"]);

    lab.with_reference("p.c", TWICE)
        .write("ada/p.c", spy(0, FORGERIES[1]));
    assert_eq!(statuses(&lab.grade()), ["crashed", "crashed"]);
    lab.run("pack spec --for student --out home").exits(0);
    lab.write("home/p.c", lab.read("ada/p.c"))
        .run("check home")
        .exits(1);

    lab.edit("spec/spec.toml", "twice 1 ->", "thrice 1 ->")
        .write("ada/p.c", TWICE)
        .run("grade spec ada")
        .exits(3)
        .says(&["unknown operation"]);
}

#[test]
fn without_a_token_no_answer_depends_on_a_hidden_check() {
    // With no reference, the second forgery cannot be told from a fault of the course.
    let lab = lab_with_a_hidden_value();
    let ask = |bound: u32, deed: &str| {
        lab.write("ada/p.c", spy(bound, deed));
        let outcome = lab.run(&format!("release spec ada --student ada --at {NOW}"));
        (outcome.code, outcome.stdout, outcome.stderr)
    };

    has(&ask(1, FORGERIES[1]).1, &["A token was spent"]);
    for deed in FORGERIES {
        assert_eq!(ask(30_000, deed), ask(40_000, deed));
    }
}

#[test]
fn what_gradescope_shows_at_once_does_not_depend_on_a_hidden_check() {
    let lab = lab_with_a_hidden_value();
    let root = bundle(lab.write("ada/p.c", ""));
    std::fs::remove_file(root.path("submission/RELEASE")).unwrap();

    let [forged, honest] = [30_000, 40_000].map(|bound| {
        root.write("submission/p.c", spy(bound, FORGERIES[1]));
        gradescope(&root, NOW, json!([]))
    });
    let visible = |results: &Value| {
        let mut tests = results["tests"].as_array().unwrap().clone();
        tests.retain(|test| test["visibility"] == "visible");
        (results["output"].clone(), tests)
    };

    assert_eq!(visible(&forged), visible(&honest));
    assert_eq!(forged["tests"][0]["name"], "The mark is withheld");
}
