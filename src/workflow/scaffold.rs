//! The files of a small working assignment, for an instructor to start from.

use crate::store::{Blob, Files};

pub struct Example {
    pub language: &'static str,
    file: &'static str,
    solution: &'static str,
    /// How the solution spells the least number. The faulty sample has 0 there.
    least: &'static str,
    starter: &'static str,
}

macro_rules! example {
    ($language:literal, $file:literal, $least:literal, $starter:literal) => {
        Example {
            language: $language,
            file: $file,
            solution: include_str!(concat!("../../templates/new/", $file)),
            least: $least,
            starter: $starter,
        }
    };
}

pub const EXAMPLES: [Example; 5] = [
    example!(
        "c",
        "largest.c",
        "LONG_MIN",
        "#include <stdio.h>\n\nint main(void) {\n  /* Your code goes here. */\n  return 0;\n}\n"
    ),
    example!(
        "cpp",
        "largest.cpp",
        "LONG_MIN",
        "#include <iostream>\n\nint main() {\n  // Your code goes here.\n}\n"
    ),
    example!(
        "rust",
        "largest.rs",
        "i64::MIN",
        "fn main() {\n    // Your code goes here.\n}\n"
    ),
    example!(
        "python",
        "largest.py",
        "-sys.maxsize",
        "# Your code goes here.\n"
    ),
    example!(
        "java",
        "Largest.java",
        "Long.MIN_VALUE",
        "public class Largest {\n    public static void main(String[] args) {\n        // Your code goes here.\n    }\n}\n"
    ),
];

impl Example {
    pub fn files(&self, name: &str) -> Files {
        let name: String = name
            .chars()
            .take(100)
            .map(|c| {
                if c.is_alphanumeric() || "._".contains(c) {
                    c
                } else {
                    '-'
                }
            })
            .collect();
        let fill = |template: &str| {
            template
                .replace("@LANGUAGE@", self.language)
                .replace("@FILE@", self.file)
                .replace("@NAME@", &name)
        };
        let files = [
            (
                "spec.toml",
                fill(include_str!("../../templates/new/spec.toml")),
            ),
            ("spec.schema.json", crate::check::spec_schema()),
            (
                "verify.toml",
                fill(include_str!("../../templates/new/verify.toml")),
            ),
            (
                "handout.md",
                fill(include_str!("../../templates/new/handout.md")),
            ),
            ("starter/@FILE@", self.starter.into()),
            ("reference/@FILE@", self.solution.into()),
            (
                "submissions/ada/@FILE@",
                self.solution.replace("largest", "best"),
            ),
            (
                "submissions/bob/@FILE@",
                self.solution.replace(self.least, "0"),
            ),
            ("tests/one.in", "42\n".into()),
            ("tests/one.out", "42\n".into()),
            ("tests/lines.in", "5 1\n8\n2 1000000\n".into()),
            ("tests/lines.out", "1000000\n".into()),
        ];
        files
            .into_iter()
            .map(|(path, text)| (fill(path), Blob::new(text)))
            .collect()
    }
}
