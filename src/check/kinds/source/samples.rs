//! Small sources in each language, against the rules on names and types.

use super::rules::SourceRules;
use crate::language::{Language, Track};
use crate::store::{Blob, Files};
use crate::support::text::owned;

/// A `@NAME ` in the text starts another file.
fn obeys(rules: &SourceRules, language: &str, text: &str) -> bool {
    let mut files = Files::new();
    for file in format!("own.x {text}").split('@') {
        let (name, text) = file.split_once(' ').unwrap();
        files.insert(name.into(), Blob::new(text));
    }
    rules
        .examine(&Track::empty(Language::named(language)), &files)
        .is_ok()
}

#[track_caller]
fn judge_each(rules: &SourceRules, language: &str, right: &[&str], wrong: &[&str]) {
    let mut misjudged = Vec::from_iter(right.iter().filter(|it| !obeys(rules, language, it)));
    misjudged.extend(wrong.iter().filter(|it| obeys(rules, language, it)));
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

fn forbidding(words: &[&str]) -> SourceRules {
    SourceRules {
        forbid: owned(words),
        ..SourceRules::default()
    }
}

#[test]
fn in_python_only_the_librarys_name_is_forbidden() {
    let own = [
        "sort = []\nsort.append(1)\nprint(sort)",
        "def f(xs):\n  sort = []\n  for x in xs: sort += [x]\n  return sort",
        "def sort(xs): return sort(xs[1:])\nprint(sort([1]))",
        "def f(sort=True): return sort\nf(sort=False)",
        "for sorted in range(3): print(sorted)",
        "sorted = []\nsorted = sorted + [1]",
        "a, (sort, b) = 1, (2, 3)\nprint([sorted for sorted in sort])",
        "sorted = lambda xs: xs\nsorted([])",
        "class L:\n  def sort(self): self.sort()\nl = L()\nl.sort()\nL().sort()",
        "class L:\n  def __init__(self): self.sorted = False\n  def f(s, o): return o.sorted",
        "from helper import sort\nimport helper\nsort(helper.sort(1))@helper.py def sort(x): pass",
    ];
    let librarys = [
        "xs = []\nxs.sort()",
        "sort = [2, 1]\nsort.sort()",
        "sorted = sorted([2, 1])",
        "def f(xs):\n  sorted = 1\ndef g(xs): return map(sorted, xs)",
        "def sort(xs): xs.sort()",
        "class L:\n  def sort(self): self.items.sort()",
        "class L:\n  def sorted(self): return sorted(self.items)",
        "real = sorted\ndef sorted(xs): return real(xs)",
        "sorted = sorted",
        "def f(xs, sorted=sorted): return sorted(xs)",
        "from numpy import sort as s\ndef sort(xs): return s(xs)",
        "sorted([])@helper.py def sorted(x): pass",
        "sort = 1\npandas.concat([], sort=True)",
    ];
    judge_each(&forbidding(&["sort", "sorted"]), "python", &own, &librarys);
}

#[test]
fn in_c_and_cpp_only_the_librarys_name_is_forbidden() {
    let own = [
        "int f(int sort) { int *qsort = &sort; return *qsort; }",
        "void sort(int *a, int n); void f() { sort(0, 1); }@b.c void sort(int *a, int n) {}",
        "struct S { int sort; }; int f(struct S *s) { return s->sort; }",
        "int sort;\n#define TWICE (2 * sort)\n",
    ];
    let librarys = [
        "void qsort(void *, int, int, void *); void f() { qsort(0, 0, 0, 0); }",
        "void f() { void qsort(void *, int, int, void *); qsort(0, 0, 0, 0); }",
        "void f() { int qsort; } void g() { qsort(0, 0, 0, 0); }",
        "#define sort qsort\n",
    ];
    judge_each(&forbidding(&["sort", "qsort"]), "c", &own, &librarys);

    let own = [
        "class L { void sort(); }; void L::sort() { this->sort(); } void f(L &l) { l.sort(); }",
        "template <class It> void sort(It a, It b) {} void f() { sort(v.begin(), v.end()); }",
        "void f(int n) { std::vector<int> sort(n); sort[0] = 1; }",
        "namespace mine { void sort() {} } void f() { mine::sort(); }",
    ];
    let librarys = [
        "void sort(int *a, int n) { std::sort(a, a + n); }",
        "void sort(vector<int> &v) { sort(v.begin(), v.end()); }",
        "void sort(int *a, int n) {} void f() { sort(v.begin(), v.end()); }",
        "class L { std::list<int> items; void sort() { items.sort(); } };",
        "using std::sort; void sort() {}",
    ];
    judge_each(&forbidding(&["sort"]), "cpp", &own, &librarys);
}

#[test]
fn in_java_and_rust_only_the_librarys_name_is_forbidden() {
    let own = [
        "class A { int[] sort; void f(int[] a) { int[] sort = a; this.sort = sort; } }",
        "class A { static void sort(int[] a) { sort(a); A.sort(a); new A().sort(a); } }",
        "class A { void sort() {} void f() { A other = null; other.sort(); } }",
    ];
    let librarys = [
        "class A { static void sort(int[] a) { Arrays.sort(a); } }",
        "class A { void sort(List<Long> xs) { xs.sort(null); } }",
        "class A { void sort(List<A> xs) { xs.sort(null); } }",
        "import static java.util.Arrays.sort; class A { int sort; }",
    ];
    judge_each(&forbidding(&["sort"]), "java", &own, &librarys);

    let own = [
        "fn f() { let mut sort = vec![1]; sort.push(1); assert!(sort[0] > 0); }",
        "fn sort(xs: &mut [u8]) { sort(xs) }",
        "struct L; impl L { fn sort(&self) { self.sort() } } fn f(l: L) { l.sort(); L::sort(&l) }",
    ];
    let librarys = [
        "fn sort(xs: &mut [u8]) { xs.sort() }",
        "fn f(sort: Vec<u8>) { sort.sort() }",
    ];
    judge_each(&forbidding(&["sort"]), "rust", &own, &librarys);
}

#[test]
fn a_forbidden_path_is_found_under_any_other_name() {
    let others = [
        "using namespace std; void sort(int n) {} void f() { sort(1); }",
        "using namespace std; void f(list<int> l) { l.sort(); }",
        "namespace s = mine; void f() { s::sort(); }",
    ];
    let aliased = [
        "using namespace std; void f() { sort(a, b); }",
        "namespace s = std; void f() { s::sort(a, b); }",
        "using std::sort;",
        "void f() { sort(a, b); }@own.h using namespace std;",
    ];
    judge_each(&forbidding(&["std::sort"]), "cpp", &others, &aliased);

    let aliased = [
        "import heapq as h\nh.merge()",
        "from heapq import merge as m",
        "from heapq import *\nmerge()",
    ];
    let others = [
        "from heapq import heappush as merge",
        "import heapq as h\ng.merge()",
    ];
    judge_each(&forbidding(&["heapq.merge"]), "python", &others, &aliased);

    let aliased = ["import static java.util.Arrays.*; class A { void f() { sort(a); } }"];
    judge_each(&forbidding(&["Arrays.sort"]), "java", &[], &aliased);

    let aliased = [
        "use std::{mem as m}; fn f() { m::swap(a, b) }",
        "use std::mem::{swap as s};",
    ];
    judge_each(
        &forbidding(&["std::mem::swap"]),
        "rust",
        &["use std::mem::take;"],
        &aliased,
    );
}

#[test]
fn a_type_is_found_where_a_value_of_it_is_made_and_under_any_other_name() {
    let rules = SourceRules {
        types: Some(owned(["std::vector"])),
        ..SourceRules::default()
    };

    let allowed = [
        "void f() { auto v = std::vector<int>(); auto n = std::max<int>(1, static_cast<int>(2)); }",
        "template <class T> struct map {}; void f() { auto m = map<int>(); map<int> n; }",
        "struct B { void set(int); void f() { set(1); } }; void B::set(int list) { list++; }",
    ];
    let foreign = [
        "void f() { auto m = std::map<int, int>(); }",
        "using namespace std; void f() { auto m = map<int, int>(); }",
        "void f() { auto s = std::string(\"a\"); }",
        "void f() { auto p = std::pair{1, 2}; }",
        "using std::map;",
        "using map = std::map<int, int>;",
        "typedef std::set<int> set;",
        "using namespace std; void f() { map<int, int> map; }",
        "void f() { std::string string; }",
    ];
    judge_each(&rules, "cpp", &allowed, &foreign);

    let allowed = ["struct L; fn f() { let l = L::new(); let n = u8::from(Default::default()); }"];
    judge_each(
        &rules,
        "rust",
        &allowed,
        &["fn f() { let m = HashMap::new(); }"],
    );
}
