//! Student code and the course's do not get in each other's way, whatever names they use.

use crate::harness::*;

const TWICE: &str = "[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'sequence'\n\
    program = 'p'\ncases = [{ steps = ['twice 2 -> 4', 'twice -30 -> -60'] }]\n";

const C_PROBE: &str = "#include \"own.h\"\n#include \"fairmark.h\"\nint main(void) {\n\
    while (fm_next()) if (fm_is(\"twice\")) fm_say_number(twice(fm_number(1))); }\n";

const OWN: &str = "#include \"own.h\"\nlong twice(long n) { return 2 * n; }\n";

fn c_lab(language: &str, probe: &str, more: &str) -> Lab {
    let keys = format!(
        "files = ['own.h', 'own.{language}']\nprobes = 'probes'\n\
         programs.p.sources = ['probe.{language}', 'own.{language}']"
    );
    let lab = Lab::with_language(language, &keys, &format!("{TWICE}{more}"));
    lab.write(&format!("spec/probes/probe.{language}"), probe)
        .write("ada/own.h", "long twice(long n);\n");
    lab
}

#[test]
fn no_function_or_global_of_a_students_breaks_the_c_helper() {
    let free =
        "int read(void) { return 7; }\nint write, fm_word;\nint fm_next(int n) { return n; }";
    let reserved = "int strlen(void) { return 99; }\nint strtol, strchr, _exit;";

    for (language, globals, more) in [
        ("c", free, ""),
        ("c", free, "sanitize = true"),
        ("c", reserved, ""),
        ("c", "int mmap, sysconf, getrlimit;", "sanitize = true"),
        ("cpp", "int mmap, sysconf, getrlimit;", "sanitize = true"),
        ("cpp", "int read, write, fm_say;", ""),
        ("cpp", "int read, write, fm_say;", "sanitize = true"),
    ] {
        let lab = c_lab(language, C_PROBE, more);
        lab.write(&format!("ada/own.{language}"), format!("{OWN}{globals}"));
        assert_eq!(lab.passes(), "");
    }
}

#[test]
fn a_headers_macros_and_types_stay_out_of_the_probe() {
    let probe = "#include \"own.h\"\n#include \"fairmark.h\"\nnamespace probe { long last; }\n\
        static long state(long size) { return probe::last = twice(size) * SCALE; }\n\
        int main() { fairmark::Slots<long> slots; slots.clear();\n\
        while (fm_next()) if (fm_is(\"twice\")) fm_say_number(state(fm_number(1))); }\n";
    let lab = c_lab("cpp", probe, "");
    lab.write("ada/own.cpp", OWN);

    for own in [
        "#define T true",
        "typedef char state;",
        "#define size 3\n#define clear 0\n#define i 1\n#define count(x) x\nenum { probe };",
        "struct fairmark {}; int fm_is(int);",
    ] {
        let header = format!("#pragma once\n#define SCALE 1\n{own}\nlong twice(long n);\n");
        assert_eq!(lab.write("ada/own.h", header).passes(), "", "{own}");
    }
}

#[test]
fn the_virtuoso_probes_take_a_header_with_any_names() {
    let lab = Lab::new();
    let own = "#define T true\ntypedef char state;\ntypedef int probe;\nclass BoardState {";
    lab.copy("submissions/virtuoso/map-memo", "ada").edit(
        "ada/BoardState.h",
        "class BoardState {",
        own,
    );

    let cache = env!("CARGO_TARGET_TMPDIR");
    lab.run(&format!(
        "grade ROOT/specs/virtuoso ada --test pub2 --cache-dir {cache}"
    ))
    .exits(0)
    .says(&["15/15"]);
}

#[test]
fn a_students_own_function_cannot_stand_in_for_one_that_the_probe_offers() {
    let probe = format!("{C_PROBE}void tick(void) {{ fm_count(\"ticks\", 1); }}\n");
    let lab = c_lab("c", &probe, "");

    for own in [
        "void tick(void) {}",
        "void fm_count(char const *name, long by) {}",
    ] {
        lab.write("ada/own.c", format!("{OWN}{own}"));
        has(feedback(&lab.grade(), 0), &["is defined twice"]);
    }
}

#[test]
fn sources_whose_names_differ_only_in_signs_each_have_an_object() {
    let keys = "files = ['**/*.c']\nprograms.p.sources = ['**/*.c']";
    let lab = Lab::with_language("c", keys, &output_test("a", "stdout = '6'"));
    let main = "int a(void), b(void), c(void); printf(\"%d\", a() + b() + c());";
    lab.write("ada/main.c", c_main(main))
        .write("ada/list/io.c", "int a(void) { return 1; }")
        .write("ada/list-io.c", "int b(void) { return 2; }")
        .write("ada/list+io.c", "int c(void) { return 3; }");

    assert_eq!(lab.passes(), "");
}

fn python_lab(files: &str, probe: &str) -> Lab {
    let keys = format!(
        "files = ['{files}']\nprobes = 'probes'\nprograms.p.sources = ['probe.py', '{files}']"
    );
    let lab = Lab::with_language("python", &keys, TWICE);
    let serve = "fairmark.serve({'twice': lambda n: own.twice(int(n))})\n";
    lab.write(
        "spec/probes/probe.py",
        format!("{probe}\nimport fairmark, own\n{serve}"),
    )
    .write("ada/own.py", "def twice(n): return 2 * n\n");
    lab
}

/// The Python on PATH may have loaded more of its library at its start than the system's has.
#[track_caller]
fn passes_on_each_python(lab: &Lab) -> String {
    let mut command = lab.command("grade spec ada --fail-under 1");
    Outcome::of(command.env("PATH", "/usr/bin:/bin")).exits(0);
    lab.passes()
}

#[test_with::executable("/usr/bin/python3")]
#[test]
fn an_unused_file_does_not_hide_a_module_of_pythons_library() {
    let lab = python_lab("*.py", "import json\nfrom typing import Any");
    lab.write("ada/operator.py", "def calculate(a, b): return a + b\n")
        .write("ada/typing.py", "print('the quick brown fox')\n")
        .edit("ada/own.py", "def", "import collections\ndef");

    has(
        &passes_on_each_python(&lab),
        &["left out operator.py", "left out typing.py"],
    );
}

#[test_with::executable("/usr/bin/python3")]
#[test]
fn a_module_with_a_librarys_name_that_is_used_is_the_students() {
    let lab = python_lab("*.py", "");
    lab.write("ada/statistics.py", "def double(n): return 2 * n\n")
        .write(
            "ada/own.py",
            "import statistics as s\ndef twice(n): return s.double(n)\n",
        );

    assert_eq!(passes_on_each_python(&lab), "");
}

#[test_with::executable(python3)]
#[test]
fn the_courses_python_module_wins_over_a_students_package() {
    let lab = python_lab("**/*.py", "import tick\nassert tick.WHOSE == 'course'");
    lab.edit(
        "spec/spec.toml",
        "probes = ",
        "provided = 'given'\nprobes = ",
    )
    .write("spec/given/tick.py", "WHOSE = 'course'\n")
    .write("ada/tick/__init__.py", "WHOSE = 'student'\n")
    .write("ada/fairmark/__init__.py", "");

    has(
        &lab.passes(),
        &["left out tick/__init__.py, which would hide the course's tick.py"],
    );
}

#[test]
fn the_courses_rust_module_wins_over_a_students_folder() {
    let keys = "files = ['**/*.rs']\nprovided = 'given'\nprograms.p.sources = ['main.rs']";
    let lab = Lab::with_language("rust", keys, &output_test("a", "stdout = '1'"));
    lab.write("spec/given/tick.rs", "pub const WHOSE: u8 = 1;")
        .write("ada/tick/mod.rs", "pub const WHOSE: u8 = 2;")
        .write(
            "ada/main.rs",
            "mod tick; fn main() { print!(\"{}\", tick::WHOSE) }",
        );

    has(&lab.passes(), &["left out tick/mod.rs"]);
}

#[test_with::executable(javac)]
#[test]
fn the_courses_java_class_wins_over_a_copy_in_another_folder() {
    let keys = "files = ['**/*.java']\nprovided = 'given'\nprograms.p.sources = ['**/*.java']";
    let lab = Lab::with_language("java", keys, &output_test("a", "stdout = '1'"));
    let main = "public static void main(String[] a) { System.out.print(Tick.whose); }";
    lab.write(
        "spec/given/Tick.java",
        "class Tick { static int whose = 1; }",
    )
    .write("ada/lib/Tick.java", "class Tick { static int whose = 2; }")
    .write("ada/Main.java", format!("class Main {{ {main} }}"));

    has(&lab.passes(), &["left out lib/Tick.java"]);
}

#[test]
fn a_dot_file_of_the_courses_is_provided_and_litter_is_not() {
    let keys = "files = ['p.sh']\nprovided = 'given'\nstarter = 'starter'\n\
        programs.p = { build = 'cp .cargo/config.toml seen', run = ['sh', 'p.sh'] }";
    let lab = Lab::with_language("sh", keys, &output_test("a", "stdout = 'aa'"));
    lab.write("spec/given/.cargo/config.toml", "a")
        .write("spec/given/.git/config", "")
        .write("spec/given/.DS_Store", "")
        .write("spec/starter/.gitignore", "")
        .write("spec/starter/p.sh", "")
        .write("ada/p.sh", "cat seen .cargo/config.toml");
    lab.passes();

    lab.run("pack spec --for student --out home").exits(0);
    let names = [".cargo/config.toml", ".git", ".DS_Store"];
    assert_eq!(
        names.map(|it| lab.path("home").join(it).exists()),
        [true, false, false]
    );
}

#[test]
fn the_author_is_told_of_each_dot_file_that_students_get() {
    let keys = "files = ['p.sh']\nprovided = 'given'\nprograms.p.run = ['sh', 'p.sh']\n\
        # Students need .settings";
    let lab = Lab::with_language("sh", keys, &output_test("a", "stdout = ''"));
    for name in [".env", ".settings", ".p.sh.un~", ".p.sh.swo"] {
        lab.write(&format!("spec/given/{name}"), "");
    }

    let packed = lab.run("pack spec --for student --out home").exits(0);
    has(&packed.stderr, &["students get the dot-file .env"]);
    assert_eq!(packed.stderr.matches("dot-file").count(), 1);
    assert!(!lab.path("home/.p.sh.un~").exists());
}
