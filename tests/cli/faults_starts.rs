//! Under a glob: where a program starts, and what becomes of files that it does not use.

use crate::harness::*;

/// A language, with a right program and one that only says hello. `NAME` is the file's stem.
struct Samples {
    language: &'static str,
    extension: &'static str,
    right: &'static str,
    hello: &'static str,
}

const PYTHON: Samples = Samples {
    language: "python",
    extension: "py",
    right: "print('ok')\n",
    hello: "if __name__ == '__main__':\n    print('hello')\n",
};

const JAVA: Samples = Samples {
    language: "java",
    extension: "java",
    right: "class NAME { public static void main(String[] a) { System.out.println(\"ok\"); } }",
    hello: "class NAME { public static void main(String[] a) { System.out.println(\"hi\"); } }",
};

const C: Samples = Samples {
    language: "c",
    extension: "c",
    right: "#include <stdio.h>\nint main(void) { puts(\"ok\"); }",
    hello: "#include <stdio.h>\nint main(void) { puts(\"hello\"); }",
};

const RUST: Samples = Samples {
    language: "rust",
    extension: "rs",
    right: "fn main() { println!(\"ok\") }",
    hello: "fn main() { println!(\"hello\") }",
};

const PRINTS_OK: &str = "stdout = \"ok\\n\"";

impl Samples {
    /// With one test, and the right program as `Sum`.
    fn lab(&self) -> Lab {
        let glob = format!("['*.{}']", self.extension);
        let keys = format!("files = {glob}\nprograms.p.sources = {glob}");
        let lab = Lab::with_language(self.language, &keys, &output_test("a", PRINTS_OK));
        self.add(&lab, "Sum", self.right);
        lab
    }

    fn add(&self, lab: &Lab, stem: &str, text: &str) {
        lab.write(
            &format!("ada/{stem}.{}", self.extension),
            text.replace("NAME", stem),
        );
    }

    fn is_settled_by_evidence_or_withheld(&self, other: &str) {
        let lab = self.lab();
        self.add(&lab, other, self.hello);
        let [sum, other] = ["Sum", other].map(|stem| format!("{stem}.{}", self.extension));
        assert_eq!(
            lab.passes(),
            format!("started at {sum}, which works better than {other}")
        );

        lab.edit(
            "spec/spec.toml",
            "points = 1",
            "points = 1\nvisibility = 'secret'",
        )
        .run("grade spec ada")
        .exits(3)
        .says(&[
            &format!("could start at {other} or at {sum}"),
            "name the start",
        ]);

        lab.edit(
            "spec/spec.toml",
            "sources = [",
            &format!("sources = ['{sum}', "),
        );
        assert!(!lab.passes().contains("started at"));
    }
}

#[test_with::executable(python3)]
#[test]
fn a_python_draft_is_not_started() {
    PYTHON.is_settled_by_evidence_or_withheld("Draft");
}

#[test_with::executable(javac)]
#[test]
fn a_hello_world_main_class_is_not_started() {
    JAVA.is_settled_by_evidence_or_withheld("Main");
}

#[test]
fn a_second_c_or_rust_program_is_not_started() {
    C.is_settled_by_evidence_or_withheld("Draft");
    RUST.is_settled_by_evidence_or_withheld("Draft");
}

#[test_with::executable(python3)]
#[test]
fn a_main_that_earns_something_is_never_passed_over() {
    let lab = PYTHON.lab();
    let second = output_test("b", &format!("args = ['b']\n{PRINTS_OK}"));
    lab.write("spec/spec.toml", lab.read("spec/spec.toml") + &second)
        .write(
            "ada/main.py",
            "import sys\nprint('no' if sys.argv[1:] else 'ok')\n",
        );
    lab.run("grade spec ada")
        .exits(3)
        .says(&["could start at main.py or at Sum.py"]);

    // With nothing better beside it, it keeps its own mark, and the guess shows.
    lab.write("ada/Sum.py", "print('no')\n")
        .run("grade spec ada --out out")
        .exits(0)
        .says(&["1/2"]);
    has(
        &lab.read("out/grades.csv"),
        &["may have cost points: started at main.py"],
    );
}

#[test_with::executable(python3)]
#[test]
fn a_helper_is_no_rival_and_gets_no_note() {
    let lab = PYTHON.lab();
    lab.write("ada/Sum.py", "import helper\nprint(helper.WORD)\n")
        .write("ada/helper.py", "'Words.'\nWORD = 'ok'\n")
        .write("ada/test_sum.py", "import Sum\nprint('tested')\n");

    assert_eq!(lab.passes(), "");
}

#[test_with::executable(python3)]
#[test]
fn python_notes_with_a_syntax_error_cost_nothing_unless_they_are_imported() {
    for keys in ["points = 1", "points = 1\nvisibility = 'secret'"] {
        let lab = PYTHON.lab();
        lab.edit("spec/spec.toml", "points = 1", keys)
            .write("ada/Notes.py", "print(1)\nask about (loops on Monday\n");
        has(&lab.passes(), &["Notes.py"]);
    }

    let lab = PYTHON.lab();
    lab.write("ada/notes.py", "def f(:\n")
        .edit("ada/Sum.py", "print", "import notes\nprint");
    has(feedback(&lab.grade(), 0), &["notes.py does not compile"]);
}

#[test_with::executable(javac)]
#[test]
fn a_java_test_that_needs_junit_is_left_out() {
    let lab = JAVA.lab();
    lab.edit("ada/Sum.java", "\"ok\"", "Words.OK")
        .write(
            "ada/Words.java",
            "class Words { static String OK = \"ok\"; }",
        )
        .write(
            "ada/SumTest.java",
            "import org.junit.Test;\nclass SumTest { Sum sum; }",
        );

    has(&lab.passes(), &["left out SumTest.java, which"]);
}

#[test]
fn a_c_test_with_its_own_main_is_left_out_but_two_versions_of_a_function_are_not() {
    let lab = C.lab();
    lab.edit("ada/Sum.c", "\"ok\"", "word()")
        .edit("ada/Sum.c", "int main", "char *word(void);\nint main")
        .write("ada/word.c", "char *word(void) { return \"ok\"; }")
        .write(
            "ada/test_sum.c",
            "#include \"word.c\"\nint main(void) { return !word(); }",
        )
        .write("ada/scratch.c", "int unfinished(");
    has(&lab.passes(), &["left out scratch.c and test_sum.c, which"]);

    lab.write("ada/word_old.c", "char *word(void) { return \"no\"; }");
    assert_eq!(statuses(&lab.grade()), ["build-failed"]);
}

#[test]
fn the_courses_main_is_never_left_out() {
    let lab = C.lab();
    lab.edit("spec/spec.toml", "files =", "provided = 'given'\nfiles =")
        .write(
            "spec/given/driver.c",
            "int sum(void); int main(void) { return sum(); }",
        );

    assert_eq!(statuses(&lab.grade()), ["build-failed"]);
}

#[test_with::executable(javac)]
#[test]
fn an_eclipse_project_is_built_without_its_module_descriptor() {
    let main = format!("package lab;\n{}", JAVA.right.replace("NAME", "Main"));
    for glob in ["*.java", "**/*.java"] {
        let keys = format!("files = ['{glob}']\nprograms.p.sources = ['{glob}']");
        let lab = Lab::with_language("java", &keys, &output_test("a", PRINTS_OK));
        lab.write(
            "ada/src/module-info.java",
            "module lab { requires org.junit.jupiter.api; }",
        )
        .write("ada/src/lab/package-info.java", "package lab;")
        .write("ada/src/lab/Main.java", &main);

        lab.passes();
    }
}

#[test_with::executable(python3)]
#[test]
fn of_many_scripts_one_that_reads_input_is_tried_and_an_untried_one_withholds() {
    let lab = PYTHON.lab();
    for number in 0..7 {
        PYTHON.add(&lab, &format!("Ex{number}"), PYTHON.hello);
    }
    lab.run("grade spec ada")
        .exits(3)
        .says(&["could start at more files than are tried"]);

    lab.write("ada/Sum.py", "import sys\nsys.stdin.read()\nprint('ok')\n");
    has(&lab.passes(), &["started at Sum.py"]);
}

#[test_with::executable(python3)]
#[test]
fn a_file_named_as_a_test_is_the_start_if_it_reads_input_or_no_other_does_anything() {
    let lab = PYTHON.lab();
    lab.write("ada/Sum.py", "WORD = 'ok'\n")
        .write("ada/test.py", "import Sum\nprint(Sum.WORD)\n");
    has(&lab.passes(), &["started at test.py"]);

    lab.write("ada/Sum.py", "WORD = 'ok'\nprint(end='')\n")
        .edit(
            "ada/test.py",
            "print",
            "import sys\nsys.stdin.read()\nprint",
        );
    has(&lab.passes(), &["started at test.py"]);
}

#[test_with::executable(python3)]
#[test]
fn a_module_is_used_if_a_name_that_it_imports_is_taken_from_it() {
    for import in ["from core import WORD", "from core import *"] {
        let lab = PYTHON.lab();
        lab.write("ada/Sum.py", "import calendar\nprint(calendar.WORD)\n")
            .write("ada/calendar.py", import)
            .write("ada/core.py", "WORD = 'ok'\n");
        assert_eq!(lab.passes(), "");
    }
}

#[test_with::executable(javac)]
#[test]
fn an_old_copy_of_a_java_class_is_left_out() {
    let lab = JAVA.lab();
    lab.write("ada/SumOld.java", JAVA.hello.replace("NAME", "Sum"));
    has(&lab.passes(), &["works better than SumOld.java"]);
}

#[test]
fn a_global_is_not_used_by_a_local_of_its_name() {
    let lab = C.lab();
    lab.edit("ada/Sum.c", "puts", "int count = 0; puts")
        .write("ada/scratch.c", "int count;\nask about this");
    has(&lab.passes(), &["left out scratch.c"]);
}

#[test]
fn an_undeclared_operator_is_not_used_and_a_globals_initialiser_is() {
    let keys = "files = ['*.cpp']\nprograms.p.sources = ['*.cpp']";
    let lab = Lab::with_language("cpp", keys, &output_test("a", PRINTS_OK));
    lab.write(
        "ada/main.cpp",
        "#include <stdio.h>\nchar const *word = \"no\";\nint main() { puts(word); }",
    )
    .write(
        "ada/setup.cpp",
        "extern char const *word;\nstatic bool is_set = (word = \"ok\");",
    )
    .write(
        "ada/checks.cpp",
        "#include <absent.h>\nstruct P {};\nbool operator==(P, P) { return true; }",
    );
    has(&lab.passes(), &["left out checks.cpp, which"]);
}
