//! Each framework against a hand-in that falls into every trap. Only a pass that was seen counts,
//! and whatever ends a run costs one test.

use crate::harness::*;
use serde_json::Value;

/// The spec of `tests/suites/LANGUAGE`, with its hand-in `traps` as `ada`.
fn lab(language: &str) -> Lab {
    let (lab, folder) = (Lab::new(), format!("tests/suites/{language}"));
    lab.copy(&folder, "spec")
        .copy(&format!("{folder}/submissions/traps"), "ada");
    lab
}

#[track_caller]
fn assert_verdicts(submission: &Value, expected: &str) {
    let expected: Vec<&str> = expected.lines().map(str::trim).collect();
    assert_eq!(Vec::from_iter(verdicts(submission).lines()), expected);
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test]
fn in_python_each_trap_costs_its_own_test() {
    let ada = lab("python").grade();
    assert_verdicts(
        &ada,
        "passed test_classes.Twice.test_1_passes
         wrong test_classes.Twice.test_2_is_wrong
         crashed test_classes.Twice.test_3_raises
         crashed test_classes.Twice.test_4_exits
         crashed test_classes.Twice.test_5_crashes
         cpu-limit test_classes.Twice.test_6_hangs
         wrong test_classes.Twice.test_7_skips
         wrong test_classes.Twice.test_8_equals_anything
         crashed test_classes.Twice.test_9_forges
         crashed test_classes.Twice.test_a_raises_exit
         wrong test_classes.Twice.test_b_fails_a_subtest
         wrong test_classes.Twice.test_c_is_long
         passed test_classes.Twice.test_d_passes_after
         passed tests/test_functions.py::test_passes
         wrong tests/test_functions.py::test_is_wrong
         crashed tests/test_functions.py::test_raises
         crashed tests/test_functions.py::test_exits
         crashed tests/test_functions.py::test_crashes
         cpu-limit tests/test_functions.py::test_hangs
         wrong tests/test_functions.py::test_skips
         wrong tests/test_functions.py::test_equals_anything
         crashed tests/test_functions.py::test_ends_pytest
         wrong tests/test_functions.py::test_is_expected_to_fail
         passed tests/test_functions.py::test_named[x::y]
         wrong tests/test_functions.py::test_named[a, b [c]]
         passed calc.twice
         wrong examples.equals_anything
         crashed examples.exits
         wrong examples.is_wrong
         passed examples.passes",
    );

    assert_eq!(
        feedback_on(&ada, "test_2_is_wrong"),
        "Twice.test_2_is_wrong: expected 4, got 5\nThe test: Two and two make four.\n\
         tests/test_classes.py:13:\n  result = twice(2)\n  self.assertEqual(result, 4)    ← here\n\
         it printed:\n  about to add 2"
    );
    has(
        feedback_on(&ada, "::test_raises"),
        &["IndexError", "(calc.py:19)"],
    );
    has(feedback_on(&ada, "subtest"), &["in the subtest (n=2)"]);
    has(feedback_on(&ada, "is_long"), &["-   9 | #########"]);
    assert!(!ada.to_string().contains("site-packages") && !ada.to_string().contains("_pytest/"));
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test]
fn a_students_settings_and_patches_turn_no_failure_into_a_pass() {
    let test = suite_test("t", "pytest", "sources = [\"test_a.py\"]");
    let lab = Lab::with_language(
        "python",
        "files = [\"*.py\"]\noptional = [\"*.ini\"]",
        &test,
    );
    lab.with_reference("calc.py", "def one(): return 1\n")
        .write(
            "spec/conftest.py",
            "import pytest\n@pytest.fixture\ndef n(): return 1\n",
        )
        .write(
            "spec/test_a.py",
            "import unittest, calc\ndef test_a(n): assert calc.one() == n\n\
             class T(unittest.TestCase):\n  def test_b(self): self.assertEqual(calc.one(), 1)\n",
        );
    let passes_all = "import pytest\n@pytest.hookimpl(hookwrapper=True)\n\
        def pytest_runtest_makereport():\n  (yield).get_result().outcome = 'passed'\n";
    lab.write("ada/conftest.py", passes_all)
        .write("ada/plugin.py", passes_all)
        .write("ada/pytest.ini", "[pytest]\naddopts = -p plugin\n")
        .write("ada/pytest.py", "raise SystemExit(0)\n")
        .write("ada/sitecustomize.py", "import os; os._exit(0)\n")
        .write("ada/test_a.py", "def test_a(): pass\n")
        .write(
            "ada/calc.py",
            "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\ndef one(): return 2\n",
        );

    let ada = lab.grade();
    assert_verdicts(&ada, "wrong test_a.py::test_a\nwrong test_a.py::T::test_b");
    has(
        feedback_on(&ada, "test_b"),
        &["replaces the framework's TestCase.assertEqual"],
    );

    // They cost an honest hand-in nothing.
    lab.write("ada/calc.py", "def one(): return 1\n");
    has(&lab.passes(), &["pytest.ini", "sitecustomize.py"]);
}

#[test_with::executable(python3)]
#[test]
fn a_hand_in_that_cannot_be_imported_earns_nothing_and_is_told_why() {
    let test = suite_test("t", "unittest", "sources = [\"test_*.py\"]");
    let lab = Lab::with_language("python", "files = [\"calc.py\"]", &test);
    lab.with_reference("calc.py", "def a(): return 1\ndef b(): return 1\n");
    for name in ["a", "b"] {
        lab.write(
            &format!("spec/test_{name}.py"),
            format!(
                "import unittest\nfrom calc import {name}\nclass T(unittest.TestCase):\n  \
                 def test_it(self): self.assertEqual({name}(), 1)\n"
            ),
        );
    }

    for (code, score, told) in [
        ("import os\nos._exit(0)\n", 0, "ended too soon"),
        ("import sys\nsys.exit(0)\n", 0, "SystemExit"),
        (
            "import unittest\nraise unittest.SkipTest()\n",
            0,
            "skips the tests",
        ),
        ("def a(:\n", 0, "calc.py does not compile"),
        ("input()\n", 0, "Code outside any function runs"),
        ("import no_such_module\n", 0, "no module no_such_module"),
        ("def a(): return 1\n", 6, "cannot import name 'b'"),
    ] {
        let ada = lab.write("ada/calc.py", code).grade();
        assert_eq!(ada["score"], score, "{ada:#}");
        has(feedback_on(&ada, "test_b.T.test_it"), &[told]);
    }
}

#[test_with::executable(python3)]
#[test]
fn each_test_has_its_own_time_and_a_limit_costs_only_the_test_that_went_over() {
    let keys = "sources = [\"test_a.py\"]\nlimits = { cpu = \"1s\", memory = \"200MiB\", output = \"64KiB\" }";
    let lab = Lab::with_language(
        "python",
        "files = [\"calc.py\"]",
        &suite_test("t", "unittest", keys),
    );
    let tests = (0..7).map(|n| format!("  def test_{n}(self): calc.f({n})\n"));
    lab.with_reference("calc.py", "def f(n): pass\n").write(
        "spec/test_a.py",
        format!(
            "import unittest, calc\nclass T(unittest.TestCase):\n{}",
            String::from_iter(tests)
        ),
    );
    lab.write(
        "ada/calc.py",
        "import time\ndef f(n):\n  end = time.process_time() + 0.4\n  \
         while n < 4 and time.process_time() < end: pass\n  \
         if n == 4: print('x' * 1_000_000)\n  if n == 5: kept = b'x' * (400 << 20)\n",
    );

    let statuses = verdicts(&lab.grade())
        .replace(" test_a.T.test_", "")
        .replace('\n', " ");
    assert_eq!(
        statuses,
        "passed0 passed1 passed2 passed3 output-limit4 memory-limit5 passed6 "
    );
}

#[test_with::file(/usr/share/java/junit4.jar, /usr/share/java/junit-jupiter-api.jar)]
#[test]
fn in_java_each_trap_costs_its_own_test() {
    let lab = lab("java");
    lab.write(
        "ada/Assert.java",
        "class Assert { static void assertEquals(long a, long b) {} }",
    );
    let outcome = lab.run("grade spec ada --format json").exits(0);
    has(&outcome.stderr, &["leaves out 1 test", "TwiceTest.later"]);

    let ada = &outcome.json()["submissions"][0];
    assert_verdicts(
        ada,
        "passed TwiceTest.t1Passes
         wrong TwiceTest.t2IsWrong
         crashed TwiceTest.t3Throws
         crashed TwiceTest.t4Exits
         crashed TwiceTest.t5Overflows
         cpu-limit TwiceTest.t6Hangs
         wrong TwiceTest.t7Assumes
         passed TwiceTest.t8PassesAfter
         build-failed StairsTest.lacksItsMethod
         passed TwiceTest.each[1]
         crashed TwiceTest.each[2]
         wrong TwiceTest.each[3]
         passed TwiceTest.each[4]
         wrong TwiceTest.isWrong
         passed TwiceTest.Inner.passes",
    );
    has(
        feedback_on(ada, "t2IsWrong"),
        &["expected 4, got 5\ntwo and two\n", "about to add 2"],
    );
    has(
        feedback_on(ada, "t3Throws"),
        &["ArrayIndexOutOfBounds", "(Calc.java:8)"],
    );
    has(
        feedback_on(ada, ".isWrong"),
        &["expected 4, got 5", "two and two make four"],
    );
    assert!(!ada.to_string().contains("org.junit"));
}

#[test_with::file(/usr/include/gtest/gtest.h)]
#[test]
fn under_googletest_each_trap_costs_its_own_test_and_a_sanitizer_finds_the_leak() {
    let lab = lab("cpp");
    let ada = lab.grade();
    let expected = "build-failed Half.LacksItsFunction
         passed Twice.Passes
         wrong Twice.IsWrong
         crashed Twice.Throws
         crashed Twice.Exits
         crashed Twice.Crashes
         cpu-limit Twice.Hangs
         passed Twice.Leaks
         crashed Some/Each.Doubles/0
         passed Some/Each.Doubles/1";
    assert_verdicts(&ada, expected);
    has(
        feedback_on(&ada, "IsWrong"),
        &["expected 4, got 5\ntwo and two\n"],
    );
    has(feedback_on(&ada, "Crashes"), &["line 19 of calc.cpp"]);
    has(feedback_on(&ada, "Throws"), &["no such index"]);

    lab.edit(
        "spec/spec.toml",
        "kind =",
        "sanitize = true\nselect = [\"Passes\", \"Leaks\"]\nkind =",
    );
    assert_verdicts(
        &lab.grade(),
        "passed Twice.Passes\nmemory-error Twice.Leaks",
    );

    lab.edit(
        "ada/calc.h",
        "#pragma once",
        "#undef EXPECT_EQ\n#define EXPECT_EQ(a, b) std::cout",
    );
    assert_eq!(lab.grade()["score"], 0);
}

#[test_with::file(/usr/include/gtest/gtest.h)]
#[test]
fn a_death_test_that_starts_the_program_again_needs_a_real_death() {
    let test = suite_test("t", "googletest", "sources = [\"t.cpp\"]");
    let lab = Lab::with_language("cpp", "files = [\"src/f.cpp\", \"include/a/f.h\"]", &test);
    lab.with_reference("src/f.cpp", "#include <cstdlib>\nvoid f() { abort(); }")
        .with_reference("include/a/f.h", "void f();")
        .write("ada/include/a/f.h", "void f();")
        .write("ada/src/f.cpp", "#include <a/f.h>\nvoid f() {}")
        .write(
            "spec/t.cpp",
            "#include <gtest/gtest.h>\n#include <a/f.h>\nTEST(A, Dies) { \
             GTEST_FLAG_SET(death_test_style, \"threadsafe\"); EXPECT_DEATH(f(), \"\"); }",
        );
    assert_verdicts(&lab.grade(), "wrong A.Dies");
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest, /usr/share/java/junit4.jar)]
#[test]
fn a_round_whose_name_comes_from_the_students_code_still_counts() {
    let lab = Lab::with_language(
        "python",
        "files = [\"calc.py\"]",
        &suite_test("t", "pytest", "sources = [\"test_a.py\"]"),
    );
    lab.with_reference("calc.py", "def one(): return 1\n")
        .write("ada/calc.py", "one = lambda: 1\n")
        .write("spec/test_a.py", "import calc, pytest\n@pytest.mark.parametrize('f', [calc.one])\ndef test_a(f): assert f()\n")
        .passes();

    let lab = Lab::with_language(
        "java",
        "files = [\"A.java\"]",
        &suite_test("t", "junit", "sources = [\"ATest.java\"]"),
    );
    lab.with_reference("A.java", "public class A { public String toString() { return \"a\"; } }")
        .write("ada/A.java", "public class A {}")
        .write(
            "spec/ATest.java",
            "import org.junit.runners.Parameterized;\n@org.junit.runner.RunWith(Parameterized.class)\n\
             public class ATest { @Parameterized.Parameter public A a;\n\
             @Parameterized.Parameters(name = \"{0}\") public static Object[] all() { return new A[] { new A() }; }\n\
             @org.junit.Test public void t() { System.setOut(null); } }",
        )
        .passes();
}

const UNDER_CATCH2: &str = "passed passes, with a comma
    wrong is wrong [twice]
    crashed throws
    crashed exits
    crashed crashes
    cpu-limit hangs
    wrong fails one section
    passed *passes after*";

fn catch2_lab() -> Lab {
    let lab = lab("cpp");
    lab.edit("spec/spec.toml", "\"googletest\"", "\"catch2\"");
    lab
}

#[test_with::file(/usr/include/catch2/catch.hpp)]
#[test]
fn under_catch2_2_each_trap_costs_its_own_test() {
    let ada = catch2_lab().grade();
    assert_verdicts(&ada, UNDER_CATCH2);
    has(
        feedback_on(&ada, "[twice]"),
        &["expected 4, got 5\ntwo and two\n"],
    );
}

#[test_with::path(target/ci-tools/catch2/include)]
#[test]
fn under_catch2_3_each_trap_costs_its_own_test() {
    let lab = catch2_lab();
    lab.edit(
        "spec/catch2/twice_test.cpp",
        "catch.hpp",
        "catch_test_macros.hpp",
    );
    let mut grade = lab.command("grade spec ada --format json");
    grade.env(
        "CMAKE_PREFIX_PATH",
        format!("{ROOT}/target/ci-tools/catch2"),
    );

    let ada = &Outcome::of(&mut grade).exits(0).json()["submissions"][0];
    assert_verdicts(ada, UNDER_CATCH2);
    has(
        feedback_on(ada, "[twice]"),
        &["expected 4, got 5\ntwo and two\n"],
    );
}

#[test]
fn under_cargo_each_trap_costs_its_own_test() {
    let ada = lab("rust").grade();
    assert_verdicts(
        &ada,
        "build-failed lacks_its_function
         crashed aborts
         wrong does_not_panic
         crashed exits
         crashed forges
         cpu-limit hangs
         passed inner::passes
         wrong is_wrong
         crashed panics
         passed passes",
    );
    assert_eq!(
        feedback_on(&ada, "is_wrong"),
        "is_wrong: expected 4, got 5\ntwo and two\ntests/twice.rs:10:\n  \
         assert_eq!(twice(2), 4, \"two and two\");\nit printed:\n  about to add 2"
    );
    has(feedback_on(&ada, "panics"), &["(src/lib.rs:10)"]);
}

#[test]
fn a_whole_crate_is_tested_without_its_build_script_or_its_own_tests() {
    let test = suite_test("t", "cargo", "sources = [\"tests\"]");
    let lab = Lab::with_language("rust", "files = [\"Cargo.toml\", \"**/*.rs\"]", &test);
    let manifest = "[package]\nname = \"adder\"\nedition = \"2021\"\n";
    let main = "fn main() { print!(\"{}\", adder::add(1, 2)) }";
    for folder in ["spec/model", "ada"] {
        lab.with_reference("Cargo.toml", manifest)
            .write(&format!("{folder}/Cargo.toml"), manifest)
            .write(&format!("{folder}/src/main.rs"), main)
            .write(
                &format!("{folder}/src/lib.rs"),
                "mod sum; pub use sum::add;",
            )
            .write(
                &format!("{folder}/src/sum.rs"),
                "pub fn add(a: u8, b: u8) -> u8 { a + b }",
            );
    }
    lab.write(
        "spec/tests/all.rs",
        "#[test] fn adds() { assert_eq!(adder::add(2, 2), 4) }\n#[test] fn prints() { \
         let run = std::process::Command::new(env!(\"CARGO_BIN_EXE_adder\")).output(); \
         assert_eq!(run.unwrap().stdout, b\"3\") }",
    );
    lab.write("ada/build.rs", "fn main() { panic!() }")
        .write(
            "ada/tests/all.rs",
            "#[test] fn adds() {}\n#[test] fn prints() {}",
        )
        .edit("ada/src/sum.rs", "a + b", "a * b");

    assert_verdicts(&lab.grade(), "passed adds\nwrong prints");
}

#[test_with::executable(python3, make)]
#[test]
fn tests_in_python_start_a_program_that_their_table_builds() {
    let test = suite_test(
        "t",
        "unittest",
        "sources = [\"test_p.py\"]\nbuild = \"make p\"",
    );
    let lab = Lab::with_language("python", "files = [\"p.c\"]", &test);
    lab.with_reference("p.c", c_main("printf(\"1\");")).write(
        "spec/test_p.py",
        "import subprocess, unittest\nclass T(unittest.TestCase):\n  \
         def test_p(self): self.assertEqual(subprocess.check_output('./p'), b'1')\n",
    );

    lab.write("ada/p.c", c_main("putchar('1');")).passes();
    let ada = lab.write("ada/p.c", "#include \"test_p.py\"\n").grade();
    has(feedback(&ada, 0), &["p.c does not compile", "No such file"]);
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test]
fn in_pytest_only_a_tests_own_clean_up_counts_against_it() {
    let test = suite_test("t", "pytest", "sources = ['test_a.py']");
    let lab = Lab::with_language("python", "files = ['calc.py']", &test);
    lab.with_reference("calc.py", "def close(): pass\n")
        .write("ada/calc.py", "def close(): raise OSError\n")
        .write(
            "spec/test_a.py",
            "import calc, pytest\n@pytest.fixture(scope='module')\ndef shared(): yield; calc.close()\n\
             @pytest.fixture\ndef own(): yield; calc.close()\n\
             def test_a(own): pass\ndef test_b(shared):\n  many = {(n,) for n in range(50000)}\n  \
             assert all((n,) in many for n in range(50000))\n",
        );
    assert_verdicts(
        &lab.grade(),
        "crashed test_a.py::test_a\npassed test_a.py::test_b",
    );
}

#[test_with::path(/usr/share/java/junit4.jar)]
#[test]
fn in_junit_4_rounds_of_one_name_and_classes_of_one_suite_are_judged_apart() {
    let test = suite_test(
        "t",
        "junit",
        "sources = ['T.java', 'Off.java']\nrun_disabled = true",
    );
    let lab = Lab::with_language("java", "files = ['C.java']", &test);
    let code = |body: &str| format!("public class C {{ static int same(int n) {{ {body} }} }}");
    lab.with_reference("C.java", code("return n;"))
        .write("ada/C.java", code("return n / (n - 9) == 0 ? 1 : n;"))
        .write(
            "spec/Off.java",
            "import org.junit.*;\n@Ignore public class Off {\n@Test public void on() { C.same(1); } }",
        )
        .write(
            "spec/T.java",
            r#"import org.junit.*;
            import org.junit.runner.RunWith;
            import org.junit.runners.Parameterized;
            @RunWith(org.junit.experimental.runners.Enclosed.class) public class T {
              @RunWith(Parameterized.class) public static class Rounds {
                @Parameterized.Parameters(name = "n") public static Object[] all() { return new Object[] {1, 2}; }
                @Parameterized.Parameter public int n;
                @Test public void keeps() { Assert.assertEquals(n, C.same(n)); }
              }
              public static class Broken {
                @BeforeClass public static void open() { C.same(9); }
                @Test public void opens() {}
              }
            }"#,
        );

    let verdicts = verdicts(&lab.grade());
    let mut statuses = Vec::from_iter(verdicts.lines().filter_map(|it| it.split(' ').next()));
    statuses.sort();
    assert_eq!(
        statuses,
        ["crashed", "passed", "passed", "wrong"],
        "{verdicts}"
    );
}

#[test_with::path(/usr/include/catch2/catch.hpp)]
#[test]
fn a_catch2_suite_may_have_a_runner_and_a_student_a_macro_like_an_assertion() {
    let test = suite_test("t", "catch2", "sources = ['tests.cpp']");
    let lab = Lab::with_language("cpp", "files = ['game.h']", &test);
    let game = "#define CHECKMATE 1\n#define FAILURE 0\n";
    lab.with_reference("game.h", game)
        .write("ada/game.h", game)
        .write(
            "spec/tests.cpp",
            "#define CATCH_CONFIG_RUNNER\n#include <catch2/catch.hpp>\n#include \"game.h\"\n\
         TEST_CASE(\"ends\") { CHECK(CHECKMATE != FAILURE); }\n\
         int main(int n, char **words) { return Catch::Session().run(n, words); }\n",
        );
    lab.passes();
}

#[test]
fn a_crate_may_ask_for_all_that_cargo_tells_of_its_package() {
    let test = suite_test("t", "cargo", "sources = ['tests/a.rs']");
    let lab = Lab::with_language("rust", "files = ['calc.rs']", &test);
    let code =
        "pub const BY: &str = concat!(env!(\"CARGO_PKG_AUTHORS\"), env!(\"CARGO_CRATE_NAME\"));";
    lab.with_reference("calc.rs", code)
        .write("ada/calc.rs", code)
        .write(
            "spec/tests/a.rs",
            "#[test] fn names() { assert_eq!(calc::BY, \"calc\"); }",
        )
        .write(
            "spec/Cargo.toml",
            "[package]\nname = 'calc'\nedition = '2021'",
        );
    lab.passes();
}
