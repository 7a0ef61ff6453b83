//! Rust.

mod calls;
mod debugging;
mod grammar;
mod manifest;
mod packages;
mod suite;
mod toolchain;

use super::built_in::{BuiltIn, Contest, Halt, LastWords};
use super::examples::{Example, Functions, SourceFile, template};
use std::sync::LazyLock;

pub static RUST: BuiltIn = BuiltIn {
    name: "rust",
    extensions: &["rs"],
    boilerplate: &[],
    toolchain: &toolchain::Rustc,
    grammar: &grammar::RustGrammar,
    caller: &calls::RustCaller,
    debugging: &debugging::Writer,
    frameworks: &[&suite::CARGO],
    package_manager: Some(&packages::Cargo),
    needs_utf8: |_| true,
    canary: SourceFile {
        name: "canary.rs",
        text: "fn main() {}\n",
    },
    probe_canary: SourceFile {
        name: "canary.rs",
        text: "fn main() { fairmark::serve(|_, request| request.say(\"pong\")) }\n",
    },
    contest: Contest {
        sources: "*.rs",
        headers: &[],
        flags: &["-O", "--edition=2021"],
    },
    last_words: &LAST_WORDS,
    example: Example {
        solution: template!(".", "largest.rs"),
        dialogue: template!("dialogue", "largest.rs").text,
        functions: Functions {
            solution: template!("functions/rust", "stats.rs"),
            starter: template!("functions/rust/starter", "stats.rs").text,
            header: None,
            probe: template!("functions/rust", "probe.rs"),
            framework: "cargo",
            suite: template!("functions/rust", "largest.rs"),
            project: Some(("src/lib.rs", MANIFEST)),
        },
        least_number: "i64::MIN",
        starter: "fn main() {\n    // Your code goes here.\n}\n",
    },
    install_on_gradescope: "need_rust",
    install_on_gitlab: None,
    is_default_for_handouts: false,
};

static LAST_WORDS: LazyLock<Vec<LastWords>> = LazyLock::new(|| {
    let panic = r"panicked at [^\n]*:\n([^\n]*)";
    vec![
        LastWords::of_memory(r"memory allocation of \d+ bytes failed\n", Halt::Signal),
        LastWords::of_error(panic, Halt::Exit(101)),
        LastWords::of_error(panic, Halt::Signal),
    ]
});

const MANIFEST: SourceFile = SourceFile {
    name: "Cargo.toml",
    text: "[package]\nname = \"stats\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
};
