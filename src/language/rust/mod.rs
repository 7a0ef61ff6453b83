//! Rust.

mod grammar;
mod toolchain;

use super::built_in::{BuiltIn, Example, SourceFile};

pub const RUST: BuiltIn = BuiltIn {
    name: "rust",
    extension: "rs",
    toolchain: &toolchain::Rustc,
    grammar: &grammar::RustGrammar,
    needs_utf8: |_| true,
    canary: SourceFile {
        name: "canary.rs",
        text: "fn main() {}\n",
    },
    example: Example {
        solution: SourceFile {
            name: "largest.rs",
            text: include_str!("../../../templates/new/largest.rs"),
        },
        least_number: "i64::MIN",
        starter: "fn main() {\n    // Your code goes here.\n}\n",
    },
    install_on_gradescope: "need_rust",
    install_on_gitlab: None,
    is_default_for_handouts: false,
};
