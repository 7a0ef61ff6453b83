//! The keys of a `suite` table: what they pick, what each test counts, and what is refused.

use crate::harness::*;

const TESTS: &str = "import unittest, calc\nclass Sums(unittest.TestCase):\n  \
    def test_one(self): self.assertEqual(calc.f(1), 1)\n  \
    def test_two(self): self.assertEqual(calc.f(2), 2)\n  \
    def test_big(self): self.assertEqual(calc.f(9), 9)\n";

/// `ada` fails only `test_big`.
fn lab(tests: &str) -> Lab {
    let lab = Lab::with_language("python", "files = [\"calc.py\"]", tests);
    lab.with_reference("calc.py", "def f(n): return n\n")
        .write("spec/test_calc.py", TESTS)
        .write("ada/calc.py", "def f(n): return n % 5\n");
    lab
}

fn table(name: &str, keys: &str) -> String {
    suite_test(
        name,
        "unittest",
        &format!("sources = [\"test_calc.py\"]\n{keys}"),
    )
}

#[test_with::executable(python3)]
#[test]
fn tests_share_the_points_equally_or_by_their_weights() {
    assert_eq!(lab(&table("t", "")).grade()["score"], 8);
    assert_eq!(
        lab(&table("t", "weights = { \"*big\" = 4 }")).grade()["score"],
        4
    );
}

#[test_with::executable(python3)]
#[test]
fn one_file_feeds_several_tests() {
    let tables = table("small", "exclude = [\"test_big\"]") + &table("big", "select = [\"*big\"]");
    assert_eq!(statuses(&lab(&tables).grade()), ["passed", "wrong"]);
}

#[test_with::executable(python3)]
#[test]
fn a_table_that_cannot_work_is_refused_with_its_line() {
    for (keys, told) in [
        (
            "select = [\"test_bog\"]",
            "The nearest tests are Sums.test_big",
        ),
        ("exclude = [\"nothing*\"]", "this matches no test"),
        ("weights = { nothing = 2 }", "this matches no test"),
        ("weights = { test_big = -1 }", "negative"),
        ("exclude = [\"*\"]", "no test to run"),
        ("program = \"p\"", "program"),
        ("growth = { from = \"1\", times = 2 }", "growth"),
    ] {
        lab(&table("t", keys))
            .run("grade spec ada")
            .exits(2)
            .says(&[told, "spec.toml:"]);
    }

    for (from, to, told) in [
        ("\"unittest\"", "\"unitest\"", "unittest"),
        ("\"unittest\"", "\"junit\"", "junit cannot test python"),
        ("\"unittest\"", "\"doctest\"", "finds no test"),
        ("test_calc.py", "tests/*.py", "no file matches this"),
        (
            "test_calc.py",
            "model/calc.py",
            "a file that students hand in",
        ),
        ("reference = \"model\"", "", "needs a reference"),
    ] {
        let lab = lab(&table("t", ""));
        lab.edit("spec/spec.toml", from, to);
        lab.run("grade spec ada")
            .exits(2)
            .says(&[told, "spec.toml:"]);
    }
}

#[test_with::executable(python3)]
#[test]
fn a_key_that_does_nothing_for_the_suite_is_warned_of() {
    let lab = lab(&table("t", "limits = { work = 1000 }\nsanitize = true"));
    lab.run("grade spec ada")
        .exits(0)
        .says(&["`work` limits nothing", "`sanitize` does nothing"]);
}

#[test_with::executable(python3)]
#[test]
fn a_test_that_the_reference_fails_too_withholds_the_mark() {
    let lab = lab(&table("t", ""));
    lab.edit("spec/test_calc.py", "f(9), 9", "f(9), 10");
    lab.run("grade spec ada")
        .exits(3)
        .says(&["withheld", "the reference fails 1 check"]);
}

#[test_with::executable(python3)]
#[test]
fn a_changed_test_is_run_again_and_an_unchanged_one_is_not() {
    let lab = lab(&table("t", ""));
    assert_eq!(lab.grade()["score"], 8);
    lab.run("grade spec ada -v").says(&["reused the verdict"]);

    lab.edit("spec/test_calc.py", "f(9), 9", "f(3), 3");
    assert_eq!(lab.grade()["score"], 12);
}

#[test_with::executable(python3)]
#[test]
fn files_of_tests_as_windows_saves_them_work() {
    let lab = lab(&(table("a", "exclude = [\"*two\"]")
        + &table("b", "select = [\"*two\"]\nvisibility = \"secret\"")));
    lab.write(
        "spec/test_calc.py",
        format!("\u{feff}{}", TESTS.replace('\n', "\r\n")),
    );

    let ada = lab.grade();
    assert_eq!(ada["score"], 18);
    has(
        feedback_on(&ada, "test_big"),
        &["expected 9, got 4", "test_calc.py:5"],
    );
}

#[test_with::executable(python3)]
#[test]
fn the_class_page_groups_failures_by_test_and_by_exception() {
    let lab = lab(&table("t", ""));
    for (id, body) in [
        ("a", "n % 5"),
        ("b", "n % 6"),
        ("c", "[][n]"),
        ("d", "()[n]"),
    ] {
        lab.write(
            &format!("class/{id}/calc.py"),
            format!("def f(n): return {body}\n"),
        );
    }
    lab.run("grade spec --class class --out marks").exits(0);

    let page = lab.read("marks/staff/index.html");
    assert_eq!(page.matches("Sums.test_big fails").count(), 1, "{page}");
    assert_eq!(
        page.matches("stopped with an error: IndexError <").count(),
        1,
        "{page}"
    );
}

#[test_with::executable(python3)]
#[test]
fn the_report_names_every_test_that_fails() {
    let lab = lab(&table("t", ""));
    lab.write("ada/calc.py", "def f(n): raise NotImplementedError\n");
    lab.run("grade spec ada")
        .says(&["Sums.test_one: ", "Sums.test_two: ", "Sums.test_big: "]);
}

#[test_with::path(target/ci-tools/wheels)]
#[test]
fn the_decorators_of_gradescope_utils_give_weights_and_visibility() {
    let lab = lab(&table("t", ""));
    lab.edit(
        "spec/spec.toml",
        "files =",
        "dependencies = [\"gradescope-utils\"]\nfiles =",
    );
    lab.write(
        "spec/test_calc.py",
        "import unittest, calc\nfrom gradescope_utils.autograder_utils.decorators import *\n\
         class T(unittest.TestCase):\n  \
         @weight(1)\n  def test_one(self): self.assertEqual(calc.f(1), 1)\n  \
         @weight(7)\n  @visibility('after_published')\n  def test_big(self): self.assertEqual(calc.f(9), 9)\n  \
         @partial_credit(4)\n  def test_some(self, set_score): set_score(3); assert calc.f(5); set_score(4)\n",
    );

    let mut grade = lab.command("grade spec ada --format json");
    let ada = &Outcome::of(crate::dependencies::offline(&mut grade))
        .exits(0)
        .json()["submissions"][0];
    assert_eq!(ada["score"], 4, "{ada:#}");
    let (name, last) = checks(ada)[2];
    assert_eq!(
        (name, &last["visibility"]),
        ("test_calc.T.test_big", &"secret".into())
    );
}

#[test_with::file(/usr/share/java/junit4.jar)]
#[test]
fn graded_test_gives_weights_and_visibility() {
    let test = suite_test("t", "junit", "sources = [\"tests\"]");
    let lab = Lab::with_language("java", "files = [\"A.java\"]", &test);
    lab.with_reference("A.java", "class A { static int f(int n) { return n; } }")
        .write("ada/A.java", "class A { static int f(int n) { return n % 5; } }")
        .write(
            "spec/tests/GradedTest.java",
            "import java.lang.annotation.*;\n@Retention(RetentionPolicy.RUNTIME) public @interface \
             GradedTest { double max_score(); String visibility() default \"visible\"; }",
        )
        .write(
            "spec/tests/ATest.java",
            "import org.junit.*;\npublic class ATest {\n\
             @Test @GradedTest(max_score = 1) public void one() { Assert.assertEquals(1, A.f(1)); }\n\
             @Test @GradedTest(max_score = 3, visibility = \"hidden\")\n\
             public void big() { Assert.assertEquals(9, A.f(9)); }\n}",
        );

    let ada = lab.grade();
    assert_eq!(
        (&ada["score"], &checks(&ada)[1].1["visibility"]),
        (&3.into(), &"secret".into())
    );
}
