//! Students' own tests, run on the reference and on faulty solutions.

use crate::harness::*;
use crate::students::{all_text, unzip};

const SIGN: &str = "def sign(n):\n    if n < 0:\n        return -1\n    return 1 if n > 0 else 0\n";

fn own_tests(framework: &str, keys: &str) -> String {
    suite_test("t", framework, keys).replace("\"suite\"", "\"own_tests\"")
}

/// Each body becomes a test.
fn tests(bodies: &[&str]) -> String {
    let mut text = "import unittest, calc\nclass T(unittest.TestCase):\n".to_owned();
    for (index, body) in bodies.iter().enumerate() {
        text += &format!("  def test_{index}(self):\n    {body}\n");
    }
    text
}

const THOROUGH: [&str; 3] = [
    "assert calc.sign(-1) == -1",
    "assert calc.sign(0) == 0",
    "assert calc.sign(1) == 1",
];

fn lab(keys: &str) -> Lab {
    let test = own_tests("unittest", &format!("tests = [\"test_calc.py\"]\n{keys}"));
    let lab = Lab::with_language("python", "files = [\"calc.py\", \"test_calc.py\"]", &test);
    lab.with_reference("calc.py", SIGN)
        .with_reference("test_calc.py", tests(&THOROUGH))
        .write("spec/faults/negative/calc.py", SIGN.replace("-1", "1"))
        .write("spec/faults/zero/calc.py", SIGN.replace("n > 0", "n >= 0"))
        .write("ada/calc.py", "");
    lab
}

const FAULTS: &str = "faults = [\"faults/*\"]";

#[test_with::executable(python3)]
#[test]
fn each_fault_that_a_sound_test_exposes_earns_its_share() {
    let lab = lab(FAULTS);
    lab.write("ada/test_calc.py", tests(&THOROUGH)).passes();

    let ada = lab
        .write(
            "ada/test_calc.py",
            tests(&[THOROUGH[0], "assert calc.sign(0) == 7"]),
        )
        .grade();
    assert_eq!(verdicts(&ada), "passed negative\nwrong zero\n");
    has(
        feedback_on(&ada, "zero"),
        &["pass on a right solution: T.test_1"],
    );
}

#[test_with::executable(python3)]
#[test]
fn tests_that_do_not_test_the_behaviour_gain_nothing() {
    let lab = lab(FAULTS);
    let same_code = format!(
        "own = {{}}; exec({SIGN:?}, own); assert calc.sign.__code__.co_code == own['sign'].__code__.co_code"
    );
    for body in [
        "self.fail()",
        "import os; os._exit(1)",
        "self.skipTest('') if calc.sign(0) or calc.sign(-1) > 0 else None",
        &format!("assert open('calc.py').read() == {SIGN:?}"),
        "text = open(calc.__file__).read(); assert '>=' not in text and text.count('return 1') < 2",
        "import inspect; assert 'n > 0' in inspect.getsource(calc.sign)",
        &same_code,
    ] {
        let ada = lab.write("ada/test_calc.py", tests(&[body])).grade();
        assert_eq!(ada["score"], 0, "{body}\n{ada:#}");
    }
}

#[test_with::executable(python3)]
#[test]
fn only_the_first_tests_count() {
    let lab = lab(&format!("{FAULTS}\nmax_tests = 3"));
    let ada = lab
        .write(
            "ada/test_calc.py",
            tests(&["pass", "pass", THOROUGH[0], THOROUGH[1]]),
        )
        .grade();
    assert_eq!(ada["score"], 6);
}

#[test_with::executable(python3)]
#[test]
fn mutants_are_those_that_the_references_tests_expose() {
    let lab = lab("mutants = 4");
    lab.write("ada/test_calc.py", tests(&THOROUGH)).passes();
    assert_eq!(checks(&lab.grade()).len(), 4);
    assert_eq!(
        lab.write("ada/test_calc.py", tests(&["pass"])).grade()["score"],
        0
    );

    lab.edit("spec/spec.toml", "mutants = 4", "mutants = 400");
    lab.run("grade spec ada").exits(2).says(&["expose only"]);
}

#[test_with::executable(python3)]
#[test]
fn neither_the_handout_nor_a_report_has_the_solution() {
    let lab = lab(FAULTS);
    lab.run("pack spec --for student --out h.zip").exits(0);
    unzip(&lab, "h.zip", "home");

    let leak = "import dis; dis.dis(calc.sign); self.fail(str(calc.sign.__code__.co_varnames) + 'hush' + '7')";
    let report = lab
        .write("ada/test_calc.py", tests(&[leak, "pass"]))
        .grade()
        .to_string();
    for text in [all_text(&lab, "home"), report] {
        assert!(
            !["return -1", "hush7", "LOAD_"]
                .iter()
                .any(|it| text.contains(it)),
            "{text}"
        );
    }
}

#[test]
fn in_rust_a_test_cannot_include_the_source() {
    let test = own_tests("cargo", &format!("tests = [\"tests/*.rs\"]\n{FAULTS}"));
    let lab = Lab::with_language("rust", "files = [\"src/lib.rs\", \"tests/*.rs\"]", &test);
    let sound = "#[test] fn a() { assert_eq!(t::twice(3), 6) }";
    lab.with_reference("src/lib.rs", "pub fn twice(n: u8) -> u8 { n + n }")
        .with_reference("tests/a.rs", sound)
        .write(
            "spec/faults/square/src/lib.rs",
            "pub fn twice(n: u8) -> u8 { n * n }",
        )
        .write("ada/src/lib.rs", "");

    lab.write("ada/tests/own.rs", sound).passes();
    lab.write(
        "ada/tests/own.rs",
        "#[test] fn a() { assert!(include_str!(\"../src/lib.rs\").contains('+')) }",
    );
    assert_eq!(lab.grade()["score"], 0);
}

#[test_with::file(/usr/include/gtest/gtest.h)]
#[test]
fn in_cpp_a_test_gains_nothing_by_the_text_of_the_source() {
    let test = own_tests("googletest", &format!("tests = [\"test.cpp\"]\n{FAULTS}"));
    let lab = Lab::with_language("cpp", "files = [\"calc.cpp\", \"test.cpp\"]", &test);
    let head = "#include <gtest/gtest.h>\n#include <fstream>\nint twice(int);\n";
    let sound = format!("{head}TEST(A, B) {{ EXPECT_EQ(twice(3), 6); }}\n");
    lab.with_reference("calc.cpp", "int twice(int n) { return n + n; }\n")
        .with_reference("test.cpp", &sound)
        .write(
            "spec/faults/square/calc.cpp",
            "int twice(int n) { return n * n; }\n",
        )
        .write("ada/calc.cpp", "");

    lab.write("ada/test.cpp", &sound).passes();
    let reading = "std::ifstream in(\"calc.cpp\"); for (char c; in >> c;) ASSERT_NE(c, '*');";
    lab.write(
        "ada/test.cpp",
        format!("{head}TEST(A, B) {{ {reading} }}\n"),
    );
    assert_eq!(lab.grade()["score"], 0);
}

#[test_with::executable(python3)]
#[test]
fn verify_makes_no_mutants_of_the_references_tests() {
    let run = lab(FAULTS)
        .run("verify spec --mutants")
        .says(&["/calc.py:2"]);
    assert!(!run.stdout.contains("test_calc.py"), "{}", run.stdout);
}

#[test_with::executable(python3)]
#[test]
fn a_handout_runs_the_tests_on_the_students_own_code_for_no_points() {
    let lab = lab(FAULTS);
    lab.run("pack spec --for student --out home").exits(0);
    lab.write("home/calc.py", SIGN)
        .write("home/test_calc.py", tests(&THOROUGH));
    let says = [
        "✓ t/on-your-code",
        "0/12 so far, with 12 undecided",
        "only when you hand in",
    ];
    lab.run("check home").exits(0).says(&says);

    lab.write("home/calc.py", SIGN.replace("-1", "7"));
    let says = ["T.test_0", "test_calc.py:4", "either may be wrong"];
    lab.run("check home --test t").exits(1).says(&says);
    lab.run("check home").exits(1).says(&["12 undecided"]);

    lab.run("check home --test T.test_0").exits(1).says(&says);
    let note = "that a right solution passes. T.test_0";
    lab.run("grade spec home").exits(0).says(&["12/12", note]);
    lab.edit(
        "spec/spec.toml",
        "faults =",
        "visibility = \"secret\"\nfaults =",
    );
    lab.run("grade spec home")
        .says(&["one of the two has a bug. T.test_0"]);

    lab.write("home/test_calc.py", tests(&["self.skipTest('later')"]));
    lab.run("check home").exits(0);
    lab.write("home/test_calc.py", "def (");
    lab.run("submit home")
        .exits(1)
        .says(&["test_calc.py does not compile"]);
}

#[test_with::file(/usr/share/java/junit-jupiter-api.jar)]
#[test]
fn javacs_errors_name_a_helper_that_the_course_lacks_a_missing_file_and_a_stray_package() {
    let lab = Lab::new();
    lab.copy("specs/ring/reference", "ada").edit(
        "ada/OwnTest.java",
        "ring.remove()",
        "ring.mine()",
    );
    let grade = "grade ROOT/specs/ring ada --test own-tests --test basics";
    lab.run(grade).says(&[
        "symbol:   method mine()",
        "built with the course's solution",
    ]);

    lab.run("pack ROOT/specs/ring --for student --out home")
        .exits(0);
    lab.run("grade ROOT/specs/ring home --test own-tests")
        .says(&["no test of yours in OwnTest.java"]);
    let ring = lab.read("ada/Ring.java");
    let with_helper = ring.replacen(
        "public int size",
        "int mine() { return remove(); } public int size",
        1,
    );
    lab.write("home/Ring.java", with_helper)
        .write("home/OwnTest.java", lab.read("ada/OwnTest.java"));
    let says = ["symbol:   method mine()", "use only what the starter has"];
    lab.run("check home --test own-tests").exits(1).says(&says);

    lab.write("ada/Ring.java", format!("package ring;\n{ring}"));
    lab.run(grade)
        .says(&["Ring.java is there, so look at its `package` line"]);

    std::fs::remove_file(lab.path("ada/Ring.java")).unwrap();
    lab.run(grade).says(&["Ring.java is missing"]);
}

#[test_with::executable(python3)]
#[test]
fn a_test_that_loops_hides_no_other_and_each_can_be_named() {
    let lab = lab(&format!("{FAULTS}\nlimits = {{ cpu = \"300ms\" }}"));
    lab.run("pack spec --for student --out home").exits(0);
    let bodies = ["for _ in range(10**9): pass", THOROUGH[0], THOROUGH[1]];
    lab.write("home/calc.py", SIGN.replace("-1", "7"))
        .write("home/test_calc.py", tests(&bodies));

    lab.run("check home")
        .exits(1)
        .says(&["T.test_0: the program used up", "T.test_1: "]);
    lab.run("check home --test T.test_2").exits(0);
    let picked = lab.run("check home --test test_1").exits(1).stdout;
    assert!(
        picked.contains("T.test_1") && !picked.contains("test_0"),
        "{picked}"
    );
    lab.run("grade spec home")
        .says(&["a right solution passes. T.test_1"]);
}
