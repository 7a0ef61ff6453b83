//! Java.

mod build_files;
mod calls;
mod debugging;
mod grammar;
mod helpers;
mod jvm;
mod packages;
mod shared_classes;
mod slips;
mod suite;
mod toolchain;

use super::built_in::{BuiltIn, Contest, Halt, LastWords};
use super::examples::{Example, Functions, SourceFile, template};
use std::sync::LazyLock;

pub static JAVA: BuiltIn = BuiltIn {
    name: "java",
    extensions: &["java"],
    boilerplate: &toolchain::DESCRIPTORS,
    toolchain: &toolchain::Jdk,
    grammar: &grammar::JavaGrammar,
    caller: &calls::JavaCaller,
    debugging: &debugging::Writer,
    frameworks: &[&suite::JUNIT_5, &suite::JUNIT_4],
    package_manager: Some(&packages::Maven),
    needs_utf8: |_| true,
    canary: SourceFile {
        name: "Canary.java",
        text: "public class Canary { public static void main(String[] arguments) {} }\n",
    },
    probe_canary: SourceFile {
        name: "Canary.java",
        text: "public class Canary { public static void main(String[] arguments) { \
               new fairmark.Probe().answer(\"ping\", request -> \"pong\").serve(); } }\n",
    },
    contest: Contest {
        sources: "*.java",
        headers: &[],
        flags: &[],
    },
    last_words: &LAST_WORDS,
    example: Example {
        solution: template!(".", "Largest.java"),
        dialogue: template!("dialogue", "Largest.java").text,
        functions: Functions {
            solution: template!("functions/java", "Stats.java"),
            starter: template!("functions/java/starter", "Stats.java").text,
            header: None,
            probe: template!("functions/java", "StatsProbe.java"),
            framework: "junit",
            suite: template!("functions/java", "StatsTest.java"),
            project: None,
        },
        least_number: "Long.MIN_VALUE",
        starter: STARTER,
    },
    install_on_gradescope: "need javac default-jdk-headless java-devel",
    install_on_gitlab: Some(
        "command -v javac || { apt-get update && apt-get install -y default-jdk-headless; }",
    ),
    is_default_for_handouts: false,
};

static LAST_WORDS: LazyLock<Vec<LastWords>> = LazyLock::new(|| {
    let thread = r#"Exception in thread "[^"\n]*""#;
    let out_of_memory = format!(r"(?:{thread}|Exception:|Caused by:) java\.lang\.OutOfMemoryError");
    vec![
        LastWords::of_memory(&out_of_memory, Halt::Exit(1)),
        LastWords::of_error(&format!(r"{thread} ([^\n]*)"), Halt::Exit(1)),
    ]
});

const STARTER: &str = "public class Largest {
    public static void main(String[] args) {
        // Your code goes here.
    }
}
";
