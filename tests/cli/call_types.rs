//! The `call` kind: signatures, overloads, structs and objects.

use crate::calls::{cases, file_of, lab_with};
use crate::harness::*;
use serde_json::Value;

/// `ada` has `code`, and the reference has `reference`.
fn graded_against(language: &str, all: &[&str], reference: &str, code: &str) -> Value {
    lab_with(language, &cases(all), code)
        .with_reference(file_of(language), reference)
        .grade()
}

#[test_with::executable("c++", javac, python3)]
#[test]
fn an_answers_fields_go_by_the_constructor_and_may_be_private() {
    for (language, code) in [
        (
            "python",
            "class P:\n  def __init__(self, a, b): self._y = b; self.z = 0; self._x = a\n  \
             def get_x(self): return self._x\n  def get_y(self): return self._y\n\
             def make(): return P(1, 2)\n",
        ),
        (
            "java",
            "class P { private int myY, myX; P(int x, int y) { myX = x; myY = y; }\n\
             int getX() { return myX; } int getY() { return myY; } }\n\
             class Lab { static P make() { return new P(1, 2); } }",
        ),
        (
            "cpp",
            "class P { int y_, x_; public: P(int a, int b) : y_(b), x_(a) {}\n\
             int getY() { return y_; } int x() const { return x_; } };\nP make() { return P(1, 2); }",
        ),
    ] {
        let ada = lab_with(
            language,
            &cases(&["make() -> P(1, 2)", "make() -> P(2, 1)"]),
            code,
        )
        .grade();
        assert_eq!(verdicts(&ada), "passed 1\nwrong 2\n", "{ada:#}");
    }
}

#[test]
fn the_usual_shapes_of_c_functions_can_be_called() {
    let code = "typedef struct { int at[9], n; } Stack;\nstruct node { int v; struct node *next; };\n\
        void *malloc(unsigned long);\nvoid stack_init(Stack *s) { s->n = 0; }\n\
        void push(Stack *s, int v) { s->at[s->n++] = v; }\nint size(const Stack *s) { return s->n; }\n\
        int find(int a[], int x, int n) { while (n-- && a[n] != x) {} return n; }\n\
        int corner(int rows, int cols, int m[rows][cols]) { return m[rows - 1][cols - 1]; }\n\
        int upper(int c) { return c - 32; }\nvoid swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }\n\
        void add(struct node **head, int v) { struct node *n = malloc(sizeof *n); *n = (struct node){v, *head}; *head = n; }\n\
        int second(struct node *head) { return head->next->v; }\n";
    let all = [
        "s = Stack(); s.push(4); s.size() -> 1",
        "find([5, 7, 9], 7) -> 1",
        "corner([[1, 2, 3], [4, 5, 6]]) -> 6",
        "upper('a') -> 'A'",
        "a = 1; b = 2; swap(a, b); (a, b) -> (2, 1)",
        "list = null; add(list, 1); add(list, 2); second(list) -> 1",
    ];
    lab_with("c", &cases(&all), code).passes();
}

#[test_with::executable("c++", javac)]
#[test]
fn the_references_signature_gives_the_types() {
    let all = cases(&[
        "half(3) -> 1.5",
        "x = 5; twice(x) -> 10",
        "first([4, 9]) -> 4",
    ]);
    for (language, reference, code) in [
        (
            "java",
            "class Lab { static double half(double x) { return x / 2; }\n\
             static int twice(int x) { return 2 * x; }\n\
             static int first(int[] xs) { return xs[0]; } }",
            "class Lab { static int half(int x) { return x / 2; }\n\
             static double half(double x) { return x / 2; }\n\
             static long twice(long x) { return 2 * x; }\n\
             static int first(java.util.List<Integer> xs) { return xs.get(0); } }",
        ),
        (
            "cpp",
            "#include <vector>\ndouble half(double x) { return x / 2; }\n\
             int twice(int x) { return 2 * x; }\n\
             int first(const std::vector<int> &xs) { return xs[0]; }",
            "template <class T> T half(T x) { return x / 2; }\n\
             double twice(double x) { return 2 * x; }\n\
             int first(int xs[], int n) { return n ? xs[0] : 0; }",
        ),
        (
            "rust",
            "fn half(x: f64) -> f64 { x / 2.0 }\nfn twice(x: i32) -> i32 { 2 * x }\n\
             fn first(xs: &[i32]) -> i32 { xs[0] }",
            "fn half<T: std::ops::Div<Output = T> + From<u8>>(x: T) -> T { x / T::from(2) }\n\
             fn twice(x: i64) -> i64 { 2 * x }\nfn first(xs: &[f64]) -> f64 { xs[0] }",
        ),
    ] {
        let lab = lab_with(language, &all, code);
        let ada = lab.with_reference(file_of(language), reference).grade();

        assert_eq!(verdicts(&ada), "passed 1\npassed 2\nwrong 3\n", "{ada:#}");
        has(feedback_on(&ada, "3"), &["it should be declared as"]);
    }
}

#[test]
fn the_references_signature_says_which_parameter_is_a_length() {
    let body = "{ int count = 0; while (b--) count += a[b] > n; return count; }";
    let code = format!("int above(int *a, int b, int n) {body}");
    let reference = code
        .replace(" b,", " size,")
        .replace("{ int", "{ int b = size,");

    lab_with("c", &cases(&["above([1, 5, 7], 1) -> 2"]), &code)
        .with_reference("lab.c", &reference)
        .passes();
}

#[test_with::executable("c++", javac)]
#[test]
fn a_helper_with_the_same_name_is_not_called() {
    let java = "static int f(long n) { return 1; } static int g(char c) { return 1; }";
    let cpp = java.replace("static ", "");
    for (language, reference, code) in [
        (
            "java",
            format!("class Lab {{ {java} }}"),
            format!(
                "class Lab {{ static int f(int n) {{ return 0; }}\n\
                 static int g(String s) {{ return 0; }}\n{java} }}"
            ),
        ),
        (
            "cpp",
            cpp.clone(),
            format!("int f(int) {{ return 0; }}\nint g(const char *) {{ return 0; }}\n{cpp}"),
        ),
    ] {
        let ada = graded_against(language, &["f(1) -> 1", "g('a') -> 1"], &reference, &code);
        assert_eq!(verdicts(&ada), "passed 1\npassed 2\n", "{ada:#}");
    }
}

#[test_with::executable(javac)]
#[test]
fn an_equals_that_only_overloads_is_wrong() {
    let reference = "class Lab { public boolean equals(Object other) { return true; } }";
    let code = reference.replace("Object", "Lab");

    let ada = graded_against("java", &["Lab().equals(Lab()) -> true"], reference, &code);
    assert_eq!(verdicts(&ada), "wrong 1\n");
}

#[test_with::executable("c++", javac, python3)]
#[test]
fn a_private_field_goes_by_its_getter() {
    for (language, reference) in [
        (
            "python",
            "class P:\n  def __init__(self, a): self._x = a\n  def get_x(self): return self._x\n",
        ),
        (
            "java",
            "class P { private int _x; P(int a) { _x = a; } int getX() { return _x; } }",
        ),
        (
            "cpp",
            "class P { int _x; public: P(int a) : _x(a) {} int getX() { return _x; } };",
        ),
    ] {
        let renamed = reference
            .replace("._x", "._across")
            .replace(" _x", " _across");
        let ada = graded_against(language, &["P(3)", "P(3) -> P(3)"], reference, &renamed);
        assert_eq!(verdicts(&ada), "passed 1\npassed 2\n", "{ada:#}");

        let wrong_getter = reference.replace("return ", "return 1 + ");
        let ada = graded_against(language, &["P(3)"], reference, &wrong_getter);
        assert_eq!(verdicts(&ada), "wrong 1\n", "{ada:#}");
    }

    let reference = "class P { int x = 1; }";
    let ada = graded_against("java", &["P()"], reference, "class P { int y = 1; }");
    has(feedback(&ada, 0), &["No field `x` is public"]);
}

#[test]
fn a_struct_has_the_references_order_and_a_type_may_be_a_macro() {
    let reference = "typedef struct { long q, r; } Pair;\n\
        Pair split(long n) { return (Pair){.q = n / 2, .r = n % 2}; }\n\
        long join(Pair p) { return 2 * p.q + p.r; }\n";
    let code = "#define ll long long // short\n".to_owned()
        + &reference.replace("q, r;", "r, q;").replace("long", "ll");

    let all = ["split(7) -> Pair(3, 1)", "join(Pair(3, 1)) -> 7"];
    let ada = graded_against("c", &all, reference, &code);
    assert_eq!(verdicts(&ada), "passed 1\npassed 2\n", "{ada:#}");
}

#[test_with::executable("c++")]
#[test]
fn the_usual_shapes_of_cpp_classes_can_be_called() {
    let code = "struct Node { int v; Node *next; Node(int v, Node *n) : v(v), next(n) {} };\n\
        Node *push(Node *head, int v) { return new Node(v, head); }\n\
        int sum(const Node *head) { return head ? head->v + sum(head->next) : 0; }\n\
        template <class T, int ROOM = 9> struct Box {\n\
          T at[ROOM]; void put(T item) { at[0] = item; } T get() { return at[0]; } };\n";
    let all = [
        "sum(null) -> 0",
        "h = null; h = push(h, 1); h2 = push(h, 2); h = push(h2, 4); (sum(h), sum(h2)) -> (7, 3)",
        "b = Box(); b.put(4); b.get() -> 4",
    ];
    lab_with("cpp", &cases(&all), code).passes();
}

#[test_with::executable(python3)]
#[test]
fn an_answers_fields_have_the_names_that_the_course_gives_them() {
    let class = |body: &str| format!("class Book:\n  def __init__(self, t, y): {body}\n");
    let reference = class("self.title = t; self.year = y");
    for (body, verdict) in [
        ("self.year, self.title = y, t", "passed 1\n"),
        ("self.title = y; self.year = t", "wrong 1\n"),
    ] {
        let ada = graded_against(
            "python",
            &["Book('a', 1) -> Book('a', 1)"],
            &reference,
            &class(body),
        );
        assert_eq!(verdicts(&ada), verdict, "{ada:#}");
    }
}

#[test_with::executable(python3)]
#[test]
fn a_report_says_where_long_objects_differ() {
    let reference = "class Node:\n  def __init__(self, value, rest): self.value = value; self.rest = rest\n\
                     def chain(n): return Node(n, chain(n - 1) if n else None)\n";
    let code = reference.replace("Node(n,", "Node(n or 7,");

    let ada = graded_against("python", &["chain(5)"], reference, &code);
    has(
        feedback(&ada, 0),
        &[".rest.rest.value is 7, and should be 0"],
    );
}

#[test_with::executable("c++")]
#[test]
fn a_case_that_calls_a_private_member_of_the_reference_is_refused() {
    let code = "class C { int f() { return 1; } };";
    lab_with("cpp", &cases(&["C().f() -> 1"]), code)
        .with_reference("lab.cpp", code)
        .run("grade spec ada")
        .exits(2)
        .says(&["in the reference, `f` is not public"]);
}
