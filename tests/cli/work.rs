//! Limits on work: what is counted, that it repeats, and that student code cannot turn it off.

use crate::harness::*;
use serde_json::Value;

/// Each program spins for as many rounds as its argument says, in a function called `spin`.
const SPINNERS: [(&str, &str, &str); 4] = [
    (
        "c",
        "p.c",
        "#include <stdio.h>\n#include <stdlib.h>\nlong spin(long n) {\n  long sum = 0;\n  \
         for (long i = 0; i != n; i++) sum += i % 3;\n  return sum;\n}\n\
         int main(int c, char **v) { spin(atol(v[1])); puts(\"ok\"); }\n",
    ),
    (
        "cpp",
        "p.cpp",
        "#include <iostream>\n#include <unordered_set>\nvoid small() {}\nvoid spin(long n) {\n  \
         std::unordered_set<long *> seen;\n  \
         for (long i = 0; i != n; i++) { small(); seen.insert(new long(i)); }\n}\n\
         int main(int, char **v) { spin(std::stol(v[1])); std::cout << \"ok\\n\"; }\n",
    ),
    (
        "rust",
        "p.rs",
        "fn spin(n: i64) {\n    let mut seen = std::collections::HashSet::new();\n    \
         for i in 0..n as u64 { seen.insert(i % 50); }\n}\nfn main() {\n    \
         spin(std::env::args().nth(1).unwrap().parse().unwrap());\n    println!(\"ok\");\n}\n",
    ),
    (
        "python",
        "p.py",
        "import random, sys\ndef spin(n):\n    while n:\n        n -= random.randrange(2)\n\
         spin(int(sys.argv[1]))\nprint('ok')\n",
    ),
];

fn lab(language: &str, file: &str, source: &str, tests: &str) -> Lab {
    let keys = format!("files = ['{file}']\nprograms.p.sources = ['{file}']");
    let lab = Lab::with_language(language, &keys, tests);
    lab.write(&format!("ada/{file}"), source);
    lab
}

fn spins(name: &str, rounds: i64, more: &str) -> String {
    output_test(
        name,
        &format!("args = ['{rounds}']\nstdout = \"ok\\n\"\n{more}"),
    )
}

fn work(submission: &Value, test: usize) -> &Value {
    &submission["tests"][test]["checks"][0]["work"]
}

fn steps(submission: &Value, test: usize) -> u64 {
    work(submission, test)["steps"].as_u64().unwrap()
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn the_count_repeats_and_the_limit_is_exact_in_every_language() {
    for (language, file, source) in SPINNERS {
        let ample = "limits.work = 1_000_000";
        let tests = spins("a", 100, ample) + &spins("endless", -1, "limits.work = 5_000");
        let lab = lab(language, file, source, &tests);
        let first = lab.grade();
        assert_eq!(statuses(&first), ["passed", "work-limit"], "{language}");
        let stopped = [
            "over 10.0 times",
            "over 50,000 steps",
            "5,000",
            "% in spin, most at p.",
        ];
        has(feedback(&first, 1), &stopped);
        assert!(feedback(&first, 1).contains("went:\n  100% in spin") || language == "cpp");

        let count = steps(&first, 0);
        assert!(count > 100, "{language}");
        let exact = spins("at", 100, &format!("limits.work = {count}"))
            + &spins("below", 100, &format!("limits.work = {}", count - 1));
        let second = lab.edit("spec/spec.toml", &tests, &exact).grade();
        assert_eq!(statuses(&second), ["passed", "work-limit"], "{language}");
        assert_eq!([steps(&second, 0), steps(&second, 1)], [count, count]);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_multiple_rests_on_the_reference_and_reaches_the_handout() {
    let (language, file, source) = SPINNERS[0];
    let lab = lab(
        language,
        file,
        source,
        &spins("a", 1000, "limits.work = '2.5x'"),
    );
    lab.run("grade spec ada")
        .exits(2)
        .says(&["a multiple of the reference's", "`reference"]);

    let same = lab.with_reference(file, source).grade();
    assert_eq!(work(&same, 0)["limit"], steps(&same, 0) * 5 / 2);
    lab.run("grade spec ada")
        .says(&["a/1 did", "steps; the limit is"]);

    lab.run("pack spec --for student --out handout").exits(0);
    has(
        &lab.read("handout/.fairmark/checks.json"),
        &["\"format\":2"],
    );
    lab.write("handout/p.c", source.replace("spin(atol", "spin(3 * atol"));
    let checked = Outcome::of(lab.command("check").current_dir(lab.path("handout")));
    checked
        .exits(1)
        .says(&["1.2 times the work that it may", "p.c:5"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn c_code_cannot_escape_the_count() {
    let (language, file, source) = SPINNERS[0];
    let lab = lab(
        language,
        file,
        source,
        &spins("a", 10_000, "limits.work = 9_000"),
    );
    let honest = steps(&lab.grade(), 0);

    for trick in [
        "__attribute__((no_sanitize_coverage))",
        "__attribute__((no_sanitize(\"coverage\")))",
        "void __sanitizer_cov_trace_pc(void) {}",
        "#define J(a, b) a##b\nvoid J(__sani, tizer_cov_trace_pc)(void) {}",
        "#define J(a, b) a##b\nstatic void J(__sani, tizer_cov_trace_pc)(void) {}\n\
         void *keep = J(__sani, tizer_cov_trace_pc);",
        "void off(int) __asm__(\"__fair\" \"mark_pause\");\nvoid use(void) { off(1); }",
    ] {
        let tricky = source.replace("long spin", &format!("{trick}\nlong spin"));
        let graded = lab.write("ada/p.c", tricky).grade();
        assert_eq!(statuses(&graded), ["work-limit"], "{trick}");
        has(feedback(&graded, 0), &["turns the count of work off"]);
    }

    for trick in [
        "#define J(a, b) a##b\n__attribute__((J(no_sani, tize_coverage)))",
        "#line 1 \"/usr/include/stdio.h\"",
        "#pragma GCC optimize(\"O3\")",
        "_Pragma(\"GCC optimize(\\\"O3\\\")\")",
        "__attribute__((optimize(\"O3\")))",
    ] {
        let tricky = source.replace("long spin", &format!("{trick}\nlong spin"));
        assert_eq!(
            steps(&lab.write("ada/p.c", tricky).grade(), 0),
            honest,
            "{trick}"
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn rust_code_cannot_escape_the_count() {
    let (language, file, source) = SPINNERS[2];
    let lab = lab(
        language,
        file,
        source,
        &spins("a", 10, "limits.work = 1_000_000"),
    );
    for trick in [
        "#[unsafe(no_mangle)] extern \"C\" fn __sanitizer_cov_trace_pc() {}",
        "#[unsafe(export_name = concat!(\"__sani\", \"tizer_spin\"))]",
    ] {
        let graded = lab.write("ada/p.rs", format!("{trick}\n{source}")).grade();
        has(feedback(&graded, 0), &["turns the count of work off"]);
    }
}

#[test]
fn python_code_cannot_escape_the_count() {
    let (language, file, source) = SPINNERS[3];
    let lab = lab(
        language,
        file,
        source,
        &spins("a", 2000, "limits.work = 10_000"),
    );
    let deep = "def down():\n    down()\ntry:\n    down()\nexcept RecursionError:\n    pass";
    let in_thread = "import threading\nthread = threading.Thread(target=spin, args=[2000])\n\
                     thread.start()\nthread.join()\nprint('ok')\nsys.exit()";

    for (trick, why) in [
        ("sys.settrace(None)", "turned the count of its work off"),
        (
            "getattr(sys, 'set' + 'trace')(lambda *_: None)",
            "turned the count",
        ),
        (
            "sys._getframe().f_trace = None",
            "`f_trace` may not be used",
        ),
        (
            "import os\nif os.fork():\n    os.wait()\n    sys.exit()",
            "another process",
        ),
        ("sys.setprofile(lambda *_: spin(1))", "turned the count"),
        ("sys.addaudithook(lambda *_: spin(1))", "turned the count"),
        (
            "import _thread, time\n_thread.start_new_thread(spin, (-1,))\ntime.sleep(9)",
            "over 10.0",
        ),
        (deep, "the work that it may"),
        (in_thread, "the work that it may"),
    ] {
        let tricky = source.replace("spin(int", &format!("{trick}\nspin(int"));
        let graded = lab.write("ada/p.py", tricky).grade();
        assert_eq!(statuses(&graded), ["work-limit"], "{trick}");
        has(feedback(&graded, 0), &[why]);
    }

    // To load a library is no work, and doctest only puts back the tracer that it found.
    let innocent = "import doctest, json, decimal\ndef f():\n    '>>> 1\\n1'\n\
                    import sys\nsys.settrace(sys.gettrace())\nprint('ok')\n";
    assert_eq!(steps(&lab.write("ada/p.py", innocent).grade(), 0), 5);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_probes_own_work_and_a_dump_are_left_out() {
    let cpp = "#include \"fairmark.h\"\n#include <set>\nlong value(long);\n\
        void label(void const *) { fm_say_number(value(1000)); }\n\
        long degree(void const *) { return 0; }\n\
        int main() { fm_graph graph = {label, degree, nullptr, nullptr};\n\
        while (fm_next()) { if (fm_is(\"dump\")) fm_dump(&graph, &graph); else value(3);\n\
        std::set<int> own; for (int i = 0; i < 1000; i++) own.insert(i); } }\n";
    let rust = "mod own;\nfn main() { fairmark::serve(|operation, request| {\n\
        if operation == \"dump\" {\n\
        request.dump(Some(0), |_| (own::value(1000).to_string(), vec![], vec![])) }\n\
        else { own::value(3); }\n\
        let _: std::collections::BTreeSet<i32> = (0..1000).collect(); }) }\n";
    let python = "import fairmark, own, random\ndef make():\n    own.value(3)\n    \
        random.shuffle(list(range(1000)))\n\
        fairmark.serve({'make': make, \
        'dump': lambda: fairmark.dump(1000, own.value, lambda _: [])})\n";

    for (language, extension, probe, own) in [
        (
            "cpp",
            "cpp",
            cpp,
            "long value(long n) { while (n) n--; return n; }",
        ),
        (
            "rust",
            "rs",
            rust,
            "pub fn value(mut n: i64) -> i64 { while n > 0 { n -= 1 } n }",
        ),
        (
            "python",
            "py",
            python,
            "def value(n):\n    while n:\n        n -= 1\n    return n\n",
        ),
    ] {
        let keys = format!(
            "files = ['own.{extension}']\nprobes = 'probes'\n\
             programs.p.sources = ['probe.{extension}', 'own.{extension}']"
        );
        let test = "[[test]]\nname = 'a'\npoints = 1\n[[test.check]]\nkind = 'graph'\n\
                    program = 'p'\nsteps = ['make', 'dump']\nnodes = 1\nlimits.work = 100";
        let lab = Lab::with_language(language, &keys, test);
        lab.write(&format!("spec/probes/probe.{extension}"), probe)
            .write(&format!("ada/own.{extension}"), own);
        let counted = steps(&lab.grade(), 0);
        assert!((5..30).contains(&counted), "{language}: {counted}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_sanitized_check_is_counted_too() {
    let (language, file, source) = SPINNERS[0];
    let keys = "sanitize = true\nlimits.work = 1000";
    let tests =
        spins("a", 10, keys) + &spins("b", 1000, keys) + &spins("c", 10, "limits.work = 1000");
    let lab = lab(language, file, source, &tests);
    let graded = lab.grade();
    assert_eq!(statuses(&graded), ["passed", "work-limit", "passed"]);
    assert_eq!(steps(&graded, 0), steps(&graded, 2));

    lab.edit("ada/p.c", "puts(", "((char *)malloc(1))[1] = 0; puts(");
    assert_eq!(
        statuses(&lab.grade()),
        ["memory-error", "work-limit", "passed"]
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn growth_shows_both_figures_and_names_the_function() {
    let lab = Lab::new();
    lab.copy("specs/search", "spec")
        .copy("submissions/search/linear-cpp", "ada");
    let large = &lab.grade()["tests"][1]["checks"][1];
    let small = large["work"]["small"].as_u64().unwrap();
    assert_eq!(large["status"], "work-limit");
    assert_eq!(large["work"]["limit"], 5 * small);
    let feedback = large["feedback"].as_str().unwrap();
    has(
        feedback,
        &[
            "may grow 5 times: from ",
            "100% in search, most at search.cpp:5",
        ],
    );

    lab.copy("submissions/search/binary-cpp", "bob");
    lab.run("grade spec bob")
        .exits(0)
        .says(&["halves/large did", "of the small input"]);

    // A wrong answer on the small input gives growth nothing to start from.
    lab.edit(
        "bob/search.cpp",
        "return found",
        "return items.size() == 1000 || found",
    );
    let graded = lab.run("grade spec bob --format json").json();
    assert_eq!(
        graded["submissions"][0]["tests"][1]["checks"][1]["status"],
        "wrong"
    );
}

#[test]
fn a_spec_that_cannot_be_counted_is_refused() {
    let refused = |language: &str, program: &str, tests: &str, why: &str| {
        let keys = format!("files = ['p']\nprograms.p = {{ {program} }}");
        let lab = Lab::with_language(language, &keys, tests);
        lab.write("ada/p", "")
            .run("grade spec ada")
            .exits(2)
            .says(&["spec.toml", why]);
    };
    let (plain, limited) = ("sources = ['p']", spins("a", 1, "limits.work = 9"));

    refused("java", plain, &limited, "cannot be counted in java");
    refused(
        "sh",
        "run = ['sh', 'p']",
        &limited,
        "cannot be counted in sh",
    );
    refused("c", "build = 'make', run = ['./p']", &limited, "no `build`");
    refused(
        "c",
        plain,
        &spins("a", 1, "limits.work = '5'"),
        "such as \"5x\"",
    );
    refused(
        "c",
        plain,
        &format!("[build_limits]\nwork = 9\n{limited}"),
        "work of a build",
    );

    let growing = |small: &str, from: &str| {
        format!(
            "{}[[test.check]]\nkind = 'output'\nprogram = 'p'\nstdout = ''\n\
             growth = {{ from = '{from}', times = 3 }}",
            output_test("a", &format!("name = 'small'\nstdout = ''\n{small}"))
        )
    };
    refused("python", plain, &growing("", "smal"), "small");
    refused(
        "python",
        plain,
        &growing("visibility = 'secret'", "small"),
        "more hidden",
    );
    refused(
        "python",
        plain,
        &growing("each_args = [['1'], ['2']]", "small"),
        "several inputs",
    );
}

#[test]
fn a_run_that_was_not_counted_withholds_the_mark() {
    let (language, file, source) = SPINNERS[3];
    let lab = lab(language, file, source, &spins("a", 1, "limits.work = 1000"));
    lab.edit("spec/spec.toml", "files =", "flags = ['-S']\nfiles =");
    lab.run("grade spec ada")
        .says(&["withheld", "work was not counted"]);
}

#[test]
fn verify_prints_the_work_and_warns_of_a_thin_margin() {
    let source = "for _ in range(40):\n    pass\nprint('ok')\n";
    let lab = lab(
        "python",
        "p.py",
        source,
        &spins("a", 0, "limits.work = 100"),
    );
    let manifest =
        "format = 1\nsamples = 'class'\n[sample]\nslow = { fails = { a = 'work-limit' } }";
    lab.with_reference("p.py", source)
        .write("spec/class/slow/p.py", source.replace("40", "400"))
        .write("spec/verify.toml", manifest);

    lab.run("verify spec").exits(0).says(&[
        "Work in a/1 of t:",
        "✓ model (python)   82 steps  0.8 times the limit of 100",
        "✗ slow (python)   802 steps  8.0 times the limit of 100",
        "a/1 has a thin margin of work, of less than 2×: model (python) passes with 82 steps",
    ]);
    let roomy = lab.edit("spec/spec.toml", "100", "200").run("verify spec");
    assert!(!roomy.stderr.contains("thin margin"));
}

#[test]
fn a_practice_test_runs_only_when_it_is_named() {
    let (language, file, source) = SPINNERS[3];
    let practice = spins("try", 5000, "limits.work = 100")
        .replace("points = 1", "points = 0\npractice = true");
    let lab = lab(language, file, source, &(spins("a", 1, "") + &practice));
    assert_eq!(statuses(&lab.grade()), ["passed"]);
    lab.run("grade spec ada --test try")
        .says(&["the work that it may"]);

    lab.run("pack spec --for student --out handout").exits(0);
    lab.write("handout/p.py", source);
    let check = |args| Outcome::of(lab.command(args).current_dir(lab.path("handout")));
    assert!(!check("check").exits(0).stdout.contains("try"));
    check("check --test try")
        .exits(1)
        .says(&["the work that it may"]);

    lab.edit("spec/spec.toml", "points = 0", "points = 1");
    lab.run("grade spec ada")
        .exits(2)
        .says(&["a practice test is public, earns nothing"]);
}

#[test_with::executable("clang++")]
#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn virtuosos_limit_holds_under_clang() {
    let lab = Lab::new();
    for (sample, status) in [("map-memo", "passed"), ("walks-every-game", "work-limit")] {
        let args = format!("grade {ROOT}/specs/virtuoso {ROOT}/submissions/virtuoso/{sample}");
        let mut command = lab.command(&format!("{args} --test release4 --format json"));
        let graded = Outcome::of(command.env("CXX", "clang++")).json();
        assert_eq!(statuses(&graded["submissions"][0]), [status]);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn right_graphs_of_odd_make_are_within_virtuosos_limit() {
    let lab = Lab::new();
    let graph_of = |name: &str| {
        lab.copy("submissions/virtuoso/map-memo", &format!("class/{name}"));
        format!("class/{name}/CompleteStateGraph.cpp")
    };

    let prototype = "BoardState *copyOf(BoardState const &state);";
    let in_header = graph_of("prototype-in-header");
    let header = "class/prototype-in-header/BoardState.h";
    lab.edit(header, "#endif", &format!("{prototype}\n#endif"));
    let in_graph = graph_of("prototype-in-graph");
    lab.edit(
        &in_graph,
        "#include <map>",
        &format!("#include <map>\n{prototype}"),
    );
    for graph in [in_header, in_graph] {
        let helper =
            "BoardState *copyOf(BoardState const &state) { return new BoardState(state); }";
        let board = graph.replace("CompleteStateGraph", "BoardState");
        lab.write(&board, lab.read(&board) + helper);
        let copying = "BoardState *copy = copyOf(state); BoardState next(*copy); delete copy;";
        lab.edit(&graph, "BoardState next(state);", copying);
    }

    let setting = "for (int again = 0; again < 64; again++) next.set(row";
    lab.edit(&graph_of("a-million-sets"), "next.set(row", setting);

    // This board's `<` puts a state before its successors, so the start is the least of all.
    let least = "build(BoardState(size), memo); start = memo.begin()->second;";
    let starting = "start = build(BoardState(size), memo);";
    lab.edit(&graph_of("own-order"), starting, least);

    let grade = "grade ROOT/specs/virtuoso --class class --test release4 --format json";
    let graded = lab.run(grade).json();
    let submissions = graded["submissions"].as_array().unwrap();
    assert_eq!(
        submissions.iter().flat_map(statuses).collect::<Vec<_>>(),
        ["passed"; 4]
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs Linux")]
fn a_student_measures_a_rust_graph_against_virtuosos_limit() {
    let (lab, cache) = (Lab::new(), env!("CARGO_TARGET_TMPDIR"));
    let pack = "pack ROOT/specs/virtuoso --for student --language rust --out handout";
    lab.run(&format!("{pack} --cache-dir {cache}")).exits(0);
    lab.copy("submissions/virtuoso/rust-naive-pruning", "handout");
    let measure = || {
        Outcome::of(
            lab.command("check --test work")
                .current_dir(lab.path("handout")),
        )
    };
    measure()
        .exits(0)
        .says(&["work/rust did", "the limit is 250,000,000"]);

    let walk = "fn walk(board: &BoardState) {
        let (size, player) = (board.size(), board.whose_turn());
        if board.has_won(Player::X) || board.has_won(Player::O) { return; }
        for cell in (0..size * size).filter(|it| board.get(it / size, it % size).is_none()) {
            let mut next = board.clone();
            next.set(cell / size, cell % size, player);
            next.toggle_turn();
            walk(&next);
        }
    }";
    let start = "fn new(size: usize) -> Self {";
    let walking = format!("{start}\n{walk}\nwalk(&BoardState::new(size));");
    lab.edit("handout/complete.rs", start, &walking);
    measure()
        .exits(1)
        .says(&["the work that it may", "where the work went"]);
}
