//! Python.

mod calls;
mod counting;
mod debugging;
mod grammar;
mod impostors;
mod packages;
mod suite;
mod toolchain;
mod warm;

use super::built_in::{BuiltIn, Contest, Halt, LastWords};
use super::examples::{Example, Functions, SourceFile, template};
use bstr::ByteSlice;
use std::sync::LazyLock;

pub static PYTHON: BuiltIn = BuiltIn {
    name: "python",
    extensions: &["py"],
    boilerplate: &[],
    toolchain: &toolchain::Interpreter,
    grammar: &grammar::PythonGrammar,
    caller: &calls::PythonCaller,
    debugging: &debugging::Writer,
    frameworks: &[&suite::PYTEST, &suite::UNITTEST, &suite::DOCTEST],
    package_manager: Some(&packages::Pip),
    needs_utf8: |source| !names_its_encoding(source),
    canary: SourceFile {
        name: "canary.py",
        text: "pass\n",
    },
    probe_canary: SourceFile {
        name: "canary.py",
        text: "import fairmark\nfairmark.serve({'ping': lambda: 'pong'})\n",
    },
    contest: Contest {
        sources: "*.py",
        headers: &[],
        flags: &[],
    },
    last_words: &LAST_WORDS,
    example: Example {
        solution: template!(".", "largest.py"),
        dialogue: template!("dialogue", "largest.py").text,
        functions: Functions {
            solution: template!("functions/python", "stats.py"),
            starter: template!("functions/python/starter", "stats.py").text,
            header: None,
            probe: template!("functions/python", "probe.py"),
            framework: "unittest",
            suite: template!("functions/python", "test_stats.py"),
            project: None,
        },
        least_number: "-sys.maxsize",
        starter: "# Your code goes here.\n",
    },
    install_on_gradescope: "need python3 python3 python3",
    install_on_gitlab: None,
    is_default_for_handouts: false,
};

static LAST_WORDS: LazyLock<Vec<LastWords>> = LazyLock::new(|| {
    // The last one counts, and the first line of its message.
    let traceback = r"(?s:.*)Traceback \(most recent call last\):\n(?: [^\n]*\n)*([^\n]*)";
    // Without memory, Python may fail to print the lines under the traceback's first.
    let no_memory = r"Traceback \(most recent call last\):(?s:.*)\nMemoryError(?::[^\n]*)?\n*\z";
    vec![
        LastWords::of_memory(no_memory, Halt::Exit(1)),
        LastWords::of_error(traceback, Halt::Exit(1)),
        // An uncaught KeyboardInterrupt ends it by a signal.
        LastWords::of_error(traceback, Halt::Signal),
    ]
});

/// As with `# -*- coding: latin-1 -*-` on one of the first two lines.
fn names_its_encoding(source: &[u8]) -> bool {
    source
        .lines()
        .take(2)
        .any(|line| line.contains_str("coding"))
}
