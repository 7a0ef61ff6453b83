//! `fairmark new --from`, on made-up autograders and projects.

use crate::harness::*;

const CODE: &str = "def f(n): return n\n";

fn autograder() -> Lab {
    let lab = Lab::new();
    lab.write("old/setup.sh", "#!/bin/bash\r\napt-get install -y python3\r\ncurl -O data.csv\r\n")
        .write(
            "old/run_autograder",
            "cp /autograder/submission/calc.py /autograder/source/calc.py\ncd /autograder/source\npython3 run_tests.py\n",
        )
        .write("old/run_tests.py", "JSONTestRunner(post_processor=late).run(suite)\n")
        .write("old/numbers.csv", "7")
        .write("old/notes.md", "")
        .write("old/tests/__init__.py", "")
        .write(
            "old/tests/test_calc.py",
            "import unittest, calc\ndef weight(w):\n  def add(f): f.__weight__ = w; return f\n  return add\n\
             class T(unittest.TestCase):\n  @weight(2)\n  def test_one(self): self.assertEqual(calc.f(1), 1)\n  \
             @weight(5)\n  def test_file(self): self.assertEqual(calc.f(7), int(open('numbers.csv').read()))\n",
        )
        .write("ada/calc.py", "def f(n): return 1\n");
    lab
}

#[test_with::executable(python3)]
#[test]
fn an_autograder_becomes_a_spec_that_gives_its_marks_and_the_rest_is_listed() {
    let lab = autograder();
    lab.write("old/solution/calc.py", CODE);
    lab.run("new spec --from old").exits(0).says(&[
        "2 tests in unittest. Its points: 7.",
        "post_processor is not run",
        "setup.sh: curl -O data.csv",
        "notes.md",
    ]);
    assert_eq!(lab.grade()["score"], 2);
}

#[test_with::executable(python3)]
#[test]
fn a_zip_without_a_solution_works_once_that_is_added() {
    let lab = autograder();
    Outcome::of(
        lab.program("python3")
            .args(["-m", "zipfile", "-c", "old.zip", "old"]),
    )
    .exits(0);
    lab.run("new spec --from old.zip")
        .exits(1)
        .says(&["Put calc.py in spec/reference"]);

    lab.write("spec/reference/calc.py", CODE);
    lab.run("grade spec spec/reference")
        .exits(0)
        .says(&["100/100"]);
}

#[test_with::executable(python3)]
#[test]
fn a_solution_that_fails_its_tests_is_reported() {
    let lab = autograder();
    lab.write("old/solution/calc.py", lab.read("ada/calc.py"));
    lab.run("new spec --from old")
        .exits(1)
        .says(&["the reference fails 1 check", "test_file"]);
}

#[test_with::file(/usr/share/java/junit-jupiter-api.jar)]
#[test]
fn a_maven_project_becomes_a_spec() {
    let lab = Lab::new();
    let pom = "<v>5.10.2</v><dependency><groupId>org.junit.jupiter</groupId>\
               <artifactId>junit-jupiter</artifactId><version>${v}</version></dependency>";
    lab.write("old/pom.xml", pom)
        .write("old/README.md", "Write f.")
        .write(
            "old/src/main/java/cs/Calc.java",
            "package cs; class Calc { static int f() { return 1; } }",
        )
        .write(
            "old/src/test/java/cs/CalcTest.java",
            "package cs; import org.junit.jupiter.api.*;\n\
             class CalcTest { @Test void one() { Assertions.assertEquals(1, Calc.f()); } }",
        );
    lab.run("new spec --from old").exits(0).says(&[
        "1 test in JUnit 5",
        "README.md is for students",
        "spec/starter/src/main/java/cs/Calc.java",
    ]);
    has(
        &lab.read("spec/spec.toml"),
        &["junit-platform-launcher:1.10.2"],
    );

    lab.write(
        "ada/Calc.java",
        "package cs; class Calc { static int f() { return 3 - 2; } }",
    )
    .passes();
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test]
fn private_tests_become_secret_and_a_marked_solution_the_reference() {
    let lab = Lab::new();
    lab.write("old/hw.py", "")
        .write("old/hw_solution.py", CODE)
        .write(
            "old/pyproject.toml",
            "[tool.pytest.ini_options]\nfilterwarnings = ['error']\n",
        )
        .write(
            "old/tests/public/test_hw.py",
            "import hw\ndef test_a(): assert hw.f(1)\n",
        )
        .write(
            "old/tests/private/test_hw.py",
            "import hw\ndef test_a(): assert hw.f(2)\n",
        );
    lab.run("new spec --from old").exits(0);

    let warns = "import warnings\ndef f(n):\n  if n > 1: warnings.warn('')\n  return n\n";
    let ada = lab.write("ada/hw.py", warns).grade();
    assert_eq!(statuses(&ada), ["passed", "crashed"]);
    assert_eq!(ada["tests"][1]["visibility"], "secret");
}

#[test]
fn a_crate_becomes_a_spec() {
    let lab = Lab::new();
    lab.copy("tests/suites/rust/reference", "old")
        .copy("tests/suites/rust/tests", "old/tests")
        .write(
            "old/Cargo.toml",
            "[package]\nname = \"calc\"\nedition = \"2021\"\n",
        );
    lab.run("new spec --from old")
        .exits(0)
        .says(&["10 tests in cargo test"]);
}

#[test]
fn what_cannot_be_imported_is_refused_and_nothing_is_written() {
    let lab = Lab::new();
    lab.write("notes/a.txt", "").write("full/keep", "mine");

    lab.run("new spec --from notes")
        .exits(2)
        .says(&["notes", "no tests"]);
    lab.run("new spec --from notes/a.txt")
        .exits(2)
        .says(&["neither a folder nor a zip"]);
    lab.run("new spec --from nowhere")
        .exits(2)
        .says(&["nowhere"]);
    assert!(!lab.path("spec").exists());

    lab.run("new full --from ROOT/tests/suites/rust")
        .exits(2)
        .says(&["full"]);
    assert_eq!(files_under(&lab.path("full")).len(), 1);
}

#[test_with::executable(python3)]
#[test]
fn a_file_that_the_starter_has_finished_is_provided_and_not_asked_for() {
    let lab = Lab::new();
    for folder in ["solution", "skeleton"] {
        lab.write(&format!("old/{folder}/base.py"), "ONE = 1\n");
    }
    let solution = "from base import ONE\ndef f(): return ONE\n";
    lab.write("old/solution/calc.py", solution)
        .write("old/skeleton/calc.py", "def f(): pass\n")
        .write(
            "old/test_calc.py",
            "import unittest, calc\nclass T(unittest.TestCase):\n  def test_f(self): assert calc.f() == 1\n",
        )
        .write("ada/calc.py", solution);

    lab.run("new spec --from old")
        .exits(0)
        .says(&["Write it as spec/handout.md"]);
    has(
        &lab.read("spec/spec.toml"),
        &["files = [\"calc.py\"]", "provided"],
    );
    lab.passes();
}
