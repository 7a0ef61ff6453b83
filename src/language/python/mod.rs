//! Python.

mod grammar;
mod toolchain;

use super::built_in::{BuiltIn, Example, SourceFile};
use bstr::ByteSlice;

pub const PYTHON: BuiltIn = BuiltIn {
    name: "python",
    extension: "py",
    toolchain: &toolchain::Interpreter,
    grammar: &grammar::PythonGrammar,
    needs_utf8: |source| !names_its_encoding(source),
    canary: SourceFile {
        name: "canary.py",
        text: "pass\n",
    },
    example: Example {
        solution: SourceFile {
            name: "largest.py",
            text: include_str!("../../../templates/new/largest.py"),
        },
        least_number: "-sys.maxsize",
        starter: "# Your code goes here.\n",
    },
    install_on_gradescope: "need python3 python3 python3",
    install_on_gitlab: None,
    is_default_for_handouts: false,
};

/// As with `# -*- coding: latin-1 -*-` on one of the first two lines.
fn names_its_encoding(source: &[u8]) -> bool {
    source
        .lines()
        .take(2)
        .any(|line| line.contains_str("coding"))
}
