//! Java.

mod grammar;
mod toolchain;

use super::built_in::{BuiltIn, Example, SourceFile};

pub const JAVA: BuiltIn = BuiltIn {
    name: "java",
    extension: "java",
    toolchain: &toolchain::Jdk,
    grammar: &grammar::JavaGrammar,
    needs_utf8: |_| true,
    canary: SourceFile {
        name: "Canary.java",
        text: "public class Canary { public static void main(String[] arguments) {} }\n",
    },
    example: Example {
        solution: SourceFile {
            name: "Largest.java",
            text: include_str!("../../../templates/new/Largest.java"),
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

const STARTER: &str = "public class Largest {
    public static void main(String[] args) {
        // Your code goes here.
    }
}
";
