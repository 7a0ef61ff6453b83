//! What a handout shows of a suite, and what `check` says of files that lie in the wrong place.

use crate::harness::*;

const TESTS: &str = "import unittest, calc
class T(unittest.TestCase):
    def setUp(self):
        self.start = 20
    def test_open(self):
        self.assertEqual(calc.twice(self.start), 40)
    def test_secret(self):
        self.assertEqual(calc.twice(617), 1234)
";
const RIGHT: &str = "def twice(n):\n    return 2 * n\n";

/// Its handout is in `home`.
fn lab(files: &str) -> Lab {
    let keys = "sources = [\"test_calc.py\"]\nlimits = { cpu = \"300ms\" }";
    let public = suite_test(
        "a",
        "unittest",
        &format!("{keys}\nselect = [\"test_open\"]"),
    );
    let secret = format!("{keys}\nselect = [\"test_secret\"]\nvisibility = \"secret\"");
    let language = format!("files = [\"{files}\"]\nstarter = \"starter\"");
    let tests = public + &suite_test("b", "unittest", &secret);

    let lab = Lab::with_language("python", &language, &tests);
    lab.with_reference("calc.py", RIGHT)
        .write("spec/starter/calc.py", "def twice(n):\n    pass\n")
        .write("spec/test_calc.py", TESTS);
    lab.run("pack spec --for student --out home").exits(0);
    lab
}

#[test_with::executable(python3)]
#[test]
fn the_public_tests_can_be_read_and_are_never_taken_for_the_students_work() {
    for (files, copy) in [
        ("calc.py", "test_calc.py"),
        ("*.py", ".fairmark/tests/test_calc.py"),
    ] {
        let lab = lab(files);
        let text = lab.read(&format!("home/{copy}"));
        assert!(
            text.contains("test_open") && !text.contains("1234"),
            "{text}"
        );
        has(&lab.read("home/README.txt"), &[copy]);

        lab.write("home/calc.py", RIGHT);
        for command in ["check home", "grade spec home"] {
            let graded = lab.run(&format!("{command} --format json")).exits(0).json();
            assert_eq!(notes(&graded["submissions"][0]), "", "{files}: {command}");
        }
    }
}

#[test_with::executable(python3)]
#[test]
fn a_failure_shows_the_tests_set_up_and_a_timeout_the_whole_test() {
    let lab = lab("calc.py");
    lab.run("check home")
        .exits(1)
        .says(&["after this set-up", "self.start = 20"]);

    lab.write(
        "home/calc.py",
        "def twice(n):\n    for _ in range(10**9): pass\n",
    );
    lab.run("check home")
        .exits(1)
        .says(&["CPU time", "test_calc.py:5", "def test_open(self):"]);
}

#[test_with::executable(python3)]
#[test]
fn work_in_another_folder_is_named_if_it_differs() {
    let lab = lab("calc.py");
    lab.write("home/src/calc.py", RIGHT);
    let note = "not used: src/calc.py. The assignment takes only calc.py, in the top folder";
    lab.run("check home").exits(1).says(&[note]);

    let checked = lab.write("home/calc.py", RIGHT).run("check home").exits(0);
    assert!(!checked.stdout.contains("not used"), "{}", checked.stdout);

    lab.write("home/src/calc.py", "# newer\n");
    lab.run("check home").exits(0).says(&[note]);
}

#[test_with::executable(python3)]
#[test]
fn a_hidden_test_that_a_public_check_takes_too_is_warned_of() {
    let lab = lab("calc.py");
    assert!(
        !lab.run("pack spec --for student --out a")
            .stderr
            .contains("does not hide")
    );

    lab.edit("spec/spec.toml", "select = [\"test_open\"]", "");
    let warning = [
        "does not hide these",
        "T.test_secret",
        "`exclude = [\"test_secret\"]`",
    ];
    lab.run("pack spec --for student --out b").says(&warning);
}
