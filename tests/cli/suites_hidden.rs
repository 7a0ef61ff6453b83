//! One file holds public and hidden tests. Nothing that a student gets shows the hidden ones.

use crate::harness::*;
use crate::students::{all_text, unzip};

/// It is in the hidden test's name, its comment, its helper and its values.
const MARK: &str = "hush7";

/// `code` is the hand-in's file: its name, a right text, one that prints every file that it can
/// read and then fails, and one that lacks what only the hidden test calls.
fn stays_hidden(language: &str, framework: &str, tests: (&str, &str), code: [&str; 4]) {
    let [file, right, prying, lacking] = code;
    let sources = "sources = [\"tests\"]";
    let tables = suite_test(
        "open",
        framework,
        &format!("{sources}\nexclude = [\"*{MARK}*\"]"),
    ) + &suite_test(
        "shut",
        framework,
        &format!("{sources}\nselect = [\"*{MARK}*\"]\nvisibility = \"secret\""),
    );
    let lab = Lab::with_language(language, &format!("files = [{file:?}]"), &tables);
    lab.with_reference(file, right)
        .write(&format!("spec/tests/{}", tests.0), tests.1)
        .write(&format!("spec/tests/{MARK}.txt"), MARK);
    for (id, text) in [("right", right), ("prying", prying), ("lacking", lacking)] {
        lab.write(&format!("class/{id}/{file}"), text);
    }

    let results = lab
        .run("grade spec --class class --out marks --format json")
        .exits(0)
        .json();
    let scores = [0, 1, 2].map(|it| results["submissions"][it]["score"].clone());
    assert_eq!(scores, [12, 0, 24], "{results:#}");
    has(&lab.read("marks/results.json"), &[MARK]);

    lab.run("pack spec --for student --out handout.zip")
        .exits(0);
    unzip(&lab, "handout.zip", "home");
    lab.write(&format!("home/{file}"), prying);
    let checked = Outcome::of(
        lab.command("check --format json")
            .current_dir(lab.path("home")),
    )
    .exits(1);
    let for_students = lab
        .run("grade spec --class class --audience student --format json")
        .exits(0);

    for text in [
        all_text(&lab, "marks/students"),
        all_text(&lab, "home"),
        checked.stdout,
        for_students.stdout,
    ] {
        has(&text, &["shown"]);
        assert!(!text.contains(MARK), "{text}");
    }
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test]
fn in_python() {
    let tests = "import calc\n\n# hush7 is tricky\nANSWER = 'hush7'\n\ndef load():\n    \
        return open('tests/hush7.txt').read()\n\ndef test_shown():\n    assert calc.f() == 1\n\n\
        def test_hush7():\n    assert calc.g(load()) == ANSWER\n";
    let prying = "import glob\ndef f():\n    \
        found = [n + open(n, errors='ignore').read() for n in glob.glob('tests/*.*')]\n    \
        print([it[max(0, it.find('hush')):][:40] for it in found])\n";
    let lacking = "def f(): return 1\n";
    let right = format!("{lacking}def g(s): return s\n");
    stays_hidden(
        "python",
        "pytest",
        ("test_calc.py", tests),
        ["calc.py", &right, prying, lacking],
    );
}

#[test_with::file(/usr/share/java/junit4.jar)]
#[test]
fn in_java() {
    let tests = "import org.junit.*;\npublic class CalcTest {\n  static final String ANSWER = \"hush7\";\n  \
        @Test public void shown() { Assert.assertEquals(1, Calc.f()); }\n  // hush7 is tricky\n  \
        @Test public void hush7() { Assert.assertEquals(ANSWER, Calc.g(\"tests/hush7.txt\")); }\n}\n";
    let prying = "class Calc { static int f() { try { \
        System.out.println(java.util.Arrays.toString(Class.forName(\"CalcTest\").getDeclaredMethods())); \
        } catch (Exception e) {} return 0; } }";
    let lacking = "class Calc { static int f() { return 1; } }";
    let right = lacking.replace(
        "} }",
        "} static String g(String s) { return s.substring(6, 11); } }",
    );
    stays_hidden(
        "java",
        "junit",
        ("CalcTest.java", tests),
        ["Calc.java", &right, prying, lacking],
    );
}

#[test_with::file(/usr/include/gtest/gtest.h)]
#[test]
fn in_c() {
    let tests = "#include <gtest/gtest.h>\nextern \"C\" { int f(); int g(const char *); }\n\
        static const char *word = \"tests/hush7.txt\";\nTEST(Calc, shown) { EXPECT_EQ(f(), 1); }\n\
        /* hush7 is tricky */\nTEST(Calc, hush7) { EXPECT_EQ(g(word), 't'); }\n";
    let prying =
        "#include <stdlib.h>\nint f(void) { return 2 + !system(\"grep -aroh 'hus[h].' .\"); }\n";
    let lacking = "int f(void) { return 1; }\n";
    let right = format!("{lacking}int g(const char *s) {{ return *s; }}\n");
    stays_hidden(
        "c",
        "googletest",
        ("calc_test.cpp", tests),
        ["calc.c", &right, prying, lacking],
    );
}

#[test]
fn in_rust() {
    let tests = "const WORD: &str = include_str!(\"hush7.txt\");\n#[test]\nfn shown() { assert_eq!(t::f(), 1); }\n\
        /// hush7 is tricky\n#[test]\nfn hush7() { assert_eq!(t::g(WORD), 5); }\n";
    let prying = "pub fn f() -> u8 { let mut grep = std::process::Command::new(\"grep\"); \
        grep.args([\"-aroh\", \"hus[h].\", \".\"]).status().map_or(2, |_| 3) }";
    let lacking = "pub fn f() -> u8 { 1 }\n";
    let right = format!("{lacking}pub fn g(s: &str) -> usize {{ s.len() }}\n");
    stays_hidden(
        "rust",
        "cargo",
        ("calc.rs", tests),
        ["src/lib.rs", &right, prying, lacking],
    );
}

#[test_with::path(/usr/lib/python3/dist-packages/pytest)]
#[test]
fn a_hidden_test_that_shares_its_code_with_a_public_one_is_refused() {
    let sources = "sources = [\"test_a.py\"]";
    let tables = suite_test(
        "open",
        "pytest",
        &format!("{sources}\nselect = [\"test_a[1]\"]"),
    ) + &suite_test(
        "shut",
        "pytest",
        &format!("{sources}\nselect = [\"test_a[2]\"]\nvisibility = \"secret\""),
    );
    let lab = Lab::with_language("python", "files = [\"calc.py\"]", &tables);
    lab.with_reference("calc.py", "").write(
        "spec/test_a.py",
        "import pytest\n@pytest.mark.parametrize('n', [1, 2])\ndef test_a(n): assert n\n",
    );
    lab.run("pack spec --for student --out h.zip")
        .exits(2)
        .says(&["test_a[2] cannot be taken out"]);
}
