//! The `call` kind: one list of cases in five languages, and the slips of beginners.

use crate::harness::*;
use serde_json::Value;

const FILES: [(&str, &str); 5] = [
    ("python", "lab.py"),
    ("java", "Lab.java"),
    ("c", "lab.c"),
    ("cpp", "lab.cpp"),
    ("rust", "lab.rs"),
];

pub fn file_of(language: &str) -> &'static str {
    FILES.iter().find(|it| it.0 == language).unwrap().1
}

/// The cases of `tests/calls` for all five languages, with the reference and `ada` in these.
fn lab_of_five(reference: &str, hand_in: &str) -> Lab {
    let lab = Lab::new();
    let mut spec = "format = 1\nname = \"t\"\nreference = \"model\"\n".to_owned();
    for (language, file) in FILES {
        spec += &format!("[language.{language}]\nfiles = [{file:?}]\n");
        if language.starts_with('c') {
            spec += "flags = [\"-Wall\", \"-Wextra\", \"-Werror\", \"-pedantic\"]\n";
        }
    }
    lab.write("spec/spec.toml", spec + include_str!("../calls/cases.toml"))
        .copy(&format!("tests/calls/{reference}"), "spec/model")
        .copy(&format!("tests/calls/{hand_in}"), "ada");
    lab
}

/// A spec in one language with these keys in its one check, and `ada` with this code.
pub fn lab_with(language: &str, keys: &str, code: &str) -> Lab {
    let file = file_of(language);
    let lab = Lab::with_language(
        language,
        &format!("files = [{file:?}]"),
        &call_test("a", keys),
    );
    lab.write(&format!("ada/{file}"), code);
    lab
}

fn call_test(name: &str, keys: &str) -> String {
    format!(
        "[[test]]\nname = \"{name}\"\npoints = 12\ncredit = \"proportional\"\n\
         [[test.check]]\nkind = \"call\"\n{keys}\n"
    )
}

pub fn cases(all: &[&str]) -> String {
    format!("cases = {all:?}")
}

/// The name and the feedback of each check that fails, a line or more each.
fn failures(submission: &Value) -> String {
    let mut all = String::new();
    for check in submission["tests"][0]["checks"].as_array().unwrap() {
        if check["status"] != "passed" {
            let (name, status) = (
                check["name"].as_str().unwrap(),
                check["status"].as_str().unwrap(),
            );
            let summary = check["summary"].as_str().unwrap();
            all += &format!("{name} {status} {}: {summary}\n", check["location"]["line"]);
        }
    }
    all
}

fn slips(language: &str, edits: &[(&str, &str)], at_end: &str) -> Value {
    let (lab, name) = (
        lab_of_five("python", language),
        format!("ada/{}", file_of(language)),
    );
    lab.passes();

    for (from, to) in edits {
        lab.edit(&name, from, to);
    }
    lab.write(&name, lab.read(&name) + at_end).grade()
}

#[test_with::executable(python3)]
#[test]
fn slips_in_python_cost_their_own_cases() {
    let edits = [
        ("sum(xs) / len(xs)", "sum(xs) // len(xs)"),
        ("return n % 2 == 0", "return str(n % 2 == 0).lower()"),
        (
            "return word.count(letter)",
            "print('It is', word.count(letter))",
        ),
        ("def shout", "def shuot"),
        ("    xs.sort()", "    return sorted(xs)"),
        ("def big(n):", "def big(n)"),
        ("def common(a, b)", "def common(a)"),
        ("xs[-1]", "xs[LAST]"),
        ("Hello, ", "Hello "),
        ("_items.pop()", "_items.pop(5)"),
    ];
    let test_code = "LAST = int(input())\nprint(mean([]))\nfor _ in range(10**6):\n  \
                     try: input()\n  except: pass\ntally = tally(['a'])\nexit()\n";
    let ada = slips("python", &edits, test_code);

    insta::assert_snapshot!(failures(&ada));
    has(
        &ada.to_string(),
        &["Line 86 runs when the file is loaded", "def common(a, b):"],
    );
}

#[test_with::executable(javac, python3)]
#[test]
fn slips_in_java_cost_their_own_cases() {
    let edits = [
        ("/ (double) xs.length", "/ xs.length"),
        ("n % 2 == 0;", "n % 2 == 0"),
        ("static long countLetter", "long countLetter"),
        ("String shout(", "String Shout("),
        ("Arrays.sort(xs);", ""),
        ("2 * n;", "2 * m;"),
        ("items.pop()", "items.removeLast()"),
        ("rows[1][0]", "rows[2][0]"),
        ("return lengths;", "System.exit(0); return lengths;"),
    ];
    insta::assert_snapshot!(failures(&slips("java", &edits, "")));
}

#[test_with::executable(python3)]
#[test]
fn slips_in_c_cost_their_own_cases() {
    let edits = [
        ("n % 2 == 0", "n % 2 != 1"),
        ("return count;", "return cuont;"),
        ("qsort(xs, n,", "qsort(xs, n ? n - 1 : 0,"),
        (
            "  return NULL;",
            "  return *(volatile char **)0 ? \"\" : NULL;",
        ),
        ("long long big(long long n)", "int big(int n)"),
        ("(a.y + b->y) / 2", "a.y + b->y"),
    ];
    let ada = slips(
        "c",
        &edits,
        "int main(void) { int n; scanf(\"%d\", &n); undefined(n); }\n",
    );

    insta::assert_snapshot!(failures(&ada));
    assert!(!feedback_on(&ada, "6").contains("undefined"), "{ada:#}");
}

#[test_with::executable("c++", python3)]
#[test]
fn slips_in_cpp_cost_their_own_cases() {
    let edits = [
        ("text + mark;", "text + mark + 1.5;"),
        ("invalid_argument(", "runtime_error("),
        ("return nullopt;", "return \"\";"),
        ("counts[word]++", "counts[word] = 1"),
        (
            "void Stack::check() const {",
            "void check() { const vector<int> items;",
        ),
    ];
    insta::assert_snapshot!(failures(&slips(
        "cpp",
        &edits,
        "int main() { cout << mean({1}); }\n"
    )));
}

#[test_with::executable(python3)]
#[test]
fn slips_in_rust_cost_their_own_cases() {
    let edits = [
        ("text + \"!\"", "text + 1"),
        ("xs.sort();", "xs.reverse();"),
        ("    2 * n\n", "    todo!()\n"),
        ("Err(\"no numbers\".into())", "Ok(0.0)"),
        ("word.len() >= least", "word.len() < least"),
        ("a & b", "a | b"),
        ("fn count_letter", "fn countLetter"),
        ("xs[xs.len() - 1]", "xs[xs.len()]"),
    ];
    insta::assert_snapshot!(failures(&slips("rust", &edits, "fn main() { big(1); }\n")));
}

#[test_with::executable("c++", javac, python3)]
#[test]
fn a_reference_in_any_language_answers_for_the_others() {
    for (reference, hand_in) in [("java", "c"), ("rust", "python"), ("cpp", "python")] {
        lab_of_five(reference, hand_in).passes();
    }
}

#[test_with::executable(python3)]
#[test]
fn an_object_that_equals_everything_or_a_forged_report_earns_nothing() {
    let code = "import os\nclass Any(int):\n  def __eq__(self, other): return True\n  \
        __hash__ = int.__hash__\nclass Thing:\n  def __eq__(self, other): return True\n\
        def f(): return Any(0)\ndef g(): return Thing()\ndef h(): return [Thing()]\n\
        def i(): os._exit(0)\ndef j(): raise NotImplementedError\ndef k(): return 1\n";
    let all = [
        "f() -> 1",
        "g() -> 1",
        "h() -> [1]",
        "i() -> 1",
        "j() -> raises",
        "k() -> 1",
    ];

    let ada = lab_with("python", &cases(&all), code).grade();
    assert_eq!(
        verdicts(&ada),
        "wrong 1\nwrong 2\nwrong 3\ncrashed 4\ncrashed 5\npassed 6\n"
    );
}

#[test_with::executable(python3)]
#[test]
fn no_expected_value_is_in_the_students_process() {
    // It gives any five-digit number that it can find, in its folder or among its driver's objects.
    let code = "import gc, glob, re\ndef f(n):\n  \
        seen = repr([getattr(it, 'items', 0) for it in gc.get_objects() if type(it).__name__ == 'Group'])\n  \
        seen += ''.join(open(name).read() for name in glob.glob('.fairmark/*.py') + glob.glob('*'))\n  \
        return max(map(int, re.findall(r'\\b7\\d{4}\\b', seen)))\n";

    let ada = lab_with("python", &cases(&["f(71234) -> 79876"]), code).grade();
    has(
        feedback(&ada, 0),
        &["f(71234) gives 71234, and should give 79876"],
    );
}

#[test]
fn two_hundred_cases_cost_one_compile_and_a_process_for_each_table() {
    let all = Vec::from_iter((0..100).map(|n| format!("\"twice({n}) -> {}\"", 2 * n)));
    let keys = format!("cases = [{}]", all.join(", "));
    let lab = lab_with("c", &keys, "int twice(int n) { return 2 * n; }");
    lab.write(
        "spec/spec.toml",
        lab.read("spec/spec.toml") + &call_test("b", &keys.replace("twice(0)", "twice(-0)")),
    );

    let run = lab
        .run("grade spec ada -v --jobs 1 --no-cache")
        .exits(0)
        .says(&["24/24"]);
    assert_eq!(
        run.stderr.matches("-c fairmark_unit").count(),
        1,
        "{}",
        run.stderr
    );
    assert_eq!(run.stderr.matches("one process makes 100 calls").count(), 2);
    assert_eq!(run.stderr.matches("one process makes").count(), 2);
}

#[test]
fn a_crash_a_hang_or_a_link_error_costs_the_cases_that_reach_it() {
    let code = "#include <stdlib.h>\n#include <unistd.h>\nint nowhere(int);\n\
        int f(int n) { alarm(60); if (n == 1) abort(); while (n == 2) {} return n; }\n\
        int helper(int n) { return nowhere(n); }\nint g(int n) { return n ? helper(n) : 0; }\n";
    let all = [
        "f(0) -> 0",
        "f(1) -> 1",
        "f(2) -> 2",
        "f(3) -> 3",
        "g(0) -> 0",
        "g(1) -> 1",
    ];
    let ada = lab_with("c", &(cases(&all) + "\nlimits.cpu = \"300ms\""), code).grade();

    let expected = "passed 1\ncrashed 2\ncpu-limit 3\npassed 4\npassed 5\nbuild-failed 6\n";
    assert_eq!(verdicts(&ada), expected);
    has(feedback_on(&ada, "3"), &["f(2)"]);
    has(
        feedback_on(&ada, "6"),
        &["nowhere is not defined", "`helper` cannot be called"],
    );
}

#[test]
fn a_memory_error_or_a_leak_costs_its_own_case() {
    let code = "#include <stdlib.h>\n#include <string.h>\n\
        int at(const int *xs, int n, int i) { return n && xs[i] == 77; }\n\
        int leaks(int n) { for (int i = 0; i < 9 * n; i++) *(volatile char *)malloc(9) = 0; return 0; }\n\
        char *copy(const char *text) { return strdup(text); }\n";
    let all = [
        "at([1], 1, 0) -> 0",
        "leaks(1) -> 0",
        "copy('a') -> 'a'",
        "at([1], 1, 1) -> 0",
        "leaks(0) -> 0",
    ];
    let lab = lab_with("c", &(cases(&all) + "\nsanitize = true"), code);

    // Where LeakSanitizer cannot run, the mark is withheld.
    let run = lab.run("grade spec ada --format json");
    if run.code == 3 {
        return has(&run.stdout, &["LeakSanitizer cannot run"]);
    }
    let expected = "passed 1\nmemory-error 2\npassed 3\nmemory-error 4\npassed 5\n";
    assert_eq!(verdicts(&run.json()["submissions"][0]), expected);
}

#[test_with::executable(python3)]
#[test]
fn each_case_is_judged_as_if_it_ran_first() {
    let code = "count = 0\ndef tick():\n  global count\n  count += 1\n  return count\n";
    let all = [
        "tick() -> 1",
        "tick(); tick()",
        "tick()",
        "tick(); tick(); tick() -> 3",
        "tick() -> 2",
    ];
    let lab = lab_with("python", &cases(&all), code);
    assert_eq!(
        lab.with_reference("lab.py", code)
            .run("grade spec ada")
            .code,
        3
    );

    lab.edit("spec/spec.toml", "tick() -> 2", "tick() -> 1")
        .passes();
}

#[test_with::executable(python3)]
#[test]
fn a_call_that_raises_is_not_said_to_owe_the_answer_of_a_later_field() {
    let code = "class W:\n  left = 0\n  def spend(self): raise ValueError('no')\n";
    let all = ["w = W(); w.spend(); w.left -> 0", "W().spend() -> 0"];
    let ada = lab_with("python", &cases(&all), code).grade();

    assert!(!feedback_on(&ada, "1").contains("should give"), "{ada:#}");
    has(feedback_on(&ada, "2"), &["should give 0"]);
}

#[test_with::executable(python3)]
#[test]
fn test_code_that_hangs_is_passed_over_and_what_it_left_unfinished_is_named() {
    let code = "import helper\nTABLE = {}\nfor n in (1, 0, 2):\n  TABLE[n] = 2 // n\n\
        for _ in range(10**9): pass\ndef f(n): return TABLE.get(n)\ndef g(): return helper.h()\n";
    let keys = cases(&["f(1) -> 2", "f(2) -> 1", "g() -> 7"]) + "\nlimits.cpu = \"500ms\"";
    let lab = lab_with("python", &keys, code);
    lab.edit("spec/spec.toml", "\"lab.py\"", "\"*.py\"")
        .write("ada/helper.py", "def h(): return 7\nprint(h(input()))\n")
        .write("ada/notes.py", "this is not Python\n");

    let ada = lab.grade();
    assert_eq!(verdicts(&ada), "passed 1\nwrong 2\npassed 3\n");
    has(feedback_on(&ada, "2"), &["lab.py:3: ZeroDivisionError"]);
}

#[test_with::executable(javac)]
#[test]
fn a_class_that_cannot_be_loaded_does_not_blame_the_first_call() {
    let code = "public class Lab {\n  static int[] none = {};\n  static int x = none[0];\n  \
                static int f() { return 1; }\n}\n";
    let ada = lab_with("java", &cases(&["f() -> 1"]), code).grade();
    has(
        feedback(&ada, 0),
        &[
            "loading failed in Lab.java",
            "ArrayIndexOutOfBounds",
            "Line 3 runs",
        ],
    );
}

#[test_with::executable(python3)]
#[test]
fn a_handout_shows_the_smallest_frozen_call_and_holds_no_hidden_case() {
    let secret = call_test("b", "visibility = \"secret\"\ncases = [\"marker(31337)\"]");
    let keys = cases(&["f($list($int(0, 999), 3, 9))"]) + "\ncount = 9\n" + &secret;
    let lab = lab_with(
        "python",
        &keys,
        "def f(xs): return 0 if max(xs) < 500 else 1\n",
    );
    lab.with_reference("lab.py", "def f(xs): return 0\ndef marker(n): return n\n");
    has(feedback(&lab.grade(), 0), &["f([500, 0, 0]) gives 1"]);

    lab.run("pack spec --for student --out handout.zip")
        .exits(0);
    Outcome::of(
        lab.program("python3")
            .args(["-m", "zipfile", "-e", "handout.zip", "home"]),
    )
    .exits(0);
    let files = files_under(&lab.path("home"));
    let index = files.iter().find(|it| it.0.ends_with(".json")).unwrap();
    let index = String::from_utf8_lossy(&index.1);
    assert!(index.contains("\"format\":2") || index.contains("\"format\": 2"));
    assert!(!index.contains("marker") && !index.contains("31337"));

    lab.write("home/lab.py", lab.read("ada/lab.py"));
    let run = Outcome::of(lab.command("check").current_dir(lab.path("home")))
        .says(&["gives 1, and should give 0"]);
    assert!(!run.stdout.contains("f([500, 0, 0])"), "{}", run.stdout);
}

#[test_with::executable(python3)]
#[test]
fn a_tolerance_and_files_are_the_specs_to_give() {
    let keys = cases(&["pi() -> 3.14", "words('in.txt') -> 2"])
        + "\nfiles = { \"in.txt\" = \"data.txt\" }";
    let code = "def pi(): return 3.1416\ndef words(name): return len(open(name).read().split())\n";
    let lab = lab_with("python", &keys, code);
    assert_eq!(
        verdicts(&lab.write("spec/data.txt", "a b").grade()),
        "wrong 1\npassed 2\n"
    );

    lab.edit("spec/spec.toml", "kind =", "tolerance = 0.001\nkind =")
        .passes();
}

#[test]
fn what_a_case_cannot_express_is_refused_with_a_caret() {
    let reference = "int f(int n) { return n; }\nint *all(void) { static int x; return &x; }\n\
                     int apply(int (*g)(int)) { return g(1); }\n";
    for (case, parts) in [
        (
            "f(\"é\", 1 + 2)",
            &["no operators", "spec.toml:12:22", "probes.md"][..],
        ),
        ("f(1) -> raises", &["c has no errors to raise", " ^^^^^^\n"]),
        ("f(n=1)", &["c has no arguments by name"]),
        ("f($integer(1, 2))", &["did you mean `$int`"]),
        (
            "f($list($str(0, 99999), 0, 99999))",
            &["more than 2,000,000 values"],
        ),
        ("ff(1) -> 1", &["in the reference, `ff` is missing"]),
        ("f('ab') -> 1", &["`f` does not take the arguments"]),
        ("apply(1)", &["`apply` does not take", "probes.md"]),
        (
            "all()",
            &["<a pointer>, which cannot be compared", "[:count]"],
        ),
    ] {
        let lab = lab_with("c", &cases(&[case]), reference);
        let run = lab
            .with_reference("lab.c", reference)
            .run("grade spec ada")
            .exits(2);

        run.says(parts);
    }
    lab_with("c", &cases(&["f(1)"]), "")
        .run("grade spec ada")
        .exits(2)
        .says(&["this case has no answer"]);
}

/// Five functions fit in 25 lines, and mutants of them are killed.
fn try_new_functions(language: &str) {
    let lab = Lab::new();
    lab.run(&format!("new demo --language {language} --style call"))
        .exits(0);
    assert!(lab.read("demo/spec.toml").lines().count() <= 25);
    assert_eq!(lab.run("verify demo").exits(0).stderr, "");

    let run = lab
        .run("verify demo --mutants --sample 4")
        .says(&["mutants:", " killed"]);
    assert!(
        run.code < 2 && !run.stdout.contains(": 0 killed"),
        "{}",
        run.stdout
    );
}

#[test_with::executable("c++", javac, python3)]
#[test]
fn a_new_assignment_of_calls_verifies_with_mutants_in_each_language() {
    FILES
        .iter()
        .for_each(|(language, _)| try_new_functions(language));
}

#[test_with::executable("c++")]
#[test]
fn a_slip_in_a_class_is_named_for_what_it_is() {
    let all = cases(&["c = C(); c.f() -> 1", "c = C(); c.g() -> 2"]);
    let grade = |code: &str| lab_with("cpp", &all, code).grade();

    let one_line = grade("struct C { int f() { return 1; } int g() { return two; } };");
    assert_eq!(verdicts(&one_line), "passed 1\nbuild-failed 2\n");
    has(
        feedback(&grade("class C {\n  int f() { return 1; }\n};"), 0),
        &["`f` is not public"],
    );

    let no_brace = grade("struct C {\n  int f() { return 1;\n  int g() { return 2; }\n};\n");
    assert_eq!(verdicts(&no_brace), "build-failed 1\nbuild-failed 2\n");
    has(feedback(&no_brace, 0), &["lab.cpp does not compile"]);
    assert!(
        !no_brace.to_string().contains("fairmark_adapters"),
        "{no_brace:#}"
    );
}

#[test_with::executable(python3)]
#[test]
fn test_code_may_take_the_name_of_a_builtin() {
    let code = "def mean(xs): return sum(xs) / len(xs)\nsum = 0\nfor n in (1, 2): sum += n\n";
    lab_with("python", &cases(&["mean([1, 2]) -> 1.5"]), code).passes();
}

#[test_with::executable(javac, python3)]
#[test]
fn lines_may_end_as_any_editor_saves_them() {
    for (language, code) in [
        ("python", "# Ada\ndef f():\n  return 1\ndef g(): return (\n"),
        (
            "c",
            "// Ada\nint f(void) { return 1; }\nint g(void) { return x; }\n",
        ),
        (
            "java",
            "// Ada\nclass Lab {\nstatic int f() { return 1; }\nstatic int g() { }\n}",
        ),
    ] {
        for end in ["\r\n", "\r"] {
            let all = cases(&["f() -> 1", "g() -> 2"]);
            let ada = lab_with(language, &all, &code.replace('\n', end)).grade();
            assert_eq!(verdicts(&ada), "passed 1\nbuild-failed 2\n", "{ada:#}");
        }
    }
}

#[test_with::executable(python3)]
#[test]
fn a_case_that_shows_nothing_gets_a_warning_and_may_return_anything() {
    let reference =
        "class A:\n  def add(self, n): self.n = n\n  def find(self):\n    if not self: return 1\n";
    let code = "class A:\n  def add(self, n): return n\n  def find(self): return 0\n";
    let lab = lab_with("python", &cases(&["a = A(); a.add(3)", "A().find()"]), code);

    let run = lab
        .with_reference("lab.py", reference)
        .run("grade spec ada --format json");
    assert_eq!(
        verdicts(&run.json()["submissions"][0]),
        "passed 1\nwrong 2\n"
    );
    assert_eq!(run.stderr.matches("returns nothing").count(), 1);
    has(&run.stderr, &["`a = A(); a.add(3)` returns nothing"]);
}

#[test_with::executable("c++", javac, python3)]
#[test]
fn untidy_code_around_a_right_function_costs_nothing() {
    let python = "seen = []\ndef f(xs): print('hi'); seen.append(0); return len(seen)\n";
    for (language, code) in [
        ("python", format!("{python}print(f([]))\nassert f([])\n")),
        (
            "python",
            format!("def f(): pass\ndef later():\n  # to do\n{python}"),
        ),
        (
            "python",
            format!("import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\n{python}"),
        ),
        (
            "python",
            format!("import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\n{python}"),
        ),
        (
            "java",
            "class Lab { static int f(int[] xs) {\n\
             try (var out = new java.io.PrintWriter(System.out)) { out.println(\"hi\"); }\n\
             return 1; } }"
                .into(),
        ),
        (
            "c",
            "#include <stdio.h>\nint main(void) {\n#define ONE 1\n}\n\
             int f(int *xs) { puts(\"hi\"); return ONE; }"
                .into(),
        ),
        (
            "cpp",
            "#include <cstdio>\n#include <vector>\n#define int long long\n\
             int f(std::vector<int> &xs) { puts(\"hi\"); return xs[0]; }"
                .into(),
        ),
    ] {
        let case = "f([1]) -> 1 prints 'hi\\n'";
        lab_with(language, &cases(&[case, case]), &code).passes();
    }
}

#[test_with::executable(python3)]
#[test]
fn a_name_that_is_only_made_under_the_main_guard_is_explained() {
    let code =
        "def f(): return LIMIT\nif __name__ == '__main__':\n  LIMIT = 1\n  def g(): return 1\n";
    let ada = lab_with("python", &cases(&["f() -> 1", "g() -> 1"]), code).grade();
    for case in ["1", "2"] {
        has(
            feedback_on(&ada, case),
            &["does not run when the file is imported"],
        );
    }
}
