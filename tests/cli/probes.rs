//! Probes and the kinds that use them, on hand-ins that try to get past them.

use crate::harness::*;

/// The feedback on one test for the Virtuoso model solution with one edit.
fn edited(file: &str, from: &str, to: &str, test: &str) -> (String, String) {
    let lab = Lab::new();
    lab.copy("submissions/virtuoso/map-memo", "ada")
        .edit(&format!("ada/{file}"), from, to);
    let args = format!(
        "grade ROOT/specs/virtuoso ada --test {test} --format json --cache-dir {}",
        env!("CARGO_TARGET_TMPDIR")
    );
    let ada = lab.run(&args).exits(0).json()["submissions"][0].take();
    (statuses(&ada)[0].into(), feedback(&ada, 0).into())
}

#[test]
fn a_function_that_exits_or_prints_pass_earns_nothing() {
    let (status, said) = edited(
        "BoardState.cpp",
        "{ return turn; }",
        "{ __builtin_puts(\"PASS\"); __builtin_exit(0); }",
        "pub1",
    );
    assert_eq!(status, "crashed");
    has(
        &said,
        &[
            "ended too soon, with exit code 0",
            "a.getWhoseTurn()    ← here",
        ],
    );
}

#[test]
fn a_null_or_cyclic_graph_is_explained() {
    let cycle = "{ const_cast<std::vector<Node const *> \
        &>(start->getSuccessors()[0]->getSuccessors()).push_back(start); return start; }";
    let null_edge = "{ const_cast<std::vector<Node const *> &>(start->getSuccessors())[1] = \
        nullptr; return start; }";
    for (body, words) in [
        ("{ return nullptr; }", "its start is null"),
        (cycle, "after X(0,0), this node has a successor"),
        (null_edge, "a successor is null"),
    ] {
        let (status, said) = edited("CompleteStateGraph.cpp", "{ return start; }", body, "pub3");
        assert_eq!(status, "wrong");
        has(&said, &[words]);
    }
}

#[test]
fn a_failing_sequence_is_shrunk_and_its_board_is_drawn() {
    let (_, said) = edited(
        "BoardState.cpp",
        "{ cells[row * size + col] = player; }",
        "{ cells[row * size + col] = player; turn = 'X'; }",
        "pub1",
    );
    insta::assert_snapshot!(said);
}

#[test]
fn a_leak_is_counted_and_placed() {
    let (status, said) = edited(
        "BoardState.cpp",
        "  delete[] cells;\n  cells = copy;",
        "  cells = copy;",
        "pub2",
    );
    assert_eq!(status, "memory-error");
    has(
        &said,
        &[
            "1 block never freed",
            "allocated at BoardState.cpp:",
            "a = a",
        ],
    );
}

fn probe_lab(language: &str, file: &str, probe: (&str, &str), check: &str) -> Lab {
    let lab = Lab::new();
    let head = format!(
        "format = 1\nname = \"t\"\n[language.{language}]\nfiles = [{file:?}]\n\
         probes = \"probes\"\nprograms.p = {{ sources = [{:?}, {file:?}] }}\n",
        probe.0
    );
    lab.write(
        "spec/spec.toml",
        format!(
            "{head}[[test]]\nname = \"a\"\npoints = 1\n[[test.check]]\nprogram = \"p\"\n{check}"
        ),
    )
    .write(&format!("spec/probes/{}", probe.0), probe.1);
    lab
}

#[test]
fn a_c_probe_bounds_counters_and_the_courses_probe_wins() {
    let probe = "#include \"fairmark.h\"\nlong twice(long (*)(long), long);\n\
        static long up(long n) { fm_count(\"up\", 1); return n + 1; }\n\
        int main(void) { fm_count(\"up\", 0); while (fm_next()) if (fm_is(\"twice\")) \
        fm_say_number(twice(up, fm_number(1))); }";
    let lab = probe_lab(
        "c",
        "t.c",
        ("probe.c", probe),
        "kind = \"sequence\"\ncounters = { up = 2 }\n\
         cases = [{ for = [\"n in 0..5\"], steps = [\"twice {n} -> {n+2}\"] }]",
    );
    lab.write("ada/probe.c", "int main(void) {}").write(
        "ada/t.c",
        "long twice(long (*f)(long), long n) { return f(f(n)); }",
    );
    lab.run("grade spec ada")
        .says(&["1/1", "your probe.c differs"]);
    has(
        feedback(&lab.edit("ada/t.c", "return", "f(0); return").grade(), 0),
        &["`up` was counted 3 times", "1.5 times the limit"],
    );
    lab.edit("spec/spec.toml", "up = 2", "upp = 2")
        .run("grade spec ada")
        .exits(3)
        .says(&["no counter `upp`"]);
}

#[test_with::executable(python3)]
#[test]
fn a_python_probe_survives_an_endless_or_cyclic_graph() {
    let probe = "import fairmark, g\nfairmark.serve({'dump': lambda: fairmark.dump(0, str, \
        g.after, identity=lambda n: n)})\n";
    let lab = probe_lab(
        "python",
        "g.py",
        ("probe.py", probe),
        "kind = \"graph\"\nsteps = [\"dump\"]\nnodes = 3\nunique = true\nacyclic = true",
    );
    let graphs = [
        ("[n + 1] if n < 2 else []", ""),
        ("[n + 1]", "has no end"),
        ("[(n + 1) % 3]", "has a cycle"),
        ("[]", "has 1 node; it should have 3"),
    ];
    for (successors, words) in graphs {
        let ada = lab
            .write("ada/g.py", format!("def after(n): return {successors}\n"))
            .grade();
        assert_eq!(
            statuses(&ada),
            [if words.is_empty() { "passed" } else { "wrong" }]
        );
        has(feedback(&ada, 0), &[words]);
    }
}

#[test_with::executable(python3)]
#[test]
fn each_order_law_is_held_on_small_and_large_sets() {
    let probe = "import fairmark, o\nfairmark.serve(fairmark.order(int, o.equal, o.less))\n";
    let orders = [
        ("a == b", "(a * 7919 % 1009) > (b * 7919 % 1009)", ""),
        (
            "a // 2 == b // 2",
            "a < b",
            "operator== is true for different values",
        ),
        ("a == b", "a <= b", "operator< is true for equal values"),
        ("a == b", "a != b", "operator< is true both ways"),
        ("a == b", "a % 50 < b % 50", "cannot tell two values apart"),
        (
            "a == b",
            "a < b if abs(a - b) < 64 else a > b",
            "not transitive",
        ),
    ];
    for count in [100, 1000] {
        let lab = probe_lab(
            "python",
            "o.py",
            ("probe.py", probe),
            &format!("kind = \"order\"\nvalues = [\"{{0..{count}}}\"]"),
        );
        for (equal, less, words) in orders {
            let ada = lab
                .write(
                    "ada/o.py",
                    format!("def equal(a, b): return {equal}\ndef less(a, b): return {less}\n"),
                )
                .grade();
            assert_eq!(
                statuses(&ada),
                [if words.is_empty() { "passed" } else { "wrong" }],
                "{less}"
            );
            has(feedback(&ada, 0), &[words]);
        }
    }
}

#[test]
fn a_thread_that_is_ending_is_no_leak_and_shared_state_is_named() {
    let probe = "mod own; fn main() { fairmark::serve(|operation, r| if operation == \"f\" { \
        r.say(own::f()) }); }";
    let check = "kind = \"sequence\"\nsanitize = true\n\
        cases = [{ for = [\"i in 0..40\"], steps = [\"f {i} -> 1\"] }]";
    let lab = probe_lab("rust", "own.rs", ("probe.rs", probe), check);
    let status = |body: &str| {
        statuses(
            &lab.write("ada/own.rs", format!("pub fn f() -> u8 {{ {body} }}"))
                .grade(),
        )[0]
        .to_owned()
    };
    assert_eq!(
        status("std::thread::scope(|s| { s.spawn(|| 0); }); 1"),
        "passed"
    );
    assert_eq!(status("*Box::leak(Box::new(1))"), "memory-error");
    assert_eq!(
        status("static mut N: u8 = 0; unsafe { N += 1; 1 + N / 9 }"),
        "wrong"
    );
    has(
        feedback(&lab.grade(), 0),
        &["only after others on earlier objects"],
    );
}
