//! The `source` check: what breaks a rule, and what only looks as if it did.

use crate::harness::*;

/// Each edit of the starter passes, or fails with these words.
fn check(language: &str, file: &str, rules: &str, starter: &str, edits: &[(&str, &str, &str)]) {
    let lab = Lab::new();
    let head = format!(
        "format = 1\nname = \"t\"\n[language.{language}]\nfiles = [{file:?}]\n\
         starter = \"starter\"\n"
    );
    lab.write(
        "spec/spec.toml",
        format!(
            "{head}[[test]]\nname = \"a\"\npoints = 1\n\
        [[test.check]]\nkind = \"source\"\nsame_interface = true\n{rules}"
        ),
    );
    lab.write(&format!("spec/starter/{file}"), starter);
    for (from, to, words) in edits {
        let ada = lab
            .write(&format!("ada/{file}"), starter)
            .edit(&format!("ada/{file}"), from, to)
            .grade();
        assert_eq!(
            statuses(&ada),
            [if words.is_empty() { "passed" } else { "wrong" }],
            "{to}: {}",
            feedback(&ada, 0)
        );
        has(feedback(&ada, 0), &[words]);
    }
}

#[test]
fn a_type_of_the_cpp_library_is_the_same_with_or_without_std() {
    let starter = "class A { public: const std::string &name(std::size_t at); };\n\
        std::vector<std::string> names(A a);\n";
    let edits = [
        ("const std::string &", "string const &", ""),
        ("std::size_t", "size_t", ""),
        ("std::vector<std::string>", "vector<string>", ""),
        ("std::size_t", "other::size_t", "public"),
        ("std::vector", "std::list", "std::vector<std::string> names"),
    ];
    check("cpp", "a.h", "", starter, &edits);
}

#[test]
fn cpp() {
    let starter = "#ifndef A_H\n#define A_H\nclass A {\n\
        public:\n  A(unsigned int size);\n  A &operator=(A const &);\n  bool full() const;\n  \
        void set(int row, char c);\n  ~A();\nprivate:\n  // here\n};\n#endif\n";
    let edits = [
        (
            "// here",
            "/* #include <map> */ char const *s = \"#include <set> goto\";",
            "",
        ),
        ("class A", "#if 0\n#include <map>\n#endif\nclass A", ""),
        (
            "// here",
            "struct Row { int *at; }; typedef unsigned long Word; using Cell = char; enum Turn { \
             X }; Row r; Word *w; Cell c; Turn t; template <class T> T id(T); friend bool f(A &);",
            "",
        ),
        (
            "// here",
            "int a, b; int f() { a * b; return sizeof(a) + (a)-1; }",
            "",
        ),
        (
            "A(unsigned int size);",
            "inline A(const unsigned n) : a(n) { int local = 0; }",
            "",
        ),
        (
            "A &operator=(A const &);",
            "A& operator = (const A& that);",
            "",
        ),
        (
            "bool full() const;",
            "[[nodiscard]] bool full(void) const noexcept { return true; };",
            "",
        ),
        ("~A();", "~A() = default;", ""),
        (
            "A &operator=(A const &);",
            "auto operator=(A const &) -> A &;",
            "",
        ),
        (
            "bool full() const;",
            "auto full() const -> bool { return this->own; }",
            "",
        ),
        ("A(unsigned", "explicit A(unsigned", ""),
        ("int row", "signed row", ""),
        ("int row", "const signed int row", ""),
        ("class A", "class Graph;\nclass A", ""),
        ("// here", "friend class Graph; friend Other;", ""),
        (
            "bool full() const;",
            "auto full() const -> int;",
            "is changed",
        ),
        ("char c", "signed char c", "is changed"),
        ("// here", "class Graph *graph;", "the type Graph"),
        (
            "  // here\n};",
            "struct Own; Own *own; };\nstruct A::Own { int n; };",
            "",
        ),
        ("public:", "  int first;\npublic:", ""),
        (
            "class A",
            "#  include<vector>\nclass A",
            "vector may not be included",
        ),
        ("// here", "std::vector<int> cells;", "the type vector"),
        ("// here", "void f() { end: goto end; }", "`goto`"),
        ("// here", "public: int size;", "is added to A"),
        (
            "// here",
            "void f(int *a) { std :: sort(a, a); }",
            "`std::sort`",
        ),
        (
            "// here",
            "void sort() { sort(); } A(A &&) = delete; std::array<int, 2>::iterator at; using V = \
             std::array<int, 2>; V::iterator end;",
            "",
        ),
        ("// here", "void f(int *p) { delete p; }", "`delete`"),
        (
            "class A",
            "#include \"a.h\"\n#if 1\n#else\n#include <map>\n#endif\nclass A",
            "",
        ),
        ("class A", "#include <a>\nclass A", "a may not be included"),
        ("full() const", "full()", "is changed"),
        ("int row", "long row", "is changed"),
        ("A const &", "A &", "is changed"),
        ("  ~A();\n", "", "missing or changed"),
    ];
    check(
        "cpp",
        "a.h",
        "imports = []\ntypes = [\"std::array\"]\nforbid = [\"goto\", \"delete\", \"std::sort\"]",
        starter,
        &edits,
    );
}

#[test]
fn rust() {
    let starter = "pub struct A {}\nimpl A {\n    pub fn new(size: usize) -> Self { loop {} \
        }\n    // here\n}\n";
    let edits = [
        (
            "pub struct A {}",
            "use std::{cmp::Ordering as O, fmt::{self, Debug}}; use crate::b::B; pub struct A { \
             n: u8 } impl Default for A { fn default() -> A { loop {} } }",
            "",
        ),
        ("new(size: usize) -> Self", "new(mut n: usize,) -> A", ""),
        (
            "// here",
            "pub(crate) fn f() { \"unsafe\"; } /// unsafe\nfn g() {}",
            "",
        ),
        (
            "pub struct",
            "use std::{fmt, collections::HashMap};\npub struct",
            "std::collections::HashMap",
        ),
        ("loop {}", "std::fs::read(\"\")", "std::fs::read"),
        ("pub struct", "enum E { X } use E::*;\npub struct", ""),
        ("loop {}", "unsafe { loop {} }", "`unsafe`"),
        ("A {}", "A { pub n: u8 }", "is added to A"),
    ];
    check(
        "rust",
        "a.rs",
        "imports = [\"std::cmp\", \"std::fmt\"]\nforbid = [\"unsafe\"]",
        starter,
        &edits,
    );
}

#[test]
fn python_java_and_c() {
    let edits = [
        (
            "pass",
            "'import os'\n    def _own(self): import os.path as p",
            "",
        ),
        (
            "pass",
            "from collections import Counter",
            "collections.Counter",
        ),
        ("pass", "import a; from . import b", ""),
        ("pass", "import py", "py may not"),
        ("pass", "os.path.join(x) ** 2", "`**`"),
        ("pass", "x.sort(); x * x", "`x.sort`"),
        ("self, x", "self", "is changed"),
    ];
    check(
        "python",
        "a.py",
        "imports = [\"os.path\"]\nforbid = [\"**\", \"x.sort\"]",
        "class A:\n    def f(self, x):\n        pass\n",
        &edits,
    );
    let edits = [
        ("int x) {}", "final int y) { int z; } private int n;", ""),
        ("class", "import java.util.*; class", "java.util.*"),
        ("{} }", "{ String s; } }", "the type String"),
        ("{} }", "{ java.lang.Long n; } }", ""),
        ("class", "import static lab.A.f; class", ""),
        ("int x", "long x", "is changed"),
    ];
    check(
        "java",
        "A.java",
        "imports = [\"java.lang\"]\ntypes = [\"Long\"]",
        "class A { public void f(int x) {} }",
        &edits,
    );
    let edits = [
        (
            "int f(char *s);",
            "static int g(void);\nint f(char *text);",
            "",
        ),
        ("char *s", "char s", "missing or changed"),
    ];
    check("c", "a.h", "", "int f(char *s);\n", &edits);
}

#[test]
fn a_constant_may_gain_the_private_fields_of_its_type() {
    let starter = "pub struct P { x: u8 }\nimpl P { pub const ZERO: P = P { x: 0 }; }\n";
    let edits = [("x: 0", "x: 0, y: 0", ""), ("ZERO", "NONE", "is changed")];
    check("rust", "a.rs", "", starter, &edits);
}

#[test]
fn one_report_names_each_broken_rule_and_how_to_make_a_member_private() {
    let starter = "class A:\n    def f(self): pass\n";
    let all_three = "import os\nimport re\nclass A:\n    def g(self): pass";
    let edits = [
        ("class A:", all_three, "re may not be included or imported"),
        ("class A:", all_three, "a public member is added to A"),
        (
            "class A:",
            "class A:\n    def g(self): pass",
            "start its name with an underscore",
        ),
    ];
    check("python", "a.py", "imports = []", starter, &edits);
}

#[test]
fn only_the_keyword_static_takes_a_function_out_of_the_interface() {
    let starter = "int static_total(int n);\nstatic int helper(int n) { return n; }\n";
    let edits = [
        ("helper(int n)", "helper(long n)", ""),
        ("total(int n)", "total(long n)", "missing or changed"),
    ];
    check("c", "a.h", "", starter, &edits);
}

#[test]
fn a_students_own_name_passes_and_a_rule_that_can_match_nothing_is_warned_of() {
    let test = "[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'source'\n\
        forbid = ['sort', '**', 'while True']\n";
    let lab = Lab::with_language("python", "files = ['a.py']", test);
    lab.write("ada/a.py", "sort = []\nprint(sort)\n");
    assert_eq!(lab.run("grade spec ada --fail-under 1").exits(0).stderr, "");

    lab.edit("spec/spec.toml", "'**'", "'sorted()', '[]', '', '\"a\"'")
        .run("grade spec ada --fail-under 1")
        .exits(0)
        .says(&[
            "\"sorted()\" of `forbid` matches only",
            "\"[]\" of",
            " \"\" of",
            "\"\"a\"\" of",
        ]);
}

/// A `@NAME ` in a sample starts another file. Only those in `right` must pass.
#[track_caller]
fn judge_each(language: &str, extension: &str, rule: &str, right: &[&str], wrong: &[&str]) {
    let test = format!("[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'source'\n{rule}");
    let keys = format!("files = ['*.{extension}']\noptional = ['*.h']");

    let mut misjudged = Vec::new();
    for sample in right.iter().chain(wrong) {
        let lab = Lab::with_language(language, &keys, &test);
        for file in format!("own.{extension} {sample}").split('@') {
            let (name, text) = file.split_once(' ').unwrap();
            lab.write(&format!("ada/{name}"), text);
        }
        if (statuses(&lab.grade()) == ["passed"]) != right.contains(sample) {
            misjudged.push(sample);
        }
    }
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

#[test]
fn a_cpp_function_excuses_only_the_calls_that_it_can_take() {
    let own = [
        "void sort(int *a, int *z) {} void f() { sort(a, a + 3); }",
        "void sort(int *a, int n) { sort(a + 1, n - 1); }",
        "void sort(long a, int b) { sort(b, b + 1); }",
        "class S { int sort; S() : sort(0) {} };",
        "struct B { void sort(); }; struct D : B {}; void f(D d) { d.sort(); }",
        "struct L { void sort(); }; void f(std::unique_ptr<L> x) { x->sort(); }",
    ];
    let librarys = [
        "void sort(int *a, int n) { sort(a, a + n); }",
        "void sort(int *a, int l, int r) { sort(a + l, a + r + 1, by_size); }",
        "template <class T> void sort(T *a, size_t n) { sort(&a[0], &a[n]); }",
        "void sort(vector<int> &v, int n) { sort(begin(v), end(v)); }",
        "void f() { sort(a, a + 3); }@draft.cpp void sort(int *a, int n) {}",
        "struct L { void sort(); }; void f(L x) {} void g() { list<int> x; x.sort(); }",
    ];
    judge_each("cpp", "cpp", "forbid = ['sort']", &own, &librarys);
}

#[test]
fn a_c_name_excuses_only_what_is_compiled_with_it() {
    let own = [
        "#include \"u.c\"\nint f() { return abs(1); }@u.c static int abs(int n) { return n; }",
        "int f() { return abs(1); }@u.h static int abs(int n) { return n; }",
        "int f() { return abs(1); }@u.h #ifndef U\n#define abs(n) (n)\n#endif\n",
        "#define MINE\n#ifdef MINE\n#define abs(n) (n)\n#endif\nint f() { return abs(1); }",
    ];
    let librarys = [
        "int f() { return abs(1); }@u.c static int abs(int n) { return n; }",
        "int f() { return abs(1); }@u.c #define abs(n) (n)\n",
        "int f() { return abs(1); }@u.h #ifdef DEBUG\n#define abs(n) (n)\n#endif\n",
        "#define abs(n) abs((n) + 1)\n",
        "int f() { int abs(int); return abs(1); }",
    ];
    judge_each("c", "c", "forbid = ['abs']", &own, &librarys);
}

#[test]
fn a_method_is_the_students_only_on_an_object_of_theirs() {
    let own = [
        "def f():\n  global sort\n  sort = 0\ndef g(): print(sort)",
        "class A:\n  def __init__(s): s.sort = 1\n  def g(s): return s.sort",
        "class A:\n  def sort(self): pass\nclass B(A):\n  def sort(self): super().sort()",
        "class A:\n  def sort(self): pass\nx = []\nx = A()\nx.sort()",
    ];
    let librarys = [
        "class A(list):\n  def sort(self): super().sort()",
        "class A:\n  def sort(self): pass\nx = A()\nx = [2, 1]\nx.sort()",
    ];
    judge_each("python", "py", "forbid = ['sort']", &own, &librarys);

    let own = ["class B { void sort() {} } class C extends B {} \
        class D extends C { void g(D d) { super.sort(); d.sort(); } }"];
    let librarys = ["class A extends ArrayList<A> { void sort() { super.sort(null); } }"];
    judge_each("java", "java", "forbid = ['sort']", &own, &librarys);
}

#[test]
fn a_rule_knows_the_librarys_other_spellings() {
    let reference = ["class A { Object o = Math::max; }"];
    judge_each("java", "java", "forbid = ['Math.max']", &[], &reference);

    let ranges = [
        "void f() { std::ranges::reverse(v); }",
        "namespace r = std::ranges; void f() { r::reverse(v); }",
    ];
    judge_each("cpp", "cpp", "forbid = ['std::reverse']", &[], &ranges);

    let compared = ["int f(int map, int list) { return map<list && list>(3); }"];
    let deduced = ["void f() { auto m = set(v.begin(), v.end()); }"];
    judge_each("cpp", "cpp", "types = []", &compared, &deduced);
}

#[test]
fn a_description_or_another_languages_path_is_warned_of() {
    let test = "[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'source'\n\
        forbid = ['for loop', 'f-string', 'std::sort', 'not in', '[::-1]']\n";
    let lab = Lab::with_language("python", "files = ['a.py']", test);
    let outcome = lab.write("ada/a.py", "pass\n").run("grade spec ada");

    assert_eq!(outcome.stderr.matches("of `forbid`").count(), 3);
    outcome.says(&["\"for loop\" of", "\"f-string\" of", "\"std::sort\" of"]);
}
